items:
  C5:
    title: Empty tensor
    section: C
    mode: "off"
    off_reason: the profile does not say which tests belong to a device's operators
    checks: [empty_input]
    code: [product, test]
    why: >-
      An input with no elements means a grid of zero blocks and a null data pointer, which crash many
      kernels. A 0-d tensor and `torch.empty(4, 8)` both hold elements.
    bad: |
      torch.cos(torch.empty(4, 8, device="sipu"))
    good: |
      torch.cos(torch.randn(0, 8, device="sipu"))
    messages:
      no-empty-input:
        status: WARN
        text: "no zero-element input reaches `{operator}`."
        action: "Test `{operator}` with an empty shape, such as `(0, 8)`."
      unverified:
        status: WARN
        text: "could not verify that an empty input reaches `{operator}`: `{code}` {reason}."
        action: "Read the test at `{place}` and judge it by hand."
    evidence:
      tested: "a zero-element input reaches {operator}, which is first called at {place}"
