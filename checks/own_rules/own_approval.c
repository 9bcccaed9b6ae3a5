// An own item's "these paths need approval from these people".
#include "checks/own_rules/own_rule.h"

static void on_change(CheckContext *cx)
{
    StrVec people = setting_texts(cx->item->entry, "approvers");
    Str approver = approvals_given_by(cx->approvals, people);
    Str listed = str_join(cx->scratch, people, S(", "));
    FOR_EACH(file, cx->revisions->change->files) {
        Str path = own_rule_selected_path(cx, "when_changed", file);
        if (!path.len)
            continue;
        if (approver.len) {
            check_evidence(cx, "approved", TEXT_ARGS({"match", path}, {"person", approver}));
            continue;
        }
        check_report(cx, &(Report){
                             .message = "found",
                             .path = file->path,
                             .line = own_rule_first_line(file),
                             .args = {{"match", path}, {"people", listed}},
                             .identity = path,
                             .cause = cx->item->id,
                         });
    }
}

const Check check_own_approval = {
    .name = "own_approval",
    .on_change = on_change,
    .attributes_itself = true,
    .names_own_evidence = true,
};
