items:
  B1:
    title: Dispatcher registration
    section: B
    mode: blocking
    checks: [registration_target, unlisted_stub, unregistered_overload, deleted_registration,
             missing_overload]
    why: >-
      A kernel runs only if it is registered under a schema that exists and under the device's key.
      PyTorch accepts a wrong name in silence, and an overload that is implemented but not registered
      falls back or raises. In a YAML list, the `.out` entry of a structured operator covers its
      functional and in-place forms too.
    bad: |
      def neg(self, *, out=None): ...
      lib.impl("neg.Tensor", neg, dispatch_key="PrivateUse1")
    good: |
      def neg(self, *, out=None): ...
      lib.impl("neg", neg, dispatch_key="PrivateUse1")
      lib.impl("neg.out", neg, dispatch_key="PrivateUse1")
    settings:
      # Keys under which an operator outside ATen serves every device.
      keys_for_any_device: ["Composite*", Autograd, CatchAll]
    messages:
      unknown-operator:
        status: FAIL
        text: "`{schema}` is neither in ATen nor declared by this project, so its registration never runs."
        action: "Correct the name `{schema}`, or declare the operator's schema."
      unknown-overload:
        status: FAIL
        text: "ATen has no overload `{schema}`, so its registration never runs."
        action: "Replace `{schema}` with one of `{overloads}`."
      operator-of-other-version:
        status: WARN
        text: "ATen 2.7.1 has no operator `{schema}`. Unless your PyTorch has it, this registration never runs."
        action: "Correct the name `{schema}`, or give your PyTorch's `native_functions.yaml` with `--aten`."
      overload-of-other-version:
        status: WARN
        text: "ATen 2.7.1 has no overload `{schema}`. Unless your PyTorch has it, this registration never runs."
        action: "Replace `{schema}` with one of `{overloads}`, or give your PyTorch's `native_functions.yaml` with `--aten`."
      undeclared-schema:
        status: FAIL
        text: "the library `{library}` declares no `{schema}`, so its registration never runs."
        action: "Spell `{schema}` as its declaration does, or declare it."
      wrong-key:
        status: FAIL
        text: "`{schema}` is registered under `{key}`, which is not the device's key."
        action: "Register `{schema}` under `{wanted}`."
      no-function:
        status: FAIL
        text: "the entry `{schema}` names `{function}`, and no source file defines a visible function of that name."
        action: "Define `{function}`, or name the kernel of `{schema}` in its entry."
      other-function:
        status: WARN
        effect: wrong-output
        text: "`{schema}` is bound to `{function}`, another operator's function, while `{meant}` is registered nowhere."
        action: "Register `{meant}` for `{schema}`, or delete it."
      registered-nowhere:
        status: FAIL
        text: "`{function}` implements `{operator}`, but nothing registers it, so it never runs."
        action: &add |-
          Register `{function}` after `{place}`:
          ```
          {lines}
          ```
      function-not-registered:
        status: FAIL
        text: "`{function}` is not registered, so `{schema}` never reaches it."
        action: *add
      output-not-registered:
        status: FAIL
        text: "`{function}` takes an output tensor, but `{schema}` is not registered."
        action: *add
      unlisted-kernel:
        status: FAIL
        text: "no YAML entry names the kernel `{function}`, so `{operator}` never reaches it."
        action: |-
          Add an entry that dispatches to `{function}`, after `{place}`:
          ```
          {lines}
          ```
      unlisted-stub:
        status: FAIL
        text: "`{schema}` is registered, but no YAML entry lists `{operator}`, so nothing calls it."
        action: &list |-
          Add, after `{place}`:
          ```
          {lines}
          ```
      stub-of-other-version:
        status: WARN
        text: "`{schema}` is registered, but no YAML entry lists `{operator}`, through which ATen 2.7.1 calls it."
        action: *list
      # Most projects switch an operator off this way on purpose, so only some profiles make it a FAIL.
      no-longer-registered:
        status: WARN
        text: "the registration of `{schema}` is deleted, and its kernel `{function}` stays."
        action: |-
          Delete `{function}`, or register it again after `{place}`:
          ```
          {lines}
          ```
      deleted:
        status: WARN
        text: "the registration of `{schema}` is deleted, and its kernel `{function}` stays."
        action: "Register `{schema}` again in `{place}`, or delete the code that served it."
      missing-out-form:
        status: WARN
        text: &missing "ATen also has `{missing}`, which is neither implemented nor registered."
        action: |-
          If `{missing}` is wanted, first give `{function}` a keyword-only `{output}=None` and write the result to it. The line alone would fail B2. Then add:
          ```
          {lines}
          ```
      missing-form:
        status: WARN
        text: *missing
        action: |-
          If `{missing}` is wanted, write its function, export and import it, and add:
          ```
          {lines}
          ```
      missing-cpp-form:
        status: WARN
        text: *missing
        action: "If `{missing}` is wanted, write its kernel and register it beside `{schema}`."
      computed-name:
        status: WARN
        text: "could not verify what `{code}` registers: the name is worked out at run time."
        action: &by-hand "Check this registration by hand, or write it with constants."
      computed-key:
        status: WARN
        text: "could not verify the dispatch key of `{schema}`: it is worked out at run time."
        action: *by-hand
      pasted-function:
        status: WARN
        text: "could not verify that `{function}` exists: only a macro that pastes names could define it."
        action: "Check by hand that a macro defines `{function}`."
      unknown-stub:
        status: WARN
        text: "could not verify which operator `{schema}` serves: ATen 2.7.1 has no such stub."
        action: "Correct the name, or list `{schema}` under `operators.cpp.stubs`."
      maybe-registered:
        status: WARN
        text: "could not verify that `{schema}` is registered: `{place}` works out its names at run time."
        action: "Check by hand that `{function}` is registered for `{schema}`."
      maybe-handed-on:
        status: WARN
        text: "could not verify that `{function}` is registered for `{schema}`: the code at `{place}` may do it, and was not followed."
        action: "Check by hand that `{function}` is registered for `{schema}`."
      maybe-helper:
        status: WARN
        text: "could not verify that `{function}` is an operator: nothing registers it, and it launches no kernel."
        action: "Register `{function}` if it is an operator."
      maybe-declared:
        status: WARN
        text: "could not verify that `{schema}` is declared: the library or declaration at `{place}` was not followed."
        action: "Check by hand that `{schema}` is declared."
      maybe-defined:
        status: WARN
        text: "could not verify that `{function}` exists: the code at `{place}` may define it, and was not followed."
        action: "Check by hand that `{function}` is defined."
      maybe-native:
        status: WARN
        text: "could not verify that `{function}` exists: no source file defines it, but for the view `{schema}` it may be PyTorch's own."
        action: "Check by hand that PyTorch defines `{function}`."
    evidence:
      registers: "{place} registers {schema}"
