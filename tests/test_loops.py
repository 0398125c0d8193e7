"""Loop nests: what is found, that schedules keep its results, and tuning them."""

import json
import re
import shutil

import pytest

from harness import BUILD, CLANG, PROGRAMS, ROOT, SANITIZED, Project, run

import blas
import nests
from random_nests import write_program

FLANG_TO_IR = "flang -mllvm -opt-bisect-limit=0 -mllvm -opt-bisect-verbose=false"


def starts_of(source, folder, build=BUILD):
    """The model's schedule for each nest, as a recipe's line; or why there is none."""
    front = FLANG_TO_IR if source.suffix == ".f90" else "clang -Xclang -disable-llvm-passes"
    run(f"{front} -O3 -c -emit-llvm '{source}' -o starts.bc", folder)
    return run([build / "tests" / "list_starts", "starts.bc", "x86_64-pc-linux-gnu"],
               folder).stdout.splitlines()


def build_with(lines, source, folder, flags="", module="stock"):
    """Leaves `plain`, and `ours` from a lock with these lines."""
    driver = "hone-fc" if source.suffix == ".f90" else "hone-cc"
    shutil.copy(source, folder)
    (folder / "hone.lock").write_text(
        f"hone-lock 1\nunit {source.name}\ntarget x86_64-pc-linux-gnu x86-64 -O3 pie\nflags 0\n"
        "code 0\nobjective speed\nbaseline 2\ntuned 1\nknobs disable-lsr=false\n"
        f"module {module}\n" + "\n".join(lines) + "\n")
    run(f"{driver} -fhone=off -O3 {flags} {source.name} -o plain", folder)
    assert run(f"{driver} -O3 {flags} {source.name} -o ours", folder).stderr == ""


def kernels_of(program):
    """Their names and their places in the file, whose code is loaded at its own offset."""
    return {name: int(address, 16) for address, name in
            re.findall(r"(\w+) t (\S+\.nest\S*)", run(["llvm-nm", program]).stdout)}


def is_entered(program, kernel, *arguments):
    code = bytearray(program.read_bytes())
    code[kernels_of(program)[kernel]] = 0xcc  # int3
    trapped = program.with_name("trapped")
    trapped.write_bytes(code)
    trapped.chmod(0o755)
    return run([trapped, *arguments], status=None).returncode == -5


@pytest.mark.parametrize("name, count", [("spellings.c", 12), ("spellings.f90", 3)])
def test_every_spelling_gets_packed_register_tiles_and_keeps_its_bits(name, count, tmp_path):
    lines = starts_of(PROGRAMS / name, tmp_path, build=SANITIZED)
    assert sum(all(move in line for move in ("tile<", "pack<", "jam<", "vector<"))
               for line in lines) == count, "\n".join(lines)
    build_with([line for line in lines if "pack<" in line], PROGRAMS / name, tmp_path)
    assert run("./ours", tmp_path).stdout == run("./plain", tmp_path).stdout
    kernels = kernels_of(tmp_path / "ours")
    assert len(kernels) == count
    assert [name for name in kernels if not is_entered(tmp_path / "ours", name)] == []


def test_sums_over_several_loops_get_vectors_and_keep_their_bits(tmp_path):
    lines = [line for line in starts_of(PROGRAMS / "sums.c", tmp_path) if line.startswith("nest")]
    assert len(lines) == 3 and all("vector<" in line for line in lines), "\n".join(lines)
    build_with(lines, PROGRAMS / "sums.c", tmp_path)
    assert run("./ours", tmp_path).stdout == run("./plain", tmp_path).stdout
    assert sum(is_entered(tmp_path / "ours", name) for name in kernels_of(tmp_path / "ours")) == 3


@pytest.mark.parametrize("seed, target, build", [
    (1, "native", BUILD), (2, "x86-64", BUILD), (4, "aarch64", BUILD), (5, "native", SANITIZED)])
def test_random_schedules_keep_the_results_of_random_nests(seed, target, build, tmp_path):
    count = 14 if build == BUILD else 6
    trial = nests.compare(seed, target, tmp_path, build / "bin" / "hone-cc", count)
    assert trial.kernels >= 4 and trial.differing == []
    if target == "x86-64":
        entered = [is_entered(tmp_path / "ours", name, re.search(r"\d+", name)[0])
                   for name in kernels_of(tmp_path / "ours")]
        assert sum(entered) > len(entered) / 2


