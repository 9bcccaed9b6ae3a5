# The device's names, allocators and macros, for the items that follow values through a function.
flow:
  runs_once+: [submit]
  resources:
    allocating+: [aligned_alloc_device, aligned_alloc_host]
