"""Repositories as people and CI runners really have them."""
import json
import os
import re
import shlex
import subprocess
import unittest
import zlib
from unittest import mock

from changes import ChangeTest, changed, describe, numbered
from harness import ENVIRONMENT, ROOT, Repo, git

LIBRARY_LEAKS = ROOT / "tests/e2e/libgit2_leaks.txt"
BASE = {"src/a.py": numbered("a", 20), "src/b.py": numbered("b", 20),
        "lib/deep/c.py": numbered("c", 20)}
EDITED_A = numbered("a", 20) + "added = 1\n"
ONLY_A = {"src/a.py": "modified +21,1"}


class CheckoutTest(ChangeTest):
    def setUp(self):
        self.repo = Repo(self, BASE)

    def clone(self, *options, name="clone"):
        self.repo.git("config", "uploadpack.allowFilter", "true")
        git(self.repo.scratch, "clone", "-q", "--template=", *options, f"file://{self.repo.path}",
            name)
        return self.repo.scratch / name

    def follow_advice(self, folder, error):
        command = re.findall(r"`(git [^`]*)`", error)[-1]
        git(folder, *shlex.split(command)[1:])


class Branches(CheckoutTest):
    def test_later_work_on_the_target_is_not_the_branchs(self):
        self.repo.commit("feat(a): add", {"src/a.py": EDITED_A})
        tip = self.repo.commit_on("develop", "other", {"src/b.py": "print(1)\n", "policy": "new"})
        result = describe(self.repo.path)
        self.assertEqual(changed(result), ONLY_A)
        self.assertEqual(result["commits"], ["feat(a): add"])
        self.assertEqual(result["policy"], "new")
        self.assertNotEqual(result["base"], tip)
        self.assertIn("develop", result["choice"])

    def test_merging_the_target_brings_none_of_its_commits(self):
        self.repo.commit("first", {"src/a.py": EDITED_A})
        for number in range(4):
            self.repo.commit_on("develop", f"other {number}", {"src/b.py": f"b = {number}\n"})
        self.repo.git("merge", "-q", "-m", "merge", "develop")
        result = describe(self.repo.path)
        self.assertEqual(changed(result), ONLY_A)
        self.assertEqual(result["commits"], ["first", "merge"])

    def test_bare_repository_subfolder_and_linked_working_copy(self):
        self.repo.commit("edit", {"src/a.py": EDITED_A})
        bare = self.clone("--bare")
        linked = self.repo.scratch / "linked"
        self.repo.git("worktree", "add", "-q", "--detach", linked)
        for folder in (bare, self.repo.path / "lib" / "deep", linked):
            self.assertEqual(changed(describe(folder)), ONLY_A, folder)
        (bare / "config").unlink()
        self.assertEqual(len(describe(bare, source="tree")["files"]), len(BASE))
        self.assert_fails(bare, "bare repository", source="worktree")

    def test_alternates_two_levels_deep_with_relative_paths(self):
        self.repo.commit("edit", {"src/a.py": EDITED_A})
        git(self.repo.scratch, "clone", "-q", "--bare", "--shared", "repo", "middle")
        git(self.repo.scratch, "clone", "-q", "--bare", "--shared", "middle", "outer")
        (self.repo.scratch / "middle/objects/info/alternates").write_text(
            "../../repo/.git/objects\n")
        self.assertEqual(changed(describe(self.repo.scratch / "outer")), ONLY_A)

    def test_a_root_commit_is_all_new_and_a_merge_lists_its_branch(self):
        root = describe(self.repo.path, source="commit", head="develop")
        self.assertEqual(set(changed(root).values()), {"added +1,20"})
        self.repo.commit("edit", {"src/a.py": EDITED_A})
        self.repo.git("checkout", "-q", "develop")
        self.repo.git("merge", "-q", "--no-ff", "-m", "merge", "topic")
        self.assertEqual(describe(self.repo.path, source="commit")["commits"], ["edit", "merge"])

    def test_a_new_file_has_the_year_of_its_commit_in_the_authors_zone(self):
        self.repo.commit("old", {"new.py": "x = 1\n"}, date="2025-12-31T23:30:00-08:00")
        self.repo.commit("later", {"new.py": "x = 2\n"}, date="2026-01-05T10:00:00Z")
        self.assertEqual(describe(self.repo.path)["files"][0]["year"], 2025)

    def test_bad_revisions_name_the_cause(self):
        self.assert_fails(self.repo.path, "did you mean `develop`", base="develp")
        self.assert_fails(self.repo.path, "is a range", base="develop..topic")
        self.assert_fails(self.repo.path, "is not a commit", base="HEAD:src")
        self.repo.git("checkout", "-q", "--orphan", "alone")
        self.assert_fails(self.repo.path, "no commit yet")
        self.repo.commit("alone")
        self.assert_fails(self.repo.path, "no history in common")


