// Functions and lambdas.
#include "engine/syntax/cpp/parser.h"

enum {
    MAX_TRAILERS = 16,
};

// Past the qualifiers and macros that may follow a function's parameters.
static uint32_t skip_trailers(const Parser *p, uint32_t index)
{
    for (int i = 0; i < MAX_TRAILERS; i++) {
        index = cpp_skip_requires(p, cpp_skip_attributes(p, index));
        Code code = code_at(p, index);
        bool is_word = code == T_WORD
                       && (cpp_is_macro_like(p, index) || cpp_word_is(p, index, "override")
                           || cpp_word_is(p, index, "final"));
        if (is_word || code == K_NOEXCEPT || code == K_THROW || code == K_ASM)
            index = code_at(p, index + 1) == P_PAREN ? past(p, index + 1) : index + 1;
        else if ((code >= K_CONST && code <= K_SPECIFIER) || code == P_AMPERSAND || code == P_AND)
            index++;
        else
            break;
    }
    return index;
}

static bool starts_body(const Parser *p, uint32_t index)
{
    Code code = code_at(p, skip_trailers(p, index));
    return code == P_BRACE || code == K_TRY;
}

// Whether the parentheses hold parameters; `*is_certain` if they could not be arguments.
static bool holds_parameters(const Parser *p, uint32_t open, bool *is_certain)
{
    uint32_t closer = past(p, open) - 1;
    for (uint32_t at = open + 1; at < closer; at++) {
        if (!cpp_is_parameter(p, at, is_certain))
            return false;
        if (*is_certain)
            return true;
        while (at < closer && code_at(p, at) != P_COMMA)
            at = past(p, at);
    }
    return true;
}

// `TEST(a, b) {}` or `IMPLEMENT(a)(int x) {}`
static bool is_macro_function(const Parser *p, const Head *head)
{
    if (p->context == IN_FUNCTION || code_at(p, head->end) != P_PAREN || head->type == NO_POSITION
        || head->declarator != head->end)
        return false;
    uint32_t after = past(p, head->end);
    if (code_at(p, after) == P_PAREN)
        after = past(p, after);
    Code second = code_at(p, after + 1);
    if (code_at(p, after) == P_ASSIGN)
        return second == K_DEFAULT || second == K_DELETE;
    return code_at(p, after) == P_BRACE || (code_at(p, after) == K_CONST && starts_body(p, after))
           || (code_at(p, after) == P_COLON && second == T_WORD)
           || (head->has_keyword && !head->is_nested);
}

bool cpp_is_function(const Parser *p, const Head *head)
{
    if (head->name == head->name_end)
        return is_macro_function(p, head);
    if (code_at(p, head->end) != P_PAREN)
        return false;
    uint32_t after = past(p, head->end);
    if (p->context == IN_CLASS || !head->has_type || code_at(p, after) == P_PAREN)
        return p->context != IN_FUNCTION;
    if (code_at(p, after) != P_SEMICOLON && starts_body(p, after))
        return true;
    bool is_certain = false;
    return holds_parameters(p, head->end, &is_certain) && (is_certain || p->context != IN_FUNCTION);
}

static void parse_trailers(Parser *p, Node *function)
{
    for (uint32_t end = skip_trailers(p, p->pos); p->pos < end; p->pos = past(p, p->pos)) {
        if (peek(p) == K_CONST)
            function->flags |= FLAG_CONST;
        else if (cpp_word_is(p, p->pos, "override") || cpp_word_is(p, p->pos, "final"))
            function->flags |= FLAG_VIRTUAL;
    }
}

static void parse_initializers(Parser *p, Node *function)
{
    do {
        if (cpp_skip_name(p, p->pos) == p->pos) {
            p->failed = true;
            return;
        }
        Node *name = cpp_start(p, NODE_NAME);
        cpp_parse_name(p, name, false);
        bool is_macro = peek(p) == P_BRACE && item_has(p, p->pos, ITEM_HOLDS_STATEMENTS);
        cpp_add(function, ROLE_INITIALIZER, is_macro ? name : cpp_parse_call(p, name));
        accept(p, P_ELLIPSIS);
    } while (accept(p, P_COMMA) || peek(p) == T_WORD);
}

static Node *parse_function_body(Parser *p, bool is_try_block)
{
    Node *body = cpp_parse_block(p, IN_FUNCTION);
    if (!is_try_block)
        return body;
    Node *attempt = cpp_wrap(p, NODE_TRY, ROLE_BODY, body);
    cpp_parse_handlers(p, attempt);
    return cpp_wrap(p, NODE_BLOCK, ROLE_ITEM, cpp_finish(p, attempt));
}

static void parse_macro_name(Parser *p, Node *function)
{
    Node *name = cpp_start(p, NODE_NAME);
    cpp_parse_name(p, name, false);
    function->name = name->name;
    cpp_add(function, ROLE_MACRO, cpp_parse_call(p, name));
}

