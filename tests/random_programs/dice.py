"""Random choices that are recorded, so that a case can be made again with simpler ones.

Whatever the choices are, a family writes a valid program. So the shrinker edits the choices and
never the text, and cannot introduce a race or undefined behaviour. The choice 0 is the simplest.
"""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

ITEM = "item"


@dataclass(eq=False)
class Tape:
    """The choices of one part of a program. An edit of a part leaves the others as they were."""

    label: str = ""
    choices: list[int] = field(default_factory=list)
    parts: list["Tape"] = field(default_factory=list)

    def walk(self) -> Iterator["Tape"]:
        yield self
        for part in self.parts:
            yield from part.walk()


class Dice:
    """Draws from a seed, or replays a tape. `tape` records what was really chosen."""

    def __init__(self, source: str | Tape) -> None:
        self.random = random.Random(source) if isinstance(source, str) else None
        self.script = source if isinstance(source, Tape) else Tape()
        self.tape = Tape()

    def choose(self, count: int, drawn: int) -> int:
        position = len(self.tape.choices)
        if position < len(self.script.choices):
            drawn = self.script.choices[position] % count
        self.tape.choices.append(drawn)
        return drawn

    def below(self, count: int) -> int:
        return self.choose(count, self.random.randrange(count) if self.random else 0)

    def chance(self, probability: float) -> bool:
        drawn = self.random is not None and self.random.random() < probability
        return self.choose(2, drawn) == 1 and probability > 0

    @contextmanager
    def part(self, label: str) -> Iterator[None]:
        script, tape = self.script, self.tape
        earlier = sum(part.label == label for part in tape.parts)
        scripts = [part for part in script.parts if part.label == label][earlier:]
        self.script, self.tape = scripts[0] if scripts else Tape(), Tape(label)
        tape.parts.append(self.tape)
        yield
        self.script, self.tape = script, tape

    def several(self, least: int, most: int) -> Iterator[int]:
        """Counts the items of a list, each of which the shrinker may drop."""
        with self.part("list"):
            count = self.random.randint(least, most) if self.random else len(self.script.parts)
            for index in range(min(max(count, least), most)):
                with self.part(ITEM):
                    yield index
