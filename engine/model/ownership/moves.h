// What `std::move` does at a place, and where one is missing.
#pragma once

#include "engine/model/codebase.h"

// These take a call of `std::move`.
bool moves_from_const(Codebase *codebase, const Node *move);
bool move_blocks_elision(Codebase *codebase, const Node *move);

// The nearest use of the moved value on some path after the move; NULL if there is none.
const Node *use_after_move(Codebase *codebase, Site site);

// Where a constructor copies this heavy by-value parameter into a member: the mention.
const Node *copy_into_member(Codebase *codebase, const Node *parameter);

// Whether the mention copies a heavy local into a container, and nothing needs the local after it.
bool is_last_copy_into_container(Codebase *codebase, const Node *mention);

// A local or parameter that is costly to copy and that a move would empty.
bool is_movable_heavy_value(Codebase *codebase, const Var *var);
