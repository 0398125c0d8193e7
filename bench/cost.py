"""What hone costs in time and memory, on projects from 400 small files to SQLite's single one."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

import debian
from platforms import CLANG, ROOT
from programs import PROGRAMS, Program
from size import BIN, timed

WORK = ROOT / "build" / "bench-cost"
MAKE = ["make", "-sB", f"-j{os.cpu_count()}"]
DRIVER = str(BIN / "hone-cc")
WATCH_SECONDS = 0.25


def descendants(process: int) -> list[int]:
    children = [int(child) for task in Path(f"/proc/{process}/task").iterdir()
                for child in (task / "children").read_text().split()]
    return [process, *(found for child in children for found in descendants(child))]


def resident_mib(process: int) -> float:
    """Of it and all that it started. Shared pages count in each."""
    try:
        pages = sum(int(Path(f"/proc/{each}/statm").read_text().split()[1])
                    for each in descendants(process))
    except OSError:
        return 0  # One has just ended.
    return pages * os.sysconf("SC_PAGE_SIZE") / 2 ** 20


def tune(folder: Path, *options: str) -> dict[str, Any]:
    """From nothing. The summary also has `peak_mib`."""
    shutil.rmtree(folder / ".hone", ignore_errors=True)
    (folder / "hone.lock").unlink(missing_ok=True)
    peak = 0.0
    with open(folder / "summary.json", "w") as output:
        tuning = subprocess.Popen([BIN / "hone", "tune", "--for=size", "--json", "--lock=hone.lock",
                                   *options], cwd=folder, stdout=output)
        while tuning.poll() is None:
            peak = max(peak, resident_mib(tuning.pid))
            time.sleep(WATCH_SECONDS)
    assert tuning.returncode == 0, "tuning failed"
    return {**json.loads((folder / "summary.json").read_text()), "peak_mib": peak}


def seconds_of(command: list[str], folder: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def print_replay(label: str, folder: Path, rounds: int) -> None:
    ratios = [timed([*MAKE, f"CC={DRIVER} -Oz"], folder)[1]
              / timed([*MAKE, f"CC={CLANG} -Oz"], folder)[1] for _ in range(rounds)]
    print(f"{label}: a replay takes {statistics.median(ratios):.2f} times clang's processor time")


def measure_handover(is_short: bool) -> None:
    folder = WORK / "handover"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "a.c").write_text("int a;\n")
    for call in ("--version", "-E a.c", "-Oz -c a.c"):
        added = [seconds_of([DRIVER, *call.split()], folder)
                 - seconds_of([CLANG, *call.split()], folder)
                 for _ in range(20 if is_short else 100)]
        print(f"hone-cc {call}, with no lock: {1000 * statistics.median(added):.1f} ms added")


def measure_cores(is_short: bool) -> None:
    for name in ["gsm"] if is_short else ["lua", "yaml"]:
        folder = PROGRAMS[name].prepare(WORK / name)
        one, two = (tune(folder, f"--probes={500 if is_short else 4000}", f"-j{jobs}", "--",
                         "make", "-sB", f"-j{jobs}", "CC=hone-cc -Oz") for jobs in (1, 2))
        assert one["total"] == two["total"], "the result depends on the cores"
        print(f"{name}: two cores tune {one['seconds'] / two['seconds']:.2f} times as fast as one")
        print_replay(name, folder, 5)


def measure_many(is_short: bool) -> None:
    """LibTomCrypt. Some of its files are only tables that others include."""
    root = debian.source("libtomcrypt")
    files = [str(path.relative_to(root).with_suffix("")) for path in sorted(root.glob("src/**/*.c"))
             if not path.stem.endswith("tab")][::20 if is_short else 1]
    program = Program("libtomcrypt", ".", " ".join(files), "-I{root}/src/headers -DLTC_SOURCE")
    folder = program.prepare(WORK / "many")
    clean = seconds_of([*MAKE, f"CC={CLANG} -Oz"], folder)
    summary = tune(folder, f"--budget={10 * clean:.1f}s", "--", *MAKE, "CC=hone-cc -Oz")
    first = next(point["seconds"] for point in summary["progress"]
                 if point["best"] < summary["total"]["baseline"])
    print(f"{len(files)} files: the first gain after {first / clean:.1f} clean builds, and "
          f"{summary['total']['saved_percent']:.1f}% after {summary['seconds'] / clean:.1f}")
    print_replay(f"{len(files)} files", folder, 3)


def measure_sqlite(is_short: bool) -> None:
    if is_short:
        return
    folder = WORK / "sqlite"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(debian.source("sqlite3"), folder / "source")
    subprocess.run("sh configure --disable-tcl && make sqlite3.c && cp sqlite3.c ..", shell=True,
                   cwd=folder / "source", check=True, capture_output=True)
    (folder / "Makefile").write_text("sqlite3.o:\n")
    summary = tune(folder, "--budget=15m", "--", *MAKE, "CC=hone-cc -Oz")
    print(f"SQLite: {summary['total']['saved_percent']:.1f}% smaller in {summary['seconds']:.0f} "
          f"s, with at most {summary['peak_mib']:.0f} MiB in all processes")
    print_replay("SQLite", folder, 1)


PARTS = {"handover": measure_handover, "cores": measure_cores, "many": measure_many,
         "sqlite": measure_sqlite}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--short", action="store_true", help="small inputs, and no SQLite")
    options = parser.parse_args()
    for part in options.parts:
        PARTS[part](options.short)


if __name__ == "__main__":
    main()
