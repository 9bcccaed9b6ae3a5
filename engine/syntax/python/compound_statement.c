// Statements that hold blocks, definitions aside.
#include "engine/syntax/python/parser.h"

// Opens a statement and passes its keyword.
static Node *open_statement(PyParser *p, NodeKind kind)
{
    Node *node = py_open(p, kind);
    if (py_accept(p, PY_ASYNC))
        node->flags |= FLAG_ASYNC;
    p->at++;
    return node;
}

static Node *keyword_and_body(PyParser *p)
{
    p->at++;
    return py_body(p);
}

static void optional_clause(PyParser *p, Node *statement, uint32_t level, PyCode keyword)
{
    if (py_continues_with(p, level, keyword))
        py_add(statement, keyword == PY_ELSE ? ROLE_ELSE : ROLE_FINALLY,
               py_recovering(p, keyword_and_body));
}

// The node is left open for what may follow it.
static Node *condition_and_body(PyParser *p, NodeKind kind)
{
    Node *node = open_statement(p, kind);
    py_add(node, ROLE_CONDITION, py_named_expression(p));
    py_add(node, ROLE_BODY, py_body(p));
    return node;
}

static Node *if_arm(PyParser *p)
{
    return condition_and_body(p, NODE_IF);
}

// if: "if" named_expression body ("elif" named_expression body)* ("else" body)?
static Node *if_statement(PyParser *p)
{
    uint32_t level = py_level(p);
    Node *first = if_arm(p);
    Node *last = first;
    while (py_continues_with(p, level, PY_ELIF)) {
        Node *arm = py_recovering(p, if_arm);
        py_add(last, ROLE_ELSE, arm);
        if (arm->kind == NODE_UNKNOWN)
            break;
        last = arm;
    }
    if (last->first_child->role != ROLE_ELSE)
        optional_clause(p, last, level, PY_ELSE);
    for (; last; last = last->parent)
        py_finish(p, last);
    return first;
}

// while: "while" named_expression body ("else" body)?
static Node *while_statement(PyParser *p)
{
    uint32_t level = py_level(p);
    Node *node = condition_and_body(p, NODE_WHILE);
    optional_clause(p, node, level, PY_ELSE);
    return py_finish(p, node);
}

// for: "async"? "for" targets "in" expressions body ("else" body)?
static Node *for_statement(PyParser *p)
{
    uint32_t level = py_level(p);
    Node *node = open_statement(p, NODE_FOR_EACH);
    py_add(node, ROLE_TARGET, py_targets(p));
    py_expect(p, PY_IN);
    py_add(node, ROLE_VALUE, py_expressions(p));
    py_add(node, ROLE_BODY, py_body(p));
    optional_clause(p, node, level, PY_ELSE);
    return py_finish(p, node);
}

// handler: "except" "*"? (expressions ("as" NAME)?)? body
static Node *handler(PyParser *p)
{
    Node *node = open_statement(p, NODE_CATCH);
    py_accept(p, PY_STAR);
    if (py_peek(p) != PY_COLON)
        py_add(node, ROLE_TYPE, py_expressions(p));
    if (py_accept(p, PY_AS))
        py_add(node, ROLE_TARGET, py_name(p));
    py_add(node, ROLE_BODY, py_body(p));
    return py_finish(p, node);
}

// try: "try" body handler* ("else" body)? ("finally" body)?
static Node *try_statement(PyParser *p)
{
    uint32_t level = py_level(p);
    Node *node = open_statement(p, NODE_TRY);
    py_add(node, ROLE_BODY, py_body(p));
    while (py_continues_with(p, level, PY_EXCEPT))
        py_add(node, ROLE_HANDLER, py_recovering(p, handler));
    optional_clause(p, node, level, PY_ELSE);
    optional_clause(p, node, level, PY_FINALLY);
    return py_finish(p, node);
}

// with_items: expression ("as" target)? ("," expression ("as" target)?)* ","?
static void with_items(PyParser *p, Node *statement)
{
    do {
        Node *item = py_open(p, NODE_WITH_ITEM);
        py_add(item, ROLE_VALUE, py_named_expression(p));
        if (py_accept(p, PY_AS))
            py_add(item, ROLE_TARGET, py_target(p));
        py_add(statement, ROLE_ITEM, py_finish(p, item));
    } while (py_accept(p, PY_COMMA) && py_at_expression(p));
}

static bool parenthesized_with_items(PyParser *p, Node *statement)
{
    uint32_t start = p->at;
    if (!py_accept(p, PY_OPEN_PAREN))
        return false;
    with_items(p, statement);
    if (py_accept(p, PY_CLOSE_PAREN) && py_peek(p) == PY_COLON)
        return true;
    statement->first_child = NULL;
    p->failed = false;
    p->at = start;
    return false;
}

// with: "async"? "with" ("(" with_items ")" | with_items) body
static Node *with_statement(PyParser *p)
{
    Node *node = open_statement(p, NODE_WITH);
    if (!parenthesized_with_items(p, node))
        with_items(p, node);
    py_add(node, ROLE_BODY, py_body(p));
    return py_finish(p, node);
}

// case: "case" patterns ("if" named_expression)? body
static Node *case_clause(PyParser *p)
{
    if (!py_at_soft_keyword(p, "case"))
        return py_fail(p);
    Node *node = open_statement(p, NODE_CASE);
    p->in_pattern = true;
    Node *pattern = py_expressions(p);
    p->in_pattern = false;
    if (!node_is_named(pattern, NODE_NAME, "_"))
        py_add(node, ROLE_VALUE, pattern);
    if (py_accept(p, PY_IF))
        py_add(node, ROLE_CONDITION, py_named_expression(p));
    py_add(node, ROLE_BODY, py_body(p));
    return py_finish(p, node);
}

// match: "match" expressions ":" NEWLINE INDENT case* DEDENT
static Node *match_statement(PyParser *p)
{
    Node *node = open_statement(p, NODE_SWITCH);
    py_add(node, ROLE_VALUE, py_expressions(p));
    py_add(node, ROLE_BODY, py_indented(p, case_clause));
    return py_finish(p, node);
}

// No simple statement ends in a colon, so that tells the keyword from a variable named `match`.
static bool at_match(const PyParser *p)
{
    return p->tree->tokens.items[p->limit - 1].code == PY_COLON && py_at_soft_keyword(p, "match");
}

PyRule py_compound_rule(const PyParser *p)
{
    bool is_async = py_peek(p) == PY_ASYNC;
    switch (py_peek_ahead(p, is_async)) {
    case PY_AT:
    case PY_DEF:
    case PY_CLASS:
        return py_definition;
    case PY_IF:
        return if_statement;
    case PY_WHILE:
        return while_statement;
    case PY_FOR:
        return for_statement;
    case PY_TRY:
        return try_statement;
    case PY_WITH:
        return with_statement;
    default:
        return at_match(p) ? match_statement : NULL;
    }
}
