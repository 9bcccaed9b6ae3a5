#include "engine/model/vectors/loops.h"

#include "engine/model/flow/shapes.h"

enum {
    // How deep in its new value an accumulator is looked for.
    ACCUMULATOR_DEPTH = 8,
};

typedef struct {
    Arena *arena;
    const Unit *unit;
    const Node *loop;
    Machine body; // after one step
} Search;

static Machine run_step(Arena *arena, const Unit *unit, const Node *loop)
{
    Machine machine = machine_new(arena, unit);
    machine_enter_loop(&machine, loop);
    machine_execute(&machine, node_child(loop, ROLE_BODY));
    return machine;
}

// Evaluates as inside the vector loop, without disturbing what is known of it.
static const Formula *value_of(const Search *search, const Node *expression)
{
    Machine machine = machine_new(search->arena, search->unit);
    machine.steppers = search->body.steppers;
    machine.first_loop = search->loop;
    return machine_evaluate(&machine, expression);
}

static bool steps_by_width(const Search *search)
{
    FOR_EACH(stepper, search->body.steppers) {
        if (stepper->amount && value_of(search, stepper->amount)->has_width)
            return true;
    }
    return false;
}

static bool bound_has_width(const Search *search, const Node *loop)
{
    const Node *bound =
        node_child(loop, node_is(loop, NODE_FOR_EACH) ? ROLE_VALUE : ROLE_CONDITION);
    return value_of(search, bound)->has_width;
}

// Loads and stores in nested loops are theirs.
static bool has_own_vector_access(const Unit *unit, const Node *loop)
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

static bool walks_by_vectors(const Search *search)
{
    bool walks = false;
    FOR_EACH(address, search->body.accesses)
        walks |= address->varies && !address->is_strided;
    if (!walks || !search->body.uses_vectors)
        return false;
    bool takes_long_steps = false;
    FOR_EACH(stepper, search->body.steppers)
        takes_long_steps |= stepper->amount != NULL;
    return takes_long_steps || bound_has_width(search, search->loop);
}

static bool shares_memory(const Machine *a, const Machine *b)
{
    FOR_EACH(left, a->accesses) {
        FOR_EACH(right, b->accesses) {
            if (left->varies && right->varies && str_eq(left->base, right->base))
                return true;
        }
    }
    return false;
}

static bool speaks_of_remainder(const Search *search, const Node *expression)
{
    const Formula *value = value_of(search, expression);
    return expression && (value->has_width || value->has_index);
}

static const Node *start_of(const Node *loop)
{
    const Node *initializer = node_child(loop, ROLE_INITIALIZER);
    if (node_is(initializer, NODE_DECLARATION))
        initializer = initializer->first_child;
    if (node_is(initializer, NODE_EXPRESSION))
        initializer = node_child(initializer, ROLE_VALUE);
    return node_child(initializer, ROLE_VALUE);
}

static bool is_end_of_loop(const Search *search, const Node *expression)
{
    const Formula *condition = value_of(search, node_child(search->loop, ROLE_CONDITION));
    const Formula *value = value_of(search, expression);
    for (size_t i = 0; value->kind != FORMULA_CONSTANT && i < condition->operand_count; i++) {
        if (formulas_compare(condition->operands[i], value) == FORMULAS_SAME)
            return true;
    }
    return false;
}

// Whether a later loop goes on where the vector loop stopped, rather than starting anew.
static bool continues(const Search *search, const Node *later, const Machine *step)
{
    const Node *start = start_of(later);
    const Node *first =
        node_is(later, NODE_FOR_EACH) ? call_argument(node_child(later, ROLE_VALUE), 0) : start;
    bool is_from_zero = node_is(later, NODE_FOR_EACH) && !node_next_in_role(first);
    if (speaks_of_remainder(search, start) || (!is_from_zero && is_end_of_loop(search, first)))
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
        if (!start && speaks_of_remainder(search, node_child(declaration, ROLE_VALUE)))
            return true;
    }
    const Node *range =
        node_child(later, node_is(later, NODE_FOR_EACH) ? ROLE_VALUE : ROLE_CONDITION);
    return speaks_of_remainder(search, range);
}

typedef enum {
    LATER_UNRELATED,
    LATER_DECIDES,
    LATER_STARTS_ANEW,
} Later;

