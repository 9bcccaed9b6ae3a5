// Enters wrappers: their inputs, what their decorators do to them, and autograd functions.
#include "engine/model/triton/machine.h"

Value *tm_named_input(Machine *m, Str name, Doubt doubt)
{
    Value *input = tv_input(m, name, doubt);
    Str lower = str_lower(m->arena, name);
    if (tm_lists(m, "integer_inputs", lower) || tm_lists(m, "float32_inputs", lower))
        m->excluded |= input->inputs;
    return input;
}

bool tm_is_option(const Node *parameter)
{
    const Node *fallback =
        node_is(parameter, NODE_PARAMETER) ? node_child(parameter, ROLE_VALUE) : NULL;
    return node_is(fallback, NODE_STRING)
           || (node_is(fallback, NODE_CONSTANT) && !str_is(fallback->name, "None"));
}

static const Value *entry_parameter(Machine *m, const Node *parameter, Doubt doubt)
{
    const Node *fallback = node_child(parameter, ROLE_VALUE);
    Str type = node_name(node_child(parameter, ROLE_TYPE));
    Value *input = tm_named_input(m, parameter->name, doubt);
    double number = 0;
    bool has_default = node_number(&number, fallback);
    bool is_flag = tm_is_option(parameter);
    if (is_flag && m->takes_defaults)
        return tm_evaluate_in(m, (Site){m->frame->function.path, fallback});
    if (!has_default && !is_flag && !str_is(type, "int") && !str_is(type, "float")
        && !str_is(type, "bool"))
        return input;
    Term *term = term_symbol(m->arena, input->term->roots);
    term->has_default = has_default;
    term->number = number;
    Value *scalar = tv_number(m, term);
    scalar->may_be_none = true;
    scalar->is_float = str_is(type, "float") || (has_default && tm_evaluate(m, fallback)->is_float);
    return scalar;
}

static bool takes_object(const Node *function)
{
    if (!node_is(node_parent(function->parent), NODE_CLASS))
        return false;
    FOR_ROLE(decorator, function, ROLE_DECORATOR) {
        if (str_is(decorator->name, "staticmethod"))
            return false;
    }
    return true;
}

static ValueVec entry_parameters(Machine *m, const Node *function, bool has_object, Doubt doubt)
{
    ValueVec values = {0};
    FOR_ROLE(parameter, function, ROLE_PARAMETER) {
        bool is_opaque = (has_object && values.count == 0) || node_has(parameter, FLAG_KEYWORDS);
        VEC_PUSH(m->arena, &values,
                 is_opaque ? tv_new(m, VALUE_UNKNOWN) : entry_parameter(m, parameter, doubt));
    }
    return values;
}

static void exclude_all(Machine *m, ValueVec parameters)
{
    FOR_EACH(value, parameters)
        m->excluded |= *value ? (*value)->inputs : 0;
}

// `limit` is a list of dtypes, or a function that is asked about the arguments.
static void apply_limit(Machine *m, const Value *limit, ValueVec parameters)
{
    m->tests_dtype = true;
    if (limit->kind == VALUE_FUNCTION) {
        Call call = {.node = limit->function.node};
        for (size_t i = 0; i < parameters.count && parameters.items[i]; i++)
            VEC_PUSH(m->arena, &call.arguments, (Argument){.value = parameters.items[i]});
        const Value *outcome = tm_invoke(m, limit->function, &call);
        m->state.filled |= tm_condition(m, outcome)->filled_if_true;
        if (tv_truth_of(outcome) == TRUTH_FALSE)
            exclude_all(m, parameters);
        return;
    }
    bool is_allowed = false;
    bool is_known = limit->kind == VALUE_TUPLE;
    for (size_t i = 0; i < limit->items.count; i++) {
        is_known &= limit->items.items[i]->kind == VALUE_DTYPE;
        is_allowed |= limit->items.items[i]->dtype == m->assumed;
    }
    if (is_known && !is_allowed)
        exclude_all(m, parameters);
    FOR_EACH(value, parameters)
        m->doubted |= *value && !is_known && !is_allowed ? (*value)->inputs : 0;
}

static void apply_limits(Machine *m, Site decorator, Str name, ValueVec parameters)
{
    if (tm_lists(m, "dtype_limiters", name)) {
        apply_limit(m, tm_evaluate_in(m, decorator), parameters);
        return;
    }
    FOR_ROLE(argument, decorator.node, ROLE_ARGUMENT) {
        const Node *limit = argument->kind == NODE_KEYWORD ? argument->first_child : argument;
        if ((limit != argument && tm_lists(m, "dtype_limit_keywords", argument->name))
            || tm_lists(m, "dtype_limiters", call_name(limit)))
            apply_limit(m, tm_evaluate_in(m, (Site){decorator.path, limit}), parameters);
    }
}

