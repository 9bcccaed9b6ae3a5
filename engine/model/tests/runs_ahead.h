// Evaluates tests on all cores, ahead of the calls that ask for them one by one.
#pragma once

#include "engine/model/tests/test_run.h"

typedef struct {
    TestCase test;
    bool is_glance;
} WantedRun;

typedef VEC(WantedRun) WantedRunVec;

// Changes no answer of test_run or test_glance, and records nothing as skipped.
void test_runs_ahead(Codebase *codebase, WantedRunVec wanted);
