// Comma-separated lists. Any call may be a macro's, so an argument may also be a type, a
// parameter, an operator, statements or nothing.
#include "engine/syntax/cpp/parser.h"

static bool ends_argument(Code code)
{
    return code == P_COMMA || code == T_END;
}

static bool holds_statements(const Parser *p)
{
    for (uint32_t at = p->pos; !ends_argument(code_at(p, at)); at = past(p, at)) {
        if (code_at(p, at) == P_SEMICOLON || is_statement_keyword(code_at(p, at)))
            return true;
    }
    return false;
}

// `CASE(a, f) CASE(b, g)`
static bool is_macro_sequence(const Parser *p)
{
    if (code_at(p, p->pos + 1) != P_PAREN)
        return false;
    return cpp_is_macro_like(p, past(p, p->pos + 1)) && cpp_is_macro_like(p, p->pos);
}

static Node *parse_statements(Parser *p)
{
    Node *block = cpp_start(p, NODE_BLOCK);
    Context outer = p->context;
    p->context = IN_FUNCTION;
    cpp_parse_items(p, block, P_COMMA);
    p->context = outer;
    return cpp_finish(p, block);
}

// `.name = value` or `[index] = value`
static Node *parse_designated(Parser *p)
{
    Node *node = cpp_start(p, NODE_KEYWORD);
    node->name = cpp_text_at(p, p->pos + 1);
    while (peek(p) == P_DOT || peek(p) == T_WORD || peek(p) == P_SQUARE)
        p->pos = past(p, p->pos);
    accept(p, P_ASSIGN);
    cpp_add(node, ROLE_VALUE, cpp_parse_assignment(p));
    return cpp_finish(p, node);
}

// `[rows][columns]`
static bool is_dimensions(const Parser *p)
{
    uint32_t at = p->pos;
    while (code_at(p, at) == P_SQUARE)
        at = past(p, at);
    return ends_argument(code_at(p, at));
}

static Node *parse_dimensions(Parser *p)
{
    Node *list = cpp_start(p, NODE_LIST);
    while (peek(p) == P_SQUARE)
        cpp_parse_arguments(p, list, ROLE_ITEM);
    return cpp_finish(p, list);
}

static bool may_be_declaration(const Parser *p)
{
    Code next = code_at(p, p->pos + 1);
    if (peek(p) != T_WORD)
        return is_declaration_keyword(peek(p)) || peek(p) == P_SCOPE;
    return next == T_WORD || next == P_SCOPE || next == K_CONST || is_pointer_operator(next)
           || (next == P_LESS && !item_has(p, p->pos + 1, ITEM_SPACED));
}

static Node *parse_type_or_parameter(Parser *p)
{
    bool is_certain = false;
    uint32_t end = cpp_skip_type(p, p->pos, &is_certain);
    if (ends_argument(code_at(p, end)))
        return is_certain ? cpp_parse_type(p) : NULL;
    if (code_at(p, end) == P_PAREN && code_at(p, end + 1) == P_STAR && past(p, end) == end + 3)
        return cpp_parse_whole_type(p);
    if (code_at(p, end - 1) == P_GREATER && item_has(p, p->items[end - 1].partner, ITEM_SPACED))
        return NULL; // `a::b < c, d > e`
    return cpp_is_parameter(p, p->pos, &is_certain) && is_certain ? cpp_parse_parameter(p) : NULL;
}

static Node *parse_argument(Parser *p, bool may_hold_statements)
{
    Code code = peek(p);
    if (code == P_COMMA)
        return cpp_start(p, NODE_EMPTY);
    if (code == T_WORD && ends_argument(code_at(p, p->pos + 1)))
        return cpp_leaf(p, NODE_NAME);
    if (code > T_STRING && code != K_BUILTIN && code != K_CONSTANT && code != P_SEMICOLON
        && !is_statement_keyword(code) && ends_argument(code_at(p, p->pos + 1)))
        return cpp_leaf(p, NODE_NAME);
    if (code == P_GREATER && code_at(p, p->pos + 1) == P_GREATER) {
        Node *name = cpp_leaf(p, NODE_NAME);
        name->name = S(">>");
        p->pos++;
        return cpp_finish(p, name);
    }
    if (code == P_SQUARE && is_dimensions(p))
        return parse_dimensions(p);
    if ((may_hold_statements && holds_statements(p)) || is_macro_sequence(p))
        return parse_statements(p);
    if (code == P_DOT || (code == P_SQUARE && code_at(p, past(p, p->pos)) == P_ASSIGN))
        return parse_designated(p);
    Node *declared = may_be_declaration(p) ? parse_type_or_parameter(p) : NULL;
    return declared ? declared : cpp_parse_assignment(p);
}

// Up to the end of the bracket that has just been entered.
void cpp_parse_argument_list(Parser *p, Node *parent, Role role)
{
    bool may_hold_statements = item_has(p, p->pos - 1, ITEM_HOLDS_STATEMENTS);
    if (peek(p) == T_END)
        return;
    if (!cpp_descend(p)) {
        cpp_add(parent, role, cpp_too_deep(p));
        return;
    }
    while (peek(p) != T_END) {
        Node *argument = parse_argument(p, may_hold_statements);
        accept(p, P_ELLIPSIS);
        cpp_add(parent, role, cpp_settle(p, argument, P_COMMA));
        accept(p, P_COMMA);
    }
    p->depth--;
}

void cpp_parse_arguments(Parser *p, Node *parent, Role role)
{
    Group group = cpp_enter(p);
    cpp_parse_argument_list(p, parent, role);
    cpp_leave(p, group);
}
