# What library functions and macros do to the flow of control and to their arguments. A name
# matches with or without its qualifiers, and may use the wildcards * and ?.
flow:
  # Macros that throw when their first argument is false.
  assertions: [TORCH_CHECK, TORCH_CHECK_INDEX, TORCH_CHECK_VALUE, TORCH_CHECK_TYPE,
               TORCH_CHECK_LINALG, TORCH_CHECK_NOT_IMPLEMENTED, TORCH_CHECK_MSG, STD_TORCH_CHECK,
               TORCH_INTERNAL_ASSERT, AT_ASSERT, AT_ASSERTM, AT_CHECK, CAFFE_ENFORCE]
  # Macros that throw on some other condition, those that always do, and what ends the process.
  may_throw: ["C10_*_CHECK", "AT_*_CHECK", "TORCH_*_CHECK", "TORCH_CHECK_WITH*", "CAFFE_ENFORCE_*"]
  always_throws: [AT_ERROR, AT_INDEX_ERROR, C10_THROW_ERROR, CAFFE_THROW, std::rethrow_exception]
  ends_process: [abort, exit, _exit, std::terminate, __builtin_unreachable]
  branch_hints: ["*LIKELY", likely, unlikely, __builtin_expect]
  # `M(...) { ... }` that repeats its block.
  loop_macros: ["*LOOP*", "*FOREACH*", "*FOR_EACH*"]
  # What runs a lambda before it returns: once, or any number of times.
  runs_once: ["*DISPATCH*", AT_WRAP, std::call_once, c10::call_once, std::invoke]
  runs_repeatedly: [parallel_for, parallel_reduce, "std::for_each*", std::transform, "std::*_of",
                    "std::*_if", "std::*sort", std::accumulate, std::generate]

  # Methods that put their arguments into the object, and others that change it.
  storing_methods: [push_back, emplace_back, push_front, emplace_front, push, emplace, insert,
                    insert_or_assign, try_emplace, append, appendleft, extend, setdefault, update,
                    put]
  modifying_methods: ["*_", "mutable_*", clear, reset, assign, resize, reserve, shrink_to_fit, erase,
                      pop, pop_back, pop_front, popleft, popitem, remove, discard, swap, merge,
                      splice, extract, replace, release, set_data, set_requires_grad]
  # Methods that make a variable usable again after it was moved from.
  reviving_methods: [clear, reset, assign, resize, swap, emplace]
  # C++ methods that give a reference to a part of the object, or a pointer or iterator into it.
  part_methods: [at, front, back, top, value]
  handle_methods: [begin, end, rbegin, rend, data, find, lower_bound, upper_bound]
  searching_methods: [count, contains, at, erase, compare]
  growing_when_indexed: [map, unordered_map, "*hash_map", "F14*Map"]

  # Functions that write to an argument, or through it if it is a pointer or iterator.
  writes_every_argument: [swap, std::getline, std::exchange, std::ref, std::tie, std::forward,
                          std::back_inserter, std::inserter, std::make_move_iterator, std::move]
  writes_first_argument: ["*_out", "at::*_", "torch::*_", "resize_output*", sort, stable_sort,
                          partial_sort, nth_element, reverse, rotate, shuffle, "std::fill*", iota,
                          "std::generate*", "std::remove*", "std::replace*", "std::erase*",
                          std::unique, "std::*partition", "std::*_heap", "std::*_permutation",
                          std::for_each, memcpy, memmove, memset, "*printf", strcpy, strncpy]
  writes_third_argument: ["std::copy*", std::transform, std::partial_sum, "std::*_scan",
                          std::adjacent_difference]
  output_keywords: [out]
  # Functions that are known to leave their other arguments alone.
  reads_arguments: ["std::*", "at::*", "c10::*", "torch::*", "TORCH_*", "AT_*", "C10_*", assert]
  # Functions that take a moved argument by reference, so that it stays whole until they run.
  forwarding_calls: ["emplace*", try_emplace, insert_or_assign, "make_*", forward_as_tuple]

  tensors:
    # Functions and methods that allocate, and give the same values on each call.
    allocating: ["torch.empty*", "torch.zeros*", "torch.ones*", "torch.full*", torch.arange,
                 torch.eye, torch.tensor, "at::empty*", "at::zeros*", "at::ones*", "at::full*",
                 at::arange, at::eye, "torch::empty*", "torch::zeros*", "torch::ones*",
                 "torch::full*", torch::arange, "new_empty*", new_zeros, new_ones, new_full]
    # Functions and methods that look only at the shape and type of their first operand.
    imitating: ["*_like", "new_empty*", new_zeros, new_ones, new_full]
    # Members and functions that say something about a tensor without giving its elements.
    describing: [shape, size, sizes, "sym_*", stride, strides, dim, ndim, ndimension, numel,
                 nelement, nbytes, element_size, itemsize, dtype, scalar_type, type, device,
                 get_device, options, layout, "is_*", "has_*", defined, requires_grad,
                 storage_offset, suggest_memory_format, len, isinstance, empty, length]
    # Those that give plain numbers.
    extracting: [item, tolist, equal, allclose]
    # Methods whose result shares memory with the tensor, at least sometimes.
    viewing: ["view*", "reshape*", "expand*", flatten, unflatten, ravel, squeeze, unsqueeze, t, T, mT,
              transpose, permute, movedim, narrow, slice, select, as_strided, diagonal, unfold,
              detach, alias, data, "split*", chunk, unbind, real, imag, conj, contiguous, to,
              type_as, toType, float, half, bfloat16, double, long, int, cpu, cuda, "*_"]
    # Methods whose result may own new memory.
    copying: [contiguous, clone, to, toType, type_as, cpu, cuda, reshape, flatten, repeat, sum,
              cumsum, mul, add, sub, div, neg, abs, pin_memory, index_select, flip]
    # Methods that give a pointer into a tensor.
    pointing: [data_ptr, const_data_ptr, mutable_data_ptr]
    # Members that let the caller write to the elements.
    exposing: [data_ptr, data, "*accessor*", "*storage", "unsafe*"]
    # In-place methods after which a tensor may no longer be contiguous.
    restriding: [t_, transpose_, swapaxes_, swapdims_, as_strided_, set_, resize_, resize_as_]
    # Python members that only tensors have, and so show what a name holds.
    telltale: [detach, contiguous, is_contiguous, data_ptr, numel, unsqueeze, requires_grad, clone,
               element_size, copy_, cpu, cuda, grad]
    # Python functions that give tensors; and the exceptions.
    producing: ["torch.*"]
    not_producing: ["torch.*.*", "torch.is_*", "torch.get_*", "torch.*_shapes", "torch.*_type*",
                    torch.device, torch.Size, torch.Generator, torch.finfo, torch.iinfo,
                    torch.compile, torch.Stream, torch.Event, torch.numel, torch.load]
    producing_modules: ["torch.nn.functional.*", "torch.ops.*", torch.nn.Parameter, "torch.fft.*",
                        "torch.linalg.*"]
    # Python functions that pass their argument through `.contiguous()`.
    making_contiguous: [convert_to_contiguous_and_aligned]

  devices:
    # Spellings of the host and of the devices: strings, constants, and methods such as `.cpu()`.
    host: [cpu, kCPU, CPU]
    accelerators: [cuda, xpu, hip, mps, privateuseone, kCUDA, CUDA, kXPU, XPU, kHIP, kPrivateUse1,
                   PrivateUse1]
    # A variable, member or function with such a name holds a device.
    names: !regex '(?i)(device(_?(type|name|id|index))?|^dev|options|^opts)_?$'

messages:
  function-too-complex:
    status: WARN
    text: "could not verify: `{function}` has too many paths to follow them all."
    action: "Review `{function}` by hand, or split it."
