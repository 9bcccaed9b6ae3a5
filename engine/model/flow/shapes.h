// Small questions about expressions and variables that the flow analyses share.
#pragma once

#include "engine/model/codebase.h"

bool node_is_python(const Node *node);

// Whether a list under the `flow` settings holds the name, qualified or not.
bool flow_lists(const Codebase *codebase, const char *list, Str name);

// The name of what a call calls, through a Python import or a C++ namespace alias.
Str call_full_name(Codebase *codebase, const Node *call);

// Whether such a list holds that name.
bool calls_listed(Codebase *codebase, const Node *call, const char *list);

// The call that has `object` as its receiver; the call that has `value` as an argument, by position
// or keyword. NULL if there is none.
const Node *method_call_on(const Node *object);
const Node *call_taking(const Node *value);
size_t argument_position(const Node *argument);

// `x` in `std::move(x)`; NULL for anything else, the three-argument algorithm included.
const Node *moved_operand(const Node *call);

const Node *without_casts(const Node *expression);

// The outermost expression that has the same value: past casts and out of the arms of `?:`.
const Node *outermost_same_value(const Node *expression);

// The name or `this` at which a chain of members, indexes and dereferences starts; else NULL.
const Node *place_root(const Node *place);

bool same_tokens(const Node *a, const Node *b);
bool node_is_null(const Node *expression);

// The function or lambda in which a variable or parameter lives and dies; NULL for a static, a
// member or a global.
const Node *var_owner(const Var *var);

// The lambda or nested function that `mention` is in, if its variable lives outside that; with
// several, the outermost.
const Node *closure_around(const Node *mention);

typedef enum {
    RUNS_LATER, // or it is not known when
    RUNS_ONCE,
    RUNS_REPEATEDLY,
} LambdaTiming;

LambdaTiming lambda_timing(Codebase *codebase, const Node *lambda);

// Whether any mention of the variable passes the test. The answer is kept for each pair.
typedef bool (*MentionTest)(Codebase *codebase, const Node *mention);
bool any_mention(Codebase *codebase, const Var *var, MentionTest test);
