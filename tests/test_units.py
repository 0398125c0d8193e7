"""The C unit tests, plain and under the sanitizers."""

import pytest

from harness import BUILD, ROOT, SANITIZED, run


@pytest.mark.parametrize("build", [BUILD, SANITIZED], ids=["plain", "sanitized"])
@pytest.mark.parametrize("name", sorted(path.stem for path in ROOT.glob("tests/unit/test_*.c")))
def test_unit(name, build):
    assert "PASSED" in run([build / "tests" / name], ROOT).stderr
