"""What the end-to-end tests share: the binary, and temporary git repositories."""
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PRCHECK = Path(os.environ.get("PRCHECK", ROOT / "build" / "prcheck")).resolve()
SAMPLE_TREE = ROOT / "testdata" / "cases" / "base"
TIME_LIMIT = 120
# A sanitizer's report must not look like exit 1, "the gate blocks".
SANITIZER_EXIT = 70

# Nothing of the machine's git configuration, CI variables or proxies reaches a test.
ENVIRONMENT = {
    "PATH": os.environ["PATH"],
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "Test",
    "GIT_AUTHOR_EMAIL": "test@example.invalid",
    "GIT_AUTHOR_DATE": "2026-03-01T12:00:00Z",
    "GIT_COMMITTER_NAME": "Test",
    "GIT_COMMITTER_EMAIL": "test@example.invalid",
    "GIT_COMMITTER_DATE": "2026-03-01T12:00:00Z",
    "ASAN_OPTIONS": f"exitcode={SANITIZER_EXIT}",
    "UBSAN_OPTIONS": f"exitcode={SANITIZER_EXIT}:print_stacktrace=1",
}


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def run_prcheck(*arguments, cwd=None, env=None, stdin=b""):
    """Runs the binary. The result's stdout and stderr are text; `env` adds variables."""
    done = subprocess.run([PRCHECK, *map(str, arguments)], cwd=cwd, input=as_bytes(stdin),
                          env={**ENVIRONMENT, **(env or {})}, capture_output=True,
                          timeout=TIME_LIMIT)
    done.stdout = done.stdout.decode(errors="surrogateescape")
    done.stderr = done.stderr.decode(errors="surrogateescape")
    if done.returncode < 0 or done.returncode == SANITIZER_EXIT:
        raise AssertionError(f"prcheck crashed with status {done.returncode}: {done.stderr}")
    return done


def review_json(*arguments, **options):
    """The JSON report of a run that must end with 0 or 1."""
    done = run_prcheck(*arguments, "--format", "json", **options)
    if done.returncode not in (0, 1):
        raise AssertionError(f"exit {done.returncode}: {done.stderr}")
    return json.loads(done.stdout)


def item(report, item_id):
    return next(each for each in report["items"] if each["id"] == item_id)


def statuses(report):
    return {each["id"]: each["status"] for each in report["items"]}


def git(folder, *arguments, stdin=b"", env=None):
    done = subprocess.run(["git", "-C", str(folder), *map(str, arguments)], input=as_bytes(stdin),
                          env={**ENVIRONMENT, **(env or {})}, capture_output=True)
    if done.returncode:
        raise AssertionError(f"git {' '.join(map(str, arguments))}: {done.stderr.decode()}")
    return done.stdout


def sample_files():
    """The sample tree, as a map from path to bytes."""
    return {str(path.relative_to(SAMPLE_TREE)): path.read_bytes()
            for path in sorted(SAMPLE_TREE.rglob("*")) if path.is_file()}


def import_stream(branch, files, message, parent=None, date="1772366400 +0000"):
    """One commit for `git fast-import`. A file whose content is None is deleted."""
    def data(content):
        return b"data %d\n%s\n" % (len(as_bytes(content)), as_bytes(content))

    who = f"Test <test@example.invalid> {date}"
    parts = [f"commit refs/heads/{branch}\nauthor {who}\ncommitter {who}\n".encode(), data(message)]
    if parent:
        parts.append(f"from refs/heads/{parent}\n".encode())
    for path, content in files.items():
        if content is None:
            parts.append(f"D {path}\n".encode())
        else:
            parts += [f"M 100644 inline {path}\n".encode(), data(content)]
    return b"".join(parts)


class Repo:
    """A temporary repository: `develop` holds `files`, and `topic` is checked out on top of it.

    It lies in `self.scratch`, which is removed when the test ends.
    """

    def __init__(self, test, files=None):
        self.scratch = Path(tempfile.mkdtemp(prefix="prcheck-test-")).resolve()
        test.addCleanup(shutil.rmtree, self.scratch, ignore_errors=True)
        self.path = self.scratch / "repo"
        self.path.mkdir()
        self.git("init", "-q", "--template=", "-b", "develop")
        self.commit("chore(repo): start", sample_files() if files is None else files)
        self.git("checkout", "-q", "-b", "topic")

    def git(self, *arguments, **options):
        return git(self.path, *arguments, **options).decode(errors="surrogateescape").strip()

    def read(self, path):
        return (self.path / path).read_bytes().decode()

    def write(self, files):
        """Writes a map from path to content; None deletes."""
        for path, content in files.items():
            target = self.path / path
            if content is None:
                target.unlink()
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(as_bytes(content))

    def commit(self, message, files=None, date=None):
        """Commits the working copy with `files` written into it, and returns the id."""
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message,
                 env={"GIT_AUTHOR_DATE": date} if date else None)
        return self.git("rev-parse", "HEAD")

    def commit_on(self, branch, message, files):
        """Commits on another branch, and comes back."""
        self.git("checkout", "-q", branch)
        commit = self.commit(message, files)
        self.git("checkout", "-q", "-")
        return commit

    def run(self, *arguments, **options):
        return run_prcheck(*arguments, cwd=self.path, **options)

    def review(self, *arguments, **options):
        return review_json(*arguments, cwd=self.path, **options)
