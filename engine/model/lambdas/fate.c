#include "engine/model/lambdas/fate.h"

#include "engine/model/cpp/value_type.h"
#include "engine/model/flow/callees.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/lambdas/device.h"

enum {
    MAX_STEPS = 128, // uses that are followed for one lambda
    MAX_LAYERS = 4,
    INDIRECT_FLAGS = FLAG_POINTER | FLAG_REFERENCE | FLAG_RVALUE_REFERENCE,
};

typedef struct {
    Codebase *codebase;
    Arena *arena;
    const Yaml *settings;
    const Node *lambda;
    LambdaFate fate;
    bool has_other_uses; // than running in place
    int steps_left;
} Tracker;

// How the lambda came to the expression that is being followed.
typedef struct {
    Str path;
    const Node *entry; // the call by which it left its own function, if it has
    unsigned layers;   // functions entered
    unsigned value_layers;
    bool is_inside; // the expression is an object that holds the lambda
} Route;

static void follow(Tracker *tracker, const Node *value, Route route);

static bool lists(const Tracker *tracker, const char *list, Str name)
{
    return name.len > 0 && setting_lists_qualified(tracker->settings, list, name);
}

static void add_escape(Tracker *tracker, EscapeKind kind, const Node *at, const Node *holder,
                       Route route)
{
    tracker->has_other_uses = true;
    VEC_PUSH(tracker->arena, &tracker->fate.escapes,
             (Escape){kind, route.entry ? route.entry : at, holder});
}

static void follow_variable(Tracker *tracker, const Var *var, uint32_t after_token, Route route)
{
    if (!var)
        return;
    FOR_EACH(mention, var->mentions) {
        if (tracker->steps_left < 0)
            return;
        if ((*mention)->first_token >= after_token && (*mention)->kind == NODE_NAME)
            follow(tracker, *mention, route);
    }
}

// A name whose value is not needed afterwards, and that could be moved from.
static bool is_movable_name(const Tracker *tracker, const Node *value)
{
    const Var *var = node_is(value, NODE_NAME) ? value->var : NULL;
    return var_owner(var) && !(var_type(var).flags & (FLAG_CONST | FLAG_REFERENCE))
           && later_uses(tracker->codebase, value).count == 0;
}

static bool lives_in_function(const Tracker *tracker, const Var *var, bool is_overwritten)
{
    if (!var_owner(var))
        return false;
    Type type = variable_type(tracker->codebase, var);
    bool is_parameter = var->declaration->kind == NODE_PARAMETER;
    bool points_out =
        type.flags & INDIRECT_FLAGS || type_is_smart_pointer(tracker->codebase->rules, type);
    return !is_parameter || !points_out || (is_overwritten && type.flags & FLAG_POINTER);
}

// What `queue()` or `Pool::instance()` gives belongs to no local.
static bool is_shared_object(const Node *place)
{
    return node_is(place, NODE_CALL) && !call_receiver(place) && !call_argument(place, 0);
}

static void store(Tracker *tracker, const Node *value, const Node *place, Route route)
{
    const Node *root = place_root(place);
    const Var *var = node_var(root);
    tracker->has_other_uses = true;
    if (!route.is_inside && !tracker->fate.copying_store && is_movable_name(tracker, value))
        tracker->fate.copying_store = place;
    if (!root && !is_shared_object(place))
        return;
    if (!lives_in_function(tracker, var, place == root && !call_taking(value))) {
        // What a helper does to its own object says nothing of how long the caller's object lives.
        if (!route.entry || !call_receiver(route.entry)
            || !var_owner(node_var(place_root(call_receiver(route.entry)))))
            add_escape(tracker, ESCAPE_KEPT, value, place, route);
        return;
    }
    if (!route.entry)
        VEC_PUSH(tracker->arena, &tracker->fate.escapes, (Escape){ESCAPE_KEPT, value, place, var});
    route.is_inside |= place != root || call_taking(value);
    follow_variable(tracker, var, value->end_token, route);
}

