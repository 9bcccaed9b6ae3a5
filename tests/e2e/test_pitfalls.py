"""Inputs that review tools often get wrong. Those about forges, clones and formats are with their
topics."""
import unittest

from harness import Repo, git, item, review_json, statuses
from small_changes import BLOCKED, CONFIG, copied_parameter

HEADER = "// Copyright (c) 2026 SiOrigin Co. Ltd.\n// SPDX-License-Identifier: Apache-2.0\n"
SOURCE = "torch_sipu/csrc/aten/native/sipu/Extra.su"
AMONG_MACROS = """\
VENDOR_BEGIN_NAMESPACE(native)
VENDOR_EXPORT VENDOR_ALIGNED(16) void fill(double* out, int64_t n) VENDOR_NOTHROW {
#if defined(VENDOR_SIMULATOR)
  if (n > 0) {
#else
  if (n > 1) {
#endif
    VENDOR_UNROLL
    sipu::parallel_for(0, n, 1, [&] SIPU_LAMBDA(int64_t a, int64_t b) { out[a] = b; });
  }
}
VENDOR_REGISTER(fill, <double>, ...)
size_t length(std::string text) { return text.size(); }
VENDOR_END_NAMESPACE
"""


def lines_of(report, item_id):
    return [each["line"] for each in item(report, item_id)["findings"]]


class Pitfalls(unittest.TestCase):
    def review(self, after, before=None, subject="feat(util): edit", date=None):
        repo = Repo(self)
        if before:
            repo.commit_on("develop", "feat(util): start", before)
            repo.git("merge", "-q", "develop")
        repo.commit(subject, after, date)
        return repo.review()

    def test_a_moved_file_brings_neither_its_print_nor_its_missing_header(self):
        text = "def scale(x):\n    print(x)\n    return 2 * x\n"
        added = statuses(self.review({"torch_sipu/b.py": text}))
        self.assertEqual((added["E2"], added["E3"]), ("WARN", "FAIL"))
        moved = self.review({"torch_sipu/a.py": None, "torch_sipu/b.py": text},
                            {"torch_sipu/a.py": text})
        self.assertEqual((lines_of(moved, "E2"), lines_of(moved, "E3")), ([], []))

    def test_a_deleted_file_leaves_its_export_dangling(self):
        report = self.review({"torch_sipu/backends/sipu_triton_kernels/ops/cos.py": None})
        self.assertEqual(statuses(report)["B3"], "FAIL")

    def test_a_new_move_breaks_an_old_use(self):
        use = "int size() {\n  std::string y = load();\n%s  return y.size();\n}\n"
        report = self.review({SOURCE: use % "  keep(std::move(y));\n"}, {SOURCE: use % ""})
        self.assertEqual(statuses(report)["D8"], "FAIL")

    def test_a_value_that_is_moved_on_and_assigned_again_is_fine(self):
        report = self.review({SOURCE: "int size(std::string y) {\n  keep(std::move(y));\n"
                                      "  y = load();\n  return y.size();\n}\n"})
        self.assertEqual((statuses(report)["D6"], statuses(report)["D8"]), ("PASS", "PASS"))

    def test_unknown_macros_and_branches_hide_nothing(self):
        report = self.review({SOURCE: AMONG_MACROS})
        self.assertEqual((statuses(report)["D7"], lines_of(report, "D7")), ("FAIL", [9]))
        self.assertEqual(lines_of(report, "D6"), [13])

    def test_the_year_of_a_header_is_that_of_its_commit(self):
        file = {SOURCE: HEADER.replace("2026", "2024") + "int a;\n"}
        for date, status in (("2024-12-31T23:30:00-08:00", "PASS"),
                             ("2025-01-01T00:30:00+08:00", "WARN")):
            self.assertEqual(statuses(self.review(file, date=date))["E3"], status)

    def test_the_temporary_merge_commit_of_a_job_needs_no_proper_subject(self):
        repo = Repo(self)
        repo.commit("feat(util): add", {SOURCE: HEADER})
        repo.commit_on("develop", "later work", {"README.md": "words\n"})
        repo.git("checkout", "-q", "--detach", "develop")
        repo.git("merge", "-q", "topic", "-m", "Merge 1234567 into 89abcde")
        report = repo.review(env={"GITHUB_BASE_REF": "develop", "GITHUB_REF": "refs/pull/1/merge",
                                  "GITHUB_SHA": repo.git("rev-parse", "HEAD")})
        self.assertEqual((statuses(report)["E4"], report["change"]["commits"]), ("PASS", 1))

    def test_exit_codes_tell_bad_rules_from_a_failure_and_from_warnings(self):
        for configuration, files, code in (("items: [", BLOCKED, 2), (CONFIG, BLOCKED, 1),
                                           (CONFIG, {"src/a.cpp": copied_parameter("a")}, 0)):
            repo = Repo(self, {".prcheck.yaml": configuration})
            repo.commit("feat(text): add", files)
            self.assertEqual(repo.run().returncode, code)

    def test_a_shallow_clone_is_reviewed_if_it_reaches_the_base(self):
        repo = Repo(self, {".prcheck.yaml": CONFIG})
        for number in range(8):
            repo.commit(f"old {number}")
        repo.git("branch", "-f", "develop")
        repo.commit("one", BLOCKED)
        repo.commit("two")
        git(repo.scratch, "clone", "-q", "--depth=6", "--no-single-branch", f"file://{repo.path}",
            "shallow")
        report = review_json("-C", repo.scratch / "shallow", "--base", "develop")
        self.assertEqual((report["verdict"], report["change"]["commits"]), ("REQUEST CHANGES", 2))
