// Statements. Each kind is accepted in every context, since a fragment may start anywhere.
#include "engine/syntax/cpp/parser.h"

static Node *start_at_keyword(Parser *p, NodeKind kind)
{
    Node *node = cpp_start(p, kind);
    p->pos++;
    return node;
}

// A macro may bring its own semicolon.
static bool may_lack_semicolon(const Parser *p)
{
    Code last = code_at(p, p->pos - 1);
    if (last == P_CLOSE_PAREN)
        return cpp_is_macro_like(p, p->items[p->pos - 1].partner - 1)
               || (cpp_lines_before(p, p->pos) > 0 && peek(p) != P_BRACE);
    return cpp_lines_before(p, p->pos) > 0 && cpp_is_macro_like(p, p->pos - 1);
}

Node *cpp_end_statement(Parser *p, Node *statement)
{
    cpp_finish(p, statement);
    if (p->failed || (peek(p) != P_SEMICOLON && peek(p) != P_COMMA && !may_lack_semicolon(p)))
        statement = cpp_settle(p, statement, P_SEMICOLON);
    accept(p, P_SEMICOLON);
    return cpp_finish(p, statement);
}

static void parse_body(Parser *p, Node *parent, Role role)
{
    Context outer = p->context;
    p->context = IN_FUNCTION;
    if (peek(p) == T_END)
        cpp_add(parent, role, cpp_start(p, NODE_EMPTY));
    else
        cpp_parse_statement(p, parent, role);
    p->context = outer;
}

// What stands in the parentheses of `if`, `for` and their kin, up to a semicolon.
static Node *parse_clause(Parser *p, bool needs_initializer)
{
    if (peek(p) == P_SEMICOLON || peek(p) == T_END)
        return NULL;
    Head head = cpp_scan_head(p, p->pos);
    Code next = code_at(p, head.end);
    bool is_named = head.has_type && head.name_end > head.name;
    bool is_declaration =
        head.is_binding || (is_named && (next == P_ASSIGN || next == P_BRACE))
        || (is_named && !needs_initializer && (head.has_keyword || head.name == head.declarator));
    if (!is_declaration)
        return cpp_settle(p, cpp_parse_expression(p), P_SEMICOLON);
    Node *declaration = cpp_parse_variables(p, cpp_start(p, NODE_DECLARATION), &head);
    return cpp_settle(p, declaration, P_SEMICOLON);
}

static uint32_t find_at_top_level(const Parser *p, Code code)
{
    uint32_t at = p->pos;
    while (code_at(p, at) != T_END && code_at(p, at) != code)
        at = past(p, at);
    return code_at(p, at) == code ? at : NO_POSITION;
}

static void parse_condition(Parser *p, Node *statement, Role role)
{
    if (peek(p) == T_WORD) { // `if LIKELY(x)`, `if consteval`
        Node *macro = cpp_parse_decorator(p);
        cpp_add(statement, role, macro);
        return;
    }
    if (peek(p) != P_PAREN) {
        accept(p, K_SPECIFIER);
        cpp_add(statement, role, cpp_start(p, NODE_UNKNOWN));
        return;
    }
    bool has_initializer = item_has(p, p->pos, ITEM_HOLDS_STATEMENTS);
    Group group = cpp_enter(p);
    if (has_initializer) {
        cpp_add(statement, ROLE_INITIALIZER, parse_clause(p, false));
        accept(p, P_SEMICOLON);
    }
    Node *condition = parse_clause(p, true);
    cpp_add(statement, role, cpp_settle(p, condition ? condition : cpp_missing(p), T_END));
    cpp_leave(p, group);
}

static Node *parse_if_without_else(Parser *p)
{
    Node *node = start_at_keyword(p, NODE_IF);
    if (accept(p, K_CONSTEXPR))
        node->flags |= FLAG_CONSTEXPR;
    parse_condition(p, node, ROLE_CONDITION);
    parse_body(p, node, ROLE_BODY);
    return node;
}

