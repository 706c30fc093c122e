"""Puts cases and their serial twins together in one source file."""

import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from case import Case

# The functions of the prelude that have a twin of their own.
TWINNED = re.compile(r"\b(total|forall|planted)\(")


def twin(text: str) -> str:
    lines = [line for line in text.split("\n") if not line.startswith("#pragma acc")]
    return TWINNED.sub(r"serial_\1(", "\n".join(lines))


def write_fortran(path: Path, cases: Mapping[str, Case], comment: str) -> dict[str, range]:
    text = "".join(f"! {line}\n" for line in comment.splitlines())
    text += Path(__file__).with_name("prelude.f90").read_text()
    text += "\nmodule cases\n  use prelude\n  implicit none\ncontains\n"
    lines, checks = {}, ""
    for index, (name, case) in enumerate(cases.items()):
        first = text.count("\n") + 1
        checks += f"if (begins('{name}')) then\n  do round = 1, 4\n"
        serial = re.sub(r"![$@]acc.*", "", case.text)
        for run, body in ("got", case.text), ("want", serial):
            text += (f"subroutine {run}_{index}(n, m, a, b, c, v, w, s) ! {name}\n  integer :: n, m"
                     f"\n  real(8) :: v(n), w(:), s\n{body}\nend subroutine\n")
            grids = "".join(
                f"{run}%room({run}%first({k}):{run}%last({k}):{run}%step({k}), :, {k}), "
                for k in (1, 2, 3))
            checks += (f"    {run} = start(round)\n    call {run}_{index}({run}%n, {run}%m, "
                       f"{grids}{run}%v, {run}%w, {run}%s)\n")
        checks += ("    call compare(round, got, want)\n  end do\n"
                   f"  print '(a)', 'end {name}'\nend if\n")
        lines[name] = range(first, text.count("\n") + 1)
    path.write_text(f"{text}end module\n\nuse cases\ntype(state) :: got, want\ninteger :: round\n"
                    f"{checks}if (wrong > 0 .or. checked == 0) error stop\nend program\n")
    return lines


def write_program(path: Path, cases: Mapping[str, Case], comment: str = "") -> dict[str, range]:
    """Writes the file, with the prelude beside it, and returns the lines of each case."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".f90":
        return write_fortran(path, cases, comment)
    text = "".join(f"// {line}\n" for line in comment.splitlines()) + '#include "prelude.h"\n'
    lines = {}
    for index, (name, case) in enumerate(cases.items()):
        first = text.count("\n") + 1
        text += f"\nstatic void offloaded_{index}(Run *run) {{ // {name}\n{case.text}\n}}\n"
        lines[name] = range(first, text.count("\n") + 1)
    text += "\n#pragma clang optimize off\n"
    for index, case in enumerate(cases.values()):
        text += f"\nstatic void serial_{index}(Run *run) {{\n{twin(case.text)}\n}}\n"
    entries = "".join(f'    {{"{name}", offloaded_{index}, serial_{index}}},\n'
                      for index, name in enumerate(cases))
    text += (f"\nstatic const Case cases[] = {{\n{entries}}};\n\nint main(int argc, char **argv) "
             "{ return check_cases(cases, LENGTH(cases), argc, argv); }\n")
    path.write_text(text)
    prelude = Path(__file__).resolve().with_name("prelude.h")
    if path.resolve().parent != prelude.parent:
        shutil.copyfile(prelude, path.with_name(prelude.name))
    return lines
