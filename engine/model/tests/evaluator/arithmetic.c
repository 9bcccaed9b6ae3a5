// Python's operators.
#include <math.h>

#include "engine/model/tests/evaluator/tensor.h"

static bool compute(double *result, Str symbol, double a, double b)
{
    if (str_is(symbol, "+"))
        *result = a + b;
    else if (str_is(symbol, "-"))
        *result = a - b;
    else if (str_is(symbol, "*"))
        *result = a * b;
    else if (str_is(symbol, "**"))
        *result = pow(a, b);
    else if (str_is(symbol, "<<"))
        *result = a * exp2(b);
    else if (str_is(symbol, ">>"))
        *result = floor(a / exp2(b));
    else if (str_is(symbol, "/") && b != 0)
        *result = a / b;
    else if (str_is(symbol, "//") && b != 0)
        *result = floor(a / b);
    else if (str_is(symbol, "%") && b != 0)
        *result = a - b * floor(a / b);
    else
        return false;
    return true;
}

static Truth order(Str symbol, double a, double b)
{
    if (str_is(symbol, "<"))
        return a < b;
    if (str_is(symbol, "<="))
        return a <= b;
    if (str_is(symbol, ">"))
        return a > b;
    return str_is(symbol, ">=") ? (Truth)(a >= b) : TRUTH_UNKNOWN;
}

static Value *apply_to_numbers(Evaluator *ev, const Node *node, Str symbol, Value *left,
                               Value *right)
{
    Truth ordered = order(symbol, left->number, right->number);
    if (ordered != TRUTH_UNKNOWN)
        return value_bool(ev, ordered == TRUTH_YES);
    double number = 0;
    if (!compute(&number, symbol, left->number, right->number))
        return value_unknown(ev, node);
    Value *result = value_integer(ev, number);
    result->is_float =
        left->is_float || right->is_float || str_is(symbol, "/") || number != floor(number);
    result->site = site_here(ev, node);
    if (str_is(symbol, "*")) {
        Value *fraction = left->number < right->number ? left : right;
        result->inner = fraction->inner ? fraction->inner : fraction;
        result->site = result->inner->site;
    }
    return result;
}

static Truth contains(Evaluator *ev, const Value *container, const Value *item)
{
    if (container->kind == VALUE_STRING && item->kind == VALUE_STRING && !item->is_incomplete) {
        if (str_contains(container->text, item->text))
            return TRUTH_YES;
        return container->is_incomplete ? TRUTH_UNKNOWN : TRUTH_NO;
    }
    if (container->kind != VALUE_LIST && container->kind != VALUE_DICT)
        return TRUTH_UNKNOWN;
    Truth found = container->is_incomplete ? TRUTH_UNKNOWN : TRUTH_NO;
    ValueVec members = container->kind == VALUE_DICT ? container->keys : container->items;
    FOR_EACH(member, members) {
        Truth equal = values_equal(ev, *member, item);
        if (equal == TRUTH_YES)
            return TRUTH_YES;
        if (equal == TRUTH_UNKNOWN)
            found = TRUTH_UNKNOWN;
    }
    return found;
}

// `==`, `is`, `in` and their opposites; NULL for any other operator.
static Value *apply_test(Evaluator *ev, const Node *node, Str symbol, const Value *left,
                         const Value *right)
{
    bool is_opposite = str_is(symbol, "!=") || str_is(symbol, "is not") || str_is(symbol, "not in");
    bool is_membership = str_is(symbol, "in") || str_is(symbol, "not in");
    if (!is_opposite && !is_membership && !str_is(symbol, "==") && !str_is(symbol, "is"))
        return NULL;
    Truth truth = is_membership ? contains(ev, right, left) : values_equal(ev, left, right);
    if (truth != TRUTH_UNKNOWN)
        return value_bool(ev, (truth == TRUTH_YES) != is_opposite);
    Value *unknown = value_derived(ev, node, left, right);
    unknown->is_unlikely = !is_opposite;
    return unknown;
}

static Value *repeat_list(Evaluator *ev, Value *list, const Value *times)
{
    Value *result = value_new(ev, VALUE_LIST);
    result->is_tuple = list->is_tuple;
    result->is_incomplete = !value_is_number(times);
    int64_t count = list->items.count ? value_integer_or(times, 1) : 0;
    for (int64_t i = 0; i < count && spend(ev, 1); i++) {
        list_extend(ev, result, list);
        if (result->is_incomplete)
            break;
    }
    return result;
}

