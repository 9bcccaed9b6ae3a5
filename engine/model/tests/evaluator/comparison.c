// The ways in which a test compares two values, and with which tolerances.
#include "engine/model/tests/evaluator/rows.h"
#include "engine/model/tests/evaluator/tensor.h"

enum {
    ITEMS_COMPARED = 8, // of two lists of results
};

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
    if (claim->sides[0]->claim && value_is(claim->sides[1], VALUE_BOOL) && claim->sides[1]->number)
        verdict = claim->sides[0];
    assert_claim(ev, verdict);
    return ev->none;
}

// `actual == approx(expected, rel, abs)`
static const Claim *approximate_claim(Evaluator *ev, const Node *node, Value *actual,
                                      const Value *approximation)
{
    const Arguments *given = approximation->arguments;
    Value *expected = given ? argument(given, 0, "expected") : NULL;
    if (!expected)
        return NULL;
    Claim *claim = NEW(ev->arena, Claim);
    *claim = (Claim){new_comparison(ev, node, approximation->text, COMPARISON_SIMILAR),
                     {actual, expected}};
    claim->comparison.rtol =
        read_tolerance(argument(given, 1, "rel"), (Tolerance){0}, given->has_more_keywords);
    claim->comparison.atol =
        read_tolerance(argument(given, 2, "abs"), (Tolerance){0}, given->has_more_keywords);
    return claim;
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
    if (is_equality && value_role(ev, second) == LIBRARY_APPROXIMATE)
        return approximate_claim(ev, call->arguments->node, first, second);
    // What is not known may have its own idea of equality.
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
