// What the code of one C++ file can name, with its macros expanded: its own definitions and those
// of the project's headers.
#pragma once

#include "engine/base/map.h"
#include "engine/model/codebase.h"

typedef struct {
    Codebase *codebase;
    Str path;
    const Tree *tree; // NULL if the file cannot be read
    // The code whose calls tell what a parameter is given. Empty unless a user of the unit sets it.
    SiteVec callers;
} TranslationUnit;

TranslationUnit translation_unit_of(Codebase *codebase, Str path);

// Functions, classes, aliases, variables and macros outside any class or function. A method that is
// defined outside its class goes by the name of the class. Headers are read on first use.
SiteVec unit_definitions(const TranslationUnit *unit, Str name);

// The same kinds of definition in one tree, in source order.
NodeVec tree_definitions(Arena *arena, const Tree *tree);

// A loop, launcher or vector type of the library, whose code says nothing about its users.
bool is_library_name(const Codebase *codebase, Str name);
