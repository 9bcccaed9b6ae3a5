tests:
  devices: [xpu]

items:
  A1: &undecided
    off_reason: operators are tested by PyTorch's own suites, which are not in this tree
  A2: *undecided
  # Its tests follow PyTorch's tolerances, not the checklist's.
  A3: {mode: advisory}
  C1: *undecided
  C2: *undecided
  C3: *undecided
  C4: *undecided
  C5: *undecided
