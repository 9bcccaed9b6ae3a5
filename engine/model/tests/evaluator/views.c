// Functions that show the same data with other sizes and strides.
#include "engine/model/tests/evaluator/tensor.h"

enum {
    PIECES_KEPT = 8,
};

enum {
    VIEWS_KEPT = 8, // of one tensor, to see later writes to it
};

Value *view_with_layout(Evaluator *ev, Value *tensor, Layout layout)
{
    Value *view = tensor_new(ev, *tensor->tensor, tensor->lineage);
    view->tensor->layout = layout;
    view->tensor->base = tensor->tensor->base ? tensor->tensor->base : tensor;
    ValueVec *views = &view->tensor->base->tensor->views;
    if (views->count < VIEWS_KEPT)
        VEC_PUSH(ev->arena, views, view);
    view->claim = tensor->claim;
    return view;
}

// -1 if the argument names no axis.
static int axis_argument(const TensorCall *call, size_t position, const char *keyword,
                         int64_t fallback)
{
    const Value *value = argument(call->arguments, position, keyword);
    int64_t axis = value ? value_integer_or(value, MAX_RANK) : fallback;
    return layout_axis(&call->self->tensor->layout, axis);
}

// Some order of the axes other than the present one.
static Layout shuffled(Layout layout)
{
    if (layout.rank < 2)
        return layout;
    Layout unknown = layout_unknown();
    layout_swap_axes(&unknown, 0, 1);
    return unknown;
}

static Layout transposed(const TensorCall *call, Layout layout)
{
    int first = axis_argument(call, 1, "dim0", -2);
    int second = axis_argument(call, 2, "dim1", -1);
    if (first < 0 || second < 0)
        return shuffled(layout);
    layout_swap_axes(&layout, first, second);
    return layout;
}

static Layout with_axes_reversed(Layout layout)
{
    for (int axis = 0; axis < layout.rank / 2; axis++)
        layout_swap_axes(&layout, axis, layout.rank - 1 - axis);
    return layout;
}

// The list that is the second argument, or else all arguments from there on.
static ValueVec listed_arguments(const TensorCall *call, const char *keyword)
{
    const Value *list = argument(call->arguments, 1, keyword);
    if (value_is(list, VALUE_LIST))
        return list->items;
    ValueVec given = call->arguments->positional;
    return given.count ? (ValueVec){given.items + 1, given.count - 1, 0} : given;
}

static Layout permuted(const TensorCall *call, Layout layout)
{
    ValueVec order = listed_arguments(call, "dims");
    if (order.count != (size_t)layout.rank)
        return shuffled(layout);
    Layout result = layout;
    for (int axis = 0; axis < layout.rank; axis++) {
        int source = layout_axis(&layout, value_integer_or(order.items[axis], MAX_RANK));
        if (source < 0)
            return shuffled(layout);
        result.sizes[axis] = layout.sizes[source];
        result.strides[axis] = layout.strides[source];
    }
    return result;
}

static Layout with_axis_moved(const TensorCall *call, Layout layout)
{
    int from = axis_argument(call, 1, "source", MAX_RANK);
    int to = axis_argument(call, 2, "destination", MAX_RANK);
    if (from < 0 || to < 0)
        return shuffled(layout);
    for (int step = from < to ? 1 : -1; from != to; from += step)
        layout_swap_axes(&layout, from, from + step);
    return layout;
}

static Layout expanded(const TensorCall *call, const Layout *layout)
{
    const Value *model = argument(call->arguments, 1, NULL);
    if (model && model->tensor)
        return layout_expanded(layout, model->tensor->layout);
    ValueVec sizes = listed_arguments(call, "size");
    if (value_is_unknown(model) && sizes.count == 1)
        return layout_expanded(layout, layout_unknown());
    Layout target = {.has_unknown_sizes = layout->has_unknown_sizes};
    for (size_t i = 0; i < sizes.count && i < MAX_RANK; i++) {
        int64_t size = value_integer_or(sizes.items[i], SOME_SIZE);
        int source = layout_axis(layout, (int64_t)i - (int64_t)sizes.count);
        target.has_unknown_sizes |= !value_is_number(sizes.items[i]);
        layout_add_axis(&target, size < 0 && source >= 0 ? layout->sizes[source] : size);
    }
    return layout_expanded(layout, target);
}

