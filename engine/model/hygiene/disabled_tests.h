// The tests that a change keeps from running: fenced by #if, renamed or skipped.
#pragma once

#include "engine/model/codebase.h"

typedef enum {
    HURDLE_FENCE, // an #if, or a Python `if` around the definition
    HURDLE_SKIP,
    HURDLE_RENAME,
} HurdleKind;

// One new reason why tests do not run.
typedef struct {
    HurdleKind kind;
    uint32_t line; // in the head
    Str text;      // the directive, the skip or the new name
    Str test;      // the first test that it stops
    size_t test_count;
} Disabling;

typedef VEC(Disabling) DisablingVec;

typedef struct {
    const Yaml *settings; // of the item that asks
    const Tree *base;
    const Tree *head;
    bool is_partial; // the trees hold only the lines of a patch
} TestComparison;

// `*test_count` is the number of tests in the base.
DisablingVec newly_disabled_tests(size_t *test_count, Arena *arena,
                                  const TestComparison *comparison);