class Files(CheckoutTest):
    def test_attributes_nul_bytes_and_other_encodings_hide_nothing(self):
        self.repo.commit("hide", {".gitattributes": "*.py -diff\nb.py binary\n",
                                  "src/a.py": EDITED_A,
                                  "src/b.py": numbered("b", 20).encode()
                                  + b"# \0 \xe9\nprint(1)\n"})
        self.assertEqual(changed(describe(self.repo.path)),
                         {".gitattributes": "added +1,2", "src/b.py": "modified +21,2", **ONLY_A})

    def test_renames_with_and_without_edits(self):
        self.repo.commit("move", {"src/a.py": None, "moved/a.py": BASE["src/a.py"],
                                  "src/b.py": None, "src/other.py": BASE["src/b.py"] + "x = 1\n",
                                  "lib/deep/c.py": None, "lib/c.py": numbered("unrelated", 20)})
        self.assertEqual(changed(describe(self.repo.path)), {
            "moved/a.py": "renamed from src/a.py", "src/other.py": "renamed from src/b.py +21,1",
            "lib/deep/c.py": "deleted -1,20", "lib/c.py": "added +1,20"})

    def test_odd_paths_links_and_submodules(self):
        odd = 'src/a "b" caf\u00e9\t\\.py'
        self.repo.write({odd: "x = 1\n", "src/b.py": None, "lib/deep/c.py": None})
        (self.repo.path / "src/b.py").symlink_to("a.py")
        (self.repo.path / "lib/link.py").symlink_to("/etc/passwd")
        (self.repo.path / "lib/deep").rmdir()
        self.repo.write({"lib/deep": "now a file\n"})
        self.repo.git("add", "-A")
        self.repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},module")
        self.repo.git("commit", "-q", "-m", "odd")
        self.assertEqual(changed(describe(self.repo.path)), {
            odd: "added +1,1", "src/b.py": "deleted -1,20", "lib/link.py": "added link",
            "module": "added link", "lib/deep": "added +1,1", "lib/deep/c.py": "deleted -1,20"})

    def test_an_oversized_file_is_named(self):
        self.repo.commit("big", {"src/a.py": "x" * 5000})
        self.assertIn("limits.file_size", describe(self.repo.path)["files"][0]["problem"])


