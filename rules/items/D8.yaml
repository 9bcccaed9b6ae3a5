items:
  D8:
    title: Move semantics
    section: D
    mode: advisory
    checks: [misused_move, missing_move, unfollowed_function]
    why: >-
      `std::move` of a const value silently copies, `return std::move(local)` prevents copy elision,
      and a moved value is empty. Where a heavy value is stored and never needed again, a missing move
      costs a copy.
    bad: |
      at::Tensor out = at::empty_like(self);
      return std::move(out);
    good: |
      at::Tensor out = at::empty_like(self);
      return out;
    messages:
      move-from-const:
        status: FAIL
        text: "`{name}` is const, so `std::move({name})` copies it."
        action: "Drop the `std::move`, or make `{name}` a value that is not const."
      blocks-elision:
        status: FAIL
        text: "`return std::move({name})` prevents copy elision and adds a move."
        action: "Write `return {name};`."
      use-after-move:
        status: FAIL
        effect: wrong-output
        text: "`{name}` is moved here and used again on line {line}, when it may be empty."
        action: "Copy `{name}` instead, or move it only at its last use."
      moved-each-turn:
        status: FAIL
        effect: wrong-output
        text: "`{name}` is moved in a loop that it outlives, so later turns get an empty value."
        action: "Copy `{name}` instead, or give it a new value on each turn."
      copied-into-member:
        text: "`{name}` is taken by value and then copied again into a member."
        action: "Store `std::move({name})`."
      copied-at-last-use:
        text: "`{name}` is copied into a container and never used again."
        action: "Store `std::move({name})`."
