"""Tunes the naive BLAS of examples/blas, one routine at a time, and ten kernels that are not BLAS.

Each is then raced on one core against the libraries, Polly and clang -O3.
"""

import argparse
import shutil
import statistics
import subprocess
import sysconfig
from pathlib import Path

from platforms import CLANG, ROOT

BIN = ROOT / "build" / "bin"
WORK = ROOT / "build" / "bench-blas"
LIBRARIES = Path("/usr/lib") / sysconfig.get_config_var("MULTIARCH")

LEVEL_3 = ["gemm", "symm", "syrk", "syr2k", "trmm", "trsm"]
LEVEL_2 = ["gemv", "symv", "ger", "syr", "syr2", "trmv", "trsv"]
ROUTINES = [precision + name for name in LEVEL_3 + LEVEL_2 for precision in "ds"]
KERNELS = ["jacobi", "heat", "blur", "layer", "lu", "cholesky", "covariance", "chain", "min_plus",
           "distances"]

# The small sizes are the training run's. None of the large ones is.
SMALL = [4, 8, 13, 16, 24, 32]
LARGE = [200, 256, 333, 512, 777, 1024, 1501, 2000]
LARGEST_FOR_PLAIN_LOOPS = 512
REFERENCE_SIZES = [0, 1, 2, 7, 13, 32, 63]
TRAINING_SIZE = 600
KERNEL_SIZES = [500, 767, 1024]

EXACT = "-O3 -march=native"
FAST = EXACT + " -ffast-math"
POLLY = {"polly": "-mllvm -polly",
         "polly-vector": "-mllvm -polly -mllvm -polly-vectorizer=stripmine"}
RIVALS = ["OpenBLAS", "BLIS", "ATLAS", "Polly", "-O3"]

# OpenBLAS's kernels, each with a feature that it needs.
CORES = {"HASWELL": "avx2", "ZEN": "avx2", "SKYLAKEX": "avx512f", "COOPERLAKE": "avx512_bf16"}


def shell(command: str, folder: Path) -> str:
    return subprocess.check_output(command, shell=True, cwd=folder, text=True)


def fresh(name: str) -> Path:
    shutil.rmtree(WORK / name, ignore_errors=True)
    return Path(shutil.copytree(ROOT / "examples" / "blas", WORK / name))


def tune(folder: Path, run: str, budget: str, build: str) -> None:
    shell(f"{BIN / 'hone'} tune --for speed --run '{run}' --budget {budget} --lock hone.lock "
          f"--tolerance 1e-3 --json -- {build} > tune.json", folder)


def copy_openblas() -> list[str]:
    features = Path("/proc/cpuinfo").read_text().split()
    cores = [core for core, feature in CORES.items() if feature in features] or [""]
    for core in cores:
        shutil.copy(LIBRARIES / "openblas-serial" / "libopenblas.so.0", WORK / f"openblas{core}.so")
    return [f"{WORK}/openblas{core}.so@{core}" for core in cores]


def build_plainly(name: str, flags: str) -> str:
    folder = fresh(name)
    shell(f"make -s libnaive.so CC={CLANG} CFLAGS='{flags}'", folder)
    return str(folder / "libnaive.so")


def race(routine: str, size: int, field: dict[str, list[str]]) -> dict[str, float]:
    """The GFLOP/s of each entrant, which is that of the best of its builds."""
    if routine[1:].split(":")[0] in LEVEL_3 and size > LARGEST_FOR_PLAIN_LOOPS:
        field = {name: builds for name, builds in field.items() if name not in ("Polly", "-O3")}
    every = " ".join(build for builds in field.values() for build in builds)
    rates = iter(map(float, shell(f"taskset -c 0 ./race {routine} {size} {every}", WORK).split()))
    return {name: max(next(rates) for _ in builds) for name, builds in field.items()}


def passes_reference_test(routines: list[str], folder: Path) -> bool:
    """Whether some routines of one level and precision pass Debian's libblas-test."""
    names = [routine.split(":")[0].upper() for routine in routines]
    precision, level = routines[0][0], 3 if names[0][1:].lower() in LEVEL_3 else 2
    lines = (LIBRARIES / "blas" / f"{precision}blat{level}.in").read_text().splitlines()
    lines[8:10] = [str(len(REFERENCE_SIZES)), " ".join(map(str, REFERENCE_SIZES))]
    lines = [line if "NO TEST" not in line or line.split()[0] in names else f"{line[:7]}F"
             for line in lines]
    (folder / "tester.in").write_text("\n".join(lines) + "\n")
    shell(f"LD_PRELOAD=./libnaive.so LD_LIBRARY_PATH={LIBRARIES}/blas "
          f"{LIBRARIES}/blas/xblat{level}{precision} < tester.in", folder)
    report = (folder / f"{precision}blat{level}.out").read_text()
    return all(f"{name:6} PASSED THE {test}" in report for name in names
               for test in ("TESTS OF ERROR-EXITS", "COMPUTATIONAL TESTS"))


def mean_of(rows: list[dict[str, float]], name: str) -> float:
    return statistics.geometric_mean(row[name] for row in rows if name in row)


def lead(rows: list[dict[str, float]], rival: str) -> float:
    return statistics.geometric_mean(row["hone"] / row[rival] for row in rows)


