"""The programs of the campaign. Each checks itself or prints a result."""

import random
import re
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Callable, Iterable

import debian
from platforms import ROOT

WORK = ROOT / "build" / "campaign"

GCC_FOLDERS = {
    "c": ["gcc.c-torture/execute", "gcc.dg/torture"],
    "c++": ["g++.dg/torture", "g++.dg/eh", "g++.dg/opt", "g++.dg/init", "g++.dg/inherit",
            "g++.dg/ipa", "g++.dg/tree-ssa", "g++.old-deja/g++.eh"],
    "fortran": ["gfortran.fortran-torture/execute"],
}

# Tests that need flags, optimisation or a floating-point environment, or print addresses.
UNFIT = re.compile(rb"""-options\s+\{?\s*"(?!(-O\d?\s*|-std=\S+\s*|-fdump\S+\s*)*")|link_error"""
                   rb"|link_failure|__OPTIMIZE__|%p|fenv\.h|__builtin_constant_p|_object_size")

# Tests that read uninitialised variables on purpose.
UNDEFINED = ("pr71762",)


@dataclass(frozen=True)
class Case:
    arguments: tuple[str, ...]
    language: str = "c"
    command: str = ""  # What follows the program on a shell's command line.
    needs: tuple[Path, ...] = ()  # Folders to copy beside the program.
    seconds: int = 1  # In which clang's own build must end.


def csmith_case(number: int) -> Case:
    path = WORK / f"csmith-{number}.c"
    if not path.exists():
        subprocess.run(["csmith", "--seed", str(number), "--max-funcs", "6", "--no-packed-struct",
                        "--output", path], cwd=WORK, check=True)
    return Case(("-I/usr/include/csmith", str(path)))


def csmith(count: int, seed: int) -> list[Case]:
    return [csmith_case(seed * 100000 + number) for number in range(count)]


@cache
def gcc_tests(language: str) -> list[Path]:
    root = WORK / "gcc"
    if not root.exists():
        partial = WORK / "gcc.partial"
        partial.mkdir(exist_ok=True)
        archive = next(Path("/usr/src/gcc-12").glob("gcc-*.tar.xz"))
        subprocess.run(["tar", "xf", archive, "--strip-components=3", "--wildcards",
                        *(f"*/testsuite/{name}/*" for names in GCC_FOLDERS.values()
                          for name in names)], cwd=partial, check=True)
        partial.rename(root)
    return [path for folder in GCC_FOLDERS[language] for path in sorted((root / folder).iterdir())
            if path.suffix in (".c", ".C", ".f90") and not UNFIT.search(path.read_bytes())
            and not path.name.startswith(UNDEFINED)
            and (folder.endswith("execute") or b"dg-do run" in path.read_bytes())]


def sample(language: str, flags: str, count: int, seed: int) -> list[Case]:
    sources = gcc_tests(language)
    chosen = random.Random(seed).sample(sources, min(count, len(sources)))
    return [Case((*flags.split(), str(path)), language) for path in chosen]


def torture(count: int, seed: int) -> list[Case]:
    return sample("c", "-std=gnu89 -fwrapv -fno-strict-aliasing", count, seed)


def cxx(count: int, seed: int) -> list[Case]:
    return sample("c++", "-std=gnu++14", count, seed)


def fortran(count: int, seed: int) -> list[Case]:
    return sample("fortran", "", count, seed)


def named(paths: Iterable[Path]) -> list[str]:
    return sorted(map(str, paths))


def c_projects() -> list[Case]:
    zlib, cjson, lua = (debian.source(name) for name in ("zlib", "cjson", "lua5.4"))
    return [
        Case((f"-I{zlib}", "-DHAVE_UNISTD_H", *named(zlib.glob("*.c")), f"{zlib}/test/example.c"),
             seconds=5),
        Case(("-DLUA_USE_POSIX", *named(set(lua.glob("src/*.c")) - {lua / "src/luac.c"})),
             command=f"'{ROOT}/bench/workloads/exercise.lua'", seconds=30),
        *(Case((f"{cjson}/tests/{name}.c", f"{cjson}/tests/unity/src/unity.c"))
          for name in ("misc_tests", "parse_object", "print_value", "compare_tests"))]


def cxx_projects() -> list[Case]:
    """pugixml's tests throw, and share its inline functions between units."""
    tiny, pugi = debian.source("tinyxml2"), debian.source("pugixml")
    parts = ["main", "test", "allocator", "writer_string", "test_xpath_api", "test_dom_traverse"]
    return [
        Case((f"{tiny}/xmltest.cpp", f"{tiny}/tinyxml2.cpp"), "c++",
             "> log && grep -E '^(\\[|Pass)' log", (tiny / "resources",), 20),
        Case((f"{pugi}/src/pugixml.cpp", *(f"{pugi}/tests/{name}.cpp" for name in parts)), "c++",
             "", (pugi / "tests",), 20)]


def fortran_projects() -> list[Case]:
    minpack, blas = debian.source("minpack"), debian.source("lapack") / "BLAS"
    level_2 = ("gemv gbmv symv sbmv spmv trmv tbmv tpmv trsv tbsv tpsv ger syr spr syr2 spr2")
    return [
        Case((*named(minpack.glob("*.f")), "-xf95", "-ffixed-form", f"{minpack}/ex/file15"),
             "fortran", f"< '{minpack}/ex/file21'", seconds=10),
        Case((*(f"{blas}/SRC/d{name}.f" for name in level_2.split()), f"{blas}/SRC/lsame.f",
              f"{blas}/TESTING/dblat2.f"), "fortran",
             f"< '{blas}/TESTING/dblat2.in' && cat dblat2.out", seconds=10)]


def real(count: int, seed: int) -> list[Case]:
    cases = [*c_projects(), *cxx_projects()]
    return [cases[(seed + number) % len(cases)] for number in range(count)]


def real_fortran(count: int, seed: int) -> list[Case]:
    cases = fortran_projects()
    return [cases[(seed + number) % len(cases)] for number in range(count)]


SUITES: dict[str, Callable[[int, int], list[Case]]] = {
    "csmith": csmith, "torture": torture, "c++": cxx, "fortran": fortran, "real": real,
    "real-fortran": real_fortran}
