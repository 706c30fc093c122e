"""Nests over one side of a diagonal, by their bounds or by a test: products and transposes."""

from case import part
from families.affine import Affine


class Triangles(Affine):
    def write(self) -> None:
        self.begin()
        self.size = self.extent([150, 70, 200])
        total = self.scalar("long", 3) if self.chance(0.15) else ""
        with self.mapping():
            first = len(self.lines)
            guard = self.pick(["", "", self.test()])
            construct = self.pick(["parallel loop", "kernels loop independent", "kernels loop"])
            self.directive(construct, guard and "collapse(2)", total and f"reduction(+:{total})")
            with self.block(self.header("i", self.size)):
                if not guard and not total and self.chance(0.5):
                    self.directive("loop", self.pick(["", "vector", "independent"]))
                with self.block(self.header("j", self.size) if guard else self.row()):
                    with self.block(guard):
                        self.body(total)
            self.set_rows(first)

    @part
    def test(self) -> str:
        left, right = self.pick([("j", "i"), ("i", "j"), ("j + 2", "i"), ("i + j", self.size),
                                 ("(long)j - 40", "(long)i"), ("(u32)(j - 1)", "(u32)i")])
        return f"if ({left} {self.pick(['<', '<=', '>', '>='])} {right})"

    @part
    def row(self) -> str:
        start, test = self.pick([
            ("0", "j < i"), ("0", "j <= i"), ("i", f"j < {self.size}"), ("2", "j < i"),
            ("i + 1", f"j < {self.size}"), ("i + 3", f"j + 1 < {self.size}"),
            ("0", f"j < {self.size} - i"), (f"{self.size} - 1 - i", f"j < {self.size}"),
            ("i / 2", "j < i"), ("0", "j < (i & 1 ? i : 0)")])
        if self.index in ("int", "long") and self.chance(0.15):
            return f"for ({self.index} j = {self.size} - 1; j > i; j--)"
        return f"for ({self.index} j = {start}; {test}; j{self.pick(['++'] * 5 + [' += 2'])})"

    @part
    def body(self, total: str) -> None:
        square = [self.size, self.size]
        result = self.grid(square, False)
        self.emit(f"double v = {self.grid(square).at(self.pick([['j', 'i'], ['i', 'j']]))};")
        if self.chance(0.75):
            terms = self.extent([40, 75, 8])
            factors = []
            for name in self.pick([["i", "j"], ["i", "j"], ["j"], ["i", "i + j"]]):
                extent = self.size if len(name) == 1 else self.doubled()
                order = self.pick([1, -1])
                factors.append(self.grid([extent, terms][::order], False).at([name, "t"][::order]))
            target = result.at(["i", "j"]) if result.kind != "short" and self.chance(0.3) else "v"
            self.emit(f"{self.header('t', terms)} {target} += {' * '.join(factors)};")
        if total:
            self.emit(f"{total} += (long)v;")
        self.store(self.grid(square), self.pick([["i", "j"], ["j", "i"]]), "v")

    def doubled(self) -> str:
        self.most[f"2 * {self.size}"] = 2 * self.most[self.size]
        return f"2 * {self.size}"
