// The sizes and strides of a tensor, and what views and copies do to them.
#pragma once

#include "engine/base/str.h"

enum {
    MAX_RANK = 8,
    // Stands for a size that is not known, so that strides can still be worked out.
    SOME_SIZE = 1009,
};

typedef struct {
    int rank;
    int64_t sizes[MAX_RANK];
    int64_t strides[MAX_RANK];
    bool has_unknown_sizes;
    bool has_unknown_rank;
} Layout;

// Contiguous, with nothing known of its shape.
Layout layout_unknown(void);

// Appends an axis, whose stride layout_contiguous fills in. A negative size is unknown.
void layout_add_axis(Layout *layout, int64_t size);
void layout_insert_axis(Layout *layout, int axis);
void layout_remove_axis(Layout *layout, int axis);
void layout_swap_axes(Layout *layout, int first, int second);

// Counts a negative axis from the end. -1 if there is no such axis.
int layout_axis(const Layout *layout, int64_t axis);

int64_t layout_count(const Layout *layout);
bool layout_is_contiguous(const Layout *layout);
bool layout_same_sizes(const Layout *a, const Layout *b);

// Whether one of two operands has to be repeated to fit the other.
bool layout_is_broadcast(const Layout *a, const Layout *b);

Layout layout_contiguous(Layout layout);

// What a copy gets: a permutation survives, gaps and repeats do not.
Layout layout_copied(Layout layout);

// Every other element of a larger tensor; and the order in which the second axis varies fastest.
Layout layout_with_gaps(Layout layout);
Layout layout_channels_last(Layout layout);

// `layout` seen with the sizes of `target`, and the sizes that both broadcast to.
Layout layout_expanded(const Layout *layout, Layout target);
Layout layout_broadcast(const Layout *a, const Layout *b);

// Keeps `count` elements of an axis, `step` apart.
void layout_slice(Layout *layout, int axis, int64_t count, int64_t step);

// `(7, 13)`
Str layout_text(Arena *arena, const Layout *layout);
