// Calls of functions, classes and objects that the tree defines.
#include "engine/model/tests/evaluator/rows.h"
#include "engine/model/tests/evaluator/tensor.h"

enum {
    MAX_RECURSION = 5,
};

static void add_keywords(Evaluator *ev, Arguments *arguments, const Value *dict)
{
    arguments->has_more_keywords |= dict->kind != VALUE_DICT || dict->is_incomplete;
    for (size_t i = 0; dict->kind == VALUE_DICT && i < dict->keys.count && spend(ev, 1); i++) {
        const Value *key = dict->keys.items[i];
        if (key->kind == VALUE_STRING)
            map_put(ev->arena, &arguments->keywords, key->text, dict->items.items[i]);
    }
}

static void add_positionals(Evaluator *ev, Arguments *arguments, Value *list)
{
    ValueVec items;
    arguments->has_more_positionals |= !value_items(&items, ev, list) || list->is_incomplete;
    for (size_t i = 0; i < items.count && spend(ev, 1); i++)
        VEC_PUSH(ev->arena, &arguments->positional, items.items[i]);
}

Value *evaluate_call(Evaluator *ev, const Node *call)
{
    Value *callee = evaluate(ev, node_child(call, ROLE_CALLEE));
    Arguments arguments = {.node = call};
    FOR_ROLE(node, call, ROLE_ARGUMENT) {
        bool is_wrapped = node->kind == NODE_KEYWORD || node->kind == NODE_STARRED;
        Value *value = evaluate(ev, is_wrapped ? node_child(node, ROLE_VALUE) : node);
        if (node->kind == NODE_KEYWORD)
            map_put(ev->arena, &arguments.keywords, node->name, value);
        else if (node_is_named(node, NODE_STARRED, "**"))
            add_keywords(ev, &arguments, value);
        else if (node->kind == NODE_STARRED)
            add_positionals(ev, &arguments, value);
        else
            VEC_PUSH(ev->arena, &arguments.positional, value);
    }
    if (ev->flow != FLOW_NEXT)
        return ev->none;
    Value *result = call_value(ev, callee, &arguments);
    const Value *source =
        callee->kind == VALUE_METHOD ? callee->inner : argument(&arguments, 0, NULL);
    return source && source->is_assumed ? value_assumed(ev, result) : result;
}

static Value *spare_keywords(Evaluator *ev, const Scope *frame, const Arguments *arguments)
{
    Value *dict = value_new(ev, VALUE_DICT);
    dict->is_incomplete = arguments->has_more_keywords;
    FOR_EACH(entry, arguments->keywords.entries) {
        if (!map_has(&frame->names, entry->key))
            dict_put(ev, dict, value_text(ev, VALUE_STRING, entry->key), entry->value);
    }
    return dict;
}

static void bind_parameters(Evaluator *ev, Scope *frame, const Value *function,
                            const Arguments *arguments)
{
    size_t next = 0;
    size_t index = 0;
    FOR_ROLE(parameter, function->site.node, ROLE_PARAMETER) {
        Value *initial = index < function->keys.count ? function->keys.items[index] : NULL;
        index++;
        Value *value = map_get(&arguments->keywords, parameter->name);
        if (node_has(parameter, FLAG_KEYWORDS)) {
            value = spare_keywords(ev, frame, arguments);
        } else if (node_has(parameter, FLAG_VARIADIC)) {
            value = value_new(ev, VALUE_LIST);
            value->is_tuple = true;
            value->is_incomplete = arguments->has_more_positionals;
            while (next < arguments->positional.count)
                list_add(ev, value, arguments->positional.items[next++]);
        } else if (!value && !node_has(parameter, FLAG_KEYWORD_ONLY)) {
            value = argument(arguments, next++, NULL);
        }
        if (!value && !arguments->has_more_keywords && !arguments->has_more_positionals)
            value = initial;
        if (!value)
            value = value_from_truth(ev, TRUTH_UNKNOWN, parameter);
        scope_put(ev, frame, parameter->name, value);
    }
}

static bool may_call(Evaluator *ev, const Node *definition)
{
    unsigned active = 0;
    for (unsigned i = 0; i < ev->call_depth; i++)
        active += ev->calls[i] == definition;
    return active < MAX_RECURSION && ev->call_depth < MAX_CALL_DEPTH;
}

static Scope *new_frame(Evaluator *ev, const Value *function)
{
    // A method does not see the names of its class.
    Scope *outer = function->scope;
    while (outer->outer && value_is(outer->function, VALUE_CLASS))
        outer = outer->outer;
    Scope *frame = scope_new(ev, outer);
    frame->function = function;
    frame->is_test |= function->site.node == recorded_test(ev->recorder).function.node;
    return frame;
}

static Value *run_body(Evaluator *ev, Scope *frame, const Node *definition)
{
    Scope *caller = ev->scope;
    ev->scope = frame;
    ev->calls[ev->call_depth++] = definition;
    const Node *body = node_child(definition, ROLE_BODY);
    if (definition->kind == NODE_LAMBDA)
        frame->result = evaluate(ev, body);
    else
        execute(ev, body);
    ev->call_depth--;
    ev->scope = caller;
    if (ev->flow == FLOW_RETURN || ev->flow == FLOW_BREAK || ev->flow == FLOW_CONTINUE)
        ev->flow = FLOW_NEXT;
    if (frame->yielded)
        return frame->yielded;
    return frame->result ? frame->result : ev->none;
}

