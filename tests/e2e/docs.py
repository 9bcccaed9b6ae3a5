"""The fenced samples of the README and of docs/."""
import re
import textwrap
from dataclasses import dataclass

from harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^( *)```(\w+)(?: (\w+)=(\S+))?\n(.*?)^\1```$", re.M | re.S)


@dataclass
class Sample:
    page: str
    language: str
    options: dict  # from a fence such as ```c file=a.c
    text: str

    def commands(self):
        lines = self.text.replace("\\\n", "").splitlines()
        return [line for line in lines if line and not line.startswith("#")]


def samples(language=None, page=None):
    found = [Sample(path.name, block[2], {block[3]: block[4]} if block[3] else {},
                    textwrap.dedent(block[5]))
             for path in PAGES for block in BLOCK.finditer(path.read_text())]
    return [each for each in found
            if language in (None, each.language) and page in (None, each.page)]
