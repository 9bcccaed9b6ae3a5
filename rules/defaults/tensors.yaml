# What PyTorch's tensor functions do, as far as the test evaluator needs to know. Names are those
# of functions and methods alike, without the underscore of the in-place form.
tests:
  dtype_modules: [torch, numpy]
  # `torch.ops.NAMESPACE.NAME.OVERLOAD`
  overload_roots: [torch.ops]
  forward: forward
  applying_methods: [apply, forward]
  # Keywords that give an element-wise operator an input, rather than an option.
  operands: [input, other, weight, exponent, min, max]
  asking_for_indices: [return_indices, return_inverse, return_counts]
  parameter_lists: [parameters, named_parameters]
  # A function of the product whose result is not used writes to parameters with these names.
  output_parameters: ["out*", "*_out", "*_output", "dst*", "result*", "*cache"]
  tensor_properties: [T, mT, H, mH, data, shape, ndim, itemsize, real, imag]
  memory_formats:
    contiguous: [contiguous_format]
    channels_last: [channels_last, channels_last_3d]

  # Functions with a rule of their own. Any other computes a new tensor from its inputs.
  tensors:
    from_sizes: [rand, randn, zeros, ones, empty, new_zeros, new_ones, new_empty, randperm,
                 make_tensor, random_sample, standard_normal]
    from_last_sizes: [randint, integers, normal, uniform]
    filled: [full, new_full]
    from_data: [tensor, as_tensor, from_numpy, array, asarray, scalar_tensor]
    legacy: [Tensor, FloatTensor, HalfTensor, BFloat16Tensor, DoubleTensor, IntTensor, LongTensor,
             BoolTensor, ByteTensor]
    from_range: [arange]
    from_steps: [linspace, logspace]
    square: [eye]
    from_strides: [empty_strided, new_empty_strided]
    like: [rand_like, randn_like, randint_like, zeros_like, ones_like, empty_like, full_like]
    convert: [to, type, astype, _to_copy]
    convert_like: [type_as]
    to_host: [numpy, tolist]
    to_number: [item]
    clone: [clone]
    contiguous: [contiguous, ascontiguousarray]
    detach: [detach, data]
    same: [pin_memory, share_memory, retain_grad, record_stream]
    hook: [register_hook]
    require_gradient: [requires_grad]
    backward: [backward]
    copy_into: [copy]
    transpose: [transpose, swapaxes, swapdims, mT, mH, adjoint]
    reverse_axes: [t, T, H]
    permute: [permute]
    move_axis: [movedim, moveaxis]
    expand: [expand, expand_as, broadcast_to]
    broadcast: [broadcast_tensors]
    reshape: [reshape, reshape_as, resize, resize_as]
    view: [view, view_as]
    flatten: [flatten, ravel]
    squeeze: [squeeze]
    unsqueeze: [unsqueeze, expand_dims]
    narrow: [narrow]
    select: [select]
    split: [split, chunk, tensor_split, split_with_sizes]
    unbind: [unbind]
    restride: [as_strided]
    spread: [real, imag, noncontiguous_like]
    gapped_view: [diagonal, unfold]
    sizes: [size, shape]
    rank: [dim, ndim, ndimension]
    count: [numel, nelement]
    item_size: [element_size, itemsize]
    is_float: [is_floating_point]
    is_complex: [is_complex]
    is_contiguous: [is_contiguous]
    query: [stride, data_ptr, storage_offset, storage, untyped_storage, get_device, is_pinned,
            is_conj, is_neg, result_type]

  traits:
    gives_bool: [eq, ne, lt, le, gt, ge, greater, greater_equal, less, less_equal, not_equal, isnan,
                 isinf, isfinite, isposinf, isneginf, isreal, isin, signbit, "logical_*", all, any,
                 isclose, allclose, equal]
    gives_index: [argmax, argmin, argsort, argwhere, nonzero, count_nonzero, bucketize, searchsorted,
                  bincount, multinomial, one_hot, randint, randperm, tril_indices, triu_indices,
                  integers, int_repr, matrix_rank]
    gives_quantized: ["quantize_per_*", "_make_per_*_quantized_tensor", "_empty_*_quantized"]
    # A float even for integer inputs.
    gives_float: [div, divide, true_divide, truediv, reciprocal, sqrt, rsqrt, "exp*", "log*", sin, cos,
                  tan, sinh, cosh, tanh, "asin*", "acos*", "atan*", "arc*", "erf*", sigmoid, lgamma,
                  digamma, mean, angle, hypot, xlogy, deg2rad, rad2deg]
    # Values and their indices.
    gives_pair: [max, min, median, mode, sort, topk, kthvalue, cummax, cummin, nanmedian, frexp,
                 native_dropout, "*_with_indices"]
    keeps_shape: ["*softmax", softmin, cumsum, cumprod, cummax, cummin, sort, argsort, flip, roll, tril,
                  triu, "*layer_norm", layernorm, "*group_norm", groupnorm, "*batch_norm", "batchnorm*",
                  rms_norm, rmsnorm, normalize, dropout, uniform, normal, random, bernoulli,
                  exponential, fill, zero, fill_diagonal, "scatter*", index_put, index_add, index_fill,
                  masked_fill, conj, "resolve_*", gelu, silu, relu, leakyrelu, softplus]
    reduces: [sum, nansum, mean, prod, max, min, amax, amin, argmax, argmin, median, mode, all, any,
              logsumexp, std, var, count_nonzero]
    # Their backward pass hands on an expanded gradient.
    sums: [sum]
    # Only the first size of the input is kept.
    keeps_batch: [linear, "conv?d", "conv_transpose?d", "convtranspose?d", "*pool?d", interpolate, upsample]
    joins: [cat, concat, concatenate]
    stacks: [stack]
    repeats: [repeat, tile]
    multiplies_matrices: [mm, bmm, matmul, addmm, baddbmm]
    # These only select, copy or fill, so exact results can be expected.
    moves_data: [cat, concat, concatenate, stack, hstack, vstack, dstack, flip, fliplr, flipud, roll,
                 rot90, repeat, repeat_interleave, tile, gather, take, take_along_dim, index,
                 index_select, index_put, index_copy, index_fill, masked_select, masked_fill,
                 masked_scatter, scatter, select_scatter, slice_scatter, diagonal_scatter, slice, where,
                 tril, triu, diag, diag_embed, pad, constant_pad_nd, "reflection_pad*",
                 "replication_pad*", embedding, fill, zero, fill_diagonal, pixel_shuffle,
                 pixel_unshuffle, unflatten, real, imag, "view_as_*", "resolve_*", "*_copy", sort, topk]
    is_random: [rand, randn, randint, randperm, rand_like, randn_like, randint_like, normal, uniform,
                random, bernoulli, exponential, multinomial, poisson, geometric, cauchy, log_normal,
                "*dropout", make_tensor, random_sample, standard_normal, integers]
    # Made to be written to, and those of them whose elements are not set.
    is_blank: ["*empty*", "*zeros*"]
    is_unset: ["*empty*"]
    # Their float results have been through eight bits or fewer, and are held to no finer baseline.
    quantizes: ["*quantize*", "*Quantize*", "*dequant*", "*fp8*", "*FP8*", "*int8*", "*int4*", "*fp4*"]
    # The steps of a comparison by hand: `(a - b).abs().max() < bound`, `(a == b).all()`.
    subtracts: [sub, subtract, dist, mse_loss, l1_loss, cosine_similarity]
    bounds: [lt, le, less, less_equal, eq]
    bounds_second: [gt, ge, greater, greater_equal]
    keeps_verdict: [all]

  # Methods and constructors that are named after a dtype.
  casts: !open
    float: float32
    half: float16
    bfloat16: bfloat16
    double: float64
    char: int8
    byte: uint8
    short: int16
    int: int32
    long: int64
    bool: bool
    cfloat: complex
    FloatTensor: float32
    HalfTensor: float16
    BFloat16Tensor: bfloat16
    DoubleTensor: float64
    IntTensor: int32
    LongTensor: int64
    BoolTensor: bool
    ByteTensor: uint8

  binary_operators: !open
    "+": add
    "-": sub
    "*": mul
    "/": div
    "//": floor_divide
    "%": remainder
    "**": pow
    "@": matmul
    "&": bitwise_and
    "|": bitwise_or
    "^": bitwise_xor
    "<<": bitwise_left_shift
    ">>": bitwise_right_shift
    "==": eq
    "!=": ne
    "<": lt
    "<=": le
    ">": gt
    ">=": ge
  unary_operators: !open
    "-": neg
    "~": bitwise_not

  # The operators behind syntax that does not name them.
  implied:
    move: _to_copy
    cast: to
    slice: slice
    gather: index
    scatter: index_put_
    assign: slice_scatter_

  # An operator is called by its own name in any case and with any underscores, also without these
  # beginnings and endings, and by the names under `synonyms` and `spellings`.
  dropped_prefixes: [native_, special_, linalg_, fft_, fused_]
  dropped_suffixes: [_forward, _with_indices, _impl, _stable, _legit, _interface, _dense, _data, _ex,
                     _out, _inplace, _helper, _functional]
  # `gelu_backward` runs in the backward pass of `gelu`.
  backward_mark: _backward
  # Names for one and the same operator.
  synonyms: !open
    abs: [absolute]
    acos: [arccos]
    acosh: [arccosh]
    asin: [arcsin]
    asinh: [arcsinh]
    atan: [arctan]
    atan2: [arctan2]
    atanh: [arctanh]
    cat: [concat, concatenate]
    clamp: [clip]
    digamma: [psi]
    div: [divide, true_divide]
    ge: [greater_equal]
    gt: [greater]
    igamma: [gammainc]
    igammac: [gammaincc]
    inv: [inverse]
    le: [less_equal]
    lgamma: [gammaln]
    lt: [less]
    movedim: [moveaxis]
    mul: [multiply]
    ne: [not_equal]
    neg: [negative]
    outer: [ger]
    sigmoid: [expit]
    sub: [subtract]
    transpose: [swapaxes, swapdims]
    trunc: [fix]
    vstack: [row_stack]
  # Other calls that run an operator. A key may be a pattern.
  spellings: !open
    add: [iadd, radd]
    addmm: [linear]
    batch_norm: [BatchNorm1d, BatchNorm2d, BatchNorm3d]
    "batch_norm_*update*": [batch_norm, BatchNorm1d, BatchNorm2d, BatchNorm3d]
    "batch_norm_legit*": [batch_norm, BatchNorm1d, BatchNorm2d, BatchNorm3d]
    binary_cross_entropy: [BCELoss]
    binary_cross_entropy_with_logits: [BCEWithLogitsLoss]
    bitwise_and: [and]
    bitwise_left_shift: [lshift]
    bitwise_not: [invert]
    bitwise_or: [or]
    bitwise_right_shift: [rshift]
    bitwise_xor: [xor]
    bmm: [matmul, einsum]
    cat: [stack, hstack, vstack]
    clamp_max: [clamp, clip]
    clamp_min: [clamp, clip]
    clone: [contiguous]
    col2im: [fold]
    constant_pad_nd: [pad, ConstantPad1d, ConstantPad2d, ConstantPad3d, ZeroPad2d]
    convolution: [conv1d, conv2d, conv3d, conv_transpose1d, conv_transpose2d, conv_transpose3d]
    convolution_overrideable: [convolution, conv1d, conv2d, conv3d, conv_transpose2d]
    copy: [_to_copy, to, contiguous]
    copy_from: [copy, _to_copy]
    copy_from_and_resize: [copy, _to_copy]
    cross_entropy_loss: [cross_entropy]
    div: [truediv]
    dot: [matmul]
    efficient_attention: [scaled_dot_product_attention]
    "embedding_bag_*": [embedding_bag]
    empty_strided: [empty_like, _to_copy]
    fft_c2c: [fft, ifft, fft2, ifft2, fftn, ifftn]
    fft_c2r: [irfft, irfft2, irfftn, istft]
    fft_r2c: [rfft, rfft2, rfftn, fft, stft]
    fill: [full, full_like, ones, ones_like]
    flash_attention: [scaled_dot_product_attention]
    floor_divide: [floordiv]
    "grid_sampler*": [grid_sample]
    hardtanh: [relu6]
    im2col: [unfold]
    index_put: [index_put_impl]
    instance_norm: [InstanceNorm1d, InstanceNorm2d, InstanceNorm3d]
    local_scalar_dense: [item]
    log_sigmoid: [logsigmoid]
    lshift: [bitwise_left_shift]
    matmul: [linear]
    maximum: [max]
    minimum: [min]
    mm: [matmul, linear]
    mul: [imul, rmul]
    multi_head_attention: [MultiheadAttention]
    mv: [matmul]
    nll_loss: [cross_entropy, CrossEntropyLoss]
    nll_loss2d: [nll_loss, cross_entropy, CrossEntropyLoss]
    nonzero: [argwhere]
    normal: [randn, randn_like]
    prelu_kernel: [prelu]
    random: [randint, randint_like]
    "re*_pad?d": [pad]
    remainder: [mod]
    reshape_alias: [reshape, flatten]
    rrelu_with_noise: [rrelu]
    rshift: [bitwise_right_shift]
    rsub: [sub]
    "scaled_dot_product_*": [scaled_dot_product_attention]
    sdp_choice: [scaled_dot_product_attention]
    sort: [argsort, msort]
    split_with_sizes: [split]
    thnn_fused_gru_cell: [GRU, GRUCell]
    thnn_fused_lstm_cell: [LSTM, LSTMCell]
    threshold: [relu]
    to: [_to_copy]
    to_copy: [to]
    uniform: [rand, rand_like]
    unique2: [unique]
    unique_dim: [unique]
    unique_dim_consecutive: [unique_consecutive]
    unsafe_index: [index]
    "upsample_*": [interpolate, Upsample]
    upsample_bicubic2d_aa: [upsample_bicubic2d]
    upsample_bilinear2d_aa: [upsample_bilinear2d]
    upsample_bilinear2d: [UpsamplingBilinear2d]
    upsample_nearest2d: [UpsamplingNearest2d]
    vector_norm: [norm]
    view: [reshape, flatten]
    zero: [zeros, zeros_like]
  # Calls that run one of several operators, by a mode and the rank of their input. Any other
  # mode or rank counts for all operators that `spellings` gives the call.
  choices:
    interpolate:
      keyword: mode
      position: 3
      default: nearest
      operators: &resampling !open
        nearest 3: upsample_nearest1d
        nearest 4: upsample_nearest2d
        nearest 5: upsample_nearest3d
        nearest-exact 3: upsample_nearest_exact1d
        nearest-exact 4: upsample_nearest_exact2d
        nearest-exact 5: upsample_nearest_exact3d
        linear 3: upsample_linear1d
        bilinear 4: upsample_bilinear2d
        bicubic 4: upsample_bicubic2d
        trilinear 5: upsample_trilinear3d
    upsample:
      keyword: mode
      position: 2
      default: nearest
      operators: *resampling
    pad:
      keyword: mode
      position: 2
      default: constant
      operators: !open
        constant: constant_pad_nd

  # PyTorch's lists of dtypes for tests. Arguments are added to the list.
  dtype_groups: !open
    floating_types: &floating [float32, float64]
    floating_types_and: *floating
    floating_types_and_half: [float32, float64, float16]
    floating_and_complex_types: &inexact [float32, float64, complex]
    floating_and_complex_types_and: *inexact
    complex_types: [complex]
    integral_types: &integral [uint8, int8, int16, int32, int64]
    integral_types_and: *integral
    all_types: &real [float32, float64, uint8, int8, int16, int32, int64]
    all_types_and: *real
    all_types_and_complex: &every [float32, float64, uint8, int8, int16, int32, int64, complex]
    all_types_and_complex_and: *every

  number_limits: !open
    float32: {bits: 32, eps: 1.1920929e-7, resolution: 1e-6}
    bfloat16: {bits: 16, eps: 0.0078125, resolution: 0.01}
    float16: {bits: 16, eps: 0.0009765625, resolution: 0.001}
    float64: {bits: 64, eps: 2.220446e-16, resolution: 1e-15}

  # What `assert_close` uses when it is given none.
  default_tolerances: !open
    float32: {rtol: 1.3e-6, atol: 1e-5}
    bfloat16: {rtol: 1.6e-2, atol: 1e-5}
    float16: {rtol: 1e-3, atol: 1e-5}
    float64: {rtol: 1e-7, atol: 1e-7}
