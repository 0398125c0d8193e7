"""Evidence for the default pool: programs built with its recipes must behave as clang's builds do.

Prints each failure with the command that repeats it, and exits 1 if there was any.
"""

import argparse
import json
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from platforms import CLANG, HOSTED, PLATFORMS, ROOT
from suites import SUITES, WORK, Case

BIN = Path(os.environ.get("HONE_BIN", ROOT / "build" / "bin"))
TARGETS = {**PLATFORMS, **HOSTED}
COMPILERS = {"c": (CLANG, "hone-cc"), "c++": ("clang++-22", "hone-c++"),
             "fortran": ("flang-22", "hone-fc")}

# For a round: the programs of each suite on each target, and the random recipes for each.
ROUND = {"csmith": (4, 10), "torture": (40, 10), "c++": (16, 8), "fortran": (20, 8),
         "real": (1, 1), "real-fortran": (1, 1)}
ROUNDS = 10
TUNED_SHARE = 0.25
TUNING_PROBES = 60
SLOWDOWN = 20
COMPLAINT = re.compile(rb"^hone\S*: ", re.MULTILINE)

LEVELS = ["-Oz", "-Oz", "-Oz -g", "-Os", "-O2", "-O3 -g"]
FORTRAN_LEVELS = ["-O1", "-O2", "-O3 -g"]
EXTRAS = ["-ffunction-sections -fdata-sections -Wl,--gc-sections", "-fno-omit-frame-pointer",
          "-fno-unroll-loops"]
HOSTED_EXTRAS = ["-fstack-protector-all", "-fPIC", "-D_FORTIFY_SOURCE=2", "-fexceptions"]
EXTRA_CHANCE = 0.15


def can_run(suite: str, target: str) -> bool:
    """flang has a runtime for this machine alone, and bare metal has no files or C++ library."""
    if suite.endswith("fortran"):
        return not TARGETS[target].emulator
    return suite in ("csmith", "torture") or not TARGETS[target].gcc


@dataclass
class Trial:
    """One program, with flags drawn for it, in a folder of its own."""
    case: Case
    target: str
    flags: list[str]
    folder: Path

    def behaviour(self, build: list[str], seconds: int) -> Optional[bytes]:
        """What the program printed; None if it failed or took too long, or hone had a complaint."""
        run = f"{TARGETS[self.target].emulator} ./program {self.case.command}"
        (self.folder / "program").unlink(missing_ok=True)
        built = subprocess.run(build, cwd=self.folder, capture_output=True)
        if built.returncode != 0 or COMPLAINT.search(built.stderr):
            return None
        done = subprocess.run(["timeout", "-s", "KILL", str(seconds), "sh", "-c", run],
                              cwd=self.folder, capture_output=True, stdin=subprocess.DEVNULL)
        return done.stdout if done.returncode == 0 else None

    def expected(self, suite: str) -> Optional[bytes]:
        """Some Csmith programs end only because an optimiser may delete an endless loop, and some
        of GCC's tests pass only if it optimises as GCC does. So -O0 must agree."""
        build = [COMPILERS[self.case.language][0], *self.flags]
        output = self.behaviour(build, self.case.seconds)
        if output is None or suite.startswith("real"):
            return output
        return output if output == self.behaviour([*build, "-O0"], self.case.seconds) else None

    def builds(self, recipes: int, chance: random.Random) -> list[tuple[str, list[str]]]:
        """The search has no --check here, so nothing filters what it finds."""
        ours = [str(BIN / COMPILERS[self.case.language][1]), *self.flags]
        found = [("random", [*ours, f"-fhone=random:{chance.randrange(10 ** 9)}"])
                 for _ in range(recipes)]
        if {"-Oz", "-Os"} & set(self.flags):
            found.append(("tuned", [*ours, "-fhone=quick"]))
        if chance.random() < TUNED_SHARE:
            found.append(("tuned", [str(BIN / "hone"), "tune", "--for=size", "--lock=hone.lock",
                                    "-j1", f"--probes={TUNING_PROBES}", "--", *ours]))
        return found


