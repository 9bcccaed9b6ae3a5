// What a default value says of the values that may replace it: the defaults are the schema.
#pragma once

#include "engine/config/yaml_tree.h"

typedef enum {
    SHAPE_TEXT,
    SHAPE_FLAG,      // `true` or `false`
    SHAPE_NUMBER,    // a bare number
    SHAPE_CHOICE,    // `!choice/warn/fail fail`
    SHAPE_REGEX,     // `!regex`
    SHAPE_TEXTS,     // a list; its tag describes each entry
    SHAPE_RECORDS,   // `!each/NAME []`: a list of maps, each laid over the template NAME
    SHAPE_OPEN_LIST, // `!open []`, or a list that holds lists or maps
    SHAPE_MAP,       // with these keys only
    SHAPE_OPEN_MAP,  // `!open {}`
} Shape;

Shape shape_of(const Yaml *model);

// What follows `!choice` in the tag.
StrVec shape_choices(Arena *arena, const Yaml *model);

// What follows `!each` in the tag; empty if there is no such tag.
Str shape_template_name(const Yaml *model);
