// The machine's expressions, calls aside.
#include "engine/model/cpp/value_type.h"
#include "engine/model/dtype.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/vectors/machine.h"

enum {
    MAX_STEPS = 20000,
    MAX_DEPTH = 300,
};

Machine machine_new(Arena *arena, const TranslationUnit *unit)
{
    Codebase *codebase = unit->codebase;
    return (Machine){arena, unit, codebase, setting(codebase->rules->settings, "vectors")};
}

bool type_is_vector(const Codebase *codebase, Type type)
{
    return setting_lists_qualified(codebase->rules->settings, "vectors.types", type.name);
}

static bool is_generic(Type type)
{
    const Node *declaration = node_var(type.node) ? type.node->var->declaration : NULL;
    return declaration && declaration->role == ROLE_TEMPLATE;
}

Str machine_element_type(const Machine *machine, Type type)
{
    if (type_is_vector(machine->codebase, type))
        type = type_argument(type, 0);
    // The usual choice is between an element type and float, to compute in.
    if (str_is(type.name, "std::conditional_t")) {
        Type arms[] = {type_argument(type, 1), type_argument(type, 2)};
        for (size_t i = 0; i < COUNT_OF(arms); i++) {
            Type element =
                type_is_vector(machine->codebase, arms[i]) ? type_argument(arms[i], 0) : arms[i];
            if (str_is(element.name, "float"))
                return element.name;
        }
        return (Str){0};
    }
    if (type.name.len == 0 || str_is(type.name, "auto") || str_is(type.name, "void")
        || str_is(type.name, "bool"))
        return (Str){0};
    if (machine->generic_type.len && is_generic(type))
        return machine->generic_type;
    if (setting_lists_qualified(machine->settings, "accumulation_types", type.name))
        return S("float");
    Dtype dtype = dtype_from_spelling(machine->codebase->rules, type.name);
    if (dtype == DTYPE_FLOAT32 || dtype == DTYPE_FLOAT64)
        return dtype == DTYPE_FLOAT32 ? S("float") : S("double");
    if ((DTYPE_BIT(dtype) & DTYPES_EXACT)
        || setting_lists_qualified(machine->settings, "integer_types", type.name))
        return S("int");
    return name_last_part(type.name);
}

static Formula typed_symbol(Machine *machine, Str name, Type type)
{
    return (Formula){
        FORMULA_SYMBOL,
        .name = name,
        .key = name,
        .type = machine_element_type(machine, type),
        .is_pointer = type.flags & (FLAG_POINTER | FLAG_ARRAY),
    };
}

// Code that is the same for every step, known by its tokens.
static const Formula *opaque_value(Machine *machine, const Node *node)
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
    symbol.is_fixed = node_is_named(node, NODE_UNARY, "sizeof")
                      || (node_is(node, NODE_NAME) && str_contains(node->name, S("::")));
    symbol.address.is_distinct = setting_lists(machine->settings, "data_pointers", call_name(node));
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
    symbol.address.is_per_step = symbol.address.is_scratch && machine->loop;
    symbol.address.is_distinct = node_is(var->declaration, NODE_PARAMETER)
                                 && var_definitions(machine->codebase, var).count == 1;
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
    bool is_member = node_enclosing(var->declaration, NODE_CLASS)
                     && !node_function(var->declaration)
                     && !node_has(var->declaration, FLAG_CONSTEXPR);
    if (definitions.count != 1 || is_member)
        return variable_symbol(machine, var);
    const Definition *only = &definitions.items[0];

    // What it was set to does not depend on this step.
    Machine outside = machine_new(machine->arena, machine->unit);
    outside.is_outside = true;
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
    bool has_start =
        node_is(var->declaration, NODE_VARIABLE) && node_child(var->declaration, ROLE_VALUE);
    const Formula *start = has_start ? machine_initial_value(machine, var->declaration)
                                     : variable_symbol(machine, var);
    index.name = S("i");
    return formula_binary(machine->arena, S("+"), start, formula_new(machine->arena, index));
}

static bool names_width(const Machine *machine, const Node *name)
{
    Str last = name_last_part(node_name(name));
    if (!setting_lists(machine->settings, "widths", last))
        return false;
    if (is_scratch_array(machine, node_var(node_child(name, ROLE_OBJECT))))
        return true;
    Type owner = node_is(name, NODE_MEMBER)
                     ? expression_type(machine->codebase, node_child(name, ROLE_OBJECT))
                     : type_of_qualifier(name);
    return type_is_vector(machine->codebase, owner);
}

