triton:
  makes_contiguous+: [convert_to_contiguous_and_aligned, triton_preprocess]
  plain_decorators+: [sipu_verify, cpu_fallback]
  # Operators are held to an explicit cast, whatever their values meet and their inputs are called.
  float_arguments_promote: false
  promoting_reductions: []
  float32_inputs: []

items:
  A4:
    settings:
      # A kernel behind a stub must see to its own inputs too.
      data_pointer: {prepared_by: []}
