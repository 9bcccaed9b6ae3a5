// Recognises vector loops.
#include "engine/model/flow/shapes.h"
#include "engine/model/vectors/loop_search.h"

enum {
    MAX_PASSES = 4,
};

Machine machine_after_step(Arena *arena, const TranslationUnit *unit, const Node *loop)
{
    Machine machine = machine_new(arena, unit);
    machine_enter_loop(&machine, loop);
    machine_execute(&machine, node_child(loop, ROLE_BODY));
    return machine;
}

// Evaluates as inside the vector loop, without disturbing what is known of it.
const Formula *search_value(const LoopSearch *search, const Node *expression)
{
    Machine machine = machine_new(search->arena, search->unit);
    machine.steppers = search->body.steppers;
    machine.first_loop = search->loop;
    return machine_evaluate(&machine, expression);
}

bool search_calls(const LoopSearch *search, const char *list, const Node *node)
{
    return node_is(node, NODE_CALL)
           && setting_lists_qualified(search->body.settings, list, call_name(node));
}

static bool steps_by_width(const LoopSearch *search)
{
    FOR_EACH(stepper, search->body.steppers) {
        if (stepper->amount && search_value(search, stepper->amount)->has_width)
            return true;
    }
    return false;
}

bool search_bound_has_width(const LoopSearch *search, const Node *loop)
{
    const Node *bound =
        node_child(loop, node_is(loop, NODE_FOR_EACH) ? ROLE_VALUE : ROLE_CONDITION);
    return search_value(search, bound)->has_width;
}

// Loads and stores in nested loops are theirs.
static bool has_own_vector_access(const TranslationUnit *unit, const Node *loop)
{
    const Yaml *settings = setting(unit->codebase->rules->settings, "vectors");
    for (const Node *part = loop->first_child; part;) {
        if (node_is(part, NODE_CALL)
            && (setting_lists_qualified(settings, "loads", call_name(part))
                || setting_lists_qualified(settings, "stores", call_name(part))))
            return true;
        part = node_is_loop(part) ? node_walk_past(part, loop) : node_walk(part, loop);
    }
    return false;
}

static bool walks_by_vectors(const LoopSearch *search)
{
    bool walks = false;
    FOR_EACH(address, search->body.accesses)
        walks |= address->varies && !address->is_strided;
    if (!walks || !search->body.uses_vectors)
        return false;
    bool takes_long_steps = false;
    FOR_EACH(stepper, search->body.steppers)
        takes_long_steps |= stepper->amount != NULL;
    return takes_long_steps || search_bound_has_width(search, search->loop);
}

bool search_speaks_of_remainder(const LoopSearch *search, const Node *expression)
{
    const Formula *value = search_value(search, expression);
    return expression && (value->has_width || value->has_index);
}

// `i + 8 <= n` for a loop that steps by 8.
static bool bound_has_step(const LoopSearch *search)
{
    FOR_EACH(stepper, search->body.steppers) {
        FOR_DESCENDANT(part, stepper->amount ? node_child(search->loop, ROLE_CONDITION) : NULL) {
            if (same_tokens(part, stepper->amount)
                && (node_is_named(part->parent, NODE_BINARY, "+")
                    || node_is_named(part->parent, NODE_BINARY, "-")))
                return true;
        }
    }
    return false;
}

bool search_start(LoopSearch *search, Arena *arena, const TranslationUnit *unit, const Node *loop)
{
    if (!node_is_loop(loop))
        return false;
    *search = (LoopSearch){arena, unit, loop, machine_new(arena, unit)};
    search->body.steppers = loop_steppers(arena, loop);
    if (!steps_by_width(search) && !has_own_vector_access(unit, loop))
        return false;
    search->body = machine_after_step(arena, unit, loop);
    return walks_by_vectors(search);
}

// Only variables may be set between two passes.
static const Node *next_pass(Arena *arena, const TranslationUnit *unit, const Node *loop)
{
    const Node *next = node_is_loop(loop) && loop->role == ROLE_ITEM ? loop->next : NULL;
    while (node_is(next, NODE_DECLARATION) || node_is(next, NODE_ALIAS)
           || (node_is(next, NODE_EXPRESSION) && node_is(next->first_child, NODE_ASSIGN)))
        next = next->next;
    LoopSearch first;
    LoopSearch second;
    bool are_passes = search_start(&second, arena, unit, next)
                      && search_start(&first, arena, unit, loop) && !first.body.counts_lanes
                      && search_is_restarted_by(&first, next);
    return are_passes ? next : NULL;
}

