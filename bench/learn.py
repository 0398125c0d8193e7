"""What the default model is worth on programs that it never saw, under clang -Oz."""

import argparse
import json
import os
import re
import shutil
import statistics
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import debian
from platforms import CLANG, ROOT
from programs import PROGRAMS, TARGETS, TRAINING
from size import BIN, PLAIN_RUNS, build, saving, timed

WORK = ROOT / "build" / "bench-learn"
EVERY = {**TRAINING, **PROGRAMS}
BUILDS = 20
FRACTIONS = [1 / 4, 1 / 2]
USES = ["starts", "weights", "pruning", "surrogate"]
DEFINITION = re.compile(r"^(\w[^;{}#=]*\)\s*)?\{", re.MULTILINE)


@dataclass(frozen=True)
class Outcome:
    sizes: list[int]
    cpu: float
    seconds: float = 0


@dataclass(frozen=True)
class Case:
    name: str
    target: str

    @property
    def flags(self) -> str:
        return f"-Oz {TARGETS[self.target].clang}"

    def folder(self, purpose: str) -> Path:
        return WORK / purpose / self.target / self.name

    def fresh(self, sources: Path | None = None, purpose: str = "scratch") -> Path:
        return EVERY[self.name].prepare(self.folder(purpose), sources)

    def build(self, folder: Path, compiler: str) -> Outcome:
        return Outcome(*build(folder, EVERY[self.name].objects, f"{compiler} {self.flags}"))

    def tune_in(self, folder: Path, *options: str) -> Outcome:
        """From a clean tree."""
        for file in folder.glob("*.o"):
            file.unlink()
        report, cpu = timed([str(BIN / "hone"), "tune", "--for=size", "--json", "--lock=hone.lock",
                             *options, "--", "make", f"-sj{os.cpu_count()}",
                             f"CC=hone-cc {self.flags}"], folder)
        seconds = json.loads(report)["seconds"]
        return Outcome(self.build(folder, str(BIN / "hone-cc")).sizes, cpu, seconds)


@cache
def plain(case: Case) -> Outcome:
    runs = [case.build(case.fresh(), CLANG) for _ in range(PLAIN_RUNS)]
    return Outcome(runs[0].sizes, statistics.median(run.cpu for run in runs))


@cache
def tuned(case: Case, *options: str) -> Outcome:
    return case.tune_in(case.fresh(purpose="scratch" if options else "tuned"), *options)


def cold(case: Case) -> Outcome:
    return tuned(case, "--model=none")


def within(case: Case, fraction: float, *options: str) -> Outcome:
    return tuned(case, f"--budget={cold(case).seconds * fraction:.2f}s", *options)


def print_row(label: str, outcomes: dict[Case, Outcome]) -> float:
    """Returns the saving over all files."""
    whole = saving([size for outcome in outcomes.values() for size in outcome.sizes],
                   [size for case in outcomes for size in plain(case).sizes])
    compiles = (sum(outcome.cpu for outcome in outcomes.values())
                / sum(plain(case).cpu for case in outcomes))
    each = "".join(f"{saving(outcome.sizes, plain(case).sizes):8.1f}%"
                   for case, outcome in outcomes.items())
    print(f"{label:34}{each}{whole:8.1f}%{compiles:10.1f}", flush=True)
    return whole


def measure_quick(cases: list[Case]) -> None:
    print_row("-fhone=quick",
              {case: case.build(case.fresh(), f"{BIN / 'hone-cc'} -fhone=quick") for case in cases})


def measure_auto(cases: list[Case]) -> None:
    print_row("no model", {case: cold(case) for case in cases})
    print_row("no model, 1/4 of that",
              {case: within(case, 1 / 4, "--model=none") for case in cases})
    for fraction in FRACTIONS:
        print_row(f"model, 1/{1 / fraction:.0f} of that",
                  {case: within(case, fraction) for case in cases})
    print_row("model", {case: tuned(case) for case in cases})


