"""`hone tune` from start to finish."""

import json
import re
import shutil
import signal
import subprocess
import time

import pytest

from harness import CLANG, SANITIZED, Project, environment, on_terminal


def plain_size(project, source, flags="-Oz"):
    project.run(f"{CLANG} {flags} -c {source} -o plain.o")
    return project.size("plain.o")


def by_source(summary):
    return {file["source"]: file for file in summary["files"]}


def test_the_report_is_true(tuned):
    for source, file in by_source(tuned.summary).items():
        assert tuned.size(source[:-1] + "o") == file["tuned"] < file["baseline"]
        assert file["baseline"] == plain_size(tuned, source)
    [image] = tuned.summary["images"]
    assert tuned.size(image["path"]) == image["tuned"] < image["baseline"]
    assert tuned.summary["checked"] and tuned.summary["probes"] <= 200
    assert tuned.read(".hone/.gitignore") == b"*\n"


def test_the_build_in_place_is_up_to_date(tuned_once):
    tuned_once.run("make -q")


def test_replay_is_byte_for_byte_and_needs_no_store(tuned):
    expected = [tuned.read(name) for name in ("mixed.o", "extra.o", "app")]
    shutil.rmtree(tuned.root / ".hone")
    tuned.lock.write_bytes(b"\xef\xbb\xbf" + tuned.lock.read_bytes().replace(b"\n", b"\r\n"))
    tuned.run("make clean && make -j4 CC=hone-cc")
    assert [tuned.read(name) for name in ("mixed.o", "extra.o", "app")] == expected


def test_the_lock_depends_on_seed_and_probes_alone(tuned, tmp_path):
    for jobs in ("1", "5"):
        other = Project.create(tmp_path / f"with {jobs}")
        other.tune("--probes", "200", "-j", jobs, command=["make", f"-j{jobs}"])
        assert other.read("hone.lock") == tuned.read("hone.lock")


def test_a_second_run_continues_and_is_never_worse(tuned):
    first = tuned.summary["total"]["tuned"]
    assert tuned.tune("--probes", "1", "--search", "random")["total"]["tuned"] == first
    assert tuned.tune("--probes", "900")["total"]["tuned"] < first
    tuned.lock.unlink()
    again = tuned.tune("--probes", "200")
    assert again["total"]["tuned"] == first and again["scores_reused"] >= 150


def test_another_build_leaves_the_first_alone(tuned):
    before = tuned.read("mixed.o"), tuned.read("hone.lock")
    tuned.write("a.out", "precious")
    tuned.write("one.c", "int one(void) { return 1; }\n")
    tuned.tune("--probes", "2", command=["sh", "-c", "$CC -v && $CC -Oz -c one.c"])
    assert (tuned.read("mixed.o"), tuned.read("hone.lock")) == before
    assert tuned.read("a.out") == b"precious"


def test_tuning_under_the_sanitizers(project):
    project.tune("--probes", "80", "--check", "make test", build=SANITIZED)
    assert "function" in project.run("hone explain extra.c", build=SANITIZED).stdout


def test_after_an_edit_replay_is_right_and_no_worse(tuned):
    tuned.edit("mixed.c", "uint32_t sum = 1;", 'uint32_t sum = 1;\n puts("edited");')
    tuned.edit("mixed.c", "typedef struct", 'const char *f(void) { return "new"; }\ntypedef struct')
    tuned.write("extra.c", "int tally(int x) { return x; }\n")
    tuned.run("make CC=hone-cc")
    assert tuned.run("./app").stdout.split() == ["edited", *tuned.read("expected").decode().split()]
    assert tuned.size("mixed.o") < plain_size(tuned, "mixed.c")
    assert tuned.size("extra.o") <= plain_size(tuned, "extra.c")


@pytest.mark.parametrize("goal", ["size", "size;stack=2x"])
def test_a_recipe_that_loses_after_an_edit_is_not_shipped(tuned, goal):
    tuned.edit("hone.lock", "objective size", f"objective {goal}")
    tuned.lock.write_text(re.sub(r"  (module|functions) .*", r"  \1", tuned.lock.read_text()))
    tuned.edit("extra.c", "limit / 3", "limit / 5")
    tuned.run("make CC=hone-cc")
    plain_size(tuned, "extra.c")
    assert tuned.size("extra.o") <= tuned.size("plain.o")


def test_recipes_do_not_cross_levels_but_survive_debug_information(tuned):
    tuned.run("hone-cc -O2 -c mixed.c -o x.o")
    plain_size(tuned, "mixed.c", "-O2")
    assert tuned.read("x.o") == tuned.read("plain.o")
    tuned.run("hone-cc -Oz -g -c mixed.c -o x.o && llvm-dwarfdump --verify x.o")
    assert tuned.size("x.o") < plain_size(tuned, "mixed.c", "-Oz -g")


