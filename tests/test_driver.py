"""Given the same arguments, a driver and clang leave the same files, diagnostics and status."""

import json
import os
import re
import shutil
import signal
import subprocess

import pytest

from harness import BUILD, CLANG, SANITIZED, environment, on_terminal, run

FILES = {
    "a.c": '#include "a.h"\nint a(int x) { int unused; return x * SCALE; }\n',
    "a.h": "#define SCALE 3\n",
    "main.c": "int a(int);\nint main(void) { return a(0); }\n",
    "sp ace/é.c": "int e(void) { return 1; }\n",
    "text.txt": "int t(void) { return 2; }\n",
    "bad.c": "int b(void) { return missing; }\n",
    "frame.c": "void use(char *);\nvoid f(void) { char big[9000]; use(big); }\n",
    "asm.c": 'void f(void) { __asm__("nonsense"); }\n',
    "s.s": '.globl s\ns: ret\n.section .note.GNU-stack,"",@progbits\n',
    "k.cpp": "template <class T> T k(T x) { return x; }\nint l(int x) { return k(x); }\n",
    "conftest.c": "int main(void) { return 0; }\n",
    "args": "-Oz '-DX=a b'\r\n@more\n",
    "more": '-c "sp ace/é.c" -o e\\ e.o',
    "loop": "-Oz -c a.c @loop",
}

# A recipe applies, so objects differ from clang's; everything else must not.
COMPILED = [
    "-Oz -c a.c", "-Oz -Wall -c a.c -oout.o", "-O2 -Wall -fcolor-diagnostics -c a.c main.c",
    "-Oz -S a.c", "-Oz a.c main.c", "-Oz a.c main.c s.s -o app -lm -MD", "-Oz -c a.c -lm",
    "-O0 -Oz -c a.c -g -g0 -flto -fno-lto", "-Oz -c -x c text.txt -x none a.c", "@args",
    "-Oz -c -I 'sp ace' -include a.h -Xclang -Wno-unused -- a.c", "-Oz -c k.cpp",
    "-Oz -c a.c -MMD -MP -o 'sp ace/x.o'", "-Oz -c a.c -MD -MFdeps -MT one -MQ 't$o'",
    "-Oz -c a.c -Wp,-MD,pp.d", "-Oz -c a.c -MD -MF /dev/null", "-Oz -c a.c -g -gsplit-dwarf",
    "-Oz -c a.c -fstack-usage -o u.o", "-Oz -Werror -c main.c -std=c99 -Isp -DX -UY",
    "-Oz -c a.c --target=thumbv7em-none-eabi -mcpu=cortex-m4 -ffunction-sections",
    "-Oz -c a.c --target=riscv32-unknown-elf -march=rv32imac", "-O3 -march=native -c a.c",
    "-Oz -c main.c -include stdio.h -Xclang -fdump-record-layouts-complete",
]

# Clang does all of the work, so even the objects are the same.
HANDED_OVER = [
    "--version", "-dumpmachine", "-print-resource-dir", "", "-Oz -E a.c", "-Oz -MM a.c",
    "-Oz -Wall -fsyntax-only a.c", "-Oz -c -emit-llvm a.c", "-Oz -c s.s", "-Oz -x c-header a.h",
    "-Oz -c -x c - -o in.o", "-Oz -S a.c -o -", "-Oz -c a.c -o /dev/null", "-c a.c",
    "-Oz -c -x c /dev/null -o null.o", "-Oz -O0 -c a.c", "-Oz -c a.c -fsanitize=undefined",
    "-Oz -c a.c -save-temps", "-Oz -c a.c -flto", "-Oz -c a.c -pg", "-Oz -c conftest.c",
    "-Oz -c a.c -mllvm -disable-lsr", "-Oz -c a.c --target=wasm32", "-Oz -c a.c -o",
    "-Oz -c a.c -fno-such-flag", "@missing", "@loop", "-Oz -c missing.c", "-Oz -c bad.c",
    "-Oz -Wall -Werror -c a.c", "-Oz -Werror -c a.c -lm", "-Oz -c asm.c", "-Oz main.c",
    "-Oz -c frame.c -Wframe-larger-than=100", "-Oz -c a.c -o nowhere/a.o",
    "-Oz -c a.c main.c -o both.o",
]


