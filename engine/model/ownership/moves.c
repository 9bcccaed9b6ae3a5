#include "engine/model/ownership/moves.h"

#include "engine/model/cpp/value_type.h"
#include "engine/model/flow/access.h"
#include "engine/model/flow/callees.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/lambdas/captures.h"

// One name of `auto [a, b] = x;`, which is a part of another object.
static bool is_binding(const Var *var)
{
    return node_is(var->declaration->parent, NODE_VARIABLE);
}

// A lambda that is not `mutable` sees its own copies as const.
static bool is_const_capture(const Node *name)
{
    const Node *lambda = node_function(name);
    const Node *body = node_child(lambda, ROLE_BODY);
    const Node *declaration = name->var->declaration;
    bool is_captured = declaration->kind == NODE_CAPTURE || closure_around(name);
    if (!is_captured || !node_is(lambda, NODE_LAMBDA) || !node_contains(body, name)
        || lambda_is_mutable(lambda))
        return false;
    const Node *deciding = NULL;
    FOR_ROLE(capture, lambda, ROLE_CAPTURE) {
        if (capture->name.len == 0 || str_eq(capture->name, name->name))
            deciding = capture;
    }
    return deciding && !node_has(deciding, FLAG_REFERENCE);
}

static bool is_member_in_const_method(const Node *name)
{
    const Node *field = name->var->declaration;
    return node_is(name->var->scope, NODE_CLASS) && node_has(node_function(name), FLAG_CONST)
           && !node_has(field, FLAG_STATIC) && type_is_plain_value(var_type(name->var))
           && !str_contains_word(node_text(field->parent), S("mutable"));
}

static bool is_const_place(Codebase *codebase, const Node *place, unsigned depth);

// Unlike a pointer or a tensor, a container hands its own constness to its elements.
static bool has_const_elements(Codebase *codebase, const Node *holder, unsigned depth)
{
    const Rules *rules = codebase->rules;
    Type type = expression_type(codebase, holder);
    if ((type.flags & FLAG_POINTER) && !(type.flags & FLAG_ARRAY))
        return type.flags & FLAG_POINTEE_CONST;
    if (flow_lists(codebase, "const_view_types", type.name))
        return true;
    bool is_container = (type_is_heavy(rules, type) && !type_is_tensor(rules, type))
                        || (type.flags & FLAG_ARRAY) || type_is_of(rules, type, "optional")
                        || type_is_of(rules, type, "tuple")
                        || type_is_of(rules, type, "fixed_array");
    return is_container && is_const_place(codebase, holder, depth + 1);
}

// `auto &` takes on the constness of what it names.
static bool is_const_variable(Codebase *codebase, const Node *name, unsigned depth)
{
    if (is_const_capture(name) || is_member_in_const_method(name))
        return true;
    const Node *declaration = name->var->declaration;
    if (is_binding(name->var))
        declaration = declaration->parent;
    Type type = type_resolve(node_child(declaration, ROLE_TYPE));
    // A `const T &&` overload exists to pass its argument on as it came.
    if (declaration->kind == NODE_PARAMETER && (type.flags & FLAG_RVALUE_REFERENCE))
        return false;
    if (!str_is(type.name, "auto") || !(type.flags & (FLAG_REFERENCE | FLAG_RVALUE_REFERENCE))
        || (type.flags & FLAG_CONST))
        return type.flags & FLAG_CONST;
    if (declaration->role == ROLE_TARGET)
        return has_const_elements(codebase, node_child(declaration->parent, ROLE_VALUE), depth);
    return is_const_place(codebase, node_child(declaration, ROLE_VALUE), depth + 1);
}

