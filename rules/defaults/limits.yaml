# Past a limit the report names it, and nothing that it affects passes.
limits:
  file_size: 8388608        # bytes
  line_length: 1048576      # bytes
  nesting_depth: 200        # at most 1000
  yaml_depth: 64            # at most 2000
  yaml_alias_nodes: 100000  # nodes that aliases may add to one document
  evaluator_steps: 2000000  # for one test
  rename_pairs: 1000000
  findings: 10000           # for one item
  reply_size: 33554432      # bytes in one reply from a forge
  cpu_seconds: 300          # for comparing the files, and again for the checks
  memory: 4294967296        # bytes
