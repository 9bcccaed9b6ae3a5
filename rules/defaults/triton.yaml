# The vocabulary with which Triton kernels and their wrappers are followed (A4 and D5). Functions go
# by the last part of their name, and `*` is a wildcard.
triton:
  # A file that holds none of these is not looked at.
  markers: [triton, "]("]
  # Past these budgets a wrapper is reported as "could not verify".
  steps_per_wrapper: 200000
  steps_per_file: 2000000
  # Packages whose functions are never looked for in the tree.
  libraries: [torch, triton, math, builtins, logging, functools, numpy]

  # Launches that are not written `kernel[grid](...)`: `kernel.run(..., grid=)`, and calls that give
  # their kernel back.
  launch_methods: [run]
  kernel_wrappers: [wrap_triton, capture_triton]

  # Decorators
  kernel_decorators: [jit, triton_jit]
  tuning_decorators: ["*autotune*", "*heuristics*", "*tuner*"]
  # These leave a wrapper's inputs as they are.
  plain_decorators: [staticmethod, classmethod, wraps, "*custom_fwd", "*custom_bwd"]
  # Decorators that turn a function of values into a kernel that loads and stores them.
  elementwise:
    decorators: [pointwise_dynamic]
    tensor_flags: is_tensor
    gives_bool: ALWAYS_BOOL
  autograd:
    bases: [Function]
    apply: [apply]
    forward: forward
    backward: backward
    save: [save_for_backward]
    saved: saved_tensors

  # Which inputs may be of half precision: all that the wrapper does not refuse, promote or use as
  # indices, except for these.
  integer_inputs: ["*index*", "*indices*", "*idx*", "*_id", "*_ids", ids, "*_len", "*_lens", "*lengths*",
                   "*seqlen*", "*offsets*", "*count", "*counts", "*mask", "*_table", "*_tables",
                   "*_mapping", "*positions", labels, repeats, condition, cond]
  float32_inputs: ["*mean", "*mean_ptr", "*rstd*", "*inv_std*", "*invstd*", "*inv_rms*", "*lse*",
                   "*logsumexp*", "running_*", "*_norm", norm, scale, "*_scale", "*_scales",
                   total_weight, "alibi*"]
  # Wrappers of operators that ATen does not define for half precision.
  operators_without_half: [polar, "*bitwise_*", gcd, "gcd_*", lcm, "lcm_*",
                           "*left_shift*", "*right_shift*", quantile, nanquantile,
                           "*lshift*", "*rshift*"]
  # Calls whose arguments are the only dtypes that a decorated wrapper gets, and keywords of a
  # decorator that take such a call, a list of dtypes, or a function that tests the arguments.
  dtype_limiters: ["*supported_dtypes", "*allowed_dtypes"]
  dtype_limit_keywords: [precheck, "*dtypes"]
  # Whether `x * scale` is a promotion when `scale` is a float passed at run time, as in Triton.
  float_arguments_promote: true
  # Reductions whose result is float32 for half-precision input, as in Triton.
  promoting_reductions: [max, min]
  # Functions that raise unless their first argument holds.
  assertions: ["_check", "_check_*", _assert]

  # What loses accuracy in half precision
  math: ["exp*", "log*", "*sqrt*", "*cbrt", sin, cos, tan, sinh, cosh, tanh, "asin*", "acos*", "atan*",
         sinpi, cospi, "erf*", "pow*", sigmoid, softmax, gelu, silu, "*gamma", "*hypot", fma, "fma_*",
         floor, ceil, trunc, round, rint, nearbyint, "fast_*", "rcp*", "cyl_bessel_*", "normcdf*",
         j0, j1, y0, y1, ldexp]
  divisions: [fdiv, "div_*"]
  sums: [sum, cumsum, cumprod, atomic_add, atomic_mul]

  # The rest of the kernel language
  language:
    loads: [load]
    stores: [store]
    atomics: ["atomic_*"]
    casts: [to, cast]
    ranges: [arange]
    program_ids: [program_id]
    program_counts: [num_programs]
    block_pointers: [make_block_ptr]
    blocks: [zeros, full, zeros_like, empty]
    selections: [where]
    operators: !open {add: "+", sub: "-", mul: "*"}
    # Exact in any precision.
    extrema: [min, max, minimum, maximum, clamp, abs, fabs, fmin, fmax, copysign, fmod, nextafter,
              join, cat, interleave]
    moves: [reshape, view, trans, permute, broadcast_to, broadcast, expand_dims, ravel, flip, sort,
            split, gather, advance, masked_select]
    exact_results: [argmax, argmin, "isnan*", "isinf*", "finite*", "isfinite*", signbit, "*_print",
                    debug_barrier, "randint*", "philox*", histogram, xor_sum, "logical_*"]
    wide_results: [dot, dot_scaled, rand, randn, "rand*4x", uint_to_uniform_float]
    reductions: [reduce, associative_scan]
    assertions: [static_assert, device_assert]
  # A range with a length of such a name is a block, whatever it is added to.
  block_names: ["*BLOCK*", "*TILE*", "*block_size*"]

  # Sizes and dtypes, in wrappers and kernels
  ceiling_divisions: [cdiv, ceil_div, ceildiv]
  powers_of_two: [next_power_of_2]
  ranges: [range, static_range]
  hints: [constexpr, multiple_of, max_contiguous, max_constancy]
  dtype_attributes: [dtype, type, element_ty, scalar]
  same_data_attributes: [T, mT, data, value, values]
  # Parts of complex tensors, which are not taken to be of half precision.
  complex_parts: [real, imag, view_as_real]
  # The dtypes for which each test holds.
  dtype_tests: !open
    is_floating_point: &floats [float16, bfloat16, float32, float64, float8]
    is_floating: *floats
    is_standard_floating: *floats
    is_fp16: [float16]
    is_bf16: [bfloat16]
    is_fp32: [float32]
    is_fp64: [float64]
    is_fp8: [float8]
    is_complex: [complex]
    is_bool: [bool]
    is_int1: [bool]
    is_int8: [int8]
    is_uint8: [uint8]
    is_int16: [int16]
    is_int32: [int32]
    is_int64: [int64]
    is_uint16: [int16]
    is_uint32: [int32]
    is_uint64: [int64]
    is_int: &integers [int8, uint8, int16, int32, int64, bool]
    is_int_signed: *integers
    is_int_unsigned: *integers
  # What each property is for half precision.
  half_widths: !open {primitive_bitwidth: 16, itemsize: 2, element_size: 2}

  # Tensors, in wrappers. Other functions of these modules keep the dtype of their operands.
  tensor_functions: ["torch.*", "einops.*"]
  element_counts: [numel, nelement, prod]
  size_queries: [size, shape]
  stride_queries: [stride, is_contiguous]
  scalar_queries: [dim, ndimension, item, tolist, data_ptr, is_tensor, finfo, iinfo, device]
  allocations: [empty, zeros, ones, full, rand, randn, empty_strided, tensor, scalar_tensor, eye]
  dense_copies: ["*_like", clone]
  makes_contiguous: [contiguous, ensure_contiguous]
  conversions: [to, type, type_as]
  device_names: ["*dev*", "*DEV*"]
  integer_results: [arange, randint, randperm, "arg*", nonzero, bincount, searchsorted, bucketize,
                    eq, ne, lt, le, gt, ge, "logical_*", isnan, isinf, isfinite, any, all]
  values_and_indices: [sort, topk, max, min, kthvalue, median]
  broadcasts: [broadcast_tensors]
  type_promotions: [promote_types, result_type]
