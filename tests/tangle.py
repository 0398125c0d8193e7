"""Seeded C programs whose flow graphs are tangles of `goto`, with expressions that often repeat."""

import random

BLOCKS = 9
VARIABLES = "abcd"


def function(chance, name):
    def operand():
        return chance.choice([*VARIABLES, "p", "q", "3", "cells[i & 7]", "shared", "*alias", "i"])

    repeated = [chance.choice([f"({operand()} {chance.choice('+-*&^')} {operand()})",
                               f"({operand()} / (q | 1))",
                               f"(unsigned)(i * {chance.randint(2, 9)})",
                               f"(unsigned)wide[i + {chance.randint(300, 400)}]"])
                for _ in range(6)]

    def statement():
        value = f"{chance.choice(repeated)} + {chance.choice([*repeated, operand()])}"
        return chance.choice([f"{chance.choice(VARIABLES)} = {value};"] * 4 + [
            f"{chance.choice(VARIABLES)} = {chance.choice(VARIABLES)};", f"shared = {value};",
            f"cells[{operand()} & 7] = {value};", f"note({value});", "i += 2;", "i--;"])

    def label():
        return f"goto l{chance.randrange(BLOCKS)};"

    lines = [f"static unsigned {name}(unsigned p, unsigned q, unsigned *alias) {{",
             "unsigned a = p, b = 1, c = q, d = 1; int i = 0, fuel = 40;"]
    for block in range(BLOCKS):
        lines.append(f"l{block}:;")
        lines += [statement() for _ in range(chance.randrange(4))]
        lines.append("if (--fuel < 0) goto end;")
        lines.append(chance.choice([
            "", f"if ({chance.choice(repeated)} & 4) {label()}", f"if ({operand()} == 3) {label()}",
            f"switch ({operand()} & 3) {{ case 0: case 2: {label()} case 1: {label()} }}",
            f"for (int k = 0; k < (p & 3); k++) {{ {statement()} {statement()} }}"]))
    return "\n".join([*lines, label(), "end: return a * 7 + b * 5 + c * 3 + d + i; }"])


def program(seed, functions=4):
    chance = random.Random(seed)
    names = [f"f{number}" for number in range(functions)]
    return "\n".join([
        "#include <stdio.h>",
        "static unsigned shared, cells[8], trace; static short wide[1000];",
        "static void note(unsigned value) { trace = trace * 31 + value; shared++; }",
        *(function(chance, name) for name in names),
        "int main(void) { for (int i = 0; i < 1000; i++) wide[i] = i * i;",
        "for (unsigned n = 0; n < 12; n++) {",
        *(f"note({name}(n, n * n, n % 2 ? &shared : cells + n % 8));" for name in names),
        '} printf("%u %u\\n", trace, cells[3]); }\n'])
