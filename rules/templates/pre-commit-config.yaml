# Reviews what is staged before each commit. prcheck must be on PATH.
repos:
  - repo: local
    hooks:
      - id: prcheck
        name: prcheck
        entry: prcheck --staged --format text
        language: system
        pass_filenames: false
        always_run: true