// A loop, so that a long chain of `else if` does not count as nesting.
static Node *parse_if(Parser *p)
{
    Node *first = parse_if_without_else(p);
    Node *last = first;
    while (accept(p, K_ELSE)) {
        if (peek(p) != K_IF) {
            parse_body(p, last, ROLE_ELSE);
            break;
        }
        Node *next = parse_if_without_else(p);
        cpp_add(last, ROLE_ELSE, next);
        last = next;
    }
    for (Node *node = last; node; node = node->parent)
        cpp_finish(p, node);
    return first;
}

static void parse_range(Parser *p, Node *loop, uint32_t colon)
{
    loop->kind = NODE_FOR_EACH;
    uint32_t end = p->end;
    p->end = colon;
    Node *target = cpp_start(p, NODE_VARIABLE);
    Head head = cpp_scan_head(p, p->pos);
    cpp_parse_declarator(p, target, cpp_parse_specifiers(p, &head, target));
    cpp_add(loop, ROLE_TARGET, cpp_settle(p, target, T_END));
    p->end = end;
    p->pos = colon + 1;
    cpp_add(loop, ROLE_VALUE, cpp_settle(p, cpp_parse_expression(p), T_END));
}

static void parse_loop_header(Parser *p, Node *loop)
{
    if (find_at_top_level(p, P_SEMICOLON) != NO_POSITION) {
        cpp_add(loop, ROLE_INITIALIZER, parse_clause(p, false));
        accept(p, P_SEMICOLON);
    }
    uint32_t colon = find_at_top_level(p, P_COLON);
    if (colon != NO_POSITION && find_at_top_level(p, P_SEMICOLON) == NO_POSITION) {
        parse_range(p, loop, colon);
        return;
    }
    cpp_add(loop, ROLE_CONDITION, parse_clause(p, true));
    accept(p, P_SEMICOLON);
    if (peek(p) != T_END)
        cpp_add(loop, ROLE_STEP, cpp_settle(p, cpp_parse_expression(p), T_END));
}

static Node *parse_for(Parser *p)
{
    Node *loop = start_at_keyword(p, NODE_FOR);
    if (peek(p) == P_PAREN) {
        Group group = cpp_enter(p);
        parse_loop_header(p, loop);
        cpp_leave(p, group);
    }
    parse_body(p, loop, ROLE_BODY);
    return cpp_finish(p, loop);
}

static Node *parse_guarded(Parser *p, NodeKind kind, Role role)
{
    Node *node = start_at_keyword(p, kind);
    parse_condition(p, node, role);
    parse_body(p, node, ROLE_BODY);
    return cpp_finish(p, node);
}

static Node *parse_do(Parser *p)
{
    Node *node = start_at_keyword(p, NODE_DO_WHILE);
    parse_body(p, node, ROLE_BODY);
    if (accept(p, K_WHILE))
        parse_condition(p, node, ROLE_CONDITION);
    else
        cpp_add(node, ROLE_CONDITION, cpp_missing(p));
    return cpp_end_statement(p, node);
}

static Node *parse_case(Parser *p)
{
    bool has_value = peek(p) == K_CASE;
    Node *node = start_at_keyword(p, NODE_CASE);
    if (has_value) {
        cpp_add(node, ROLE_VALUE, cpp_parse_conditional(p));
        if (accept(p, P_ELLIPSIS))
            cpp_parse_conditional(p);
    }
    if (p->failed || !accept(p, P_COLON))
        return cpp_end_statement(p, node);
    Node *body = cpp_start(p, NODE_BLOCK);
    Context outer = p->context;
    p->context = IN_FUNCTION;
    cpp_parse_items(p, body, K_CASE);
    p->context = outer;
    cpp_add(node, ROLE_BODY, cpp_finish(p, body));
    return cpp_finish(p, node);
}

