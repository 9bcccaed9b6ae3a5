// Text into JSON values and JSON values into text, for the formats that are JSON.
#pragma once

#include <jansson.h>

#include "engine/base/buf.h"
#include "engine/base/text.h"

// Valid UTF-8 whatever the bytes.
json_t *json_of_str(Arena *arena, Str text);
json_t *json_of_str_or_null(Arena *arena, Str text);
json_t *json_of_strs(Arena *arena, StrVec texts);
json_t *json_of_text(Arena *arena, Text text);

// Takes over the value.
void json_put(json_t *object, const char *key, json_t *value);

// Writes the document and releases it. What a terminal or a CI log would obey is written as a \u
// escape, which changes nothing for a program that reads it.
void json_write_document(Buf *out, json_t *document);
