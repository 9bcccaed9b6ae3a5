// Why a run cannot proceed. Functions return false or NULL and fill one in; only cli/ prints it.
#pragma once

#include "engine/base/str.h"

typedef struct {
    Arena *arena;
    Str message;
} Error;

// Always false, so that a caller can write `return error_set(...)`.
__attribute__((format(printf, 2, 3))) bool error_set(Error *error, const char *format, ...);
