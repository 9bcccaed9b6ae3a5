tests:
  cover_operators: true
  devices: [sipu, privateuseone]
  # Tables from which tests may take their operators.
  foreign_files: ["/test/**/*.yaml", "/test/**/*.json"]
  accepts:
    default_tolerances: false
    any_comparison: false
    any_reference: false
  library:
    device_dtypes: ["*.dtypesIfPRIVATEUSE1", "*.dtypesIfSIPU"]
    skip_mark+: ["*.common_device_type.onlyCUDA"]
    device_value+: [torch.sipu.current_device]

items:
  A1: {mode: blocking}
  A2: {mode: blocking, settings: {inference_only: true}}
  A3: {settings: {explanation_always_asks: false}}
  C1: {mode: advisory}
  C2: {mode: advisory}
  C3: {mode: advisory}
  C4: {mode: advisory}
  C5: {mode: advisory}
