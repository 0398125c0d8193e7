"""Tuning whole programs by measuring them. No test depends on a clock's verdict: where one is
needed, --measure plays the clock."""

import json
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness import CLANG, PROGRAMS, SANITIZED, Project, environment

MAKEFILE = """\
CFLAGS = -O2 -MMD {flags}
{target}: dispatch.o {other}
\t$(CC) $(CFLAGS) -o app $^{after}
libidle.a: idle.o
\tllvm-ar rcs $@ $^
clean:
\trm -f app copy *.o *.d *.a
-include *.d
"""
MAKE = ("sh", "-c", "echo >> builds && make")

# A candidate is any program but the first that was built.
IS_FIRST = "{ test -e first || cp app first; cmp -s app first; }"
REWARD = f"{IS_FIRST} && echo 100 || echo 80"


def write_makefile(project, flags="", other="idle.o", target="app", after=""):
    project.write("Makefile", MAKEFILE.format(flags=flags, other=other, target=target, after=after))


@pytest.fixture
def program(tmp_path):
    project = Project(tmp_path / "à côté")
    project.write("dispatch.c", (PROGRAMS / "dispatch.c").read_text())
    project.write("idle.c", "int idle(int x) { return x * 3; }")
    write_makefile(project)
    return project


def tune(project, *options, run="./app 20000", measure=REWARD, probes=2, **more):
    return project.tune(f"--probes={probes}", f"--run={run}", f"--measure={measure}", *options,
                        objective="command", **more)


def is_baseline(project):
    return project.read("app") == project.read("first") and b"unit" not in project.read("hone.lock")


@pytest.mark.parametrize("flags", ["", "-flto -fuse-ld=lld"])
def test_the_profile_is_part_of_the_recipe(program, flags):
    write_makefile(program, flags)
    result = tune(program, probes=1, command=MAKE, build=SANITIZED)
    assert (result["ending"], result["profiled"], result["relinked"]) == ("gain", True, True)
    assert result["total"] == {"baseline": 100, "tuned": 80, "saved_percent": pytest.approx(20)}
    profile, = (program.root / "hone.lock.profiles").iterdir()
    assert re.search(r"^counts mix \w+ 19980 ", profile.read_text(), re.M)
    assert f"profile {profile.name}" in program.lock.read_text()
    assert [file["has_recipe"] for file in result["files"]] == [True] + [False] * (not flags)
    tuned = program.read("app")
    profile.write_bytes(b"\xef\xbb\xbf" + profile.read_bytes().replace(b"\n", b"\r\n\r\n"))
    program.run("rm -r .hone && make clean && make CC=hone-cc")
    assert program.read("app") == tuned
    assert "pgo-icall-prom" in program.run("hone explain").stdout
    profile.unlink()
    assert "commit that folder" in program.run("make clean && make CC=hone-cc", status=2).stderr


def test_a_profile_survives_edits_of_other_functions(program):
    tune(program, probes=1)
    assembly = "hone-cc -O2 -S dispatch.c -o dispatch.s && cat dispatch.s"
    promoted = re.compile(r"^work:.*\bmix\(%rip\).*^\.Lfunc_end\d+:\s+\.size\s+work", re.M | re.S)
    program.edit("dispatch.c", '"%u\\n"', '"total %u\\n"')
    program.edit("dispatch.c", "total * 31", "total * 33")
    assert promoted.search(program.run(assembly).stdout)
    program.edit("dispatch.c", "unsigned total = 0;", "unsigned total = turns > 5 ? rand() : 1;")
    assert not promoted.search(program.run(assembly).stdout)
    assert program.run("make CC=hone-cc -s && ./app 3").stdout == "total 8\n"


@pytest.mark.parametrize("options, run, relinks", [
    ({}, "./app 9000", True),
    ({"other": "libidle.a", "flags": "-Wl,-u,idle -w"}, "./app 9000", False),
    ({"target": "copy", "after": " && cp app copy"}, "./copy 9000", False),
    ({"after": " && strip app", "flags": "-flto -fuse-ld=gold"}, "./app 9000", False)],
    ids=["objects", "archive", "copied", "stripped"])
