items:
  B3:
    title: Export chain
    section: B
    mode: blocking
    checks: [dangling_link, unfinished_chain]
    why: >-
      An operator that is written in Python is defined in its module, exported by the package,
      imported by the back end and registered. With a link missing, either the import raises or the
      operator is silently absent. `import *`, `__all__`, `as` and `ops.name` are followed.
    bad: |
      from .ops import tanh
      lib.impl("tanh_", tanh_, dispatch_key="PrivateUse1")
    good: |
      from .ops import tanh, tanh_
      lib.impl("tanh_", tanh_, dispatch_key="PrivateUse1")
    messages:
      no-module:
        status: FAIL
        effect: crash
        text: "`{name}` is imported from `{module}`, which does not exist."
        action: "Import from the module that now holds the code of `{module}`, or remove the import."
      not-defined:
        status: FAIL
        effect: crash
        text: "`{name}` is used here, and `{module}` neither defines nor imports it."
        action: "Define `{name}`, or remove its export, import and registration."
      not-exported:
        status: FAIL
        effect: crash
        text: "`{name}` is defined at `{definition}`, but `{module}` does not export it."
        action: "Import `{name}` in `{module}`, and list it in any `__all__` on its way."
      not-imported:
        status: FAIL
        effect: crash
        text: "`{name}` is defined at `{definition}`, but this file does not import it."
        action: "Import `{name}` in `{module}`."
      not-registered:
        status: FAIL
        text: "the chain of `{function}` ends before a registration."
        action: |-
          Export and import `{function}`, and register it after `{place}`:
          ```
          {lines}
          ```
      no-longer-registered:
        status: WARN
        text: "the chain of `{function}` no longer ends in a registration."
        action: |-
          Delete `{function}`, or register it again after `{place}`:
          ```
          {lines}
          ```
      unknown-link:
        status: WARN
        text: "could not verify where `{name}` comes from: it may be made at run time."
        action: "Import `{name}` by name, or check its chain by hand."
      maybe-registered:
        status: WARN
        text: "could not verify that `{function}` is registered: `{place}` works out its names at run time."
        action: "Check by hand that `{function}` is registered for `{schema}`."
      maybe-handed-on:
        status: WARN
        text: "could not verify that `{function}` is registered: the code at `{place}` may do it, and was not followed."
        action: "Check by hand that `{function}` is registered for `{schema}`."
      maybe-helper:
        status: WARN
        text: "could not verify that `{function}` is an operator: nothing registers it, and it launches no kernel."
        action: "Register `{function}` if it is an operator."
    evidence:
      reaches: "{place} reaches {name} at {definition}"
