// Makes any bytes safe to show: valid UTF-8 with nothing that a terminal or a CI log would obey.
#pragma once

#include "engine/base/buf.h"

typedef struct {
    uint32_t code; // the code point, or the byte if it is not valid
    size_t len;    // at least one
    bool is_valid;
} Character;

// The first character of a text that is not empty.
Character character_at(Str text);

// Controls, direction overrides and other characters that a reader cannot see.
bool character_is_hidden(uint32_t code);

// Changes only the bytes that are not UTF-8, which become `\xNN`.
Str safe_utf8(Arena *arena, Str text);

// Keeps line feeds and tabs. Hidden characters and log commands are spelt as escapes.
Str safe_lines(Arena *arena, Str text);

// The same on one line: a line break and the indentation after it become one space.
Str safe_line(Arena *arena, Str text);

// At most `size` bytes of valid UTF-8, then an ellipsis if there was more.
Str safe_clip(Arena *arena, Str text, size_t size);
