# The device's names, allocators and macros, for the items that follow values through a function.
flow:
  devices:
    accelerators+: [musa, mlu, npu, aipu, gcu]

items:
  # The wrappers are written in Python.
  D9:
    settings:
      judge_python: true
