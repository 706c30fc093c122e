"""Random `parallel` and `serial` constructs that are free of races by construction.

Every store has cells of its own, one for each iteration of the loops around it. A cell is read
only after the loop that writes it has ended, and only from the iteration that holds that loop.
"""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field, replace

from case import Case, part
from families.reduction import Reduction

LEVELS = ["gang", "worker", "vector"]
COUNTS = [1, 2, 3, 5, 8, 13, 31, 32, 33, 64, 65, 100, 129, 257, 700, 1025, 4099]
ITERATIONS = 12000
ATOMICS = ["wide[{bin}] += {value}", "word[{bin}]++", "word[{bin}] -= {value}",
           "bits[{bin}] ^= {value}", "half[{bin}] += {value}", "byte[{bin}] += {value}",
           "real[{bin}] += {value} % 64"]


@dataclass
class Scope:
    """What the statements of one loop body may use."""

    free: list[str]  # the levels that inner loops may take
    once: bool  # whether exactly one gang runs it, as effects require
    cell: str = "0"  # numbers the iterations
    iterations: int = 1
    depth: int = 0
    explicit: bool = True  # whether every loop around it names its levels
    values: list[str] = field(default_factory=list)
    tables: list[tuple[str, int]] = field(default_factory=list)  # "a[b + " and its length
    reductions: list[Reduction] = field(default_factory=list)
    chains: list[str] = field(default_factory=list)  # scalars that only a seq loop may update

    def inner(self) -> "Scope":
        return replace(self, values=self.values[:], tables=self.tables[:], chains=self.chains[:],
                       reductions=self.reductions[:])


Step = Callable[[Scope], None]


