// What a variable holds, and the symbols that stand for values which cannot be followed further.
#include "engine/model/cpp/value_type.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/vectors/machine.h"

static Formula typed_symbol(Machine *machine, Str name, Type type)
{
    return (Formula){
        FORMULA_SYMBOL,
        .name = name,
        .key = name,
        .type = machine_element_type(machine, type),
        .is_pointer = type.flags & (FLAG_POINTER | FLAG_ARRAY),
        .address.is_writable = !(type.flags & FLAG_POINTEE_CONST),
    };
}

// The same for an object and for a reference to it.
static Str object_key(const Machine *machine, const Node *node)
{
    if (node_is(node, NODE_MEMBER)) {
        Str owner = object_key(machine, node_child(node, ROLE_OBJECT));
        return str_format(machine->arena, "%.*s.%.*s", STR_ARG(owner), STR_ARG(node->name));
    }
    const Var *var = node_is(node, NODE_NAME) ? node->var : NULL;
    bool is_reference = var && (var_type(var).flags & FLAG_REFERENCE);
    const Node *referent = is_reference ? resolved_value(machine->codebase, node) : node;
    return node_excerpt(machine->arena, node_is(referent, NODE_NAME) ? referent : node);
}

static bool is_size_of_array(const Machine *machine, const Node *call)
{
    return str_is(call_name(call), "std::size")
           && is_scratch_array(machine, node_var(call_argument(call, 0)));
}

static bool is_member(const Var *var)
{
    return node_enclosing(var->declaration, NODE_CLASS) && !node_function(var->declaration)
           && !node_has(var->declaration, FLAG_CONSTEXPR);
}

static Origin origin_of_expression(const Machine *machine, const Node *node)
{
    if (node_is(node, NODE_CALL)) {
        bool is_property = setting_lists(machine->settings, "data_pointers", call_name(node))
                           || setting_lists(machine->settings, "plain_calls", call_name(node));
        return is_property && call_receiver(node) ? ORIGIN_GIVEN : ORIGIN_UNKNOWN;
    }
    const Var *root = node_is(node, NODE_MEMBER) ? node_var(place_root(node)) : NULL;
    bool is_given = root && (root->declaration->role == ROLE_PARAMETER || is_member(root));
    return is_given ? ORIGIN_GIVEN : ORIGIN_UNKNOWN;
}

Str data_pointer_key(Arena *arena, Str tensor)
{
    return str_concat(arena, tensor, S(".data_ptr()"));
}

const Formula *machine_opaque(Machine *machine, const Node *node)
{
    Str code = node_excerpt(machine->arena, node);
    Type type = expression_type(machine->codebase, node);
    FOR_DESCENDANT(part, node) {
        const Slot wanted = {.var = part->var};
        const Slot *slot = part->var ? machine_slot(machine, &wanted) : NULL;
        if (machine_steps(machine, part->var) || (slot && slot->value->has_index))
            return formula_new(machine->arena, (Formula){FORMULA_UNKNOWN, code, .has_index = true});
    }
    if (type_is_vector(machine->codebase, type))
        return formula_unknown(machine->arena, code);
    Formula symbol = typed_symbol(machine, code, type);
    symbol.is_fixed = node_is_named(node, NODE_UNARY, "sizeof") || is_size_of_array(machine, node)
                      || (node_is(node, NODE_NAME) && str_contains(node->name, S("::")));
    symbol.origin = origin_of_expression(machine, node);
    symbol.address.is_distinct = setting_lists(machine->settings, "data_pointers", call_name(node));
    if (node_is(node, NODE_MEMBER))
        symbol.key = object_key(machine, node);
    if (call_receiver(node) && !call_argument(node, 0))
        symbol.owner = object_key(machine, call_receiver(node));
    if (symbol.address.is_distinct && symbol.owner.len)
        symbol.key = data_pointer_key(machine->arena, symbol.owner);
    return formula_new(machine->arena, symbol);
}

bool is_scratch_array(const Machine *machine, const Var *var)
{
    const Node *declaration = var ? var->declaration : NULL;
    if (!node_is(declaration, NODE_VARIABLE) || !node_function(declaration)
        || node_has(declaration, FLAG_STATIC) || (var_type(var).flags & FLAG_CONST))
        return false;
    return node_child(declaration, ROLE_SIZE)
           || setting_lists_qualified(machine->settings, "arrays", var_type(var).name);
}