def draw_flags(case: Case, target: str, link: list[str], chance: random.Random) -> list[str]:
    platform = TARGETS[target]
    extras = [] if case.language == "fortran" else EXTRAS + ([] if platform.gcc else HOSTED_EXTRAS)
    drawn = [chance.choice(FORTRAN_LEVELS if case.language == "fortran" else LEVELS),
             *(extra for extra in extras if chance.random() < EXTRA_CHANCE)]
    return [*platform.compile_flags(), *" ".join(drawn).split(), "-w", *case.arguments, *link,
            "-o", "program"]


def try_case(case: Case, suite: str, target: str, link: list[str], recipes: int,
             seed: int) -> Counter[str]:
    chance = random.Random(seed)
    with tempfile.TemporaryDirectory() as name:
        trial = Trial(case, target, draw_flags(case, target, link, chance), Path(name))
        for folder in case.needs:
            shutil.copytree(folder, trial.folder / folder.name)
        expected = trial.expected(suite)
        if expected is None:
            return Counter(skipped=1)
        tally = Counter(programs=1)
        for kind, build in trial.builds(recipes, chance):
            tally[kind] += 1
            if trial.behaviour(build, SLOWDOWN * case.seconds) != expected:
                tally["differ"] += 1
                print("FAILED:", shlex.join(build), flush=True)
        return tally


def play(suite: str, target: str, number: int, options: argparse.Namespace) -> Counter[str]:
    seed = zlib.crc32(f"{suite} {target} {number}".encode()) % 40000
    programs, recipes = (max(1, round(count * options.scale)) for count in ROUND[suite])
    link = TARGETS[target].link_flags(WORK)
    with ThreadPoolExecutor(options.j) as pool:
        return sum(pool.map(lambda case, own: try_case(case, suite, target, link, recipes, own),
                            SUITES[suite](programs, seed), range(seed * 1000, sys.maxsize)),
                   Counter())


def print_table(ledger: dict[str, dict[str, int]], suites: list[str], targets: list[str]) -> int:
    """Returns the number of pairs that differ."""
    def total(prefix: str) -> Counter[str]:
        return sum((Counter(tally) for key, tally in ledger.items() if key.startswith(prefix)),
                   Counter())

    print(f"{'pairs':10}" + "".join(f"{suite:>14}" for suite in suites))
    for target in targets:
        cells = [total(f"{target} {suite} ") for suite in suites]
        print(f"{target:10}" + "".join(f"{one['random'] + one['tuned']:14}" for one in cells))
    whole = total("")
    print(f"{whole['random']} random and {whole['tuned']} tuned recipes on {whole['programs']} "
          f"builds: {whole['differ']} differ. {whole['skipped']} builds were skipped, where "
          "clang's own fails, is slow or differs from -O0.")
    return whole["differ"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--targets", nargs="+", choices=TARGETS, default=list(TARGETS))
    parser.add_argument("--suites", nargs="+", choices=SUITES, default=list(SUITES))
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    parser.add_argument("--first", type=int, default=0, help="round; each is its own seed")
    parser.add_argument("--scale", type=float, default=1, help="of a round's programs and recipes")
    parser.add_argument("--ledger", type=Path, help="a file of finished rounds, to go on from")
    parser.add_argument("-j", type=int, default=os.cpu_count())
    options = parser.parse_args()
    WORK.mkdir(parents=True, exist_ok=True)
    kept = options.ledger
    ledger = json.loads(kept.read_text()) if kept and kept.exists() else {}
    for number in range(options.first, options.first + options.rounds):
        for target in options.targets:
            for suite in options.suites:
                key = f"{target} {suite} {number}"
                if can_run(suite, target) and key not in ledger:
                    ledger[key] = play(suite, target, number, options)
                    if kept:
                        kept.write_text(json.dumps(ledger, indent=0))
    return 1 if print_table(ledger, options.suites, options.targets) else 0


if __name__ == "__main__":
    sys.exit(main())
