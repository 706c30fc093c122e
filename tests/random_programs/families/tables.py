"""Tables of a gang or a worker that carry values from one pass of a serial loop to later ones.

A table is a ring of rows. Pass k writes row k % rows, each element once. Its loops read rows of
any age that is still there, and elements of other lanes only where no lane is writing.
"""

from dataclasses import dataclass

from case import Case, part

TEAMS = {  # the outer loop, and the directives that it leaves to the loops of a pass
    "parallel loop gang": ["loop vector"] * 3 + ["loop worker", "loop worker vector", "loop", ""],
    "parallel loop gang worker": ["loop vector", "loop vector", "loop auto"],
    "parallel loop": ["loop", "loop seq", "loop auto", ""],
    "kernels loop independent": ["loop independent vector", "loop independent", ""],
}


@dataclass
class Table:
    name: str
    rows: int
    flat: bool
    filled: bool  # whether it has values before the first pass
    place: str = ""  # in the loop that writes it, the element of the iteration
    written: bool = False  # in this pass


class Tables(Case):
    def write(self) -> None:
        team = self.pick([*TEAMS, "parallel loop gang", "parallel loop gang"])
        self.inner = TEAMS[team]
        self.type = self.pick(["u32", "u32", "u64", "double", "float", "short"])
        self.most = self.pick([64, 5, 33, 100, 300])
        self.width = self.count(self.most, 1)
        self.array("u32", "out", 5 * 8 * self.most)
        self.tables: list[Table] = []
        clauses: list[str] = []
        inside: list[str] = []
        for _ in self.several(1, 2):
            self.table(clauses, inside)
        if team.startswith("parallel") and self.chance(0.3):
            clauses.append(f"vector_length({self.pick([32, 8, 64, 128])})")
        with self.mapping():
            self.directive(team, *clauses)
            with self.block(f"for (int g = 0; g < {self.count(5)}; g++)"):
                for line in inside:
                    self.emit(line)
                for table in self.tables:
                    if table.filled:
                        self.fill(table)
                self.passes()

    def table(self, clauses: list[str], inside: list[str]) -> None:
        name, rows = self.name("t"), self.pick([2, 2, 1, 3])
        storage = self.pick(["local", "local", "private", "private", "section", "slice", "sized"])
        flat = storage in ("section", "slice") or self.chance(0.3)
        length, size = self.width if storage == "sized" else self.most, rows * self.most
        extents = f"[{rows} * {length}]" if flat else f"[{rows}][{length}]"
        if storage == "private":
            self.declare(name, f"{self.type} {name}{extents};")
            clauses.append(f"private({name})")
        elif storage == "section":
            self.declare(name, f"{self.type} *{name} = ({self.type} *)alloca({size} * 8);")
            clauses.append(f"private({name}[0:{rows} * {self.width}])")
        elif storage == "slice":
            work = self.array(self.type, self.name("work"), 5 * size)
            inside.append(f"{self.type} *{name} = {work} + g * {size};")
        else:
            inside.append(f"{self.type} {name}{extents};")
        self.tables.append(Table(name, rows, flat, self.chance(0.35)))

    def at(self, table: Table, row: str, column: str) -> str:
        if table.flat:
            return f"{table.name}[({row}) * {self.width} + {column}]"
        return f"{table.name}[{row}][{column}]"

    def lanes(self) -> str:
        if directive := self.pick(self.inner):
            self.directive(directive)
        return f"for (int j = 0; j < {self.width}; j++)"

    def place(self) -> str:
        return self.pick(["j", "j", f"(j + 1) % {self.width}", f"{self.width} - 1 - j",
                          f"(j + 7 * k) % {self.width}"])

    @part
    def fill(self, table: Table) -> None:
        self.emit(f"{self.lanes()} for (int r = 0; r < {table.rows}; r++) "
                  f"{self.at(table, 'r', 'j')} = g + 3 * j + r;")

    def passes(self) -> None:
        count = self.count(7)
        form = self.pick(["for", "seq", "seq", "while"])
        self.emit({"seq": "#pragma acc loop seq", "while": "int k = -1;"}.get(form, ""))
        with self.block(f"while (++k < {count})" if form == "while" else
                        f"for (int k = 0; k < {count}; k++)"):
            for table in self.tables:
                if self.chance(0.15):
                    self.sweep(None)
                self.sweep(table)
            if self.chance(0.2):
                self.sweep(None)

    @part
    def sweep(self, target: Table | None) -> None:
        with self.block(self.lanes()):
            if target:
                target.place = self.place()
            self.emit(f"u32 v = {self.value()};")
            if target:
                self.emit(f"{self.at(target, f'k % {target.rows}', target.place)} = v % 1000;")
                target.written = True
            self.emit(f"out[(g * 8 + k) * {self.most} + j] += "
                      f"{self.value() if self.chance(0.3) else 'v'};")
        if target:
            target.place = ""

    @part
    def value(self) -> str:
        return self.combine(["(u32)(g + j + 1)", *(self.read() for _ in self.several(1, 2))])

    def read(self) -> str:
        table = self.pick(self.tables)
        age = self.pick(range(table.rows)) + (not table.written)
        column = self.pick([self.place(), self.place(), "0"])
        if table.place and age % table.rows == 0:
            column = table.place
        element = "(u32)" + self.at(table, f"(k + {table.rows - age}) % {table.rows}", column)
        return element if table.filled or age == 0 else f"(k < {age} ? 1 : {element})"
