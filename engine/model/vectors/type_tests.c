// Conditions by which a template takes one path for float and another for the half types.
#include "engine/model/dtype.h"
#include "engine/model/vectors/machine.h"

typedef struct {
    const Node *type; // NULL if the code is no such test
    DtypeSet dtypes;  // for which it holds
} TypeTest;

// `std::is_same_v<T, float>` or `is_reduced_floating_point_v<T>`
static TypeTest trait_test(const Machine *machine, const Node *name)
{
    const Node *type = node_is(name, NODE_NAME) ? node_child(name, ROLE_TEMPLATE) : NULL;
    if (type && setting_lists_qualified(machine->settings, "narrow_type_tests", name->name))
        return (TypeTest){type, DTYPES_HALF};
    if (!type || !str_starts_with(name->name, S("std::is_same")))
        return (TypeTest){0};
    Str other = type_resolve(node_next_in_role(type)).name;
    return (TypeTest){type, DTYPE_BIT(dtype_from_spelling(machine->codebase->rules, other))};
}

static TypeTest test_in(const Machine *machine, const Node *node)
{
    const Node *left = node_child(node, ROLE_LEFT);
    const Node *right = node_child(node, ROLE_RIGHT);
    if (node_is_named(node, NODE_BINARY, "||")) {
        TypeTest first = trait_test(machine, left);
        TypeTest second = trait_test(machine, right);
        return (TypeTest){second.type ? first.type : NULL, first.dtypes | second.dtypes};
    }
    double bytes = 0;
    if (!node_is_named(node, NODE_BINARY, "==") || !node_is_named(left, NODE_UNARY, "sizeof")
        || !node_number(&bytes, right))
        return trait_test(machine, node);
    if (bytes == sizeof(float))
        return (TypeTest){left->first_child, DTYPE_BIT(DTYPE_FLOAT32)};
    return (TypeTest){left->first_child, bytes == 2 ? DTYPES_HALF : 0};
}

const Formula *machine_type_test(Machine *machine, const Node *node)
{
    TypeTest test = test_in(machine, node);
    if (!test.type || (test.dtypes != DTYPES_HALF && test.dtypes != DTYPE_BIT(DTYPE_FLOAT32)))
        return NULL;
    Str element = machine_element_type(machine, type_resolve(test.type));
    const Formula *is_float = formula_is_float(machine->arena, element);
    return test.dtypes == DTYPES_HALF ? formula_unary(machine->arena, S("!"), is_float) : is_float;
}
