# Which front end reads a file.
languages:
  cpp: ["*.c", "*.cc", "*.cpp", "*.cxx", "*.h", "*.hh", "*.hpp", "*.hxx", "*.inl", "*.cu", "*.cuh",
        "*.su", "*.suh", "*.mu", "*.muh", "*.hip", "*.kps", "*.sycl"]
  python: ["*.py"]

# What a file is for; the first list that selects it decides, and the rest is product code.
paths:
  exclude: [third_party/, third-party/, 3rdparty/]
  document: ["*.md", "*.rst", "*.png", "*.jpg", "*.svg", "*.ipynb", /docs/, /doc/, "LICENSE*",
             "NOTICE*", CODEOWNERS]
  example: [examples/, example/, samples/, tutorials/, demo/, /tools/, scripts/, benchmark/,
            benchmarks/, bench/, microbench/]
  test: [test/, tests/, testing/, unittests/, ctests/, "test_*.py", "*_test.py", conftest.py,
         "*_test.cc", "*_test.cpp", "*_test.cu", "*Test.cc", "*Test.cpp"]
  build: [CMakeLists.txt, "*.cmake", cmake/, Makefile, "Dockerfile*", docker/, setup.py, "*.toml",
          "*.cfg", "*.ini", "*.txt", "*.sh", "*.bat", "*.bzl", "*.bazel", "/.*", /ci/]
