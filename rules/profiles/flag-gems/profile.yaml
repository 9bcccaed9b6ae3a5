# FlagGems, a library of Triton operators. Its package was briefly named `gems`.
detect: [src/flag_gems, src/gems/__enable__.py, libentry.py]

paths:
  test+: [/modules_tests/]