def test_a_failing_baseline_leaves_the_lock_alone(tuned):
    before = tuned.read("hone.lock")
    complaint = tuned.try_tune("--check", "echo it broke; exit 7", status=1).stderr
    assert "baseline" in complaint and "status 7" in complaint and "it broke" in complaint
    tuned.write("extra.c", "syntax error")
    assert "extra.c:1" in tuned.try_tune(status=1).stderr
    assert tuned.read("hone.lock") == before


def test_only_the_recipe_at_fault_is_dropped(project):
    project.run(f"{CLANG} -Oz -c extra.c -o good")
    files = by_source(project.tune("--probes", "60", "--check", "cmp extra.o good"))
    assert files["mixed.c"]["tuned"] < files["mixed.c"]["baseline"]
    assert "check failed" in files["extra.c"]["setback"]
    assert project.read("extra.o") == project.read("good")
    assert project.size("mixed.o") == files["mixed.c"]["tuned"]
    assert b"extra.c" not in project.read("hone.lock")


def test_a_failing_new_recipe_falls_back_to_the_locked_one(tuned):
    tuned.run(f"cp mixed.o locked && {CLANG} -Oz -c mixed.c -o plain")
    summary = tuned.tune("--probes", "900", "--check", "cmp mixed.o locked || cmp mixed.o plain")
    assert "check failed" in by_source(summary)["mixed.c"]["setback"]
    assert tuned.read("mixed.o") == tuned.read("locked")


def test_a_recipe_that_grows_the_image_is_dropped(project):
    """The image gets padding whenever extra.o is not the plain one."""
    project.run(f"{CLANG} -Oz -c extra.c -o good")
    project.write("pad.s", '.section .rodata\n.zero 5000\n.section .note.GNU-stack,"",@progbits\n')
    project.edit("Makefile", "-o $@ $^", "-o $@ $^ $$(cmp -s extra.o good || echo pad.s)")
    summary = project.tune("--probes", "60")
    assert "image grew" in by_source(summary)["extra.c"]["setback"]
    assert project.size("app") == summary["images"][0]["tuned"] < summary["images"][0]["baseline"]


def test_a_faulty_lock_is_refused_with_its_line(tuned):
    lines = tuned.lock.read_text().split("\n")
    at = next(number for number, line in enumerate(lines) if line.startswith("  knobs"))
    lines[at] = "  knobs load=./evil.so"
    tuned.lock.write_text("\n".join(lines))
    expected = f"hone.lock:{at + 1}: unknown knob"
    assert expected in tuned.run("hone-cc -Oz -c extra.c", status=1).stderr
    assert expected in tuned.try_tune(status=1).stderr
    assert (tuned.root / "mixed.o").exists()


def start_tuning(project, check):
    tuning = subprocess.Popen(["hone", "tune", "--for", "size", "--budget", "1h", "--json",
                               "--check", check, "--", "make"], cwd=project.root, text=True,
                              env=environment(G_MESSAGES_DEBUG="all"), stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE)
    assert any("trying starting points" in line for line in tuning.stderr)
    return tuning


def test_ctrl_c_keeps_the_best_checked_result(project):
    tuning = start_tuning(project, "make test && echo >> checks")
    assert "another hone" in project.try_tune(status=1).stderr
    tuning.send_signal(signal.SIGINT)
    summary = json.loads(tuning.communicate()[0])
    assert tuning.wait() == 0 and summary["interrupted"] and project.read("checks") == b"\n\n"
    assert project.size("mixed.o") == by_source(summary)["mixed.c"]["tuned"]
    assert summary["total"]["tuned"] < summary["total"]["baseline"]


def test_a_second_ctrl_c_leaves_nothing_unchecked(project):
    tuning = start_tuning(project, "if [ -e once ]; then touch twice; sleep 600; fi; touch once")
    tuning.send_signal(signal.SIGINT)
    while not (project.root / "twice").exists():
        assert tuning.poll() is None
        time.sleep(0.05)
    tuning.send_signal(signal.SIGINT)
    tuning.communicate()
    assert tuning.returncode == -signal.SIGINT
    assert b"unit" not in project.read("hone.lock")
    assert not any((project.root / name).exists() for name in ("app", "mixed.o", "extra.o"))


@pytest.mark.parametrize("prepare, command, advice", [
    ("make", ["make"], "make clean"),
    ("true", ["make", "CC=gcc", "CFLAGS=-Os"], "CC=hone-cc"),
    ("true", ["make", "CFLAGS=-g"], "2: no optimisation level"),
    ("true", ["no-such-program"], "no-such-program")])
