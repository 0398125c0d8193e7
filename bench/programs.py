"""The programs and targets of the size benchmark. The files were fixed before any was measured."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Program:
    package: str
    folder: str
    files: str
    flags: str = ""
    held_out: bool = False  # Never used to choose steps, knobs, weights or starting points.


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

TARGETS = {
    "x86-64": Target("-fno-asynchronous-unwind-tables", "gcc -fno-asynchronous-unwind-tables"),
    "cortex-m4": Target("--target=thumbv7em-none-eabi -mcpu=cortex-m4 -isystem /usr/include/newlib",
                        "arm-none-eabi-gcc -mthumb -mcpu=cortex-m4"),
}
