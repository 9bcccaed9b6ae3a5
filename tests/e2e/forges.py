"""GitLab and GitHub in miniature: one merge request, with the limits that their manuals state."""
import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone
from email.utils import format_datetime

from loopback import Reply, Server

TOKEN = "token-made-for-this-test"
AUTHOR = "author"
LARGEST_PAGE = 100


@dataclass
class Note:
    id: int
    author: str
    body: str
    created: datetime
    edited: datetime = None
    system: bool = False
    place: dict = field(default_factory=dict)
    resolved_by: str = None


class Forge(Server):
    def __init__(self, test, repo, certificate=None):
        super().__init__(test, certificate)
        self.repo = repo
        self.now = datetime(2026, 3, 2, tzinfo=timezone.utc)
        self.notes = []
        self.threads = []
        self.reviews = []
        self.pushes = []
        self.last_id = 0
        self.read_only = False

    def tick(self):
        self.now += timedelta(minutes=1)
        return self.now

    def push(self):
        self.head = self.repo.git("rev-parse", "topic")
        self.base = self.repo.git("merge-base", "develop", "topic")
        self.pushes.insert(0, (self.head, self.tick()))

    def add(self, notes, author, body, **fields):
        self.last_id += 1
        notes.append(Note(self.last_id, author, body, self.tick(), **fields))
        return notes[-1]

    def comment(self, author, body, **fields):
        return self.add(self.notes, author, body, **fields)

    def own_notes(self):
        return [note for note in self.notes if note.author == self.login]

    def are_added(self, path, first, last):
        diff = self.repo.git("diff", "-U0", self.base, self.head, "--", f":(literal){path}")
        return any(int(start) <= first <= last < int(start) + int(count or 1) for start, count
                   in re.findall(r"^@@ \S+ \+(\d+)(?:,(\d+))? @@", diff, re.MULTILINE))

    def page(self, call, entries):
        size = min(int(call.query.get("per_page", self.page_size)), LARGEST_PAGE)
        number = int(call.query.get("page", 1))
        headers = self.next_page(call, size, number + 1) if number * size < len(entries) else {}
        return Reply(200, entries[(number - 1) * size:number * size], headers)

    def answer(self, call):
        reply = self.refusal(call) or self.route(call)
        reply.headers["Date"] = format_datetime(self.now, usegmt=True)
        return reply

    def refusal(self, call):
        if call.headers.get(self.credential[0]) != self.credential[1]:
            return Reply(401, {"message": "Unauthorized"})
        if self.read_only and call.method != "GET" and not call.path.endswith("/graphql"):
            return Reply(403, {"message": "Forbidden"})
        if len((call.body or {}).get("body", "")) > self.longest_note:
            return Reply(self.invalid, {"message": "Body is too long"})
        return None

    def route(self, call):
        for method, pattern, handler in self.routes():
            match = re.fullmatch(pattern, call.path)
            if match and call.method == method:
                return handler(call, *match.groups())
        return Reply(404, {"message": "Not Found"})

    def create_note(self, call):
        return Reply(201, self.note_json(self.comment(self.login, call.body["body"])))

    def edit_note(self, call, note_id):
        note = next(note for note in self.notes if note.id == int(note_id))
        note.body, note.edited = call.body["body"], self.tick()
        return Reply(200, self.note_json(note))

    def delete_note(self, call, note_id):
        self.notes = [note for note in self.notes if note.id != int(note_id)]
        return Reply(204)

    def create_thread(self, call, path, first, last, commit):
        if commit != self.head or not self.are_added(path, first, last):
            return Reply(self.invalid, {"message": "The line is not part of the diff"})
        place = {"path": path, "first": first, "last": last}
        thread = self.add(self.threads, self.login, call.body["body"], place=place)
        return Reply(201, self.note_json(thread))

    def resolve(self, thread_id, is_resolved):
        thread = next(thread for thread in self.threads if f"t{thread.id}" == thread_id)
        thread.resolved_by = self.login if is_resolved else None


