"""A seed, such as `updates:17`, names a case: its family, and a number for the dice."""

import itertools
from collections.abc import Iterator, Sequence

from case import Case
from dice import Dice, Tape
from families import FAMILIES, Planted
from families.fortran import PlantedFortran

MUST_FAIL = {"planted:0": Planted, "planted_fortran:0": PlantedFortran}


def make(seed: str, tape: Tape | None = None) -> Case:
    """The case of a seed, or the one that its family writes from other choices."""
    return (MUST_FAIL.get(seed) or FAMILIES[seed.partition(":")[0]])(Dice(tape or seed))


def level(seed: str) -> str:
    """It depends on the seed alone, so that a case is compiled alike in any company."""
    return ["-O2", "-O0", "-O2", "-O3"][int(seed.partition(":")[2]) % 4]


def seeds(families: Sequence[str], first: int) -> Iterator[str]:
    return (f"{family}:{number}" for number in itertools.count(first) for family in families)
