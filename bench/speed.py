"""Tunes real programs for speed, beside clang -O3 and clang -O3 -flto with profile feedback.

All builds are timed on an input that no profile or search has seen, in interleaved rounds.
"""

import argparse
import json
import math
import os
import random
import shutil
import statistics
import subprocess
import time
from pathlib import Path

import debian
from platforms import CLANG, ROOT
from speed_programs import PROGRAMS

BIN = ROOT / "build" / "bin"
WORK = ROOT / "build" / "bench-speed"
LTO = "-O3 -flto -fuse-ld=lld"
RIVALS = {"o3": "-O3", "lto": "-O3 -flto", "pgo": "with profile"}
GROUPS = {"development": [False], "held out": [True], "all": [False, True]}

# Whatever hone does to this program, its time goes to the C library.
UNTUNABLE = """\
#include <stdio.h>
#include <string.h>
static char text[1 << 18];
int main(int argc, char **argv) {
    size_t total = 0;
    for (int i = 0; i < 4000; i++)
        total += strlen(memset(text, argv[0][0] + i % 2, sizeof text - argc));
    printf("%zu\\n", total);
}
"""


def shell(command: str, folder: Path) -> bytes:
    return subprocess.check_output(command, shell=True, cwd=folder)


def prepare(name: str, work: Path = WORK) -> Path:
    program = PROGRAMS[name]
    root = debian.source(program.package)
    folder = work / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    sources: set[Path] = set()
    for pattern in program.sources.split():
        found = set(root.glob(pattern.lstrip("-")))
        sources = sources - found if pattern.startswith("-") else sources | found
    (folder / "Makefile").write_text(
        f"VPATH = {' '.join(sorted({str(source.parent) for source in sources}))}\n"
        f"CFLAGS = -w {program.flags.format(root=root)}\n"
        f"app: {' '.join(sorted(f'{source.stem}.o' for source in sources))}\n"
        "\t$(CC) -w -o $@ $^ -lm\n")
    (folder / "train").write_bytes(program.make_input(False))
    (folder / "test").write_bytes(program.make_input(True))
    return folder


def build(folder: Path, compiler: str, keep: str) -> None:
    shell(f"make -sB -j{os.cpu_count()} CC='{compiler}' && mv app app.{keep} && rm *.o", folder)


def build_rivals(folder: Path, train: str) -> None:
    build(folder, f"{CLANG} -O3 -fuse-ld=lld", "o3")
    build(folder, f"{CLANG} {LTO}", "lto")
    build(folder, f"{CLANG} {LTO} -fprofile-generate=raw", "counting")
    shell(f"mv app.counting app && {train} && llvm-profdata-22 merge -o profile raw", folder)
    build(folder, f"{CLANG} {LTO} -fprofile-use=profile", "pgo")


def tune(folder: Path, run: str, options: list[str], command: list[str]) -> str:
    """How it ended."""
    report = subprocess.check_output(
        [str(BIN / "hone"), "tune", "--for=speed", f"--run={run}", "--lock=hone.lock", "--json",
         *options, "--", *command], cwd=folder)
    (folder / "tune.json").write_bytes(report)
    return str(json.loads(report)["ending"])


def time_builds(folder: Path, run: str, builds: list[str], rounds: int) -> dict[str, list[float]]:
    """Each run gets a fresh copy, since where a file lies in memory can change its speed."""
    seconds: dict[str, list[float]] = {name: [] for name in builds}
    outputs = set()
    for _ in range(rounds):
        for name in random.sample(builds, len(builds)):
            (folder / "app").unlink(missing_ok=True)
            shutil.copy(folder / f"app.{name}", folder / "app")
            start = time.perf_counter()
            output = shell(run, folder)
            seconds[name].append(time.perf_counter() - start)
            outputs.add(output)
    assert len(outputs) == 1, "the builds give different answers"
    return seconds


def speed_up(theirs: list[float], ours: list[float]) -> tuple[float, float]:
    """The median of the rounds' ratios, and half of the width of its 95% interval."""
    ratios = sorted(a / b for a, b in zip(theirs, ours))
    outside = max(0, math.floor(len(ratios) / 2 - 0.98 * math.sqrt(len(ratios))))
    return statistics.median(ratios), (ratios[-1 - outside] - ratios[outside]) / 2


def measure(name: str, rounds: int, options: list[str]) -> list[float]:
    folder = prepare(name)
    train, test = (PROGRAMS[name].run.format(input=file) for file in ("train", "test"))
    build_rivals(folder, train)
    ending = tune(folder, train, options, ["make", f"-sj{os.cpu_count()}", f"CC=hone-cc {LTO}"])
    tuned = (folder / "app").read_bytes()
    build(folder, f"{BIN / 'hone-cc'} {LTO}", "hone")
    assert (folder / "app.hone").read_bytes() == tuned, "the replay differs from the tuned build"
    seconds = time_builds(folder, test, ["hone", *RIVALS], rounds)
    ratios = [speed_up(seconds[rival], seconds["hone"]) for rival in RIVALS]
    print(f"{name:12}" + "".join(f"{ratio:10.3f} ±{error:.3f}" for ratio, error in ratios)
          + f"  {ending}", flush=True)
    return [ratio for ratio, _ in ratios]


def count_false_wins(runs: int) -> None:
    wins = 0
    for seed in range(runs):
        folder = WORK / "untunable"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        (folder / "app.c").write_text(UNTUNABLE)
        wins += tune(folder, "./app", ["--budget=10s", f"--seed={seed}"],
                     ["hone-cc", "-O3", "-fno-builtin", "app.c", "-o", "app"]) == "gain"
    print(f"\nFalse wins on a program that no compiler can speed up: {wins} of {runs}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", nargs="*", choices=PROGRAMS, default=list(PROGRAMS))
    parser.add_argument("--budget", default="10m")
    parser.add_argument("--rounds", type=int, default=80, help="of timing")
    parser.add_argument("--null-runs", type=int, default=20, help="of tuning, for false wins")
    options, hone_options = parser.parse_known_args()
    os.environ["SOURCE_DATE_EPOCH"] = "0"  # For programs that use __TIME__.
    print("hone's speed-up over each build, with half of its 95% interval\n\n"
          + " " * 12 + "".join(f"{heading:>17}" for heading in RIVALS.values()))
    results = {name: measure(name, options.rounds, [f"--budget={options.budget}", *hone_options])
               for name in options.programs}
    for label, held_out in GROUPS.items():
        rows = [row for name, row in results.items() if PROGRAMS[name].held_out in held_out]
        if rows:
            means = map(statistics.geometric_mean, zip(*rows))
            print(f"{label:12}" + "".join(f"{mean:10.3f}{'':7}" for mean in means))
    if options.null_runs:
        count_false_wins(options.null_runs)


if __name__ == "__main__":
    main()
