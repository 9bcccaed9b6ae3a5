// Says so when the flow of a function could not be followed to the end. An item lists this check
// after those that search the flow.
#include "engine/check.h"
#include "engine/model/flow/search.h"

static void on_function(CheckContext *cx, const Node *function)
{
    if (!flow_gave_up(cx->codebase, function))
        return;
    check_report(cx, &(Report){
                         .message = "function-too-complex",
                         .at = function,
                         .args = {{"function", function->name}},
                     });
}

const Check check_unfollowed_function = {
    .name = "unfollowed_function",
    .languages = LANG_CPP | LANG_PYTHON,
    .on = {[NODE_FUNCTION] = on_function, [NODE_LAMBDA] = on_function},
    .attributes_itself = true,
    .names_own_evidence = true,
};
