// Prose with code in it. The parts stay apart until a report lays them out, so that text from the
// reviewed change can never be taken for markup.
#pragma once

#include "engine/base/str.h"

typedef enum {
    TEXT_PROSE,
    TEXT_CODE,  // inline
    TEXT_BLOCK, // whole lines of code
} TextKind;

typedef struct {
    TextKind kind;
    Str text;
    Str language; // of a block; may be empty
} TextPart;

typedef VEC(TextPart) Text;

typedef struct {
    const char *name;
    Str value;
} TextArg;

enum {
    MAX_TEXT_ARGS = 8,
};

// Fills a template of the rules. Only the template's own backticks and fences mark code; `{name}`
// becomes the value, whatever it holds. Other braces stay. `args` ends at a NULL name or at
// MAX_TEXT_ARGS, and may be NULL. Everything is copied into `arena`.
Text text_fill(Arena *arena, Str pattern, const TextArg *args);

// Appends `more` to `text`.
void text_append(Arena *arena, Text *text, Text more);

// The same, with a space between the two.
void text_add_sentence(Arena *arena, Text *text, Text sentence);

// As one string, with backticks and fences around code. Nothing is escaped.
Str text_plain(Arena *arena, Text text);

// The names of a template's placeholders.
StrVec text_placeholders(Arena *arena, Str pattern);

#define TEXT_ARGS(...) ((const TextArg[MAX_TEXT_ARGS]){__VA_ARGS__})
