"""`--aten FILE`, and the script that makes the embedded table from such a file."""
import subprocess
import sys
import unittest

from harness import PRCHECK, ROOT, Repo, item

NATIVE_FUNCTIONS = """\
- func: twirl(Tensor self, int turns=1) -> Tensor
  structured_delegate: twirl.out
  tags: [core, pointwise]

# A comment between entries.
- func: twirl.out(Tensor self, int turns=1, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  precomputed:
  - turns -> int left, int right
  dispatch:
    CPU, CUDA: twirl_out

- func: spin(Tensor self) -> Tensor

- func: whirl_(Tensor(a!) self) -> Tensor(a!)
  dispatch:
    CompositeExplicitAutograd: whirl_
  autogen: whirl, whirl.out
"""
TABLE = """\
spin(Tensor self) -> Tensor\tc
twirl(Tensor self, int turns=1) -> Tensor\te\ttwirl.out
twirl.out(Tensor self, int turns=1, *, Tensor(a!) out) -> Tensor(a!)\ts\t\t\
turns -> int left, int right
whirl\ta\twhirl_
whirl.out\ta\twhirl_
whirl_(Tensor(a!) self) -> Tensor(a!)\tg
"""
LIST = "torch_sipu/csrc/aten/native/native_functions.yaml"


class OtherVersion(unittest.TestCase):
    def setUp(self):
        self.repo = Repo(self)
        self.file = self.repo.scratch / "native_functions.yaml"
        self.file.write_text(NATIVE_FUNCTIONS)

    def test_the_script_derives_the_flags(self):
        command = [sys.executable, ROOT / "tools" / "aten_table.py", self.file]
        self.assertEqual(subprocess.check_output(command, text=True), TABLE)

    def test_the_engine_reads_the_same_rows(self):
        tool = PRCHECK.parent / "tests" / "aten_rows"
        self.assertEqual(subprocess.check_output([tool, self.file], text=True), TABLE)

    def test_the_file_decides_what_exists_and_what_is_composite(self):
        entries = self.repo.read(LIST) + "  - twirl.out\n  - spin\n"
        self.repo.commit("feat(ops): add two operators", {LIST: entries})
        embedded = self.repo.review("--only", "B1,B5")
        self.assertEqual(len(item(embedded, "B1")["findings"]), 2)
        self.assertEqual(item(embedded, "B5")["status"], "PASS")
        given = self.repo.review("--only", "B1,B5", "--aten", self.file)
        self.assertEqual(item(given, "B1")["status"], "PASS")
        self.assertEqual([f["operator"] for f in item(given, "B5")["findings"]], ["spin"])

    def test_a_file_of_another_kind_is_refused(self):
        for text in ("", "supported:\n  - cos\n", "- func: broken(\n", "- [\n"):
            with self.subTest(text):
                self.file.write_text(text)
                done = self.repo.run("--aten", self.file)
                self.assertEqual(done.returncode, 2)
                self.assertIn(self.file.name, done.stderr)
