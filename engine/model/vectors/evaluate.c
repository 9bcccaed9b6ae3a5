// The machine's expressions, calls and variables aside.
#include "engine/model/cpp/value_type.h"
#include "engine/model/dtype.h"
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

Str machine_vector_type(const Machine *machine, Type type)
{
    if (!type_is_vector(machine->codebase, type) || !type.node)
        return (Str){0};
    return node_text(type.node);
}

static Type owner_of(const Machine *machine, const Node *name)
{
    return node_is(name, NODE_MEMBER)
               ? expression_type(machine->codebase, node_child(name, ROLE_OBJECT))
               : type_of_qualifier(name);
}

static bool names_width(const Machine *machine, const Node *name)
{
    Str last = name_last_part(node_name(name));
    if (!setting_lists(machine->settings, "widths", last))
        return false;
    if (is_scratch_array(machine, node_var(node_child(name, ROLE_OBJECT))))
        return true;
    return type_is_vector(machine->codebase, owner_of(machine, name));
}

static const Formula *width(Machine *machine, const Node *node)
{
    Str code = node_excerpt(machine->arena, node);
    const Node *name = node_is(node, NODE_CALL) ? node->first_child : node;
    Str owner = machine_vector_type(machine, owner_of(machine, name));
    return formula_new(machine->arena,
                       (Formula){FORMULA_WIDTH, code, .type = S("int"), .owner = owner});
}

static const Formula *name_value(Machine *machine, const Node *name)
{
    if (names_width(machine, name))
        return width(machine, name);
    return name->var ? machine_variable(machine, name) : machine_opaque(machine, name);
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
        return machine_opaque(machine, node);
    return formula_unary(machine->arena, node->name, machine_evaluate(machine, operand));
}

static const Formula *cast_value(Machine *machine, const Node *cast)
{
    Type type = type_resolve(node_child(cast, ROLE_TYPE));
    const Formula *value = machine_evaluate(machine, node_child(cast, ROLE_VALUE));
    if (!(type.flags & FLAG_POINTER))
        return formula_convert(machine->arena, value, machine_element_type(machine, type));
    Formula pointer = *value;
    pointer.address.view = type.name;
    if (value->kind == FORMULA_SYMBOL) {
        pointer.is_pointer = true;
        pointer.type = machine_element_type(machine, type);
    }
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
    if (value)
        return value;
    if (!machine->unknown_call
        && !setting_lists_qualified(machine->settings, "plain_calls", call_name(call))
        && !setting_lists_qualified(machine->settings, "data_pointers", call_name(call))
        && !setting_lists_qualified(machine->settings, "without_effect", call_name(call)))
        machine->unknown_call = call;
    return machine_opaque(machine, call);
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
        return node->var ? name_value(machine, node) : machine_opaque(machine, node);
    case NODE_CONSTANT:
        return str_is(node->name, "this") ? machine_opaque(machine, node)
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
        return machine_opaque(machine, node);
    default:
        return machine_opaque(machine, node);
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
