#!/usr/bin/env python3
"""Writes a program that compares the cases of some seeds with their serial twins.

The program checks the seeds that are its arguments, or all. Its name, such as cases.cpp or
cases.f90, gives its language, and it takes only the cases of that language.
"""

import argparse
import itertools
import sys
from pathlib import Path

sys.dont_write_bytecode = True
from families import FAMILIES, families_argument  # noqa: E402
from program import write_program  # noqa: E402
from seeds import make, seeds  # noqa: E402


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--families", type=families_argument, default=list(FAMILIES))
    parser.add_argument("--first", type=int, default=0, help="the number of the first seeds")
    parser.add_argument("--count", type=int, default=1, help="the seeds to try of each family")
    parser.add_argument("-O", dest="level", default="2", help="the level for the test harness")
    options = parser.parse_args()
    chosen = itertools.islice(seeds(options.families, options.first),
                              options.count * len(options.families))
    cases = {seed: case for seed in chosen if (case := make(seed)).suffix == options.output.suffix}
    if not cases:
        parser.error(f"none of these seeds gives a case for a {options.output.suffix} file")
    write_program(options.output, cases, f"flags: -O{options.level} -w")


if __name__ == "__main__":
    main()
