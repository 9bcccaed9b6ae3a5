// Tells declarations from expressions, and parses variables, parameters and template heads.
#include "engine/syntax/cpp/parser.h"

static void parse_bindings(Parser *p, Node *variable)
{
    Group group = cpp_enter(p);
    while (peek(p) != T_END) {
        if (peek(p) == T_WORD)
            cpp_add(variable, ROLE_ITEM, cpp_leaf(p, NODE_VARIABLE));
        else
            p->pos++;
    }
    cpp_leave(p, group);
}

// `(*name)(int)` or `(&name)[3]`
static void parse_nested_declarator(Parser *p, Node *node, Node *type)
{
    Group group = cpp_enter(p);
    p->pos += cpp_is_macro_like(p, p->pos) && code_at(p, p->pos + 1) != T_END;
    cpp_parse_pointers(p, type);
    if (peek(p) == T_WORD)
        node->name = cpp_text_at(p, p->pos);
    cpp_leave(p, group);
    while (peek(p) == P_PAREN || peek(p) == K_CONST || peek(p) == K_NOEXCEPT) {
        type->flags |= FLAG_POINTER;
        p->pos = past(p, p->pos);
    }
}

static void skip_trailing_attributes(Parser *p)
{
    for (;;) {
        p->pos = cpp_skip_attributes(p, p->pos);
        if (!cpp_is_macro_like(p, p->pos) && peek(p) != K_ASM)
            return;
        p->pos = code_at(p, p->pos + 1) == P_PAREN ? past(p, p->pos + 1) : p->pos + 1;
    }
}

static void parse_declared_name(Parser *p, Node *node)
{
    // Of `RESTRICT data` and `data UNUSED`, the word that is no macro.
    while (peek(p) == T_WORD && code_at(p, p->pos + 1) == T_WORD
           && (cpp_is_macro_like(p, p->pos) || !cpp_is_macro_like(p, p->pos + 1)))
        p->pos++;
    if (cpp_skip_name(p, p->pos) > p->pos)
        cpp_parse_name(p, node, false);
}

// All that follows the specifiers of a variable, parameter or typedef, short of an initializer.
void cpp_parse_declarator(Parser *p, Node *node, Node *type)
{
    if (!type)
        type = cpp_start(p, NODE_TYPE);
    bool follows_type = p->pos < p->end && p->items[p->pos].token == type->end_token;
    cpp_parse_pointers(p, type);
    if (follows_type)
        cpp_finish(p, type);
    if (node->flags & FLAG_CONSTEXPR)
        type->flags |= FLAG_CONST;
    cpp_add(node, ROLE_TYPE, type);
    if (accept(p, P_ELLIPSIS))
        node->flags |= FLAG_VARIADIC;
    p->pos = cpp_skip_attributes(p, p->pos);
    if (peek(p) == P_PAREN)
        parse_nested_declarator(p, node, type);
    else if (peek(p) == P_SQUARE && node->kind == NODE_VARIABLE)
        parse_bindings(p, node);
    else
        parse_declared_name(p, node);
    p->pos = cpp_skip_attributes(p, p->pos);
    while (peek(p) == P_SQUARE && cpp_skip_attributes(p, p->pos) == p->pos) {
        type->flags |= FLAG_ARRAY;
        cpp_parse_arguments(p, node, ROLE_SIZE);
    }
    skip_trailing_attributes(p);
    cpp_finish(p, node);
}

static void parse_initializer(Parser *p, Node *variable)
{
    if (accept(p, P_COLON))
        cpp_parse_conditional(p); // the width of a bit-field
    if (peek(p) == P_BRACE)
        variable->flags |= FLAG_BRACED;
    if (peek(p) == P_PAREN || peek(p) == P_BRACE)
        cpp_parse_arguments(p, variable, ROLE_ARGUMENT);
    else if (accept(p, P_ASSIGN))
        cpp_add(variable, ROLE_VALUE, cpp_parse_assignment(p));
    cpp_finish(p, variable);
}

