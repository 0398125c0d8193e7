"""Builds random loop nests under random schedules, and compares what they do with clang's build."""

import argparse
import os
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from platforms import CLANG, ROOT
from random_nests import write_program

NESTS = 12

# Flags, and what runs the program. On AArch64, whether clang fuses a product depends on its level.
TARGETS = {
    "native": ("-march=native", ""),
    "x86-64": ("", ""),
    "aarch64": ("--target=aarch64-linux-gnu -static -fuse-ld=lld -ffp-contract=off",
                "qemu-aarch64"),
}


@dataclass
class Trial:
    kernels: int
    differing: list[str]


def output_of(command: str, folder: Path) -> str:
    return subprocess.run(command, shell=True, cwd=folder, stdout=subprocess.PIPE, text=True,
                          timeout=600).stdout


def compare(seed: int, target: str, folder: Path, driver: Path, count: int = NESTS) -> Trial:
    """Leaves the program in the folder as `ours`. Any message from the driver is a difference."""
    flags, emulator = TARGETS[target]
    (folder / "nests.c").write_text(write_program(seed, count))
    expected = output_of(f"{CLANG} -O1 -w {flags} nests.c -o plain && {emulator} ./plain", folder)
    found = output_of(f"{driver} -fhone=random:{seed} -O3 -w {flags} nests.c -o ours 2>&1 && "
                      f"{emulator} ./ours", folder)
    assert len(expected.splitlines()) == count
    return Trial(len(re.findall(r"nest\d+\.nest", output_of("llvm-nm-22 ours", folder))),
                 sorted(set(expected.splitlines()) ^ set(found.splitlines())))


def run(seed: int) -> Trial:
    target = list(TARGETS)[seed % len(TARGETS)]
    with tempfile.TemporaryDirectory() as folder:
        trial = compare(seed, target, Path(folder), ROOT / "build" / "bin" / "hone-cc")
    if trial.differing:
        print(f"seed {seed} on {target}:", *trial.differing[:4], sep="\n  ", flush=True)
    return trial


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=300, help=f"of {NESTS} nests each")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        trials = list(pool.map(run, range(options.seed, options.seed + options.programs)))
    failures = sum(bool(trial.differing) for trial in trials)
    print(f"{len(trials) * NESTS} nests, {sum(trial.kernels for trial in trials)} schedules; "
          f"{failures} of {len(trials)} programs differ.")
    raise SystemExit(failures > 0)


if __name__ == "__main__":
    main()
