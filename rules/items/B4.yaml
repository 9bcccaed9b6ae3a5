items:
  B4:
    title: No dual registration
    section: B
    mode: blocking
    checks: [double_registration]
    why: >-
      When one overload is registered twice under one key, the order of loading decides which kernel
      runs. A Python kernel may override a C++ one inside the back end's `overriding_functions`, or
      with a comment that says so. Exclusive branches, and two Python back ends, do not compete.
    bad: |
      lib.impl("neg.out", neg, dispatch_key="PrivateUse1")  # native_functions.yaml has neg.out too
    good: |
      # Overrides the C++ kernel, which is slower on large inputs.
      lib.impl("neg.out", neg, dispatch_key="PrivateUse1")
    settings:
      explanation_always_asks: true
      explained_by: [overrid, overrode, overwrit, replac, supersed, shadow, prefer, instead, in place of,
                     precedence, priority, take over, takes over, intention, intended, deliberate,
                     on purpose, wins, over the c++, over c++, rather than, 覆盖, 替换, 替代, 取代, 优先,
                     重写, 有意, 故意]
    messages:
      two-functions:
        status: FAIL
        text: "`{schema}` gets two different functions, at `{other}` and at `{place}`."
        action: "Keep one registration of `{schema}`, or put the two in exclusive branches."
      repeated:
        status: WARN
        text: "`{schema}` is registered twice with the same function, at `{other}` and at `{place}`."
        action: "Remove one of the two registrations of `{schema}`."
      silent-override:
        status: FAIL
        text: "the {backend} kernel for `{schema}` replaces the one at `{other}`, and nothing says that this is meant."
        action: "Register `{operator}` where the back end makes its overrides, say in a comment why it overrides, or remove one of the two."
      fallback-and-kernel:
        status: FAIL
        text: "`{schema}` has a kernel at `{other}`, and `{place}` also sends it to the CPU."
        action: &remove "Remove `{schema}` from the fallbacks at `{place}`."
      stale-fallback:
        status: WARN
        text: "`{schema}` has a kernel at `{other}`, so its fallback at `{place}` is never used."
        action: *remove
      maybe-exclusive:
        status: WARN
        text: "could not verify that only one registration of `{schema}` is made: `{other}` and `{place}` depend on different conditions, keys or callers."
        action: "Check by hand that the two exclude each other, or put them in the arms of one `if`."
      maybe-override:
        status: WARN
        text: "could not verify that `{place}` is meant to replace the kernel for `{schema}` at `{other}`: what runs it, or under which key, was not followed."
        action: "Say in a comment why `{operator}` overrides, or register it where the back end makes its overrides."
    evidence:
      compared: "no other registration competes with {schema} at {place}"
