// The names that are visible at each point of a walk over a C++ tree.
#pragma once

#include "engine/base/map.h"
#include "engine/syntax/tree.h"

// A namespace, class or enum: its members can be reached after its end.
typedef struct Space {
    Map members;                // name -> Var
    Map spaces;                 // name -> Space
    VEC(struct Space *) usings; // base classes and `using namespace`
    bool is_class;
} Space;

typedef struct Local Local;

typedef struct {
    const Node *node;
    Space *space; // NULL for a function, block or loop
    size_t local_count;
} Scope;

typedef struct {
    Arena *arena;
    Arena *scratch;
    Map symbols; // every declared name
    VEC(Local *) locals;
    VEC(Scope) scopes;
    VEC(size_t) open_spaces; // indices into `scopes`
} Symbols;

void symbols_open(Symbols *symbols, const Node *node, Space *space);

// Closes scopes until `depth` are left.
void symbols_close(Symbols *symbols, size_t depth);

// Declares a name in the innermost scope. A second declaration there (an overload, a definition
// after its prototype, another #if arm) gets the same Var.
Var *symbols_declare(Symbols *symbols, Str name, const Node *declaration);

// The name may be qualified. NULL if this file does not declare it.
Var *symbols_find(const Symbols *symbols, Str name);
Space *symbols_find_space(const Symbols *symbols, Str name);
Var *symbols_find_global(const Symbols *symbols, Str name);

// A member of the innermost class or of its bases.
Var *symbols_find_member(const Symbols *symbols, Str name);

Space *symbols_innermost_space(const Symbols *symbols);
Space *space_child(const Space *space, Str name);
void space_use(Arena *scratch, Space *space, Space *used);
