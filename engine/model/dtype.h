// Element types of tensors.
#pragma once

#include "engine/config/rules.h"

typedef enum {
    DTYPE_UNKNOWN,
    DTYPE_FLOAT32,
    DTYPE_BFLOAT16,
    DTYPE_FLOAT16,
    DTYPE_FLOAT64,
    DTYPE_FLOAT8,
    DTYPE_COMPLEX,
    DTYPE_INT8,
    DTYPE_UINT8,
    DTYPE_INT16,
    DTYPE_INT32,
    DTYPE_INT64,
    DTYPE_BOOL,
    DTYPE_COUNT,
} Dtype;

typedef uint32_t DtypeSet;

#define DTYPE_BIT(dtype) ((DtypeSet)1 << (dtype))
#define DTYPES_HALF (DTYPE_BIT(DTYPE_BFLOAT16) | DTYPE_BIT(DTYPE_FLOAT16))
#define DTYPES_FLOAT                                                                               \
    (DTYPES_HALF | DTYPE_BIT(DTYPE_FLOAT32) | DTYPE_BIT(DTYPE_FLOAT64) | DTYPE_BIT(DTYPE_FLOAT8))
#define DTYPES_INTEGER                                                                             \
    (DTYPE_BIT(DTYPE_INT8) | DTYPE_BIT(DTYPE_UINT8) | DTYPE_BIT(DTYPE_INT16)                       \
     | DTYPE_BIT(DTYPE_INT32) | DTYPE_BIT(DTYPE_INT64))
#define DTYPES_EXACT (DTYPES_INTEGER | DTYPE_BIT(DTYPE_BOOL))
#define DTYPES_ALL (DTYPES_FLOAT | DTYPES_EXACT | DTYPE_BIT(DTYPE_COMPLEX))

Str dtype_name(Dtype dtype);

// From any spelling in the `dtypes` settings, qualified or not: `torch.half`, `at::kHalf`.
Dtype dtype_from_spelling(const Rules *rules, Str spelling);

// The dtypes that a list in the rules names.
DtypeSet dtypes_from_texts(const Rules *rules, StrVec spellings);

// "float32, bfloat16"
Str dtypes_text(Arena *arena, DtypeSet dtypes);
