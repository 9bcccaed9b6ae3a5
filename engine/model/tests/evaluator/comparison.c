// Comparisons: their tolerances, and what each operator's result is held against.
#include "engine/model/tests/evaluator/rows.h"
#include "engine/model/tests/evaluator/tensor.h"

enum {
    ITEMS_COMPARED = 8, // of two lists of results
};

static bool has_step(const Lineage *lineage, const Step *step)
{
    return lineage_find(lineage, step->callee, step->place) == step;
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
    bool is_opaque = value_is_unknown(other) || (other->lineage && other->lineage->is_opaque);
    return is_opaque ? REFERENCE_UNKNOWN : REFERENCE_OTHER_CODE;
}

static bool ran_only_on_host(const Step *step, const Lineage *own, const Lineage *other)
{
    return step->place == PLACE_HOST && lineage_find(other, step->callee, PLACE_HOST)
           && !lineage_find(own, step->callee, PLACE_DEVICE)
           && !lineage_find(other, step->callee, PLACE_DEVICE);
}

static void add_pairings(Evaluator *ev, Comparison *comparison, const Value *own,
                         const Value *other)
{
    for (size_t i = 0; own->lineage && i < own->lineage->steps.count && spend(ev, 2); i++) {
        const Step *step = own->lineage->steps.items[i];
        Pairing pairing = {step->callee, REFERENCE_NO_DEVICE, .moves_data = step->moves_data};
        if (has_step(other->lineage, step)) {
            // The reference may come from an input that the operator in fact left alone.
            pairing.reference = REFERENCE_UNKNOWN;
            if (step->is_write_guessed && step->place == PLACE_DEVICE)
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

static void find_dtype(Evaluator *ev, Comparison *comparison, const Value *result,
                       const Value *reference)
{
    comparison->dtype = computed_dtype(result, reference);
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

static bool is_result(const Value *value)
{
    return value->tensor || (value_is_unknown(value) && (value->lineage || value->is_from_data));
}

static void compare_pair(Evaluator *ev, Comparison comparison, const Value *a, const Value *b)
{
    bool takes_tolerances =
        comparison.rtol.state >= TOLERANCE_GIVEN || comparison.atol.state >= TOLERANCE_GIVEN;
    bool is_unknown = value_is_unknown(a) && value_is_unknown(b) && takes_tolerances;
    if (!a->tensor && !b->tensor && !a->lineage && !b->lineage && !is_unknown)
        return;
    comparison.only_moves = true;
    add_pairings(ev, &comparison, a, b);
    add_pairings(ev, &comparison, b, a);
    bool is_second_result = !is_result(a)
                            || (!latest_own_step(a->lineage, b->lineage, PLACE_DEVICE)
                                && latest_own_step(b->lineage, a->lineage, PLACE_DEVICE));
    find_dtype(ev, &comparison, is_second_result ? b : a, is_second_result ? a : b);
    comparison.is_speculative |= ev->is_speculative;
    record_comparison(ev->recorder, &comparison);
}

static bool is_container(const Value *value)
{
    return value->kind == VALUE_LIST || value->kind == VALUE_DICT;
}

static Value *item_or_whole(Value *value, size_t index)
{
    return is_container(value) && index < value->items.count ? value->items.items[index] : value;
}

static bool has_dtype(const Value *value, DtypeSet dtypes)
{
    return value->tensor && (DTYPE_BIT(value->tensor->dtype) & dtypes);
}

static void compare_values(Evaluator *ev, const Comparison *comparison, Value *a, Value *b)
{
    if (ev->modes.expects_error || ev->modes.ignores_mismatch || !enter(ev, NULL))
        return;
    size_t count = is_container(a) ? a->items.count : 0;
    if (is_container(b) && b->items.count > count)
        count = b->items.count;
    // Indices that come with their values cannot be given other tolerances than those.
    Comparison of_indices = *comparison;
    of_indices.rtol = of_indices.atol = (Tolerance){0};
    for (size_t i = 0; i < count && i < ITEMS_COMPARED; i++) {
        bool is_index = has_dtype(item_or_whole(a, i), DTYPES_EXACT)
                        && has_dtype(item_or_whole(a, 0), DTYPES_FLOAT);
        Value *other = a->kind == VALUE_DICT && b->kind == VALUE_DICT && i < a->keys.count
                           ? dict_get(ev, b, a->keys.items[i])
                           : NULL;
        compare_values(ev, is_index ? &of_indices : comparison, item_or_whole(a, i),
                       other ? other : item_or_whole(b, i));
    }
    if (count == 0)
        compare_pair(ev, *comparison, a, b);
    leave(ev);
}

static Tolerance read_tolerance(const Value *value, Tolerance fallback, bool may_be_hidden)
{
    if (value_is_number(value)) {
        double unscaled = value->inner ? value->inner->number : 0;
        return (Tolerance){TOLERANCE_GIVEN, value->number, value->site, unscaled};
    }
    if (value_is(value, VALUE_UNKNOWN) && value_is_number(value->inner))
        return (Tolerance){TOLERANCE_UNKNOWN, 0, value->inner->site, value->inner->number};
    if (value_is_given(value))
        return (Tolerance){TOLERANCE_UNKNOWN};
    return !value && may_be_hidden ? (Tolerance){TOLERANCE_HIDDEN} : fallback;
}

static Value *parameter(const Comparer *comparer, const Arguments *arguments, Str name)
{
    for (size_t i = 0; i < comparer->parameters.count && i < arguments->positional.count; i++) {
        if (str_eq(comparer->parameters.items[i], name))
            return arguments->positional.items[i];
    }
    return map_get(&arguments->keywords, name);
}

static Value *side(const Comparer *comparer, const Arguments *arguments, size_t index)
{
    if (index < arguments->positional.count || index >= comparer->parameters.count)
        return argument(arguments, index, NULL);
    return map_get(&arguments->keywords, comparer->parameters.items[index]);
}

static Comparison new_comparison(Evaluator *ev, const Node *node, Str name, ComparisonKind kind)
{
    return (Comparison){
        .site = site_here(ev, node),
        .anchor = site_in_test(ev, node),
        .name = name_last_part(name),
        .kind = kind,
    };
}

// `@toleranceOverride` gives both for a dtype, `@precisionOverride` the absolute one.
static void apply_overrides(Evaluator *ev, Comparison *comparison)
{
    const Value *table = ev->row ? ev->row->plan->tolerances : NULL;
    if (!value_is(table, VALUE_DICT) || comparison->rtol.state || comparison->atol.state)
        return;
    Value *entry = dict_get(ev, table, value_dtype(ev, ev->row_dtype));
    if (!entry)
        return;
    bool has_both = entry->kind == VALUE_OBJECT;
    Tolerance absent = {0};
    comparison->needs_both = false;
    comparison->rtol =
        read_tolerance(has_both ? scope_get(ev, entry->scope, S("rtol")) : NULL, absent, has_both);
    comparison->atol =
        read_tolerance(has_both ? scope_get(ev, entry->scope, S("atol")) : entry, absent, has_both);
}

// `isclose` and `equal` are operators too, which a back end may have and test.
static Value *predicate_result(Evaluator *ev, Str name, const Arguments *arguments, Value *first)
{
    const TensorWord *word = vocabulary_tensor_word(ev->vocabulary, name_last_part(name));
    bool is_tensor_function = !str_contains(name, S("."))
                              || vocabulary_role(ev->vocabulary, name) == LIBRARY_TENSOR_FUNCTION;
    if (!first->tensor || !is_tensor_function || !(word->traits & TRAIT_IN_ATEN))
        return value_from_truth(ev, TRUTH_UNKNOWN, arguments->node);
    Value *result = apply_operator(ev, &(TensorCall){word, arguments, first});
    result->site = site_here(ev, arguments->node);
    return result;
}

Value *call_comparer(Evaluator *ev, Str name, const Comparer *comparer, const Arguments *arguments)
{
    Claim *claim = NEW(ev->arena, Claim);
    *claim = (Claim){
        .comparison = new_comparison(ev, arguments->node, name, comparer->kind),
        .sides = {side(comparer, arguments, 0), side(comparer, arguments, 1)},
    };
    if (!claim->sides[0] || !claim->sides[1])
        return call_unknown(ev, ev->none, arguments);
    Comparison *comparison = &claim->comparison;
    comparison->needs_both = comparer->needs_both;
    if (comparer->kind != COMPARISON_EXACT) {
        comparison->rtol = read_tolerance(parameter(comparer, arguments, comparer->rtol_name),
                                          comparer->rtol, arguments->has_more_keywords);
        comparison->atol = read_tolerance(parameter(comparer, arguments, comparer->atol_name),
                                          comparer->atol, arguments->has_more_keywords);
    }
    if (str_starts_with(name, S("self.")) && comparer->kind != COMPARISON_EXACT)
        apply_overrides(ev, comparison);
    Value *verdict = comparer->is_predicate ? predicate_result(ev, name, arguments, claim->sides[0])
                                            : value_from_truth(ev, TRUTH_UNKNOWN, arguments->node);
    verdict->claim = claim;
    if (comparer->is_predicate)
        return verdict;
    // `assertEqual(torch.equal(a, b), True)`
    if (claim->sides[0]->claim && value_is(claim->sides[1], VALUE_BOOL))
        verdict = claim->sides[0];
    assert_claim(ev, verdict);
    return ev->none;
}

const Claim *operator_claim(Evaluator *ev, const TensorCall *call)
{
    unsigned traits = call->word->traits;
    Value *first = argument(call->arguments, 0, NULL);
    Value *second = argument(call->arguments, 1, NULL);
    const Claim *earlier = first ? first->claim : NULL;
    // In `limit > difference` it is the second that is bounded.
    if ((traits & TRAIT_BOUNDS_SECOND) && second && second->claim)
        earlier = second->claim;
    if (earlier && earlier->is_difference && (traits & (TRAIT_BOUNDS | TRAIT_BOUNDS_SECOND))) {
        Claim *bounded = NEW(ev->arena, Claim);
        *bounded = *earlier;
        bounded->is_difference = false;
        return bounded;
    }
    if (earlier && (earlier->is_difference || (traits & TRAIT_KEEPS_VERDICT)))
        return earlier;
    bool is_equality =
        str_eq(call->word->callee.name, vocabulary_infix(ev->vocabulary, S("=="), false));
    // `torch.equal(a, b) == True`
    if (earlier && is_equality && value_is(second, VALUE_BOOL))
        return second->number ? earlier : NULL;
    if (!first || !second || !(is_equality || (traits & TRAIT_SUBTRACTS)))
        return NULL;
    // What is not known may have its own idea of equality, as `approx(x)` has.
    bool is_exact = is_equality && !value_is_unknown(first) && !value_is_unknown(second);
    Claim *claim = NEW(ev->arena, Claim);
    *claim = (Claim){
        .comparison = new_comparison(ev, call->arguments->node, is_equality ? S("==") : S("-"),
                                     is_exact ? COMPARISON_EXACT : COMPARISON_BY_HAND),
        .sides = {first, second},
        .is_difference = !is_equality,
    };
    return claim;
}

void assert_claim(Evaluator *ev, const Value *value)
{
    const Claim *claim = value ? value->claim : NULL;
    if (claim && !claim->is_difference)
        compare_values(ev, &claim->comparison, claim->sides[0], claim->sides[1]);
}

bool can_fail(const Node *code)
{
    FOR_DESCENDANT(node, code) {
        if (node->kind == NODE_THROW || node->kind == NODE_ASSERT)
            return true;
    }
    return false;
}

void compare_through_helper(Evaluator *ev, const Value *function, const Scope *frame,
                            const Arguments *arguments)
{
    Value *rtol = map_get(&frame->names, S("rtol"));
    Value *atol = map_get(&frame->names, S("atol"));
    Value *a = argument(arguments, 0, NULL);
    Value *b = argument(arguments, 1, NULL);
    if (!rtol || !atol || !a || !b || !is_result(a) || !is_result(b) || frame->is_test
        || !node_is(node_parent(arguments->node), NODE_EXPRESSION)
        || !can_fail(function->site.node))
        return;
    Comparison comparison = new_comparison(ev, arguments->node, function->text, COMPARISON_SIMILAR);
    comparison.rtol = read_tolerance(rtol, (Tolerance){0}, false);
    comparison.atol = read_tolerance(atol, (Tolerance){0}, false);
    compare_values(ev, &comparison, a, b);
}