def measure_ablation(cases: list[Case]) -> None:
    alone, without = [[use] for use in USES], [USES[:i] + USES[i + 1:] for i in range(len(USES))]
    for uses in [USES[:0], *alone, *without, USES]:
        search = "--search=auto:" + ",".join(f"{use}={use in uses:d}" for use in USES)
        print_row(" ".join(uses) or "nothing",
                  {case: within(case, 1 / 4, search) for case in cases})


def measure_incremental(cases: list[Case]) -> None:
    """Its processor time is that of the mean build."""
    folders = {case: case.fresh(purpose="incremental") for case in cases}
    cpu = dict.fromkeys(cases, 0.0)
    for count in range(1, BUILDS + 1):
        last = {}
        for case, folder in folders.items():
            outcome = case.build(folder, f"{BIN / 'hone-cc'} -fhone=incremental")
            cpu[case] += outcome.cpu
            last[case] = Outcome(outcome.sizes, cpu[case] / count)
        if count % 5 == 0:
            reached = print_row(f"-fhone=incremental, build {count}", last)
    full = print_row("hone tune", {case: tuned(case) for case in cases})
    print(f"After {BUILDS} builds: {100 * reached / full:.0f}% of its gain.")


def measure_export(cases: list[Case]) -> None:
    files = {}
    for case in cases:
        tuned(case)
        report, _ = timed([str(BIN / "hone"), "export", "--json"], case.folder("tuned"))
        files[case] = json.loads(report)["files"]
    for label, field in (("export, flags alone", "flags_score"), ("export, with opt", "score")):
        print_row(label, {case: Outcome([file[field] for file in found], 0)
                          for case, found in files.items()})


def edit_one_function(case: Case, folder: Path, sources: Path) -> None:
    """The one in the middle of the largest file, or the next that is compiled."""
    program = EVERY[case.name]
    _, file = max(zip(plain(case).sizes, program.files.split()))
    path = sources / program.folder / f"{file}.c"
    text = path.read_text(errors="replace")
    before = case.build(folder, CLANG).sizes
    bodies = [match.end() for match in DEFINITION.finditer(text)]
    for body in bodies[len(bodies) // 2:] + bodies:
        path.write_text(f"{text[:body]} static volatile int calls; calls++; {text[body:]}")
        if case.build(folder, CLANG).sizes != before:
            return
    raise SystemExit(f"found no function to edit in {path}")


def measure_retuning(cases: list[Case]) -> None:
    first, second = {}, {}
    for case in cases:
        plain(case)
        shutil.rmtree(WORK / "sources", ignore_errors=True)
        sources = shutil.copytree(debian.source(EVERY[case.name].package), WORK / "sources",
                                  symlinks=True)
        folder = case.fresh(sources)
        first[case] = case.tune_in(folder)
        edit_one_function(case, folder, sources)
        second[case] = case.tune_in(folder)
    print_row("first run", first)
    print_row("after one function changed", second)
    shares = "".join(f"{100 * second[case].seconds / first[case].seconds:8.1f}%" for case in cases)
    times = [sum(outcome.seconds for outcome in run.values()) for run in (first, second)]
    print(f"{'its part of the wall time':34}{shares}{100 * times[1] / times[0]:8.1f}%")


PARTS = {"quick": measure_quick, "auto": measure_auto, "incremental": measure_incremental,
         "export": measure_export, "retuning": measure_retuning,
         "ablation": measure_ablation}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS)[:-1])
    parser.add_argument("--targets", nargs="+", choices=TARGETS, default=list(TARGETS))
    parser.add_argument("--programs", nargs="+", choices=EVERY,
                        default=[name for name in PROGRAMS if name not in TRAINING])
    options = parser.parse_args()
    os.environ["MAKEFLAGS"] = f"-j{os.cpu_count()}"
    print("Savings are geometric means over files, and processor time is in plain builds.")
    for target in options.targets:
        print(f"\n{target:34}{''.join(f'{name:>9}' for name in options.programs)}{'all':>9}"
              f"{'compiles':>10}")
        for part in options.parts:
            PARTS[part]([Case(name, target) for name in options.programs])


if __name__ == "__main__":
    main()
