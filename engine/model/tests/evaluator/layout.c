#include "engine/model/tests/evaluator/layout.h"

#include "engine/base/buf.h"

enum {
    SOME_RANK = 4,
};

static int64_t times(int64_t a, int64_t b)
{
    int64_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

Layout layout_unknown(void)
{
    Layout layout = {.has_unknown_rank = true};
    for (int axis = 0; axis < SOME_RANK; axis++)
        layout_add_axis(&layout, -1);
    return layout_contiguous(layout);
}

void layout_add_axis(Layout *layout, int64_t size)
{
    if (layout->rank == MAX_RANK) {
        layout->has_unknown_rank = layout->has_unknown_sizes = true;
        return;
    }
    layout->has_unknown_sizes |= size < 0;
    layout->sizes[layout->rank++] = size < 0 ? SOME_SIZE : size;
}

void layout_swap_axes(Layout *layout, int first, int second)
{
    Layout old = *layout;
    layout->sizes[first] = old.sizes[second];
    layout->strides[first] = old.strides[second];
    layout->sizes[second] = old.sizes[first];
    layout->strides[second] = old.strides[first];
}

void layout_insert_axis(Layout *layout, int axis)
{
    int old_rank = layout->rank;
    layout_add_axis(layout, 1);
    for (int i = layout->rank - 1; layout->rank > old_rank && i > axis; i--)
        layout_swap_axes(layout, i, i - 1);
}

void layout_remove_axis(Layout *layout, int axis)
{
    for (int i = axis; i + 1 < layout->rank; i++)
        layout_swap_axes(layout, i, i + 1);
    layout->rank--;
}

int layout_axis(const Layout *layout, int64_t axis)
{
    if (axis < -layout->rank || axis >= layout->rank)
        return -1;
    return (int)(axis < 0 ? axis + layout->rank : axis);
}

int64_t layout_count(const Layout *layout)
{
    int64_t count = 1;
    for (int axis = 0; axis < layout->rank; axis++)
        count = times(count, layout->sizes[axis]);
    return count;
}

bool layout_is_contiguous(const Layout *layout)
{
    if (layout_count(layout) == 0)
        return true;
    int64_t expected = 1;
    for (int axis = layout->rank - 1; axis >= 0; axis--) {
        if (layout->sizes[axis] != 1 && layout->strides[axis] != expected)
            return false;
        expected = times(expected, layout->sizes[axis]);
    }
    return true;
}

bool layout_same_sizes(const Layout *a, const Layout *b)
{
    return a->rank == b->rank
           && memcmp(a->sizes, b->sizes, (size_t)a->rank * sizeof a->sizes[0]) == 0;
}

bool layout_is_broadcast(const Layout *a, const Layout *b)
{
    if (a->rank != b->rank)
        return true;
    for (int axis = 0; axis < a->rank; axis++) {
        if ((a->sizes[axis] == 1) != (b->sizes[axis] == 1))
            return true;
    }
    return false;
}

Layout layout_contiguous(Layout layout)
{
    int64_t stride = 1;
    for (int axis = layout.rank - 1; axis >= 0; axis--) {
        layout.strides[axis] = stride;
        stride = times(stride, layout.sizes[axis] ? layout.sizes[axis] : 1);
    }
    return layout;
}

static bool is_permutation_of_contiguous(Layout layout)
{
    for (int sorted = 1; sorted < layout.rank; sorted++) {
        for (int i = sorted; i > 0 && layout.strides[i] > layout.strides[i - 1]; i--)
            layout_swap_axes(&layout, i, i - 1);
    }
    return layout_is_contiguous(&layout);
}

Layout layout_copied(Layout layout)
{
    return is_permutation_of_contiguous(layout) ? layout : layout_contiguous(layout);
}

Layout layout_with_gaps(Layout layout)
{
    for (int axis = 0; axis < layout.rank; axis++)
        layout.strides[axis] = times(layout.strides[axis], 2);
    return layout;
}

Layout layout_channels_last(Layout layout)
{
    for (int axis = 1; axis + 1 < layout.rank; axis++)
        layout_swap_axes(&layout, axis, axis + 1);
    layout = layout_contiguous(layout);
    for (int axis = layout.rank - 1; axis > 1; axis--)
        layout_swap_axes(&layout, axis, axis - 1);
    return layout;
}

Layout layout_expanded(const Layout *layout, Layout target)
{
    for (int axis = 0; axis < target.rank; axis++) {
        int source = axis - (target.rank - layout->rank);
        bool repeats = source < 0 || (layout->sizes[source] == 1 && target.sizes[axis] != 1);
        target.strides[axis] = repeats ? 0 : layout->strides[source];
    }
    if (!layout->has_unknown_sizes && !target.has_unknown_sizes)
        return target;
    // Stand-in sizes do not fit the strides; whoever expands means to repeat something.
    target = layout_contiguous(target);
    target.strides[0] = 0;
    return target;
}

Layout layout_broadcast(const Layout *a, const Layout *b)
{
    const Layout *shorter = a->rank < b->rank ? a : b;
    Layout result = a->rank < b->rank ? *b : *a;
    if (shorter->rank == 0 || layout_same_sizes(a, b))
        return layout_copied(result);
    for (int axis = 0; axis < shorter->rank; axis++) {
        int64_t *size = &result.sizes[axis + result.rank - shorter->rank];
        if (*size == 1)
            *size = shorter->sizes[axis];
    }
    result.has_unknown_sizes |= shorter->has_unknown_sizes;
    result.has_unknown_rank |= shorter->has_unknown_rank;
    return layout_contiguous(result);
}

void layout_slice(Layout *layout, int axis, int64_t count, int64_t step)
{
    layout->sizes[axis] = count;
    layout->strides[axis] = times(layout->strides[axis], step);
}

Str layout_text(Arena *arena, const Layout *layout)
{
    Buf text = buf_new(arena);
    buf_add_char(&text, '(');
    for (int axis = 0; axis < layout->rank; axis++) {
        buf_add(&text, axis ? S(", ") : S(""));
        if (layout->has_unknown_sizes && layout->sizes[axis] == SOME_SIZE)
            buf_add_char(&text, '?');
        else
            buf_printf(&text, "%lld", (long long)layout->sizes[axis]);
    }
    buf_add(&text, layout->rank == 1 ? S(",)") : S(")"));
    return buf_text(&text);
}
