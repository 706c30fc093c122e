"""Sequential loops across or inside parallel ones: sweeps, column solvers, and loops that fuse."""

from case import part
from families.affine import Affine


class Lines(Affine):
    def write(self) -> None:
        self.begin()
        self.width = self.extent([300, 70, 33])
        self.length = self.extent([50, 100, 9, 33], 1)
        self.is_turned = self.chance(0.4)
        extents = self.pair(self.width, self.length)
        self.grids = [self.grid(extents, self.chance(0.3)) for _ in range(3)]
        with self.mapping():
            first = len(self.lines)
            self.pick([self.sweeps, self.sweeps, self.passes, self.levels, self.rows_of_sums,
                       self.statistics, self.small_systems])()
            self.set_rows(first)

    def pair(self, line: str, step: str) -> list[str]:
        return [step, line] if self.is_turned else [line, step]

    @part
    def update(self, sideways: float = 0.0, carried: str = "") -> None:
        target = self.pick(self.grids)
        terms = [carried or "1"]
        for _ in self.several(1, 3):
            source = self.pick(self.grids)
            place = self.pair(self.shifted("i", sideways), self.shifted("k", 0.3))
            terms.append(source.at(place, self.field(source)))
        self.emit(f"long v = (long)({' + '.join(terms)});")
        if carried:
            self.emit(f"{carried} = low(v);")
        with self.block("if (v & 1)" if self.chance(0.15) else ""):
            self.store(target, self.pair("i", "k"), "v")

    def sweeps(self) -> None:
        self.directive("parallel loop")
        with self.block(self.header("i", self.width)):
            self.emit("int state = 0;")
            size = self.pick([self.length, self.most[self.length], 400, 0, 0, 0])
            if size:
                self.emit(f"{self.pick(['double', 'float', 'short'])} kept[{size}];")
                source = self.grids[0].at(self.pair("i", "k"))
                self.emit(f"{self.header('k', self.length)} kept[k] = {source};")
            for _ in self.several(1, 2):
                with self.block(self.header("k", self.length)):
                    if size:
                        self.emit(f"state += (int)kept[{self.length} - 1 - k];")
                    self.update(carried="state")
                if self.chance(0.3):
                    self.emit(f"{self.grids[1].at(self.pair('i', '1'))} += state;")

    def passes(self) -> None:
        total = self.scalar("long", 1)
        self.directive("kernels")
        with self.block():
            for _ in self.several(2, 4):
                names = self.pair("i", "k")
                extents = self.pair(self.width, self.pick([self.length] * 5 + ["1"]))
                with self.block(self.header(names[0], extents[0])):
                    with self.block(self.header(names[1], extents[1])):
                        with self.block():
                            self.update(sideways=0.1)
                        if self.chance(0.3):
                            self.emit(f"{total} += (long){self.pick(self.grids).at(names)};")
                if self.chance(0.15):
                    self.emit(f"{total} = {self.grids[0].at(['0', '0'])} + {total} % 7;")

    def statistics(self) -> None:
        """Passes along each line, of which later ones use the sums of earlier ones."""
        outer = self.scalar("long", 2) if self.chance(0.2) else ""
        self.directive(self.pick(["parallel loop", "kernels loop independent"]))
        with self.block(self.header("i", self.width)):
            self.emit(f"long total = {self.pick(['0', 'i % 5', outer or '1'])}; double most = 1;")
            for _ in self.several(2, 4):
                name, operator = self.pick([("total", "+"), ("most", "max"), ("", "")])
                read = self.pick(self.grids).at(self.pair("i", "k"))
                with self.block("if (i % 7)" if self.chance(0.1) else ""):
                    if self.chance(0.6):
                        self.directive("loop", name and f"reduction({operator}:{name})")
                    with self.block(self.header("k", self.length)):
                        if name == "total":
                            self.emit(f"total += (long)({read} * most);")
                        elif name:
                            self.emit(f"most = fmax(most, {read} + low(total));")
                        else:
                            self.store(self.grids[0], self.pair("i", "k"), f"{read} + total + most")
                self.emit(self.pick(["", "", "total = low(total) + i;", "most += 1;"]))
            self.store(self.grids[1], self.pair("i", "1"), "total + most")

    def small_systems(self) -> None:
        """Triangular loops over a private matrix, as in a small factorisation."""
        side = self.pick([3, 5, 6])
        self.directive("parallel loop collapse(2)")
        with self.block(f"{self.header('i', self.width)} {self.header('k', self.length)}"):
            self.emit(f"long m[{side}][{side}];")
            self.emit(f"for (int p = 0; p < {side}; p++) for (int q = 0; q < {side}; q++) "
                      f"m[p][q] = (long){self.grids[0].at(self.pair('i', 'k'))} + 3 * p - q;")
            rows = self.pick([f"q = p + 1; q < {side}; q++", "q = 0; q <= p; q++",
                              f"q = {side} - 1; q > p; q--"])
            columns = self.pick([f"r = p; r < {side}; r++", "r = 0; r < q; r++",
                                 f"r = q; r < {side}; r += 2"])
            self.emit(f"for (int p = 0; p < {side}; p++) for (int {rows}) for (int {columns}) "
                      "m[q][r] = low(m[q][r] - m[q][p] * m[p][r]);")
            self.store(self.grids[1], self.pair("i", "k"), f"m[{side} - 1][{side} - 1] + m[1][0]")

    def levels(self) -> None:
        self.directive("kernels")
        with self.block(self.header("k", self.length)):
            for _ in self.several(1, 2):
                with self.block(self.header("i", self.width)):
                    self.update(sideways=0.1)

    def rows_of_sums(self) -> None:
        """Passes along a row, some of which sum into it, as a product that is scaled first does."""
        terms = self.extent([7, 40])
        target, left = self.grids[0], self.grid([self.width, terms], False)
        right = self.grid([terms, self.length], False)
        clause = self.pick(["", "vector"])
        self.directive(self.pick(["parallel loop", "kernels loop independent"]))
        with self.block(self.header("i", self.width)):
            for _ in self.several(2, 3):
                element = target.at(self.pair("i", "k"))
                product = f"{element} += {left.at(['i', 't'])} * {right.at(['t', 'k'])};"
                over_terms, form = self.header("t", terms), self.pick(range(4))
                with self.block(over_terms if form == 1 else ""):
                    if clause and form != 3:
                        self.directive("loop", clause)
                    other = target.at(self.pair("i", self.shifted("k", 1 if form == 3 else 0)))
                    self.emit(self.header("k", self.length) + " " + {
                        1: product, 2: f"{over_terms} {product}"}.get(
                            form, f"{element} = low((long){other} * 2);"))
