"""Random regions in which one team makes pass after pass over its own rows of a few arrays.

No pass has a race in itself. Each deals the elements out differently, and overwrites what earlier
ones wrote or read, so the result is the serial one only if every barrier is there.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from case import Case, part

TEAMS = {  # the construct, and the levels that it leaves to a pass
    "parallel loop gang": ["vector", "vector", "worker", "worker vector", "", "auto"],
    "parallel loop gang worker": ["vector", "vector", "", "auto"],
    "parallel num_gangs(1)": ["vector", "worker", "gang", "gang vector", "", "auto"],
    "kernels loop independent": ["independent", "vector", "auto", "auto"],
    "kernels": ["independent", "auto", "auto"],
}
ARRAYS = "abcd"


class Barriers(Case):
    def write(self) -> None:
        construct = self.pick([*TEAMS, "parallel loop gang"])
        self.levels = TEAMS[construct]
        self.longest = self.pick([5, 33, 40, 100, 300])
        most_rows = self.pick([1, 3, 9]) if "loop" in construct else 1
        span = most_rows * self.longest
        qualifier = self.pick(["", "restrict"])
        self.declare("in", "const u32 *in = run->in;")
        self.clauses["in"] = "copyin(in[0:INPUTS])"
        self.declare("salt", "u32 salt = mix(run->round);")
        for name in ARRAYS:
            self.array("u32", name, span, 1 << 20, qualifier)
        self.length = self.count(self.longest, 1)
        self.values = ["salt", "(u32)row"]
        self.written = [f"({name} + row * {self.longest})" for name in ARRAYS]
        self.untouched = [self.written.pop()]
        self.read = ["in", *self.written[:self.pick([0, 1, 2, 2, 3])]]
        shape = [f"num_workers({self.pick([2, 3, 8])})"] * self.chance(0.3)
        shape += [f"vector_length({self.pick([8, 32, 64])})"] * self.chance(0.3)
        rows = f"for (int row = 0; row < {self.run_time_count(most_rows)}; row++)"
        with self.mapping():
            self.directive(construct, *shape)
            with self.block(rows if "loop" in construct else ""):
                if "loop" not in construct:
                    self.emit("const int row = 0;")
                self.steps(4)

    @contextmanager
    def scope(self, head: str) -> Iterator[None]:
        saved = self.values[:], self.written[:], self.read[:]
        with self.block(head):
            yield
        self.values, self.written, self.read = saved

    def steps(self, most: int) -> None:
        choices: list[Callable[[], None]] = [
            self.sweep, self.sweep, self.sweep, self.peek, self.poke, self.total, self.tally,
            self.block_move, self.local]
        if self.depth < 4:
            choices += [self.repeat, self.repeat, self.repeat, self.branch]
        for _ in self.several(1, most):
            self.pick(choices + [self.laps, self.laps] * len(self.untouched))()

    @part
    def place(self, i: str = "") -> str:
        """A subscript, which is another for each `i`."""
        shift = f"{self.pick(self.values[-2:] + self.values)} % {self.length}"
        if not i:
            return self.pick([shift, "0"])
        return self.pick([i, f"{self.length} - 1 - {i}", f"({i} + {shift}) % {self.length}"])

    @part
    def value(self, but: str = "", i: str = "") -> str:
        source = self.pick([array for array in self.read if array != but])
        return self.combine([self.pick(self.values[-2:]), f"{source}[{self.place(i)}]"])

    def define(self, value: str) -> str:
        name = self.name("t")
        self.emit(f"u32 {name} = {value};")
        self.values.append(name)
        return name

    @contextmanager
    def parallel_loop(self, clause: str = "") -> Iterator[str]:
        i = self.name("i")
        self.emit(f"#pragma acc loop {self.pick(self.levels)} {clause}".rstrip())
        with self.block(f"for (int {i} = 0; {i} < {self.length}; {i}++)"):
            yield i

    @part
    def sweep(self) -> None:
        target = self.pick(self.written)
        with self.parallel_loop() as i:
            guard = self.pick(["", "", f"if (mix({self.value(target, i)}) % 3) "])
            update = self.pick(["=", "+="]) if target in self.read else "="
            self.emit(f"{guard}{target}[{self.place(i)}] {update} {self.value(target, i)};")

    def peek(self) -> None:
        self.define(self.value())
        self.sweep()

    def poke(self) -> None:
        self.emit(f"{self.pick(self.written)}[{self.place()}] = {self.value()};")

    def total(self) -> None:
        source = self.pick(self.read)
        name = self.define("0")
        self.values.pop()
        with self.parallel_loop(f"reduction(+:{name})") as i:
            self.emit(f"{name} += {source}[{self.place(i)}];")
        self.values.append(name)
        self.pick([self.poke, self.sweep])()

    def tally(self) -> None:
        target = self.pick(self.written)
        with self.parallel_loop() as i:
            self.emit("#pragma acc atomic update")
            self.emit(f"{target}[in[{i}] % {self.length}] += {self.value(target, i)};")

    def block_move(self) -> None:
        target = self.pick(self.written)
        source = self.pick([array for array in self.read if array != target])
        self.emit(self.pick([f"memcpy({target}, {source}, {self.length} * sizeof(u32));",
                             f"memset({target}, {self.values[-1]} % 9, {self.length});"]))

    def local(self) -> None:
        name = self.name("p")
        self.emit(f"u32 {name}[{self.longest}];")
        with self.parallel_loop() as i:
            self.emit(f"{name}[{self.place(i)}] = {self.value('', i)};")
        self.written.append(name)
        self.read += [name, name]
        self.steps(1)

    @contextmanager
    def sequential_loop(self) -> Iterator[str]:
        k = self.name("k")
        self.emit("#pragma acc loop seq" if self.chance(0.5) else "")
        with self.scope(f"for (u32 {k} = 0; {k} < {self.pick(['3', self.run_time_count(4)])}; "
                        f"{k}++)"):
            self.values.append(k)
            yield k

    def repeat(self) -> None:
        with self.sequential_loop():
            self.steps(2)

    def laps(self) -> None:
        """Only one statement uses this array, so it can conflict with nothing but itself."""
        target = self.untouched.pop()
        with self.sequential_loop() as k, self.parallel_loop() as i:
            self.emit(f"{target}[({i} + {k}) % {self.length}] = {k} + {self.value('', i)};")

    def branch(self) -> None:
        with self.scope(f"if (mix({self.value()}) % 3)"):
            self.steps(2)
