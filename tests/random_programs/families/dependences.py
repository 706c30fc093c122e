"""Random `kernels` regions. They promise nothing, so any code must keep its serial meaning.

Some loops are independent and others carry a dependence, through memory or through a scalar. The
three pointers overlap differently in each round.
"""

from dataclasses import dataclass

from case import Case, part
from families.reduction import Reduction


@dataclass
class Loop:
    variable: str
    count: str


class Dependences(Case):
    def write(self) -> None:
        kind = self.pick(["u32", "u32", "u64", "u16"])
        self.declare("in", "const u32 *in = run->in;")
        self.array(kind, "a", "3 * SPAN", 60000)
        self.declare("b", f"{kind} *b = a + offset(run, 0), *c = a + offset(run, 1);")
        self.declare("apart", "bool apart = b == a + SPAN && c == b + SPAN;")
        self.scalars = [self.variable() for _ in range(2)]
        self.mischief = self.pick([0.0, 0.15, 0.15, 0.4])
        self.emit("#pragma acc data copy(a[0:SPAN], b[0:SPAN], c[0:SPAN]) if(apart)")
        self.emit("#pragma acc data copy(a[0:3 * SPAN]) if(!apart)")
        self.emit("#pragma acc kernels copyin(in[0:INPUTS])" +
                  self.pick(["", " present(a[0:SPAN], b[0:SPAN], c[0:SPAN])"]))
        with self.block(self.pick([""] * 5 + ["for (int pass = 0; pass < 3; pass++)"])):
            for _ in self.several(1, 2):
                self.nest()
                if self.chance(0.3):
                    self.between()

    def variable(self) -> str:
        return self.scalar("u32", f"mix(run->round + {self.dice.below(9)})")

    @part
    def between(self) -> None:
        scalar, cell = self.pick(self.scalars), f"{self.pick('abc')}[{self.pick([0, 1, 40])}]"
        self.emit(self.pick([f"{scalar} += {cell};", f"{cell} = {scalar};",
                             f"{scalar} = mix({scalar});", f"if ({scalar} & 1) {cell}++;"]))

    @part
    def nest(self) -> None:
        shape = self.pick([[2000], [2000], [257], [40, 64], [70, 33], [300, 5], [9, 11, 13]])
        self.loops: list[Loop] = []
        self.target = self.pick("abc")
        self.reductions = [Reduction(self, False) for _ in self.several(0, 2)]
        for reduction in self.reductions:
            reduction.declare_on_host()
        self.loop(shape)
        if self.reductions and self.chance(0.5):
            self.emit(f"{self.pick(self.scalars)} ^= {self.reductions[0].result()};")

    @part
    def loop(self, shape: list[int]) -> None:
        count = self.count(shape[0])
        i, kind = self.name("i"), self.pick(["int", "int", "int", "long", "u32"])
        if self.chance(0.15):
            self.declare(i, f"{kind} {i} = 0;", f"KEEP({i});")
            kind = ""
        limit = count
        if self.chance(self.mischief):  # past the end of a row, or known only on the device
            limit = self.pick([f"{count} + 1", f"(int)({self.pick(self.scalars)} % {shape[0]})"] +
                              [f"{loop.variable} % {shape[0]}" for loop in self.loops])
            limit = limit if not limit.startswith("(int)") else self.frozen(limit)
        forms = [f"{i} = 0; {i} < {limit}; {i}++"] * 4 + [f"{i} = 1; {i} < {limit}; {i} += 2"]
        if kind in ("int", "long"):
            forms.append(f"{i} = (int)({limit}) - 1; {i} >= 0; {i}--")
        if kind and self.chance(0.15):
            self.emit(self.pick(["#pragma acc loop", "#pragma acc loop auto"]))
            may_break = False
        else:
            may_break = True
        self.loops.append(Loop(i, count))
        with self.block(f"for ({kind} {self.pick(forms)})"):
            if len(shape) == 1:
                self.statements(may_break)
            elif self.chance(0.3):
                self.row_sum(shape[1:])
            else:
                self.loop(shape[1:])
                if self.chance(0.2):
                    self.statements(may_break)
        self.loops.pop()

    def frozen(self, value: str) -> str:
        name = self.name("m")
        self.emit(f"int {name} = {value};")
        return name

    def row_sum(self, shape: list[int]) -> None:
        reduction = Reduction(self, False)
        self.emit(reduction.declaration())
        self.reductions.append(reduction)
        self.loop(shape)
        self.reductions.pop()
        self.emit(f"{self.pick('abc')}[{self.subscript()}] = {reduction.result()};")

    @part
    def subscript(self) -> str:
        """Usually the iteration's own element; with mischief, one that others touch too."""
        def flat(loops: list[Loop]) -> str:
            index = loops[0].variable
            for loop in loops[1:]:
                index = f"({index}) * {loop.count} + {loop.variable}"
            return index
        own, last = flat(self.loops), self.loops[-1]
        if not self.chance(self.mischief):
            return own
        return self.pick([f"{own} + 1", f"{own} + 2", f"{own} + {last.count}", f"2 * ({own})",
                          f"2 * ({own}) + 1", f"({own}) / 2", f"4000 - ({own})", "0", "3",
                          flat(self.loops[::-1]), self.pick(self.loops).variable,
                          f"in[{own}] % {self.pick([7, 3000])}", f"(u8)({own})"])

    @part
    def value(self) -> str:
        def term() -> str:
            array = self.pick("abc")
            nearby = "" if array == self.target else self.pick(["", "", " + 1", " + 5"])
            return self.pick([f"(u32){array}[{self.subscript()}{nearby}]"] * 3 + [
                f"in[{self.loops[-1].variable}]", f"(u32){self.pick(self.loops).variable}",
                self.pick(self.scalars)])
        return self.combine([term() for _ in self.several(1, 3)])

    @part
    def statements(self, may_break: bool) -> None:
        value = self.value()
        if self.chance(0.3):  # a temporary that is also live after the region
            temporary = self.variable()
            self.emit(f"{temporary} = {value};")
            value = temporary
        if self.chance(self.mischief):
            self.carry_scalar(may_break)
        for reduction in self.reductions:
            self.emit(reduction.update(self.value()))
        for _ in self.several(0 if self.reductions else 1, 2):
            guard = self.pick(["", "", "", f"if (mix({self.value()}) & 4) "])
            self.emit(f"{guard}{self.target}[{self.subscript()}] "
                      f"{self.pick(['=', '=', '+=', '^='])} {value};")
            value = self.value()

    @part
    def carry_scalar(self, may_break: bool) -> None:
        """Code that looks like a reduction or a temporary, and may not be one."""
        s, own, value = self.pick(self.scalars), self.variable(), self.value()
        forms = [f"{s} += {value};", f"{own} = {own} * 3 + {value};",
                 f"if (mix({value}) % 9 == 0) {own} = {self.value()};",
                 f"if (mix({value}) & 2) {self.pick('abc')}[{own}++ % 500] = {self.value()};",
                 f"{own} += {value}; {self.target}[{self.subscript()}] = {own};",
                 f"{self.target}[{self.subscript()}] = {own}; {own} = {value};",
                 f"{own} += {value}; {own} ^= {self.value()};", f"{own} = {value} - {own};",
                 f"if ({value} > {own}) {own} = {value}, {s} = {self.loops[-1].variable};"]
        if may_break:
            forms.append(f"if (mix({value}) % 200 == 0) break;")
        self.emit(self.pick(forms))
