# What library functions and macros do to the flow of control and to their arguments. A name
# matches with or without its qualifiers, and may use the wildcards * and ?.
flow:
  # Macros that throw when their first argument is false.
  assertions: [TORCH_CHECK, TORCH_CHECK_INDEX, TORCH_CHECK_VALUE, TORCH_CHECK_TYPE,
               TORCH_CHECK_LINALG, TORCH_CHECK_NOT_IMPLEMENTED, TORCH_CHECK_MSG, STD_TORCH_CHECK,
               TORCH_INTERNAL_ASSERT, AT_ASSERT, AT_ASSERTM, AT_CHECK, CAFFE_ENFORCE]
  # Macros that throw on some other condition, those that always do, and what ends the process.
  may_throw: ["C10_*_CHECK", "AT_*_CHECK", "TORCH_*_CHECK", "TORCH_CHECK_WITH*", "CAFFE_ENFORCE_*",
              "*RETURN_IF_*", "*RETURN_ON_*", "*THROW_IF*"]
  # Those of the first kind whose condition is their second argument.
  typed_assertions: ["TORCH_CHECK_WITH*"]
  always_throws: [AT_ERROR, AT_INDEX_ERROR, C10_THROW_ERROR, CAFFE_THROW, std::rethrow_exception]
  ends_process: [abort, exit, _exit, std::terminate, __builtin_unreachable]
  never_returning_marks: [noreturn, __noreturn__, "*NORETURN"]
  branch_hints: ["*LIKELY", likely, unlikely, __builtin_expect]
  # `M(...) { ... }` that repeats its block.
  loop_macros: ["*LOOP*", "*FOREACH*", "*FOR_EACH*"]
  # What runs a lambda before it returns: once, or any number of times.
  runs_once: ["*DISPATCH*", AT_WRAP, std::call_once, c10::call_once, std::invoke]
  runs_repeatedly: [parallel_for, parallel_reduce, "std::for_each*", std::transform, "std::*_of",
                    "std::*_if", "std::*sort", std::accumulate, std::generate, std::reduce, "std::*_element",
                    "std::*_bound", for_each, serial_for_each]

  # Methods that put their arguments into the object, and others that change it.
  storing_methods: [push_back, emplace_back, push_front, emplace_front, push, emplace, insert,
                    insert_or_assign, try_emplace, append, appendleft, extend, setdefault, update,
                    put]
  modifying_methods: ["*_", "mutable_*", clear, reset, assign, resize, reserve, shrink_to_fit, erase,
                      pop, pop_back, pop_front, popleft, popitem, remove, discard, swap, merge,
                      splice, extract, replace, release, "set_*", sort, reverse, unique]
  # Methods that make a variable usable again after it was moved from.
  reviving_methods: [clear, reset, assign, resize, swap, emplace]
  emptiness_tests: [empty]
  # C++ methods that give a reference to a part of the object, or a pointer or iterator into it.
  part_methods: [at, front, back, top, value]
  pointer_methods: [data]
  iterator_methods: [begin, end, rbegin, rend, find, lower_bound, upper_bound]
  # Functions that give an iterator into the range that they are given.
  iterator_functions: ["std::find*", std::min_element, std::max_element, "std::*_bound", std::next,
                       std::prev]
  # Functions that give an iterator or pointer into the container that they are given.
  range_functions: [std::begin, std::end, std::rbegin, std::rend, std::data]
  # Functions that give a reference to a part of their argument.
  part_functions: [std::get]
  searching_methods: [count, contains, at, erase, compare]
  growing_when_indexed: [map, unordered_map, "*hash_map", "F14*Map"]

  # Functions that write to an argument, or through it if it is a pointer or iterator.
  writes_every_argument: [swap, std::getline, std::exchange, std::ref, std::tie, std::forward,
                          std::back_inserter, std::inserter, std::make_move_iterator, std::move,
                          swap_ranges, iter_swap, std::move_backward]
  writes_first_argument: ["*_out", "at::*_", "torch::*_", "resize_output*", sort, stable_sort,
                          partial_sort, nth_element, reverse, rotate, shuffle, "std::*fill*", iota,
                          "std::*generate*", "std::*remove*", "std::*replace*", "std::erase*",
                          std::unique, ranges::unique, "std::*partition", "std::*_heap",
                          "std::*_permutation", inplace_merge, "std::*for_each*", memcpy, memmove,
                          memset, "*printf", strcpy, strncpy]
  # Those whose source comes first, as a range or as two iterators.
  writes_after_first_argument: ["ranges::*copy*", ranges::transform]
  writes_after_second_argument: ["std::*copy*", std::transform, std::partial_sum, "std::*_scan",
                                 std::adjacent_difference, std::merge, "std::set_*"]
  # A first argument that is not counted.
  execution_policies: ["execution::*", "thrust::*"]
  output_keywords: [out]
  # Functions that are known to leave their other arguments alone.
  reads_arguments: ["std::*", "at::*", "c10::*", "torch::*", "TORCH_*", "AT_*", "C10_*", assert]
  # The exceptions, whose declarations decide.
  library_internals: ["*::native::*", "*::detail::*", "*::impl::*", "*::TensorIterator::*"]
  # Functions that take a moved argument by reference, so that it stays whole until they run.
  forwarding_calls: ["emplace*", try_emplace, insert_or_assign, "make_*", forward_as_tuple]
  # Calls that may leave a moved argument alone.
  moving_if_absent: [try_emplace]
  # Methods that copy their argument into a C++ container.
  container_stores: [push_back, emplace_back, push_front, emplace_front, push, emplace, insert,
                     insert_or_assign, try_emplace]
  # Methods whose result points into the object.
  lending_methods: [data, c_str, begin, end, cbegin, cend, sizes, strides]
  # Calls whose result holds their arguments, and calls that keep them somewhere.
  wrapping_calls: [make_tuple, make_pair, make_optional, std::move, tuple, list, dict, partial]
  keeping_calls: [save_for_backward, setattr, "register_*", "set_*", "add_?*", record_stream]
  # Calls that give the same result for the same arguments.
  pure_calls: [min, max, abs, int, float, tuple, list, cdiv, next_power_of_2, ceil, floor, ceil_div,
               Size, Device, TensorOptions, memory_format, pinned_memory, vec, current_device,
               int64_t, size_t, prod, multiply_integers, round_up, sqrt]

  # Types that a move does not empty; types that only look at another's elements; and text.
  plain_types: [bool, char, short, int, long, "long long", unsigned, "unsigned *", float, double, void,
                size_t, "int*_t", "uint*_t", ScalarType, Device, DeviceIndex, TensorOptions]
  view_types: ["*ArrayRef", "*ListRef", TensorList, string_view, span]
  const_view_types: ["*ArrayRef", TensorList, initializer_list]
  text_types: [string]

messages:
  function-too-complex:
    status: WARN
    text: "could not verify: `{function}` has too many paths to follow them all."
    action: "Review `{function}` by hand, or split it."
