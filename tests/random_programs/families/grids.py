"""Nests that jams and tiles apply to: stencils, transposes, records, products and long sums."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from case import part
from families.affine import Affine, Grid

SIZES = {1: [700, 33, 5000, 3], 2: [70, 130, 33, 5], 3: [40, 9, 35, 3]}


class Grids(Affine):
    def write(self) -> None:
        self.begin()
        self.variables = ["i", "j", "k"][:self.pick([2, 2, 1, 3])]
        self.extents = {name: self.extent(SIZES[len(self.variables)]) for name in self.variables}
        construct = self.pick(["parallel loop", "parallel loop", "kernels loop independent"])
        total = self.scalar("long", 3) if self.chance(0.2) else ""
        with self.mapping(), ExitStack() as loops:
            first = len(self.lines)
            is_flat = len(self.variables) > 1 and self.chance(0.25)
            self.directive(construct, "" if is_flat else f"collapse({len(self.variables)})",
                           f"reduction(+:{total})" if total else "")
            if is_flat:
                loops.enter_context(self.flat_loop())
            for name in [] if is_flat else self.variables:
                loops.enter_context(self.block(self.header(name, self.extents[name])))
            self.emit("double v = 1;")
            for _ in self.several(1, 2):
                self.term()
            if total:
                self.emit(f"{total} += (long)v;")
            for _ in self.several(1, 2):
                self.result()
            loops.close()
            self.set_rows(first)

    @contextmanager
    def flat_loop(self) -> Iterator[None]:
        """One loop whose variable is divided into those of the nest. Its last row may be short."""
        sizes = [self.extents[name] for name in self.variables]
        start, count = self.pick([0, 0, 1]), " * ".join(sizes)
        if self.chance(0.3):
            whole = f"{count} - ({count} > 3 && {self.flag()} ? 3 : 0)"
            count = self.name("count")
            self.declare(count, f"{self.index} {count} = {whole};")
        with self.block(f"for ({self.index} at = {start}; at < {count} + {start}; at++)"):
            rest = f"(at - {start})"
            if self.chance(0.5):
                for name, size in reversed(list(zip(self.variables, sizes))):
                    self.emit(f"{self.index} {name} = {rest}{f' % {size}' * (name != 'i')};")
                    rest += f" / {size}"
            else:
                for position, name in enumerate(self.variables):
                    row = " * ".join(sizes[position + 1:]) or "1"
                    self.emit(f"{self.index} {name} = {rest} / ({row});")
                    rest = self.pick([f"({rest} % ({row}))", f"({rest} - {name} * {row})"])
            yield

    def some_order(self, names: list[str]) -> list[str]:
        if self.chance(0.35):
            turn = self.pick(range(len(names)))
            names = names[turn:] + names[:turn]
        return names[::-1] if self.chance(0.2) else names

    def over(self, names: list[str], may_have_fields: bool = True) -> Grid:
        return self.grid([self.extents[name] for name in names], may_have_fields)

    @part
    def term(self) -> None:
        self.pick([self.stencil, self.stencil, self.box, self.product, self.product, self.bounded,
                   self.bounded, self.clipped])()

    def stencil(self) -> None:
        names = self.some_order(self.variables)
        grid = self.over(names)
        for _ in self.several(1, 5):
            read = grid.at([self.shifted(name) for name in names], self.field(grid))
            guard = self.pick(["", "", "", "", "if (v > 2) ", f"if ({names[0]} % 3) "])
            self.emit(f"{guard}v += {read};")

    def box(self) -> None:
        names = self.variables
        grid, radius = self.over(names, False), self.pick([1, 2, 3, self.run_time_count(3)])
        taps = [f"d{name}" for name in names[-2:]]
        heads = [f"for (int {tap} = -{radius}; {tap} <= {radius}; {tap}++)" for tap in taps]
        moved = names[:-len(taps)] + [f"{tap[1:]} + {tap}" for tap in taps]
        self.emit(f"{' '.join(heads)} v += {grid.at(moved)} * ({taps[0]} + 1);")

    def bounded(self) -> None:
        """A stencil that guards, clamps or wraps its subscripts at the boundary."""
        grid = self.over(self.variables)
        for _ in self.several(1, 4):
            guards, subscripts = [], []
            for name in self.variables:
                size, shift = self.extents[name], self.pick([0, 0, -1, 1, 2, -3])
                kind = self.pick(["int", "long"])
                moved, top = f"(({kind}){name} + {shift})", f"({kind}){size}"
                wrapped = f"({moved} + {top} * {self.pick([1, 1, 3])} + 3) % {top}"
                subscripts.append(self.pick([
                    moved, moved, wrapped, f"({moved} < 0 ? 0 : {moved})",
                    f"({moved} >= {top} ? {top} - 1 : {moved})", f"{moved} % {top}",
                    f"({name} == 0 ? {size} - 1 : {name} - 1)"]))
                guards.append(self.pick([
                    "1", "1", f"{moved} >= 0", f"{moved} < {top}", f"{name} != {size} - 1",
                    f"(u32){moved} < (u32){size}", f"(u64){moved} < (u64){size}", f"{name} > 1",
                    f"2 * {name} + 5 <= 2 * {size}", f"{size} - {name} > 2"]))
            self.emit(f"if ({' && '.join(guards)}) v += {grid.at(subscripts, self.field(grid))};"
                      + self.pick(["", " else v -= 2;"]))

    def clipped(self) -> None:
        """A window that ends at the boundary, through its loops' bounds or through a guard."""
        grid = self.over(self.variables, False)
        radius = self.pick(["1", "2", self.run_time_count(3)])
        text, subscripts = "", self.variables[:-2]
        for name in self.variables[-2:]:
            low, high = f"(int){name} - {radius}", f"(int){name} + {radius}"
            tap, top = f"w{name}", f"(int){self.extents[name]} - 1"
            text += self.pick([
                f"for (int {tap} = {low}; {tap} <= {high}; {tap}++) "
                f"if ({tap} >= 0 && {tap} <= {top}) ",
                f"for (int {tap} = {low} < 0 ? 0 : {low}; "
                f"{tap} <= ({high} > {top} ? {top} : {high}); {tap}++) "])
            subscripts.append(tap)
        self.emit(f"{text}v += {grid.at(subscripts)};")

    def product(self) -> None:
        long = len(self.variables) == 1 and self.most[self.extents["i"]] < 100
        self.extents["t"] = self.extent([3000, 9000] if long else [40, 75, 8, 300])
        self.extents["c"] = self.extent([5, 12])
        is_repeated = not long and self.chance(0.25)
        factors = []
        for count in range(self.pick([2, 2, 1])):
            own = [name for name in self.variables[:2] if self.chance(0.5)][:1]
            if not own or is_repeated and count:
                own = ["c"] if is_repeated else [self.variables[-1 if count else 0]]
            names = self.some_order([*own, "t"])
            factors.append(self.over(names, False).at([self.shifted(name, 0.1) for name in names]))
        total = self.name("s")
        with self.block(self.header("c", self.extents["c"]) if is_repeated else ""):
            self.emit(f"{self.pick(['float', 'double', 'int'])} {total} = 1;")
            if clause := self.pick(["", "", f"reduction(+:{total})", "seq"]):
                self.directive("loop", clause)
            self.emit(f"{self.header('t', self.extents['t'])} {total} += {' * '.join(factors)};")
            self.emit(f"v = fmax(v, {total});" if is_repeated else f"v += {total};")

    @part
    def result(self) -> None:
        names = self.some_order(self.variables)
        with self.block("if (v > 0)" if self.chance(0.15) else ""):
            self.store(self.over(names), names, "v")
