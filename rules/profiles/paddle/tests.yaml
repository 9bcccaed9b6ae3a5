items:
  A3:
    mode: "off"
    off_reason: tests use Paddle's own tensors, which the test evaluator does not know
