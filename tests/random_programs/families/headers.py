"""Odd loop headers: narrow, unsigned and pointer variables, ends of ranges, and moving bounds.

Every iteration marks a cell of its own and joins a count. Headers that are not canonical are
those that docs/conformance.md accepts.
"""

from dataclasses import dataclass

from case import Case, part

RANGES = {"int": (-2**31, 2**31 - 1), "size_t": (0, 2**64 - 1), "u32": (0, 2**32 - 1),
          "long": (-2**63, 2**63 - 1), "short": (-2**15, 2**15 - 1), "u16": (0, 2**16 - 1),
          "u8": (0, 255), "signed char": (-128, 127)}
CELLS = 1024


@dataclass
class Header:
    type: str
    start: str
    test: str
    step: str
    cell: str  # below CELLS, and another for each iteration


class Headers(Case):
    def write(self) -> None:
        self.array("int", "mark", 3 * CELLS)
        self.array("int", "key", CELLS)
        self.found = self.scalar("long", 0)
        with self.mapping():
            self.pick([self.shared, self.shared, self.unpromised, self.inner])()

    def limit(self, kind: str, value: str) -> str:
        name = self.name("e")
        return self.declare(name, f"{kind} {name} = {value};")

    @part
    def header(self) -> Header:
        return self.pick([self.counted] * 4 + [self.countdown, self.countdown, self.geometric,
                                               self.walk])()

    def counted(self) -> Header:
        """The variable goes from one end of a range to the other, and never leaves its type."""
        kind, step = self.pick(["int", *RANGES]), self.pick([1, 1, 1, 2, 3, 7])
        least, greatest = RANGES[kind]
        most = 30 if greatest < 256 else 130
        span = (most + 2) * step
        base = self.pick([max(least, -5), least, greatest - span,
                          min(greatest - span, (least + greatest) // 2 - 9)]) + step
        literal = f"{base}{'ul' if base >= 2**63 else ''}"
        count = self.count(most)
        bottom = f"({kind}){literal}" if self.chance(0.4) else self.limit(kind, literal)
        wide = "long" if kind != "size_t" and self.chance(0.2) else kind
        top = self.limit(wide, f"{bottom} + {count} * {step}")
        sign = self.pick("+-")
        start, end, before = (bottom, top, "<") if sign == "+" else (top, bottom, ">")
        after = ">" if sign == "+" else "<"
        test = self.pick([f"i {before} {end}", f"i {before}= {end}", f"{end} {after} i",
                          f"{end} {after}= i", f"i != {end}", f"!(i {after}= {end})"])
        advances = [f"i {sign}= {step}", f"i = i {sign} {step}",
                    f"i {sign}= {self.limit('int', str(step))}",
                    f"i {'-' if sign == '+' else '+'}= -{step}"]
        advances += [f"i = {step} + i"] * (sign == "+")
        advances += [f"i{sign}{sign}", f"{sign}{sign}i"] * 2 * (step == 1)
        return Header(kind, start, test, self.pick(advances), f"(i - {bottom})")

    def countdown(self) -> Header:
        """An unsigned variable that goes down to 0, and then wraps round."""
        kind, n = self.pick(["size_t", "u32", "u16", "u8"]), self.count(200)
        n = self.limit(kind, n)
        return self.pick([Header(kind, f"{n} - 1", f"i < {n}", "i--", "i"),
                          Header(kind, f"{n} - 1", f"i != ({kind})-1", "--i", "i"),
                          Header(kind, f"{n} - 1", f"i < {n}", "i -= 3", "i"),
                          Header(kind, n, "i > 0", "i--", "i"), Header(kind, n, "i", "i--", "i"),
                          Header(kind, f"({kind})-3", f"i != {n}", "i++", f"({kind})(i + 3)")])

    def geometric(self) -> Header:
        kind, n = self.pick(["int", "u32", "long"]), self.count(1000)
        return self.pick([Header(kind, "1", f"i < {n}", self.pick(["i *= 2", "i += i"]), "i"),
                          Header(kind, n, "i > 0", self.pick(["i /= 3", "i >>= 1"]), "i"),
                          Header(kind, "0", f"i * i < {n}", "i++", "i"),
                          Header(kind, "0", f"i + 2 < {n}", "i += 2", "i"),
                          Header(kind, "0", f"i < {n} && i < 77", "i++", "i")])

    def walk(self) -> Header:
        n = self.count(300)
        return self.pick([Header("int *", "key", f"i {self.pick(['<', '!='])} key + {n}", "i++",
                                 "(i - key)"),
                          Header("int *", f"key + {n}", "i > key", "i--", "(i - key)")])

    def loop(self, header: Header, row: str, extra: str = "", declared: bool = False) -> None:
        kind = "" if declared else f"{header.type} "
        with self.block(f"for ({kind}i = {header.start}; {header.test}; {header.step})"):
            self.emit(f"mark[{row}{header.cell}] += 1;")
            self.emit(extra.replace("@", header.cell))

    def shared(self) -> None:
        header = self.header()
        reduction = f"reduction(+:{self.found})" * self.chance(0.6)
        construct = self.pick(["parallel", "parallel", "kernels", "serial"])
        loop = " ".join(["loop", self.pick(["", "gang", "gang vector"]),
                         "independent" * (construct == "kernels"), reduction]).split()
        rows = self.chance(0.2)
        if self.chance(0.3):
            self.directive(construct, f"copy({self.found})" * bool(reduction))
            if self.chance(0.4):
                self.directive("cache(key[0:8])")
            construct = ""
        self.directive(construct, *loop, "collapse(2)" * rows)
        self.emit("for (int row = 0; row < 3; row++)" * rows)
        self.loop(header, f"row * {CELLS} + " * rows, f"{self.found} += @ + 1;" * bool(reduction))

    def serial_loop(self, row: str, result: str, directives: list[str]) -> None:
        """A loop that may leave early or move its bound, and whose variable is read afterwards."""
        header, extra = self.header(), self.pick(["", "if (key[@] > 44) break;"])
        if self.chance(0.35):
            self.emit(f"int end = {self.count(300)};")
            header = Header("int", "0", "i < end", "i++", "i")
            extra = self.pick(["end--;", "if (key[i] > 30) end -= 2;", "if (key[i] > 30) i++;",
                               "if (key[i] > 30 && end < 900) end++;"])
        outside = self.chance(0.5)
        self.emit(f"{header.type} i = {header.start};" * outside)
        if directive := self.pick(directives):
            self.directive(directive)
        self.loop(header, row, extra, outside)
        if outside:
            self.emit(f"{result} = (int){header.cell};")

    def unpromised(self) -> None:
        self.directive("kernels")
        with self.block():
            self.serial_loop("", self.found, ["", "", "", "loop seq"])

    def inner(self) -> None:
        self.directive("parallel loop", self.pick(["", "gang"]))
        with self.block("for (int row = 0; row < 3; row++)"):
            row = f"row * {CELLS} + "
            if self.chance(0.4):
                header = self.header()
                self.directive("loop", self.pick(["", "vector", "worker"]))
                self.loop(header, row)
            else:
                self.serial_loop(row, f"mark[{row}{CELLS - 1}]", ["", "loop seq"])
