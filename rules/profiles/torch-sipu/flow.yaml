# The device's names, allocators and macros, for the items that follow values through a function.
flow:
  may_throw+: [SIPU_CHECK]
  devices:
    accelerators+: [sipu, kSIPU, SIPU]
  resources:
    allocating_into+: ["sipuMalloc*", sipuHostAlloc]
    creating_into+: ["sipuStreamCreate*", "sipuEventCreate*"]

items:
  D6:
    settings:
      also_heavy: [TensorList]
