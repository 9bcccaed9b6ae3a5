# PaddlePaddle. Its kernel library was `pten` before it became `phi`.
detect: [paddle/phi, paddle/pten, paddle/fluid, paddle/framework, paddle/gserver]

paths:
  build+: [/patches/, /paddle/scripts/, setup.py.in]
  test+: ["*_tester.cc", "*_tester.cu", "test_*.cc", "test_*.cu"]
