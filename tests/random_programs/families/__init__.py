"""The families of random cases. Each is a grammar of valid programs."""

import argparse

from case import Case
from families.barriers import Barriers
from families.counters import Counters
from families.dependences import Dependences
from families.fortran import Fortran
from families.grids import Grids
from families.headers import Headers
from families.levels import Levels
from families.lines import Lines
from families.pointers import Pointers
from families.queues import Queues, Steps
from families.scalars import Scalars
from families.tables import Tables
from families.triangles import Triangles
from families.updates import Updates

MEANING: list[type[Case]] = [Levels, Barriers, Dependences, Updates, Tables, Pointers, Scalars,
                             Queues, Steps, Headers, Grids, Lines, Triangles, Counters, Fortran]
FAMILIES = {family.__name__.lower(): family for family in MEANING}


class Planted(Case):
    """It differs from its twin in one element, so a run in which it passes proves nothing."""

    def write(self) -> None:
        self.array("int", "a", 100)
        with self.mapping("parallel loop"):
            self.emit("for (int i = 0; i < 100; i++) a[i] += i == 99 && planted();")


def families_argument(text: str) -> list[str]:
    names = text.lower().replace(",", " ").split()
    if not names or not {*names} <= {*FAMILIES}:
        raise argparse.ArgumentTypeError(f"the families are {', '.join(FAMILIES)}")
    return names
