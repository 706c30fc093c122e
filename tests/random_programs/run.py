#!/usr/bin/env python3
"""Compares random OpenACC programs with their serial twins, and shrinks those that fail.

The exit status is 0 if all agree, 1 if some fail, and 2 if the run itself cannot be trusted.
"""

import argparse
import os
import re
import shlex
import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

sys.dont_write_bytecode = True
from bench import CPU_TYPES, Bench, Failure, OutOfTime  # noqa: E402
from case import Case  # noqa: E402
from families import FAMILIES, families_argument  # noqa: E402
from program import write_program  # noqa: E402
from seeds import MUST_FAIL, level, make, seeds  # noqa: E402
from shrinker import shrink  # noqa: E402

Batch = dict[str, Case]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    built = Path(__file__).resolve().parents[2] / "build" / "bin" / "offramp-cc"
    add = parser.add_argument
    add("seeds", nargs="*", help="run only these, such as updates:17")
    add("--cc", default=str(built) if built.exists() else "offramp-cc",
        help="the driver (default: that of build/, else of PATH)")
    add("-d", "--devices", default="emulated,multicore", help="device types (default: %(default)s)")
    add("--families", type=families_argument,
        default=[name for name in FAMILIES if name != "fortran"],
        help=", ".join(FAMILIES) + " (default: all but fortran)")
    add("--first", type=int, default=0, help="the number of the first seeds")
    add("-n", "--regions", type=int, default=200, help="compute constructs to test (default: 200)")
    add("-t", "--seconds", type=float, default=3600, help="stop searching after this time")
    add("-j", "--jobs", type=int, default=os.cpu_count() or 1)
    add("--batch", type=int, default=40, help="regions in a file (default: 40)")
    add("--flags", type=shlex.split, default=[], help="more compiler flags, as in --flags='-g -O1'")
    add("--schedules", type=int, default=0, metavar="N",
        help="compile every candidate schedule, and run with each of the first N")
    add("--wrapper", type=shlex.split, default=[], help="a command to run each program under")
    add("--case-seconds", type=int, default=120, help="when a case counts as hung (default: 120)")
    add("--stop", action="store_true", help="stop at the first failure")
    add("--shrink", type=int, default=0, metavar="N", help="shrink up to N of the failures")
    add("--shrink-seconds", type=float, default=120, help="the time for each (default: 120)")
    add("-o", "--output", type=Path, help="a folder for the programs that fail")
    options = parser.parse_args()
    options.devices = options.devices.lower().replace(",", " ").split()
    if not options.devices or not {*options.devices} <= {*CPU_TYPES, "opencl", "nvidia"}:
        parser.error("the device types are host, multicore, emulated, opencl and nvidia")
    for seed in options.seeds:
        if not re.fullmatch(rf"({'|'.join(FAMILIES)}):\d+", seed):
            parser.error(f"'{seed}' is not a seed such as updates:17")
    if min(options.jobs, options.batch, options.regions) < 1:
        parser.error("--jobs, --batch and --regions must be at least 1")
    for program in [options.cc, *options.wrapper[:1]]:
        if not shutil.which(program):
            parser.error(f"cannot find the program '{program}'")
    return options


def batches(chosen: Iterable[str], regions: float, size: int) -> Iterator[Batch]:
    """Groups the cases by language and optimisation level, until there are enough regions."""
    filling: dict[tuple[str, str], Batch] = {}
    for seed in chosen:
        case = make(seed)
        key = case.suffix, level(seed)
        filling.setdefault(key, {})[seed] = case
        if sum(member.regions for member in filling[key].values()) >= size:
            yield filling.pop(key)
        regions -= case.regions
        if regions <= 0:
            break
    yield from filling.values()


def search(bench: Bench, options: argparse.Namespace) -> tuple[list[Failure], Counter[str]]:
    """Returns the failures, and how many regions of each family ran."""
    start = time.monotonic()
    waiting = batches(options.seeds or seeds(options.families, options.first),
                      float("inf") if options.seeds else options.regions, options.batch)
    failures: list[Failure] = []
    regions: Counter[str] = Counter()
    running: dict[Future[list[Failure]], Batch] = {}
    with ThreadPoolExecutor(options.jobs) as pool:
        while True:
            if time.monotonic() < bench.deadline:
                for batch in islice(waiting, options.jobs - len(running)):
                    running[pool.submit(bench.check, batch, level(next(iter(batch))))] = batch
            if not running:
                return failures, regions
            for job in wait(running, return_when=FIRST_COMPLETED).done:
                batch = running.pop(job)
                with suppress(OutOfTime):
                    for failure in job.result():
                        failures.append(failure)
                        print(f"FAILED {failure.name} on {failure.device} after "
                              f"{time.monotonic() - start:.0f} s: {failure.detail}", flush=True)
                    for seed, case in batch.items():
                        regions[seed.partition(":")[0]] += case.regions
            if failures and options.stop:
                bench.deadline = 0


