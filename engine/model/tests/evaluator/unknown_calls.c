// Calls of code that cannot be followed, and which operators such code might run.
#include "engine/model/tests/evaluator/tensor.h"

static void hand_over_name(Evaluator *ev, Str name, const Node *call)
{
    if (name.len && !str_contains(name, S(" ")) && spend(ev, 1 + name.len / sizeof(Str)))
        record_handover(ev->recorder, spelling_key(ev->arena, name_last_part(name)),
                        obstacle_at(ev, OBSTACLE_CALL, call));
}

static void hand_over_body(Evaluator *ev, const Node *definition, const Node *call)
{
    FOR_DESCENDANT(node, definition) {
        if (node->kind == NODE_CALL)
            hand_over_name(ev, call_name(node), call);
        else if (node->kind == NODE_BINARY || node->kind == NODE_UNARY)
            hand_over_name(
                ev, vocabulary_infix(ev->vocabulary, node->name, node->kind == NODE_UNARY), call);
    }
}

static void hand_over(Evaluator *ev, const Value *value, const Node *call)
{
    while (value->kind == VALUE_PARTIAL)
        value = value->inner;
    hand_over_name(ev, value->text, call);
    if (value->kind == VALUE_FUNCTION && !value->is_product)
        hand_over_body(ev, value->site.node, call);
}

void note_if_device(Evaluator *ev, const Value *value, const Node *taker)
{
    bool is_name = value->kind == VALUE_STRING || value->kind == VALUE_DEVICE;
    if (is_name && value_place(ev, value) == PLACE_DEVICE)
        record_stray_device(ev->recorder, obstacle_at(ev, OBSTACLE_DEVICE, taker));
}

void note_devices_among(Evaluator *ev, const Arguments *arguments)
{
    ValueVec given = flatten_arguments(ev, arguments);
    FOR_EACH(value, given)
        note_if_device(ev, *value, arguments->node);
}

// Whether code that gets this value could run an operator, or compare results.
static bool could_matter(Evaluator *ev, const Value *value)
{
    return value->tensor || value->lineage || value->kind == VALUE_OBJECT
           || value_is_callable(ev, value);
}

// A thread or process that is given `target=work, args=(...)` does that work.
static bool run_target(Evaluator *ev, const Arguments *arguments)
{
    Value *target = argument(arguments, BY_KEYWORD, "target");
    const Value *given = argument(arguments, BY_KEYWORD, "args");
    if (!value_is(target, VALUE_FUNCTION) || (given && given->kind != VALUE_LIST))
        return false;
    Arguments passed = {.node = arguments->node,
                        .positional = given ? given->items : (ValueVec){0},
                        .has_more_keywords = argument(arguments, BY_KEYWORD, "kwargs") != NULL};
    call_value(ev, target, &passed);
    return true;
}

Value *call_unknown(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    Value *result = value_derived(ev, arguments->node, callee, NULL);
    if (run_target(ev, arguments))
        return result;
    ValueVec given = flatten_arguments(ev, arguments);
    bool matters = callee->lineage != NULL;
    FOR_EACH(value, given) {
        result = value_derived(ev, arguments->node, result, *value);
        matters |= could_matter(ev, *value);
        hand_over(ev, *value, arguments->node);
        note_if_device(ev, *value, arguments->node);
    }
    if (!matters)
        return result;
    note_obstacle(ev, OBSTACLE_CALL, arguments->node);
    if (lineage_has_device_step(result->lineage))
        record_escape(ev->recorder, obstacle_at(ev, OBSTACLE_CALL, arguments->node));
    if (result->is_from_data)
        result->lineage = lineage_opaque(ev, result->lineage);
    return result;
}
