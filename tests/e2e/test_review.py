"""What a review blames on the change, whose rules judge it, and how it ends."""
import unittest

from harness import Repo, item, statuses

HEADER = "// Copyright (c) 2026 SiOrigin Co. Ltd.\n// SPDX-License-Identifier: Apache-2.0\n"
FOLDER = "torch_sipu/csrc/aten/native/sipu/"
UTIL = FOLDER + "Util.cpp"
BY_VALUE = "int64_t {name}(std::string {parameter}) {{\n  return {parameter}.size();\n}}\n"
DEVICE_REFERENCE = HEADER + """
void fill(double* out, int64_t n) {
  sipu::parallel_for(0, n, 1, [&] SIPU_LAMBDA(int64_t a, int64_t b) { out[a] = b; });
}
"""


def by_value(name="length", parameter="text"):
    return BY_VALUE.format(name=name, parameter=parameter)


def places(report, item_id):
    return [(each["path"], each["line"]) for each in item(report, item_id)["findings"]]


class Attribution(unittest.TestCase):
    def setUp(self):
        self.repo = Repo(self)
        self.repo.commit_on("develop", "feat(util): add length", {UTIL: HEADER + by_value()})
        self.repo.git("merge", "-q", "develop")

    def review(self, files):
        self.repo.commit("refactor(util): edit", files)
        return self.repo.review("--base", "develop")

    def test_an_old_fault_stays_old_when_its_function_and_parameter_are_renamed(self):
        self.assertEqual(places(self.review({UTIL: HEADER + by_value("size", "s")}), "D6"), [])

    def test_an_old_fault_stays_old_in_another_file(self):
        report = self.review({UTIL: HEADER + "int one() { return 1; }\n" * 9,
                              FOLDER + "Text.cpp": HEADER + "int two();\n" * 20 + by_value()})
        self.assertEqual(places(report, "D6"), [])

    def test_a_copy_is_new_and_the_original_is_not(self):
        report = self.review({UTIL: HEADER + by_value() + by_value("width")})
        self.assertEqual(places(report, "D6"), [(UTIL, 6)])

    def test_what_the_target_gained_after_branching_is_not_the_change(self):
        self.repo.commit_on("develop", "feat(util): debug", {"torch_sipu/a.py": "print(1)\n"})
        report = self.review({"README.md": "words\n"})
        self.assertEqual((statuses(report)["E2"], report["verdict"]), ("N/A", "APPROVE"))

    def test_a_fingerprint_survives_a_shift_and_tells_twins_apart(self):
        def fingerprints(prefix):
            twins = by_value("a") + by_value("b")
            report = self.review({FOLDER + "New.cpp": HEADER + prefix + twins})
            return [each["fingerprint"] for each in item(report, "D6")["findings"]]

        first = fingerprints("")
        self.assertEqual(len(set(first)), 2)
        self.assertEqual(fingerprints("int one();\n"), first)


class Policy(unittest.TestCase):
    def repo_with(self, configuration, files):
        repo = Repo(self)
        if configuration:
            repo.commit_on("develop", "chore(ci): configure", {".prcheck.yaml": configuration})
            repo.git("merge", "-q", "develop")
        repo.commit("feat(util): add fill", files)
        return repo

    def test_a_failure_of_an_advisory_item_comments(self):
        repo = self.repo_with(None, {FOLDER + "Fill.su": DEVICE_REFERENCE})
        self.assertEqual(repo.review()["verdict"], "COMMENT")
        self.assertEqual([repo.run("--fail-on", threshold).returncode
                          for threshold in ("request-changes", "comment", "never")], [0, 1, 0])

    def test_the_change_cannot_switch_the_gate_off(self):
        repo = self.repo_with("items: {D7: blocking}\n", {FOLDER + "Fill.su": DEVICE_REFERENCE,
                                                          ".prcheck.yaml": None})
        report = repo.review()
        self.assertEqual((report["verdict"], statuses(report)["P1"]), ("REQUEST CHANGES", "WARN"))
        self.assertIn("prcheck waive D7 <reason>", repo.run().stdout)

    def test_excluded_files_are_named(self):
        repo = self.repo_with("paths: {exclude+: vendor/}\n", {"vendor/Fill.su": DEVICE_REFERENCE})
        report = repo.review()
        self.assertEqual(statuses(report)["D7"], "N/A")
        self.assertIn("lists them: `vendor/Fill.su`.", str(report["risk"]["limitations"]))

    def test_an_item_blocks_only_where_its_override_says(self):
        configuration = "items:\n  D7:\n    overrides:\n      - {paths: [%s], mode: blocking}\n"
        for pattern, verdict in (("Fill.su", "REQUEST CHANGES"), ("Other.su", "COMMENT")):
            repo = self.repo_with(configuration % pattern, {FOLDER + "Fill.su": DEVICE_REFERENCE})
            self.assertEqual(repo.review()["verdict"], verdict)

    def test_an_invalid_target_configuration_stops_the_review_until_it_is_mended(self):
        repo = self.repo_with("itmes: {}\n", {"README.md": "words\n"})
        done = repo.run()
        self.assertEqual(done.returncode, 2)
        self.assertRegex(done.stderr, r"\.prcheck\.yaml:1: .*itmes.*items")
        repo.commit("fix(ci): mend the configuration", {".prcheck.yaml": "version: 1\n"})
        done = repo.run()
        self.assertEqual(done.returncode, 0)
        self.assertIn("built-in profile was used", done.stdout)

    def test_old_gaps_can_warn_while_new_operators_block(self):
        blas = FOLDER + "Blas.cpp"
        edit = {blas: Repo(self).read(blas).replace("rhs.size(1), lhs", "rhs.size(-1), lhs")}
        self.assertEqual(statuses(self.repo_with(None, edit).review())["A1"], "FAIL")
        repo = self.repo_with("adoption: {old_gaps: warn}\n", edit)
        self.assertEqual(statuses(repo.review())["A1"], "WARN")
        repo.commit("feat(triton): add sin", {
            "torch_sipu/backends/sipu_triton_kernels/ops/sin.py":
                "def sin(self):\n    return self\n"})
        self.assertEqual(statuses(repo.review())["A1"], "FAIL")


