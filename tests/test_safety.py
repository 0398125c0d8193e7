"""No recipe of the default pool may change what a program or its flags mean."""

import json
import re
import sys

import pytest

from harness import CLANG, PROGRAMS, ROOT, run
from promises import broken_promises


@pytest.mark.parametrize("name, flags, seeds", [
    ("long_double.c", "-Oz", 25), ("promises.c", "-Oz -fPIC", 25), ("mixed.c", "-O2 -g", 10),
    ("tail_calls.c", "-Oz", 25),
    ("objects.cpp", "-Oz -std=c++20", 6)])
def test_random_recipes_keep_the_meaning(name, flags, seeds, tmp_path):
    plain, ours = (CLANG + "++", "hone-c++") if name.endswith("cpp") else (CLANG, "hone-cc")
    arguments = [*flags.split(), PROGRAMS / name, "-o", "program"]
    run([plain, *arguments], tmp_path)
    expected = run("./program", tmp_path).stdout
    programs = set()
    for seed in range(seeds):
        run([ours, f"-fhone=random:{seed}", *arguments], tmp_path)
        assert run("./program", tmp_path).stdout == expected, seed
        programs.add((tmp_path / "program").read_bytes())
    assert len(programs) > seeds / 2


def test_memory_may_change_its_type(tmp_path):
    (tmp_path / "recipe").write_text("module sroa")
    run(["hone-cc", "-fhone=recipe:recipe", "-Oz", "--target=aarch64-linux-gnu", "-static",
         "-fuse-ld=lld", PROGRAMS / "retyped.c"], tmp_path)
    assert run("qemu-aarch64 ./a.out", tmp_path, status=None).returncode == 0


def test_a_files_own_operator_new_may_use_its_variables(tmp_path):
    (tmp_path / "recipe").write_text("module stock")
    run(["hone-c++", "-fhone=recipe:recipe", "-O2", PROGRAMS / "own_new.cpp"], tmp_path)
    assert run("./a.out", tmp_path, status=None).returncode == 0


def test_a_slice_of_the_campaign():
    report = run([sys.executable, ROOT / "bench" / "campaign.py", "--suites", "csmith",
                  "--rounds=1", "--scale=0.1", "-j1"]).stdout
    assert " 0 differ" in report and len(re.findall(r"^\S+ +[1-9]\d*$", report, re.M)) == 6


@pytest.mark.parametrize("seed", [*range(6), 53])
def test_flags_and_attributes_keep_their_promises(seed):
    assert broken_promises(seed) == []


FORTIFIED = """
#include <string.h>
void use(char *);
static void fill(char *to, const char *from, unsigned long n) { memcpy(to, from, n); use(to); }
void copy(const char *from, unsigned long n) { char buffer[16]; fill(buffer, from, n); }
void again(const char *from, unsigned long n) { char to[24]; memcpy(to, from, n); use(to); }
"""


def test_bounds_checks_survive(project):
    project.write("f.c", FORTIFIED)
    compile_it = ["-Oz", "-D_FORTIFY_SOURCE=2", "-c", "f.c"]

    def checks():
        return project.run("llvm-objdump -r f.o").stdout.count("__memcpy_chk")

    project.run([CLANG, *compile_it])
    assert checks() == 2
    for seed in range(8):
        project.run(["hone-cc", f"-fhone=random:{seed}", *compile_it])
        assert checks() == 2
    project.tune("--probes", "150", command=["hone-cc", *compile_it])
    assert checks() == 2


def repetitive(attribute):
    return "".join(
        f"{attribute} void f{n}(int *a, int b) {{ a[1] = b * 77; a[5] = b ^ 9999; a[9] = b + 4444; "
        f"a[12] |= 123456; a[{20 + n}] = {n}; }}\n" for n in range(8))


def test_outlining_respects_sections_and_landing_pads(project):
    def outlined(attribute, *flags):
        project.write("r.c", repetitive(attribute))
        return any("OUTLINED" in project.run(
            ["hone-cc", f"-fhone=random:{seed}", "-Oz", *flags, "-S", "r.c"]).stdout
            + project.read("r.s").decode() for seed in range(8))

    assert outlined("")
    assert not outlined('__attribute__((section(".ramfunc")))')
    assert not outlined("", "-fcf-protection")
    assert not outlined("", "-mllvm", "-enable-machine-outliner=never")


def test_a_recipe_brings_no_new_library_call(project):
    project.write("z.c", "void clear(char *p, int n) { for (int i = 0; i < n; i++) p[i] = 0; }\n"
                         "void dead(void);\nstatic int zero(int x) { return x - x; }\n"
                         "int f(int x) { if (zero(x)) dead(); return x; }\n")
    project.run([CLANG, "-Oz", "-c", "z.c"])
    baseline = set(project.run("llvm-nm -uj z.o").stdout.split())
    project.tune("--probes", "200", command=["hone-cc", "-Oz", "-c", "z.c"])
    assert set(project.run("llvm-nm -uj z.o").stdout.split()) <= baseline
    assert "dead" not in baseline


def test_no_option_of_jump_threading_makes_a_countdown_endless(tmp_path):
    """Threading across loop headers does."""
    (tmp_path / "a.c").write_text(
        "#include <stdlib.h>\nvoid down(int n, int m) { if (m == 0) exit(0); "
        "else if (n != 0) abort(); else down(n++, m - 1); }\nint main(void) { down(0, 4); }\n")
    options = next(step["parameters"] for step in json.loads(run("hone list passes --json").stdout)
                   if step["name"] == "jump-threading")
    for name, values in options.items():
        (tmp_path / "recipe").write_text(f"functions simplify jump-threading<{name}={values[-1]}>")
        run("hone-cc -fhone=recipe:recipe -Oz -fwrapv a.c", tmp_path)
        assert run("timeout 5 ./a.out", tmp_path, status=None).returncode == 0, name
