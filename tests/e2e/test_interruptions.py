"""A report that cannot be written, or a run that is stopped: no half a file, and never exit 0."""
import os
import resource
import signal
import subprocess
import time
import unittest

from harness import ENVIRONMENT, PRCHECK, TIME_LIMIT, Repo

OLD_REPORT = "the report of an earlier run\n"


class Interruptions(unittest.TestCase):
    def setUp(self):
        self.repo = Repo(self)
        self.folder = self.repo.scratch / "out"
        self.folder.mkdir()
        self.report = self.folder / "report.md"
        self.report.write_text(OLD_REPORT)

    def start(self, *arguments, **options):
        process = subprocess.Popen([PRCHECK, *arguments], cwd=self.repo.path, env=ENVIRONMENT,
                                   stderr=subprocess.PIPE, text=True, **options)
        self.addCleanup(process.kill)
        return process

    def assert_fails(self, process, cause):
        _, errors = process.communicate(timeout=TIME_LIMIT)
        self.assertEqual(process.returncode, 2, errors)
        self.assertIn(cause, errors)

    def assert_only(self, *allowed):
        self.assertEqual(os.listdir(self.folder), ["report.md"])
        self.assertIn(self.report.read_text(), allowed)

    def test_a_closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.assert_fails(self.start(stdout=writer), "Broken pipe")

    def test_a_closed_standard_output(self):
        self.assert_fails(self.start(preexec_fn=lambda: os.close(1)), "cannot write")

    def test_a_disk_that_fills_during_the_write(self):
        def leave_little_room():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        self.assert_fails(self.start("-o", self.report, preexec_fn=leave_little_room), "report.md")
        self.assert_only(OLD_REPORT)

    def test_a_second_report_on_a_full_disk(self):
        self.assert_fails(self.start("-o", self.report, "--also", "json=/dev/full"), "No space")

    def test_a_path_that_cannot_be_written(self):
        for path in (self.folder, self.report / "below", self.folder / "missing" / "report.md"):
            self.assert_fails(self.start("-o", path), f"cannot write {path}")
        self.assert_only(OLD_REPORT)

    def test_ctrl_c_at_any_moment(self):
        began = time.monotonic()
        whole = self.repo.run().stdout
        duration = time.monotonic() - began
        codes = set()
        for tenths in range(12):
            self.report.write_text(OLD_REPORT)
            process = self.start("-o", self.report,
                                 preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
            time.sleep(duration * tenths / 10)
            process.send_signal(signal.SIGINT)
            process.communicate(timeout=TIME_LIMIT)
            codes.add(process.returncode)
            self.assert_only(whole, whole if process.returncode == 0 else OLD_REPORT)
        self.assertEqual(codes - {0}, {-signal.SIGINT})
