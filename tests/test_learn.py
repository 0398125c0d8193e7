"""Models, and what uses them: `hone learn`, -fhone=quick and incremental, tuning after an edit."""

import fcntl
import json
import os
import re
import shutil
import sqlite3

import pytest

from harness import CLANG, PROGRAMS, ROOT, SANITIZED, Project

QUICK = "hone-cc -fhone=quick"
INCREMENTAL = "hone-cc -fhone=incremental"
MODEL = "hone-model 1\nexpert size x86 default\n"


def size_after(project, compiler, source="mixed.c", **options):
    project.run(f"{compiler} -Oz -c {source} -o out.o", **options)
    return project.size("out.o")


def query(project, sql):
    with sqlite3.connect(project.root / ".hone" / "store.db") as store:
        return store.execute(sql).fetchall()


def test_a_model_is_learnt_from_two_projects_and_used(tuned, tmp_path):
    other = Project.create(tmp_path / "other")
    other.write("other.c", (PROGRAMS / "strained.c").read_text())
    other.tune("--probes", "1800", "--model", "none",
               command=["hone-cc", "-Oz", "-c", "other.c", "mixed.c"])
    learn = ["hone", "learn", ".", other.root / ".hone", "--candidates", "3", "--best", "2"]
    [expert] = json.loads(tuned.run([*learn, "--json"], build=SANITIZED).stdout)["experts"]
    assert (expert["objective"], expert["family"], expert["projects"]) == ("size", "x86", 2)
    for grain, most in ("units", 2), ("functions", 4):
        found = expert[grain]
        assert 1 <= len(found["recipes"]) <= most
        assert 0 < found["kept"]["fixed"] <= found["kept"]["all"]
        assert found["kept_held_out"]["fixed"] <= found["kept_held_out"]["all"]
    [edits] = [part for part in expert["edits"] if part["part"] == "functions"]
    assert 0 < edits["gains"] < edits["trials"]
    assert all(0 < edits["accuracy"][model] < 1 for model in ("belief", "surrogate"))
    model = tuned.read("hone.model")
    assert "one fixed recipe keeps" in tuned.run(learn).stdout and tuned.read("hone.model") == model

    tuned.write("my model", "\ufeff" + model.decode().replace("\n", "\r\n\r\n"))
    sizes = {size_after(tuned, QUICK, env={"HONE_MODEL": name})
             for name in ("hone.model", "my model")}
    assert len(sizes) == 1 and sizes.pop() < size_after(tuned, CLANG)
    summary = other.tune("--probes", "30", "--model", tuned.root / "hone.model",
                         "--search", "auto:surrogate=1")
    assert summary["total"]["tuned"] < summary["total"]["baseline"]


def test_strings_are_learnt_too(project):
    options = ["--pool", "classic", "--probes", "60"]
    command = ["hone-cc", "-O2", "-c", "extra.c"]
    project.tune(*options, objective="static-ops", command=command)
    report = json.loads(project.run("hone learn --json --candidates 2").stdout)
    assert [expert["pool"] for expert in report["experts"]] == ["classic"]
    assert "expert static-ops x86 classic" in project.read("hone.model").decode()


@pytest.mark.parametrize("command", ["learn", "report"])
def test_an_output_replaces_only_a_plain_file(project, command):
    os.mkfifo(project.root / "pipe")
    assert "not a plain file" in project.run(f"hone {command} -o pipe", status=1).stderr
    assert "is a folder" in project.run(f"hone {command} -o .", status=1).stderr


def test_learning_needs_searches(project):
    assert "no store in" in project.run("hone learn", status=1).stderr
    (project.root / ".hone").mkdir()
    assert "no search to learn from" in project.run("hone learn", status=1).stderr
    assert "no folder" in project.run("hone learn -o none/m", status=1).stderr
    assert not (project.root / "hone.model").exists()


@pytest.mark.parametrize("text, message", [
    ("", "is empty"),
    ("hone-lock 1\n", "m:1: this is not a model"),
    ("hone-model 2\n", "m:1: this model is from a newer hone"),
    (MODEL + "start unit 1 module nonsense\n", "m:3: unknown step 'nonsense'"),
    (MODEL + "like unit 1 loops=2\n", "m:3: '1' is not a number"),
    (MODEL + "belief functions add gvn loops=2:1\n", "m:3: unknown circumstance"),
    (MODEL + "\0start unit 1 module sroa\n", "holds NUL bytes"),
    (None, "cannot read the model")])
def test_a_bad_model_is_named(project, text, message):
    if text is not None:
        project.write("m", text)
    done = project.run(f"{QUICK} -Oz -c extra.c", status=1, env={"HONE_MODEL": "m"})
    assert message in done.stderr and not (project.root / "extra.o").exists()
    assert message in project.try_tune("--model", "m", status=1).stderr


def test_a_model_brings_no_untrusted_step(project):
    project.write("m", MODEL + "start unit 1 knobs enable-ipra=true\n"
                  "start unit 1 module stock minsize newgvn\nstart unit 1 functions newgvn rebase\n"
                  "start function 1 functions newgvn codegenprepare rebase\n")
    project.run(f"{INCREMENTAL} -Oz -c mixed.c", env={"HONE_MODEL": "m"})
    [[recipe]] = query(project, "SELECT recipe FROM winners")
    assert "stock minsize" in recipe and not re.search("newgvn|ipra", recipe)


def test_the_default_model_knows_four_families():
    model = (ROOT / "src" / "knowledge" / "default.model").read_text()
    families = re.findall(r"^expert size (\w+)", model, re.M)
    assert sorted(families) == ["aarch64", "arm", "riscv", "x86"]


