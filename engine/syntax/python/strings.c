// String literals that stand side by side, which make one node.
#include "engine/syntax/python/literal.h"
#include "engine/syntax/python/parser.h"

static bool at_string(const PyParser *p)
{
    return py_peek(p) == PY_STRING || py_peek(p) == PY_FSTRING_START;
}

static Str between_quotes(Str literal, PyQuoting quoting)
{
    return str_slice(literal, quoting.opening_length, literal.len - quoting.quote_count);
}

// field: "{" expressions "="? ("!" NAME)? (":" (TEXT | field)*)? "}"
static void field(PyParser *p, Node *string)
{
    p->at++;
    py_add(string, ROLE_ITEM, py_expressions(p));
    py_accept(p, PY_ASSIGN);
    if (py_accept(p, PY_BANG))
        py_expect(p, PY_NAME);
    if (py_accept(p, PY_COLON)) {
        while (py_peek(p) == PY_FSTRING_TEXT || py_peek(p) == PY_OPEN_BRACE) {
            if (!py_accept(p, PY_FSTRING_TEXT))
                field(p, string);
        }
    }
    py_expect(p, PY_CLOSE_BRACE);
}

// fstring: START (TEXT | field)* END. In the value, a field stays as written.
static void fstring(PyParser *p, Node *string, Buf *value)
{
    PyQuoting quoting = py_quoting(py_take(p));
    string->flags |= FLAG_FORMATTED;
    while (py_peek(p) == PY_FSTRING_TEXT || py_peek(p) == PY_OPEN_BRACE) {
        if (py_peek(p) == PY_FSTRING_TEXT) {
            py_decode_text(value, py_take(p), quoting);
            continue;
        }
        size_t start = p->tree->tokens.items[p->at].offset;
        field(p, string);
        if (!p->failed)
            buf_add(value,
                    str_slice(p->tree->source, start, p->tree->tokens.items[p->at - 1].offset + 1));
    }
    py_expect(p, PY_FSTRING_END);
}

Node *py_strings(PyParser *p)
{
    Node *string = py_open(p, NODE_STRING);
    Buf value = buf_new(p->arena);
    while (at_string(p)) {
        if (py_peek(p) == PY_FSTRING_START) {
            fstring(p, string, &value);
            continue;
        }
        Str literal = py_take(p);
        PyQuoting quoting = py_quoting(literal);
        Str text = between_quotes(literal, quoting);
        if (value.len == 0 && !at_string(p) && py_text_is_verbatim(text, quoting)) {
            string->name = text;
            return py_finish(p, string);
        }
        py_decode_text(&value, text, quoting);
    }
    string->name = buf_text(&value);
    return py_finish(p, string);
}
