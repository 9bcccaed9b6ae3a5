// Runs one check over its scope: on the head, then on as much of the base as its findings need.
#include "engine/review/reviewer.h"

static CheckContext context_for(CheckRun *run)
{
    Reviewer *reviewer = run->reviewer;
    return (CheckContext){
        .scratch = reviewer->scratch,
        .rules = reviewer->rules,
        .item = run->result->item,
        .settings = run->result->item->settings,
        .revisions = &reviewer->revisions,
        .approvals = reviewer->approvals,
        .codebase = run->is_on_base ? reviewer->revisions.base : reviewer->revisions.head,
        .run = run,
    };
}

static bool has_node_hooks(const Check *check)
{
    for (size_t kind = 0; kind < NODE_KIND_COUNT; kind++) {
        if (check->on[kind])
            return true;
    }
    return false;
}

static bool judges_files(const Check *check)
{
    return check->on_file || has_node_hooks(check);
}

static bool wants_file(CheckRun *run, const ChangedFile *file)
{
    Str path = run->is_on_base ? file->old_path : file->path;
    if (file->is_link || file->kind == (run->is_on_base ? FILE_ADDED : FILE_DELETED))
        return false;
    unsigned languages = run->check->languages;
    if (languages && !(languages & path_language(run->reviewer->rules, path)))
        return false;
    CheckContext cx = context_for(run);
    return check_judges(&cx, path)
           && (!run->check->wants_path || run->check->wants_path(&cx, path));
}

// False if the file cannot be used.
static bool run_on_file(CheckRun *run, const ChangedFile *file)
{
    const Check *check = run->check;
    CheckContext cx = context_for(run);
    cx.file = file;
    cx.path = run->is_on_base ? file->old_path : file->path;
    if (file->problem.len)
        codebase_skip(cx.codebase, cx.path, file->problem);
    if (file->problem.len || !codebase_text(&cx.source, cx.codebase, cx.path))
        return false;
    if (check->languages) {
        cx.tree = codebase_tree(cx.codebase, cx.path);
        if (!cx.tree)
            return false;
    }
    if (check->on_file)
        check->on_file(&cx);
    if (cx.tree && has_node_hooks(check)) {
        FOR_DESCENDANT(node, cx.tree->root) {
            if (check->on[node->kind])
                check->on[node->kind](&cx, node);
        }
    }
    arena_reset(cx.scratch);
    return true;
}

static void run_on_operators(CheckRun *run)
{
    const OperatorChanges *changes = operator_changes(&run->reviewer->revisions);
    FOR_EACH(touched, changes->operators) {
        const Operator *op = run->is_on_base ? touched->base : touched->head;
        if (!op)
            continue;
        CheckContext cx = context_for(run);
        run->operator_name = touched->name;
        run->check->on_operator(&cx, op, touched);
        run->operator_name = (Str){0};
        arena_reset(cx.scratch);
    }
}

static void run_beyond_files(CheckRun *run)
{
    if (run->check->on_operator)
        run_on_operators(run);
    if (run->check->on_change) {
        CheckContext cx = context_for(run);
        run->check->on_change(&cx);
        arena_reset(cx.scratch);
    }
}

static void run_on_head_files(CheckRun *run)
{
    Reviewer *reviewer = run->reviewer;
    StrVec read = {0};
    FOR_EACH(file, reviewer->change->files) {
        if (!wants_file(run, file))
            continue;
        if (run_on_file(run, file))
            VEC_PUSH(reviewer->arena, &read, file->path);
        else
            report_skipped_file(reviewer, run->check, run->result, file->path);
    }
    if (read.count == 0 || run->check->names_own_evidence || run->result->evidence.count)
        return;
    Str files = rules_listed(reviewer->arena, reviewer->rules, read);
    VEC_PUSH(reviewer->arena, &run->result->evidence,
             say(reviewer, "evidence.files_read", TEXT_ARGS({"files", files})));
}

static bool any_stands(CandidateVec candidates)
{
    FOR_EACH(candidate, candidates) {
        if (!candidate->is_cancelled)
            return true;
    }
    return false;
}

// With no base to compare with, only the changed lines are known to be the change's.
static void cancel_on_old_lines(CandidateVec head, Str path)
{
    FOR_EACH(candidate, head) {
        if (str_eq(candidate->finding->path, path) && !candidate->finding->is_on_added_line)
            candidate->is_cancelled = true;
    }
}

