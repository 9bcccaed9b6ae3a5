items:
  D3:
    title: Allocation in a hot path
    section: D
    mode: advisory
    checks: [allocation_in_loop, unfollowed_function]
    why: >-
      A scratch tensor whose size does not depend on the loop, and that no turn keeps, can be
      allocated once before the loop. The allocating calls are listed in `flow.tensors.allocating`.
    bad: |
      for chunk in chunks:
          scratch = torch.empty(WIDTH, device=device)
          reduce_into(out, chunk, scratch)
    good: |
      scratch = torch.empty(WIDTH, device=device)
      for chunk in chunks:
          reduce_into(out, chunk, scratch)
    messages:
      allocated-each-turn:
        text: "`{call}` allocates the same tensor on every turn of the loop on line {line}, and none is kept."
        action: "Move the `{call}` above the loop on line {line}."
      filled-each-turn:
        text: "`{call}` allocates and fills the same tensor on every turn of the loop on line {line}, and none is kept."
        action: "Move the `{call}` above the loop on line {line}; if a turn writes to it, refill it in place."
