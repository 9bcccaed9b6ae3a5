// C++ types as declared, with the file's aliases resolved.
#pragma once

#include "engine/syntax/tree.h"

typedef struct {
    Str name;         // `std::vector`, `float`, `auto`, a template parameter; empty if unknown
    uint32_t flags;   // NodeFlag: const, pointer, reference and array, gathered through aliases
    const Node *node; // the type node that the aliases led to; NULL for an inferred type
} Type;

// Resolves a type node, or a name that is used as a type (`Vec` in `Vec(x)`).
Type type_resolve(const Node *type);

// The declared type of a variable or parameter; `auto` stays `auto`.
Type var_type(const Var *var);

// `T` in `std::vector<T>`, resolved.
Type type_argument(Type type, size_t index);

// The type that qualifies a name: `Vec`, resolved, for `Vec::loadu`.
Type type_of_qualifier(const Node *name);

// `lib::detail::f` for `ld::f` after `namespace ld = lib::detail;`. Any other name as it is.
Str name_without_alias(Arena *arena, const Node *name);

// Neither pointer, reference nor array.
bool type_is_plain_value(Type type);
