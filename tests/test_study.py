"""`hone study`."""

import csv
import random
import re
import shutil
import sqlite3
from collections import Counter

import pytest

from harness import ROOT, SANITIZED, Project

BUILD = ("hone-cc", "-O2", "sieve.c", "-o", "app")
RUN = "./app < input"


@pytest.fixture
def sieve(tmp_path):
    project = Project(tmp_path / "sieve")
    project.write("sieve.c", (ROOT / "bench/papers/sieve.c").read_text())
    project.write("input", "300\n")
    return project


def study(project, *options, **more):
    return project.study(*options, command=BUILD, run=RUN, **more)


def table(project, name):
    with open(project.root / name, newline="") as file:
        return {row["sequence"]: int(row["score"]) for row in csv.DictReader(file)}


def edges(project):
    store = sqlite3.connect(project.root / ".hone/store.db")
    return store.execute("SELECT * FROM edges").fetchall()


def test_an_enumeration_agrees_with_sequences_replayed_from_scratch(sieve):
    result = study(sieve, "enumerate", "--pool=classic:ptdon", "--length=4", "--csv=all é.csv")
    rows = table(sieve, "all é.csv")
    assert result["sequences"] == len(rows) == 625 > result["states"] > 20
    assert result["histogram"] == Counter(map(str, rows.values()))
    assert result["best"] == min(rows.values()) == rows[result["best_sequence"]]
    for sequence in random.Random(1).sample(sorted(rows), 6):
        shutil.rmtree(sieve.root / ".hone")
        assert study(sieve, "score", sequence)["scores"][0]["score"] == rows[sequence]


def test_a_study_leaves_the_ordinary_build_and_no_lock(sieve):
    sieve.run(BUILD)
    plain = sieve.read("app")
    for run in (RUN, f"{RUN} | cat"):
        sieve.study("score", "p", command=BUILD, run=run, build=SANITIZED)
        assert sieve.read("app") == plain and not sieve.lock.exists()


def test_an_enumeration_resumes_and_does_not_depend_on_the_workers(sieve):
    options = ("enumerate", "--pool=classic:plosn", "--length=5")
    stopped = sieve.try_study(*options, "--budget=0.001s", command=BUILD, run=RUN, status=1)
    assert "the same command goes on" in stopped.stderr
    study(sieve, "enumerate", "--pool=classic:plosn", "--length=3", "-j1")
    resumed = study(sieve, *options, "-j3")
    stored = edges(sieve)
    study(sieve, *options)
    assert edges(sieve) == stored
    shutil.rmtree(sieve.root / ".hone")
    fresh = study(sieve, *options, "-j1")
    assert all(resumed[key] == fresh[key] for key in ("states", "histogram", "best_sequence"))


def test_scores_are_not_taken_from_another_input(sieve):
    before = study(sieve, "score", "pn")["scores"]
    sieve.write("input", "900\n")
    assert study(sieve, "score", "pn")["scores"][0]["score"] > 2 * before[0]["score"]


def test_constraints_select_the_sequences(sieve):
    result = study(sieve, "enumerate", "--pool=classic:tdpn", "--length=4", "--csv=kept.csv",
                   "--constraint=d some time after t",
                   "--constraint=peel before n with no d between")
    study(sieve, "enumerate", "--pool=classic:tdpn", "--length=4", "--csv=all.csv")
    kept = {sequence: score for sequence, score in table(sieve, "all.csv").items()
            if not re.search("t[^d]*$|(^|d)[^p]*n", sequence)}
    assert table(sieve, "kept.csv") == kept and result["sequences"] == len(kept)


def test_a_landscape_counts_the_minima_of_the_enumeration(sieve):
    result = study(sieve, "landscape", "--pool=classic:ptn", "--length=4", "--csv=all.csv")
    rows = table(sieve, "all.csv")
    lowest = {sequence: min(rows[sequence[:at] + letter + sequence[at + 1:]]
                            for at in range(4) for letter in "ptn" if letter != sequence[at])
              for sequence in rows}
    assert result["minima"]["strict"] == sum(lowest[s] > rows[s] for s in rows)
    assert result["minima"]["nonstrict"] == sum(lowest[s] == rows[s] for s in rows)
    assert sum(result["downhill_steps"]) == 81 and result["patience"][-1]["probability"] == 1
    surface = result["surface"]
    assert rows == {prefix + suffix: score
                    for prefix, row in zip(surface["prefixes"], surface["scores"])
                    for suffix, score in zip(surface["suffixes"], row)}