def test_quick_is_smaller_right_and_repeatable(project, tmp_path):
    project.run(f"make CC='{QUICK}' test")
    assert project.size("mixed.o") < size_after(project, CLANG)
    assert not {".hone", "hone.lock"} & set(os.listdir(project.root))
    project.run("make -q")
    again = Project.create(tmp_path / "à côté")
    again.run(f"make -j2 CC='{QUICK}'", build=SANITIZED)
    assert again.read("mixed.o") == project.read("mixed.o")


def test_quick_ships_the_baseline_unless_it_wins(project):
    project.write("m", MODEL + "start unit 1 functions dce\nstart function 1 functions dce\n")
    for flags, model in ("-Oz", "m"), ("-O1", ""), ("-O0", ""):
        project.run(f"{CLANG} {flags} -c extra.c -o plain.o && {QUICK} {flags} -c extra.c",
                    env={"HONE_MODEL": model})
        assert project.read("extra.o") == project.read("plain.o")


def test_quick_keeps_diagnostics_and_serves_links(project):
    project.write("warn.c", "int f(int x) { int unused; return x; }\n")
    said = [project.run(f"{compiler} -Oz -Wall -S warn.c").stderr for compiler in (CLANG, QUICK)]
    assert said[0] == said[1] != ""
    sizes = []
    for compiler in CLANG, QUICK:
        project.run(f"{compiler} -Oz -flto -fuse-ld=lld mixed.c extra.c -o app")
        assert project.run("./app").stdout.strip() == project.read("expected").decode()
        sizes.append(project.size("app"))
    assert sizes[1] < sizes[0]


def test_incremental_improves_survives_edits_and_becomes_a_lock(project):
    sizes = []
    for _ in range(6):
        project.run(f"make -B -j3 CC='{INCREMENTAL}' test")
        sizes.append(project.size("mixed.o"))
    assert sizes[-1] < sizes[0] < size_after(project, CLANG) and not project.lock.exists()
    assert query(project, "SELECT builds FROM winners") == [(6,), (6,)]

    project.edit("mixed.c", "typedef struct", "int added(int x) { return x + 1; }\ntypedef struct")
    project.run(f"make CC='{INCREMENTAL}' test", build=SANITIZED)
    reached = project.size("mixed.o")
    assert reached < sizes[0] + 20
    project.run("make clean")
    project.tune("--probes", "1")
    project.run("make -B CC=hone-cc test")
    assert project.size("mixed.o") <= reached


def test_incremental_leaves_a_dead_end(project):
    explorers = set()
    for _ in range(4):
        project.run(f"{INCREMENTAL} -Oz -c extra.c")
        [[before, explorer]] = query(project, "SELECT score, explorer FROM winners")
        explorers.add(explorer)
        query(project, "UPDATE winners SET idle = 99")
    assert len(explorers - {None}) >= 2
    project.run(f"{INCREMENTAL} -Oz -c extra.c")
    assert query(project, "SELECT score FROM winners")[0][0] <= before


def test_incremental_shares_its_store(project):
    for number in range(8):
        project.write(f"sub/f{number}.c", project.read("extra.c").decode())
    project.write("sub/Makefile", "CFLAGS = -Oz\nall: " + " ".join(f"f{n}.o" for n in range(8)))
    project.run(f"make -C sub -j8 CC='{INCREMENTAL}'")
    inner = Project(project.root / "sub")
    assert query(inner, "SELECT count(*) FROM winners") == [(8,)]
    held = os.open(inner.root / ".hone", os.O_RDONLY)
    fcntl.flock(held, fcntl.LOCK_EX)
    inner.run(f"{INCREMENTAL} -Oz -c f0.c")
    os.close(held)
    assert query(inner, "SELECT max(builds) FROM winners") == [(1,)]
    reached = inner.size("f7.o")
    project.tune("--probes", "1", "--model", "none", command=["make", "-BC", "sub"])
    assert inner.size("f7.o") <= reached < size_after(inner, CLANG, "f7.c")
    shutil.rmtree(project.root / ".hone")
    project.write(".hone/store.db", "damaged" * 100)
    assert "the store in" in inner.run(f"{INCREMENTAL} -Oz -c f0.c").stderr


def plans(project):
    return dict(re.findall(r"^  function (\S+) (.*)", project.lock.read_text(), re.M))


def test_after_an_edit_only_that_is_searched(tuned):
    before = plans(tuned)
    tuned.edit("extra.c", "limit / 3", "limit / 7")
    tuned.run("make clean")
    query(tuned, "DELETE FROM climbs")
    summary = tuned.tune("--probes", "200", "--check", "make test")
    assert summary["only_changes"] and all(file["has_recipe"] for file in summary["files"])
    assert query(tuned, "SELECT function FROM climbs") == [("reset",)]
    assert [name for name, plan in plans(tuned).items() if plan != before.get(name)] == ["reset"]
    assert not tuned.tune("--probes", "20")["only_changes"]


def test_after_an_edit_no_probe_goes_to_the_rest(tuned):
    tuned.edit("extra.c", "limit / 3", "limit / 7")
    tuned.run("make clean")
    done = tuned.try_tune("--json", "--probes", "4", env={"G_MESSAGES_DEBUG": "all"})
    assert set(re.findall(r"starting points: (\d+) probes", done.stderr)) == {"0"}
    summary = json.loads(done.stdout)
    assert summary["probes"] <= 4 and summary["progress"][0]["probes"] == 0
    mixed = next(file for file in summary["files"] if file["source"] == "mixed.c")
    assert summary["progress"][0]["best"] <= (summary["total"]["baseline"] - mixed["baseline"]
                                              + mixed["tuned"])
