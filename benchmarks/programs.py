"""Builds the benchmark programs, each with the compiler that it stands for."""

import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
CLANG = "clang-22"
FLANG = "flang-22"
BESIDE = "-Wl,-rpath,$ORIGIN/lib"
# The OpenACC source of each set, and its CUDA version if it has one.
SETS = {"yardstick": ("yardstick/openacc.c", "yardstick/cuda.cu"),
        "expert": ("yardstick/expert_openacc.c", "yardstick/expert_cuda.cu"),
        "streams": ("kinds/streams.c", ""), "sums": ("kinds/sums.c", ""),
        "layouts": ("kinds/layouts.c", ""), "forms": ("kinds/forms.c", ""),
        "start": ("start_up/first_kernel.c", "start_up/first_kernel.cu")}


def openmp_twin(source: str) -> str:
    """The same loops, with each OpenACC directive turned into its OpenMP counterpart or dropped."""
    def translate(directive: re.Match[str]) -> str:
        text = directive[1]
        if text.startswith("atomic"):
            return "#pragma omp " + text
        if text.startswith("kernels"):  # what an OpenACC compiler has to find out by itself
            return "#pragma omp parallel for collapse(2) reduction(max:change)"
        if text.startswith("parallel loop"):
            clauses = re.findall(r"(?:collapse|reduction)\([^)]*\)", text)
            return " ".join(["#pragma omp parallel for", *clauses])
        return ""

    def each_loop(region: re.Match[str]) -> str:
        lines = []
        for line in region[1].splitlines():
            sums = [f"reduction(+:{name})" for name in re.findall(r"(\w+) \+=", line)]
            lines += [" ".join(["#pragma omp parallel for", *sums]), line]
        return "\n".join(lines)

    source = re.sub(r"#pragma acc kernels\n *{\n((?: *for .*;\n)+) *}", each_loop, source)
    return re.sub(r"#pragma acc (.*)", translate, source.replace("\\\n", ""))


@dataclass
class Programs:
    """The programs in `folder`. Without `build`, as in a pack, only those that are there."""

    folder: Path
    build: Path | None
    architecture: str

    def recipe(self, name: str) -> list[str | Path]:
        """A name is that of a set and of a compiler, as in expert_cuda."""
        assert self.build
        suite, compiler = name.split("_", 1)
        acc, cuda = (HERE / source for source in SETS[suite])
        twin = self.folder / f"{suite}_openmp.c"
        nvcc = shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc"
        openmp: list[str | Path] = [CLANG, "-O3", "-fopenmp", "-I", acc.parent, twin, BESIDE, "-lm"]
        if compiler.startswith("openmp"):
            twin.write_text(openmp_twin(acc.read_text()))
        recipes: dict[str, list[str | Path]] = {
            "offramp": [self.build / "bin" / "offramp-cc", "-O3", acc, BESIDE, "-lm"],
            "fortran": [self.build / "bin" / "offramp-flang", "-O3", "-J", self.folder,
                        acc.with_name("yardstick.f90"), acc.with_suffix(".f90"), BESIDE],
            "serial": [CLANG, "-O3", acc, "-lm"],
            "cuda": [nvcc, "-O3", f"-arch={self.architecture}", "-std=c++17", cuda,
                     *["-lcublas"] * (suite == "expert")],
            "openmp": openmp,
            "openmp_v3": [*openmp, "-march=x86-64-v3"],
            "gcc": ["gcc", "-O3", "-fopenacc", "-no-pie", "-foffload-options=-lm",
                    "-foffload-options=nvptx-none=-misa=sm_80", acc, "-lm"],
        }
        return recipes[compiler]

    def get(self, name: str) -> Path | None:
        program = self.folder / name
        if self.build is None:
            return program if program.exists() else None
        command = self.recipe(name)
        if not shutil.which(command[0]):
            print(f"{name} is left out: there is no {command[0]}", file=sys.stderr)
            return None
        # The peers' sources never change; our programs change with the compiler.
        stamp = program.with_suffix(".command")
        if name.endswith(("offramp", "fortran")) or not program.exists() or \
                not stamp.exists() or stamp.read_text() != str(command):
            subprocess.run([*command, "-s" if "cuda" not in name else "-Xlinker=-s",
                            "-o", program], check=True)
            stamp.write_text(str(command))
        return program

    def library(self, name: str) -> Path:
        return (self.build or self.folder) / "lib" / name

    def pack(self, names: list[str], destination: Path) -> None:
        """Copies the programs, their libraries and the scripts, for a machine with no Clang."""
        assert self.build
        (destination / "lib").mkdir(parents=True, exist_ok=True)
        for name in names:
            if program := self.get(name):
                shutil.copy(program, destination)
        libraries = list((self.build / "lib").glob("lib*.so.1"))
        if any("openmp" in name for name in names):
            libraries.append(Path(subprocess.check_output(
                [CLANG, "-print-file-name=libomp.so.5"], text=True).strip()))
        for library in libraries:
            subprocess.run(["strip", "-o", destination / "lib" / library.name, library], check=True)
        for script in HERE.glob("*.py"):
            shutil.copy(script, destination)
