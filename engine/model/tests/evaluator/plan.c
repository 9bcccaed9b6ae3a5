// Reads the marks of a test: whether it is skipped, and which rows it runs with.
#include "engine/base/path.h"
#include "engine/model/tests/evaluator/rows.h"
#include "engine/model/tests/evaluator/tensor.h"

// `a, b` or `a b`
static StrVec split_names(Arena *arena, Str text)
{
    StrVec names = {0};
    size_t start = 0;
    for (size_t i = 0; i <= text.len; i++) {
        if (i < text.len && char_is_word(text.ptr[i]))
            continue;
        if (i > start)
            VEC_PUSH(arena, &names, str_slice(text, start, i));
        start = i + 1;
    }
    return names;
}

StrVec names_in(Evaluator *ev, const Value *value)
{
    if (value_is(value, VALUE_STRING))
        return split_names(ev->arena, value->text);
    StrVec names = {0};
    for (size_t i = 0; value_is(value, VALUE_LIST) && i < value->items.count; i++)
        VEC_PUSH(ev->arena, &names, value->items.items[i]->text);
    return names;
}

static bool always_skips(Evaluator *ev, const Value *mark)
{
    LibraryRole role = value_role(ev, mark);
    const Value *condition = argument(mark->arguments, 0, "condition");
    // pytest takes a condition in a string for code, which is not followed.
    bool is_certain = condition && condition->kind != VALUE_STRING && !condition->is_assumed;
    Truth truth = is_certain ? value_truth(condition) : TRUTH_UNKNOWN;
    if (role == LIBRARY_EXPECTED_FAILURE)
        return !condition || truth == TRUTH_YES;
    return role == LIBRARY_SKIP_MARK || (role == LIBRARY_SKIP_IF && truth == TRUTH_YES)
           || (role == LIBRARY_SKIP_UNLESS && truth == TRUTH_NO);
}

static ValueVec one_or_many(Evaluator *ev, Value *value)
{
    return value_is(value, VALUE_LIST) ? value->items
                                       : arguments_of(ev, NULL, value, NULL).positional;
}

// NULL if the row is skipped.
static Value *read_row(Evaluator *ev, Value *row, size_t name_count)
{
    if (value_role(ev, row) == LIBRARY_ROW && row->arguments) {
        Value *marked = argument(row->arguments, BY_KEYWORD, "marks");
        ValueVec marks =
            one_or_many(ev, marked ? marked : argument(row->arguments, BY_KEYWORD, "decorators"));
        FOR_EACH(mark, marks) {
            if (always_skips(ev, *mark))
                return NULL;
        }
        ValueVec given = row->arguments->positional;
        if (given.count != 1 || name_count == 1)
            return value_list(ev, given);
        row = given.items[0];
    }
    if (name_count == 1)
        return value_list(ev, (ValueVec){&row, 1, 1});
    return row->kind == VALUE_LIST || row->kind == VALUE_OBJECT ? row : value_new(ev, VALUE_LIST);
}

static void add_axis(Evaluator *ev, TestPlan *plan, Axis axis, Value *rows)
{
    ValueVec items;
    value_items(&items, ev, rows);
    FOR_EACH(item, items) {
        Value *row = read_row(ev, *item, axis.names.count);
        if (row)
            VEC_PUSH(ev->arena, &axis.rows, row);
    }
    plan->is_skipped |= axis.rows.count == 0;
    VEC_PUSH(ev->arena, &plan->axes, axis);
}

static void read_parametrize(Evaluator *ev, TestPlan *plan, const Arguments *arguments)
{
    Axis axis = {.names = names_in(ev, argument(arguments, 0, "argnames"))};
    const Value *indirect = argument(arguments, BY_KEYWORD, "indirect");
    if (indirect && value_truth(indirect) == TRUTH_YES)
        axis.for_fixtures = indirect->kind == VALUE_LIST ? names_in(ev, indirect) : axis.names;
    add_axis(ev, plan, axis, argument(arguments, 1, "argvalues"));
}