class Damage(CheckoutTest):
    def setUp(self):
        super().setUp()
        leaks = mock.patch.dict(ENVIRONMENT, LSAN_OPTIONS=f"suppressions='{LIBRARY_LEAKS}'")
        leaks.start()
        self.addCleanup(leaks.stop)

    def damage(self, revision, content):
        name = self.repo.git("rev-parse", revision)
        path = self.repo.path / ".git/objects" / name[:2] / name[2:]
        original = path.read_bytes()
        path.unlink()
        if content is not None:
            path.write_bytes(content(original))
        return path, original

    def test_a_corrupt_or_missing_object_is_never_an_empty_diff(self):
        self.repo.commit("edit", {"src/a.py": EDITED_A})
        self.repo.commit("more")
        ways = (None, lambda old: b"", lambda old: b"junk", lambda old: old[:-9],
                lambda old: old[:-1] + bytes([old[-1] ^ 1]), lambda old: zlib.compress(b"tag 1\0x"))
        for revision in ("HEAD:src/a.py", "develop:src/a.py", "HEAD:src", "HEAD~1", "HEAD"):
            for number, way in enumerate(ways):
                if way is None and revision.endswith(".py"):
                    continue
                with self.subTest(revision=revision, way=number):
                    path, original = self.damage(revision, way)
                    done = self.repo.run()
                    path.write_bytes(original)
                    self.assertEqual((done.returncode, done.stdout), (2, ""))
                    self.assertIn("git fsck", done.stderr)

    def test_a_file_that_a_filtered_copy_lacks_is_named(self):
        self.repo.commit("edit", {"src/a.py": EDITED_A})
        self.damage("HEAD:src/a.py", None)
        self.assertIn("is missing", describe(self.repo.path)["files"][0]["problem"])

    def test_partial_clone(self):
        self.repo.commit("edit", {"src/a.py": EDITED_A})
        clone = self.clone("--filter=blob:none", "--sparse")
        self.follow_advice(clone, self.assert_fails(clone, "partial clone", base="develop"))
        self.assertEqual(changed(describe(clone, base="develop")), ONLY_A)

    def test_sha256(self):
        git(self.repo.scratch, "init", "-q", "--object-format=sha256", "long")
        self.assert_fails(self.repo.scratch / "long", "SHA-256")

    def test_damaged_index(self):
        index = self.repo.path / ".git/index"
        index.write_bytes(index.read_bytes()[:90])
        self.assert_fails(self.repo.path, "is damaged", source="staged")
        self.assertEqual(changed(describe(self.repo.path)), {})