void cpp_parse_handlers(Parser *p, Node *statement)
{
    while (peek(p) == K_CATCH) {
        Node *handler = start_at_keyword(p, NODE_CATCH);
        if (peek(p) == P_PAREN && code_at(p, p->pos + 1) == P_ELLIPSIS)
            p->pos = past(p, p->pos);
        else if (peek(p) == P_PAREN)
            cpp_parse_parameters(p, handler);
        parse_body(p, handler, ROLE_BODY);
        cpp_add(statement, ROLE_HANDLER, cpp_finish(p, handler));
    }
}

static Node *parse_try(Parser *p)
{
    Node *node = start_at_keyword(p, NODE_TRY);
    parse_body(p, node, ROLE_BODY);
    cpp_parse_handlers(p, node);
    return cpp_finish(p, node);
}

static Node *parse_jump(Parser *p, NodeKind kind)
{
    Node *node = start_at_keyword(p, kind);
    if (kind == NODE_GOTO && peek(p) == T_WORD)
        node->name = cpp_text_at(p, p->pos++);
    if (kind == NODE_RETURN && peek(p) != P_SEMICOLON && peek(p) != T_END && peek(p) != P_COMMA)
        cpp_add(node, ROLE_VALUE, cpp_parse_expression(p));
    return cpp_end_statement(p, node);
}

// A call of `asm` whose arguments are the operands.
static Node *parse_asm(Parser *p)
{
    Node *call = cpp_wrap(p, NODE_CALL, ROLE_CALLEE, cpp_leaf(p, NODE_NAME));
    while (peek(p) == K_QUALIFIER || peek(p) == K_GOTO || peek(p) == K_SPECIFIER
           || peek(p) == T_WORD)
        p->pos++;
    if (peek(p) == P_PAREN || peek(p) == P_BRACE) {
        Group group = cpp_enter(p);
        while (peek(p) != T_END) {
            if (peek(p) == P_PAREN)
                cpp_add(call, ROLE_ARGUMENT, cpp_parse_enclosed(p));
            else
                p->pos++;
        }
        cpp_leave(p, group);
    }
    return cpp_end_statement(p, cpp_wrap(p, NODE_EXPRESSION, ROLE_VALUE, cpp_finish(p, call)));
}

// An `else` or `catch` that has lost its statement to a macro, an #if or the edge of a fragment.
static Node *parse_orphan(Parser *p)
{
    Node *node = cpp_start(p, NODE_UNKNOWN);
    p->tree->unknown_count++;
    if (accept(p, K_ELSE))
        parse_body(p, node, ROLE_ITEM);
    else
        cpp_parse_handlers(p, node);
    return cpp_finish(p, node);
}

static Node *parse_label(Parser *p, NodeKind kind)
{
    Node *node = cpp_leaf(p, kind);
    accept(p, P_COLON);
    return cpp_finish(p, node);
}

// NULL if no keyword starts a statement here.
static Node *parse_keyword_statement(Parser *p)
{
    switch (peek(p)) {
    case P_BRACE:
        return cpp_parse_block(p, IN_FUNCTION);
    case P_SEMICOLON:
    case P_COMMA:
        return cpp_leaf(p, NODE_EMPTY);
    case K_IF:
        return parse_if(p);
    case K_FOR:
        return parse_for(p);
    case K_WHILE:
        return parse_guarded(p, NODE_WHILE, ROLE_CONDITION);
    case K_SWITCH:
        return parse_guarded(p, NODE_SWITCH, ROLE_VALUE);
    case K_DO:
        return parse_do(p);
    case K_CASE:
    case K_DEFAULT:
        return parse_case(p);
    case K_TRY:
        return parse_try(p);
    case K_RETURN:
        return parse_jump(p, NODE_RETURN);
    case K_BREAK:
        return parse_jump(p, NODE_BREAK);
    case K_CONTINUE:
        return parse_jump(p, NODE_CONTINUE);
    case K_GOTO:
        return parse_jump(p, NODE_GOTO);
    case K_ASM:
        return parse_asm(p);
    case K_ELSE:
    case K_CATCH:
        return parse_orphan(p);
    case K_ACCESS:
        return parse_label(p, NODE_EMPTY);
    default:
        return NULL;
    }
}

