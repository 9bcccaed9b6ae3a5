"""Arguments, help, outputs, and the commands that review more than one change."""
import json
import re
import subprocess
import unittest

from harness import ENVIRONMENT, PRCHECK, Repo, run_prcheck, statuses

UNTESTED = "torch_sipu/csrc/aten/native/sipu/Blas.cpp"


def command_names():
    listing = run_prcheck("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    return re.findall(r"^  (\w+(?: [a-z]+)?) +[A-Z]", listing, re.M)


class Arguments(unittest.TestCase):
    def test_a_mistake_is_named_and_ends_with_2(self):
        repo = Repo(self)
        for arguments, words in ((["--bsae", "develop"], "Did you mean `--base`?"),
                                 (["adit"], "Did you mean `audit`?"),
                                 (["develop..HEAD"], "with `--base` and `--head`"),
                                 (["rules"], "check, test, dump"),
                                 (["--base"], "--base needs a value"),
                                 (["--staged=yes"], "takes no value"),
                                 (["review", "develop"], "takes options only"),
                                 (["--staged", "--commit", "HEAD"], "cannot be used together"),
                                 (["--fix"], "--fix needs --worktree"),
                                 (["--format", "xml"], "choose from markdown"),
                                 (["--also", "json"], "FORMAT=FILE"),
                                 (["--also", "json=-"], "two reports"),
                                 (["--fail-on", "always"], "request-changes, comment or never"),
                                 (["--only", "Z9"], "`Z9` is no item"),
                                 (["--threads", "0"], "above zero"),
                                 (["audit", "nowhere"], "no `nowhere`"),
                                 (["audit", ".."], "outside the repository")):
            done = repo.run(*arguments)
            self.assertEqual((done.returncode, done.stdout), (2, ""), arguments)
            self.assertIn(words, done.stderr)

    def test_every_command_has_help_with_examples_and_a_place_in_the_man_page(self):
        manual = run_prcheck("manual").stdout
        self.assertIn("kernels compare", command_names())
        for name in command_names():
            self.assertRegex(run_prcheck(*name.split(), "--help").stdout, r"Examples:\n  .*prcheck")
            self.assertIn(f".SS prcheck {name} ", manual)

    def test_the_version_names_the_libraries(self):
        self.assertRegex(run_prcheck("--version").stdout,
                         r"^prcheck \d.*\nlibgit2 \d.*PCRE2 \d.*libyaml \d.*Jansson \d")

    def test_bash_completes_commands_options_and_values(self):
        script = run_prcheck("completion", "bash").stdout
        for line, wanted in (("au", "audit"), ("rules d", "dump"), ("--wor", "--worktree"),
                             ("kernels map --no", "--no-grad"), ("--format sa", "sarif"),
                             ("--profile fl", "flag-gems")):
            ask = (f"{script}\nCOMP_WORDS=(prcheck {line}); COMP_CWORD={len(line.split())}\n"
                   '_prcheck; echo "${COMPREPLY[*]}"')
            answer = subprocess.check_output(["bash", "-c", ask], text=True)
            self.assertEqual(answer.strip(), wanted)


class Outputs(unittest.TestCase):
    def test_only_and_skip_take_items_and_sections(self):
        report = Repo(self).review("--only", "a,d6", "--skip", "A2,A3")
        self.assertEqual(list(statuses(report)), ["A1", "A4", "A5", "D6"])

    def test_the_default_report_has_the_29_items(self):
        self.assertEqual(len(Repo(self).review()["items"]), 29)

    def test_an_empty_change_says_what_else_can_be_reviewed(self):
        repo = Repo(self)
        self.assertIn("--worktree reviews uncommitted work", repo.run().stderr)
        repo.commit("docs(readme): words", {"README.md": "words\n"})
        self.assertNotIn("--worktree", repo.run().stderr)
        self.assertIn("--base BRANCH adds", repo.run("--worktree").stderr)

    def test_several_reports_from_one_run(self):
        repo = Repo(self)
        done = repo.run("-o", "a.md", "--also", "json=b.json", "--also", "junit=c.xml")
        self.assertEqual((done.returncode, done.stdout), (0, ""))
        self.assertEqual(repo.read("a.md"), repo.run().stdout)
        self.assertEqual(json.loads(repo.read("b.json"))["verdict"], "APPROVE")

    def test_a_report_that_cannot_be_written_ends_with_2(self):
        repo = Repo(self)
        self.assertEqual(repo.run("-o", "missing/report.md").returncode, 2)
        with open("/dev/full", "w") as full:
            done = subprocess.run([PRCHECK], cwd=repo.path, env=ENVIRONMENT, stdout=full,
                                  stderr=subprocess.PIPE, text=True)
        self.assertEqual(done.returncode, 2)
        self.assertIn("No space left", done.stderr)


class Audit(unittest.TestCase):
    def test_the_table_shows_each_operators_gaps(self):
        report = Repo(self).run("audit").stdout
        self.assertRegex(report, r"\| `?cos`? \|.*float32, bfloat16, float16.*\| yes \|")
        self.assertRegex(report, r"\| `?mm`? \|.*\| 0 \|")

    def test_paths_are_taken_from_the_current_folder(self):
        repo = Repo(self)
        done = run_prcheck("audit", "sipu/Blas.cpp", "--only", "D6", "--format", "json",
                           cwd=repo.path / "torch_sipu/csrc/aten/native")
        findings = json.loads(done.stdout)["items"][0]["findings"]
        self.assertEqual({each["path"] for each in findings}, {UNTESTED})

    def test_the_thread_count_changes_nothing(self):
        repo = Repo(self)
        reports = {repo.run("audit", "--threads", count).stdout for count in (1, 2, 7)}
        self.assertEqual(len(reports), 1)


class Replay(unittest.TestCase):
    def test_merges_are_counted_by_the_item_that_blocks_them(self):
        repo = Repo(self)
        repo.commit("fix(mm): size",
                    {UNTESTED: repo.read(UNTESTED).replace("size(1),", "size(-1),")})
        repo.git("checkout", "-q", "develop")
        repo.commit("docs(readme): words", {"README.md": "words\n"})
        repo.git("merge", "-q", "--no-ff", "topic", "-m", "Merge topic")
        result = json.loads(repo.run("replay", "-n", "2", "--format", "json").stdout)
        self.assertEqual([each["verdict"] for each in result["commits"]],
                         ["REQUEST CHANGES", "APPROVE"])
        self.assertEqual(result["blocked_by"], {"A1": 1})
        self.assertIn("2 commits, profile torch-sipu: 1 blocked",
                      repo.run("replay", "-n", 2).stdout)
