"""The fuzz targets without a fuzzer: on the kept inputs, and on damaged ones."""
import os
import random
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from harness import ENVIRONMENT, PRCHECK, ROOT, TIME_LIMIT

sys.path.insert(0, str(ROOT / "tests" / "fuzz"))
from seeds import TARGETS, kept_inputs, seeds  # noqa: E402

SEED = int(os.environ.get("PRCHECK_TEST_SEED", "1"))
INPUTS = int(os.environ.get("PRCHECK_TEST_INPUTS", "40"))  # for each target
# A section's heading, a word, the innermost brackets with their content, or any other byte.
PIECE = re.compile(rb"^-- .* --\n|\w+|\([^()\n]*\)|\[[^][\n]*\]|(?s:.)", re.M)


def with_other_tokens(generator, text):
    """Most results still parse, so they reach the checks in shapes that no fixture has."""
    pieces = PIECE.findall(text)
    places = [at for at, piece in enumerate(pieces) if piece.strip() and piece[:3] != b"-- "]
    count = generator.randint(1, 1 + len(places) // 30)
    for at in generator.choices(places, k=count if places else 0):
        other = pieces[generator.choice(places)]
        is_alike = other[:1].isalnum() == pieces[at][:1].isalnum()
        pieces[at] = other if is_alike else {b"(": b"()", b"[": b"[0]"}.get(pieces[at][:1], b"")
    return b"".join(pieces)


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

    def replay_damaged(self, damage):
        for target in TARGETS:
            generator = random.Random(SEED)
            with self.subTest(target, seed=SEED), tempfile.TemporaryDirectory() as folder:
                paths = [Path(folder, str(number)) for number in range(INPUTS)]
                for path, text in zip(paths, generator.choices(seeds(target), k=INPUTS)):
                    path.write_bytes(damage(generator, text))
                self.replay(target, paths)

    def test_any_prefix_of_a_fixture_is_reviewed(self):
        self.replay_damaged(lambda generator, text: text[:generator.randint(0, len(text))])

    def test_a_fixture_with_tokens_lost_or_replaced_is_reviewed(self):
        self.replay_damaged(with_other_tokens)
