#!/usr/bin/env python3
"""Scores the review cases in testdata/cases. Its README has the format."""
import argparse
import fcntl
import hashlib
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import (PRCHECK, ROOT, git, import_stream, review_json, run_prcheck, sample_files,
                     statuses)
from respell import TRANSFORMS

PATCHES = ROOT / "testdata" / "cases" / "patches"
# Applying the patches takes longer than reviewing them, so the repository is kept with the build.
STORE = PRCHECK.parent / "case-store"
EXPECTATION = re.compile(r"(?P<item>\S+) (?P<statuses>\S+)"
                         r"(?: (?P<path>.+?)(?::(?P<first>\d+)(?:-(?P<last>\d+))?)?)?")


class Case:
    def __init__(self, path):
        content = path.read_bytes()
        start = content.index(b"\nFrom ") + 1
        fields = re.findall(r"^([\w-]+): (.*?)\s*$", content[:start].decode(), re.M)
        self.name = path.stem
        self.mails = content[start:]
        self.expectations = [value for name, value in fields if name == "Expect"]
        self.base_commits = int(dict(fields).get("Base-Commits", 0))
        digest = hashlib.sha1(content).hexdigest()[:12]
        self.base, self.head = f"base-{digest}", f"head-{digest}"

    def apply(self):
        git(STORE, "checkout", "-q", "--force", "--detach", "sample")
        git(STORE, "am", "-q", "-k", "--keep-cr", "--whitespace=nowarn", stdin=self.mails)
        history = git(STORE, "rev-list", "--reverse", "HEAD").decode().split()
        git(STORE, "branch", "--force", self.base, history[self.base_commits])
        git(STORE, "branch", self.head)

    def review(self, repository=STORE, suffix=""):
        return review_json("-C", repository, "--base", self.base + suffix,
                           "--head", self.head + suffix)


def load_cases(prefixes=(), folder=PATCHES):
    """The cases whose names start with one of the prefixes, each applied in STORE."""
    cases = [Case(path) for path in sorted(folder.glob("*.patch"))
             if not prefixes or path.name.startswith(tuple(prefixes))]
    with open(STORE.with_suffix(".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not STORE.exists():
            git(STORE.parent, "init", "-q", "--template=", STORE)
            git(STORE, "config", "gc.auto", "0")
            git(STORE, "fast-import", "--quiet",
                stdin=import_stream("sample", sample_files(), "chore(repo): start"))
        applied = git(STORE, "branch", "--format=%(refname:short)").decode().split()
        for case in cases:
            if case.head not in applied:
                case.apply()
    return cases


def unmet(expectation, report):
    """Why the report does not meet the expectation, or None."""
    subject, wanted = expectation.split(" ", 1)
    if subject in ("verdict", "category"):
        return None if report[subject] in wanted.split("|") else f"{subject} is {report[subject]}"
    parts = EXPECTATION.fullmatch(expectation)
    allowed = parts["statuses"].split("|")
    status = statuses(report).get(subject)
    if status not in allowed:
        return f"{subject} is {status}, not {parts['statuses']}"
    findings = [each for item in report["items"] if item["id"] == subject
                for each in item["findings"]
                if each["status"] in allowed and not each["message"].startswith("could not verify")]
    if status == "WARN" and not findings:
        return f"{subject} could not be verified"
    if not parts["path"]:
        return None
    lines = [each["line"] or 0 for each in findings if each["path"] == parts["path"]]
    first, last = int(parts["first"] or 0), int(parts["last"] or parts["first"] or sys.maxsize)
    if any(first <= line <= last for line in lines):
        return None
    return f"{subject} is at {[(each['path'], each['line']) for each in findings]}: {expectation}"


def failures_of(judge, cases):
    def faults(case):
        try:
            return [fault for fault in judge(case) if fault]
        except AssertionError as error:
            return [str(error)]

    with ThreadPoolExecutor(2) as pool:
        return {case.name: found for case, found in zip(cases, pool.map(faults, cases)) if found}


def score(cases):
    """A map from each failing case to its faults."""
    def judge(case):
        report = case.review()
        return [unmet(expectation, report) for expectation in case.expectations]

    return failures_of(judge, cases)


def history_of(case):
    """The commits after the sample tree: message, date, and the changed files' contents."""
    commits = []
    log = git(STORE, "log", "--reverse", "--no-renames", "--raw", "--no-abbrev", "--date=raw",
              "--format=%x00%B%x00%ad%x00", f"sample..{case.head}").decode().split("\0")[1:]
    for start in range(0, len(log), 3):
        message, date, raw = log[start:start + 3]
        files = {path: git(STORE, "cat-file", "blob", blob) if kind != "D" else None
                 for blob, kind, path in re.findall(r"^:\S+ \S+ \S+ (\S+) (\w)\t(.*)$", raw, re.M)}
        commits.append((message, date, files))
    return commits


def respelt_stream(case, history, transform, suffix):
    commits = [("chore(repo): start", "1748779200 +0000", sample_files()), *history]
    respell = transform([file for _, _, files in commits for file in files.items() if file[1]])
    parts = []
    for index, (message, date, files) in enumerate(commits):
        branch = case.base if index <= case.base_commits else case.head
        parent = case.base + suffix if index == case.base_commits + 1 else None
        respelt = {path: content and respell(path, content) for path, content in files.items()}
        parts.append(import_stream(branch + suffix, respelt, message, parent, date))
    return b"".join(parts)


def score_transformed(cases, repository):
    """A map from each case whose statuses change with its spelling to the changes."""
    git(repository, "init", "-q", "--bare", "--template=")
    histories = [(case, history_of(case)) for case in cases]
    git(repository, "fast-import", "--quiet", "--force",
        stdin=b"".join(respelt_stream(case, history, transform, f"-{name}")
                       for case, history in histories for name, transform in TRANSFORMS.items()))

    def judge(case):
        original = statuses(case.review())
        for name in TRANSFORMS:
            for item_id, status in statuses(case.review(repository, f"-{name}")).items():
                if status != original[item_id]:
                    yield f"{name}: {item_id} goes from {original[item_id]} to {status}"

    return failures_of(judge, cases)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefixes", nargs="*", help="run only cases whose names start so")
    parser.add_argument("--folder", type=Path, default=PATCHES, help="where the cases lie")
    parser.add_argument("--show", action="store_true", help="print the reports")
    parser.add_argument("--transformed", action="store_true",
                        help="check that respelling base and head alike changes no status")
    parser.add_argument("--keep", help="with --transformed: leave the repository in this folder")
    options = parser.parse_args()
    cases = load_cases(options.prefixes, options.folder)
    for case in cases if options.show else []:
        done = run_prcheck("-C", STORE, "--base", case.base, "--head", case.head)
        print(case.name, done.stdout, done.stderr, sep="\n")
    with tempfile.TemporaryDirectory() as scratch:
        failures = (score_transformed(cases, options.keep or scratch) if options.transformed
                    else score(cases))
    for name, faults in failures.items():
        print(f"{name}: {'; '.join(faults)}")
    print(f"{len(cases) - len(failures)} passed, {len(failures)} failed")
    return 1 if failures or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
