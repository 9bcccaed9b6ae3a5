items:
  B5:
    title: Composite operators are not over-registered
    section: B
    mode: blocking
    checks: [composite_registration]
    why: >-
      PyTorch decomposes a CompositeImplicitAutograd overload into operators that the device already
      has. A kernel for it replaces that decomposition and must be maintained, so a comment at the
      registration or the function has to give the reason. Each overload is judged on its own.
      Autograd registrations, and entries that only reuse PyTorch's kernel, are exempt.
    bad: |
      - rms_norm
    good: |
      # One fused launch in place of the five that the decomposition makes.
      - rms_norm
    settings:
      autograd_is_exempt: true
      explanation_always_asks: true
      explained_by: [fast, slow, speed, performan, "perf ", latenc, throughput, quick, efficien, optimi, overhead,
                     cheap, costl, expensive, launch, single kernel, one kernel, single pass, one pass,
                     memory, alloc, temporar, intermediate, bandwidth, materiali, copies, fuse, fusion,
                     fusing, precis, accura, overflow, underflow, rounding, numeric, stab, decompos,
                     性能, 速度, 更快, 加速, 融合, 内存, 显存, 精度, 启动, 开销, 分解]
    messages:
      composite:
        status: FAIL
        text: "PyTorch decomposes `{schema}`, and no comment says why it needs a kernel of its own."
        action: &explain "Remove the registration of `{operator}`, or say in a comment above it what the kernel gains: speed, launches, memory or precision."
      composite-in-table:
        status: WARN
        text: "PyTorch 2.7.1 decomposes `{schema}`, and no comment says why it needs a kernel of its own."
        action: *explain
      unknown-key:
        status: WARN
        text: "could not verify that the kernel for `{schema}`, which PyTorch decomposes, is exempt: its key is worked out at run time."
        action: *explain
      unknown-function:
        status: WARN
        text: "could not verify that a comment explains the kernel for `{schema}`, which PyTorch decomposes: its function was not found."
        action: *explain
    evidence:
      primitive: "{place} registers {schema}, which PyTorch does not decompose"
      exempt: "{place} registers {schema} for its gradient, or with PyTorch's own kernel"
      explained: "a comment explains why {place} registers {schema}"