// Whether a macro that needs no semicolon stands here, rather than the front of a declaration.
static bool is_macro_statement(const Parser *p)
{
    bool has_arguments = code_at(p, p->pos + 1) == P_PAREN;
    uint32_t after = has_arguments ? past(p, p->pos + 1) : p->pos + 1;
    Code next = code_at(p, after);
    bool is_block = next == P_BRACE && !has_arguments && item_has(p, after, ITEM_HOLDS_STATEMENTS);
    if ((next != T_WORD && next < K_BUILTIN && !is_block) || !cpp_is_macro_like(p, p->pos))
        return false;
    if (is_block || is_statement_keyword(next) || next == K_TEMPLATE || next == K_ACCESS)
        return true;
    uint32_t lines = cpp_lines_before(p, after);
    if (str_starts_with(cpp_text_at(p, p->pos), S("__")) && lines < 2)
        return false;
    if (has_arguments && cpp_is_macro_like(p, after) && code_at(p, after + 1) == P_PAREN)
        return true;
    return lines > (has_arguments || p->context == IN_FUNCTION || next == K_CLASS ? 0 : 1);
}

// `FOR_EACH(i, n) { ... }`
static bool is_macro_loop(const Parser *p)
{
    return code_at(p, p->pos + 1) == P_PAREN && code_at(p, past(p, p->pos + 1)) == P_BRACE
           && p->context == IN_FUNCTION;
}

static Node *parse_word_statement(Parser *p)
{
    if (code_at(p, p->pos + 1) == P_COLON)
        return parse_label(p, NODE_LABEL);
    if (is_macro_loop(p)) {
        Node *loop = cpp_wrap(p, NODE_FOR_EACH, ROLE_VALUE, cpp_parse_decorator(p));
        loop->flags |= FLAG_MACRO;
        parse_body(p, loop, ROLE_BODY);
        return cpp_finish(p, loop);
    }
    if (is_macro_statement(p))
        return cpp_wrap(p, NODE_EXPRESSION, ROLE_VALUE, cpp_parse_decorator(p));
    return NULL;
}

static Node *parse_expression_statement(Parser *p)
{
    Node *node = cpp_start(p, NODE_EXPRESSION);
    uint32_t start = p->pos;
    Node *value = cpp_parse_expression(p);
    if (p->pos == start) {
        node->kind = NODE_UNKNOWN;
        p->pos = past(p, start);
    } else {
        cpp_add(node, ROLE_VALUE, value);
    }
    return cpp_end_statement(p, node);
}

static void parse_any_statement(Parser *p, Node *parent, Role role)
{
    uint32_t after_attributes = cpp_skip_attributes(p, p->pos);
    if (after_attributes > p->pos && code_at(p, after_attributes) == T_END) {
        Node *empty = cpp_start(p, NODE_EMPTY);
        p->pos = p->end;
        cpp_add(parent, role, cpp_finish(p, empty));
        return;
    }
    p->pos = after_attributes;
    Node *node = peek(p) == T_WORD ? parse_word_statement(p) : parse_keyword_statement(p);
    if (node)
        cpp_add(parent, role, node);
    else if (!cpp_parse_declaration(p, parent, role))
        cpp_add(parent, role, parse_expression_statement(p));
}

// Adds one statement to `parent`, or several for the likes of `struct A {} a;`.
void cpp_parse_statement(Parser *p, Node *parent, Role role)
{
    p->tree->statement_count++;
    if (!cpp_descend(p)) {
        cpp_add(parent, role, cpp_too_deep(p));
        return;
    }
    bool had_failed = p->failed;
    p->failed = false;
    parse_any_statement(p, parent, role);
    p->failed = had_failed;
    p->depth--;
}
