// Operators, from the comma down to calls and members.
#include "engine/syntax/cpp/parser.h"

typedef enum {
    BINDS_NOT,
    BINDS_OR,
    BINDS_AND,
    BINDS_BIT_OR,
    BINDS_BIT_XOR,
    BINDS_BIT_AND,
    BINDS_EQUALITY,
    BINDS_ORDER,
    BINDS_SHIFT,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_MEMBER,
} Precedence;

static const uint8_t PRECEDENCES[K_THROW + 1] = {
    [P_OR] = BINDS_OR,
    [P_AND] = BINDS_AND,
    [P_BIT_OR] = BINDS_BIT_OR,
    [P_BIT_XOR] = BINDS_BIT_XOR,
    [P_AMPERSAND] = BINDS_BIT_AND,
    [P_EQUALITY] = BINDS_EQUALITY,
    [P_LESS] = BINDS_ORDER,
    [P_GREATER] = BINDS_ORDER,
    [P_ORDER] = BINDS_ORDER,
    [P_SHIFT] = BINDS_SHIFT,
    [P_SIGN] = BINDS_SUM,
    [P_STAR] = BINDS_PRODUCT,
    [P_DIVIDE] = BINDS_PRODUCT,
    [P_MEMBER_POINTER] = BINDS_MEMBER,
};

static Node *parse_unary(Parser *p);

// `and`, `or`, `not` and `xor` are named by their symbols.
static Str take_operator(Parser *p)
{
    switch (code_at(p, p->pos++)) {
    case P_AND:
        return S("&&");
    case P_OR:
        return S("||");
    case P_NOT:
        return S("!");
    case P_BIT_XOR:
        return S("^");
    default:
        return cpp_text_at(p, p->pos - 1);
    }
}

Node *cpp_parse_call(Parser *p, Node *callee)
{
    Node *call = cpp_wrap(p, NODE_CALL, ROLE_CALLEE, callee);
    if (peek(p) == P_LAUNCH) {
        Group group = cpp_enter(p);
        p->end -= 2; // the rest of `>>>`
        cpp_parse_argument_list(p, call, ROLE_LAUNCH);
        cpp_leave(p, group);
    }
    if (peek(p) == P_BRACE)
        call->flags |= FLAG_BRACED;
    if (peek(p) == P_PAREN || peek(p) == P_BRACE)
        cpp_parse_arguments(p, call, ROLE_ARGUMENT);
    return cpp_finish(p, call);
}

static Node *parse_member(Parser *p, Node *object)
{
    Node *member = cpp_wrap(p, NODE_MEMBER, ROLE_OBJECT, object);
    if (code_at(p, p->pos++) == P_ARROW)
        member->flags |= FLAG_POINTER;
    if (cpp_skip_name(p, p->pos) == p->pos)
        p->failed = true;
    else
        cpp_parse_name(p, member, true);
    return cpp_finish(p, member);
}

static bool takes_braces(const Parser *p, const Node *node)
{
    bool is_type = node->kind == NODE_TYPE || node->kind == NODE_NAME;
    return is_type && !item_has(p, p->pos, ITEM_HOLDS_STATEMENTS);
}

static Node *parse_postfix(Parser *p, Node *node)
{
    while (!p->failed) {
        Code code = peek(p);
        if (code == P_PAREN || (code == P_BRACE && takes_braces(p, node))
            || (code == P_LAUNCH && past(p, p->pos) > p->pos + 3)) {
            node = cpp_parse_call(p, node);
        } else if (code == P_DOT || code == P_ARROW) {
            node = parse_member(p, node);
        } else if (code == P_SQUARE && cpp_skip_attributes(p, p->pos) == p->pos) {
            node = cpp_wrap(p, NODE_INDEX, ROLE_OBJECT, node);
            cpp_add(node, ROLE_VALUE, cpp_parse_enclosed(p));
            cpp_finish(p, node);
        } else if (code == P_INCREMENT) {
            node = cpp_wrap(p, NODE_UNARY, ROLE_VALUE, node);
            node->flags |= FLAG_POSTFIX;
            node->name = take_operator(p);
            cpp_finish(p, node);
        } else {
            break;
        }
    }
    return node;
}

static Node *parse_enclosed_type(Parser *p)
{
    Group group = cpp_enter(p);
    Node *type = cpp_settle(p, cpp_parse_whole_type(p), T_END);
    cpp_leave(p, group);
    return type;
}

