"""The programs and targets of the size benchmark. The files were fixed before any was measured."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import debian


@dataclass(frozen=True)
class Program:
    package: str
    folder: str
    files: str
    flags: str = ""
    held_out: bool = False  # Never used to choose steps, knobs, weights or starting points.

    @property
    def objects(self) -> list[str]:
        return [f"{Path(file).name}.o" for file in self.files.split()]

    def prepare(self, folder: Path, sources: Path | None = None) -> Path:
        """Leaves nothing in the folder but a Makefile, for the package's sources or a copy."""
        root = sources or debian.source(self.package)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        places = sorted({str((root / self.folder / file).parent) for file in self.files.split()})
        (folder / "Makefile").write_text(
            f"VPATH = {' '.join(places)}\nCFLAGS = -w {self.flags.format(root=root)}\n"
            f"all: {' '.join(self.objects)}\n")
        return folder


@dataclass(frozen=True)
class Target:
    clang: str
    gcc: str


PROGRAMS = {
    "lua": Program("lua5.4", "src", "lapi lcode lgc lstrlib ltable"),
    "zlib": Program("zlib", ".", "deflate inflate inftrees trees"),
    "bzip2": Program("bzip2", ".", "blocksort bzlib huffman"),
    "cjson": Program("cjson", ".", "cJSON cJSON_Utils"),
    "gsm": Program("libgsm", "src", "long_term lpc rpe short_term",
                   "-I{root}/inc -DSASR -DNeedFunctionPrototypes=1"),
    "lz4": Program("lz4", "lib", "lz4frame xxhash", held_out=True),
    "yaml": Program("libyaml", "src", "api loader parser reader",
                    "-I{root}/include -DYAML_VERSION_MAJOR=0 -DYAML_VERSION_MINOR=2 "
                    "-DYAML_VERSION_PATCH=5 -DYAML_VERSION_STRING=__VERSION__", held_out=True),
    "giflib": Program("giflib", ".", "dgif_lib egif_lib gifalloc quantize", held_out=True),
    "mujs": Program("mujs", ".", "jsarray jslex jsvalue regexp", held_out=True),
    "nanopb": Program("nanopb", ".", "pb_common pb_decode pb_encode", held_out=True),
}

# With the development programs above, these train the default model.
TRAINING = {
    **{name: program for name, program in PROGRAMS.items() if not program.held_out},
    "lua": Program("lua5.4", "src", "lapi lauxlib lcode ldebug ldo lgc llex lobject lstrlib "
                   "ltable ltablib lundump"),
    "mbedtls": Program("mbedtls", "library", "asn1parse asn1write base64 ccm cipher ctr_drbg dhm "
                       "ecdsa entropy hmac_drbg md oid pem pk x509", "-I{root}/include"),
    "brotli": Program("brotli", "c", "dec/huffman enc/entropy_encode common/transform",
                      "-I{root}/c/include"),
    "lzf": Program("liblzf", ".", "lzf_c lzf_d"),
    "argon2": Program("argon2", "src", "encoding core argon2", "-I{root}/include"),
    "zopfli": Program("zopfli", "src/zopfli", "lz77 katajainen blocksplitter"),
    "config": Program("libconfig", "lib", "libconfig scanctx"),
    "mspack": Program("libmspack", "mspack", "cabd chmd kwajd mszipd oabd", "-I{root}/mspack"),
    "mseed": Program("libmseed", ".", "genutils logging lookup packdata selection tracelist"),
    "tommath": Program("libtommath", ".", "bn_s_mp_exptmod bn_mp_div bn_mp_gcd"),
    "hiredis": Program("hiredis", ".", "async hiredis read sds"),
    "uri": Program("uriparser", "src", "UriCommon UriEscape UriFile UriQuery UriResolve",
                   "-I{root}/include"),
    "upnp": Program("miniupnpc", "src", "igd_desc_parse minixml portlistingparse upnpcommands",
                    "-I{root}/include"),
    "csv": Program("libcsv", ".", "libcsv"),
    "gumbo": Program("gumbo-parser", "src", "error utf8 vector"),
    "hdate": Program("libhdate", "src", "hdate_holyday hdate_sun_time"),
}

TARGETS = {
    "x86-64": Target("-fno-asynchronous-unwind-tables", "gcc -fno-asynchronous-unwind-tables"),
    "cortex-m4": Target("--target=thumbv7em-none-eabi -mcpu=cortex-m4 -isystem /usr/include/newlib",
                        "arm-none-eabi-gcc -mthumb -mcpu=cortex-m4"),
}
