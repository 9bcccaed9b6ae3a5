"""Runs the libFuzzer targets of a build, one after another. `./dev fuzz` calls this."""
import argparse
import hashlib
import os
import re
import subprocess
import sys
from pathlib import Path

from seeds import ROOT, TARGETS, dictionary, seeds

LIMITS = ["-max_len=8192", "-timeout=20", "-rss_limit_mb=2048"]
# One review frees a few megabytes. A larger quarantine only keeps the cache cold.
SANITIZER_OPTIONS = "quarantine_size_mb=16:malloc_context_size=5"


def fuzz(build: Path, target: str, seconds: int) -> bool:
    """Prints one row of the table. The corpus stays in the build, so the next run goes on."""
    work = build / "fuzz" / target
    corpus = work / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for seed in seeds(target):
        (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    (work / "words").write_text(dictionary())
    with open(work / "log", "wb") as log:
        done = subprocess.run(
            [build / "tests" / "fuzz" / f"fuzz_{target}", corpus, f"-dict={work}/words",
             f"-max_total_time={seconds}", f"-artifact_prefix={work}/", *LIMITS],
            cwd=ROOT, env={**os.environ, "ASAN_OPTIONS": SANITIZER_OPTIONS}, stdout=log, stderr=log)
    progress = re.findall(r"^#(\d+)\t.*cov: (\d+)", (work / "log").read_text(errors="replace"),
                          re.M)
    inputs, edges = map(int, progress[-1]) if progress else (0, 0)
    finding = f"see {work}/log" if done.returncode else "none"
    print(f"| {target} | {seconds} | {inputs:,} | {edges:,} | {finding} |", flush=True)
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev fuzz")
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=int, default=600, help="for each target (default: 600)")
    options = parser.parse_intermixed_args()
    for target in set(options.targets) - set(TARGETS):
        parser.error(f"`{target}` is no target; choose from {', '.join(TARGETS)}")
    print("| Target | Seconds | Inputs run | Edges covered | Finding |\n|---|--:|--:|--:|---|")
    results = [fuzz(options.build.resolve(), target, options.seconds)
               for target in options.targets or TARGETS]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
