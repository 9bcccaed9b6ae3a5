// Finds and evaluates the tests that a change can affect, in the base and in the head.
#pragma once

#include "engine/model/tests/test_run.h"

typedef struct {
    bool is_found;
    TestRunVec base;
    TestRunVec head;
    Obstacle obstacle;
    Map counterparts; // by run: the run of the test with the same file, class and name
} ChangedTests;

const ChangedTests *changed_tests(const Revisions *revisions);
