items:
  C2:
    title: Shape variation
    section: C
    mode: "off"
    off_reason: the profile does not say which tests belong to a device's operators
    checks: [shape_variety]
    code: [product, test]
    why: >-
      One shape exercises one path through the blocks, vectors and tails of a kernel. A size that is
      no power of two, a single row and a higher rank each take another.
    bad: |
      x = torch.randn(64, 64)
    good: |
      @pytest.mark.parametrize("shape", [(128, 256), (7, 13), (1, 64), (2, 3, 5)])
      def test_cos(shape):
          x = torch.randn(shape)
    settings:
      # How many different shapes, empty ones aside, must reach the operator (32 at most).
      shapes: 2
    messages:
      too-few-shapes:
        status: WARN
        text: "`{operator}` is tested only with `{shapes}`."
        action: "Test `{operator}` with more shapes, such as `(7, 13)`, `(1, 64)` and `(2, 3, 5)`."
      only-empty:
        status: WARN
        text: "each call of `{operator}` that reaches the device has an empty input."
        action: "Test `{operator}` with shapes that hold elements, such as `(128, 256)` and `(7, 13)`."
      unverified:
        status: WARN
        text: "could not verify the shapes that `{operator}` is tested with: `{code}` {reason}."
        action: "Read the test at `{place}` and judge it by hand."
    evidence:
      tested: "{operator} is tested with {shapes}, first at {place}"
