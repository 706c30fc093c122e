"""Runs planted.c under each tool, on the device of ACC_DEVICE_TYPE.

Usage: test_tools.py PLANTED SOURCE OFFRAMP_INFO EVENT_PRINTER [NVTX_PRINTER]
"""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PLANTED, SOURCE, INFO, EVENT_PRINTER, *NVTX_PRINTER = sys.argv[1:]
DEVICE = os.environ["ACC_DEVICE_TYPE"]


def line_of(comment):
    lines = Path(SOURCE).read_text().splitlines()
    return 1 + next(i for i, line in enumerate(lines) if line.endswith("// " + comment))


def place(comment):
    return f"planted.c:{line_of(comment)}"


def run(*command, **settings):
    return subprocess.run(command, env=os.environ | settings, text=True, capture_output=True)


class Checks(unittest.TestCase):
    def finds(self, check, case, *words):
        found = run(PLANTED, case, "bug", OFFRAMP_CHECK=check)
        self.assertEqual(found.returncode, 1, found.stderr)
        for word in (f"offramp: {check}:", *words):
            self.assertIn(word, found.stderr)
        twin = run(PLANTED, case, "mended", OFFRAMP_CHECK=check)
        self.assertEqual((twin.returncode, twin.stderr), (0, ""))

    def test_stale_finds_a_missing_update(self):
        self.finds("stale", "missing_update", place("reads stale"), "a[17]")

    def test_stale_finds_dropped_results(self):
        self.finds("stale", "dropped_results", place("writes dropped"), "results in 'a'")

    def test_bounds_finds_a_loop_that_goes_too_far(self):
        self.finds("bounds", "one_past_the_end", place("loops too far"), "p[100]", "past the end")

    def test_bounds_finds_a_write_through_a_bad_index(self):
        self.finds("bounds", "bad_index", place("scatters too low"), "p[9]", "before the start")

    def test_bounds_finds_a_host_pointer_in_deviceptr(self):
        self.finds("bounds", "host_deviceptr", place("takes a host pointer"), "deviceptr(p)")

    def test_bounds_finds_a_host_pointer_in_a_struct(self):
        self.finds("bounds", "unattached_member", place("follows a host pointer"), "'grid'")

    def test_compare_finds_a_false_independent(self):
        self.finds("compare", "false_independent", place("races"), "in to[")

    def test_compare_allows_for_rounding_unless_told_not_to(self):
        self.assertEqual(run(PLANTED, "rounding", "mended", OFFRAMP_CHECK="all").stderr, "")
        strict = run(PLANTED, "rounding", "bug", OFFRAMP_CHECK="compare", OFFRAMP_TOLERANCE="0")
        self.assertIn("in 'sum'", strict.stderr)

    def test_leaks_names_mappings_and_allocations(self):
        self.finds("leaks", "leak", "'b' from", place("leaks"), "24 bytes", "acc_free")


class Log(unittest.TestCase):
    def verbs(self, **settings):
        lines = run(PLANTED, "dropped_results", "mended", **settings).stderr.splitlines()
        return [line.split()[1] for line in lines]

    def test_each_topic_prints_its_own_events(self):
        self.assertEqual(self.verbs(OFFRAMP_LOG="launch"), ["launch"] * 3)
        self.assertEqual(self.verbs(NV_ACC_NOTIFY="2"), ["create", "upload", "download", "delete"])
        self.assertEqual(self.verbs(OFFRAMP_LOG="alloc"), ["alloc", "free"])
        self.assertEqual(set(self.verbs(OFFRAMP_LOG="wait")), {"wait"})

    def test_a_launch_has_its_line_device_and_shape(self):
        log = run(PLANTED, "rounding", "mended", OFFRAMP_LOG="launch").stderr
        # The default OpenCL device is the first GPU, which may follow a CPU.
        device = r"opencl device=\d+" if DEVICE == "opencl" else f"{DEVICE} device=0"
        self.assertRegex(log, rf"planted.c:\d+ {device} .*gangs=\d+ workers=\d+ vector=")


