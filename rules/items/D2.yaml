items:
  D2:
    title: Redundant contiguous calls
    section: D
    mode: advisory
    checks: [redundant_contiguous, unfollowed_function]
    why: >-
      Making a contiguous tensor contiguous copies nothing, but costs a call and hides which one
      matters. Helpers that call `.contiguous()` themselves are listed in
      `flow.tensors.making_contiguous`. This item judges Python; D9 judges C++.
    bad: |
      x = convert_to_contiguous_and_aligned(x.contiguous())
    good: |
      x = convert_to_contiguous_and_aligned(x)
    messages:
      before-helper:
        text: "`.contiguous()` on line {line} is redundant: `{helper}` calls it too. No extra copy is made."
        action: "Drop the `.contiguous()` on line {line}, and use the result of `{helper}`."
      helper-twice:
        text: "`{helper}` is redundant: its argument went through it on line {line}. No extra copy is made."
        action: "Drop the second call of `{helper}`."
      already-contiguous:
        text: "`.contiguous()` is redundant: `{value}` is the result of `{earlier}` on line {line}. No extra copy is made."
        action: "Drop the `.contiguous()` after `{value}`."
