// What the statement and expression halves of the flow graph's builder share.
#pragma once

#include "engine/model/flow/graph.h"

// Where jumps lead from the code being added; NULL where there is no such place.
typedef struct {
    Step *on_break;
    Step *on_continue;
    Step *on_return;
    Step *on_throw;
    const Node *body;
    const Node *side_road;
    Step *outermost_loop;
    NodeVec *alternatives; // the lambdas of the dispatch macro whose arguments are being added
} Surroundings;

typedef struct {
    Codebase *codebase;
    Flow *flow;
    Step *current; // NULL after a jump
    Surroundings around;
    Map labels;
} Builder;

// A step that paths can lead to before it is placed.
Step *builder_new_join(Builder *builder);
void builder_place(Builder *builder, Step *step);
Step *builder_add(Builder *builder, StepKind kind, const Node *node);

// Leads from the current step to `target`, which may be NULL; a jump also ends the path.
void builder_link(Builder *builder, Step *target);
void builder_jump(Builder *builder, Step *target);
void builder_throw(Builder *builder, const Node *node);

// Places the step that a loop comes back to.
Step *builder_begin_loop(Builder *builder);

// Any statement or expression; NULL adds nothing.
void builder_add_node(Builder *builder, const Node *node);
void builder_add_role(Builder *builder, const Node *node, Role role);
void builder_add_expression(Builder *builder, const Node *node);
void builder_add_condition(Builder *builder, const Node *condition, Step *if_true, Step *if_false);
void builder_add_body(Builder *builder, const Node *function);
void builder_add_side_road(Builder *builder, const Node *function);
