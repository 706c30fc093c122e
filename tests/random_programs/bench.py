"""Builds a batch of cases as one program, runs it, and finds out which of them fail."""

import os
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from case import Case
from program import write_program

DRIVERS = {".cpp": "offramp-c++", ".f90": "offramp-flang"}
CPU_TYPES = {"host", "multicore", "emulated"}
# A valid program gets no message from the runtime or from a sanitizer.
COMPLAINT = re.compile(r"^(?:offramp\b|=====+ (?!COMPUTE-SANITIZER|\w+ SUMMARY)\S|.*Sanitizer:).*",
                       re.MULTILINE)


class OutOfTime(Exception):
    pass


@dataclass(frozen=True)
class Failure:
    name: str
    device: str  # or "compiler"
    kind: str  # "wrong", "message", "crash" or "refused"
    detail: str


def last_words(status: int, output: str) -> str:
    if status == -signal.SIGALRM:
        return "it did not end in time"
    lines = [line for line in output.splitlines() if line.strip()]
    telling = [line for line in lines if re.search("error|offramp:|Assertion", line)] or lines[-1:]
    ending = signal.Signals(-status).name if status < 0 else f"status {status}"
    return ": ".join([ending, *telling[:1]])[:300]


@dataclass
class Bench:
    compiler: Path  # offramp-cc, with the other drivers beside it
    devices: Sequence[str]
    flags: Sequence[str]
    wrapper: Sequence[str]
    scratch: Path
    patience: int  # seconds for one case
    deadline: float
    schedules: int = 0  # the candidates of --offramp-schedule=all to force in turn

    def command(self, words: Sequence[str | Path], **settings: str) -> tuple[int, str]:
        # Without specialisation PoCL compiles a kernel once, and not for each shape of a launch.
        environment = {"ACC_NUM_CORES": "3", "POCL_WORK_GROUP_SPECIALIZATION": "0", **os.environ,
                       "CASE_SECONDS": str(self.patience), **settings}
        if time.monotonic() > self.deadline:
            raise OutOfTime
        with subprocess.Popen(words, env=environment, stdout=subprocess.PIPE, text=True,
                              stderr=subprocess.STDOUT, errors="replace",
                              start_new_session=True) as process:
            try:
                output = process.communicate(timeout=self.deadline - time.monotonic())[0]
            except subprocess.TimeoutExpired:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                raise OutOfTime from None
        return process.returncode, output

    def check(self, cases: Mapping[str, Case], level: str) -> list[Failure]:
        """The cases must be of one language."""
        if not cases:
            return []
        suffix = next(iter(cases.values())).suffix
        compiler = self.compiler.with_name(DRIVERS.get(suffix, self.compiler.name))
        targets = ",".join(sorted({"cpu", *self.devices} - CPU_TYPES))
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            program = Path(folder) / "cases"
            lines = write_program(program.with_suffix(suffix), cases)
            own = (["-J", folder] if suffix == ".f90" else
                   ["-ferror-limit=0", "-fno-crash-diagnostics"])
            status, output = self.command([
                compiler, level, "-w", *own,
                f"--offramp-targets={targets}", *self.flags, program.with_suffix(suffix), "-o",
                program, "-lm", *["--offramp-schedule=all"] * bool(self.schedules)])
            if status == 0:
                variants = [str(number) for number in range(self.schedules)] or [""]
                return [failure for device in self.devices for variant in variants
                        for failure in self.run(program, list(cases), device, variant)]
        refused = {name: Failure(name, "compiler", "refused", message)
                   for line, message in re.findall(r"cases\.\w+:(\d+):.*?error: (.*)", output)[::-1]
                   for name in cases if int(line) in lines[name]}
        rest = [(name, case) for name, case in cases.items() if name not in refused]
        if refused:
            return [*refused.values(), *self.check(dict(rest), level)]
        if len(rest) == 1:
            return [Failure(rest[0][0], "compiler", "crash", last_words(status, output))]
        half = len(rest) // 2
        return self.check(dict(rest[:half]), level) + self.check(dict(rest[half:]), level)

    def run(self, program: Path, names: list[str], device: str, variant: str) -> Iterator[Failure]:
        """After a crash, a new process takes the cases that are left."""
        while names:
            status, output = self.command(
                [*self.wrapper, program, *names], ACC_DEVICE_TYPE=device, OFFRAMP_VARIANT=variant,
                OFFRAMP_CACHE_DIR=f"{program}.offramp", POCL_CACHE_DIR=f"{program}.pocl")
            reports = re.split(r"^begin .*\n", output, flags=re.MULTILINE)[1:] or [output]
            failures = []
            for name, report in zip(names, reports):
                if f"end {name}\n" not in report:
                    failures.append(Failure(name, device, "crash", last_words(status, report)))
                elif wrong := re.search(r"^wrong: (.*)", report, re.MULTILINE):
                    failures.append(Failure(name, device, "wrong", wrong[1]))
                elif complaint := COMPLAINT.search(report):
                    failures.append(Failure(name, device, "message", complaint[0]))
            if status and not failures:
                failures.append(Failure(names[-1], device, "crash",
                                        f"at exit, {last_words(status, output)}"))
            for failure in failures:
                where = f"with candidate {variant}, " if variant else ""
                yield replace(failure, detail=where + failure.detail)
            names = names[len(reports):]
