# How commit subjects are read, for the report's title and category and for E4.
commits:
  # The types of `type(scope): description`.
  types: [feat, fix, refactor, chore, docs, test]
  # Other types, leading tags and first words that suggest one of them, in lower case.
  type_words: !open
    feat: [feature, features, add, adds, added, implement, implements, implemented, support,
           supports, enable, enables, introduce, new]
    fix: [fixes, fixed, fixing, bug, bugfix, bug fix, bug-fix, bugfixes, hotfix, fixbug, correct,
          resolve, repair]
    refactor: [refactors, refactored, refactoring, refine, cleanup, clean, simplify, rename, move,
               restructure, perf, optimize, optimise, style]
    chore: [chores, build, ci, bump, release, deps, upgrade]
    docs: [doc, document, documentation, readme]
    test: [tests, testing, ut, unittest]
  # A well-formed ticket, without brackets; empty if the project has none.
  ticket: !regex ""
  # Whatever is meant as a ticket, with its brackets; empty to look for well-formed ones only.
  ticket_attempt: !regex ""
  # A mark of unfinished work, with its punctuation.
  work_in_progress: !regex '(?i)\[wip\]:?|(?<!\w)\(wip\):?|^wip\b\s*[:!-]?|\bwip\b'
  # What a forge adds when it merges.
  request_number: !regex '\(\s*[#!]\d+\s*\)\s*$|^!\d+\s'
