"""install.md and the worked "add a check", followed to the letter in a copy of the source."""
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from docs import samples
from harness import ENVIRONMENT, ROOT, Repo

SHIPPED = ["bin/prcheck", "share/man/man1/prcheck.1.gz", "share/prcheck/rules/items/A1.yaml",
           "share/bash-completion/completions/prcheck", "share/doc/prcheck/docs/ci.md"]
ZSH_COMPLETION = "share/zsh/site-functions/_prcheck"
BUILD_TIME_LIMIT = 1800


@unittest.skipUnless(shutil.which("dpkg-deb"), "./dev package needs Debian's tools")
class Installed(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.home = Path(tempfile.mkdtemp(prefix="prcheck-test-"))
        cls.addClassCleanup(shutil.rmtree, cls.home)
        source = cls.home / "source"
        shutil.copytree(ROOT, source, ignore=lambda folder, names: [
            name for name in names if Path(folder) == ROOT and name.startswith((".", "build"))])
        for sample in samples(page="architecture.md"):
            if "file" in sample.options:
                path = source / sample.options["file"]
                path.parent.mkdir(exist_ok=True)
                path.write_text(sample.text)
        script = "".join(sample.text for sample in samples("sh", "install.md"))
        cls.run_in(source, "bash", "-ec", script + "./dev generate\n")
        cls.fixtures = cls.run_in(source, sys.executable, "-B", "tests/e2e/fixtures.py",
                                  "testdata/checks/goto_statement")
        cls.items_page = (source / "docs/items.md").read_text()
        cls.packages = (source / "build-package").rename(cls.home / "packages")
        shutil.rmtree(source)

    @classmethod
    def run_in(cls, folder, *command):
        # The build type None optimises nothing, which makes the build short.
        variables = {**ENVIRONMENT, "HOME": str(cls.home), "CMAKE_BUILD_TYPE": "None"}
        done = subprocess.run(command, cwd=folder, env=variables, text=True, capture_output=True,
                              timeout=BUILD_TIME_LIMIT)
        if done.returncode:
            raise AssertionError(f"{command}: {done.stdout[-3000:]}{done.stderr[-3000:]}")
        return done.stdout

    def assert_works_from(self, prefix, zsh_completion=ZSH_COMPLETION):
        shipped = [*SHIPPED, zsh_completion]
        self.assertEqual([name for name in shipped if not (prefix / name).is_file()], [])
        repo = Repo(self)
        repo.commit("feat(util): retry", {"torch_sipu/csrc/A.cpp": "void f() { a: goto a; }\n"})
        self.assertIn("**E5 WARN**", self.run_in(repo.path, prefix / "bin/prcheck"))

    def test_the_added_check_passes_its_fixture_and_is_documented(self):
        self.assertEqual(self.fixtures, "1 passed, 0 failed\n")
        self.assertIn("**No goto.**", self.items_page)

    def test_the_installation_outlives_the_checkout(self):
        self.assert_works_from(self.home / ".local")

    def test_the_tarball(self):
        (path,) = self.packages.glob("*.tar.gz")
        prefix = self.home / "a prefix"
        prefix.mkdir()
        self.run_in(self.home, "tar", "-xf", path, "--strip-components=1", "-C", prefix)
        self.assert_works_from(prefix)

    def test_the_deb_names_its_libraries(self):
        (path,) = self.packages.glob("*.deb")
        depends = self.run_in(self.home, "dpkg-deb", "--field", path, "Depends")
        for library in ("libgit2", "libpcre2", "libyaml", "libjansson", "libcurl"):
            self.assertIn(library, depends)
        self.run_in(self.home, "dpkg-deb", "--extract", path, "deb")
        self.assert_works_from(self.home / "deb/usr", "share/zsh/vendor-completions/_prcheck")