def shrunk(bench: Bench, failure: Failure, options: argparse.Namespace) -> tuple[Case, Failure]:
    """The smallest case found that fails in the same way on the same device."""
    bench = replace(bench, deadline=time.monotonic() + options.shrink_seconds,
                    devices=[failure.device] if failure.device != "compiler" else bench.devices)
    case = make(failure.name)
    details = {case.text: failure.detail}

    def fail_some(cases: list[Case]) -> None:
        for suffix in {case.suffix for case in cases}:
            named = {f"trial{k}": case for k, case in enumerate(cases) if case.suffix == suffix}
            details.update((named[other.name].text, other.detail)
                           for other in bench.check(named, level(failure.name))
                           if (other.device, other.kind) == (failure.device, failure.kind))

    def fail(cases: list[Case]) -> list[bool]:
        with ThreadPoolExecutor(options.jobs) as pool:
            list(pool.map(fail_some, [cases[job::options.jobs] for job in range(options.jobs)]))
        return [case.text in details for case in cases]

    with suppress(OutOfTime):
        for case in shrink(case, lambda tape: make(failure.name, tape), fail,
                           max(8, 2 * options.jobs)):
            pass
    return case, replace(failure, detail=details[case.text])


def report(bench: Bench, failures: list[Failure], options: argparse.Namespace) -> None:
    # Different families tend to show different faults, so they take turns at being shrunk.
    turns: Counter[str] = Counter()
    ranked = []
    for failure in {failure.name: failure for failure in reversed(failures)}.values():
        turns[family := failure.name.partition(":")[0]] += 1
        ranked.append((turns[family], failure))
    print("failing seeds:", *sorted(failure.name for _, failure in ranked), flush=True)
    for index, (_, failure) in enumerate(sorted(ranked, key=lambda pair: pair[0])):
        case = make(failure.name)
        if index < options.shrink:
            start, lines = time.monotonic(), case.text.count("\n") + 1
            case, failure = shrunk(bench, failure, options)
            print(f"\n{failure.name}, shrunk from {lines} lines in {time.monotonic() - start:.0f} "
                  f"s, on {failure.device}: {failure.detail}\n{case.text}", flush=True)
        if options.output:
            flags = shlex.join([level(failure.name), "-w", *options.flags])
            write_program(options.output / (failure.name.replace(":", "_") + case.suffix),
                          {failure.name: case},
                          f"Fails on {failure.device}: {failure.detail}\nflags: {flags}")


def fails_as_planted(bench: Bench, seed: str) -> bool:
    found: list[Failure] = []
    with suppress(OutOfTime):
        found = bench.check({seed: make(seed)}, level(seed))
    if {each.device for each in found if each.kind == "wrong"} == set(bench.devices):
        return True
    print("The case that must give a wrong result did not give one on every device type.",
          *(f"{f.device}: {f.detail}" for f in found if f.kind != "wrong"), sep="\n")
    return False


def main() -> int:
    options = parse_options()
    start = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="offramp-random-") as scratch:
        bench = Bench(Path(shutil.which(options.cc) or ""), options.devices, options.flags,
                      options.wrapper, Path(scratch), options.case_seconds, start + options.seconds,
                      options.schedules)
        families = {seed.partition(":")[0] for seed in options.seeds} or options.families
        if not all(fails_as_planted(bench, seed) for seed in MUST_FAIL
                   if "fortran" in families or "fortran" not in seed):
            return 2
        failures, regions = search(bench, options)
        print(f"{regions.total()} regions on {', '.join(options.devices)} in "
              f"{time.monotonic() - start:.0f} s; {len({f.name for f in failures})} cases failed, "
              "and so did the one that must")
        print(", ".join(f"{family} {count}" for family, count in sorted(regions.items())))
        if failures:
            report(bench, failures, options)
    return 1 if failures else 0 if regions else 2


if __name__ == "__main__":
    sys.exit(main())