def measure_routines(routines: list[str], flags: str, budget: str, sizes: list[int]) -> None:
    shell(f"{CLANG} -O2 {ROOT}/bench/loops/race.c -o race -ldl", WORK)
    rivals = {"OpenBLAS": copy_openblas(), "BLIS": [f"{LIBRARIES}/blis-serial/libblas.so.3"],
              "ATLAS": [f"{LIBRARIES}/atlas/libblas.so.3"],
              "Polly": [build_plainly("polly", f"{flags} {POLLY['polly']}")],
              "-O3": [build_plainly("plain", flags)]}
    print(f"GFLOP/s with {flags}, as geometric means over sizes. Polly and -O3 run level 3 only up "
          f"to {LARGEST_FOR_PLAIN_LOOPS}.\n\n"
          f"{'':10}{f'n from {sizes[0]} to {sizes[-1]}':<71}n up to 32\n"
          f"{'':10}{''.join(f'{name:>9}' for name in ['hone', *RIVALS])}{'ratio':>8}{'least':>7}"
          f"{'hone':>9}{'OpenBLAS':>9}{'ratio':>8}")
    leads: dict[str, list[float]] = {"large": [], "small": [], "ATLAS": []}
    for routine in routines:
        folder = fresh(routine.replace(":", "-"))
        tune(folder, f"./train {routine}", budget, f"make -s CFLAGS='{flags}'")
        assert passes_reference_test([routine], folder), f"see {folder}"
        field = {"hone": [str(folder / "libnaive.so")], **rivals}
        large, small = ([race(routine, size, field) for size in each] for each in (sizes, SMALL))
        leads["large"].append(lead(large, "OpenBLAS"))
        leads["small"].append(lead(small, "OpenBLAS"))
        leads["ATLAS"] += [lead(large, "ATLAS")] if routine[1:].split(":")[0] in LEVEL_3 else []
        print(f"{routine:10}{''.join(f'{mean_of(large, name):9.1f}' for name in field)}"
              f"{leads['large'][-1]:8.2f}{min(lead([row], 'OpenBLAS') for row in large):7.2f}"
              f"{mean_of(small, 'hone'):9.1f}{mean_of(small, 'OpenBLAS'):9.1f}"
              f"{leads['small'][-1]:8.2f}", flush=True)
    print(f"\nOver OpenBLAS: {statistics.geometric_mean(leads['large']):.2f}x on large sizes, "
          f"at least {min(leads['large']):.2f}x; "
          f"{statistics.geometric_mean(leads['small']):.2f}x on small ones.")
    if leads["ATLAS"]:
        print(f"Over ATLAS, level 3: {statistics.geometric_mean(leads['ATLAS']):.2f}x.")


def measure_kernels(kernels: list[str], flags: str, budget: str, sizes: list[int]) -> None:
    source = ROOT / "bench" / "loops" / "kernels.c"
    shell(f"{CLANG} -O2 {source.with_name('run_kernel.c')} -o run_kernel -ldl -lm", WORK)
    rivals = {**POLLY, "plain": ""}
    for name, more in rivals.items():
        shell(f"{CLANG} {flags} {more} -fPIC -c {source} && "
              f"{CLANG} -shared kernels.o -o {name}.so -lm", WORK)
    print(f"\nMilliseconds with {flags}, as geometric means over n = {sizes}.\n\n"
          f"{'':12}{'hone':>9}{'Polly':>9}{'-O3':>9}{'ratio':>8}")
    ratios = []
    for kernel in kernels:
        folder = WORK / kernel
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        shutil.copy(source, folder)
        (folder / "Makefile").write_text(f"CFLAGS = {flags} -fPIC\nkernels.so: kernels.o\n"
                                         "\t$(CC) -shared -o $@ $^ -lm\n")
        tune(folder, f"../run_kernel {kernel} {TRAINING_SIZE} 0 ./kernels.so", budget, "make -s")
        builds = " ".join([f"{kernel}/kernels.so", *(f"./{name}.so" for name in rivals)])
        runs = [f"taskset -c 0 ./run_kernel {kernel} {size} 3 {builds}" for size in sizes]
        rows = [[float(word) for word in shell(run, WORK).split()] for run in runs]
        ours, polly, plain = (1e3 * statistics.geometric_mean(column) for column in
                              zip(*((row[0], min(row[1:-1]), row[-1]) for row in rows)))
        ratios.append(statistics.geometric_mean(min(row[1:]) / row[0] for row in rows))
        print(f"{kernel:12}{ours:9.1f}{polly:9.1f}{plain:9.1f}{ratios[-1]:8.2f}", flush=True)
    print(f"\nOver the better of Polly and -O3: {statistics.geometric_mean(ratios):.2f}x.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--routines", nargs="*", default=ROUTINES, help="such as dtrsm:RUT")
    parser.add_argument("--kernels", nargs="*", choices=KERNELS, default=KERNELS)
    parser.add_argument("--budget", default="60s", help="for each")
    parser.add_argument("--exact", action="store_true", help="without reassociation")
    parser.add_argument("--short", action="store_true", help="on fewer sizes")
    options = parser.parse_args()
    WORK.mkdir(parents=True, exist_ok=True)
    flags = EXACT if options.exact else FAST
    if options.routines:
        measure_routines(options.routines, flags, options.budget,
                         LARGE[:6:2] if options.short else LARGE)
    if options.kernels:
        measure_kernels(options.kernels, flags, options.budget,
                        KERNEL_SIZES[:1] if options.short else KERNEL_SIZES)


if __name__ == "__main__":
    main()
