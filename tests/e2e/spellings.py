#!/usr/bin/env python3
"""Reviews each small test in testdata/spellings as the only test of a new operator.

    spellings.py [FILE...]

An entry starts `== SCHEMA[@KEY]: ITEM STATUS, ... -- why`. The lines up to the next are a test
file, after PRELUDE; `-- PATH --` starts another file. UNVERIFIED is a WARN that only says "could
not verify".
"""
import re
import sys
import tempfile
from pathlib import Path

from harness import ROOT, git, import_stream, review_json, sample_files

SPELLINGS = ROOT / "testdata/spellings"
HEADING = re.compile(r"^== (\S+): (.+?) -- (.+)\n", re.MULTILINE)
FILE_HEADING = re.compile(r"^-- (\S+) --\n", re.MULTILINE)
BACKEND = "torch_sipu/backends/sipu_triton_kernels"
PRELUDE = """\
import unittest

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from torch import nn
from torch.testing import assert_close

TOL = {"rtol": 1e-5, "atol": 1e-5}

"""


def entries(path):
    parts = HEADING.split(path.read_text())[1:]
    return [parts[start:start + 4] for start in range(0, len(parts), 4)]


def head_files(base, operator, text):
    schema, _, key = operator.partition("@")
    registry = f"{BACKEND}/__init__.py"
    registration = ("from .ops.subject import subject\n"
                    f'_sipu_lib_aten.impl("{schema}", subject, "{key or "PrivateUse1"}")\n')
    test, *others = FILE_HEADING.split(text)
    files = {
        f"{BACKEND}/ops/subject.py": "def subject(*args):\n    return launch(*args)\n",
        registry: base[registry].decode() + registration,
        "test/test_subject.py": PRELUDE + test,
        **dict(zip(others[::2], others[1::2])),
    }
    return {path: content.encode() for path, content in files.items()}


def status_of(item):
    keys = {finding["key"] for finding in item["findings"]}
    return "UNVERIFIED" if keys == {"unverified"} else item["status"]


def faults(repository, number, expected):
    wanted = dict(each.split() for each in expected.split(", "))
    report = review_json("-C", repository, "--base", "base", "--head", f"head{number}",
                         "--only", ",".join(wanted))
    items = {item["id"]: item for item in report["items"]}
    for name, status in wanted.items():
        if status_of(items[name]) != status:
            messages = " ".join(finding["message"] for finding in items[name]["findings"])
            yield f"{name} is {status_of(items[name])}, not {status}. {messages}"


def run_spellings(paths):
    """A map from the reason of each entry to its faults."""
    base = sample_files()
    every = [entry for path in paths for entry in entries(path)]
    stream = [import_stream("base", base, "chore(repo): start")]
    for number, (operator, _, _, text) in enumerate(every):
        files = head_files(base, operator, text)
        stream.append(import_stream(f"head{number}", files, "feat(ops): add one", "base"))
    with tempfile.TemporaryDirectory() as repository:
        git(repository, "init", "-q", "--bare", "--template=")
        git(repository, "fast-import", "--quiet", stdin=b"".join(stream))
        return {why: list(faults(repository, number, expected))
                for number, (_, expected, why, _) in enumerate(every)}


def main():
    results = run_spellings([Path(word) for word in sys.argv[1:]] or sorted(SPELLINGS.iterdir()))
    failures = {why: found for why, found in results.items() if found}
    for why, found in failures.items():
        print(why, *found, sep="\n    ")
    print(f"{len(results) - len(failures)} passed, {len(failures)} failed")
    return 1 if failures or not results else 0


if __name__ == "__main__":
    sys.exit(main())
