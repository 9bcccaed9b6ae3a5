#include "engine/model/python/module.h"
#include "engine/model/python/names.h"

enum {
    LONGEST_ALIAS_CHAIN = 16,
};

Str python_imported_name(Arena *arena, const Node *import_name)
{
    Str module = import_name->parent->name;
    if (module.len == 0)
        return import_name->first_child ? import_name->name : import_name->var->name;
    const char *separator = str_ends_with(module, S(".")) ? "" : ".";
    return str_format(arena, "%.*s%s%.*s", STR_ARG(module), separator, STR_ARG(import_name->name));
}

static Str qualify(Arena *arena, const Node *expression, unsigned aliases);

static Str qualify_name(Arena *arena, const Node *name, unsigned aliases)
{
    const Var *var = name->var;
    if (!var)
        return name->name;
    if (var->declaration->kind == NODE_IMPORT_NAME)
        return python_imported_name(arena, var->declaration);
    if (var->scope->kind != NODE_FILE)
        return (Str){0};
    const Node *value = python_assigned_value(var->declaration);
    bool is_alias = (node_is(value, NODE_NAME) || node_is(value, NODE_MEMBER))
                    && aliases < LONGEST_ALIAS_CHAIN && python_binding_count(var) == 1;
    Str original = is_alias ? qualify(arena, value, aliases + 1) : (Str){0};
    return original.len ? original : name->name;
}

static Str qualify(Arena *arena, const Node *expression, unsigned aliases)
{
    if (node_is(expression, NODE_NAME))
        return qualify_name(arena, expression, aliases);
    if (!node_is(expression, NODE_MEMBER))
        return (Str){0};
    Str object = qualify(arena, node_child(expression, ROLE_OBJECT), aliases);
    if (object.len == 0)
        return object;
    return str_concat(arena, str_concat(arena, object, S(".")), expression->name);
}

Str python_qualified_name(Arena *arena, const Node *expression)
{
    return qualify(arena, expression, 0);
}
