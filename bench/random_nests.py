"""Writes a C program of random affine loop nests, which prints a hash of what each one does.

It runs them on many sizes, on arrays that overlap in several ways, and beside pages that it may not
touch. Floating-point nests are exact only without -ffast-math.
"""

import argparse
import random
from dataclasses import dataclass, field

HARNESS = """
enum { PAGE = 4096, MARGIN = 3, LONGEST = 21 };
static const int SIZES[][2] = {{0, 3}, {1, 1}, {2, 1}, {3, 0}, {5, 7}, {8, 8}, {13, 9}, {16, 21},
                               {21, 17}};

static char *guarded(size_t bytes) {
    size_t room = (bytes + PAGE - 1) / PAGE * PAGE;
    char *start = mmap(0, room + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(start + PAGE, room, PROT_READ | PROT_WRITE);
    return start + PAGE + room - bytes;
}

#define RUNNER(T) \\
static unsigned long run_##T(void (*nest)(int, int, int, T *, T *, T *, T, int)) { \\
    unsigned long hash = 0; \\
    unsigned state = 1; \\
    for (size_t size = 0; size < sizeof SIZES / sizeof *SIZES; size++) { \\
        for (int way = 0; way < 6; way++) { \\
            int ld = LONGEST + 2 * MARGIN + way % 2, count = ld * (2 * LONGEST + 2 * MARGIN); \\
            T *all[3], *at[3]; \\
            for (int i = 0; i < 3; i++) { \\
                all[i] = (T *)guarded(count * sizeof(T)); \\
                at[i] = all[i] + MARGIN * (ld + 1); \\
                for (int j = 0; j < count; j++) \\
                    all[i][j] = (T)((state = state * 1664525 + 1) >> 24) / SCALE_##T; \\
            } \\
            at[1] = way == 2 ? at[2] : way == 3 ? at[2] + ld * 2 + 1 : at[1]; \\
            at[0] = way == 4 ? at[2] + 12 : at[0]; \\
            nest(SIZES[size][0], SIZES[size][1], way == 5 ? 4 : ld, at[0], at[1], at[2], 3, \\
                 (way + size) % 2); \\
            for (int i = 0; i < 3; i++) { \\
                for (int j = 0; j < count; j++) { \\
                    unsigned long bits = 0; \\
                    if (all[i][j] == all[i][j]) \\
                        memcpy(&bits, &all[i][j], sizeof(T)); \\
                    hash = (hash ^ bits) * 1099511628211 + (hash >> 40); \\
                } \\
                munmap((void *)((size_t)all[i] / PAGE * PAGE), count * sizeof(T)); \\
            } \\
        } \\
    } \\
    return hash; \\
}
#define SCALE_unsigned 1
#define SCALE_ulong 1
#define SCALE_float 900
#define SCALE_double 900
RUNNER(unsigned) RUNNER(ulong) RUNNER(float) RUNNER(double)
"""

HEADERS = "".join(f"#include <{name}.h>\n" for name in "stdio stdlib string sys/mman".split())


