// Calls: what is called, with which arguments, and the frames of the tree's own functions.
#include "engine/model/triton/machine.h"

enum {
    DEEPEST_CALL = 12,
};

static void spread(Machine *m, Call *call, const Node *starred)
{
    const Value *value = tm_evaluate(m, starred->first_child);
    bool has_keywords = str_is(starred->name, "**");
    if (value->kind != (has_keywords ? VALUE_DICT : VALUE_TUPLE)) {
        call->is_incomplete = true;
        return;
    }
    for (size_t i = has_keywords; i < value->items.count && tm_step(m); i += 1 + has_keywords) {
        Str keyword = has_keywords ? value->items.items[i - 1]->name : (Str){0};
        VEC_PUSH(m->arena, &call->arguments, (Argument){keyword, value->items.items[i], starred});
    }
}

Call tm_arguments(Machine *m, const Node *node, const Value *receiver)
{
    Call call = {.node = node, .name = call_name(node), .receiver = receiver};
    if (receiver)
        VEC_PUSH(m->arena, &call.arguments, (Argument){{0}, receiver, call_receiver(node)});
    FOR_ROLE(written, node, ROLE_ARGUMENT) {
        if (written->kind == NODE_STARRED) {
            spread(m, &call, written);
        } else if (written->kind == NODE_KEYWORD) {
            const Node *value = written->first_child;
            VEC_PUSH(m->arena, &call.arguments,
                     (Argument){written->name, tm_evaluate(m, value), value});
        } else {
            Argument argument = {.value = tm_evaluate(m, written), .node = written};
            // After a spread of unknown length, positions mean nothing.
            if (call.is_incomplete)
                argument.keyword = S("*");
            VEC_PUSH(m->arena, &call.arguments, argument);
        }
    }
    return call;
}

Call tm_call_with(Machine *m, const Node *node, ValueVec values)
{
    Call call = {.node = node};
    FOR_EACH(value, values)
        VEC_PUSH(m->arena, &call.arguments, (Argument){{0}, *value, node});
    return call;
}

const Argument *tm_find_argument(const Call *call, size_t position, Str keyword)
{
    for (size_t i = 0; i < call->arguments.count; i++) {
        const Argument *argument = &call->arguments.items[i];
        if (argument->keyword.len ? str_eq(argument->keyword, keyword) : position-- == 0)
            return argument;
    }
    return NULL;
}

const Value *tm_argument(const Call *call, size_t position, const char *keyword)
{
    const Argument *argument = tm_find_argument(call, position, str_from(keyword));
    return argument ? argument->value : NULL;
}

static const Value *remaining_arguments(Machine *m, const Call *call, size_t position)
{
    Value *rest = tv_new(m, call->is_incomplete ? VALUE_UNKNOWN : VALUE_TUPLE);
    for (; position < call->arguments.count && !call->arguments.items[position].keyword.len;
         position++)
        VEC_PUSH(m->arena, &rest->items, call->arguments.items[position].value);
    return rest;
}

ValueVec tm_bind(Machine *m, Site function, const Call *call)
{
    ValueVec values = {0};
    FOR_ROLE(parameter, function.node, ROLE_PARAMETER) {
        size_t position =
            node_has(parameter, FLAG_KEYWORD_ONLY | FLAG_KEYWORDS) ? SIZE_MAX : values.count;
        const Argument *argument =
            tm_step(m) ? tm_find_argument(call, position, parameter->name) : NULL;
        const Value *value = argument ? argument->value : NULL;
        if (node_has(parameter, FLAG_VARIADIC))
            value = remaining_arguments(m, call, position);
        else if (!value && call->is_incomplete)
            value = tv_new(m, VALUE_UNKNOWN);
        VEC_PUSH(m->arena, &values, value);
    }
    return values;
}

static Frame frame_for(Machine *m, Site function, const Node *call)
{
    return (Frame){function, call, m->frame, m->frame->depth + 1, .returned = {.has_ended = true}};
}

const Value *tm_evaluate_in(Machine *m, Site expression)
{
    Frame frame = frame_for(m, expression, NULL);
    m->frame = &frame;
    const Value *value = tm_evaluate(m, expression.node);
    m->frame = frame.caller;
    return value;
}

static bool is_running(const Machine *m, const Node *function)
{
    const Frame *frame = m->frame;
    while (frame && frame->function.node != function)
        frame = frame->caller;
    return frame != NULL;
}

// All frames share one state, which is how closures see their variables. So what an earlier call
// left behind must go.
static void start_variables(Machine *m, const Node *function, ValueVec parameters)
{
    for (size_t i = 0; i < m->state.slots.count; i++) {
        if (m->variables.items[i]->scope == function)
            m->state.slots.items[i] = NULL;
    }
    size_t index = 0;
    FOR_ROLE(parameter, function, ROLE_PARAMETER) {
        const Value *value = index < parameters.count ? parameters.items[index++] : NULL;
        tm_set(m, parameter->var,
               value ? value : tm_evaluate(m, node_child(parameter, ROLE_VALUE)));
    }
}

const Value *tm_enter(Machine *m, Site function, const Node *call, ValueVec parameters)
{
    if (m->frame->depth >= DEEPEST_CALL || is_running(m, function.node) || m->state.has_ended)
        return tv_new(m, VALUE_UNKNOWN);
    Session *session = m->session;
    map_put_pointer(session->codebase->arena, &session->entered, function.node, function.node);
    Frame frame = frame_for(m, function, call);
    m->frame = &frame;
    start_variables(m, function.node, parameters);
    const Node *body = node_child(function.node, ROLE_BODY);
    if (function.node->kind == NODE_LAMBDA)
        frame.result = tm_evaluate(m, body);
    else
        tm_run(m, body);
    tm_merge(m, &m->state, &frame.returned);
    m->frame = frame.caller;
    return frame.result ? frame.result : tv_new(m, VALUE_NONE);
}

