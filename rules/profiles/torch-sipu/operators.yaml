operators:
  keys: [PrivateUse1]
  autograd_keys: [AutogradPrivateUse1]
  own_namespaces: [sipu, torch_sipu]
  aten_table_is_exact: true

  python:
    backends:
      - name: Triton
        registries: [/torch_sipu/backends/sipu_triton_kernels/]
        kernels: [/torch_sipu/backends/sipu_triton_kernels/ops/]
        exports: [/torch_sipu/backends/sipu_triton_kernels/ops/**/__init__.py]
        overriding_functions: [_prefer_triton_kernels]
        registration_line: &impl '_sipu_lib_aten.impl("{schema}", {function}, dispatch_key="PrivateUse1")'
      - name: AI
        registries: [/torch_sipu/backends/AI/]
        kernels: [/torch_sipu/backends/AI/ops/]
        exports: [/torch_sipu/backends/AI/ops/**/__init__.py]
        overriding_functions: [_prefer_ai_kernels]
        registration_line: *impl
    package: [/torch_sipu/]
    device_keys: {sipu: PrivateUse1}
    operator_decorators: [sipu_verify, cpu_fallback, triton_preprocess]
    supplied_by: {triton_preprocess: [out]}

  cpp:
    sources: [/torch_sipu/csrc/]
    lists: ["/torch_sipu/csrc/aten/**/*native_functions.yaml"]
    list_keys: [SIPU]
    device_words: [sipu]
    stub_macros: [REGISTER_PRIVATEUSE1_DISPATCH]
    structured_macros: [TORCH_SIPU_IMPL_FUNC]

  restrictions:
    dtype_lists: [precheck_supported_dtypes]

items:
  B1: {messages: {deleted: {status: FAIL}, no-longer-registered: {status: FAIL}}}
  B3: {messages: {no-longer-registered: {status: FAIL}}}
  B2: {settings: {verifier: {decorator: sipu_verify, table: pytorch_map}}}
