"""Benchmarks on clones of real repositories: their latest commits, their files, and an audit."""
import json
import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from measuring import (COST_HEADINGS, ROOT, Build, Command, Cost, git, median_cost, megabytes,
                       milliseconds, output_of, percentile, print_table, ratio, run)

CPP_SUFFIXES = (".c", ".cc", ".cpp", ".h", ".hpp", ".cu", ".cuh", ".mu", ".muh")
# cppcheck takes minutes over some files, so it gets a sample of the commits and a time limit.
CPPCHECK_COMMITS = 15
CPPCHECK = ["timeout", "3", "cppcheck", "--quiet", "--enable=performance", "--language=c++"]
TIMED_OUT = 124


@dataclass
class Commit:
    profile: str
    touches_operator: bool
    costs: dict[str, Cost]  # by tool


def export(clone: Path, revision: str, paths: Sequence[bytes], folder: Path) -> list[Path]:
    """Writes the C++ and Python files among `paths`, as the peers read from disk."""
    wanted = [path for path in paths if os.fsdecode(path).endswith((*CPP_SUFFIXES, ".py"))]
    names = b"".join(b"%s:%s\n" % (revision.encode(), path) for path in wanted)
    blobs = git(clone, "cat-file", "--batch", stdin=names)
    written = []
    at = 0
    for path in wanted:
        end = blobs.index(b"\n", at)
        header, at = blobs[at:end], end + 1
        if header.endswith(b" missing"):
            continue
        size = int(header.split()[-1])
        written.append(folder / os.fsdecode(path))
        written[-1].parent.mkdir(parents=True, exist_ok=True)
        written[-1].write_bytes(blobs[at:at + size])
        at += size + 1
    return written


def measure_commit(build: Build, clone: Path, commit: str, runs_cppcheck: bool) -> Commit:
    review: Command = [build.prcheck, "-C", clone, "--commit", commit]
    # This run also brings the objects into the page cache for all the tools.
    report = json.loads(run([*review, "--format", "json"]).stdout)
    paths = git(clone, "diff-tree", "-r", "-z", "--name-only", f"{commit}^", commit).split(b"\0")
    with tempfile.TemporaryDirectory() as folder:
        files = export(clone, commit, paths, Path(folder))
        costs = {
            # A filtered copy lacks some large files, at which git stops.
            "git diff": build.measure(["git", "-C", clone, "diff", f"{commit}^", commit], (0, 128)),
            "prcheck": build.measure(review),
            "ast-grep": build.measure([build.folder / "node_modules/.bin/ast-grep", "scan", "-r",
                                       ROOT / "tests/bench/ast-grep-rules.yml", folder]),
        }
        cpp_files = [file for file in files if file.suffix in CPP_SUFFIXES]
        if runs_cppcheck and cpp_files:
            costs["cppcheck"] = build.measure([*CPPCHECK, *cpp_files], (0, TIMED_OUT))
    return Commit(report["profile"], bool(report["operators"]), costs)


def measure_commits(build: Build, clone: Path, count: int) -> list[Commit]:
    commits: list[Commit] = []
    ids = git(clone, "rev-list", "--no-merges", "--min-parents=1", f"-n{count}", "HEAD")
    for commit in ids.decode().split():
        sampled = sum("cppcheck" in each.costs for each in commits)
        commits.append(measure_commit(build, clone, commit, sampled < CPPCHECK_COMMITS))
    return commits


def tool_rows(label: str, commits: Sequence[Commit], tools: Sequence[str]) -> Iterator[list[str]]:
    if not commits:
        return
    unit = median_cost([commit.costs["git diff"] for commit in commits])
    for tool in tools:
        costs = [commit.costs[tool] for commit in commits]
        median = median_cost(costs)
        yield [f"{label} ({len(commits)})" if tool == tools[0] else "", tool,
               milliseconds(median.wall), ratio(median.wall, unit.wall),
               milliseconds(median.cpu), ratio(median.cpu, unit.cpu),
               milliseconds(percentile((cost.wall for cost in costs), 0.95)),
               milliseconds(percentile((cost.cpu for cost in costs), 0.95)),
               megabytes(max(cost.memory for cost in costs))]


def print_commits(build: Build, clone: Path, count: int) -> None:
    commits = measure_commits(build, clone, count)
    tip = git(clone, "rev-parse", "--short=10", "HEAD").decode().strip()
    print_table(
        f"Commits of {commits[0].profile}, up to {tip}",
        ["Commits", "Tool", "Median wall ms", "Of `git diff`", "Median CPU ms", "Of `git diff`",
         "95th percentile wall ms", "95th percentile CPU ms", "Highest peak MB"],
        [*tool_rows("All", commits, ["git diff", "prcheck", "ast-grep"]),
         *tool_rows("With an operator", [each for each in commits if each.touches_operator],
                    ["prcheck", "ast-grep"]),
         *tool_rows("With none", [each for each in commits if not each.touches_operator],
                    ["prcheck", "ast-grep"]),
         *tool_rows("Latest with C++", [each for each in commits if "cppcheck" in each.costs],
                    ["prcheck", "cppcheck"])])


def parser_row(build: Build, clone: Path) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        paths = git(clone, "ls-tree", "-r", "-z", "--name-only", "HEAD").split(b"\0")
        files = export(clone, "HEAD", paths, Path(folder))
        python = b"".join(os.fsencode(file) + b"\n" for file in files if file.suffix == ".py")
        outputs = [run([build.tool("cpp_measure"), folder]).stdout,
                   output_of([build.tool("python_outline"), "--speed"], python)]
    figures = [re.search(rb"([\d.]+) MB\D+([\d.]+) MB/s", output) for output in outputs]
    return [cell for found in figures
            for cell in ([found[1].decode(), f"{float(found[2]):.0f}"] if found else ["0", ""])]


def profile_of(build: Build, clone: Path) -> str:
    report = run([build.prcheck, "-C", clone, "--commit", "HEAD", "--format", "json"]).stdout
    return str(json.loads(report)["profile"])


def print_parsers(build: Build, clones: Sequence[Path]) -> None:
    print_table("Lexing, parsing and binding names, on one core",
                ["Tree", "C++ MB", "MB/s", "Python MB", "MB/s"],
                [[profile_of(build, clone), *parser_row(build, clone)] for clone in clones])


def print_audit(build: Build, clone: Path) -> None:
    counts = sorted({1, len(os.sched_getaffinity(0)), 8})
    commands: list[Command] = [[build.prcheck, "audit", "-C", clone, "--head", "HEAD", "--threads",
                                str(count)] for count in counts]
    reports = [run(command).stdout for command in commands]
    costs = build.measure_in_turn(commands, 3)
    print_table(f"Audit of {profile_of(build, clone)}", ["Threads", *COST_HEADINGS, "Report"],
                [[count, *cost.cells(), "the same" if report == reports[0] else "DIFFERS"]
                 for count, cost, report in zip(counts, costs, reports)])
