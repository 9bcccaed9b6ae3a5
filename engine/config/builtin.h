// The embedded rules as trees: the defaults, the templates and the profiles.
#pragma once

#include "engine/change/snapshot.h"
#include "engine/config/yaml_tree.h"

typedef VEC(const Yaml *) YamlVec;

// By its path below rules/.
const Yaml *builtin_file(Arena *arena, Str path, Error *error);
const Yaml *builtin_templates(Arena *arena, Error *error);

// checklist.yaml, defaults/ and items/ as one tree, with each item laid over its template.
const Yaml *builtin_defaults(Arena *arena, const Yaml *templates, Error *error);

// Sorted.
StrVec builtin_profile_names(Arena *arena);

// Appends the files of a profile that exists, after those of the profiles that it extends.
bool builtin_profile_layers(YamlVec *layers, Arena *arena, Str name, Error *error);

// The profile whose `detect` path is in the tree, the shallowest winning; empty if there is none.
bool builtin_detect_profile(Str *name, Arena *arena, Snapshot *tree, Error *error);
