#include "engine/syntax/python/scanner.h"

enum {
    LONGEST_STRING_PREFIX = 2,
    FIRST_NON_ASCII = 0x80,
};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_name_byte(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c)
           || (unsigned char)c >= FIRST_NON_ASCII;
}

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

PyScanMark py_scan_mark(const PyScanner *scanner)
{
    return (PyScanMark){scanner->at, scanner->line, scanner->tree->tokens.count,
                        scanner->tree->comments.count, scanner->open_brackets.count};
}

void py_scan_rewind(PyScanner *scanner, PyScanMark mark)
{
    scanner->at = mark.at;
    scanner->line = mark.line;
    scanner->tree->tokens.count = mark.tokens;
    scanner->tree->comments.count = mark.comments;
    scanner->open_brackets.count = mark.open_brackets;
}

static void scan_comment(PyScanner *scanner)
{
    const char *start = scanner->at;
    const char *line_end = memchr(start, '\n', (size_t)(scanner->end - start));
    scanner->at = line_end ? line_end : scanner->end;
    Str text = {start + 1, (size_t)(scanner->at - start) - 1};
    Comment comment = {
        .text = str_without_suffix(text, S("\r")),
        .offset = (uint32_t)(start - scanner->tree->source.ptr),
        .line = scanner->line,
        .last_line = scanner->line,
        .follows_code = scanner->last_code_line == scanner->line,
    };
    VEC_PUSH(scanner->arena, &scanner->tree->comments, comment);
}

static bool skip_escaped_line_end(PyScanner *scanner)
{
    size_t line_feed = py_scan_peek(scanner, 1) == '\r' ? 2 : 1;
    if (py_scan_peek(scanner, line_feed) != '\n')
        return false;
    scanner->at += line_feed + 1;
    scanner->line++;
    return true;
}

void py_scan_blanks(PyScanner *scanner)
{
    while (scanner->at < scanner->end) {
        char c = *scanner->at;
        if (c == ' ' || c == '\t' || c == '\r' || c == '\f')
            scanner->at++;
        else if (c == '#')
            scan_comment(scanner);
        else if (c != '\\' || !skip_escaped_line_end(scanner))
            return;
    }
}

static void close_bracket(PyScanner *scanner, uint32_t index)
{
    if (scanner->open_brackets.count == 0)
        return;
    Token *tokens = scanner->tree->tokens.items;
    uint32_t opener = VEC_LAST(scanner->open_brackets);
    // A closer of the wrong shape still ends the bracket, so that the next line is read afresh.
    scanner->open_brackets.count--;
    if (tokens[opener].code + 1 == tokens[index].code) {
        tokens[opener].partner = index;
        tokens[index].partner = opener;
    }
}

void py_scan_emit(PyScanner *scanner, size_t length, TokenKind kind, PyCode code)
{
    uint32_t index = (uint32_t)scanner->tree->tokens.count;
    Token token = {
        .offset = (uint32_t)(scanner->at - scanner->tree->source.ptr),
        .length = (uint32_t)length,
        .line = scanner->line,
        .partner = index,
        .code = (uint16_t)code,
        .kind = (uint8_t)kind,
        .depth = scanner->level,
    };
    VEC_PUSH(scanner->scratch, &scanner->tree->tokens, token);
    scanner->at += length;
    scanner->last_code_line = scanner->line;
    if (py_opens_bracket(code))
        VEC_PUSH(scanner->scratch, &scanner->open_brackets, index);
    else if (py_closes_bracket(code))
        close_bracket(scanner, index);
}

static size_t past_digits(const PyScanner *scanner, size_t length)
{
    while (is_digit(py_scan_peek(scanner, length)) || py_scan_peek(scanner, length) == '_')
        length++;
    return length;
}

static size_t past_name(const PyScanner *scanner, size_t length)
{
    while (is_name_byte(py_scan_peek(scanner, length)))
        length++;
    return length;
}

static size_t number_length(const PyScanner *scanner)
{
    if (*scanner->at == '0' && is_one_of(py_scan_peek(scanner, 1), "xXoObB"))
        return past_name(scanner, 1);
    size_t length = past_digits(scanner, 0);
    if (py_scan_peek(scanner, length) == '.')
        length = past_digits(scanner, length + 1);
    char next = py_scan_peek(scanner, length);
    if (next == 'e' || next == 'E') {
        size_t exponent = length + 1 + is_one_of(py_scan_peek(scanner, length + 1), "+-");
        if (is_digit(py_scan_peek(scanner, exponent)))
            length = past_digits(scanner, exponent);
    }
    next = py_scan_peek(scanner, length);
    return length + (next == 'j' || next == 'J');
}

static bool is_quote(char c)
{
    return c == '"' || c == '\'';
}

static bool is_string_prefix(Str word)
{
    static const char LETTERS[] = "rRbBuUfFtT";
    return word.len <= LONGEST_STRING_PREFIX && is_one_of(word.ptr[0], LETTERS)
           && is_one_of(word.ptr[word.len - 1], LETTERS);
}

static void scan_word(PyScanner *scanner)
{
    Str word = {scanner->at, past_name(scanner, 1)};
    if (is_quote(py_scan_peek(scanner, word.len)) && is_string_prefix(word))
        py_scan_string(scanner);
    else
        py_scan_emit(scanner, word.len, TOKEN_WORD, py_word_code(word));
}

static void scan_operator(PyScanner *scanner)
{
    size_t length = 0;
    PyCode code =
        py_operator_code(&length, (Str){scanner->at, (size_t)(scanner->end - scanner->at)});
    py_scan_emit(scanner, length, TOKEN_PUNCTUATION, code);
}

void py_scan_token(PyScanner *scanner)
{
    char c = *scanner->at;
    if (is_digit(c) || (c == '.' && is_digit(py_scan_peek(scanner, 1))))
        py_scan_emit(scanner, number_length(scanner), TOKEN_NUMBER, PY_NUMBER);
    else if (is_name_byte(c))
        scan_word(scanner);
    else if (is_quote(c))
        py_scan_string(scanner);
    else
        scan_operator(scanner);
}
