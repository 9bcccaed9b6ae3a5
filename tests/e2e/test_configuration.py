"""The rules and explain commands, own items, and the samples of docs/configuration.md."""
import json
import tempfile
import unittest
from pathlib import Path

import jsonschema
import yaml

from docs import samples
from harness import ROOT, Repo, item, run_prcheck

SAMPLES = [sample.text for sample in samples("yaml", "configuration.md")]
OWN_ITEMS = SAMPLES[-1]
PROFILES = sorted(path.name for path in (ROOT / "rules/profiles").iterdir())


def with_config(config, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "team.yaml").write_bytes(config if isinstance(config, bytes)
                                              else config.encode())
        return run_prcheck(*arguments, "--config", "team.yaml", cwd=folder)


def places(report, item_id):
    return [(each["path"], each["line"]) for each in item(report, item_id)["findings"]
            if not each["waived"]]


class Commands(unittest.TestCase):
    def test_the_examples_of_the_sample_pass(self):
        done = with_config(OWN_ITEMS, "rules", "test")
        self.assertEqual((done.returncode, done.stdout), (0, "Examples: 12 passed, 0 failed.\n"))

    def test_a_failing_example_is_named(self):
        done = with_config("items:\n  E9:\n    title: t\n    calls: gets\n    examples:\n"
                           "      bad: ['int a = fgets();']\n      good: ['int a = gets();']\n",
                           "rules", "test")
        self.assertEqual(done.returncode, 1)
        self.assertIn("team.yaml:6: E9 does not flag a bad example", done.stdout)
        self.assertIn("team.yaml:7: E9 flags a good example", done.stdout)

    def test_a_mistake_ends_with_2(self):
        done = with_config("limits:\n  filesize: 1\n", "rules", "check")
        self.assertEqual(done.returncode, 2)
        self.assertIn("team.yaml:2: unknown key `filesize`; did you mean `file_size`?", done.stderr)

    def test_values_with_commas_between_them_are_not_taken_for_one(self):
        done = with_config("waivers:\n  approvers: first, second\n", "rules", "check")
        self.assertIn("team.yaml:2: write several values as `[first, second]`", done.stderr)
        done = with_config("paths:\n  exclude: 'a, b.txt'\n", "rules", "dump", "paths.exclude")
        self.assertEqual(yaml.safe_load(done.stdout), {"exclude": ["a, b.txt"]})

    def test_a_dump_is_a_configuration_that_means_the_same(self):
        for config in [f"extends: {profile}\n" for profile in PROFILES] + [OWN_ITEMS]:
            dump = with_config(config, "rules", "dump").stdout
            again = with_config(dump, "rules", "dump")
            self.assertEqual(again.stderr, "")
            self.assertTrue(dump and dump == again.stdout, config)

    def test_files_as_people_save_them(self):
        expected = with_config(SAMPLES[0], "rules", "dump").stdout
        self.assertIn("ticket_required: true", expected)
        for saved in (SAMPLES[0].encode("utf-8-sig"), SAMPLES[0].encode("utf-16"),
                      SAMPLES[0].replace("\n", "\r\n"), f"---\n{SAMPLES[0]}...\n",
                      SAMPLES[0].replace("D7: blocking", "d7: Blocking  # as agreed")):
            self.assertTrue(with_config(saved, "rules", "dump").stdout == expected, saved)

    def test_explain(self):
        listing = with_config(OWN_ITEMS, "explain").stdout
        self.assertRegex(listing, r"T\. Team rules\n +T1 +blocking +No shell commands")
        entry = with_config(SAMPLES[0], "explain", "e4").stdout
        for part in ("E4: Commit message format", "Bad:\n    WIP softplus", "ticket_required: true",
                     "# Whether each subject needs a ticket"):
            self.assertIn(part, entry)
        self.assertEqual(with_config("", "explain", "Z9").returncode, 2)


class Schema(unittest.TestCase):
    def test_refuses_mistakes(self):
        schema = json.loads(run_prcheck("rules", "schema").stdout)
        validator = jsonschema.validators.validator_for(schema)(schema)
        validator.validate(yaml.safe_load(SAMPLES[0]))
        for mistake in ("limit: {}", "items: {E2: loud}", "items: {E2: {settings: {print: []}}}",
                        "limits: {findings: many}", "items: {T1: {title: no kind}}", "version: 2"):
            self.assertFalse(validator.is_valid(yaml.safe_load(mistake)), mistake)


class OwnItems(unittest.TestCase):
    def repository(self, config, files=()):
        return Repo(self, {".prcheck.yml": config, **dict(files)})

    def test_only_what_the_change_adds_is_flagged(self):
        old = "void a() {\n  system(x); // TODO old\n}\n"
        repo = self.repository(OWN_ITEMS, {"src/a.cpp": old})
        repo.commit("Add b", {"src/a.cpp": "void b() {\n  popen(y); // TODO new\n}\n" + old})
        report = repo.review("--only", "T")
        self.assertEqual(places(report, "T1"), [("src/a.cpp", 2)])
        self.assertEqual(places(report, "T2"), [("src/a.cpp", 2)])
        self.assertEqual(item(report, "T3")["status"], "WARN")
        self.assertEqual(item(report, "T4")["status"], "N/A")
        self.assertEqual(report["verdict"], "REQUEST CHANGES")

    def test_a_waiver_silences_one(self):
        repo = self.repository(OWN_ITEMS)
        repo.commit("Add a",
                    {"a.py": "# prcheck: ignore[T2] it is filed upstream\nx = 1  # TODO\n"})
        self.assertEqual(len(item(repo.review("--only", "T2"), "T2")["findings"]), 1)
        self.assertEqual(places(repo.review("--only", "T2"), "T2"), [])

    def test_moving_a_file_out_of_a_guarded_folder_needs_approval(self):
        repo = self.repository(OWN_ITEMS, {"src/allocator/pool.cpp": "int pool;\n"})
        repo.commit("Move", {"src/allocator/pool.cpp": None, "src/pool.cpp": "int pool;\n"})
        self.assertEqual(repo.run("--only", "T5").returncode, 1)

    def test_the_match_limit_is_an_error(self):
        repo = self.repository("items:\n  E9:\n    title: t\n    pattern: '(a+)+$'\n")
        repo.commit("Add", {"a.py": "a" * 60 + "b = 1\n"})
        done = repo.run("--only", "E9")
        self.assertEqual(done.returncode, 2)
        self.assertIn("the `pattern` of E9 reached its match limit on a.py:1", done.stderr)
