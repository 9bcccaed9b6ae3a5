# When a comment counts as explaining a line.
explanations:
  # It is prose if it has this many words, or this many CJK characters.
  words: 3
  cjk_characters: 6
  # Not counted as words.
  marks: [TODO, FIXME, XXX, HACK, NOTE, todo, fixme]
  # A line that matches is licence text, a tool's directive, or code that was commented out.
  not_prose: !regex >-
    (?x) ^\W*(Copyright\b|SPDX-) | ^(noqa|NOLINT|pylint:|type:|pragma:|clang-format|fmt:|mypy:|isort:)
    | ^[\w.:<>\[\]]+\s*[-+*/]?=\s*[\w.:]+[(\[].*[)\]];?$ | ^[\w.:]*\(.*\)[;,]?$ | \)\s*[;{]$
  # A docstring explains nothing from the first line that matches.
  docstring_sections: !regex '^\s*((Args|Arguments|Inputs|Parameters):?\s*$|:param\b)'
