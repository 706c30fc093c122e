#!/usr/bin/env python3
"""Writes a C program that compares random loop nests with their serial twins.

A nest's number is its seed, so `generate.py 137 1` writes nest 137 alone. The program checks the
nests named as its arguments, or all.
"""

import argparse
import sys
from pathlib import Path

sys.dont_write_bytecode = True
from kernels_nest import KernelsNest  # noqa: E402
from parallel_nest import ParallelNest  # noqa: E402
from passes_nest import PassesNest  # noqa: E402

KINDS = [KernelsNest, ParallelNest, ParallelNest, KernelsNest, ParallelNest, PassesNest]


def program(first: int, count: int) -> str:
    nests = [KINDS[number % len(KINDS)](number) for number in range(first, first + count)]
    entries = "".join(f"    {nest.entry()},\n" for nest in nests)
    return "\n".join([
        f"// flags: -O{[2, 0, 3][first // count % 3]} -Wno-sign-compare",
        Path(__file__).with_name("prelude.h").read_text(),
        *(nest.source() for nest in nests),
        f"static const Nest nests[] = {{\n{entries}}};\n",
        f"int main(int argc, char **argv) {{ return check_nests(nests, {count}, argc, argv); }}\n"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("-o", dest="output", type=argparse.FileType("w"), default=sys.stdout)
    options = parser.parse_args()
    options.output.write(program(options.first, options.count))