static Layout reshaped(const TensorCall *call, const Layout *layout)
{
    const Value *model = argument(call->arguments, 1, NULL);
    if (model && model->tensor)
        return layout_contiguous(model->tensor->layout);
    Layout target = layout_from_arguments(call->arguments, 1, "size");
    ValueVec sizes = listed_arguments(call, "shape");
    int open_axis = -1;
    bool is_known = !layout->has_unknown_sizes && !target.has_unknown_rank;
    for (int axis = 0; axis < target.rank && (size_t)axis < sizes.count; axis++) {
        is_known &= value_is_number(sizes.items[axis]);
        if (value_integer_or(sizes.items[axis], 0) == -1)
            open_axis = axis;
    }
    if (is_known && open_axis >= 0) {
        target.sizes[open_axis] = 1;
        int64_t others = layout_count(&target);
        target.sizes[open_axis] = others ? layout_count(layout) / others : 0;
        target.has_unknown_sizes = false;
    }
    return layout_same_sizes(&target, layout) ? *layout : layout_contiguous(target);
}

static Layout flattened(const TensorCall *call, Layout layout)
{
    int first = axis_argument(call, 1, "start_dim", 0);
    int last = axis_argument(call, 2, "end_dim", -1);
    if (first < 0 || last < 0 || layout.has_unknown_rank)
        return layout_unknown();
    if (first >= last)
        return layout;
    Layout merged = {0};
    for (int axis = last; axis >= first; axis--) {
        layout_add_axis(&merged, layout.sizes[axis]);
        if (axis > first)
            layout_remove_axis(&layout, axis);
    }
    layout.sizes[first] = layout_count(&merged);
    return layout_contiguous(layout);
}

static Layout squeezed(const TensorCall *call, Layout layout)
{
    bool has_axis = argument(call->arguments, 1, "dim") != NULL;
    int chosen = axis_argument(call, 1, "dim", MAX_RANK);
    for (int axis = layout.rank - 1; axis >= 0; axis--) {
        if (layout.sizes[axis] == 1 && (!has_axis || axis == chosen))
            layout_remove_axis(&layout, axis);
    }
    return layout;
}

static Layout unsqueezed(const TensorCall *call, Layout layout)
{
    int64_t axis = value_integer_or(argument(call->arguments, 1, "dim"), MAX_RANK + 1);
    if (axis < 0)
        axis += layout.rank + 1;
    if (axis < 0 || axis > layout.rank)
        return layout_unknown();
    layout_insert_axis(&layout, (int)axis);
    return layout;
}

// `narrow` and `select`
static Layout cut(const TensorCall *call, Layout layout)
{
    int axis = axis_argument(call, 1, "dim", MAX_RANK);
    int64_t length = value_integer_or(argument(call->arguments, 3, "length"), -1);
    if (axis < 0)
        return layout_unknown();
    if (call->word->role == TENSOR_SELECT) {
        layout_remove_axis(&layout, axis);
        return layout;
    }
    layout.has_unknown_sizes |= length < 0;
    layout_slice(&layout, axis, length < 0 ? layout.sizes[axis] / 2 + 1 : length, 1);
    return layout;
}

static Layout viewed_layout(const TensorCall *call, Layout layout)
{
    switch (call->word->role) {
    case TENSOR_TRANSPOSE:
        return transposed(call, layout);
    case TENSOR_REVERSE_AXES:
        return with_axes_reversed(layout);
    case TENSOR_PERMUTE:
        return permuted(call, layout);
    case TENSOR_MOVE_AXIS:
        return with_axis_moved(call, layout);
    case TENSOR_EXPAND:
        return expanded(call, &layout);
    case TENSOR_RESHAPE:
        return reshaped(call, &layout);
    case TENSOR_VIEW: // it never copies, so gaps stay
        return layout_is_contiguous(&layout) ? reshaped(call, &layout)
                                             : layout_with_gaps(reshaped(call, &layout));
    case TENSOR_FLATTEN:
        return flattened(call, layout);
    case TENSOR_SQUEEZE:
        return squeezed(call, layout);
    case TENSOR_UNSQUEEZE:
        return unsqueezed(call, layout);
    case TENSOR_NARROW:
    case TENSOR_SELECT:
        return cut(call, layout);
    case TENSOR_RESTRIDE:
        return layout_from_strides(call->arguments, 1);
    case TENSOR_SPREAD:
        return layout_with_gaps(layout);
    case TENSOR_GAPPED_VIEW:
        return layout_with_gaps(layout_unknown());
    default:
        return layout;
    }
}

