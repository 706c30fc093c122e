"""The tester reports what fails, distrusts a run in which nothing can fail, and shrinks."""

import os
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

sys.dont_write_bytecode = True
from bench import Bench  # noqa: E402
from case import Case  # noqa: E402
from dice import Dice, Tape  # noqa: E402
from families import FAMILIES  # noqa: E402
from seeds import make  # noqa: E402
from shrinker import shrink  # noqa: E402


def statement(text):
    class Statement(Case):
        def write(self):
            self.emit(text)
    return Statement(Dice(""))


def run(*arguments):
    return subprocess.run([sys.executable, Path(__file__).with_name("run.py"), "--cc",
                           os.environ["CC"], "-d", "emulated", *arguments],
                          stdout=subprocess.PIPE, text=True)


class Tester(unittest.TestCase):
    def test_a_tape_gives_its_case_again_and_any_tape_gives_a_case(self):
        for family in FAMILIES:
            for seed in (f"{family}:{number}" for number in range(10)):
                case = make(seed)
                self.assertEqual(make(seed, case.dice.tape).text, case.text)
                self.assertGreater(make(seed, Tape()).regions, 0)

    def test_the_shrinker_keeps_the_failure_and_little_else(self):
        def fails(case):
            return "fmax(" in case.text and "if (" in case.text
        seed = next(seed for seed in (f"updates:{number}" for number in range(1000))
                    if fails(make(seed)) and make(seed).text.count("\n") > 25)
        *_, smallest = shrink(make(seed), lambda tape: make(seed, tape),
                              lambda cases: list(map(fails, cases)), 8)
        self.assertTrue(fails(smallest))
        self.assertLess(smallest.text.count("\n"), 24, smallest.text)

    def test_each_failure_of_a_batch_is_laid_to_its_own_case(self):
        cases = {"refused": "no_such_name;", "crash": "if (planted()) abort();",
                 "right": "KEEP(1);",
                 "wrong": "KEEP(planted());", "message": 'if (planted()) puts("offramp: odd");',
                 "overrun": "ARRAY(int, a, 4, 9); a[4] = planted();"}
        with tempfile.TemporaryDirectory() as scratch:
            bench = Bench(Path(os.environ["CC"]), ["emulated"], [], [], Path(scratch), 300,
                          time.monotonic() + 3600)
            failures = bench.check({name: statement(text) for name, text in cases.items()}, "-O0")
        self.assertEqual({failure.name: failure.kind for failure in failures},
                         {"refused": "refused", "crash": "crash", "wrong": "wrong",
                          "message": "message", "overrun": "wrong"})

    def test_a_run_counts_its_regions(self):
        result = run("barriers:0", "barriers:2")
        self.assertEqual(result.returncode, 0, result.stdout)
        self.assertIn("2 regions on emulated", result.stdout)

    def test_a_wrapper_that_runs_nothing_is_no_pass(self):
        self.assertEqual(run("--wrapper", "true", "barriers:0").returncode, 2)


if __name__ == "__main__":
    unittest.main()