const Value *tm_invoke(Machine *m, Site function, const Call *call)
{
    if (function.node->kind == NODE_CLASS)
        return tv_new(m, VALUE_UNKNOWN);
    ValueVec parameters = tm_bind(m, function, call);
    if (m->launch)
        return tm_enter(m, function, call->node, parameters);
    if (tm_has_decorator(m->session, function.node, "kernel_decorators"))
        return tm_launch_elementwise(m, function, call->node, parameters);
    return tm_call_wrapper(m, function, call->node, parameters);
}

const Value *tm_run_listed(Machine *m, const Call *call, const Builtin *builtins, size_t count)
{
    const Value *result = NULL;
    for (size_t i = 0; i < count && !result; i++) {
        if (tm_lists(m, builtins[i].name, call->name))
            result = builtins[i].run(m, call);
    }
    return result;
}

// Calls or launches each of the functions that the value may be.
static const Value *call_each(Machine *m, const Value *function, const Call *call)
{
    const Value *grid = function->grid;
    const Value *result = NULL;
    for (; function; function = function->alternative)
        result = tv_join(m, result,
                         grid ? tm_launch(m, function->function, call, grid)
                              : tm_invoke(m, function->function, call));
    return result;
}

static const Value *call_library(Machine *m, const Call *call)
{
    const Value *result = tm_python_builtin(m, call);
    if (result)
        return result;
    return m->launch ? tm_language_call(m, call) : tm_torch_call(m, call);
}

// A call that is given only constants is not worth parsing another file for.
static bool is_worth_following(const Machine *m, const Call *call)
{
    for (size_t i = 0; i < call->arguments.count; i++) {
        const Value *value = call->arguments.items[i].value;
        if (value_has_dtype(value) || value->term->roots || value->items.count)
            return true;
    }
    return m->launch != NULL;
}

static const Value *call_global(Machine *m, const Node *node)
{
    const Node *callee = node->first_child;
    Call call = tm_arguments(m, node, NULL);
    Meaning meaning = tm_meaning(m, tm_here(m, callee), is_worth_following(m, &call));
    call.name = meaning.name;
    if (!m->launch
        && (tm_lists(m, "dtype_limiters", call.name) || tm_lists(m, "makes_contiguous", call.name)))
        return tm_torch_call(m, &call);
    if (meaning.definition.node) {
        const Value *function = tm_global(m, callee);
        if (function->kind == VALUE_FUNCTION)
            return call_each(m, function, &call);
    }
    return call_library(m, &call);
}

static const Value *call_method(Machine *m, const Node *node, const Value *receiver)
{
    Call call = tm_arguments(m, node, receiver);
    if (node_is(receiver->function.node, NODE_CLASS) && tm_lists(m, "autograd.apply", call.name))
        return tm_apply_autograd(m, receiver->function, &call);
    const Value *grid = tm_argument(&call, SIZE_MAX, "grid");
    if (receiver->kind == VALUE_FUNCTION && grid && tm_lists(m, "launch_methods", call.name)) {
        Call launch = tm_arguments(m, node, NULL);
        return tm_launch(m, receiver->function, &launch, grid);
    }
    const Node *owner =
        node_is(receiver->function.node, NODE_CLASS) ? NULL : node_enclosing(node, NODE_CLASS);
    const Node *method = receiver->kind == VALUE_UNKNOWN ? tm_method(owner, call.name) : NULL;
    if (method
        && node_is(node_var(call_receiver(node)) ? call_receiver(node)->var->declaration : NULL,
                   NODE_PARAMETER))
        return tm_invoke(m, tm_here(m, method), &call);
    // A list that grows no longer holds what its display said.
    if (receiver->kind == VALUE_TUPLE
        || (receiver->kind == VALUE_DICT && !str_is(call.name, "get")))
        tm_set(m, node_var(call_receiver(node)), tv_new(m, VALUE_UNKNOWN));
    return call_library(m, &call);
}

// The object of `object.method(...)`; NULL if the callee is a function of a module or class.
static const Value *receiver_of(Machine *m, const Node *callee)
{
    if (callee->kind != NODE_MEMBER)
        return NULL;
    const Node *object = callee->first_child;
    if (!tm_is_global(object))
        return tm_evaluate(m, object);
    bool may_be_imported = tm_lists(m, "autograd.apply", callee->name);
    if (!tm_meaning(m, tm_here(m, object), may_be_imported).definition.node)
        return NULL;
    const Value *value = tm_global(m, object);
    bool is_object = value->kind != VALUE_UNKNOWN
                     && (value->kind != VALUE_FUNCTION || may_be_imported
                         || tm_lists(m, "launch_methods", callee->name));
    return is_object ? value : NULL;
}

const Value *tm_call(Machine *m, const Node *node)
{
    const Node *callee = node->first_child;

    const Value *receiver = receiver_of(m, callee);
    if (receiver)
        return call_method(m, node, receiver);
    if (tm_is_global(callee))
        return call_global(m, node);
    const Value *function = tm_evaluate(m, callee);
    Call call = tm_arguments(m, node, NULL);
    if (function->kind == VALUE_FUNCTION)
        return call_each(m, function, &call);
    call.name = function->kind == VALUE_UNKNOWN ? function->name : (Str){0};
    return call_library(m, &call);
}