// Rows whose values go to the parameters in order.
static void read_expand(Evaluator *ev, TestPlan *plan, const Arguments *arguments)
{
    Axis axis = {0};
    FOR_ROLE(parameter, visible_definition(plan->function), ROLE_PARAMETER) {
        if (!plan->class || !str_is(parameter->name, "self"))
            VEC_PUSH(ev->arena, &axis.names, parameter->name);
    }
    ValueVec items;
    value_items(&items, ev, argument(arguments, 0, "input"));
    FOR_EACH(item, items)
        VEC_PUSH(ev->arena, &axis.rows, value_list(ev, one_or_many(ev, *item)));
    if (axis.rows.count)
        VEC_PUSH(ev->arena, &plan->axes, axis);
}

// Each keyword stands for the values that a parameter is drawn from.
static void read_drawn_rows(Evaluator *ev, TestPlan *plan, const Arguments *arguments)
{
    FOR_EACH(entry, arguments->keywords.entries) {
        Axis axis = {0};
        VEC_PUSH(ev->arena, &axis.names, entry->key);
        add_axis(ev, plan, axis, entry->value);
    }
}

static void read_used_fixtures(Evaluator *ev, TestPlan *plan, const Arguments *arguments)
{
    FOR_EACH(name, arguments->positional)
        VEC_PUSH(ev->arena, &plan->automatic_fixtures, (*name)->text);
}

static void add_dtype_axis(Evaluator *ev, TestPlan *plan, Value *dtypes)
{
    const Value *first = dtypes->items.count ? dtypes->items.items[0] : NULL;
    Axis axis = {0};
    VEC_PUSH(ev->arena, &axis.names, value_is(first, VALUE_LIST) ? S("dtypes") : S("dtype"));
    add_axis(ev, plan, axis, dtypes);
}

static void read_mark(Evaluator *ev, TestPlan *plan, const Value *mark)
{
    LibraryRole role = value_role(ev, mark);
    plan->is_skipped |= always_skips(ev, mark);
    plan->is_opinfo_driven |= role == LIBRARY_OPINFO;
    if (!mark->arguments)
        return;
    Value *allowed = argument(mark->arguments, BY_KEYWORD, "allowed_dtypes");
    if (role == LIBRARY_PARAMETRIZE)
        read_parametrize(ev, plan, mark->arguments);
    else if (role == LIBRARY_EXPAND)
        read_expand(ev, plan, mark->arguments);
    else if (role == LIBRARY_DRAWN_ROWS)
        read_drawn_rows(ev, plan, mark->arguments);
    else if (role == LIBRARY_USE_FIXTURES)
        read_used_fixtures(ev, plan, mark->arguments);
    else if (role == LIBRARY_TOLERANCES)
        plan->tolerances = argument(mark->arguments, 0, NULL);
    else if (role == LIBRARY_DEVICE_DTYPES
             || (role == LIBRARY_DTYPES && !find_mark(ev, plan->function, LIBRARY_DEVICE_DTYPES)))
        add_dtype_axis(ev, plan, value_list(ev, mark->arguments->positional));
    else if (role == LIBRARY_OPINFO && allowed)
        add_dtype_axis(ev, plan, allowed);
}

static void read_marks(Evaluator *ev, TestPlan *plan, ValueVec marks)
{
    FOR_EACH(mark, marks)
        read_mark(ev, plan, *mark);
}

static void read_scope_marks(Evaluator *ev, TestPlan *plan, Scope *scope)
{
    read_marks(ev, plan, one_or_many(ev, scope_get(ev, scope, S("pytestmark"))));
    const Value *is_test = scope_get(ev, scope, S("__test__"));
    plan->is_skipped |= is_test && value_truth(is_test) == TRUTH_NO;
}

static bool is_supplied(const TestPlan *plan, Str name)
{
    FOR_EACH(axis, plan->axes) {
        if (strvec_has(axis->names, name))
            return true;
    }
    return false;
}

