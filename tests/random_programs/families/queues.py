"""Several regions, updates and host statements on async queues, with just the waits they need.

Operations are numbered, and each queue knows the set of those that end before its next one. An
operation waits for every earlier one that it conflicts with and does not already follow.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from case import Case, part

HOST = ""
QUEUES = ["1", "1", "1", "2", "2", "q", HOST]


@dataclass
class Operation:
    queue: str
    reads: set[str]
    writes: set[str]


class Queues(Case):
    queues = QUEUES

    def write(self) -> None:
        self.type = self.pick(["int", "double", "float", "long"])
        most = self.pick([100, 3000, 20000])
        self.length = self.count(most, 1)
        self.declare("q", "int q = 3 + run->round;")
        self.arrays = [self.array(self.type, name, most) for name in "abc"]
        self.scalars = [self.scalar(self.type, 1) for _ in self.several(1, 2)]
        self.resident = [name for name in self.arrays if not self.chance(0.15)]
        self.resident += [name for name in self.scalars if self.chance(0.3)]
        self.operations: list[Operation] = []
        self.ended: dict[str, set[int]] = {queue: set() for queue in QUEUES}
        if self.resident:
            self.directive("data", *(self.clauses.get(name, f"copy({name})")
                                     for name in self.resident))
        with self.block():
            self.operate()
            self.directive("wait")

    def operate(self) -> None:
        for _ in self.several(2, 5):
            self.pick([self.reduce, self.reduce, self.sweep, self.sweep, self.sweep, self.step,
                       self.host])()

    def order(self, queue: str, reads: Iterable[str], writes: Iterable[str]) -> str:
        """Makes the next operation of `queue` safe to start, and returns its clauses."""
        new = Operation(queue, set(reads), set(writes))
        self.ended[queue] |= self.ended[HOST]
        awaited = sorted({old.queue for number, old in enumerate(self.operations)
                          if number not in self.ended[queue] and
                          (old.writes & (new.reads | new.writes) or old.reads & new.writes)})
        clauses = [f"async({queue})"] * (queue != HOST)
        if awaited:
            waits = f"wait({', '.join(awaited)})"
            form = self.pick(["host", "clause", "directive"]) if queue != HOST else "host"
            if form == "clause":
                clauses.append(waits)
            else:
                self.directive(waits, *clauses * (form == "directive"))
            for other in awaited:
                self.ended[queue] |= self.ended[other]
                if form == "host":
                    self.ended[HOST] |= self.ended[other]
        self.ended[queue].add(len(self.operations))
        self.operations.append(new)
        return " ".join(clauses)

    def region(self, construct: str, reads: list[str], writes: list[str]) -> None:
        """What is not resident is copied both ways, so even reading it counts as writing."""
        moved = [name for name in dict.fromkeys(reads + writes) if name not in self.resident]
        clauses = [self.clauses[name] for name in moved if name in self.arrays]
        for name in [name for name in moved if name in self.scalars]:
            implied = construct.startswith("kernels") or f":{name})" in construct
            if not implied and name not in writes and self.chance(0.5):
                self.order(HOST, [name], [])  # it is firstprivate, and read at the directive
                moved.remove(name)
                reads = [other for other in reads if other != name]
            elif not implied or self.chance(0.2):
                clauses.append(f"copy({name})")
        queue = self.pick(self.queues)
        self.directive(construct, *clauses, self.order(queue, reads, writes + moved))

    def loop(self, body: str) -> None:
        self.emit(f"for (int i = 0; i < {self.length}; i++) {body}")

    @part
    def reduce(self) -> None:
        s, array = self.pick(self.scalars), self.pick(self.arrays)
        self.region(self.pick(["kernels", f"parallel loop reduction(+:{s})"]), [array], [s])
        self.loop(f"{s} += low({array}[i]);")

    @part
    def sweep(self) -> None:
        target, source, s = self.pick(self.arrays), self.pick(self.arrays), self.pick(self.scalars)
        uses_scalar = self.chance(0.7)
        self.region(self.pick(["kernels", "kernels", "parallel loop", "serial"]),
                    [source] + [s] * uses_scalar, [target])
        self.loop(f"{target}[i] += low({source}[i]) + {f'low({s})' if uses_scalar else 1};")

    @part
    def step(self) -> None:
        s, other, array = self.pick(self.scalars), self.pick(self.scalars), self.pick(self.arrays)
        self.region(self.pick(["kernels", "serial", "parallel num_gangs(1)"]), [other, array], [s])
        self.emit(f"{s} = low({other}) + {array}[0];")

    @part
    def host(self) -> None:
        name = self.pick(self.scalars + self.arrays)
        section, element = name, name
        if name in self.arrays:
            section, element = f"{name}[0:{self.length}]", f"{name}[{self.length} - 1]"
        if name in self.resident:
            self.directive(f"update self({section})",
                           self.order(self.pick(self.queues), [], [name]))
        self.order(HOST, [], [name])
        self.emit(f"KEEP({element}); {element} += 7;")
        if name in self.resident:
            self.directive(f"update device({section})",
                           self.order(self.pick(self.queues), [], [name]))


class Steps(Queues):
    """A host loop of mostly synchronous regions, whose waits may be dropped, and host reads."""

    queues = [HOST] * 6 + ["1"]

    def operate(self) -> None:
        with self.block(f"for (int pass = 0; pass < {self.pick([2, 9, 70])}; pass++)"):
            for _ in self.several(2, 5):
                self.pick([self.sweep] * 5 + [self.reduce, self.step, self.glance])()
            if any(each.queue != HOST for each in self.operations):
                self.directive("wait")

    @part
    def glance(self) -> None:
        self.order(HOST, [], self.scalars + self.arrays)
        with self.block(f"if (pass % {self.pick([1, 2, 40])} == 0)"):
            self.queues = [HOST]
            self.host()
            self.queues = Steps.queues