def test_a_space_that_cannot_be_finished_is_refused_with_its_size(project):
    for kind, length, size in (("enumerate", 40, "1.65e+49"), ("landscape", 7, "410338673"),
                               ("enumerate", 14, "168377826559400929")):
        refused = project.try_study(kind, f"--length={length}", status=1).stderr
        assert f"it has {size} sequences" in refused and "shorter --length" in refused


def test_a_comparison_is_repeatable_and_counts_probes_alike(sieve):
    options = ("compare", "--pool=classic:ptdonx", "--length=4", "--seeds=3",
               "--search=auto,hc-10:restarts=2,patience=50", "--search=enumerate", "--probes=1500")
    result = study(sieve, *options, "-j1")
    assert study(sieve, *options, "-j3")["searches"] == result["searches"]
    auto, climber, whole = result["searches"]
    assert climber["name"] == "hc-10:restarts=2,patience=50"
    assert whole["probes"] < 6 ** 4 and auto["score"] == whole["score"] <= climber["score"]
    assert list(auto["at"]) == ["100", "250", "500", "1000"]
    assert auto["reaches"]["enumerate"] < whole["reaches"]["enumerate"]
    for attempt in climber["runs"]:
        assert not re.search("t[^d]*$", attempt["sequence"])
        assert study(sieve, "score", attempt["sequence"])["scores"][0]["score"] == attempt["score"]
    unbound = study(sieve, *options[:3], "--seeds=1", "--search=enumerate", "--constraint=none")
    assert unbound["searches"][0]["probes"] == 6 ** 4


def test_the_search_that_enumerates_passes_over_what_constraints_forbid(sieve):
    """Unconstrained, it begins with the 17 ** 9 strings that start with `a`."""
    for rule in "c before a", "a after a":
        result = sieve.study("compare", "--search=enumerate", "--seeds=1", "--probes=3",
                             f"--constraint={rule}", command=BUILD, objective="static-ops")
        assert result["searches"][0]["probes"] == 3


def test_a_subspace_is_the_commonest_letters_of_the_winners(sieve):
    result = study(sieve, "subspace", "--length=4", "--seeds=12", "--size=3")
    counts = result["counts"]
    assert sum(counts.values()) == 48 and list(counts.values()) == sorted(counts.values())[::-1]
    assert result["subspace"] == "classic:" + "".join(counts)[:3] and "n" in "".join(counts)[:3]


def test_any_pool_and_objective_can_be_studied_over_several_files(project):
    result = project.study("enumerate", "--pool=default", "--length=1", objective="size")
    assert result["sequences"] > 30 and result["best"] < result["unoptimised"]
    assert result["baseline"] == project.size("mixed.o") + project.size("extra.o")
    again = project.study("score", "--pool=default", result["best_sequence"], objective="size")
    assert again["scores"][0]["score"] == result["best"]


@pytest.mark.parametrize("options, shown", [
    (("landscape", "--pool=classic:pn", "--length=3"), "Local minima"),
    (("compare", "--seeds=1", "--probes=5"), "ga-50x50"), (("score", "pn"), "your own flags"),
    (("subspace", "--seeds=1", "--probes=5"), "--pool classic:")])
def test_each_kind_is_printed_for_people(sieve, options, shown):
    assert shown in sieve.try_study(*options, command=BUILD, run=RUN).stdout


@pytest.mark.parametrize("options, message", [
    ((), "say which study"), (("score",), "name a sequence"), (("score", "pq"), "letter 2"),
    (("enumerate", "--search=hc-10"), "does not search"), (("compare", "--csv=x"), "--csv"),
    (("landscape", "--constraint=d after t"), "no --constraint")])
def test_wrong_usage_is_named(sieve, options, message):
    assert message in sieve.try_study(*options, status=2).stderr
