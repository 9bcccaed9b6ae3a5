// The numbers that Python tokens carry in Token.code.
#pragma once

#include "engine/base/str.h"

typedef enum {
    PY_END,     // past the last token of a logical line
    PY_INVALID, // a stray byte, or a string that never ends
    PY_NAME,
    PY_NUMBER,
    PY_STRING,
    PY_FSTRING_START, // the prefix and the quotes
    PY_FSTRING_TEXT,
    PY_FSTRING_END,

    // Keywords that can stand in an expression
    PY_FALSE,
    PY_NONE,
    PY_TRUE,
    PY_AND,
    PY_AS,
    PY_ASYNC,
    PY_AWAIT,
    PY_ELSE,
    PY_FOR,
    PY_FROM,
    PY_IF,
    PY_IN,
    PY_IS,
    PY_LAMBDA,
    PY_NOT,
    PY_OR,
    PY_YIELD,

    // Keywords that cannot, from PY_ASSERT to PY_WITH
    PY_ASSERT,
    PY_BREAK,
    PY_CLASS,
    PY_CONTINUE,
    PY_DEF,
    PY_DEL,
    PY_ELIF,
    PY_EXCEPT,
    PY_FINALLY,
    PY_GLOBAL,
    PY_IMPORT,
    PY_NONLOCAL,
    PY_PASS,
    PY_RAISE,
    PY_RETURN,
    PY_TRY,
    PY_WHILE,
    PY_WITH,

    // Each opening bracket is followed by its mate.
    PY_OPEN_PAREN,
    PY_CLOSE_PAREN,
    PY_OPEN_SQUARE,
    PY_CLOSE_SQUARE,
    PY_OPEN_BRACE,
    PY_CLOSE_BRACE,

    PY_COMMA,
    PY_COLON,
    PY_SEMICOLON,
    PY_DOT,
    PY_ELLIPSIS,
    PY_ARROW,
    PY_BANG,
    PY_ASSIGN,
    PY_WALRUS,
    PY_PLUS,
    PY_MINUS,
    PY_STAR,
    PY_POWER,
    PY_SLASH,
    PY_FLOOR_DIVIDE,
    PY_PERCENT,
    PY_AT,
    PY_AMPERSAND,
    PY_BAR,
    PY_CARET,
    PY_TILDE,
    PY_SHIFT_LEFT,
    PY_SHIFT_RIGHT,
    PY_LESS,
    PY_GREATER,
    PY_LESS_EQUAL,
    PY_GREATER_EQUAL,
    PY_EQUAL,
    PY_NOT_EQUAL,
    PY_AUGMENTED, // `+=` and its kin

    PY_CODE_COUNT,
} PyCode;

// The keyword that `word` is, or PY_NAME. `word` is not empty.
PyCode py_word_code(Str word);

// The longest operator at the start of `text`, or PY_INVALID for one byte. `text` is not empty.
PyCode py_operator_code(size_t *length, Str text);

static inline bool py_starts_statement_only(PyCode code)
{
    return code >= PY_ASSERT && code <= PY_WITH;
}

static inline bool py_opens_bracket(PyCode code)
{
    return code == PY_OPEN_PAREN || code == PY_OPEN_SQUARE || code == PY_OPEN_BRACE;
}

static inline bool py_closes_bracket(PyCode code)
{
    return code == PY_CLOSE_PAREN || code == PY_CLOSE_SQUARE || code == PY_CLOSE_BRACE;
}