def test_the_build_runs_for_each_candidate_only_if_it_must(program, options, run, relinks):
    write_makefile(program, **options)
    result = tune(program, run=f"{run} && cksum < {run.split()[0]} >> ran", probes=7, command=MAKE)
    assert (result["ending"], result["relinked"]) == ("gain", relinks)
    assert (len(program.read("builds")) == 3) == relinks
    assert len(set(program.read("ran").splitlines())) > 4


def test_speed_is_reported_with_an_interval_and_a_tie_is_no_gain(program):
    shown = program.try_tune("--probes=2", "--run=./app 1 && sleep 0.004", "--limit=size=200%",
                             "--validate=./app 2", objective="speed").stdout
    assert re.search(r" ms .* speed: [\d.]+x \(95% interval [\d.]+x to [\d.]+x, 40 pairs", shown)
    assert ("No gain" in shown) == (b"unit" not in program.read("hone.lock"))


def test_noise_alone_is_no_gain(program):
    # A candidate's first two runs are lucky, and after that it is like the baseline.
    program.write("clock", f"echo >> ticks; {IS_FIRST} || {{ echo >> own; test $(wc -l < own) -le 2"
                           " && echo 500 && exit; }; echo $((1000 + $(wc -l < ticks) * 37 % 101))")
    result = tune(program, measure="sh clock", probes=1)
    assert min(candidate["scores"][0] for candidate in result["candidates"]) < 600
    low, high = result["measures"][0]["interval"]
    assert result["ending"] == "no gain" and low < 1 < high and is_baseline(program)


@pytest.mark.parametrize("fault", [
    "echo wrong", "exit 3", "kill -SEGV $$", "echo wrong > out", "touch -d @1 out",
    "{ sleep 1000 & echo $! >> sleepers; wait; }"])
def test_a_candidate_that_misbehaves_is_rejected(program, fault):
    counting = "test -n \"$HONE_COUNTS\""
    result = tune(program, "--output=out", probes=1,
                  run=f"./app 900 > out; {IS_FIRST} || {counting} || {fault}")
    assert result["ending"] == "no gain" and result["probes_failed"] == 1 and is_baseline(program)
    for sleeper in program.read("sleepers").split() if "sleep" in fault else []:
        status = Path(f"/proc/{int(sleeper)}/stat")
        assert not status.exists() or " Z " in status.read_text()


def test_every_run_is_compared(program):
    assert tune(program, f"--run={IS_FIRST}; echo $?")["ending"] == "no gain"


@pytest.mark.parametrize("flags, options, ending", [
    ("", [], "no gain"), ("-ffast-math", [], "gain"), ("-ffast-math -flto", [], "gain"),
    ("-ffast-math", ["--tolerance=1e-9"], "no gain")])
def test_numbers_may_differ_only_where_sums_may_be_regrouped(program, flags, options, ending):
    write_makefile(program, flags)
    program.edit("dispatch.c", "return 0;", "return argc * 0.3 + atof(*argv) > 9;")
    run = f"./app 900; {IS_FIRST} && echo 2.0000010 || echo 2.0000020"
    assert tune(program, *options, run=run, probes=1)["ending"] == ending


def test_a_baseline_that_differs_from_itself_needs_a_check(program):
    options = ("--probes=1", "--run=./app 900; date +%N", f"--measure={REWARD}")
    error = program.try_tune(*options, objective="command", status=1).stderr
    assert "does not repeat itself" in error and "--check" in error and not program.lock.exists()
    shown = program.try_tune(*options, "--check=./app 5", objective="command").stdout
    assert "only the check has tested it" in shown and "The check passed" in shown


def test_a_failing_check_leaves_the_baseline(program):
    assert tune(program, f"--check={IS_FIRST}")["ending"] == "set back" and is_baseline(program)


def test_the_lock_stays_unless_it_is_beaten_or_loses(program):
    tune(program, probes=1)
    lock, tuned = program.read("hone.lock"), program.read("app")
    assert tune(program, "--seed=5", probes=4)["ending"] == "kept"
    assert (program.read("hone.lock"), program.read("app")) == (lock, tuned)
    assert tune(program, measure=f"{IS_FIRST} && echo -5 || echo 0")["ending"] == "no gain"
    assert is_baseline(program) and not (program.root / "hone.lock.profiles").exists()