// Returns the type that stands before the name.
static Node *parse_signature_front(Parser *p, Node *function, Head head)
{
    bool is_macro = head.name == head.name_end;
    if (is_macro) {
        head.declarator = head.name = head.type;
        head.type = NO_POSITION;
    }
    Node *type = cpp_parse_specifiers(p, &head, function);
    if (type && p->pos < head.name) {
        cpp_parse_pointers(p, type);
        cpp_finish(p, type);
    }
    cpp_add(function, ROLE_TYPE, type);
    p->pos = head.name;
    if (is_macro || code_at(p, past(p, head.end)) == P_PAREN) {
        parse_macro_name(p, function);
    } else {
        cpp_parse_name(p, function, false);
        p->pos = head.end;
    }
    return type;
}

// In `auto f() -> T` the type is T.
static void parse_trailing_type(Parser *p, Node *function, Node *placeholder)
{
    Node *type = cpp_parse_type(p);
    if (peek(p) == P_PAREN)
        p->pos = past(p, p->pos);
    if (placeholder)
        cpp_remove(function, placeholder);
    cpp_add(function, ROLE_TYPE, type);
    parse_trailers(p, function);
}

Node *cpp_parse_function(Parser *p, Node *node, const Head *head)
{
    node->kind = NODE_FUNCTION;
    Node *type = parse_signature_front(p, node, *head);
    if (peek(p) == P_PAREN)
        cpp_parse_parameters(p, node);
    parse_trailers(p, node);
    if (accept(p, P_ARROW))
        parse_trailing_type(p, node, type);
    if (accept(p, P_ASSIGN) && !accept(p, K_DEFAULT) && !accept(p, K_DELETE))
        cpp_add(node, ROLE_VALUE, cpp_parse_assignment(p)); // `= 0`, or `int NAME(a) = b`
    bool is_try_block = accept(p, K_TRY);
    if (accept(p, P_COLON))
        parse_initializers(p, node);
    if (p->failed || peek(p) != P_BRACE)
        return cpp_end_statement(p, node);
    cpp_add(node, ROLE_BODY, parse_function_body(p, is_try_block));
    return cpp_finish(p, node);
}

static Node *parse_capture(Parser *p)
{
    Node *capture = cpp_start(p, NODE_CAPTURE);
    if (accept(p, P_AMPERSAND))
        capture->flags |= FLAG_REFERENCE;
    else if (accept(p, P_ASSIGN))
        return cpp_finish(p, capture);
    bool copies_object = accept(p, P_STAR);
    accept(p, P_ELLIPSIS);
    if (peek(p) == T_WORD || peek(p) == K_CONSTANT)
        capture->name = cpp_text_at(p, p->pos++);
    if (copies_object)
        capture->name = S("*this");
    if (accept(p, P_ASSIGN))
        cpp_add(capture, ROLE_VALUE, cpp_parse_assignment(p));
    else if (peek(p) == P_PAREN || peek(p) == P_BRACE)
        cpp_add(capture, ROLE_VALUE, cpp_parse_enclosed(p));
    accept(p, P_ELLIPSIS);
    return cpp_finish(p, capture);
}

static void parse_captures(Parser *p, Node *lambda)
{
    Group group = cpp_enter(p);
    while (peek(p) != T_END) {
        cpp_add(lambda, ROLE_CAPTURE, cpp_settle(p, parse_capture(p), P_COMMA));
        accept(p, P_COMMA);
    }
    cpp_leave(p, group);
}

// The parentheses after a word are its arguments only if the parameters are still to come.
static void parse_lambda_decorators(Parser *p, Node *lambda)
{
    for (p->pos = cpp_skip_attributes(p, p->pos); peek(p) == T_WORD;
         p->pos = cpp_skip_attributes(p, p->pos)) {
        bool has_arguments =
            code_at(p, p->pos + 1) == P_PAREN && code_at(p, past(p, p->pos + 1)) == P_PAREN;
        cpp_add(lambda, ROLE_DECORATOR,
                has_arguments ? cpp_parse_decorator(p) : cpp_leaf(p, NODE_NAME));
    }
}

Node *cpp_parse_lambda(Parser *p)
{
    Node *lambda = cpp_start(p, NODE_LAMBDA);
    if (peek(p) == P_SQUARE)
        parse_captures(p, lambda);
    if (opens_angles(p, p->pos))
        cpp_parse_template_parameters(p, lambda);
    parse_lambda_decorators(p, lambda);
    if (peek(p) == P_PAREN)
        cpp_parse_parameters(p, lambda);
    while (peek(p) == K_SPECIFIER)
        p->pos++;
    while (peek(p) == T_WORD && !cpp_word_is(p, p->pos, "requires"))
        cpp_add(lambda, ROLE_DECORATOR, cpp_parse_decorator(p));
    parse_trailers(p, lambda);
    if (accept(p, P_ARROW))
        parse_trailing_type(p, lambda, NULL);
    if (peek(p) == P_BRACE) {
        cpp_add(lambda, ROLE_BODY, cpp_parse_block(p, IN_FUNCTION));
    } else {
        lambda->kind = NODE_UNKNOWN;
        p->failed = true;
    }
    return cpp_finish(p, lambda);
}
