"""Inputs for the speed benchmark. Each function makes one for training or another for the test."""

import math
import random
import struct

import debian

WORDS = ("alpha buffer cache daemon engine filter gateway host index journal kernel listener "
         "mirror node offset policy queue replica socket token upstream volume worker zone").split()
IMAGE_WIDTH, IMAGE_HEIGHT = 1200, 900


def text(is_test: bool) -> bytes:
    """The source code and manuals of some packages."""
    packages = ["libsndfile", "cjson"] if is_test else ["lua5.4", "bzip2", "zlib"]
    files = sorted(path for package in packages for path in debian.source(package).rglob("*")
                   if path.suffix in (".c", ".h", ".html", ".md", ".txt", ".xml"))
    return b"".join(path.read_bytes() for path in files)[:3 << 20]


def speech(is_test: bool) -> bytes:
    """Three minutes of 16-bit samples at 8 kHz: buzzes, hisses and pauses through a resonance."""
    draw = random.Random(int(is_test))
    samples: list[int] = []
    last, before = 0.0, 0.0
    while len(samples) < 180 * 8000:
        period = draw.randint(30, 55) if is_test else draw.randint(55, 100)
        buzz, hiss = draw.choice([(3000, 30), (1500, 60), (0, 300), (0, 8)])
        feedback = 1.9 * math.cos(draw.uniform(0.2, 1.5))
        for time in range(draw.randint(500, 2000)):
            source = buzz * (time % period == 0) + draw.gauss(0, hiss)
            last, before = source + feedback * last - 0.9 * before, last
            samples.append(max(-32768, min(32767, round(last))))
    return struct.pack(f"<{len(samples)}h", *samples)


def image(is_test: bool) -> bytes:
    """Raw RGB: smooth waves with grain, under flat rectangles."""
    draw = random.Random(int(is_test))
    waves = [(draw.uniform(0.002, 0.03), draw.uniform(0.002, 0.03)) for _ in range(3)]
    grain = 4 if is_test else 7
    pixels = bytearray(
        round(128 + 110 * math.sin(x * across + 2 * math.cos(y * down)) + draw.uniform(0, grain))
        for y in range(IMAGE_HEIGHT) for x in range(IMAGE_WIDTH) for across, down in waves)
    for _ in range(60 if is_test else 25):
        x, y = draw.randrange(IMAGE_WIDTH - 200), draw.randrange(IMAGE_HEIGHT - 200)
        stripe = draw.randbytes(3) * draw.randint(10, 200)
        for row in range(y, y + draw.randint(10, 200)):
            start = 3 * (row * IMAGE_WIDTH + x)
            pixels[start:start + len(stripe)] = stripe
    return bytes(pixels)


def yaml(is_test: bool) -> bytes:
    """Many documents of nested mappings and lists, in a different mix of styles."""
    draw = random.Random(int(is_test))

    def phrase() -> str:
        return " ".join(draw.choices(WORDS, k=draw.randint(1, 9 if is_test else 4)))

    def value(indent: str) -> str:
        inner = indent + "  "
        kinds = ["number", "plain", "quoted", "flow", "block", "list", "mapping"]
        weights = [2, 4, 3, 1, 1, 1, 2] if is_test else [8, 8, 2, 4, 1, 4, 4]
        kind = draw.choices(kinds, weights)[0] if len(indent) < 8 else "plain"
        if kind == "list":
            return "".join(f"\n{inner}-{value(inner)}" for _ in range(draw.randint(1, 6)))
        if kind == "mapping":
            return mapping(inner)
        return {"number": f" {draw.randrange(100000)}", "plain": f" {phrase()}",
                "quoted": f' "{phrase()}\\n"', "flow": f" [{', '.join(phrase().split())}]",
                "block": f" |\n{inner}{phrase()}\n{inner}{phrase()}"}[kind]

    def mapping(indent: str) -> str:
        keys = draw.sample(WORDS, draw.randint(2, 7))
        return "".join(f"\n{indent}{key}:{value(indent)}" for key in keys)

    documents: list[str] = []
    while sum(len(document) for document in documents) < 3 << 20:
        documents.append("".join(f"---{mapping('')}\n" for _ in range(100)))
    return "".join(documents).encode()
