items:
  G1:
    title: New GPU kernels are approved
    section: G
    mode: unlisted
    checks: [gpu_kernel_approval]
    why: >-
      A GPU kernel that counts elements in 32 bits gives wrong results on tensors with more than
      2^31-1 of them, and ordinary tests are too small to show it. So a new GPU kernel, new GPU
      support for a kernel and a new GPU dtype each need the approval of one of `kernels.approvers`.
      A registration that only moved is not new.
    bad: |
      // New, and not approved yet.
      PD_REGISTER_KERNEL(softsign, GPU, ALL_LAYOUT, phi::SoftsignKernel, float) {}
    good: |
      // Approved, with "tested with 2^31+8 elements against the CPU kernel" in the description.
      PD_REGISTER_KERNEL(softsign, GPU, ALL_LAYOUT, phi::SoftsignKernel, float) {}
    settings:
      # How a description or commit message speaks of testing with big tensors.
      big_tensor_words: !regex '(?i)\b(big|large|huge)[ _-]?tensor|2 ?(\^|\*\*) ?3[12]|1(L|LL)? ?<< ?3[12]|\bINT(32)?_MAX\b|2,?147,?483,?64\d|大 ?(tensor|张量)'
      # What the finding says of that.
      mentioned: The description mentions big-tensor testing.
      unmentioned: The description does not mention big-tensor testing.
      # Stands for the approvers while none is configured.
      nobody: a person named under kernels.approvers
    messages:
      new-kernel:
        status: FAIL
        text: "`{kernel}` is a new GPU kernel, and is not approved yet. {description}"
        action: &approval >-
          Test with more than 2^31-1 elements, say how in the description, and get the approval of
          {approvers}.
      new-support:
        status: FAIL
        text: "`{kernel}` gains GPU support, and is not approved yet. {description}"
        action: *approval
      new-dtype:
        status: FAIL
        text: "`{kernel}` gains {dtypes} on the GPU, and is not approved yet. {description}"
        action: *approval
      maybe-moved:
        status: WARN
        text: "could not verify: `{kernel}` looks new on the GPU, but the base's `{file}` was skipped."
        action: "Check whether `{file}` registered `{kernel}`."
    evidence:
      approved: "{approver} approved what `{kernel}` adds on the GPU"
      nothing-new: "the changed files register nothing on the GPU that the base did not"
