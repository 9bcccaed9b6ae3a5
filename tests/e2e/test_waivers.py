"""Waivers in comments, and waivers given on the merge request."""
import json
import unittest

from harness import Repo, item, statuses

PATH = "torch_sipu/csrc/aten/native/sipu/Fill.su"
SOURCE = """// Copyright (c) 2026 SiOrigin Co. Ltd.
// SPDX-License-Identifier: Apache-2.0
void fill(double* out, int64_t n) {{
  {above}
  sipu::parallel_for(0, n, {grain}, [&] SIPU_LAMBDA(int a, int b) {{ out[a] = b; }});{beside}
}}
"""
WAIVER = "// prcheck: ignore[D7] the simulator shares the host's stack"
BLOCKING = "items: {D7: blocking}\nwaivers: {approvers: [maintainer]}\n"


def source(above="", beside="", grain=1):
    return SOURCE.format(above=above, beside=beside, grain=grain)


class Waivers(unittest.TestCase):
    def repo_with(self, text, configuration="version: 1\n", before=None):
        repo = Repo(self)
        base = {".prcheck.yaml": configuration, **({PATH: before} if before else {})}
        repo.commit_on("develop", "chore(ci): configure", base)
        repo.git("merge", "-q", "develop")
        repo.commit("feat(fill): add fill", {PATH: text})
        return repo

    def approvals(self, repo, **content):
        path = repo.scratch / "approvals.json"
        path.write_text(json.dumps({"version": 1, **content}))
        return "--approvals", path

    def test_on_the_line_or_the_one_above(self):
        for text in (source(above=WAIVER), source(beside=" " + WAIVER),
                     source(above="/* prcheck/1: ignore[d6, d7]: shared stack */")):
            report = self.repo_with(text).review()
            self.assertEqual((statuses(report)["D7"], report["verdict"]), ("PASS", "APPROVE"))
            self.assertTrue(item(report, "D7")["findings"][0]["waived"])

    def test_a_faulty_one_is_reported_and_silences_nothing(self):
        for comment, note in (("prcheck: ingore[D7] shared stack", "malformed"),
                              ("prchek: ignore[D7] shared stack", "malformed"),
                              ("prcheck ignore D7 shared stack", "malformed"),
                              ("prcheck: ignore[D7]", "no reason"),
                              ("prcheck: ignore[Z9] shared stack", "no item"),
                              ("prcheck/2: ignore[D7] shared stack", "version"),
                              ("prcheck: ignore[D6] shared stack", "matches no finding")):
            report = self.repo_with(source(above="// " + comment)).run().stdout
            self.assertIn("**D7 FAIL**", report, comment)
            self.assertIn(note, report.split("Known limitations")[1], comment)

    def test_a_string_or_another_tools_comment_is_no_waiver(self):
        for line in ('log("prcheck: ignore[D7] shared stack");', "// type: ignore[D7] not ours"):
            report = self.repo_with(source(above=line)).review()
            self.assertEqual((statuses(report)["D7"], report["waivers"]), ("FAIL", []))

    def test_a_new_one_on_a_blocking_item_needs_a_named_approver(self):
        repo = self.repo_with(source(above=WAIVER), BLOCKING)
        self.assertEqual(repo.run().returncode, 1)
        self.assertEqual(repo.run(*self.approvals(repo, approvers=["passer-by"])).returncode, 1)
        approved = self.approvals(repo, approvers=["Maintainer"])
        for name in ("markdown", "text", "json", "sarif", "codequality", "junit", "github"):
            self.assertEqual(repo.run(*approved, "--format", name).returncode, 0, name)

    def test_an_old_one_counts_until_its_statement_changes(self):
        launch = source(above=WAIVER).replace("[&]", "[=]").replace("double* out", "Tensor out")
        before = launch.replace("Tensor out", "double* out")
        self.assertEqual(self.repo_with(launch, BLOCKING, before).run().returncode, 0)
        edited = launch.replace("(0, n, 1", "(0, n, 2")
        self.assertEqual(self.repo_with(edited, BLOCKING, before).run().returncode, 1)

    def test_a_named_maintainer_waives_on_the_request(self):
        repo = self.repo_with(source(), BLOCKING)
        for author, code in (("passer-by", 1), ("maintainer", 0)):
            waiver = {"author": author, "items": ["D7"], "reason": "the simulator allows it"}
            done = repo.run(*self.approvals(repo, waivers=[waiver]))
            self.assertEqual(done.returncode, code)
            self.assertIn("the simulator allows it", done.stdout)
