"""The Python front end agrees with CPython on the project's own Python files."""
import subprocess
import sys
import unittest

from harness import PRCHECK, ROOT, TIME_LIMIT

ORACLE = ROOT / "tests" / "tools" / "python_oracle.py"
OUTLINE = PRCHECK.parent / "tests" / "python_outline"


class PythonOracle(unittest.TestCase):
    def test_own_files(self):
        for folder in ("tests", "testdata"):
            with self.subTest(folder):
                done = subprocess.run([sys.executable, ORACLE, OUTLINE, ROOT / folder],
                                      capture_output=True, text=True, timeout=TIME_LIMIT)
                self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
