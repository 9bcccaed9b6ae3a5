"""What fixtures cannot show of E3 and E4: the text of a fix, and the subject that is proposed."""
import unittest

from harness import Repo, item

HEADER = "{0} Copyright (c) 2024 SiOrigin Co. Ltd.\n{0} SPDX-License-Identifier: Apache-2.0\n"
HASH, SLASHES = HEADER.format("#"), HEADER.format("//")


class HeaderFix(unittest.TestCase):
    def assert_fixed(self, base, files):
        repo = Repo(self, base)
        repo.commit("feat(a): add", {path: pair[0] for path, pair in files.items()},
                    date="2024-12-31T23:00:00-0500")
        repo.run("--worktree", "--base", "develop", "--only", "E3", "--fix")
        self.assertEqual({path: repo.read(path) for path in files},
                         {path: pair[1] for path, pair in files.items()})
        report = repo.review("--worktree", "--base", "develop", "--only", "E3")
        self.assertEqual(item(report, "E3")["status"], "PASS")

    def test_the_configured_header(self):
        first_lines = "#!/usr/bin/env python3\n# coding: utf-8\n"
        copyright_line, licence_line = HASH.splitlines(keepends=True)
        self.assert_fixed({"torch_sipu/__init__.py": ""}, {
            "a.py": (first_lines + "a = 1\n", first_lines + HASH + "\na = 1\n"),
            "b.cpp": ("\ufeffint b;\r\n",
                      ("\ufeff" + SLASHES + "\nint b;\n").replace("\n", "\r\n")),
            "c.sh": ("#!/bin/sh", "#!/bin/sh\n" + HASH),
            "d.py": (copyright_line + "d = 1\n", HASH + "d = 1\n"),
            "e.py": (licence_line + "e = 1\n", HASH + "e = 1\n"),
            "f.h": (SLASHES.replace("2024", "2020-2023"), SLASHES.replace("2024", "2020-2024")),
        })

    def test_the_header_of_the_neighbours(self):
        header = "/*\n * Copyright {} Acme Inc.\n * Licensed under the MIT licence.\n */\n\n"
        base = {f"src/old{year}.c": header.format(year) + "int a;\n" for year in (2019, 2020, 2021)}
        self.assert_fixed(base, {"src/new.c": ("long b;\n", header.format(2024) + "long b;\n")})


class ProposedSubject(unittest.TestCase):
    def test_keeps_what_the_author_wrote(self):
        proposals = {
            "WIP softplus": "feat(triton): softplus",
            "[Bugfix] mask the tail": "fix(triton): mask the tail",
            "perf(core)!: skip a copy jira#S1SW-9": "refactor(core)!: skip a copy [jira#S1SW-9]",
            "softmax: add a mask": "feat(softmax): add a mask",
            "test(ops): cover it [S1SW4417]": "test(ops): cover it [jira#S1SW-4417]",
        }
        repo = Repo(self, {"torch_sipu/__init__.py": ""})
        for subject in proposals:
            repo.commit(subject, {"torch_sipu/backends/sipu_triton_kernels/ops/a.py": "a = 1\n"})
        findings = item(repo.review("--only", "E4"), "E4")["findings"]
        self.assertCountEqual([each["action"].split("`")[3] for each in findings],
                              proposals.values())
