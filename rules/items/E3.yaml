items:
  E3:
    title: Licence header on new files
    section: E
    mode: advisory
    checks: [licence_header]
    code: [product, test, example, build, document]
    why: >-
      A file travels without the repository's LICENSE, so each new source file names its holder and
      licence. A renamed or empty file is not new, and a file from another project keeps its own
      header. Where no header is configured, a file needs what its neighbours have.
    bad: |
      import torch
    good: |
      # Copyright (c) 2026 Example Ltd.
      # SPDX-License-Identifier: Apache-2.0

      import torch
    settings:
      # Whether every new file needs the header, or only one whose neighbours have one.
      asked: !choice/always/like-neighbours like-neighbours
      # The header to insert, without comment marks; {year} is filled in. If empty, the neighbours'.
      header: ""
      # Matches the project's own copyright line. If empty, the neighbours' holders are its own.
      holder: !regex ""
      # Matches the licence line that the header needs.
      licence: !regex '(?i)\blicen[cs]e|\bpermission is hereby granted|\bredistribution and use'
      # What the messages call that line.
      licence_name: the licence notice
      # Whether the year, or the end of a range, must be that of the commit that adds the file.
      year_must_match: false
      # This many first lines count even if they are no comment, as in a docstring.
      anywhere_in_first_lines: 30
      # How many files beside a new one are looked at, and the share that makes a custom.
      neighbours: {least: 3, most: 12, share: 0.75}
      # The files that need a header, by the way in which they write comments. A file with no
      # extension is known by the interpreter on its first line.
      comment_styles: !open
        c:
          files: ["*.c", "*.cc", "*.cpp", "*.cxx", "*.h", "*.hh", "*.hpp", "*.hxx", "*.inl", "*.cu",
                  "*.cuh", "*.su", "*.suh", "*.mu", "*.muh", "*.hip", "*.kps", "*.sycl"]
          line: //
          block_start: /*
          block_end: "*/"
        python: {files: ["*.py", "*.pyi"], interpreters: ["python*"], line: "#"}
        shell: {files: ["*.sh", "*.bash"], interpreters: [sh, bash], line: "#"}
        yaml: {files: ["*.yaml", "*.yml"], line: "#"}
        cmake: {files: [CMakeLists.txt, "*.cmake"], line: "#", block_start: "#[[", block_end: "]]"}
      # A shebang, coding line or YAML marker, which may stand on the two lines before the header.
      first_lines: !regex '^#!|^[ \t]*#.*?\bcoding[:=][ \t]*[-\w.]+|^%YAML\b|^---[ \t]*$'
      # Matches anyone's copyright line, but not a licence's talk of copyright.
      copyright: !regex >-
        (?mx) (?i:copyright(?:text)?) [:\s]* (?: \([cC]\) | © | \d{4} )
        | ^\W* (?:Portions\s+)? Copyright:? \s+ [A-Z<]
        | ^\W* (?: \([cC]\) | © ) \s* (?: \d{4} | [A-Z]\w+ \s+ [A-Z] )
      # Its first group is the first word of the holder on such a line.
      holder_name: !regex >-
        (?xi) (?: copyright(?:text)? | \(c\) | © )
        (?: \(c\) | © | <year> | \b(?:the|by|present|all|rights|reserved)\b | [^a-z\x80-\xff] )*+
        ([a-z\x80-\xff]+)
      # Matches a line of any licence. A file that has another one gets no automatic fix.
      any_licence: !regex '(?i)\blicen[cs]e|\bproprietary\b'
    messages:
      no-header:
        status: FAIL
        text: "the new file has neither the copyright line nor {licence}."
        action: |-
          Start `{file}` with:
          ```
          {header}
          ```
      no-copyright:
        status: FAIL
        text: "the new file's leading comments lack the copyright line."
        action: |-
          Start `{file}` with:
          ```
          {header}
          ```
      no-licence:
        status: FAIL
        text: "the new file's leading comments lack {licence}."
        action: |-
          Start `{file}` with:
          ```
          {header}
          ```
      unlike-neighbours:
        status: FAIL
        text: "the new file lacks the copyright or licence header that the files beside it have."
        action: "Start `{file}` with the header of the files beside it."
      wrong-year:
        status: WARN
        text: "the copyright line says {stated}, but the file is added in {year}."
        action: "Change the year in `{file}` to {year}."
      no-year:
        status: WARN
        text: "the copyright line has no year."
        action: "Put {year} in the copyright line of `{file}`."
    evidence:
      has-header: "`{file}` starts with the header"
      other-holder: "`{file}` keeps the header of another copyright holder"
