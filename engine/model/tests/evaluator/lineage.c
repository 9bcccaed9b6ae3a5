// The operators behind a value.
#include "engine/model/tests/evaluator/tensor.h"

enum {
    LEAVES_KEPT = 16,
};

// Keys come from the vocabulary, which may hold one key under several spellings.
static bool is_step_of(const Step *step, Callee callee, Place place)
{
    return step->place == place && step->callee.is_backward == callee.is_backward
           && str_eq(step->callee.key, callee.key);
}

const Step *lineage_find(const Lineage *lineage, Callee callee, Place place)
{
    for (size_t i = 0; lineage && i < lineage->steps.count; i++) {
        if (is_step_of(lineage->steps.items[i], callee, place))
            return lineage->steps.items[i];
    }
    return NULL;
}

const Step *lineage_latest(const Lineage *lineage)
{
    const Step *latest = NULL;
    for (size_t i = 0; lineage && i < lineage->steps.count; i++) {
        if (!latest || lineage->steps.items[i]->order > latest->order)
            latest = lineage->steps.items[i];
    }
    return latest;
}

// The copy has room for `more` steps.
static Lineage *copy_of(Evaluator *ev, const Lineage *lineage, size_t more)
{
    Lineage *copy = NEW(ev->arena, Lineage);
    if (lineage)
        *copy = *lineage;
    size_t count = copy->steps.count;
    spend(ev, 1 + (count + more) / 2);
    const Step **steps = NEW_ARRAY(ev->arena, const Step *, count + more);
    for (size_t i = 0; i < count; i++)
        steps[i] = copy->steps.items[i];
    copy->steps.items = steps;
    copy->steps.capacity = count + more;
    copy->leaves.capacity = copy->leaves.count;
    return copy;
}

// The later of two calls of one operator. A backward pass reaches it if it reaches either.
static const Step *merged_step(Evaluator *ev, const Step *a, const Step *b)
{
    const Step *later = a->order < b->order ? b : a;
    if (later->is_differentiated || !(a->is_differentiated || b->is_differentiated))
        return later;
    Step *merged = NEW(ev->arena, Step);
    *merged = *later;
    merged->is_differentiated = true;
    return merged;
}

static void keep_latest(Evaluator *ev, Lineage *lineage, const Step *step)
{
    spend(ev, lineage->steps.count / sizeof(Step));
    FOR_EACH(kept, lineage->steps) {
        if (is_step_of(*kept, step->callee, step->place)) {
            *kept = merged_step(ev, *kept, step);
            return;
        }
    }
    VEC_PUSH(ev->arena, &lineage->steps, step);
}

static void add_leaf(Evaluator *ev, Lineage *lineage, Value *leaf)
{
    FOR_EACH(known, lineage->leaves) {
        if (*known == leaf)
            return;
    }
    if (lineage->leaves.count < LEAVES_KEPT)
        VEC_PUSH(ev->arena, &lineage->leaves, leaf);
}

const Lineage *lineage_merge(Evaluator *ev, const Lineage *a, const Lineage *b)
{
    if (!a || !b || a == b || !ev->steps_left)
        return a ? a : b;
    Lineage *merged = copy_of(ev, a, b->steps.count);
    merged->is_opaque |= b->is_opaque;
    FOR_EACH(step, b->steps)
        keep_latest(ev, merged, *step);
    FOR_EACH(leaf, b->leaves)
        add_leaf(ev, merged, *leaf);
    return merged;
}

const Lineage *lineage_with_step(Evaluator *ev, const Lineage *lineage, const Step *step)
{
    Lineage *longer = copy_of(ev, lineage, 1);
    keep_latest(ev, longer, step);
    return longer;
}

const Lineage *lineage_with_leaves(Evaluator *ev, const Lineage *lineage, ValueVec leaves)
{
    Lineage *changed = copy_of(ev, lineage, 0);
    changed->leaves = leaves;
    return changed;
}

const Lineage *lineage_detached(Evaluator *ev, const Lineage *lineage)
{
    if (!lineage_has_leaves(lineage))
        return lineage;
    Lineage *detached = copy_of(ev, lineage, 0);
    detached->leaves = (ValueVec){0};
    FOR_EACH(step, detached->steps) {
        if (!(*step)->is_differentiated)
            continue;
        Step *cut_off = NEW(ev->arena, Step);
        *cut_off = **step;
        cut_off->is_differentiated = false;
        *step = cut_off;
    }
    return detached;
}

const Lineage *lineage_opaque(Evaluator *ev, const Lineage *lineage)
{
    Lineage *opaque = copy_of(ev, lineage, 0);
    opaque->is_opaque = true;
    return opaque;
}

bool lineage_has_leaves(const Lineage *lineage)
{
    return lineage && lineage->leaves.count;
}

bool lineage_has_device_step(const Lineage *lineage)
{
    for (size_t i = 0; lineage && i < lineage->steps.count; i++) {
        if (lineage->steps.items[i]->place == PLACE_DEVICE)
            return true;
    }
    return false;
}

bool lineage_computes(const Lineage *lineage)
{
    for (size_t i = 0; lineage && i < lineage->steps.count; i++) {
        if (!lineage->steps.items[i]->moves_data)
            return true;
    }
    return false;
}
