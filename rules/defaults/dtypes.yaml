# The other spellings of each dtype in Python, Triton and C++, without their qualifiers.
dtypes:
  float32: [float, kFloat, kFloat32, Float, FloatTensor]
  bfloat16: [kBFloat16, BFloat16]
  float16: [half, kHalf, kFloat16, Half, HalfTensor]
  float64: [double, kDouble, kFloat64, Double, DoubleTensor]
  float8: ["float8*", "kFloat8*", "Float8*"]
  complex: ["complex*", cfloat, cdouble, chalf, "kComplex*", "Complex*"]
  int8: [int8_t, kChar, kInt8, Char]
  uint8: [uint8_t, byte, kByte, kUInt8, Byte, ByteTensor]
  int16: [int16_t, short, kShort, kInt16, Short, uint16, uint16_t, kUInt16]
  int32: [int32_t, int, kInt, kInt32, Int, IntTensor, uint32, uint32_t, kUInt32]
  int64: [int64_t, long, kLong, kInt64, Long, LongTensor, uint64, uint64_t, kUInt64]
  bool: [kBool, Bool, BoolTensor, int1, bool_]
