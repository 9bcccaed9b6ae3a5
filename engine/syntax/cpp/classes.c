// Classes, enums, namespaces and aliases.
#include "engine/syntax/cpp/parser.h"

enum {
    MAX_HEAD_WORDS = 8,
};

static uint32_t skip_to_class_key(const Parser *p)
{
    uint32_t at = p->pos;
    for (int i = 0; i < MAX_HEAD_WORDS; i++, at++) {
        Code code = code_at(p, at);
        if ((code < K_CONST || code > K_SPECIFIER) && !cpp_is_macro_like(p, at))
            break;
    }
    return at;
}

// Finds the name among the macros after `class`, and returns what follows them all.
static uint32_t scan_class_head(const Parser *p, uint32_t key, uint32_t *name, size_t *word_count)
{
    uint32_t at = key + 1 + (code_at(p, key + 1) == K_CLASS);
    *name = NO_POSITION;
    *word_count = 0;
    for (int i = 0; i < MAX_HEAD_WORDS; i++) {
        at = cpp_skip_attributes(p, at);
        uint32_t end = cpp_skip_name(p, at);
        if (end == at)
            break;
        bool is_macro = cpp_is_macro_like(p, at);
        if (is_macro && code_at(p, end) == P_PAREN)
            end = past(p, end);
        if (!cpp_word_is(p, at, "final")) {
            *name = at;
            *word_count += !is_macro;
        }
        at = end;
    }
    return at;
}

// A definition or a forward declaration, as opposed to `struct stat s;`.
bool cpp_is_class(const Parser *p)
{
    uint32_t key = skip_to_class_key(p);
    if (code_at(p, key) != K_CLASS && code_at(p, key) != K_ENUM)
        return false;
    uint32_t name = NO_POSITION;
    size_t word_count = 0;
    Code next = code_at(p, scan_class_head(p, key, &name, &word_count));
    return next == P_COLON
           || (word_count < 2 && (next == P_BRACE || next == P_SEMICOLON || next == T_END));
}

static void parse_bases(Parser *p, Node *node)
{
    do {
        while (peek(p) == K_ACCESS || peek(p) == K_VIRTUAL)
            p->pos++;
        cpp_add(node, ROLE_BASE, cpp_parse_type(p));
        if (peek(p) == P_PAREN || peek(p) == P_ELLIPSIS)
            p->pos = past(p, p->pos);
    } while (!p->failed && accept(p, P_COMMA));
}

static Node *parse_enumerator(Parser *p)
{
    if (peek(p) != T_WORD)
        return cpp_missing(p);
    if (code_at(p, p->pos + 1) == P_PAREN)
        return cpp_parse_decorator(p); // a macro that lists enumerators
    Node *enumerator = cpp_leaf(p, NODE_VARIABLE);
    enumerator->flags |= FLAG_CONSTEXPR;
    p->pos = cpp_skip_attributes(p, p->pos);
    if (accept(p, P_ASSIGN))
        cpp_add(enumerator, ROLE_VALUE, cpp_parse_conditional(p));
    return cpp_finish(p, enumerator);
}

static void parse_enumerators(Parser *p, Node *node)
{
    Group group = cpp_enter(p);
    while (peek(p) != T_END) {
        Node *enumerator = parse_enumerator(p);
        cpp_add(node, ROLE_ITEM, cpp_settle(p, enumerator, peek(p) == T_WORD ? T_WORD : P_COMMA));
        accept(p, P_COMMA);
    }
    cpp_leave(p, group);
}

static void parse_class_definition(Parser *p, Node *node)
{
    uint32_t key = skip_to_class_key(p);
    uint32_t name = NO_POSITION;
    size_t word_count = 0;
    uint32_t end = scan_class_head(p, key, &name, &word_count);
    node->kind = code_at(p, key) == K_ENUM ? NODE_ENUM : NODE_CLASS;
    if (name != NO_POSITION) {
        p->pos = name;
        cpp_parse_name(p, node, false);
    }
    p->pos = end;
    if (accept(p, P_COLON))
        parse_bases(p, node);
    if (peek(p) == P_BRACE && node->kind == NODE_ENUM) {
        parse_enumerators(p, node);
    } else if (peek(p) == P_BRACE) {
        Str outer = p->class_name;
        p->class_name = name_last_part(node->name);
        cpp_add(node, ROLE_BODY, cpp_parse_block(p, IN_CLASS));
        p->class_name = outer;
    }
    cpp_finish(p, node);
}

