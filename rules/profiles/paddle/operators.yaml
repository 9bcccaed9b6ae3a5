# Paddle has no ATen operators; its kernels are described in kernels.yaml.
operators:
  cpp:
    sources: []

items:
  B1: &no-dispatcher
    mode: "off"
    off_reason: Paddle has no ATen dispatcher; section G judges its kernels
  B2: *no-dispatcher
  B3: *no-dispatcher
  B4: *no-dispatcher
  B5: *no-dispatcher
