// Python makes a value contiguous that already is.
#include "checks/performance/fixes.h"
#include "engine/model/tensors/contiguity.h"

// The helper does more than `.contiguous()`, so it is the call before it that goes.
static void report_before_helper(CheckContext *cx, const Node *helper, const Node *earlier)
{
    TextEditVec fix = {0};
    const Node *operand = call_argument(helper, 0);
    bool is_method = is_contiguous_call(cx->codebase, earlier);
    if (is_method && operand && is_sole_reader(cx->codebase, earlier, operand))
        fix_drop_call(cx, &fix, earlier);
    check_report(cx, &(Report){
                         .message = is_method ? "before-helper" : "helper-twice",
                         .at = helper,
                         .args = {{"helper", call_name(helper)},
                                  {"line", check_number(cx, node_line(earlier))}},
                         .fix = fix,
                     });
}

static void on_call(CheckContext *cx, const Node *call)
{
    const Node *earlier = earlier_contiguous_call(cx->codebase, call);
    if (!earlier)
        return;
    if (!is_contiguous_call(cx->codebase, call)) {
        report_before_helper(cx, call, earlier);
        return;
    }
    TextEditVec fix = {0};
    fix_drop_call(cx, &fix, call);
    check_report(cx, &(Report){
                         .message = "already-contiguous",
                         .at = call,
                         .args = {{"value", node_excerpt(cx->scratch, call_receiver(call))},
                                  {"earlier", call_name(earlier)},
                                  {"line", check_number(cx, node_line(earlier))}},
                         .fix = fix,
                     });
}

const Check check_redundant_contiguous = {
    .name = "redundant_contiguous",
    .languages = LANG_PYTHON,
    .on = {[NODE_CALL] = on_call},
};
