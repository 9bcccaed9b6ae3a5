#include "engine/model/integration/reference_table.h"

#include "engine/model/operators/constants.h"
#include "engine/model/operators/differences.h"
#include "engine/model/operators/entries.h"
#include "engine/model/python/module.h"
#include "engine/model/python/names.h"

static void add_key(ReferenceTable *table, Codebase *codebase, Constant key)
{
    Str text;
    if (constant_string(&text, codebase, key))
        VEC_PUSH(codebase->arena, &table->keys, text);
    else
        table->is_complete = false;
}

// A dictionary, or the arguments of `dict(...)` or `update(...)`.
static void add_keys(ReferenceTable *table, Codebase *codebase, Site source, bool is_call)
{
    if (is_call) {
        FOR_ROLE(argument, source.node, ROLE_ARGUMENT) {
            if (argument->kind == NODE_KEYWORD)
                VEC_PUSH(codebase->arena, &table->keys, argument->name);
            else
                add_keys(table, codebase, (Site){source.path, argument}, false);
        }
        return;
    }
    ConstantVec keys = {0};
    table->is_complete &= constant_items(&keys, codebase, (Constant){source});
    FOR_EACH(key, keys)
        add_key(table, codebase, *key);
}

static void add_later_keys(ReferenceTable *table, Codebase *codebase, Str path, Str name)
{
    const PythonModule *module = python_module(codebase, path);
    const Var *var = module ? map_get(&module->vars, name) : NULL;
    for (size_t i = 0; var && i < var->mentions.count; i++) {
        const Node *use = var->mentions.items[i]->parent;
        if (use->kind == NODE_INDEX && use->role == ROLE_TARGET)
            add_key(table, codebase, (Constant){{path, node_child(use, ROLE_VALUE)}});
        else if (node_is_named(use, NODE_MEMBER, "update"))
            add_keys(table, codebase, (Site){path, use->parent}, true);
        else if (node_is_named(use, NODE_MEMBER, "setdefault"))
            add_key(table, codebase, (Constant){{path, call_argument(use->parent, 0)}});
        else if (node_is_named(use, NODE_ASSIGN, "|="))
            add_keys(table, codebase, (Site){path, node_child(use, ROLE_VALUE)}, false);
    }
}

ReferenceTable reference_table(Codebase *codebase, Str path, Str name, Str user)
{
    PythonTarget target = python_resolve_in_module(codebase, path, name);
    if (target.found != PYTHON_DEFINED)
        return (ReferenceTable){0};
    ReferenceTable table = {.site = target.site, .is_complete = true};
    const Node *first = target.site.node->var ? target.site.node->var->declaration : NULL;
    Site value = {target.site.path, first ? python_assigned_value(first) : NULL};
    add_keys(&table, codebase, value, str_is(call_name(value.node), "dict"));
    add_later_keys(&table, codebase, target.site.path, name);
    if (user.len && !str_eq(user, target.site.path))
        add_later_keys(&table, codebase, user, name);
    return table;
}

static const Node *decorator_callee(const Node *decorator)
{
    return decorator->kind == NODE_CALL ? node_child(decorator, ROLE_CALLEE) : decorator;
}

const Node *decorator_named(const Node *function, Str name)
{
    FOR_ROLE(decorator, function, ROLE_DECORATOR) {
        const Node *callee = decorator_callee(decorator);
        const Node *import = callee->var ? callee->var->declaration : NULL;
        if (str_eq(node_is(import, NODE_IMPORT_NAME) ? import->name : callee->name, name))
            return decorator;
    }
    return NULL;
}

Str decorator_module(Codebase *codebase, Site decorator)
{
    PythonTarget target =
        python_resolve(codebase, decorator.path, decorator_callee(decorator.node));
    return target.found == PYTHON_DEFINED ? target.site.path : S("");
}

static void add_losing_key(UnitVec *functions, const Revisions *revisions, Codebase *side,
                           const ChangedFile *file, Str name)
{
    if (!str_contains_word(file_text(revisions->base, file->old_path), name))
        return;
    StrVec before = reference_table(revisions->base, file->old_path, name, S("")).keys;
    StrVec after = reference_table(revisions->head, file->path, name, S("")).keys;
    const Backend *backend = layout_backend(side, file->path);
    FOR_EACH(key, before) {
        if (backend && !strvec_has(after, *key))
            units_add_once(side->arena, functions, python_function_named(side, backend, *key));
    }
}

UnitVec functions_concerning_table(const Revisions *revisions, Codebase *side, Str name)
{
    UnitVec functions = {0};
    FOR_EACH(path, difference_of(revisions, side)->paths) {
        if (!layout_backend(side, *path))
            continue;
        FOR_EACH(unit, unit_file(side, *path)->units) {
            if ((*unit)->node->kind == NODE_FUNCTION)
                VEC_PUSH(side->arena, &functions, *unit);
        }
    }
    FOR_EACH(file, revisions->change->files) {
        if (layout_backend(revisions->base, file->old_path))
            add_losing_key(&functions, revisions, side, file, name);
    }
    return functions;
}
