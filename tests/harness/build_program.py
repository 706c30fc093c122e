"""Compiles a whole-program test: build_program.py BUILD_DIR SOURCE PROGRAM [FLAG...]."""

import os
import shlex
import sys
from pathlib import Path

sys.dont_write_bytecode = True
from expectation import Expectation  # noqa: E402

DRIVERS = {".c": "offramp-cc", ".cpp": "offramp-c++", ".f90": "offramp-flang",
           ".f": "offramp-flang"}


def main() -> None:
    build, source, program = map(Path, sys.argv[1:4])
    program.parent.mkdir(parents=True, exist_ok=True)
    program.unlink(missing_ok=True)
    command = [str(build / "bin" / DRIVERS[source.suffix]), "-O2", str(source),
               "-o", str(program), "-pthread", "-lm",
               *Expectation.read(source).flags(), *sys.argv[4:],
               *shlex.split(os.environ.get("OFFRAMP_TEST_FLAGS", ""))]
    if source.suffix.startswith(".f"):
        modules = program.with_suffix(".modules")
        modules.mkdir(exist_ok=True)
        command += ["-J", str(modules)]
    print(shlex.join(command), flush=True)
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
