items:
  A5:
    title: Vector body and scalar tail agree
    section: A
    mode: blocking
    checks: [vector_tail]
    why: >-
      A kernel that takes whole vectors in one loop and the remaining elements in another has two
      implementations. If they differ, equal inputs give different outputs depending on their position,
      and only lengths that do not divide by the vector width show it. The scalar and vector lambdas of a
      loop entry are such a pair too.
    bad: |
      for (; i + Vec::size() <= n; i += Vec::size())
        (Vec::loadu(x + i) * Vec(inverse)).store(y + i);
      for (; i < n; ++i)
        y[i] = x[i] / total;
    good: |
      for (; i + Vec::size() <= n; i += Vec::size())
        (Vec::loadu(x + i) * Vec(inverse)).store(y + i);
      for (; i < n; ++i)
        y[i] = x[i] * inverse;
    settings:
      # Calls that take a scalar lambda and then vector ones.
      paired_lambdas: [cpu_kernel_vec, binary_kernel_reduce_vec]
    messages:
      precision-differs:
        status: FAIL
        effect: wrong-output
        text: "the precision differs: the vector path computes `{vector}` (line {vector_line}), the scalar path `{scalar}` (line {scalar_line})."
        action: "Compute lines {vector_line} and {scalar_line} in the same type, from operands rounded alike."
      constant-differs:
        status: FAIL
        effect: wrong-output
        text: "a constant differs: the vector path computes `{vector}` (line {vector_line}), the scalar path `{scalar}` (line {scalar_line})."
        action: "Use one named constant on lines {vector_line} and {scalar_line}."
      function-differs:
        status: FAIL
        effect: wrong-output
        text: "a function differs: the vector path computes `{vector}` (line {vector_line}), the scalar path `{scalar}` (line {scalar_line})."
        action: "Call the same function for lines {vector_line} and {scalar_line}."
      operand-differs:
        status: FAIL
        effect: wrong-output
        text: "an operand differs: the vector path computes `{vector}` (line {vector_line}), the scalar path `{scalar}` (line {scalar_line})."
        action: "Use the same operands, in the same roles, on lines {vector_line} and {scalar_line}."
      formula-differs:
        status: FAIL
        effect: wrong-output
        text: "the formula differs: the vector path computes `{vector}` (line {vector_line}), the scalar path `{scalar}` (line {scalar_line})."
        action: "Make line {scalar_line} compute `{vector}`, or change line {vector_line} to match it."
      left-out-of-tail:
        status: FAIL
        effect: wrong-output
        text: "the vector body computes `{vector}` into `{place}` (line {vector_line}), but the tail does not."
        action: "Compute `{place}` in the tail on line {scalar_line} too."
      left-out-of-body:
        status: FAIL
        effect: wrong-output
        text: "the tail computes `{scalar}` into `{place}` (line {scalar_line}), but the vector body does not."
        action: "Compute `{place}` in the vector loop on line {vector_line} too."
      place-differs:
        status: FAIL
        effect: wrong-output
        text: "the vector path (line {vector_line}) and the scalar path (line {scalar_line}) store `{vector}` at different offsets."
        action: "Address `{place}` in the same way on lines {vector_line} and {scalar_line}."
      no-tail:
        status: FAIL
        effect: wrong-output
        text: "the vector loop stops at the last whole vector, and nothing processes the remaining elements."
        action: "Add a scalar tail or a counted last step, or check that the length divides by the vector width."
      step-skips:
        status: FAIL
        effect: wrong-output
        text: "each step of the vector loop moves past more elements of `{place}` than its vectors take."
        action: "Give each vector of the step its own offset in `{place}`, or shorten the step."
      tail-takes-one:
        status: FAIL
        effect: wrong-output
        text: "only the first of the elements that the vector loop leaves is processed."
        action: "Make this statement a loop over all remaining elements."
      tail-never-runs:
        status: FAIL
        effect: wrong-output
        text: "the tail takes no step, also where the vector loop (line {vector_line}) leaves elements."
        action: "Run the tail from where the loop on line {vector_line} stops to the full length."
      tail-starts-late:
        status: FAIL
        effect: wrong-output
        text: "the tail starts past the element at which the vector loop (line {vector_line}) stops, so nothing processes that element."
        action: "Start the tail exactly where the loop on line {vector_line} stops."
      tail-starts-early:
        status: FAIL
        effect: wrong-output
        text: "the tail starts before the element at which the vector loop (line {vector_line}) stops, so some elements of `{place}` are processed twice."
        action: "Start the tail exactly where the loop on line {vector_line} stops."
      tail-out-of-step:
        status: FAIL
        effect: wrong-output
        text: "the tail does not go on through `{place}` element by element from where the vector loop (line {vector_line}) stops."
        action: "Address `{place}` in the tail from where the loop on line {vector_line} stops, one element for each step."
      tail-ends-late:
        status: WARN
        effect: wrong-output
        text: "the tail takes one element more than the length that bounds the vector loop (line {vector_line}), so it passes the end unless that bound is the last index."
        action: "End the tail and the loop on line {vector_line} at the same element."
      other-length:
        status: WARN
        text: "could not verify that the tail ends at the length that bounds the vector loop (line {vector_line})."
        action: "Bound the tail and the loop on line {vector_line} by the same length."
      ends-differ:
        status: FAIL
        effect: wrong-output
        text: "the tail ends before the vector loop (line {vector_line}) does: either it leaves out the last elements, or that loop passes the end."
        action: "Bound the tail and the loop on line {vector_line} by the same length."
      overrun:
        status: WARN
        text: "the vector loop leaves nothing to a tail, so its last step passes the end unless the length divides by the vector width. Nothing here checks that."
        action: "Stop at the last whole vector and add a tail, or check that the length divides by the vector width."
      needs-padding:
        status: WARN
        text: "could not verify that the buffers are padded: the last step takes a whole vector, also where fewer elements are left."
        action: "Give the last load and store a count, or check by hand that each buffer has room for a whole vector."
      remainder-unknown:
        status: WARN
        text: "could not verify what becomes of the elements that do not fill a vector: the loop has no tail, and it depends on `{code}` (line {code_line})."
        action: "Check by hand that the length divides by the vector width, or that other code takes the remaining elements."
      work-shared:
        status: WARN
        text: "could not verify the tail of the vector loop: the two do not match by themselves, but `{code}` (line {code_line}) may make up for that."
        action: "Check by hand that every element gets the same treatment, line {code_line} included."
      not-comparable:
        status: WARN
        text: "could not verify that `{vector}` (line {vector_line}) and `{scalar}` (line {scalar_line}) give the same result."
        action: "Compare lines {vector_line} and {scalar_line} by hand, or name the functions under `vectors.functions`."
      stored-elsewhere:
        status: WARN
        text: "could not verify the tail of the vector loop on line {vector_line}: the tail keeps a result in `{place}`, and that loop keeps it elsewhere."
        action: "Check by hand that both parts of `{place}` come together after line {scalar_line}."
      not-followed:
        status: WARN
        text: "could not verify the tail of the vector loop on line {vector_line}: what `{code}` does is not known."
        action: "Compare the loop on line {vector_line} with its tail by hand."
    evidence:
      tail-agrees: "the vector loop at `{place}` and its tail compute the same"
      needs-no-tail: "the vector loop at `{place}` needs no scalar tail"
      lambdas-agree: "the vector lambda at `{place}` computes the same as the scalar one"
