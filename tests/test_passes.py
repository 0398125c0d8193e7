"""Our passes, and the tables of steps and knobs.

Each file in passes/ names recipes. Its CHECK lines test the rewrite, and its `main` the meaning.
"""

import json
import re
from functools import lru_cache

import pytest

from harness import CLANG, LLVM, PROGRAMS, ROOT, SANITIZED, run
from platforms import PLATFORMS


def listed(table):
    return json.loads(run(["hone", "list", table, "--json"]).stdout)


def front_end(source, flags, folder):
    bitcode = folder / "unit.bc"
    run([CLANG, *flags, "-Oz", "-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes", source,
         "-o", bitcode])
    return bitcode, run([CLANG, *flags, "-print-effective-triple"]).stdout.strip()


def apply(recipe, bitcode, triple):
    return run([SANITIZED / "tests" / "apply_recipe", recipe, bitcode, triple]).stdout


def execute(ir, platform, folder):
    (folder / "tuned.ll").write_text(ir)
    run([CLANG, *platform.flags.split(), "-w", "-Oz", "-Xclang", "-disable-llvm-passes", "tuned.ll",
         *platform.link_flags(folder), "-o", "program"], folder)
    return run([*platform.emulator.split(), "./program"], folder).stdout


@pytest.mark.parametrize("target", PLATFORMS)
@pytest.mark.parametrize("source", sorted(ROOT.glob("tests/passes/*.c")), ids=lambda p: p.stem)
def test_pass(source, target, tmp_path):
    platform = PLATFORMS[target]
    recipes = re.findall(r"// RECIPE: (.*)", source.read_text())
    assert recipes
    for recipe in recipes:
        unit = front_end(source, platform.compile_flags(), tmp_path)
        recipe = recipe.replace("\\n", "\n")
        ir = apply(recipe, *unit)
        run([LLVM / "FileCheck", source], stdin=ir)
        execute(ir, platform, tmp_path)
        unit = front_end(source, [*platform.compile_flags(), "-g"], tmp_path)
        execute(apply(recipe + "\nfinish instcombine simplifycfg", *unit), platform, tmp_path)


def spellings(name, values):
    return [f"{name}={value}" for value in values] or [name]


def test_every_step_and_parameter_runs_and_keeps_the_meaning(tmp_path):
    unit = front_end(PROGRAMS / "mixed.c", ["-g"], tmp_path)
    expected = execute(apply("module", *unit), PLATFORMS["x86-64"], tmp_path)
    steps = [spelled for step in listed("passes") if step["tier"] == "trusted"
             for spelled in [step["name"], *(
                 f"{step['name']}<{parameter}>" for name, values in step["parameters"].items()
                 for parameter in spellings(name, values[:5]))]]
    for start in range(0, len(steps), 20):
        recipe = "module sroa simplifycfg " + " ".join(steps[start:start + 20])
        assert execute(apply(recipe, *unit), PLATFORMS["x86-64"], tmp_path) == expected, recipe


def test_no_trusted_step_moves_an_offset_across_a_truncation(tmp_path):
    platform = PLATFORMS["cortex-m4"]
    unit = front_end(PROGRAMS / "wrapping_index.c", platform.compile_flags(), tmp_path)

    def works(steps):
        ir = apply("module sroa early-cse correlated-propagation " + " ".join(steps), *unit)
        try:
            return execute(ir, platform, tmp_path) == ""
        except AssertionError:
            return False

    assert not works(["separate-const-offset-from-gep"])
    trusted = [step["name"] for step in listed("passes") if step["tier"] == "trusted"]
    assert "separate-const-offset-from-gep" not in trusted
    assert all(works(trusted[start:start + 5]) for start in range(0, len(trusted), 5))


def test_llvm_knows_every_option_that_we_set():
    """LLVM's C API ignores a misspelled option, but its tools refuse one."""
    table = (ROOT / "src/passes/steps.c").read_text()
    names = re.findall(r'OPTION\("([\w-]+)",\s+"([^"]+)"', table)
    options = [f"-{name}={value}" for name, values in names for value in values.split()]
    options += [f"-{knob['name']}={value}" for knob in listed("knobs") for value in knob["values"]]
    assert len(options) > 80
    run(["llc", *options, "-o", "/dev/null"])


