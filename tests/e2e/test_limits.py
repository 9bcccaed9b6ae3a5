"""Each stated limit, and code made to be slow: a quick answer in little memory, and no PASS."""
import json
import resource
import subprocess
import sys
import unittest

from harness import ENVIRONMENT, PRCHECK, ROOT, TIME_LIMIT, Repo, item, statuses

sys.path.insert(0, str(ROOT / "tests" / "bench"))
from extremes import CPP, EXTREMES, OPERATOR_LIST, TEST, each  # noqa: E402

ADDRESS_SPACE = 2 << 30
# AddressSanitizer reserves terabytes of addresses, so there it keeps the limit itself.
IS_SANITIZED = b"__asan_init" in PRCHECK.read_bytes()
SANITIZER_OPTIONS = f"{ENVIRONMENT['ASAN_OPTIONS']}:hard_rss_limit_mb={ADDRESS_SPACE >> 20}"


def run_confined(repo, *arguments, address_space=ADDRESS_SPACE):
    """As under `ulimit -v` and `timeout`."""
    def confine():
        if not IS_SANITIZED:
            resource.setrlimit(resource.RLIMIT_AS, (address_space, address_space))

    return subprocess.run([PRCHECK, "--worktree", "--format", "json", *arguments], cwd=repo.path,
                          env={**ENVIRONMENT, "ASAN_OPTIONS": SANITIZER_OPTIONS}, text=True,
                          capture_output=True, preexec_fn=confine, timeout=TIME_LIMIT)


class LimitTest(unittest.TestCase):
    def setUp(self):
        self.repo = Repo(self)

    def append(self, additions):
        self.repo.write({path: self.repo.read(path) + text for path, text in additions.items()})

    def run_with(self, limits="", *arguments):
        path = self.repo.scratch / "limits.yaml"
        path.write_text(f"limits: {{{limits}}}\n")
        return run_confined(self.repo, "--config", path, *arguments)


