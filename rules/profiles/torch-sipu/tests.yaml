tests:
  devices: [sipu, privateuseone]
  accepts:
    default_tolerances: false
    any_comparison: false
    any_reference: false
  library:
    device_value+: [torch.sipu.current_device]
