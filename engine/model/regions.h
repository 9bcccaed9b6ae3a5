// Which bytes of a file are code, and which are strings, comments or switched off.
#pragma once

#include "engine/model/codebase.h"

typedef enum {
    REGION_CODE,
    REGION_STRING,
    REGION_COMMENT, // its marks too, and a Python docstring
    REGION_DEAD,    // the inside of `#if 0`
} Region;

typedef struct {
    Str source;
    uint8_t *kinds; // a Region for each byte
} Regions;

// In a file that no front end reads, only `#` comments are told from code. False if the file
// cannot be used.
bool regions_read(Regions *regions, Arena *arena, Codebase *codebase, Str path);

// A copy of `part`, a view into the source, with spaces in place of the bytes of other regions.
// `kept` has the bit `1 << region` for each region to keep.
Str regions_keep(Arena *arena, const Regions *regions, Str part, unsigned kept);

// Whether all of these bytes of the source lie in that region.
bool regions_all_in(const Regions *regions, size_t start, size_t end, Region region);

// A string that stands as a statement in Python.
bool node_is_docstring(const Node *node);
