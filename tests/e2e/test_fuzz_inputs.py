"""The fuzz targets without a fuzzer: on the inputs that once failed, and on cut-off inputs."""
import os
import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from harness import ENVIRONMENT, PRCHECK, ROOT, TIME_LIMIT

sys.path.insert(0, str(ROOT / "tests" / "fuzz"))
from seeds import TARGETS, kept_inputs, seeds  # noqa: E402

SEED = int(os.environ.get("PRCHECK_TEST_SEED", "1"))
PREFIXES = int(os.environ.get("PRCHECK_TEST_PREFIXES", "60"))  # for each target


class FuzzInputs(unittest.TestCase):
    def replay(self, target, paths):
        done = subprocess.run([PRCHECK.parent / "tests" / "fuzz" / f"fuzz_{target}", *paths],
                              cwd=ROOT, env=ENVIRONMENT, capture_output=True, errors="replace",
                              timeout=TIME_LIMIT + len(paths))
        before, _, last = done.stderr.rpartition("Running: ")
        self.assertEqual(done.returncode, 0, last)
        self.assertEqual(before.count("Running: "), len(paths) - 1)

    def test_the_kept_inputs_are_reviewed(self):
        for target in filter(kept_inputs, TARGETS):
            with self.subTest(target):
                self.replay(target, kept_inputs(target))

    def test_any_prefix_of_a_fixture_is_reviewed(self):
        for target in TARGETS:
            generator = random.Random(SEED)
            with self.subTest(target, seed=SEED), tempfile.TemporaryDirectory() as folder:
                paths = [Path(folder, str(number)) for number in range(PREFIXES)]
                for path, text in zip(paths, generator.choices(seeds(target), k=PREFIXES)):
                    path.write_bytes(text[:generator.randint(0, len(text))])
                self.replay(target, paths)
