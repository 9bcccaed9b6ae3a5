# torch_musa, the Moore Threads back end of PyTorch.
detect: [torch_musa/csrc, torch_musa/__init__.py]

paths:
  build+: [/torch_patches/, Jenkinsfile, MANIFEST.in]
  document+: [/licenses/]
