"""Who can lift a block: approvals and `prcheck waive`, from a forge and from a file."""
import json
import unittest

from forge_job import ForgeJob
from forges import AUTHOR, GitHub, GitLab
from harness import Repo
from loopback import Reply
from small_changes import BLOCKED, CONFIG, WITH_APPROVERS, moved_return

WAIVED = {"src/text.cpp": moved_return("first").replace(
    "  return", "  // prcheck: ignore[D8] an old compiler needs the move\n  return")}
ANOTHER_PUSH = {"notes.txt": "A line.\n"}
REQUEST = "prcheck waive D8 the move is harmless here"


class ApprovalTests(ForgeJob):
    def test_a_new_waiver_needs_a_named_approval_of_this_head(self):
        self.start(WAIVED, WITH_APPROVERS)
        self.forge.approve("reader")
        self.job()
        self.forge.approve("Maintainer")
        self.assertRegex(self.job(exit_code=0).stdout, "(?i)Waived D8.*Allowed by `maintainer`")
        self.push(ANOTHER_PUSH)
        self.job()

    def test_a_withdrawn_approval_does_not_count(self):
        self.start(WAIVED, WITH_APPROVERS)
        self.forge.approve("maintainer")
        self.forge.withdraw("maintainer")
        self.job()

    def test_the_author_cannot_approve_or_waive(self):
        self.start(WAIVED, CONFIG + f"waivers: {{approvers: [{AUTHOR}]}}\n")
        self.forge.approve(AUTHOR)
        self.forge.comment(AUTHOR, REQUEST)
        self.assertIn("the request's own author", self.job().stderr)

    def test_unreadable_approvals_keep_the_block(self):
        self.start(WAIVED, WITH_APPROVERS)
        self.forge.approve("maintainer")
        for reply in (Reply(403, {}), Reply(200, {"message": "Moved"})):
            self.forge.fault("GET", self.forge.approvals_path, reply)
            self.assertIn("approvals cannot be read", self.job().stderr)

    def test_an_approval_of_a_newer_head_does_not_pass_an_older_one(self):
        old = self.start(WAIVED, WITH_APPROVERS)
        self.push(ANOTHER_PUSH)
        self.forge.approve("maintainer")
        self.job("--head", old)

    def test_a_waive_comment_holds_for_one_head(self):
        self.start(BLOCKED, WITH_APPROVERS)
        self.assertIn("prcheck waive D8", self.post().stdout)
        self.forge.comment("maintainer", REQUEST)
        self.assertIn("the move is harmless here", self.post(exit_code=0).stdout)
        self.assertIsNotNone(self.forge.threads[0].resolved_by)
        self.push(ANOTHER_PUSH)
        self.assertIn("not newer than the last push", self.post().stderr)

    def test_ways_to_write_the_command(self):
        self.start(BLOCKED, WITH_APPROVERS)
        for author, body, exit_code in (
                ("maintainer", f"\r\n`{REQUEST}`\r\nThanks.", 0),
                ("maintainer", "Prcheck  waive D6, d8: both are fine", 0),
                ("maintainer", f"prcheck waive D6 fine as it is\n\n{REQUEST}", 0),
                ("maintainer", "prcheck waive D8", 1),
                ("maintainer", f"> {REQUEST}", 1),
                ("maintainer", f"Someone could write\n{REQUEST}", 1),
                ("reader", REQUEST, 1)):
            with self.subTest(body=body, author=author):
                self.forge.notes.clear()
                self.forge.comment(author, body)
                self.job(exit_code=exit_code)


class GitLabApprovalTest(ApprovalTests, unittest.TestCase):
    kind = GitLab

    def test_a_comment_cannot_pose_as_a_fresh_approval(self):
        self.start(WAIVED, WITH_APPROVERS)
        self.forge.approve("maintainer")
        self.push(ANOTHER_PUSH)
        self.forge.comment("maintainer", "approved this merge request")
        self.job()

    def test_a_new_diff_of_the_same_head_is_no_push(self):
        self.start(WAIVED, WITH_APPROVERS)
        self.forge.approve("maintainer")
        self.forge.push()
        self.job(exit_code=0)


