"""Evidence for the classic pool: under random sequences, programs must behave as clang's builds do.

Each sequence is one probe of `hone study`, which rejects a program that fails the IR verifier or
prints anything else. One more for each program goes through the driver and the real back end.
Prints each failure with the command that repeats it, and exits 1 if there was any.
"""

import argparse
import json
import random
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path
from typing import Optional

import papers
import suites
from platforms import CLANG, ROOT

BIN = ROOT / "build" / "bin"
LETTERS = "acdglmnoprstuvxyz"
LENGTHS = [3, 6, 10, 10, 16]
TUNED_SECONDS = 20


def output_of(build: list[str], run: str, folder: Path, seconds: int) -> Optional[bytes]:
    try:
        subprocess.run(build, cwd=folder, capture_output=True, check=True)
        return subprocess.run(["sh", "-c", f"exec {run}"], cwd=folder, capture_output=True,
                              check=True, timeout=seconds).stdout
    except subprocess.SubprocessError:
        return None


def try_program(build: list[str], run: str, folder: Path, count: int, seed: int) -> Counter[str]:
    chance = random.Random(seed)
    length = chance.choice(LENGTHS)
    study = subprocess.run(
        [str(BIN / "hone"), "study", "compare", "--search=random", "--constraint=none", "--seeds=1",
         f"--seed={seed}", f"--probes={count}", f"--length={length}", "--for=ops", f"--run={run}",
         "-j1", "--lock=hone.lock", "--json", "--", *build],
        cwd=folder, capture_output=True, text=True)
    if study.returncode != 0:
        print("FAILED:", shlex.join(build), study.stderr, flush=True)
        return Counter(failed=1)
    attempt = json.loads(study.stdout)["searches"][0]["runs"][0]
    tally = Counter(passed=attempt["probes"] - attempt["rejected"], failed=attempt["rejected"])
    if attempt["rejected"]:
        print("FAILED:", shlex.join([*build, f"-fhone=classic:{attempt['rejected_sequence']}"]),
              flush=True)
    shipped = [*build, "-g", f"-fhone=classic:{''.join(chance.choices(LETTERS, k=length))}"]
    expected = output_of(build, run, folder, TUNED_SECONDS)
    agrees = output_of(shipped, run, folder, TUNED_SECONDS) == expected
    tally["passed" if agrees else "failed"] += 1
    if not agrees:
        print("FAILED:", shlex.join(shipped), flush=True)
    return tally


def try_case(case: suites.Case, count: int, seed: int) -> Counter[str]:
    arguments = ["-w", *case.arguments, "-lm", "-o", "program"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        outputs = [output_of([CLANG, level, *arguments], "./program", folder,
                             case.seconds) for level in ("-O0", "-O2")]
        if outputs[0] is None or outputs[0] != outputs[1]:
            return Counter(skipped=1)
        return try_program([str(BIN / "hone-cc"), "-O2", *arguments], "./program", folder, count,
                           seed)


def try_paper(program: papers.Program, count: int, seed: int) -> Counter[str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        return try_program(program.build(folder), "./program < train", folder, count, seed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--csmith", type=int, default=200, help="programs")
    parser.add_argument("--torture", type=int, default=0, help="programs")
    parser.add_argument("--sequences", type=int, default=40, help="for each of those")
    parser.add_argument("--papers", type=int, default=400, help="sequences for each such program")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("-j", type=int, default=cpu_count())
    options = parser.parse_args()
    suites.WORK.mkdir(parents=True, exist_ok=True)
    seeds = range(options.seed * 100000, sys.maxsize)
    failed = 0
    with ThreadPoolExecutor(options.j) as pool:
        for suite in ("csmith", "torture", "papers"):
            count = vars(options)[suite]
            if not count:
                continue
            if suite == "papers":
                tallies = pool.map(lambda program, seed: try_paper(program, options.papers, seed),
                                   papers.PROGRAMS.values(), seeds)
            else:
                tallies = pool.map(lambda case, seed: try_case(case, options.sequences, seed),
                                   suites.SUITES[suite](count, options.seed), seeds)
            tally: Counter[str] = sum(tallies, Counter())
            print(f"{suite}: {tally['passed']} sequences agree, {tally['failed']} differ "
                  f"({tally['skipped']} programs skipped: clang's own build fails or is slow)",
                  flush=True)
            failed += tally["failed"]
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
