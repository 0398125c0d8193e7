"""hone-fc."""

import shutil

import pytest

from harness import LLVM, ROOT, Project

FLANG = LLVM / "flang"

MAKEFILE = """\
FFLAGS = -O2 -J mods
app: shapes.o main.o
\t$(FC) -o $@ $^
main.o: shapes.o
%.o: %.f90
\t$(FC) $(FFLAGS) -c $<
"""
SHAPES = """\
module shapes
contains
  subroutine blend(n, a, b)
    integer :: n, i, j
    double precision :: a(n, n), b(n, n)
    do j = 1, n
      do i = 1, n
        a(i, j) = a(i, j) * 0.5d0 + b(j, i) * i
      end do
    end do
  end subroutine
end module
"""
MAIN = """\
program main
  use shapes
  double precision :: a(9, 9), b(9, 9)
  common /kept/ b
  a = 1; b = 2
  call blend(9, a, b)
  print *, sum(a)
end
"""


@pytest.fixture
def fortran(tmp_path):
    project = Project(tmp_path / "project")
    for name, text in (("Makefile", MAKEFILE), ("shapes.f90", SHAPES), ("main.f90", MAIN),
                       ("mods/.keep", "")):
        project.write(name, text)
    return project


@pytest.mark.parametrize("arguments", ["-O2 -c shapes.f90", "-c shapes.f90", "--version",
                                       "-O2 -c main.f90", "-O2 -c absent.f90"])
def test_without_a_recipe_it_is_flang(fortran, arguments):
    def observe(compiler):
        done = fortran.run(f"rm -f *.o *.mod; {compiler} {arguments}", status=None)
        return (done.returncode, done.stdout, done.stderr,
                {path.name: path.read_bytes() for path in fortran.root.glob("*.*")})

    assert observe("hone-fc") == observe(FLANG)


def test_a_project_is_tuned_and_replayed_after_a_move(fortran, tmp_path):
    result = fortran.tune("--probes=100", "--check=./app | grep -q 850.5")
    assert [file["source"] for file in result["files"]] == ["main.f90", "shapes.f90"]
    assert result["total"]["tuned"] < 0.9 * result["total"]["baseline"]
    moved = Project(shutil.copytree(fortran.root, tmp_path / "another"))
    moved.run("rm *.o app mods/*.mod && make FC=hone-fc && ./app | grep 850.5")
    assert moved.read("shapes.o") == fortran.read("shapes.o")
    assert moved.size("main.o") == fortran.size("main.o")


@pytest.mark.parametrize("flags", ["-O3 -g -fPIC", "-O1 -fno-omit-frame-pointer -march=native"])
def test_random_recipes_keep_the_meaning(fortran, flags):
    source = ROOT / "bench/papers/zeroin.f90"
    outputs = {fortran.run(f"{compiler} {flags} -ffp-contract=off {source} -o app && ./app",
                           stdin="1 4 1e-9\n").stdout
               for compiler in (FLANG, "hone-fc -fhone=random:1", "hone-fc -fhone=classic:plosn")}
    assert len(outputs) == 1


def test_operations_are_counted_across_modules(fortran):
    result = fortran.study("score", "tdo")
    assert result["jit"] and result["scores"][0]["score"] < result["unoptimised"]
