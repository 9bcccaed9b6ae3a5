languages:
  # The list of CPU fallbacks was a template of C++.
  cpp+: [XPUFallback.template]

operators:
  keys: [XPU]
  autograd_keys: [AutogradXPU]
  other_keys+: [CPU, "Composite*"]
  cpp:
    sources: [/src/ATen/, /src/aten/, /src/comm/]
    # Since June 2026 PyTorch holds the entries, and neither file exists.
    lists: [/yaml/xpu_functions.yaml, /yaml/native/native_functions.yaml]
    aten_copies: [/yaml/native/native_functions.yaml]
    entries_may_name_pytorch: true
    list_keys: [XPU, SparseXPU, SparseCsrXPU, QuantizedXPU, NestedTensorXPU]
    kernel_classes: [XPUNativeFunctions]
    device_words: [xpu]
    stub_macros: [REGISTER_XPU_DISPATCH]
    structured_macros: [TORCH_IMPL_FUNC]
