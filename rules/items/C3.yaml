items:
  C3:
    title: Non-contiguous input
    section: C
    mode: "off"
    off_reason: the profile does not say which tests belong to a device's operators
    checks: [strided_input]
    code: [product, test]
    why: >-
      A kernel that assumes dense rows gives wrong results for a transposed, sliced or expanded
      tensor. `to` and `clone` keep a transpose but compact a slice, so slice on the device.
    bad: |
      torch.cos(x[:, ::2].to("sipu"))
    good: |
      torch.cos(x.to("sipu")[:, ::2])
    messages:
      only-contiguous:
        status: WARN
        text: "no non-contiguous input reaches `{operator}`."
        action: "Test `{operator}` with a transposed input, or one that is sliced on the device."
      unverified:
        status: WARN
        text: "could not verify that a non-contiguous input reaches `{operator}`: `{code}` {reason}."
        action: "Read the test at `{place}` and judge it by hand."
    evidence:
      tested: "a non-contiguous input reaches {operator}, which is first called at {place}"
