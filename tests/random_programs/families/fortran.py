"""Fortran: array statements and loops, on arrays of each form, with and without strides."""

from collections.abc import Iterator
from contextlib import contextmanager

from case import Case, part

GRIDS = ["a", "b", "c"]


class Fortran(Case):
    """The body of a subroutine of prelude.f90: a, b and c are n by m, v has n and w has m elements.

    All hold whole numbers, which stay small enough for any order of a sum to be exact.
    """

    def write(self) -> None:
        self.suffix = ".f90"
        self.names_of: dict[str, str] = {}
        self.lower: dict[str, tuple[int, int]] = {}
        self.before: list[str] = []
        self.after: list[str] = []
        self.emit("integer :: i, j")
        self.emit("real(8) :: t, work(n)")
        self.emit("type(holder) :: h")
        for grid in GRIDS:
            self.form(grid)
        for line in self.before:
            self.emit(line)
        mapped = self.chance(0.5)
        if mapped:
            self.directive("data", f"copy({', '.join(self.names_of.values())}, v, w)")
        for _ in self.several(1, 3):
            self.pick([self.kernels, self.kernels, self.nest, self.columns])()
        if mapped:
            self.directive("end data")
        for line in self.after:
            self.emit(line)

    def directive(self, *words: str) -> None:
        self.emit(" ".join(["!$acc", *filter(None, words)]))

    @contextmanager
    def construct(self, head: str, end: str = "end do") -> Iterator[None]:
        self.emit(head)
        self.depth += 1
        yield
        self.depth -= 1
        self.emit(end)

    @part
    def form(self, grid: str) -> None:
        low = self.lower[grid] = self.pick([(1, 1), (0, 1), (-2, 3)])
        bounds = f"{low[0]}:n+({low[0] - 1}), {low[1]}:m+({low[1] - 1})"
        form = self.pick(["assumed", "contiguous", "pointer", "allocatable", "component"])
        name = {"pointer": f"p{grid}", "allocatable": f"q{grid}", "component": f"h%{grid}"}.get(
            form, grid)
        self.names_of[grid] = name
        if form == "assumed":
            self.emit(f"real(8) :: {grid}({low[0]}:, {low[1]}:)")
        elif form == "contiguous":
            # The caller makes a packed copy, if it must.
            self.emit(f"real(8), contiguous :: {grid}({low[0]}:, {low[1]}:)")
        elif form == "pointer":
            self.emit(f"real(8), target :: {grid}(:, :)")
            self.emit(f"real(8), pointer :: {name}(:, :)")
            self.before.append(f"{name}({low[0]}:, {low[1]}:) => {grid}")
        else:
            self.emit(f"real(8) :: {grid}(:, :)")
            if form == "allocatable":
                self.emit(f"real(8), allocatable :: {name}(:, :)")
            self.before.append(f"allocate ({name}({bounds}), source={grid})")
            self.after.append(f"{grid} = {name}")

    def at(self, grid: str, row: str, column: str) -> str:
        """Subscripts count from 1, and are an index or `first:last[:step]`."""
        def moved(subscript: str, low: int) -> str:
            pieces = subscript.split(":")
            if low != 1:
                pieces[:2] = [f"{piece}{low - 1:+}" if piece else "" for piece in pieces[:2]]
            return ":".join(pieces)
        low = self.lower[grid]
        return f"{self.names_of[grid]}({moved(row, low[0])}, {moved(column, low[1])})"

    def combine(self, terms: list[str]) -> str:
        value = terms[0]
        for term in terms[1:]:
            value = self.pick([f"{value} + {term}", f"{value} - 2 * {term}",
                               f"max({value}, {term})", f"merge({value}, {term}, {term} > 3)"])
        return value

    @part
    def whole(self) -> str:
        def grid() -> str:
            return self.names_of[self.pick(GRIDS)]
        others = [grid(), "s", "spread(v, 2, m)", "spread(w, 1, n)", f"abs({grid()})",
                  f"cshift({grid()}, {self.pick([1, -2])}, {self.pick([1, 2])})",
                  f"eoshift({grid()}, 1)", self.at(self.pick(GRIDS), "n:1:-1", ":")]
        return self.combine([grid(), *(self.pick(others) for _ in self.several(0, 2))])

    @part
    def interior(self) -> str:
        return self.at(self.pick(GRIDS), self.pick(["2:n-1", "1:n-2", "3:n", "n-1:2:-1"]),
                       self.pick(["2:m-1", "1:m-2", "3:m"]))

    @part
    def neighbours(self, grids: list[str]) -> str:
        return self.combine([self.at(self.pick(grids), self.pick(["i", "i-1", "i+1", "n+1-i"]),
                                     self.pick(["j", "j-1", "j+1"])) for _ in self.several(1, 3)])

    @part
    def kernels(self) -> None:
        with self.construct("!$acc kernels", "!$acc end kernels"):
            for _ in self.several(1, 3):
                self.statement()

    @part
    def statement(self) -> None:
        grid = self.pick(GRIDS)
        target, cell = self.names_of[grid], self.at(grid, "i", "j")
        others = [each for each in GRIDS if each != grid]
        kind = self.pick(["whole", "section", "where", "scalar", "line", "forall", "loops",
                          "concurrent"])
        if kind == "whole":
            self.emit(f"{target} = {self.whole()}")
        elif kind == "section":
            sources = [self.interior() for _ in self.several(1, 3)]
            self.emit(f"{self.interior()} = {self.combine(sources)}")
        elif kind == "where":
            with self.construct(f"where ({self.whole()} > 1)", "end where"):
                self.emit(f"{target} = {self.whole()}")
                if self.chance(0.5):
                    self.emit("elsewhere")
                    self.emit(f"{self.names_of[self.pick(GRIDS)]} = {self.whole()}")
        elif kind == "scalar":
            self.emit("s = mod(s + {}, 101d0)".format(self.pick([
                "sum({})", "maxval({})", "count({} > 2)", "sum({}, " + target + " < 0)",
                "sum(minloc({}))", "dot_product(v, sum({}, 2))"]).format(self.whole())))
        elif kind == "line":
            line, dimension = self.pick([("v", 2), ("w", 1)])
            reduction = self.pick(["sum", "minval", "maxloc"])
            self.emit(f"{line} = mod({line} + {reduction}({self.whole()}, {dimension}), 101d0)")
        elif kind == "forall":
            self.emit(f"forall (i=2:n-1, j=2:m-1) {cell} = {self.neighbours(GRIDS)}")
        elif kind == "loops":
            rows = self.pick(["2, n-1", "n-1, 2, -1", "2, n-1, 2"])
            with self.construct("do j = 2, m-1"), self.construct(f"do i = {rows}"):
                self.emit(f"{cell} = mod({self.neighbours(GRIDS)}, 101d0)")
        else:
            mask = self.pick(["", ", i /= j", f", {self.at(others[0], 'i', 'j')} > 0"])
            with self.construct(f"do concurrent (j=2:m-1, i=2:n-1{mask})"):
                self.emit(f"{cell} = {self.neighbours(others)}")

    @part
    def nest(self) -> None:
        grid = self.pick(GRIDS)
        outer, inner = self.pick([("collapse(2)", ""), ("", ""), ("gang", "vector"),
                                  ("tile(8, 4)", ""), ("gang vector", "seq")])
        operator, update = self.pick([("", ""), ("+", "s + t"), ("max", "max(s, t)")])
        reduction = f"reduction({operator}:s)" * bool(operator)
        self.directive("parallel loop", outer, reduction)
        with self.construct("do j = 2, m-1"):
            if inner:
                self.directive("loop", inner, reduction, "private(t)")
            with self.construct("do i = 2, n-1"):
                self.emit(f"t = {self.neighbours([each for each in GRIDS if each != grid])}")
                self.emit(f"{self.pick(['', 'if (t > 0) '])}{self.at(grid, 'i', 'j')} = t")
                self.emit(update and f"s = {update}")
        self.emit("s = mod(s, 101d0)")

    @part
    def columns(self) -> None:
        def column(rows: str = ":") -> str:
            return self.at(self.pick(GRIDS), rows, "j")
        self.directive("parallel loop", self.pick(["", "gang", "gang vector"]), "private(work)")
        with self.construct("do j = 1, m"):
            self.emit(f"work = {self.combine([column(), 'v'])}")
            for _ in self.several(1, 3):
                self.emit(self.pick([
                    f"{column()} = {self.combine([column(), 'work'])}",
                    f"{column('2:n')} = work(1:n-1) + {column('2:n')}",
                    f"{column('2:n')} = {column('1:n-1')}",
                    f"w(j) = mod(w(j) + {self.pick(['sum', 'maxval'])}(work - {column()}), 101d0)",
                    f"where (work > 0) {column()} = j"]))


class PlantedFortran(Fortran):
    """Only a compiler of OpenACC reads the statement that it adds."""

    def kernels(self) -> None:
        super().kernels()
        self.emit("!@acc s = s + 0.5")

    nest = columns = kernels
