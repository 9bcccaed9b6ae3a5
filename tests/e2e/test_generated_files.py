#!/usr/bin/python3
"""The files that are made from rules/ are current. `--write` remakes them."""
import sys
import unittest

from harness import ROOT, run_prcheck

COMMANDS = {
    "docs/items.md": ["explain", "--manual"],
    "docs/prcheck.schema.json": ["rules", "schema"],
}


def generate(path):
    done = run_prcheck(*COMMANDS[path])
    if done.returncode:
        raise AssertionError(done.stderr)
    return done.stdout.encode()


class GeneratedFiles(unittest.TestCase):
    def test_are_current(self):
        for path in COMMANDS:
            self.assertTrue((ROOT / path).read_bytes() == generate(path),
                            f"{path} is stale: run ./dev generate")


if __name__ == "__main__":
    if sys.argv[1:] != ["--write"]:
        unittest.main()
    for generated in COMMANDS:
        (ROOT / generated).write_bytes(generate(generated))
