// The code that runs when an expression is called: a lambda, a function, a method or a functor,
// also when it arrives as a parameter or a template argument.
#pragma once

#include "engine/model/cpp/translation_unit.h"

// The lambda, or each overload that has a body; empty if it is not known.
NodeVec callable_bodies(Arena *arena, const TranslationUnit *unit, const Node *expression);

// The function or lambda around a node that lies in no other; the node itself if there is none.
const Node *outermost_function(const Node *node);

// The expressions that stand for a function or lambda: as a callee, or handed on. Other files are
// looked at for one that its header does not use itself.
NodeVec function_uses(Arena *arena, const TranslationUnit *unit, const Node *function);

bool function_takes_vectors(const TranslationUnit *unit, const Node *function);

// The one that takes vectors, or the one that takes none; NULL if that leaves a choice.
const Node *callable_for(const TranslationUnit *unit, NodeVec bodies, bool takes_vectors);
