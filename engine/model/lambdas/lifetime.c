// Whether a lambda that has escaped is still alive when a local dies.
#include "engine/model/flow/shapes.h"
#include "engine/model/lambdas/fate.h"

enum {
    MAX_NODES = 20000, // looked at after an escape
};

// `holder = other`, or `object.set_callback(nullptr)` after `object.set_callback(lambda)`.
static bool takes_back(const Escape *escape, const Node *node)
{
    bool is_replaced = node_is_named(node, NODE_ASSIGN, "=")
                       && same_tokens(node_child(node, ROLE_TARGET), escape->holder);
    bool is_unset =
        same_tokens(node_child(node, ROLE_CALLEE), node_child(escape->holder, ROLE_CALLEE))
        && node_is_null(call_argument(node, 0));
    return (is_replaced || is_unset) && !nodes_exclude_each_other(node, escape->at);
}

// Whether, while `local` lives, the code goes on to wait for the work or to drop the lambda.
static bool is_settled_in_time(Codebase *codebase, const Escape *escape, const Var *local)
{
    const Yaml *settings = setting(codebase->rules->settings, "lambdas");
    const Node *scope = local->scope;
    for (const Node *outer = escape->at; outer && outer != scope; outer = outer->parent) {
        if (setting_lists(settings, "waiting_calls", name_last_part(call_name(outer))))
            return true;
    }
    const Node *node = node_walk_past(escape->at, scope);
    for (int count = 0; node && count < MAX_NODES; count++, node = node_walk(node, scope)) {
        Str name = name_last_part(call_name(node));
        if (takes_back(escape, node)
            || (name.len && setting_lists(settings, "waiting_calls", name)))
            return true;
        if (same_tokens(call_receiver(node), escape->holder)
            && setting_lists(settings, "dropping_methods", name))
            return true;
    }
    return false;
}

static bool is_used_after(const Var *holder, const Node *scope)
{
    bool is_declared_outside = holder->declaration->first_token < scope->first_token;
    return is_declared_outside && holder->mentions.count > 0
           && VEC_LAST(holder->mentions)->first_token >= scope->end_token;
}

bool escape_outlives(Codebase *codebase, const Escape *escape, const Var *local)
{
    if (escape->at->tree != local->declaration->tree)
        return false;
    if (escape->kind == ESCAPE_RETURNED)
        return node_contains(node_function(escape->at), local->declaration);
    if (escape->local_holder && !is_used_after(escape->local_holder, local->scope))
        return false;
    return !is_settled_in_time(codebase, escape, local);
}
