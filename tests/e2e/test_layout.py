"""The shape of the source: which folder may include which, and where names may stand."""
import re
import unittest

from harness import ROOT

ENGINE = ["engine/base", "engine/change", "engine/config", "engine/syntax", "engine/model",
          "engine/review"]
MAY_INCLUDE = {
    **{folder: ENGINE[:index + 1] for index, folder in enumerate(ENGINE)},
    "engine/syntax": ["engine/base", "engine/syntax"],
    "engine/forge": [*ENGINE, "engine/forge"],
    "checks": [*ENGINE, "checks"],
    "report": [*ENGINE, "report"],
    "cli": [*ENGINE, "engine/forge", "checks", "report", "cli"],
}
LIBRARY_USERS = {
    "git2": ["engine/change"],
    "zlib": ["engine/change"],
    "yaml": ["engine/config"],
    "pcre2": ["engine/base"],
    "curl": ["engine/forge"],
}


def folder_of(path):
    # engine/check.h is the face that review/ shows to the checks.
    return next((folder for folder in MAY_INCLUDE if path.startswith(folder + "/")),
                "engine/review" if path == "engine/check.h" else None)


def sources():
    for top in ("cli", "engine", "checks", "report"):
        for path in sorted((ROOT / top).rglob("*.[ch]")):
            yield str(path.relative_to(ROOT)), path.read_text()


class Layout(unittest.TestCase):
    maxDiff = None

    def test_includes_point_one_way(self):
        wrong = [(path, header) for path, text in sources()
                 for header in re.findall(r'^#include "(.+)"', text, re.M)
                 if folder_of(header) not in MAY_INCLUDE[folder_of(path)]]
        self.assertEqual(wrong, [])

    def test_each_library_stays_in_its_folder(self):
        wrong = [(path, library) for path, text in sources()
                 for library in re.findall(r"^#include <(\w+)", text, re.M)
                 if folder_of(path) not in LIBRARY_USERS.get(library, MAY_INCLUDE)]
        self.assertEqual(wrong, [])

    def test_no_reviewed_project_is_named_in_the_engine(self):
        names = re.compile(r'"[^"\n]*(sipu|flag_?gems|paddle|torch_npu|musa|PD_REG)[^"\n]*"', re.I)
        wrong = [(path, found[0]) for path, text in sources() if not path.startswith("cli/")
                 for found in names.finditer(text)]
        self.assertEqual(wrong, [])

    def test_only_the_command_line_prints(self):
        printing = re.compile(r"\b(stderr|stdout)\)|\b(printf|puts|exit)\(|\(std(err|out),")
        allowed = ("cli/", "engine/base/arena.c")
        self.assertEqual([path for path, text in sources()
                          if printing.search(text) and not path.startswith(allowed)], [])