class SkippedFiles(unittest.TestCase):
    def repo_with_small_limit(self, files):
        repo = Repo(self)
        repo.commit_on("develop", "chore(ci): configure",
                       {".prcheck.yaml": "limits: {file_size: 5000}\n", **files})
        repo.git("merge", "-q", "develop")
        return repo

    def test_a_changed_kernel_over_the_limit_ends_with_2_and_passes_nothing(self):
        repo = self.repo_with_small_limit({})
        repo.commit("feat(util): add a table", {FOLDER + "Table.su": HEADER + "int a;\n" * 1000})
        done = repo.run()
        self.assertEqual(done.returncode, 2)
        self.assertIn("Table.su", done.stderr)
        self.assertIn("A5 WARN", done.stdout)
        self.assertNotIn("D7 ✓", done.stdout)

    def test_an_unchanged_test_over_the_limit_cannot_prove_that_there_is_none(self):
        repo = self.repo_with_small_limit({"test/test_big.py": "# torch.mm\n" * 1000})
        blas = FOLDER + "Blas.cpp"
        repo.commit("fix(mm): size", {blas: repo.read(blas).replace("rhs.size(1)", "rhs.size(-1)")})
        report = repo.review()
        self.assertEqual((statuses(report)["A1"], report["verdict"]), ("WARN", "COMMENT"))
        self.assertEqual([each["path"] for each in report["skipped"]], ["test/test_big.py"])


class Summary(unittest.TestCase):
    def test_the_category_follows_the_files_then_the_commit_type(self):
        cos = "torch_sipu/backends/sipu_triton_kernels/ops/cos.py"
        edit = {cos: Repo(self).read(cos).replace("1024", "2048")}
        for subject, files, category in (
                ("fix(cos): block", edit, "bug fix"),
                ("refactor(cos): block", edit, "refactor"),
                ("feat(cos): block", edit, "operator modification"),
                ("fix(test): more", {"test/test_more.py": "import torch\n"}, "test-only"),
                ("fix(docs): words", {"README.md": "words\n"}, "infra/build")):
            repo = Repo(self)
            repo.commit(subject, files)
            self.assertEqual(repo.review()["category"], category, subject)

    def test_the_report_names_restrictions_and_untested_dtypes(self):
        repo = Repo(self)
        kernel = FOLDER + "SoftMax.su"
        repo.commit("fix(softmax): grain",
                    {kernel: repo.read(kernel).replace("rows, 1,", "rows, 2,")})
        report = repo.run().stdout
        self.assertIn("last dim only", report)
        self.assertIn("Untested: float16 (recommended)", report)
        self.assertIn("**Regression risk**: Medium", report)

    def test_one_more_registration_puts_no_old_operator_at_risk(self):
        table = "from .ops import *\n\n\ndef enable():\n    return [{}]\n"
        names = ["sin", "cos", "tan", "erf", "exp", "log"]

        def tree(names):
            files = {f"src/flag_gems/ops/{name}.py":
                     f"import flag_gems\n\n\ndef {name}(x):\n    return x\n" for name in names}
            files["src/flag_gems/ops/__init__.py"] = "".join(
                f"from .{name} import {name}\n" for name in names)
            files["src/flag_gems/__init__.py"] = table.format(
                ", ".join(f'("{name}", {name})' for name in names))
            return files

        repo = Repo(self, tree(names))
        repo.commit("Add sqrt", tree([*names, "sqrt"]))
        self.assertIn("**Regression risk**: Low", repo.run().stdout)

    def test_a_tree_without_its_operator_list_says_so(self):
        kernel = "src/ATen/native/xpu/Unary.cpp"
        text = "void kernel() {{ {} }}\nREGISTER_XPU_DISPATCH(sin_stub, &kernel);\n"
        repo = Repo(self, {kernel: text.format("")})
        repo.commit("Launch the kernel", {kernel: text.format("launch();")})
        self.assertIn("no YAML list of operators", repo.run().stdout)

    def test_what_is_to_be_done_to_one_line_is_one_action(self):
        repo = Repo(self)
        pair = "bool same(std::string a, std::string b) {\n  return a == b;\n}\n"
        repo.commit("feat(util): compare", {UTIL: HEADER + pair + by_value()})
        report = repo.review("--only", "D6")
        self.assertEqual([each["action_number"] for each in item(report, "D6")["findings"]],
                         [1, 1, 2])
        self.assertRegex(report["actions"][0]["text"], "Take `a` .* Take `b` ")

    def test_a_changed_header_gives_the_count_of_its_users(self):
        repo = Repo(self)
        header = FOLDER + "Parallel.suh"
        repo.commit("fix(parallel): chunk", {header: repo.read(header).replace("<<<16", "<<<32")})
        self.assertRegex(repo.run().stdout, r"Parallel\.suh` is used by 1 file")
