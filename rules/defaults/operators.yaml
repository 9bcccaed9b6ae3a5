# Where a project keeps its operators and how it registers them.
operators:
  # The dispatch keys of the device, and those under which it registers a gradient.
  keys: ["*"]
  autograd_keys: ["Autograd*"]
  # Keys that are right for something other than the device's kernel. Any other key is a mistake.
  other_keys: [Meta, BackendSelect, "Autocast*", "Sparse*", "Quantized*", "NestedTensor*",
               "Func*", Conjugate, Negative, Named, ZeroTensor, ADInplaceOrView]
  aten_namespace: aten
  # Namespaces of which the project declares every operator, so that an undeclared name is a mistake.
  own_namespaces: []
  # Whether the project builds against the PyTorch of the embedded table, 2.7.1. If not, what
  # another version could explain is a WARN. `--aten FILE` makes the table exact.
  aten_table_is_exact: false
  # Utilities, which belong to no single operator. Headers and modules that several operators use
  # are recognised without being listed.
  shared: ["*util*.py", "*helpers.py", "common.py", "*_decorator.py", "decorators.py"]

  python:
    # The back ends that are written in Python. Each has:
    #   name
    #   registries, kernels, exports  the files that may register, define and export operators
    #   overriding_functions          registrations inside these are meant to override C++ kernels
    #   registration_line             how to register {function} for {schema}, for suggestions
    #   must_register                 `all` its operators, those named after one of `aten`'s, or `none`
    #   tables                        true if any row `("name", function)` in a registry registers
    backends: !open []
    # Files outside the back ends that may lend them a helper that registers, or choose among their
    # registering functions.
    package: []
    # A file registers only if it calls one of the markers, or holds one of the signs.
    markers: [impl, define, register_kernel, custom_op, triton_op]
    signs: [".impl", torch.library]
    # Calls in a condition that ask whether an operator or a function exists.
    existence_tests: [hasattr, getattr, overloads, callable, dir, globals, vars]
    library_classes: [Library]
    methods: [impl, define]
    impl_functions: [torch.library.impl, torch.library.register_kernel]
    define_functions: [torch.library.define, torch.library.custom_op, torch.library.triton_op]
    # Those of the above that declare an operator.
    defining: [define, custom_op, triton_op]
    name_keywords: [op_name, name, qualname, op, schema]
    function_keywords: [fn, func]
    key_keywords: [dispatch_key, types, device_types]
    key_set_keywords: [with_keyset]
    namespace_keywords: [ns]
    operator_prefix: torch.ops.
    key_prefix: torch._C.DispatchKey.
    # What PyTorch registers under if no key is given, and the keys of device types.
    key_if_none: CompositeImplicitAutograd
    device_keys: !open {cpu: CPU, cuda: CUDA, xpu: XPU, meta: Meta, privateuseone: PrivateUse1}
    # In a table, a third column that means the autograd key.
    autograd_marks: []
    # A function with one of these is a kernel, or an operator's wrapper.
    kernel_decorators: [jit, pointwise_dynamic]
    operator_decorators: []
    # Other decorators from outside the tree that leave the arguments as they are.
    transparent_decorators: [wraps, no_grad, inference_mode, enable_grad, disable, staticmethod,
                             lru_cache, cache, custom_fwd, custom_bwd]
    # Decorators that pass a parameter themselves, each with the names.
    supplied_by: !open {}
    partial_functions: [partial]

  cpp:
    name: C++
    sources: ["*"]
    headers: ["*.h", "*.hh", "*.hpp", "*.hxx", "*.inl", "*.cuh", "*.suh", "*.muh"]
    # Files that may choose which sources are compiled.
    build_files: [CMakeLists.txt, "*.cmake", setup.py]
    # A function that more files than this mention is no operator's private helper.
    files_per_private_name: 4

    # YAML files of operators: a list, or a map with lists under `sections`.
    lists: []
    sections: [supported]
    autograd_sections: [autograd]
    name_fields: [op, func]
    # The keys under `dispatch:` that are the device's.
    list_keys: []
    # An entry with one of these flags reuses PyTorch's kernel.
    native_flags: [use_native_impl]
    # How an entry is written, for suggestions.
    entry_line: "- {schema}"
    # Whether the `.out` entry of a structured operator also registers its other forms.
    out_entry_covers_all_forms: true
    # Whether an entry may name a function of PyTorch itself, which the tree does not define.
    entries_may_name_pytorch: false
    # Lists that copy PyTorch's own file: there an entry registers only through a key of the device.
    aten_copies: []
    # The classes whose methods are the kernels of entries that name none.
    kernel_classes: []
    # Words that mark a kernel's name as the device's: `gpu` for `roll_gpu`.
    device_words: []

    # MACRO(stub, &function) and MACRO(name)(parameters) {...}
    stub_macros: []
    structured_macros: []
    # Stubs that ATen 2.7.1 lacks, each with the operators that it serves.
    stubs: !open {}

    library_macros: [TORCH_LIBRARY, TORCH_LIBRARY_IMPL, TORCH_LIBRARY_FRAGMENT]
    # Those that declare a whole namespace.
    defining_macros: [TORCH_LIBRARY]
    # A function with a parameter of this type registers for the block that calls it.
    library_types: [Library]
    impl_methods: [impl]
    define_methods: [def]
    # Macros that register, each with the roles of its arguments: namespace, key, schema, function.
    # Inside a library block, MACRO("schema", function) needs no entry.
    registration_macros: !open {}
    # A function that is wrapped in one of these is a fallback, which yields to a kernel if its loop
    # makes one of the queries.
    fallback_wrappers: [makeFromBoxedFunction, makeFallthrough]
    kernel_queries: [hasKernelForDispatchKey, hasComputedKernelForDispatchKey]

    # Calls around a registered function that leave its signature as it is.
    transparent_wrappers: [TORCH_FN, dispatch, CppFunction, "makeFromUnboxed*"]
    # A first parameter of this type gets the dispatch keys, and is no argument of the schema.
    key_set_types: [DispatchKeySet]

    # The schema type that a C++ parameter can hold. A type that is not listed can hold any.
    argument_types: !open
      {Tensor: Tensor, TensorBase: Tensor, OptionalTensorRef: "Tensor?", TensorList: "Tensor[]",
       ITensorListRef: "Tensor[]", MaterializedITensorListRef: "Tensor[]",
       IOptTensorListRef: "Tensor[]", int64_t: int, int32_t: int, int: int, long: int, size_t: int,
       SymInt: int, DeviceIndex: int, IntArrayRef: "int[]", SymIntArrayRef: "int[]",
       DimVector: "int[]", OptionalIntArrayRef: "int[]?", OptionalSymIntArrayRef: "int[]?",
       double: float, float: float, SymFloat: float, bool: bool, SymBool: bool, Scalar: Scalar,
       OptionalScalarRef: "Scalar?", string: str, string_view: str, ScalarType: ScalarType,
       Layout: Layout, Device: Device, MemoryFormat: MemoryFormat, Generator: Generator,
       Dimname: Dimname, DimnameList: "Dimname[]", Storage: Storage}
    optional_templates: [optional]
    list_templates: [ArrayRef, List, IListRef, vector, array]
    equal_schema_types: !open {SymInt: int, DeviceIndex: int, SymFloat: float, SymBool: bool}

  # How a kernel limits its inputs.
  restrictions:
    checks: ["TORCH_CHECK*", TORCH_INTERNAL_ASSERT, AT_ASSERTM, _check]
    equality_checks: [TORCH_CHECK_EQ]
    failures: [AT_ERROR, C10_THROW_ERROR, TORCH_FAIL]
    dtype_types: [ScalarType]
    dtype_members: [dtype, scalar_type, common_dtype, input_dtype]
    # Methods whose result has the dtype of their object, and what a dispatch calls its type.
    keeping_dtype: [contiguous, expect_contiguous, clone, reshape, view, flatten, input, tensor]
    dispatched_types: [scalar_t]
    # Calls in a decorator whose arguments are the dtypes that it lets through.
    dtype_lists: []
    predicates: !open
      is_floating_point: &floats [float32, float64, float16, bfloat16, float8]
      isFloatingType: *floats
      isIntegralType: [int8, uint8, int16, int32, int64, bool]
      is_complex: [complex]
      isComplexType: [complex]
