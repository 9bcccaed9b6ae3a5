// One file of a profile, or the team's file, laid over the rules so far.
#pragma once

#include "engine/config/overlay.h"

// The version of the format that this release reads and writes.
enum {
    RULES_VERSION = 1,
};

// Whether `file` is a map of a version that this release reads.
bool layer_is_readable(const Yaml *file, Error *error);

// The new tree, or NULL on a mistake. `tree` is not changed.
const Yaml *layer_apply(const Overlay *overlay, const Yaml *tree, const Yaml *file);

// A map's member whatever the case of its key, as ids are compared. NULL if absent.
const Yaml *layer_find_id(const Yaml *map, Str id);
