# torch-xpu-ops, the SYCL operators of PyTorch. Until June 2024 they lay in src/aten.
detect: [src/ATen/native/xpu, src/aten/sycl, src/aten/XPUFallback.cpp, yaml/xpu_functions.yaml]
