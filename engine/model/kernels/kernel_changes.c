#include "engine/model/kernels/kernel_changes.h"

typedef struct {
    bool is_known;
    KernelVec kernels;
} Touched;

static void *new_touched(Codebase *codebase)
{
    return NEW(codebase->arena, Touched);
}

static KernelVec touched_in(const Revisions *revisions, Codebase *side)
{
    Touched *touched = codebase_model(side, new_touched);
    if (touched->is_known || !kernels_are_configured(side->rules))
        return touched->kernels;
    StrVec paths = {0};
    FOR_EACH(file, revisions->change->files) {
        Str path = side == revisions->head ? file->path : file->old_path;
        if (path.len)
            VEC_PUSH(side->arena, &paths, path);
    }
    *touched = (Touched){true, kernels_affected_by(side, paths)};
    return touched->kernels;
}

KernelVec kernel_changes_touched(const Revisions *revisions)
{
    return touched_in(revisions, revisions->head);
}

GpuAdditionVec kernel_changes_on_gpu(Arena *arena, const Revisions *revisions)
{
    const Rules *rules = revisions->head->rules;
    Manifest old = {0};
    Manifest new = {0};
    manifest_add_kernels(&new, arena, rules, touched_in(revisions, revisions->head));
    if (new.kernels.entries.count)
        manifest_add_kernels(&old, arena, rules, touched_in(revisions, revisions->base));
    GpuAdditionVec suspects = manifest_gpu_additions(arena, rules, &old, &new);
    if (suspects.count == 0)
        return suspects;
    StrVec names = {0};
    FOR_EACH(suspect, suspects)
        VEC_PUSH(arena, &names, suspect->name);
    manifest_add_kernels(&old, arena, rules, kernels_named(revisions->base, names));
    return manifest_gpu_additions(arena, rules, &old, &new);
}

// The first kernel of each name that `known` lacks.
static KernelVec without_names_of(Arena *arena, KernelVec kernels, KernelVec known)
{
    Map seen = {0};
    FOR_EACH(kernel, known)
        map_put(arena, &seen, kernel->name, kernel);
    KernelVec rest = {0};
    FOR_EACH(kernel, kernels) {
        if (!map_has(&seen, kernel->name))
            VEC_PUSH(arena, &rest, *kernel);
        map_put(arena, &seen, kernel->name, kernel);
    }
    return rest;
}

KernelVec kernel_changes_added_names(Arena *arena, const Revisions *revisions)
{
    KernelVec touched = touched_in(revisions, revisions->head);
    if (touched.count == 0)
        return touched;
    return without_names_of(arena, touched, touched_in(revisions, revisions->base));
}

KernelVec kernel_changes_new_names(Arena *arena, const Revisions *revisions, KernelVec added)
{
    if (added.count == 0)
        return added;
    StrVec names = {0};
    FOR_EACH(kernel, added)
        VEC_PUSH(arena, &names, kernel->name);
    return without_names_of(arena, added, kernels_named(revisions->base, names));
}

static bool holds(KernelVec kernels, Str name)
{
    FOR_EACH(kernel, kernels) {
        if (str_eq(kernel->name, name))
            return true;
    }
    return false;
}

bool kernel_is_registered(const Revisions *revisions, Str name)
{
    return holds(touched_in(revisions, revisions->head), name)
           || holds(kernels_all(revisions->head), name);
}
