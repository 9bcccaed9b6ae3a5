device:
  launchers+: [sycl_kernel_submit]
