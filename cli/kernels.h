// What the `kernels` commands share: the tree to read, and the ways to print rows.
#pragma once

#include "cli/workspace.h"
#include "engine/base/buf.h"
#include "engine/model/kernels/kernels.h"
#include "report/json_text.h"

// --rev, --backend and --no-grad.
extern const Option kernel_selection_options[];

// The rules of `tree`, which may be NULL, unless the options name others.
const Rules *kernels_load_rules(Invocation *invocation, Snapshot *tree);

Codebase *kernels_codebase(Invocation *invocation, const Rules *rules, Snapshot *tree);

// The tree that -C and --rev choose, under its own rules.
Codebase *kernels_open(Invocation *invocation);

// Fails unless the rules describe registration macros.
bool kernels_require_forms(Invocation *invocation, const Rules *rules);

// Fails if a file could not be read, since the inventory would then have a hole.
bool kernels_require_whole(Invocation *invocation, Codebase *codebase);

// Whether --no-grad keeps this name.
bool kernels_keep_name(const Invocation *invocation, const Rules *rules, Str name);

// Those that --backend and --no-grad keep, sorted by name, back end and place.
KernelVec kernels_select(Invocation *invocation, const Rules *rules, KernelVec kernels);

// The value of --format, which must be one of the comma-separated `known`; the first by default.
bool kernels_format(Str *format, Invocation *invocation, Str known);

// Rows of equal length; the first holds the headings.
typedef VEC(StrVec) Rows;
void rows_add(Arena *arena, Rows *rows, const Str *cells, size_t count);
void rows_write(Buf *out, Rows rows, bool as_tsv);

const char *json_key(Arena *arena, Str name);
json_t *kernel_json(Arena *arena, const Kernel *kernel);

// To -o or stdout.
ExitCode kernels_finish(Invocation *invocation, const Buf *out);
