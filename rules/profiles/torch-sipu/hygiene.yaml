commits:
  ticket: 'jira#S1SW-\d+'
  ticket_attempt: >-
    (?xi) \[ \s* (?:jira|S1SW) [^\]]* \]? | \( \s* (?:jira\s*[\#:]|S1SW) [^)]* \)?
    | \bjira (?: \s*\# \s* | [\s:_-]* (?=S1SW) ) [\w-]* \]?
    | ^\#?S1SW[\w-]* | \#?\bS1SW[\w-]* \]? $

items:
  E1:
    settings: {comments_count: true, least_lines: 1, restyling_subject: ""}
  E2:
    settings:
      # The checklist excuses a print only by its file and the name of its function.
      guard_words: []
      failures_may_print: false
      printing_functions: [log, LOG, "*_LOG", "LOG_*", "operator<<"]
      commented_code:
        introduction: >-
          (?xi) \b(?: examples? | e\.g | usage | equivalent | such\ as | looks?\ like | pseudo\w*
          | formulas? | equations? | i\.e ) \b | ^///\ script$
          | \b(?: computes? | follows | like | this | where | is | are | means | becomes? | as | to | with | use ) \s* : $
      private_path: >-
        (?x) (?<![\w./~}>)*-])
        (?: (?: (?:/(?:mnt|nfs|data)\d*)? /(?:home|Users|scratch\d*) | /root | /tmp | /var/tmp ) / [\w{$%]
        | [A-Z]: [\\/]+ Users [\\/]+ \w ) [^\s"':;,)]*
  E3:
    settings:
      asked: always
      header: |
        Copyright (c) {year} SiOrigin Co. Ltd.
        SPDX-License-Identifier: Apache-2.0
      holder: '(?i)SiOrigin'
      licence: 'SPDX-License-Identifier:\s*Apache-2\.0(?![\w.-])'
      licence_name: the SPDX line
      year_must_match: true
      anywhere_in_first_lines: 0
  E4:
    mode: advisory
    settings:
      ticket_example: jira#S1SW-XXXX
      scopes:
        triton: [sipu_triton_kernels/]
        ai: ["**/backends/AI/"]
        aten: ["**/csrc/aten/"]
        build: [CMakeLists.txt, "*.cmake", setup.py]
