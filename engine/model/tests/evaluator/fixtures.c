// Finding and running fixtures.
#include "engine/model/tests/evaluator/library.h"
#include "engine/model/tests/evaluator/rows.h"

const Value *find_mark(Evaluator *ev, const Value *function, LibraryRole role)
{
    for (size_t i = 0; value_is(function, VALUE_FUNCTION) && i < function->items.count; i++) {
        if (value_role(ev, function->items.items[i]) == role)
            return function->items.items[i];
    }
    return NULL;
}

// A wrapper that passes keywords on has taken the signature of what it wraps.
const Node *visible_definition(const Value *function)
{
    FOR_ROLE(parameter, function->inner ? function->site.node : NULL, ROLE_PARAMETER) {
        if (node_has(parameter, FLAG_KEYWORDS))
            return function->inner->site.node;
    }
    return function->site.node;
}

// `@fixture(name="device")`
static Value *find_renamed_fixture(Evaluator *ev, Scope *home, Str name)
{
    FOR_EACH(definition, home->bindings->configured_functions) {
        FOR_ROLE(decorator, *definition, ROLE_DECORATOR) {
            if (spend(ev, 1) && str_eq(node_name(call_keyword(decorator, S("name"))), name))
                return scope_get(ev, home, node_name(*definition));
        }
    }
    return NULL;
}

Value *find_fixture(Evaluator *ev, const TestPlan *plan, Str name)
{
    Value *member = class_member(ev, plan->class, name);
    if (find_mark(ev, member, LIBRARY_FIXTURE))
        return member;
    FOR_EACH(home, plan->fixture_homes) {
        Value *value = scope_get(ev, *home, name);
        if (!find_mark(ev, value, LIBRARY_FIXTURE))
            value = find_renamed_fixture(ev, *home, name);
        if (find_mark(ev, value, LIBRARY_FIXTURE))
            return value;
    }
    return NULL;
}

static bool is_method(const Value *function)
{
    const Value *written = function->inner ? function->inner : function;
    return value_is(written->scope->function, VALUE_CLASS) && !function->is_static;
}

Value *call_with_fixtures(Evaluator *ev, Value *callee, Value *request)
{
    Row *row = ev->row;
    bool takes_self = is_method(callee) && row->self;
    Arguments arguments = arguments_of(ev, NULL, takes_self ? row->self : NULL, NULL);
    FOR_ROLE(parameter, visible_definition(callee), ROLE_PARAMETER) {
        bool is_optional = node_child(parameter, ROLE_VALUE) || node_has(parameter, FLAG_VARIADIC)
                           || node_has(parameter, FLAG_KEYWORDS);
        if (takes_self || (is_optional && !map_has(&row->values, parameter->name))) {
            takes_self = false;
            continue;
        }
        bool is_request = request && str_is(parameter->name, "request");
        map_put(ev->arena, &arguments.keywords, parameter->name,
                is_request ? request : row_value(ev, parameter->name, parameter));
    }
    return ev->flow == FLOW_NEXT ? call_value(ev, callee, &arguments) : ev->none;
}

static Value *run_fixture(Evaluator *ev, Value *fixture, Str name)
{
    Value *request = object_new(ev, NULL);
    Value *parameter = map_get(&ev->row->requests, name);
    if (parameter)
        scope_put(ev, request->scope, S("param"), parameter);
    if (ev->row->self)
        scope_put(ev, request->scope, S("cls"), ev->row->plan->class);
    Value *result = call_with_fixtures(ev, fixture, request);
    VEC_PUSH(ev->arena, &ev->row->fixture_results, result);
    return enter_generator(ev, result);
}

// A parameter that nothing supplies. PyTorch's device-generic tests get their device this way.
static Value *unsupplied_value(Evaluator *ev, Str name, const Node *node)
{
    if (str_is(name, "request") || str_is(name, "pytestconfig"))
        return object_new(ev, NULL);
    Value *value = value_from_truth(ev, TRUTH_UNKNOWN, node);
    if (ev->row->plan->device.len && setting_lists(ev->settings, "device_parameters", name))
        return value_text(ev, VALUE_STRING, ev->row->plan->device);
    return value;
}

Value *row_value(Evaluator *ev, Str name, const Node *node)
{
    Row *row = ev->row;
    Value *value = map_get(&row->values, name);
    if (value)
        return value;
    // Unknown while it runs, in case it asks for itself.
    value = unsupplied_value(ev, name, node);
    map_put(ev->arena, &row->values, name, value);
    if (!enter(ev, NULL))
        return value;
    Value *fixture = find_fixture(ev, row->plan, name);
    if (fixture) {
        value = run_fixture(ev, fixture, name);
        map_put(ev->arena, &row->values, name, value);
    }
    leave(ev);
    return value;
}

// `getoption("--device")` gives the default of the `addoption` that declares it.
Value *option_default(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    const Value *wanted = argument(arguments, 0, "name");
    if (!value_is(wanted, VALUE_STRING) || !ev->row)
        return call_unknown(ev, callee, arguments);
    Str name = str_without_prefix(wanted->text, S("--"));
    FOR_EACH(home, ev->row->plan->fixture_homes) {
        const Value *hook = scope_get(ev, *home, setting_text(ev->settings, "option_hook"));
        FOR_DESCENDANT(call, hook ? hook->site.node : NULL) {
            const Node *initial = call_keyword(call, S("default"));
            if (!initial
                || !str_eq(str_without_prefix(node_name(call_argument(call, 0)), S("--")), name))
                continue;
            Scope *caller = ev->scope;
            ev->scope = *home;
            Value *value = evaluate(ev, initial);
            ev->scope = caller;
            return value_assumed(ev, value);
        }
    }
    return value_unknown(ev, arguments->node);
}