// `a = 1, *b`, each with its own copy of `type`.
void cpp_parse_declarators(Parser *p, Node *declaration, const Node *type)
{
    do {
        Node *variable = cpp_start(p, NODE_VARIABLE);
        variable->flags = declaration->flags;
        cpp_parse_declarator(p, variable, cpp_copy_type(p, type));
        parse_initializer(p, variable);
        cpp_add(declaration, ROLE_ITEM, variable);
    } while (!p->failed && accept(p, P_COMMA));
}

Node *cpp_parse_variables(Parser *p, Node *node, const Head *head)
{
    node->kind = NODE_DECLARATION;
    Node *variable = cpp_start(p, NODE_VARIABLE);
    Node *type = cpp_parse_specifiers(p, head, variable);
    Node shared_type = type ? *type : (Node){.kind = NODE_TYPE};
    node->flags = variable->flags;
    cpp_parse_declarator(p, variable, type);
    parse_initializer(p, variable);
    cpp_add(node, ROLE_ITEM, variable);
    if (!p->failed && accept(p, P_COMMA))
        cpp_parse_declarators(p, node, &shared_type);
    return cpp_finish(p, node);
}

Node *cpp_parse_parameter(Parser *p)
{
    Node *parameter = cpp_start(p, NODE_PARAMETER);
    if (accept(p, P_ELLIPSIS)) {
        parameter->flags |= FLAG_VARIADIC;
        return cpp_finish(p, parameter);
    }
    accept(p, K_CONSTANT); // `this Self &self`
    // A macro that stands for some parameters.
    if (cpp_is_macro_like(p, p->pos) && code_at(p, p->pos + 1) == P_PAREN
        && code_at(p, past(p, p->pos + 1)) != T_WORD) {
        cpp_add(parameter, ROLE_DECORATOR, cpp_parse_decorator(p));
        if (peek(p) == P_COMMA || peek(p) == T_END)
            return cpp_finish(p, parameter);
    }
    Head head = cpp_scan_head(p, p->pos);
    p->failed |= !head.has_type;
    Node *type = cpp_parse_specifiers(p, &head, parameter);
    cpp_parse_declarator(p, parameter, type);
    if (type && peek(p) == P_PAREN) {
        type->flags |= FLAG_POINTER; // a function
        p->pos = past(p, p->pos);
    }
    if (accept(p, P_ASSIGN))
        cpp_add(parameter, ROLE_VALUE, cpp_parse_assignment(p));
    return cpp_finish(p, parameter);
}

void cpp_parse_parameters(Parser *p, Node *function)
{
    Group group = cpp_enter(p);
    if (code_at(p, p->pos + 1) == T_END && cpp_word_is(p, p->pos, "void"))
        p->pos++;
    while (peek(p) != T_END) {
        cpp_add(function, ROLE_PARAMETER, cpp_settle(p, cpp_parse_parameter(p), P_COMMA));
        accept(p, P_COMMA);
    }
    cpp_leave(p, group);
}

static bool is_type_parameter(const Parser *p)
{
    if (peek(p) != K_TYPENAME && peek(p) != K_CLASS)
        return false;
    uint32_t at = p->pos + 1 + (code_at(p, p->pos + 1) == P_ELLIPSIS);
    Code next = code_at(p, at + (code_at(p, at) == T_WORD));
    return next == P_COMMA || next == P_ASSIGN || next == T_END;
}

static Node *parse_template_parameter(Parser *p)
{
    if (peek(p) == K_TEMPLATE && opens_angles(p, p->pos + 1))
        p->pos = past(p, p->pos + 1);
    if (!is_type_parameter(p))
        return cpp_parse_parameter(p);
    Node *parameter = cpp_start(p, NODE_PARAMETER);
    p->pos++;
    if (accept(p, P_ELLIPSIS))
        parameter->flags |= FLAG_VARIADIC;
    if (peek(p) == T_WORD)
        parameter->name = cpp_text_at(p, p->pos++);
    if (accept(p, P_ASSIGN))
        cpp_add(parameter, ROLE_VALUE, cpp_parse_whole_type(p));
    return cpp_finish(p, parameter);
}

void cpp_parse_template_parameters(Parser *p, Node *node)
{
    Group group = cpp_enter(p);
    while (peek(p) != T_END) {
        cpp_add(node, ROLE_TEMPLATE, cpp_settle(p, parse_template_parameter(p), P_COMMA));
        accept(p, P_COMMA);
    }
    cpp_leave(p, group);
    p->pos = cpp_skip_requires(p, p->pos);
}

