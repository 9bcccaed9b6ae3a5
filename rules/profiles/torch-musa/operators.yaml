operators:
  keys: [PrivateUse1]
  autograd_keys: [AutogradPrivateUse1]
  other_keys+: [CPU, CatchAll, "Composite*", Autograd]
  shared+: [/torch_musa/csrc/aten/musa/, /torch_musa/csrc/aten/utils/]
  cpp:
    sources: [/torch_musa/csrc/aten/]
    lists: [/torch_musa/csrc/aten/**/musa_functions.yaml]
    entries_may_name_pytorch: true
    list_keys: [PrivateUse1]
    kernel_classes: [MUSANativeFunctions]
    stub_macros: [REGISTER_MUSA_DISPATCH, REGISTER_DISPATCH]
    structured_macros: [TORCH_IMPL_FUNC]
    device_words: [musa]
    registration_macros:
      ADVANCED_REGISTER: [namespace, key, schema, function]
      REDEFINE_REGISTER: [namespace, key, schema, function]
