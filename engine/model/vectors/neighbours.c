// The loops before a vector loop and inside it, which may take the odd elements too.
#include "engine/model/flow/definitions.h"
#include "engine/model/vectors/loop_search.h"

enum {
    MAX_START_DEPTH = 8,
};

const Node *loop_before(const Node *loop)
{
    const Node *earlier = NULL;
    for (const Node *each = loop->parent->first_child; each != loop; each = each->next)
        earlier = node_is_loop(each) ? each : earlier;
    return earlier;
}

// A scalar loop that takes the odd elements first, so that the vector loop starts past them.
const Node *search_prologue(const LoopSearch *search)
{
    const Node *earlier = loop_before(search->loop);
    if (!earlier || !search_bound_has_width(search, earlier))
        return NULL;
    Machine step = machine_after_step(search->arena, search->unit, earlier);
    bool is_continued = search_value(search, loop_start(search->loop))->has_width;
    return is_continued && !step.uses_vectors && steps_share_memory(&search->body, &step) ? earlier
                                                                                          : NULL;
}

// A scalar loop that takes the last elements first, and is the tail of no other loop.
const Node *search_tail_before(const LoopSearch *search)
{
    const Node *earlier = loop_before(search->loop);
    if (!earlier || !loop_start(earlier) || !search_ends_at(search, loop_start(earlier)))
        return NULL;
    const Node *first = loop_before(earlier);
    if (first && machine_after_step(search->arena, search->unit, first).uses_vectors)
        return NULL;
    Machine step = machine_after_step(search->arena, search->unit, earlier);
    return !step.uses_vectors && steps_share_memory(&search->body, &step) ? earlier : NULL;
}

// `if (i + width <= n) { vectors } else { a scalar loop }`, in the body of the loop.
const Node *search_tail_inside(const LoopSearch *search)
{
    FOR_CHILD(branch, node_child(search->loop, ROLE_BODY)) {
        if (branch->kind != NODE_IF || !node_child(branch, ROLE_ELSE)
            || !search_value(search, node_child(branch, ROLE_CONDITION))->has_width)
            continue;
        FOR_CHILD(arm, branch) {
            const Node *only = arm->kind == NODE_BLOCK ? arm->first_child : arm;
            if (node_is_loop(only) && (only == arm || !only->next)
                && !machine_after_step(search->arena, search->unit, only).uses_vectors)
                return only;
        }
    }
    return NULL;
}

// Whether no other vector loop can do part of what the tail does.
bool search_is_alone(const LoopSearch *search, const Node *tail)
{
    const Node *earlier = loop_before(search->loop);
    if (!node_is_loop(tail) || loop_before(tail) != search->loop)
        return false;
    return !earlier || !machine_after_step(search->arena, search->unit, earlier).uses_vectors;
}

static bool adds_constant(const Formula *start)
{
    if (!formula_is(start, "+") && !formula_is(start, "-"))
        return start->kind == FORMULA_CONSTANT ? start->value != 0 : start->has_unknown_origin;
    for (size_t i = 0; i < start->operand_count; i++) {
        if (start->depth > MAX_START_DEPTH || adds_constant(start->operands[i]))
            return true;
    }
    return false;
}

static bool counts_up_plainly(Arena *arena, const Node *loop)
{
    StepperVec steppers = loop_steppers(arena, loop);
    FOR_EACH(stepper, steppers) {
        if (var_is_used_as_index(stepper->var)
            && (stepper->goes_down || stepper_is_read_after_its_step(stepper, loop)))
            return false;
    }
    return true;
}

// After `++i` or `k = i + 1`, and on the way down, `x[k - 1]` may be the loop's `x[i]`.
bool search_counts_alike(const LoopSearch *search, const Node *tail)
{
    if (!node_is_loop(tail))
        return true;
    if (!counts_up_plainly(search->arena, search->loop) || !counts_up_plainly(search->arena, tail))
        return false;
    StepperVec steppers = loop_steppers(search->arena, tail);
    const Node *function = node_function(search->loop);
    for (const Node *node = node_walk_past(search->loop, function);
         node && node->first_token < tail->end_token; node = node_walk(node, function)) {
        if (node->parent == tail && node->role != ROLE_INITIALIZER)
            break;
        if (!steppers_hold(steppers, node->var) || !node_defines(node))
            continue;
        Definition start = definition_at(node);
        bool is_pointer = var_type(node->var).flags & FLAG_POINTER;
        if (!start.is_exact || (!is_pointer && adds_constant(search_value(search, start.value))))
            return false;
    }
    return true;
}
