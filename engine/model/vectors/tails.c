// Finds the code that takes the elements which a vector loop leaves.
#include "engine/model/flow/shapes.h"
#include "engine/model/vectors/loop_search.h"

bool steps_share_memory(const Machine *a, const Machine *b)
{
    FOR_EACH(left, a->accesses) {
        FOR_EACH(right, b->accesses) {
            if (left->varies && right->varies && str_eq(left->base, right->base))
                return true;
        }
    }
    return false;
}

bool search_ends_at(const LoopSearch *search, const Node *expression)
{
    const Formula *condition = search_value(search, node_child(search->loop, ROLE_CONDITION));
    const Formula *value = search_value(search, expression);
    for (size_t i = 0; value->kind != FORMULA_CONSTANT && i < condition->operand_count; i++) {
        if (formulas_compare(condition->operands[i], value) == FORMULAS_SAME)
            return true;
    }
    return false;
}

// Whether a later loop goes on where the vector loop stopped, rather than starting anew.
static bool continues(const LoopSearch *search, const Node *later, const Machine *step)
{
    const Node *start = loop_start(later);
    const Node *first =
        node_is(later, NODE_FOR_EACH) ? call_argument(node_child(later, ROLE_VALUE), 0) : start;
    bool is_from_zero = node_is(later, NODE_FOR_EACH) && !node_next_in_role(first);
    if (search_speaks_of_remainder(search, start) || search_rounds_length_down(search, first)
        || (!is_from_zero && search_ends_at(search, first)))
        return true;
    FOR_EACH(stepper, step->steppers) {
        if (machine_steps(&search->body, stepper->var))
            return start == NULL || (var_type(stepper->var).flags & FLAG_POINTER);
    }
    if (step->uses_vectors)
        return false;
    // Its own counter may start from the place that was reached, or count what is left.
    FOR_EACH(stepper, step->steppers) {
        const Node *declaration = stepper->var->declaration;
        if (!start && search_speaks_of_remainder(search, node_child(declaration, ROLE_VALUE)))
            return true;
    }
    const Node *range =
        node_child(later, node_is(later, NODE_FOR_EACH) ? ROLE_VALUE : ROLE_CONDITION);
    return search_speaks_of_remainder(search, range);
}

bool search_is_restarted_by(const LoopSearch *search, const Node *later)
{
    for (const Node *between = search->loop->next; between != later; between = between->next) {
        const Node *change = between->first_child;
        if (node_is_named(change, NODE_ASSIGN, "=")
            && machine_steps(&search->body, node_var(node_child(change, ROLE_TARGET))))
            return true;
    }
    Machine step = machine_after_step(search->arena, search->unit, later);
    return !continues(search, later, &step);
}

typedef enum {
    LATER_UNRELATED,
    LATER_DECIDES,
    LATER_STARTS_ANEW,
} Later;

// With the counter and the condition of the vector loop, it cannot run once that has ended.
static bool never_runs(const LoopSearch *search, const Node *later)
{
    const Node *condition = node_child(later, ROLE_CONDITION);
    const Node *ended = node_child(search->loop, ROLE_CONDITION);
    return condition && ended && !node_child(later, ROLE_INITIALIZER) && !search->body.obstacle
           && later == search->loop->next && same_tokens(condition, ended);
}

// It counts what is left from zero, and forgets to add where the vector loop stopped.
static bool redoes_the_start(const LoopSearch *search, const Node *later)
{
    double start = 1;
    if (!node_number(&start, loop_start(later)) || start != 0
        || !search_speaks_of_remainder(search, node_child(later, ROLE_CONDITION)))
        return false;
    Machine step = machine_new(search->arena, search->unit);
    machine_enter_loop(&step, search->loop);
    machine_enter_loop(&step, later);
    machine_execute(&step, node_child(later, ROLE_BODY));
    FOR_EACH(address, step.accesses) {
        if (address->varies && (address->positions != 1 || !address->is_distinct))
            return false;
    }
    return !step.obstacle && steps_share_memory(&search->body, &step) && !step.uses_vectors
           && !search_speaks_of_remainder(search, loop_start(search->loop));
}

// It copies the last elements into a local array of their own, to be loaded as one more vector.
static bool pads_a_vector(const LoopSearch *search, const Machine *step)
{
    StepResults copied = machine_results(step);
    FOR_EACH(result, copied.results) {
        bool is_known_to_body = false;
        FOR_EACH(address, search->body.accesses)
            is_known_to_body |= str_eq(address->base, result->address.base);
        if (is_known_to_body || !result->address.is_local || result->value->kind != FORMULA_LOAD)
            return false;
    }
    return copied.results.count > 0;
}

