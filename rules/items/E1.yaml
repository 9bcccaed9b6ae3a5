items:
  E1:
    title: Minimal change
    section: E
    mode: advisory
    checks: [stray_edits]
    code: [product, test, example, build]
    why: >-
      Reformatting, reworded comments, reordered imports and renamed locals in code that a change does
      not otherwise touch hide the lines that matter, cause merge conflicts and spoil `git blame`. On
      their own, in a change with no functional edit, they are fine.
    bad: |
      -  return x / n;
      +  return x / (n - 1);
       }
      -int rank(const Tensor& t) { return t.dim(); }
      +int rank(const Tensor &tensor) { return tensor.dim(); }
    good: |
      -  return x / n;
      +  return x / (n - 1);
    # A formatter's own settings change together with the formatting.
    exclude: [.clang-format, .editorconfig, .flake8, .isort.cfg, .style.yapf, ruff.toml, .ruff.toml,
              .pre-commit-config.yaml, .lintrunner.toml, .git-blame-ignore-revs]
    settings:
      # If every commit's subject matches, restyling is the stated task and nothing is stray.
      restyling_subject: !regex >-
        (?xi) \b(?: re-?format\w* | clang[-_\ ]?format | formatt(?:ing|er) | format\ (?:the\ )?code | code\ ?format
        | code\ ?style | style | lint\w* | pre-commit | black | ruff | isort | typos? | clean\ ?(?:up|code)
        | format\ update | update\ format | static\ check\w* | tidy | whitespace ) \b
      # Whether a reworded comment or docstring counts. In most projects it documents the change.
      comments_count: false
      # A file is reported from this many such lines, added plus deleted.
      least_lines: 3
      # A FAIL needs this many in the whole change,
      failing_lines: 100
      # and more than this share of the change.
      failing_share: 0.5
      # Compared besides C++ and Python, each as a whole; `#` starts a comment in them.
      other_files: ["*.sh", "*.bash", "*.cmake", CMakeLists.txt, "*.yaml", "*.yml", "*.toml"]
      # Those of them in which indentation has a meaning.
      indentation_matters: ["*.yaml", "*.yml"]
      # A comment that a tool or a lawyer reads, so that editing it is no matter of style.
      working_comment: !regex >-
        (?x) (?:\#|//|/\*) .{0,200}? \b (?: noqa | NOLINT\w* | pylint: | type:\ ignore | pragma: | pyre- | pyrefly:
        | pyright: | mypy: | isort: | fmt: | clang-format | IWYU | shellcheck | codespell: | prcheck | @manual | nosec | Copyright | SPDX- )
    messages:
      restyling:
        status: WARN
        minor: true
        text: "only layout, comments, import order or local names change in {lines} of code that the change does not otherwise touch."
        action: "Take the edits that only restyle code out of this change, or submit them on their own."
      mostly-restyling:
        status: FAIL
        text: "{lines} here only restyle otherwise untouched code; such lines are {stray} of the change's {all}, and hide the real edit."
        action: "Move the reformatting into a change of its own."
    evidence:
      focused: "each edit lies in or beside code whose behaviour changes"
      stated-task: "each commit says that it restyles code"
      only-style: "the change is only formatting or documentation"

wording:
  counts:
    line: {one: line, many: lines}