class ContinuousIntegration(CheckoutTest):
    def setUp(self):
        super().setUp()
        for number in range(5):
            self.repo.commit(f"old {number}")
        self.fork = self.repo.git("rev-parse", "HEAD")
        self.repo.git("branch", "-f", "develop")
        self.repo.commit("one", {"src/a.py": EDITED_A})
        self.head = self.repo.commit("two")
        self.target = self.repo.commit_on("develop", "other", {"src/b.py": "", "policy": "new"})
        self.gitlab = {"CI_MERGE_REQUEST_DIFF_BASE_SHA": self.fork,
                       "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "develop"}

    def make_temporary_merge(self):
        self.repo.git("checkout", "-q", "-b", "merged", "develop")
        self.repo.git("merge", "-q", "-m", "Merge branch 'topic' into 'develop'", "topic")
        return self.repo.git("rev-parse", "HEAD")

    def github(self, merge):
        event = self.repo.scratch / "event.json"
        event.write_text(json.dumps({"pull_request": {"base": {"sha": self.target},
                                                      "head": {"sha": self.head}}}))
        return {"GITHUB_BASE_REF": "develop", "GITHUB_REF": "refs/pull/7/merge",
                "GITHUB_SHA": merge, "GITHUB_EVENT_PATH": str(event)}

    def assert_branch(self, result):
        self.assertEqual(changed(result), ONLY_A)
        self.assertEqual((result["commits"], result["head"]), (["one", "two"], self.head))

    def test_shallow_clone_that_reaches_the_base(self):
        for depth in (3, 6):
            clone = self.clone(f"--depth={depth}", "--no-single-branch", name=f"depth{depth}")
            result = describe(clone, base="develop")
            self.assert_branch(result)
            self.assertEqual(result["remarks"], [])

    def test_depth_one_names_a_command_that_mends_it(self):
        for name, options in {"given": {"base": "develop"}, "ci": {"env": self.gitlab}}.items():
            clone = self.clone("--depth=1", name=name)
            self.follow_advice(clone, self.assert_fails(clone, "git fetch --unshallow", **options))
            self.assert_branch(describe(clone, **options))

    def test_one_commit_at_the_edge_of_a_shallow_clone(self):
        clone = self.clone("--depth=1")
        self.follow_advice(clone, self.assert_fails(clone, "lacks the parent", source="commit"))
        self.assertEqual(describe(clone, source="commit")["commits"], ["two"])

    def test_the_remotes_default_branch_comes_first_if_it_was_cloned(self):
        self.repo.git("checkout", "-q", "-b", "trunk", "develop")
        self.assert_fails(self.clone("--single-branch", "-b", "topic"), "--base")
        result = describe(self.clone("-b", "topic", name="whole"))
        self.assert_branch(result)
        self.assertIn("origin/trunk", result["choice"])

    def test_gitlab_without_the_target_branch(self):
        result = describe(self.clone("--depth=4"), env=self.gitlab)
        self.assert_branch(result)
        self.assertIn("configuration is that of the merge base", result["remarks"][0])

    def test_gitlab_with_only_the_base_fetched_by_id(self):
        clone = self.clone("--depth=1")
        git(clone, "fetch", "-q", "--depth=1", "origin", self.fork)
        result = describe(clone, env=self.gitlab)
        self.assertEqual(changed(result), ONLY_A)
        self.assertIn("may lack commits", result["remarks"][0])

    def test_gitlab_merged_results(self):
        self.make_temporary_merge()
        result = describe(self.clone("--depth=5"), env={
            **self.gitlab, "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": self.head,
            "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": self.target})
        self.assert_branch(result)
        self.assertEqual(result["policy"], "new")

    def test_a_push_to_the_default_branch_reviews_what_was_pushed(self):
        self.assert_branch(describe(self.repo.path, env={
            "CI_DEFAULT_BRANCH": "topic", "CI_COMMIT_BRANCH": "topic",
            "CI_COMMIT_BEFORE_SHA": self.fork}))

    def test_github_merge_commit_at_each_depth(self):
        env = self.github(self.make_temporary_merge())
        deep = describe(self.clone("--depth=10", name="deep"), env=env)
        self.assert_branch(deep)
        self.assertEqual(deep["policy"], "new")
        two = describe(self.clone("--depth=2", name="two"), env=env)
        self.assertEqual((changed(two), two["commits"]), (ONLY_A, ["two"]))
        self.assertIn("result of the merge", two["remarks"][0])
        one = self.clone("--depth=1", name="one")
        self.follow_advice(one, self.assert_fails(one, "git fetch --unshallow", env=env))
        self.assert_branch(describe(one, env=env))


class LocalWork(CheckoutTest):
    def test_staged_and_working_copy(self):
        self.repo.write({"src/a.py": EDITED_A, ".gitignore": "out/\n*.log\n"})
        self.repo.git("add", "src/a.py")
        self.repo.write({"src/b.py": None, "new/n.py": "n = 1\n", "out/o.py": "", "src/x.log": "",
                         "later.py": "x = 1\n"})
        self.repo.git("add", "-N", "later.py")
        git(self.repo.path, "init", "-q", "nested")
        self.repo.write({"nested/theirs.py": ""})
        os.mkfifo(self.repo.path / "pipe.py")
        self.assertEqual(changed(describe(self.repo.path, source="staged")), ONLY_A)
        self.assertEqual(changed(describe(self.repo.path / "src", source="worktree")), {
            **ONLY_A, "src/b.py": "deleted -1,20", "new/n.py": "added +1,1",
            "later.py": "added +1,1", ".gitignore": "added +1,2"})

    def test_an_edit_of_the_same_size_in_the_same_second(self):
        self.repo.write({"src/a.py": BASE["src/a.py"].replace("= 3\n", "= 4\n")})
        self.assertEqual(changed(describe(self.repo.path, source="worktree")),
                         {"src/a.py": "modified -4,1 +4,1"})

    def test_with_a_base_the_branch_is_included(self):
        self.repo.commit("edit", {"src/a.py": EDITED_A})
        self.repo.write({"n.py": "n = 1\n"})
        self.assertEqual(changed(describe(self.repo.path, source="worktree", base="develop")),
                         {**ONLY_A, "n.py": "added +1,1"})

    def test_before_the_first_commit(self):
        self.repo.git("checkout", "-q", "--orphan", "new")
        self.assertEqual(set(changed(describe(self.repo.path, source="staged"))), set(BASE))

    def test_every_kind_of_index(self):
        many = {f"src/many/{number}.py": f"n = {number}\n" for number in range(150)}
        kinds = (["update-index", "--index-version", "4"], ["update-index", "--split-index"],
                 ["sparse-checkout", "set", "src"],
                 ["sparse-checkout", "set", "--cone", "--sparse-index", "src"])
        for command in kinds:
            with self.subTest(command):
                repo = Repo(self, {**BASE, **many})
                repo.git(*command)
                repo.write({"src/a.py": EDITED_A, "src/many/77.py": None, "src/n.py": "n\n"})
                expected = {**ONLY_A, "src/many/77.py": "deleted -1,1", "src/n.py": "added +1,1"}
                self.assertEqual(changed(describe(repo.path, source="worktree")), expected)
                repo.git("add", "src")
                self.assertEqual(changed(describe(repo.path, source="staged")), expected)

    def test_line_ends_that_git_converts_are_no_change(self):
        self.repo.git("config", "core.autocrlf", "true")
        self.repo.write({"src/a.py": EDITED_A.replace("\n", "\r\n"),
                         "src/b.py": BASE["src/b.py"].replace("\n", "\r\n")})
        self.assertEqual(changed(describe(self.repo.path, source="worktree")), ONLY_A)

    def test_a_hook_sees_the_index_that_will_be_committed(self):
        output = self.repo.scratch / "seen.json"
        hook = self.repo.path / ".git/hooks/pre-commit"
        self.repo.write({".git/hooks/pre-commit":
                         f"#!/bin/sh\n{shlex.quote(str(self.tool))} . staged > '{output}'\n"})
        hook.chmod(0o755)
        linked = self.repo.scratch / "linked"
        self.repo.git("worktree", "add", "-q", "--detach", linked)
        for folder in (self.repo.path, linked):
            (folder / "src/a.py").write_text(EDITED_A)
            (folder / "src/b.py").write_text("")
            git(folder, "commit", "-q", "-m", "only a", "src/a.py")
            self.assertEqual(changed(json.loads(output.read_text())), ONLY_A)

    def test_an_unresolved_conflict_cannot_be_committed(self):
        self.repo.commit("ours", {"src/a.py": "ours\n"})
        self.repo.commit_on("develop", "theirs", {"src/a.py": "theirs\n"})
        subprocess.run(["git", "merge", "develop"], cwd=self.repo.path, env=ENVIRONMENT,
                       capture_output=True)
        self.assert_fails(self.repo.path, "src/a.py has a merge conflict", source="staged")


@unittest.skipUnless(os.geteuid() == 0, "only root can give a folder away")
class AnotherOwner(CheckoutTest):
    def test_opens_wherever_git_would(self):
        self.repo.commit("edit", {"src/a.py": EDITED_A})
        self.repo.git("config", "safe.directory", "*")
        os.chown(self.repo.path, 12345, 12345)
        config = self.repo.scratch / "config"
        env = {"GIT_CONFIG_GLOBAL": str(config)}
        for values in ([], ["*", ""], ["/elsewhere"]):
            config.write_text("[safe]\n" + "".join(f"directory = {each}\n" for each in values))
            self.assert_fails(self.repo.path, f"safe.directory '{self.repo.path}'", env=env)
        for value in ("*", self.repo.path, f"{self.repo.scratch}/*"):
            config.write_text(f"[safe]\ndirectory = {value}\n")
            self.assertEqual(changed(describe(self.repo.path, env=env)), ONLY_A)
        for env in ({"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "safe.directory",
                     "GIT_CONFIG_VALUE_0": "*"}, {"SUDO_UID": "12345"}):
            self.assertEqual(changed(describe(self.repo.path, env=env)), ONLY_A)


if __name__ == "__main__":
    unittest.main()
