"""Atomic additions that threads may combine: to runs of cells, to one total, and with capture."""

from case import Case, part


class Counters(Case):
    def write(self) -> None:
        self.size = self.pick([5000, 700, 70, 20000])
        count = self.count(self.size)
        self.array("int", "x", self.size)
        with self.mapping():
            bins = self.array("int", "bins", self.pick([60, 5000])) if self.chance(0.25) else ""
            self.directive("parallel loop", bins and "reduction(+:bins[0:60])")
            with self.block(f"for ({self.pick(['int', 'long', 'u32'])} i = 0; i < {count}; i++)"):
                for _ in self.several(1, 2):
                    self.update()
                if bins:
                    self.emit(f"bins[mix(x[i]) % 60] += {self.pick(['1', 'x[i]'])};")

    @part
    def update(self) -> None:
        with self.block(self.pick(["", "", "if (x[i] > 9)", "if (i % 64 < 40)", "if (x[i] > 99)"])):
            self.pick([self.cells, self.cells, self.neighbours, self.capture, self.capture,
                       self.bits])()

    def cells(self) -> None:
        kind = self.pick(["int", "double", "float", "u64"])
        cells = self.array(kind, self.name("cells"), self.pick([self.size, 50000]))
        run = self.pick([3, 7, 100, 1])
        cell = self.pick([f"i / {run}", f"i / {run}", "1", f"mix(i / {run}) % 60", "x[i] & 1"])
        self.directive("atomic")
        self.emit(f"{cells}[{cell}] {self.pick(['+=', '+=', '-='])} x[i] & 7;")

    def bits(self) -> None:
        flags = self.array(self.pick(["int", "u64"]), self.name("flags"), 3)
        operator = self.pick(["|", "&", "^"])
        for _ in self.several(1, 2):
            self.directive("atomic")
            self.emit(f"{flags}[{self.pick(['1', '1', 'i % 3'])}] {operator}= mix(x[i]) % 4096;")

    def neighbours(self) -> None:
        nodes = self.array(self.pick(["int", "double"]), self.name("nodes"), self.size + 2)
        for _ in self.several(2, 3):
            self.directive("atomic")
            self.emit(f"{nodes}[i + {self.pick([0, 1, 2])}] {self.pick(['+=', '-='])} x[i] & 7;")

    def capture(self) -> None:
        """Which iteration gets which slot is open, but each slot is taken once."""
        lists = self.pick([1, 1, 5, 12])
        # Counters this far apart want the same place in a gang's table.
        spacing = self.pick([1, 1, 1024, 128])
        used = self.array(self.pick(["int", "u64"]), self.name("used"), lists * spacing, 0)
        slots = self.array("int", self.name("slots"), lists * (3 * self.size + 1), 0)
        amount = self.pick(["1", "1", "(x[i] & 3)"])
        self.emit(f"long slot, list = {self.pick(['mix(x[i])', 'i / 9'])} % {lists};")
        counter = f"{used}[list * {spacing}]"
        self.directive("atomic capture")
        self.emit(f"{{ slot = {counter}; {counter} += {amount}; }}")
        self.emit(f"for (int k = 0; k < {amount}; k++) {slots}[(slot + k) * {lists} + list] += 1;")
