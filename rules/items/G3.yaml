items:
  G3:
    title: Kernels and operator entries match
    section: G
    mode: unlisted
    checks: [kernel_operator_entry]
    why: >-
      The API is generated from the operator YAML. A kernel that no entry names cannot be called
      through it, and an entry that names a missing kernel or InferMeta function fails when it is
      built or first called.
    bad: |
      - op : softsign
        infer_meta : {func : UnchangedInferMeta}
        kernel : {func : soft_sign}  # registered as softsign
    good: |
      - op : softsign
        infer_meta : {func : UnchangedInferMeta}
        kernel : {func : softsign}
    settings:
      # Kernels that old-style operators reach through a signature, and that need no entry.
      without_entry: ["*_raw", "*_sr", "*_infer", "*_with_xshape"]
    messages:
      no-entry:
        status: WARN
        text: "no operator entry names the new kernel `{kernel}`, so the generated API cannot call it."
        action: "Add an entry whose `kernel.func` is `{kernel}` to the operator YAML."
      no-kernel:
        status: WARN
        effect: crash
        text: "the entry `{entry}` names the kernel `{kernel}`, which is registered nowhere, so calling it fails."
        action: "Register `{kernel}`, or correct `kernel.func` of `{entry}`."
      no-infer-meta:
        status: WARN
        text: "the entry `{entry}` names `{function}`, which is declared nowhere, so the generated API does not build."
        action: "Declare `{function}`, or correct `infer_meta.func` of `{entry}`."
      not-searched:
        status: WARN
        text: "could not verify: `{name}` was not found, but `{file}` was skipped."
        action: "Check whether `{file}` has `{name}`."
    evidence:
      has-entry: "the entry `{entry}` names the kernel `{kernel}`"
      exists: "`{name}`, which the entry `{entry}` names, exists"
