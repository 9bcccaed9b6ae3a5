// What a change does to one file: whether it alters what the code does, and which lines it only
// restyles in code that it otherwise leaves alone.
// `settings` are those of the item that asks (rules/items/E1.yaml).
#pragma once

#include "engine/model/codebase.h"

typedef struct {
    bool is_functional;
    size_t stray_lines;  // added plus deleted
    uint32_t first_line; // of those, in the head
} Restyling;

// False if a side of the file cannot be used.
bool restyling_of(Restyling *restyling, Arena *arena, const Revisions *revisions,
                  const ChangedFile *file, const Yaml *settings);
