#include "engine/model/vectors/loops.h"

enum {
    // How deep in its new value an accumulator is looked for.
    ACCUMULATOR_DEPTH = 8,
};

typedef struct {
    Arena *arena;
    Codebase *codebase;
    const Node *loop;
    Machine body; // after one step
} Search;

static Machine run_step(Arena *arena, Codebase *codebase, const Node *loop)
{
    Machine machine = machine_new(arena, codebase);
    machine_enter_loop(&machine, loop);
    machine_execute(&machine, node_child(loop, ROLE_BODY));
    return machine;
}

// Evaluates as inside the vector loop, without disturbing what is known of it.
static const Formula *value_of(const Search *search, const Node *expression)
{
    Machine machine = machine_new(search->arena, search->codebase);
    machine.steppers = search->body.steppers;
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
static bool has_own_vector_access(const Codebase *codebase, const Node *loop)
{
    const Yaml *settings = setting(codebase->rules->settings, "vectors");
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

// Whether a later loop goes on where the vector loop stopped, rather than starting anew.
static bool continues(const Search *search, const Node *later, const Machine *step)
{
    const Node *start = start_of(later);
    if (speaks_of_remainder(search, start))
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

static Later judge_later_loop(const Search *search, VectorLoop *found, const Node *later)
{
    Machine step = run_step(search->arena, search->codebase, later);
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
    return LATER_DECIDES;
}

static bool is_counted_store(const Search *search, const Node *call)
{
    return node_is(call, NODE_CALL) && call_receiver(call) && node_count(call, ROLE_ARGUMENT) > 1
           && setting_lists_qualified(search->body.settings, "stores", call_name(call))
           && (speaks_of_remainder(search, call_argument(call, 0))
               || speaks_of_remainder(search, call_argument(call, 1)));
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
        found->remainder = REMAINDER_HANDLED;
        return LATER_DECIDES;
    }
    if (!node_is(node, NODE_NAME) || !node->var)
        return LATER_UNRELATED;
    bool is_stepper = machine_steps(&search->body, node->var);
    if (is_stepper && node_is_named(node->parent, NODE_ASSIGN, "=") && node->role == ROLE_TARGET)
        return LATER_STARTS_ANEW;
    // Code that is told where the loop stopped may take the rest; a tail may yet follow.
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

static const Node *outermost_function(const Node *node)
{
    const Node *function = node;
    for (const Node *outer = node_function(node); outer; outer = node_function(outer))
        function = outer;
    return function;
}

// `n % width` anywhere but in the making of the loop's own bound: a check, a branch or a prologue.
static bool asks_about_divisibility(const Search *search, const Node *function)
{
    FOR_DESCENDANT(part, function) {
        bool is_mask = node_is_named(part, NODE_BINARY, "&") && value_of(search, part)->has_width;
        if ((!node_is_named(part, NODE_BINARY, "%") && !is_mask)
            || node_contains(search->loop, part))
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

bool vector_loop_find(VectorLoop *found, Arena *arena, Codebase *codebase, const Node *loop)
{
    Search search = {arena, codebase, loop, machine_new(arena, codebase)};
    search.body.steppers = loop_steppers(arena, loop);
    bool is_by_width = steps_by_width(&search);
    if (!is_by_width && !has_own_vector_access(codebase, loop))
        return false;
    search.body = run_step(arena, codebase, loop);
    if (!walks_by_vectors(&search))
        return false;

    bool stops_early = bound_has_width(&search, loop);
    *found = (VectorLoop){loop, .remainder = stops_early ? REMAINDER_DROPPED : REMAINDER_OVERRUN};
    look_after_loop(&search, found);
    if (found->remainder != REMAINDER_IN_TAIL
        && (search.body.counts_lanes || (!is_by_width && !stops_early) || !has_open_length(&search)
            || length_is_checked(&search)))
        found->remainder = REMAINDER_HANDLED;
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
    }
    return step;
}

StepResults step_results(Arena *arena, Codebase *codebase, const VectorLoop *vector_loop,
                         const Node *step)
{
    // Both sides must leave the same terms out of their addresses.
    Machine machine = machine_new(arena, codebase);
    machine_enter_loop(&machine, vector_loop->loop);
    if (node_is_loop(vector_loop->tail))
        machine_enter_loop(&machine, vector_loop->tail);
    machine.loop = step;
    machine_execute(&machine, node_is_loop(step) ? node_child(step, ROLE_BODY) : step);
    return machine_results(&machine);
}