// With the counter and the condition of the vector loop, it cannot run once that has ended.
static bool never_runs(const Search *search, const Node *later)
{
    const Node *condition = node_child(later, ROLE_CONDITION);
    const Node *ended = node_child(search->loop, ROLE_CONDITION);
    return condition && ended && !node_child(later, ROLE_INITIALIZER) && !search->body.obstacle
           && later == search->loop->next && same_tokens(condition, ended);
}

// It counts what is left from zero, and forgets to add where the vector loop stopped.
static bool redoes_the_start(const Search *search, const Node *later)
{
    double start = 1;
    if (!node_number(&start, start_of(later)) || start != 0
        || !speaks_of_remainder(search, node_child(later, ROLE_CONDITION)))
        return false;
    Machine step = machine_new(search->arena, search->unit);
    machine_enter_loop(&step, search->loop);
    machine_enter_loop(&step, later);
    machine_execute(&step, node_child(later, ROLE_BODY));
    FOR_EACH(address, step.accesses) {
        if (address->varies && (address->positions != 1 || !address->is_distinct))
            return false;
    }
    return !step.obstacle && shares_memory(&search->body, &step) && !step.uses_vectors
           && !speaks_of_remainder(search, start_of(search->loop));
}

static void add_later_tails(const Search *search, VectorLoop *found)
{
    for (const Node *next = found->tail->next; node_is_loop(next); next = next->next) {
        Machine step = run_step(search->arena, search->unit, next);
        if (step.uses_vectors || !start_of(next) || !continues(search, next, &step))
            return;
        VEC_PUSH(search->arena, &found->later_tails, next);
    }
}

static Later judge_later_loop(const Search *search, VectorLoop *found, const Node *later)
{
    if (never_runs(search, later))
        return LATER_DECIDES;
    if (redoes_the_start(search, later)) {
        found->remainder = REMAINDER_DROPPED;
        return LATER_DECIDES;
    }
    Machine step = run_step(search->arena, search->unit, later);
    if (!continues(search, later, &step)) {
        FOR_EACH(stepper, step.steppers) {
            if (machine_steps(&search->body, stepper->var))
                return LATER_STARTS_ANEW;
        }
        return LATER_UNRELATED;
    }
    if (step.uses_vectors && !step.counts_lanes)
        return LATER_UNRELATED; // a narrower vector loop: the tail follows it
    if (!shares_memory(&search->body, &step) && !step.obstacle && !start_of(later))
        found->remainder = REMAINDER_HANDLED;
    if (!shares_memory(&search->body, &step) && !step.obstacle)
        return LATER_UNRELATED;
    found->tail = later;
    found->remainder = step.uses_vectors ? REMAINDER_HANDLED : REMAINDER_IN_TAIL;
    add_later_tails(search, found);
    return LATER_DECIDES;
}

static bool is_counted_store(const Search *search, const Node *call)
{
    return node_is(call, NODE_CALL) && call_receiver(call) && node_count(call, ROLE_ARGUMENT) > 1
           && setting_lists_qualified(search->body.settings, "stores", call_name(call))
           && (speaks_of_remainder(search, call_argument(call, 0))
               || speaks_of_remainder(search, call_argument(call, 1)));
}

// A statement that hands what is left to a helper, whose loop is then the tail.
static bool calls_tail(const Search *search, const Node *statement)
{
    if (statement->kind != NODE_EXPRESSION || !node_is(statement->first_child, NODE_CALL))
        return false;
    Machine helper = machine_new(search->arena, search->unit);
    machine_enter_loop(&helper, search->loop);
    helper.loop = statement;
    machine_execute(&helper, statement);
    bool is_told = false;
    FOR_ROLE(argument, statement->first_child, ROLE_ARGUMENT)
        is_told |= speaks_of_remainder(search, argument);
    return is_told && !helper.obstacle && !helper.uses_vectors
           && shares_memory(&search->body, &helper);
}

static Later judge_later_node(const Search *search, VectorLoop *found, const Node *node)
{
    if (node_is_loop(node))
        return judge_later_loop(search, found, node);
    if (is_counted_store(search, node)) {
        const Node *statement = node_statement(node);
        bool has_own_block = node_is(node_parent(statement->parent), NODE_IF)
                             && !node_contains(statement->parent, search->loop);
        found->tail = has_own_block ? statement->parent : NULL;
        if (node_is(statement->parent, NODE_IF))
            found->tail = statement;
        found->remainder = REMAINDER_HANDLED;
        return LATER_DECIDES;
    }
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
    const Formula *value = value_of(search, node);
    if (is_stepper || (value->has_width && value->kind != FORMULA_WIDTH)
        || node_is_named(node->parent, NODE_BINARY, "%"))
        found->remainder = REMAINDER_HANDLED;
    return LATER_UNRELATED;
}

