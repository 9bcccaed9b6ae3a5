#include "engine/syntax/node.h"

#include <stdlib.h>

#include "engine/base/buf.h"

enum {
    LONGEST_EXCERPT = 120,
    LONGEST_LITERAL = 80,
};

const Node *node_nth(const Node *node, Role role, size_t index)
{
    const Node *child = node_child(node, role);
    for (; child && index > 0; index--)
        child = node_next_in_role(child);
    return child;
}

size_t node_count(const Node *node, Role role)
{
    size_t count = 0;
    FOR_ROLE(child, node, role)
        count++;
    return count;
}

const Node *node_enclosing(const Node *node, NodeKind kind)
{
    const Node *outer = node_parent(node);
    while (outer && outer->kind != kind)
        outer = outer->parent;
    return outer;
}

const Node *node_function(const Node *node)
{
    const Node *outer = node_parent(node);
    while (outer && outer->kind != NODE_FUNCTION && outer->kind != NODE_LAMBDA)
        outer = outer->parent;
    return outer;
}

static bool is_statement(const Node *node)
{
    const Node *parent = node->parent;
    if (!parent || parent->kind == NODE_BLOCK || parent->kind == NODE_FILE
        || parent->kind == NODE_NAMESPACE)
        return true;
    // The body of a C++ `if` or loop needs no braces.
    bool is_body = node->role == ROLE_BODY || node->role == ROLE_ELSE;
    return is_body && node->kind != NODE_BLOCK && (parent->kind == NODE_IF || node_is_loop(parent));
}

const Node *node_statement(const Node *node)
{
    while (node && !is_statement(node))
        node = node->parent;
    return node;
}

bool node_contains(const Node *outer, const Node *inner)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

bool node_is_loop(const Node *node)
{
    return node_is(node, NODE_FOR) || node_is(node, NODE_FOR_EACH) || node_is(node, NODE_WHILE)
           || node_is(node, NODE_DO_WHILE);
}

static const Token *first_token(const Node *node)
{
    if (!node || node->first_token >= node->tree->tokens.count)
        return NULL;
    return &node->tree->tokens.items[node->first_token];
}

static const Token *last_token(const Node *node)
{
    if (!node || node->end_token <= node->first_token)
        return NULL;
    return &node->tree->tokens.items[node->end_token - 1];
}

Str token_text(const Tree *tree, size_t index)
{
    if (index >= tree->tokens.count)
        return (Str){0};
    const Token *token = &tree->tokens.items[index];
    return (Str){tree->source.ptr + token->offset, token->length};
}

uint32_t node_line(const Node *node)
{
    const Token *token = first_token(node);
    return token ? token->line : 0;
}

uint32_t node_last_line(const Node *node)
{
    const Token *token = last_token(node);
    if (!token)
        return node_line(node);
    uint32_t line = token->line;
    Str text = token_text(node->tree, node->end_token - 1);
    for (size_t i = 0; i < text.len; i++)
        line += text.ptr[i] == '\n';
    return line;
}

size_t node_offset(const Node *node)
{
    const Token *token = first_token(node);
    return token ? token->offset : 0;
}

uint32_t node_column(const Node *node)
{
    if (!first_token(node))
        return 0;
    size_t offset = node_offset(node);
    const char *line_end = memrchr(node->tree->source.ptr, '\n', offset);
    return (uint32_t)(line_end ? (size_t)(node->tree->source.ptr + offset - line_end) : offset + 1);
}

Str node_text(const Node *node)
{
    const Token *last = last_token(node);
    if (!last)
        return (Str){0};
    return str_slice(node->tree->source, node_offset(node), (size_t)last->offset + last->length);
}

static bool needs_space_before(const Tree *tree, size_t index)
{
    const Token *token = &tree->tokens.items[index];
    const Token *previous = token - 1;
    if (previous->offset + previous->length >= token->offset)
        return false;
    Str before = token_text(tree, index - 1);
    Str text = token_text(tree, index);
    bool is_inside_bracket =
        str_is(before, "(") || str_is(before, "[") || str_is(text, ")") || str_is(text, "]");
    return !is_inside_bracket;
}

Str node_excerpt(Arena *arena, const Node *node)
{
    Buf excerpt = buf_new(arena);
    for (size_t i = node ? node->first_token : 0; node && i < node->end_token; i++) {
        if (i > node->first_token && needs_space_before(node->tree, i))
            buf_add_char(&excerpt, ' ');
        Str text = token_text(node->tree, i);
        if (excerpt.len + text.len > LONGEST_EXCERPT || str_contains(text, S("\n"))) {
            buf_add(&excerpt, S("..."));
            break;
        }
        buf_add(&excerpt, text);
    }
    return buf_text(&excerpt);
}

