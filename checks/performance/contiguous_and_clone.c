// `.contiguous()` and `.clone()` in a row copy twice where one clone would do.
#include "checks/performance/fixes.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/tensors/contiguity.h"

static void on_call(CheckContext *cx, const Node *second)
{
    bool is_python = node_is_python(second);
    if (is_python && !setting_flag(cx->settings, "judge_python"))
        return;
    const Node *first = first_of_two_copies(cx->codebase, second);
    if (!first)
        return;
    Str clone = setting_text(cx->settings, is_python ? "python_clone" : "cpp_clone");
    TextEditVec fix = {0};
    SourceSpan dropped;
    SourceSpan replaced;
    if (call_receiver(second) == first && !node_child(first, ROLE_ARGUMENT)
        && !node_child(second, ROLE_ARGUMENT) && span_dropping_call(&dropped, first)
        && span_dropping_call(&replaced, second) && dropped.end == replaced.start)
        VEC_PUSH(cx->scratch, &fix,
                 (TextEdit){dropped.start, replaced.end, str_concat(cx->scratch, S("."), clone)});
    check_report(
        cx,
        &(Report){
            .message = "copied-twice",
            .at = second,
            .args = {{"first", call_name(first)}, {"second", call_name(second)}, {"clone", clone}},
            .fix = fix,
        });
}

const Check check_contiguous_and_clone = {
    .name = "contiguous_and_clone",
    .languages = LANG_CPP | LANG_PYTHON,
    .on = {[NODE_CALL] = on_call},
    .names_own_evidence = true,
};
