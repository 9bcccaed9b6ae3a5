#!/usr/bin/python3
"""Whole reports, word for word, and the README's excerpt. `--write` rewrites them."""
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
EXCERPT = re.compile(r"^(```markdown report=(\S+)\n).*?^(?=```$)", re.M | re.S)
SHOWN = re.compile(r"## |### (Verdict|Blocking|Warnings|Suggested)|- \[ \] |- \*\*D[15] |[12]\. ")


def report_of(name, form):
    case = load_cases([name])[0]
    text = run_prcheck("-C", STORE, "--base", case.base, "--head", case.head,
                       "--format", form).stdout
    # Commit ids depend on how git applied the patch.
    text = re.sub(r"\b[0-9a-f]{40}\b|(?<=`)[0-9a-f]{7}(?=`)", "COMMIT", text)
    return text.replace(case.base, "develop")


def refreshed_excerpt(block):
    lines = report_of(block[2], "markdown").splitlines(keepends=True)
    return block[1] + "".join(line for line in lines if SHOWN.match(line))


def reports():
    for name, form, extension in REPORTS:
        yield GOLDEN / f"{name}.{extension}", report_of(name, form)
    readme = ROOT / "README.md"
    yield readme, EXCERPT.sub(refreshed_excerpt, readme.read_text())


class Golden(unittest.TestCase):
    maxDiff = None

    def test_reports_read_as_before(self):
        for path, text in reports():
            self.assertEqual(path.read_text(), text, "if this is meant, run ./dev generate")


if __name__ == "__main__":
    if sys.argv[1:] != ["--write"]:
        unittest.main()
    GOLDEN.mkdir(exist_ok=True)
    for golden, report in reports():
        golden.write_text(report)
