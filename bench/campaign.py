"""Evidence for the default pool: programs built with random recipes must behave as clang's do.

Prints each failure with the command that repeats it, and exits 1 if there was any.
"""

import argparse
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Optional

import debian
from platforms import CLANG, PLATFORMS, ROOT

HONE_CC = os.environ.get("HONE_CC", str(ROOT / "build" / "bin" / "hone-cc"))
WORK = ROOT / "build" / "campaign"
LEVELS = ["-Oz", "-Oz", "-Oz -g", "-Os", "-O2", "-O3 -g"]
PLAIN_SECONDS = 1
TUNED_SECONDS = 20


@dataclass(frozen=True)
class Case:
    """A program that checks itself or prints a result, and needs no input."""
    arguments: tuple[str, ...]
    run_with: tuple[str, ...] = ()
    may_loop: bool = False


def csmith_case(number: int) -> Case:
    path = WORK / f"csmith-{number}.c"
    if not path.exists():
        subprocess.run(["csmith", "--seed", str(number), "--max-funcs", "6", "--no-packed-struct",
                        "--output", path], cwd=WORK, check=True)
    return Case(("-I/usr/include/csmith", str(path)), may_loop=True)


def csmith(count: int, seed: int) -> list[Case]:
    return [csmith_case(seed * 100000 + number) for number in range(count)]


def torture(count: int, seed: int) -> list[Case]:
    """GCC's execution tests, but for those that need flags or optimisation, or print addresses."""
    folder = WORK / "torture"
    if not folder.exists():
        folder.mkdir()
        archive = next(Path("/usr/src/gcc-12").glob("gcc-*.tar.xz"))
        subprocess.run(["tar", "xf", archive, "--strip-components=5", "--wildcards",
                        "*/gcc.c-torture/execute/*"], cwd=folder, check=True)
    sources = [path for path in sorted(folder.glob("*.c"))
               if not re.search(rb"-options|link_error|__OPTIMIZE__|%p", path.read_bytes())]
    chosen = random.Random(seed).sample(sources, min(count, len(sources)))
    return [Case(("-std=gnu89", "-fwrapv", "-fno-strict-aliasing", str(path))) for path in chosen]


def real(count: int, seed: int) -> list[Case]:
    """Real projects with their own tests. They read files, so they run only natively."""
    zlib, cjson, lua = (debian.source(name) for name in ("zlib", "cjson", "lua5.4"))
    cases = [
        Case((f"-I{zlib}", "-DHAVE_UNISTD_H", *map(str, sorted(zlib.glob("*.c"))),
              str(zlib / "test" / "example.c"))),
        Case(("-DLUA_USE_POSIX", *(str(path) for path in sorted(lua.glob("src/*.c"))
                                   if path.name != "luac.c")),
             (str(ROOT / "bench" / "workloads" / "exercise.lua"),)),
        *(Case((str(cjson / "tests" / f"{name}.c"), str(cjson / "tests/unity/src/unity.c")))
          for name in ("misc_tests", "parse_object", "print_value", "compare_tests")),
    ]
    return [cases[(seed + number) % len(cases)] for number in range(count)]


SUITES: dict[str, Callable[[int, int], list[Case]]] = {
    "csmith": csmith, "torture": torture, "real": real}


def behaviour(build: list[str], run: list[str], seconds: int) -> Optional[bytes]:
    """What the program printed, or None if it did not build, failed or took too long."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            subprocess.run([*build, "-o", "program"], cwd=folder, capture_output=True, check=True)
            return subprocess.run(run, cwd=folder, capture_output=True, check=True,
                                  timeout=seconds).stdout
        except subprocess.SubprocessError:
            return None


def try_case(case: Case, target: str, link: list[str], seeds: range) -> Counter[str]:
    platform = PLATFORMS[target]
    level = random.Random(seeds.start).choice(LEVELS).split()
    arguments = [*platform.compile_flags(), *level, "-w", *case.arguments, *link]
    run = [*platform.emulator.split(), "./program", *case.run_with]
    expected = behaviour([CLANG, *arguments], run, PLAIN_SECONDS)
    # Some Csmith programs end only because an optimiser may delete an endless loop.
    if expected is None or (case.may_loop and expected != behaviour(
            [CLANG, *arguments, "-O0"], run, PLAIN_SECONDS)):
        return Counter(skipped=1)
    tally: Counter[str] = Counter()
    for seed in seeds:
        build = [HONE_CC, f"-fhone=random:{seed}", *arguments]
        agrees = behaviour(build, run, TUNED_SECONDS) == expected
        tally["passed" if agrees else "failed"] += 1
        if not agrees:
            print("FAILED:", shlex.join(build), flush=True)
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--targets", nargs="+", choices=PLATFORMS, default=list(PLATFORMS))
    for suite, count in (("csmith", 150), ("torture", 500), ("real", 12)):
        parser.add_argument(f"--{suite}", type=int, default=count, help="programs for each target")
    parser.add_argument("--recipes", type=int, default=3, help="for each program")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("-j", type=int, default=os.cpu_count())
    options = parser.parse_args()
    WORK.mkdir(parents=True, exist_ok=True)
    failed = 0
    for order, target in enumerate(options.targets):
        link = PLATFORMS[target].link_flags(WORK)
        seed = options.seed * len(PLATFORMS) + order
        for suite, list_cases in SUITES.items():
            count = 0 if suite == "real" and PLATFORMS[target].emulator else vars(options)[suite]
            if not count:
                continue
            cases = list_cases(count, seed)
            starts = range(seed * 100000, sys.maxsize, options.recipes)
            with ThreadPoolExecutor(options.j) as pool:
                tally: Counter[str] = sum(pool.map(
                    lambda case, start: try_case(case, target, link,
                                                 range(start, start + options.recipes)),
                    cases, starts), Counter())
            print(f"{target} {suite}: {tally['passed']} pairs agree, {tally['failed']} differ "
                  f"({tally['skipped']} programs skipped: clang's own build fails or is slow)",
                  flush=True)
            failed += tally["failed"]
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
