// Locals that are returned with no value in some builds, because only #if arms set them.
#pragma once

#include "engine/model/codebase.h"
#include "engine/model/cpp/build_flags.h"

typedef struct {
    BuildAnswer answer;   // whether there is such a build
    const Branch *setter; // the first arm that sets the local
} UnsetLocal;

// `use` is a name in a return statement.
UnsetLocal unset_in_some_build(Codebase *codebase, Arena *scratch, const Node *use);
