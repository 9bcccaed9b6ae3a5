"""The inputs that each fuzz target starts from, taken from the tests, the rules and the docs."""
import re
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TARGETS = ["cpp", "python", "patch", "rules", "manifest"]
SUFFIXES = {"cpp": rb"\.(su|suh|cu|cuh|cc|cpp|h)", "python": rb"\.py"}
# Names that the checks look for are hard to find by mutation.
WORD = re.compile(r"[A-Za-z_][\w.:]{2,40}")


def fixtures() -> list[bytes]:
    return [path.read_bytes() for path in sorted(ROOT.glob("testdata/checks/*/*.txt"))]


def patches() -> list[bytes]:
    return [path.read_bytes() for path in sorted(ROOT.glob("testdata/cases/patches/*.patch"))]


def kept_inputs(target: str) -> list[Path]:
    """Samples, and the inputs that once made the target fail."""
    return sorted(ROOT.glob(f"testdata/fuzz/{target}/*"))


def fixture_of_new_files(patch: bytes) -> bytes:
    """The lines that a patch adds, at the end of their files."""
    sections = []
    for path, hunks in re.findall(rb"^\+\+\+ b/(\S+)\n((?:[-+@ \\].*\n)+)", patch, re.M):
        sections.append(b"-- append: %s --\n" % path)
        sections += [line[1:] for line in hunks.splitlines(True) if line.startswith(b"+")]
    return b"".join(sections)


def configurations() -> Iterator[bytes]:
    for page in sorted(ROOT.glob("docs/*.md")):
        yield from re.findall(rb"^```yaml.*\n((?:.*\n)*?)```", page.read_bytes(), re.M)
    for fixture in fixtures():
        yield from re.findall(rb"\.prcheck\.yaml --\n((?:(?!-- ).*\n)+)", fixture)
    for path in sorted([*ROOT.glob("rules/**/*.yaml"), *ROOT.glob("testdata/cases/**/*.yaml")]):
        yield path.read_bytes()


def seeds(target: str) -> list[bytes]:
    found = [path.read_bytes() for path in kept_inputs(target)]
    if target in SUFFIXES:
        heading = re.compile(rb"^-- .*%s --$" % SUFFIXES[target], re.M)
        found += filter(heading.search, fixtures() + list(map(fixture_of_new_files, patches())))
    elif target == "patch":
        found += patches()
    elif target == "rules":
        found += configurations()
    return found


def dictionary() -> str:
    """The names in the rules' defaults, in the format of libFuzzer's -dict."""
    words = set()
    for path in ROOT.glob("rules/defaults/*.yaml"):
        words.update(WORD.findall(re.sub(r"#.*", "", path.read_text())))
    return "".join(f'"{word}"\n' for word in sorted(words) if word.isascii())
