// Names and types.
#include "engine/base/buf.h"
#include "engine/syntax/cpp/parser.h"

enum {
    DEEPEST_COPY = 16,
};

// Appends to a name. Most names are a slice of the source; others are built in `spare`.
static void extend_name(Str *name, Buf *spare, Str part)
{
    if (name->len == 0) {
        *name = part;
    } else if (spare->len == 0 && name->ptr + name->len == part.ptr) {
        name->len += part.len;
    } else {
        if (spare->len == 0)
            buf_add(spare, *name);
        if (char_is_word(name->ptr[name->len - 1]) && char_is_word(part.ptr[0]))
            buf_add_char(spare, ' ');
        buf_add(spare, part);
        *name = buf_text(spare);
    }
}

static bool is_whole_type(const Parser *p)
{
    bool is_certain = false;
    uint32_t end = cpp_skip_type(p, p->pos, &is_certain);
    if (end == p->pos)
        return false;
    // `void(int)` and `T(const U &)` are function types; `f(3)` and `int(x)` are values.
    if (code_at(p, end) == P_PAREN) {
        Code first = code_at(p, end + 1);
        bool has_types = false;
        cpp_is_parameter(p, end + 1, &has_types);
        if (!has_types && !is_pointer_operator(first) && (!is_certain || first == T_NUMBER))
            return false;
    }
    while (code_at(p, end) == P_PAREN || code_at(p, end) == K_CONST || code_at(p, end) == K_NOEXCEPT
           || (code_at(p, end) == P_SQUARE && (is_certain || past(p, end) == end + 2)))
        end = past(p, end);
    Code next = code_at(p, end);
    return next == P_COMMA || next == T_END || next == P_ELLIPSIS;
}

static void parse_template_arguments(Parser *p, Node *node)
{
    Group group = cpp_enter(p);
    while (peek(p) != T_END) {
        Node *argument = is_whole_type(p) ? cpp_parse_whole_type(p) : cpp_parse_conditional(p);
        accept(p, P_ELLIPSIS);
        cpp_add(node, ROLE_TEMPLATE, cpp_settle(p, argument, P_COMMA));
        accept(p, P_COMMA);
    }
    cpp_leave(p, group);
}

static void parse_name_part(Parser *p, Node *node, Buf *spare)
{
    accept(p, K_TEMPLATE);
    Code code = peek(p);
    uint32_t end =
        code == K_OPERATOR ? cpp_skip_operator_name(p, p->pos) : p->pos + (code == P_TILDE ? 2 : 1);
    for (; p->pos < end && p->pos < p->end; p->pos++)
        extend_name(&node->name, spare, cpp_text_at(p, p->pos));
    if (code == K_DECLTYPE && peek(p) == P_PAREN)
        cpp_add(node, ROLE_VALUE, cpp_parse_enclosed(p));
}

static bool continues_name(const Parser *p)
{
    Code next = code_at(p, p->pos + 1);
    return peek(p) == P_SCOPE
           && (next == T_WORD || next == K_TEMPLATE || next == K_OPERATOR || next == P_TILDE);
}

void cpp_parse_name(Parser *p, Node *node, bool in_expression)
{
    Buf spare = {.arena = p->arena};
    accept(p, P_SCOPE);
    for (;;) {
        parse_name_part(p, node, &spare);
        if (in_expression ? cpp_is_template_in_expression(p, p->pos) : opens_angles(p, p->pos))
            parse_template_arguments(p, node);
        if (!continues_name(p))
            break;
        extend_name(&node->name, &spare, cpp_text_at(p, p->pos++));
    }
    cpp_finish(p, node);
}

void cpp_parse_pointers(Parser *p, Node *type)
{
    for (uint32_t end = cpp_skip_pointers(p, p->pos); p->pos < end; p->pos = past(p, p->pos)) {
        Code code = peek(p);
        if (code == P_STAR) {
            bool was_const = type->flags & FLAG_CONST;
            type->flags &= ~(uint32_t)(FLAG_CONST | FLAG_POINTEE_CONST);
            type->flags |= FLAG_POINTER | (was_const ? FLAG_POINTEE_CONST : 0);
        } else if (code == P_AMPERSAND) {
            type->flags |= FLAG_REFERENCE;
        } else if (code == P_AND) {
            type->flags |= FLAG_RVALUE_REFERENCE;
        } else if (code == K_CONST) {
            type->flags |= FLAG_CONST;
        }
    }
}

