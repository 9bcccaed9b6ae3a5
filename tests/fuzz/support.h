// Reviews in memory, for the fuzz targets. They run from the root of the checkout.
#pragma once

#include "engine/review/run.h"
#include "tests/fuzz/target.h"

// A file's bytes, kept for the life of the process. Ends the process if it cannot be read.
Str fuzz_file(const char *path);

// A built-in profile, loaded once; NULL if there is none of that name.
const Rules *fuzz_profile(Str name);

// testdata/cases/base.
Snapshot *fuzz_sample_tree(Arena *arena);

ChangeLimits fuzz_limits(const Rules *rules);

// Runs every check, and writes a report.
void fuzz_review(Arena *arena, const Rules *rules, const Change *change,
                 const Approvals *approvals);

// Reviews a text in the format of the fixtures. What stands before its first section is a new file
// at `loose_path`, so plain source is input too. NULL rules are those that the text names.
void fuzz_review_fixture(Arena *arena, Str text, Str loose_path, const Rules *rules,
                         const Approvals *approvals);
