"""What goes wrong around hone: killed processes, full disks, damaged and foreign files."""

import os
import random
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from harness import CLANG, LLVM, environment

OUTPUTS = ("mixed.o", "extra.o")


def query(project, sql):
    with closing(sqlite3.connect(project.root / ".hone" / "store.db")) as store:
        return store.execute(sql).fetchone()[0]


def stragglers(project):
    def works_there(process):
        try:
            return os.readlink(f"/proc/{process}/cwd").startswith(str(project.root))
        except OSError:
            return False

    return [process for process in os.listdir("/proc") if process.isdigit()
            and works_there(process)]


def assert_no_candidate_is_left(project):
    """Whatever make takes for up to date must be what a clean build gives."""
    project.run("make CC=hone-cc test")
    found = [project.read(name) for name in OUTPUTS]
    project.run("make clean && make CC=hone-cc")
    assert found == [project.read(name) for name in OUTPUTS]


def kill(project, options, moment):
    tuning = subprocess.Popen(["hone", "tune", *options, "--", "make"], cwd=project.root,
                              env=environment(), stdout=subprocess.DEVNULL)
    moment()
    tuning.send_signal(signal.SIGKILL)
    tuning.wait()
    while stragglers(project):
        time.sleep(0.02)


def test_kill_9_at_any_moment(tuned):
    chance = random.Random(7)
    scores = query(tuned, "SELECT count(*) FROM probes")
    for seed in range(6):
        objective = ["--for=ops", "--run=./app"] if seed % 3 == 2 else ["--for=size"]
        kill(tuned, [*objective, "--probes=40", f"--seed={seed}", "--check=make test"],
             lambda: time.sleep(chance.uniform(0.1, 1.6)))
        assert_no_candidate_is_left(tuned)
        assert tuned.read("hone.lock").count(b"\nunit ") >= 1
        assert query(tuned, "PRAGMA integrity_check") == "ok"
        assert query(tuned, "SELECT count(*) FROM probes") >= scores
    assert tuned.tune("--probes=20")["total"]["saved_percent"] > 0


def test_kill_9_while_unchecked_objects_are_in_place(project):
    def second_check():
        while not (project.root / "twice").exists():
            time.sleep(0.02)

    kill(project, ["--for=size", "--probes=30",
                   "--check=if [ -e once ]; then touch twice; sleep 600; fi; touch once"],
         second_check)
    assert not any((project.root / name).exists() for name in (*OUTPUTS, "app"))
    assert b"unit" not in project.read("hone.lock")


@pytest.mark.parametrize("spare_kib", [0, 40, 150, 330])
def test_a_full_disk(tuned, tmp_path, spare_kib):
    """The project is copied to a small file system, and back once hone has met its end."""
    (tmp_path / "disk").mkdir()
    before = tuned.read("hone.lock")
    script = f"""
        mount -t tmpfs -o size=8m none "$0" && cp -a . "$0/p" && home=$PWD && cd "$0/p" || exit 9
        rm -rf .hone app *.o *.d && head -c {spare_kib}k /dev/zero > ../spare
        cat /dev/zero > ../filler 2> /dev/null; rm ../spare
        hone tune --for size --probes 300 --check 'make test' -- make; status=$?
        rm -rf "$home"/* "$home/.hone" && cp -a . "$home" && exit $status"""
    done = tuned.run(["unshare", "-rm", "sh", "-c", script, tmp_path / "disk"], status=None)
    if done.returncode == 0:
        assert spare_kib > 100 and tuned.read("hone.lock").count(b"\nunit ") == 2
    else:
        assert done.returncode == 1 and tuned.read("hone.lock") == before
        assert "No space left" in done.stderr or "disk is full" in done.stderr, done.stderr
    assert_no_candidate_is_left(tuned)