static bool is_fixed(const Var *var)
{
    return var->declaration->role == ROLE_TEMPLATE || node_has(var->declaration, FLAG_CONSTEXPR);
}

// Other than by the steps of a loop.
static bool is_set_again(const Machine *machine, const Var *var)
{
    DefinitionVec definitions = var_definitions(machine->codebase, var);
    FOR_EACH(definition, definitions) {
        const Node *target = definition->target;
        if (target != var->declaration && !(stepper_in(target->parent).var && loop_around(target)))
            return true;
    }
    return false;
}

// It counts the steps of a loop, or is built up from the elements.
static bool is_measured(const Machine *machine, const Var *var, bool is_integer)
{
    if (node_is(var->declaration->parent, NODE_FOR_EACH))
        return true;
    DefinitionVec definitions = var_definitions(machine->codebase, var);
    FOR_EACH(definition, definitions) {
        const Node *loop = loop_around(definition->target);
        // A running offset may equal the product that other code spells out.
        bool is_counter = node_contains(node_child(loop, ROLE_STEP), definition->target)
                          && !stepper_in(definition->target->parent).amount;
        if (is_counter || (!is_integer && loop && !node_contains(loop, var->declaration)))
            return true;
        FOR_DESCENDANT(part, definition->value) {
            if (part->kind == NODE_CALL
                && setting_lists_qualified(machine->settings, "reductions", call_name(part)))
                return true;
        }
    }
    return false;
}

static Origin origin_of_variable(const Machine *machine, const Var *var, const Formula *symbol)
{
    if (var->declaration->role == ROLE_PARAMETER || is_member(var))
        return is_set_again(machine, var) ? ORIGIN_UNKNOWN : ORIGIN_GIVEN;
    return !symbol->is_pointer && is_measured(machine, var, str_is(symbol->type, "int"))
               ? ORIGIN_MEASURED
               : ORIGIN_UNKNOWN;
}

static const Formula *variable_symbol(Machine *machine, const Var *var)
{
    Type type = variable_type(machine->codebase, var);
    Formula symbol = typed_symbol(machine, var->name, type);
    // A vector that comes from elsewhere may hold the tail's scalar in every lane, or may not.
    if (type_is_vector(machine->codebase, type) && !symbol.is_pointer)
        return formula_unknown(machine->arena, var->name);
    symbol.is_known = true;
    symbol.is_fixed = is_fixed(var);
    symbol.has_index = machine_steps(machine, var);
    symbol.address.is_scratch = is_scratch_array(machine, var);
    symbol.address.is_table = node_count(node_child(var->declaration, ROLE_VALUE), ROLE_ITEM) > 1;
    symbol.address.is_per_step = symbol.address.is_scratch && machine->loop;
    symbol.address.is_distinct = node_is(var->declaration, NODE_PARAMETER)
                                 && var_definitions(machine->codebase, var).count == 1;
    symbol.origin = origin_of_variable(machine, var, &symbol);
    if (symbol.address.is_scratch && !symbol.is_pointer) {
        symbol.is_pointer = true;
        symbol.type = machine_element_type(machine, type_argument(type, 0));
    }
    return formula_new(machine->arena, symbol);
}

// Gives a value the type and, if it is opaque, the name of the variable that holds it.
static const Formula *held_by(Machine *machine, const Var *var, const Formula *value)
{
    Type type = var_type(var);
    Str element = machine_element_type(machine, type);
    bool is_pointer = variable_type(machine->codebase, var).flags & FLAG_POINTER;
    if (is_pointer && !value->is_pointer && value->kind != FORMULA_SYMBOL && !value->has_index)
        return variable_symbol(machine, var);
    if (value->kind != FORMULA_SYMBOL || value->is_known)
        return formula_convert(machine->arena, formula_held_in(machine->arena, value, var->name),
                               type.flags & FLAG_POINTER ? (Str){0} : element);
    Formula named = *value;
    named.name = var->name;
    named.is_fixed |= is_fixed(var);
    named.address.is_writable &= !(type.flags & FLAG_POINTEE_CONST);
    named.is_pointer |= (type.flags & FLAG_POINTER) != 0;
    if (named.type.len == 0 || named.is_pointer)
        named.type = element.len ? element : named.type;
    return formula_convert(machine->arena, formula_new(machine->arena, named), element);
}

