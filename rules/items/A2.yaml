items:
  A2:
    title: Gradient coverage
    section: A
    mode: "off"
    off_reason: the profile does not say which tests belong to a device's operators
    checks: [gradient_test]
    code: [product, test]
    why: >-
      An operator that is registered under an autograd key replaces PyTorch's own gradient, so a test
      has to run `backward` on the device and on the CPU, from the same upstream gradient, and
      compare the results.
    bad: |
      y.type_as(like).backward(upstream.to("sipu"))
      assert y.grad is not None
    good: |
      x.type_as(like).backward(upstream)
      y.type_as(like).backward(upstream.to("sipu"))
      torch.testing.assert_close(y.grad.cpu(), x.grad, rtol=1e-5, atol=1e-5)
    settings:
      # Warn of a new backward test for an operator that has no autograd registration.
      inference_only: false
    messages:
      no-gradient-test:
        status: FAIL
        text: "`{operator}` is registered under `{key}`, but no test runs its backward pass on the device."
        action: &add-test >-
          Call `backward` through `{operator}` on `{device}` and on the CPU with the same upstream
          gradient, and compare the two `.grad` with `torch.testing.assert_close`.
      gradients-not-compared:
        status: FAIL
        text: "`{operator}` is registered under `{key}`, but its gradient is never compared with the CPU's."
        action: *add-test
      different-upstream:
        status: FAIL
        text: "the two gradients of `{operator}` start from different upstream gradients, so they cannot be compared."
        action: "Make one upstream gradient, and give its copy on `{device}` to the second `backward`."
      registration-dropped:
        status: WARN
        text: "`{operator}` stays but is no longer registered under `{key}`, so its gradient changes or is lost."
        action: "Confirm that `{operator}` needs no gradient of its own, or register it under `{key}` again."
      needless-backward-test:
        status: WARN
        text: "a backward test is added for `{operator}`, which has no autograd registration in this inference back end."
        action: "Remove the backward test, or register `{operator}` under the autograd key."
      unverified:
        status: WARN
        text: "could not verify the gradient test of `{operator}`: `{code}` {reason}."
        action: "Read the test at `{place}` and judge it by hand."
    evidence:
      compares: "{place} compares the gradients of {operator}"
