// Kernels joined to the operator entries that name them, and text generated from the pairs.
#pragma once

#include "engine/base/buf.h"
#include "engine/model/kernels/entries.h"

typedef struct {
    const Kernel *kernel;
    const OperatorEntry *entry;
    Str wrapper; // the name of the InferMeta wrapper; empty if none is needed
} KernelMatch;

typedef struct {
    const OperatorEntry *entry;
    Str name;
} MissingKernel;

typedef struct {
    VEC(KernelMatch) matches;
    StrVec without_entry;               // kernel names, each once
    VEC(MissingKernel) missing_kernels; // named by an entry, and registered nowhere in the tree
} KernelMapping;

// In the order of `kernels`, which may be a selection.
KernelMapping kernel_mapping(Codebase *codebase, KernelVec kernels);

// Writes `pattern` once for each kernel and dtype, with its `{placeholders}` filled in. Other
// braces stay, since the text is usually C++; a near miss of a placeholder is an error.
bool kernel_mapping_expand(Buf *out, const Rules *rules, const KernelMapping *mapping, Str pattern,
                           Error *error);