def test_a_recipe_gives_the_same_code_whichever_compiler_built_hone(tmp_path):
    """GCC evaluates arguments from the right, and clang from the left."""
    (tmp_path / "nests.c").write_text(write_program(7, 6))
    for source, level in ((tmp_path / "nests.c", "-O3"), (PROGRAMS / "mixed.c", "-Oz")):
        for build in (BUILD, SANITIZED):
            run(["hone-cc", "-fhone=random:7", level, "-w", "-S", source, "-o", f"{build.name}.s"],
                tmp_path, build=build)
        code = (tmp_path / "build.s").read_text()
        assert code == (tmp_path / "sanitize.s").read_text() and (level == "-Oz" or ".nest" in code)


def test_nests_that_invite_mistakes_keep_their_results(tmp_path):
    source = PROGRAMS / "lures.c"
    build_with([line for line in starts_of(source, tmp_path) if line.startswith("nest")], source,
               tmp_path, "-lm")
    assert run("./ours", tmp_path).stdout == run("./plain", tmp_path).stdout
    for name in ("brighten", "unlike_halves", "byte_strides", "overflow_test"):
        assert is_entered(tmp_path / "ours", f"{name}.nest")
    assert {"large_times.nest", "wrapping_test.nest", "wrapping_product.nest",
            "stale_divisor.nest"} < set(kernels_of(tmp_path / "ours"))


def test_buffers_serve_threads_on_small_stacks_and_may_fail(tmp_path):
    source = PROGRAMS / "strained.c"
    build_with([line for line in starts_of(source, tmp_path) if "nest multiply" in line], source,
               tmp_path)
    assert "mmap" in run("llvm-nm ours", tmp_path).stdout
    assert is_entered(tmp_path / "ours", "multiply.nest")
    for arguments in ("", "starved"):
        assert run(f"./ours {arguments}", tmp_path).stdout == run("./plain", tmp_path).stdout


@pytest.mark.parametrize("body, reason", [
    ("a[i * n + j] = other(j);", "it calls a function"),
    ("a[(int)b[j]] += i;", "an address is not a linear function"),
    ("if (b[j] < 0) break; a[j] += i;", "a loop can end otherwise"),
    ("if (b[j] < 0) a[i * n + j] = 0;", "data decide which elements it touches"),
    ("a[j] /= b[i]; } fetestexcept(1); {", "watches for floating-point"),
    ("*(volatile double *)a = j;", "a volatile or atomic access"),
    ("a[j] += *far;", "another address space"),
    ("for (int k = 0; k < i * j; k++) a[k] += 1;", "bounds are not affine")])
def test_a_nest_that_is_left_alone_has_a_reason(body, reason, tmp_path):
    source = tmp_path / "nest.c"
    source.write_text("#include <fenv.h>\ndouble other(int);\n"
                      "void f(int n, double *a, double *b, double __seg_fs *far) {\n"
                      f"for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) {{ {body} }} }}\n")
    assert reason in starts_of(source, tmp_path)[0]


def test_pointers_may_step_through_seven_loops(tmp_path):
    source = tmp_path / "nest.c"
    loops = "".join(f"for (int {i} = 0; {i} < 3; {i}++) " for i in "ijklmno")
    source.write_text(f"void f(double *a, double *b) {{ {loops} *a++ += *b++; }}\n")
    assert starts_of(source, tmp_path)[-1].startswith("nest f 1")


ROOTS = """
#include <errno.h>
#include <math.h>
#include <stdio.h>
__attribute__((noinline)) void roots(int n, double *a) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++)
            a[i * n + j] = sqrt(a[i * n + j]);
}
int main(void) {
    static double a[81];
    for (int at = 0; at < 81; at++, errno = 0) {
        for (int i = 0; i < 81; i++)
            a[i] = i == at ? -1 : i;
        roots(9, a);
        printf("%d %a\\n", errno, a[64]);
    }
}
"""


def test_a_square_root_sets_errno_only_where_the_original_would(tmp_path):
    (tmp_path / "source").mkdir()
    source = tmp_path / "source" / "roots.c"
    source.write_text(ROOTS)
    build_with(starts_of(source, tmp_path), source, tmp_path, "-lm")
    assert is_entered(tmp_path / "ours", "roots.nest")
    assert run("./ours", tmp_path).stdout == run("./plain", tmp_path).stdout


QUARTERS = """
__attribute__((noinline)) void quarters(int n, int k, long *a, long *b, char *p, char *q) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            a[i * n + j] += 1;
            if (j > k)
                a[i * n + j] = (int *)q - (int *)p;
            b[j] = (q - p) / 4;
        }
}
int main(void) {
    static long a[81], b[9];
    quarters(9, 8, a, b, (char *)a + 5, (char *)a);
    return b[0] != -1;
}
"""


