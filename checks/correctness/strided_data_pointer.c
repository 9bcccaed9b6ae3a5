// The data pointer of an input that may not be contiguous.
#include "engine/base/map.h"
#include "engine/check.h"
#include "engine/model/cpp/raw_input.h"

static void judge(CheckContext *cx, const Node *call, Map *reported)
{
    const Yaml *words = setting(cx->settings, "data_pointer");
    const Node *tensor = call_receiver(call);
    if (!tensor || !setting_lists(words, "methods", call_name(call)))
        return;
    // The check of its layout may be in the lines that a patch leaves out.
    if (snapshot_is_partial(cx->codebase->snapshot)) {
        check_report(cx, &(Report){.message = "needs-tree", .at = call});
        return;
    }
    check_evidence(cx, "contiguous-inputs", TEXT_ARGS({"file", cx->path}));
    if (!pointer_spans_elements(cx->codebase, words, call))
        return;
    const Node *input =
        raw_input_parameter(cx->revisions, cx->codebase, words, (Site){cx->path, tensor});
    if (!input || map_get_pointer(reported, input))
        return;
    map_put_pointer(cx->scratch, reported, input, input);
    if (cx->codebase == cx->revisions->head
        && raw_input_passed_for_output(cx->revisions, words, (Site){cx->path, input}))
        return;
    check_report(cx,
                 &(Report){
                     .message = "strided-data-pointer",
                     .at = call,
                     .identity = input->name,
                     .args = {{"pointer", node_excerpt(cx->scratch, call)}, {"input", input->name}},
                 });
}

static void on_file(CheckContext *cx)
{
    Map reported = {0};
    FOR_DESCENDANT(node, cx->tree->root) {
        if (node->kind == NODE_CALL)
            judge(cx, node, &reported);
    }
}

const Check check_strided_data_pointer = {
    .name = "strided_data_pointer",
    .languages = LANG_CPP,
    .on_file = on_file,
    .names_own_evidence = true,
};
