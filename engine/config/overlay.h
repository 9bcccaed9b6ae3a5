// Laying one layer of the rules over another, checked against the shape of what it replaces.
#pragma once

#include "engine/config/yaml_build.h"

typedef struct {
    Arena *arena;
    Error *error;
    const Yaml *templates; // what `!each/NAME` refers to
    bool is_defining;      // the layer may fill the empty maps of a template with any keys
    bool is_from_team;     // the embedded layers are checked more fully by a test than on each run
} Overlay;

// The result has the key of `model`. NULL on a mistake.
const Yaml *overlay_value(const Overlay *overlay, const Yaml *model, const Yaml *given);

// Lays `given`, whose key may end in `+`, over the member of `map` that it names.
bool overlay_member(const Overlay *overlay, Yaml *map, const Yaml *given);

// Says that `given` has a key that is none of `valid`, and which is nearest. Always false.
bool overlay_fail_unknown(const Overlay *overlay, const Yaml *given, const char *noun,
                          StrVec valid);

// Whether `given` is a map, or empty; if not, says so.
bool overlay_expect_map(const Overlay *overlay, const Yaml *given);
