#!/usr/bin/python3
"""Whole reports, word for word. `test_golden.py --write` rewrites them."""
import re
import sys
import unittest

from cases import STORE, load_cases
from harness import ROOT, run_prcheck

GOLDEN = ROOT / "testdata" / "golden"
REPORTS = [("whole-hurried-operator", "markdown", "md"), ("whole-hurried-operator", "json", "json"),
           ("whole-two-operators-one-at-fault", "text", "txt"),
           ("whole-flawless-su-operator", "markdown", "md"),
           ("A5-tail-multiplies-in-float", "markdown", "md")]


def reports():
    for name, form, extension in REPORTS:
        case = load_cases([name])[0]
        text = run_prcheck("-C", STORE, "--base", case.base, "--head", case.head,
                           "--format", form).stdout
        # Commit ids depend on how git applied the patch.
        text = re.sub(r"\b[0-9a-f]{40}\b|(?<=`)[0-9a-f]{7}(?=`)", "COMMIT", text)
        yield GOLDEN / f"{name}.{extension}", text.replace(case.base, "develop")


class Golden(unittest.TestCase):
    maxDiff = None

    def test_reports_read_as_before(self):
        for path, text in reports():
            self.assertEqual(text, path.read_text())


if __name__ == "__main__":
    if sys.argv[1:] != ["--write"]:
        unittest.main()
    GOLDEN.mkdir(exist_ok=True)
    for golden, report in reports():
        golden.write_text(report)