const Formula *machine_initial_value(Machine *machine, const Node *variable)
{
    const Node *value = node_child(variable, ROLE_VALUE);
    if (!value && node_count(variable, ROLE_ARGUMENT) == 1)
        value = node_child(variable, ROLE_ARGUMENT);
    if (!variable->var)
        return formula_unknown(machine->arena, variable->name);
    if (!value && node_has(variable, FLAG_BRACED) && !node_child(variable, ROLE_ARGUMENT)
        && !is_scratch_array(machine, variable->var)
        && type_is_vector(machine->codebase, var_type(variable->var)))
        return formula_constant(machine->arena, 0);
    if (!value || node_child(variable, ROLE_SIZE) || is_scratch_array(machine, variable->var))
        return variable_symbol(machine, variable->var);
    machine->uses_vectors |= type_is_vector(machine->codebase, var_type(variable->var));
    return held_by(machine, variable->var, machine_evaluate(machine, value));
}

static bool is_assigned_in(const Machine *machine, const Var *var)
{
    DefinitionVec definitions = var_definitions(machine->codebase, var);
    FOR_EACH(definition, definitions) {
        if (definition->target != var->declaration
            && node_contains(machine->loop, definition->target))
            return true;
    }
    return false;
}

// `v.splat(&s)`, where nothing else fills `v`; else NULL.
static const Node *only_filling(const Machine *machine, const Var *var)
{
    const Node *only = NULL;
    FOR_EACH(mention, var->mentions) {
        const Node *call = method_call_on(*mention);
        if (!call || !call_fills_vector(machine, call))
            continue;
        if (only)
            return NULL;
        only = call;
    }
    return only;
}

// A variable that is set before the loop, followed to its value if it has just one.
static const Formula *outer_value(Machine *machine, const Node *name)
{
    const Var *var = name->var;
    DefinitionVec definitions = reaching_definitions(machine->codebase, name);
    if (definitions.count != 1 || is_member(var))
        return variable_symbol(machine, var);
    const Definition *only = &definitions.items[0];

    // What it was set to does not depend on this step.
    Machine outside = machine_new(machine->arena, machine->unit);
    outside.steps = machine->steps;
    outside.depth = machine->depth;
    outside.bounds = machine->bounds;
    // But `left = n - i` after the vector loop tells where that loop stopped.
    const Node *loop = machine->first_loop;
    if (loop && loop->tree == only->target->tree && only->target->first_token > loop->first_token
        && node_contains(node_function(loop), only->target)) {
        outside.first_loop = loop;
        outside.steppers = machine->steppers;
    }
    const Formula *value = NULL;
    const Node *filling = only_filling(machine, var);
    if (filling)
        value = held_by(&outside, var, machine_evaluate(&outside, filling));
    else if (node_is(only->target, NODE_VARIABLE)
             && !node_is(node_parent(only->target), NODE_FOR_EACH))
        value = machine_initial_value(&outside, only->target);
    else if (only->is_exact && only->value)
        value = held_by(&outside, var, machine_evaluate(&outside, only->value));
    machine->steps = outside.steps;
    // However a scalar came about, it is one value for the body and the tail.
    if (value && value->unknowns == UINT64_MAX && !value->has_index && !value->has_width
        && !value->is_vector && !value->is_pointer
        && !type_is_vector(machine->codebase, variable_type(machine->codebase, var)))
        value = NULL;
    return value ? value : variable_symbol(machine, var);
}

static const Formula *stepped_value(Machine *machine, const Var *var)
{
    Formula index = {FORMULA_INDEX, var->name, var->name, .type = S("int")};
    if (!(variable_type(machine->codebase, var).flags & FLAG_POINTER))
        return formula_new(machine->arena, index);
    bool has_start = node_is(var->declaration, NODE_VARIABLE)
                     && node_child(var->declaration, ROLE_VALUE) && !is_set_again(machine, var);
    const Formula *start = has_start ? machine_initial_value(machine, var->declaration)
                                     : variable_symbol(machine, var);
    index.name = S("i");
    return formula_binary(machine->arena, S("+"), start, formula_new(machine->arena, index));
}

const Formula *machine_variable(Machine *machine, const Node *name)
{
    const Var *var = name->var;
    if (machine_steps(machine, var))
        return stepped_value(machine, var);
    const Slot *slot = machine_slot(machine, &(Slot){.var = var});
    if (slot)
        return slot->value;
    if (machine->loop && is_assigned_in(machine, var)) {
        Str type = machine_element_type(machine, variable_type(machine->codebase, var));
        return formula_new(machine->arena,
                           (Formula){FORMULA_CARRIED, var->name, var->name, .type = type});
    }
    return outer_value(machine, name);
}
