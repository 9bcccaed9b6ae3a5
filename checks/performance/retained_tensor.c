// Python keeps tensors in an unbounded container or cache, or in a reference cycle.
#include "engine/check.h"
#include "engine/model/tensors/retention.h"

static void report(CheckContext *cx, const char *message, const Node *at, Str name)
{
    check_report(cx, &(Report){.message = message, .at = at, .args = {{"name", name}}});
}

static void on_store(CheckContext *cx, const Node *store)
{
    const Node *container = unbounded_container_filled_by(cx->codebase, store);
    if (container)
        report(cx, "unbounded-container", store, node_excerpt(cx->scratch, container));
    const Node *member = member_tied_into_cycle(cx->codebase, store);
    if (member)
        report(cx, "reference-cycle", store, node_excerpt(cx->scratch, member));
}

static void on_function(CheckContext *cx, const Node *function)
{
    const Node *decorator = unbounded_tensor_cache_of(cx->codebase, function);
    if (decorator)
        report(cx, "unbounded-cache", decorator, function->name);
}

const Check check_retained_tensor = {
    .name = "retained_tensor",
    .languages = LANG_PYTHON,
    .on = {[NODE_ASSIGN] = on_store, [NODE_CALL] = on_store, [NODE_FUNCTION] = on_function},
};
