// An edit to the team's configuration is reported, and must leave it valid.
#include "engine/check.h"
#include "engine/review/policy.h"

static void on_change(CheckContext *cx)
{
    const ChangedFile *file = changed_configuration(cx->revisions->change);
    if (!file)
        return;
    Error error = {cx->scratch};
    bool is_valid = rules_of_snapshot(cx->scratch, cx->codebase->snapshot, &error) != NULL;
    check_report(cx, &(Report){
                         .message = is_valid ? "edited" : "invalid",
                         .path = file->path,
                         .line = file->hunks.count ? file->hunks.items[0].new_start : 1,
                         .args = {{"file", file->path}, {"error", error.message}},
                     });
}

const Check check_changed_configuration = {
    .name = "changed_configuration",
    .on_change = on_change,
    .attributes_itself = true,
};