@pytest.mark.parametrize("damage", ["head", "middle", "cut"])
def test_a_damaged_store_is_named_and_left_alone(tuned, damage):
    path = tuned.root / ".hone" / "store.db"
    whole, before = path.read_bytes(), tuned.read("hone.lock")
    broken = {"head": b"junk" * 30 + whole[120:], "cut": whole[:len(whole) // 2 + 100],
              "middle": whole[:4096] + b"\xa5" * (len(whole) - 4096)}[damage]
    path.write_bytes(broken)
    tuned.run("make clean")
    complaint = tuned.try_tune("--probes=20", status=1).stderr
    assert "the store in" in complaint and "removing it loses no recipe" in complaint
    assert path.read_bytes() == broken and tuned.read("hone.lock") == before
    tuned.run("make clean && make CC='hone-cc -fhone=incremental' test")


def test_a_newer_store_is_left_alone(tuned):
    with closing(sqlite3.connect(tuned.root / ".hone" / "store.db")) as store:
        store.execute("PRAGMA user_version = 99")
    before = tuned.read(".hone/store.db")
    assert "from a newer hone" in tuned.try_tune(status=1).stderr
    assert "from a newer hone" in tuned.run(
        "make clean && make CC='hone-cc -fhone=incremental' test").stderr
    assert tuned.read(".hone/store.db") == before


def test_a_second_run_in_the_tree_is_refused_and_harms_nothing(project):
    second = "hone tune --for size -- make 2>> complaints; [ $? = 1 ] && make test"
    summary = project.tune("--probes=30", "--check", second)
    assert project.read("complaints").count(b"another hone is using") == 2
    assert all(file["has_recipe"] for file in summary["files"])


@pytest.mark.parametrize("old, new, named", [
    ("llvm 22", "llvm 23", "LLVM 23"), ("target x86_64-pc-", "target sparc-sun-", "sparc-sun")])
def test_a_lock_from_elsewhere_is_neither_used_nor_lost(tuned, old, new, named):
    tuned.edit("hone.lock", old, new)
    foreign = tuned.lock.read_text().split("\n\n")[1:]
    assert named in tuned.run(f"hone-cc -Oz -c extra.c && {CLANG} -Oz -c extra.c -o plain").stderr
    assert tuned.read("extra.o") == tuned.read("plain")
    tuned.run("make clean")
    tuned.tune("--probes=30")
    assert all(entry.strip() in tuned.lock.read_text() for entry in foreign)
    assert tuned.run("hone-cc -Oz -c extra.c").stderr == ""
    assert tuned.size("extra.o") < tuned.size("plain")


@pytest.mark.parametrize("spoil", [lambda text: text.decode().encode("utf-16"),
                                   lambda text: text + b"\0" * 100], ids=["utf-16", "zeros"])
def test_a_lock_that_is_not_text(tuned, spoil):
    tuned.lock.write_bytes(spoil(tuned.read("hone.lock")))
    assert "hone.lock: holds NUL bytes" in tuned.run("hone-cc -Oz -c extra.c", status=1).stderr


def test_a_lock_as_another_editor_saves_it(tuned):
    before = tuned.read("mixed.o")
    tuned.lock.write_bytes(b"\xef\xbb\xbf" + tuned.read("hone.lock").replace(b"\n", b"\r\n"))
    tuned.run("make clean && make CC=hone-cc")
    assert tuned.read("mixed.o") == before
    lines = tuned.read("hone.lock").count(b"\n")
    tuned.lock.write_bytes(tuned.read("hone.lock") + b"<<<<<<< HEAD\r\n")
    for command in ("hone-cc -Oz -c extra.c", "hone tune --for size -- make", "hone explain"):
        assert f"hone.lock:{lines + 1}: a merge conflict" in tuned.run(command, status=1).stderr


@pytest.mark.parametrize("command, package", [
    ("hone-cc -Oz -c extra.c", "clang-22"), ("hone-c++ --version", "clang-22"),
    ("hone-fc -O2 -c extra.f90", "flang-22"), ("hone tune --for size -- make", "clang-22")])
def test_a_missing_compiler_names_its_package(project, command, package):
    project.write("extra.f90", "end\n")
    hidden = ["unshare", "-rm", "sh", "-c", f"mount -t tmpfs none {LLVM} && {command}"]
    assert f"install the package {package}" in project.run(hidden, status=1).stderr


def test_the_store_keeps_to_its_limit(tuned):
    with closing(sqlite3.connect(tuned.root / ".hone" / "store.db")) as store, store:
        store.executemany("INSERT INTO probes VALUES (?, 1)", ((key,) for key in range(400000)))
    assert len(tuned.read(".hone/store.db")) > 3 << 20
    tuned.run("make clean")
    tuned.tune("--probes=20", env={"HONE_STORE_MIB": "1"})
    assert len(tuned.read(".hone/store.db")) <= 1 << 20
    assert query(tuned, "SELECT count(*) FROM winners") == 2
