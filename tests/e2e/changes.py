"""Asks tests/tools/describe_change.c what the engine takes a change to be."""
import json
import subprocess
import unittest

from harness import ENVIRONMENT, PRCHECK, TIME_LIMIT, as_bytes

TOOL = PRCHECK.parent / "tests" / "describe_change"


def numbered(name, count):
    return "".join(f"{name}{number} = {number}\n" for number in range(count))


def run_tool(folder, source=None, base="", head="", patch=None, env=None):
    source = source or ("branch" if patch is None else "patch")
    return subprocess.run([TOOL, folder, source, base, head], input=as_bytes(patch or ""),
                          env={**ENVIRONMENT, **(env or {})}, capture_output=True,
                          timeout=TIME_LIMIT)


def describe(folder, **options):
    done = run_tool(folder, **options)
    if done.returncode:
        raise AssertionError(f"exit {done.returncode}: {done.stderr.decode()}")
    return json.loads(done.stdout)


def changed(description):
    """For each path, its kind and its hunks: `modified -4,1 +4,2`."""
    def summary(file):
        words = [file["kind"]]
        words += ["from", file["old_path"]] if file["kind"] == "renamed" else []
        words += ["link"] if file["is_link"] else []
        words += ["unread"] if file["problem"] else []
        for old_start, old_count, new_start, new_count in file["hunks"]:
            words += [f"-{old_start},{old_count}"] if old_count else []
            words += [f"+{new_start},{new_count}"] if new_count else []
        return " ".join(words)

    return {file["path"]: summary(file) for file in description["files"]}


class ChangeTest(unittest.TestCase):
    tool = TOOL
    maxDiff = None

    def assert_fails(self, folder, cause, **options):
        done = run_tool(folder, **options)
        self.assertEqual(done.returncode, 2, done.stdout)
        self.assertIn(cause, done.stderr.decode())
        return done.stderr.decode()
