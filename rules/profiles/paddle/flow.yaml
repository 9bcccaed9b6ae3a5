# The device's names, allocators and macros, for the items that follow values through a function.
flow:
  assertions+: [PADDLE_ENFORCE, PADDLE_ENFORCE_NOT_NULL, PD_CHECK]
  may_throw+: ["PADDLE_ENFORCE_*"]
  always_throws+: [PADDLE_THROW, PD_THROW]
  runs_once+: ["PD_VISIT_*"]
  modifying_methods+: ["Resize*", "Share*With"]
  plain_types+: ["*Place"]
  devices:
    accelerators+: [gpu]
  resources:
    handle_types+: [gpuStream_t, gpuEvent_t]
    self_deleting_types+: ["*OpHandle"]

items:
  D6:
    settings:
      # The form that kernels and InferMeta functions must give a list of outputs.
      by_value_by_convention: '^std::vector<[\w:]*(Tensor|SelectedRows|Vocab) ?\*>$'
