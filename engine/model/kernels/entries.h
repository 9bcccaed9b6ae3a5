// The operator YAML: which kernels and which InferMeta function each operator uses.
#pragma once

#include "engine/model/kernels/kernels.h"

typedef struct {
    Str name;
    StrVec kernels;     // empty for one that only invokes another operator
    Str infer_meta;     // may be empty
    bool needs_wrapper; // the InferMeta function takes other parameters than the kernel
    Str path;
    uint32_t kernel_line;
    uint32_t infer_meta_line;
} OperatorEntry;

typedef VEC(OperatorEntry) OperatorEntryVec;

// In order of path and line. They live as long as the codebase.
OperatorEntryVec operator_entries(Codebase *codebase);

// The first entry that names the kernel, or NULL.
const OperatorEntry *operator_entry_of_kernel(Codebase *codebase, Str kernel);

// The first entry of that name that names no kernel: its own name is then the kernel's. Or NULL.
const OperatorEntry *operator_entry_without_kernel(Codebase *codebase, Str name);

// The head's entries in changed files, reduced to the kernels and InferMeta function that the
// operator's entries in the base did not name. Those with nothing left are left out.
OperatorEntryVec operator_entries_added(Arena *arena, const Revisions *revisions);

// Whether one of `kernels.infer_meta_sources` declares the function.
bool infer_meta_exists(Codebase *codebase, Str function);
