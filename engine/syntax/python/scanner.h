// Reads single Python tokens. The lexer decides where lines begin and end.
#pragma once

#include "engine/syntax/python/codes.h"
#include "engine/syntax/tree.h"

typedef struct {
    Arena *arena;
    Arena *scratch;
    Tree *tree;
    const char *at;
    const char *end;
    uint32_t line;
    uint32_t last_code_line; // where the latest token ended
    uint8_t level;
    VEC(uint32_t) open_brackets;
    unsigned fstring_depth;
    const char *broken_fstring_reach; // how far a broken f-string has been read in vain
} PyScanner;

// A place to go back to.
typedef struct {
    const char *at;
    uint32_t line;
    size_t tokens;
    size_t comments;
    size_t open_brackets;
} PyScanMark;

PyScanMark py_scan_mark(const PyScanner *scanner);
void py_scan_rewind(PyScanner *scanner, PyScanMark mark);

// The byte that far ahead, or NUL past the end.
static inline char py_scan_peek(const PyScanner *scanner, size_t ahead)
{
    if (ahead >= (size_t)(scanner->end - scanner->at))
        return '\0';
    return scanner->at[ahead];
}

// Passes spaces, a comment and escaped line ends, up to a token, a line end or the end.
void py_scan_blanks(PyScanner *scanner);

// Reads one token, or all the tokens of an f-string. There must be a byte left.
void py_scan_token(PyScanner *scanner);

// The same for a string, from its prefix or its quote.
void py_scan_string(PyScanner *scanner);

// Makes a token of the next `length` bytes, which hold no line end.
void py_scan_emit(PyScanner *scanner, size_t length, TokenKind kind, PyCode code);
