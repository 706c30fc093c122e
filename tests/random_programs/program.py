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


def write_program(path: Path, cases: Mapping[str, Case], comment: str = "") -> dict[str, range]:
    """Writes the file, with the prelude beside it, and returns the lines of each case."""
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
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    prelude = Path(__file__).resolve().with_name("prelude.h")
    if path.resolve().parent != prelude.parent:
        shutil.copyfile(prelude, path.with_name(prelude.name))
    return lines
