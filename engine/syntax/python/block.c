// Lines and indentation, and recovery from a statement that cannot be parsed.
#include "engine/syntax/python/parser.h"

// The first line of which nothing has been read, or NULL at the end of the file.
static const PyLine *next_line(const PyParser *p)
{
    size_t index = p->limit == 0 ? 0 : p->line + 1;
    return index < p->lines.count ? &p->lines.items[index] : NULL;
}

static void enter_line(PyParser *p, const PyLine *line)
{
    p->line = (size_t)(line - p->lines.items);
    p->at = line->first_token;
    p->limit = line->end_token;
}

static bool enter_line_from_level(PyParser *p, uint32_t level)
{
    const PyLine *line = next_line(p);
    if (!line || line->level < level)
        return false;
    enter_line(p, line);
    return true;
}

uint32_t py_level(const PyParser *p)
{
    return p->lines.items[p->line].level;
}

bool py_continues_with(PyParser *p, uint32_t level, PyCode code)
{
    const PyLine *line = next_line(p);
    if (p->failed || !line || line->level != level
        || p->tree->tokens.items[line->first_token].code != code)
        return false;
    enter_line(p, line);
    return true;
}

static Node *indented_statements(PyParser *p)
{
    Node *block = py_open(p, NODE_BLOCK);
    py_statements(p, block, py_level(p) + 1);
    return py_finish(p, block);
}

// Stands for the rest of a line that failed, and holds what is indented below it.
static Node *unknown_statement(PyParser *p, uint32_t first_token)
{
    Node *unknown = py_open_at(p, NODE_UNKNOWN, first_token);
    uint32_t level = py_level(p);
    p->failed = false;
    p->in_pattern = false;
    p->tree->unknown_count++;
    const PyLine *below = next_line(p);
    if (below && below->level > level) {
        Node *block = py_nested(p, indented_statements);
        if (!p->failed)
            py_add(unknown, ROLE_ITEM, block);
        p->failed = false;
        while (enter_line_from_level(p, level + 1))
            p->at = p->limit;
    }
    return py_finish(p, unknown);
}

Node *py_recovering(PyParser *p, PyRule rule)
{
    uint32_t first_token = p->at;
    Node *node = rule(p);
    return p->failed ? unknown_statement(p, first_token) : node;
}

static void simple_statements(PyParser *p, Node *parent)
{
    do {
        p->tree->statement_count++;
        py_add(parent, ROLE_ITEM, py_recovering(p, py_simple_statement));
    } while (py_accept(p, PY_SEMICOLON) && py_peek(p) != PY_END);
}

// Lines that are indented for no reason, as in a fragment, are taken as if they were not.
void py_statements(PyParser *p, Node *parent, uint32_t level)
{
    while (enter_line_from_level(p, level)) {
        PyRule compound = py_compound_rule(p);
        if (compound) {
            p->tree->statement_count++;
            py_add(parent, ROLE_ITEM, py_recovering(p, compound));
        } else {
            simple_statements(p, parent);
        }
    }
}

// body: ":" (simple_statements | NEWLINE INDENT statement* DEDENT)
Node *py_body(PyParser *p)
{
    py_expect(p, PY_COLON);
    if (p->failed)
        return py_fail(p);
    if (py_peek(p) == PY_END)
        return py_nested(p, indented_statements);
    Node *block = py_open(p, NODE_BLOCK);
    simple_statements(p, block);
    return py_finish(p, block);
}

Node *py_indented(PyParser *p, PyRule rule)
{
    py_expect(p, PY_COLON);
    if (p->failed || py_peek(p) != PY_END)
        return py_fail(p);
    Node *block = py_open(p, NODE_BLOCK);
    uint32_t level = py_level(p) + 1;
    while (enter_line_from_level(p, level))
        py_add(block, ROLE_ITEM, py_recovering(p, rule));
    return py_finish(p, block);
}
