items:
  D5a:
    title: Kernel vectorisation
    section: D
    mode: "off"
    off_reason: the profile names no vector loop entries
    checks: [vectorization]
    why: >-
      A scalar kernel leaves most of the device idle. A kernel that is new, moved to a device file or
      mostly rewritten must use the vector units wherever its dtypes and its access pattern allow, and
      keep the scalar loop as the fallback.
    bad: |
      sipu_kernel(iter, [] SIPU_LAMBDA(float a, float b) { return a * b; });
    good: |
      sipu_kernel_unified(iter, [] SIPU_LAMBDA(auto a, auto b) { return a * b; });
    settings:
      # With changed tokens in this share of its lines, an old kernel is judged as new.
      rewritten_share: 0.5
      # The dtypes that the widest unit serves.
      widest_dtypes: [float32, float16, bfloat16]
    messages:
      scalar-entry:
        status: FAIL
        text: "`{kernel}` runs only the scalar `{entry}`, although there is a vector path for {dtypes}."
        action: "Add a vector path to `{kernel}`, and keep `{entry}` as the fallback."
      scalar-loop:
        status: FAIL
        text: "`{kernel}` walks contiguous {dtypes} elements one at a time, with no vector type."
        action: "Rewrite the loop at `{place}` as a vector loop with a scalar tail."
      lacks-widest:
        status: WARN
        text: "`{kernel}` uses `{entry}` but not the widest vector unit, although it runs for {dtypes}."
        action: "Put the widest path ahead of `{entry}` at `{place}`."
      no-vector-form:
        status: WARN
        text: "`{kernel}` is scalar; no vector form is known for `{math}`."
        action: "If `{kernel}` is hot, vectorise around `{math}` by store, compute and reload."
      old-scalar:
        status: WARN
        text: "`{kernel}` is edited and runs scalar code only, although a vector path exists."
        action: "Consider adding a vector path to `{kernel}`."
      scalar-helper:
        status: WARN
        text: "the device function `{kernel}` walks contiguous {dtypes} elements one at a time."
        action: "Unless it is only a fallback, rewrite the loop at `{place}` as a vector loop with a tail."
      hidden-path:
        status: WARN
        text: "could not verify that `{kernel}` has a vector path: the code at `{place}` is scalar, and what `{code}` does is not known."
        action: "Check by hand that `{code}` runs on vectors, or name it under `vectors.helpers`."
      unknown-dtypes:
        status: WARN
        text: "could not verify whether the scalar `{kernel}` could be vectorised: its dtypes are not stated."
        action: "Check the dtypes of `{kernel}` by hand, or name its dispatch macro under `dispatch.families`."
    evidence:
      vectorized: "`{kernel}` is vectorised at `{place}`"
