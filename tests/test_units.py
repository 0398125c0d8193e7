"""The C unit tests and the fuzzer, under the sanitizers."""

import pytest

from harness import ROOT, SANITIZED, run


@pytest.mark.parametrize("name", sorted(path.stem for path in ROOT.glob("tests/unit/test_*.c")))
def test_unit(name):
    assert "PASSED" in run([SANITIZED / "tests" / name], ROOT).stderr


def test_a_slice_of_fuzzing(tmp_path):
    report = run([SANITIZED / "tests" / "fuzz_parsers", "-seed=1", "-runs=20000", tmp_path,
                  ROOT / "tests" / "fuzz" / "seeds"], tmp_path).stderr
    assert "Done 20000 runs" in report
