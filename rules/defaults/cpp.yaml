# What C++ library types are, and what library calls return. A name matches with or without its
# qualifiers, and may use the wildcards * and ?.
cpp:
  types:
    tensor: [Tensor, TensorBase, DenseTensor, autograd::Variable]
    tensor_holder: [TensorIterator, TensorIteratorBase, at::Storage, c10::Storage]
    string: [string, wstring, basic_string]
    sequence: [vector, deque, list, forward_list, valarray, SmallVector, small_vector, set, multiset,
               unordered_set, unordered_multiset, flat_hash_set, queue, stack, priority_queue,
               host_vector, device_vector, variable_list]
    mapping: [map, multimap, unordered_map, unordered_multimap, flat_hash_map]
    optional: [optional]
    smart_pointer: [shared_ptr, unique_ptr, weak_ptr, intrusive_ptr, weak_intrusive_ptr, MaybeOwned]
    # Light types whose elements are their first template argument.
    view: [array, span, ArrayRef, initializer_list, IListRef]
    fixed_array: [array, detail::Array]
    tuple: [tuple, pair]
    callable: [function, move_only_function, packaged_task]
    # Types whose variables start with no value. By convention `*_t` is a number or a C struct.
    trivial: [bool, char, short, int, long, float, double, "signed*", "unsigned*", "long *",
              "short *", "*_t", dim3, cudaDeviceProp]
    # Names that the lists above would take for something they are not.
    unrelated: ["sycl::*", "cute::*", "tensorpipe::*",
                "cutlass::*", "Eigen::*", "py::*", "pybind11::*", "mpl::*", "mp11::*"]

  # Bytes, for the types whose size is not four.
  sizes: !open
    "1": [bool, char, signed char, unsigned char, int8_t, uint8_t]
    "2": [short, unsigned short, int16_t, uint16_t, Half, BFloat16, half, float16, bfloat16]
    "8": [double, long, long long, unsigned long, unsigned long long, int64_t, uint64_t, size_t,
          ssize_t, ptrdiff_t, intptr_t, uintptr_t]
    "16": [IntArrayRef, ArrayRef, TensorList, string_view, span]
    "32": [Scalar]

  # The element type of ranges that do not spell it.
  elements: !open
    at::Tensor: [TensorList, ITensorListRef, variable_list]
    int64_t: [IntArrayRef, DimVector, DDim]
    char: [string, string_view]

  # Each result type with the functions that give it; the first match decides. `T` is the call's
  # first template argument. ATen's schemas answer for what is not listed.
  functions: !open
    std::shared_ptr: [make_shared, allocate_shared, "std::*_pointer_cast"]
    std::unique_ptr: [make_unique]
    c10::intrusive_ptr: [make_intrusive]
    std::string: [std::to_string, c10::str, fmt::format]
    int64_t: [multiply_integers, phi::product, common::product]
    at::Tensor: ["at::empty*", "at::zeros*", "at::ones*", "at::full*", "at::rand*", "at::*_like",
                 "torch::empty*", "torch::zeros*", "torch::ones*", "torch::full*", "torch::rand*",
                 at::tensor, at::from_blob, torch::tensor, torch::from_blob, "at::detail::empty_*",
                 wrapped_scalar_tensor]

  # The same for the methods of a tensor.
  tensor_methods: !open
    at::Tensor: [to, toType, cpu, cuda, "view*", "reshape*", "expand*", "new_*", index, grad]
    at::Tensor &: ["*_"]
    c10::MaybeOwned: [expect_contiguous]
    T *: [data_ptr, const_data_ptr, mutable_data_ptr, data, mutable_data]
    T: [item]
    int64_t: [size, stride, numel, dim, ndimension, storage_offset, element_size]
    size_t: [nbytes, itemsize]
    bool: ["is_*", "has_*", defined, requires_grad]
    at::IntArrayRef: [sizes, strides]
    at::ScalarType: [scalar_type]
    at::Device: [device]
    at::TensorOptions: [options]

  tensor_holder_methods: !open
    at::Tensor &: [input, output, tensor, "*_base"]
    T *: [data_ptr]
    int64_t: [numel]

  # And for methods whose name alone tells, whatever the object.
  methods: !open
    at::Tensor: [contiguous, unsqueeze, "new_empty*", new_zeros]
    std::vector: [vec]
    std::string: [str, substr]
    std::shared_ptr: [shared_from_this]
    T *: [data_ptr, const_data_ptr, mutable_data_ptr]
    int64_t: [numel]
    char *: [c_str]

  # Methods of containers, optionals and smart pointers.
  element_methods: [at, front, back, top, value]
  element_copy_methods: [value_or]
  element_pointer_methods: [data, get]
  size_methods: [size, length, capacity]
  # Functions that give their argument back.
  identity_functions: [std::move, std::forward, std::as_const]
  # `LOG(severity)` that ends the process.
  fatal_severities: [FATAL]
