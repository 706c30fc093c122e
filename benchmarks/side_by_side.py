#!/usr/bin/env python3
"""Prints Offramp's times beside its peers', and fails if a result differs from theirs.

tables: gpu      nvidia against hand-written CUDA, and opencl against nvidia
        kinds    nvidia and opencl against the time that CUDA's triad takes for as many bytes
        fortran  both yardsticks in Fortran against the same in C, on nvidia
        cpu      multicore against the same loops under Clang's OpenMP
        gcc      one GCC-built program on Offramp against libgomp
        digests  every device type against the serial program
        start    from the start of a process to the end of its first kernel
        compile  offramp-c++ against plain Clang, and offramp-flang against plain Flang
The default is gpu, kinds, cpu and start where there is an NVIDIA GPU, and otherwise cpu.
"""

import argparse
import math
import os
import statistics
import subprocess
import sys
import time
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

sys.dont_write_bytecode = True
from programs import CLANG, FLANG, HERE, SETS, Programs  # noqa: E402

# The other sets compute in float, and their sums may be taken in any order.
TOLERANCES = {"yardstick": 1e-9}
LOOSE_TOLERANCE = 1e-5
TRIAD_BYTES = {"large": 24 << 27, "small": 24 << 22}


@dataclass
class Column:
    title: str
    program: str
    device: str = ""
    peers: tuple[str, ...] = ()
    preload: str = ""
    times: dict[str, float] = field(default_factory=dict)
    moved: dict[str, float] = field(default_factory=dict)
    digests: dict[str, list[float]] = field(default_factory=dict)


def ours(device: str, *peers: str) -> Column:
    return Column(device, "offramp", device, peers)


# The first column's digests are the reference.
TABLES = {
    "gpu": [Column("cuda", "cuda"), ours("nvidia", "cuda"), ours("opencl", "nvidia")],
    "kinds": [ours("nvidia", "floor"), ours("opencl", "nvidia")],
    "cpu": [Column("openmp", "openmp"), Column("openmp_v3", "openmp_v3"),
            ours("multicore", "openmp", "openmp_v3")],
    "fortran": [Column("c", "offramp", "nvidia"), Column("fortran", "fortran", "nvidia", ("c",))],
    "gcc": [Column("libgomp", "gcc", "nvidia"),
            Column("offramp", "gcc", "nvidia", ("libgomp",), "libofframp-gomp.so.1")],
    "digests": [Column("serial", "serial"),
                *map(ours, ["host", "multicore", "emulated", "opencl", "nvidia"])],
}
KINDS = ["streams", "sums", "layouts", "forms"]
# The sets of each table. Those in one list share their rows and their mean.
GROUPS = {"gpu": [["yardstick"], ["expert"]], "kinds": [KINDS], "cpu": [["yardstick"], ["expert"]],
          "fortran": [["yardstick"], ["expert"]], "gcc": [["yardstick"]],
          "digests": [["yardstick"], ["expert"], KINDS]}
WORKLOADS = ["triad", "dot", "jacobi", "jacobi_kernels", "stencil3d", "spmv", "nbody", "matmul",
             "histogram", "launch_sync", "launch_async", "reduce_tiny", "scratch", "round_trip"]
SERIAL_IN_GCC = "jacobi_kernels"
# Its launches, and not its kernels, decide its time.
OUTSIDE_MEAN = "time_steps"
NEEDS = {name: [f"{suite}_{column.program}" for column in columns for group in GROUPS[name]
                for suite in group] for name, columns in TABLES.items()}
NEEDS["kinds"].append("yardstick_cuda")
NEEDS.update(start=["start_cuda", "start_offramp"], compile=[])


def measure(column: Column, command: list[str], programs: Programs, timeout: float) -> bool:
    """Runs one program and keeps each workload's least time. Returns whether it ended well."""
    settings = {"ACC_DEVICE_TYPE": column.device}
    if column.preload:
        settings["LD_PRELOAD"] = str(programs.library(column.preload))
    run = subprocess.run(["timeout", str(timeout), *command], env=os.environ | settings,
                         stdout=subprocess.PIPE, text=True)
    for name, microseconds, digest, *moved in map(str.split, run.stdout.splitlines()):
        if moved and float(moved[0]):
            column.moved[name] = float(moved[0])
        column.times[name] = min(float(microseconds), column.times.get(name, math.inf))
        column.digests.setdefault(name, []).append(float(digest))
    if run.returncode:
        print(f"{column.title} FAILED with status {run.returncode}")
    return run.returncode == 0


