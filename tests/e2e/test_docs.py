"""The commands, samples and links of the manual. test_install.py runs those that build."""
import json
import re
import subprocess
import unittest

import jsonschema
import yaml

import test_kernels
from cases import PATCHES, Case
from docs import PAGES, samples
from harness import ENVIRONMENT, PRCHECK, ROOT, TIME_LIMIT, Repo, item, run_prcheck
from small_changes import CONFIG
from test_command_line import command_names

# Commands on these pages build the project or need a clone of a public repository.
NOT_RUN_HERE = ("install.md", "accuracy.md", "performance.md", "limits.md")
REVIEWED = (0, 1, 6)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class Commands(unittest.TestCase):
    def branch_for(self, command):
        if " kernels " in command:
            repo = Repo(self, test_kernels.BASE)
            repo.commit("Add kernels", test_kernels.ADDITIONS)
        else:
            repo = Repo(self)
            repo.git("am", "-q", "-k", stdin=Case(PATCHES / "whole-hurried-operator.patch").mails)
        return repo

    def assert_runs(self, repo, command):
        variables = {**ENVIRONMENT, "PATH": f"{PRCHECK.parent}:{ENVIRONMENT['PATH']}"}
        done = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=repo.path, text=True,
                              env=variables, capture_output=True, timeout=TIME_LIMIT)
        self.assertIn(done.returncode, REVIEWED, f"{command}: {done.stderr}")

    def test_those_of_the_manual_run(self):
        blocks = [each for each in samples("sh") if each.page not in NOT_RUN_HERE]
        self.assertTrue(blocks)
        for block in blocks:
            repo = self.branch_for(block.text)
            for command in block.commands():
                if not command.startswith("./dev "):
                    self.assert_runs(repo, command)

    def test_those_of_the_help_run(self):
        for name in command_names():
            examples = run_prcheck(*name.split(), "--help").stdout.split("Examples:\n")[1]
            repo = self.branch_for(examples)
            repo.write(self.files_that_examples_name(repo, name))
            for command in examples.splitlines():
                with self.subTest(command):
                    self.assert_runs(repo, command)

    def files_that_examples_name(self, repo, name):
        files = {"draft.yaml": CONFIG}
        if name.startswith("kernels"):
            manifest = repo.run("kernels", "list", "--format", "manifest").stdout
            (template,) = samples("text", "paddle.md")
            files.update({"old.json": manifest, "new.json": manifest, "reviews.json": "[]",
                          "launcher.in": template.text})
        return files

    def test_every_dev_command_that_is_named_exists(self):
        usage = subprocess.check_output([ROOT / "dev"], text=True)
        named = {name for page in PAGES for name in re.findall(r"\./dev (\w+)", page.read_text())}
        self.assertEqual(named, set(re.findall(r"^  (\w+) ", usage, re.M)))

    def test_every_option_that_is_named_exists(self):
        known = set(re.findall(r"--[\w-]+", run_prcheck("manual").stdout.replace("\\", "")))
        for page in PAGES:
            for command in re.findall(r"\bprcheck [^`|#\n]*", page.read_text()):
                self.assertLessEqual(set(re.findall(r" (--[\w-]+)", command)),
                                     known | {"--help", "--version"}, page.name)

    def test_the_demo_gives_the_report_of_the_readme(self):
        report = subprocess.check_output([ROOT / "tools/demo.sh", PRCHECK], env=ENVIRONMENT,
                                         text=True, timeout=TIME_LIMIT)
        (excerpt,) = samples("markdown", "README.md")
        self.assertIn("### Verdict: REQUEST CHANGES", excerpt.text)
        self.assertLessEqual(set(excerpt.text.splitlines()), set(report.splitlines()))


class Samples(unittest.TestCase):
    def test_every_configuration_is_valid_and_fits_the_schema(self):
        schema = json.loads(run_prcheck("rules", "schema").stdout)
        validator = jsonschema.validators.validator_for(schema)(schema)
        repo = Repo(self)
        for sample in samples("yaml"):
            if "file" in sample.options:
                continue
            with self.subTest(sample.page):
                repo.write({".prcheck.yaml": sample.text})
                self.assertIn("is valid", repo.run("rules", "check").stdout)
                validator.validate(yaml.safe_load(sample.text))

    def test_the_waiver_waives(self):
        (sample,) = samples("cpp", "reviewing.md")
        repo = Repo(self)
        repo.commit("feat(util): count", {"torch_sipu/csrc/Count.cpp": sample.text})
        (finding,) = item(repo.review(), sample.options["waives"])["findings"]
        self.assertTrue(finding["waived"])

    def test_the_approvals_file_lifts_a_block(self):
        (configuration,), (approvals,) = samples("yaml", "ci.md"), samples("json", "ci.md")
        repo = Repo(self)
        repo.commit_on("develop", "chore(ci): configure", {".prcheck.yaml": configuration.text})
        repo.git("am", "-q", "-k", stdin=Case(PATCHES / "whole-hurried-operator.patch").mails)
        arguments = ("--only", "A1", "--approvals", "-")
        self.assertEqual(repo.run(*arguments, stdin=approvals.text).returncode, 1)
        for_this_head = approvals.text.replace(json.loads(approvals.text)["head"],
                                               repo.git("rev-parse", "--short", "HEAD"))
        self.assertEqual(repo.run(*arguments, stdin=for_this_head).returncode, 0)


class Links(unittest.TestCase):
    def test_each_leads_somewhere(self):
        for page in PAGES:
            for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
                with self.subTest(f"{page.name}: {name}#{anchor}"):
                    target = page.parent / name if name else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))

    def test_the_readme_lists_every_page(self):
        for page in PAGES[1:]:
            self.assertIn(f"(docs/{page.name})", PAGES[0].read_text())
