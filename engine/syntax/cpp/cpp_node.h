// What the C++ front end keeps with each node besides the shared fields.
#pragma once

#include "engine/syntax/tree.h"

typedef struct {
    Node node;
    union {
        Node *last_child;     // while parsing
        const Var *qualifier; // afterwards, for a name or type: what `a` is in `a::b`, or NULL
    };
} CppNode;
