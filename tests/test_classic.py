"""The classic pool is right in any order, and the searches tune with it."""

import json

import pytest

import tangle
from harness import CLANG, PROGRAMS, SANITIZED, Project, run
from platforms import PLATFORMS

LETTERS = "acdglmnoprstuvxyz"


def listed(table):
    return json.loads(run(["hone", "list", table, "--json"]).stdout)


def test_each_letter_is_a_trusted_step_of_its_own():
    steps = [step for step in listed("passes") if "letter" in step]
    assert sorted(step["letter"] for step in steps) == list(LETTERS)
    assert {step["tier"] for step in steps} == {"trusted"}
    pools = {pool["name"]: pool.get("letters") for pool in listed("pools")}
    assert pools["classic"] == LETTERS and pools["classic-16"] == LETTERS[1:]


def test_only_knobs_for_speed_are_printed_as_such():
    lines = run("hone list knobs").stdout.splitlines()
    assert ["for_speed" in line for line in lines] == [k["for_speed"] for k in listed("knobs")]


def assert_all_agree(folder, command, count, seed=0, **options):
    result = Project(folder).study("compare", "--search=random", "--constraint=none", "--seeds=1",
                                   f"--seed={seed}", f"--probes={count}", command=command,
                                   **options)
    attempt = result["searches"][0]["runs"][0]
    assert (attempt["probes"], attempt["rejected_sequence"]) == (count, None)
    assert result["jit"]


def test_random_sequences_keep_traps_promises_accesses_and_exceptions(tmp_path):
    assert_all_agree(tmp_path, ["hone-c++", "-O2", PROGRAMS / "hazards.cpp", "-o", "app"], 150)


@pytest.mark.parametrize("seed", range(4))
def test_random_sequences_keep_the_meaning_of_tangled_flow(tmp_path, seed):
    (tmp_path / "tangle.c").write_text(tangle.program(seed))
    assert_all_agree(tmp_path, ["hone-cc", "-O2", "-w", "tangle.c", "-o", "app"], 40, seed,
                     **({"build": SANITIZED} if seed == 0 else {}))


@pytest.mark.parametrize("target", PLATFORMS)
def test_a_sequence_ships_through_the_driver_with_debug_information(tmp_path, target):
    platform = PLATFORMS[target]
    (tmp_path / "tangle.c").write_text(tangle.program(9))
    flags = [*platform.compile_flags(), "-O2", "-g", "-w", "tangle.c",
             *platform.link_flags(tmp_path), "-o", "app"]
    outputs, images = set(), set()
    for compiler in ([CLANG], ["hone-cc", "-fhone=classic:rvzcodtvzcod"],
                     ["hone-cc", f"-fhone=classic:pn{LETTERS}"]):
        run([*compiler, *flags], tmp_path)
        outputs.add(run([*platform.emulator.split(), "./app"], tmp_path).stdout)
        images.add((tmp_path / "app").read_bytes())
    assert (len(outputs), len(images)) == (1, 3)


def test_the_driver_names_a_wrong_letter(project):
    failed = project.run("hone-cc -O2 -fhone=classic:rvq -c extra.c", status=1)
    assert "letter 3 of 'rvq'" in failed.stderr


@pytest.mark.parametrize("search", [search["name"] for search in listed("searches")])
def test_every_search_tunes_with_either_kind_of_pool(project, search):
    build = ("hone-cc", "-O2", "-c", "extra.c")
    classic = project.tune("--pool=classic:plosn", "--length=3", f"--search={search}",
                           "--probes=30", command=build)
    assert set(classic["files"][0]["sequence"]) <= set("plosn")
    default = project.tune(f"--search={search}", "--probes=40", command=build,
                           objective="static-ops")
    for result in (classic, default):
        assert result["search"] == search and result["probes"] >= 5
        assert result["total"]["tuned"] <= result["total"]["baseline"]


def test_tuning_keeps_a_constraint_in_every_sequence(project):
    project.tune("--probes=150", "--constraint=float2int before instcombine")
    lines = [line.replace("<", " ").split() for line in project.lock.read_text().splitlines()]
    assert any(line[:1] == ["module"] for line in lines)
    for line in lines:
        if "instcombine" in line:
            assert "float2int" in line[:line.index("instcombine")]


@pytest.mark.parametrize("option, message", [
    ("--pool=classic:plq", "letter 3"), ("--pool=classic:pp", "twice"),
    ("--pool=classic:", "no letter"), ("--search=hc-10:patience=101", "from 0 to 100"),
    ("--search=hc-10:restarts=1.5", "whole number"), ("--search=gc-bf:x=1", "no setting 'x'"),
    ("--search=hc-10,gc-10", "one search"), ("--constraint=t then d", "is not 'A before B'"),
    ("--constraint=q after t", "'q' is no step"), ("--length=0", "from 1 to 64"),
    ("--run=./app", "needs no --run"), ("--for=ops", "requires --run")])
def test_wrong_usage_is_named(project, option, message):
    assert message in project.try_tune(option, status=2).stderr