static void add_later_tails(const LoopSearch *search, VectorLoop *found)
{
    for (const Node *next = found->tail->next; node_is_loop(next); next = next->next) {
        Machine step = machine_after_step(search->arena, search->unit, next);
        if (step.uses_vectors || !loop_start(next) || !continues(search, next, &step))
            return;
        VEC_PUSH(search->arena, &found->later_tails, next);
    }
}

static Later judge_later_loop(const LoopSearch *search, VectorLoop *found, const Node *later)
{
    if (never_runs(search, later)) {
        found->futile_tail = later;
        return LATER_DECIDES;
    }
    if (redoes_the_start(search, later)) {
        found->futile_tail = later;
        found->remainder = REMAINDER_DROPPED;
        return LATER_DECIDES;
    }
    Machine step = machine_after_step(search->arena, search->unit, later);
    if (!continues(search, later, &step)) {
        FOR_EACH(stepper, step.steppers) {
            if (machine_steps(&search->body, stepper->var))
                return LATER_STARTS_ANEW;
        }
        return LATER_UNRELATED;
    }
    if (step.uses_vectors && !step.counts_lanes)
        return LATER_UNRELATED; // a narrower vector loop: the tail follows it
    if (pads_a_vector(search, &step)) {
        found->remainder = REMAINDER_HANDLED;
        return LATER_DECIDES;
    }
    if (!steps_share_memory(&search->body, &step) && !step.obstacle && !loop_start(later))
        found->remainder = REMAINDER_HANDLED;
    if (!steps_share_memory(&search->body, &step) && !step.obstacle)
        return LATER_UNRELATED;
    found->tail = later;
    found->remainder = step.uses_vectors ? REMAINDER_HANDLED : REMAINDER_IN_TAIL;
    add_later_tails(search, found);
    return LATER_DECIDES;
}

// The tail may lie in a loop over rows of its own.
static Later judge_later_nest(const LoopSearch *search, VectorLoop *found, const Node *outer)
{
    Later later = judge_later_loop(search, found, outer);
    if (later != LATER_UNRELATED || found->remainder == REMAINDER_HANDLED)
        return later;
    FOR_DESCENDANT(inner, node_child(outer, ROLE_BODY)) {
        if (!node_is_loop(inner) || !search_speaks_of_remainder(search, loop_start(inner)))
            continue;
        VectorLoop nested = *found;
        judge_later_loop(search, &nested, inner);
        if (nested.tail) {
            *found = nested;
            found->tail_rows = outer;
            return LATER_DECIDES;
        }
    }
    return LATER_UNRELATED;
}

// A statement that hands what is left to a helper, whose loop is then the tail.
static bool calls_tail(const LoopSearch *search, const Node *statement)
{
    if (statement->kind != NODE_EXPRESSION || !node_is(statement->first_child, NODE_CALL))
        return false;
    Machine helper = machine_new(search->arena, search->unit);
    machine_enter_loop(&helper, search->loop);
    helper.loop = statement;
    machine_execute(&helper, statement);
    bool is_told = false;
    FOR_ROLE(argument, statement->first_child, ROLE_ARGUMENT)
        is_told |= search_speaks_of_remainder(search, argument);
    return is_told && !helper.obstacle && !helper.uses_vectors
           && steps_share_memory(&search->body, &helper);
}

static Later judge_later_node(const LoopSearch *search, VectorLoop *found, const Node *node)
{
    if (node_is_loop(node))
        return judge_later_nest(search, found, node);
    if (node->kind == NODE_IF && search_counts_loads_only(search, node)) {
        found->remainder = REMAINDER_PADDED;
        return LATER_DECIDES;
    }
    if (search_is_counted_store(search, node)) {
        const Node *statement = node_statement(node);
        bool has_own_block = node_is(node_parent(statement->parent), NODE_IF)
                             && !node_contains(statement->parent, search->loop);
        found->tail = has_own_block ? statement->parent : NULL;
        if (node_is(statement->parent, NODE_IF))
            found->tail = statement;
        found->remainder = REMAINDER_HANDLED;
        return LATER_DECIDES;
    }
    if (search_is_overlapping_store(search, node))
        found->remainder = REMAINDER_HANDLED;
    if (calls_tail(search, node)) {
        found->tail = node;
        found->remainder = REMAINDER_HANDLED;
        return LATER_DECIDES;
    }
    if (!node_is(node, NODE_NAME) || !node->var)
        return LATER_UNRELATED;
    bool is_stepper = machine_steps(&search->body, node->var);
    if (is_stepper && node_is_named(node->parent, NODE_ASSIGN, "=") && node->role == ROLE_TARGET)
        return LATER_STARTS_ANEW;
    // Code that is told where the loop stopped may take the rest; a tail may yet follow.
    if (node_is_named(node->parent, NODE_BINARY, "/"))
        return LATER_UNRELATED; // a mean, not a place to go on from
    const Formula *value = search_value(search, node);
    if (is_stepper || (value->has_width && value->kind != FORMULA_WIDTH)
        || node_is_named(node->parent, NODE_BINARY, "%"))
        found->remainder = REMAINDER_HANDLED;
    return LATER_UNRELATED;
}

