"""Holds random recipes to what users' flags and attributes promise. Exits 1 if any breaks one."""

import argparse
import os
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from platforms import CLANG, PLATFORMS, ROOT

SOURCES = ROOT / "bench" / "promises"
HONE_CC = ROOT / "build" / "bin" / "hone-cc"
FLAGS = "-g -fstack-protector-strong -ffunction-sections -funwind-tables -w"
LEVELS = ["-Oz", "-Oz", "-Os", "-O2"]

# What marks an interrupt handler's code: its return, or on Cortex-M the aligning of its stack.
HANDLERS = {"x86-64": "iretq", "cortex-m4": "bfc", "rv32": "mret"}


def shell(command: str, folder: Path) -> str:
    done = subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True)
    return f"{done.stdout}{done.stderr}status {done.returncode}"


def observe(compiler: str, target: str, level: str, folder: Path) -> dict[str, object]:
    """Each promise, and what shows of it."""
    shared = "-fPIC -fsemantic-interposition" if target == "x86-64" else ""
    built = shell(f"{compiler} {PLATFORMS[target].flags} {level} {FLAGS} {shared} -c "
                  f"'{SOURCES}/library.c'", folder)

    def code(function: str) -> str:
        return shell(f"llvm-objdump-22 -r --disassemble-symbols={function} library.o", folder)

    def callees(function: str) -> list[str]:
        return re.findall(r"R_\w+(?:CALL|JUMP|PLT)\w*\s+([^-\s]+)", code(function))

    debugging = shell("llvm-dwarfdump-22 library.o", folder)
    seen: dict[str, object] = {
        "it compiles": built,
        "debug information is valid": "No errors" in shell("llvm-dwarfdump-22 --verify library.o",
                                                           folder),
        "functions are described": [f'("{name}")' in debugging for name in ("drive", "descend")],
        "functions have sections": ".text.drive" in code("drive"),
        "a section calls nothing": ("section ram" in code("in_ram"), callees("in_ram")),
        "a handler stays one": (HANDLERS[target] in code("handler"), callees("handler")),
        "optnone is not optimised": bool(re.search("7a69|0xa69|0x597", code("unoptimised"))),
        "noinline is not inlined": "kept_apart" in code("calls_kept"),
        "the stack is protected": "__stack_chk_fail" in shell("llvm-nm-22 library.o", folder),
    }
    if shared:
        seen["it behaves"] = shell(
            f"{CLANG} -shared library.o -o library.so && {CLANG} -O1 '{SOURCES}/witness.c' "
            "./library.so -o witness && ./witness", folder)
    return seen


def broken_promises(seed: int) -> list[str]:
    target = [*PLATFORMS, "x86-64"][seed % 4]
    level = LEVELS[seed // 4 % len(LEVELS)]
    with tempfile.TemporaryDirectory() as name:
        plain = observe(CLANG, target, level, Path(name))
        ours = observe(f"'{HONE_CC}' -fhone=random:{seed}", target, level, Path(name))
    assert False not in plain.values() and "smashing" in str(plain.get("it behaves", "smashing"))
    return [f"seed {seed}, {target} {level}: {promise}: {ours[promise]}"
            for promise in plain if ours[promise] != plain[promise]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recipes", type=int, default=400)
    count = parser.parse_args().recipes
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        broken = [line for lines in pool.map(broken_promises, range(count)) for line in lines]
    print(*broken, f"{count} recipes broke {len(broken)} promises.", sep="\n")
    raise SystemExit(bool(broken))


if __name__ == "__main__":
    main()
