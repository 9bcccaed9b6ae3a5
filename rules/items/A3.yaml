items:
  A3:
    title: Numerical tolerances
    section: A
    mode: blocking
    checks: [tolerance_width]
    code: [test]
    why: >-
      A tolerance that is far wider than the dtype's rounding lets a wrong kernel pass. Each
      comparison that the change adds or edits is judged in every dtype that reaches it; if there is
      none, the old tests of the touched operators are, and can only warn. The baselines and limits
      are under `tests.tolerances`.
    bad: |
      torch.testing.assert_close(actual.cpu(), expected, rtol=0.1, atol=1)
    good: |
      torch.testing.assert_close(actual.cpu(), expected, rtol=1e-5, atol=1e-5)
    settings:
      # A comment above a test, or its docstring, explains a wide tolerance if it has one of these.
      explained_by: [toleran, rtol, atol, precis, inaccura, accurate, loss of accura, loses accura,
                     rounding, rounded, round-off, roundoff, " error", accumulation, accumulate, ulp,
                     accumulating, loose, relax, " wide", numerical diff, numerical noise, approxim,
                     精度, 误差, 容差]
      # Whether a comment on the comparison itself needs one of them too.
      explanation_always_asks: true
    messages:
      no-tolerances:
        status: FAIL
        text: "`{comparison}` compares {dtype} results with no tolerances; the baseline is `{baseline}`."
        action: "At `{place}` use `torch.testing.assert_close` with `{baseline}`."
      one-tolerance:
        status: FAIL
        text: "`{comparison}` gets only `{found}`, and PyTorch raises unless it gets both; the {dtype} baseline is `{baseline}`."
        action: "At `{place}` use `torch.testing.assert_close` with `{baseline}`."
      absurd:
        status: FAIL
        text: "`{found}` lets almost any {dtype} result pass; the baseline is `{baseline}`."
        action: "Tighten `{found}` towards `{baseline}` for {dtype}. If the test then fails, look for the cause in the kernel."
      absurd-for-any:
        status: FAIL
        text: "`{found}` lets almost any result pass, whatever its dtype."
        action: "Tighten `{found}`. If the test then fails, look for the cause in the kernel."
      wider:
        status: WARN
        text: "`{found}` is wider than the {dtype} baseline, `{baseline}`, and no comment beside it says why."
        action: "Use `{baseline}` for {dtype}, or say in a comment why it needs more."
      wider-than-any:
        status: WARN
        text: "`{found}` is wider than the baseline of every dtype, and no comment beside it says why."
        action: "Tighten `{found}`, or say in a comment why it is needed."
      tolerance-on-integers:
        status: WARN
        text: "{dtype} results are compared with `{found}`, although they should match exactly."
        action: "Use `{baseline}` for {dtype}."
      explained:
        status: WARN
        minor: true
        text: "`{found}` is wider than the {dtype} baseline, `{baseline}`; a comment explains it."
        action: "Check that the reason given for `{found}` holds."
      explained-for-any:
        status: WARN
        minor: true
        text: "`{found}` is wider than the baseline of every dtype; a comment explains it."
        action: "Check that the reason given for `{found}` holds."
      old-absurd:
        status: WARN
        text: "an old test of a touched operator has `{found}`, which lets almost any {dtype} result pass; the baseline is `{baseline}`."
        action: "Tighten `{found}` towards `{baseline}` for {dtype}."
      old-without-tolerances:
        status: WARN
        text: "an old test of a touched operator compares {dtype} results without both tolerances; the baseline is `{baseline}`."
        action: "At `{place}` use `torch.testing.assert_close` with `{baseline}`."
      unverified:
        status: WARN
        text: "could not verify the tolerances: `{code}` {reason}."
        action: "Read the test at `{place}` and judge it by hand."
    evidence:
      within: "{place} keeps to the baseline for {dtypes}"
      within-all: "{place} keeps to the tightest float baseline"
