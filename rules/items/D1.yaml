items:
  D1:
    title: Round trips through the CPU
    section: D
    mode: advisory
    checks: [host_round_trip, unfollowed_function]
    why: >-
      A copy to the CPU waits for all queued device work, and the copy back waits for the CPU. Compute
      on the device; where it cannot, say why in a comment. One-way copies, `.item()` and `.tolist()`
      are fine. Device names are under `flow.devices`.
    bad: |
      y = x.cpu().reshape(rows, -1).to(x.device)
    good: |
      y = x.reshape(rows, -1)
    settings:
      # A comment above the function explains a round trip if it uses one of these stems.
      explained_by: [cpu, host, device, hardware, firmware, driver, support, limit, fallback,
                     fall back, falls back, workaround, work around, cannot, "can't", lack, missing,
                     not implemented, unimplemented, unavailable, no kernel, round trip, round-trip,
                     numpy, 不支持, 主机, 设备, 限制, 回退, 硬件, 规避]
    messages:
      round-trip:
        status: FAIL
        text: "`{value}` goes to the CPU, and the result returns to the device on line {line}. No comment explains it."
        action: "Keep `{value}` on the device, or say in a comment why the host is needed."
      explained-round-trip:
        status: WARN
        minor: true
        text: "`{value}` goes to the CPU, and the result returns to the device on line {line}. A comment explains why."
        action: "Check that the reason for taking `{value}` through the CPU still holds."
