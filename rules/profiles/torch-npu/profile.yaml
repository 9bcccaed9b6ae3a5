# torch_npu, the Ascend back end of PyTorch.
detect: [torch_npu/csrc, torch_npu/__init__.py]

paths:
  # Code generators run at build time.
  build+: [/codegen/, /torchnpugen/, /build_libtorch_npu.py, /patch/]
  document+: [/figures/, OWNERS, Third_Party_Open_Source_Software_Notice]
