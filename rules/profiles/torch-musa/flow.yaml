# The device's names, allocators and macros, for the items that follow values through a function.
flow:
  may_throw+: [CHECK_MUDNN_STATUS]
  devices:
    accelerators+: [musa, kMUSA, MUSA]
  resources:
    allocating_into+: ["musaMalloc*", musaHostAlloc]
    creating_into+: ["musaStreamCreate*", "musaEventCreate*"]
