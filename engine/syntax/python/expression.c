// Operators, from the comma down to the power.
#include "engine/syntax/python/parser.h"

typedef enum {
    BINDS_NOTHING,
    BINDS_OR,
    BINDS_AND,
    BINDS_NOT,
    BINDS_COMPARISON,
    BINDS_BIT_OR,
    BINDS_BIT_XOR,
    BINDS_BIT_AND,
    BINDS_SHIFT,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_SIGN,
    BINDS_POWER,
} Precedence;

static const uint8_t INFIX_PRECEDENCE[PY_CODE_COUNT] = {
    [PY_OR] = BINDS_OR,
    [PY_AND] = BINDS_AND,
    [PY_NOT] = BINDS_COMPARISON,
    [PY_IN] = BINDS_COMPARISON,
    [PY_IS] = BINDS_COMPARISON,
    [PY_LESS] = BINDS_COMPARISON,
    [PY_GREATER] = BINDS_COMPARISON,
    [PY_LESS_EQUAL] = BINDS_COMPARISON,
    [PY_GREATER_EQUAL] = BINDS_COMPARISON,
    [PY_EQUAL] = BINDS_COMPARISON,
    [PY_NOT_EQUAL] = BINDS_COMPARISON,
    [PY_BAR] = BINDS_BIT_OR,
    [PY_CARET] = BINDS_BIT_XOR,
    [PY_AMPERSAND] = BINDS_BIT_AND,
    [PY_SHIFT_LEFT] = BINDS_SHIFT,
    [PY_SHIFT_RIGHT] = BINDS_SHIFT,
    [PY_PLUS] = BINDS_SUM,
    [PY_MINUS] = BINDS_SUM,
    [PY_STAR] = BINDS_PRODUCT,
    [PY_SLASH] = BINDS_PRODUCT,
    [PY_FLOOR_DIVIDE] = BINDS_PRODUCT,
    [PY_PERCENT] = BINDS_PRODUCT,
    [PY_AT] = BINDS_PRODUCT,
    [PY_POWER] = BINDS_POWER,
};

static Node *operation(PyParser *p, Precedence weakest);

bool py_at_expression(const PyParser *p)
{
    static const bool STARTS_EXPRESSION[PY_CODE_COUNT] = {
        [PY_NAME] = true,          [PY_NUMBER] = true,     [PY_STRING] = true,
        [PY_FSTRING_START] = true, [PY_FALSE] = true,      [PY_NONE] = true,
        [PY_TRUE] = true,          [PY_ELLIPSIS] = true,   [PY_AWAIT] = true,
        [PY_LAMBDA] = true,        [PY_NOT] = true,        [PY_OPEN_PAREN] = true,
        [PY_OPEN_SQUARE] = true,   [PY_OPEN_BRACE] = true, [PY_PLUS] = true,
        [PY_MINUS] = true,         [PY_TILDE] = true,      [PY_STAR] = true,
    };
    return STARTS_EXPRESSION[py_peek(p)];
}

static Node *inversion(PyParser *p)
{
    return operation(p, BINDS_NOT);
}

static Node *factor(PyParser *p)
{
    return operation(p, BINDS_SIGN);
}

static Node *prefixed(PyParser *p, NodeKind kind, PyRule operand)
{
    Node *node = py_open(p, kind);
    node->name = py_take(p);
    py_add(node, ROLE_VALUE, py_nested(p, operand));
    return py_finish(p, node);
}

Node *py_starred(PyParser *p, PyRule operand)
{
    return prefixed(p, NODE_STARRED, operand);
}

// unary: "not" inversion | ("+" | "-" | "~") factor | "await"? primary
static Node *unary(PyParser *p)
{
    switch (py_peek(p)) {
    case PY_NOT:
        return prefixed(p, NODE_UNARY, inversion);
    case PY_PLUS:
    case PY_MINUS:
    case PY_TILDE:
        return prefixed(p, NODE_UNARY, factor);
    case PY_AWAIT:
        return prefixed(p, NODE_UNARY, py_primary);
    default:
        return py_primary(p);
    }
}

static Str infix_operator(PyParser *p)
{
    if (py_accept(p, PY_NOT)) {
        py_expect(p, PY_IN);
        return S("not in");
    }
    if (py_accept(p, PY_IS))
        return py_accept(p, PY_NOT) ? S("is not") : S("is");
    return py_take(p);
}

