// Functions, classes and their parameters.
#include "engine/syntax/python/parser.h"

// parameter: ("*" | "**")? NAME (":" annotation)? ("=" expression)?
static Node *parameter(PyParser *p, bool may_be_annotated)
{
    Node *node = py_open(p, NODE_PARAMETER);
    if (py_accept(p, PY_STAR))
        node->flags = FLAG_VARIADIC;
    else if (py_accept(p, PY_POWER))
        node->flags = FLAG_KEYWORDS;
    node->name = py_expect_name(p);
    if (may_be_annotated && py_accept(p, PY_COLON))
        py_add(node, ROLE_TYPE, py_named_expression(p));
    if (py_accept(p, PY_ASSIGN))
        py_add(node, ROLE_VALUE, py_named_expression(p));
    return py_finish(p, node);
}

static void mark_positional_only(Node *owner)
{
    for (Node *earlier = owner->first_child;
         node_is(earlier, NODE_PARAMETER) && earlier->role == ROLE_PARAMETER
         && !node_has(earlier, FLAG_POSITIONAL_ONLY);
         earlier = earlier->next)
        earlier->flags |= FLAG_POSITIONAL_ONLY;
}

// parameters: ((parameter | "/" | "*") ","?)* closer
void py_parameters(PyParser *p, Node *owner, PyCode closer)
{
    bool is_past_star = false;
    while (py_peek(p) != closer) {
        bool is_star = py_peek(p) == PY_STAR;
        if (py_accept(p, PY_SLASH)) {
            mark_positional_only(owner);
        } else if (is_star && py_peek_ahead(p, 1) == PY_COMMA) {
            p->at++;
        } else {
            Node *node = parameter(p, closer != PY_COLON);
            if (is_past_star && !node->flags)
                node->flags = FLAG_KEYWORD_ONLY;
            py_add(owner, ROLE_PARAMETER, node);
        }
        is_past_star |= is_star;
        if (!py_accept(p, PY_COMMA))
            break;
    }
    py_expect(p, closer);
}

// type_parameters: ("[" (parameter ","?)+ "]")?
void py_type_parameters(PyParser *p, Node *owner)
{
    if (!py_accept(p, PY_OPEN_SQUARE))
        return;
    do
        py_add(owner, ROLE_TEMPLATE, parameter(p, true));
    while (py_accept(p, PY_COMMA) && py_peek(p) != PY_CLOSE_SQUARE);
    py_expect(p, PY_CLOSE_SQUARE);
}

// function: "async"? "def" NAME type_parameters "(" parameters ("->" expression)?
static void function_header(PyParser *p, Node *node)
{
    if (py_accept(p, PY_ASYNC))
        node->flags |= FLAG_ASYNC;
    py_expect(p, PY_DEF);
    node->name = py_expect_name(p);
    py_type_parameters(p, node);
    py_expect(p, PY_OPEN_PAREN);
    py_parameters(p, node, PY_CLOSE_PAREN);
    if (py_accept(p, PY_ARROW))
        py_add(node, ROLE_TYPE, py_expression(p));
}

// class: "class" NAME type_parameters arguments?
static void class_header(PyParser *p, Node *node)
{
    node->kind = NODE_CLASS;
    node->name = py_expect_name(p);
    py_type_parameters(p, node);
    if (py_peek(p) == PY_OPEN_PAREN)
        py_arguments(p, node, ROLE_BASE);
}

static bool enter_decorated_line(PyParser *p)
{
    uint32_t level = py_level(p);
    return py_peek(p) == PY_END
           && (py_continues_with(p, level, PY_AT) || py_continues_with(p, level, PY_DEF)
               || py_continues_with(p, level, PY_CLASS) || py_continues_with(p, level, PY_ASYNC));
}

// definition: ("@" named_expression NEWLINE)* (function | class) body
Node *py_definition(PyParser *p)
{
    Node *node = py_open(p, NODE_FUNCTION);
    while (py_accept(p, PY_AT)) {
        py_add(node, ROLE_DECORATOR, py_named_expression(p));
        if (!enter_decorated_line(p))
            return py_fail(p);
    }
    if (py_accept(p, PY_CLASS))
        class_header(p, node);
    else
        function_header(p, node);
    py_add(node, ROLE_BODY, py_body(p));
    return py_finish(p, node);
}
