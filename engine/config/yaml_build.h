// Making and copying YAML nodes, inside config/. A node is not changed once others can see it.
#pragma once

#include <pthread.h>

#include "engine/config/yaml_tree.h"

// Where the indexes of a document's nodes live. Parsers on several threads may ask for them.
struct YamlStore {
    Arena *arena;
    pthread_mutex_t lock;
};

// For the files of rules/, which hold the limits for all others.
extern const YamlLimits yaml_builtin_limits;

YamlStore *yaml_store_new(Arena *arena);

// An empty node with the key and place of `origin`.
Yaml *yaml_new(Arena *arena, YamlKind kind, const Yaml *origin);
Yaml *yaml_new_text(Arena *arena, Str key, Str text, const Yaml *origin);

// A copy whose own members can be changed; the members themselves are shared.
Yaml *yaml_copy(Arena *arena, const Yaml *node);
const Yaml *yaml_with_key(Arena *arena, const Yaml *node, Str key);

// Adds a member to a map, or replaces the one with its key.
void yaml_put(Arena *arena, Yaml *map, const Yaml *member);

// For a map whose members were set without yaml_put.
void yaml_index_members(Arena *arena, Yaml *map);

StrVec yaml_keys(Arena *arena, const Yaml *map);

// Sets the error to `path:line: cause`. Always false.
__attribute__((format(printf, 3, 4))) bool yaml_fail(Error *error, const Yaml *at,
                                                     const char *format, ...);
