// The shape of what an operator computes.
#include "engine/model/tests/evaluator/tensor.h"

static Layout reduced_layout(const TensorCall *call, Layout layout)
{
    Value *axes = argument(call->arguments, 1, "dim");
    const Value *keep = argument(call->arguments, 2, "keepdim");
    if (!value_is_given(axes))
        return keep ? layout_unknown() : (Layout){0};
    ValueVec listed = axes->kind == VALUE_LIST ? axes->items : (ValueVec){&axes, 1, 1};
    if (listed.count == 0 || axes->is_incomplete || layout.has_unknown_rank)
        return layout_unknown();
    bool is_reduced[MAX_RANK] = {0};
    FOR_EACH(each, listed) {
        int axis = layout_axis(&layout, value_integer_or(*each, MAX_RANK));
        if (axis < 0)
            return layout_unknown();
        is_reduced[axis] = true;
    }
    for (int axis = layout.rank - 1; axis >= 0; axis--) {
        if (is_reduced[axis] && keep && value_truth(keep) == TRUTH_YES)
            layout.sizes[axis] = 1;
        else if (is_reduced[axis])
            layout_remove_axis(&layout, axis);
    }
    return layout_contiguous(layout);
}

static Layout batch_layout(const Layout *input)
{
    if (input->rank < 2 || input->has_unknown_rank)
        return layout_unknown();
    Layout layout = {0};
    for (int axis = 0; axis < input->rank; axis++)
        layout_add_axis(&layout, axis == 0 ? input->sizes[0] : -1);
    return layout_contiguous(layout);
}

static Layout product_layout(Layout left, const Layout *right)
{
    if (left.rank < 2 || right->rank < 2 || right->rank > left.rank || right->has_unknown_rank)
        return layout_unknown();
    left.sizes[left.rank - 1] = right->sizes[right->rank - 1];
    left.has_unknown_sizes |= right->has_unknown_sizes;
    return layout_contiguous(left);
}

static Layout joined_layout(const TensorCall *call, ValueVec tensors)
{
    const Value *parts = argument(call->arguments, 0, "tensors");
    bool stacks = call->word->traits & TRAIT_STACKS;
    Layout layout = tensors.items[0]->tensor->layout;
    const Value *chosen = argument(call->arguments, 1, "dim");
    int64_t axis = chosen ? value_integer_or(chosen, MAX_RANK) : 0;
    int rank = layout.rank + stacks;
    axis += axis < 0 ? rank : 0;
    if (axis < 0 || axis >= rank || rank > MAX_RANK || !parts || parts->is_incomplete)
        return layout_unknown();
    if (stacks)
        layout_insert_axis(&layout, (int)axis);
    for (size_t i = 1; i < tensors.count; i++) {
        const Layout *part = &tensors.items[i]->tensor->layout;
        if (part->rank + stacks != rank
            || __builtin_add_overflow(layout.sizes[axis], stacks ? 1 : part->sizes[axis],
                                      &layout.sizes[axis]))
            return layout_unknown();
        layout.has_unknown_sizes |= part->has_unknown_sizes;
    }
    return layout_contiguous(layout);
}

static Layout repeated_layout(const TensorCall *call, Layout layout)
{
    Layout times = layout_from_arguments(call->arguments, 1, "repeats");
    if (times.has_unknown_sizes || layout.has_unknown_sizes || times.rank < layout.rank)
        return layout_unknown();
    for (int axis = 0; axis < layout.rank; axis++) {
        int64_t *size = &times.sizes[axis + times.rank - layout.rank];
        if (__builtin_mul_overflow(*size, layout.sizes[axis], size))
            return layout_unknown();
    }
    return layout_contiguous(times);
}

Layout result_layout(const TensorCall *call, ValueVec tensors)
{
    unsigned traits = call->word->traits;
    if (tensors.count == 0)
        return layout_unknown();
    Layout layout = tensors.items[0]->tensor->layout;
    if ((traits & TRAIT_REDUCES) && tensors.count == 1)
        return reduced_layout(call, layout);
    if (traits & TRAIT_KEEPS_SHAPE)
        return layout_contiguous(layout);
    if (traits & TRAIT_KEEPS_BATCH)
        return batch_layout(&layout);
    if ((traits & TRAIT_MULTIPLIES_MATRICES) && tensors.count > 1)
        return product_layout(tensors.items[tensors.count - 2]->tensor->layout,
                              &VEC_LAST(tensors)->tensor->layout);
    if (traits & (TRAIT_JOINS | TRAIT_STACKS))
        return joined_layout(call, tensors);
    if (traits & TRAIT_REPEATS)
        return repeated_layout(call, layout);
    if (!(traits & TRAIT_ELEMENTWISE))
        return layout_unknown();
    FOR_EACH(value, tensors)
        layout = layout_broadcast(&layout, &(*value)->tensor->layout);
    return layout;
}
