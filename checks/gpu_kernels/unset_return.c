// A returned local must have a value in every build.
#include "engine/check.h"
#include "engine/model/cpp/unset_locals.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/fragments.h"

static void on_return(CheckContext *cx, const Node *statement)
{
    const Node *use = place_root(without_casts(node_child(statement, ROLE_VALUE)));
    if (!node_is(use, NODE_NAME))
        return;
    UnsetLocal unset = unset_in_some_build(cx->codebase, cx->scratch, use);
    if (unset.answer == BUILD_IMPOSSIBLE)
        return;
    const char *message = unset.answer == BUILD_POSSIBLE ? "unset" : "too-many-flags";
    if (function_has_unseen_lines(cx->codebase, statement))
        message = "partly-shown";
    Str function = node_name(node_enclosing(statement, NODE_FUNCTION));
    check_report(cx, &(Report){.message = message,
                               .at = statement,
                               .identity = function,
                               .args = {{"name", use->name},
                                        {"function", function},
                                        {"arm", branch_heading(cx->scratch, unset.setter)}}});
}

const Check check_unset_return = {
    .name = "unset_return",
    .languages = LANG_CPP,
    .on = {[NODE_RETURN] = on_return},
};
