// New GPU kernels, new GPU support and new GPU dtypes wait for a named person's approval.
#include "engine/check.h"
#include "engine/model/kernels/kernel_changes.h"

static bool mentions_big_tensors(const CheckContext *cx)
{
    const Regex *words = setting_regex(cx->settings, "big_tensor_words");
    FOR_EACH(commit, cx->revisions->change->commits) {
        if (regex_search(NULL, words, commit->message) == REGEX_MATCH)
            return true;
    }
    return regex_search(NULL, words, cx->approvals->description) == REGEX_MATCH;
}

static const char *message_for(const GpuAddition *addition)
{
    if (addition->is_new_kernel)
        return "new-kernel";
    return addition->has_new_support ? "new-support" : "new-dtype";
}

static Str listed_dtypes(const CheckContext *cx, const GpuAddition *addition)
{
    StrVec names = {0};
    FOR_EACH(dtype, addition->new_dtypes)
        VEC_PUSH(cx->scratch, &names, kernel_dtype_name(cx->scratch, cx->rules, *dtype));
    return str_join(cx->scratch, names, S(", "));
}

static void report_unapproved(CheckContext *cx, const GpuAddition *addition, StrVec approvers,
                              Str description)
{
    Str skipped = kernels_skipped_file(cx->revisions->base, "kernels.sources");
    Str people = approvers.count ? str_join(cx->scratch, approvers, S(" or "))
                                 : setting_text(cx->settings, "nobody");
    check_report(cx, &(Report){
                         .message = skipped.len ? "maybe-moved" : message_for(addition),
                         .path = addition->source->path,
                         .line = addition->source->line,
                         .args = {{"kernel", addition->name},
                                  {"dtypes", listed_dtypes(cx, addition)},
                                  {"description", description},
                                  {"approvers", people},
                                  {"file", skipped}},
                         .identity = addition->name,
                         .cause = skipped.len ? (Str){0} : S("gpu approval"),
                     });
}

// A changed file that cannot be read could register anything.
static void report_unread_files(CheckContext *cx)
{
    FOR_EACH(file, cx->revisions->change->files) {
        Str reason = codebase_skip_reason(cx->codebase, file->path);
        if (reason.len == 0 || !setting_selects(cx->rules->settings, "kernels.sources", file->path))
            continue;
        check_report(cx, &(Report){"file-skipped", .path = file->path,
                                   .args = {{"file", file->path}, {"reason", reason}}});
        if (item_mode_at(cx->item, file->path) == MODE_BLOCKING)
            check_fail(cx, "the blocking item %.*s needs %.*s, which was skipped: %.*s",
                       STR_ARG(cx->item->id), STR_ARG(file->path), STR_ARG(reason));
    }
}

static void on_change(CheckContext *cx)
{
    GpuAdditionVec additions = kernel_changes_on_gpu(cx->scratch, cx->revisions);
    report_unread_files(cx);
    if (additions.count == 0 && kernel_changes_touched(cx->revisions).count)
        check_evidence(cx, "nothing-new", NULL);
    if (additions.count == 0)
        return;
    StrVec approvers = setting_texts(cx->rules->settings, "kernels.approvers");
    Str approver = approvals_given_by(cx->approvals, approvers);
    Str description =
        setting_text(cx->settings, mentions_big_tensors(cx) ? "mentioned" : "unmentioned");
    FOR_EACH(addition, additions) {
        if (!check_judges(cx, addition->source->path))
            continue;
        if (approver.len)
            check_evidence(cx, "approved",
                           TEXT_ARGS({"approver", approver}, {"kernel", addition->name}));
        else
            report_unapproved(cx, addition, approvers, description);
    }
}

const Check check_gpu_kernel_approval = {
    .name = "gpu_kernel_approval",
    .on_change = on_change,
    .attributes_itself = true,
    .names_own_evidence = true,
    .needs_tree = true,
};