def test_an_exact_division_does_not_stand_in_for_one_that_rounds(tmp_path):
    (tmp_path / "source").mkdir()
    source = tmp_path / "source" / "quarters.c"
    source.write_text(QUARTERS)
    build_with(starts_of(source, tmp_path), source, tmp_path, module="instcombine stock")
    assert is_entered(tmp_path / "ours", "quarters.nest")
    run("./ours", tmp_path)


@pytest.mark.parametrize("line, message", [
    ("nest f 1 0 = twist<loop=1>", "unknown move 'twist<loop=1>'"),
    ("nest f 1 0 = tile<loop=9>", "'loop=9' is out of range"),
    ("nest f 1 0 99=1 = fuse", "expected 'nest FUNCTION"),
    ("nest f 1 0 1=1", "expected 'nest FUNCTION")])
def test_a_malformed_schedule_is_an_error_with_its_line(line, message, tuned):
    tuned.edit("hone.lock", "  module", f"  {line}\n  module")
    assert re.search(rf"hone.lock:\d+: {re.escape(message)}",
                     tuned.run("make -B CC=hone-cc", status=2).stderr)


DOTS = """\
#include <stdio.h>
#include <stdlib.h>
__attribute__((noinline)) void dots(int n, const float *a, const float *x, float *y) {
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int j = 0; j < n; j++)
            sum += a[i * n + j] * x[j];
        y[i] = sum;
    }
}
int main(int argc, char **argv) {
    static float a[200 * 200], x[200], y[200];
    for (int i = 0; i < 200; i++)
        for (int j = 0; j < 200; j++)
            a[i * 200 + j] = x[j] = 1.0f / (rand() % 9 + 1);
    for (int i = 0; i < 600; i++)
        dots(atoi(argv[1]), a, x, y);
    for (int i = 0; i < 200; i++)
        printf("%a\\n", y[i]);
}
"""


def test_tuning_keeps_every_bit_and_says_what_reassociation_would_gain(tmp_path):
    project = Project(tmp_path)
    project.write("dots.c", DOTS)
    command = ["hone-cc", "-O3", "dots.c", "-o", "app"]
    summary = project.tune("--run", "./app 200", "--probes", "8", objective="speed",
                           command=command)
    dots, others = summary["nests"]
    assert summary["ending"] == "gain" and dots["variants"] and dots["reassociation_speedup"] > 0
    assert (dots["line"], others["line"], others["reason"]) == (4, 13, "it calls a function")
    tuned = project.read("app")
    project.run(command)
    assert project.read("app") == tuned and kernels_of(tmp_path / "app")
    project.run([CLANG, "-O3", "dots.c", "-o", "plain"])
    for size in (0, 1, 37, 199):
        assert project.run(f"./app {size}").stdout == project.run(f"./plain {size}").stdout

    shown = project.run("hone explain").stdout
    assert f"dots.c:4, nest 1 of dots\n  {dots['variants'][0]['speedup']:7.2f}x  work=" in shown
    assert "dots.c:13, nest 1 of main: left alone, because it calls a function" in shown
    shutil.rmtree(tmp_path / ".hone")
    recalled = json.loads(project.run("hone explain --json").stdout)["nests"]
    assert recalled[0]["variants"][0]["schedule"] == dots["variants"][0]["schedule"]

    project.edit("dots.c", "y[i] = sum;", "y[i] += sum;")
    project.run(command)
    assert not kernels_of(tmp_path / "app")


def test_the_example_passes_the_reference_testers_once_tuned(tmp_path):
    project = Project(shutil.copytree(ROOT / "examples" / "blas", tmp_path / "blas"))
    project.edit("train.c", "{4, 8, 13, 16, 24, 32}", "{13}")
    project.edit("train.c", "{{220, 380, 700}, {220, 700, 1500}}", "{{90, 90, 90}, {90, 90, 90}}")
    project.write("Makefile", project.read("Makefile").decode().replace("-march=native", ""))
    summary = project.tune("--run", "./train dtrsm", "--probes", "2", objective="speed")
    assert summary["ending"] == "gain"
    assert len(kernels_of(project.root / "libnaive.so")) >= 2
    for names in (blas.LEVEL_3, blas.LEVEL_2):
        assert blas.passes_reference_test([f"d{name}" for name in names], project.root)