static bool is_deduced(const Node *parameter)
{
    const Node *type = node_child(parameter, ROLE_TYPE);
    const Var *var = node_var(type);
    return str_is(node_name(type), "auto") || (var && var->declaration->role == ROLE_TEMPLATE);
}

static void enter_parameter(Tracker *tracker, const Node *value, const Node *parameter, Route route)
{
    bool is_by_value = is_deduced(parameter)
                       && !node_has(node_child(parameter, ROLE_TYPE), (NodeFlag)INDIRECT_FLAGS);
    if (is_by_value && route.value_layers > 0 && value->kind == NODE_NAME
        && !tracker->fate.copying_layer)
        tracker->fate.copying_layer = parameter->parent;
    route.value_layers += is_by_value;
    route.layers++;
    route.entry = route.entry ? route.entry : value->parent;
    if (parameter->tree != value->tree)
        route.path = (Str){0};
    follow_variable(tracker, parameter->var, 0, route);
}

// Overloads are not told apart, so a helper is entered only if one definition is in sight.
static void follow_into_helper(Tracker *tracker, const Node *value, Route route)
{
    tracker->has_other_uses = true;
    if (route.layers == MAX_LAYERS || route.is_inside)
        return;
    NodeVec parameters = receiving_parameters(tracker->codebase, (Site){route.path, value});
    const Node *macro = macro_called_by(tracker->codebase, (Site){route.path, value->parent});
    const Node *chosen = node_nth(macro, ROLE_PARAMETER, argument_position(value));
    FOR_EACH(parameter, parameters) {
        if (!node_child((*parameter)->parent, ROLE_BODY))
            continue;
        if (chosen)
            return;
        chosen = *parameter;
    }
    if (chosen)
        enter_parameter(tracker, value, chosen, route);
}

static bool is_given_to_own_queue(const Tracker *tracker, const Node *call)
{
    const Node *receiver = call_receiver(call);
    const Var *var = node_var(place_root(receiver));
    // A pool that is a local finishes its work before it dies.
    bool is_local = var_owner(var) && type_is_plain_value(variable_type(tracker->codebase, var))
                    && var->declaration->kind == NODE_VARIABLE;
    const Node *function = node_enclosing(call, NODE_FUNCTION);
    bool is_own_method = !receiver && function && function_owner_name(function).len
                         && node_is(call->parent, NODE_EXPRESSION)
                         && !node_var(node_child(call, ROLE_CALLEE));
    bool queues = lists(tracker, "queuing_methods", call_name(call))
                  || (lists(tracker, "task_methods", call_name(call))
                      && !node_child(tracker->lambda, ROLE_PARAMETER));
    return queues && (receiver ? !is_local : is_own_method);
}

static void follow_argument(Tracker *tracker, const Node *value, Route route)
{
    Codebase *codebase = tracker->codebase;
    const Node *call = value->parent;
    Str name = call_full_name(codebase, call);
    if (call->role == ROLE_INITIALIZER && node_is(call->parent, NODE_FUNCTION)) {
        if (!route.entry || is_movable_name(tracker, value))
            store(tracker, value, node_child(call, ROLE_CALLEE),
                  (Route){.path = route.path, .entry = route.entry});
    } else if (call_launches(codebase, call)) {
        tracker->fate.runs_on_device |= !route.is_inside;
    } else if (calls_listed(codebase, call, "runs_once")
               || calls_listed(codebase, call, "runs_repeatedly")) {
        tracker->fate.runs_in_place |= route.layers == 0;
    } else if (lists(tracker, "wrappers", name) || node_has(call, FLAG_BRACED)
               || type_is_of(codebase->rules, type_resolve(node_child(call, ROLE_CALLEE)),
                             "callable")) {
        follow(tracker, call, route);
    } else if (lists(tracker, "deferring_calls", name) || is_given_to_own_queue(tracker, call)) {
        add_escape(tracker, ESCAPE_QUEUED, value, call, route);
    } else if (call_receiver(call) && flow_lists(codebase, "storing_methods", name)) {
        store(tracker, value, call_receiver(call), route);
    } else if (!str_starts_with(name, S("std::"))) {
        follow_into_helper(tracker, value, route);
    } else {
        tracker->has_other_uses = true;
    }
}

