items:
  A1:
    title: Reference test exists
    section: A
    mode: "off"
    off_reason: the profile does not say which tests belong to a device's operators
    checks: [reference_test]
    code: [product, test]
    why: >-
      Only a test that runs an operator on the device and on the CPU, and compares the two results
      within stated tolerances, shows that the kernel computes the right thing. Every test in the
      tree counts, changed or not. The `tests` settings say what is accepted as a comparison.
    bad: |
      x = torch.randn(64, 64, device="sipu")
      assert torch.equal(torch.cos(x).cpu(), torch.cos(x).cpu())
    good: |
      x = torch.randn(64, 64, dtype=torch.float32)
      torch.testing.assert_close(torch.cos(x.to("sipu")).cpu(), torch.cos(x), rtol=1e-5, atol=1e-5)
    settings:
      # Operators that PyTorch calls from its optimizers, gradients and other operators. A test may
      # reach one without naming it, so finding none proves nothing.
      reached_indirectly: []
      # Warn of a newly registered overload that no test can reach, although others are tested.
      new_overloads: false
    messages:
      no-test:
        status: FAIL
        text: "no test calls `{operator}`."
        action: &add-test >-
          Add a test that runs `{operator}` on `{device}` and on the CPU, and gives both results to
          `torch.testing.assert_close` with `rtol` and `atol`.
      no-direct-test:
        status: WARN
        text: "no live test calls `{operator}` itself; at most PyTorch's own code reaches it."
        action: *add-test
      never-on-device:
        status: FAIL
        text: "tests call `{operator}` only as a reference or on the CPU, so its kernel never runs."
        action: *add-test
      skipped:
        status: FAIL
        text: "the test of `{operator}` is always skipped or expected to fail, and no other runs it."
        action: "Let the test of `{operator}` run again, or skip it only under a condition."
      not-compared:
        status: FAIL
        text: "`{operator}` runs on the device here, but no test compares its result with a reference."
        action: *add-test
      both-on-host:
        status: FAIL
        text: "both sides of `{comparison}` run `{operator}` on the CPU, so its kernel is not tested."
        action: "Give one call of `{operator}` inputs on `{device}`. `to` returns a copy: keep its result."
      both-on-device:
        status: FAIL
        text: "both sides of `{comparison}` are computed on the device, so a wrong `{operator}` agrees with itself."
        action: "Compute the reference for `{operator}` from CPU tensors."
      exact-floats:
        status: FAIL
        text: "the best test of `{operator}` compares {dtypes} results exactly, with `{comparison}`."
        action: "At `{place}` use `torch.testing.assert_close` with `{baseline}`."
      no-tolerances:
        status: FAIL
        text: "the best test of `{operator}` compares {dtypes} results without both `rtol` and `atol`."
        action: "At `{place}` use `torch.testing.assert_close` with `{baseline}`."
      exact-move:
        status: WARN
        text: "`{operator}` is compared with `{comparison}`. That holds while it only moves data, but says nothing of a mismatch."
        action: "At `{place}` use `torch.testing.assert_close` with `rtol=0, atol=0`."
      other-comparison:
        status: WARN
        text: "`{operator}` is compared only through `{comparison}`, not `torch.testing.assert_close`."
        action: "At `{place}` use `torch.testing.assert_close` with `{baseline}`."
      other-reference:
        status: WARN
        text: "`{operator}` is compared with a value worked out by the test, never with PyTorch's own on the CPU."
        action: "Compute the reference by calling `{operator}` on CPU tensors."
      opinfo-only:
        status: WARN
        text: "`{operator}` is only named in a list behind this OpInfo test, whose samples are not in the tree."
        action: *add-test
      no-reference-possible:
        status: WARN
        text: "`{operator}` runs here, but gives random or unset values, which no reference can match."
        action: "Confirm that the test checks the shape, dtype and distribution of what `{operator}` gives."
      gives-no-tensor:
        status: WARN
        text: "`{operator}` is called here, but computes no tensor that a reference could match."
        action: "Confirm that the test checks what `{operator}` answers, raises or changes."
      in-place-not-run:
        status: WARN
        text: "`{overload}` is newly registered, but no test calls `{operator}` in place."
        action: "Test the in-place form of `{operator}` too."
      overload-not-run:
        status: WARN
        text: "`{overload}` is newly registered, but no test gives `{operator}` the argument `{keyword}`."
        action: "Test `{operator}` with `{keyword}` too."
      unverified:
        status: WARN
        text: "could not verify the test of `{operator}`: `{code}` {reason}."
        action: "Read the test at `{place}` and judge it by hand."
    evidence:
      compares: "{place} compares {operator} for {dtypes}"
      compares-some: "{place} compares {operator}"
