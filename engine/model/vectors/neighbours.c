// The loops before a vector loop and inside it, which may take the odd elements too.
#include "engine/model/vectors/loop_search.h"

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
