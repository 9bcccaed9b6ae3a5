// An own item's "when these paths change, those must too".
#include "checks/own_rules/own_rule.h"

static Str changed_companion(const CheckContext *cx)
{
    FOR_EACH(file, cx->revisions->change->files) {
        Str path = own_rule_selected_path(cx, "also_change", file);
        if (path.len)
            return path;
    }
    return (Str){0};
}

static void on_change(CheckContext *cx)
{
    Str companion = changed_companion(cx);
    Str wanted = str_join(cx->scratch, setting_texts(cx->item->entry, "also_change"), S(", "));
    FOR_EACH(file, cx->revisions->change->files) {
        Str path = own_rule_selected_path(cx, "when_changed", file);
        if (!path.len)
            continue;
        if (companion.len) {
            check_evidence(cx, "accompanied", TEXT_ARGS({"match", path}, {"companion", companion}));
            return;
        }
        check_report(cx, &(Report){
                             .message = "found",
                             .path = file->path,
                             .line = own_rule_first_line(file),
                             .args = {{"match", path}, {"paths", wanted}},
                             .identity = path,
                             .cause = cx->item->id,
                         });
    }
}

const Check check_own_companion = {
    .name = "own_companion",
    .on_change = on_change,
    .attributes_itself = true,
    .names_own_evidence = true,
};
