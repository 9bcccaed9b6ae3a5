// A file as a row of functions and declarations, paired with those of its other revision.
#pragma once

#include "engine/syntax/node.h"

typedef enum {
    PASSAGE_FUNCTION,
    PASSAGE_IMPORT,
    PASSAGE_OTHER, // a statement, or the tokens between passages: a directive, `namespace a {`
} PassageKind;

typedef struct Passage {
    PassageKind kind;
    Str name; // of what it defines; may be empty
    uint32_t line;
    uint32_t last_line;
    Str text;
    uint64_t meaning;  // the same whatever its layout, its comments and the names of its locals
    bool is_unchanged; // the other side has the same meaning, in the same order
    bool is_same_text; // and is even written alike
} Passage;

typedef VEC(Passage) PassageVec;

PassageVec passages_of(Arena *arena, const Tree *tree);

// Imports are unchanged if both sides import the same names, in any order.
void passages_pair(Arena *arena, PassageVec base, PassageVec head);
