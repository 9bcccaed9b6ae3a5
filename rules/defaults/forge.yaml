# How GitLab and GitHub are called. Addresses and tokens never come from here.
forge:
  # Findings that also get a comment on their line: those that FAIL, all, or none.
  inline: !choice/fail/all/none fail
  inline_limit: 25          # causes with an inline comment; those that block come first
  timeout_seconds: 30       # for one call
  attempts: 4               # of one call
  first_pause_seconds: 1    # doubles with each attempt, unless the forge says how long to wait
  total_wait_seconds: 180   # if the forge asks for more, the run gives up
  pages: 200                # of one list, at 100 entries each
  comment_size:             # bytes; a longer report keeps its blockers and counts the rest
    gitlab: 990000
    github: 65000
    github_step_summary: 1000000
