# How vector code is written in C++.
vectors:
  # A file that holds none of these has no vector loop and no pair of lambdas.
  markers: [Vectorized, Vec256, loadu, "::load", "store(", "storeu(", "_vec("]
  # Templates whose first argument is the element type.
  types: [Vectorized, VectorizedN, Vec256]
  # Their members that give the number of lanes, and calls that choose one for each step.
  widths: [size, kSize, length, lanes]
  lane_counts: [vsetvl, "vsetvl_*", "__riscv_vsetvl*"]
  loads: [loadu, load]
  # Methods that take the address, or functions that take the address and then the vector.
  stores: [store, storeu, _store]
  broadcasts: [splat, broadcast]
  # Calls that change the element type: to float, or to their template argument.
  widenings: [convert_bfloat16_float, convert_half_float, convert_to_float]
  conversions: [convert, "convert_from_float*", "convert_float_*"]
  # Methods that apply a scalar function to each lane.
  maps: [map]
  # Class templates that serve as local arrays, and methods that give the data of a tensor.
  arrays: [std::array]
  data_pointers: [data_ptr, const_data_ptr, mutable_data_ptr]
  # Calls that combine the lanes of their last argument.
  reductions: ["reduce_*", "vec_reduce_*", "horizontal_*", hsum, hmax, hmin, sum]
  # Calls in a loop that compute nothing.
  without_effect: ["*CHECK*", "*ASSERT*", assert, static_assert, "*prefetch*"]
  # Calls that only read a property, or make a value or a tensor with no padding. Any other call
  # that a length or a buffer passes through may round it to whole vectors.
  plain_calls: [numel, size, sizes, dim, stride, strides, options, scalar_type, "*dtype", device,
                defined, has_value, value, value_or, "is_*contiguous", to, toFloat, toDouble, toInt, toLong, item,
                contiguous, clone, expand, expand_as, view, reshape, flatten, empty, zeros, "*_like",
                "resize_*", maybe_wrap_dim, irange, min, max, lowest, infinity, epsilon, quiet_NaN,
                __syncthreads]
  # Files whose helpers may be called from elsewhere, and the files in which such calls are sought.
  headers: ["*.h", "*.hpp", "*.cuh"]
  callers: ["*.cpp", "*.cc", "*.cu", "*.h", "*.hpp", "*.cuh"]
  # Calls that run their last argument on parts of the range that their first two give.
  range_loops: [parallel_for]
  # Library functions that are given the data, but are no vector path for it.
  scalar_helpers: ["std::*", memset, memcpy, "*Memset*", "*Memcpy*", "*Malloc*", "*Free", "isIter*"]
  # The types that stand for all operands of an element-wise kernel.
  iterators: [TensorIterator, TensorIteratorBase]
  # Names that convert when called, although the file does not declare them.
  element_types: [scalar_t, index_t, Half, BFloat16, half, opmath_t, acc_t, accscalar_t, "int*_t",
                  "uint*_t", size_t]
  # These count as float, being at least as wide.
  accumulation_types: [opmath_type, acc_type, vec_scalar_t, opmath_t, acc_t, accscalar_t, math_t,
                       compute_t, "acc*_t", AccT, T_ACC]
  # Traits that hold for the half types, and not for float.
  narrow_type_tests: ["is_reduced_floating_point*", "is_reduced_floating_point::value"]
  integer_types: [size_t, ptrdiff_t, index_t, "unsigned*", "signed*", long long, long int, char]
  # Functions by their meaning, each with its other spellings.
  functions: !open
    exp: [expf, fast_exp, exp_u20, fexp_u20, __expf]
    exp2: [exp2f]
    expm1: [expm1f]
    log: [logf, fast_log, __logf]
    log2: [log2f]
    log10: [log10f]
    log1p: [log1pf]
    sqrt: [sqrtf, fast_sqrt]
    rsqrt: [rsqrtf, fast_rsqrt]
    reciprocal: [fast_reciprocal]
    sin: [sinf, fast_sin]
    cos: [cosf, fast_cos]
    tan: [tanf]
    asin: [asinf]
    acos: [acosf]
    atan: [atanf]
    sinh: [sinhf]
    cosh: [coshf]
    tanh: [tanhf, fast_tanh]
    erf: [erff, fast_erf]
    erfc: [erfcf]
    erfinv: [erfinvf]
    asinh: [asinhf]
    acosh: [acoshf]
    atanh: [atanhf]
    atan2: [atan2f]
    cbrt: [cbrtf]
    hypot: [hypotf]
    fmod: [fmodf]
    lgamma: [lgammaf]
    tgamma: [tgammaf]
    sigmoid: [fast_sigmoid]
    silu: [fast_silu]
    pow: [powf, fast_pow]
    abs: [fabs, fabsf]
    floor: [floorf]
    ceil: [ceilf]
    trunc: [truncf]
    round: [roundf, nearbyint, nearbyintf, rint]
    max: [maximum, fmax, fmaxf, clamp_min]
    min: [minimum, fmin, fminf, clamp_max]
    clamp: []
    relu: []
    add: [plus]
    sub: [minus]
    mul: [multiplies]
    div: [divides]
    neg: [negate]
    fmadd: [fma, fmaf]
    fmsub: []
    blendv: []
    where: []
    eq: []
    ne: []
    gt: []
    ge: []
    lt: []
    le: []
  # The same function in other words: C++ expressions over its operands a, b and c.
  expansions: !open
    add: ["a + b"]
    sub: ["a - b"]
    mul: ["a * b"]
    div: ["a / b"]
    neg: ["-a"]
    fmadd: ["a * b + c"]
    fmsub: ["a * b - c"]
    blendv: ["c ? b : a"]
    where: ["a ? b : c"]
    eq: ["a == b"]
    ne: ["a != b"]
    gt: ["a > b"]
    ge: ["a >= b"]
    lt: ["a < b"]
    le: ["a <= b"]
    reciprocal: ["1 / a"]
    rsqrt: ["1 / sqrt(a)"]
    sigmoid: ["1 / (1 + exp(-a))"]
    silu: ["a / (1 + exp(-a))", "a * sigmoid(a)"]
    abs: ["a < 0 ? -a : a", "a >= 0 ? a : -a", "a > 0 ? a : -a", "max(a, -a)"]
    relu: ["max(a, 0)"]
    clamp: ["min(max(a, b), c)", "max(min(a, c), b)"]
  # These are nothing but their first expansion.
  arithmetic: [add, sub, mul, div, neg, fmadd, fmsub, blendv, where, eq, ne, gt, ge, lt, le]
  # Operations that change nothing when they are applied to their own result once more.
  repeatable: [max, min, clamp, relu, abs, floor, ceil, trunc, round, "&", "|", "&&", "||", "?:"]
  # The functions that vectors have, by meaning; operators, comparisons and ?: need no entry.
  methods: [neg, sigmoid, rsqrt, reciprocal, sin, cos, silu, pow, max, min, clamp, relu]
  # The dtypes that have a vector path.
  dtypes: [float32, float16, bfloat16, bool, int8, uint8, int16, int32]
  # Loops of the library, which take an iterator and a function of the elements.
  entries:
    scalar: []
    vector: []
    widest: []
    reduction: []
  # Other functions that run a vector loop, and intrinsics that load or store a vector.
  helpers: ["vec::map*", "vec::reduce_all", "vec::vec_reduce_all", "__riscv_vl*", "__riscv_vs*"]
