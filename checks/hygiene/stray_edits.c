// Beside a functional change, edits that only restyle code which the change otherwise leaves alone.
#include "engine/check.h"
#include "engine/model/hygiene/restyling.h"
#include "engine/model/wording.h"

typedef struct {
    const ChangedFile *file;
    Restyling restyling;
} Stray;

typedef struct {
    VEC(Stray) strays;
    size_t stray_lines;
    size_t all_lines;
    size_t judged_files;
    bool is_functional;
} Survey;

static void survey_file(Survey *survey, CheckContext *cx, const ChangedFile *file, Arena *arena)
{
    Restyling restyling;
    if (!restyling_of(&restyling, arena, cx->revisions, file, cx->settings)) {
        Str reason = codebase_skip_reason(cx->revisions->head, file->path);
        if (!reason.len)
            reason = codebase_skip_reason(cx->revisions->base, file->old_path);
        check_report(cx, &(Report){
                             .message = "file-skipped",
                             .path = file->path,
                             .args = {{"file", file->path}, {"reason", reason}},
                         });
        return;
    }
    survey->judged_files++;
    survey->is_functional |= restyling.is_functional;
    survey->stray_lines += restyling.stray_lines;
    if (restyling.stray_lines)
        VEC_PUSH(cx->scratch, &survey->strays, (Stray){file, restyling});
}

static Survey survey_change(CheckContext *cx)
{
    Survey survey = {0};
    Arena *arena = arena_child(cx->scratch);
    FOR_EACH(file, cx->revisions->change->files) {
        if (path_code_kind(cx->rules, file->path) != CODE_EXCLUDED)
            survey.all_lines += file->added_lines + file->deleted_lines;
        if (check_judges(cx, file->path))
            survey_file(&survey, cx, file, arena);
        arena_reset(arena);
    }
    return survey;
}

static void report_strays(CheckContext *cx, const Survey *survey)
{
    bool drowns_change =
        survey->stray_lines >= setting_count(cx->settings, "failing_lines")
        && (double)survey->stray_lines
               > setting_number(cx->settings, "failing_share") * (double)survey->all_lines;
    FOR_EACH(stray, survey->strays) {
        size_t lines = stray->restyling.stray_lines;
        check_report(cx,
                     &(Report){
                         .message = drowns_change ? "mostly-restyling" : "restyling",
                         .path = stray->file->path,
                         .line = stray->restyling.first_line,
                         .args = {{"lines", rules_counted(cx->scratch, cx->rules, "line", lines)},
                                  {"stray", check_number(cx, (double)survey->stray_lines)},
                                  {"all", check_number(cx, (double)survey->all_lines)}},
                         .identity = stray->file->path,
                         .cause = cx->item->id,
                     });
    }
}

static bool is_meant_to_restyle(const CheckContext *cx)
{
    const Regex *pattern = setting_regex(cx->settings, "restyling_subject");
    size_t commits = 0;
    FOR_EACH(commit, cx->revisions->change->commits) {
        if (!commit->is_merge && regex_search(NULL, pattern, commit->subject) != REGEX_MATCH)
            return false;
        commits += !commit->is_merge;
    }
    return commits > 0;
}

static void on_change(CheckContext *cx)
{
    if (is_meant_to_restyle(cx)) {
        check_evidence(cx, "stated-task", NULL);
        return;
    }
    Survey survey = survey_change(cx);
    if (survey.is_functional && survey.stray_lines)
        report_strays(cx, &survey);
    else if (survey.is_functional)
        check_evidence(cx, "focused", NULL);
    else if (survey.judged_files || survey.all_lines)
        check_evidence(cx, "only-style", NULL);
}

const Check check_stray_edits = {
    .name = "stray_edits",
    .on_change = on_change,
    .attributes_itself = true,
    .names_own_evidence = true,
    .needs_tree = true,
};
