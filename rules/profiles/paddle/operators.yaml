# Paddle has no ATen operators; its kernels are described in kernels.yaml.
operators:
  cpp:
    sources: []
