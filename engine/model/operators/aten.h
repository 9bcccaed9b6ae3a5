// PyTorch's own operators: the embedded table, or another version's native_functions.yaml.
#pragma once

#include "engine/config/rules.h"
#include "engine/model/operators/schema.h"

typedef struct Aten Aten;

// Reads nothing until it is asked: a look-up bisects the table and parses one family.
const Aten *aten_embedded(Arena *arena, const Rules *rules);
const Aten *aten_from_yaml(Arena *arena, const Rules *rules, Str path, Str bytes, Error *error);

const Schema *aten_schema(const Aten *aten, Str name); // NULL if there is none
SchemaVec aten_family(const Aten *aten, Str family);   // sorted by name

// The rows in the form of rules/aten/schemas.tsv, which tools/aten_table.py describes.
Str aten_table(const Aten *aten);

// False if the user named the PyTorch that the project builds against.
bool aten_is_embedded(const Aten *aten);

// For aten_from_yaml: look-ups in rows of that form.
const Aten *aten_from_table(Arena *arena, Str table);
