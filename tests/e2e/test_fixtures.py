"""The checks' own fixtures."""
import unittest

from fixtures import FIXTURES, fixture_paths, run_fixtures
from harness import ROOT


class Fixtures(unittest.TestCase):
    maxDiff = None

    def test_every_check_has_a_fixture(self):
        checks = {path.stem for path in (ROOT / "checks").glob("*/*.c")}
        self.assertEqual(checks, {path.parent.name for path in fixture_paths([FIXTURES])})

    def test_findings_are_where_they_are_wanted(self):
        self.assertEqual(run_fixtures(fixture_paths([FIXTURES])), {})
