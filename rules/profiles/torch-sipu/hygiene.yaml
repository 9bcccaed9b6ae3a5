commits:
  ticket: 'jira#S1SW-\d+'
  ticket_attempt: >-
    (?xi) \[ \s* (?:jira|S1SW) [^\]]* \]? | \( \s* (?:jira\s*[\#:]|S1SW) [^)]* \)?
    | \bjira (?: \s*\# \s* | [\s:_-]* (?=S1SW) ) [\w-]* \]?
    | ^\#?S1SW[\w-]* | \#?\bS1SW[\w-]* \]? $

items:
  E4: advisory
