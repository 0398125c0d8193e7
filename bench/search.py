"""Repeats "Searching for Compilation Sequences", and prints our figures beside the paper's.

Each program has a folder under build/search whose store lets a stopped run go on; remove it to
time anything. build/search/report.html draws the results.
"""

import argparse
import json
import subprocess
from collections.abc import Sequence
from operator import itemgetter
from statistics import geometric_mean
from typing import Any

import published
from papers import PROGRAMS
from platforms import ROOT

HONE = str(ROOT / "build" / "bin" / "hone")
WORK = ROOT / "build" / "search"
PARTS = ["tables", "enumerations", "auto"]

# What `auto` races against, and the share of that search's probes that it may use.
RIVALS = {"hc-10": 1 / 4, "ga-50x100": 1 / 5}

Result = dict[str, Any]


def study(name: str, kind: str, *options: str, data: str = "train", keep: str = "") -> Result:
    folder = WORK / name
    build = PROGRAMS[name].build(folder)
    done = subprocess.run(
        [HONE, "study", kind, *options, "--for=ops", f"--run=./program < {data}", f"--name={name}",
         "--lock=hone.lock", "--json", "--", *build],
        cwd=folder, check=True, stdout=subprocess.PIPE)
    if keep:
        (WORK / f"{keep}-{name}.json").write_bytes(done.stdout)
    result: Result = json.loads(done.stdout)
    return result


def compare(name: str, searches: Sequence[str], seeds: int, keep: str = "") -> Result:
    result = study(name, "compare", "--pool=classic-16", "--constraint=none", f"--seeds={seeds}",
                   f"--search={','.join(searches)}", keep=keep)
    result["searches"] = {search["name"]: search for search in result["searches"]}
    return result


def percent(result: Result, score: float) -> float:
    return float(100 * score / result["reference"])


def print_row(label: str, cells: Sequence[str], width: int) -> None:
    print(f"{label:<20}" + "".join(f"{cell:>{width}}" for cell in cells), flush=True)


def label_of(name: str) -> str:
    theirs = PROGRAMS[name].paper_name
    return name if name == theirs else f"{name} ({theirs})"


def on_test_input(name: str, result: Result, searches: Sequence[str]) -> list[float]:
    """The sequence of each search's median run, on the input that no search saw."""
    winners = [sorted(runs, key=itemgetter("score"))[len(runs) // 2]["sequence"]
               for runs in (result["searches"][search]["runs"] for search in searches)]
    tested = study(name, "score", *winners, data="test")
    return [percent(tested, row["score"]) for row in tested["scores"]]


def print_means(rows: dict[str, list[list[float]]], width: int, spare: str = "") -> None:
    for label, table in rows.items():
        if table:
            print_row(label, [f"{geometric_mean(column):.1f}{spare}" for column in zip(*table)],
                      width)


def print_table_3(results: dict[str, Result]) -> None:
    searches = [*published.TABLE_3_SEARCHES, "auto"]
    print("\nTable 3. Runs to completion: % of rvzcodtvzcod's operations, and probes\n")
    print_row("", [*searches, "-O2"], 13)
    means: dict[str, list[list[float]]] = {"geometric mean": [], "  test input": [], "  paper": []}
    for name, result in results.items():
        ours = [result["searches"][search] for search in searches]
        theirs = published.TABLE_3[PROGRAMS[name].paper_name]
        trained = [percent(result, search["score"]) for search in ours]
        tested = on_test_input(name, result, searches)
        stock = percent(result, result["baseline"])
        print_row(label_of(name), [*(f"{score:.1f} {search['probes']:5.0f}"
                                     for score, search in zip(trained, ours)), f"{stock:.1f}"], 13)
        print_row("  test input", [f"{score:.1f}      " for score in tested], 13)
        print_row("  paper", [f"{score:.1f} {trials:5}" for score, trials in theirs], 13)
        for table, row in zip(means.values(), (trained, tested, [score for score, _ in theirs])):
            table.append(row)
    print_means(means, 13, " " * 6)


def print_table_4(results: dict[str, Result]) -> None:
    columns = [(probes, search) for probes in published.TABLE_4_PROBES
               for search in published.TABLE_4_SEARCHES]
    print("\nTable 4. The best after so many probes\n")
    print_row("", [f"{search[:2]} {probes}" for probes, search in columns], 8)
    means: dict[str, list[list[float]]] = {"geometric mean": [], "  paper": []}
    for name, result in results.items():
        theirs = published.TABLE_4.get(PROGRAMS[name].paper_name)
        if theirs:
            ours = [percent(result, result["searches"][search]["at"][probes])
                    for probes, search in columns]
            labels = (label_of(name), "  paper")
            for label, table, row in zip(labels, means.values(), (ours, theirs)):
                print_row(label, [f"{score:.1f}" for score in row], 8)
                table.append(row)
    print_means(means, 8)


def print_enumerations(names: Sequence[str], length: int) -> None:
    print(f"\nEnumerations of length {length}\n")
    print_row("", ["sequences", "states", "best %", "worst %", "strict", "non-strict", "steps",
                   "at 10%", "seconds"], 11)
    for name, letters in published.ENUMERATIONS:
        if name in names:
            result = study(name, "landscape", f"--pool=classic:{letters}", f"--length={length}",
                           keep=letters)
            chance = next(row for row in result["patience"] if row["percent"] >= 10)["probability"]
            print_row(f"{name}+{letters}", [
                str(result["sequences"]), str(result["states"]),
                *(f"{percent(result, result[end]):.1f}" for end in ("best", "worst")),
                *(str(result["minima"][kind]) for kind in ("strict", "nonstrict")),
                str(len(result["downhill_steps"]) - 1), f"{chance:.0%}",
                f"{result['seconds']:.0f}"], 11)
    print(f"\nThe paper's fmin+plosn has {published.FMIN_IN_PLOSN}.")


def print_race(names: Sequence[str], seeds: int) -> None:
    print(f"\nProbes until auto matches a rival's final score: medians of {seeds} seeds\n")
    print_row("", [heading for rival in RIVALS for heading in (rival, "auto", "allowed")], 11)
    for name in names:
        searches = compare(name, ["auto", *RIVALS], seeds)["searches"]
        print_row(name, [cell for rival, share in RIVALS.items() for cell in (
            f"{searches[rival]['probes']:.0f}", str(searches["auto"]["reaches"][rival] or "never"),
            f"{share * searches[rival]['probes']:.0f}")], 11)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS[:2])
    parser.add_argument("--programs", nargs="+", choices=PROGRAMS, default=list(PROGRAMS))
    parser.add_argument("--seeds", type=int, help="default: 1 for the tables, 20 for auto")
    parser.add_argument("--length", type=int, default=10, help="of the enumerations")
    options = parser.parse_args()
    if "enumerations" in options.parts:
        print_enumerations(options.programs, options.length)
    if "tables" in options.parts:
        searches = ["auto", *published.TABLE_3_SEARCHES, "gc-50"]
        results = {name: compare(name, searches, options.seeds or 1, "compare")
                   for name in options.programs}
        print_table_3(results)
        print_table_4(results)
    if "auto" in options.parts:
        print_race(options.programs, options.seeds or 20)
    kept = sorted(WORK.glob("*.json"))
    if kept:
        subprocess.run([HONE, "report", *kept, "-o", WORK / "report.html"], check=True)


if __name__ == "__main__":
    main()