// Whether the parentheses here hold a type and nothing else.
static bool encloses_type(const Parser *p, bool *is_certain)
{
    uint32_t closer = past(p, p->pos) - 1;
    uint32_t end = cpp_skip_type(p, p->pos + 1, is_certain);
    if (end == p->pos + 1)
        return false;
    if (code_at(p, end) == P_SQUARE && (*is_certain || past(p, end) == end + 2))
        end = past(p, end);
    if (code_at(p, end) == P_PAREN && code_at(p, end + 1) == P_STAR && past(p, end) == end + 3) {
        *is_certain = true;
        end = past(p, end + 3);
    }
    return end == closer;
}

static bool is_cast(const Parser *p)
{
    bool is_certain = false;
    if (!encloses_type(p, &is_certain))
        return false;
    uint32_t after = past(p, p->pos);
    Code next = code_at(p, after);
    if (next == P_PAREN
            ? code_at(p, past(p, after)) == T_WORD && !cpp_lines_before(p, past(p, after))
            : cpp_starts_operand(next))
        return true;
    // `(a)(b)` and `(a) - b` can be read both ways, so go by how types are named.
    Str last = cpp_text_at(p, after - 2);
    is_certain |= str_ends_with(last, S("_t")) || str_is(last, "T");
    if (next == P_INCREMENT)
        return code_at(p, after + 1) == T_WORD;
    return next == P_BRACE
           || (is_certain
               && (next == P_PAREN || next == P_SIGN || next == P_STAR || next == P_AMPERSAND
                   || next == P_SCOPE || next == P_SQUARE));
}

static Node *parse_cast(Parser *p)
{
    Node *cast = cpp_start(p, NODE_CAST);
    cpp_add(cast, ROLE_TYPE, parse_enclosed_type(p));
    cpp_add(cast, ROLE_VALUE, parse_unary(p));
    return cpp_finish(p, cast);
}

static Node *parse_named_cast(Parser *p)
{
    Node *cast = cpp_leaf(p, NODE_CAST);
    if (opens_angles(p, p->pos))
        cpp_add(cast, ROLE_TYPE, parse_enclosed_type(p));
    cpp_add(cast, ROLE_VALUE, peek(p) == P_PAREN ? cpp_parse_enclosed(p) : cpp_missing(p));
    return cpp_finish(p, cast);
}

static Node *parse_sizeof(Parser *p)
{
    Node *node = cpp_leaf(p, NODE_UNARY);
    accept(p, P_ELLIPSIS);
    bool is_certain = false;
    if (peek(p) != P_PAREN)
        cpp_add(node, ROLE_VALUE, parse_unary(p));
    else if (encloses_type(p, &is_certain) && is_certain)
        cpp_add(node, ROLE_VALUE, parse_enclosed_type(p));
    else
        cpp_add(node, ROLE_VALUE, cpp_parse_enclosed(p));
    return cpp_finish(p, node);
}

static Node *parse_new(Parser *p)
{
    Node *node = cpp_start(p, NODE_NEW);
    accept(p, P_SCOPE);
    p->pos++;
    Code after_group = code_at(p, past(p, p->pos));
    if (peek(p) == P_PAREN
        && (after_group == T_WORD || after_group == P_SCOPE || is_declaration_keyword(after_group)))
        cpp_parse_arguments(p, node, ROLE_LAUNCH);
    cpp_add(node, ROLE_TYPE, peek(p) == P_PAREN ? parse_enclosed_type(p) : cpp_parse_type(p));
    while (peek(p) == P_SQUARE) {
        node->flags |= FLAG_ARRAY;
        cpp_parse_arguments(p, node, ROLE_SIZE);
    }
    if (peek(p) == P_BRACE)
        node->flags |= FLAG_BRACED;
    if (peek(p) == P_PAREN || peek(p) == P_BRACE)
        cpp_parse_arguments(p, node, ROLE_ARGUMENT);
    return cpp_finish(p, node);
}

static Node *parse_delete(Parser *p)
{
    Node *node = cpp_start(p, NODE_DELETE);
    accept(p, P_SCOPE);
    p->pos++;
    if (peek(p) == P_SQUARE) {
        node->flags |= FLAG_ARRAY;
        p->pos = past(p, p->pos);
    }
    cpp_add(node, ROLE_VALUE, parse_unary(p));
    return cpp_finish(p, node);
}

