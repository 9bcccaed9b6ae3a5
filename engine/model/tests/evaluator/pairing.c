// What each operator's result is held against in a comparison, and in which dtype it was computed.
#include "engine/model/tests/evaluator/tensor.h"

static bool has_step(const Lineage *lineage, const Step *step)
{
    const Step *found = lineage_find(lineage, step->callee, step->place);
    return found && found->order == step->order;
}

// The latest step that computed something for this side alone. PLACE_COUNT stands for any place.
static const Step *latest_own_step(const Lineage *own, const Lineage *other, Place place)
{
    const Step *latest = NULL;
    for (size_t i = 0; own && i < own->steps.count; i++) {
        const Step *step = own->steps.items[i];
        if (!step->moves_data && (place == PLACE_COUNT || step->place == place)
            && (!latest || step->order > latest->order) && !has_step(other, step))
            latest = step;
    }
    return latest;
}

// For a reference that only puts elements into another order.
static bool is_rearranged_only_on_device(const Lineage *reference, const Lineage *result)
{
    bool is_on_device = false;
    for (size_t i = 0; reference && i < reference->steps.count; i++) {
        const Step *step = reference->steps.items[i];
        if (!step->rearranges || has_step(result, step))
            continue;
        if (step->place != PLACE_DEVICE || lineage_find(result, step->callee, PLACE_DEVICE))
            return false;
        is_on_device = true;
    }
    return is_on_device;
}

static bool is_opaque(const Value *value)
{
    return value_is_unknown(value) || (value->lineage && value->lineage->is_opaque);
}

static Reference reference_for(const Step *step, const Lineage *own, const Value *other)
{
    const Step *on_device = lineage_find(other->lineage, step->callee, PLACE_DEVICE);
    const Step *on_host = lineage_find(other->lineage, step->callee, PLACE_HOST);
    if (on_host && !has_step(own, on_host) && (!on_device || on_host->order > on_device->order))
        return REFERENCE_SAME_OPERATOR;
    const Step *latest = latest_own_step(other->lineage, own, PLACE_COUNT);
    if (on_device || (latest && latest->place == PLACE_DEVICE))
        return REFERENCE_DEVICE;
    if (latest)
        return latest->place == PLACE_HOST ? REFERENCE_OTHER_CODE : REFERENCE_UNKNOWN;
    if (is_opaque(other))
        return REFERENCE_UNKNOWN;
    return is_rearranged_only_on_device(other->lineage, own) ? REFERENCE_DEVICE
                                                             : REFERENCE_OTHER_CODE;
}

static bool ran_only_on_host(const Step *step, const Lineage *own, const Lineage *other)
{
    return step->place == PLACE_HOST && lineage_find(other, step->callee, PLACE_HOST)
           && !lineage_find(own, step->callee, PLACE_DEVICE)
           && !lineage_find(other, step->callee, PLACE_DEVICE);
}

// The reference may come from an input that the operator in fact left alone; or the results of both
// places were kept in one tensor, whose parts are not told apart.
static bool may_only_seem_shared(const Step *step, const Value *own, const Value *other)
{
    const Step *twin = lineage_find(own->lineage, step->callee, PLACE_HOST);
    return step->is_write_guessed || (twin && own != other && has_step(other->lineage, twin));
}

static void add_pairings(Evaluator *ev, Comparison *comparison, const Value *own,
                         const Value *other)
{
    for (size_t i = 0; own->lineage && i < own->lineage->steps.count && spend(ev, 2); i++) {
        const Step *step = own->lineage->steps.items[i];
        Pairing pairing = {step->callee, REFERENCE_NO_DEVICE, .moves_data = step->moves_data};
        if (has_step(other->lineage, step)) {
            pairing.reference = REFERENCE_UNKNOWN;
            if (step->place == PLACE_DEVICE && may_only_seem_shared(step, own, other))
                VEC_PUSH(ev->arena, &comparison->pairings, pairing);
            continue;
        }
        if (step->place == PLACE_HOST) {
            VEC_PUSH(ev->arena, &comparison->host_keys, step->callee.key);
            comparison->has_host_gradient |= step->callee.is_backward;
        }
        if (step->place == PLACE_DEVICE) {
            const Step *twin = lineage_find(other->lineage, step->callee, PLACE_HOST);
            pairing.reference = reference_for(step, own->lineage, other);
            pairing.upstream_differs =
                twin && twin->upstream && step->upstream && twin->upstream != step->upstream;
            comparison->only_moves &= step->moves_data;
        } else if (!ran_only_on_host(step, own->lineage, other->lineage)) {
            continue;
        }
        VEC_PUSH(ev->arena, &comparison->pairings, pairing);
    }
}

// A mask or indices that were computed may only have served to select other data.
static Dtype selected_dtype(const Lineage *lineage, const Step *computed)
{
    const Step *latest = computed;
    FOR_EACH(step, lineage->steps) {
        if ((*step)->selects && (*step)->order > latest->order)
            latest = *step;
    }
    return latest->dtype;
}