// operation: unary (operator operation)*, over the operators that bind at least that tightly
static Node *operation(PyParser *p, Precedence weakest)
{
    uint32_t first_token = p->at;
    Node *left = unary(p);
    for (;;) {
        Precedence precedence = INFIX_PRECEDENCE[py_peek(p)];
        if (precedence < weakest)
            return left;
        Node *node = py_open_at(p, NODE_BINARY, first_token);
        node->name = infix_operator(p);
        py_add(node, ROLE_LEFT, left);
        py_add(node, ROLE_RIGHT,
               precedence == BINDS_POWER ? py_nested(p, factor) : operation(p, precedence + 1));
        left = py_finish(p, node);
    }
}

Node *py_disjunction(PyParser *p)
{
    return operation(p, BINDS_OR);
}

// target: "*"? bit_or
Node *py_target(PyParser *p)
{
    return py_peek(p) == PY_STAR ? py_starred(p, py_target) : operation(p, BINDS_BIT_OR);
}

// lambda: "lambda" parameters ":" expression
static Node *lambda(PyParser *p)
{
    Node *node = py_open(p, NODE_LAMBDA);
    p->at++;
    py_parameters(p, node, PY_COLON);
    py_add(node, ROLE_BODY, py_expression(p));
    return py_finish(p, node);
}

// pattern: bit_or ("as" NAME)?. A pattern is otherwise shaped like an expression.
static Node *pattern(PyParser *p)
{
    uint32_t first_token = p->at;
    Node *value = operation(p, BINDS_BIT_OR);
    if (py_peek(p) != PY_AS)
        return value;
    Node *node = py_open_at(p, NODE_ASSIGN, first_token);
    node->name = py_take(p);
    py_add(node, ROLE_VALUE, value);
    py_add(node, ROLE_TARGET, py_name(p));
    return py_finish(p, node);
}

// conditional: lambda | disjunction ("if" disjunction "else" expression)?
static Node *conditional(PyParser *p)
{
    if (py_peek(p) == PY_LAMBDA)
        return lambda(p);
    uint32_t first_token = p->at;
    Node *value = py_disjunction(p);
    if (!py_accept(p, PY_IF))
        return value;
    Node *node = py_open_at(p, NODE_CONDITIONAL, first_token);
    py_add(node, ROLE_VALUE, value);
    py_add(node, ROLE_CONDITION, py_disjunction(p));
    py_expect(p, PY_ELSE);
    py_add(node, ROLE_ELSE, py_expression(p));
    return py_finish(p, node);
}

Node *py_expression(PyParser *p)
{
    return py_nested(p, p->in_pattern ? pattern : conditional);
}

// named_expression: "*" expression | (NAME ":=")? expression
Node *py_named_expression(PyParser *p)
{
    if (py_peek(p) == PY_STAR)
        return py_starred(p, py_expression);
    if (py_peek_ahead(p, 1) != PY_WALRUS || py_peek(p) != PY_NAME)
        return py_expression(p);
    Node *node = py_open(p, NODE_ASSIGN);
    py_add(node, ROLE_TARGET, py_leaf(p, NODE_NAME));
    node->name = py_take(p);
    py_add(node, ROLE_VALUE, py_expression(p));
    return py_finish(p, node);
}

// A slice may start with its colon.
static bool at_tuple_item(const PyParser *p, PyRule item)
{
    return py_at_expression(p) || (item == py_slice && py_peek(p) == PY_COLON);
}

Node *py_tuple_or_one(PyParser *p, PyRule item)
{
    uint32_t first_token = p->at;
    Node *first = item(p);
    if (py_peek(p) != PY_COMMA)
        return first;
    Node *tuple = py_open_at(p, NODE_TUPLE, first_token);
    py_add(tuple, ROLE_ITEM, first);
    while (py_accept(p, PY_COMMA) && at_tuple_item(p, item))
        py_add(tuple, ROLE_ITEM, item(p));
    return py_finish(p, tuple);
}

// yield: "yield" ("from" expression | expressions?)
static Node *yield(PyParser *p)
{
    Node *node = py_open(p, NODE_YIELD);
    p->at++;
    bool delegates = py_accept(p, PY_FROM);
    node->name = delegates ? S("yield from") : S("yield");
    if (delegates || py_at_expression(p))
        py_add(node, ROLE_VALUE, py_tuple_or_one(p, py_named_expression));
    return py_finish(p, node);
}

Node *py_expressions(PyParser *p)
{
    return py_peek(p) == PY_YIELD ? yield(p) : py_tuple_or_one(p, py_named_expression);
}

Node *py_targets(PyParser *p)
{
    return py_tuple_or_one(p, py_target);
}
