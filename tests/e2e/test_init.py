"""`prcheck init`, and the files that it writes put to work."""
import os
import re
import subprocess
import unittest

import yaml

from harness import ENVIRONMENT, PRCHECK, Repo, git, item, run_prcheck
from small_changes import BLOCKED, CONFIG

WITH_PRCHECK = {"PATH": f"{PRCHECK.parent}:{ENVIRONMENT['PATH']}"}


class InitTest(unittest.TestCase):
    def init(self, files, *arguments):
        self.repo = Repo(self, files)
        self.done = self.repo.run("init", *arguments)
        self.assertEqual(self.done.returncode, 0, self.done.stderr)
        return self.changed()

    def changed(self):
        return self.repo.git("ls-files", "--others", "--modified").splitlines()

    def shell(self, script, **variables):
        return subprocess.run(["sh", "-ec", script], cwd=self.repo.path, capture_output=True,
                              text=True, env={**ENVIRONMENT, **WITH_PRCHECK, **variables})

    def add_remote(self):
        remote = self.repo.scratch / "remote.git"
        git(self.repo.scratch, "init", "-q", "--bare", "--template=", remote)
        self.repo.git("remote", "add", "origin", remote)
        self.repo.git("push", "-q", "origin", "develop")

    def test_gitlab_is_the_default(self):
        self.assertEqual(self.init({"a.txt": ""}), [".gitlab-ci.yml", ".prcheck.yaml"])

    def test_the_tree_or_a_remote_chooses_github(self):
        written = [".github/workflows/prcheck.yml", ".prcheck.yaml"]
        self.assertEqual(self.init({".github/CODEOWNERS": ""}), written)
        self.repo = Repo(self, {"a.txt": ""})
        self.repo.git("remote", "add", "origin", "git@github.example.invalid:team/project.git")
        self.repo.run("init")
        self.assertEqual(self.changed(), written)

    def test_nothing_is_overwritten(self):
        files = {".gitlab-ci.yml": "build: {}\n", ".prcheck.yml": "version: 1\n"}
        self.assertEqual(self.init(files), [".gitlab/prcheck.yml"])
        self.assertIn("include:", self.done.stderr)
        self.repo.commit("ci(repo): edit the job", {".gitlab/prcheck.yml": "edited\n"})
        self.assertIn("kept .gitlab/prcheck.yml", self.repo.run("init").stderr)
        self.assertEqual(self.changed(), [])

    def test_a_second_run_adds_nothing(self):
        first = self.init({"a.txt": ""})
        self.repo.run("init")
        self.assertEqual(self.changed(), first)

    def test_print_writes_nothing(self):
        self.assertEqual(self.init({"a.txt": ""}, "--for", "github", "--print"), [])
        self.assertIn("prcheck", yaml.safe_load(self.done.stdout)["jobs"])

    def test_bad_use_is_named(self):
        repo = Repo(self, {"a.txt": ""})
        done = repo.run("init", "--for", "jenkins")
        self.assertEqual((done.returncode, repo.git("status", "--short")), (2, ""))
        self.assertIn("gitlab, github, pre-commit, pre-push", done.stderr)
        self.assertEqual(run_prcheck("init", cwd=repo.scratch).returncode, 2)

    def test_every_offered_setting_works(self):
        self.init(None)
        config = self.repo.read(".prcheck.yaml")
        self.assertIn("extends: torch-sipu\n", config)
        self.assertFalse(item(self.repo.review("--worktree"), "D7")["blocking"])
        enabled = re.sub(r"^#(?! \S)", "", config, flags=re.MULTILINE)
        self.assertLessEqual({"waivers", "adoption", "items"}, set(yaml.safe_load(enabled)))
        self.repo.write({".prcheck.yaml": enabled})
        report = self.repo.review("--worktree")
        self.assertTrue(all(item(report, each)["blocking"] for each in ("D4", "D7", "D8")))

    def test_the_gitlab_script_blocks_and_leaves_its_artifacts(self):
        self.init({".prcheck.yaml": CONFIG}, "--for", "gitlab", "--print")
        job = yaml.safe_load(self.done.stdout)["prcheck"]
        self.add_remote()
        self.repo.commit("feat(a): add", BLOCKED)
        done = self.shell("\n".join(job["script"]), CI_MERGE_REQUEST_TARGET_BRANCH_NAME="develop")
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertEqual(sorted(job["artifacts"]["reports"].values()), sorted(self.changed()))

    def test_the_pre_commit_entry_judges_the_index(self):
        self.init({".prcheck.yaml": CONFIG}, "--for", "pre-commit")
        hook = yaml.safe_load(self.repo.read(".pre-commit-config.yaml"))["repos"][0]["hooks"][0]
        self.repo.write(BLOCKED)
        self.assertEqual(self.shell(hook["entry"]).returncode, 0)
        self.repo.git("add", *BLOCKED)
        self.assertEqual(self.shell(hook["entry"]).returncode, 1)

    def test_the_pre_push_hook_stops_only_a_blocked_branch(self):
        self.init({".prcheck.yaml": CONFIG}, "--for", "pre-push")
        self.assertTrue(os.access(self.repo.path / ".githooks/pre-push", os.X_OK))
        self.add_remote()
        self.repo.commit("ci(repo): add the hook")
        self.repo.git("config", "core.hooksPath", ".githooks")
        self.assertEqual(self.shell("git push origin topic").returncode, 0)
        self.repo.commit("feat(a): add", BLOCKED)
        refused = self.shell("git push origin topic")
        self.assertNotEqual(refused.returncode, 0)
        self.assertIn("REQUEST CHANGES", refused.stdout)
        self.assertEqual(self.shell("git push origin :topic").returncode, 0)


if __name__ == "__main__":
    unittest.main()
