// The kernels that a tree registers through macros, as `kernels.forms` describes them.
#pragma once

#include "engine/model/codebase.h"

// One registration for one back end.
typedef struct {
    Str name;
    Str backend;
    Str layout;
    Str function;
    StrVec dtypes; // each under its one name in `kernels.dtypes`, if it is there
    Str macro;     // as written: a form, or a wrapper of one
    Str condition; // the #if arms around it
    Str path;
    uint32_t line;
    bool is_legacy; // its operator is not described in the operator YAML
} Kernel;

typedef VEC(Kernel) KernelVec;

// Whether the rules describe any registration macro.
bool kernels_are_configured(const Rules *rules);

// The results are in order of path and line, and live as long as the codebase.
KernelVec kernels_all(Codebase *codebase);

// At least those in `kernels.library` with one of these names. Other files are only searched.
KernelVec kernels_named(Codebase *codebase, StrVec names);

// Those that a change to these files can affect.
KernelVec kernels_affected_by(Codebase *codebase, StrVec paths);

// A file that matches the path patterns at `setting_path` and was skipped, or empty.
Str kernels_skipped_file(const Codebase *codebase, const char *setting_path);

// The one name of a dtype, however it is spelt.
Str kernel_dtype_name(Arena *arena, const Rules *rules, Str spelling);

// A field of an entry in one of the tables under `kernels`; `otherwise` if there is none.
Str kernel_table_text(const Rules *rules, const char *table, Str key, const char *field,
                      Str otherwise);
