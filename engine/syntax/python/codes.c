#include "engine/syntax/python/codes.h"

enum {
    ASCII_COUNT = 128,
    LONGEST_SPELLING = 8,
    MOST_WITH_ONE_INITIAL = 5,
};

typedef struct {
    char text[LONGEST_SPELLING + 1];
    uint8_t code;
} Spelling;

// Keywords and operators by their first character, longest first. Each row ends in an empty entry.
static const Spelling SPELLINGS[ASCII_COUNT][MOST_WITH_ONE_INITIAL + 1] = {
    ['F'] = {{"False", PY_FALSE}},
    ['N'] = {{"None", PY_NONE}},
    ['T'] = {{"True", PY_TRUE}},
    ['a'] = {{"assert", PY_ASSERT},
             {"async", PY_ASYNC},
             {"await", PY_AWAIT},
             {"and", PY_AND},
             {"as", PY_AS}},
    ['b'] = {{"break", PY_BREAK}},
    ['c'] = {{"continue", PY_CONTINUE}, {"class", PY_CLASS}},
    ['d'] = {{"def", PY_DEF}, {"del", PY_DEL}},
    ['e'] = {{"except", PY_EXCEPT}, {"elif", PY_ELIF}, {"else", PY_ELSE}},
    ['f'] = {{"finally", PY_FINALLY}, {"from", PY_FROM}, {"for", PY_FOR}},
    ['g'] = {{"global", PY_GLOBAL}},
    ['i'] = {{"import", PY_IMPORT}, {"if", PY_IF}, {"in", PY_IN}, {"is", PY_IS}},
    ['l'] = {{"lambda", PY_LAMBDA}},
    ['n'] = {{"nonlocal", PY_NONLOCAL}, {"not", PY_NOT}},
    ['o'] = {{"or", PY_OR}},
    ['p'] = {{"pass", PY_PASS}},
    ['r'] = {{"return", PY_RETURN}, {"raise", PY_RAISE}},
    ['t'] = {{"try", PY_TRY}},
    ['w'] = {{"while", PY_WHILE}, {"with", PY_WITH}},
    ['y'] = {{"yield", PY_YIELD}},
    ['!'] = {{"!=", PY_NOT_EQUAL}, {"!", PY_BANG}},
    ['%'] = {{"%=", PY_AUGMENTED}, {"%", PY_PERCENT}},
    ['&'] = {{"&=", PY_AUGMENTED}, {"&", PY_AMPERSAND}},
    ['('] = {{"(", PY_OPEN_PAREN}},
    [')'] = {{")", PY_CLOSE_PAREN}},
    ['*'] = {{"**=", PY_AUGMENTED}, {"**", PY_POWER}, {"*=", PY_AUGMENTED}, {"*", PY_STAR}},
    ['+'] = {{"+=", PY_AUGMENTED}, {"+", PY_PLUS}},
    [','] = {{",", PY_COMMA}},
    ['-'] = {{"->", PY_ARROW}, {"-=", PY_AUGMENTED}, {"-", PY_MINUS}},
    ['.'] = {{"...", PY_ELLIPSIS}, {".", PY_DOT}},
    ['/'] = {{"//=", PY_AUGMENTED}, {"//", PY_FLOOR_DIVIDE}, {"/=", PY_AUGMENTED}, {"/", PY_SLASH}},
    [':'] = {{":=", PY_WALRUS}, {":", PY_COLON}},
    [';'] = {{";", PY_SEMICOLON}},
    ['<'] = {{"<<=", PY_AUGMENTED}, {"<<", PY_SHIFT_LEFT}, {"<=", PY_LESS_EQUAL}, {"<", PY_LESS}},
    ['='] = {{"==", PY_EQUAL}, {"=", PY_ASSIGN}},
    ['>'] = {{">>=", PY_AUGMENTED},
             {">>", PY_SHIFT_RIGHT},
             {">=", PY_GREATER_EQUAL},
             {">", PY_GREATER}},
    ['@'] = {{"@=", PY_AUGMENTED}, {"@", PY_AT}},
    ['['] = {{"[", PY_OPEN_SQUARE}},
    [']'] = {{"]", PY_CLOSE_SQUARE}},
    ['^'] = {{"^=", PY_AUGMENTED}, {"^", PY_CARET}},
    ['{'] = {{"{", PY_OPEN_BRACE}},
    ['|'] = {{"|=", PY_AUGMENTED}, {"|", PY_BAR}},
    ['}'] = {{"}", PY_CLOSE_BRACE}},
    ['~'] = {{"~", PY_TILDE}},
};

static const Spelling *spellings_like(Str text)
{
    unsigned char initial = (unsigned char)text.ptr[0];
    return SPELLINGS[initial < ASCII_COUNT ? initial : 0];
}

// The length of the spelling if `text` starts with it, otherwise zero.
static size_t match_length(const Spelling *spelling, Str text)
{
    size_t length = 1;
    for (; spelling->text[length]; length++) {
        if (length == text.len || text.ptr[length] != spelling->text[length])
            return 0;
    }
    return length;
}

PyCode py_word_code(Str word)
{
    if (word.len > LONGEST_SPELLING)
        return PY_NAME;
    for (const Spelling *keyword = spellings_like(word); keyword->code; keyword++) {
        if (match_length(keyword, word) == word.len)
            return keyword->code;
    }
    return PY_NAME;
}

PyCode py_operator_code(size_t *length, Str text)
{
    for (const Spelling *spelling = spellings_like(text); spelling->code; spelling++) {
        *length = match_length(spelling, text);
        if (*length)
            return spelling->code;
    }
    *length = 1;
    return PY_INVALID;
}
