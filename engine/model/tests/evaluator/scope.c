// Names, modules and imports. Only the statements and files behind a name that is used are run.
#include <math.h>

#include "engine/base/path.h"
#include "engine/model/python/names.h"
#include "engine/model/tests/evaluator/evaluator.h"
#include "engine/model/tests/selection.h"
#include "engine/model/tests/word_index.h"

Scope *scope_new(Evaluator *ev, Scope *outer)
{
    spend(ev, sizeof(Scope) / sizeof(Str));
    Scope *scope = NEW(ev->arena, Scope);
    scope->outer = outer;
    if (outer) {
        scope->path = outer->path;
        scope->is_test = outer->is_test;
    }
    return scope;
}

Scope *module_scope(Evaluator *ev, Str path)
{
    Scope *scope = map_get(&ev->modules, path);
    if (scope)
        return scope;
    const Tree *tree = codebase_tree(ev->codebase, path);
    if (!tree)
        return NULL;
    scope = scope_new(ev, NULL);
    scope->path = str_copy(ev->codebase->arena, path);
    scope->bindings = block_bindings(ev->codebase, tree->root);
    scope_put(ev, scope, S("__name__"), value_text(ev, VALUE_STRING, scope->path));
    map_put(ev->arena, &ev->modules, scope->path, scope);
    return scope;
}

void scope_put(Evaluator *ev, Scope *scope, Str name, Value *value)
{
    spend(ev, 1);
    map_put(ev->arena, &scope->names, name, value);
}

// Module paths are asked for again in every pass of every test.
static void *new_path_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

// Tests reach helpers in other folders through `sys.path`, or the runner's own additions to it.
static Str only_test_module(Evaluator *ev, Str from, Str module)
{
    if (path_code_kind(ev->codebase->rules, from) != CODE_TEST)
        return (Str){0};
    Str found = {0};
    StrVec sources = test_sources(ev->codebase);
    FOR_EACH(source, sources) {
        if (!str_eq(path_stem(*source), module))
            continue;
        if (found.len)
            return (Str){0};
        found = *source;
    }
    return found;
}

static Str find_module(Evaluator *ev, Str from, Str module)
{
    Str root;
    str_cut(&root, NULL, module, S("."));
    if (setting_lists(ev->settings, "outside_packages", root))
        return (Str){0};
    Arena *arena = ev->codebase->arena;
    Map *cache = codebase_model(ev->codebase, new_path_cache);
    Str key = str_format(ev->arena, "%.*s %.*s", STR_ARG(module), STR_ARG(from));
    Str *path = map_get(cache, key);
    if (!path) {
        path = NEW(arena, Str);
        *path = str_copy(arena, python_module_path(ev->codebase, from, module));
        if (path->len == 0)
            *path = only_test_module(ev, from, module);
        map_put(arena, cache, str_copy(arena, key), path);
    }
    return *path;
}

Value *external_value(Evaluator *ev, Str qualified_name)
{
    Dtype dtype = vocabulary_dtype(ev->vocabulary, qualified_name);
    if (dtype)
        return value_dtype(ev, dtype);
    StrVec devices = {0};
    LibraryRole role = vocabulary_role(ev->vocabulary, qualified_name);
    if (role == LIBRARY_INFINITY)
        return value_float(ev, INFINITY);
    if (role == LIBRARY_DEVICE_VALUE)
        devices = setting_texts(ev->settings, "devices");
    if (devices.count)
        return value_text(ev, VALUE_STRING, devices.items[0]);
    return value_text(ev, VALUE_EXTERNAL, qualified_name);
}

// The file is not read until a member is asked for.
static Value *module_value(Evaluator *ev, Str from, Str name)
{
    Value *module = value_text(ev, VALUE_MODULE, name);
    module->site.path = from;
    return module;
}

static Scope *scope_of_module(Evaluator *ev, Str from, Str name)
{
    Str path = find_module(ev, from, name);
    return path.len ? module_scope(ev, path) : NULL;
}

