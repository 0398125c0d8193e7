"""Makes the default model: tunes the training programs for each target, and learns from that."""

import argparse
import os
import subprocess

from platforms import PLATFORMS, ROOT
from programs import TARGETS, TRAINING

HONE = ROOT / "build" / "bin" / "hone"
WORK = ROOT / "build" / "train"
MODEL = ROOT / "src" / "knowledge" / "default.model"

FLAGS = {**{name: target.clang for name, target in TARGETS.items()},
         "aarch64": "--target=aarch64-linux-gnu",
         "rv32": f"{PLATFORMS['rv32'].flags} -isystem /usr/include/newlib"}

# On x86-64 these keep their unwind tables, as programs for Linux usually do.
UNWINDING = ["bzip2", "argon2", "zopfli", "mseed", "hiredis", "gumbo"]

PROBES_PER_FILE = 1500


def tune(name: str, target: str, options: list[str]) -> None:
    folder = TRAINING[name].prepare(WORK / target / name)
    flags = "" if target == "x86-64" and name in UNWINDING else FLAGS[target]
    print(target, name, flush=True)
    subprocess.run([HONE, "tune", "--for=size", "--lock=hone.lock", *options, "--", "make", "-s",
                    f"-j{os.cpu_count()}", f"CC=hone-cc -Oz {flags}"], cwd=folder, check=True,
                   stdout=subprocess.DEVNULL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--targets", nargs="*", choices=FLAGS, default=list(FLAGS),
                        help="to tune again; the others' stores must be there")
    options, hone_options = parser.parse_known_args()
    for target in options.targets:
        for name in TRAINING:
            tune(name, target, ["--model=none", *hone_options,
                                f"--probes={PROBES_PER_FILE * len(TRAINING[name].objects)}"])
    subprocess.run([HONE, "learn", "--no-folds", f"--output={MODEL}",
                    *(WORK / target / name for target in FLAGS for name in TRAINING)], check=True)


if __name__ == "__main__":
    main()
