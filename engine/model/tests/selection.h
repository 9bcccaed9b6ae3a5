// Finds the tests that can be affected by some words or lines, through helpers and fixtures.
#pragma once

#include "engine/model/tests/outline.h"

typedef struct {
    TestCaseVec tests; // the nearest first
    Obstacle obstacle; // why there may be more
} Selection;

// The Python files that the rules count as test code, sorted.
StrVec test_sources(Codebase *codebase);

// A C++ test file that holds the name, or empty.
Str foreign_test_naming(Codebase *codebase, Str name);

// Tests that mention any of the keys, or use something that does. Only files that hold one of
// the words, or a name that leads to one, are parsed.
Selection select_by_words(Codebase *codebase, StrVec keys);

// The same within one file, for keys that a search cannot narrow down.
Selection select_in_file(Codebase *codebase, Str path, StrVec keys);

// Tests on one side of a change that hold a changed line, or use something that does.
Selection select_by_change(Codebase *codebase, const Change *change, bool is_head);