static bool is_const_place(Codebase *codebase, const Node *place, unsigned depth)
{
    enum {
        DEEPEST_PLACE = 16,
    };
    if (!place || depth > DEEPEST_PLACE)
        return false;
    if (place->kind == NODE_NAME)
        return place->var && is_const_variable(codebase, place, depth);
    if (place->kind == NODE_MEMBER && !node_has(place, FLAG_POINTER))
        return is_const_place(codebase, place->first_child, depth + 1);
    if (place->kind == NODE_MEMBER || place->kind == NODE_INDEX
        || node_is_named(place, NODE_UNARY, "*"))
        return has_const_elements(codebase, place->first_child, depth);
    if (str_is(call_name(place), "std::get"))
        return has_const_elements(codebase, call_argument(place, 0), depth);
    return calls_listed(codebase, place, "part_methods")
           && !node_has(node_child(place, ROLE_CALLEE), FLAG_POINTER)
           && has_const_elements(codebase, call_receiver(place), depth);
}

bool moves_from_const(Codebase *codebase, const Node *move)
{
    return is_const_place(codebase, moved_operand(move), 0);
}

static bool are_different_types(Type local, Type returned)
{
    bool is_known = local.name.len && !str_is(local.name, "auto") && returned.name.len
                    && !str_is(returned.name, "auto");
    if (!is_known)
        return false;
    if (!str_eq(name_last_part(local.name), name_last_part(returned.name)))
        return true;
    Type ours = type_argument(local, 0);
    Type theirs = type_argument(returned, 0);
    return ours.name.len && theirs.name.len
           && !str_eq(name_last_part(ours.name), name_last_part(theirs.name));
}

bool move_blocks_elision(Codebase *codebase, const Node *move)
{
    const Node *name = moved_operand(move);
    const Node *function = node_function(move);
    if (!node_is(move->parent, NODE_RETURN) || !node_is(name, NODE_NAME) || !function
        || var_owner(name->var) != function)
        return false;
    if (name->var->declaration->kind != NODE_VARIABLE || is_binding(name->var)
        || !type_is_plain_value(var_type(name->var)))
        return false;
    Type returned = type_resolve(node_child(function, ROLE_TYPE));
    return type_is_plain_value(returned)
           && !are_different_types(variable_type(codebase, name->var), returned);
}

bool is_movable_heavy_value(Codebase *codebase, const Var *var)
{
    if (!var_owner(var) || is_binding(var) || !type_is_plain_value(var_type(var))
        || (var_type(var).flags & FLAG_CONST))
        return false;
    Type type = variable_type(codebase, var);
    return type_is_plain_value(type) && type_is_heavy(codebase->rules, type)
           && !flow_lists(codebase, "view_types", type.name);
}

// Out of the class's sight, a base class is told from a member by its spelling.
static bool names_member(const Node *name)
{
    const Var *var = node_var(name);
    if (var && node_is(var->scope, NODE_CLASS) && node_is(var->declaration, NODE_VARIABLE))
        return type_is_plain_value(var_type(var));
    Str text = node_name(name);
    if ((var && !var_owner(var)) || text.len == 0 || str_contains(text, S("::")))
        return false;
    return !(text.ptr[0] >= 'A' && text.ptr[0] <= 'Z');
}

static bool is_copied_into_member(const Node *mention)
{
    const Node *parent = mention->parent;
    if (parent->kind == NODE_CALL && parent->role == ROLE_INITIALIZER)
        return mention->role == ROLE_ARGUMENT && !call_argument(parent, 1)
               && names_member(node_child(parent, ROLE_CALLEE));
    if (!node_is_named(parent, NODE_ASSIGN, "=") || mention->role != ROLE_VALUE)
        return false;
    const Node *target = node_child(parent, ROLE_TARGET);
    if (node_is(target, NODE_MEMBER))
        return node_is_named(node_child(target, ROLE_OBJECT), NODE_CONSTANT, "this");
    return node_is(target, NODE_NAME) && !var_owner(target->var) && names_member(target);
}

const Node *copy_into_member(Codebase *codebase, const Node *parameter)
{
    const Var *var = parameter->var;
    if (!function_is_constructor(parameter->parent) || !is_movable_heavy_value(codebase, var))
        return NULL;
    const Node *copy = NULL;
    NodeVec mentions = var->mentions;
    FOR_EACH(mention, mentions) {
        if (access_of(codebase, *mention) == ACCESS_MOVE)
            return NULL;
        if (is_copied_into_member(*mention))
            copy = *mention;
    }
    return copy;
}
