"""The review cases, as written and respelt."""
import tempfile
import unittest

from cases import load_cases, score, score_transformed


class Cases(unittest.TestCase):
    maxDiff = None

    def test_every_case_meets_its_expectations(self):
        cases = load_cases()
        self.assertTrue(cases)
        self.assertEqual(score(cases), {})

    def test_no_status_depends_on_names_or_layout(self):
        with tempfile.TemporaryDirectory() as repository:
            self.assertEqual(score_transformed(load_cases(), repository), {})
