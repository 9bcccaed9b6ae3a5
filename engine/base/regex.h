// PCRE2 patterns over bytes, with a bound on the work of one match.
#pragma once

#include "engine/base/error.h"

typedef struct Regex Regex;

typedef enum {
    REGEX_NO_MATCH,
    REGEX_MATCH,
    REGEX_GAVE_UP, // a limit was reached: the answer is unknown
} RegexResult;

enum {
    REGEX_GROUPS = 10,
};

typedef struct {
    Str groups[REGEX_GROUPS]; // the whole match, then each group; empty where one did not take part
} RegexMatch;

// Freed with the arena.
const Regex *regex_compile(Arena *arena, Str pattern, Error *error);

// Finds the first match. `match` may be NULL; a NULL pattern matches nothing.
RegexResult regex_search(RegexMatch *match, const Regex *regex, Str text);

Str regex_library_version(Arena *arena);
