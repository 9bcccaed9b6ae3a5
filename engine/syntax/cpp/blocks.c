// Sequences of statements, with the side streams that lie among them.
#include "engine/syntax/cpp/parser.h"

enum {
    DIRECTIVE_HEAD = 2, // `#` and the directive's name
};

static Node *parse_include(Parser *p)
{
    Node *node = cpp_start(p, NODE_INCLUDE);
    node->name = cpp_text_at(p, DIRECTIVE_HEAD);
    if (code_at(p, DIRECTIVE_HEAD) == T_STRING)
        node->name = str_slice(node->name, 1, node->name.len > 1 ? node->name.len - 1 : 1);
    p->pos = p->end;
    return cpp_finish(p, node);
}

static void parse_macro_parameters(Parser *p, Node *macro)
{
    Group group = cpp_enter(p);
    while (peek(p) != T_END) {
        if (accept(p, P_COMMA))
            continue;
        bool is_variadic = peek(p) == P_ELLIPSIS;
        Node *parameter = cpp_leaf(p, NODE_PARAMETER);
        if (is_variadic)
            parameter->name = S("__VA_ARGS__");
        if (is_variadic || accept(p, P_ELLIPSIS))
            parameter->flags |= FLAG_VARIADIC;
        cpp_add(macro, ROLE_PARAMETER, parameter);
    }
    cpp_leave(p, group);
}

// A body such as `inline __device__` or `int rows, int columns`.
static bool is_part_of_declaration(const Parser *p)
{
    bool is_certain = false;
    uint32_t at = p->pos;
    if (!is_declaration_keyword(peek(p)) && code_at(p, at + 1) != K_SPECIFIER
        && !(cpp_is_parameter(p, at, &is_certain) && is_certain))
        return false;
    for (; code_at(p, at) != T_END; at = past(p, at)) {
        Code code = code_at(p, at);
        bool is_call = code == P_PAREN && code_at(p, at - 1) != K_ATTRIBUTE;
        if (is_call || code == P_SEMICOLON || code == P_ASSIGN || code == P_BRACE)
            return false;
    }
    return true;
}

static Node *parse_define(Parser *p)
{
    Node *macro = cpp_start(p, NODE_MACRO);
    macro->name = cpp_text_at(p, DIRECTIVE_HEAD);
    p->pos = p->end > DIRECTIVE_HEAD ? DIRECTIVE_HEAD + 1 : p->end;
    if (peek(p) == P_PAREN && cpp_touches_next(p, DIRECTIVE_HEAD))
        parse_macro_parameters(p, macro);
    Node *body = cpp_start(p, NODE_BLOCK);
    p->context = IN_MACRO;
    if (peek(p) != T_END) {
        if (is_part_of_declaration(p))
            p->pos = p->end;
        cpp_parse_items(p, body, T_END);
        cpp_finish(p, body);
    }
    cpp_add(macro, ROLE_BODY, body);
    return cpp_finish(p, macro);
}

// An arm that is another spelling of part of a statement must not pass for a statement itself.
static void parse_arm(Parser *p, Node *parent, const Stream *side)
{
    const Node *previous = ((CppNode *)parent)->last_child;
    if (!side->is_unbalanced && (!previous || previous->end_token <= side->first_token)) {
        cpp_parse_items(p, parent, T_END);
        return;
    }
    Node *unknown = cpp_start(p, NODE_UNKNOWN);
    size_t unknown_count = p->tree->unknown_count;
    cpp_parse_items(p, unknown, T_END);
    p->tree->unknown_count = unknown_count + 1;
    cpp_add(parent, ROLE_ITEM, cpp_finish(p, unknown));
}

static void parse_side(const Parser *outer, Node *parent, Stream *side)
{
    Parser p = *outer;
    p.items = side->items.items;
    p.pos = 0;
    p.end = (uint32_t)side->items.count;
    p.failed = false;
    p.copy_budget = side->items.count;
    side->is_parsed = true;
    if (p.end == 0)
        return;
    if (side->kind == DIRECTIVE_INCLUDE)
        cpp_add(parent, ROLE_ITEM, parse_include(&p));
    else if (!cpp_descend(&p))
        cpp_add(parent, ROLE_ITEM, cpp_too_deep(&p));
    else if (side->kind == DIRECTIVE_DEFINE)
        cpp_add(parent, ROLE_ITEM, parse_define(&p));
    else
        parse_arm(&p, parent, side);
}

static size_t first_side_from(const Parser *p, uint32_t token)
{
    size_t low = 0;
    size_t high = p->streams.sides.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (p->streams.sides.items[middle]->first_token < token)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// The token before which side streams still belong to `parent`.
static uint32_t next_token(const Parser *p, const Node *parent)
{
    bool is_main = p->items == p->streams.main->items.items;
    if (p->pos < p->end || (is_main && p->pos < p->streams.main->items.count))
        return p->items[p->pos].token;
    return is_main && parent->kind == NODE_FILE ? UINT32_MAX : 0;
}

static bool ends_items(const Parser *p, Code stop)
{
    Code code = peek(p);
    return code == T_END || code == stop || (stop == K_CASE && code == K_DEFAULT);
}

void cpp_parse_items(Parser *p, Node *parent, Code stop)
{
    uint32_t first_token = p->pos > 0 ? p->items[p->pos - 1].token : next_token(p, parent);
    bool is_file = p->pos == 0 && p->items == p->streams.main->items.items;
    size_t next_side = is_file ? 0 : first_side_from(p, first_token);
    for (;;) {
        for (; next_side < p->streams.sides.count; next_side++) {
            Stream *side = p->streams.sides.items[next_side];
            if (side->first_token >= next_token(p, parent))
                break;
            if (!side->is_parsed)
                parse_side(p, parent, side);
        }
        if (ends_items(p, stop))
            return;
        if (!accept(p, P_SEMICOLON))
            cpp_parse_statement(p, parent, ROLE_ITEM);
    }
}

void cpp_parse_braced_items(Parser *p, Node *parent, Context context)
{
    Context outer = p->context;
    Group group = cpp_enter(p);
    p->context = context;
    cpp_parse_items(p, parent, T_END);
    p->context = outer;
    cpp_leave(p, group);
}

Node *cpp_parse_block(Parser *p, Context context)
{
    Node *block = cpp_start(p, NODE_BLOCK);
    cpp_parse_braced_items(p, block, context);
    return cpp_finish(p, block);
}
