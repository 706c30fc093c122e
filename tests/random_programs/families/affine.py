"""What the families that exercise the schedules share: arrays with affine subscripts.

Every value is a small whole number, so that sums are exact in any order and in any type.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from case import Case, part

HALO = 3


@dataclass
class Grid:
    """An array with a halo around each dimension, and `fields` scalars at each point."""

    name: str
    kind: str
    extents: list[str]
    fields: int
    has_rows: bool

    def at(self, subscripts: Sequence[str], field: int = 0) -> str:
        first = 1 if self.has_rows else 0
        offset = ""
        for extent, subscript in zip(self.extents[first:], subscripts[first:]):
            own = f"{subscript} + {HALO}"
            offset = f"({offset}) * ({extent} + {2 * HALO}) + {own}" if offset else own
        if self.fields > 1:
            offset = f"({offset}) * {self.fields} + {field}"
        row = f"[{subscripts[0]} + {HALO}]" if self.has_rows else ""
        return f"{self.name}{row}[{offset}]"


class Affine(Case):
    def begin(self) -> None:
        self.index = self.pick(["int", "int", "long", "u32", "u64"])
        self.most: dict[str, int] = {}
        self.rows: list[str] = []

    def extent(self, sizes: Sequence[int], least: int = 0) -> str:
        size = self.pick(sizes)
        name = self.count(size, least)
        self.most[name] = size
        return name

    @part
    def grid(self, extents: Sequence[str], may_have_fields: bool = True) -> Grid:
        kind = self.pick(["float", "double", "int", "float", "double", "short"])
        fields = self.pick([1, 1, 1, 1, 2, 3, 9]) if may_have_fields else 1
        row = fields
        for extent in extents[1:]:
            row *= self.most[extent] + 2 * HALO
        rows = self.most[extents[0]] + 2 * HALO
        name = self.array(kind, self.name("a"), rows * row, 9, self.pick(["", "", "__restrict"]))
        if len(extents) < 2 or not self.chance(0.12):
            return Grid(name, kind, list(extents), fields, False)
        table = self.name("rows")
        self.declare(table, f"{kind} *{table}[{rows}];")
        self.clauses[table] = f"create({table})"
        self.rows.append(f"for (int r = 0; r < {rows}; r++) {table}[r] = {name} + r * {row};")
        return Grid(table, kind, list(extents), fields, True)

    def set_rows(self, first: int) -> None:
        """Puts the lines from `first` on into a block that first fills the row pointers."""
        fills = [text for line in self.rows for text in ("#pragma acc serial", f"  {line}")]
        self.lines[first:] = ["  {", *fills, *self.lines[first:], "  }"]

    def header(self, variable: str, extent: str, may_fall: bool = True) -> str:
        if may_fall and self.index in ("int", "long") and self.chance(0.15):
            return f"for ({self.index} {variable} = {extent} - 1; {variable} >= 0; {variable}--)"
        return f"for ({self.index} {variable} = 0; {variable} < {extent}; {variable}++)"

    def shifted(self, variable: str, probability: float = 0.4) -> str:
        shift = self.pick([-1, 1, 2, -3, 3]) if self.chance(probability) else 0
        return f"{variable} {'+-'[shift < 0]} {abs(shift)}" if shift else variable

    def field(self, grid: Grid) -> int:
        return self.pick(range(grid.fields))

    def store(self, grid: Grid, subscripts: Sequence[str], value: str) -> None:
        fields = range(grid.fields) if self.chance(0.6) else [self.field(grid)]
        operator = self.pick(["=", "=", "+="])
        for field in fields:
            self.emit(f"{grid.at(subscripts, field)} {operator} low((long)({value}) + {field});")
