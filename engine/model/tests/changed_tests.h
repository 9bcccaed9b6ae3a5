// What a change does to the tests: the comparisons that it adds or edits, and the tests it ends.
#pragma once

#include "engine/model/tests/spelling.h"

typedef struct {
    const TestRun *run;
    const Comparison *comparison;
    bool kept_tolerances; // it was edited, but had these tolerances in the base too
} NewComparison;

typedef VEC(NewComparison) NewComparisonVec;

typedef struct {
    Site site;
    CalleeVec through; // the forward calls
} BackwardPass;

typedef VEC(BackwardPass) BackwardPassVec;

// Both sides are run and compared, so a test that is only moved or renamed adds none, while an
// edit to a shared table or helper adds those whose tolerances it changes.
NewComparisonVec new_comparisons(const Revisions *revisions);

// The backward passes on the device that tests did not have in the base.
BackwardPassVec new_backward_passes(const Revisions *revisions);

// Why a changed test may hold comparisons that were not seen, if it may.
Obstacle changed_tests_obstacle(const Revisions *revisions);

typedef struct {
    CalleeVec lost; // the base compared their results in a test that is deleted or disabled
    CalleeVec gained;
} ComparedCalls;

ComparedCalls compared_calls_changed(const Revisions *revisions);

// Whether the change touches one of its lines in the head. False for a site with no node.
bool site_is_changed(const Change *change, Site site);
