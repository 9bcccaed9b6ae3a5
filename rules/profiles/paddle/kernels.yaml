kernels:
  sources: ["/paddle/**/*.cc", "/paddle/**/*.cu", "/paddle/**/*.kps", "/paddle/**/*.h",
            "/paddle/**/*.cuh", "/backends/**/*.cc", "/backends/**/*.cu", "/backends/**/*.h",
            "!/paddle/cinn/", "!tests/", "!test/", "!*_test.cc", "!*_test.cu", "!test_*.cc"]
  # The folders from which Paddle's build collects kernels.
  library: ["/paddle/*/kernels/**/*.c?", "/paddle/*/kernels/**/*.kps",
            "/paddle/fluid/operators/**/*.c?", "!tests/", "!*_test.c?", "!test_*.cc"]
  forms:
    PD_REGISTER_KERNEL: &typed {arguments: [name, backend, layout, function, dtypes]}
    PD_REGISTER_BUILTIN_KERNEL: *typed
    PD_REGISTER_PLUGIN_KERNEL: *typed
    PD_REGISTER_GENERAL_KERNEL: *typed
    PD_REGISTER_NO_TEMPLATE_KERNEL: *typed
    PD_REGISTER_STRUCT_KERNEL: {<<: *typed, legacy: true}
    PD_REGISTER_KERNEL_FOR_ALL_DTYPE: &untyped
      arguments: [name, backend, layout, function]
      dtypes: [ALL_DTYPE]
    PD_REGISTER_KERNEL_FOR_ALL_BACKEND_DTYPE: &everywhere
      arguments: [name, layout, function]
      backends: [CPU, GPU, XPU, Custom]
      dtypes: [ALL_DTYPE]
    PD_REGISTER_KERNEL_FOR_ALL_BACKEND_DTYPE_EXCEPT_CUSTOM:
      <<: *everywhere
      backends: [CPU, GPU, XPU]
    # Before February 2022.
    PT_REGISTER_KERNEL: *typed
    PT_REGISTER_CTX_KERNEL: *typed
    PT_REGISTER_GENERAL_KERNEL: *typed
    PT_REGISTER_NO_TEMPLATE_KERNEL: *typed
    PT_REGISTER_KERNEL_ALL_DTYPE: *untyped
    PT_REGISTER_KERNEL_WITH_NO_TYPE: *untyped
  backends:
    CPU: {place: Place(cpu), library: PLAIN, context: "phi::CPUContext"}
    GPU: &gpu {place: "Place(gpu:0)", library: PLAIN, context: "phi::GPUContext"}
    CUDA: *gpu
    KPS: *gpu  # what kernel primitives become in a CUDA or HIP build
    GPUDNN: {<<: *gpu, library: CUDNN}
    XPU: {place: "Place(xpu:0)", library: PLAIN, context: "phi::XPUContext"}
    OneDNN: {place: Place(cpu), library: MKLDNN, context: "phi::OneDNNContext"}
    Custom: {place: "Place(custom:0)", library: PLAIN, context: "phi::CustomContext"}
  layouts:
    ALL_LAYOUT: Undefined(AnyLayout)
    ANY: Undefined(AnyLayout)
  dtypes:
    bool: {type: bool}
    float: {type: float}
    double: {type: double}
    int8_t: {type: int8_t, aliases: [signed char]}
    uint8_t: {type: uint8_t, aliases: [unsigned char]}
    int16_t: {type: int16_t, aliases: [short]}
    int: {type: int, aliases: [int32_t]}
    int64_t: {type: int64_t, aliases: [long, long long]}
    float16: {type: "::phi::dtype::float16"}
    bfloat16: {type: "::phi::dtype::bfloat16"}
    float8_e4m3fn: {type: "::phi::dtype::float8_e4m3fn"}
    float8_e5m2: {type: "::phi::dtype::float8_e5m2"}
    complex<float>: {type: "::phi::dtype::complex<float>", aliases: [complex64]}
    complex<double>: {type: "::phi::dtype::complex<double>", aliases: [complex128]}
    pstring: {type: "::phi::dtype::pstring"}
  all_dtypes: [bool, float, double, int8_t, uint8_t, int16_t, int, int64_t, float16, bfloat16,
               float8_e4m3fn, float8_e5m2, complex<float>, complex<double>]
  all_dtypes_by_name:
    "strings_*": [pstring]
  # The reviewer whom Paddle's own approval script names.
  approvers: [wanghuancoder]
  operator_files: ["/paddle/phi/ops/yaml/**/*.yaml", "/paddle/phi/api/yaml/*.yaml",
                   "/paddle/fluid/pir/dialect/operator/ir/*.yaml",
                   "/python/paddle/utils/code_gen/*.yaml",
                   "!op_compat.yaml", "!op_version.yaml", "!api_compat.yaml", "!api_version.yaml",
                   "!args_compat.yaml", "!*_exclude.yaml", "!*_extra.yaml"]
  infer_meta_sources: ["/paddle/phi/infermeta/**/*.h", "/paddle/pten/infermeta/**/*.h",
                       "/paddle/fluid/pir/dialect/operator/**/*.h"]

items:
  G1: {mode: blocking}
  G3: {mode: advisory}
