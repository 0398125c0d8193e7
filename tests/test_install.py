"""hone as it is installed: away from the checkout, and for a user who is not root."""

import os
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import BUILD, ROOT, Project, run

NOBODY = 65534


@pytest.fixture
def public():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


def assert_it_tunes(prefix, folder):
    """The checkout is hidden, and the user's own tools stay first on the build's PATH."""
    project = Project.create(folder / "project")
    project.write("tools/cat", '#!/bin/sh\necho "$@" >> used\nexec /bin/cat "$@"\n')
    project.run("chmod +x tools/cat && chmod 777 .")
    hide = ["unshare", "-m", "sh", "-c", f'mount -t tmpfs none "{ROOT}" && exec "$@"', "sh",
            "setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
    script = ("hone tune --for size --probes 30 --check 'make test' -- make && cp mixed.o tuned && "
              "make clean && make CC=hone-cc test && cmp mixed.o tuned && hone report && "
              "hone-c++ --version && hone-fc --version")
    done = subprocess.run([*(hide if os.geteuid() == 0 else []), "sh", "-c", script],
                          cwd=project.root, capture_output=True, text=True,
                          env={"PATH": f"{project.root}/tools:{prefix}/bin:/usr/bin:/bin"})
    assert done.returncode == 0, done.stdout + done.stderr
    assert b"unit mixed.c" in project.read("hone.lock") and project.read("used").count(b"\n") == 3


def test_the_debian_package(public):
    run(["cpack", "-B", public], BUILD)
    [package] = public.glob("hone_*.deb")
    needs = run(["dpkg-deb", "--field", package, "Depends"]).stdout
    assert "clang-22" in needs and "libllvm22" in needs and "libsqlite3" in needs
    run(["dpkg-deb", "--extract", package, public / "root"])
    assert_it_tunes(public / "root" / "usr", public)


def test_a_prefix_and_a_destination(public):
    run(["cmake", "--install", BUILD, "--prefix", "/opt/my tools"], env={"DESTDIR": str(public)})
    prefix = public / "opt" / "my tools"
    assert_it_tunes(prefix, public)
    for page, words in [("hone", "hone-tune(1)"), ("hone-isolate", "--recipe"),
                        ("hone-study-compare", "--seeds"), ("hone-c++", "HONE_LOCK")]:
        assert words in run(["man", "-M", prefix / "share" / "man", page],
                            env={"MANWIDTH": "300"}).stdout


COMPLETIONS = [("hone is", "isolate"), ("hone tune --bud", "--budget"),
               ("hone tune --for sta", "static-ops"), ("hone study en", "enumerate"),
               ("hone study compare --seeds", "--seeds"), ("hone list kn", "knobs")]


@pytest.mark.parametrize("line, word", COMPLETIONS)
def test_completion(line, word):
    """zsh's functions are replaced by ones that print what they are offered."""
    bash = f"""source /usr/share/bash-completion/bash_completion; source packaging/hone.bash
        COMP_LINE='{line}' COMP_WORDS=({line}); COMP_POINT=${{#COMP_LINE}}
        COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _hone hone; echo "${{COMPREPLY[@]}}" """
    offered = run(["bash", "-c", bash], ROOT).stdout.split()
    assert word in offered and all(each.startswith(line.split()[-1]) for each in offered)
    zsh = f"""_describe() {{ print -l ${{found%%:*}} }}; compadd() {{ print -l -- $@ $found }}
        compset() {{ }}; words=({line}); CURRENT=$#words PREFIX=$words[-1]
        () {{ source packaging/hone.zsh }}"""
    assert word in run(["zsh", "-fc", zsh], ROOT).stdout.split()
