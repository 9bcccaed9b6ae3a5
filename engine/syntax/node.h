// Questions about nodes of either language. Each accepts NULL and answers "no" or "nothing".
#pragma once

#include "engine/syntax/tree.h"

// NOLINTBEGIN(bugprone-macro-parentheses): these macros declare variables.
#define FOR_CHILD(child, node)                                                                     \
    for (const Node *child = node_first_child(node); child; child = child->next)
#define FOR_ROLE(child, node, role)                                                                \
    for (const Node *child = node_child((node), (role)); child; child = node_next_in_role(child))
// Visits `root` and everything below it, parents first. `root` is evaluated more than once.
#define FOR_DESCENDANT(each, root)                                                                 \
    for (const Node *each = (root); each; each = node_walk(each, (root)))
// NOLINTEND(bugprone-macro-parentheses)

static inline bool node_is(const Node *node, NodeKind kind)
{
    return node && node->kind == kind;
}

static inline bool node_has(const Node *node, NodeFlag flag)
{
    return node && (node->flags & flag);
}

static inline const Node *node_first_child(const Node *node)
{
    return node ? node->first_child : NULL;
}

static inline const Node *node_parent(const Node *node)
{
    return node ? node->parent : NULL;
}

static inline Str node_name(const Node *node)
{
    return node ? node->name : (Str){0};
}

static inline const Var *node_var(const Node *node)
{
    return node ? node->var : NULL;
}

// Of that kind and with that name or operator: node_is_named(n, NODE_BINARY, "+").
static inline bool node_is_named(const Node *node, NodeKind kind, const char *name)
{
    return node_is(node, kind) && str_is(node->name, name);
}

// `node` itself, or the first sibling after it in that role.
static inline const Node *node_first_in_role(const Node *node, Role role)
{
    while (node && node->role != role)
        node = node->next;
    return node;
}

static inline const Node *node_child(const Node *node, Role role)
{
    return node_first_in_role(node_first_child(node), role);
}

static inline const Node *node_next_in_role(const Node *node)
{
    return node ? node_first_in_role(node->next, node->role) : NULL;
}

const Node *node_nth(const Node *node, Role role, size_t index);
size_t node_count(const Node *node, Role role);

// The next node below `root` after all that `node` holds.
static inline const Node *node_walk_past(const Node *node, const Node *root)
{
    while (node && node != root && !node->next)
        node = node->parent;
    return node && node != root ? node->next : NULL;
}

// The next node below `root` after `node`, parents first.
static inline const Node *node_walk(const Node *node, const Node *root)
{
    return node_first_child(node) ? node->first_child : node_walk_past(node, root);
}

// The nearest ancestor of that kind; the nearest function or lambda; the statement or declaration
// that `node` is, or is part of.
const Node *node_enclosing(const Node *node, NodeKind kind);
const Node *node_function(const Node *node);
const Node *node_statement(const Node *node);
bool node_contains(const Node *outer, const Node *inner);
bool node_is_loop(const Node *node);

// Lines and columns count from one; columns count bytes.
uint32_t node_line(const Node *node);
uint32_t node_last_line(const Node *node);
uint32_t node_column(const Node *node);
size_t node_offset(const Node *node);
Str node_text(const Node *node);

// Its code on one line, without comments and shortened if long: for quoting in a message.
Str node_excerpt(Arena *arena, const Node *node);

Str token_text(const Tree *tree, size_t index);

// The last part of a qualified name: `move` for `std::move`, `cos` for `torch.cos`.
Str name_last_part(Str name);

// `torch.nn.functional.relu` for a chain of members on a name; empty for anything else.
Str node_dotted_name(Arena *arena, const Node *node);

// The name of what a call calls, as written: `std::move`, or `cpu` for `x.cpu()`.
Str call_name(const Node *call);
const Node *call_receiver(const Node *call);               // `x` in `x.cpu()`
const Node *call_argument(const Node *call, size_t index); // positional ones only
const Node *call_keyword(const Node *call, Str keyword);   // its value

// The value of a number literal, with any sign, suffix, separator or base.
bool node_number(double *value, const Node *node);

// The innermost #if arm around a line, include guards aside; NULL if there is none.
const Branch *tree_branch_at(const Tree *tree, uint32_t line);

// Whether the two lie in different arms of one `if`, `?:` or `#if`, so that at most one runs.
bool nodes_exclude_each_other(const Node *a, const Node *b);
