// The functions, lambdas and aliases through which a walk reaches its goal.
#pragma once

#include "engine/model/operators/python_walk.h"

typedef struct {
    Site site; // a function, or the value of an assignment
    bool is_called;
    bool is_lent;
} Helper;

// Fills the walk's maps of helpers, and adds the files that use them.
void find_helpers(Walk *walk);

// These give NULL if there is none.
Helper *helper_named(const Walk *walk, Site name);
Helper *helper_called(const Walk *walk, Site call_or_decorator);
Helper *helper_defined_by(const Walk *walk, const Node *function_or_value);

bool leads_to_goal(const Walk *walk, Site code);
