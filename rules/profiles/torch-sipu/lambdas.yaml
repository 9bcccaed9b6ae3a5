device:
  markers+: [SIPU_LAMBDA]
  launchers+: [sipu::parallel_for, sipu::invoke_parallel, "sipu_kernel*"]
