"""Every format: its shape, and that text from the change stays text in it."""
import json
import os
import pty
import random
import re
import subprocess
import unittest
from html.parser import HTMLParser
from urllib.parse import unquote
from xml.etree import ElementTree

from harness import ENVIRONMENT, PRCHECK, Repo, item
from small_changes import CONFIG, WITH_APPROVERS, copied_parameter, moved_return

FORMATS = ("markdown", "text", "json", "sarif", "codequality", "junit", "github")
HEADINGS = ["PR Review", "Summary", "Verdict", "Blocking Issues", "Warnings", "Passed",
            "Suggested Actions", "Risk Assessment"]
ODD_PATH = "src/l'été \"2\", 100%.cpp"
MARKUP = [
    "`", "``", "```", "~~~", "\n", "\n\n", "\r", "\t", " ", " ", " ", "    ", "\\", "*", "**", "_",
    "__", "~~", "|", "#", "# ", "- ", "1. ", "> ", "---", "===", "<", ">", "<b>", "<!--", "-->",
    "<img src=x>", "&amp;", "&#64;", "[", "]", "](", "(", ")", "![", "[^1]", "[x]: y", "$", "$$",
    "@all", "@", "#12", "!12", "~bug", "%v1", "GH-12", ":smile:", ":", "::", "::error::", "##[",
    "##", "/merge", "/", "http://example.invalid", "www.", "example.invalid", "a@example.invalid",
    "{+", "+}", "deadbeef1", "word", ".", "!", "\"", "\x1b[2J", "\x9b", "\u202e", "\u2066",
    "\u2028", "\xa0", "é", "字"]
OBEYED = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]|##\\[")
# What a forge makes a link, an emoji or a formula of, outside code.
REFERENCE = re.compile(r"[@#!~%&$]\w|\$|GH-\d|:\w+:|\{\+|deadbeef1")


class Rendered(HTMLParser):
    """Markdown as cmark-gfm shows it, with raw HTML let through so that none goes unseen."""

    def __init__(self, markdown):
        super().__init__()
        self.open, self.tags, self.headings, self.prose, self.text = [], [], [], "", ""
        extensions = ["table", "autolink", "strikethrough", "tasklist", "footnotes"]
        self.feed(subprocess.run(["cmark-gfm", "--unsafe",
                                  *(word for name in extensions for word in ("-e", name))],
                                 input=markdown, capture_output=True, text=True, check=True).stdout)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.open.append(tag)
        self.prose += " "
        if re.fullmatch(r"h\d", tag):
            self.headings.append("")

    def handle_endtag(self, tag):
        self.open.pop()

    def handle_comment(self, data):
        self.tags.append("comment")

    def handle_data(self, data):
        self.text += data
        if "code" not in self.open:
            self.prose += data
        if any(re.fullmatch(r"h\d", tag) for tag in self.open):
            self.headings[-1] += data

    def heading_names(self):
        return [heading.partition(":")[0] for heading in self.headings]


