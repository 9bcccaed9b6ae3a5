// Memory, streams and events that C++ code acquires by hand.
#include "engine/check.h"
#include "engine/model/flow/callees.h"
#include "engine/model/ownership/resources.h"

static const char *skip_message(const Node *exit)
{
    if (exit->kind == NODE_FUNCTION || exit->kind == NODE_LAMBDA)
        return "release-on-some-paths";
    bool leaves = exit->kind == NODE_RETURN || exit->kind == NODE_THROW || exit->kind == NODE_CALL;
    return leaves ? "release-skipped" : "overwritten";
}

static const char *message_for(ResourceKind kind, Outcome outcome)
{
    switch (outcome.fate) {
    case FATE_NEVER_RELEASED:
        return kind == RESOURCE_HANDLE ? "never-destroyed" : "never-released";
    case FATE_RELEASE_SKIPPED:
        return skip_message(outcome.exit);
    case FATE_RELEASED_BY_HAND:
        return "released-by-hand";
    case FATE_UNKNOWN:
        return "release-unknown";
    default:
        return NULL;
    }
}

static Str keyword_or_callee(const Node *node)
{
    if (node_is(node, NODE_CALL))
        return call_name(node);
    return node ? token_text(node->tree, node->first_token) : (Str){0};
}

static bool is_meant_to_leak(CheckContext *cx, const Node *acquisition, const Node *holder)
{
    const Var *var = node_var(holder);
    const Node *factory = helper_called_by(cx->codebase, acquisition);
    return check_is_explained(cx, acquisition) || (factory && check_is_explained(cx, factory))
           || (var && check_is_explained(cx, var->declaration));
}

static void on_acquisition(CheckContext *cx, const Node *node)
{
    ResourceKind kind = resource_acquired_by(cx->codebase, node);
    if (kind == RESOURCE_NONE)
        return;
    Outcome outcome = resource_outcome(cx->codebase, (Site){cx->path, node});
    const char *message = message_for(kind, outcome);
    if (!message
        || (outcome.fate == FATE_NEVER_RELEASED && is_meant_to_leak(cx, node, outcome.holder)))
        return;
    const Node *named = outcome.holder ? outcome.holder : node;
    Str name = named->kind == NODE_VARIABLE ? named->name : node_excerpt(cx->scratch, named);
    check_report(cx, &(Report){
                         .message = message,
                         .at = node,
                         .args = {{"name", name},
                                  {"call", keyword_or_callee(node)},
                                  {"exit", keyword_or_callee(outcome.exit)},
                                  {"line", check_number(cx, node_line(outcome.exit))}},
                     });
}

const Check check_manual_resource = {
    .name = "manual_resource",
    .languages = LANG_CPP,
    .on = {[NODE_NEW] = on_acquisition, [NODE_CALL] = on_acquisition},
};