def test_a_new_recipe_that_fails_the_check_leaves_the_old_one(program):
    tune(program, probes=1)
    program.run("cp app second")
    result = tune(program, f"--check={IS_FIRST} || cmp app second", probes=4,
                  measure=f"cmp -s app second && echo 90 || {{ {REWARD}; }}")
    assert result["ending"] == "kept" and program.read("app") == program.read("second")


def test_too_small_a_budget_leaves_the_lock_alone(program):
    tune(program, probes=1)
    lock, tuned = program.read("hone.lock"), program.read("app")
    for goal in (["--for=speed"], ["--for=size", "--limit=speed=105%"],
                 ["--for=command", "--measure=date +%N"]):
        shown = program.run(["hone", "tune", *goal, "--run=./app 5", "--budget=0.01", "--", "make"])
        assert "the lock is unchanged" in shown.stdout
        assert (program.read("hone.lock"), program.read("app")) == (lock, tuned)


def test_one_source_may_be_compiled_with_two_include_paths(program):
    for side in "ab":
        program.write(f"{side}/name.h", f"#define NAME from_{side}")
    program.write("idle.c", '#include "name.h"\nint NAME(int x) { return x * 3; }')
    write_makefile(program, other="a.o b.o")
    program.edit("Makefile", "clean:", "a.o b.o: %.o: idle.c\n\t$(CC) -O2 -I$* -c $< -o $@\nclean:")
    result = tune(program, probes=1)
    assert result["profiled"] and result["ending"] == "gain"


def test_scores_may_cross_zero(program):
    total = tune(program, measure=f"{IS_FIRST} && echo 10 || echo -5", probes=1)["total"]
    assert (total["baseline"], total["tuned"]) == (10, -5)


def test_ctrl_c_keeps_the_best_so_far(program):
    child = subprocess.Popen(
        ["hone", "tune", "--for=command", "--run=./app 900", "--budget=1h", "--json",
         f"--measure=cksum app >> ran; {REWARD}", "--", "make"],
        cwd=program.root, env=environment(), stdout=subprocess.PIPE)
    while not (program.root / "ran").exists() or len(set(program.read("ran").splitlines())) < 5:
        assert child.poll() is None
        time.sleep(0.01)
    child.send_signal(signal.SIGINT)
    result = json.loads(child.communicate()[0])
    assert result["interrupted"] and result["ending"] == "gain"
    tuned = program.read("app")
    program.run("make clean && make CC=hone-cc")
    assert program.read("app") == tuned


def test_instructions_are_counted_and_validated(program):
    result = program.tune("--probes=1", "--run=./app 900000", "--validate=./app 30000",
                          objective="instructions")
    trained, unseen = result["measures"][0], result["validation"][0]
    assert result["ending"] == "gain" and trained["ratio"] < unseen["ratio"] < 1
    assert result["training_bias"] == pytest.approx(100 * (unseen["ratio"] - trained["ratio"]))


def test_a_result_that_is_worse_on_other_input_is_not_shipped(program):
    program.run(f"{CLANG} -O2 dispatch.c -o other")
    for validation, ending in [(f"{IS_FIRST} || ./other 9000000 > out", "biased"),
                               (f"{IS_FIRST}; echo $?", "misbehaved")]:
        result = program.tune("--probes=1", "--run=./app 900000", f"--validate={validation}",
                              objective="instructions")
        assert result["ending"] == ending and is_baseline(program)


def test_a_result_that_fails_validation_leaves_the_old_lock(program):
    tune(program, probes=1)
    program.run("cp app second")
    program.edit("hone.lock", "objective command", "objective command,page-faults")
    result = program.tune("--probes=4", "--run=./app 20000",
                          f"--validate={IS_FIRST} || cmp -s app second",
                          f"--measure=cmp -s app second && echo 90 || {{ {REWARD}; }}",
                          objective="command,page-faults")
    assert result["ending"] == "kept" and program.read("app") == program.read("second")


BARE = """\
static int table[64];
void _start(void) {
    register long status __asm__("x0") = 0, call __asm__("x8") = 93;
    for (volatile int turn = 0; turn < TURNS; turn++)
        for (int i = 0; i < 64; i++)
            table[i] += table[(i * 5 + turn) & 63] ^ i;
    status = table[7] & 63;
    __asm__ volatile("svc 0" : : "r"(status), "r"(call));
}
"""


