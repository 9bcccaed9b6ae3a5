"""--fix and --fix --dry-run."""
import re
import unittest

from harness import Repo, git, item

PATH = "torch_sipu/csrc/aten/native/sipu/Extra.cpp"
ITEMS = ("D6", "D8", "E3")
ONLY = ("--worktree", "--only", ",".join(ITEMS))
FAULTY = """\
#include <string>
#include <vector>

size_t total_size(std::vector<int> sizes, std::string name) {
  return sizes.size() + name.size();
}

std::string label() {
  std::string text = "x";
  return std::move(text);
}"""
MENDED = (FAULTY.replace("std::move(text)", "text")
          .replace("std::vector<int> sizes", "const std::vector<int>& sizes")
          .replace("std::string name", "const std::string& name"))


class Fix(unittest.TestCase):
    def setUp(self):
        self.repo = Repo(self)

    def failing(self):
        report = self.repo.review(*ONLY)
        return [name for name in ITEMS if item(report, name)["findings"]]

    def test_findings_go_and_a_second_run_changes_nothing(self):
        self.repo.write({PATH: FAULTY})
        (self.repo.path / PATH).chmod(0o750)
        self.assertEqual(self.failing(), list(ITEMS))
        self.repo.run(*ONLY, "--fix")
        fixed = self.repo.read(PATH)
        self.assertTrue(fixed.startswith("/") and fixed.endswith(MENDED), fixed)
        self.assertEqual(self.failing(), [])
        self.assertEqual((self.repo.path / PATH).stat().st_mode & 0o777, 0o750)
        self.repo.run(*ONLY, "--fix")
        self.assertEqual(self.repo.read(PATH), fixed)
        self.assertEqual(self.repo.git("status", "--short"), f"?? {PATH}")

    def test_the_command_that_the_report_names_mends_committed_work(self):
        self.repo.commit("feat(extra): add", {PATH: FAULTY})
        report = self.repo.run("--format", "text").stdout
        self.repo.run(*re.search(r"`prcheck (.*)` makes this edit", report)[1].split())
        self.assertTrue(self.repo.read(PATH).endswith(MENDED))

    def test_line_ends_and_the_byte_order_mark_stay(self):
        for converts in ("false", "true"):
            self.repo.git("config", "core.autocrlf", converts)
            self.repo.write({PATH: "\ufeff" + FAULTY.replace("\n", "\r\n")})
            self.repo.run(*ONLY, "--fix")
            fixed = self.repo.read(PATH)
            self.assertTrue(fixed.startswith("\ufeff/"), fixed)
            self.assertTrue(fixed.endswith(MENDED.replace("\n", "\r\n")), fixed)
            self.assertEqual((fixed.count("\n"), fixed.count("\ufeff")), (fixed.count("\r\n"), 1))

    def test_the_dry_runs_diff_gives_the_same_files(self):
        files = {PATH: FAULTY,
                 PATH.replace("Extra", 'Two "b" \u00e9'): FAULTY.replace("\n", "\r\n")}
        self.repo.write(files)
        diff = self.repo.run(*ONLY, "--fix", "--dry-run").stdout
        self.assertEqual({path: self.repo.read(path) for path in files}, files)
        git(self.repo.path, "apply", stdin=diff)
        applied = {path: self.repo.read(path) for path in files}
        self.repo.write(files)
        self.repo.run(*ONLY, "--fix")
        self.assertEqual({path: self.repo.read(path) for path in files}, applied)

    def test_a_waived_finding_is_left(self):
        waived = "std::move(text); // prcheck: ignore[D8] kept for an old compiler"
        self.repo.write({PATH: FAULTY.replace("std::move(text);", waived)})
        self.repo.run(*ONLY, "--fix")
        self.assertIn(waived, self.repo.read(PATH))
        self.assertIn("const std::string& name", self.repo.read(PATH))

    def test_nothing_is_written_through_a_link(self):
        outside = self.repo.scratch / "outside.cpp"
        self.repo.commit("feat(x): add", {PATH: FAULTY})
        outside.write_text(FAULTY)
        # With this bit set, git and the review take the link for the committed file.
        self.repo.git("update-index", "--assume-unchanged", PATH)
        self.repo.write({PATH: None})
        (self.repo.path / PATH).symlink_to(outside)
        done = self.repo.run(*ONLY, "--base", "develop", "--fix")
        self.assertIn("is not a plain file", done.stderr)
        self.assertEqual(outside.read_text(), FAULTY)


if __name__ == "__main__":
    unittest.main()