// Widening a result afterwards adds no precision, so the coarsest dtype on its way counts.
static Dtype computed_dtype(const Value *result, const Value *reference)
{
    Dtype dtype = result->tensor ? result->tensor->dtype : DTYPE_UNKNOWN;
    const Step *latest = latest_own_step(result->lineage, reference->lineage, PLACE_DEVICE);
    if (!latest)
        latest = latest_own_step(result->lineage, reference->lineage, PLACE_COUNT);
    // Two names for one result, as `out=` gives.
    const Lineage *shared = latest ? reference->lineage : NULL;
    if (!latest)
        latest = latest_own_step(result->lineage, NULL, PLACE_DEVICE);
    if (!latest || (DTYPE_BIT(dtype) & DTYPES_EXACT))
        return dtype;
    if (DTYPE_BIT(latest->dtype) & DTYPES_EXACT)
        return selected_dtype(result->lineage, latest);
    if (!latest->dtype)
        return DTYPE_UNKNOWN;
    DtypeSet passed = DTYPE_BIT(dtype);
    FOR_EACH(step, result->lineage->steps) {
        if ((*step)->place == latest->place && !(*step)->moves_data && !has_step(shared, *step))
            passed |= DTYPE_BIT((*step)->dtype);
    }
    return coarsest_float(passed);
}

static bool is_certain(const Value *side)
{
    return side->tensor && side->tensor->dtype && !side->tensor->is_dtype_guessed;
}

// A cast of what unknown code gave does not tell in which dtype that code ran.
static bool has_unknown_precision(const Value *side)
{
    bool is_unknown = side->lineage && side->lineage->is_opaque;
    for (size_t i = 0; side->lineage && i < side->lineage->steps.count; i++)
        is_unknown |= side->lineage->steps.items[i]->is_dtype_guessed;
    return is_unknown;
}

static bool hides_precision(const Lineage *lineage)
{
    for (size_t i = 0; lineage && i < lineage->steps.count; i++) {
        if (lineage->steps.items[i]->hides_precision)
            return true;
    }
    return false;
}

// `layer(x).float()` would be needless if the layer gave float32, as its inputs suggest.
static bool is_widened_from_own_layer(const Value *result, const Value *reference)
{
    const Step *latest = latest_own_step(result->lineage, reference->lineage, PLACE_COUNT);
    return latest && latest->is_own_layer && is_certain(result)
           && result->tensor->dtype == DTYPE_FLOAT32
           && (!latest->dtype || latest->dtype == DTYPE_FLOAT32);
}

static void find_dtype(Evaluator *ev, Comparison *comparison, const Value *result,
                       const Value *reference)
{
    if (!ev->row_dtype && is_widened_from_own_layer(result, reference))
        return;
    comparison->dtype = computed_dtype(result, reference);
    // With both sides on the device, either may be the reference, and the coarser sets the error.
    if ((DTYPE_BIT(comparison->dtype) & DTYPES_FLOAT)
        && latest_own_step(reference->lineage, result->lineage, PLACE_DEVICE)) {
        Dtype other = computed_dtype(reference, result);
        comparison->dtype = coarsest_float(DTYPE_BIT(comparison->dtype) | DTYPE_BIT(other));
    }
    // Neither the reference nor the row tells the dtype then.
    if (!comparison->dtype && hides_precision(result->lineage))
        return;
    bool may_be_coarser = !is_certain(result) || comparison->only_moves
                          || has_unknown_precision(result) || has_unknown_precision(reference);
    if (may_be_coarser && comparison->dtype == DTYPE_FLOAT32
        && (DTYPE_BIT(ev->row_dtype) & DTYPES_HALF))
        comparison->dtype = ev->row_dtype;
    if (is_certain(result) && comparison->dtype)
        return;
    Dtype expected = is_certain(reference) ? reference->tensor->dtype : DTYPE_UNKNOWN;
    if (DTYPE_BIT(expected) & DTYPES_EXACT)
        comparison->dtype = expected;
    // A custom operator that is compared exactly may well give integers.
    bool has_tolerance = comparison->rtol.value > 0 || comparison->atol.value > 0;
    comparison->is_speculative |= !expected && !has_tolerance;
    if (!comparison->dtype) {
        comparison->dtype = ev->row_dtype ? ev->row_dtype : expected;
        comparison->is_speculative |= !ev->row_dtype;
    }
}

bool is_result(const Value *value)
{
    return value->tensor || (value_is_unknown(value) && (value->lineage || value->is_from_data));
}

static bool has_no_data(const Value *value)
{
    return value->tensor && value->tensor->place == PLACE_NO_DATA;
}

void compare_pair(Evaluator *ev, Comparison comparison, const Value *a, const Value *b)
{
    bool takes_tolerances =
        comparison.rtol.state >= TOLERANCE_GIVEN || comparison.atol.state >= TOLERANCE_GIVEN;
    bool is_unknown = value_is_unknown(a) && value_is_unknown(b) && takes_tolerances;
    if (!a->tensor && !b->tensor && !a->lineage && !b->lineage && !is_unknown)
        return;
    if (has_no_data(a) || has_no_data(b))
        return;
    comparison.only_moves = true;
    comparison.has_unknown_side = takes_tolerances && (is_opaque(a) || is_opaque(b));
    add_pairings(ev, &comparison, a, b);
    add_pairings(ev, &comparison, b, a);
    bool is_second_result = !is_result(a)
                            || (!latest_own_step(a->lineage, b->lineage, PLACE_DEVICE)
                                && latest_own_step(b->lineage, a->lineage, PLACE_DEVICE));
    find_dtype(ev, &comparison, is_second_result ? b : a, is_second_result ? a : b);
    comparison.is_speculative |= ev->is_speculative;
    record_comparison(ev->recorder, &comparison);
}
