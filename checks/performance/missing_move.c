// A heavy value is copied where it could be moved.
#include "engine/check.h"
#include "engine/model/ownership/moves.h"
#include "engine/model/ownership/parameters.h"

static void on_parameter(CheckContext *cx, const Node *parameter)
{
    const Node *copy = copy_into_member(cx->codebase, parameter);
    if (!copy)
        return;
    check_report(cx, &(Report){
                         .message = "copied-into-member",
                         .at = copy->parent,
                         .args = {{"name", parameter->name}},
                         .cause = parameter_cause(cx->scratch, (Site){cx->path, parameter}),
                     });
}

static void on_name(CheckContext *cx, const Node *name)
{
    if (!is_last_copy_into_container(cx->codebase, name))
        return;
    check_report(cx, &(Report){
                         .message = "copied-at-last-use",
                         .at = name->parent,
                         .identity = name->name,
                         .args = {{"name", name->name}},
                     });
}

const Check check_missing_move = {
    .name = "missing_move",
    .languages = LANG_CPP,
    .on = {[NODE_PARAMETER] = on_parameter, [NODE_NAME] = on_name},
};
