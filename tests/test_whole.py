"""Tuning the linked program under -flto."""

import pytest

from harness import CLANG, SANITIZED
from platforms import PLATFORMS

MAKEFILE = """\
CFLAGS = -Oz -MMD {lto}
app: mixed.o libextra.a
\t$(CC) $(CFLAGS) {link} -o $@ mixed.o {archive}
libextra.a: extra.o early.o native.o
\trm -f $@ && llvm-ar {ar} $@ $^
native.o: native.c
\t$(CC) -Oz -MMD -c $<
test: app
\ttest "$$(./app 2>errors)" = "$$(cat expected)" && test "$$(cat errors)" = "{errors}"
clean:
\trm -f app *.o *.d *.a
-include *.d
"""
EARLY = """\
#include <stdio.h>
int native(void);
__attribute__((constructor)) static void early(void) { fprintf(stderr, "%d", native()); }
"""
WHOLE = "-Wl,--whole-archive -L. -lextra -Wl,--no-whole-archive"


def use_lto(project, lto="-flto", link="", archive="libextra.a", ar="rcs"):
    project.write("early.c", EARLY)
    project.write("native.c", "int native(void) { return 7; }")
    project.write("Makefile", MAKEFILE.format(lto=lto, link=link, archive=archive, ar=ar,
                                              errors="7" if archive == WHOLE else ""))


@pytest.mark.parametrize("options", [
    {}, {"link": "-fuse-ld=lld", "archive": WHOLE}, {"lto": "-flto=thin", "archive": WHOLE},
    {"lto": "-flto=thin", "link": "-fuse-ld=lld -Wl,--gc-sections", "archive": WHOLE, "ar": "rcsT"},
    {"link": "-no-pie -g", "archive": "-L . -l extra"}], ids=str)
def test_the_linked_program_is_tuned_and_replayed(project, options):
    use_lto(project, **options)
    result = project.tune("--probes=40", "--check=make test")
    image, = result["images"]
    assert [file["source"] for file in result["files"]] == ["app", "native.c"]
    assert image["tuned"] == project.size("app") < image["baseline"]
    tuned = project.read("app")
    project.run("make clean && make CC=hone-cc test", build=SANITIZED)
    assert project.read("app") == tuned
    project.run(f"make clean && make CC={CLANG}")
    assert project.size("app") == image["baseline"]


def test_without_an_entry_the_link_is_clangs(project):
    use_lto(project)
    project.write("hone.lock", "hone-lock 1\n")
    project.run(f"make CC={CLANG}")
    theirs = project.read("app")
    project.run("make clean && make CC=hone-cc")
    assert project.read("app") == theirs and b"hone.lock" in project.read("mixed.d")


def test_after_an_edit_the_smaller_image_ships(project):
    use_lto(project)
    project.tune("--probes=40")
    project.edit("mixed.c", "int main(", "__attribute__((used)) int added(int n) { return n; }\n"
                                         "int main(")
    project.run("make CC=hone-cc test")
    ours = project.size("app")
    project.run(f"make clean && make CC={CLANG}")
    assert ours < project.size("app")


def test_a_failing_link_fails_in_clangs_words(project):
    use_lto(project)
    project.tune("--probes=10")
    project.write("mixed.c", "int absent(void); int main(void) { return absent(); }")
    ours, theirs = (project.run(f"make -s CC={compiler}", status=2).stderr
                    for compiler in ("hone-cc", CLANG))
    assert ours.count("undefined reference") == theirs.count("undefined reference") == 1


def test_bitcode_that_a_linker_script_names_is_not_linked_twice(project):
    use_lto(project, link="-fuse-ld=lld", archive="inputs.ld native.o")
    project.write("inputs.ld", "INPUT(early.o)")
    result = project.tune("--probes=20")
    assert project.run("./app").stderr == "7"
    assert result["files"][0]["setback"]


def test_options_that_steer_the_linkers_optimiser_are_respected(project):
    use_lto(project, link="-Wl,-plugin-opt=-inline-threshold=5")
    result = project.tune("--probes=5")
    assert [file["source"] for file in result["files"]] == ["native.c"]
    assert any("linker option" in reason for reason in result["handed_over"])


def test_one_command_a_shared_library_and_a_dependency_file(project):
    build = ("hone-cc", "-O2", "-flto", "-fPIC", "-shared", "-fuse-ld=lld", "mixed.c", "extra.c",
             "-Wl,--dependency-file=link.d", "-o", "libboth.so")
    assert project.tune("--probes=30", command=build)["total"]["saved_percent"] > 0
    assert b"inputs" not in project.read("link.d") and b".out" not in project.read("link.d")
    project.run("clang -L. -lboth -Wl,-rpath,. -o app")
    assert project.run("./app").stdout.strip() == project.read("expected").decode()


@pytest.mark.parametrize("target", ["cortex-m4", "rv32"])
def test_a_bare_metal_image(project, target):
    platform = PLATFORMS[target]
    build = ("hone-cc", *platform.compile_flags(), "-Oz", "-flto", "mixed.c", "extra.c",
             *platform.link_flags(project.root), "-Wl,--gc-sections", "-o", "app")
    check = f'--check={platform.emulator} ./app | grep "$(cat expected)"'
    result = project.tune("--probes=40", check, command=build)
    assert result["images"][0]["saved_percent"] > 0


def test_operations_are_counted_in_the_whole_program(project):
    use_lto(project, archive=WHOLE)
    result = project.tune("--run=./app", "--probes=40", "--check=make test", objective="ops")
    assert result["total"]["tuned"] < result["total"]["baseline"]


def test_excluded_libraries_stay_private(project):
    project.write("api.c", "void reset(void *, int); void api(void *t) { reset(t, 3); }")
    project.run("clang -Os -fPIC -c api.c && clang -Os -fPIC -flto -c extra.c && "
                "llvm-ar rcs libx.a extra.o && "
                "hone-cc -fhone=random:1 -Os -flto -shared api.o libx.a -Wl,--exclude-libs,ALL")
    assert project.run("llvm-nm -DUj a.out").stdout.split() == ["api"]


def test_only_the_link_that_ships_prints(project):
    use_lto(project, link="-Wl,--print-map")
    project.tune("--probes=2")
    project.edit("extra.c", "limit / 3", "limit / 5")
    assert project.run("make CC=hone-cc").stdout.count("Memory Configuration") == 1
