"""Counting operations, and tuning for them."""

import pytest

from harness import Project

COUNTED = """\
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    int total = 0;
    for (int i = atoi(argv[argc - 1]); i > 0; i--)
        total ^= i;
    printf("%d\\n", total);
}
"""
BUILD = ("hone-cc", "-O2", "counted.c", "-o", "app")


@pytest.fixture
def counted(tmp_path):
    project = Project(tmp_path / "à côté")
    project.write("counted.c", COUNTED)
    return project


def count(project, run, command=BUILD):
    result = project.study("score", "n", run=run, command=command)
    return result["unoptimised"], result["jit"]


def test_the_count_is_that_of_the_documented_machine(counted):
    # A turn is compare, branch, xor, jump, decrement and jump.
    assert count(counted, "./app 1010")[0] - count(counted, "./app 10")[0] == 6000


def test_a_host_and_a_build_give_the_same_counts(counted):
    hosted = counted.study("score", "plosn", "tdx", run="./app 50", command=BUILD)
    built = counted.study("score", "plosn", "tdx", run="./app 50 | cat", command=BUILD)
    assert (hosted["jit"], built["jit"]) == (True, False)
    assert hosted["scores"] == built["scores"] and hosted["baseline"] == built["baseline"]
    assert count(counted, "./app 50 && ./app 50") == (2 * hosted["unoptimised"], False)


@pytest.mark.parametrize("prelude, hosted", [
    ("static _Thread_local int turns = 5; int turns_of(void) { return turns++; }", False),
    ("static int turns; __attribute__((constructor)) static void set(void) { turns = 5; }\n"
     "int turns_of(void) { return turns; }", True),
    ('#include <stdio.h>\nint turns_of(void) { FILE *f = fopen("log", "w"); fputs("x", f);\n'
     "return fclose(f) + 5; }", True),
    ("#include <stdio.h>\nint turns_of(void) { return getchar() - '0'; }", True),
    ("#include <pthread.h>\nstatic void *spin(void *n) { for (volatile int i = 0; i < 99999; i++);"
     " return n; }\nint turns_of(void) { pthread_t t; pthread_create(&t, 0, spin, 0); spin(0);"
     " return pthread_join(t, 0) + 5; }", True)],
    ids=["thread-local", "constructor", "writes", "reads", "threads"])
def test_programs_of_other_kinds_are_counted(counted, prelude, hosted):
    counted.write("prelude.c", prelude)
    counted.write("input", "5")
    counted.edit("counted.c", "atoi(argv[argc - 1])", "turns_of()")
    counted.edit("counted.c", "int main", "int turns_of(void);\nint main")
    build = ("sh", "-c", "hone-cc -O2 -c prelude.c && ar rc libp.a prelude.o && "
                         "hone-cc -O2 counted.c libp.a -o app")
    total, jit = count(counted, "./app < input", build)
    assert jit == hosted and total > 30
    assert count(counted, "./app < input; true", build) == (total, False)


# Neither sum is known to grow without steps, and both are after inlining. The peephole optimiser
# alone knows it of one.
OVERFLOWING = """\
#include <stdio.h>
volatile int big = 0x7fffffff;
static int next(int n) { return n + 1; }
int main(void) { int n = big; printf("%d\\n", (n + 1 > n) == (next(n) > n)); }
"""


def test_a_candidate_with_other_output_is_rejected(counted):
    counted.write("counted.c", OVERFLOWING)
    result = counted.study("score", "o", "n", command=BUILD)
    assert [row["score"] is None for row in result["scores"]] == [True, False]
    space = counted.study("enumerate", "--pool=classic:no", "--length=3", command=BUILD)
    assert (space["rejected"], space["rejected_sequence"]) == (7, "nno")
    assert sum(space["histogram"].values()) == 1


@pytest.mark.parametrize("run, message", [
    ("./absent", "exited with status 127"), ("./app 1; date +%N", "does not repeat itself"),
    ("echo hello", "executes nothing"),
    ("echo >> turns; ./app $(wc -l < turns) >/dev/null", "always does the same")])
def test_a_run_that_cannot_be_counted_is_explained(counted, run, message):
    assert message in counted.try_tune(f"--run={run}", objective="ops", command=BUILD,
                                       status=1).stderr
    assert not counted.lock.exists()


def test_tuning_for_operations_ships_what_it_counted(project):
    project.edit("Makefile", "-Oz", "-O1")
    result = project.tune("--run=./app", "--probes=150", "--check=make test", objective="ops")
    assert result["total"]["tuned"] < result["total"]["baseline"]
    mixed = next(file for file in result["files"] if file["source"] == "mixed.c")
    for side in ("baseline", "tuned"):
        assert sum(function[side] for function in mixed["functions"]) == mixed[side]
    assert "objective ops" in project.lock.read_text()
    tuned = project.read("app")
    assert b"HONE_COUNTS" not in tuned
    project.run("make clean && make CC=hone-cc test")
    assert project.read("app") == tuned
    assert "+" in project.run("hone explain").stdout

    project.edit("mixed.c", "int main(", "int added(int n) { return n * 3; }\nint main(")
    project.run("make CC=hone-cc test")


def test_the_estimate_needs_no_run_and_serves_bare_metal(counted):
    counted.write("sum.c",
                  "int sum(int *a, int n) { int s = 0; while (n--) s += a[n] * 1; return s; }")
    build = ("hone-cc", "--target=thumbv7em-none-eabi", "-O2", "-c", "sum.c")
    result = counted.study("score", "u", objective="static-ops", command=build)
    assert result["unoptimised"] - result["scores"][0]["score"] == 10
    assert "only on Linux" in counted.try_tune("--run=true", objective="ops", command=build,
                                               status=1).stderr
