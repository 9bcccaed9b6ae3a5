// How far a kernel is vectorised, and how far it could be.
#pragma once

#include "engine/model/dtype.h"
#include "engine/model/vectors/kernels.h"

typedef enum {
    LEVEL_NOT_A_KERNEL,
    LEVEL_NO_VECTOR_PATH, // only wide dtypes, or strided or gathered access
    LEVEL_SCALAR,
    LEVEL_VECTOR_ENTRY, // an element-wise entry that lacks the widest unit
    LEVEL_BEST,
} VectorLevel;

typedef struct {
    VectorLevel level;
    Site place;      // the entry call, loop or vector type that shows it
    DtypeSet dtypes; // that it is run for; zero if unknown
    Str scalar_only; // at LEVEL_SCALAR: the math that has no vector form, or empty
    bool is_launched;
} Vectorization;

Vectorization kernel_vectorization(Arena *arena, Codebase *codebase, const DeviceKernel *kernel);