// `assert(i == n)` shows that nothing is left.
static bool asserts_the_end(const LoopSearch *search, const Node *node)
{
    const Node *test = search_calls(search, "without_effect", node) ? call_argument(node, 0) : NULL;
    // The other form takes the two sides as arguments.
    bool is_equality = node_is_named(test, NODE_BINARY, "==") || node_is(test, NODE_NAME);
    return is_equality && search_speaks_of_remainder(search, test);
}

// `if (i < n) y[i] = x[i];`, where a loop was meant.
static bool takes_one_element(const LoopSearch *search, const Node *statement)
{
    if (statement->kind != NODE_IF || node_child(statement, ROLE_ELSE))
        return false;
    Machine step = machine_new(search->arena, search->unit);
    machine_enter_loop(&step, search->loop);
    machine_execute(&step, node_child(statement, ROLE_BODY));
    FOR_EACH(address, step.accesses) {
        if (address->varies && address->offset != step.accesses.items[0].offset)
            return false;
    }
    FOR_DESCENDANT(part, statement) {
        bool may_come_again =
            loop_around(statement) && machine_steps(&search->body, stepper_in(part).var);
        if (node_is_loop(part) || may_come_again
            || (part->kind == NODE_CALL && search_value(search, part)->unknowns))
            return false;
    }
    return !step.obstacle && !step.uses_vectors && steps_share_memory(&search->body, &step);
}

static Later judge_later_statement(const LoopSearch *search, VectorLoop *found,
                                   const Node *statement)
{
    if (!found->single_step && takes_one_element(search, statement)) {
        found->single_step = statement;
        return LATER_UNRELATED;
    }
    for (const Node *node = statement; node;) {
        Later later = judge_later_node(search, found, node);
        if (later != LATER_UNRELATED)
            return later;
        if (asserts_the_end(search, node))
            found->remainder = REMAINDER_HANDLED;
        bool is_passed = node_is_loop(node) || search_calls(search, "without_effect", node);
        node = is_passed ? node_walk_past(node, statement) : node_walk(node, statement);
    }
    return node_is(statement, NODE_RETURN) ? LATER_STARTS_ANEW : LATER_UNRELATED;
}

static bool bounds_loop(const LoopSearch *search, const Var *var)
{
    FOR_DESCENDANT(part, node_child(search->loop, ROLE_CONDITION)) {
        if (part->var == var)
            return true;
    }
    return false;
}

// After a launch, the host may give the rest to another launch or operator: `f(whole, n)`.
static bool is_left_to_a_later_call(const LoopSearch *search, const Node *lambda)
{
    const Node *function = node_function(lambda);
    for (const Node *node = function ? node_walk_past(lambda, function) : NULL; node;
         node = node_walk(node, function)) {
        if (node->role != ROLE_ARGUMENT || !node->var || !bounds_loop(search, node->var))
            continue;
        const Formula *value = search_value(search, node);
        if (value->has_width && value->kind != FORMULA_WIDTH)
            return true;
    }
    return false;
}

// Follows the code that runs after the loop, out of the blocks and branches that hold it.
void search_tail_after(const LoopSearch *search, VectorLoop *found)
{
    for (const Node *inner = search->loop; inner->parent; inner = inner->parent) {
        const Node *outer = inner->parent;
        if (outer->kind == NODE_LAMBDA && is_left_to_a_later_call(search, outer))
            found->remainder = REMAINDER_HANDLED;
        if (outer->kind == NODE_FUNCTION || outer->kind == NODE_LAMBDA)
            return;
        for (const Node *next = inner->next; next && outer->kind == NODE_BLOCK; next = next->next) {
            if (!nodes_exclude_each_other(search->loop, next)
                && judge_later_statement(search, found, next) != LATER_UNRELATED)
                return;
        }
    }
}
