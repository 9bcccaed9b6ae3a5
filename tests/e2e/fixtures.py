#!/usr/bin/env python3
"""Runs the fixtures: fixtures.py [FILE | FOLDER ...]. docs/architecture.md has the format."""
import re
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import ROOT, git, import_stream, review_json, sample_files, statuses

FIXTURES = ROOT / "testdata" / "checks"
SECTION = re.compile(r"^-- (?:(before|append|delete|commit): )?(.+?) --\r?\n", re.M)
MARK = re.compile(r"[ \t]*(?://|#) want: ([\w, -]+?)[ \t]*(?=\r?$)", re.M)
DEFAULT_SUBJECT = "feat(sample): change the sample"


def as_text(content):
    return content.decode(errors="surrogateescape")


def without_marks(text):
    return MARK.sub("", text).encode(errors="surrogateescape")


class Fixture:
    def __init__(self, path):
        self.path = path
        self.check = path.parent.name
        header, *sections = SECTION.split(as_text(path.read_bytes()))
        self.fields = [line.strip().split(": ", 1) for line in header.splitlines() if ": " in line]
        self.profile = next(iter(self.values("Profile")), None)
        self.base = {} if self.profile else sample_files()
        self.marked = {}  # the head's changed files, with their marks
        self.commits = []
        self.pending = {}
        for start in range(0, len(sections), 3):
            self.add_section(*sections[start:start + 3])
        if self.pending or not self.commits:
            self.commits.append((DEFAULT_SUBJECT, self.pending))

    def values(self, field):
        return [value for name, value in self.fields if name == field]

    def add_section(self, kind, name, text):
        if kind == "commit":
            self.commits.append((name, self.pending))
            self.pending = {}
        elif kind == "delete":
            self.marked.pop(name, None)
            self.pending[name] = None
        elif kind == "before":
            self.base[name] = without_marks(text)
            self.marked[name] = text
        else:
            if kind == "append":
                text = (self.marked.get(name) or as_text(self.base[name])) + text
            self.marked[name] = text
            self.pending[name] = without_marks(text)

    def wanted(self):
        marks = Counter()
        for path, text in self.marked.items():
            for number, line in enumerate(text.split("\n"), 1):
                mark = MARK.search(line)
                for key in mark.group(1).split(",") if mark else []:
                    marks[path, number, key.strip()] += 1
        return marks

    def stream(self, number):
        parts = [import_stream(f"base{number}", self.base, "chore(repo): start")]
        for index, (subject, files) in enumerate(self.commits):
            parent = None if index else f"base{number}"
            parts.append(import_stream(f"head{number}", files, subject, parent))
        return b"".join(parts)

    def faults(self, repository, number):
        profile = ["--profile", self.profile] if self.profile else []
        report = review_json("-C", repository, "--base", f"base{number}", "--head", f"head{number}",
                             *profile)
        wanted = self.wanted()
        anywhere = Counter(self.values("Want"))
        for finding in (each for item in report["items"] for each in item["findings"]):
            place = (finding["path"], finding["line"], finding["key"])
            if finding["check"] != self.check:
                continue
            if wanted[place]:
                wanted[place] -= 1
            elif anywhere[finding["key"]]:
                anywhere[finding["key"]] -= 1
            else:
                yield "unexpected {}:{} {}: ".format(*place) + finding["message"]
        yield from ("missing {}:{} {}".format(*place) for place in +wanted)
        yield from (f"missing {key}" for key in +anywhere)
        for item_id, allowed in (value.split(" ", 1) for value in self.values("Expect")):
            status = report.get(item_id) or statuses(report).get(item_id)
            if status not in allowed.split("|"):
                yield f"{item_id} is {status}, not {allowed}"


def run_fixtures(paths):
    """A map from each failing fixture to its faults."""
    fixtures = [Fixture(path) for path in paths]

    def judge(number):
        try:
            return list(fixtures[number].faults(repository, number))
        except AssertionError as error:
            return [str(error)]

    with tempfile.TemporaryDirectory() as repository, ThreadPoolExecutor(2) as pool:
        git(repository, "init", "-q", "--bare", "--template=")
        git(repository, "fast-import", "--quiet",
            stdin=b"".join(fixture.stream(number) for number, fixture in enumerate(fixtures)))
        results = pool.map(judge, range(len(fixtures)))
        return {f"{fixture.check}/{fixture.path.name}": faults
                for fixture, faults in zip(fixtures, results) if faults}


def fixture_paths(places):
    return [path for place in places
            for path in (sorted(place.rglob("*.txt")) if place.is_dir() else [place])]


def main():
    paths = fixture_paths([Path(word).resolve() for word in sys.argv[1:]] or [FIXTURES])
    failures = run_fixtures(paths)
    for name, faults in failures.items():
        print(name, *faults, sep="\n    ")
    print(f"{len(paths) - len(failures)} passed, {len(failures)} failed")
    return 1 if failures or not paths else 0


if __name__ == "__main__":
    sys.exit(main())
