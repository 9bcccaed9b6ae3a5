// The parameter rows of a test, and the fixtures that fill in its other arguments.
#pragma once

#include "engine/model/tests/evaluator/evaluator.h"

// One `parametrize`, `dtypes` or parametrised fixture.
typedef struct {
    StrVec names;
    ValueVec rows;       // each is a list with one value for each name
    StrVec for_fixtures; // the names whose values go to the fixture of that name
} Axis;

typedef VEC(Scope *) ScopeVec;

// All that is known of a test before its rows run.
typedef struct {
    Value *function;
    Value *class;           // or NULL
    ScopeVec fixture_homes; // the module, then each conftest from the nearest
    VEC(Axis) axes;
    StrVec automatic_fixtures;
    Value *tolerances; // by dtype, for comparisons that are given none; or NULL
    Str device;        // that a device-generic class is instantiated for, or empty
    bool is_skipped;
    bool is_opinfo_driven;
} TestPlan;

struct Row {
    const TestPlan *plan;
    Value *self;
    Map values;   // by name: parameters, and fixtures once they have run
    Map requests; // by a fixture's name: its parameter
    ValueVec fixture_results;
};

typedef VEC(TestPlan) TestPlanVec;

// None if the test does not exist when the module runs; several for a statement that makes tests.
TestPlanVec plan_tests(Evaluator *ev, TestCase test);

// For `setattr(class, name, function)`, and with None for `globals()[name] = function`.
void note_attached_test(Evaluator *ev, Value *class, const Value *name, Value *function);

size_t plan_row_count(const TestPlan *plan);

// Keeps of each axis the rows that name one of `keys`, if only some do. True if any were dropped.
bool narrow_plan(Evaluator *ev, TestPlan *plan, StrVec keys);

// The parameter or fixture of that name in the current row.
Value *row_value(Evaluator *ev, Str name, const Node *node);

// Calls a test or fixture with the values that its parameters name.
Value *call_with_fixtures(Evaluator *ev, Value *callee, Value *request);

// Names given in one string or as a list.
StrVec names_in(Evaluator *ev, const Value *value);

// For plan_tests: the fixture of that name, or NULL; and the mark that makes it one.
Value *find_fixture(Evaluator *ev, const TestPlan *plan, Str name);
const Value *find_mark(Evaluator *ev, const Value *function, LibraryRole role);

// The definition whose parameters the test runner sees.
const Node *visible_definition(const Value *function);