class GitHubApprovalTest(ApprovalTests, unittest.TestCase):
    kind = GitHub

    def test_the_latest_deciding_review_counts_on_any_page(self):
        self.start(WAIVED, WITH_APPROVERS)
        self.forge.approve("maintainer")
        for _ in range(100):
            self.forge.review(None, "APPROVED")
        self.forge.review("maintainer", "COMMENTED")
        self.job(exit_code=0)
        self.forge.review("maintainer", "DISMISSED")
        self.job()

    def test_an_edited_comment_waives_nothing(self):
        self.start(BLOCKED, WITH_APPROVERS)
        comment = self.forge.comment("maintainer", REQUEST)
        comment.edited = self.forge.tick()
        self.assertIn("it was edited", self.job().stderr)

    def test_without_the_push_time_our_summary_dates_the_head(self):
        self.start(BLOCKED, WITH_APPROVERS)
        self.forge.fault("GET", "/activity", Reply(404, {}), times=9)
        self.forge.comment("maintainer", REQUEST)
        self.assertIn("no `prcheck waive` comment counts", self.post().stderr)
        self.post()
        self.forge.comment("maintainer", REQUEST)
        self.post(exit_code=0)


class ApprovalsFileTest(unittest.TestCase):
    def setUp(self):
        self.repo = Repo(self, {".prcheck.yaml": WITH_APPROVERS})
        self.head = self.repo.commit("feat(text): add", WAIVED)

    def run_with(self, content):
        text = content if isinstance(content, str) else json.dumps(content)
        return self.repo.run("--approvals", "-", stdin=text)

    def review(self, state, commit=None):
        return {"user": {"login": "maintainer"}, "state": state, "commit_id": commit or self.head}

    def test_what_opens_the_gate(self):
        waiver = {"author": "maintainer", "items": ["D8"], "reason": "a harmless move"}
        for content in ({"version": 1, "head": self.head[:7], "approvers": ["@Maintainer"]},
                        {"version": 1.0, "waivers": [waiver], "description": None},
                        "\ufeff" + json.dumps([self.review("APPROVED"), self.review("COMMENTED")]),
                        [[self.review("CHANGES_REQUESTED")], [self.review("APPROVED")]],
                        {"approved_by": [{"user": {"username": "maintainer"}}]}):
            with self.subTest(content):
                self.assertEqual(self.run_with(content).returncode, 0)

    def test_what_does_not(self):
        for content in ({"version": 1, "head": "0" * 40, "approvers": ["maintainer"]},
                        {"version": 1, "author": "maintainer", "approvers": ["maintainer"]},
                        [], [self.review("APPROVED", "0" * 40)],
                        json.dumps([self.review("APPROVED")])
                        + json.dumps([self.review("DISMISSED")]),
                        {"approved": True, "approved_by": []}):
            with self.subTest(content):
                self.assertEqual(self.run_with(content).returncode, 1)

    def test_a_malformed_file_is_an_error(self):
        for content, cause in (
                ("", "empty"), ("TRUE", "not valid JSON"), ("[" * 100000, "not valid JSON"),
                (json.dumps([self.review("APPROVED")]) + "[{", "not valid JSON"),
                ('{"version": 1, "approvers": [], "approvers": ["maintainer"]}', "duplicate"),
                ({"message": "Bad credentials"}, "error message"),
                ({"approvers": ["maintainer"]}, "version"), ({"version": 2}, "version"),
                ({"version": 1, "approvers": "maintainer"}, "list of logins"),
                ({"version": 1, "haed": "0" * 40}, "unknown key `haed`"),
                ({"version": 1, "head": ""}, "commit id"),
                ({"version": 1, "waivers": [{"author": "maintainer"}]}, "each waiver"),
                ([self.review("approved")], "each review"), ({"approved_by": [1]}, "username")):
            with self.subTest(cause):
                done = self.run_with(content)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(cause, done.stderr)


if __name__ == "__main__":
    unittest.main()