def print_rows(rows: list[list[str]]) -> None:
    widths = [max(map(len, cells)) for cells in zip(*rows)]
    for first, *rest in rows:
        print("  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip())


def print_table(columns: list[Column], tolerance: float) -> bool:
    """Returns whether all digests agree."""
    by_title = {column.title: column for column in columns}
    pairs = [(column, by_title[peer]) for column in columns for peer in column.peers
             if peer in by_title]
    ratios = [{name: own.times[name] / peer.times[name] for name in own.times if name in peer.times}
              for own, peer in pairs]
    rows = [["workload", *by_title, *(f"{a.title}/{b.title}" for a, b in pairs), "digest"]]
    agree = True
    for name in dict.fromkeys(name for column in columns for name in column.times):
        found = [(column.title, digest) for column in columns
                 for digest in column.digests.get(name, [])]
        wrong = {title for title, digest in found
                 if not math.isclose(digest, found[0][1], rel_tol=tolerance)}
        agree &= not wrong
        verdict = "ok" if sum(name in column.digests for column in columns) > 1 else "unchecked"
        rows.append([name, *(f"{c.times[name]:,.2f}" if name in c.times else "-" for c in columns),
                     *(f"{ratio[name]:.2f}" if name in ratio else "-" for ratio in ratios),
                     "WRONG: " + ", ".join(sorted(wrong)) if wrong else verdict])
    if pairs:
        counted = [[value for name, value in r.items() if name != OUTSIDE_MEAN] for r in ratios]
        rows.append(["geometric mean", *[""] * len(columns), *(
            f"{statistics.geometric_mean(each):.2f}" if each else "-" for each in counted), ""])
    print_rows(rows)
    return agree


def floor_of(column: Column, size: str, programs: Programs, timeout: float) -> Column:
    """The time that each workload's bytes take at the bandwidth of CUDA's triad."""
    triad, floor = Column("cuda", "cuda"), Column("floor", "")
    program = programs.get("yardstick_cuda")
    if program and measure(triad, [str(program), size, "triad"], programs, timeout):
        floor.times = {name: moved / TRIAD_BYTES[size] * triad.times["triad"]
                       for name, moved in column.moved.items()}
    return floor


def compare(table: str, suites: list[str], programs: Programs, options: argparse.Namespace) -> bool:
    size = options.size or ("small" if table in ("cpu", "digests") else "large")
    print(f"\n{table}, {', '.join(suites)}: {size} sizes, microseconds per operation", flush=True)
    columns = [deepcopy(column) for column in TABLES[table] if column.title not in options.without]
    runs = [[size, *options.workloads]]
    if table == "gcc" and not options.workloads:
        print(f"{SERIAL_IN_GCC} is small, as GCC runs it on one thread")
        runs = [[size, *(name for name in WORKLOADS if name != SERIAL_IN_GCC)],
                ["small", SERIAL_IN_GCC]]
    ran = []
    for suite in suites:
        paths = {name: programs.get(f"{suite}_{name}")
                 for name in dict.fromkeys(column.program for column in columns)}
        ran += [measure(column, [str(paths[column.program]), *run], programs, options.timeout)
                for _ in range(options.repeat) for run in runs for column in columns
                if paths[column.program]]
    if table == "kinds" and columns:
        columns.append(floor_of(columns[0], size, programs, options.timeout))
    measured = [column for column in columns if column.times]
    return (print_table(measured, TOLERANCES.get(suites[0], LOOSE_TOLERANCE)) and all(ran)
            and bool(ran))


def workloads(table: str, programs: Programs, options: argparse.Namespace) -> bool:
    groups = [[suite for suite in group if suite in options.sets] for group in GROUPS[table]]
    return all([compare(table, group, programs, options) for group in groups if group])


def start_up(programs: Programs, has_gpu: bool) -> bool:
    print("\nstart: milliseconds to the end of the first kernel, median of 5 after a first run")
    paths = {name: programs.get(name) for name in NEEDS["start"][0 if has_gpu else 1:]}
    medians = {}
    for title in ["cuda", "nvidia", "opencl", "multicore"][0 if has_gpu else 2:]:
        if program := paths["start_cuda" if title == "cuda" else "start_offramp"]:
            samples = []
            for _ in range(6):
                start = time.monotonic()
                end = subprocess.check_output(
                    [program], env=os.environ | {"ACC_DEVICE_TYPE": title})
                samples.append(1e3 * (float(end) - start))
            medians[title] = statistics.median(samples[1:])
    peer = medians.get("cuda")
    print_rows([[title, f"{value:.1f}", f"{value / peer:.2f}" if peer else ""]
                for title, value in medians.items()])
    return bool(medians)


def compile_time(build: Path) -> bool:
    def seconds(compiler: str, source: Path) -> tuple[float, float]:
        before, start = os.times(), time.monotonic()
        subprocess.run([compiler, "-O2", "-c", source, "-o", os.devnull], check=True,
                       cwd=build / "side_by_side")
        return time.monotonic() - start, sum(os.times()[2:4]) - sum(before[2:4])

    print("\ncompile: elapsed seconds at -O2, least of 3")
    rows = [["source", "plain", "offramp", "offramp/plain", "in processor time"]]
    for name in ["compile_time/solver.cpp", "yardstick/openacc.c", "yardstick/yardstick.f90",
                 "yardstick/openacc.f90"]:
        source = HERE / name
        stock, driver = (FLANG, "offramp-flang") if ".f" in name else (CLANG, "offramp-cc")
        if not (build / "bin" / driver).exists():
            continue
        plain, own = (min(seconds(compiler, source) for _ in range(3))
                      for compiler in (stock, str(build / "bin" / driver)))
        rows.append([source.name, f"{plain[0]:.2f}", f"{own[0]:.2f}", f"{own[0] / plain[0]:.2f}",
                     f"{own[1] / plain[1]:.2f}"])
    print_rows(rows)
    return True


def parse_options() -> argparse.Namespace:
    def words(text: str) -> list[str]:
        return text.replace(",", " ").split()

    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", nargs="*", metavar="table")
    parser.add_argument("--build", type=Path, default=HERE.parent / "build", help="Offramp's build")
    parser.add_argument("--sets", type=words, default=list(SETS), help="only these, as in expert")
    parser.add_argument("--workloads", type=words, default=[], help="only these, as in dot,spmv")
    parser.add_argument("--without", type=words, default=[], help="columns to leave out")
    parser.add_argument("--size", choices=["small", "large"])
    parser.add_argument("--repeat", type=int, default=1, help="take the least of this many runs")
    parser.add_argument("--timeout", type=float, default=300, help="seconds for one program")
    parser.add_argument("--arch", default="sm_90", help="the GPU that the CUDA peers are built for")
    parser.add_argument("--pack", type=Path, metavar="DIR",
                        help="run nothing; fill DIR, whose side_by_side.py needs no compiler")
    options = parser.parse_args()
    if unknown := set(options.tables) - set(NEEDS):
        parser.error(f"no table is called {min(unknown)}; the tables are {', '.join(NEEDS)}")
    if unknown := set(options.sets) - set(SETS):
        parser.error(f"no set is called {min(unknown)}; the sets are {', '.join(SETS)}")
    return options


def main() -> int:
    options = parse_options()
    build = options.build.resolve()
    if not (HERE / "yardstick").is_dir():
        programs = Programs(HERE, None, options.arch)
    elif (build / "bin" / "offramp-cc").exists():
        programs = Programs(build / "side_by_side", build, options.arch)
        programs.folder.mkdir(exist_ok=True)
    else:
        sys.exit(f"there is no offramp-cc in {build}; run scripts/demo, or give --build")

    has_gpu = os.path.exists("/dev/nvidiactl")
    tables = options.tables or (
        ["gpu", "kinds", "cpu", "start"] if has_gpu or options.pack else ["cpu"])
    if not has_gpu and "digests" in tables:
        options.without.append("nvidia")
    if options.pack:
        programs.pack(sorted({name for table in tables for name in NEEDS[table]}), options.pack)
        return 0
    return not all([start_up(programs, has_gpu) if table == "start" else
                    compile_time(build) if table == "compile" else
                    workloads(table, programs, options) for table in tables])


if __name__ == "__main__":
    try:
        sys.exit(main())
    except subprocess.CalledProcessError as failure:
        sys.exit(f"{failure.cmd[0]} failed with status {failure.returncode}")
