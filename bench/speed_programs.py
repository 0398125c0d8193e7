"""The programs of the speed benchmark. They and their runs were fixed before any was measured."""

from dataclasses import dataclass
from pathlib import Path
from typing import Callable

import inputs


@dataclass(frozen=True)
class Program:
    package: str
    sources: str  # Patterns under the package's root; one that starts with `-` takes files away.
    flags: str
    run: str  # With {input}; the program is ./app.
    make_input: Callable[[bool], bytes]
    held_out: bool = False  # Never used to choose steps, knobs or priors.


def script(is_test: bool) -> bytes:
    name = "test.lua" if is_test else "train.lua"
    return (Path(__file__).parent / "workloads" / name).read_bytes()


SIZE = f"{inputs.IMAGE_WIDTH} {inputs.IMAGE_HEIGHT}"
PROGRAMS = {
    "lua": Program("lua5.4", "src/*.c -src/luac.c", "-DLUA_USE_POSIX", "./app {input}", script),
    "zlib": Program("zlib", "*.c test/minigzip.c", "-I{root} -DHAVE_UNISTD_H",
                    "./app < {input} > packed && ./app -d < packed | cmp - {input} && cksum packed",
                    inputs.text),
    "gsm": Program("libgsm", "src/*.c", "-I{root}/inc -DSASR -DNeedFunctionPrototypes=1",
                   "./app -l -c < {input} > packed && ./app -d -l -c < packed", inputs.speech),
    "lz4": Program("lz4", "lib/*.c programs/*.c", "-I{root}/lib -DXXH_NAMESPACE=LZ4_",
                   "./app -1 -c {input} | cksum && ./app -9 -c {input} > packed && "
                   "./app -d -c packed > plain && cmp plain {input} && cksum packed",
                   inputs.text, held_out=True),
    "giflib": Program("giflib", "?gif_lib.c gif_err.c gif_hash.c gifalloc.c openbsd-*.c quantize.c "
                      "gif2rgb.c getarg.c qprintf.c", "",
                      f"./app -1 -s {SIZE} < {{input}} > packed && ./app -1 -o plain packed && "
                      "cksum packed plain", inputs.image, held_out=True),
    "yaml": Program("libyaml", "src/*.c tests/example-reformatter.c",
                    "-I{root}/include -DYAML_VERSION_MAJOR=0 -DYAML_VERSION_MINOR=2 "
                    "-DYAML_VERSION_PATCH=5 -DYAML_VERSION_STRING=__VERSION__",
                    "./app < {input} > plain && cksum plain", inputs.yaml, held_out=True),
}
