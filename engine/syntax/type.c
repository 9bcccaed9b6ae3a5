#include "engine/syntax/type.h"

#include "engine/syntax/cpp/cpp_node.h"
#include "engine/syntax/node.h"

enum {
    MAX_ALIAS_STEPS = 32,
    TYPE_FLAGS = FLAG_CONST | FLAG_POINTER | FLAG_POINTEE_CONST | FLAG_REFERENCE
                 | FLAG_RVALUE_REFERENCE | FLAG_ARRAY,
};

// The flags of `outer` applied to a type that has the flags `inner`.
static uint32_t combine_flags(uint32_t outer, uint32_t inner)
{
    if ((outer & FLAG_POINTER) && (inner & FLAG_CONST))
        inner = (inner & ~(uint32_t)FLAG_CONST) | FLAG_POINTEE_CONST;
    return (outer | inner) & TYPE_FLAGS;
}

static const Node *aliased_type(const Var *var)
{
    bool is_alias = var && node_is(var->declaration, NODE_ALIAS);
    return is_alias ? node_child(var->declaration, ROLE_TYPE) : NULL;
}

// `x` in `decltype(x)`, if it is a variable.
static const Node *declared_type(const Node *type)
{
    const Node *value = str_is(type->name, "decltype") ? node_child(type, ROLE_VALUE) : NULL;
    const Var *var = node_is(value, NODE_NAME) ? value->var : NULL;
    const Node *declared = var ? node_child(var->declaration, ROLE_TYPE) : NULL;
    return str_is(node_name(declared), "auto") ? NULL : declared;
}

Type type_resolve(const Node *type)
{
    Type resolved = {0};
    for (int step = 0; step < MAX_ALIAS_STEPS; step++) {
        if (!node_is(type, NODE_TYPE) && !node_is(type, NODE_NAME))
            break;
        if (type->name.len == 0 && step > 0)
            break; // `typedef struct {} T`
        resolved.name = type->name;
        resolved.flags = combine_flags(resolved.flags, type->flags);
        // With `using std::vector` or an alias template, the arguments stand where it is used.
        if (!node_child(resolved.node, ROLE_TEMPLATE))
            resolved.node = type;
        type = type->var ? aliased_type(type->var) : declared_type(type);
    }
    return resolved;
}

Type var_type(const Var *var)
{
    if (!var
        || (!node_is(var->declaration, NODE_VARIABLE)
            && !node_is(var->declaration, NODE_PARAMETER)))
        return (Type){0};
    return type_resolve(node_child(var->declaration, ROLE_TYPE));
}

Type type_argument(Type type, size_t index)
{
    return type_resolve(node_nth(type.node, ROLE_TEMPLATE, index));
}

Type type_of_qualifier(const Node *name)
{
    if (!node_is(name, NODE_NAME) && !node_is(name, NODE_TYPE))
        return (Type){0};
    size_t split = str_find_last(name->name, S("::"));
    if (split == STR_NOT_FOUND || name->tree->language != LANG_CPP)
        return (Type){0};
    Type aliased = type_resolve(aliased_type(((const CppNode *)name)->qualifier));
    if (aliased.name.len == 0)
        return (Type){.name = str_slice(name->name, 0, split), .node = name};
    if (!node_child(aliased.node, ROLE_TEMPLATE) && node_child(name, ROLE_TEMPLATE))
        aliased.node = name;
    return aliased;
}

Str name_without_alias(Arena *arena, const Node *name)
{
    Type space = type_of_qualifier(name);
    if (space.name.len == 0 || space.node == name)
        return node_name(name);
    const Node *alias = space.node->parent;
    if (!str_is(token_text(alias->tree, alias->first_token), "namespace"))
        return name->name;
    Str last = name_last_part(name->name);
    return str_format(arena, "%.*s::%.*s", STR_ARG(space.name), STR_ARG(last));
}

bool type_is_plain_value(Type type)
{
    return !(type.flags & (FLAG_POINTER | FLAG_REFERENCE | FLAG_RVALUE_REFERENCE | FLAG_ARRAY));
}