static Later judge_later_statement(const Search *search, VectorLoop *found, const Node *statement)
{
    for (const Node *node = statement; node;) {
        Later later = judge_later_node(search, found, node);
        if (later != LATER_UNRELATED)
            return later;
        node = node_is_loop(node) ? node_walk_past(node, statement) : node_walk(node, statement);
    }
    return node_is(statement, NODE_RETURN) ? LATER_STARTS_ANEW : LATER_UNRELATED;
}

// Follows the code that runs after the loop, out of the blocks and branches that hold it.
static void look_after_loop(const Search *search, VectorLoop *found)
{
    for (const Node *inner = search->loop; inner->parent; inner = inner->parent) {
        const Node *outer = inner->parent;
        if (outer->kind == NODE_FUNCTION || outer->kind == NODE_LAMBDA)
            return;
        for (const Node *next = inner->next; next && outer->kind == NODE_BLOCK; next = next->next) {
            if (!nodes_exclude_each_other(search->loop, next)
                && judge_later_statement(search, found, next) != LATER_UNRELATED)
                return;
        }
    }
}

static const Node *loop_before(const Node *loop)
{
    const Node *earlier = NULL;
    for (const Node *each = loop->parent->first_child; each != loop; each = each->next)
        earlier = node_is_loop(each) ? each : earlier;
    return earlier;
}

// A scalar loop that takes the odd elements first, so that the vector loop starts past them.
static const Node *prologue_of(const Search *search)
{
    const Node *earlier = loop_before(search->loop);
    if (!earlier || !bound_has_width(search, earlier))
        return NULL;
    Machine step = run_step(search->arena, search->unit, earlier);
    bool is_continued = value_of(search, start_of(search->loop))->has_width;
    return is_continued && !step.uses_vectors && shares_memory(&search->body, &step) ? earlier
                                                                                     : NULL;
}

// `if (i + width <= n) { vectors } else { a scalar loop }`, in the body of the loop.
static const Node *inner_tail_of(const Search *search)
{
    FOR_CHILD(branch, node_child(search->loop, ROLE_BODY)) {
        if (branch->kind != NODE_IF || !node_child(branch, ROLE_ELSE)
            || !value_of(search, node_child(branch, ROLE_CONDITION))->has_width)
            continue;
        FOR_CHILD(arm, branch) {
            const Node *only = arm->kind == NODE_BLOCK ? arm->first_child : arm;
            if (node_is_loop(only) && (only == arm || !only->next)
                && !run_step(search->arena, search->unit, only).uses_vectors)
                return only;
        }
    }
    return NULL;
}

// Whether no other vector loop can do part of what the tail does.
static bool is_alone(const Search *search, const Node *tail)
{
    const Node *earlier = loop_before(search->loop);
    if (!node_is_loop(tail) || loop_before(tail) != search->loop)
        return false;
    return !earlier || !run_step(search->arena, search->unit, earlier).uses_vectors;
}

static const Node *outermost_function(const Node *node)
{
    const Node *function = node;
    for (const Node *outer = node_function(node); outer; outer = node_function(outer))
        function = outer;
    return function;
}

// `rows % 2` and a test of an address's alignment say nothing about the length.
static bool may_divide_length(const Search *search, const Node *remainder)
{
    const Formula *length = value_of(search, node_child(remainder, ROLE_LEFT));
    const Formula *divisor = value_of(search, node_child(remainder, ROLE_RIGHT));
    if (length->is_pointer)
        return false;
    return divisor->kind != FORMULA_CONSTANT || divisor->value >= FEWEST_LANES;
}

// `n % width` anywhere but in the making of the loop's own bound: a check, a branch or a prologue.
static bool asks_about_divisibility(const Search *search, const Node *function)
{
    FOR_DESCENDANT(part, function) {
        bool is_mask = node_is_named(part, NODE_BINARY, "&") && value_of(search, part)->has_width;
        if ((!node_is_named(part, NODE_BINARY, "%") && !is_mask)
            || node_contains(search->loop, part) || !may_divide_length(search, part))
            continue;
        const Node *user = part->parent;
        bool is_tested = node_is_named(user, NODE_BINARY, "==")
                         || node_is_named(user, NODE_BINARY, "!=")
                         || node_is_named(user, NODE_UNARY, "!") || part->role == ROLE_CONDITION;
        if (is_tested
            || (node_is(user, NODE_VARIABLE) && node_offset(part) < node_offset(search->loop)
                && speaks_of_remainder(search, start_of(search->loop))))
            return true;
    }
    return false;
}

