// A tensor's handle or data is copied, and the copy is only read.
#include "engine/check.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/tensors/copies.h"
#include "engine/model/tensors/values.h"

static void on_variable(CheckContext *cx, const Node *variable)
{
    Definition definition = definition_at(variable);
    if (!definition.is_exact
        || !reference_would_do(cx->codebase, (Site){cx->path, variable}, definition.value))
        return;
    check_report(cx, &(Report){
                         .message = "handle-copied",
                         .at = variable,
                         .args = {{"name", variable->name},
                                  {"source", node_excerpt(cx->scratch, definition.value)}},
                     });
}

static void on_call(CheckContext *cx, const Node *call)
{
    if (!clone_is_only_read(cx->codebase, cx->scratch, call))
        return;
    Str source = node_excerpt(cx->scratch, call_subject(cx->codebase, call));
    check_report(cx,
                 &(Report){.message = "clone-only-read", .at = call, .args = {{"source", source}}});
}

const Check check_needless_tensor_copy = {
    .name = "needless_tensor_copy",
    .languages = LANG_CPP,
    .on = {[NODE_VARIABLE] = on_variable, [NODE_CALL] = on_call},
};