static bool is_captured(const Node *value)
{
    return value->kind == NODE_NAME && node_function(value) != var_owner(value->var);
}

static void follow_call(Tracker *tracker, const Node *callee, Route route)
{
    if (is_captured(callee)
        && lambda_timing(tracker->codebase, node_function(callee)) == RUNS_LATER)
        tracker->has_other_uses = true;
    else if (route.layers == 0)
        tracker->fate.runs_in_place = true;
}

static void follow_initializer(Tracker *tracker, const Node *variable, const Node *value,
                               Route route)
{
    if (!var_owner(variable->var)) {
        add_escape(tracker, ESCAPE_KEPT, value, variable, route);
        return;
    }
    Type type = var_type(variable->var);
    if (!str_is(type.name, "auto") && variable->kind == NODE_VARIABLE) {
        tracker->has_other_uses = true;
        route.is_inside |= !type_is_of(tracker->codebase->rules, type, "callable");
    }
    follow_variable(tracker, variable->var, value->end_token, route);
}

static void follow(Tracker *tracker, const Node *value, Route route)
{
    const Node *parent = value->parent;
    if (tracker->steps_left-- <= 0) {
        tracker->has_other_uses = true;
        return;
    }
    if (is_captured(value) && is_in_device_code(tracker->codebase, value)) {
        tracker->fate.runs_on_device = true; // it travels with the device lambda that uses it
    } else if (parent->kind == NODE_CAST || parent->kind == NODE_LIST || parent->kind == NODE_NEW
               || (parent->kind == NODE_CONDITIONAL && value->role != ROLE_CONDITION)) {
        follow(tracker, parent, route);
    } else if (parent->kind == NODE_CALL && value->role == ROLE_ARGUMENT) {
        follow_argument(tracker, value, route);
    } else if (value->role == ROLE_CALLEE) {
        follow_call(tracker, value, route);
    } else if (parent->kind == NODE_VARIABLE || parent->kind == NODE_CAPTURE) {
        follow_initializer(tracker, parent, value, route);
    } else if (node_is_named(parent, NODE_ASSIGN, "=") && value->role == ROLE_VALUE) {
        store(tracker, value, node_child(parent, ROLE_TARGET), route);
    } else if (parent->kind == NODE_RETURN && !route.entry) {
        add_escape(tracker, ESCAPE_RETURNED, value, parent, route);
    } else if (lists(tracker, "detaching_methods", call_name(method_call_on(value)))) {
        add_escape(tracker, ESCAPE_QUEUED, value, method_call_on(value), route);
    } else {
        tracker->has_other_uses = true;
    }
}

LambdaFate lambda_fate(Codebase *codebase, Arena *arena, Site lambda)
{
    Tracker tracker = {.codebase = codebase,
                       .arena = arena,
                       .settings = setting(codebase->rules->settings, "lambdas"),
                       .lambda = lambda.node,
                       .steps_left = MAX_STEPS};
    if (is_marked_for_device(codebase->rules, lambda.node))
        return (LambdaFate){.runs_on_device = true};
    follow(&tracker, lambda.node, (Route){.path = lambda.path});
    tracker.fate.runs_in_place &= !tracker.has_other_uses && !tracker.fate.runs_on_device;
    return tracker.fate;
}

bool lambda_is_inside_device_code(Codebase *codebase, Arena *arena, Site lambda)
{
    if (is_in_device_code(codebase, lambda.node))
        return true;
    for (const Node *outer = node_enclosing(lambda.node, NODE_LAMBDA); outer;
         outer = node_enclosing(outer, NODE_LAMBDA)) {
        if (lambda_fate(codebase, arena, (Site){lambda.path, outer}).runs_on_device)
            return true;
    }
    return false;
}