// Drops the items for which being in `other` is `dropped`.
static Value *filter_set(Evaluator *ev, const Value *set, const Value *other, Truth dropped)
{
    Value *kept = value_new(ev, VALUE_LIST);
    kept->is_incomplete = set->is_incomplete;
    FOR_EACH(item, set->items) {
        if (contains(ev, other, *item) != dropped)
            list_add(ev, kept, *item);
    }
    return kept;
}

// NULL if the operator does not join or repeat containers.
static Value *apply_to_containers(Evaluator *ev, Str symbol, Value *left, Value *right)
{
    bool has_list = left->kind == VALUE_LIST || right->kind == VALUE_LIST;
    if (has_list && (str_is(symbol, "+") || str_is(symbol, "|"))) {
        Value *list = value_new(ev, VALUE_LIST);
        list->is_tuple = left->is_tuple;
        list_extend(ev, list, left);
        list_extend(ev, list, right);
        return list;
    }
    if (left->kind == VALUE_LIST && (str_is(symbol, "-") || str_is(symbol, "&")))
        return filter_set(ev, left, right, str_is(symbol, "-") ? TRUTH_YES : TRUTH_NO);
    if (has_list && str_is(symbol, "*"))
        return left->kind == VALUE_LIST ? repeat_list(ev, left, right)
                                        : repeat_list(ev, right, left);
    if (left->kind == VALUE_DICT && str_is(symbol, "|")) {
        Value *dict = value_new(ev, VALUE_DICT);
        dict_update(ev, dict, left);
        dict_update(ev, dict, right);
        return dict;
    }
    if (left->kind == VALUE_STRING && str_is(symbol, "+"))
        return text_join(ev, left, right);
    if (left->kind == VALUE_STRING && str_is(symbol, "%"))
        return text_interpolate(ev, left, right);
    return NULL;
}

// NULL unless one side is an object that says itself what equals it.
static Value *ask_own_equality(Evaluator *ev, const Node *node, Value *left, Value *right)
{
    Value *object = left->kind == VALUE_OBJECT ? left : right;
    Value *method =
        object->kind == VALUE_OBJECT ? find_member(ev, node, object, S("__eq__")) : NULL;
    if (!method)
        return NULL;
    Arguments other = arguments_of(ev, node, object == left ? right : left, NULL);
    return call_value(ev, method, &other);
}

Value *apply_binary(Evaluator *ev, const Node *node, Str symbol, Value *left, Value *right)
{
    Value *answer = str_is(symbol, "==") ? ask_own_equality(ev, node, left, right) : NULL;
    if (answer)
        return answer;
    if (left->tensor || right->tensor) {
        Str name = vocabulary_infix(ev->vocabulary, symbol, false);
        Arguments operands = arguments_of(ev, node, left, right);
        if (name.len)
            return call_tensor_function(ev, name, &operands);
    }
    Value *result = apply_test(ev, node, symbol, left, right);
    if (!result && value_is_number(left) && value_is_number(right))
        result = apply_to_numbers(ev, node, symbol, left, right);
    if (!result)
        result = apply_to_containers(ev, symbol, left, right);
    if (result)
        return left->is_assumed || right->is_assumed ? value_assumed(ev, result) : result;
    result = value_derived(ev, node, left, right);
    result->is_scalar = value_is_scalar(left) && value_is_scalar(right);
    if (str_is(symbol, "*") && left->is_float && left->number < 1)
        result->inner = left;
    return result;
}

static Value *negate(Evaluator *ev, const Node *node, const Value *operand)
{
    Truth truth = value_truth(operand);
    if (truth != TRUTH_UNKNOWN) {
        Value *opposite = value_bool(ev, truth == TRUTH_NO);
        opposite->is_assumed = operand->is_assumed;
        return opposite;
    }
    const Node *source = operand->site.node ? operand->site.node : node_child(node, ROLE_VALUE);
    Value *opposite = value_derived(ev, source, operand, NULL);
    opposite->is_negated = !operand->is_negated;
    opposite->is_unlikely = operand->is_unlikely;
    opposite->claim = operand->claim;
    return opposite;
}

Value *apply_unary(Evaluator *ev, const Node *node, Value *operand)
{
    if (str_is(node->name, "not"))
        return negate(ev, node, operand);
    if (str_is(node->name, "+") || str_is(node->name, "await"))
        return operand;
    Str name = vocabulary_infix(ev->vocabulary, node->name, true);
    if (operand->tensor && name.len) {
        Arguments operands = arguments_of(ev, node, operand, NULL);
        return call_tensor_function(ev, name, &operands);
    }
    if (!value_is_number(operand) || !str_is(node->name, "-"))
        return value_derived(ev, node, operand, NULL);
    Value *negative = value_copy(ev, operand);
    negative->kind = VALUE_NUMBER;
    negative->number = -operand->number;
    return negative;
}
