items:
  D4:
    title: Memory leak risk
    section: D
    mode: advisory
    checks: [manual_resource, pointer_into_temporary, retained_tensor, unfollowed_function]
    why: >-
      Memory that is released by hand leaks on the first early return or failed check. A pointer into
      a temporary tensor dangles once its statement ends. In Python, a tensor in an unbounded cache
      or a reference cycle holds device memory long after its last use. The allocators and owners are
      under `flow.resources`, the containers under `flow.caches`.
    bad: |
      float* scratch = new float[n];
      TORCH_CHECK(fill(scratch, n), "fill failed");
      delete[] scratch;
    good: |
      std::vector<float> scratch(n);
      TORCH_CHECK(fill(scratch.data(), n), "fill failed");
    settings:
      # A comment with one of these stems marks an allocation that is meant never to be released.
      explained_by: [leak, immortal, never freed, never destroyed, never deleted, 泄漏]
      explanation_always_asks: true
    messages:
      never-released:
        status: FAIL
        text: "`{name}` comes from `{call}` and is never released or handed to an owner, so it leaks."
        action: "Hold `{name}` in a tensor, a container or a smart pointer."
      release-skipped:
        status: FAIL
        text: "`{name}`, from `{call}`, leaks when the `{exit}` on line {line} leaves before its release."
        action: "Hold `{name}` in a tensor, a container or a smart pointer, so that every exit releases it."
      release-on-some-paths:
        status: FAIL
        text: "`{name}`, from `{call}`, is released on some paths only, and leaks on the others."
        action: "Hold `{name}` in a tensor, a container or a smart pointer, so that every path releases it."
      overwritten:
        status: FAIL
        text: "`{name}`, from `{call}`, leaks when line {line} gives it a new value before its release."
        action: "Hold `{name}` in a tensor, a container or a smart pointer."
      released-by-hand:
        text: "`{name}` comes from `{call}` and is released by hand. An exception or a new early exit would leak it."
        action: "Hold `{name}` in a tensor, a container or a smart pointer."
      release-unknown:
        text: "could not verify: whether `{name}` is released. Its function includes or holds code that could not be followed."
        action: "Check by hand that every path releases `{name}`, or hold it in a smart pointer."
      never-destroyed:
        text: "`{name}` is created by `{call}` and never destroyed."
        action: "Destroy `{name}` when its work is done, or hold it in a type that does."
      pointer-into-temporary:
        status: FAIL
        effect: crash
        text: "the `{method}` of `{temporary}` is kept, but a copy made there is freed at the end of the statement."
        action: "Keep `{temporary}` in a variable for as long as the pointer is used."
      unbounded-container:
        text: "`{name}` lives as long as the process and gains tensors here, but nothing removes them."
        action: "Bound `{name}`, evict from it, or hold the tensors weakly."
      unbounded-cache:
        text: "the cache of `{name}` has no size limit and keeps tensors alive for good."
        action: "Give the cache of `{name}` a `maxsize`."
      reference-cycle:
        text: "`{name}` holds a closure over its own object. The cycle keeps the object's tensors until the collector runs."
        action: "Make `{name}` a method, or let the closure hold a weak reference."
