tests:
  cover_operators: true
  devices: [musa, privateuseone]
  spellings:
    swiglu: [swish_glu, SwishGLU]
  library:
    device_value+: [torch.musa.current_device, torch_musa.current_device]
    harmless+: [torch_musa.synchronize, torch_musa.is_available, torch_musa.empty_cache]

items:
  A1:
    mode: blocking
    # It registers all of ATen's inner operators, and tests them through the public ones.
    settings: {reached_indirectly: ["_*", "*_backward*", "*_choice"]}
  A2: {mode: blocking}
  C1: {mode: advisory}
  C2: {mode: advisory}
  C3: {mode: advisory}
  C4: {mode: advisory}
  C5: {mode: advisory}
