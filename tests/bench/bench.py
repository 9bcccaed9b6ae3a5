"""Prints the tables of docs/performance.md. `./dev bench` calls this."""
import argparse
import os
import re
from collections.abc import Callable
from pathlib import Path

import generated
import real
from measuring import Build, output_of

PARTS = ["commits", "parsers", "audit", "trees", "changes", "constructs"]


def describe_machine(build: Build) -> None:
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    tools: list[str | Path] = [build.prcheck, "git", build.folder / "node_modules/.bin/ast-grep",
                               "cppcheck"]
    versions = [" ".join(output_of([tool, "--version"]).decode().split()) for tool in tools]
    print(f"{len(os.sched_getaffinity(0))} cores of {processor[0] if processor else 'a processor'}"
          f", load {os.getloadavg()[0]:.1f} at the start. {'; '.join(versions)}.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench")
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("clones", nargs="*", type=Path, metavar="CLONE",
                        help="a repository to measure on; the first is also audited")
    parser.add_argument("--commits", type=int, default=300, help="of each clone (default: 300)")
    parser.add_argument("--only", action="append", choices=PARTS, help="may be repeated")
    options = parser.parse_intermixed_args()
    build = Build(options.build.resolve())
    clones = [clone.resolve() for clone in options.clones]

    def commits() -> None:
        for clone in clones:
            real.print_commits(build, clone, options.commits)

    parts: dict[str, Callable[[], None]] = {
        "trees": lambda: generated.print_tree_sizes(build),
        "changes": lambda: generated.print_change_sizes(build),
        "constructs": lambda: generated.print_extremes(build),
    }
    if clones:
        parts["commits"] = commits
        parts["parsers"] = lambda: real.print_parsers(build, clones)
        parts["audit"] = lambda: real.print_audit(build, clones[0])
    elif set(options.only or []) - parts.keys():
        parser.error("that part needs a CLONE")
    describe_machine(build)
    for name in options.only or filter(parts.__contains__, PARTS):
        parts[name]()


if __name__ == "__main__":
    main()
