// Subscripts of tensors.
#include "engine/model/tests/evaluator/tensor.h"

static int64_t clamp_bound(int64_t bound, int64_t length, int64_t step)
{
    int64_t lowest = step > 0 ? 0 : -1;
    if (bound < 0)
        bound += length;
    if (bound < lowest)
        return lowest;
    return bound > length + lowest ? length + lowest : bound;
}

bool slice_span(Span *span, const Value *slice, int64_t length)
{
    Value **parts = slice->items.items;
    *span = (Span){.step = value_integer_or(parts[2], 1)};
    for (size_t i = 0; i < SLICE_PARTS; i++) {
        int64_t unused = 0;
        if (value_is_given(parts[i]) && !value_to_integer(&unused, parts[i]))
            return false;
    }
    if (span->step == 0 || length == INT64_MAX)
        return false;
    bool is_forward = span->step > 0;
    int64_t start = value_integer_or(parts[0], is_forward ? 0 : length);
    int64_t stop = value_integer_or(parts[1], is_forward ? length : -length - 1);
    span->start = clamp_bound(start, length, span->step);
    stop = clamp_bound(stop, length, span->step);
    int64_t distance = is_forward ? stop - span->start : span->start - stop;
    span->count = distance > 0 ? (distance - 1) / (is_forward ? span->step : -span->step) + 1 : 0;
    return true;
}

static void slice_axis(Layout *layout, int axis, const Value *slice)
{
    Span span;
    if (!slice_span(&span, slice, layout->sizes[axis])) {
        span.count = layout->sizes[axis] / 2 + 1;
        layout->has_unknown_sizes = true;
    }
    layout_slice(layout, axis, span.count, span.step ? span.step : 1);
}

static bool takes_an_axis(const Value *part)
{
    return part->kind != VALUE_NONE && part->kind != VALUE_ELLIPSIS;
}

static Layout indexed_layout(Layout layout, ValueVec parts)
{
    int axes_left = 0;
    FOR_EACH(part, parts)
        axes_left += takes_an_axis(*part);
    int axis = 0;
    FOR_EACH(each, parts) {
        const Value *part = *each;
        if (part->kind == VALUE_ELLIPSIS)
            axis = layout.rank - axes_left;
        if (axis < 0 || axis > layout.rank || (takes_an_axis(part) && axis == layout.rank))
            return layout_unknown();
        axes_left -= takes_an_axis(part);
        if (part->kind == VALUE_NONE)
            layout_insert_axis(&layout, axis++);
        else if (part->kind == VALUE_SLICE)
            slice_axis(&layout, axis++, part);
        else if (takes_an_axis(part) && !(layout.has_unknown_rank && axis == 0))
            layout_remove_axis(&layout, axis);
    }
    return layout;
}

static ValueVec index_parts(Evaluator *ev, Value *index)
{
    bool is_several =
        index->kind == VALUE_LIST
        && (index->is_tuple || (index->items.count && index->items.items[0]->kind == VALUE_SLICE));
    return is_several ? index->items : arguments_of(ev, NULL, index, NULL).positional;
}

static bool gathers(ValueVec parts)
{
    FOR_EACH(part, parts) {
        if ((*part)->tensor || (*part)->kind == VALUE_LIST)
            return true;
    }
    return false;
}

// Known only for whole slices followed by one line of indices, as in `x[:, order]`.
static Layout gathered_layout(Layout layout, ValueVec parts)
{
    int axis = (int)parts.count - 1;
    const Tensor *indices = parts.count ? VEC_LAST(parts)->tensor : NULL;
    if (!indices || indices->layout.rank != 1 || indices->dtype == DTYPE_BOOL
        || axis >= layout.rank)
        return layout_unknown();
    for (int i = 0; i < axis; i++) {
        if (parts.items[i]->kind != VALUE_SLICE)
            return layout_unknown();
        slice_axis(&layout, i, parts.items[i]);
    }
    layout.sizes[axis] = indices->layout.sizes[0];
    layout.has_unknown_sizes |= indices->layout.has_unknown_sizes;
    return layout_contiguous(layout);
}

static const TensorWord *implied_word(Evaluator *ev, const char *setting_path)
{
    return vocabulary_tensor_word(ev->vocabulary, setting_text(ev->settings, setting_path));
}

Value *tensor_index(Evaluator *ev, const Node *node, Value *tensor, Value *index)
{
    ValueVec parts = index_parts(ev, index);
    Arguments arguments = arguments_of(ev, node, tensor, index);
    if (!spend(ev, parts.count) || gathers(parts)) {
        // A mask that is worked out from the reference does not make the result depend on that.
        if (index->tensor && index->tensor->dtype == DTYPE_BOOL
            && lineage_computes(tensor->lineage))
            arguments = arguments_of(ev, node, tensor, tensor_new(ev, *index->tensor, NULL));
        Value *result = apply_operator(
            ev, &(TensorCall){implied_word(ev, "implied.gather"), &arguments, tensor});
        result->tensor->layout = gathered_layout(tensor->tensor->layout, parts);
        return result;
    }
    Value *view = view_with_layout(ev, tensor, indexed_layout(tensor->tensor->layout, parts));
    add_step(ev, &(TensorCall){implied_word(ev, "implied.slice"), &arguments, tensor}, view,
             (ValueVec){&tensor, 1, 1});
    return view;
}

void tensor_set_item(Evaluator *ev, const Node *node, Value *tensor, Value *index, Value *value)
{
    Arguments arguments = arguments_of(ev, node, tensor, index);
    VEC_PUSH(ev->arena, &arguments.positional, value);
    const char *name = gathers(index_parts(ev, index)) ? "implied.scatter" : "implied.assign";
    apply_operator(ev, &(TensorCall){implied_word(ev, name), &arguments, tensor});
}