class Levels(Case):
    def write(self) -> None:
        self.cell_type = self.pick(["u32", "u32", "u64", "u8", "double"])
        self.stores: list[tuple[int, int]] = []  # the first cell of each, and how many it has
        self.cells = 1
        self.declare("in", "const u32 *in = run->in;")
        self.declare("bins", 'Bins *bins = (Bins *)result(run, "bins", TYPE(u8), sizeof *bins);')
        self.declare("salt", "u32 salt = mix(run->round);")
        self.declare("weights", "u32 weights[5] = {salt, 7, 1, 99, 4};")
        self.clauses = {"in": "copyin(in[0:INPUTS])", "bins": "copy(bins[0:1])"}
        with self.mapping():
            self.construct()
            self.array(self.cell_type, "out", self.cells, 250)

    def construct(self) -> None:
        kind = self.pick(["parallel"] * 9 + ["serial"])
        scope = Scope(LEVELS[:], once=kind == "serial", values=["salt"],
                      tables=[("in[", 4096), ("weights[", 5)])
        clauses = [self.pick(["", "firstprivate(weights)"]),
                   self.pick(["", "", "present(in[0:INPUTS], bins[0:1])"])]
        if kind == "parallel":
            gangs = self.pick([0, 0, 0, 0, 1, 1, 2, 7, 300])
            scope.once = gangs == 1
            clauses += [f"{clause}({size})" for clause, size in [
                ("num_gangs", gangs), ("num_workers", self.pick([0, 0, 0, 1, 2, 3, 8])),
                ("vector_length", self.pick([0, 0, 0, 0, 1, 8, 32, 64, 100, 128]))] if size]
        queue = self.pick(["", "", "", "async(1)"])
        for _ in self.several(0, 3):
            reduction = Reduction(self)
            scope.reductions.append(reduction)
            reduction.declare_on_host()
        with self.block(""):
            if self.chance(0.6):
                self.loop(scope, f"{kind} loop", clauses + [queue])
            else:
                clauses += [queue, *(reduction.clause() for reduction in scope.reductions)]
                self.directive(kind, *clauses)
                with self.block(""):
                    self.define(scope)
                    for _ in self.several(1, 2):
                        self.loop(scope)
            if queue:
                self.emit("#pragma acc wait(1)")

    @part
    def value(self, scope: Scope) -> str:
        def term() -> str:
            simple = self.pick(scope.values[-4:] + scope.values)
            if self.chance(0.6):
                return simple
            table, length = self.pick(scope.tables[-2:] + scope.tables)
            return f"(u32)(long){table}{self.pick([simple, f'mix({simple})'])} % {length}]"
        return self.combine([term() for _ in self.several(1, 3)])

    @part
    def choose_levels(self, scope: Scope) -> list[str]:
        """The clauses that say how a loop is shared out."""
        if not scope.once:  # gangs run this redundantly, so the loop must be theirs or nobody's
            return self.pick(["", "", "", "gang", "gang", "gang", "gang vector", "gang worker",
                              "gang worker vector", "gang" if scope.depth else "seq"]).split()
        if not scope.free or self.chance(0.15):
            return ["seq"]
        if self.chance(0.25) or not scope.explicit:
            return self.pick([[], [], ["independent"], ["auto"]])
        return self.pick([[level] for level in scope.free] + [scope.free[:2], scope.free[-2:]])

    def trip_count(self, scope: Scope, most: int, may_vary: bool) -> str:
        if may_vary and self.chance(0.25):
            count = self.name("m")
            self.emit(f"int {count} = {self.value(scope)} % {most + 1};")
            return count
        return self.count(most)

    @part
    def header(self, count: str) -> tuple[str, str]:
        """A `for` header that runs `count` times, and its iteration number."""
        i = self.name("i")
        kind = self.pick(["int"] * 5 + ["long", "u32", "u64", "short"])
        if kind != "short" and self.chance(0.1):
            self.declare(i, f"{kind} {i};")
            kind = ""
        if self.chance(0.5):
            return f"for ({kind} {i} = 0; {i} < {count}; {i}++)", f"(int){i}"
        step = self.pick([1, 1, 2, 3, 7])
        low = self.pick([8, 11] if kind in ("u32", "u64", "") else [-9, 0, 1, 5])
        high = f"{low} + {count} * {step}"
        stride = str(step)
        if self.chance(0.2):
            stride = self.name("step")
            self.declare(stride, f"int {stride} = {step} + (run->round < 0);")
        sign = self.pick("+-")
        advance = self.pick([f"{i} {sign}= {stride}"] +
                            [f"{i} = {i} {sign} {stride}"] * (kind != "short") +
                            [f"{sign}{sign}{i}"] * (2 if step == 1 else 0))
        if sign == "+":
            test = self.pick([f"{i} < {high}", f"{i} <= {high} - 1", f"{i} <= {high} - {step}"])
            return f"for ({kind} {i} = {low}; {test}; {advance})", f"((int){i} - {low}) / {step}"
        test = self.pick([f"{i} > {low}", f"{i} >= {low + 1}", f"{i} >= {low + step}"])
        return f"for ({kind} {i} = {high}; {test}; {advance})", f"({high} - (int){i}) / {step}"

    @part
    def loop(self, scope: Scope, name: str = "loop", clauses: list[str] | None = None) -> None:
        levels = self.choose_levels(scope)
        serial = levels == ["seq"]
        inner = scope.inner()
        inner.depth += 1
        inner.once |= not serial
        inner.explicit &= serial or bool(set(levels) & set(LEVELS))
        if taken := [level for level in levels if level in LEVELS]:
            inner.free = LEVELS[LEVELS.index(taken[-1]) + 1:]
        elif inner.once:
            inner.free = [level for level in scope.free if level != "gang"]
        if not serial:
            inner.chains = []

        clauses = [*(clauses or []), *levels, *(r.clause() for r in scope.reductions)]
        if "gang" in levels and self.chance(0.1):
            clauses[clauses.index("gang")] = f"gang(static:{self.pick(['*', '1', '5'])})"
        rank = self.pick([1, 1, 1, 1, 2, 2, 3]) if scope.iterations < 500 else 1
        if rank > 1 and not serial and self.chance(0.3):
            clauses.append(f"tile({', '.join(self.pick('248*3') for _ in range(rank))})")
            inner.free = []
        elif rank > 1:
            clauses.append(f"collapse({rank})")
        private = self.name("p") if inner.once and self.chance(0.2) else ""
        if private:
            self.declare(private, f"u32 {private}[40];")
            clauses.append(f"private({private})")

        deeper = inner.depth < 4 and (not inner.once or self.chance(0.9 / inner.depth))
        headers, numbers = [], []
        for left in range(rank + deeper, deeper, -1):
            room = (ITERATIONS / inner.iterations) ** (1.3 / left if left > 1 else 1)
            most = self.pick([count for count in COUNTS if count <= max(room, 1)][-8:])
            head, number = self.header(self.trip_count(scope, most, name == "loop"))
            headers.append(head)
            inner.cell = number if inner.cell == "0" else f"({inner.cell}) * {most} + {number}"
            inner.iterations *= most
            numbers.append(number)

        first_store = len(self.stores)
        self.directive(name, *clauses)
        with ExitStack() as blocks:
            for head in headers:
                blocks.enter_context(self.block(head))
            for number in numbers:
                self.define(inner, number)
            cell = self.name("c")
            self.emit(f"int {cell} = {inner.cell};")
            inner.cell = cell
            inner.values.append(f"(u32){cell}")
            if private:
                self.fill(inner, private)
            self.body(inner, deeper)
        if scope.once:
            for first, count in self.stores[first_store:]:
                span = count // scope.iterations
                scope.tables.append((f"out[{first} + {scope.cell} * {span} + ", span))

    @part
    def body(self, scope: Scope, deeper: bool) -> None:
        if not scope.once:
            self.define(scope)
            self.loop(scope)
            return
        simple: list[Step] = [self.define, self.store, self.atomic, self.accumulate, self.chain]
        nested: list[Step] = [self.loop, self.reduce, self.reduce, self.local_array, self.branch]
        for _ in self.several(0, 1 if deeper else 2):
            self.pick(simple)(scope)
        for _ in self.several(1, 2) if deeper else []:
            self.pick(nested)(scope)
            if self.chance(0.3):
                self.pick(simple)(scope)
        if self.chance(0.1):
            self.emit(f"if (mix({self.value(scope)}) % 5 == 0) continue;")
        for reduction in scope.reductions:
            if not deeper or self.chance(0.3):
                self.emit(reduction.update(self.value(scope)))
        if not scope.reductions or self.chance(0.6):
            self.store(scope)

    @part
    def define(self, scope: Scope, value: str = "") -> None:
        if not value and scope.once and scope.explicit and "vector" in scope.free \
                and self.chance(0.2):
            value = f"total(in + {self.value(scope)} % 64, {self.pick([0, 7, 70])})"
        name = self.name("t")
        self.emit(f"u32 {name} = {value or self.value(scope)};")
        scope.values.append(name)

    @part
    def store(self, scope: Scope) -> None:
        value = self.value(scope) + (" % 1024" if self.cell_type == "double" else "")
        # Adding shows a statement that ran more than once.
        self.emit(f"out[{self.cells} + {scope.cell}] {self.pick(['=', '+=', '+='])} {value};")
        self.stores.append((self.cells, scope.iterations))
        self.cells += scope.iterations

    def atomic(self, scope: Scope) -> None:
        value = self.value(scope)
        update = self.pick(ATOMICS)
        if self.chance(0.2):  # whoever draws it, each ticket is drawn once and has one effect
            update = "drawn[{bin}] += {value}"
            ticket = self.name("ticket")
            self.emit(f"u32 {ticket};")
            self.emit("#pragma acc atomic capture")
            self.emit(f"{ticket} = bins->ticket++;")
            value = f"mix({ticket})"
        self.emit("#pragma acc atomic update")
        self.emit(f"bins->{update.format(bin=f'{value} % BINS', value=value)};")

    def accumulate(self, scope: Scope) -> None:
        if scope.reductions:
            self.emit(self.pick(scope.reductions).update(self.value(scope)))

    def chain(self, scope: Scope) -> None:
        """Starts or continues a scalar whose value depends on the order of its updates."""
        if scope.chains:
            name = self.pick(scope.chains)
            self.emit(f"{name} = {name} * 3 + {self.value(scope)};")
            return
        self.define(scope)
        name, k = scope.values[-1], self.name("k")
        scope.chains.append(name)
        self.emit(f"for (u32 {k} = 0; {k} < {scope.values[-2]} % 4; {k}++) "
                  f"{name} = mix({name}) + {k};")

    def reduce(self, scope: Scope) -> None:
        reduction = Reduction(self)
        self.emit(reduction.declaration())
        scope.reductions.append(reduction)
        self.loop(scope)
        scope.reductions.pop()
        self.define(scope, reduction.result())
        self.store(scope)

    def local_array(self, scope: Scope) -> None:
        name = self.name("p")
        self.emit(f"u32 {name}[40];")
        self.fill(scope, name)
        self.loop(scope)

    def fill(self, scope: Scope, name: str) -> None:
        k, length = self.name("k"), self.pick([3, 33, 40])
        self.directive("loop", *self.choose_levels(scope))
        self.emit(f"for (int {k} = 0; {k} < {length}; {k}++) "
                  f"{name}[{k}] = mix({k}) + {self.value(scope)};")
        scope.tables.append((f"{name}[", length))

    def branch(self, scope: Scope) -> None:
        with self.block(f"if (mix({self.value(scope)}) % 3)"):
            self.loop(scope.inner())
        if self.chance(0.5):
            with self.block("else"):
                self.pick([self.store, self.reduce])(scope.inner())
