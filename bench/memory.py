"""The peak memory of any one process while hone tunes a large file: Lua's core, concatenated."""

import json
import resource
import shutil
import subprocess

import debian
from platforms import ROOT

CORE = "api code ctype debug do dump func gc lex mem object opcodes parser state string table tm"
BUDGET = "50s"


def main() -> None:
    sources = debian.source("lua5.4") / "src"
    folder = ROOT / "build" / "bench-memory"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    text = "".join((sources / f"l{name}.c").read_text() for name in CORE.split())
    (folder / "core.c").write_text(text)
    summary = json.loads(subprocess.check_output(
        [ROOT / "build" / "bin" / "hone", "tune", "--for", "size", "--json", "--lock", "hone.lock",
         "--budget", BUDGET, "--", "hone-cc", "-Oz", "-g", f"-I{sources}", "-c", "core.c"],
        cwd=folder))
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"{len(text.splitlines())} lines: {summary['total']['saved_percent']:.1f}% smaller in "
          f"{summary['seconds']:.0f} s, and no process over {peak:.0f} MiB")


if __name__ == "__main__":
    main()
