#include "engine/review/run.h"

#include "engine/review/policy.h"
#include "engine/review/reviewer.h"

static const Check *find_check(const Reviewer *reviewer, Str name)
{
    for (const Check *const *check = reviewer->request->checks; *check; check++) {
        if (str_is(name, (*check)->name))
            return *check;
    }
    return NULL;
}

static bool is_named_in(StrVec ids, const Item *item)
{
    FOR_EACH(id, ids) {
        if (str_eq_ignoring_case(*id, item->id) || str_eq_ignoring_case(*id, item->section->id))
            return true;
    }
    return false;
}

static bool check_ids(const Reviewer *reviewer, StrVec ids, Error *error)
{
    FOR_EACH(id, ids) {
        bool is_known = false;
        FOR_EACH(item, reviewer->rules->items)
            is_known |= item->mode != MODE_UNLISTED && is_named_in((StrVec){id, 1}, item);
        if (!is_known)
            return error_set(error,
                             "`%.*s` is no item or section of the profile %.*s; `prcheck explain` "
                             "lists them",
                             STR_ARG(*id), STR_ARG(reviewer->rules->profile));
    }
    return true;
}

// The item as this review runs it, or NULL if it is not part of the review.
static const Item *item_to_run(Reviewer *reviewer, const Item *item)
{
    const ReviewRequest *request = reviewer->request;
    if (str_eq(item->id, setting_text(reviewer->rules->settings, "configuration_item"))) {
        if (request->is_audit || !changed_configuration(reviewer->change))
            return NULL;
        Item *blocking = NEW(reviewer->arena, Item);
        *blocking = *item;
        blocking->mode = MODE_BLOCKING;
        return blocking;
    }
    if (item->mode == MODE_UNLISTED)
        return NULL;
    if ((request->only.count && !is_named_in(request->only, item))
        || is_named_in(request->skip, item)) {
        VEC_PUSH(reviewer->arena, &reviewer->left_out, item->id);
        return NULL;
    }
    return item;
}

// An item that is off may still be on for some of the changed paths.
static bool is_on(const Reviewer *reviewer, const Item *item)
{
    if (item->mode != MODE_OFF)
        return true;
    FOR_EACH(file, reviewer->change->files) {
        if (item_mode_at(item, file->path) > MODE_OFF)
            return true;
    }
    return false;
}

static bool run_items(Reviewer *reviewer, Error *error)
{
    FOR_EACH(listed, reviewer->rules->items) {
        const Item *item = item_to_run(reviewer, listed);
        if (!item)
            continue;
        ItemResult result = {.item = item, .is_blocking = item->mode == MODE_BLOCKING};
        for (size_t i = 0; is_on(reviewer, item) && i < item->checks.count; i++) {
            const Check *check = find_check(reviewer, item->checks.items[i]);
            if (!check)
                return error_set(error, "item %.*s names the check `%.*s`, which does not exist",
                                 STR_ARG(item->id), STR_ARG(item->checks.items[i]));
            run_check(reviewer, check, &result);
        }
        VEC_PUSH(reviewer->arena, &reviewer->review->items, result);
    }
    return true;
}

// A model is built once and shared, so any item that follows code across files may have needed a
// file that was skipped. A changed one might even have made the item apply.
static void report_gaps_in_models(Reviewer *reviewer, ItemResult *result)
{
    bool applies = result->findings.count || result->evidence.count;
    FOR_EACH(name, result->item->checks) {
        const Check *check = find_check(reviewer, *name);
        if (!check || !(check->on_operator || check->needs_tree))
            continue;
        FOR_EACH(file, reviewer->review->skipped) {
            CodeKind kind = path_code_kind(reviewer->rules, file->path);
            bool is_code = kind == CODE_PRODUCT || kind == CODE_TEST;
            if (is_code && (applies || change_file(reviewer->change, file->path)))
                report_skipped_file(reviewer, check, result, file->path);
        }
    }
}

static int compare_skipped(const void *a, const void *b)
{
    return str_compare(((const SkippedFile *)a)->path, ((const SkippedFile *)b)->path);
}

static void report_skipped_files(Reviewer *reviewer)
{
    Review *review = reviewer->review;
    SkippedFileVec skipped = codebase_skipped(reviewer->revisions.head);
    FOR_EACH(file, skipped)
        VEC_PUSH(reviewer->arena, &review->skipped, *file);
    VEC_SORT(&review->skipped, compare_skipped);
    FOR_EACH(result, review->items) {
        if (is_on(reviewer, result->item))
            report_gaps_in_models(reviewer, result);
    }
}

static void open_revisions(Reviewer *reviewer, ParseCache *cache)
{
    const Change *change = reviewer->change;
    Arena *arena = reviewer->arena;
    Snapshot *base = change->base ? change->base : snapshot_overlay(arena, NULL);
    reviewer->revisions = (Revisions){
        .change = change,
        .base = codebase_new(arena, reviewer->rules, base, cache),
        .head = codebase_new(arena, reviewer->rules, change->head, cache),
    };
    if (reviewer->request->aten) {
        codebase_set_aten(reviewer->revisions.base, reviewer->request->aten);
        codebase_set_aten(reviewer->revisions.head, reviewer->request->aten);
    }
    revisions_prefetch(&reviewer->revisions);
}

Review *review_run(Arena *arena, const ReviewRequest *request, Error *error)
{
    Review *review = NEW(arena, Review);
    *review = (Review){.rules = request->rules, .change = request->change};
    Reviewer reviewer = {
        .arena = arena,
        .scratch = arena_child(arena),
        .request = request,
        .rules = request->rules,
        .change = request->change,
        .approvals = request->approvals ? request->approvals : NEW(arena, Approvals),
        .review = review,
    };
    if (!check_ids(&reviewer, request->only, error) || !check_ids(&reviewer, request->skip, error))
        return NULL;
    ParseCache *cache = parse_cache_new(arena);
    parse_cache_set_threads(cache, request->threads);
    open_revisions(&reviewer, cache);

    const OperatorChanges *changes = snapshot_is_partial(request->change->head)
                                         ? NEW(arena, OperatorChanges)
                                         : operator_changes(&reviewer.revisions);
    if (!run_items(&reviewer, error))
        return NULL;
    report_skipped_files(&reviewer);
    apply_waivers(&reviewer);
    settle_items(&reviewer);
    decide_verdict(&reviewer);
    gather_actions(&reviewer);
    write_summary(&reviewer, changes);
    assess_risk(&reviewer, changes);
    list_limitations(&reviewer, changes);
    if (request->is_audit)
        tabulate_operators(&reviewer, changes);
    Str problem = snapshot_problem(request->change->head);
    if (problem.len)
        review->untrusted_because = problem;
    review->parsed = parse_cache_totals(cache);
    return review;
}
