"""Lists the arguments of each region in marked IR from standard input."""
import json
import re
import sys

for literal in re.findall(r'c"(\{\\22arguments.*)\\00"', sys.stdin.read()):
    site = json.loads(literal.replace("\\22", '"'))
    arguments = (
        " ".join([a["text"], a["kind"], *(k for k in ("restrict", "scalar") if a.get(k))])
        for a in site["arguments"]
    )
    print(f"{site['function']}: {', '.join(arguments)}")
