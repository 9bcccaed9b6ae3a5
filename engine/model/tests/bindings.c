#include "engine/model/tests/bindings.h"

#include "engine/syntax/shape.h"

Str import_bound_name(const Node *import_name)
{
    const Node *alias = node_child(import_name, ROLE_TARGET);
    if (alias)
        return alias->name;
    Str first;
    str_cut(&first, NULL, import_name->name, S("."));
    return first;
}

static void add_target(Arena *arena, StrVec *names, const Node *target)
{
    while (node_is(target, NODE_MEMBER) || node_is(target, NODE_INDEX))
        target = node_child(target, ROLE_OBJECT);
    if (node_is(target, NODE_NAME))
        VEC_PUSH(arena, names, target->name);
    if (node_is(target, NODE_TUPLE) || node_is(target, NODE_LIST)
        || node_is(target, NODE_STARRED)) {
        FOR_CHILD(item, target)
            add_target(arena, names, item);
    }
}

const Node *called_local_function(const Node *call)
{
    const Var *var = node_var(node_is(call, NODE_CALL) ? node_child(call, ROLE_CALLEE) : call);
    return var && node_is(var->declaration, NODE_FUNCTION) ? var->declaration : NULL;
}

static void add_changed_globals(Arena *arena, StrVec *names, const Node *call)
{
    FOR_DESCENDANT(node, called_local_function(call)) {
        const Node *object = NULL;
        if (node->kind == NODE_INDEX && node->role == ROLE_TARGET)
            object = node_child(node, ROLE_OBJECT);
        else if (node->kind == NODE_CALL && node_is(node->parent, NODE_EXPRESSION))
            object = call_receiver(node);
        const Var *var = node_var(object);
        if (var && !var_is_local(var) && node_is(var->declaration, NODE_NAME))
            VEC_PUSH(arena, names, object->name);
    }
}

StrVec statement_bound_names(Arena *arena, const Node *statement)
{
    StrVec names = {0};
    for (const Node *node = statement; node;) {
        bool is_leaf = true;
        FOR_ROLE(decorator, node, ROLE_DECORATOR)
            add_changed_globals(arena, &names, decorator);
        if (node->kind == NODE_CALL && node_is(node->parent, NODE_EXPRESSION))
            add_changed_globals(arena, &names, node);
        if (node->kind == NODE_FUNCTION || node->kind == NODE_CLASS)
            VEC_PUSH(arena, &names, node->name);
        else if (node->kind == NODE_IMPORT_NAME)
            VEC_PUSH(arena, &names, import_bound_name(node));
        else if (node->role == ROLE_TARGET)
            add_target(arena, &names, node);
        else if (node->kind == NODE_CALL && node_is(node->parent, NODE_EXPRESSION))
            add_target(arena, &names, call_receiver(node));
        else
            is_leaf = node->kind == NODE_LAMBDA || node->kind == NODE_COMPREHENSION;
        node = is_leaf ? node_walk_past(node, statement) : node_walk(node, statement);
    }
    return names;
}

static bool has_configured_decorator(const Node *statement)
{
    FOR_ROLE(decorator, statement, ROLE_DECORATOR) {
        FOR_ROLE(argument, decorator, ROLE_ARGUMENT) {
            if (argument->kind == NODE_KEYWORD)
                return true;
        }
    }
    return false;
}

static void add_statement(Arena *arena, Bindings *bindings, const Node *statement)
{
    if (statement->kind == NODE_FUNCTION && has_configured_decorator(statement))
        VEC_PUSH(arena, &bindings->configured_functions, statement);
    if (statement->kind == NODE_EXPRESSION && node_is(statement->first_child, NODE_CALL))
        VEC_PUSH(arena, &bindings->calls, statement);
    StrVec names = statement_bound_names(arena, statement);
    FOR_EACH(name, names) {
        NodeVec *statements = map_get(&bindings->statements, *name);
        if (!statements) {
            statements = NEW(arena, NodeVec);
            map_put(arena, &bindings->statements, *name, statements);
        }
        if (statements->count == 0 || VEC_LAST(*statements) != statement)
            VEC_PUSH(arena, statements, statement);
    }
    if (!strvec_has(names, S("*")))
        return;
    FOR_DESCENDANT(node, statement) {
        if (node_is_named(node, NODE_IMPORT_NAME, "*"))
            VEC_PUSH(arena, &bindings->star_imports, node->parent);
    }
}

static void *new_bindings_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

const Bindings *block_bindings(Codebase *codebase, const Node *block)
{
    Map *cache = codebase_model(codebase, new_bindings_cache);
    Bindings *bindings = map_get_pointer(cache, block);
    if (bindings)
        return bindings;
    bindings = NEW(codebase->arena, Bindings);
    FOR_CHILD(statement, block)
        add_statement(codebase->arena, bindings, statement);
    bool has_globals = block->kind == NODE_FILE && str_contains(block->tree->source, S("global "));
    FOR_DESCENDANT(node, has_globals ? block : NULL) {
        if (node_is(node->parent, NODE_GLOBAL))
            map_put(codebase->arena, &bindings->rebound, node->name, node);
    }
    map_put_pointer(codebase->arena, cache, block, bindings);
    return bindings;
}
