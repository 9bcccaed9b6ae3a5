// The mechanical fixes that several performance checks offer.
#pragma once

#include "engine/check.h"
#include "engine/model/flow/edits.h"
#include "engine/syntax/type.h"

// Adds the edit that turns `x.f()` into `x`, if it is safe.
static inline bool fix_drop_call(CheckContext *cx, TextEditVec *fix, const Node *call)
{
    SourceSpan span;
    if (!span_dropping_call(&span, call))
        return false;
    VEC_PUSH(cx->scratch, fix, (TextEdit){span.start, span.end, S("")});
    return true;
}

// Adds the edits that turn `T x` into `const T& x`, if it is safe.
static inline bool fix_const_reference(CheckContext *cx, TextEditVec *fix, const Node *declared)
{
    size_t for_const = 0;
    size_t for_ampersand = 0;
    if (!places_for_const_reference(&for_const, &for_ampersand, declared))
        return false;
    if (!(type_resolve(node_child(declared, ROLE_TYPE)).flags & FLAG_CONST))
        VEC_PUSH(cx->scratch, fix, (TextEdit){for_const, for_const, S("const ")});
    VEC_PUSH(cx->scratch, fix, (TextEdit){for_ampersand, for_ampersand, S("&")});
    return true;
}
