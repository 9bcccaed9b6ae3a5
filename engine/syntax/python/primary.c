// Atoms and what follows them: members, calls and subscripts.
#include "engine/syntax/python/parser.h"

static bool at_clause(const PyParser *p)
{
    return py_peek(p) == PY_FOR || (py_peek(p) == PY_ASYNC && py_peek_ahead(p, 1) == PY_FOR);
}

// clause: "async"? "for" targets "in" disjunction ("if" disjunction)*
static Node *clause(PyParser *p)
{
    Node *node = py_open(p, NODE_CLAUSE);
    if (py_accept(p, PY_ASYNC))
        node->flags |= FLAG_ASYNC;
    p->at++;
    py_add(node, ROLE_TARGET, py_targets(p));
    py_expect(p, PY_IN);
    py_add(node, ROLE_VALUE, py_disjunction(p));
    while (py_accept(p, PY_IF))
        py_add(node, ROLE_CONDITION, py_disjunction(p));
    return py_finish(p, node);
}

// Turns an open node into a comprehension of `value`.
static void comprehension(PyParser *p, Node *node, Str name, Node *value)
{
    node->kind = NODE_COMPREHENSION;
    node->name = name;
    py_add(node, ROLE_VALUE, value);
    while (at_clause(p))
        py_add(node, ROLE_ITEM, py_nested(p, clause));
}

// display: first (clause+ | ("," item)* ","?) closer
static Node *finish_display(PyParser *p, Node *node, Node *first, Str comprehension_name,
                            PyRule item)
{
    PyCode closer = p->tree->tokens.items[node->first_token].code + 1;
    if (at_clause(p)) {
        comprehension(p, node, comprehension_name, first);
    } else {
        py_add(node, ROLE_ITEM, first);
        while (py_accept(p, PY_COMMA) && py_peek(p) != closer)
            py_add(node, ROLE_ITEM, item(p));
    }
    py_expect(p, closer);
    return py_finish(p, node);
}

// parenthesized: "(" (")" | yield ")" | named_expression ")" | display)
static Node *parenthesized(PyParser *p)
{
    uint32_t opener = p->at++;
    if (py_accept(p, PY_CLOSE_PAREN))
        return py_finish(p, py_open_at(p, NODE_TUPLE, opener));
    Node *first = py_peek(p) == PY_YIELD ? py_expressions(p) : py_named_expression(p);
    if (py_accept(p, PY_CLOSE_PAREN)) {
        first->flags |= FLAG_PARENTHESIZED;
        return first;
    }
    Node *tuple = py_open_at(p, NODE_TUPLE, opener);
    return finish_display(p, tuple, first, S("generator"), py_named_expression);
}

// list: "[" ("]" | display)
static Node *list(PyParser *p)
{
    Node *node = py_open_at(p, NODE_LIST, p->at++);
    if (py_accept(p, PY_CLOSE_SQUARE))
        return py_finish(p, node);
    return finish_display(p, node, py_named_expression(p), S("list"), py_named_expression);
}

// braced_item: "**" expression | named_expression (":" expression)?
static Node *braced_item(PyParser *p)
{
    if (py_peek(p) == PY_POWER)
        return py_starred(p, py_expression);
    uint32_t first_token = p->at;
    Node *key = py_named_expression(p);
    if (!py_accept(p, PY_COLON))
        return key;
    Node *pair = py_open_at(p, NODE_PAIR, first_token);
    py_add(pair, ROLE_LEFT, key);
    py_add(pair, ROLE_RIGHT, py_expression(p));
    return py_finish(p, pair);
}

static bool is_dict_item(const Node *item)
{
    return item->kind == NODE_PAIR || node_is_named(item, NODE_STARRED, "**");
}

static Node *dict_item(PyParser *p)
{
    Node *item = braced_item(p);
    return is_dict_item(item) ? item : py_fail(p);
}

