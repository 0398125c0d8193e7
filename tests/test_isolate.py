"""`hone isolate`, on faults that LLVM really has, faults planted in it, and faulty programs."""

import json

import pytest

from harness import BUILD, PROGRAMS, SANITIZED
from platforms import PLATFORMS

NOISE = "early-cse instcombine simplifycfg reassociate dse adce"

OVERFLOW = """
static volatile int most = 2147483647;
__attribute__((noinline)) int grows(int x) { return x + 1 > x; }
int main(void) { return !grows(most); }
"""


def isolate(project, recipe, *options, command=("make",), **more):
    project.write("bad.recipe", recipe)
    return json.loads(project.run(["hone", "isolate", "--json", "--recipe=bad.recipe", *options,
                                   "--", *command], **more).stdout)


def planted(fault):
    return {"LD_PRELOAD": str(BUILD / "tests" / "libplanted.so"), "PLANTED": fault}


def with_program(project, text):
    project.write("odd.c", text)
    project.edit("Makefile", "test: app", "odd: odd.o\n\t$(CC) -o $@ $^\ntest: app")
    return ["make", "app", "odd"]


@pytest.mark.parametrize("symptom", ["crash", "hang"])
def test_a_planted_fault_is_traced_to_its_unit_function_and_steps(project, symptom):
    fault = planted(f"{symptom} reassociate tally")
    noise = NOISE if symptom == "crash" else "reassociate dse"
    found = isolate(project, f"module sroa\nfunctions {noise}\n", "--timeout=1s", env=fault)
    [unit] = found["units"]
    assert (found["symptom"], found["minimal"], found["reproduces"]) == (symptom, True, True)
    assert (unit["source"], unit["functions"]) == ("extra.c", ["tally"])
    assert len(unit["decisions"]) == 2 and unit["decisions"][1] == "functions reassociate"
    project.run("hone-fault/reproduce.sh")


def test_a_knob_that_miscompiles_is_shown_with_stock_tools(project):
    command = with_program(project, (PROGRAMS / "long_double.c").read_text())
    found = isolate(project, f"knobs disable-machine-licm=true enable-ipra=true\nmodule sroa\n"
                             f"functions {NOISE}\n", "--check=make test && ./odd", command=command,
                    build=SANITIZED)
    [unit] = found["units"]
    assert unit["source"] == "odd.c" and unit["decisions"][0] == "knobs enable-ipra=true"
    assert found["stock"] and found["reproduces"] and found["blame"] == "compiler"
    assert "The fault shows" in project.run("hone-fault/reproduce.sh", status=1).stdout
    assert not (project.root / "odd.o").exists()


def test_a_step_that_miscompiles_for_another_target(project):
    platform = PLATFORMS["cortex-m4"]
    found = isolate(project, "module sroa early-cse correlated-propagation reassociate "
                    "separate-const-offset-from-gep dse adce\n", "--run=qemu-arm ./app",
                    command=["hone-cc", "-Oz", *platform.compile_flags(),
                             PROGRAMS / "wrapping_index.c", *platform.link_flags(project.root),
                             "-o", "app"])
    [unit] = found["units"]
    assert found["symptom"] == "run" and unit["functions"] == ["mark"] and found["stock"]
    assert unit["decisions"][0].endswith(" separate-const-offset-from-gep")
    assert "reassociate" not in unit["decisions"][0] and found["blame"] != "program"


def test_undefined_behaviour_is_laid_at_the_programs_door(project):
    command = with_program(project, OVERFLOW)
    found = isolate(project, "module sroa\n", "--check=./odd", command=command)
    assert found["fails_unoptimised"] and found["units"][0]["source"] == "odd.c"
    assert found["blame"] == "program" and "signed integer overflow" in found["sanitizer_report"]


def test_sound_recipes_show_no_fault(tuned):
    tuned.run("make clean")
    before = tuned.read("hone.lock")
    assert "no fault" in tuned.run("hone isolate --check 'make test' -- make").stdout
    assert "no fault" in tuned.run("hone isolate --recipe random:3 extra.c -- make").stdout
    assert tuned.read("hone.lock") == before and not (tuned.root / "hone-fault").exists()


@pytest.mark.parametrize("arguments, complaint", [
    ("", "name one with --recipe"), ("--recipe random:1 other.c", "did not compile other.c"),
    ("--recipe Makefile", "Makefile:1"), ("--recipe random:1 -o .", "is in the way")])
def test_it_says_what_is_amiss(project, arguments, complaint):
    assert complaint in project.run(f"hone isolate {arguments} -- make", status=1).stderr
    assert (project.root / "mixed.c").exists()


def test_a_second_fault_leaves_the_users_notes(project):
    fault = planted("crash reassociate tally")
    isolate(project, "module sroa\nfunctions reassociate", env=fault)
    project.write("hone-fault/notes", "mine")
    isolate(project, "module sroa\nfunctions reassociate", env=fault)
    assert project.read("hone-fault/notes") == b"mine"


def test_tuning_files_the_fault_and_ships_the_rest(project):
    """The check takes outlined code in extra.o for a miscompile."""
    project.write("extra.c", "".join(
        f"void f{n}(int *a, int b) {{ a[1] = b * 77; a[5] = b ^ 9999; a[9] = b + 4444; "
        f"a[12] |= 123456; a[{20 + n}] = {n}; }}\n" for n in range(3)))
    summary = project.tune("--probes=100", "--check=! llvm-nm extra.o | grep ' t '")
    file = next(file for file in summary["files"] if file["source"] == "extra.c")
    assert "outline" in file["fault"] and "fails the check" in file["fault"]
    project.run("! llvm-nm extra.o | grep ' t '")
    project.run([f"{file['fault_folder']}/reproduce.sh"], status=1)