static bool is_variable(const Parser *p, const Head *head)
{
    if (!head->has_type)
        return false;
    Code next = code_at(p, head->end);
    if (head->is_nested) // not `f(*p)(x)`
        return head->has_keyword || p->context == IN_CLASS || head->name > head->declarator
               || (next == P_PAREN && code_at(p, past(p, head->end)) == P_ASSIGN);
    if (head->name == head->name_end)
        return head->is_binding || (head->has_keyword && next == P_COLON);
    if (head->has_keyword)
        return true;
    if (head->name > head->declarator) { // `a * b`, `a && f(b)`
        bool is_logical = code_at(p, head->declarator) == P_AND;
        if (next == T_END || (next == P_PAREN && (is_logical || p->context == IN_MACRO)))
            return false;
    }
    return next == P_ASSIGN || next == P_SEMICOLON || next == P_COMMA || next == P_PAREN
           || next == P_BRACE || next == P_SQUARE || next == P_COLON || next == T_END;
}

static bool is_namespace(const Parser *p)
{
    Code next = code_at(p, p->pos + 1);
    return peek(p) == K_NAMESPACE || (peek(p) == K_SPECIFIER && next == K_NAMESPACE)
           || (peek(p) == K_STATIC && next == T_STRING && code_at(p, p->pos + 2) == P_BRACE);
}

// `friend Name;`
static bool is_bare_friend(const Parser *p)
{
    return peek(p) == K_SPECIFIER && code_at(p, cpp_skip_name(p, p->pos + 1)) == P_SEMICOLON;
}

static Node *parse_template_heads(Parser *p)
{
    if (peek(p) == K_STATIC && code_at(p, p->pos + 1) == K_TEMPLATE)
        p->pos++;
    if (peek(p) != K_TEMPLATE)
        return NULL;
    Node *node = cpp_start(p, NODE_UNKNOWN);
    while (accept(p, K_TEMPLATE)) {
        if (opens_angles(p, p->pos))
            cpp_parse_template_parameters(p, node);
    }
    return node;
}

// Most statements show it by their second token, which saves looking further.
static bool is_plainly_expression(const Parser *p)
{
    Code next = code_at(p, p->pos + 1);
    if (peek(p) != T_WORD || p->context != IN_FUNCTION)
        return false;
    return next == P_DOT || next == P_ARROW || next == P_ASSIGN || next == P_COMPOUND_ASSIGN
           || (next == P_PAREN && code_at(p, past(p, p->pos + 1)) == P_SEMICOLON);
}

static Node *started(Parser *p, Node *templated)
{
    return templated ? templated : cpp_start(p, NODE_UNKNOWN);
}

// False, with nothing consumed, if an expression stands here.
bool cpp_parse_declaration(Parser *p, Node *parent, Role role)
{
    if (is_plainly_expression(p))
        return false;
    Node *node = parse_template_heads(p);
    if (peek(p) == K_TYPEDEF) {
        cpp_parse_typedef(p, parent, role);
    } else if (peek(p) == K_USING) {
        cpp_add(parent, role, cpp_parse_using(p, started(p, node)));
    } else if (is_bare_friend(p)) {
        node = started(p, node);
        node->kind = NODE_EMPTY;
        p->pos = cpp_skip_name(p, p->pos + 1);
        cpp_add(parent, role, cpp_end_statement(p, node));
    } else if (is_namespace(p)) {
        cpp_add(parent, role, cpp_parse_namespace(p));
    } else if (cpp_is_class(p)) {
        cpp_parse_class(p, started(p, node), parent, role);
    } else {
        Head head = cpp_scan_head(p, p->pos);
        if (cpp_is_function(p, &head)) {
            node = cpp_parse_function(p, started(p, node), &head);
        } else if (is_variable(p, &head)) {
            node = cpp_end_statement(p, cpp_parse_variables(p, started(p, node), &head));
        } else if (node) {
            p->failed = true;
            node = cpp_end_statement(p, node);
        }
        cpp_add(parent, role, node);
        return node != NULL;
    }
    return true;
}
