"""What the kinds of random nest share: the source being written, and the dice."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


class Nest:
    """One function, `void (Run *run)`, whose result is the same with its directives removed."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.random = random.Random(number)
        self.before: list[str] = []  # host code
        self.lines: list[str] = []
        self.after: list[str] = []  # host code
        self.depth = 1
        self.names = 0
        self.cells = 1
        self.cell_type = "u32"

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, choices: Sequence[T]) -> T:
        return self.random.choice(choices)

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def emit(self, line: str) -> None:
        self.lines.append(line if line.startswith("#") else "  " * self.depth + line)

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        self.emit(f"{head} {{".lstrip())
        self.depth += 1
        yield
        self.depth -= 1
        self.emit("}")

    def run_time_count(self, most: int) -> str:
        count = self.name("n")
        self.before.append(f"int {count} = trips(run, {most}, {self.random.randrange(1000)});")
        return count

    def keep(self, value: str) -> None:
        """Compares a host value with that of the serial twin."""
        self.after.append(f"run->results[{len(self.after)} % RESULTS] += {value};")

    def combine(self, terms: list[str]) -> str:
        """A u32 expression of the u32 `terms`."""
        value = terms[0]
        for term in terms[1:]:
            value = self.pick([f"({value} + {term})", f"({value} ^ {term})",
                               f"({value} * {self.pick([3, 5, 17])}u - {term})"])
        return value

    def source(self) -> str:
        lines = [*("  " + line for line in self.before), *self.lines,
                 *("  " + line for line in self.after)]
        offloaded = "\n".join(lines)
        serial = "\n".join(line for line in lines if not line.startswith("#"))
        return (f"static void offloaded_{self.number}(Run *run) {{\n{offloaded}\n}}\n\n"
                f"static void serial_{self.number}(Run *run) {{\n"
                f"{serial.replace('total(', 'total_serial(')}\n}}\n")

    def entry(self) -> str:
        return (f"{{{self.number}, offloaded_{self.number}, serial_{self.number}, {self.cells}, "
                f"sizeof({self.cell_type}), {int(self.cell_type == 'double')}}}")
