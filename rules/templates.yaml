# The keys that each item, message and override has, with the values that hold where none is given.
#
# The defaults are also the schema. A value's own form gives its type, and a tag says more:
#   !regex         a PCRE2 pattern, or a list of them
#   !choice/a/b    one of these words, or a list of them
#   !open          a map whose keys are free, or a list of maps
#   !each/NAME     each entry is laid over the template NAME of this file

checklist:
  items: !each/item {}
  messages: !each/message {}

item:
  title: ""
  section: ""
  # `off` is reported as N/A with `off_reason`; `unlisted` is left out of the report.
  mode: !choice/blocking/advisory/off/unlisted advisory
  off_reason: switched off in the configuration
  # Another mode for some paths; the last entry that selects a file decides.
  overrides: !each/override []
  # The check modules that decide it.
  checks: []
  # The kinds of file that it judges.
  code: !choice/product/test/example/build/document [product]
  # If not empty, only these paths are judged.
  paths: []
  # These paths are not judged.
  exclude: []
  why: ""
  bad: ""
  good: ""
  settings: {}
  messages: !each/message {}
  evidence: {}

message:
  status: !choice/WARN/FAIL WARN
  text: ""
  action: ""
  # A minor WARN does not count towards the verdict.
  minor: false
  # What happens if the finding is ignored.
  effect: !choice/none/wrong-output/crash none

override:
  paths: []
  mode: !choice/blocking/advisory/off ""

# A change that an own item must flag, or must leave alone.
example:
  # The file that holds `text`; by default the `path` of the examples.
  path: ""
  text: ""
  # A commit message.
  commit: ""
  # Paths that the change adds.
  changed: []
  approved_by: []

# An entry of operators.python.backends, where its keys are described.
backend:
  name: ""
  registries: []
  kernels: []
  exports: []
  overriding_functions: []
  registration_line: ""
  must_register: !choice/all/aten/none all
  tables: false
