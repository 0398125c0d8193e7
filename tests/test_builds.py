"""Build systems and targets."""

import json
import shutil

import pytest

from harness import CLANG, PROGRAMS
from platforms import PLATFORMS

CMAKE = """\
cmake_minimum_required(VERSION 4.4)
project(sample C CXX)
set(CMAKE_CXX_STANDARD 20)
add_library(static STATIC extra.c)
add_library(shared SHARED extra.c)
add_executable(app mixed.c)
add_executable(objects objects.cpp)
"""


def configure_cmake(project, *settings):
    project.write("CMakeLists.txt", CMAKE)
    shutil.copy(PROGRAMS / "objects.cpp", project.root)
    project.run(["cmake", "-G", "Ninja", "-B", "out", "-DCMAKE_BUILD_TYPE=MinSizeRel",
                 "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *settings])


def gained(summary):
    return sorted(file["source"] for file in summary["files"] if file["tuned"] < file["baseline"])


def test_cmake_with_ninja(project):
    configure_cmake(project, "-DCMAKE_C_COMPILER=hone-cc", "-DCMAKE_CXX_COMPILER=hone-c++")
    summary = project.tune("--probes", "40", "--check", "out/app && out/objects",
                           command=["ninja", "-C", "out"])
    assert gained(summary) == ["extra.c", "extra.c", "mixed.c", "objects.cpp"]
    assert "no work to do" in project.run("ninja -C out").stdout
    expected = project.read("out/objects")
    project.run("ninja -C out clean && ninja -C out")
    assert project.read("out/objects") == expected


def test_compile_commands_and_a_launcher(project):
    configure_cmake(project, f"-DCMAKE_C_COMPILER={CLANG}", f"-DCMAKE_CXX_COMPILER={CLANG}++")
    summary = project.tune("--probes", "40", "-p", "out", command=None)
    assert len(gained(summary)) == 4 and not list(project.root.glob("out/CMakeFiles/*.dir/*.o"))
    vacuous = project.try_tune("--probes", "4", "-p", "out", "--check", "ninja -C out",
                               command=None, status=1)
    assert "without hone's drivers" in vacuous.stderr
    project.run("cmake -B out -DCMAKE_C_COMPILER_LAUNCHER=hone-cc "
                "-DCMAKE_CXX_COMPILER_LAUNCHER=hone-c++ && ninja -C out app objects")
    sizes = {file["source"]: file["tuned"] for file in summary["files"]}
    assert project.size("out/CMakeFiles/app.dir/mixed.c.o") == sizes["mixed.c"]
    assert project.size("out/CMakeFiles/objects.dir/objects.cpp.o") == sizes["objects.cpp"]


def test_compile_commands_with_a_check(project):
    entries = [{"directory": str(project.root), "arguments": ["ccache", "cc", "-Oz", "-c", name]}
               for name in ("mixed.c", "extra.c")]
    project.write("compile_commands.json", "\ufeff" + json.dumps(entries))
    summary = project.tune("--probes", "40", "-p", ".", "--check", "make test", command=None)
    assert project.size("app") == summary["images"][0]["tuned"] < summary["images"][0]["baseline"]


@pytest.mark.parametrize("text, complaint", [
    ("[\n{", "compile_commands.json:2"), ("{}", "expected a list"), ("[{}]", "entry 1 needs"),
    ("[]", "lists no C, C++ or Fortran compile")])
def test_a_bad_database(project, text, complaint):
    project.write("compile_commands.json", text)
    assert complaint in project.try_tune("-p", ".", command=None, status=1).stderr


def test_autoconf_with_libtool(project):
    project.write("configure.ac", "AC_INIT([sample], [1])\nAM_INIT_AUTOMAKE([foreign])\n"
                                  "AC_PROG_CC\nLT_INIT\nAC_CHECK_FUNCS([strlen no_such_function])\n"
                                  "AC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n")
    project.write("Makefile.am", "bin_PROGRAMS = app\napp_SOURCES = mixed.c\n"
                                 "lib_LTLIBRARIES = libextra.la\nlibextra_la_SOURCES = extra.c\n")
    project.run("autoreconf -i && ./configure CC=hone-cc CFLAGS=-Oz")
    found = project.read("Makefile")
    assert b"HAVE_STRLEN" in found and b"HAVE_NO_" not in found
    summary = project.tune("--probes", "30", "--check", "./app", command=["make", "-j2"])
    assert gained(summary) == ["extra.c", "extra.c", "mixed.c"]
    assert project.size(".libs/extra.o") in [file["tuned"] for file in summary["files"]]


@pytest.mark.parametrize("target", ["cortex-m4", "rv32"])
def test_a_cross_build(project, target):
    platform = PLATFORMS[target]
    command = ["hone-cc", *platform.compile_flags(), "-Oz", "mixed.c", "extra.c",
               *platform.link_flags(project.root), "-o", "image"]
    check = f'test "$({platform.emulator} image)" = "$(cat expected)"'
    summary = project.tune("--probes", "100", "--check", check, command=command)
    assert "mixed.c" in gained(summary)
    assert project.size("image") == summary["images"][0]["tuned"] < summary["images"][0]["baseline"]
    expected = project.read("image")
    project.run(command)
    assert project.read("image") == expected


def test_variants_of_one_source_keep_their_own_recipes(project):
    def build(scale):
        return ["hone-cc", "-Oz", f"-Dlimit=limit{scale}", f"-Dreset=reset{scale}", "-c", "extra.c"]

    sizes = [project.tune("--probes", "40", command=build(scale))["total"]["tuned"]
             for scale in (1, 2)]
    assert project.read("hone.lock").count(b"unit extra.c") == 2
    for scale, size in zip((1, 2), sizes):
        project.run(build(scale))
        assert project.size("extra.o") == size


TWINS = """\
template <class T> __attribute__((noinline)) long fold(T **items, long count) {
    long total = 0;
    for (long i = 0; i < count; i++)
        total = items[i] ? total * 31 + (long)items[i] / (i + 3) : total ^ count << 7;
    return total;
}
long both(int **a, char **b, float **c, long n) { return fold(a, n) + fold(b, n) + fold(c, n); }
"""


def test_a_recipe_may_make_functions_without_names(project):
    project.write("twins.cpp", TWINS)
    command = "hone-c++ -Oz -c twins.cpp".split()
    [file] = project.tune("--probes", "400", command=command)["files"]
    assert file["setback"] is None and b"mergefunc" in project.read("hone.lock")
    project.run(command)
    assert project.size("twins.o") == file["tuned"] < file["baseline"]


def test_a_source_that_is_compiled_twice_is_searched_once(project):
    both = "$CC -Oz -c mixed.c -fPIC -DPIC -o shared.o && $CC -Oz -c mixed.c"
    files = project.tune("--probes=40", command=["sh", "-c", both])["files"]
    assert sorted(file["best_found"] is None for file in files) == [False, True]
    assert all(file["saved_percent"] > 3 for file in files)


def test_a_long_list_of_files_is_shortened(project):
    for number in range(41):
        project.write(f"many/{number}.c", "")
    shown = project.try_tune("--probes=60", command=["sh", "-c", "$CC -Oz -c extra.c many/*"])
    rows = shown.stdout.splitlines()
    assert rows[1].endswith("extra.c") and "22 more" in rows[21] and rows[22].endswith("total")