static bool is_type_keyword(Code code)
{
    return (code >= K_BUILTIN && code <= K_QUALIFIER) || (code >= K_CLASS && code <= K_TYPENAME);
}

static void parse_type_keyword(Parser *p, Node *type, Buf *spare)
{
    if (peek(p) == K_BUILTIN)
        extend_name(&type->name, spare, cpp_text_at(p, p->pos));
    if (peek(p) == K_CONST)
        type->flags |= FLAG_CONST;
    p->pos++;
}

Node *cpp_parse_type(Parser *p)
{
    if (!cpp_descend(p))
        return cpp_too_deep(p);
    Node *type = cpp_start(p, NODE_TYPE);
    Buf spare = {.arena = p->arena};
    while (is_type_keyword(peek(p)))
        parse_type_keyword(p, type, &spare);
    if (type->name.len == 0 && cpp_skip_name(p, p->pos) > p->pos)
        cpp_parse_name(p, type, false);
    p->failed |= type->name.len == 0;
    cpp_parse_pointers(p, type);
    p->depth--;
    return cpp_finish(p, type);
}

Node *cpp_parse_whole_type(Parser *p)
{
    Node *type = cpp_parse_type(p);
    for (Code code = peek(p);
         code == P_PAREN || code == P_SQUARE || code == K_CONST || code == K_NOEXCEPT;
         code = peek(p)) {
        if (code == P_SQUARE)
            type->flags |= FLAG_ARRAY;
        else if (code == P_PAREN)
            type->flags |= FLAG_POINTER; // a function is not a value of its return type
        p->pos = past(p, p->pos);
    }
    return cpp_finish(p, type);
}

Node *cpp_parse_decorator(Parser *p)
{
    Node *name = cpp_leaf(p, NODE_NAME);
    return peek(p) == P_PAREN ? cpp_parse_call(p, name) : name;
}

static uint32_t specifier_flag(Code code)
{
    if (code == K_STATIC)
        return FLAG_STATIC;
    if (code == K_VIRTUAL)
        return FLAG_VIRTUAL;
    return code == K_CONSTEXPR ? FLAG_CONSTEXPR : 0;
}

static void parse_type_specifier(Parser *p, Node *type, Buf *spare, uint32_t specifiers_end)
{
    if (is_type_keyword(peek(p))) {
        parse_type_keyword(p, type, spare);
    } else {
        cpp_parse_name(p, type, false);
        if (peek(p) == P_PAREN && p->pos < specifiers_end)
            cpp_parse_arguments(p, type, ROLE_TEMPLATE); // `VECTOR(int) v`
    }
    cpp_finish(p, type);
}

// Gives the owner its flags and decorators. Returns the type, or NULL, for the caller to add.
Node *cpp_parse_specifiers(Parser *p, const Head *head, Node *owner)
{
    Node *type = NULL;
    Buf spare = {.arena = p->arena};
    while (p->pos < head->declarator) {
        Code code = peek(p);
        if (p->pos == head->type || is_type_keyword(code)) {
            type = type ? type : cpp_start(p, NODE_TYPE);
            parse_type_specifier(p, type, &spare, head->declarator);
        } else if (code == T_WORD && p->pos + 1 == head->declarator) {
            cpp_add(owner, ROLE_DECORATOR, cpp_leaf(p, NODE_NAME));
        } else if (code == T_WORD) {
            cpp_add(owner, ROLE_DECORATOR, cpp_parse_decorator(p));
        } else {
            owner->flags |= specifier_flag(code);
            p->pos = past(p, p->pos);
        }
    }
    return type;
}

static Node *copy_node(Parser *p, const Node *original, unsigned depth)
{
    Node *copy = cpp_start(p, original->kind);
    copy->flags = original->flags;
    copy->name = original->name;
    copy->first_token = original->first_token;
    copy->end_token = original->end_token;
    FOR_CHILD(child, original) {
        if (depth == DEEPEST_COPY || p->copy_budget == 0)
            break;
        p->copy_budget--;
        cpp_add(copy, child->role, copy_node(p, child, depth + 1));
    }
    return copy;
}

Node *cpp_copy_type(Parser *p, const Node *type)
{
    return type ? copy_node(p, type, 0) : NULL;
}
