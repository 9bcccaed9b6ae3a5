// The ways in which a test can call an operator.
#pragma once

#include "engine/model/operators/operator.h"
#include "engine/model/tests/test_run.h"

// All are spelling keys.
typedef struct {
    StrVec calls;
    StrVec gradients_of; // for a backward operator: the calls whose gradient runs it
    StrVec entries;      // its own functions, which a test may call directly
    StrVec symbols;      // see symbol_key
    StrVec words;        // all that is worth searching for
} Spellings;

// From the name alone; `op` adds its functions, and may be NULL.
Spellings operator_spellings(Codebase *codebase, Str name, const Operator *op);

bool spellings_match(const Spellings *spellings, const Callee *callee);

// The operators of the back end that one of the calls runs, sorted.
typedef VEC(Callee) CalleeVec;
StrVec operators_called(Codebase *codebase, CalleeVec callees);
