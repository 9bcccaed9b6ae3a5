"""The setting of a forge test: a repository whose `topic` is a request on a loopback forge."""
from forges import TOKEN
from harness import Repo
from small_changes import BLOCKED, CONFIG


class ForgeJob:
    """Mixed into a test case that sets `kind`."""

    def start(self, change=BLOCKED, config=CONFIG, forge="", base=None, certificate=None):
        settings = f"forge: {{first_pause_seconds: 0, {forge}}}\n"
        self.repo = Repo(self, {".prcheck.yaml": config + settings, **(base or {})})
        self.forge = self.kind(self, self.repo, certificate and certificate(self.repo.scratch))
        return self.push(change)

    def push(self, files):
        self.repo.commit("feat(text): edit", files)
        self.forge.push()
        return self.forge.head

    def job(self, *arguments, exit_code=1, env=None):
        done = self.repo.run(*arguments, env={**self.forge.environment(), **(env or {})})
        self.assertEqual(done.returncode, exit_code, done.stderr)
        self.assertNotIn(TOKEN, done.stdout + done.stderr)
        return done

    def post(self, *arguments, **options):
        done = self.job("--post", *arguments, **options)
        self.assertIn("### Verdict", done.stdout)
        return done

    def summary(self):
        (note,) = self.forge.own_notes()
        return note.body
