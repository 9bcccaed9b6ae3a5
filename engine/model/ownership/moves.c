#include "engine/model/ownership/moves.h"

#include "engine/model/flow/access.h"
#include "engine/model/flow/callees.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/value_type.h"

// One name of `auto [a, b] = x;`, which is a part of another object.
static bool is_binding(const Var *var)
{
    return node_is(var->declaration->parent, NODE_VARIABLE);
}

static bool has_word_before(const Node *node, const Node *part, const char *word)
{
    for (size_t i = part ? part->first_token : 0; i > node->first_token; i--) {
        if (str_is(token_text(node->tree, i - 1), word))
            return true;
    }
    return false;
}

// A lambda that is not `mutable` sees its own copies as const.
static bool is_const_capture(const Node *name)
{
    const Node *lambda = node_function(name);
    const Node *body = node_child(lambda, ROLE_BODY);
    const Node *declaration = name->var->declaration;
    bool is_captured = declaration->kind == NODE_CAPTURE || closure_around(name);
    if (!is_captured || !node_is(lambda, NODE_LAMBDA) || !node_contains(body, name)
        || has_word_before(lambda, body, "mutable"))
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

static bool is_const_place(const Node *place)
{
    if (node_is(place, NODE_MEMBER) && !node_has(place, FLAG_POINTER))
        return is_const_place(node_child(place, ROLE_OBJECT));
    const Var *var = node_is(place, NODE_NAME) ? place->var : NULL;
    if (!var)
        return false;
    if (is_const_capture(place) || is_member_in_const_method(place))
        return true;
    if (is_binding(var))
        return type_resolve(node_child(var->declaration->parent, ROLE_TYPE)).flags & FLAG_CONST;
    return var_type(var).flags & FLAG_CONST;
}

// `v[i]` of a const container, or `*p` and `p->x` of a pointer to const.
static bool is_const_element(const Node *place)
{
    bool is_through_pointer = node_is_named(place, NODE_UNARY, "*")
                              || (node_is(place, NODE_MEMBER) && node_has(place, FLAG_POINTER));
    const Var *var = node_var(node_first_child(place));
    if (!var || (!is_through_pointer && !node_is(place, NODE_INDEX)))
        return false;
    uint32_t flags = var_type(var).flags;
    if (flags & FLAG_POINTER)
        return flags & FLAG_POINTEE_CONST;
    return !is_through_pointer && (flags & FLAG_CONST);
}

bool moves_from_const(const Node *move)
{
    const Node *place = moved_operand(move);
    return is_const_place(place) || is_const_element(place);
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
