"""Talking to a forge over a bad network, and keeping the token safe."""
import unittest

from forge_job import ForgeJob
from forges import GitHub, GitLab, TOKEN
from loopback import Reply, Server, private_certificate
from small_changes import CONFIG, plain_return


class RetryTests(ForgeJob):
    def test_a_lost_reply_leaves_no_duplicate(self):
        self.start()
        self.forge.fault("POST", self.forge.notes_path, self.forge.lose_reply)
        self.forge.fault("POST", self.forge.threads_path, self.forge.lose_reply)
        self.assertNotIn("not posted", self.post().stderr)
        self.assertEqual(self.forge.count("POST", self.forge.notes_path), 1)
        self.assertEqual((len(self.forge.notes), len(self.forge.threads)), (1, 1))

    def test_rate_limits_and_server_errors_are_retried(self):
        self.start()
        forge = self.forge
        forge.fault("GET", forge.notes_path, Reply(502, b"<html>"), times=2)
        forge.fault("POST", forge.notes_path, Reply(429, {}, {"Retry-After": "0"}))
        forge.fault("POST", forge.threads_path,
                    Reply(403, {}, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1"}))
        self.assertNotIn("not posted", self.post().stderr)
        self.assertEqual((forge.faults, len(forge.notes), len(forge.threads)), ([], 1, 1))

    def test_a_push_during_the_wait_stops_the_write(self):
        self.start()

        def push_and_refuse(call):
            self.push({"src/text.cpp": plain_return("first")})
            return Reply(503, {})
        self.forge.fault("POST", self.forge.notes_path, push_and_refuse)
        self.assertIn("the request is now at", self.post().stderr)
        self.assertEqual(self.forge.notes, [])


class GitLabTransportTest(RetryTests, unittest.TestCase):
    kind = GitLab

    def test_attempts_are_bounded(self):
        self.start()
        self.forge.fault("POST", "/notes", Reply(500, {}), times=9)
        self.assertIn("gave up after 4 attempts", self.post().stderr)
        self.assertEqual(self.forge.count("POST", "/notes"), 4)

    def test_the_wait_is_what_the_forge_asks_for(self):
        self.start(forge="total_wait_seconds: 10")
        date = {"Date": "Mon, 02 Mar 2026 00:00:00 GMT"}
        for headers, seconds in (({"Retry-After": "900"}, 900), ({}, 60),
                                 ({**date, "Retry-After": "Mon, 02 Mar 2026 00:02:00 GMT"}, 120),
                                 ({**date, "X-RateLimit-Remaining": "0",
                                   "X-RateLimit-Reset": "1772409630"}, 30)):
            self.forge.fault("POST", "/notes", Reply(429, {}, headers))
            self.assertIn(f"a wait of {seconds} s would pass", self.post().stderr)
        self.assertEqual(self.forge.notes, [])

    def test_a_silent_server_times_out(self):
        self.start(forge="timeout_seconds: 0.1, attempts: 1")
        self.forge.fault("GET", "", self.forge.hang, times=9)
        self.assertRegex(self.post().stderr, "(?i)not posted.*time")

    def test_replies_that_are_not_the_api_are_named(self):
        self.start(config=CONFIG + "limits: {reply_size: 5000}\n")
        for body, cause in ((b"<html>Sign in</html>", "is not JSON"), ({}, "is not a list"),
                            (["x" * 6000], "limits.reply_size")):
            self.forge.faults.clear()
            self.forge.fault("GET", "/notes", Reply(200, body), times=9)
            self.assertIn(cause, self.post().stderr)
        self.assertEqual(self.forge.notes, [])

    def test_endless_paging_stops(self):
        self.start(forge="pages: 3")
        self.forge.fault("GET", "/notes", Reply(200, [], {"X-Next-Page": "1"}), times=99)
        self.assertIn("forge.pages", self.post().stderr)
        self.assertEqual(self.forge.notes, [])

    def test_an_echoed_token_is_hidden(self):
        self.start()
        self.forge.fault("GET", "", Reply(401, {"message": f"bad {TOKEN} \x1b[2J"}), times=9)
        self.assertIn("bad [token] \\x1b[2J", self.post().stderr)

    def test_a_private_authority_is_trusted_only_when_named(self):
        self.start(certificate=private_certificate)
        self.assertIn("--ca-file", self.post().stderr)
        self.assertEqual(self.forge.calls, [])
        self.post(env={"CI_SERVER_TLS_CA_FILE": str(self.repo.scratch / "ca.pem")})
        self.assertIn("REQUEST CHANGES", self.summary())

    def test_a_proxy_carries_the_calls_without_seeing_the_token(self):
        self.start(certificate=private_certificate)
        proxy = Server(self)
        self.post("--ca-file", self.repo.scratch / "ca.pem", env={"https_proxy": proxy.url})
        self.assertIn("REQUEST CHANGES", self.summary())
        self.assertEqual({call.method for call in proxy.calls}, {"CONNECT"})
        self.assertNotIn(TOKEN, "".join(str(call.headers) for call in proxy.calls))

    def test_malformed_flags_are_a_usage_error(self):
        self.start()
        for flag, value, cause in (("--forge", "other", "gitlab or github"),
                                   ("--request", "5/../6", "positive integer"),
                                   ("--api-url", "127.0.0.1", "https://")):
            self.assertIn(cause, self.job("--post", flag, value, exit_code=2).stderr)
        self.assertEqual(self.forge.calls, [])


class GitHubTransportTest(RetryTests, unittest.TestCase):
    kind = GitHub

    def test_the_token_stays_on_its_origin(self):
        self.start()
        other = Server(self)
        lookalike = other.url.replace("//", f"//{self.forge.url.partition('//')[2]}@")
        for target in (other.url, other.url.removeprefix("http:"), lookalike):
            for reply in (Reply(302, {}, {"Location": f"{target}/x"}),
                          Reply(200, [], {"Link": f'<{target}/x>; rel="next"'})):
                self.forge.faults.clear()
                self.forge.fault("GET", self.forge.notes_path, reply, times=9)
                self.assertIn("is not given the token", self.post().stderr)
        self.assertEqual((other.calls, self.forge.notes), ([], []))

    def test_a_renamed_repository_is_followed(self):
        self.start()
        moved = Reply(307, {}, {"Location": "/api/v3/repositories/7/issues/5/comments"})
        self.forge.fault("POST", self.forge.notes_path, moved)
        self.post()
        self.assertIn("REQUEST CHANGES", self.summary())


if __name__ == "__main__":
    unittest.main()
