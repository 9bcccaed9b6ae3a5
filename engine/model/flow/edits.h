// The spans of source that mechanical fixes cut or fill.
#pragma once

#include "engine/syntax/node.h"

// Byte offsets; `start == end` is a place to insert at.
typedef struct {
    size_t start;
    size_t end;
} SourceSpan;

// What to cut so that `x.f(...)` becomes `x`: the call, or all of a statement that would be left
// with nothing to do. False if a comment would be lost or the call is spelt `x->f()`.
bool span_dropping_call(SourceSpan *span, const Node *call);

// Where `const ` and `&` go to make a by-value parameter or variable a const reference. False if it
// is not simply a type and a name.
bool places_for_const_reference(size_t *for_const, size_t *for_ampersand, const Node *declared);