class StatedLimits(LimitTest):
    def assert_stops(self, name, item_id, raised):
        """The default names itself and lets the item not pass; a higher one lets the review end."""
        done = self.run_with()
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertIn(f"limits.{name}", done.stderr)
        report = json.loads(done.stdout)
        self.assertEqual(statuses(report)[item_id], "WARN")
        self.assertNotEqual(report["verdict"], "APPROVE")
        done = self.run_with(f"{name}: {raised}")
        self.assertIn(done.returncode, (0, 1), done.stderr)
        self.assertEqual(json.loads(done.stdout)["skipped"], [])

    def test_file_size(self):
        self.append({CPP: (" " * 1023 + "\n") * 8192})
        self.assert_stops("file_size", "A5", 9000000)

    def test_line_length(self):
        self.append({CPP: " " * 1048577 + "\n"})
        self.assert_stops("line_length", "A5", 2000000)

    def test_nesting_depth_in_cpp(self):
        self.append(EXTREMES["C++ brackets"](250))
        self.assert_stops("nesting_depth", "A5", 800)

    def test_nesting_depth_in_python(self):
        self.append({TEST: "deep = " + "[" * 250 + "]" * 250 + "\n"})
        self.assert_stops("nesting_depth", "A3", 800)

    def test_no_setting_lets_nesting_overflow_the_stack(self):
        self.append({**EXTREMES["C++ brackets"](100000),
                     TEST: "deep = " + "[" * 100000 + "]" * 100000 + "\n"})
        done = self.run_with("nesting_depth: 1000000")
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertIn("limits.nesting_depth", done.stderr)

    def test_yaml_depth(self):
        self.append({OPERATOR_LIST: "deep: " + "[" * 70 + "]" * 70 + "\n"})
        self.assert_stops("yaml_depth", "B1", 100)

    def test_yaml_aliases(self):
        self.append({OPERATOR_LIST: "a0: &a0 [x]\n" + each(16, "a$1: &a$1 [*a$0, *a$0]\n")})
        self.assert_stops("yaml_alias_nodes", "B1", 1000000)

    def test_evaluator_steps(self):
        self.append(EXTREMES["Test operations"](100))
        self.assertEqual(statuses(json.loads(self.run_with().stdout))["A1"], "PASS")
        stopped = item(json.loads(self.run_with("evaluator_steps: 50").stdout), "A1")
        self.assertEqual(stopped["status"], "WARN")
        self.assertIn("limits.evaluator_steps", stopped["findings"][0]["message"])

    def test_a_helper_over_a_limit_is_named_at_any_thread_count(self):
        self.repo.commit("test(util): add", {"test/deep.py": "x = " + "[" * 250 + "]" * 250 + "\n"})
        test = ("def test_$0():\n    x = torch.randn(4)\n"
                "    torch.testing.assert_close(x.to('sipu').sin().cpu(), x.sin(), atol=$1)\n")
        self.append({TEST: each(100, test) + "def test_deep():\n    from deep import x\n    x()\n"})
        reports = {self.run_with("", "--threads", count).stdout for count in ("1", "2", "7")}
        self.assertEqual(len(reports), 1)
        skipped = json.loads(reports.pop())["skipped"]
        self.assertEqual([file["path"] for file in skipped], ["test/deep.py"])

    def test_rename_pairs(self):
        texts = {number: each(20, f"line_{number}_$0 = 1\n") for number in range(4)}
        self.repo.commit("chore(util): add", {f"old/a{n}.py": text for n, text in texts.items()})
        self.repo.write({f"old/a{n}.py": None for n in texts})
        self.repo.write({f"new/b{n}.py": text + "more = 2\n" for n, text in texts.items()})
        self.assertNotIn("limits.rename_pairs", self.run_with().stdout)
        self.assertIn("limits.rename_pairs", self.run_with("rename_pairs: 1").stdout)

    def test_findings(self):
        self.append(EXTREMES["Python prints"](20))
        cut = item(json.loads(self.run_with("findings: 5").stdout), "E2")
        self.assertEqual(len(cut["findings"]), 6)
        self.assertIn("limits.findings", json.dumps(cut["findings"]))

    def test_time_and_memory(self):
        self.append(EXTREMES["C++ locals"](100))
        report = self.repo.scratch / "report.json"
        for name, limit in (("cpu_seconds", 0.00001), ("memory", 1000000)):
            done = self.run_with(f"{name}: {limit}", "-o", report)
            self.assertEqual(done.returncode, 2)
            self.assertIn(f"limits.{name}", done.stderr)
            self.assertFalse(report.exists())

    @unittest.skipIf(IS_SANITIZED, "AddressSanitizer does not start under `ulimit -v`")
    def test_running_out_of_memory_is_no_verdict(self):
        self.append(EXTREMES["C++ locals"](100000))
        done = run_confined(self.repo, address_space=150 << 20)
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertIn("out of memory", done.stderr)


class ExtremeCode(LimitTest):
    def review(self, name, count):
        self.repo.git("checkout", "-q", ".")
        self.append(EXTREMES[name](count))
        return run_confined(self.repo)

    def test_long_chains_are_cut_at_the_limit(self):
        for name in ("C++ sum", "C++ less-than chain", "C++ method chain", "Triton sum",
                     "Python method chain"):
            with self.subTest(name):
                done = self.review(name, 100000)
                self.assertEqual(done.returncode, 2, done.stderr)
                self.assertIn("limits.nesting_depth", done.stderr)

    # Enough that anything exponential never ends. The benchmark shows how the cost grows.
    def test_each_construct_is_reviewed(self):
        for name in EXTREMES:
            with self.subTest(name):
                done = self.review(name, 64)
                self.assertIn(done.returncode, (0, 1), done.stderr)
                self.assertEqual(json.loads(done.stdout)["skipped"], [])
