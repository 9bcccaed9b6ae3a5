items:
  C4:
    title: Broadcasting
    section: C
    mode: "off"
    off_reason: the profile does not say which tests belong to a device's operators
    checks: [broadcast_input]
    code: [product, test]
    why: >-
      An element-wise operator with several inputs has to repeat a row, a column or a scalar to fit
      the others. Inputs of equal shape never show whether it does.
    bad: |
      torch.add(torch.randn(7, 13, device="sipu"), torch.randn(7, 13, device="sipu"))
    good: |
      torch.add(torch.randn(7, 13, device="sipu"), torch.randn(1, 13, device="sipu"))
    messages:
      no-broadcast:
        status: WARN
        text: "the inputs of `{operator}` always have the same shape, so broadcasting is not tested."
        action: "Test `{operator}` with `(7, 13)` against `(1, 13)`, `(7, 1)` or a scalar."
      unverified:
        status: WARN
        text: "could not verify that `{operator}` is tested with a broadcast: `{code}` {reason}."
        action: "Read the test at `{place}` and judge it by hand."
    evidence:
      tested: "a broadcast reaches {operator}, which is first called at {place}"