// Pieces are all taken to be halves: what matters is that they have gaps unless cut on axis 0.
static Value *split_into_pieces(Evaluator *ev, const TensorCall *call, Value *whole)
{
    Layout layout = whole->tensor->layout;
    bool has_size = call->arguments->positional.count > 1;
    int axis = axis_argument(call, has_size ? 2 : 1, "dim", 0);
    if (axis >= 0 && layout.sizes[axis] > 1)
        layout_slice(&layout, axis, layout.sizes[axis] / 2, 1);
    layout.has_unknown_sizes = true;
    Value *pieces = value_new(ev, VALUE_LIST);
    pieces->is_tuple = pieces->is_incomplete = true;
    for (unsigned i = 0; i < PIECES_KEPT; i++)
        list_add(ev, pieces, view_with_layout(ev, whole, layout));
    return pieces;
}

static Value *unbind(Evaluator *ev, const TensorCall *call, Value *whole)
{
    Layout layout = whole->tensor->layout;
    int axis = axis_argument(call, 1, "dim", 0);
    if (axis < 0 || layout.has_unknown_rank)
        return split_into_pieces(ev, call, whole);
    int64_t count = layout.sizes[axis];
    layout_remove_axis(&layout, axis);
    Value *pieces = value_new(ev, VALUE_LIST);
    pieces->is_tuple = true;
    pieces->is_incomplete = count > PIECES_KEPT;
    for (int64_t i = 0; i < count && i < PIECES_KEPT; i++)
        list_add(ev, pieces, view_with_layout(ev, whole, layout));
    return pieces;
}

static Value *broadcast_together(Evaluator *ev, const TensorCall *call)
{
    Layout common = call->self->tensor->layout;
    FOR_EACH(value, call->arguments->positional) {
        if (!(*value)->tensor)
            return apply_operator(ev, call);
        common = layout_broadcast(&common, &(*value)->tensor->layout);
    }
    Value *views = value_new(ev, VALUE_LIST);
    FOR_EACH(value, call->arguments->positional) {
        Value *view =
            view_with_layout(ev, *value, layout_expanded(&(*value)->tensor->layout, common));
        add_step(ev, call, view, (ValueVec){value, 1, 1});
        list_add(ev, views, view);
    }
    return views;
}

Value *view_tensor(Evaluator *ev, const TensorCall *call)
{
    if (call->word->role == TENSOR_BROADCAST)
        return broadcast_together(ev, call);
    Value *self = call->self;
    const Value *second = argument(call->arguments, 1, NULL);
    bool reinterprets = value_is(second, VALUE_DTYPE);
    Layout layout = self->tensor->layout;
    Value *view = view_with_layout(ev, self, reinterprets ? layout : viewed_layout(call, layout));
    if (reinterprets)
        view->tensor->dtype = second->dtype;
    else if (call->word->role == TENSOR_SPREAD && view->tensor->dtype == DTYPE_COMPLEX)
        view->tensor->dtype = DTYPE_FLOAT32;
    add_step(ev, call, view, (ValueVec){&self, 1, 1});
    if (call->word->role == TENSOR_SPLIT)
        return split_into_pieces(ev, call, view);
    if (call->word->role == TENSOR_UNBIND)
        return unbind(ev, call, view);
    if (!call->word->is_in_place)
        return view;
    self->tensor->layout = view->tensor->layout;
    self->lineage = view->lineage;
    return self;
}