static void add_fixture_axes(Evaluator *ev, TestPlan *plan, Map *seen, Str name)
{
    if (map_has(seen, name) || !enter(ev, NULL))
        return;
    map_put(ev->arena, seen, name, NULL);
    Value *fixture = find_fixture(ev, plan, name);
    const Value *mark = find_mark(ev, fixture, LIBRARY_FIXTURE);
    Value *parameters = mark ? argument(mark->arguments, BY_KEYWORD, "params") : NULL;
    if (value_is_given(parameters) && !is_supplied(plan, name)) {
        Axis axis = {0};
        VEC_PUSH(ev->arena, &axis.names, name);
        axis.for_fixtures = axis.names;
        add_axis(ev, plan, axis, parameters);
    }
    FOR_ROLE(parameter, fixture ? visible_definition(fixture) : NULL, ROLE_PARAMETER)
        add_fixture_axes(ev, plan, seen, parameter->name);
    leave(ev);
}

static void add_automatic_fixtures(Evaluator *ev, TestPlan *plan, const Scope *home)
{
    FOR_EACH(definition, home->bindings->configured_functions) {
        FOR_ROLE(decorator, *definition, ROLE_DECORATOR) {
            if (node_is_named(call_keyword(decorator, S("autouse")), NODE_CONSTANT, "True"))
                VEC_PUSH(ev->arena, &plan->automatic_fixtures, (*definition)->name);
        }
    }
}

static void find_fixture_homes(Evaluator *ev, TestPlan *plan, Scope *module)
{
    VEC_PUSH(ev->arena, &plan->fixture_homes, module);
    Str name = setting_text(ev->settings, "fixture_file");
    Str folder = module->path;
    do {
        folder = path_folder(folder);
        Scope *home = module_scope(ev, path_join(ev->arena, folder, name));
        if (home)
            VEC_PUSH(ev->arena, &plan->fixture_homes, home);
    } while (folder.len);
}

// `pytest_generate_tests(metafunc)` leaves marks on the object that it is given.
static void run_generation_hooks(Evaluator *ev, TestPlan *plan)
{
    FOR_EACH(home, plan->fixture_homes) {
        Value *hook = scope_get(ev, *home, setting_text(ev->settings, "generation_hook"));
        if (!value_is(hook, VALUE_FUNCTION))
            continue;
        Value *names = value_new(ev, VALUE_LIST);
        FOR_ROLE(parameter, visible_definition(plan->function), ROLE_PARAMETER)
            list_add(ev, names, value_text(ev, VALUE_STRING, parameter->name));
        Value *metafunc = object_new(ev, NULL);
        scope_put(ev, metafunc->scope, S("fixturenames"), names);
        Arguments arguments = arguments_of(ev, NULL, metafunc, NULL);
        call_value(ev, hook, &arguments);
        read_marks(ev, plan, metafunc->items);
    }
}

static bool is_ignored(Evaluator *ev, Scope *home, Str path)
{
    StrVec lists = setting_texts(ev->settings, "ignore_lists");
    FOR_EACH(name, lists) {
        Value *list =
            map_has(&home->bindings->statements, *name) ? scope_get(ev, home, *name) : NULL;
        for (size_t i = 0; value_is(list, VALUE_LIST) && i < list->items.count; i++) {
            const Value *entry = list->items.items[i];
            if (entry->kind == VALUE_STRING && !entry->is_incomplete
                && wildcard_match(path_join(ev->arena, path_folder(home->path), entry->text), path))
                return true;
        }
    }
    return false;
}

static void plan_fixtures(Evaluator *ev, TestPlan *plan, Scope *module)
{
    find_fixture_homes(ev, plan, module);
    run_generation_hooks(ev, plan);
    FOR_EACH(home, plan->fixture_homes) {
        add_automatic_fixtures(ev, plan, *home);
        plan->is_skipped |= is_ignored(ev, *home, module->path);
    }
    if (plan->class)
        add_automatic_fixtures(ev, plan, plan->class->scope);
    Map seen = {0};
    FOR_EACH(name, plan->automatic_fixtures)
        add_fixture_axes(ev, plan, &seen, *name);
    FOR_ROLE(parameter, visible_definition(plan->function), ROLE_PARAMETER)
        add_fixture_axes(ev, plan, &seen, parameter->name);
}