// The token past the decorator's last call of the function that it wraps.
static uint32_t end_of_preparation(const Node *decorator)
{
    uint32_t end = UINT32_MAX;
    FOR_DESCENDANT(part, decorator) {
        const Var *callee = part->role == ROLE_CALLEE ? part->var : NULL;
        if (callee && callee->declaration->kind == NODE_PARAMETER)
            end = part->parent->end_token;
    }
    return end;
}

// A decorator of the tree is not run. It is taken to do to the inputs whatever its code does before
// it passes them on. With no `parameters`, it is known to leave dtypes alone.
static void apply_definition(Machine *m, const Node *definition, ValueVec parameters)
{
    uint32_t end = end_of_preparation(definition);
    const Rules *rules = m->session->codebase->rules;
    FOR_DESCENDANT(part, definition) {
        if (part->kind != NODE_MEMBER || part->end_token > end || !tm_step(m))
            continue;
        if (dtype_from_spelling(rules, part->name) == DTYPE_FLOAT32)
            exclude_all(m, parameters);
        if (tm_lists(m, "element_counts", part->name))
            m->state.filled |= ROOT_SIZE;
        if (tm_lists(m, "makes_contiguous", part->name))
            m->stride_aware = ~(Inputs)0;
    }
}

const Value *tm_call_wrapper(Machine *m, Site function, const Node *call, ValueVec parameters)
{
    FOR_ROLE(decorator, function.node, ROLE_DECORATOR) {
        Site callee = {function.path,
                       decorator->kind == NODE_CALL ? decorator->first_child : decorator};
        if (!tm_is_global(callee.node))
            continue;
        Str name = tm_meaning(m, callee, false).name;
        apply_limits(m, (Site){function.path, decorator}, name, parameters);
        bool only_compacts = tm_lists(m, "makes_contiguous", name);
        if (only_compacts)
            m->stride_aware = ~(Inputs)0;
        if (!tm_lists(m, "plain_decorators", name) && !tm_lists(m, "dtype_limiters", name))
            apply_definition(m, tm_meaning(m, callee, true).definition.node,
                             only_compacts ? (ValueVec){0} : parameters);
    }
    if (tm_lists(m, "operators_without_half", function.node->name))
        exclude_all(m, parameters);
    return tm_enter(m, function, call, parameters);
}

const Node *tm_method(const Node *class, Str name)
{
    FOR_CHILD(member, node_child(class, ROLE_BODY)) {
        if (member->kind == NODE_FUNCTION && str_eq(member->name, name))
            return member;
    }
    return NULL;
}

static Site autograd_method(const Machine *m, Site class, const char *setting_name)
{
    return (Site){class.path, tm_method(class.node, setting_text(m->session->words, setting_name))};
}

// The backward pass gets what the forward pass saved, and gradients of the dtypes of its results.
static const Value *run_both_passes(Machine *m, Site class, const Node *call, ValueVec parameters)
{
    const Value *result =
        tm_call_wrapper(m, autograd_method(m, class, "autograd.forward"), call, parameters);
    Site backward = autograd_method(m, class, "autograd.backward");
    if (!backward.node || m->state.has_ended)
        return result;
    ValueVec gradients = {0};
    VEC_PUSH(m->arena, &gradients, tv_new(m, VALUE_UNKNOWN));
    for (size_t i = 1; i < node_count(backward.node, ROLE_PARAMETER) && tm_step(m); i++) {
        const Value *output = tm_item(m, result, tv_constant(m, (double)i - 1));
        VEC_PUSH(m->arena, &gradients, tv_typed_like(m, VALUE_TENSOR, output));
    }
    State caller = tm_fork(m);
    tm_call_wrapper(m, backward, call, gradients);
    m->state = caller;
    return result;
}

const Value *tm_apply_autograd(Machine *m, Site class, const Call *call)
{
    Site forward = autograd_method(m, class, "autograd.forward");
    if (!forward.node)
        return tv_new(m, VALUE_UNKNOWN);
    ValueVec parameters = tm_bind(m, forward, call);
    if (parameters.count)
        parameters.items[0] = tv_new(m, VALUE_UNKNOWN);
    return run_both_passes(m, class, call->node, parameters);
}

void tm_run_entry(Machine *m, Site entry, Doubt doubt)
{
    if (entry.node->kind == NODE_CLASS) {
        const Node *forward = autograd_method(m, entry, "autograd.forward").node;
        run_both_passes(m, entry, NULL, entry_parameters(m, forward, true, doubt));
        return;
    }
    ValueVec parameters = entry_parameters(m, entry.node, takes_object(entry.node), doubt);
    if (tm_has_decorator(m->session, entry.node, "elementwise.decorators")) {
        tm_launch_elementwise(m, entry, entry.node, parameters);
    } else if (tm_has_decorator(m->session, entry.node, "kernel_decorators")) {
        Call call = tm_call_with(m, entry.node, parameters);
        tm_launch(m, entry, &call, NULL);
    } else {
        tm_call_wrapper(m, entry, NULL, parameters);
    }
}
