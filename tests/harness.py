"""Runs hone as a user does."""

import json
import os
import pty
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "bench"))

BUILD = ROOT / "build"
SANITIZED = BUILD / "sanitize"
PROGRAMS = ROOT / "tests" / "programs"
LLVM = Path(subprocess.check_output(["llvm-config-22", "--bindir"], text=True).strip())
CLANG = str(LLVM / "clang")

MAKEFILE = """\
CFLAGS = -Oz -MMD
app: mixed.o extra.o
\t$(CC) $(LDFLAGS) -o $@ $^
test: app
\ttest "$$(./app)" = "$$(cat expected)"
clean:
\trm -f app *.o *.d
-include *.d
"""

EXTRA = """\
typedef struct { char name[300]; int count, limit, total, last; } Tally;
int tally(Tally *t, const int *values, int n) {
    for (int i = 0; i < n; i++) {
        t->total += values[i] > t->limit ? t->limit : values[i];
        t->last = values[i];
        t->count++;
    }
    return t->count > 100 ? t->total / t->count : t->last;
}
void reset(Tally *t, int limit) { t->count = t->last = t->total = limit / 3; t->limit = limit; }
"""


def environment(build=BUILD, **more):
    inherited = {name: value for name, value in os.environ.items()
                 if not name.startswith(("HONE_", "MAKE", "MFLAGS", "CCACHE_"))}
    return {**inherited, "PATH": f"{build / 'bin'}:{LLVM}:{os.environ['PATH']}", **more}


def run(command, cwd=None, status=0, build=BUILD, env=None, stdin=None):
    """A string is for the shell. `status` None accepts any."""
    done = subprocess.run(command, cwd=cwd, shell=isinstance(command, str), capture_output=True,
                          text=True, errors="replace", env=environment(build, **(env or {})),
                          input=stdin or "")
    assert status in (None, done.returncode), f"{command}\n{done.stdout}{done.stderr}"
    return done


def on_terminal(command, cwd, **env):
    """What the command shows when its output and errors go to a terminal."""
    ours, theirs = pty.openpty()
    child = subprocess.Popen(command, cwd=cwd, stdout=theirs, stderr=theirs,
                             env=environment(**{"TERM": "xterm", "NO_COLOR": "", **env}))
    os.close(theirs)
    shown = b""
    try:
        while chunk := os.read(ours, 65536):
            shown += chunk
    except OSError:
        pass  # The last writer has closed the terminal.
    os.close(ours)
    child.wait()
    return shown.decode()


def size_of(path):
    text, data = run(["llvm-size", path]).stdout.splitlines()[1].split()[:2]
    return int(text) + int(data)


class Project:
    def __init__(self, root):
        self.root = Path(root)
        self.lock = self.root / "hone.lock"

    @classmethod
    def create(cls, root):
        root.mkdir()
        project = cls(root)
        project.write("Makefile", MAKEFILE)
        project.write("mixed.c", (PROGRAMS / "mixed.c").read_text())
        project.write("extra.c", EXTRA)
        project.write("expected", "2643db63 21 22605")
        return project

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def edit(self, name, old, new):
        text = (self.root / name).read_text()
        assert old in text
        self.write(name, text.replace(old, new))

    def read(self, name):
        return (self.root / name).read_bytes()

    def size(self, name):
        return size_of(self.root / name)

    def run(self, command, **options):
        return run(command, self.root, **options)

    def try_tune(self, *options, command=("make",), objective="size", **run_options):
        return self.run(["hone", "tune", "--for", objective, *options,
                         *(["--", *command] if command else [])], **run_options)

    def try_study(self, *options, command=("make",), objective="ops", run="./app", **run_options):
        return self.run(["hone", "study", *options, "--for", objective,
                         *(["--run", run] if objective == "ops" else []), "--", *command],
                        **run_options)

    def study(self, *options, **more):
        return json.loads(self.try_study(*options, "--json", **more).stdout)

    def tune(self, *options, **more):
        return json.loads(self.try_tune("--json", *options, **more).stdout)
