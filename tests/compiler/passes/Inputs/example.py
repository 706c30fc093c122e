"""Prints the example of docs/markers.md. Each pair of arguments is a text and its replacement."""

import re
import sys
from pathlib import Path

page = (Path(__file__).parents[4] / "docs" / "markers.md").read_text()
module = page.split("```llvm\n")[1].split("```")[0].replace("\\22", "'")
for old, new in zip(sys.argv[1::2], sys.argv[2::2]):
    assert old in module, old
    module = module.replace(old, new)
module = re.sub(r'\[\d+ x i8\] c"(.*)\\00"',
                lambda s: f'[{len(s[1]) + 1} x i8] c"{s[1]}\\00"', module)
print(module.replace("'", "\\22"))