static bool length_is_checked(const Search *search)
{
    const Node *function = outermost_function(search->loop);
    if (asks_about_divisibility(search, function))
        return true;
    const Node *holder = node_enclosing(function, NODE_CLASS);
    const Var *var = node_var(holder ? holder : function);
    for (size_t i = 0; var && i < var->mentions.count; i++) {
        if (asks_about_divisibility(search, outermost_function(var->mentions.items[i])))
            return true;
    }
    return false;
}

// Whether the loop ends at a length that is only known at run time, and not at a count of lanes.
static bool has_open_length(const Search *search)
{
    return search->body.bounds.count > search->body.steppers.count
           || search->body.steppers.count > 1;
}

// `i + 8 <= n` for a loop that steps by 8.
static bool bound_has_step(const Search *search)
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

bool vector_loop_find(VectorLoop *found, Arena *arena, const Unit *unit, const Node *loop)
{
    Search search = {arena, unit, loop, machine_new(arena, unit)};
    search.body.steppers = loop_steppers(arena, loop);
    bool is_by_width = steps_by_width(&search);
    if (!is_by_width && !has_own_vector_access(unit, loop))
        return false;
    search.body = run_step(arena, unit, loop);
    if (!walks_by_vectors(&search))
        return false;

    bool stops_early = bound_has_width(&search, loop) || bound_has_step(&search);
    *found = (VectorLoop){loop, .remainder = stops_early ? REMAINDER_DROPPED : REMAINDER_OVERRUN};
    look_after_loop(&search, found);
    if (found->remainder != REMAINDER_IN_TAIL
        && (search.body.counts_lanes || (!is_by_width && !stops_early) || !has_open_length(&search)
            || length_is_checked(&search)))
        found->remainder = REMAINDER_HANDLED;
    if (!found->tail && found->remainder == REMAINDER_HANDLED)
        found->tail = prologue_of(&search);
    if (!found->tail && found->remainder == REMAINDER_HANDLED)
        found->tail = inner_tail_of(&search);
    found->is_alone = is_alone(&search, found->tail);
    return true;
}

// Keeping the old value on some path is not accumulating.
static bool accumulates(const Formula *value, Str name, unsigned depth)
{
    for (size_t i = 0; value->has_carried && depth < ACCUMULATOR_DEPTH && i < value->operand_count;
         i++) {
        const Formula *operand = value->operands[i];
        bool is_itself = operand->kind == FORMULA_CARRIED && str_eq(operand->key, name);
        if ((is_itself && !formula_is(value, "?:")) || accumulates(operand, name, depth + 1))
            return true;
    }
    return false;
}

StepResults machine_results(const Machine *machine)
{
    StepResults step = {.obstacle = machine->returned ? machine->loop : machine->obstacle};
    FOR_EACH(slot, machine->slots) {
        bool is_accumulator = slot->var && accumulates(slot->value, slot->var->name, 0)
                              && slot->value->has_index
                              && !node_contains(machine->loop, slot->var->declaration)
                              && node_contains(machine->loop, slot->node);
        if (is_accumulator || (!slot->var && !slot->address.is_scratch))
            VEC_PUSH(machine->arena, &step.results, *slot);
        else if (!slot->var
                 || (node_contains(machine->loop, slot->node)
                     && !node_contains(machine->loop, slot->var->declaration)))
            step.has_other_effects = true;
    }
    return step;
}

StepResults step_results(Arena *arena, const Unit *unit, const VectorLoop *vector_loop,
                         const Node *step)
{
    // Both sides must leave the same terms out of their addresses.
    Machine machine = machine_new(arena, unit);
    machine_enter_loop(&machine, vector_loop->loop);
    if (node_is_loop(vector_loop->tail))
        machine_enter_loop(&machine, vector_loop->tail);
    machine.loop = step;
    machine.left_out = step == vector_loop->loop ? vector_loop->tail : NULL;
    machine_execute(&machine, node_is_loop(step) ? node_child(step, ROLE_BODY) : step);
    for (size_t i = 0; step == vector_loop->tail && i < vector_loop->later_tails.count; i++) {
        const Node *later = vector_loop->later_tails.items[i];
        machine_enter_loop(&machine, later);
        machine_execute(&machine, node_child(later, ROLE_BODY));
    }
    return machine_results(&machine);
}
