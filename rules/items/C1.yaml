items:
  C1:
    title: Dtype coverage
    section: C
    mode: "off"
    off_reason: the profile does not say which tests belong to a device's operators
    checks: [dtype_coverage]
    code: [product, test]
    why: >-
      Kernels take other paths for half precision than for float32, so both need a test. Only the
      dtype in which an input reaches the operator on the device counts.
    bad: |
      x = torch.randn(32, 32)
    good: |
      @pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
      def test_cos(dtype):
          x = torch.randn(32, 32, dtype=dtype)
    settings:
      # Each of these that the operator takes must be tested.
      required: [float32, bfloat16]
      # How many dtypes an operator needs that takes only integers and bool.
      integer_dtypes: 2
      # Operators that take no floats, whatever their own code says.
      integer_only: ["bitwise_*", gcd, lcm, __and__, __or__, __xor__, __lshift__, __rshift__,
                     randperm, tril_indices, triu_indices]
      # Operators that PyTorch itself does not offer for bfloat16.
      without_bfloat16: [complex, polar, view_as_complex, view_as_real, "_fft_*", "quantize_per_*"]
    messages:
      no-dtype-chosen:
        status: FAIL
        text: "no dtype is chosen for the inputs of `{operator}`, so only the default, {dtypes}, runs."
        action: "Parametrize the test of `{operator}` over dtypes, adding {missing}."
      dtype-missing:
        status: WARN
        text: "`{operator}` is tested in {dtypes}, but not in {missing}."
        action: "Add {missing} to the dtypes that reach `{operator}` on the device."
      too-few-dtypes:
        status: WARN
        text: "`{operator}` is tested in {dtypes} only."
        action: "Test `{operator}` in another of its dtypes: {missing}."
      unverified:
        status: WARN
        text: "could not verify the dtypes that `{operator}` is tested in: `{code}` {reason}."
        action: "Read the test at `{place}` and judge it by hand."
    evidence:
      tested: "{operator} is tested in {dtypes}, first at {place}"
