// The top-level definitions of a file, and which of them mention which.
#pragma once

#include "engine/base/map.h"
#include "engine/model/codebase.h"

// A function, class, constant, macro, import or other statement.
typedef struct {
    Str path;
    const Node *node;
    Str name;         // unqualified; empty if it defines none
    bool is_local;    // C++: static, or in an unnamed namespace
    NodeVec mentions; // the names in it that are not its own locals, each spelling once
} Unit;

typedef VEC(const Unit *) UnitVec;

typedef struct {
    UnitVec units; // in source order; prototypes are left out
    Map named;     // name to UnitVec
    Map users;     // name to UnitVec
    NodeVec includes;
    Map prototypes; // by name
} UnitFile;

// Never NULL: a file that is absent or cannot be used has no units. Cached.
const UnitFile *unit_file(Codebase *codebase, Str path);

UnitVec units_named(const UnitFile *file, Str name);
UnitVec units_mentioning(const UnitFile *file, Str name);

// The one that holds the node; NULL if there is none.
const Unit *unit_at(Codebase *codebase, Site site);

// The line of a definition's name, which decorators may push down.
uint32_t definition_line(const Node *node);

// By its spelling: it has no small letter.
bool name_is_macro(Str name);

// Equal for equal code, whatever its comments, docstrings and layout.
uint64_t code_hash(const Node *node);

void units_add_once(Arena *arena, UnitVec *units, const Unit *unit);

// The list under `key` in a map of lists, made on first use.
void *map_list(Arena *arena, Map *map, Str key);
