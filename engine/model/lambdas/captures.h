// What a C++ lambda captures, by name or by use, and what that costs.
#pragma once

#include "engine/model/cpp/value_type.h"

typedef struct {
    Str name;
    const Var *var;    // NULL for `this`
    const Node *at;    // the capture, or else the first use
    const Node *value; // of an init-capture
    bool is_reference;
    bool is_this; // the pointer; `*this` is a copy like any other
    Type type;
} Capture;

typedef VEC(Capture) CaptureVec;

CaptureVec lambda_captures(Codebase *codebase, Arena *arena, Site lambda);

// The `=` or `&` that stands alone in its brackets; NULL if there is none.
const Node *lambda_default_capture(const Node *lambda);

bool lambda_is_mutable(const Node *lambda);

// The local that a capture refers to, by reference or by holding its address; NULL if it is none
// or lives elsewhere, as what a reference parameter names does.
const Var *capture_referent(Codebase *codebase, const Capture *capture);

// The tensor, string, container or smart pointer that a capture copies, itself or as a member.
// Its name is empty if there is none.
Type capture_owning_type(Codebase *codebase, const Capture *capture);

// The least that the captures take, in bytes.
size_t captures_size(Codebase *codebase, CaptureVec captures);
