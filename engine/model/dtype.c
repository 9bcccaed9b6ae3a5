#include "engine/model/dtype.h"

#include "engine/syntax/node.h"

static const char *const names[DTYPE_COUNT] = {
    [DTYPE_UNKNOWN] = "unknown", [DTYPE_FLOAT32] = "float32", [DTYPE_BFLOAT16] = "bfloat16",
    [DTYPE_FLOAT16] = "float16", [DTYPE_FLOAT64] = "float64", [DTYPE_FLOAT8] = "float8",
    [DTYPE_COMPLEX] = "complex", [DTYPE_INT8] = "int8",       [DTYPE_UINT8] = "uint8",
    [DTYPE_INT16] = "int16",     [DTYPE_INT32] = "int32",     [DTYPE_INT64] = "int64",
    [DTYPE_BOOL] = "bool",
};

Str dtype_name(Dtype dtype)
{
    return str_from(names[dtype]);
}

Dtype dtype_from_spelling(const Rules *rules, Str spelling)
{
    const Yaml *spellings = setting(rules->settings, "dtypes");
    Str name = name_last_part(spelling);
    for (Dtype dtype = DTYPE_FLOAT32; dtype < DTYPE_COUNT; dtype++) {
        if (str_is(name, names[dtype]) || setting_lists(spellings, names[dtype], name))
            return dtype;
    }
    return DTYPE_UNKNOWN;
}

DtypeSet dtypes_from_texts(const Rules *rules, StrVec spellings)
{
    DtypeSet dtypes = 0;
    FOR_EACH(spelling, spellings)
        dtypes |= DTYPE_BIT(dtype_from_spelling(rules, *spelling));
    return dtypes & DTYPES_ALL;
}

Str dtypes_text(Arena *arena, DtypeSet dtypes)
{
    StrVec listed = {0};
    for (Dtype dtype = DTYPE_FLOAT32; dtype < DTYPE_COUNT; dtype++) {
        if (dtypes & DTYPE_BIT(dtype))
            VEC_PUSH(arena, &listed, dtype_name(dtype));
    }
    return str_join(arena, listed, S(", "));
}
