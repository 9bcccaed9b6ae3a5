// A new or rewritten device kernel must use the vector units where its dtypes and access allow.
#include "engine/check.h"
#include "engine/model/vectors/hidden_paths.h"
#include "engine/model/vectors/vector_level.h"

// NULL if the kernel is as fast as it is asked to be.
static const char *shortfall(CheckContext *cx, const Vectorization *found, KernelAge age,
                             const Node *hidden_path)
{
    if (found->level == LEVEL_VECTOR_ENTRY) {
        DtypeSet served =
            dtypes_from_texts(cx->rules, setting_texts(cx->settings, "widest_dtypes"));
        return (found->dtypes & served) ? "lacks-widest" : NULL;
    }
    if (found->level != LEVEL_SCALAR)
        return NULL;
    if (found->scalar_only.len)
        return "no-vector-form";
    if (age == KERNEL_EDITED)
        return "old-scalar";
    if (found->dtypes == 0)
        return "unknown-dtypes";
    if (!found->is_launched)
        return "scalar-helper";
    if (hidden_path)
        return "hidden-path";
    return node_is_loop(found->place.node) ? "scalar-loop" : "scalar-entry";
}

// A helper in a header is judged with the kernel that launches it, if the change has one.
static bool is_judged_elsewhere(CheckContext *cx, const DeviceKernel *kernel)
{
    FOR_EACH(file, cx->revisions->change->files) {
        if (file == cx->file || !check_judges(cx, file->path))
            continue;
        DeviceKernelVec others = file_kernels(cx->codebase, file->path);
        FOR_EACH(other, others) {
            FOR_EACH(part, other->parts) {
                if (part->node == kernel->entry.node)
                    return true;
            }
        }
    }
    return false;
}

static void judge_kernel(CheckContext *cx, const DeviceKernel *kernel)
{
    Vectorization found = kernel_vectorization(cx->scratch, cx->codebase, kernel);
    if (found.level <= LEVEL_NO_VECTOR_PATH)
        return;
    KernelAge age =
        kernel_age(cx->scratch, cx->revisions, kernel, setting(cx->item->entry, "paths"),
                   setting_number(cx->settings, "rewritten_share"));
    if (age == KERNEL_UNCHANGED)
        return;
    const Node *hidden_path =
        found.level == LEVEL_SCALAR ? kernel_hidden_path(cx->scratch, kernel) : NULL;
    const char *message = shortfall(cx, &found, age, hidden_path);
    Str place = check_place(cx, found.place.path, node_line(found.place.node));
    if (!message) {
        check_evidence(cx, "vectorized", TEXT_ARGS({"kernel", kernel->name}, {"place", place}));
        return;
    }
    if (!found.is_launched && found.level == LEVEL_SCALAR && is_judged_elsewhere(cx, kernel))
        return;
    check_report(
        cx, &(Report){
                .message = message,
                .at = str_eq(found.place.path, cx->path) ? found.place.node : kernel->entry.node,
                .identity = kernel->name,
                .args = {{"kernel", kernel->name},
                         {"entry", call_name(found.place.node)},
                         {"place", place},
                         {"dtypes", dtypes_text(cx->scratch, found.dtypes)},
                         {"code", node_excerpt(cx->scratch, hidden_path)},
                         {"math", found.scalar_only}},
            });
}

static void on_file(CheckContext *cx)
{
    DeviceKernelVec kernels = file_kernels(cx->codebase, cx->path);
    FOR_EACH(kernel, kernels)
        judge_kernel(cx, kernel);
}

const Check check_vectorization = {
    .name = "vectorization",
    .languages = LANG_CPP,
    .on_file = on_file,
    .attributes_itself = true,
    .names_own_evidence = true,
    .needs_tree = true,
};
