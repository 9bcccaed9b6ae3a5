// The machine's statements, and the functions that it runs.
#include "engine/model/cpp/value_type.h"
#include "engine/model/vectors/machine.h"

enum {
    MAX_SLOTS = 400,
    MAX_CASES = 16,
    // A call counts as this many levels of expression, which bounds recursion among helpers.
    CALL_DEPTH = 40,
    MAX_CALL_DEPTH = 200,
};

void machine_give_up(Machine *machine, const Node *statement)
{
    if (!machine->obstacle)
        machine->obstacle = statement;
}

static bool is_memory(const Node *place)
{
    return node_is(place, NODE_INDEX) || node_is_named(place, NODE_UNARY, "*");
}

void machine_assign_to(Machine *machine, const Node *target, const Formula *value, const Node *node)
{
    const Var *var =
        node_is(target, NODE_NAME) || node_is(target, NODE_VARIABLE) ? target->var : NULL;
    if (is_memory(target)) {
        machine_store(machine, machine_pointer_to(machine, target), value, node);
    } else if (node_is(target, NODE_CALL) && str_is(call_name(target), "std::tie")) {
        FOR_ROLE(part, target, ROLE_ARGUMENT)
            machine_assign_to(machine, part, value, node);
    } else if (var) {
        Str type = machine_element_type(machine, variable_type(machine->codebase, var));
        value = formula_convert(machine->arena, value, type);
        value = formula_held_in(machine->arena, value, var->name);
        machine_set(machine, (Slot){.var = var, .place = var->name, .value = value, .node = node});
        const Node *referent = node_child(var->declaration, ROLE_VALUE);
        if ((var_type(var).flags & FLAG_REFERENCE) && is_memory(referent))
            machine_assign_to(machine, referent, value, node);
    } else {
        machine_give_up(machine, node);
    }
}

// Also `++` and `--`.
const Formula *machine_assign(Machine *machine, const Node *assignment)
{
    bool is_increment = node_is(assignment, NODE_UNARY);
    const Node *target = node_child(assignment, is_increment ? ROLE_VALUE : ROLE_TARGET);
    if (machine_steps(machine, node_var(target)))
        return machine_evaluate(machine, target);
    const Formula *value = is_increment
                               ? formula_constant(machine->arena, 1)
                               : machine_evaluate(machine, node_child(assignment, ROLE_VALUE));
    if (!str_is(assignment->name, "=")) {
        Str sign = str_slice(assignment->name, 0, assignment->name.len - 1);
        value = formula_binary(machine->arena, sign, machine_evaluate(machine, target), value);
    }
    machine_assign_to(machine, target, value, assignment);
    return value;
}

static void declare(Machine *machine, const Node *variable)
{
    if (node_child(variable, ROLE_ITEM)) {
        const Formula *whole = machine_evaluate(machine, node_child(variable, ROLE_VALUE));
        FOR_ROLE(part, variable, ROLE_ITEM)
            machine_assign_to(machine, part, whole, variable);
    } else if (variable->var) {
        const Formula *value = machine_initial_value(machine, variable);
        machine_set(machine, (Slot){variable->var, .place = variable->name, .value = value,
                                    .node = variable});
    }
}

// What a place holds on a path that does not set it.
static const Formula *unset_value(Machine *machine, const Slot *slot)
{
    Formula before = {slot->var ? FORMULA_CARRIED : FORMULA_LOAD, slot->place, slot->place,
                      .address = slot->address, .type = slot->value->type};
    return formula_new(machine->arena, before);
}

static void merge_arms(Machine *machine, const Formula *condition, const Machine *taken)
{
    FOR_EACH(slot, machine->slots) {
        if (!machine_slot(taken, slot))
            slot->value =
                formula_choice(machine->arena, condition, unset_value(machine, slot), slot->value);
    }
    FOR_EACH(slot, taken->slots) {
        const Slot *other = machine_slot(machine, slot);
        Slot merged = *slot;
        merged.value = formula_choice(machine->arena, condition, slot->value,
                                      other ? other->value : unset_value(machine, slot));
        if (slot->var && (!other || other->value != slot->value))
            merged.value = formula_held_in(machine->arena, merged.value, slot->var->name);
        machine_set(machine, merged);
    }
}

// Gives the machine as the arm leaves it, and puts `machine` back for the other arm.
static Machine execute_arm(Machine *machine, const Node *arm)
{
    SlotVec before = {0};
    FOR_EACH(slot, machine->slots)
        VEC_PUSH(machine->arena, &before, *slot);
    machine_execute(machine, arm);
    Machine taken = *machine;
    machine->slots = before;
    machine->returned = NULL;
    machine->has_continued = false;
    return taken;
}

