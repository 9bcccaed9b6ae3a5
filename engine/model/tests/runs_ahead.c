#include "engine/model/tests/runs_ahead.h"

#include <stdatomic.h>

#include "engine/base/parallel.h"
#include "engine/model/operators/registry.h"

enum {
    // Each worker builds the evaluator's tables anew, which only so many tests repay.
    TESTS_PER_WORKER = 12,
    MOST_WORKERS = 8,
};

typedef struct {
    const Codebase *original;
    WantedRunVec wanted;
    const TestRun **runs; // NULL for those left to the original
    atomic_size_t next;
    Codebase *twins[MOST_WORKERS];
} Batch;

static bool has_new_gap(const Codebase *twin, const Codebase *original)
{
    SkippedFileVec skipped = codebase_skipped(twin);
    FOR_EACH(file, skipped) {
        if (codebase_skip_reason(original, file->path).len == 0)
            return true;
    }
    return false;
}

// A test that meets an unusable file is left to the original, which records such files in order.
static void work(void *context, size_t worker)
{
    Batch *batch = context;
    Codebase *twin = batch->twins[worker];
    for (size_t i = batch->next++; i < batch->wanted.count; i = batch->next++) {
        WantedRun wanted = batch->wanted.items[i];
        const TestRun *run =
            wanted.is_glance ? test_glance(twin, wanted.test) : test_run(twin, wanted.test);
        if (has_new_gap(twin, batch->original))
            return;
        batch->runs[i] = run;
    }
}

static Codebase *twin_for_tests(Codebase *codebase)
{
    Codebase *twin = codebase_twin(codebase);
    const Aten *aten = codebase_aten(codebase);
    if (!aten_is_embedded(aten))
        codebase_set_aten(twin, aten_from_table(twin->arena, aten_table(aten)));
    return twin;
}

void test_runs_ahead(Codebase *codebase, WantedRunVec wanted)
{
    size_t workers =
        parallel_thread_count(wanted.count, TESTS_PER_WORKER, codebase_threads(codebase));
    if (workers < 2)
        return;
    if (workers > MOST_WORKERS)
        workers = MOST_WORKERS;
    Batch batch = {codebase, wanted, NEW_ARRAY(codebase->arena, const TestRun *, wanted.count)};
    for (size_t i = 0; i < workers; i++)
        batch.twins[i] = twin_for_tests(codebase);
    parallel_for_each(workers, 1, workers, work, &batch);
    for (size_t i = 0; i < wanted.count; i++) {
        if (batch.runs[i])
            test_run_adopt(codebase, batch.runs[i], wanted.items[i].is_glance);
    }
}
