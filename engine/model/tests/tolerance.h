// Holds the tolerances of a comparison against the baselines of its dtype.
#pragma once

#include "engine/model/tests/test_run.h"

typedef enum {
    TOLERANCES_NONE,
    TOLERANCES_ONE, // where the comparing function needs both
    TOLERANCES_GIVEN,
    TOLERANCES_HIDDEN,
} ToleranceUse;

// From the best to the worst.
typedef enum {
    WIDTH_NOT_JUDGED,
    WIDTH_WITHIN,
    WIDTH_UNKNOWN,
    WIDTH_ON_INTEGERS,
    WIDTH_WIDER,
    WIDTH_MISSING,
    WIDTH_ONLY_ONE,
    WIDTH_ABSURD,
    WIDTH_COUNT,
} Width;

typedef struct {
    Width width;
    const Tolerance *culprit; // the one that is too wide, if any
    ObstacleKind obstacle;    // for WIDTH_UNKNOWN
} WidthVerdict;

ToleranceUse tolerance_use(const Comparison *comparison);
WidthVerdict judge_width(const Rules *rules, const Comparison *comparison);

// `rtol=1e-5, atol=1e-5`
Str tolerances_text(Arena *arena, const Comparison *comparison);
Str baseline_text(Arena *arena, const Rules *rules, Dtype dtype);

// The same for all findings, of any item, that one edit of this comparison clears.
Str comparison_cause(Arena *arena, const Comparison *comparison);

bool has_baseline(const Rules *rules, Dtype dtype);
