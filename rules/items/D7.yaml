items:
  D7:
    title: Lambda capture and passing
    section: D
    mode: advisory
    checks: [lambda_capture]
    why: >-
      A device lambda is copied to the device byte by byte, so it cannot use a reference, `this`, a
      host address or an object that owns memory. A host lambda must not outlive what it refers to,
      and need not copy what it only uses in place. The `device` and `lambdas` settings say which
      markers and calls mean what.
    bad: |
      launch<<<blocks, threads>>>([&] __device__ (int64_t i) { out[i] = input.size(0); });
    good: |
      const int64_t rows = input.size(0);
      launch<<<blocks, threads>>>([=] __device__ (int64_t i) { out[i] = rows; });
    settings:
      # A host lambda whose captures take more bytes than this is costly to copy.
      large_capture: 128
    messages:
      device-default-reference:
        status: FAIL
        effect: crash
        text: "this device lambda captures with `[&]`; the device cannot read the host's stack."
        action: "Capture by value: write `[=]`."
      device-reference:
        status: FAIL
        effect: crash
        text: "this device lambda captures `{name}` by reference; the device cannot read the host's stack."
        action: "Capture `{name}` by value."
      device-this:
        status: FAIL
        effect: crash
        text: "this device lambda captures `this` through `{name}`; the object is in host memory."
        action: "Copy the members that the lambda needs into locals, and capture those."
      device-address:
        status: FAIL
        effect: crash
        text: "`{name}` holds the address of the local `{local}`, which a device lambda cannot read."
        action: "Capture the value of `{local}`, or put it in device memory."
      device-owner:
        status: FAIL
        effect: crash
        text: "this device lambda copies `{name}`, and with it a `{type}` that is only valid on the host."
        action: "Take a device pointer or the numbers you need from `{name}` first, and capture those."
      dangling-returned:
        status: FAIL
        effect: crash
        text: "this lambda refers to the local `{name}` and is returned, so `{name}` is gone when it runs."
        action: "Capture `{name}` by value."
      dangling-kept:
        status: FAIL
        effect: crash
        text: "this lambda refers to the local `{name}` and is kept in `{holder}`, which outlives it."
        action: "Capture `{name}` by value."
      dangling-queued:
        status: FAIL
        effect: crash
        text: "this lambda refers to the local `{name}`, which may be gone when `{holder}` has it run."
        action: "Capture `{name}` by value, or wait for the work before leaving the block."
      copies-in-place:
        status: WARN
        text: "this host lambda runs in place, so `[=]` copies `{name}` for nothing."
        action: "Capture by reference: write `[&]`."
      copied-through-layers:
        status: WARN
        text: "this lambda holds `{name}` by value and is copied again on its way to `{function}`."
        action: "Take it as `F&&` and pass it on with `std::forward`, down to `{function}`."
      stored-without-move:
        status: WARN
        text: "this lambda holds `{name}` by value and is copied into `{holder}`."
        action: "Store it in `{holder}` with `std::move`."
      partly-shown:
        status: WARN
        text: "could not verify: the patch does not show the whole function around this lambda."
        action: "Run in the repository that the patch applies to."
    evidence:
      device-lambda: "the device lambda at {place} captures no reference, host address or type that owns memory"
      host-lambda: "the captures of the host lambda at {place} fit how it is used"
