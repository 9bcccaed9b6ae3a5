// What stands in for a built-in function.
#pragma once

#include "engine/model/tests/evaluator/evaluator.h"

typedef Value *Builtin(Evaluator *ev, const Arguments *arguments);

// builtins.c

Builtin first_of; // None if there is none
Builtin unknown_result;
Builtin unknown_number;

// numbers.c

Builtin builtin_max;
Builtin builtin_min;
Builtin builtin_sum;
Builtin builtin_abs;
Builtin builtin_pow;
Builtin builtin_float;
Builtin builtin_int;
Builtin builtin_round;
Builtin builtin_ceil;
Builtin builtin_floor;
Builtin builtin_cdiv;
