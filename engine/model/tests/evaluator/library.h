// What stands in for a function from outside the tree.
#pragma once

#include "engine/model/tests/evaluator/evaluator.h"

typedef Value *Handler(Evaluator *ev, Value *callee, const Arguments *arguments);

// library.c

Handler remember_call;
bool is_decoration(const Arguments *arguments); // it is given one function or class

// tensor_calls.c

Handler tensor_function;
Handler host_function;

// fixtures.c

Handler option_default;

// layers.c

Handler same_object;
Handler register_member;
Handler apply_forward;

// iteration.c

Handler make_product;
Handler make_chain;
Handler make_combinations;
Handler make_default_dict;
Handler reduce;
Handler map_leaves;
