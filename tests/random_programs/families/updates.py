"""Guarded and chosen updates of scalars and array elements, with every operator and type.

Each iteration owns one element of the written arrays. Under a condition that fixes a loop's
variable, the element may be spelt with the fixed value. Where a loop promises independence, its
scalars are declared reductions. Where it does not, they may be updated and read in any way.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from case import REAL, TYPES, Case, part

SHAPES = [[300], [5000], [33, 33], [8, 700], [130, 7], [5, 9, 33]]
OPERATORS = ["+", "+", "max", "min", "max", "min", "*", "&&", "||"]
BITWISE = ["&", "|", "^"]


@dataclass
class Loop:
    variable: str
    count: str
    independent: bool
    fixed: str = ""  # the value that the conditions around a statement give the variable


@dataclass
class Total:
    name: str
    type: str
    operator: str
    declared: bool = False  # a reduction clause allows only its operator, and no other use


@dataclass
class Scope:
    loops: list[Loop] = field(default_factory=list)
    totals: list[Total] = field(default_factory=list)
    values: list[str] = field(default_factory=list)  # small, so that their sums are exact

    def inner(self) -> "Scope":
        return Scope([replace(loop) for loop in self.loops],
                     [replace(total) for total in self.totals], self.values[:])


class Updates(Case):
    def write(self) -> None:
        # An optimisation gives up on a loop that has a bit of everything, so each case has a theme
        # and many are plain.
        self.theme = self.pick(["elements", "totals", "totals", "both"])
        self.oddness = self.pick([0.2, 0.4, 1.0])
        self.type = self.pick(TYPES + REAL * 3)
        self.shape = self.pick(SHAPES)
        form = self.pick(["", "", "restrict", "static"])
        for name in "xyab":
            self.array(self.type, name, 5600, 50, form)
        self.construct = self.pick(["kernels", "parallel"])
        scope = Scope()
        for _ in self.totals(len(self.shape) == 1):
            total, start = self.total()
            self.declare(total.name, f"{total.type} {total.name} = {start};",
                         f"KEEP({total.name});")
            scope.totals.append(total)
        with self.mapping():
            self.loop(scope)

    def odd(self, probability: float) -> bool:
        return self.chance(probability * self.oddness)

    def totals(self, innermost: bool) -> Iterator[int]:
        """Counts the scalars to declare in front of a loop."""
        if self.theme == "elements":
            return iter(())
        return self.several(int(innermost), 1 + innermost)

    def operator(self, kind: str) -> str:
        return self.pick(OPERATORS + BITWISE * (kind not in REAL))

    def total(self) -> tuple[Total, int]:
        kind = self.pick(TYPES) if self.chance(0.3) else self.type
        operator = self.operator(kind)
        starts = {"&&": [1], "||": [0], "&": [-1, 127], "min": [120, 3], "max": [0, -120]}
        return Total(self.name("s"), kind, operator), self.pick(starts.get(operator, [1, 3]))

    def loop_directive(self, scope: Scope) -> bool:
        """Emits the directive of the next loop, and says whether it promises independence."""
        depth, parallel = len(scope.loops), self.construct == "parallel"
        independent = self.chance(0.5 if parallel else 0.25) or (parallel and depth == 0)
        words = ["loop"]
        if independent:
            last = depth == len(self.shape) - 1
            level = ("gang" if depth == 0 else "") + " vector" * last
            words += ["independent" * (not parallel), level.strip() * self.chance(0.5)]
            for total in scope.totals:
                total.declared = True
        else:
            words = self.pick([[], [], [], [], ["loop auto"], ["loop seq"]])
        if words:
            words += [f"reduction({t.operator}:{t.name})" for t in scope.totals if t.declared]
        if words or depth == 0:
            self.directive(self.construct * (depth == 0), *words)
        return independent

    @part
    def loop(self, outer: Scope) -> None:
        scope, depth = outer.inner(), len(outer.loops)
        i, count = "ijk"[depth], self.count(self.shape[depth])
        scope.loops.append(Loop(i, count, self.loop_directive(scope)))
        with self.block(f"for ({self.pick(['int', 'int', 'long'])} {i} = 0; {i} < {count}; {i}++)"):
            if depth + 1 == len(self.shape):
                self.emit(f"{self.type} v = x[{self.element(scope)}];")
                scope.values.append("v")
                self.statements(scope, 3 if self.theme == "totals" else 4)
                if self.theme != "totals":
                    self.copy(scope)
                return
            own = []
            for _ in self.totals(depth + 2 == len(self.shape)):
                total, start = self.total()
                self.emit(f"{total.type} {total.name} = {start};")
                own.append(total)
            scope.totals += own
            self.loop(scope)
            for total in own:
                rows = self.array(total.type, self.name("rows"), 130)
                self.emit(f"{rows}[{self.element(scope)}] = {total.name};")

    def element(self, scope: Scope, stray: bool = False) -> str:
        """The iteration's own element. A stray one is shared along loops that promise nothing."""
        index = ""
        for loop in scope.loops:
            spelt = loop.fixed if loop.fixed and self.chance(0.8) else loop.variable
            if stray and not loop.independent and self.chance(0.7):
                spelt = self.pick(["0", f"({loop.count} - 1)"])
            index = f"({index}) * {loop.count} + {spelt}" if index else spelt
        return index

    def statements(self, scope: Scope, most: int) -> None:
        for _ in self.several(1, most):
            self.statement(scope)

    @part
    def statement(self, scope: Scope) -> None:
        nests = self.depth < len(self.shape) + 3
        choices: list[Callable[[Scope], None]] = [self.define, *[self.branch] * nests]
        choices += [self.update_total] * 6 * bool(scope.totals)
        if self.theme != "totals":
            choices += [self.copy, self.update_element, *[self.boundary] * 4 * nests]
        self.pick(choices)(scope)

    @part
    def value(self, scope: Scope) -> str:
        if not self.odd(0.6):
            return self.pick(scope.values)
        free = [f"low({total.name})" for total in scope.totals if not total.declared]
        return self.pick(["5", f"y[{self.element(scope)}]", f"(v - y[{scope.loops[-1].variable}])",
                          f"low({self.pick(scope.loops).variable})", "2 * v",
                          f"low({self.pick('ab')}[{self.element(scope, self.chance(0.3))}])",
                          *free])

    @part
    def guard(self, scope: Scope) -> str:
        value, i = self.value(scope), self.pick(scope.loops).variable
        compare = f"{value} {self.pick(['<', '>', '<=', '>=', '==', '!='])}"
        limit = self.pick([20, 0, 3, 45])
        if self.odd(0.2):
            return f"({compare} {limit} {self.pick(['&&', '||'])} {self.guard(scope)})"
        return self.pick([f"{compare} {limit}"] * 4 + [
            f"{i} % {self.pick([2, 3, 61])} == 1", f"{i} < 3", self.flag(),
            *(f"{compare} {total.name}" for total in scope.totals if not total.declared)])

    def operand(self, scope: Scope, kind: str, operator: str) -> str:
        if operator == "*":
            return f"({self.guard(scope)} ? -1 : 1)"
        if operator in ("&&", "||"):
            return f"({self.guard(scope)})"
        value = self.value(scope)
        return value if kind == self.type and value in scope.values else f"({kind})(int)({value})"

    def applied(self, target: str, kind: str, operator: str, operand: str) -> str:
        left, right = (operand, target) if self.chance(0.3) else (target, operand)
        if operator not in ("max", "min"):
            return f"{left} {operator} {right}"
        if kind in REAL and self.chance(0.7):
            return f"f{operator}{'f' * (kind == 'float' and self.chance(0.8))}({left}, {right})"
        beats = (">" if operator == "max" else "<") + self.pick(["", "="])
        return f"({left} {beats} {right} ? {left} : {right})"

    @part
    def update(self, scope: Scope, target: str, kind: str, operators: list[str]) -> str:
        """A statement that updates `target`, with some of the `operators`."""
        operator = self.pick(operators)
        operand = self.operand(scope, kind, operator)
        if self.odd(0.15):
            operand = f"({self.guard(scope)} ? {operand} : {self.operand(scope, kind, operator)})"
        new = self.applied(target, kind, operator, operand)
        if self.chance(0.25):
            other = target
            if self.chance(0.4):
                second = self.pick(operators)
                other = self.applied(target, kind, second, self.operand(scope, kind, second))
            new, other = (other, new) if self.chance(0.3) else (new, other)
            return f"{target} = {self.guard(scope)} ? {new} : {other};"
        forms = [f"{target} = {new};"]
        if operator in ("+", "*", *BITWISE):
            forms += [f"{target} {operator}= {operand};"] * 3
        if operator == "+":
            forms += [f"{target} -= {operand};", f"{target}++;"]
        if operator in ("max", "min"):
            beats = ">" if operator == "max" else "<"
            forms += [forms[0], f"if ({operand} {beats} {target}) {target} = {operand};"]
        if len(operators) > 1:
            forms += [self.pick([f"{target} = {operand};", f"{target} = {operand} - {target};"])]
        statement = self.pick(forms)
        return f"if ({self.guard(scope)}) {statement}" if self.chance(0.4) else statement

    def update_total(self, scope: Scope) -> None:
        total = self.pick(scope.totals)
        operators, target = [total.operator], total.name
        if not total.declared and self.odd(0.3):
            operators.append(self.operator(total.type))
        twins = [other.name for other in scope.totals if other.type == total.type and
                 other is not total and (not other.declared or operators == [other.operator])]
        if twins and self.odd(0.3):
            target = f"(*({self.guard(scope)} ? &{target} : &{self.pick(twins)}))"
        self.emit(self.update(scope, target, total.type, operators))

    def update_element(self, scope: Scope) -> None:
        array = f"({self.guard(scope)} ? a : b)" if self.odd(0.2) else self.pick("aaab")
        operators = ["+"] if not self.odd(0.7) else [self.operator(self.type), "+"]
        self.emit(self.update(scope, f"{array}[{self.element(scope, self.odd(0.4))}]",
                              self.type, operators))

    @part
    def copy(self, scope: Scope) -> None:
        target, source = self.pick([("b", "a"), ("b", "a"), ("a", "b"), ("a", "a")])
        self.emit(f"{target}[{self.element(scope)}] {self.pick(['=', '+='])} "
                  f"{source}[{self.element(scope)}] + {self.value(scope)};")

    def define(self, scope: Scope) -> None:
        name = self.name("t")
        self.emit(f"{self.type} {name} = {self.value(scope)};")
        scope.values.append(name)

    def branch(self, scope: Scope) -> None:
        if self.chance(0.15):
            self.emit(f"if ({self.guard(scope)}) continue;")
            return
        with self.block(f"if ({self.guard(scope)})"):
            self.statements(scope.inner(), 2)
        if self.chance(0.4):
            with self.block("else"):
                self.statements(scope.inner(), 2)

    def boundary(self, outer: Scope) -> None:
        scope = outer.inner()
        loop = self.pick(scope.loops[-1:] + scope.loops[::-1])
        others = [other.variable for other in scope.loops if other is not loop]
        loop.fixed = self.pick(["0", f"({loop.count} - 1)", f"({loop.count} / 2)", "2", *others])
        with self.block(f"if ({loop.variable} == {loop.fixed})"):
            for _ in self.several(1, 2):
                self.pick([self.update_element] * 3 + [self.statement])(scope)