class Profile(unittest.TestCase):
    def report(self, case, form):
        return run(PLANTED, case, form, OFFRAMP_PROFILE="1").stderr

    def test_counts_calls_and_bytes_by_line(self):
        self.assertRegex(self.report("slow_loop", "bug"),
                         place("copies on every pass") + r" +20 .* 640.0 KiB .* upload a\n")

    def test_advises_on_repeated_copies_and_serial_loops(self):
        report = self.report("slow_loop", "bug")
        self.assertIn(place("copies on every pass") + ": 'a' was copied to the device 20", report)
        self.assertRegex(report, r"advice: .*planted.c:\d+: a loop ran serially")
        self.assertNotRegex(self.report("slow_loop", "mended"), "was copied|serially")

    @unittest.skipIf(DEVICE == "emulated", "a CPU thread has no lanes to fill")
    def test_advises_on_small_launches(self):
        self.assertIn("2000 launches were too small", self.report("tiny_launches", "bug"))


class Trace(unittest.TestCase):
    def test_has_a_file_for_the_rank_and_an_ordered_track_for_each_queue(self):
        with tempfile.TemporaryDirectory() as folder:
            run(PLANTED, "tiny_launches", "bug", OFFRAMP_TRACE=f'{folder}/a "b".json', PMI_RANK="3")
            events = json.loads(Path(folder, 'a "b".3.json').read_text())
        tracks = {event["args"]["name"]: (event["pid"], event["tid"])
                  for event in events if event["name"] == "thread_name"}

        def spans(track):
            return [e for e in events if e["ph"] == "X" and (e["pid"], e["tid"]) == tracks[track]]

        regions = [span for span in spans("thread 0") if span["name"] == "parallel"]
        self.assertEqual(len(regions), 2000)
        self.assertTrue(regions[0]["args"]["line"].endswith(place("is tiny")))
        last = max(span["ts"] + span["dur"] for span in spans("thread 0"))
        for queue in ("queue 1", "queue 2"):
            starts = [span["ts"] for span in spans(queue)]
            self.assertEqual(len(starts), 1000)
            self.assertEqual(starts, sorted(starts))
            self.assertTrue(regions[0]["ts"] <= starts[0] and starts[-1] <= last + 1e6)

    @unittest.skipUnless(NVTX_PRINTER, "there is no CUDA toolkit")
    def test_nvtx_ranges_name_the_regions(self):
        lines = run(PLANTED, "dropped_results", "mended",
                    NVTX_INJECTION64_PATH=NVTX_PRINTER[0]).stdout.splitlines()
        regions = [line for line in lines if line.startswith("push parallel ")]
        self.assertEqual([line.endswith(place("writes dropped")) for line in regions], [True] * 3)
        self.assertEqual(lines.count("pop") * 2, len(lines))


class ProfilingLibrary(unittest.TestCase):
    def test_sees_the_specified_events_in_order(self):
        output = run(PLANTED, "one_past_the_end", "mended", ACC_PROFLIB=EVENT_PRINTER).stdout
        events = [line.split() for line in output.splitlines()]
        self.assertEqual(" ".join(event[0] for event in events),
                         "init( )init compute( enter( alloc create upload( )upload )enter "
                         "launch( )launch exit( download( )download delete free )exit "
                         "wait( )wait )compute shutdown( )shutdown end")
        self.assertEqual({event[1] for event in events[:-3]}, {str(line_of("loops too far"))})
        self.assertEqual({event[3] for event in events}, {"-", "p[0:100]"})


class Info(unittest.TestCase):
    def test_lists_each_type_as_present_or_missing_with_a_reason(self):
        report = json.loads(run(INFO, "--json").stdout)
        self.assertEqual({entry["type"] for entry in report["devices"] + report["missing"]},
                         {"nvidia", "opencl", "multicore", "emulated", "host"})
        self.assertTrue(all(entry["reason"] for entry in report["missing"]))
        self.assertEqual(report["default"]["type"], DEVICE)
        self.assertIn(f"ACC_DEVICE_TYPE={DEVICE} ACC_DEVICE_NUM=0", run(INFO).stdout)

    def test_lists_the_kernels_and_targets_of_a_program(self):
        report = json.loads(run(INFO, PLANTED, "--json").stdout)
        self.assertIn(DEVICE, [target["type"] for target in report["targets"]])
        self.assertIn("bad_index", " ".join(kernel["name"] for kernel in report["kernels"]))

    def test_refuses_what_is_no_binary_and_survives_a_cut_one(self):
        self.assertIn("is not a program", run(INFO, SOURCE).stderr)
        whole = Path(PLANTED).read_bytes()
        with tempfile.NamedTemporaryFile() as cut:
            for end in (4, 40, whole.index(b"\nkernel void ") + 13, len(whole) // 2):
                Path(cut.name).write_bytes(whole[:end])
                self.assertEqual(run(INFO, cut.name).returncode, 0)


unittest.main(argv=sys.argv[:1])
