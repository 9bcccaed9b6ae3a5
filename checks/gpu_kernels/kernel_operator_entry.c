// A new kernel has an operator entry, and a new entry names things that exist.
#include "engine/check.h"
#include "engine/model/kernels/entries.h"
#include "engine/model/kernels/kernel_changes.h"

// `sources` is the setting that says where `name` was looked for.
static void report_missing(CheckContext *cx, Report report, Str name, const char *sources)
{
    Str skipped = kernels_skipped_file(cx->codebase, sources);
    report.identity = name;
    if (skipped.len)
        report = (Report){"not-searched", .path = report.path, .line = report.line,
                          .args = {{"name", name}, {"file", skipped}}, .identity = name};
    check_report(cx, &report);
}

static KernelVec added_without_entry(CheckContext *cx)
{
    KernelVec without_entry = {0};
    KernelVec added = kernel_changes_added_names(cx->scratch, cx->revisions);
    FOR_EACH(kernel, added) {
        if (kernel->is_legacy || !check_judges(cx, kernel->path)
            || setting_lists(cx->settings, "without_entry", kernel->name))
            continue;
        const OperatorEntry *entry = operator_entry_of_kernel(cx->codebase, kernel->name);
        if (!entry)
            entry = operator_entry_without_kernel(cx->codebase, kernel->name);
        if (entry)
            check_evidence(cx, "has-entry",
                           TEXT_ARGS({"entry", entry->name}, {"kernel", kernel->name}));
        else
            VEC_PUSH(cx->scratch, &without_entry, *kernel);
    }
    return without_entry;
}

static void judge_kernels(CheckContext *cx)
{
    KernelVec kernels =
        kernel_changes_new_names(cx->scratch, cx->revisions, added_without_entry(cx));
    FOR_EACH(kernel, kernels)
        report_missing(cx,
                       (Report){"no-entry", .path = kernel->path, .line = kernel->line,
                                .args = {{"kernel", kernel->name}}},
                       kernel->name, "kernels.operator_files");
}

static void judge_named_kernel(CheckContext *cx, const OperatorEntry *entry, Str name)
{
    if (kernel_is_registered(cx->revisions, name))
        check_evidence(cx, "exists", TEXT_ARGS({"entry", entry->name}, {"name", name}));
    else
        report_missing(cx,
                       (Report){"no-kernel", .path = entry->path, .line = entry->kernel_line,
                                .args = {{"entry", entry->name}, {"kernel", name}}},
                       name, "kernels.sources");
}

static void judge_infer_meta(CheckContext *cx, const OperatorEntry *entry)
{
    Str name = entry->infer_meta;
    if (infer_meta_exists(cx->codebase, name))
        check_evidence(cx, "exists", TEXT_ARGS({"entry", entry->name}, {"name", name}));
    else
        report_missing(cx,
                       (Report){"no-infer-meta", .path = entry->path,
                                .line = entry->infer_meta_line,
                                .args = {{"entry", entry->name}, {"function", name}}},
                       name, "kernels.infer_meta_sources");
}

static void on_change(CheckContext *cx)
{
    judge_kernels(cx);
    OperatorEntryVec entries = operator_entries_added(cx->scratch, cx->revisions);
    FOR_EACH(entry, entries) {
        if (!check_judges(cx, entry->path))
            continue;
        FOR_EACH(kernel, entry->kernels)
            judge_named_kernel(cx, entry, *kernel);
        if (entry->infer_meta.len)
            judge_infer_meta(cx, entry);
    }
}

const Check check_kernel_operator_entry = {
    .name = "kernel_operator_entry",
    .on_change = on_change,
    .attributes_itself = true,
    .names_own_evidence = true,
    .needs_tree = true,
};
