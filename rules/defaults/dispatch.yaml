# Macros that run a lambda once for each dtype.
dispatch:
  macros: ["AT_DISPATCH_*", "_AT_DISPATCH_*"]
  # The dtypes that a part of the macro's name stands for; the longest part that occurs decides.
  families: !open
    FLOATING_TYPES: [float32, float64]
    REDUCED_FLOATING_TYPES: [float16, bfloat16]
    FLOATING_AND_COMPLEX_TYPES: [float32, float64, complex]
    COMPLEX_TYPES: [complex]
    INTEGRAL_TYPES: [int8, uint8, int16, int32, int64]
    INDEX_TYPES: [int32, int64]
    ALL_TYPES: [int8, uint8, int16, int32, int64, float32, float64]
    TILE_TYPES: [float32, float16, bfloat16]
    RVV_TYPES: [float32, float16, bfloat16, bool, int8, uint8, int16, int32]
  # Parts that add to those.
  additions: !open
    AND_COMPLEX: [complex]
    AND_HALF: [float16]
