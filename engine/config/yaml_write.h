// The rules as YAML text again.
#pragma once

#include "engine/config/yaml_tree.h"

// The members of a map, so that reading them gives the same values. Each key that `defaults` also
// has is preceded by its comment there; `defaults` may be NULL.
Str yaml_write(Arena *arena, const Yaml *map, const Yaml *defaults);

// The comment above or beside a key in the embedded rules, on one line; empty if it has none.
Str yaml_comment_on(Arena *arena, const Yaml *node);