Str name_last_part(Str name)
{
    size_t start = name.len;
    while (start > 0 && name.ptr[start - 1] != ':' && name.ptr[start - 1] != '.')
        start--;
    return str_skip(name, start);
}

Str node_dotted_name(Arena *arena, const Node *node)
{
    if (node_is(node, NODE_NAME))
        return node->name;
    if (!node_is(node, NODE_MEMBER))
        return (Str){0};
    Str object = node_dotted_name(arena, node_child(node, ROLE_OBJECT));
    if (object.len == 0)
        return object;
    return str_concat(arena, str_concat(arena, object, S(".")), node->name);
}

static const Node *callee_of(const Node *call)
{
    return node_is(call, NODE_CALL) ? node_child(call, ROLE_CALLEE) : NULL;
}

Str call_name(const Node *call)
{
    const Node *callee = callee_of(call);
    bool is_named =
        node_is(callee, NODE_NAME) || node_is(callee, NODE_MEMBER) || node_is(callee, NODE_TYPE);
    return is_named ? callee->name : (Str){0};
}

const Node *call_receiver(const Node *call)
{
    const Node *callee = callee_of(call);
    return node_is(callee, NODE_MEMBER) ? node_child(callee, ROLE_OBJECT) : NULL;
}

const Node *call_argument(const Node *call, size_t index)
{
    FOR_ROLE(argument, call, ROLE_ARGUMENT) {
        if (argument->kind == NODE_KEYWORD || node_is_named(argument, NODE_STARRED, "**"))
            continue;
        if (index-- == 0)
            return argument;
    }
    return NULL;
}

const Node *call_keyword(const Node *call, Str keyword)
{
    FOR_ROLE(argument, call, ROLE_ARGUMENT) {
        if (argument->kind == NODE_KEYWORD && str_eq(argument->name, keyword))
            return node_child(argument, ROLE_VALUE);
    }
    return NULL;
}

static bool literal_value(double *value, Str literal)
{
    char digits[LONGEST_LITERAL + 1] = {0};
    size_t length = 0;
    if (literal.len > LONGEST_LITERAL)
        return false;
    for (size_t i = 0; i < literal.len; i++) {
        if (literal.ptr[i] != '_' && literal.ptr[i] != '\'')
            digits[length++] = literal.ptr[i];
    }
    char *end = digits;
    bool has_prefix = length > 2 && digits[0] == '0';
    if (has_prefix && strchr("bB", digits[1]))
        *value = (double)strtoull(digits + 2, &end, 2);
    else if (has_prefix && strchr("oO", digits[1]))
        *value = (double)strtoull(digits + 2, &end, 8);
    else if (has_prefix && strspn(digits, "01234567") == strcspn(digits, "uUlL"))
        *value = (double)strtoull(digits, &end, 8);
    else
        *value = strtod(digits, &end);
    return end != digits && strspn(end, "uUlLfFzZ") == strlen(end);
}

bool node_number(double *value, const Node *node)
{
    if (node_is(node, NODE_NUMBER))
        return literal_value(value, node->name);
    bool is_negated = node_is_named(node, NODE_UNARY, "-");
    if (!is_negated && !node_is_named(node, NODE_UNARY, "+"))
        return false;
    if (!node_number(value, node_child(node, ROLE_VALUE)))
        return false;
    if (is_negated)
        *value = -*value;
    return true;
}

const Branch *tree_branch_at(const Tree *tree, uint32_t line)
{
    size_t low = 0;
    size_t high = tree->branches.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (tree->branches.items[middle]->line <= line)
            low = middle + 1;
        else
            high = middle;
    }
    const Branch *branch = low ? tree->branches.items[low - 1] : NULL;
    while (branch && (branch->last_line < line || branch->is_include_guard))
        branch = branch->outer;
    return branch;
}

static bool in_different_directive_arms(const Node *a, const Node *b)
{
    const Branch *around_b = tree_branch_at(b->tree, node_line(b));
    for (const Branch *arm = tree_branch_at(a->tree, node_line(a)); arm; arm = arm->outer) {
        for (const Branch *other = around_b; other; other = other->outer) {
            if (arm != other && arm->first == other->first)
                return true;
        }
    }
    return false;
}

bool nodes_exclude_each_other(const Node *a, const Node *b)
{
    if (!a || !b || a->tree != b->tree)
        return false;
    for (const Node *arm = a; arm->parent; arm = arm->parent) {
        const Node *choice = arm->parent;
        if (choice->kind != NODE_IF && choice->kind != NODE_CONDITIONAL)
            continue;
        const Node *taken = node_child(choice, choice->kind == NODE_IF ? ROLE_BODY : ROLE_VALUE);
        const Node *otherwise = node_child(choice, ROLE_ELSE);
        if ((arm == taken && node_contains(otherwise, b))
            || (arm == otherwise && node_contains(taken, b)))
            return true;
    }
    return in_different_directive_arms(a, b);
}
