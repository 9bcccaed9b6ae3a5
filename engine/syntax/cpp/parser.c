// The entry to the C++ front end, and how nodes are made and failures contained.
#include "engine/syntax/cpp/parser.h"

#include "engine/syntax/cpp/scopes.h"

static const Token *token_at(const Parser *p, uint32_t index)
{
    return &p->tree->tokens.items[p->items[index].token];
}

Str cpp_text_at(const Parser *p, uint32_t index)
{
    if (index >= p->end)
        return (Str){0};
    const Token *first = token_at(p, index);
    const Token *last = first + p->items[index].width - 1;
    return (Str){p->tree->source.ptr + first->offset, last->offset + last->length - first->offset};
}

bool cpp_word_is(const Parser *p, uint32_t index, const char *word)
{
    return str_is(cpp_text_at(p, index), word);
}

uint32_t cpp_lines_before(const Parser *p, uint32_t index)
{
    if (index == 0 || index >= p->end)
        return 0;
    return token_at(p, index)->line - token_at(p, index - 1)->line;
}

bool cpp_touches_next(const Parser *p, uint32_t index)
{
    Str text = cpp_text_at(p, index);
    return index + 1 < p->end && text.ptr + text.len == cpp_text_at(p, index + 1).ptr;
}

static uint32_t consumed_end(const Parser *p)
{
    return p->pos ? p->items[p->pos - 1].token + p->items[p->pos - 1].width : 0;
}

Node *cpp_start(Parser *p, NodeKind kind)
{
    Node *node = &NEW(p->arena, CppNode)->node;
    node->kind = kind;
    node->tree = p->tree;
    if (p->pos < p->end)
        node->first_token = p->items[p->pos].token;
    else if (p->pos > 0)
        node->first_token = consumed_end(p) - 1; // an empty node stays on the line it belongs to
    node->end_token = node->first_token;
    return node;
}

Node *cpp_finish(const Parser *p, Node *node)
{
    uint32_t end = consumed_end(p);
    if (end > node->end_token)
        node->end_token = end;
    return node;
}

void cpp_add(Node *parent, Role role, Node *child)
{
    if (!child)
        return;
    CppNode *holder = (CppNode *)parent;
    child->parent = parent;
    child->role = role;
    if (holder->last_child)
        holder->last_child->next = child;
    else
        parent->first_child = child;
    holder->last_child = child;
}

void cpp_remove(Node *parent, const Node *child)
{
    Node *previous = NULL;
    Node **link = &parent->first_child;
    for (; *link != child; link = &previous->next)
        previous = *link;
    *link = child->next;
    if (!child->next)
        ((CppNode *)parent)->last_child = previous;
}

// The node's first token, or the outermost parenthesis around it.
static uint32_t outer_first_token(const Parser *p, const Node *node)
{
    const Token *tokens = p->tree->tokens.items;
    uint32_t first = node->first_token;
    if (!(node->flags & FLAG_PARENTHESIZED))
        return first;
    for (uint32_t end = node->end_token; first > 0; first--, end++) {
        if (tokens[first - 1].code != P_PAREN || tokens[first - 1].partner != end
            || end >= consumed_end(p))
            break;
    }
    return first;
}

Node *cpp_wrap(Parser *p, NodeKind kind, Role role, Node *first_child)
{
    Node *node = cpp_start(p, kind);
    node->first_token = outer_first_token(p, first_child);
    node->end_token = first_child->end_token;
    cpp_add(node, role, first_child);
    return node;
}

Node *cpp_leaf(Parser *p, NodeKind kind)
{
    Node *node = cpp_start(p, kind);
    node->name = cpp_text_at(p, p->pos++);
    return cpp_finish(p, node);
}

Group cpp_enter(Parser *p)
{
    Group group = {p->end, past(p, p->pos), p->failed};
    p->pos++;
    p->end = group.after > p->pos ? group.after - 1 : p->pos;
    p->failed = false;
    return group;
}

void cpp_leave(Parser *p, Group group)
{
    p->pos = group.after;
    p->end = group.end;
    p->failed = group.failed;
}

bool cpp_descend(Parser *p)
{
    if (p->depth >= p->max_depth)
        return false;
    p->depth++;
    return true;
}

Node *cpp_too_deep(Parser *p)
{
    Node *node = cpp_start(p, NODE_UNKNOWN);
    if (!p->tree->too_deep_line)
        p->tree->too_deep_line = node_line(node);
    p->tree->unknown_count++;
    p->pos = p->end;
    return cpp_finish(p, node);
}

Node *cpp_missing(Parser *p)
{
    p->failed = true;
    return cpp_start(p, NODE_UNKNOWN);
}

static bool starts_another_statement(const Parser *p)
{
    Code code = peek(p);
    if (p->pos == 0 || cpp_lines_before(p, p->pos) == 0)
        return false;
    return is_statement_keyword(code) || code == K_TEMPLATE || code == K_ACCESS
           || (code_at(p, p->pos - 1) == P_CLOSE_BRACE
               && (code == T_WORD || is_declaration_keyword(code)));
}

static void salvage(Parser *p, Node *unknown, Code stop)
{
    while (peek(p) != T_END && peek(p) != stop) {
        if (stop == P_SEMICOLON && starts_another_statement(p))
            return;
        uint32_t start = p->pos;
        if (cpp_starts_operand(peek(p)) || peek(p) == P_BRACE || peek(p) == P_SQUARE)
            cpp_add(unknown, ROLE_ITEM, cpp_parse_assignment(p));
        if (p->pos == start)
            p->pos = past(p, start);
    }
}

Node *cpp_settle(Parser *p, Node *node, Code stop)
{
    if (!p->failed && (peek(p) == stop || peek(p) == T_END))
        return node;
    bool is_unknown = node->kind == NODE_UNKNOWN;
    Node *unknown = is_unknown ? node : cpp_wrap(p, NODE_UNKNOWN, ROLE_ITEM, node);
    salvage(p, unknown, stop);
    p->failed = false;
    p->tree->unknown_count++;
    return cpp_finish(p, unknown);
}

const Tree *parse_cpp(Arena *arena, Str source, unsigned max_depth)
{
    Tree *tree = NEW(arena, Tree);
    tree->language = LANG_CPP;
    tree->source = source;
    Arena *scratch = arena_new();
    Streams streams = cpp_streams(scratch, tree, cpp_lex(arena, scratch, tree));
    Parser parser = {.arena = arena,
                     .tree = tree,
                     .streams = streams,
                     .items = streams.main->items.items,
                     .end = (uint32_t)streams.main->items.count,
                     .max_depth = max_depth,
                     .copy_budget = tree->tokens.count};
    Node *root = cpp_start(&parser, NODE_FILE);
    root->first_token = 0;
    root->end_token = (uint32_t)tree->tokens.count;
    cpp_parse_items(&parser, root, T_END);
    tree->root = root;
    cpp_bind(arena, scratch, tree, root, max_depth);
    arena_free(scratch);
    return tree;
}
