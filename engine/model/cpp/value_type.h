// The types of C++ values where no declaration spells them: `auto`, calls and members.
#pragma once

#include "engine/model/codebase.h"
#include "engine/syntax/type.h"

// Empty name if unknown. Uses the file's own functions and classes, and the `cpp` settings for what
// library calls return. `auto &x` keeps its reference flag.
Type expression_type(Codebase *codebase, const Node *expression);
Type variable_type(Codebase *codebase, const Var *var);

// By the `cpp` settings, whatever the pointer and reference flags.
bool type_is_tensor(const Rules *rules, Type type);
bool type_is_smart_pointer(const Rules *rules, Type type);

// Costly to copy: a tensor, string or container, or an optional, pair or tuple with one.
bool type_is_heavy(const Rules *rules, Type type);

// Whether one of the lists under `cpp.types` holds it: "string", "sequence", "optional", ...
bool type_is_of(const Rules *rules, Type type, const char *list);

// The class that this file defines for the type, or NULL.
const Node *type_class(Type type);