// A pattern for the type of each declarator after a class's closing brace.
static Node type_named_after(const Node *definition)
{
    return (Node){.kind = NODE_TYPE,
                  .name = definition->name,
                  .first_token = definition->end_token - 1,
                  .end_token = definition->end_token};
}

void cpp_parse_class(Parser *p, Node *node, Node *parent, Role role)
{
    parse_class_definition(p, node);
    p->pos = cpp_skip_attributes(p, p->pos);
    if (p->failed || (peek(p) != T_WORD && peek(p) != P_STAR && peek(p) != K_CONST)) {
        cpp_add(parent, role, cpp_end_statement(p, node));
        return;
    }
    cpp_add(parent, role, node);
    Node type = type_named_after(node);
    Node *declaration = cpp_start(p, NODE_DECLARATION);
    cpp_parse_declarators(p, declaration, &type);
    cpp_add(parent, role, cpp_end_statement(p, declaration));
}

Node *cpp_parse_namespace(Parser *p)
{
    Node *node = cpp_start(p, NODE_NAMESPACE);
    p->pos = cpp_skip_attributes(p, p->pos + (peek(p) == K_NAMESPACE ? 1 : 2));
    if (peek(p) == T_WORD)
        cpp_parse_name(p, node, false);
    if (accept(p, P_ASSIGN)) {
        node->kind = NODE_ALIAS;
        cpp_add(node, ROLE_TYPE, cpp_parse_type(p));
        return cpp_end_statement(p, node);
    }
    while (peek(p) == T_WORD || peek(p) == K_ATTRIBUTE || peek(p) == P_PAREN || peek(p) == P_SCOPE
           || peek(p) == K_SPECIFIER)
        p->pos = past(p, p->pos);
    if (peek(p) != P_BRACE) {
        p->failed = true;
        return cpp_end_statement(p, node);
    }
    cpp_parse_braced_items(p, node, IN_NAMESPACE);
    return cpp_finish(p, node);
}

Node *cpp_parse_using(Parser *p, Node *node)
{
    p->pos++;
    if (accept(p, K_NAMESPACE)) {
        node->kind = NODE_EMPTY;
        node->name = cpp_parse_type(p)->name;
        return cpp_end_statement(p, node);
    }
    node->kind = NODE_ALIAS;
    uint32_t after_name = cpp_skip_attributes(p, p->pos + 1);
    after_name += cpp_is_macro_like(p, after_name);
    if (code_at(p, after_name) == P_ASSIGN) {
        node->name = cpp_text_at(p, p->pos);
        p->pos = after_name + 1;
        cpp_add(node, ROLE_TYPE, cpp_parse_whole_type(p));
        return cpp_end_statement(p, node);
    }
    Node *type = cpp_parse_type(p);
    node->name = name_last_part(type->name);
    cpp_add(node, ROLE_TYPE, type);
    accept(p, P_ELLIPSIS);
    return cpp_end_statement(p, node);
}

void cpp_parse_typedef(Parser *p, Node *parent, Role role)
{
    Node *alias = cpp_start(p, NODE_ALIAS);
    Node shared = {.kind = NODE_TYPE};
    p->pos++;
    if (cpp_is_class(p)) {
        Node *definition = cpp_start(p, NODE_CLASS);
        parse_class_definition(p, definition);
        cpp_add(parent, role, definition);
        shared = type_named_after(definition);
        alias = cpp_start(p, NODE_ALIAS);
    } else {
        Head head = cpp_scan_head(p, p->pos);
        const Node *type = cpp_parse_specifiers(p, &head, alias);
        shared = type ? *type : shared;
    }
    for (;;) {
        Node *type = cpp_copy_type(p, &shared);
        cpp_parse_declarator(p, alias, type);
        if (peek(p) == P_PAREN) {
            type->flags |= FLAG_POINTER; // a function
            p->pos = past(p, p->pos);
        }
        if (p->failed || !accept(p, P_COMMA))
            break;
        cpp_add(parent, role, alias);
        alias = cpp_start(p, NODE_ALIAS);
    }
    cpp_add(parent, role, cpp_end_statement(p, alias));
}
