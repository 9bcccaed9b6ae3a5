// Sorts a file's tokens into streams whose brackets balance, so the parser meets no directive.
//
// The main stream holds the code of every #if arm that can follow the arm before it. An arm that
// cannot (both open one bracket, or each is half a statement), an #include and a #define each
// become a side stream, parsed alone.
#pragma once

#include "engine/syntax/cpp/lexer.h"

typedef enum {
    ITEM_HOLDS_STATEMENTS = 1 << 0, // an opening bracket with `;` or `if` directly inside
    ITEM_SPACED = 1 << 1,           // a `<` with space on both sides, as comparisons have
    ITEM_UNCLOSED = 1 << 2,         // an opening bracket whose mate was made up
    ITEM_OPENS_NAMESPACE = 1 << 3,
} ItemFlag;

typedef struct {
    uint32_t token;
    // The mate of a bracket, or of a `<` or `>` that may enclose template arguments; otherwise the
    // item's own index.
    uint32_t partner;
    uint16_t width; // in tokens: `a##b` is one item
    uint8_t code;
    uint8_t flags; // ItemFlag
} Item;

typedef struct {
    DirectiveKind kind; // DIRECTIVE_ELSE for an arm
    uint32_t first_token;
    VEC(Item) items;
    VEC(uint32_t) open; // brackets and `<` not yet closed, as item indices
    uint32_t open_braces;
    bool is_unbalanced;
    bool is_parsed;
} Stream;

typedef struct {
    Stream *main;
    VEC(Stream *) sides; // in source order
} Streams;

// Also links the brackets among the tree's tokens.
Streams cpp_streams(Arena *scratch, Tree *tree, DirectiveVec directives);