static void join_arms(Machine *machine, const Node *statement, const Formula *condition,
                      const Machine *taken)
{
    if (taken->has_continued != machine->has_continued)
        machine_give_up(machine, statement);
    if (taken->returned && machine->returned)
        machine->returned =
            formula_choice(machine->arena, condition, taken->returned, machine->returned);
    else if (taken->returned || machine->returned)
        machine_give_up(machine, statement);
    merge_arms(machine, condition, taken);
}

// After `if (c) return a;` or `if (c) continue;` the rest of the block is the other arm.
static void execute_other_arm(Machine *machine, const Node *statement, const Machine *taken)
{
    machine_execute(machine, node_child(statement, ROLE_ELSE));
    if (!taken->returned && !taken->has_continued)
        return;
    for (const Node *rest = statement->next; rest; rest = rest->next)
        machine_execute(machine, rest);
    machine->has_continued |= taken->has_continued && node_is_loop(statement->parent->parent);
}

static void execute_if(Machine *machine, const Node *statement)
{
    machine_execute(machine, node_child(statement, ROLE_INITIALIZER));
    const Formula *condition = machine_evaluate(machine, node_child(statement, ROLE_CONDITION));
    machine->counts_lanes |= condition->has_width;
    const Node *body = node_child(statement, ROLE_BODY);
    if (machine->left_out && node_contains(statement, machine->left_out)) {
        machine_execute(machine, node_contains(body, machine->left_out)
                                     ? node_child(statement, ROLE_ELSE)
                                     : body);
        return;
    }
    // `if (i + width > n) break;` is the loop's own condition.
    if (condition->has_width
        && node_is(node_is(body, NODE_BLOCK) ? body->first_child : body, NODE_BREAK))
        return;
    Machine taken = execute_arm(machine, body);
    execute_other_arm(machine, statement, &taken);
    join_arms(machine, statement, condition, &taken);
}

const Node *last_statement(const Node *statement)
{
    const Node *last = statement;
    FOR_CHILD(inner, node_is(statement, NODE_BLOCK) ? statement : NULL)
        last = inner;
    return last == statement ? last : last_statement(last);
}

// A switch is a chain of choices, if no case falls through and `default` comes last.
static void execute_cases(Machine *machine, const Formula *subject, const Node *first, size_t count)
{
    if (!first)
        return;
    const Node *label = node_child(first, ROLE_VALUE);
    const Node *body = node_child(first, ROLE_BODY);
    bool ends =
        node_is(last_statement(body), NODE_BREAK) || node_is(last_statement(body), NODE_RETURN);
    if (first->kind != NODE_CASE || count == MAX_CASES || (first->next && (!ends || !label))) {
        machine_give_up(machine, first);
    } else if (!label) {
        machine_execute(machine, body);
    } else {
        const Formula *condition =
            formula_binary(machine->arena, S("=="), subject, machine_evaluate(machine, label));
        Machine taken = execute_arm(machine, body);
        execute_cases(machine, subject, first->next, count + 1);
        join_arms(machine, first, condition, &taken);
    }
}

static bool ends_its_case(const Node *statement)
{
    return statement->kind == NODE_BREAK
           && last_statement(node_child(node_enclosing(statement, NODE_CASE), ROLE_BODY))
                  == statement;
}

static bool may_change_something(const Machine *machine, const Node *call)
{
    FOR_DESCENDANT(part, call) {
        if (part->kind != NODE_NAME || !part->var)
            continue;
        uint32_t flags = variable_type(machine->codebase, part->var).flags;
        bool is_fixed = flags & FLAG_POINTER
                            ? flags & FLAG_POINTEE_CONST
                            : (flags & FLAG_CONST) || machine_steps(machine, part->var);
        if (!is_fixed || part->role == ROLE_CALLEE)
            return true;
    }
    return false;
}

// `v.load(p)` and `v.splat(&s)` fill the vector that they are called on.
bool call_fills_vector(const Machine *machine, const Node *call)
{
    const Var *var = node_var(call_receiver(call));
    return var && call_argument(call, 0) && type_is_vector(machine->codebase, var_type(var))
           && (setting_lists_qualified(machine->settings, "loads", call_name(call))
               || setting_lists_qualified(machine->settings, "broadcasts", call_name(call)));
}

