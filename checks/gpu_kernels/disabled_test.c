// A test that ran before the change must still run.
#include "engine/check.h"
#include "engine/model/hygiene/disabled_tests.h"

static const char *message_for(const Disabling *disabling)
{
    if (disabling->kind == HURDLE_RENAME)
        return "renamed";
    if (disabling->kind == HURDLE_FENCE)
        return disabling->test_count > 1 ? "fenced-several" : "fenced";
    return disabling->test_count > 1 ? "skipped-several" : "skipped";
}

static void on_file(CheckContext *cx)
{
    const Tree *base =
        cx->file->old_path.len ? codebase_tree(cx->revisions->base, cx->file->old_path) : NULL;
    if (!base || base->language != cx->tree->language)
        return;
    TestComparison comparison = {cx->settings, base, cx->tree,
                                 snapshot_is_partial(cx->codebase->snapshot)};
    size_t test_count = 0;
    DisablingVec found = newly_disabled_tests(&test_count, cx->scratch, &comparison);
    FOR_EACH(disabling, found) {
        check_report(
            cx, &(Report){.message = message_for(disabling),
                          .line = disabling->line,
                          .identity = disabling->test,
                          .args = {{"test", disabling->test},
                                   {"by", disabling->text},
                                   {"count", check_number(cx, (double)disabling->test_count)}}});
    }
    if (found.count == 0 && test_count > 0)
        check_evidence(cx, "still-run", TEXT_ARGS({"file", cx->path}));
}

const Check check_disabled_test = {
    .name = "disabled_test",
    .languages = LANG_CPP | LANG_PYTHON,
    .on_file = on_file,
    .attributes_itself = true,
};