static const Formula *width(Machine *machine, const Node *node)
{
    Str code = node_excerpt(machine->arena, node);
    return formula_new(machine->arena, (Formula){FORMULA_WIDTH, code, .type = S("int")});
}

static const Formula *name_value(Machine *machine, const Node *name)
{
    const Var *var = name->var;
    if (names_width(machine, name))
        return width(machine, name);
    if (!var)
        return opaque_value(machine, name);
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

static const Formula *unary_value(Machine *machine, const Node *node)
{
    const Node *operand = node_child(node, ROLE_VALUE);
    if (str_is(node->name, "*"))
        return machine_load(machine, machine_pointer_to(machine, node), node);
    if (str_is(node->name, "&"))
        return machine_pointer_to(machine, operand);
    if (str_is(node->name, "++") || str_is(node->name, "--"))
        return machine_assign(machine, node);
    if (str_is(node->name, "sizeof"))
        return opaque_value(machine, node);
    return formula_unary(machine->arena, node->name, machine_evaluate(machine, operand));
}

static const Formula *cast_value(Machine *machine, const Node *cast)
{
    Type type = type_resolve(node_child(cast, ROLE_TYPE));
    const Formula *value = machine_evaluate(machine, node_child(cast, ROLE_VALUE));
    if (!(type.flags & FLAG_POINTER))
        return formula_convert(machine->arena, value, machine_element_type(machine, type));
    if (value->kind != FORMULA_SYMBOL)
        return value;
    Formula pointer = *value;
    pointer.is_pointer = true;
    pointer.type = machine_element_type(machine, type);
    return formula_new(machine->arena, pointer);
}

static const Formula *call_value(Machine *machine, const Node *call)
{
    if (names_width(machine, node_child(call, ROLE_CALLEE)))
        return width(machine, call);
    if (setting_lists_qualified(machine->settings, "lane_counts", call_name(call))) {
        machine->counts_lanes = true;
        return width(machine, call);
    }
    const Formula *value = machine_call(machine, call);
    return value ? value : opaque_value(machine, call);
}

static const Formula *evaluate(Machine *machine, const Node *node)
{
    Arena *arena = machine->arena;
    double number = 0;
    if (node_number(&number, node))
        return formula_constant(arena, number);
    const Formula *type_test = machine_type_test(machine, node);
    if (type_test)
        return type_test;
    switch (node->kind) {
    case NODE_NAME:
        return name_value(machine, node);
    case NODE_MEMBER: // `this->scale` is `scale`
        return node->var ? name_value(machine, node) : opaque_value(machine, node);
    case NODE_CONSTANT:
        return str_is(node->name, "this") ? opaque_value(machine, node)
                                          : formula_constant(arena, str_is(node->name, "true"));
    case NODE_INDEX:
        return machine_load(machine, machine_pointer_to(machine, node), node);
    case NODE_UNARY:
        return unary_value(machine, node);
    case NODE_BINARY: {
        const Formula *left = machine_evaluate(machine, node_child(node, ROLE_LEFT));
        return formula_binary(arena, node->name, left,
                              machine_evaluate(machine, node_child(node, ROLE_RIGHT)));
    }
    case NODE_CONDITIONAL: {
        const Formula *condition = machine_evaluate(machine, node_child(node, ROLE_CONDITION));
        const Formula *then = machine_evaluate(machine, node_child(node, ROLE_VALUE));
        return formula_choice(arena, condition, then,
                              machine_evaluate(machine, node_child(node, ROLE_ELSE)));
    }
    case NODE_CAST:
        return cast_value(machine, node);
    case NODE_ASSIGN:
        return machine_assign(machine, node);
    case NODE_CALL:
        return call_value(machine, node);
    case NODE_LIST:
        if (node_count(node, ROLE_ITEM) == 1)
            return machine_evaluate(machine, node->first_child);
        return opaque_value(machine, node);
    default:
        return opaque_value(machine, node);
    }
}

const Formula *machine_evaluate(Machine *machine, const Node *expression)
{
    if (!expression || ++machine->steps > MAX_STEPS || machine->depth > MAX_DEPTH)
        return formula_unknown(machine->arena, node_excerpt(machine->arena, expression));
    machine->depth++;
    const Formula *value = evaluate(machine, expression);
    machine->depth--;
    return value;
}