NodeVec vector_passes(Arena *arena, const TranslationUnit *unit, const Node *loop)
{
    const Node *first = loop;
    for (size_t count = 0; count < MAX_PASSES; count++) {
        const Node *earlier = loop_before(first);
        if (next_pass(arena, unit, earlier) != first)
            break;
        first = earlier;
    }
    NodeVec passes = {0};
    for (const Node *pass = first; pass && passes.count <= 2 * (size_t)MAX_PASSES;
         pass = next_pass(arena, unit, pass))
        VEC_PUSH(arena, &passes, pass);
    return passes;
}

// Whether the tail alone takes over: no narrower loop comes first, and it is not split.
static bool hands_over_directly(const LoopSearch *search, const VectorLoop *found)
{
    if (found->remainder != REMAINDER_IN_TAIL || found->later_tails.count
        || search->body.counts_lanes)
        return false;
    const Node *function = node_function(search->loop);
    for (const Node *node = node_walk_past(search->loop, function); node && node != found->tail;
         node = node_walk(node, function)) {
        if ((node_is_loop(node) && has_own_vector_access(search->unit, node))
            || (node->kind == NODE_INDEX && node->role == ROLE_TARGET))
            return false;
    }
    return true;
}

// For a loop that no scalar tail follows.
static Remainder remainder_without_tail(const LoopSearch *search, VectorLoop *found)
{
    Remainder so_far = found->remainder;
    if (so_far == REMAINDER_PADDED
        || (so_far == REMAINDER_OVERRUN && search_counts_loads_only(search, search->loop)))
        return REMAINDER_PADDED;
    if (so_far == REMAINDER_HANDLED || search->body.counts_lanes
        || (so_far == REMAINDER_OVERRUN && !steps_by_width(search)))
        return REMAINDER_HANDLED;
    Extent extent = search_extent(search);
    if (extent == EXTENT_WHOLE || search_length_is_checked(search, &found->doubt))
        return REMAINDER_HANDLED;
    if (extent == EXTENT_BY_WIDTH)
        found->doubt = node_child(search->loop, ROLE_CONDITION);
    return extent == EXTENT_ROUNDED_UP ? REMAINDER_PADDED : so_far;
}

bool vector_loop_find(VectorLoop *found, Arena *arena, const TranslationUnit *unit,
                      const Node *loop)
{
    LoopSearch search;
    if (!search_start(&search, arena, unit, loop))
        return false;
    bool stops_early = search_bound_has_width(&search, loop) || bound_has_step(&search);
    *found = (VectorLoop){loop, .remainder = stops_early ? REMAINDER_DROPPED : REMAINDER_OVERRUN};
    search_tail_after(&search, found);
    if (hands_over_directly(&search, found))
        found->meeting = search_meeting(&search, found->tail);
    // A loop that takes a last step past the end leaves its tail nothing.
    if (found->meeting.seam == SEAM_ENDS_DIFFER && !stops_early)
        *found = (VectorLoop){loop, .remainder = REMAINDER_OVERRUN, .futile_tail = found->tail};
    if (found->remainder == REMAINDER_DROPPED) {
        found->tail = search_tail_before(&search);
        found->remainder = found->tail ? REMAINDER_IN_TAIL : REMAINDER_DROPPED;
    }
    if (found->remainder != REMAINDER_IN_TAIL)
        found->remainder = remainder_without_tail(&search, found);
    if (!found->tail && found->remainder == REMAINDER_HANDLED)
        found->tail = search_prologue(&search);
    if (!found->tail && found->remainder == REMAINDER_HANDLED)
        found->tail = search_tail_inside(&search);
    found->buffer_with_gaps = search_buffer_with_gaps(&search);
    found->counts_alike = search_counts_alike(&search, found->tail);
    found->is_alone = search_is_alone(&search, found->tail);
    return true;
}
