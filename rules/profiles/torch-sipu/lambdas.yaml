device:
  markers+: [SIPU_LAMBDA]
  launchers+: [sipu::parallel_for, sipu::invoke_parallel, "sipu_kernel*", "opmath_*sipu_kernel*",
               "binary_kernel_reduce*_sipu"]