static Value *call_function(Evaluator *ev, const Value *function, const Arguments *arguments)
{
    if (find_mark(ev, function, LIBRARY_OVERLOADED))
        return call_unknown(ev, ev->none, arguments);
    if (!may_call(ev, function->site.node)) {
        // A walk through an unknown goes on for ever in the pass that takes it for a container.
        if (!ev->choices->reversed)
            note_obstacle(ev, OBSTACLE_DEPTH, arguments->node);
        return call_unknown(ev, ev->none, arguments);
    }
    Scope *frame = new_frame(ev, function);
    bind_parameters(ev, frame, function, arguments);
    Site anchor = ev->anchor;
    ev->anchor = site_in_test(ev, arguments->node);
    bool was_speculative = ev->is_speculative;
    size_t comparisons = recorded_comparison_count(ev->recorder);

    const Value *autocast = find_mark(ev, function, LIBRARY_AUTOCAST);
    Modes modes = ev->modes;
    if (autocast)
        enter_context(ev, autocast, LIBRARY_AUTOCAST);
    // A helper may switch gradients on again in ways that are not followed.
    ev->modes.has_no_gradient = false;

    Value *result = run_body(ev, frame, function->site.node);

    if (autocast)
        ev->modes = modes;
    ev->modes.has_no_gradient = modes.has_no_gradient;
    ev->anchor = anchor;
    // A guess that only shaped a tensor says nothing about the comparisons that follow.
    if (result->tensor || result == ev->none)
        ev->is_speculative = was_speculative;
    if (comparisons == recorded_comparison_count(ev->recorder))
        compare_through_helper(ev, function, frame, arguments);
    return result;
}

Value *object_new(Evaluator *ev, Value *class)
{
    Value *object = value_new(ev, VALUE_OBJECT);
    object->scope = scope_new(ev, NULL);
    object->inner = class;
    return object;
}

Value *partial_new(Evaluator *ev, Value *callee, Arguments arguments)
{
    Arguments *kept = NEW(ev->arena, Arguments);
    *kept = arguments;
    Value *partial = value_new(ev, VALUE_PARTIAL);
    partial->inner = callee;
    partial->arguments = kept;
    return partial;
}

static Value *call_partial(Evaluator *ev, const Value *partial, const Arguments *arguments)
{
    Arguments all = arguments_after(ev, NULL, partial->arguments);
    all.node = arguments->node;
    all.has_more_positionals |= arguments->has_more_positionals;
    all.has_more_keywords |= arguments->has_more_keywords;
    FOR_EACH(value, arguments->positional)
        VEC_PUSH(ev->arena, &all.positional, *value);
    FOR_EACH(entry, arguments->keywords.entries)
        map_put(ev->arena, &all.keywords, entry->key, entry->value);
    return call_value(ev, partial->inner, &all);
}

static Value *instantiate(Evaluator *ev, Value *class, const Arguments *arguments)
{
    Value *object = object_new(ev, class);
    Value *constructor = find_member(ev, arguments->node, object, S("__init__"));
    if (constructor)
        call_value(ev, constructor, arguments);
    else
        fill_fields(ev, object, arguments);
    return object;
}

static Value *call_object(Evaluator *ev, Value *object, const Arguments *arguments)
{
    Value *method = find_member(ev, arguments->node, object, S("__call__"));
    if (!method)
        method = find_member(ev, arguments->node, object, setting_text(ev->settings, "forward"));
    return method ? call_value(ev, method, arguments) : call_unknown(ev, object, arguments);
}

static Value *dispatch_call(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    if (callee->is_product && callee->kind != VALUE_LAYER)
        return call_product(ev, callee, arguments);
    switch (callee->kind) {
    case VALUE_FUNCTION:
        return call_function(ev, callee, arguments);
    case VALUE_CLASS:
        return instantiate(ev, callee, arguments);
    case VALUE_OBJECT:
        return call_object(ev, callee, arguments);
    case VALUE_PARTIAL:
        return call_partial(ev, callee, arguments);
    case VALUE_METHOD:
        return call_method(ev, callee->inner, callee->text, arguments);
    case VALUE_LAYER:
        return call_layer(ev, callee, arguments);
    case VALUE_DTYPE:
        return arguments->positional.count ? arguments->positional.items[0] : callee;
    case VALUE_STRING: // a device that the rules name may be a function that returns it
        return callee;
    case VALUE_EXTERNAL:
    case VALUE_UNKNOWN:
        return call_library(ev, callee, arguments);
    default:
        return call_unknown(ev, callee, arguments);
    }
}

Value *call_value(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    if (!enter(ev, arguments->node))
        return value_unknown(ev, arguments->node);
    Value *result = dispatch_call(ev, callee, arguments);
    leave(ev);
    return result;
}
