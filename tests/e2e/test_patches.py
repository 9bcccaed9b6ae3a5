"""Patches in the forms that people send, and changed lines that agree with git's."""
import random
import re
import subprocess
import unittest

from changes import ChangeTest, changed, describe, numbered
from harness import Repo, git, run_prcheck

BASE = {"src/a.py": numbered("a", 30), "src/old name.py": numbered("b", 20),
        "gone.py": numbered("c", 3), "caf\u00e9.py": "x = 1"}
EDITED_A = numbered("a", 30).replace("a9 = 9\n", "a9 = 0\n\n").replace("a25 = 25\n", "")
EDITS = {"src/a.py": EDITED_A, "gone.py": None, "src/new.py": "n = 1\n"}
EXPECTED = {"src/a.py": "modified -10,1 +10,2 -26,1", "gone.py": "deleted -1,3",
            "src/new.py": "added +1,1"}


class PatchTest(ChangeTest):
    def setUp(self):
        self.repo = Repo(self, BASE)

    def output(self, *arguments):
        return git(self.repo.path, *arguments)

    def assert_reads(self, patch, expected):
        """On its base, where it is applied already, and with no repository."""
        results = [describe(self.repo.path, patch=patch, base="develop"),
                   describe(self.repo.path, patch=patch), describe(self.repo.scratch, patch=patch)]
        for result in results:
            self.assertEqual(changed(result), expected, result["choice"])
        self.assertEqual([each["is_partial"] for each in results], [False, False, True])
        return results


class Forms(PatchTest):
    def test_git_diff_with_any_prefix_and_context(self):
        self.repo.commit("edit", EDITS)
        for options in ([], ["--no-prefix"], ["-U0"], ["-U9", "--stat", "-p"],
                        ["--src-prefix=x/y/", "--dst-prefix=z/"]):
            with self.subTest(options):
                applied = self.assert_reads(self.output("diff", *options, "develop"), EXPECTED)[0]
                self.assertEqual(applied["files"][1]["text"], EDITED_A)

    def test_headers_without_hunks_and_quoted_names(self):
        (self.repo.path / "gone.py").chmod(0o755)
        (self.repo.path / "link").symlink_to("gone.py")
        self.repo.commit("odd", {"empty.py": "", "src/old name.py": None, "caf\u00e9.py": "x = 2",
                                 "src/new b/name.py": BASE["src/old name.py"]})
        applied = self.assert_reads(self.output("diff", "develop"), {
            "empty.py": "added", "gone.py": "modified", "link": "added link",
            "src/new b/name.py": "renamed from src/old name.py",
            "caf\u00e9.py": "modified -1,1 +1,1"})[0]
        self.assertEqual(applied["files"][0]["text"], "x = 2")

    def test_a_series_in_mail_and_log_form(self):
        subjects = ["[Fix] caf\u00e9: " + "a long subject " * 6 + "ends", "second"]
        self.repo.commit(subjects[0] + "\n\nbody", date="2024-12-31T23:00:00-08:00", files={
            "src/new.py": "n = 0\n",
            "src/a.py": BASE["src/a.py"].replace("a9 = 9\n", "a9 = 5\n\n")})
        self.repo.commit(subjects[1], EDITS)
        for command in (["format-patch", "--stdout", "--cover-letter", "develop"],
                        ["log", "-p", "develop.."], ["log", "-p", "--reverse", "develop.."]):
            with self.subTest(command):
                for result in self.assert_reads(self.output(*command), EXPECTED):
                    self.assertEqual(result["commits"], subjects)
                    self.assertEqual(result["files"][2]["year"], 2024)

    def test_plain_diff(self):
        self.repo.git("worktree", "add", "-q", self.repo.scratch / "before", "develop")
        self.repo.commit("edit", EDITS)

        def diff(*arguments):
            return subprocess.run(["diff", "-x", ".git", *arguments], cwd=self.repo.scratch,
                                  capture_output=True).stdout

        self.assert_reads(diff("-ruN", "before", "repo"), EXPECTED)
        only_a = {"src/a.py": EXPECTED["src/a.py"]}
        for result in self.assert_reads(diff("-ru", "before", self.repo.path), only_a):
            self.assertIn("leaves out 2", result["remarks"][0])
        self.assert_reads(diff("-u", "--label=src/a.py.orig", "--label=src/a.py",
                               "before/src/a.py", "repo/src/a.py"), only_a)

    def test_a_commit_pasted_from_a_browser(self):
        self.repo.commit("edit", EDITS)
        body = re.sub(r"(?m)^(index|---|\+\+\+|\w+ file mode) .*\n", "",
                      self.output("diff", "develop").decode())
        paste = ("Edit a (#12)\n\nsomeone \u00b7 commit 0123456789ab \u00b7 2023-11-17T11:08:08\n"
                 f"* first try\n{body}\nOriginal file line number\tDiff line number\n"
                 "`@@ -7,7 +7,8 @@`\n\t`10`\t`+a9 = 0`")
        for result in self.assert_reads(paste, EXPECTED):
            self.assertEqual((result["commits"], result["files"][2]["year"]),
                             (["Edit a (#12)"], 2023))

    def test_a_patch_saved_on_windows_or_without_its_last_newline(self):
        self.repo.commit("edit", EDITS)
        patch = self.output("diff", "develop")
        for saved in (b"\xef\xbb\xbf" + patch.replace(b"\n", b"\r\n"), patch.rstrip()):
            self.assertEqual(self.assert_reads(saved, EXPECTED)[0]["files"][1]["text"], EDITED_A)

    def test_content_that_looks_like_a_header(self):
        self.repo.commit("edit", {"gone.py": "++ b/x\n@@ -1 +1 @@\ndiff --git a/x b/x\n"})
        self.assert_reads(self.output("diff", "develop"), {"gone.py": "modified -1,3 +1,3"})

    def test_a_binary_file_is_named_as_unread(self):
        self.repo.commit("edit", {"src/a.py": b"\0print(1)\n"})
        for options in ([], ["--binary"]):
            self.assert_reads(self.output("diff", *options, "develop"),
                              {"src/a.py": "modified unread"})


