items:
  D5:
    title: Kernel launch overhead
    section: D
    mode: advisory
    checks: [triton_launch, device_launch_limits]
    why: >-
      A kernel whose programs each take one block needs `ceil(n / block)` of them. More waste the
      device, and fewer leave output unwritten. Tiny blocks multiply the launch cost, huge ones spill
      registers, and `tl.arange` takes only powers of two. One program per row is fine, and so is any
      grid for a kernel that strides by `tl.num_programs`. A C++ launch beyond the device's limits
      fails at run time.
    bad: |
      kernel[(n // 1024,)](x, y, n, BLOCK=1024)
    good: |
      kernel[(triton.cdiv(n, 1024),)](x, y, n, BLOCK=1024)
    settings:
      # The bounds on a constant block size, for one-dimensional kernels.
      smallest_block: 32
      largest_block: 8192
      # The limits on a constant <<<grid, block>>>.
      device:
        threads: 1024
        block: {x: 1024, y: 1024, z: 64}
        grid: {x: 2147483647, y: 65535, z: 65535}
      # Types that hold the three axes of a grid or block.
      dim3_types: [dim3]
    messages:
      grid-of-elements:
        text: "the grid `{subject}` has a program for each element, but each program handles a block of `{detail}`, so nearly all are idle."
        action: &fit "Compute the grid with `triton.cdiv` of the element count and `{detail}`."
      grid-rounds-down:
        text: "output is left unwritten: the grid `{subject}` rounds down, so a last block of fewer than `{detail}` elements never runs."
        action: *fit
        effect: wrong-output
      grid-too-small:
        text: "output is left unwritten: the grid `{subject}` divides by more than the block size `{detail}`, so too few programs run."
        action: *fit
        effect: wrong-output
      grid-other-divisor:
        text: "the grid `{subject}` divides by another number than the block size `{detail}`, so the programs do not match the data."
        action: *fit
      block-too-small:
        text: "`{subject}` runs with a block of only {size}, so launching its programs costs more than their work."
        action: &resize "Give `{subject}` a block size that is a power of two, such as 1024."
      block-too-large:
        text: "`{subject}` runs with a block of {size}, which is too large to stay in registers."
        action: *resize
      block-not-power-of-two:
        text: "`{subject}` runs with a block of {size}, but `tl.arange` needs a power of two."
        action: *resize
      not-followed:
        text: "could not verify: `{subject}` has a statement that could not be parsed, or is too long to follow (`triton.steps_per_wrapper`)."
        action: "Check the grids and block sizes of `{subject}` by hand."
      too-many-threads:
        text: "`{kernel}` is launched with {size} threads in a block; the device allows {limit}, so the launch fails."
        action: "Launch `{kernel}` with at most {limit} threads in a block."
      block-beyond-limit:
        text: "`{kernel}` is launched with a block of {size} along {axis}; the device allows {limit}, so the launch fails."
        action: "Keep the block of `{kernel}` within {limit} along {axis}."
      grid-beyond-limit:
        text: "`{kernel}` is launched with a grid of {size} along {axis}; the device allows {limit}, so the launch fails."
        action: "Keep the grid of `{kernel}` within {limit} along {axis}."
    evidence:
      grid-fits: "no new fault in the grid or block size of `{kernel}`"
      launch-fits: "the launch of `{kernel}` has no constant beyond the device's limits"
