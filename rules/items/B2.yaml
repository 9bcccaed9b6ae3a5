items:
  B2:
    title: Signatures match their schemas
    section: B
    mode: blocking
    checks: [kernel_signature, verifier_reference]
    why: >-
      The dispatcher passes positional arguments by position and keyword-only ones by their schema
      name, and leaves out those at their default. A wrapper that cannot take that call raises only
      when the operator is used that way. A C++ kernel takes the schema's arguments in order, outputs
      last.
    bad: |
      # add.Tensor(Tensor self, Tensor other, *, Scalar alpha=1)
      def add(x, y, scale): ...
    good: |
      def add(x, y, *, alpha=1): ...
    settings:
      # A decorator that checks results at run time, and the table in which it finds the reference.
      verifier: {decorator: "", table: ""}
    messages:
      lacks-position:
        status: FAIL
        effect: crash
        text: "`{schema}` passes `{argument}` by position, and `{function}` has no parameter left for it."
        action: &match "Make `{function}` take `({arguments})`."
      lacks-keyword:
        status: FAIL
        effect: crash
        text: "`{schema}` passes `{argument}` by that name, and `{function}` cannot take it."
        action: "Give `{function}` a keyword-only parameter `{argument}`; the schema is `({arguments})`."
      lacks-default:
        status: FAIL
        effect: crash
        text: "`{schema}` leaves out `{argument}` when it is `{default}`, and `{function}` requires it."
        action: "Give `{parameter}` the default `{default}`."
      extra-parameter:
        status: FAIL
        effect: crash
        text: "`{function}` requires `{parameter}`, which `{schema}` does not pass."
        action: "Give `{parameter}` a default or remove it; the schema is `({arguments})`."
      other-order:
        status: FAIL
        effect: wrong-output
        text: "`{schema}` passes `{argument}` at another position than `{function}` expects it."
        action: "Order the parameters of `{function}` as `({arguments})`."
      other-default:
        status: WARN
        effect: wrong-output
        text: "`{schema}` leaves out `{argument}` when it is `{default}`, and `{function}` then uses `{parameter}`."
        action: "Change the default of `{parameter}` to `{default}`."
      other-count:
        status: FAIL
        text: "`{function}` does not have one parameter for each argument of `{schema}`."
        action: *match
      other-kind:
        status: FAIL
        text: "`{schema}` passes `{argument}` where `{function}` takes `{parameter}`."
        action: *match
      no-result:
        status: FAIL
        text: "`{function}` returns nothing, and `{schema}` declares a result."
        action: "Return what the schema of `{schema}` declares."
      no-reference:
        status: WARN
        text: "`{table}` has no `\"{function}\"` entry, so `@{decorator}` compares nothing."
        action: "Add PyTorch's own `{function}` under `\"{function}\"` to `{table}` at `{place}`."
      unverified:
        status: WARN
        text: "could not verify the signature for `{schema}`: `{code}` may change the arguments."
        action: "Compare `{function}` with the schema of `{schema}` by hand."
      unknown-references:
        status: WARN
        text: "could not verify that `{table}` has an entry for `{function}`: its keys are not all written out."
        action: "Check by hand that `@{decorator}` finds a reference for `{function}`."
    evidence:
      fits: "{place} takes the arguments of {schema}"
