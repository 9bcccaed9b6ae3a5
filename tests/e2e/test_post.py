"""`--post`: what ends up on the request."""
import re
import textwrap
import unittest

from forge_job import ForgeJob
from forges import GitHub, GitLab, TOKEN
from loopback import Reply
from small_changes import CONFIG, copied_parameter, moved_return, plain_return

FILE = "src/text.cpp"


def suggestion(thread):
    match = re.search(r"^( *)```suggestion\S*\n(.*?)^\1```", thread.body, re.MULTILINE | re.DOTALL)
    return match and re.sub(f"(?m)^{match[1]}", "", match[2])


class PostTests(ForgeJob):
    def test_the_summary_is_the_report_and_a_fail_gets_a_thread(self):
        head = self.start({FILE: moved_return("first") + copied_parameter("size")})
        done = self.post()
        self.assertNotIn("not posted", done.stderr)
        self.assertTrue(self.summary().startswith("<!-- prcheck:summary v1 "))
        self.assertIn(f"Reviewed commit `{head[:7]}`.\n\n{done.stdout.strip()}", self.summary())
        (thread,) = self.forge.threads
        self.assertEqual(thread.place, {"path": FILE, "first": 3, "last": 3})
        self.assertIn("**D8 FAIL**", thread.body)
        self.assertEqual(suggestion(thread), "  return first_text;\n")

    def test_a_retried_job_writes_nothing(self):
        self.start()
        self.post()
        self.push({"src/more.cpp": moved_return("second")})
        self.post()
        self.forge.read_only = True
        self.assertNotIn("not posted", self.post().stderr)
        self.assertIn("1 new (D8), 1 still open", self.summary())

    def test_the_summary_says_what_changed(self):
        first = self.start({FILE: moved_return("first") + moved_return("second")})
        self.post()
        self.push({FILE: plain_return("first") + moved_return("second") + copied_parameter("size")})
        self.post()
        self.assertIn(f"Since `{first[:7]}`: 1 fixed (D8), 1 new (D6), 1 still open.",
                      self.summary())
        self.assertEqual([thread.resolved_by for thread in self.forge.threads],
                         [self.forge.login, None])

    def test_our_comment_is_found_on_any_page(self):
        self.start()
        for _ in range(100):
            self.forge.comment("reader", "A remark.")
        self.post()
        for _ in range(100):
            self.forge.comment("reader", "Another.")
        head = self.push({FILE: plain_return("first")})
        self.post(exit_code=0)
        self.assertIn(head[:7], self.summary())
        self.assertEqual(self.forge.count(self.forge.edit_method, self.forge.notes_path), 1)

    def test_a_shifted_finding_is_not_repeated(self):
        self.start()
        self.post()
        self.push({FILE: "#include <string>\n" + moved_return("first")})
        self.post()
        self.assertEqual([thread.resolved_by for thread in self.forge.threads], [None])

    def test_a_copy_of_our_marker_is_left_alone(self):
        self.start()
        self.post()
        copied = self.summary()
        self.forge.notes.clear()
        others = [self.forge.comment("reader", copied),
                  self.forge.comment(self.forge.login, "> " + copied)]
        self.forge.threads[0].author = "reader"
        self.post()
        self.assertEqual([note.edited for note in others], [None, None])
        self.assertEqual((len(self.forge.notes), len(self.forge.threads)), (3, 2))

    def test_summaries_of_other_versions_and_of_racing_jobs_become_one(self):
        self.start()
        first = self.forge.comment(self.forge.login, "<!-- prcheck:summary v9 head=1234567 -->\nx")
        self.forge.comment(self.forge.login, "<!-- prcheck:summary v1 seen=x -->\ny")
        self.post()
        self.assertEqual(self.forge.own_notes(), [first])
        self.assertNotIn("Since", self.summary())

    def test_a_thread_reopens_only_if_we_resolved_it(self):
        both = {FILE: moved_return("first") + moved_return("second")}
        self.start(both)
        self.post()
        self.forge.threads[1].resolved_by = "reader"
        self.push({FILE: plain_return("first") + moved_return("second")})
        self.post()
        self.push(both)
        self.post()
        self.assertEqual([thread.resolved_by for thread in self.forge.threads], [None, "reader"])

    def test_an_item_that_did_not_run_is_not_fixed(self):
        self.start()
        self.post()
        self.push({"notes.txt": "A line.\n"})
        self.post("--only", "D6", exit_code=0)
        self.assertIn("0 fixed", self.summary())
        self.assertIsNone(self.forge.threads[0].resolved_by)

    def test_a_run_for_an_older_head_posts_nothing(self):
        old = self.start()
        self.push({FILE: plain_return("first")})
        self.post(exit_code=0)
        current = self.summary()
        self.assertIn("the request is now at", self.post("--head", old).stderr)
        self.assertEqual((self.summary(), self.forge.threads), (current, []))

    def test_a_finding_outside_the_diff_is_in_the_summary(self):
        use = "int size() {\n  std::string text = load();\n%s  return text.size();\n}\n"
        self.start({FILE: use % "  keep(std::move(text));\n"}, base={FILE: use % ""})
        self.assertNotIn("not posted", self.post().stderr)
        self.assertIn("**D8 FAIL**", self.summary())
        self.assertEqual(self.forge.count("POST", self.forge.threads_path), len(self.forge.threads))

    def test_one_refused_line_does_not_stop_the_others(self):
        self.start({FILE: moved_return("first") + moved_return("second")})
        self.forge.fault("POST", self.forge.threads_path, Reply(self.forge.invalid, {}))
        self.assertIn(f"{FILE}:3 is in the summary only", self.post().stderr)
        self.assertEqual([thread.place["last"] for thread in self.forge.threads], [7])

    def test_settings_choose_the_inline_findings(self):
        change = {FILE: copied_parameter("size") + moved_return("first")}
        for setting, lines in (("inline: all", [6, 1]), ("inline: none", []),
                               ("inline: all, inline_limit: 1", [6])):
            with self.subTest(setting):
                self.start(change, forge=setting)
                self.post()
                self.assertEqual([thread.place["last"] for thread in self.forge.threads], lines)

    def test_a_suggestion_may_start_with_a_slash(self):
        header = textwrap.dedent("""\
            version: 1
            extends: torch-sipu
            items: {E3: blocking}
            """)
        self.start({FILE: "int one();\n"}, config=header)
        self.post("--only", "E3")
        (thread,) = self.forge.threads
        self.assertRegex(suggestion(thread), r"(?s)^// Copyright.*\nint one\(\);\n$")
        if self.kind is GitLab:
            self.assertNotRegex(thread.body, "(?m)^/")

    def test_no_suggestion_would_change_line_ends(self):
        self.start({FILE: moved_return("first").replace("\n", "\r\n")})
        self.post()
        self.assertIsNone(suggestion(self.forge.threads[0]))

    def test_an_odd_path_reaches_the_forge_whole(self):
        path = "src/l'été \"2\".cpp"
        self.start({path: moved_return("first"), "src/\udce9.cpp": moved_return("second")})
        self.assertNotIn("not posted", self.post().stderr)
        self.assertEqual([thread.place["path"] for thread in self.forge.threads], [path])
        self.assertIn("`src/\\xe9.cpp:3`", self.summary())

    def test_thousands_of_findings_fit(self):
        warnings = "".join(copied_parameter(f"size{n}") for n in range(3000))
        self.start({"src/many.cpp": warnings, FILE: moved_return("first")},
                   forge="comment_size: {gitlab: 200000}")
        self.post("--only", "D6,D8")
        summary = self.summary()
        self.assertIn("### Verdict: REQUEST CHANGES", summary)
        self.assertIn(f"- [ ] **D8 FAIL**: `{FILE}:3`", summary)
        left_out = re.search(r"^- (\d+) more are not listed", summary, re.MULTILINE)
        self.assertEqual(summary.count("- **D6 WARN**") + int(left_out[1]), 3000)

    def test_a_read_only_token_changes_neither_report_nor_exit(self):
        for change, exit_code in ((moved_return("first"), 1), (plain_return("first"), 0)):
            self.start({FILE: change})
            self.forge.read_only = True
            self.assertRegex(self.post(exit_code=exit_code).stderr, "not posted.*HTTP 403.*needs")
            self.assertEqual(self.forge.count("POST", self.forge.notes_path), 1)

    def test_without_post_or_approvers_the_forge_is_not_called(self):
        self.start(config=CONFIG)
        self.job()
        self.assertEqual(self.forge.calls, [])


