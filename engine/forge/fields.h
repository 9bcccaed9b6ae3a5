// Reads the fields of a forge's JSON. A field that is absent or of another type is empty.
#pragma once

#include <jansson.h>

#include "engine/base/str.h"

// Milliseconds since 1970; zero is unknown.
typedef int64_t Moment;

enum {
    MOMENTS_IN_SECOND = 1000,
};

// Releases the value with the arena. Texts that are read from it live as long.
json_t *field_keep(Arena *arena, json_t *value);

// By dotted path: "user.login".
json_t *field(const json_t *object, const char *path);
Str field_text(const json_t *object, const char *path);
Str field_id(Arena *arena, const json_t *object, const char *path); // a number or a text
Moment field_moment(const json_t *object, const char *path);        // from ISO 8601

// NULL unless the text is UTF-8.
json_t *field_of_text(Str text);
