#include "engine/model/cpp/device_launch.h"

#include <math.h>

#include "engine/model/flow/access.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/flow/shapes.h"
#include "engine/syntax/type.h"

enum {
    MOST_STEPS = 64,
};

typedef struct {
    const TranslationUnit *unit;
    Codebase *codebase;
    unsigned steps;
} Folder;

// The value of the only constant of that name in the headers; NULL if there is none or several.
static const Node *header_constant(const Folder *folder, const Node *name)
{
    SiteVec definitions = unit_definitions(folder->unit, name_last_part(name->name));
    const Node *only = definitions.count == 1 ? definitions.items[0].node : NULL;
    bool is_constant = node_is(only, NODE_VARIABLE) && (var_type(only->var).flags & FLAG_CONST);
    return is_constant ? node_child(only, ROLE_VALUE) : NULL;
}

static double apply(Str op, double left, double right)
{
    if (str_is(op, "+"))
        return left + right;
    if (str_is(op, "-"))
        return left - right;
    if (str_is(op, "*"))
        return left * right;
    if (str_is(op, "/") && right != 0)
        return trunc(left / right);
    if (str_is(op, "<<"))
        return left * exp2(right);
    return str_is(op, ">>") ? floor(left / exp2(right)) : NAN;
}

static bool is_unchanged_variable(Codebase *codebase, const Var *var)
{
    return var && var->declaration->kind == NODE_VARIABLE && !var_is_modified(codebase, var);
}

static double fold(Folder *folder, const Node *expression)
{
    double number = NAN;
    const Node *node = expression ? without_casts(expression) : NULL;
    if (!node || ++folder->steps > MOST_STEPS || node_number(&number, node))
        return number;
    if (node->kind == NODE_BINARY)
        return apply(node->name, fold(folder, node_child(node, ROLE_LEFT)),
                     fold(folder, node_child(node, ROLE_RIGHT)));
    if (node->kind != NODE_NAME)
        return NAN;
    if (!node->var)
        return fold(folder, header_constant(folder, node));
    const Node *value = resolved_value(folder->codebase, node);
    if (value == node && is_unchanged_variable(folder->codebase, node->var))
        value = node_child(node->var->declaration, ROLE_ARGUMENT);
    return value == node ? NAN : fold(folder, value);
}

static LaunchExtent from_operands(Folder *folder, const Node *first)
{
    LaunchExtent extent = {{1, 1, 1}};
    for (size_t axis = 0; first && axis < LAUNCH_AXES; first = node_next_in_role(first))
        extent.axes[axis++] = fold(folder, first);
    return extent;
}

// The first operand of `dim3(a, b)`, `{a, b}` or a variable made so; otherwise NULL.
static const Node *first_axis(Folder *folder, const Node *node, StrVec dim3_types)
{
    if (node_is(node, NODE_LIST))
        return node->first_child;
    if (node_is(node, NODE_CALL) && strvec_has(dim3_types, name_last_part(call_name(node))))
        return node_child(node, ROLE_ARGUMENT);
    const Var *var = node_is(node, NODE_NAME) ? node->var : NULL;
    if (!is_unchanged_variable(folder->codebase, var) || ++folder->steps > MOST_STEPS)
        return NULL;
    if (node_child(var->declaration, ROLE_ARGUMENT))
        return strvec_has(dim3_types, name_last_part(var_type(var).name))
                   ? node_child(var->declaration, ROLE_ARGUMENT)
                   : NULL;
    return first_axis(folder, node_child(var->declaration, ROLE_VALUE), dim3_types);
}

LaunchExtent launch_extent(const TranslationUnit *unit, const Node *expression, StrVec dim3_types)
{
    Codebase *codebase = unit->codebase;
    Folder folder = {unit, codebase};
    const Node *first = first_axis(&folder, expression, dim3_types);
    if (first)
        return from_operands(&folder, first);
    // `block.x = ...` may follow a definition that is a plain number.
    const Var *var = node_var(expression);
    bool is_edited = var && strvec_has(dim3_types, name_last_part(var_type(var).name))
                     && var_is_modified(codebase, var);
    return (LaunchExtent){{is_edited ? NAN : fold(&folder, expression), 1, 1}};
}