@lru_cache
def optimised_sample(target, level, folder):
    source = folder / "sample.c"
    source.write_text("#define STB_IMAGE_WRITE_IMPLEMENTATION\n#define STBI_WRITE_NO_STDIO\n"
                      '#include "/usr/include/stb/stb_image_write.h"\n'
                      f'#include "{PROGRAMS / "mixed.c"}"\n'
                      "void both(int a, int b) { if (a > 3 & b < 9) puts(0); }\n"
                      "void interpret(const char *op) { for (;;) switch (*op++) {\n"
                      + "".join(f"case {i}:; void f{i}(void); f{i}(); break;" for i in range(24))
                      + "default: __builtin_unreachable(); } }\n")
    run([CLANG, *PLATFORMS[target].compile_flags(), level, "-c", "-emit-llvm", source, "-o",
         folder / f"{target}{level}.bc"])
    return folder / f"{target}{level}.bc"


@lru_cache
def assembly(bitcode, *options):
    return run(["llc", bitcode, "-o", "-", "-enable-machine-outliner=always", *options]).stdout


def test_every_trusted_knob_has_an_effect(tmp_path):
    targets = {"x86": "x86-64", "arm": "cortex-m4", "riscv": "rv32"}
    idle = []
    for knob in listed("knobs"):
        samples = (optimised_sample(target, "-O2" if knob["for_speed"] else "-Oz", tmp_path)
                   for family, target in targets.items() if {family, "all"} & set(knob["targets"]))
        if knob["tier"] == "trusted" and not knob["fixed"] and not any(
                assembly(sample, f"-{knob['name']}={value}") != assembly(sample)
                for sample in samples for value in reversed(knob["values"])):
            idle.append(knob["name"])
    assert not idle, " ".join(idle)


def test_outlining_has_one_round_where_calls_use_a_link_register():
    rows = {knob["name"]: knob["targets"] for knob in listed("knobs")}
    assert rows["machine-outliner-reruns"] == ["x86"]


def applied(recipe, text, flags, folder):
    (folder / "unit.c").write_text(text)
    return apply(recipe, *front_end(folder / "unit.c", flags, folder))


def test_no_frame_pointer_takes_a_register_that_assembly_names(tmp_path):
    ir = applied("functions attributes<frame-pointer>", 'void f(void) { asm("" ::: "r7"); }',
                 [*PLATFORMS["cortex-m4"].compile_flags(), "-fomit-frame-pointer"], tmp_path)
    assert '"frame-pointer"="all"' not in ir


def test_nothing_is_outlined_from_a_function_with_matrix_state(tmp_path):
    calls = "g(1, 2); g(3, 4); g(9, 1); g(4, 4); g(8, 1); g(3, 3);"
    text = 'void g(int, int) __arm_inout("za");' + "".join(
        f'__arm_new("za") void f{i}(void) {{ g({i}, 0); {calls} }}' for i in range(2))
    flags = ["--target=aarch64-linux-gnu", "-march=armv9-a+sme"]
    assert "@outlined" not in applied("module outline<least=3>", text, flags, tmp_path)


def test_the_regular_end_of_a_long_irregular_repeat_is_rolled(tmp_path):
    keys = [i ** 3 % 1009 for i in range(200)] + list(range(5000, 5020))
    text = "void g(int); void f(void) {" + "".join(f"g({key});" for key in keys) + "}"
    assert "5010" not in applied("functions roll", text, [], tmp_path)


def test_only_local_leaves_preserve_their_callers_registers(tmp_path):
    unit = front_end(ROOT / "tests" / "passes" / "preserve.c", [], tmp_path)
    ir = apply("module sroa preserve<calls=2> preserve<calls=2>", *unit)
    assert sorted(re.findall(r"define .*preserve_mostcc .*@(\w+)", ir)) == ["mix", "split"]
    execute(ir, PLATFORMS["x86-64"], tmp_path)