class GitLabPostTest(PostTests, unittest.TestCase):
    kind = GitLab

    def test_flags_name_the_request_outside_a_job(self):
        self.start()
        self.repo.run("--post", "--forge", "gitlab", "--api-url", f"{self.forge.url}/api/v4/",
                      "--project", "team/project", "--request", "5",
                      env={"GITLAB_TOKEN": TOKEN + "\n"})
        self.assertIn("REQUEST CHANGES", self.summary())

    def test_what_is_missing_is_named(self):
        self.start()
        self.assertIn("not a GitLab or GitHub job", self.repo.run("--post").stderr)
        for variable, cause in (("PRCHECK_TOKEN", "CI_JOB_TOKEN is not enough"),
                                ("CI_MERGE_REQUEST_IID", "not for a merge request"),
                                ("CI_API_V4_URL", "--api-url")):
            self.assertIn(cause, self.post("--base", "develop", env={variable: ""}).stderr)
        local = self.post("--worktree", "--base", "develop", env={"PRCHECK_TOKEN": ""})
        self.assertIn("only a review of commits", local.stderr)
        self.assertEqual(self.forge.calls, [])


class GitHubPostTest(PostTests, unittest.TestCase):
    kind = GitHub

    def test_a_persons_token_works_too(self):
        self.start()
        self.forge.login = "someone"
        self.post()
        self.post()
        self.assertEqual((len(self.forge.notes), len(self.forge.threads)), (1, 1))

    def test_a_thread_is_resolved_on_any_page(self):
        self.start()
        for _ in range(100):
            self.forge.add(self.forge.threads, "reader", "A remark.")
        self.post()
        self.push({FILE: plain_return("first")})
        self.post(exit_code=0)
        self.assertEqual([n for n, thread in enumerate(self.forge.threads) if thread.resolved_by],
                         [100])

    def test_a_refusal_to_resolve_is_only_remarked_on(self):
        self.start()
        self.forge.login = "someone"
        self.post()
        self.push({FILE: moved_return("other").replace("std::string", "Blob")})
        self.forge.fault("POST", "/graphql", Reply(200, {"errors": [{"message": "No access"}]}))
        self.assertIn("threads cannot be resolved: GraphQL refused the call: No access",
                      self.post().stderr)
        self.assertIn("Since", self.summary())


if __name__ == "__main__":
    unittest.main()
