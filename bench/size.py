"""Tunes real programs for size with hone's default budget, beside clang -Oz and gcc -Os.

Sizes are llvm-size's text plus data, of objects that a fresh build replays from the lock.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

import speed
import speed_programs
from platforms import CLANG, ROOT
from programs import PROGRAMS, TARGETS

BIN = ROOT / "build" / "bin"
WORK = ROOT / "build" / "bench-size"
SHORT_PROGRAMS = ["gsm"]
PLAIN_RUNS = 3
LINKED = "-Oz -flto -fuse-ld=lld -fno-asynchronous-unwind-tables -Wl,--gc-sections"
LINKED_BUDGET = "1m"
GROUPS = {"development": [False], "held out": [True], "all": [False, True]}


@dataclass(frozen=True)
class Result:
    """One program on one target. The sizes are by file."""
    clang: list[int]
    gcc: list[int]
    hone: list[int]
    compile_seconds: float  # Processor time of one plain build.
    tune_seconds: float
    replay_seconds: float
    probes: int


def timed(command: list[str], folder: Path) -> tuple[str, float]:
    """The command's output, and the processor time of it and all its children."""
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    output = subprocess.check_output(command, cwd=folder, text=True)
    return output, used() - before


def build(folder: Path, objects: list[str], compiler: str) -> tuple[list[int], float]:
    _, seconds = timed(["make", "-sB", f"CC={compiler}"], folder)
    rows = subprocess.check_output(["llvm-size-22", *objects], cwd=folder, text=True)
    return [sum(map(int, row.split()[:2])) for row in rows.splitlines()[1:]], seconds


def measure(name: str, target: str, hone_options: list[str]) -> Result:
    folder = PROGRAMS[name].prepare(WORK / target / name)
    objects = PROGRAMS[name].objects
    flags = f"-Oz {TARGETS[target].clang}"

    gcc, _ = build(folder, objects, f"{TARGETS[target].gcc} -Os")
    plain = [build(folder, objects, f"{CLANG} {flags}") for _ in range(PLAIN_RUNS)]
    report, tune_seconds = timed(
        [str(BIN / "hone"), "tune", "--for", "size", "--json", "--lock", "hone.lock", *hone_options,
         "--", "make", "-sB", f"-j{os.cpu_count()}", f"CC=hone-cc {flags}"], folder)
    hone, replay_seconds = build(folder, objects, f"{BIN / 'hone-cc'} {flags}")
    summary = json.loads(report)
    assert sum(hone) == summary["total"]["tuned"], "the replay differs from hone's report"
    return Result(plain[0][0], gcc, hone, statistics.median(seconds for _, seconds in plain),
                  tune_seconds, replay_seconds, summary["probes"])


def saving(sizes: list[int], baselines: list[int]) -> float:
    """Percent, as a geometric mean over files."""
    return 100 * (1 - statistics.geometric_mean(a / b for a, b in zip(sizes, baselines)))


def print_row(label: str, results: list[Result]) -> None:
    clang = [size for result in results for size in result.clang]
    gcc = [size for result in results for size in result.gcc]
    hone = [size for result in results for size in result.hone]
    compiling = sum(result.compile_seconds for result in results)
    tuning = sum(result.tune_seconds for result in results)
    replaying = sum(result.replay_seconds for result in results)
    as_processes = sum(r.probes * r.compile_seconds / len(r.clang) for r in results)
    print(f"{label:12}{len(clang):6}{sum(clang):11}{saving(gcc, clang):9.1f}%"
          f"{saving(hone, clang):8.1f}%{tuning / compiling:10.0f}{as_processes / tuning:12.0f}x"
          f"{replaying / compiling:7.2f}x", flush=True)


def measure_linked(name: str, hone_options: list[str]) -> tuple[int, int]:
    """The sizes of one of the speed benchmark's programs from clang and from hone."""
    folder = speed.prepare(name, WORK / "linked")
    run = speed_programs.PROGRAMS[name].run.format(input="test")
    make = ["make", "-sB", f"-j{os.cpu_count()}"]
    clang, _ = build(folder, ["app"], f"{CLANG} {LINKED}")
    expected = speed.shell(run, folder)
    timed([str(BIN / "hone"), "tune", "--for=size", "--lock=hone.lock", f"--budget={LINKED_BUDGET}",
           *hone_options, "--", *make, f"CC=hone-cc {LINKED}"], folder)
    hone, _ = build(folder, ["app"], f"{BIN / 'hone-cc'} {LINKED}")
    assert speed.shell(run, folder) == expected, "the tuned program gives another answer"
    return clang[0], hone[0]


def print_linked(names: list[str], hone_options: list[str]) -> None:
    print(f"\n{'linked':12}{'clang -Oz -flto':>17}{'hone':>9}")
    sizes = {}
    for name in names:
        clang, hone = sizes[name] = measure_linked(name, hone_options)
        print(f"{name:12}{clang:17}{saving([hone], [clang]):8.1f}%", flush=True)
    for label, held_out in GROUPS.items():
        chosen = [sizes[name] for name in names if PROGRAMS[name].held_out in held_out]
        if chosen:
            theirs, ours = [row[0] for row in chosen], [row[1] for row in chosen]
            print(f"{label:29}{saving(ours, theirs):8.1f}%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--short", action="store_true", help="one small program, on each target")
    parser.add_argument("--targets", nargs="*", choices=TARGETS, default=list(TARGETS))
    parser.add_argument("--programs", nargs="+", choices=PROGRAMS, default=list(PROGRAMS))
    options, hone_options = parser.parse_known_args()
    names = SHORT_PROGRAMS if options.short else options.programs
    print("gcc and hone: saving under clang -Oz, as a geometric mean over files.\n"
          "compiles: hone's processor time, in plain builds.\n"
          "throughput: candidates per processor second, against one clang process for each.\n"
          "replay: processor time of a replayed build, against a plain one.")
    for target in options.targets:
        print(f"\n{target:12}{'files':>6}{'clang -Oz':>11}{'gcc -Os':>10}{'hone':>9}"
              f"{'compiles':>10}{'throughput':>13}{'replay':>8}")
        results = {}
        for name in names:
            results[name] = measure(name, target, hone_options)
            print_row(name, [results[name]])
        for label, held_out in GROUPS.items():
            chosen = [results[name] for name in names if PROGRAMS[name].held_out in held_out]
            if chosen:
                print_row(label, chosen)
    print_linked([name for name in names if name in speed_programs.PROGRAMS], hone_options)


if __name__ == "__main__":
    main()
