tests:
  cover_operators: true
  devices: [cuda, musa, mlu, npu, aipu, xpu]
  foreign_files: ["/ctests/*.cpp"]
  # The suite is read in its full mode, both with and without `--ref cpu`.
  assumed:
    QUICK_MODE: false
  spellings:
    normed_cumsum: [multinomial]
  library:
    device_value+: [flag_gems.device, flag_gems.runtime.device.name,
                    flag_gems.runtime.torch_device_fn.current_device]
    # It stands for `torch.cuda` or its twin.
    harmless+: ["flag_gems.runtime.torch_device_fn*"]
    # Outside these, PyTorch's own kernels serve as the reference, on any device.
    device_scope: [flag_gems.use_gems, gems.use_gems]
    device_switch: [flag_gems.enable, gems.enable]
  tolerances:
    # Those of `gems_assert_close`, whose atol grows with the length of a reduction.
    baselines:
      float32: {rtol: 1.3e-6, atol: 1e-4}
      bfloat16: {rtol: 0.016, atol: 1e-4}
      float16: {rtol: 1e-3, atol: 1e-4}
      float64: {rtol: 1e-7, atol: 1e-4}
      complex: {rtol: 1e-3, atol: 1e-4}
    may_scale: true
    fractions_are_exact: true

items:
  # Each overload has a function of its own here.
  A1: {mode: blocking, settings: {new_overloads: true}}
  A2: {mode: blocking}
  C1: {mode: advisory}
  C2: {mode: advisory}
  C3: {mode: advisory}
  C4: {mode: advisory}
  C5: {mode: advisory}
