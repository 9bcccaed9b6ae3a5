// A YAML document as a tree, for the rules and for the reviewed repository's own files.
// Aliases and merge keys are resolved. The questions accept NULL.
#pragma once

#include "engine/base/error.h"

typedef enum {
    YAML_EMPTY,
    YAML_TEXT, // every scalar, numbers and flags too
    YAML_LIST,
    YAML_MAP,
} YamlKind;

typedef struct Yaml Yaml;

struct Yaml {
    YamlKind kind;
    Str key;                   // as a member of a map
    Str text;                  // NUL-terminated
    VEC(const Yaml *) members; // of a list or map, in the file's order
    Str path;                  // the file that it came from
    uint32_t line;             // of its key if it has one
    uint32_t last_line;
};

typedef struct {
    unsigned depth;
    size_t alias_nodes; // nodes that aliases may add
} YamlLimits;

// The error reads `path:line: cause`. Duplicate keys are an error.
const Yaml *yaml_read(Arena *arena, Str path, Str bytes, const YamlLimits *limits, Error *error);

// A map's member; NULL if absent.
const Yaml *yaml_get(const Yaml *map, Str key);
Str yaml_text(const Yaml *scalar);