def write_files(folder):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
        os.utime(folder / name, (1e9, 1e9))  # A precompiled header records it.


def outcome(compiler, arguments, folder, exact, build=BUILD):
    shutil.rmtree(folder, ignore_errors=True)
    write_files(folder / "work")
    (folder / "tmp").mkdir()
    done = run(f"umask 027; {compiler} {arguments}", folder / "work", None, build,
               {"TMPDIR": str(folder / "tmp")}, stdin="int in;")
    files = {}
    for path in folder.rglob("*"):
        if path.is_file():
            contents = path.read_bytes()
            is_code = contents.startswith(b"\x7fELF") or path.suffix == ".s"
            if path.suffix == ".su":
                contents = re.sub(rb"\t\d+\t", b"", contents)
            files[path] = (path.stat().st_mode, "code" if is_code and not exact else contents)
    return done.returncode, done.stdout, re.sub(r"-[0-9a-f]{6}\.o", ".o", done.stderr), files


@pytest.mark.parametrize("arguments", COMPILED + HANDED_OVER)
def test_same_as_clang(arguments, tmp_path):
    """The sanitized driver starts each stage anew, and the other forks it."""
    exact = arguments in HANDED_OVER
    expected = outcome(CLANG, arguments, tmp_path, exact)
    for build in (BUILD, SANITIZED):
        assert outcome("hone-cc -fhone=random:1", arguments, tmp_path, exact, build) == expected


@pytest.mark.parametrize("env", [{}, {"LD_PRELOAD": "libm.so.6 libc.so.6:libdl.so.2"}])
def test_the_linker_inherits_only_what_the_driver_did(env, tmp_path):
    write_files(tmp_path)
    (tmp_path / "ld").write_text('#!/bin/sh\necho "${LD_PRELOAD-unset}"; ls /proc/self/fd\n')
    (tmp_path / "ld").chmod(0o755)
    seen = [run(f"{compiler} -Oz a.c --ld-path=./ld 7<a.c", tmp_path, env=env).stdout
            for compiler in (CLANG, "hone-cc -fhone=random:1")]
    assert seen[0] == seen[1] and seen[0].startswith(env.get("LD_PRELOAD", "unset"))


@pytest.mark.parametrize("arguments", [line for line in COMPILED if "-M" not in line])
def test_a_file_without_an_entry_gets_clangs_object(arguments, tmp_path):
    (tmp_path / "hone.lock").write_text("hone-lock 1\n")
    expected = outcome(CLANG, arguments, tmp_path / "in", True)
    assert outcome("hone-cc", arguments, tmp_path / "in", True) == expected


def test_random_mode_changes_the_code_repeatably(project):
    objects = []
    for mode in ("off", "random:1", "random:2", "random:1"):
        project.write("mode", f"-fhone={mode}")
        project.run("hone-cc @mode -Oz -c mixed.c")
        objects.append(project.read("mixed.o"))
    assert len(set(objects)) == 3 and objects[1] == objects[3]
    assert "unknown mode" in project.run("hone-cc -fhone=fast -c mixed.c", status=2).stderr


def test_diagnostics_are_coloured_as_clangs_are(tmp_path):
    write_files(tmp_path)
    arguments = ["-Oz", "-Wall", "-c", "a.c", "-lm"]
    for env in ({}, {"NO_COLOR": "1"}, {"TERM": "dumb"}):
        expected = on_terminal([CLANG, *arguments], tmp_path, **env)
        assert ("\033[" in expected) == (not env)
        assert on_terminal(["hone-cc", "-fhone=random:1", *arguments], tmp_path, **env) == expected


def test_dependency_files_name_the_lock(tuned):
    tuned.write("new.c", "int n;\n")
    tuned.run("hone-cc -Oz -MMD -c new.c")
    assert tuned.read("new.d") == b"new.o: new.c \\\n  hone.lock\nhone.lock:\n"
    tuned.run('hone-cc -Oz -MMD -c "$PWD/new.c"')
    assert str(tuned.lock).replace(" ", "\\ ") + ":" in tuned.read("new.d").decode()
    tuned.run("make clean && make CC=hone-cc && make -q")
    os.utime(tuned.lock, (2e9, 2e9))
    tuned.run("make -q", status=1)
    tuned.lock.unlink()
    tuned.run("make CC=hone-cc test")