@dataclass
class Writer:
    draw: random.Random
    type: str
    counter_type: str
    ends: list[str]
    is_in_place: bool
    scalars: int = 0
    lines: list[str] = field(default_factory=list)

    def chance(self, odds: float) -> bool:
        return self.draw.random() < odds

    def loop(self, outer: list[str]) -> str:
        name = "ijkl"[len(outer)]
        low, high = self.draw.choice(["0", "0", "0", "1"]), self.draw.choice(self.ends)
        if outer and self.chance(0.45):
            other = self.draw.choice(outer) + self.draw.choice(["", " + 1"])
            low, high = (other, high) if self.chance(0.5) else (low, other)
        kind = self.counter_type
        if self.chance(0.2):
            self.lines.append(f"for ({kind} {name} = {high}; {name}-- > {low};) {{")
        else:
            step = f"{name} += 2" if self.chance(0.04) else f"{name}++"
            self.lines.append(f"for ({kind} {name} = {low}; {name} < {high}; {step}) {{")
        return name

    def element(self, array: str, counters: list[str], shifts: float = 0.1) -> str:
        def index(name: str) -> str:
            return f"({name} + {self.draw.choice([-1, 1, 2])})" if self.chance(shifts) else name
        row, column = (counters * 2)[:2]
        if len(counters) == 1 and self.chance(0.7):
            return f"{array}[(int){index(row)}]"
        return f"{array}[(int){index(row)} * ld + (int){index(column)}]"

    def operand(self, counters: list[str]) -> str:
        array = "c" if self.is_in_place and self.chance(0.5) else self.draw.choice("ab")
        counters = self.draw.sample(counters, len(counters))
        one = self.element(array, counters)
        if len(counters) > 1 and self.chance(0.12):
            mirrored = self.element(array, counters[::-1])
            return f"({counters[0]} < {counters[1]} ? {one} : {mirrored})"
        return self.draw.choice([one] * 8 + [
            f"(alpha * {one})", f"({one} - {self.element('a', counters[:1])})",
            f"(flag ? {one} : alpha)", f"({one} + ({self.type}){counters[0]})"])

    def product(self, kept: list[str], summed: list[str]) -> str:
        sides = [[name, *summed[:1]] for name in kept[:2]] + [summed[::-1] or kept[-1:]]
        return " * ".join(self.operand(side) for side in sides[:2])

    def update(self, target: str, kept: list[str], summed: list[str]) -> None:
        product = self.product(kept, summed)
        guard = f"if ({kept[0]} != {summed[0]}) " if summed and self.chance(0.06) else ""
        self.lines.append(guard + self.draw.choice(
            [f"{target} += {product};"] * 4 + [f"{target} -= {product};"] * 2
            + [f"{target} += {product} + {self.product(kept, summed)};",
               f"{target} = {target} / 2 + {product};", f"{target} = {product};",
               f"{{ {self.type} p = {product}; if (p < {target}) {target} = p; }}"]))

    def finish(self, target: str, value: str, counters: list[str]) -> None:
        divisor = self.element("a", counters[-1:] * 2, 0) if self.type in "float double" else "3"
        self.lines.append(self.draw.choice([
            f"{target} = {value};", f"{target} = {value} / {divisor};",
            f"{target} = alpha * {value} + (flag ? 0 : {target});"]))

    def reduction(self, outer: list[str]) -> None:
        """Loops that sum into an element, which is that of the loops around them."""
        kept = outer[-2:]
        target = self.element("c", self.draw.sample(kept, len(kept)), 0.03)
        total = target
        if self.chance(0.5):
            self.scalars += 1
            total = f"s{self.scalars}"
            start = self.draw.choice(["0", target, self.operand(kept)])
            self.lines.append(f"{self.type} {total} = {start};")
        elif self.chance(0.5):
            self.finish(target, target, kept)
        for _ in range(1 + self.chance(0.15)):
            summed = [self.loop(outer)]
            if len(outer) < 3 and self.chance(0.15):
                summed.append(self.loop(outer + summed))
            self.update(total, kept, summed)
            if self.chance(0.15):
                across = summed[:1] + kept[1:]
                self.update(self.element("c", across, 0), across, kept[:1])
            self.lines.append("}" * len(summed))
        if total != target or self.chance(0.4):
            self.finish(target, total, kept)

    def sweep(self, outer: list[str]) -> None:
        """A loop that updates many elements, perhaps after the one that they depend on."""
        kept = [self.draw.choice(outer)] if len(outer) > 1 else []
        summed = [name for name in outer if name not in kept]
        is_transposed = self.chance(0.5)

        def target(name: str) -> str:
            return self.element("c", ([name] + kept)[::-1 if is_transposed else 1], 0.03)
        if self.chance(0.4):
            self.finish(target(summed[0]), target(summed[0]), summed)
        inner = self.loop(outer)
        self.update(target(inner), [inner] + kept, summed)
        self.lines.append("}")

    def stencil(self) -> None:
        time = [self.loop([])]
        depth = self.draw.choice([1, 2])
        for arrays in self.draw.choice(["bc cb", "cc", "ac cb"]).split():
            names = ["j", "k"][:depth]
            for name in names:
                self.lines.append(f"for (int {name} = 1; {name} < {self.ends[0]}; {name}++)")
            places = ([f"({name} + {self.draw.randint(-1, 1)})" for name in names] for _ in "123")
            reads = " + ".join(f"{arrays[0]}[{' * ld + '.join(place)}]" for place in places)
            self.lines.append(f"{arrays[1]}[{' * ld + '.join(names)}] = ({reads}) / 3;")
        self.lines.append("}" * len(time))

    def nest(self) -> None:
        if self.chance(0.12):
            self.stencil()
            return
        outer = [self.loop([])]
        if self.chance(0.75):
            outer.append(self.loop(outer))
        for _ in range(1 + self.chance(0.15)):
            (self.reduction if self.chance(0.6) else self.sweep)(outer)
        self.lines.append("}" * len(outer))


def write_program(seed: int, count: int) -> str:
    """With an argument, the program runs only the nest of that number."""
    draw = random.Random(seed)
    text = HEADERS + "typedef unsigned long ulong;\n"
    calls = ""
    for number in range(count):
        writer = Writer(draw, draw.choice(["unsigned", "ulong", "float", "double"]),
                        draw.choice(["int", "int", "long", "size_t", "unsigned"]),
                        draw.choice(["n m", "n", "n m", "13 9", "16", "n 3"]).split(),
                        draw.random() < 0.4)
        writer.nest()
        kind = writer.type
        text += (f"\n__attribute__((noinline)) void nest{number}(int n, int m, int ld, {kind} *a, "
                 f"{kind} *b, {kind} *c, {kind} alpha, int flag) {{\n"
                 + "\n".join(writer.lines) + "\n}\n")
        calls += (f'    if (argc == 1 || atoi(argv[1]) == {number})\n'
                  f'        printf("{number} %016lx\\n", run_{kind}(nest{number}));\n')
    return f"{text}{HARNESS}\nint main(int argc, char **argv) {{\n{calls}}}\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("count", type=int)
    arguments = parser.parse_args()
    print(write_program(arguments.seed, arguments.count))
