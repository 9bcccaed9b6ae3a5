// What a change does to the registered kernels. The changed files are compared first; the rest of
// the base is searched only if something looks new, to tell it from what merely moved.
#pragma once

#include "engine/model/kernels/manifest.h"

// The head's registrations in the changed files.
KernelVec kernel_changes_touched(const Revisions *revisions);

GpuAdditionVec kernel_changes_on_gpu(Arena *arena, const Revisions *revisions);

// The first registration of each name that the changed files did not register before.
KernelVec kernel_changes_added_names(Arena *arena, const Revisions *revisions);

// Those of them whose name is nowhere else in the base either. This is the slow step.
KernelVec kernel_changes_new_names(Arena *arena, const Revisions *revisions, KernelVec added);

// Whether the head registers a kernel of this name anywhere.
bool kernel_is_registered(const Revisions *revisions, Str name);