def test_finding_the_lock(tuned, tmp_path):
    expected = tuned.read("extra.o")
    (tmp_path / "link").symlink_to(tuned.root)

    def replays(command, folder, **env):
        run(f"{command} -o {tmp_path}/x.o", folder, env=env)
        return run(f"llvm-size {tmp_path}/x.o").stdout.split()[6] == str(tuned.size("extra.o"))

    assert replays("hone-cc -Oz -c link/extra.c", tmp_path)
    assert replays(f"hone-cc {CLANG} -Oz -c extra.c", tuned.root)
    assert (tmp_path / "x.o").read_bytes() == expected
    assert not replays("hone-cc gcc -Os -c extra.c", tuned.root)
    assert b"GCC" in (tmp_path / "x.o").read_bytes()
    assert not replays("hone-cc -fhone=off -Oz -c extra.c", tuned.root)
    tuned.lock.rename(tuned.root / "other.lock")
    assert not replays("hone-cc -Oz -c extra.c", tuned.root)
    assert replays("hone-cc -Oz -c extra.c", tuned.root, HONE_LOCK="other.lock")
    assert "typo" in tuned.run("hone-cc -Oz -c extra.c", env={"HONE_LOCK": "typo"}, status=1).stderr


def test_ccache_never_serves_another_locks_object(tuned, tmp_path):
    env = {"CCACHE_DIR": str(tmp_path / "cache")}
    os.utime(tuned.root / "extra.c", (1e9, 1e9))
    text, best = tuned.lock.read_text(), tuned.size("extra.o")
    tuned.lock.unlink()
    sizes = []
    for lock in (None, text, "hone-lock 1\n", text):
        if lock:
            tuned.lock.write_text(lock)
        tuned.run("ccache hone-cc -Oz -c extra.c", env=env)
        sizes.append(tuned.size("extra.o"))
    assert sizes[1] == sizes[3] == best < sizes[0] == sizes[2]
    assert "preprocessed_cache_hit\t1" in tuned.run("ccache --print-stats", env=env).stdout


def test_a_signal_leaves_nothing_behind(tmp_path):
    os.mkfifo(tmp_path / "slow.h")
    (tmp_path / "a.c").write_text('#include "slow.h"\n')
    (tmp_path / "tmp").mkdir()
    driver = subprocess.Popen(["hone-cc", "-fhone=random:1", "-Oz", "-c", "a.c"], cwd=tmp_path,
                              env=environment(TMPDIR=str(tmp_path / "tmp")))
    with open(tmp_path / "slow.h", "w"):  # Returns once the front end is reading.
        driver.terminate()
        assert driver.wait() == -signal.SIGTERM
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.c", "slow.h", "tmp"]


def test_a_triple_in_the_compilers_name_is_kept(tmp_path):
    (tmp_path / "aarch64-linux-gnu-clang").symlink_to(CLANG)
    (tmp_path / "a.c").write_text("int f(int x) { return x + 1; }\n")
    run("hone-cc ./aarch64-linux-gnu-clang -fhone=random:1 -Os -c a.c", tmp_path)
    assert "AArch64" in run("llvm-readelf -h a.o", tmp_path).stdout
    (tmp_path / "compile_commands.json").write_text(json.dumps(
        [{"directory": ".", "command": "arm-none-eabi-gcc -mcpu=cortex-m4 -Os -c a.c"}]))
    summary = json.loads(run("hone tune --for size --probes 2 --json -p .", tmp_path).stdout)
    assert summary["files"][0]["target"].startswith("thumbv7em")


@pytest.mark.parametrize("command", [
    "{} 2>&-", "env --ignore-signal=CHLD {}", "LD_PRELOAD=libm.so.6 {}"])
def test_a_replay_in_odd_surroundings(tuned, command):
    tuned.run(command.format("hone-cc -Oz -c extra.c -o again.o"))
    assert tuned.read("again.o") == tuned.read("extra.o")
    tuned.write("extra.c", "int half(")
    tuned.run(command.format("hone-cc -Oz -c extra.c"), status=1)
