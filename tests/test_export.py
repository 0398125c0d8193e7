"""`hone export`: what it prints gives, with stock tools alone, the score that it states."""

import json

from harness import CLANG, PROGRAMS, SANITIZED

GUARDS = "-combiner-use-tbaa=false", "-use-tbaa-in-sched-mi=false"


def exported(project, *options, **more):
    return json.loads(project.run(["hone", "export", "--json", *options], **more).stdout)["files"]


def tune_one(project, source, flags="-Oz"):
    project.tune("--probes", "30", command=["hone-cc", *flags.split(), "-c", source])


def test_stock_tools_give_the_stated_scores(project):
    project.write("it's.c", project.read("mixed.c").decode())
    tune_one(project, "it's.c")
    [file] = exported(project, build=SANITIZED)
    assert file["score"] == min(file["flags_score"], file["command_score"]) < file["baseline"]
    project.run([CLANG, "-Oz", *file["flags"].split(), "-c", "it's.c", "-o", "flags.o"])
    project.run(file["command"], env={"CFLAGS": "-Oz", "OBJECT": "command.o"})
    for way in "flags", "command":
        assert all(guard in file[way] for guard in GUARDS)
        assert project.size(f"{way}.o") == file[f"{way}_score"]
        output = project.run(f"{CLANG} {way}.o -o app && ./app").stdout
        assert output.strip() == project.read("expected").decode()


def test_what_guards_protect_is_left_alone(project):
    project.write("calls.c", (PROGRAMS / "tail_calls.c").read_text()
                  + '#define main other_main\n#include "extra.c"\n#include "mixed.c"\n')
    tune_one(project, "calls.c", "-Oz -fcf-protection=full")
    [file] = exported(project)
    assert file["command"] is None
    assert "outliner=always" not in file["flags"] and "disable-cgp" not in file["flags"]


def test_other_objectives_take_pool_flags(project):
    command = ["hone-cc", "-O2", "mixed.c", "-o", "app"]
    project.tune("--probes", "20", objective="static-ops", command=command)
    assert "--pool flags" in project.run("hone export", status=1).stderr
    refusal = project.try_tune("--pool", "flags", objective="static-ops", command=command, status=2)
    assert "--lock of its own" in refusal.stderr
    command = ["hone-cc", "-O2", "-flto", "-fuse-ld=lld", "mixed.c", "-o", "app"]
    project.tune("--probes", "20", "--pool", "flags", "--lock", "flags.lock", command=command)
    tuned = project.size("app")
    [file] = exported(project, "--lock", "flags.lock")
    assert file["flags"] in project.run("hone export --lock flags.lock").stdout.splitlines()
    assert all(guard in file["flags"] for guard in GUARDS)
    project.run([CLANG, *command[1:], *file["flags"].split()])
    assert project.size("app") == tuned == file["score"] < file["baseline"]


def test_it_says_what_it_lacks(tuned):
    assert "neither flags nor opt" in tuned.run("hone export --as make", status=2).stderr
    tuned.run("rm -r .hone")
    assert "the store lacks this unit" in tuned.run("hone export", status=1).stderr
