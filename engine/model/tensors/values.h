// Which expressions are tensors, and which share a tensor's memory.
#pragma once

#include "engine/model/flow/spread.h"

// True only with evidence: a declared type, a library call, or members that only tensors have.
bool expression_is_tensor(Codebase *codebase, const Node *expression);

// Whether a call makes a new tensor from sizes or constants.
bool call_allocates_tensor(Codebase *codebase, const Node *call);

// Whether a call gives only a fact about its operand, such as its size or type.
bool call_describes(Codebase *codebase, const Node *call);

// Whether a Python annotation, which may be NULL, has a tensor type anywhere in it.
bool annotation_names_tensor(Codebase *codebase, const Node *annotation);

// The tensor that a method or function works on: the receiver, or for `torch.f(x)` and `at::f(x)`
// the first argument.
const Node *call_subject(Codebase *codebase, const Node *call);

// Whether only the shape, type or device of this value is looked at: `x.shape`, `empty_like(x)`.
bool is_only_described(Codebase *codebase, const Node *value);

// A carrier for views, and for tuples and lists that hold the tensor.
const Node *carry_alias(Spread *spread, const Node *value);
