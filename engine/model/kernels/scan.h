// Finds the uses of the registration macros in one file, through whatever macros wrap them.
#pragma once

#include "engine/model/codebase.h"
#include "engine/model/kernels/macros.h"

typedef struct {
    const Yaml *form;     // its entry under `kernels.forms`
    Str written_macro;    // the form's name, or the wrapper's
    TokenLists arguments; // for each, every value that it can have
    uint32_t line;
    Str condition;
} FormUse;

typedef struct {
    VEC(FormUse) uses;
    Map aliases;                              // `using A = B;` as name to Str *
    VEC(const MacroDefinition *) definitions; // all that the file makes
    StrVec wrappers;                          // the names of those that lead to a form
} FileScan;

// What a file includes can wrap a form too. The result lives in `arena`. A file that cannot be
// read or expanded is recorded as skipped.
FileScan kernel_scan_file(Arena *arena, Codebase *codebase, Str path);

// A few texts, one of which occurs wherever a form does.
StrVec kernel_form_needles(Codebase *codebase);