class Applying(PatchTest):
    def test_hunks_that_have_moved(self):
        self.repo.commit("edit", {"src/a.py": EDITED_A})
        patch = self.output("diff", "develop")
        self.repo.commit("shift", {"src/a.py": "\n\n" + BASE["src/a.py"]})
        self.assertEqual(changed(describe(self.repo.path, patch=patch, base="HEAD")),
                         {"src/a.py": "modified -12,1 +12,2 -28,1"})

    def test_uncommitted_work(self):
        self.repo.write({"src/a.py": "top = 1\n" + BASE["src/a.py"]})
        self.assertEqual(changed(describe(self.repo.path, patch=self.output("diff"))),
                         {"src/a.py": "modified +1,1"})

    def test_hunks_alone_keep_their_line_numbers(self):
        self.repo.commit("edit", {"src/a.py": EDITED_A})
        patch = self.output("diff", "-U1", "develop")
        for folder in (self.repo.scratch, Repo(self, {"other.py": ""}).path):
            lines = describe(folder, patch=patch)["files"][0]["text"].split("\n")
            self.assertEqual(lines[6:13], ["", "", "a8 = 8", "a9 = 0", "", "a10 = 10", ""])

    def test_a_patch_does_not_bring_its_own_policy(self):
        self.repo.commit("edit", {"policy": "lenient", "src/a.py": EDITED_A})
        patch = self.output("diff", "develop")
        for folder in (self.repo.path, self.repo.scratch):
            self.assertEqual(describe(folder, patch=patch)["policy"], "")

    def test_bad_patches_name_the_cause(self):
        header = "--- a/src/a.py\n+++ b/src/a.py\n"
        causes = {
            "": "is empty", "hello\n": "no unified diff", "x".encode("utf-16"): "UTF-16",
            "\x1b[1mdiff --git a/x b/x\n": "colour",
            header + "@@ -1,3 +1,3 @@\n a0 = 0\n": "middle of a hunk",
            header + "@@ -1 +1 @@\n-a0 = 0\n+x\n+hidden\n": "more lines than",
            header + "@@ -x +1 @@\n": "not a hunk header",
            header + "@@ -1 +1 @@\n-other\n+x\n": "does not apply to HEAD: src/a.py",
            header + "@@ -1 +1 @@\n-a0 = 0\n+x\njunk\n@@ -3 +3 @@\n": "belongs to no file",
            "diff --git a/../x b/../x\nnew file mode 100644\n": "inside a repository",
            "diff --git a/x b/x\nindex 1234567..89abcde 100644\n": "hunks of this file are missing",
            "diff --cc x\n": "combined diff",
            "--- a/x\n+++ b/x\n@@ -900000000 +900000000 @@\n-a\n+b\n": "reaches over",
        }
        for patch, cause in causes.items():
            with self.subTest(cause):
                done = run_prcheck("--patch", "-", cwd=self.repo.path, stdin=patch)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(cause, done.stderr)


def random_lines(rng, count):
    return [rng.choice(["\n", "}\n", "    x += 1;\n", "    return;\r\n", "if (a) {\n", "\0\n",
                        f"int v{rng.randrange(40)};\n"]) for _ in range(count)]


def random_edit(rng, lines):
    lines = list(lines)
    for _ in range(rng.randrange(1, 6)):
        at = rng.randrange(len(lines) + 1)
        lines[at:at + rng.randrange(4)] = random_lines(rng, rng.randrange(4))
    return "".join(lines)[:rng.choice([None, None, None, -1])]


def hunks_of(diff):
    hunks = {}
    for line in diff.split("\n"):
        if line.startswith("diff --git"):
            current = hunks.setdefault(line.split("b/")[-1], [])
        elif match := re.match(r"@@ -(\d+),?(\d*) \+(\d+),?(\d*)", line):
            old, old_count, new, new_count = (int(each or 1) for each in match.groups())
            current.append([old + (old_count == 0), old_count, new + (new_count == 0), new_count])
    return hunks


class AgreementWithGit(ChangeTest):
    def test_random_edits(self):
        rng = random.Random(8)
        lines = {f"{number}.c": random_lines(rng, rng.randrange(60)) for number in range(300)}
        repo = Repo(self, {path: "".join(each) for path, each in lines.items()})
        edited = {path: random_edit(rng, each) for path, each in lines.items()}
        repo.commit("edit", edited)
        expected = hunks_of(repo.git("diff", "--text", "-U0", "develop"))
        self.assertGreater(len(expected), 250)
        patch = git(repo.path, "diff", "--text", "develop")
        applied = describe(repo.path, patch=patch, base="develop")
        for result in (describe(repo.path), applied, describe(repo.scratch, patch=patch)):
            self.assertEqual({file["path"]: file["hunks"] for file in result["files"]}, expected)
        for file in applied["files"]:
            self.assertEqual(file["text"], edited[file["path"]])


if __name__ == "__main__":
    unittest.main()
