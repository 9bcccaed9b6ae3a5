# torch_sipu, the PyTorch back end that the checklist was written for.
detect: [torch_sipu]