def test_a_useless_build_gets_advice(project, prepare, command, advice):
    project.run(prepare, env={"CC": CLANG})
    assert advice in project.try_tune(command=command, status=1).stderr
    assert not project.lock.exists()


def test_nothing_to_gain_is_no_failure_and_stops_early(project):
    project.write("one.c", "int one(void) { return 1; }\n")
    report = project.try_tune("--budget", "1h", command="hone-cc -Oz -c one.c".split()).stdout
    assert "Nothing beat the baseline" in report


def test_the_chosen_budget_and_the_handovers_are_shown(project):
    project.write("one.c", "int one(void) { return 1; }\n")
    shown = on_terminal(["hone", "tune", "--for", "size", "--", "sh", "-c",
                         "$CC -Oz -c one.c && $CC -c extra.c"], project.root)
    assert re.search(r"\d+ probes, best \d+ .* left", shown)
    assert "so hone chose" in shown and "untouched: 1 (no optimisation level" in shown
    quiet = project.try_tune("--probes", "5", command="hone-cc -Oz -c one.c".split())
    assert quiet.stderr == "" and "\033" not in quiet.stdout and " total\n" in quiet.stdout


def test_the_experimental_pool_with_a_check(project):
    summary = project.tune("--pool", "all", "--probes", "100", "--check", "make test")
    assert summary["pool"] == "all" and summary["total"]["tuned"] < summary["total"]["baseline"]


@pytest.mark.parametrize("arguments", [
    "", "frobnicate", "tune -- make", "tune --for fun -- make", "tune --for size",
    "tune --for size make", "tune --for size -p . -- make", "tune --for size --budget 1d -- make",
    "tune --for size --budget nan -- make", "tune --for size --probes 0 -- make",
    "tune --for size -j0 -- make", "tune --for size --pool all -- make", "tune --bogus",
    "tune --for size --search x -- make", "tune --for size --seed -1 -- make", "list", "list x"])
def test_wrong_usage(project, arguments):
    done = project.run(f"hone {arguments}", status=2, build=SANITIZED)
    assert done.stdout == "" and "--help" in done.stderr


@pytest.mark.parametrize("table, row", [("passes", "gvn"), ("knobs", "enable-ipra"),
                                        ("searches", "auto"), ("objectives", "size")])
def test_list(project, table, row):
    assert re.search(f"^{row} ", project.run(f"hone list {table}").stdout, re.M)


def test_explain(tuned):
    [file] = json.loads(tuned.run("hone explain --json extra.c").stdout)["files"]
    assert file["measured"] and file["tuned"] == tuned.size("extra.o")
    worths = [part["worth"] for part in file["parts"] if not part["needed"]]
    assert all(isinstance(worth, int) for worth in worths) and max(worths) > 0
    assert "no entry" in tuned.run("hone explain other.c", status=1).stderr
    shutil.rmtree(tuned.root / ".hone")
    assert "store lacks this unit" in tuned.run("hone explain").stdout


def test_a_macro_with_the_time_in_it_changes_nothing(project):
    project.edit("Makefile", "-MMD", "-MMD -DBUILT=$(shell date +%N)")
    first = project.tune("--probes=20")
    assert all(file["has_recipe"] for file in first["files"])
    project.edit("extra.c", "limit / 3", "limit / 5")
    assert project.tune("--probes=20")["only_changes"]
    assert project.read("hone.lock").count(b"unit mixed.c") == 1


def test_files_that_time_does_not_reach_still_gain(project):
    result = project.tune("--budget=0.01s")
    assert result["probes"] == 0 and result["total"]["saved_percent"] > 3


@pytest.mark.parametrize("check", [
    "mkdir out", "test -e once || { touch once; echo 'int half(' >>extra.c; }"])
def test_a_failure_that_is_no_recipes_leaves_the_lock_alone(tuned, check):
    lock = tuned.read("hone.lock")
    assert "lock is unchanged" in tuned.try_tune("--probes=3", "--check", check, status=1).stderr
    assert tuned.read("hone.lock") == lock


def test_only_libtools_own_files_are_removed(project):
    project.write("extra.lo", "notes")
    project.tune("--probes=2")
    assert project.read("extra.lo") == b"notes"


def test_a_file_without_a_recipe_is_not_new_in_a_fresh_checkout(project):
    project.write("extra.c", "const int nothing_to_gain = 1;")
    project.tune("--probes=3")
    project.run("rm -r .hone && make clean")
    assert project.tune("--probes=40")["probes"] > 10