static void execute_expression(Machine *machine, const Node *expression)
{
    const Formula *value = machine_evaluate(machine, expression);
    if (!node_is(expression, NODE_CALL))
        return;
    Str name = call_name(expression);
    bool is_followed = setting_lists_qualified(machine->settings, "stores", name)
                       || setting_lists_qualified(machine->settings, "without_effect", name)
                       || value->kind == FORMULA_CONSTANT;
    if (call_fills_vector(machine, expression))
        machine_assign_to(machine, call_receiver(expression), value, expression);
    else if (!is_followed && may_change_something(machine, expression))
        machine_give_up(machine, expression);
}

void machine_execute(Machine *machine, const Node *statement)
{
    if (!statement || machine->returned || machine->has_continued)
        return;
    if (machine->slots.count > MAX_SLOTS) {
        machine_give_up(machine, statement);
        return;
    }
    if (statement->kind == NODE_BLOCK || statement->kind == NODE_DECLARATION) {
        FOR_CHILD(child, statement)
            machine_execute(machine, child);
    } else if (statement->kind == NODE_VARIABLE) {
        declare(machine, statement);
    } else if (statement->kind == NODE_EXPRESSION) {
        execute_expression(machine, node_child(statement, ROLE_VALUE));
    } else if (statement->kind == NODE_IF) {
        execute_if(machine, statement);
    } else if (statement->kind == NODE_SWITCH) {
        execute_cases(machine, machine_evaluate(machine, node_child(statement, ROLE_VALUE)),
                      node_first_child(node_child(statement, ROLE_BODY)), 0);
    } else if (node_is_loop(statement)) {
        machine_execute_loop(machine, statement);
    } else if (statement->kind == NODE_RETURN && node_child(statement, ROLE_VALUE)) {
        machine->returned = machine_evaluate(machine, node_child(statement, ROLE_VALUE));
    } else if (statement->kind == NODE_CONTINUE) {
        machine->has_continued = true;
    } else if (statement->kind != NODE_EMPTY && statement->kind != NODE_ALIAS
               && !ends_its_case(statement)) {
        machine_give_up(machine, statement);
    }
}

const Formula *machine_apply(Machine *machine, const Node *function, const Formula *const *operands,
                             size_t count)
{
    if (!node_child(function, ROLE_BODY) || machine->depth > MAX_CALL_DEPTH)
        return NULL;
    Machine callee = *machine;
    callee.depth += CALL_DEPTH;
    callee.returned = NULL;
    callee.obstacle = NULL;
    if (node_child(function, ROLE_TEMPLATE) && count)
        callee.generic_type = operands[0]->type;
    size_t position = 0;
    FOR_ROLE(parameter, function, ROLE_PARAMETER) {
        if (position < count && parameter->var) {
            Str type = machine_element_type(&callee, var_type(parameter->var));
            const Formula *value = formula_convert(machine->arena, operands[position], type);
            machine_set(&callee, (Slot){parameter->var, .value = value, .node = parameter});
        }
        position++;
    }
    machine_execute(&callee, node_child(function, ROLE_BODY));
    machine->slots = callee.slots;
    machine->accesses = callee.accesses;
    machine->steps = callee.steps;
    machine->uses_vectors = callee.uses_vectors;
    machine->counts_lanes = callee.counts_lanes;
    machine->float_type = callee.float_type;
    machine->unknown_call = callee.unknown_call;
    machine->inner_start = callee.inner_start;
    if (callee.obstacle)
        return NULL;
    if (!callee.returned)
        return formula_constant(machine->arena, 0);
    Str type = machine_element_type(&callee, type_resolve(node_child(function, ROLE_TYPE)));
    return formula_convert(machine->arena, callee.returned, type);
}

const Formula *machine_apply_to_inputs(Machine *machine, const Node *function)
{
    const Formula *inputs[MAX_OPERANDS];
    size_t count = 0;
    FOR_ROLE(parameter, function, ROLE_PARAMETER) {
        if (count == MAX_OPERANDS)
            return NULL;
        Type type = type_resolve(node_child(parameter, ROLE_TYPE));
        Formula input = {
            FORMULA_INPUT,
            str_format(machine->arena, "arg%zu", count + 1),
            .value = (double)count,
            .type = machine_element_type(machine, type),
            .is_vector = type_is_vector(machine->codebase, type),
            .has_index = true,
        };
        inputs[count++] = formula_new(machine->arena, input);
    }
    return machine_apply(machine, function, inputs, count);
}
