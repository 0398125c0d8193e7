"""The ten programs of "Searching for Compilation Sequences" (its table 2), and their inputs.

Each runs as `./program < train` or `./program < test`, briefly enough to try thousands of builds.
"""

import math
import random
import struct
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import debian
from platforms import CLANG, ROOT

SOURCES = Path(__file__).resolve().parent / "papers"
SAMPLE_RATE = 8000
LOUDNESS = {"v": 1, "s": 0.08, " ": 0.001}
ADPCM_SAMPLES = 3200
G721_SAMPLES = 128

Inputs = tuple[bytes, bytes]  # Train, then test.


@dataclass(frozen=True)
class Program:
    paper_name: str
    is_fortran: bool
    arguments: Callable[[], list[str]]
    inputs: Callable[[], Inputs]

    def prepare(self, folder: Path) -> list[str]:
        """Writes `train` and `test` into the folder and returns the compiler's arguments."""
        folder.mkdir(parents=True, exist_ok=True)
        train, test = self.inputs()
        (folder / "train").write_bytes(train)
        (folder / "test").write_bytes(test)
        return self.arguments()

    def build(self, folder: Path) -> list[str]:
        """Prepares the folder, and returns the command that builds `program` there."""
        driver = ROOT / "build" / "bin" / ("hone-fc" if self.is_fortran else "hone-cc")
        return [str(driver), "-O2", *self.prepare(folder), "-o", "program"]


def _own(name: str) -> Callable[[], list[str]]:
    return lambda: [str(SOURCES / name)]


def _g721(*flags: str) -> list[str]:
    codec = debian.source("libsndfile") / "src" / "G72x"
    # g72x.c names the G.723 codecs, which never run here. Renaming them saves compiling three
    # more files under every sequence.
    unused = [f"-Dg723_{rate}_{role}=g721_{role}"
              for rate in (16, 24, 40) for role in ("encoder", "decoder")]
    return [str(SOURCES / "g721.c"), str(codec / "g721.c"), str(codec / "g72x.c"), *unused, *flags]


def _lines(*rows: Iterable[float]) -> bytes:
    """Rounds, so that the last digit of the host's sine does not reach the input."""
    return "".join(" ".join(f"{value:.9g}" for value in row) + "\n" for row in rows).encode()


def _resonate(signal: list[float], frequency: float) -> list[float]:
    radius = 0.975  # A formant about 65 Hz wide.
    feedback = 2 * radius * math.cos(2 * math.pi * frequency / SAMPLE_RATE)
    output = [0.0, 0.0]
    for value in signal:
        output.append(value + feedback * output[-1] - radius * radius * output[-2])
    return output[2:]


def _speech(seed: int, count: int, pitch: int, peak: int, sounds: str) -> bytes:
    """A sawtooth through two formants for a vowel (v), noise for a hiss (s), faint in a gap."""
    rng = random.Random(seed)
    length = count // len(sounds)
    samples: list[int] = []
    for sound in sounds:
        signal = [rng.uniform(-1, 1) for _ in range(length)]
        if sound == "v":
            period = round(SAMPLE_RATE / pitch * rng.uniform(0.9, 1.1))
            signal = [i / period % 1 - 0.5 + 0.02 * noise for i, noise in enumerate(signal)]
            signal = _resonate(_resonate(signal, rng.uniform(300, 700)), rng.uniform(900, 1800))
        gain = peak * LOUDNESS[sound] / max(abs(value) for value in signal)
        samples += [round(gain * value * math.sin(math.pi * (i + 0.5) / length) ** 0.5)
                    for i, value in enumerate(signal)]
    return struct.pack(f"={len(samples)}h", *samples)


def _adpcm_audio() -> Inputs:
    return (_speech(1, ADPCM_SAMPLES, 110, 12000, "vvsv vvs"),
            _speech(2, ADPCM_SAMPLES, 220, 30000, "sv v sv "))


def _g721_audio() -> Inputs:
    return _speech(3, G721_SAMPLES, 110, 6000, "v"), _speech(4, G721_SAMPLES, 220, 16000, "sv")


def _encoded(name: str) -> Inputs:
    """What an encoder makes of its own inputs."""
    encoder = PROGRAMS[name]
    with tempfile.TemporaryDirectory() as folder:
        binary = Path(folder) / "encoder"
        subprocess.run([CLANG, *encoder.arguments(), "-o", binary], check=True)
        train, test = (subprocess.check_output([binary], input=audio) for audio in encoder.inputs())
    return train, test


def _matrices() -> Inputs:
    """A nearly square matrix of full rank; a tall one with graded columns, the first of zeros."""
    rng = random.Random(5)
    square = [[rng.uniform(-1, 1) for _ in range(11)] for _ in range(10)]
    tall = [[rng.uniform(-1, 1) * j ** 3 for _ in range(18)] for j in range(8)]
    return _lines([11, 10], *square), _lines([18, 8], *tall)


def _mesh(m: int, n: int, sweeps: int, factor: float,
          place: Callable[[float, float], tuple[float, float]]) -> bytes:
    points = [place(i / (m - 1), j / (n - 1)) for j in range(n) for i in range(m)]
    return _lines([m, n, sweeps, 1e-12, factor], (x for x, _ in points), (y for _, y in points))


def _meshes() -> Inputs:
    def channel_with_bump(s: float, t: float) -> tuple[float, float]:
        return 3 * s, t * t + 0.4 * (1 - t * t) * math.sin(math.pi * s) ** 2

    def bend(s: float, t: float) -> tuple[float, float]:
        return (1 + s) * math.cos(math.pi * t), (1 + 2 * s) * math.sin(math.pi * t)

    return _mesh(14, 10, 4, 0.95, channel_with_bump), _mesh(7, 14, 6, 0.9, bend)


def _molecule(seed: int, count: int, reach: float) -> bytes:
    rng = random.Random(seed)
    return _lines([count], *([*(rng.uniform(-reach, reach) for _ in "xyz"), rng.uniform(0.4, 2),
                              *(rng.uniform(-1, 1) for _ in "sxyz"), 1 + atom]
                             for atom in range(count)))


PROGRAMS: dict[str, Program] = {
    "fmin": Program("fmin", True, _own("fmin.f90"),
                    lambda: (b"0.1 4 1e-7\n", b"-20 -0.5 1e-5\n")),
    "zeroin": Program("zeroin", True, _own("zeroin.f90"),
                      lambda: (b"1 4 1e-12\n", b"-12 0 1e-9\n")),
    "svd": Program("svd", True, _own("svd.f90"), _matrices),
    "adpcm-c": Program("adpcm-c", False, _own("adpcm_encode.c"), _adpcm_audio),
    "adpcm-d": Program("adpcm-d", False, _own("adpcm_decode.c"), lambda: _encoded("adpcm-c")),
    "g721-e": Program("g721-e", False, _g721, _g721_audio),
    "g721-d": Program("g721-d", False, lambda: _g721("-DDECODE"), lambda: _encoded("g721-e")),
    "sieve": Program("nsieve", False, _own("sieve.c"),
                     lambda: (b"8000\n", b"100\n3000\n541\n1000\n2500\n")),
    "mesh": Program("tomcatv", True, _own("mesh.f90"), _meshes),
    "integrals": Program("fpppp", True, _own("integrals.f90"),
                         lambda: (_molecule(6, 4, 1), _molecule(7, 5, 3))),
}
