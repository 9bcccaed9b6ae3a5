// The constant dimensions of a `<<<grid, block>>>` launch.
#pragma once

#include "engine/model/cpp/translation_unit.h"

enum {
    LAUNCH_AXES = 3,
};

typedef struct {
    double axes[LAUNCH_AXES]; // NAN where it is not a constant
} LaunchExtent;

// Follows variables, macros of the file and arithmetic. `dim3_types` names the types with axes.
LaunchExtent launch_extent(const TranslationUnit *unit, const Node *expression, StrVec dim3_types);
