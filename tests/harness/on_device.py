"""Runs a test's command on one device type, or reports it skipped if the machine has none."""

import argparse
import os
import shlex
import subprocess
import sys
from pathlib import Path

sys.dont_write_bytecode = True
from expectation import DEVICE_TYPES, SKIPPED, Expectation  # noqa: E402


def is_present(probe: str, device: str) -> bool:
    # Starting a GPU's driver takes longer than most tests, so a runner may ask once for all.
    known = os.environ.get("OFFRAMP_TEST_DEVICES")
    if known is None:
        known = subprocess.run([probe, device], check=True, text=True,
                               stdout=subprocess.PIPE).stdout
    return device in known.split()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--probe", required=True, help="the device_probe program")
    parser.add_argument("--source", type=Path, help="the file with the test's header lines")
    parser.add_argument("device", choices=DEVICE_TYPES)
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()

    expectation = Expectation.read(options.source) if options.source else Expectation()
    if options.device not in expectation.devices():
        print(f"skipped: the test is not for {options.device}")
        return SKIPPED
    if not is_present(options.probe, options.device):
        print(f"skipped: this machine has no {options.device} device")
        return SKIPPED

    run = subprocess.run(
        shlex.split(os.environ.get("OFFRAMP_TEST_WRAPPER", "")) + options.command,
        env=os.environ | {"ACC_DEVICE_TYPE": options.device} | expectation.environment(),
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    print(run.stdout, end="")
    if run.returncode == SKIPPED:
        return SKIPPED
    if complaint := expectation.complaint(options.device, run.returncode, run.stdout):
        print(f"FAILED on {options.device}: {complaint}")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
