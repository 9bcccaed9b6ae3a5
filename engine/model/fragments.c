#include "engine/model/fragments.h"

bool function_has_unseen_lines(const Codebase *codebase, const Node *node)
{
    if (!snapshot_is_partial(codebase->snapshot))
        return false;
    const Node *function = node_enclosing(node, NODE_FUNCTION);
    const Node *body = node_child(function, ROLE_BODY);
    if (!body || node->tree->tokens.items[body->first_token].partner == body->first_token)
        return true;
    // Unseen lines are blank, and code seldom has two blank lines in a function.
    return str_contains(node_text(body), S("\n\n\n"));
}
