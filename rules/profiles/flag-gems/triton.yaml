items:
  A4:
    settings:
      wrappers_need_contiguous: true
    # Its own kernels do short arithmetic in half precision, and launch empty grids, on purpose.
    messages:
      half-chain: {status: WARN}
      no-empty-guard: {minor: true}