class FormatTest(unittest.TestCase):
    def review(self, files, *arguments, config=CONFIG, subject="feat(text): add", **options):
        """Every format from one run."""
        self.repo = Repo(self, {".prcheck.yaml": config})
        self.repo.commit(subject, files)
        paths = {name: self.repo.scratch / name for name in FORMATS}
        self.done = self.repo.run(*arguments, *(f"--also={name}={path}"
                                                for name, path in paths.items()), **options)
        self.assertIn(self.done.returncode, (0, 1), self.done.stderr)
        return {name: path.read_bytes().decode() for name, path in paths.items()}

    def test_markdown_has_the_checklists_layout(self):
        reports = self.review({"src/a.cpp": copied_parameter("size") + moved_return("first")})
        markdown = reports["markdown"]
        page = Rendered(markdown)
        self.assertEqual(page.heading_names(), HEADINGS)
        self.assertEqual(page.tags.count("input"), 1)
        self.assertRegex(markdown,
                         r"Issues\n- \[ \] \*\*D8 FAIL\*\*: `src/a.cpp:6` .* \(action 1\)")
        self.assertRegex(markdown, r"Warnings\n- \*\*D6 WARN\*\*: `src/a.cpp:1` ")
        self.assertIn("\n1. **Blocks the merge** (D8). ", markdown)
        self.assertRegex(markdown, r"Known limitations\*\*: Not checked: .*E4")
        self.assertNotIn("\\", markdown)

    def test_every_format_names_an_odd_path(self):
        reports = self.review({ODD_PATH: moved_return("first")})
        self.assertIn(f"{ODD_PATH}:3 ", Rendered(reports["markdown"]).text)
        self.assertIn(f"\n{ODD_PATH}:3:10: D8 FAIL: ", reports["text"])
        self.assertEqual(item(json.loads(reports["json"]), "D8")["findings"][0]["path"], ODD_PATH)
        (issue,) = json.loads(reports["codequality"])
        self.assertEqual((issue["location"], issue["severity"], issue["check_name"]),
                         ({"path": ODD_PATH, "lines": {"begin": 3}}, "blocker", "D8"))
        (result,) = json.loads(reports["sarif"])["runs"][0]["results"]
        uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        self.assertRegex(uri, r"^[\w/.%]+$")
        self.assertEqual((unquote(uri), result["level"]), (ODD_PATH, "error"))
        (case,) = ElementTree.fromstring(reports["junit"]).findall(".//testcase[failure]")
        self.assertEqual(case.get("file"), ODD_PATH)
        self.assertIn("::error file=src/l'été \"2\"%2C 100%25.cpp,line=3,", reports["github"])

    def test_a_waived_finding_fails_no_format(self):
        waiver = {"author": "maintainer", "items": ["D8"], "reason": "it is harmless"}
        reports = self.review({"src/a.cpp": moved_return("first")}, "--approvals", "-",
                              config=WITH_APPROVERS,
                              stdin=json.dumps({"version": 1, "waivers": [waiver]}))
        self.assertEqual(self.done.returncode, 0)
        self.assertEqual(json.loads(reports.pop("codequality")), [])
        for name, report in reports.items():
            with self.subTest(name):
                self.assertIn("APPROVE", report)
                self.assertIn("it is harmless", report)
        self.assertNotIn("<failure", reports["junit"])
        self.assertNotIn("::error", reports["github"])
        self.assertTrue(json.loads(reports["sarif"])["runs"][0]["results"][0]["suppressions"])

    def test_a_finding_without_a_file_gets_one_where_it_must(self):
        reports = self.review({"a.txt": "x\n"}, config=CONFIG + "  E4: advisory\n", subject="WIP")
        self.assertIsNone(item(json.loads(reports["json"]), "E4")["findings"][0]["path"])
        self.assertEqual(json.loads(reports["codequality"])[0]["location"],
                         {"path": "a.txt", "lines": {"begin": 1}})
        self.assertRegex(reports["github"], "(?m)^::notice title=E4 WARN")

    def test_text_points_at_the_column(self):
        source = moved_return("first").replace("  return", "\t/* 字 */ return")
        self.assertIn("    3 | \t/* 字 */ return std::move(first_text);\n"
                      "      | \t                ^\n", self.review({"a.cpp": source})["text"])

    def test_colour_is_for_terminals(self):
        self.assertNotIn("\x1b", self.review({"a.cpp": moved_return("first")})["text"])
        for variables, is_coloured in (({}, True), ({"NO_COLOR": "1"}, False)):
            screen, terminal = pty.openpty()
            self.addCleanup(os.close, screen)
            self.addCleanup(os.close, terminal)
            subprocess.run([PRCHECK, "--format", "text", "--only", "D8"], cwd=self.repo.path,
                           stdout=terminal, stderr=subprocess.DEVNULL, timeout=60,
                           env={**ENVIRONMENT, **variables})
            self.assertEqual(b"\x1b[" in os.read(screen, 4096), is_coloured)

    def test_the_step_summary_is_appended_within_its_limit(self):
        self.review({"a.cpp": "".join(moved_return(f"f{n}") for n in range(200))},
                    config=CONFIG + "forge: {comment_size: {github_step_summary: 6000}}\n")
        summary = self.repo.scratch / "summary.md"
        summary.write_text("Earlier output.\n")
        self.repo.run("--format", "github", env={"GITHUB_STEP_SUMMARY": str(summary)})
        text = summary.read_text()
        self.assertTrue(text.startswith("Earlier output.\n\n## PR Review"))
        self.assertLessEqual(len(text.encode()), 6000)
        self.assertEqual(Rendered(text).heading_names(), HEADINGS)
        left_out = int(re.search(r"(\d+) more are not listed", text)[1])
        self.assertEqual(text.count("- [ ] ") + left_out, 200)

    def test_the_audit_table_adds_no_heading(self):
        repo = Repo(self)
        page = Rendered(repo.run("audit").stdout)
        table = repo.review("audit")["operator_table"]
        self.assertEqual(page.heading_names(), HEADINGS)
        self.assertEqual(page.tags.count("td"), len(table["rows"]) * (len(table["columns"]) + 1))
        self.assertIn("cos", [row["operator"] for row in table["rows"]])

    def assert_inert(self, reports):
        for name, report in reports.items():
            with self.subTest(name):
                self.assertIsNone(OBEYED.search(report))
                own_commands = "(?!(error|warning|notice) )" if name == "github" else ""
                self.assertIsNone(re.search(rf"(?m)^\s*::{own_commands}", report))
        for name in ("json", "sarif", "codequality"):
            json.loads(reports[name])
        ElementTree.fromstring(reports["junit"])
        self.assertIsNone(re.search("(?m)^/", reports["markdown"]))
        page = Rendered(reports["markdown"])
        self.assertEqual(page.heading_names(), HEADINGS)
        self.assertLessEqual(set(page.tags), {"h2", "h3", "p", "ul", "ol", "li", "input", "strong",
                                              "code", "pre"})
        self.assertIsNone(REFERENCE.search(page.prose))
        return page

    def test_paths_subjects_and_source_stay_text(self):
        noise = "`@all` <b>x</b> [a](b) ##[error]x \x1b[2J \u202e"
        source = moved_return("first").replace("text);", f"text); // {noise}").encode()
        files = {f"::stop::{noise}\n::error::x\n\udcff.cpp".replace("/", ""): source + b"// \xff\n"}
        page = self.assert_inert(self.review(files, config=CONFIG + "  E4: advisory\n",
                                             subject=f"/merge {noise} www.example.invalid #1"))
        self.assertIn("[a](b) \\x23#[error]x \\x1b[2J \\u202e", page.text)

    def test_any_mix_of_markup_stays_text(self):
        """A waiver's reason can be any text, and the wording can put it in any place."""
        generator = random.Random(1)
        reasons = ["".join(generator.choices(MARKUP, k=generator.randint(1, 7)))
                   for _ in range(500)]
        waivers = [{"author": "maintainer", "items": ["D8"], "reason": each} for each in reasons]
        wording = "{reason} `{reason}`{reason}{reason}\n```\n{reason}\n```\n{reason} end"
        config = WITH_APPROVERS + "report: " + json.dumps(
            {"waiver": {"counts_on_request": wording, "ignored_on_request": wording}})
        files = {"a.cpp": moved_return("first")}

        def page_for(entries):
            stdin = json.dumps({"version": 1, "waivers": entries})
            return self.assert_inert(self.review(files, "--approvals", "-", config=config,
                                                 stdin=stdin))
        plain = page_for([{**waiver, "reason": f"reason {n}"} for n, waiver in enumerate(waivers)])
        mixed = page_for(waivers)
        self.assertEqual(plain.tags.count("pre"), len(reasons))
        self.assertEqual([tag for tag in mixed.tags if tag != "code"],
                         [tag for tag in plain.tags if tag != "code"])


if __name__ == "__main__":
    unittest.main()
