"""What the benchmarks share: running a command under tests/bench/measure.c, git, and tables."""
import math
import os
import statistics
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Neither the machine's git configuration nor a CI's variables change what is measured.
ENVIRONMENT = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull,
               "GIT_CONFIG_NOSYSTEM": "1", "GIT_NO_LAZY_FETCH": "1"}
Command = Sequence[str | Path]


@dataclass
class Cost:
    wall: float  # seconds
    cpu: float  # seconds, of all threads
    memory: float  # peak resident bytes

    def cells(self) -> list[str]:
        return [milliseconds(self.wall), milliseconds(self.cpu), megabytes(self.memory)]


COST_HEADINGS = ["Wall ms", "CPU ms", "Peak MB"]


@dataclass
class Build:
    folder: Path

    @property
    def prcheck(self) -> Path:
        return self.folder / "prcheck"

    def tool(self, name: str) -> Path:
        return self.folder / "tests" / name

    def measure(self, command: Command, allowed: Sequence[int] = (0, 1)) -> Cost:
        """A run that fails is no measurement, so it ends the benchmark."""
        status, *figures = output_of([self.tool("measure"), *command]).split()
        if int(status) not in allowed:
            raise SystemExit(f"exit {int(status)}: {' '.join(map(str, command))}")
        return Cost(*map(float, figures))

    def measure_in_turn(self, commands: Sequence[Command], rounds: int) -> list[Cost]:
        """The median cost of each. Taking turns spreads a change in the machine's load over all."""
        runs = [[self.measure(command) for command in commands] for _ in range(rounds)]
        return [median_cost(costs) for costs in zip(*runs)]


def run(command: Command, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, input=stdin, env=ENVIRONMENT, capture_output=True)


def output_of(command: Command, stdin: bytes = b"") -> bytes:
    done = run(command, stdin)
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, command))}: {done.stderr.decode(errors='replace')}")
    return done.stdout


def git(repository: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    return output_of(["git", "-C", repository, *arguments], stdin)


def median_cost(costs: Sequence[Cost]) -> Cost:
    return Cost(statistics.median(cost.wall for cost in costs),
                statistics.median(cost.cpu for cost in costs),
                statistics.median(cost.memory for cost in costs))


def percentile(values: Iterable[float], share: float) -> float:
    ordered = sorted(values)
    return ordered[math.ceil(share * len(ordered)) - 1]


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.1f}" if seconds < 0.1 else f"{seconds * 1000:,.0f}"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.0f}"


def ratio(value: float, unit: float) -> str:
    return f"{value / unit:.1f}×"


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n## {title}\n")
    for row in [headings, ["---"] * len(headings), *rows]:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
