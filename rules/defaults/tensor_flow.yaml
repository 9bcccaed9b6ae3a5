# What the tensor library's functions do with tensors. A name matches with or without its qualifiers,
# and may use the wildcards * and ?.
flow:
  tensors:
    # Functions and methods that allocate, and give the same values on each call.
    allocating: ["torch.empty*", "torch.zeros*", "torch.ones*", "torch.full*", torch.arange,
                 torch.eye, torch.tensor, "at::empty*", "at::zeros*", "at::ones*", "at::full*",
                 at::arange, at::eye, "torch::empty*", "torch::zeros*", "torch::ones*",
                 "torch::full*", torch::arange, "new_empty*", new_zeros, new_ones, new_full,
                 torch.linspace, at::linspace, "at::native::empty*", "at::detail::empty_*"]
    # Those of them that leave the elements unset.
    unfilled: ["*empty*"]
    # The library's own functions, which write to no argument unless their name says so.
    computing: ["torch.*", "at::*", "torch::*", "TORCH_*", "AT_*"]
    # The C++ namespaces whose functions are the operators of ATen.
    namespaces: [at, torch]
    # Library functions that may write to any tensor, and other objects' methods that only read.
    writing: ["*TensorIterator*", "*_stub", "*::native::*", "*::detail::*", "*_foreach_*_"]
    reading: ["add_*input"]
    # C++ functions of the library whose result is an existing tensor or existing memory.
    borrowing: [from_blob, "borrow*", "*value_or*", "get*", "maybe*", "*indices", _values, "view_as*"]
    # Functions and methods that look only at the shape and type of their first operand.
    imitating: ["*_like", "new_empty*", new_zeros, new_ones, new_full]
    # Members and functions that say something about a tensor without giving its elements.
    describing: [shape, size, sizes, "sym_*", stride, strides, dim, ndim, ndimension, numel,
                 nelement, nbytes, element_size, itemsize, dtype, scalar_type, type, device,
                 get_device, options, layout, "is_*", "has_*", defined, requires_grad,
                 storage_offset, suggest_memory_format, len, isinstance, empty, length]
    # Those that give plain numbers.
    extracting: [item, tolist, equal, allclose]
    to_scalar: [int, float, bool, str, range]
    # Methods whose result shares memory with the tensor, at least sometimes.
    viewing: ["view*", "reshape*", "expand*", flatten, unflatten, ravel, squeeze, unsqueeze, t, T, mT,
              transpose, permute, movedim, narrow, slice, select, as_strided, diagonal, unfold,
              detach, alias, data, "split*", chunk, unbind, real, imag, conj, contiguous, to,
              type_as, toType, float, half, bfloat16, double, long, int, cpu, cuda, "*_"]
    # Methods whose result may own new memory.
    copying: [contiguous, clone, to, toType, type_as, cpu, cuda, reshape, flatten, repeat, sum,
              cumsum, mul, add, sub, div, neg, abs, pin_memory, index_select, flip,
              expect_contiguous]
    # Methods that give a pointer into a tensor.
    pointing: [data_ptr, const_data_ptr, mutable_data_ptr]
    # Members that let the caller write to the elements.
    exposing: [data_ptr, data, "*accessor*", "*storage", "unsafe*"]
    # In-place methods after which a tensor may no longer be contiguous.
    restriding: [t_, transpose_, swapaxes_, swapdims_, as_strided_, set_, resize_, resize_as_]
    # Python members that only tensors have, and so show what a name holds.
    telltale: [detach, contiguous, is_contiguous, data_ptr, numel, unsqueeze, requires_grad, clone,
               element_size, copy_, cpu, cuda, grad, to, stride, "new_empty*", new_zeros, is_cuda]
    # Python functions that give tensors; and the exceptions.
    producing: ["torch.*"]
    not_producing: ["torch.*.*", "torch.is_*", "torch.get_*", "torch.*_shapes", "torch.*_type*",
                    torch.device, torch.Size, torch.Generator, torch.finfo, torch.iinfo,
                    torch.compile, torch.Stream, torch.Event, torch.numel, torch.load]
    producing_modules: ["torch.nn.functional.*", "torch.ops.*", torch.nn.Parameter, "torch.fft.*",
                        "torch.linalg.*"]
    # Annotations and parameter names that mean a tensor.
    annotations: ["*Tensor", Parameter]
    parameter_names: [tensor, tensors, "*_tensor", weight, bias]

    compacting: [contiguous]
    borrowing_contiguous: [expect_contiguous]
    cloning: [clone]
    keeping_layout: [detach]
    usual_format: [contiguous_format, Contiguous, LEGACY_CONTIGUOUS_MEMORY_FORMAT]
    # Python functions that pass their argument through `.contiguous()`.
    making_contiguous: [convert_to_contiguous_and_aligned]

  devices:
    # Spellings of the host and of the devices: strings, constants, and methods such as `.cpu()`.
    host: [cpu, kCPU, CPU]
    accelerators: [cuda, xpu, hip, mps, privateuseone, kCUDA, CUDA, kXPU, XPU, kHIP, kPrivateUse1,
                   PrivateUse1]
    # A variable, member or function with such a name holds a device.
    names: !regex '(?i)(device(_?(type|name|id|index))?|^dev|options|opts)_?$'
    # Such a name means the host.
    host_names: !regex '(?i)cpu|(?<!g)host|pinned'
    types: [Device]
    host_by_default: [TensorOptions]
    host_tests: [is_cpu]
    # Calls whose result is on the host unless they name a device.
    making_on_host: ["numpy.*", torch.from_numpy, torch.rand, torch.randn, torch.randint,
                     torch.randperm]
    members: [device]
    # What moves a tensor: to the device among its arguments, or into the receiver.
    converting: [to, type_as, toBackend]
    loading: [torch.tensor, torch.as_tensor, torch.asarray, at::tensor, torch::tensor, _to_copy,
              new_tensor]
    loading_beside: [new_tensor]
    copying_in: [copy_]
    # Calls that copy their second argument to their first, and the constants for their direction.
    copying_memory: ["*Memcpy", "*MemcpyAsync"]
    to_host: ["*DeviceToHost"]
    to_device: ["*HostToDevice"]
    # Functions that apply a function to each element of their other argument.
    mapping: [map, "tree_map*"]
    leaving_torch: [numpy]

  caches:
    # Python containers that grow without limit; a queue does unless it has a length.
    containers: [dict, list, set, defaultdict, OrderedDict]
    queues: [deque]
    keyed_stores: [setdefault]
    growing: [append, appendleft, add, extend, insert, update]
    evicting: [pop, popitem, popleft, clear, remove, discard]
    # A key with such a name has only a few values, so it bounds the container.
    bounded_keys: !regex '(?i)(^|[._])(dev|device|dtype|rank|stream)(_?(id|idx|index|type|key|str)|[.](index|type))?(:.*)?$'
    unbounded_decorators: [cache]
    sized_decorators: [lru_cache]
