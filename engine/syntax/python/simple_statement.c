// Statements that fit on one logical line.
#include "engine/base/buf.h"
#include "engine/syntax/python/parser.h"

// The tokens from `first` up to here, without the blanks that may stand between them.
static Str joined_tokens(const PyParser *p, uint32_t first)
{
    if (first >= p->at || p->failed)
        return (Str){0};
    Str joined = token_text(p->tree, first);
    uint32_t next = first + 1;
    for (; next < p->at && token_text(p->tree, next).ptr == joined.ptr + joined.len; next++)
        joined.len += token_text(p->tree, next).len;
    if (next == p->at)
        return joined;
    Buf copy = buf_new(p->arena);
    for (next = first; next < p->at; next++)
        buf_add(&copy, token_text(p->tree, next));
    return buf_text(&copy);
}

static void skip_dotted_name(PyParser *p)
{
    do
        py_expect(p, PY_NAME);
    while (py_accept(p, PY_DOT));
}

// import_names: (("*" | dotted_name ("as" NAME)?) ","?)+
static void import_names(PyParser *p, Node *import)
{
    do {
        Node *name = py_open(p, NODE_IMPORT_NAME);
        if (!py_accept(p, PY_STAR))
            skip_dotted_name(p);
        name->name = joined_tokens(p, name->first_token);
        if (py_accept(p, PY_AS))
            py_add(name, ROLE_TARGET, py_name(p));
        py_add(import, ROLE_ITEM, py_finish(p, name));
    } while (py_accept(p, PY_COMMA) && py_peek(p) == PY_NAME);
}

// from_import: "from" "."* dotted_name? "import" (import_names | "(" import_names ")")
static void from_import(PyParser *p, Node *import)
{
    uint32_t module = p->at;
    while (py_peek(p) == PY_DOT || py_peek(p) == PY_ELLIPSIS)
        p->at++;
    if (p->at == module || py_peek(p) != PY_IMPORT)
        skip_dotted_name(p);
    import->name = joined_tokens(p, module);
    py_expect(p, PY_IMPORT);
    bool is_parenthesized = py_accept(p, PY_OPEN_PAREN);
    import_names(p, import);
    if (is_parenthesized)
        py_expect(p, PY_CLOSE_PAREN);
}

static void return_operands(PyParser *p, Node *node)
{
    if (py_at_expression(p))
        py_add(node, ROLE_VALUE, py_expressions(p));
}

static void raise_operands(PyParser *p, Node *node)
{
    if (py_at_expression(p))
        py_add(node, ROLE_VALUE, py_expression(p));
    if (py_accept(p, PY_FROM))
        py_add(node, ROLE_ARGUMENT, py_expression(p));
}

static void assert_operands(PyParser *p, Node *node)
{
    py_add(node, ROLE_CONDITION, py_expression(p));
    if (py_accept(p, PY_COMMA))
        py_add(node, ROLE_VALUE, py_expression(p));
}

static void delete_operands(PyParser *p, Node *node)
{
    do
        py_add(node, ROLE_VALUE, py_target(p));
    while (py_accept(p, PY_COMMA) && py_at_expression(p));
}

static void global_names(PyParser *p, Node *node)
{
    node->name = token_text(p->tree, node->first_token);
    do
        py_add(node, ROLE_ITEM, py_name(p));
    while (py_accept(p, PY_COMMA));
}

// alias: "type" NAME type_parameters "=" expression
static void alias_operands(PyParser *p, Node *node)
{
    node->name = py_expect_name(p);
    py_type_parameters(p, node);
    py_expect(p, PY_ASSIGN);
    py_add(node, ROLE_TYPE, py_expression(p));
}

// assignment: expressions (AUGMENTED expressions | (":" expression)? ("=" expressions)*)
static Node *assignment_or_expression(PyParser *p)
{
    uint32_t first_token = p->at;
    Node *operand = py_expressions(p);
    PyCode code = py_peek(p);
    if (code != PY_ASSIGN && code != PY_AUGMENTED && code != PY_COLON)
        return operand;
    Node *node = py_open_at(p, NODE_ASSIGN, first_token);
    node->name = code == PY_AUGMENTED ? token_text(p->tree, p->at) : S("=");
    py_add(node, ROLE_TARGET, operand);
    if (py_accept(p, PY_COLON))
        py_add(node, ROLE_TYPE, py_expression(p));
    if (py_accept(p, PY_AUGMENTED))
        py_add(node, ROLE_VALUE, py_expressions(p));
    while (py_accept(p, PY_ASSIGN)) {
        operand = py_expressions(p);
        py_add(node, py_peek(p) == PY_ASSIGN ? ROLE_TARGET : ROLE_VALUE, operand);
    }
    return py_finish(p, node);
}

typedef struct {
    NodeKind kind;
    void (*operands)(PyParser *, Node *);
} KeywordStatement;

static KeywordStatement keyword_statement(const PyParser *p)
{
    static const KeywordStatement BY_KEYWORD[PY_CODE_COUNT] = {
        [PY_PASS] = {NODE_EMPTY},
        [PY_BREAK] = {NODE_BREAK},
        [PY_CONTINUE] = {NODE_CONTINUE},
        [PY_RETURN] = {NODE_RETURN, return_operands},
        [PY_RAISE] = {NODE_THROW, raise_operands},
        [PY_ASSERT] = {NODE_ASSERT, assert_operands},
        [PY_DEL] = {NODE_DELETE, delete_operands},
        [PY_GLOBAL] = {NODE_GLOBAL, global_names},
        [PY_NONLOCAL] = {NODE_GLOBAL, global_names},
        [PY_IMPORT] = {NODE_IMPORT, import_names},
        [PY_FROM] = {NODE_IMPORT, from_import},
    };
    if (py_peek_ahead(p, 1) == PY_NAME && py_at_soft_keyword(p, "type"))
        return (KeywordStatement){NODE_ALIAS, alias_operands};
    return BY_KEYWORD[py_peek(p)];
}

Node *py_simple_statement(PyParser *p)
{
    KeywordStatement statement = keyword_statement(p);
    Node *node = py_open(p, NODE_EXPRESSION);
    if (statement.kind == NODE_UNKNOWN) {
        py_add(node, ROLE_VALUE, assignment_or_expression(p));
    } else {
        node->kind = (uint8_t)statement.kind;
        p->at++;
        if (statement.operands)
            statement.operands(p, node);
    }
    bool is_complete = py_peek(p) == PY_END || py_peek(p) == PY_SEMICOLON;
    return is_complete ? py_finish(p, node) : py_fail(p);
}
