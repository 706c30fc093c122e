"""Pointers that are chosen, moved and swapped at run time, among loads, stores and loops.

Loops promise nothing, so any of the pointers may overlap. The arrays are long enough to be
shared among gangs, which shows a load or a store that has moved across a loop.
"""

from collections.abc import Callable

from case import Case, part


class Pointers(Case):
    def write(self) -> None:
        self.type = self.pick(["u32", "double", "float", "long", "u16"])
        most = self.pick([70000, 70000, 3000, 100])
        self.length = self.count(most, 1)
        form = self.pick(["", "static", "static", "restrict"])
        self.arrays = [self.array(self.type, name, most + 8, 50, form) for name in "abc"]
        self.pointers: list[str] = []
        self.values: list[str] = []
        for _ in self.several(0, 1):
            name = self.name("h")
            first, second = self.pick([("a", "b"), ("b", "a"), ("a", "c")])
            self.declare(name, f"{self.type} *{name} = {self.flag()} ? {first} : {second};")
            self.arrays.append(name)
        construct = self.pick(["kernels"] * 6 + ["serial", "parallel num_gangs(1)"])
        self.auto = construct != "kernels"
        self.directive("data", *self.clauses.values())
        self.directive(construct)
        with self.block():
            for _ in self.several(1, 2):
                self.choose()
            self.steps(4)
            self.loop()

    def steps(self, most: int) -> None:
        for _ in self.several(0, most):
            self.step()

    @part
    def step(self) -> None:
        choices: list[Callable[[], None]] = [self.load, self.load, self.load, self.loop, self.loop,
                                             self.store, self.choose, self.swap, self.total]
        self.pick(choices + [self.nested] * (self.depth < 4))()

    def pointer(self) -> str:
        return self.pick(self.pointers * 2 + self.arrays)

    def condition(self) -> str:
        return self.pick([self.flag(), self.flag(), f"{self.pointer()}[1] > 9",
                          *(f"{value} > 3" for value in self.values)])

    def fixed(self) -> str:
        array = self.pick(self.arrays + self.pointers)
        return f"{array}[{self.pick(['0', '0', '1', f'{self.length} / 2', f'{self.length} - 1'])}]"

    @part
    def choose(self) -> None:
        name, first, second = self.name("p"), self.pick(self.arrays), self.pick(self.arrays[::-1])
        condition, kind = self.condition(), self.type
        self.emit(self.pick([
            f"{kind} *{name} = {condition} ? {first} : {second};",
            f"{kind} *{name} = {condition} ? {first} + 1 : {second};",
            f"{kind} *{name} = {first}; if ({condition}) {name} = {second};",
            f"{kind} *{name} = {first} + ({condition} ? 2 : 0);",
            f"{kind} *{name}s[] = {{{first}, {second}}}, *{name} = {name}s[{condition}];"]))
        self.pointers.append(name)

    def swap(self) -> None:
        first, second = self.pointers[0], self.pick(self.pointers[::-1])
        self.emit(self.pick([f"{{ {self.type} *old = {first}; {first} = {second}; "
                             f"{second} = old; }}", f"{first} = {self.pick(self.arrays)};"]))

    def load(self) -> None:
        name = self.name("t")
        self.emit(f"{self.type} {name} = {self.fixed()};")
        self.values.append(name)

    def small(self) -> str:
        return f"low({self.pick(self.values[::-1] * 3 + [self.fixed()])})"

    def store(self) -> None:
        self.emit(f"{self.fixed()} {self.pick(['=', '+='])} {self.small()} + 1;")

    def header(self) -> str:
        if self.auto:
            self.directive("loop auto")
        return f"for (int i = 0; i < {self.length}; i++)"

    @part
    def loop(self) -> None:
        target, value = self.pointer(), self.small()
        if self.chance(0.4):
            value += f" + low({self.pointer()}[{self.pick(['i', 'i', 'i + 1', 'i / 2'])}])"
        if self.chance(0.1):
            target = f"(i & 1 ? {target} : {self.pointer()})"
        self.emit(f"{self.header()} {target}[i] {self.pick(['+=', '-=', '='])} {value} + 1;")

    def total(self) -> None:
        name = self.name("t")
        self.emit(f"long {name} = 0;")
        self.emit(f"{self.header()} {name} += low({self.pointer()}[i]);")
        self.values.append(name)

    def nested(self) -> None:
        saved, k = (self.pointers[:], self.values[:]), self.name("k")
        with self.block(self.pick([f"for (int {k} = 0; {k} < {self.count(3)}; {k}++)"] * 2 +
                                  [f"if ({self.condition()})"])):
            self.steps(2)
            self.loop()
            if self.chance(0.6):
                self.swap()
        self.pointers, self.values = saved