class GitLab(Forge):
    login = "project_7_bot"
    credential = ("PRIVATE-TOKEN", TOKEN)
    page_size = 20
    longest_note = 1_000_000
    invalid = 400
    notes_path = r"/notes(/\d+)?$"
    threads_path = r"/discussions$"
    approvals_path = r"/approvals$"
    edit_method = "PUT"

    def environment(self):
        return {"GITLAB_CI": "true", "CI_API_V4_URL": f"{self.url}/api/v4", "CI_PROJECT_ID": "99",
                "CI_MERGE_REQUEST_PROJECT_ID": "7", "CI_MERGE_REQUEST_IID": "5",
                "CI_MERGE_REQUEST_DIFF_BASE_SHA": self.base,
                "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "develop", "PRCHECK_TOKEN": TOKEN}

    def approve(self, person):
        self.reviews.append(person)
        self.comment(person, "approved this merge request", system=True)

    def withdraw(self, person):
        self.reviews.remove(person)
        self.comment(person, "unapproved this merge request", system=True)

    def routes(self):
        request = "/api/v4/projects/(?:7|team%2Fproject)/merge_requests/5"
        return [
            ("GET", "/api/v4/user", lambda call: Reply(200, {"username": self.login})),
            ("GET", request, lambda call: Reply(200, {
                "sha": self.head, "author": {"username": AUTHOR}, "description": None})),
            ("GET", request + "/versions", self.list_versions),
            ("GET", request + "/approvals", lambda call: Reply(200, {
                "approved_by": [{"user": {"username": name}} for name in self.reviews]})),
            ("GET", request + "/notes", lambda call: self.page(
                call, [self.note_json(note) for note in reversed(self.all_notes())])),
            ("POST", request + "/notes", self.create_note),
            ("PUT", request + r"/notes/(\d+)", self.edit_note),
            ("DELETE", request + r"/notes/(\d+)", self.delete_note),
            ("GET", request + "/discussions", lambda call: self.page(call, [
                {"id": f"t{note.id}", "notes": [self.note_json(note)]}
                for note in self.all_notes()])),
            ("POST", request + "/discussions", self.create_discussion),
            ("PUT", request + r"/discussions/(\w+)", self.resolve_discussion),
        ]

    def all_notes(self):
        return sorted(self.notes + self.threads, key=lambda note: note.id)

    def next_page(self, call, size, number):
        return {"X-Next-Page": number}

    def stamp(self, moment):
        """In the server's own zone, as a self-hosted one may answer."""
        return moment.astimezone(timezone(timedelta(hours=8))).isoformat(timespec="milliseconds")

    def note_json(self, note):
        return {"id": note.id, "body": note.body, "author": {"username": note.author},
                "created_at": self.stamp(note.created), "system": note.system,
                "resolved": bool(note.resolved_by),
                "resolved_by": note.resolved_by and {"username": note.resolved_by}}

    def list_versions(self, call):
        return self.page(call, [
            {"head_commit_sha": head, "base_commit_sha": self.base, "start_commit_sha": self.base,
             "created_at": moment.strftime("%Y-%m-%dT%H:%M:%S.000Z")}
            for head, moment in self.pushes])

    def create_discussion(self, call):
        position = call.body["position"]
        assert position["position_type"] == "text" and position["old_path"]
        assert position["base_sha"] == position["start_sha"] == self.base
        assert "old_line" not in position
        line = position["new_line"]
        above = re.search(r"```suggestion:-(\d+)\+0\n", call.body["body"])
        return self.create_thread(call, position["new_path"], line - int(above[1] if above else 0),
                                  line, position["head_sha"])

    def resolve_discussion(self, call, thread_id):
        self.resolve(thread_id, call.body["resolved"])
        return Reply(200, {})


class GitHub(Forge):
    login = "github-actions[bot]"
    credential = ("Authorization", f"Bearer {TOKEN}")
    page_size = 30
    longest_note = 65_536
    invalid = 422
    notes_path = r"/issues/(5/comments|comments/\d+)$"
    threads_path = r"/pulls/5/comments$"
    approvals_path = r"/reviews$"
    edit_method = "PATCH"

    def environment(self):
        return {"GITHUB_ACTIONS": "true", "GITHUB_API_URL": f"{self.url}/api/v3",
                "GITHUB_REPOSITORY": "team/project", "GITHUB_REF": "refs/pull/5/merge",
                "GITHUB_BASE_REF": "develop", "GITHUB_TOKEN": TOKEN}

    def review(self, person, state):
        self.reviews.append({"user": person and {"login": person}, "state": state,
                             "commit_id": self.head})

    def approve(self, person):
        self.review(person, "APPROVED")

    def withdraw(self, person):
        self.review(person, "CHANGES_REQUESTED")

    def routes(self):
        repo = "/api/v3/(?:repos/team/project|repositories/7)"
        return [
            ("GET", "/api/v3/user", self.read_user),
            ("POST", "/api/graphql", self.graphql),
            ("GET", repo + "/pulls/5", lambda call: Reply(200, {
                "user": {"login": AUTHOR}, "body": None,
                "head": {"sha": self.head, "ref": "topic", "repo": {"full_name": "author/fork"}}})),
            ("GET", "/api/v3/repos/author/fork/activity", self.list_activity),
            ("GET", repo + "/pulls/5/reviews", lambda call: self.page(call, self.reviews)),
            ("GET", repo + "/issues/5/comments",
             lambda call: self.page(call, list(map(self.note_json, self.notes)))),
            ("POST", repo + "/issues/5/comments", self.create_note),
            ("PATCH", repo + r"/issues/comments/(\d+)", self.edit_note),
            ("DELETE", repo + r"/issues/comments/(\d+)", self.delete_note),
            ("GET", repo + "/pulls/5/comments",
             lambda call: self.page(call, list(map(self.note_json, self.threads)))),
            ("POST", repo + "/pulls/5/comments", self.create_review_comment),
        ]

    def next_page(self, call, size, number):
        path = call.path.replace("repos/team/project", "repositories/7")
        address = f"{self.url}{path}?per_page={size}&page="
        return {"Link": f'<{address}1>; rel="first", <{address}{number}>; rel="next"'}

    def stamp(self, moment):
        return moment.strftime("%Y-%m-%dT%H:%M:%SZ")

    def note_json(self, note):
        return {"id": note.id, "node_id": f"c{note.id}", "body": note.body,
                "user": {"login": note.author}, "created_at": self.stamp(note.created),
                "updated_at": self.stamp(note.edited or note.created)}

    def read_user(self, call):
        if self.login.endswith("[bot]"):
            return Reply(403, {"message": "Resource not accessible by integration"})
        return Reply(200, {"login": self.login})

    def list_activity(self, call):
        assert call.query["ref"] == "refs/heads/topic"
        return self.page(call, [{"after": head, "timestamp": self.stamp(moment)}
                                for head, moment in self.pushes])

    def create_review_comment(self, call):
        body = call.body
        assert body["side"] == "RIGHT" and body.get("start_line", 0) < body["line"]
        return self.create_thread(call, body["path"], body.get("start_line", body["line"]),
                                  body["line"], body["commit_id"])

    def graphql(self, call):
        query, variables = call.body["query"], call.body["variables"]
        if "viewer" in query:
            return Reply(200, {"data": {"viewer": {"login": self.login}}})
        if query.startswith("mutation"):
            self.resolve(variables["id"], "unresolveReviewThread" not in query)
            return Reply(200, {"data": {}})
        start = int(variables["after"] or 0)
        end = start + LARGEST_PAGE
        nodes = [{"id": f"t{thread.id}", "isResolved": bool(thread.resolved_by),
                  "resolvedBy": thread.resolved_by and {"login": thread.resolved_by},
                  "comments": {"nodes": [{"id": f"c{thread.id}"}]}}
                 for thread in self.threads[start:end]]
        more = {"hasNextPage": end < len(self.threads), "endCursor": str(end)}
        return Reply(200, {"data": {"repository": {"pullRequest": {
            "reviewThreads": {"pageInfo": more, "nodes": nodes}}}}})