def test_a_cross_build_runs_through_the_emulator(program):
    def baseline(turns, *options, objective="instructions,bit-flips"):
        result = program.tune(
            "--run=qemu-aarch64 ./bare", *options, objective=objective,
            command=("hone-cc", "--target=aarch64-linux-gnu", "-O2", "-nostdlib", "-static",
                     "-fuse-ld=lld", f"-DTURNS={turns}", "bare.c", "-o", "bare"))
        return result, [measure["baseline"] for measure in result["measures"]]

    program.write("bare.c", BARE)
    (_, few), (_, more) = baseline(10, "--probes=1"), baseline(20, "--probes=1")
    assert more[0] - few[0] == pytest.approx(few[0], rel=0.01) and 640 * 5 < few[0] < 640 * 15
    assert 5 < few[1] / few[0] < 20
    result, _ = baseline(10, "--probes=40", objective="bit-flips")
    assert result["ending"] == "gain" and result["measures"][0]["ratio"] < 1


DEEP = """\
void use(char *buffer);
static void first(void) { char buffer[900]; use(buffer); }
static void second(void) { char buffer[1000]; use(buffer); }
int main(void) { first(); use(0); second(); }
"""


def test_the_stack_is_that_of_the_deepest_chain(program):
    program.write("dispatch.c", "void leaf(void);\n" + DEEP.replace("use(0)", "leaf()"))
    program.write("idle.c", "void use(char *p) { __asm__ volatile(\"\" : : \"r\"(p)); }\n"
                            "void leaf(void) { char buffer[2000]; use(buffer); use(buffer); }")
    write_makefile(program, "-mno-red-zone")
    stack, = program.tune("--probes=30", objective="stack")["measures"]
    assert 3000 < stack["baseline"] < 3100 and 2000 < stack["tuned"] < 2100


def test_goals_combine(project):
    project.edit("Makefile", "-Oz", "-O3")
    run = "--run=./app"
    fewest = project.tune("--probes=12", run, "--limit=size=90%", objective="ops")
    ops, size = fewest["measures"]
    assert size["tuned"] == project.size("app") <= size["limit"] == 0.9 * size["baseline"]
    front = [one["scores"] for one in fewest["candidates"] if one["front"]]
    assert front and not any(a[0] < b[0] and a[1] < b[1] for a in front for b in front)
    smallest = project.tune("--probes=30", run, objective="size,ops")
    assert smallest["measures"][0]["tuned"] == project.size("app") < size["tuned"]
    lock = project.read("hone.lock")
    assert b"objective size,ops" in lock
    error = project.try_tune("--probes=4", "--limit=size=100", objective="2*stack+static-ops",
                             status=1).stderr
    assert "size=100: the baseline has" in error and project.read("hone.lock") == lock


def test_a_classic_search_serves_any_objective(program):
    result = tune(program, "--pool=classic:plosn", "--search=hc-10", probes=10)
    assert result["ending"] == "gain" and len(result["files"][0]["sequence"]) <= 10
    assert b"module mem2reg" in program.read("hone.lock")


@pytest.mark.parametrize("options, status, message", [
    (["--for=speed"], 2, "requires --run"),
    (["--for=command"], 2, "go together"),
    (["--for=size", "--limit=speed=105%"], 2, "requires --run"),
    (["--for=size", "--output=x"], 2, "results of --run"),
    (["--for=size", "--validate=x"], 2, "--validate takes"),
    (["--for=speed", "--run=x", "--tolerance=2"], 2, "--tolerance '2'"),
    (["--for=speed", "--run=./absent"], 1, "absent: not found"),
    (["--for=speed", "--run=./app 1", "--validate=./absent"], 1, "--validate: on the baseline"),
    (["--for=speed", "--run=./app 1", "--output=idle.c"], 1, "did not write --output idle.c"),
    (["--for=command", "--measure=echo none"], 1, "printed no number"),
    (["--for=bit-flips", "--run=./app 1"], 1, "under QEMU")])
def test_mistakes_are_named(program, options, status, message):
    date = (program.root / "idle.c").stat().st_mtime_ns
    assert message in program.run(["hone", "tune", *options, "--", "make"], status=status).stderr
    assert not program.lock.exists() and (program.root / "idle.c").stat().st_mtime_ns == date
