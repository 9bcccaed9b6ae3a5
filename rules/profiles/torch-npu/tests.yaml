tests:
  devices: [npu, privateuseone]
  library:
    device_value+: [torch.npu.current_device, torch_npu.npu.current_device]
  comparisons:
    # `prec` and `prec16` are bounds on the share of elements that differ, as well as on each.
    assertRtolEqual:
      names: [self.assertRtolEqual]
      kind: similar
      parameters: [x, y, prec, prec16]
      rtol_name: prec
      atol_name: prec
    # This project's assertEqual takes one absolute tolerance.
    assertEqual:
      names: [self.assertEqual]
      kind: similar
      parameters: [x, y, prec]
      needs_both: false
  tolerances:
    # The defaults of assertRtolEqual.
    baselines:
      float32: {rtol: 1e-4, atol: 1e-4}

items:
  A1: &undecided
    off_reason: most operators and their tests are in the op-plugin submodule, which is not in this tree
  A2: *undecided
  # Its tests follow PyTorch's tolerances, not the checklist's.
  A3: {mode: advisory}
  C1: *undecided
  C2: *undecided
  C3: *undecided
  C4: *undecided
  C5: *undecided
