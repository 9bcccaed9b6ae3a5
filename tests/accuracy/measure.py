#!/usr/bin/env python3
"""Replays the history of public repositories and prints the tables of docs/accuracy.md.

repositories.tsv names the commit at which each history ends. labels.tsv says whether each sampled
finding is true; those that it lacks are printed on stderr, as rows to fill in.
"""
from __future__ import annotations

import argparse
import csv
import hashlib
import json
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
COMMITS = 300
SAMPLE = 100  # of the blocking findings of a repository, and of its other findings
TIME_LIMIT = 120


@dataclass(frozen=True)
class Finding:
    repository: str
    commit: str
    item: str
    place: str
    operator: str
    message: str
    blocks: bool

    @property
    def key(self) -> tuple[str, ...]:
        return self.repository, self.commit, self.item, self.place, self.operator

    @property
    def is_unverified(self) -> bool:
        return self.message.startswith("could not verify")

    @property
    def lot(self) -> bytes:
        """A random rank that stays the same from run to run, so that labels stay usable."""
        return hashlib.sha256(" ".join(self.key).encode()).digest()


@dataclass
class History:
    repository: str
    commits: int = 0
    errors: int = 0
    findings: list[Finding] = field(default_factory=list)


Labels = dict[tuple[str, ...], bool]


def read_table(name: str) -> list[dict[str, str]]:
    with (HERE / name).open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def read_labels() -> Labels:
    columns = ("repository", "commit", "item", "place", "operator")
    return {tuple(row[column] for column in columns): row["label"] == "true"
            for row in read_table("labels.tsv")}


def find_clone(clones: Path, repository: str) -> Path:
    flat = repository.replace("/", "+")
    for place in (clones / flat / "repo", clones / flat, clones / repository.split("/")[1]):
        if place.is_dir():
            return place
    sys.exit(f"{clones} holds no clone of {repository}")


def review(prcheck: Path, clone: Path, repository: str, commit: str) -> list[Finding] | None:
    command = [str(prcheck), "-C", str(clone), "--commit", commit, "--format", "json"]
    done = subprocess.run(command, capture_output=True, timeout=TIME_LIMIT, check=False)
    if done.returncode not in (0, 1):
        print(f"{repository} {commit}: {done.stderr.decode(errors='replace')}", file=sys.stderr)
        return None
    return [Finding(repository, commit[:12], item["id"], f"{each['path']}:{each['line']}",
                    each["operator"] or "-", each["message"],
                    item["blocking"] and each["status"] == "FAIL")
            for item in json.loads(done.stdout)["items"] for each in item["findings"]]


def replay(prcheck: Path, clones: Path, repository: str, tip: str, skip: int) -> History:
    clone = find_clone(clones, repository)
    commits = subprocess.check_output(
        ["git", "-C", str(clone), "rev-list", "--no-merges", "--min-parents=1",
         f"--skip={skip}", f"--max-count={COMMITS}", tip], text=True).split()
    history = History(repository, len(commits))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for found in pool.map(lambda commit: review(prcheck, clone, repository, commit), commits):
            history.errors += found is None
            history.findings += found or []
    return history


def by_lot(findings: Iterable[Finding]) -> list[Finding]:
    distinct = {finding.key: finding for finding in findings}
    return sorted(distinct.values(), key=lambda finding: finding.lot)


def blocking_sample(history: History) -> list[Finding]:
    """The first by lot, and one of each blocked commit that those leave out."""
    blocking = by_lot(finding for finding in history.findings if finding.blocks)
    sample = blocking[:SAMPLE]
    for finding in blocking[SAMPLE:]:
        if all(other.commit != finding.commit for other in sample):
            sample.append(finding)
    return sample


def other_sample(history: History) -> list[Finding]:
    return by_lot(finding for finding in history.findings
                  if not finding.blocks and not finding.is_unverified)[:SAMPLE]


def true_of(sample: list[Finding], labels: Labels) -> str:
    known = [labels[finding.key] for finding in sample if finding.key in labels]
    return f"{sum(known)} of {len(known)}" if known else "-"


def falsely_blocked(sample: list[Finding], labels: Labels) -> int:
    """Commits for which no sampled blocking finding is known to be true."""
    earned = {finding.commit for finding in sample if labels.get(finding.key)}
    return len({finding.commit for finding in sample} - earned)


def unverified_share(findings: list[Finding]) -> str:
    count = sum(finding.is_unverified for finding in findings)
    return f"{count} ({count / len(findings):.1%})" if count else "0"


def print_table(header: list[str], rows: list[list[object]]) -> None:
    print("| " + " | ".join(header) + " |")
    print("|---" + "|--:" * (len(header) - 1) + "|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |")
    print()


def repository_row(name: str, histories: list[History], labels: Labels) -> list[object]:
    findings = [finding for history in histories for finding in history.findings]
    blocking = [finding for history in histories for finding in blocking_sample(history)]
    others = [finding for history in histories for finding in other_sample(history)]
    return [name, sum(history.commits for history in histories),
            sum(history.errors for history in histories),
            len({finding.commit for finding in blocking}), falsely_blocked(blocking, labels),
            true_of(blocking, labels), true_of(others, labels), len(findings),
            unverified_share(findings)]


def item_rows(histories: list[History], labels: Labels) -> list[list[object]]:
    items = defaultdict(list)
    for history in histories:
        for finding in history.findings:
            items[finding.item].append(finding)
    blocking = [finding for history in histories for finding in blocking_sample(history)]
    others = [finding for history in histories for finding in other_sample(history)]
    return [[item, true_of([each for each in blocking if each.item == item], labels),
             true_of([each for each in others if each.item == item], labels), len(findings),
             unverified_share(findings)]
            for item, findings in sorted(items.items())]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prcheck", type=Path)
    parser.add_argument("clones", type=Path, help="a folder with `owner+name` or `name` for each")
    parser.add_argument("--skip", type=int, default=0, help="leave out this many latest commits")
    arguments = parser.parse_args()
    labels = read_labels()
    histories = [replay(arguments.prcheck, arguments.clones, row["repository"], row["tip"],
                        arguments.skip)
                 for row in read_table("repositories.tsv")]
    histories = [history for history in histories if history.commits]

    shared = ["Blocking FAILs true", "Other findings true", "Findings", "Could not verify"]
    rows = [repository_row(history.repository, [history], labels) for history in histories]
    print_table(["Repository", "Commits", "Errors", "Blocked", "Falsely", *shared],
                [*rows, repository_row("All", histories, labels)])
    print_table(["Item", *shared], item_rows(histories, labels))

    unlabelled = [finding for history in histories
                  for finding in blocking_sample(history) + other_sample(history)
                  if finding.key not in labels]
    for finding in unlabelled:
        print("\t".join([*finding.key, "?", " ".join(finding.message.split())]), file=sys.stderr)
    return 1 if unlabelled or any(history.errors for history in histories) else 0


if __name__ == "__main__":
    sys.exit(main())
