// What stands in for a function from outside the tree.
#pragma once

#include "engine/model/tests/evaluator/evaluator.h"

typedef Value *Handler(Evaluator *ev, Value *callee, const Arguments *arguments);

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