// What the rules say a setting of the test suite is, such as a command-line option.
static Value *assumed_value(Evaluator *ev, Str name)
{
    const Yaml *assumed = yaml_get(setting(ev->settings, "assumed"), name);
    if (!assumed)
        return NULL;
    Str text = yaml_text(assumed);
    double number = 0;
    if (str_is(text, "true") || str_is(text, "false"))
        return value_bool(ev, str_is(text, "true"));
    return str_to_double(&number, text) ? value_float(ev, number)
                                        : value_text(ev, VALUE_STRING, text);
}

static Value *find_module_member(Evaluator *ev, const Value *module, Str name)
{
    Str from = module->site.path;
    Str dot = str_ends_with(module->text, S(".")) ? S("") : S(".");
    Str qualified = str_concat(ev->arena, str_concat(ev->arena, module->text, dot), name);
    if (vocabulary_role(ev->vocabulary, qualified)
        || vocabulary_comparer(ev->vocabulary, qualified))
        return external_value(ev, qualified);
    Value *member = assumed_value(ev, name);
    if (member)
        member = value_assumed(ev, member);
    Scope *scope = member ? NULL : scope_of_module(ev, from, module->text);
    if (scope)
        member = scope_get(ev, scope, name);
    // The product's switches are set while it runs.
    if (scope && value_is(member, VALUE_BOOL)
        && path_code_kind(ev->codebase->rules, scope->path) != CODE_TEST)
        return value_assumed(ev, member);
    if (member)
        return member;
    if (find_module(ev, from, qualified).len)
        return module_value(ev, from, qualified);
    return external_value(ev, qualified);
}

Value *module_member(Evaluator *ev, const Value *module, Str name)
{
    Value *member = module->scope ? map_get(&module->scope->names, name) : NULL;
    if (member)
        return member;
    member = find_module_member(ev, module, name);
    if (module->scope)
        scope_put(ev, module->scope, name, member);
    return member;
}

static Value *resolve_import(Evaluator *ev, Site site)
{
    const Node *item = site.node;
    Str source = item->parent->name;
    if (source.len)
        return module_member(ev, module_value(ev, site.path, source), item->name);
    Str name = node_child(item, ROLE_TARGET) ? item->name : import_bound_name(item);
    if (!find_module(ev, site.path, name).len && !find_module(ev, site.path, item->name).len)
        return external_value(ev, name);
    Value *module = module_value(ev, site.path, name);
    module->scope = scope_new(ev, NULL); // remembers the members that were asked for
    return module;
}

void run_deferred(Evaluator *ev, Scope *scope, const Node *statement)
{
    map_put_pointer(ev->arena, &scope->statements_run, statement, statement);
    Evaluator before = *ev;
    const Node *running = scope->running;
    scope->running = statement;
    ev->scope = scope;
    ev->flow = FLOW_NEXT;
    ev->loop_weight = 1;
    ev->modes = ev->module_modes;
    execute(ev, statement);
    ev->is_module_skipped |= ev->flow == FLOW_SKIP;
    scope->running = running;
    ev->scope = before.scope;
    ev->flow = ev->steps_left ? before.flow : FLOW_HALT;
    ev->loop_weight = before.loop_weight;
    ev->module_modes = ev->modes;
    ev->modes = before.modes;
    if (ev->module_modes.default_place != before.module_modes.default_place)
        ev->modes.default_place = ev->module_modes.default_place;
    if (ev->module_modes.default_dtype != before.module_modes.default_dtype)
        ev->modes.default_dtype = ev->module_modes.default_dtype;
    if (ev->module_modes.is_backend_enabled != before.module_modes.is_backend_enabled)
        ev->modes.is_backend_enabled = true;
}

static void run_statements_binding(Evaluator *ev, Scope *scope, Str name)
{
    const NodeVec *statements = map_get(&scope->bindings->statements, name);
    if (!statements)
        return;
    FOR_EACH(statement, *statements) {
        if (scope->running && (*statement)->first_token >= scope->running->first_token)
            return;
        if (spend(ev, 1) && !map_get_pointer(&scope->statements_run, *statement))
            run_deferred(ev, scope, *statement);
    }
}

