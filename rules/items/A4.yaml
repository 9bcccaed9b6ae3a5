items:
  A4:
    title: Computation correctness in the kernel
    section: A
    mode: blocking
    checks: [triton_precision, triton_edge_cases, strided_data_pointer]
    why: >-
      float16 and bfloat16 keep two or three decimal digits, so a kernel must promote what it loads
      to float32 before a math function, a division, a sum, or two arithmetic steps in a row. Moves,
      comparisons, min and max, one lone `+ - *`, `tl.dot` and index arithmetic need no promotion,
      nor do inputs that the wrapper promotes or refuses. A kernel must also cope with empty inputs,
      single elements, a last block that is not full, and (in C++) inputs that are not contiguous.
      The words by which kernels are read are under `triton`.
    bad: |
      x = tl.load(src + offsets)
      tl.store(dst + offsets, tl.exp(x))
    good: |
      x = tl.load(src + offsets, mask=offsets < n).to(tl.float32)
      tl.store(dst + offsets, tl.exp(x), mask=offsets < n)
    settings:
      # Whether a wrapper must avoid launching its kernel for an empty input.
      wrappers_need_empty_guard: true
      # Whether a wrapper must make an input contiguous that its kernel reads as one flat row.
      wrappers_need_contiguous: false
      # The C++ rule. Names may use the wildcard *.
      data_pointer:
        # Methods that give the address of an input's data.
        methods: [data_ptr, const_data_ptr, mutable_data_ptr]
        # Parameters with these names are outputs, as are references that are not const.
        outputs: [out, "out_*", "*_out", "output*", "*_output_", "result*", dst, "dst_*", "grad_input*",
                  "*workspace*", "*buffer*"]
        # So are parameters on which one of these is called.
        writing_methods: [mutable_data_ptr, zero_, fill_, copy_]
        # These are inputs even if they are written.
        in_place_inputs: [self]
        # Parameters with these names hold a single element, or are said to be contiguous.
        scalars: [lr, grad_scale, found_inf, growth_tracker, inv_scale, scale_ub, "*_scalar", "*seed",
                  "philox_*", total_weight, "*_on", "*_enabled", "*_contig", "*_contiguous"]
        # Macros that register a kernel whose callers, in PyTorch, prepare its inputs.
        prepared_by: ["REGISTER_*DISPATCH"]
        # The callers of a helper are followed beyond its folder if no more files than this name it.
        most_caller_files: 12
        # Calls that take a user's tensor off the interpreter's stack or out of a Python object.
        unpackers: ["toTensor*", toOptional, THPVariable_Unpack]
        # Types that hold input tensors without naming them.
        tensor_lists: [TensorList, ITensorListRef]
        # Methods and functions whose result may have the strides of their first operand, or worse.
        views: [value, at, front, back, detach, alias, t, transpose, permute, squeeze, unsqueeze,
                narrow, slice, select, expand, expand_as, to, toType, clone, value_or,
                borrow_from_optional_tensor, move]
        # Methods, functions and macros by which code shows that it minds the layout.
        layout_checks: ["*contiguous*", "*CONTIGUOUS*", "*Contiguous*", "*stride*", "*Stride*",
                        "CHECK_INPUT*", "is_non_overlapping*", "*TensorInfo*", "*accessor*",
                        suggest_memory_format, "resize_*", "*storage*", "can_use_fast_route"]
        # Of those, the ones that leave their object as it was.
        makes_contiguous: [contiguous, expect_contiguous]
        # Tests that, when asserted by a function that is given the input, clear it for the caller too.
        contiguity_tests: [is_contiguous, "*CONTIGUOUS*", "CHECK_INPUT*"]
        # Helpers whose definition is looked for in included headers, in case it has such a check.
        check_helpers: ["*check*", "*Check*", "*CHECK*", "*ASSERT*", "*assert*", "*require*",
                        "*validate*", "*verify*", "TENSOR*"]
        element_counts: [numel]
        ranks: [dim, ndimension]
        # Calls that look at an address and not at the data.
        address_only_calls: ["*align*", "*Align*", "can_vectorize*", "*printf", "*_CHECK", "*ASSERT*"]
    messages:
      half-math:
        status: FAIL
        text: "`{subject}`, loaded on line {source}, can be float16 or bfloat16 and reaches `{detail}` without promotion to float32."
        action: &promote "Promote `{subject}` with `.to(tl.float32)` where it is loaded, on line {source}."
      half-division:
        status: FAIL
        text: "`{subject}`, loaded on line {source}, can be float16 or bfloat16 and is in a division without promotion to float32."
        action: *promote
      half-sum:
        status: FAIL
        text: "`{subject}`, loaded on line {source}, can be float16 or bfloat16 and is accumulated by `{detail}` in that precision, so rounding errors add up."
        action: "Accumulate in float32: promote `{subject}` with `.to(tl.float32)` on line {source}, and give any accumulator that dtype."
      half-chain:
        status: FAIL
        text: "`{subject}`, loaded on line {source}, can be float16 or bfloat16 and goes through two arithmetic steps without promotion to float32, rounding at each."
        action: *promote
      rewritten-in-half:
        minor: true
        text: "`{detail}` gets `{subject}` (line {source}) without promotion to float32, as it did in this kernel before the change."
        action: *promote
      unknown-dtype:
        text: "could not verify: `{subject}`, loaded on line {source}, reaches `{detail}` without promotion, and its tensor could not be traced to a known dtype."
        action: &promote-if-half "If `{subject}` can be float16 or bfloat16, promote it with `.to(tl.float32)` on line {source}."
      partly-promoted:
        text: "could not verify: `{subject}`, loaded on line {source}, reaches `{detail}` and is float32 on some paths only."
        action: *promote-if-half
      unknown-call:
        text: "could not verify: `{subject}`, loaded on line {source}, goes to `{detail}` without promotion, and that function is not known."
        action: "Promote `{subject}` with `.to(tl.float32)`, or list `{detail}` under `triton` in the rules."
      not-followed:
        text: "could not verify: `{subject}` has a statement that could not be parsed, or is too long to follow (`triton.steps_per_wrapper`)."
        action: "Check by hand that the kernels of `{subject}` promote half precision."
      unmasked-load:
        text: "the load from `{subject}` has no mask, so a last block that is not full reads past the end."
        action: "Pass a `mask` to the load from `{subject}`."
        effect: wrong-output
      unmasked-store:
        text: "the store to `{subject}` has no mask, so a last block that is not full writes past the end."
        action: "Pass a `mask` to the store to `{subject}`."
        effect: wrong-output
      no-empty-guard:
        text: "`{subject}` is launched with no guard for an empty input."
        action: "Return before launching `{subject}` when the input has no elements."
      zero-divisor:
        text: "the divisor `{subject}` is zero for a single element."
        action: "Handle a single element before dividing by `{subject}`."
      strided-input:
        text: "`{detail}` reads `{subject}` as one flat row, but the wrapper neither makes it contiguous nor passes its strides."
        action: "Pass `{subject}.contiguous()` to `{detail}`."
        effect: wrong-output
      strided-data-pointer:
        text: "`{pointer}` is taken although `{input}` was not made contiguous, checked for it, or passed with its strides; a transposed or sliced input is misread."
        action: "Take the pointer from a variable that holds `{input}.contiguous()`, or check `is_contiguous()`."
    evidence:
      promotes: "`{kernel}` does no lossy arithmetic in half precision"
      contiguous-inputs: "`{file}` takes no new data pointer of a strided input"
