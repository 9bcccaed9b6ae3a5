// Just enough of the C preprocessor to see through the macros around a registration. Every arm of
// an #if counts, so one name can have several definitions at once.
#pragma once

#include "engine/base/map.h"

// Stands in a list of tokens where a directive interrupted it.
#define DIRECTIVE_MARK "\n"

typedef struct ConditionalArm {
    Str condition; // as written: `ifdef X`, `else`
    const struct ConditionalArm *outer;
    bool is_current;
    bool *is_open; // whether its conditional has yet to end
} ConditionalArm;

typedef struct MacroDefinition {
    Str name;
    bool takes_arguments;
    StrVec parameters; // `...` is `__VA_ARGS__`
    StrVec body;
    const ConditionalArm *arm;
    const struct MacroDefinition *earlier; // with the same name
} MacroDefinition;

typedef VEC(StrVec) TokenLists;

typedef struct {
    Arena *arena;
    Map definitions;    // the latest, by name
    size_t tokens_left; // that expansions may still produce
    bool gave_up;
} Macros;

Macros macros_new(Arena *arena);

// `tokens` follow the word `define`.
const MacroDefinition *macros_define(Macros *macros, StrVec tokens, bool takes_arguments,
                                     const ConditionalArm *arm);
void macros_import(Macros *macros, const MacroDefinition *definition);
void macros_undefine(Macros *macros, Str name);

// The parenthesised arguments at `*at`, which is moved past them. False if there are none.
bool macros_take_arguments(TokenLists *arguments, Arena *arena, StrVec tokens, size_t *at);

// If the token at `*at` is a macro: what each of its definitions makes of it, one level deep, and
// `*at` is moved past the use.
TokenLists macros_expand_once(Macros *macros, StrVec tokens, size_t *at, int depth);

// Every value that an argument can have, fully expanded and split at commas and directives.
StrVec macros_values(Macros *macros, StrVec argument);
