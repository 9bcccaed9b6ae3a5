// A host loop allocates the same scratch tensor on every turn.
#include "engine/check.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/tensors/hoisting.h"

static void on_call(CheckContext *cx, const Node *call)
{
    const Node *loop = loop_to_hoist_from(cx->codebase, cx->scratch, call);
    if (!loop)
        return;
    bool is_filled = !calls_listed(cx->codebase, call, "tensors.unfilled");
    check_report(cx,
                 &(Report){
                     .message = is_filled ? "filled-each-turn" : "allocated-each-turn",
                     .at = call,
                     .args = {{"call", node_excerpt(cx->scratch, node_child(call, ROLE_CALLEE))},
                              {"line", check_number(cx, node_line(loop))}},
                 });
}

const Check check_allocation_in_loop = {
    .name = "allocation_in_loop",
    .languages = LANG_CPP | LANG_PYTHON,
    .on = {[NODE_CALL] = on_call},
};
