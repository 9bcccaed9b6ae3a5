// Names that are not local: library functions, dtypes, constants and the tree's own functions.
#include "engine/model/python/names.h"
#include "engine/model/python/module.h"
#include "engine/model/triton/machine.h"

bool tm_is_global(const Node *expression)
{
    while (node_is(expression, NODE_MEMBER))
        expression = expression->first_child;
    if (!node_is(expression, NODE_NAME))
        return false;
    const Var *var = expression->var;
    return !var || var->scope->kind == NODE_FILE || var->declaration->kind == NODE_IMPORT_NAME;
}

static bool is_defined_in_file(const Node *expression)
{
    while (expression->kind == NODE_MEMBER)
        expression = expression->first_child;
    return expression->var && expression->var->declaration->kind != NODE_IMPORT_NAME;
}

static bool is_from_library(const Session *session, Str qualified)
{
    Str package = {0};
    str_cut(&package, NULL, qualified, S("."));
    return setting_lists(session->words, "libraries", package);
}

Meaning tm_meaning(Machine *m, Site expression, bool may_leave_file)
{
    Session *session = m->session;
    const Meaning *known = map_get_pointer(&session->meanings, expression.node);
    if (known)
        return *known;
    Arena *arena = session->codebase->arena;
    Str qualified = python_qualified_name(arena, expression.node);
    Meaning meaning = {.name = name_last_part(qualified)};
    bool is_foreign = !is_defined_in_file(expression.node);
    if (is_foreign && !may_leave_file)
        return meaning;
    if (!is_foreign || !is_from_library(session, qualified)) {
        PythonTarget target = python_resolve(session->codebase, expression.path, expression.node);
        if (target.found == PYTHON_DEFINED)
            meaning.definition = target.site;
        if (target.found == PYTHON_EXTERNAL)
            meaning.name = name_last_part(target.name);
    }
    Meaning *kept = NEW(arena, Meaning);
    *kept = meaning;
    map_put_pointer(arena, &session->meanings, expression.node, kept);
    return meaning;
}

// Evaluated once, so that two uses of a constant that cannot be worked out are still equal.
static const Value *module_variable(Machine *m, Site target)
{
    const Value *value = map_get_pointer(&m->globals, target.node);
    if (value)
        return value;
    value = tv_new(m, VALUE_UNKNOWN);
    map_put_pointer(m->arena, &m->globals, target.node, value);
    const Node *source = python_assigned_value(target.node);
    if (source && python_binding_count(target.node->var) == 1) {
        value = tm_evaluate_in(m, (Site){target.path, source});
        map_put_pointer(m->arena, &m->globals, target.node, value);
    }
    return value;
}

const Value *tm_global(Machine *m, const Node *expression)
{
    Meaning meaning = tm_meaning(m, tm_here(m, expression), true);
    if (node_is(meaning.definition.node, NODE_NAME))
        return module_variable(m, meaning.definition);
    bool is_bare = expression->kind == NODE_NAME && !expression->var;
    Dtype dtype = meaning.definition.node || is_bare
                      ? DTYPE_UNKNOWN
                      : dtype_from_spelling(m->session->codebase->rules, meaning.name);
    if (dtype != DTYPE_UNKNOWN)
        return tv_typed(m, VALUE_DTYPE, dtype);
    if (!meaning.definition.node && expression->kind == NODE_MEMBER) {
        const Value *owner = tm_evaluate(m, expression->first_child);
        if (owner->kind == VALUE_NUMBER || value_has_dtype(owner))
            return tm_tensor_attribute(m, owner, expression->name);
    }
    Value *value = tv_new(m, meaning.definition.node ? VALUE_FUNCTION : VALUE_UNKNOWN);
    value->function = meaning.definition;
    value->name = meaning.name;
    return value;
}

bool tm_has_decorator(const Session *session, const Node *function, const char *list)
{
    FOR_ROLE(decorator, function, ROLE_DECORATOR) {
        const Node *name = decorator->kind == NODE_CALL ? decorator->first_child : decorator;
        if (setting_lists_qualified(session->words, list,
                                    python_qualified_name(session->codebase->arena, name)))
            return true;
    }
    return false;
}