// The device that `instantiate_device_type_tests(Class, ...)` gives the class's tests, if any.
static Str instantiated_device(Evaluator *ev, const Node *owner)
{
    StrVec devices = setting_texts(ev->settings, "devices");
    StrVec hosts = setting_texts(ev->settings, "hosts");
    if (!owner || !owner->var || devices.count == 0 || hosts.count == 0)
        return S("");
    Str device = S("");
    FOR_EACH(mention, owner->var->mentions) {
        const Node *call = node_parent(*mention);
        if (!setting_lists(ev->settings, "device_instantiators", call_name(call)))
            continue;
        const Node *only = call_keyword(call, S("only_for"));
        ValueVec allowed = one_or_many(ev, only ? evaluate(ev, only) : NULL);
        bool is_host_only = allowed.count > 0;
        FOR_EACH(name, allowed)
            is_host_only &= value_place(ev, *name) == PLACE_HOST;
        if (!is_host_only)
            return devices.items[0];
        device = hosts.items[0];
    }
    return device;
}

static Value *class_value(Evaluator *ev, Scope *module, const Node *class)
{
    const Node *outer = node_enclosing(class, NODE_CLASS);
    if (outer)
        return class_member(ev, class_value(ev, module, outer), class->name);
    return scope_get(ev, module, class->name);
}

static TestPlan plan_function(Evaluator *ev, Value *class, Value *function)
{
    TestPlan plan = {.function = function, .class = class};
    Scope *module = ev->scope;
    plan.device = instantiated_device(ev, class ? class->site.node : NULL);
    read_marks(ev, &plan, function->items);
    if (class) {
        read_marks(ev, &plan, class->items);
        read_scope_marks(ev, &plan, class->scope);
    }
    read_scope_marks(ev, &plan, module);
    plan_fixtures(ev, &plan, module);
    return plan;
}

static TestPlanVec plan_generated_tests(Evaluator *ev, const Node *generator)
{
    TestPlanVec plans = {0};
    run_deferred(ev, ev->scope, generator);
    ValueVec generated = ev->generated;
    FOR_EACH(pair, generated) {
        Value *class = (*pair)->items.items[0];
        VEC_PUSH(ev->arena, &plans,
                 plan_function(ev, class == ev->none ? NULL : class, (*pair)->items.items[1]));
    }
    if (plans.count == 0)
        note_obstacle(ev, OBSTACLE_GENERATED, generator);
    return plans;
}

void note_attached_test(Evaluator *ev, Value *class, const Value *name, Value *function)
{
    if (value_is(function, VALUE_FUNCTION) && setting_lists(ev->settings, "functions", name->text))
        VEC_PUSH(ev->arena, &ev->generated, value_pair(ev, class, function));
}

TestPlanVec plan_tests(Evaluator *ev, TestCase test)
{
    Str name = test.function.node->name;
    if (name.len == 0)
        return plan_generated_tests(ev, test.function.node);
    Value *class = test.owner ? class_value(ev, ev->scope, test.owner) : NULL;
    Value *function = test.owner ? class_member(ev, class, name) : scope_get(ev, ev->scope, name);
    TestPlanVec plans = {0};
    if (value_is(function, VALUE_FUNCTION))
        VEC_PUSH(ev->arena, &plans, plan_function(ev, class, function));
    return plans;
}

size_t plan_row_count(const TestPlan *plan)
{
    size_t total = 1;
    FOR_EACH(axis, plan->axes)
        total = total < UINT32_MAX ? total * axis->rows.count : total;
    return total;
}

static bool row_names(Evaluator *ev, Value *row, StrVec keys)
{
    Arguments whole = arguments_of(ev, NULL, row, NULL);
    ValueVec values = flatten_arguments(ev, &whole);
    FOR_EACH(value, values) {
        Str name = name_last_part((*value)->text);
        if (name.len && strvec_has(keys, spelling_key(ev->arena, name)))
            return true;
    }
    return false;
}

bool narrow_plan(Evaluator *ev, TestPlan *plan, StrVec keys)
{
    bool is_narrowed = false;
    FOR_EACH(axis, plan->axes) {
        ValueVec kept = {0};
        FOR_EACH(row, axis->rows) {
            if (row_names(ev, *row, keys))
                VEC_PUSH(ev->arena, &kept, *row);
        }
        if (kept.count && kept.count < axis->rows.count) {
            axis->rows = kept;
            is_narrowed = true;
        }
    }
    return is_narrowed;
}
