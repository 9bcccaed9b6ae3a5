operators:
  # Before PrivateUse1 the back end had a key of its own, and for a while borrowed XLA's.
  keys: [PrivateUse1, NPU, XLA]
  autograd_keys: [AutogradPrivateUse1, AutogradNPU, AutogradXLA]
  other_keys+: [CPU, CatchAll, "Composite*", Autograd]
  cpp:
    sources: [/torch_npu/csrc/aten/]
    lists: [/torch_npu/csrc/aten/npu_native_functions.yaml]
    sections: [supported, custom]
    autograd_sections: [autograd, custom_autograd]
    # Its generator knows no structured operators, and most kernels live in a submodule.
    out_entry_covers_all_forms: false
    entries_may_name_pytorch: true
    list_keys: [PrivateUse1, NPU, XLA]
    kernel_classes: [NPUNativeFunctions, NPUNativeOpApiFunctions]
