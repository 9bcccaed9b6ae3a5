"""The many ways in which a test of an operator can be written."""
import unittest

from spellings import SPELLINGS, run_spellings


class Spellings(unittest.TestCase):
    maxDiff = None

    def test_each_gets_its_statuses(self):
        results = run_spellings(sorted(SPELLINGS.iterdir()))
        self.assertTrue(results)
        self.assertEqual({why: faults for why, faults in results.items() if faults}, {})
