// C++ calls `.contiguous()` on a contiguous result.
#include "checks/performance/fixes.h"
#include "engine/model/tensors/contiguity.h"
#include "engine/model/tensors/copies.h"

// Without the call, a variable that it initialises may be left as a needless copy of the handle, or
// as a reference to another variable rather than to a temporary.
static TextEditVec fix_for(CheckContext *cx, const Node *call)
{
    TextEditVec fix = {0};
    const Node *variable = call->parent;
    if (node_is(variable, NODE_VARIABLE) && node_is(call_receiver(call), NODE_NAME)) {
        if (!variable->var || !type_is_plain_value(var_type(variable->var)))
            return fix;
        bool is_alone = node_count(variable->parent, ROLE_ITEM) == 1;
        if (reference_would_do(cx->codebase, (Site){cx->path, variable}, call_receiver(call))
            && !(is_alone && fix_const_reference(cx, &fix, variable)))
            return fix;
    }
    return fix_drop_call(cx, &fix, call) ? fix : (TextEditVec){0};
}

static void on_call(CheckContext *cx, const Node *call)
{
    const Node *earlier = earlier_contiguous_call(cx->codebase, call);
    if (!earlier)
        return;
    check_report(cx, &(Report){
                         .message = "already-contiguous",
                         .at = call,
                         .args = {{"value", node_excerpt(cx->scratch, call_receiver(call))},
                                  {"line", check_number(cx, node_line(earlier))}},
                         .fix = fix_for(cx, call),
                     });
}

const Check check_contiguous_twice = {
    .name = "contiguous_twice",
    .languages = LANG_CPP,
    .on = {[NODE_CALL] = on_call},
};
