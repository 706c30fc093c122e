"""Reductions whose result is exact in any order, so that it can be compared bit by bit."""

from case import REAL, SIGNED, UNSIGNED, Case

COMPLEX = ["float _Complex", "double _Complex"]
TYPES = {"+": UNSIGNED + SIGNED + REAL * 3 + COMPLEX, "*": UNSIGNED + SIGNED + REAL + COMPLEX,
         "max": UNSIGNED + SIGNED + REAL * 2, "min": UNSIGNED + SIGNED + REAL * 2,
         "&": UNSIGNED + SIGNED, "|": UNSIGNED + SIGNED, "^": UNSIGNED + SIGNED,
         "&&": ["bool", "int", "u8", "double"], "||": ["bool", "int", "u8", "double"]}


class Reduction:
    def __init__(self, case: Case, may_be_array: bool = True) -> None:
        self.case = case
        self.name = case.name("r")
        self.operator = case.pick(["+", "+", "+", "max", *TYPES])
        self.type = case.pick(TYPES[self.operator])
        self.length = case.pick([2, 5]) if may_be_array and case.chance(0.12) else 0

    def declaration(self) -> str:
        start = {"&": "~4", "&&": "1", "||": "0", "min": "100"}.get(self.operator, "3")
        if self.length:
            return f"{self.type} {self.name}[] = {{{', '.join([start] * self.length)}}};"
        return f"{self.type} {self.name} = {start};"

    def declare_on_host(self) -> None:
        self.case.declare(self.name, self.declaration(), f"KEEP({self.result()});")

    def clause(self) -> str:
        return f"reduction({self.operator}:{self.name})"

    def operand(self, value: str) -> str:
        rare = f"mix({value}) % {self.case.pick([3, 40, 900])} == 0"
        bit = f"(u64)({rare}) << {value} % (8 * sizeof({self.type}))"
        if self.operator == "+" and self.type not in UNSIGNED:
            small = f"((int)({value} % 17) - 8)"
            return f"{small} * (1 + 2 * I)" if self.type in COMPLEX else small
        if self.operator == "*":
            if self.type in UNSIGNED:
                return f"({value} | 1)"
            return f"(mix({value}) & 8 ? {'I' if self.type in COMPLEX else '-1'} : 1)"
        if self.operator in ("max", "min"):
            return f"({self.type})" + (f"(int)(mix({value}) >> 9)" if self.type in REAL
                                       else f"mix({value})")
        return {"&": f"~({bit})", "|": f"({bit})", "&&": f"!({rare})",
                "||": f"({rare})"}.get(self.operator, value)

    def update(self, value: str) -> str:
        """Emits a name for the u32 `value`, and returns a statement that folds it in."""
        name = self.case.name("v")
        self.case.emit(f"u32 {name} = {value};")
        value = name
        to = f"{self.name}[{value} % {self.length}]" if self.length else self.name
        operand = self.operand(value)
        if self.operator in ("max", "min"):
            beats = ">" if self.operator == "max" else "<"
            forms = [f"if ({operand} {beats} {to}) {to} = {operand};",
                     f"{to} = {to} {beats} {operand} ? {to} : {operand};"]
            if self.type in REAL:
                suffix = "f" if self.type == "float" else ""
                forms.append(f"{to} = f{self.operator}{suffix}({to}, {operand});")
            return self.case.pick(forms)
        if self.operator in ("&&", "||") or self.case.chance(0.3):
            return f"{to} = {to} {self.operator} {operand};"
        return f"{to} {self.operator}= {operand};"

    def result(self) -> str:
        """The result as a u32."""
        parts = [f"{self.name}[{k}]" for k in range(self.length)] or [self.name]
        if self.type in COMPLEX:
            parts = [f"{side}({part})" for part in parts for side in ("creal", "cimag")]
        return "(" + " + ".join(f"{2 * k + 1} * fold({p})" for k, p in enumerate(parts)) + ")"
