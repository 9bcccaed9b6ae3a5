// An own item's pattern over the messages of the change's commits.
#include "checks/own_rules/own_rule.h"
#include "engine/model/hygiene/commit_subject.h"

static void judge_commit(CheckContext *cx, const Commit *commit)
{
    Str name = commit_short_name(commit);
    Str place = str_format(cx->scratch, "the message of commit %.*s", STR_ARG(name));
    RegexMatch match;
    if (!own_rule_search(&match, cx, "pattern", commit->message, place)
        || own_rule_search(NULL, cx, "unless", commit->message, place)) {
        check_evidence(cx, "searched-commit", TEXT_ARGS({"commit", name}));
        return;
    }
    check_report(cx, &(Report){
                         .message = "found-in-commit",
                         .args = {{"commit", name}, {"match", match.groups[0]}},
                         .identity = commit->subject,
                     });
}

static void on_change(CheckContext *cx)
{
    if (!setting_lists(cx->item->entry, "in", S("commits")))
        return;
    FOR_EACH(commit, cx->revisions->change->commits) {
        if (!commit->is_merge)
            judge_commit(cx, commit);
    }
}

const Check check_own_commit_pattern = {
    .name = "own_commit_pattern",
    .on_change = on_change,
    .attributes_itself = true,
    .names_own_evidence = true,
};
