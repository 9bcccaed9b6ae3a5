// Backward passes: a gradient comes from the backward form of each operator behind an output.
#include "engine/model/tests/evaluator/tensor.h"

void require_gradient(Evaluator *ev, Value *tensor)
{
    ValueVec leaves = {0};
    for (size_t i = 0; tensor->lineage && i < tensor->lineage->leaves.count; i++) {
        if (tensor->lineage->leaves.items[i] == tensor)
            return;
        VEC_PUSH(ev->arena, &leaves, tensor->lineage->leaves.items[i]);
    }
    VEC_PUSH(ev->arena, &leaves, tensor);
    tensor->lineage = lineage_with_leaves(ev, tensor->lineage, leaves);
}

static Value *first_tensor(Evaluator *ev, Value *values)
{
    Arguments arguments = arguments_of(ev, NULL, values, NULL);
    ValueVec flat = flatten_arguments(ev, &arguments);
    FOR_EACH(value, flat) {
        if ((*value)->tensor)
            return *value;
    }
    return NULL;
}

// With none given it is ones, which the weights of a loss turn into themselves.
static uint64_t upstream_content(Evaluator *ev, Value *outputs, Value *upstream)
{
    uint64_t content = HASH_START;
    if (value_is_given(upstream)) {
        const Value *given = first_tensor(ev, upstream);
        content = given ? given->tensor->content : 0;
    }
    const Value *output = first_tensor(ev, outputs);
    const Tensor *weights = output ? output->tensor->weights : NULL;
    return weights && content == HASH_START ? weights->content : content;
}

static bool is_summed(const Lineage *forward, const Step *step)
{
    FOR_EACH(later, forward->steps) {
        if ((*later)->summed == step)
            return true;
    }
    return false;
}

static const Lineage *backward_lineage(Evaluator *ev, const Node *node, const Lineage *forward,
                                       uint64_t content)
{
    if (!forward)
        return NULL;
    const Lineage *backward = forward->is_opaque ? lineage_opaque(ev, NULL) : NULL;
    size_t latest_order = ev->step_order;
    FOR_EACH(each, forward->steps) {
        if (!(*each)->is_differentiated || (*each)->callee.is_backward)
            continue;
        Step *step = NEW(ev->arena, Step);
        *step = **each;
        step->callee.is_backward = true;
        // The back end may be switched on for the backward pass alone.
        if (ev->needs_enabling && ev->modes.is_backend_enabled && step->is_bypassed)
            step->place = PLACE_DEVICE;
        step->order += ev->step_order;
        latest_order = step->order > latest_order ? step->order : latest_order;
        step->upstream = content;
        step->inputs = record_gradient(ev->recorder, step, site_in_test(ev, node),
                                       is_summed(forward, *each) ? INPUT_STRIDED : 0);
        backward = lineage_with_step(ev, backward, step);
    }
    ev->step_order = latest_order;
    return backward;
}

static const Lineage *joint_lineage(Evaluator *ev, Value *outputs)
{
    Arguments arguments = arguments_of(ev, NULL, outputs, NULL);
    ValueVec flat = flatten_arguments(ev, &arguments);
    const Lineage *lineage = NULL;
    FOR_EACH(value, flat)
        lineage = lineage_merge(ev, lineage, (*value)->lineage);
    return lineage;
}

static Value *gradient_for(Evaluator *ev, const Value *input, const Lineage *lineage)
{
    Tensor gradient = input->tensor ? *input->tensor : (Tensor){.layout = layout_unknown()};
    gradient.base = NULL;
    gradient.content = 0;
    return tensor_new(ev, gradient, lineage);
}

void run_backward(Evaluator *ev, const Node *node, Value *outputs, Value *upstream)
{
    const Value *output = first_tensor(ev, outputs);
    const Lineage *forward = joint_lineage(ev, outputs);
    if (!output || !forward)
        return;
    const Lineage *backward =
        backward_lineage(ev, node, forward, upstream_content(ev, outputs, upstream));
    ev->gradients[output->tensor->place] = backward;
    FOR_EACH(leaf, forward->leaves) {
        Tensor *tensor = (*leaf)->tensor;
        tensor->gradient = gradient_for(ev, *leaf, backward);
        if (tensor->hook) {
            Arguments gradient = arguments_of(ev, node, tensor->gradient, NULL);
            call_value(ev, tensor->hook, &gradient);
        }
    }
}

Value *compute_gradients(Evaluator *ev, const Arguments *arguments)
{
    Value *outputs = argument(arguments, 0, "outputs");
    Value *inputs = argument(arguments, 1, "inputs");
    if (!outputs || !inputs)
        return value_unknown(ev, arguments->node);
    uint64_t content = upstream_content(ev, outputs, argument(arguments, 2, "grad_outputs"));
    const Lineage *backward =
        backward_lineage(ev, arguments->node, joint_lineage(ev, outputs), content);
    ValueVec wanted = inputs->kind == VALUE_LIST ? inputs->items : (ValueVec){&inputs, 1, 1};
    Value *gradients = value_new(ev, VALUE_LIST);
    gradients->is_tuple = true;
    FOR_EACH(input, wanted)
        list_add(ev, gradients, gradient_for(ev, *input, backward));
    return gradients;
}

Value *tensor_gradient(Evaluator *ev, Value *tensor)
{
    if (tensor->tensor->gradient)
        return tensor->tensor->gradient;
    // Parameters of layers are not tracked as leaves: they take part in the latest pass.
    const Lineage *latest = ev->gradients[tensor->tensor->place];
    return latest ? gradient_for(ev, tensor, latest) : ev->none;
}