static Node *parse_throw(Parser *p)
{
    Node *node = cpp_start(p, NODE_THROW);
    p->pos++;
    if (peek(p) != P_SEMICOLON && peek(p) != T_END && peek(p) != P_COMMA)
        cpp_add(node, ROLE_VALUE, cpp_parse_assignment(p));
    return cpp_finish(p, node);
}

static Node *parse_prefix_operator(Parser *p)
{
    Node *node = cpp_start(p, NODE_UNARY);
    node->name = take_operator(p);
    cpp_add(node, ROLE_VALUE, parse_unary(p));
    return cpp_finish(p, node);
}

static Node *parse_operand(Parser *p)
{
    Code code = peek(p);
    Code next = code_at(p, p->pos + 1);
    if (code == P_SCOPE && (next == K_NEW || next == K_DELETE))
        code = next;
    switch (code) {
    case P_SIGN:
    case P_STAR:
    case P_AMPERSAND:
    case P_INCREMENT:
    case P_TILDE:
    case P_NOT:
        return parse_prefix_operator(p);
    case K_SIZEOF:
    case K_NOEXCEPT:
        return parse_sizeof(p);
    case K_NEW:
        return parse_new(p);
    case K_DELETE:
        return parse_delete(p);
    case K_THROW:
        return parse_throw(p);
    case K_CAST:
        return parse_postfix(p, parse_named_cast(p));
    default:
        return code == P_PAREN && is_cast(p) ? parse_cast(p)
                                             : parse_postfix(p, cpp_parse_primary(p));
    }
}

static Node *parse_nested(Parser *p, Node *(*parse)(Parser *))
{
    if (!cpp_descend(p))
        return cpp_too_deep(p);
    Node *node = parse(p);
    p->depth--;
    return node;
}

static Node *parse_unary(Parser *p)
{
    return parse_nested(p, parse_operand);
}

static bool is_right_shift(const Parser *p)
{
    return peek(p) == P_GREATER && code_at(p, p->pos + 1) == P_GREATER;
}

static Node *parse_binary(Parser *p, Precedence weakest)
{
    Node *left = parse_unary(p);
    while (!p->failed) {
        bool is_shift = is_right_shift(p);
        Precedence precedence = is_shift ? BINDS_SHIFT : PRECEDENCES[peek(p)];
        if (precedence < weakest)
            break;
        left = cpp_wrap(p, NODE_BINARY, ROLE_LEFT, left);
        p->pos += is_shift;
        left->name = take_operator(p);
        if (is_shift)
            left->name = S(">>");
        cpp_add(left, ROLE_RIGHT, parse_binary(p, precedence + 1));
        cpp_finish(p, left);
    }
    return left;
}

Node *cpp_parse_conditional(Parser *p)
{
    Node *condition = parse_binary(p, BINDS_OR);
    if (p->failed || peek(p) != P_QUESTION)
        return condition;
    Node *node = cpp_wrap(p, NODE_CONDITIONAL, ROLE_CONDITION, condition);
    p->pos++;
    cpp_add(node, ROLE_VALUE, parse_nested(p, cpp_parse_expression));
    cpp_add(node, ROLE_ELSE,
            accept(p, P_COLON) ? parse_nested(p, cpp_parse_assignment) : cpp_missing(p));
    return cpp_finish(p, node);
}

Node *cpp_parse_assignment(Parser *p)
{
    Node *target = cpp_parse_conditional(p);
    if (p->failed || (peek(p) != P_ASSIGN && peek(p) != P_COMPOUND_ASSIGN))
        return target;
    Node *node = cpp_wrap(p, NODE_ASSIGN, ROLE_TARGET, target);
    node->name = take_operator(p);
    cpp_add(node, ROLE_VALUE, parse_nested(p, cpp_parse_assignment));
    return cpp_finish(p, node);
}

Node *cpp_parse_expression(Parser *p)
{
    Node *left = cpp_parse_assignment(p);
    while (!p->failed && peek(p) == P_COMMA && code_at(p, p->pos + 1) != T_END) {
        left = cpp_wrap(p, NODE_BINARY, ROLE_LEFT, left);
        left->name = take_operator(p);
        cpp_add(left, ROLE_RIGHT, cpp_parse_assignment(p));
        cpp_finish(p, left);
    }
    return left;
}
