// The `data_ptr` of a temporary tensor is kept past the statement.
#include "engine/check.h"
#include "engine/model/tensors/dangling.h"

static void on_call(CheckContext *cx, const Node *call)
{
    if (!keeps_pointer_into_temporary(cx->codebase, call))
        return;
    check_report(cx, &(Report){
                         .message = "pointer-into-temporary",
                         .at = call,
                         .args = {{"temporary", node_excerpt(cx->scratch, call_receiver(call))},
                                  {"method", call_name(call)}},
                     });
}

const Check check_pointer_into_temporary = {
    .name = "pointer_into_temporary",
    .languages = LANG_CPP,
    .on = {[NODE_CALL] = on_call},
};