void run_module_effects(Evaluator *ev)
{
    Scope *module = ev->scope;
    FOR_EACH(statement, module->bindings->calls) {
        const Node *callee = node_child((*statement)->first_child, ROLE_CALLEE);
        LibraryRole role =
            vocabulary_role(ev->vocabulary, python_qualified_name(ev->arena, callee));
        bool has_effect = role == LIBRARY_SKIP_NOW || role == LIBRARY_DEVICE_SWITCH
                          || role == LIBRARY_DEFAULT_DEVICE || role == LIBRARY_DEFAULT_DTYPE;
        if (has_effect && !map_get_pointer(&module->statements_run, *statement))
            run_deferred(ev, module, *statement);
    }
    StrVec hooks = setting_texts(ev->settings, "module_set_up");
    FOR_EACH(name, hooks) {
        Value *hook =
            map_has(&module->bindings->statements, *name) ? scope_get(ev, module, *name) : NULL;
        if (hook)
            call_value(ev, hook, &(Arguments){0});
    }
    ev->is_module_skipped |= ev->flow == FLOW_SKIP;
    ev->module_modes = ev->modes;
    ev->flow = ev->steps_left ? FLOW_NEXT : FLOW_HALT;
}

static bool may_supply(Evaluator *ev, Str path, Str name)
{
    return path.len
           && (file_has_word(ev->codebase, path, name)
               || file_has_word(ev->codebase, path, S("*")));
}

static Value *from_star_imports(Evaluator *ev, Scope *scope, Str name)
{
    if (scope->is_searching)
        return NULL;
    scope->is_searching = true;
    Value *value = NULL;
    for (size_t i = scope->bindings->star_imports.count; i > 0 && !value && spend(ev, 1); i--) {
        Str module = scope->bindings->star_imports.items[i - 1]->name;
        Str path = find_module(ev, scope->path, module);
        Scope *source = may_supply(ev, path, name) ? module_scope(ev, path) : NULL;
        if (source)
            value = scope_get(ev, source, name);
    }
    scope->is_searching = false;
    return value;
}

static Value *find_own_name(Evaluator *ev, Scope *scope, Str name)
{
    if (scope->bindings)
        run_statements_binding(ev, scope, name);
    Value *value = map_get(&scope->names, name);
    if (value_is(value, VALUE_IMPORT)) {
        // Absent while it is looked for: `from . import a` in a package means the submodule.
        scope_put(ev, scope, name, NULL);
        value = resolve_import(ev, value->site);
        scope_put(ev, scope, name, value);
    }
    if (!value && scope->bindings && !map_has(&scope->names, name)) {
        value = from_star_imports(ev, scope, name);
        if (value)
            scope_put(ev, scope, name, value);
    }
    return value;
}

Value *scope_get(Evaluator *ev, Scope *scope, Str name)
{
    if (!enter(ev, NULL))
        return NULL;
    Value *value = find_own_name(ev, scope, name);
    leave(ev);
    return value;
}

Value *find_name(Evaluator *ev, Str name)
{
    Value *value = NULL;
    for (Scope *scope = ev->scope; scope && !value; scope = scope->outer)
        value = scope_get(ev, scope, name);
    return value;
}

Value *look_up(Evaluator *ev, const Node *name)
{
    Value *value = name->var ? NULL : map_get_pointer(&ev->external_names, name);
    if (!value)
        value = find_name(ev, name->name);
    if (value)
        return value;
    // A local that no statement on this path has bound is not a built-in.
    if (name->var)
        return value_unknown(ev, name);
    value = external_value(ev, name->name);
    map_put_pointer(ev->arena, &ev->external_names, name, value);
    return value;
}

void bind_name(Evaluator *ev, Str name, Value *value)
{
    Scope *scope = ev->scope;
    // A hook that is not followed may give it another value before any test runs.
    if (scope->bindings && map_has(&scope->bindings->rebound, name))
        value = value == ev->none ? value_unknown(ev, NULL) : value_assumed(ev, value);
    if (scope->outer && strvec_has(scope->outer_names, name)) {
        scope = scope->outer;
        while (scope->outer && !map_has(&scope->names, name))
            scope = scope->outer;
        // The module's own statements for it must not run later, and undo this.
        scope_get(ev, scope, name);
    }
    scope_put(ev, scope, name, value);
}
