# Any C++, CUDA or Triton repository: the defaults as they stand.
detect: []
