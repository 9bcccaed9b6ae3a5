// Reads string literals. The fields of an f-string become ordinary tokens, as in Python 3.12.
#include "engine/syntax/python/literal.h"
#include "engine/syntax/python/scanner.h"

enum {
    DEEPEST_FIELD = 32,
};

static bool scan_field(PyScanner *scanner, PyQuoting quoting);

static bool closes_string(const PyScanner *scanner, size_t ahead, PyQuoting quoting)
{
    for (size_t i = 0; i < quoting.quote_count; i++) {
        if (py_scan_peek(scanner, ahead + i) != quoting.quote)
            return false;
    }
    return true;
}

static size_t bytes_left(const PyScanner *scanner)
{
    return (size_t)(scanner->end - scanner->at);
}

static void emit_text(PyScanner *scanner, size_t length, PyCode code)
{
    const char *text = scanner->at;
    py_scan_emit(scanner, length, TOKEN_STRING, code);
    while ((text = memchr(text, '\n', (size_t)(scanner->at - text)))) {
        scanner->line++;
        text++;
    }
    scanner->last_code_line = scanner->line;
}

// The length of a backslash with what it protects.
static size_t escape_length(const PyScanner *scanner, size_t ahead)
{
    if (ahead + 1 == bytes_left(scanner))
        return 1;
    bool is_crlf = scanner->at[ahead + 1] == '\r' && py_scan_peek(scanner, ahead + 2) == '\n';
    return 2 + (size_t)is_crlf;
}

// Finds the end without looking for fields. False if the string is never closed.
static bool measure_string(size_t *length, const PyScanner *scanner, PyQuoting quoting)
{
    size_t at = quoting.opening_length;
    while (at < bytes_left(scanner)) {
        char c = scanner->at[at];
        if (c == quoting.quote && closes_string(scanner, at, quoting)) {
            *length = at + quoting.quote_count;
            return true;
        }
        if (c == '\n' && quoting.quote_count == 1)
            break;
        at += c == '\\' ? escape_length(scanner, at) : 1;
    }
    *length = at;
    return false;
}

static size_t fstring_escape_length(const PyScanner *scanner, size_t ahead, PyQuoting quoting)
{
    char next = py_scan_peek(scanner, ahead + 1);
    if (next == '{' || next == '}')
        return 1;
    if (quoting.is_raw || next != 'N' || py_scan_peek(scanner, ahead + 2) != '{')
        return escape_length(scanner, ahead);
    size_t at = ahead + sizeof "\\N{" - 1;
    while (char_is_word(py_scan_peek(scanner, at)) || py_scan_peek(scanner, at) == ' '
           || py_scan_peek(scanner, at) == '-')
        at++;
    return at - ahead + (py_scan_peek(scanner, at) == '}');
}

// The text up to a brace, the closing quote or a line end that may not be there.
static size_t text_length(const PyScanner *scanner, PyQuoting quoting, bool is_format_spec)
{
    size_t at = 0;
    while (at < bytes_left(scanner) && !closes_string(scanner, at, quoting)) {
        char c = scanner->at[at];
        bool is_brace = c == '{' || c == '}';
        if (is_brace && !is_format_spec && py_scan_peek(scanner, at + 1) == c)
            at += 2;
        else if (is_brace || (c == '\n' && quoting.quote_count == 1))
            break;
        else
            at += c == '\\' ? fstring_escape_length(scanner, at, quoting) : 1;
    }
    return at;
}

static bool scan_text_and_fields(PyScanner *scanner, PyQuoting quoting, bool is_format_spec)
{
    for (;;) {
        size_t length = text_length(scanner, quoting, is_format_spec);
        if (length)
            emit_text(scanner, length, PY_FSTRING_TEXT);
        if (py_scan_peek(scanner, 0) != '{')
            return true;
        if (!scan_field(scanner, quoting))
            return false;
    }
}

// Reads up to the `:` or `}` that ends the expression of a field.
static bool scan_field_expression(PyScanner *scanner)
{
    size_t floor = scanner->open_brackets.count;
    for (py_scan_blanks(scanner); scanner->at < scanner->end; py_scan_blanks(scanner)) {
        char c = *scanner->at;
        if (scanner->open_brackets.count == floor && c && strchr(":})]", c))
            return true;
        if (c == '\n') {
            scanner->at++;
            scanner->line++;
            continue;
        }
        py_scan_token(scanner);
        PyCode code = VEC_LAST(scanner->tree->tokens).code;
        if (code == PY_INVALID || py_starts_statement_only(code))
            return false;
    }
    return false;
}

// field: "{" expression (":" (text | field)*)? "}"
static bool scan_field(PyScanner *scanner, PyQuoting quoting)
{
    if (scanner->fstring_depth == DEEPEST_FIELD)
        return false;
    scanner->fstring_depth++;
    py_scan_emit(scanner, 1, TOKEN_PUNCTUATION, PY_OPEN_BRACE);
    bool is_sound = scan_field_expression(scanner);
    if (is_sound && *scanner->at == ':') {
        py_scan_emit(scanner, 1, TOKEN_PUNCTUATION, PY_COLON);
        is_sound = scan_text_and_fields(scanner, quoting, true);
    }
    scanner->fstring_depth--;
    if (!is_sound || py_scan_peek(scanner, 0) != '}')
        return false;
    py_scan_emit(scanner, 1, TOKEN_PUNCTUATION, PY_CLOSE_BRACE);
    return true;
}

static bool scan_fstring_parts(PyScanner *scanner, PyQuoting quoting)
{
    emit_text(scanner, quoting.opening_length, PY_FSTRING_START);
    if (!scan_text_and_fields(scanner, quoting, false) || !closes_string(scanner, 0, quoting))
        return false;
    emit_text(scanner, quoting.quote_count, PY_FSTRING_END);
    return true;
}

// A broken f-string becomes one invalid token, as long as a plain string would be.
static void scan_outermost_fstring(PyScanner *scanner, PyQuoting quoting)
{
    PyScanMark start = py_scan_mark(scanner);
    const char *end = scanner->end;
    size_t length = 0;
    // Text that a broken field ran over is not run over again: that would be quadratic.
    if (scanner->at < scanner->broken_fstring_reach) {
        measure_string(&length, scanner, quoting);
        scanner->end = scanner->at + length;
    }
    bool is_sound = scan_fstring_parts(scanner, quoting);
    scanner->end = end;
    if (is_sound)
        return;
    if (scanner->at > scanner->broken_fstring_reach)
        scanner->broken_fstring_reach = scanner->at;
    py_scan_rewind(scanner, start);
    measure_string(&length, scanner, quoting);
    emit_text(scanner, length, PY_INVALID);
}

void py_scan_string(PyScanner *scanner)
{
    PyQuoting quoting = py_quoting((Str){scanner->at, bytes_left(scanner)});
    if (!quoting.is_formatted) {
        size_t length = 0;
        bool is_closed = measure_string(&length, scanner, quoting);
        emit_text(scanner, length, is_closed ? PY_STRING : PY_INVALID);
    } else if (scanner->fstring_depth == 0) {
        scan_outermost_fstring(scanner, quoting);
    } else if (!scan_fstring_parts(scanner, quoting)) {
        emit_text(scanner, 0, PY_INVALID); // fails the f-string around it
    }
}
