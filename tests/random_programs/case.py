"""What the families of random cases share: the source being written, and the dice."""

import functools
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from dice import Dice

T = TypeVar("T")
Method = TypeVar("Method", bound=Callable[..., Any])

UNSIGNED = ["u32", "u64", "u8", "u16"]
SIGNED = ["int", "long", "signed char", "short"]
REAL = ["float", "double"]
TYPES = ["int", *REAL * 4, *SIGNED, *UNSIGNED]
REGION = re.compile(r"^(#pragma | *!\$)acc (parallel|kernels|serial)\b|\bforall\(", re.MULTILINE)


def part(method: Method) -> Method:
    """Gives each call of a method a part of the tape, which the shrinker can simplify alone."""
    @functools.wraps(method)
    def in_part(self: Any, *arguments: Any, **keywords: Any) -> Any:
        with self.dice.part(method.__name__):
            return method(self, *arguments, **keywords)
    return cast(Method, in_part)


def words(lines: Sequence[str]) -> set[str]:
    return set(re.findall(r"\w+", "\n".join(lines)))


class Case:
    """The body of a function `void (Run *run)` whose result is the same without its directives.

    A family is a subclass. Its `write` must give a valid program for any choices of the dice.
    """

    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.suffix = ".c"
        self.lines: list[str] = []
        self.depth = 1
        self.names = 0
        self.declarations: dict[str, tuple[str, str]] = {}  # host code before and after the lines
        self.clauses: dict[str, str] = {}  # the data clause that each array needs
        self.write()
        self.text = self.assemble()
        self.regions = len(REGION.findall(self.text))

    def write(self) -> None:
        raise NotImplementedError

    def chance(self, probability: float) -> bool:
        return self.dice.chance(probability)

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.dice.below(len(choices))]

    def several(self, least: int, most: int) -> Iterator[int]:
        return self.dice.several(least, most)

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def emit(self, line: str) -> None:
        if line:
            self.lines.append(line if line.startswith("#") else "  " * self.depth + line)

    def directive(self, *words: str) -> None:
        self.emit(" ".join(["#pragma acc", *filter(None, words)]))

    @contextmanager
    def block(self, head: str = "") -> Iterator[None]:
        self.emit(f"{head} {{".lstrip())
        self.depth += 1
        yield
        self.depth -= 1
        self.emit("}")

    def declare(self, name: str, before: str, after: str = "") -> str:
        """Adds host code around the case, which is left out if nothing uses `name`."""
        self.declarations[name] = before, after
        return name

    def scalar(self, kind: str, start: object, stem: str = "s") -> str:
        """A host variable whose last value is compared with that of the serial twin."""
        name = self.name(stem)
        return self.declare(name, f"{kind} {name} = {start};", f"KEEP({name});")

    def array(self, kind: str, name: str, size: object, most: int = 50, form: str = "") -> str:
        """An array of whole numbers up to `most` in size, which is compared afterwards."""
        self.clauses[name] = f"copy({name}[0:{size}])"
        if form == "static":
            return self.declare(name, f"static {kind} {name}[{size}]; FILL({name}, {most});",
                                f"KEEP_ALL({name});")
        return self.declare(name, f"ARRAY({kind}, {f'{form} {name}'.lstrip()}, {size}, {most});")

    @contextmanager
    def mapping(self, directive: str = "data") -> Iterator[None]:
        """Emits a directive with data clauses for the arrays that the code inside names."""
        first = len(self.lines)
        yield
        used = words(self.lines[first:])
        clauses = [clause for name, clause in self.clauses.items() if name in used]
        if clauses or directive != "data":
            self.lines.insert(first, " ".join(["#pragma acc", directive, *clauses]))

    def run_time_count(self, most: int, least: int = 0) -> str:
        count = self.name("n")
        value = f"trips(run, {most - least}, {self.dice.below(1000)})"
        return self.declare(count, f"int {count} = {f'{least} + ' * bool(least)}{value};")

    @part
    def count(self, most: int, least: int = 0) -> str:
        return self.run_time_count(most, least) if self.chance(0.7) else str(most)

    def flag(self) -> str:
        """A condition that is known only at run time."""
        name = self.name("flag")
        return self.declare(name, f"int {name} = run->round >> {self.pick([0, 1, 2])} & 1;")

    def combine(self, terms: list[str]) -> str:
        """A u32 expression of the u32 `terms`."""
        value = terms[0]
        for term in terms[1:]:
            value = self.pick([f"({value} + {term})", f"({value} ^ {term})",
                               f"({value} * {self.pick([3, 5, 17])}u - {term})"])
        return value

    def assemble(self) -> str:
        lines, used = self.lines[:], words(self.lines)
        for name, (before, after) in reversed(self.declarations.items()):
            if name in used:
                lines = [f"  {before}", *lines, *[f"  {after}"] * bool(after)]
                used |= words([before, after])
        return "\n".join(lines)
