"""Scalars that are reached by name, and through pointers, references and lambdas.

Regions and host code take turns. A region reaches a scalar indirectly only while it is on the
device: by a data construct around everything, by a clause, or because `kernels` names it.
"""

from dataclasses import dataclass

from case import Case, part, words


@dataclass
class Path:
    """A way to reach a scalar."""

    scalar: str
    name: str
    read: str
    add: str = ""  # a statement with {} for the amount, unless it can only read
    host_only: bool = False


class Scalars(Case):
    def write(self) -> None:
        if self.chance(0.6):
            self.suffix = ".cpp"
        self.type = self.pick(["int", "double", "float", "long", "u32", "short"])
        self.length = self.count(self.pick([100, 3000]))
        for array in "ab":
            self.array(self.type, array, 3000)
        self.scalars: list[str] = []
        self.paths: list[Path] = []
        for _ in self.several(1, 2):
            self.variable()
        self.resident = self.chance(0.35)
        with self.mapping():
            if self.resident:
                self.directive("data", f"copy({', '.join(self.scalars)})")
            with self.block():
                for _ in self.several(1, 3):
                    self.region()
                    if self.chance(0.25):
                        self.host()
        for scalar in self.scalars:
            self.emit(f"KEEP({self.pick([p for p in self.paths if p.scalar == scalar]).read});")

    def variable(self) -> None:
        s = self.name("s")
        static = self.chance(0.15)
        self.declare(s, f"static {self.type} {s}; {s} = 2;" if static else f"{self.type} {s} = 2;")
        self.scalars.append(s)
        self.paths.append(Path(s, s, s, f"{s} += {{}};"))
        for _ in self.several(1, 2):
            self.alias(s, static)

    def alias(self, s: str, static: bool) -> None:
        p, kind = self.name("p"), self.type
        forms = [(f"{kind} *{p} = &{s};", Path(s, p, f"*{p}", f"*{p} += {{}};")),
                 (f"const {kind} *{p} = &{s};", Path(s, p, f"{p}[0]")),
                 (f"struct {{ {kind} *to; }} {p} = {{&{s}}};",
                  Path(s, p, f"*{p}.to", f"*{p}.to += {{}};", True))]
        if self.suffix == ".cpp":
            forms += [
                (f"{kind} &{p} = {s};", Path(s, p, p, f"{p} += {{}};")),
                (f"const {kind} &{p} = {s};", Path(s, p, p)),
                (f"const {kind} &{p} = std::{self.pick(['max', 'min'])}({s}, {s});", Path(s, p, p)),
                (f"{kind} &&{p} = std::move({s});", Path(s, p, p, f"{p} += {{}};")),
                (f"auto {p} = std::cref({s});", Path(s, p, f"{p}.get()", "", True)),
                (f"auto {p} = std::ref({s});", Path(s, p, f"{p}.get()", f"{p} += {{}};", True)),
                (f"auto {p} = [to = &{s}] {{ return *to; }};", Path(s, p, f"{p}()"))]
        if self.suffix == ".cpp" and not static:
            forms += [(f"auto {p} = [&]({kind} more) {{ return {s} += more; }};",
                       Path(s, p, s, f"{p}({{}});")),
                      (f"auto {p} = [&] {{ return {s}; }};", Path(s, p, f"{p}()"))]
        declaration, path = self.pick(forms)
        self.declare(p, declaration)
        self.paths.append(path)

    def read(self, paths: list[Path]) -> str:
        return f"low({self.pick(paths).read})"

    def add(self, paths: list[Path], amount: str) -> str:
        return self.pick([path for path in paths if path.add]).add.format(amount)

    @part
    def host(self) -> None:
        everything = ", ".join(self.scalars)
        if self.resident:
            self.directive(f"update self({everything})")
        self.emit(f"KEEP({self.pick(self.paths).read});")
        self.emit(self.add(self.paths, "3"))
        if self.resident:
            self.directive(f"update device({everything})")

    @part
    def region(self) -> None:
        direct = [path for path in self.paths if path.name == path.scalar]
        paths = [path for path in self.paths if not path.host_only] if self.chance(0.65) else direct
        loop = f"for (int i = 0; i < {self.length}; i++)"
        construct = self.pick(["kernels"] * 4 + ["serial", "parallel num_gangs(1)", "parallel loop"]
                              + ["forall"] * 2 * (self.suffix == ".cpp" and self.resident))
        first = len(self.lines)
        if construct == "forall":
            self.emit(f"forall({self.length}, [&](int i) {{ b[i] += {self.read(paths)}; }});")
            return
        if construct == "parallel loop":
            self.emit(f"{loop} b[i] += {self.read(paths)};")
        else:
            with self.block():
                for _ in self.several(1, 3):
                    self.statement(paths, loop)
        used = words(self.lines[first:])
        reached = sorted({path.scalar for path in paths if path.name in used} |
                         used.intersection(self.scalars))
        implied = construct == "kernels" and used.issuperset(reached) and self.chance(0.8)
        clause = f" copy({', '.join(reached)})" * (bool(reached) and not self.resident
                                                   and not implied)
        self.lines.insert(first, f"#pragma acc {construct}{clause}")

    @part
    def statement(self, paths: list[Path], loop: str) -> None:
        s, value = self.pick(self.scalars), self.read(paths)
        self.emit(self.pick([
            self.add(paths, "5"), f"{loop} {self.add(paths, 'a[i]')}", f"{loop} {s} += a[i];",
            f"b[0] += {value};", f"{loop} b[i] += {value};", f"{s} = {value} + 1;",
            f"{loop} {{ {self.add(paths, '1')} b[i] = {value}; }}",
            f"{loop} if (a[i] > 40) {s} = i;"]))
