lambdas:
  # These hand the lambda to the task queue's thread.
  deferring_calls+: [SetCustomHandler, "RunOpApi*"]
