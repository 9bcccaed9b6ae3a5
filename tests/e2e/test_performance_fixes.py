"""The mechanical fixes of D2, D6, D8 and D9, and the limit on following one function."""
import unittest

from harness import Repo, item

CPP = "torch_sipu/csrc/Fixed.cpp"
PYTHON = "torch_sipu/fixed.py"


class Fixes(unittest.TestCase):
    def fixed(self, item_id, path, before, others=None):
        """The repository after --fix, which a second --fix must leave alone."""
        repo = Repo(self)
        repo.write({path: before, **(others or {})})
        self.assertTrue(self.findings(repo, item_id))
        repo.run("review", "--worktree", "--only", item_id, "--fix")
        once = repo.read(path)
        repo.run("review", "--worktree", "--only", item_id, "--fix")
        self.assertEqual(repo.read(path), once)
        return repo

    def findings(self, repo, item_id):
        return item(repo.review("review", "--worktree", "--only", item_id), item_id)["findings"]

    def assert_fixes(self, item_id, path, before, after):
        repo = self.fixed(item_id, path, before)
        self.assertEqual(repo.read(path), after)
        self.assertEqual(self.findings(repo, item_id), [])

    def assert_leaves(self, item_id, path, before, others=None):
        self.assertEqual(self.fixed(item_id, path, before, others).read(path), before)

    def test_parameter_and_its_prototype_become_const_references(self):
        self.assert_fixes(
            "D6", CPP,
            "int rank(at::Tensor, std::string const);\n"
            "int rank(at::Tensor t, std::string const s) { return t.dim() + s.size(); }\n",
            "int rank(const at::Tensor&, std::string const&);\n"
            "int rank(const at::Tensor& t, std::string const& s) { return t.dim() + s.size(); }\n")

    def test_parameter_stays_if_another_file_declares_the_function(self):
        self.assert_leaves("D6", CPP, "int rank(at::Tensor t) { return t.dim(); }\n",
                           {"torch_sipu/csrc/User.cpp": "int rank(at::Tensor t);\n"})

    def test_parameter_stays_if_the_address_is_taken_or_a_callee_is_unseen(self):
        self.assert_leaves("D6", CPP, "static int rank(at::Tensor t) { return t.dim(); }\n"
                                      "int (*hook)(at::Tensor) = &rank;\n"
                                      "static void run(at::Tensor t) { vendor::run(t); }\n")

    def test_move_is_dropped_from_a_return(self):
        self.assert_fixes("D8", CPP, "Blob f() {\r\n  Blob b;\r\n  return std::move(b);\r\n}\r\n",
                          "Blob f() {\r\n  Blob b;\r\n  return b;\r\n}\r\n")

    def test_second_contiguous_leaves_no_needless_copy(self):
        start = "void f(const Tensor& x) {\n  auto a = x.contiguous();\n"
        self.assert_fixes("D9", CPP, start + "  auto b = a.contiguous();\n  use(b.dim());\n}\n",
                          start + "  const auto& b = a;\n  use(b.dim());\n}\n")

    def test_contiguous_and_clone_become_one_call(self):
        self.assert_fixes(
            "D9", CPP, "Tensor f(const Tensor& x) { return x.contiguous().clone(); }\n",
            "Tensor f(const Tensor& x) { return x.clone(at::MemoryFormat::Contiguous); }\n")

    def test_contiguous_before_the_helper_goes_with_its_statement(self):
        rest = "    return convert_to_contiguous_and_aligned(x)\n"
        self.assert_fixes("D2", PYTHON, "def f(x):\n    x = x.contiguous()\n" + rest,
                          "def f(x):\n" + rest)

    def test_contiguous_stays_if_something_else_reads_its_result(self):
        self.assert_leaves("D2", PYTHON, "def f(x):\n    x = x.contiguous()\n    use(x.view(-1))\n"
                                         "    return convert_to_contiguous_and_aligned(x)\n")


class Limit(unittest.TestCase):
    def test_function_with_too_many_paths_does_not_pass(self):
        names = [f"v{number}" for number in range(2000)]
        body = ["Job " + ", ".join(names) + ";"]
        body += [f"run(std::move({name}));" for name in names]
        body += [f"{name} = Job();" for name in names]
        repo = Repo(self)
        repo.commit("feat(core): add jobs", {CPP: "void f() {\n" + "\n".join(body) + "\n}\n"})
        findings = item(repo.review("review", "--only", "D8"), "D8")["findings"]
        self.assertEqual(len(findings), 1)
        self.assertIn("could not verify: `f`", findings[0]["message"])