// dict_or_set: "{" ("}" | display)
static Node *dict_or_set(PyParser *p)
{
    Node *node = py_open_at(p, NODE_DICT, p->at++);
    if (py_accept(p, PY_CLOSE_BRACE))
        return py_finish(p, node);
    Node *first = braced_item(p);
    if (is_dict_item(first))
        return finish_display(p, node, first, S("dict"), dict_item);
    node->kind = NODE_SET;
    return finish_display(p, node, first, S("set"), py_named_expression);
}

static Node *atom(PyParser *p)
{
    switch (py_peek(p)) {
    case PY_NAME:
        return py_leaf(p, NODE_NAME);
    case PY_NUMBER:
        return py_leaf(p, NODE_NUMBER);
    case PY_TRUE:
    case PY_FALSE:
    case PY_NONE:
    case PY_ELLIPSIS:
        return py_leaf(p, NODE_CONSTANT);
    case PY_STRING:
    case PY_FSTRING_START:
        return py_strings(p);
    case PY_OPEN_PAREN:
        return parenthesized(p);
    case PY_OPEN_SQUARE:
        return list(p);
    case PY_OPEN_BRACE:
        return dict_or_set(p);
    default:
        return py_fail(p);
    }
}

// argument: "**" expression | NAME "=" expression | named_expression clause*
static Node *argument(PyParser *p)
{
    if (py_peek(p) == PY_POWER)
        return py_starred(p, py_expression);
    uint32_t first_token = p->at;
    if (py_peek(p) == PY_NAME && py_peek_ahead(p, 1) == PY_ASSIGN) {
        Node *keyword = py_open(p, NODE_KEYWORD);
        keyword->name = py_take(p);
        p->at++;
        py_add(keyword, ROLE_VALUE, py_expression(p));
        return py_finish(p, keyword);
    }
    Node *value = py_named_expression(p);
    if (!at_clause(p))
        return value;
    Node *generator = py_open_at(p, NODE_COMPREHENSION, first_token);
    comprehension(p, generator, S("generator"), value);
    return py_finish(p, generator);
}

// arguments: "(" (argument ","?)* ")"
void py_arguments(PyParser *p, Node *owner, Role role)
{
    p->at++;
    while (py_peek(p) != PY_CLOSE_PAREN) {
        py_add(owner, role, argument(p));
        if (!py_accept(p, PY_COMMA))
            break;
    }
    py_expect(p, PY_CLOSE_PAREN);
}

// slice: named_expression | expression? ":" expression? (":" expression?)?
Node *py_slice(PyParser *p)
{
    uint32_t first_token = p->at;
    Node *start = py_peek(p) == PY_COLON ? NULL : py_named_expression(p);
    if (start && py_peek(p) != PY_COLON)
        return start;
    Node *slice = py_open_at(p, NODE_SLICE, first_token);
    p->at++;
    if (start)
        py_add(slice, ROLE_LEFT, start);
    if (py_at_expression(p))
        py_add(slice, ROLE_RIGHT, py_expression(p));
    if (py_accept(p, PY_COLON) && py_at_expression(p))
        py_add(slice, ROLE_STEP, py_expression(p));
    return py_finish(p, slice);
}

// primary: atom ("." NAME | arguments | "[" slices "]")*
Node *py_primary(PyParser *p)
{
    uint32_t first_token = p->at;
    Node *node = atom(p);
    for (;;) {
        Node *outer = NULL;
        if (py_accept(p, PY_DOT)) {
            outer = py_open_at(p, NODE_MEMBER, first_token);
            py_add(outer, ROLE_OBJECT, node);
            outer->name = py_expect_name(p);
        } else if (py_peek(p) == PY_OPEN_PAREN) {
            outer = py_open_at(p, NODE_CALL, first_token);
            py_add(outer, ROLE_CALLEE, node);
            py_arguments(p, outer, ROLE_ARGUMENT);
        } else if (py_accept(p, PY_OPEN_SQUARE)) {
            outer = py_open_at(p, NODE_INDEX, first_token);
            py_add(outer, ROLE_OBJECT, node);
            py_add(outer, ROLE_VALUE, py_tuple_or_one(p, py_slice));
            py_expect(p, PY_CLOSE_SQUARE);
        } else {
            return node;
        }
        node = py_finish(p, outer);
    }
}