// First the files that have findings; then, for code that moved, the others that lost lines.
static void attribute(CheckRun *head)
{
    Reviewer *reviewer = head->reviewer;
    CheckRun base = {reviewer, head->check, head->result, .is_on_base = true};
    Map paths_with_findings = {0};
    FOR_EACH(candidate, head->candidates)
        map_put(reviewer->arena, &paths_with_findings, candidate->finding->path, NULL);

    run_beyond_files(&base);
    for (int round = 0; round < 2 && any_stands(head->candidates); round++) {
        FOR_EACH(file, reviewer->change->files) {
            bool has_findings = map_has(&paths_with_findings, file->path);
            bool is_due = round == 0 ? has_findings : !has_findings && file->deleted_lines > 0;
            if (is_due && judges_files(head->check) && wants_file(&base, file)
                && !run_on_file(&base, file))
                cancel_on_old_lines(head->candidates, file->path);
        }
        cancel_old_findings(reviewer->change, reviewer->scratch, head->candidates, base.candidates);
        arena_reset(reviewer->scratch);
    }
}

static bool is_reviewed_at(const Reviewer *reviewer, const Item *item, Str path)
{
    if (path.len == 0)
        return true;
    bool is_excluded =
        yaml_get(item->entry, S("exclude")) && setting_selects(item->entry, "exclude", path);
    return !is_excluded && item_mode_at(item, path) != MODE_OFF
           && path_code_kind(reviewer->rules, path) != CODE_EXCLUDED;
}

// The identity stands in for the fingerprint until the items are settled. The function's name is
// part of it, so that a finding does not inherit the comment of a twin that was fixed.
static void keep_findings(CheckRun *run)
{
    Reviewer *reviewer = run->reviewer;
    FOR_EACH(candidate, run->candidates) {
        Finding *finding = candidate->finding;
        if (candidate->is_cancelled || !is_reviewed_at(reviewer, finding->item, finding->path))
            continue;
        finding->fingerprint =
            str_concat(reviewer->arena, candidate->function_name, candidate->identity);
        finding->blocks = finding->status == STATUS_FAIL
                          && item_mode_at(finding->item, finding->path) == MODE_BLOCKING;
        VEC_PUSH(reviewer->arena, &run->result->findings, finding);
    }
}

void report_gap(Reviewer *reviewer, const Check *check, ItemResult *result, const Report *report)
{
    FOR_EACH(each, result->findings) {
        if (str_is((*each)->key, report->message) && str_eq((*each)->path, report->path))
            return;
    }
    CheckRun run = {reviewer, check, result};
    CheckContext cx = context_for(&run);
    check_report(&cx, report);
    keep_findings(&run);
}

void report_skipped_file(Reviewer *reviewer, const Check *check, ItemResult *result, Str path)
{
    Str reason = codebase_skip_reason(reviewer->revisions.head, path);
    report_gap(reviewer, check, result,
               &(Report){
                   .message = "file-skipped",
                   .path = path,
                   .args = {{"file", path}, {"reason", reason}},
               });
    Review *review = reviewer->review;
    if (change_file(reviewer->change, path) && item_mode_at(result->item, path) == MODE_BLOCKING
        && review->untrusted_because.len == 0)
        review->untrusted_because = str_format(
            reviewer->arena, "the blocking item %.*s needs %.*s, which was skipped: %.*s",
            STR_ARG(result->item->id), STR_ARG(path), STR_ARG(reason));
}

// A check of some languages has nothing to say about files in others.
static bool changes_code(const Reviewer *reviewer, const Check *check)
{
    FOR_EACH(file, reviewer->change->files) {
        CodeKind kind = path_code_kind(reviewer->rules, file->path);
        bool is_in_reach = !check->languages || check->on_operator || check->on_change
                           || (check->languages & path_language(reviewer->rules, file->path));
        if (is_in_reach && (kind == CODE_PRODUCT || kind == CODE_TEST))
            return true;
    }
    return false;
}

void run_check(Reviewer *reviewer, const Check *check, ItemResult *result)
{
    if ((check->needs_tree || check->on_operator) && snapshot_is_partial(reviewer->change->head)) {
        if (changes_code(reviewer, check))
            report_gap(reviewer, check, result, &(Report){.message = "needs-tree"});
        return;
    }
    CheckRun run = {reviewer, check, result};
    if (judges_files(check))
        run_on_head_files(&run);
    run_beyond_files(&run);
    bool had_findings = run.candidates.count > 0;
    if (had_findings && !check->attributes_itself)
        attribute(&run);
    keep_findings(&run);
    if (had_findings && !any_stands(run.candidates) && result->evidence.count == 0)
        VEC_PUSH(reviewer->arena, &result->evidence, say(reviewer, "evidence.only_old", NULL));
}
