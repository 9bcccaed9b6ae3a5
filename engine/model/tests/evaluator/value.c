#include "engine/model/tests/evaluator/value.h"

#include <math.h>

#include "engine/model/tests/evaluator/tensor.h"

enum {
    STEPS_PER_VALUE = 4, // so that the budget bounds memory too
};

// Up to here a double holds every integer.
static const double LARGEST_INTEGER = 9e15;

Value *value_new(Evaluator *ev, ValueKind kind)
{
    spend(ev, STEPS_PER_VALUE);
    Value *value = NEW(ev->arena, Value);
    value->kind = kind;
    return value;
}

Value *value_copy(Evaluator *ev, const Value *value)
{
    Value *copy = value_new(ev, value->kind);
    *copy = *value;
    // With no room to spare, the first addition moves the items and leaves the original alone.
    copy->items.capacity = copy->items.count;
    copy->keys.capacity = copy->keys.count;
    return copy;
}

Value *value_unknown(Evaluator *ev, const Node *node)
{
    Value *value = value_new(ev, VALUE_UNKNOWN);
    value->site = site_here(ev, node);
    return value;
}

Value *value_bool(Evaluator *ev, bool truth)
{
    Value *value = value_new(ev, VALUE_BOOL);
    value->number = truth;
    return value;
}

Value *value_integer(Evaluator *ev, double number)
{
    Value *value = value_new(ev, VALUE_NUMBER);
    value->number = number;
    return value;
}

Value *value_float(Evaluator *ev, double number)
{
    Value *value = value_integer(ev, number);
    value->is_float = true;
    return value;
}

Value *value_text(Evaluator *ev, ValueKind kind, Str text)
{
    Value *value = value_new(ev, kind);
    value->text = text;
    return value;
}

Value *value_dtype(Evaluator *ev, Dtype dtype)
{
    Value *value = value_new(ev, dtype ? VALUE_DTYPE : VALUE_UNKNOWN);
    value->dtype = dtype;
    value->is_dtype_like = true;
    value->is_from_data = true;
    return value;
}

Value *value_list(Evaluator *ev, ValueVec items)
{
    Value *list = value_new(ev, VALUE_LIST);
    FOR_EACH(item, items)
        list_add(ev, list, *item);
    return list;
}

Value *value_pair(Evaluator *ev, Value *first, Value *second)
{
    Value *pair = value_new(ev, VALUE_LIST);
    pair->is_tuple = true;
    list_add(ev, pair, first);
    list_add(ev, pair, second);
    return pair;
}

Value *value_from_truth(Evaluator *ev, Truth truth, const Node *node)
{
    if (truth != TRUTH_UNKNOWN)
        return value_bool(ev, truth == TRUTH_YES);
    Value *unknown = value_unknown(ev, node);
    unknown->is_from_data = true;
    return unknown;
}

Value *value_assumed(Evaluator *ev, Value *value)
{
    if (!value_is_number(value) && value->kind != VALUE_STRING)
        return value;
    value = value_copy(ev, value);
    value->is_assumed = true;
    return value;
}

Value *value_some_number(Evaluator *ev, const Node *node)
{
    Value *value = value_unknown(ev, node);
    value->is_scalar = true;
    return value;
}

static bool depends_on_data(const Value *value)
{
    return value && (value->is_from_data || value->tensor);
}

Value *value_derived(Evaluator *ev, const Node *node, const Value *first, const Value *second)
{
    Value *value = value_unknown(ev, node);
    value->is_from_data = depends_on_data(first) || depends_on_data(second);
    value->lineage =
        lineage_merge(ev, first ? first->lineage : NULL, second ? second->lineage : NULL);
    return value;
}

bool value_to_integer(int64_t *integer, const Value *value)
{
    if (!value_is_number(value) || !(fabs(value->number) < LARGEST_INTEGER))
        return false;
    *integer = (int64_t)value->number;
    return true;
}

int64_t value_integer_or(const Value *value, int64_t fallback)
{
    value_to_integer(&fallback, value);
    return fallback;
}

Truth value_truth(const Value *value)
{
    switch (value->kind) {
    case VALUE_UNKNOWN:
    case VALUE_EXTERNAL:
    case VALUE_TENSOR:
        return TRUTH_UNKNOWN;
    case VALUE_NONE:
        return TRUTH_NO;
    case VALUE_BOOL:
    case VALUE_NUMBER:
        return value->number != 0;
    case VALUE_STRING:
    case VALUE_LIST:
    case VALUE_DICT:
        if (value->text.len || value->items.count)
            return TRUTH_YES;
        return value->is_incomplete ? TRUTH_UNKNOWN : TRUTH_NO;
    default:
        return TRUTH_YES;
    }
}

static Truth lists_equal(Evaluator *ev, const Value *a, const Value *b)
{
    if (a->items.count != b->items.count)
        return TRUTH_NO;
    if (!enter(ev, NULL))
        return TRUTH_UNKNOWN;
    Truth all = TRUTH_YES;
    for (size_t i = 0; i < a->items.count && all != TRUTH_NO; i++) {
        Truth each = values_equal(ev, a->items.items[i], b->items.items[i]);
        if (each != TRUTH_YES)
            all = each;
    }
    leave(ev);
    return all;
}

// Two names from libraries: `torch.add` is not `torch.mul`, but a setting may equal anything.
static Truth externals_equal(Evaluator *ev, const Value *a, const Value *b)
{
    if (str_eq(a->text, b->text))
        return TRUTH_YES;
    return value_role(ev, a) && value_role(ev, b) ? TRUTH_NO : TRUTH_UNKNOWN;
}

Truth values_equal(Evaluator *ev, const Value *a, const Value *b)
{
    if (a == b)
        return TRUTH_YES;
    if (!spend(ev, 1))
        return TRUTH_UNKNOWN;
    if (a->kind == VALUE_EXTERNAL && b->kind == VALUE_EXTERNAL)
        return externals_equal(ev, a, b);
    if (a->kind == VALUE_NONE || b->kind == VALUE_NONE) {
        const Value *other = a->kind == VALUE_NONE ? b : a;
        if (other->is_scalar)
            return TRUTH_NO;
        if (other->kind == VALUE_EXTERNAL ? value_role(ev, other) : other->kind != VALUE_UNKNOWN)
            return a->kind == b->kind;
    }
    if (value_is_unknown(a) || value_is_unknown(b) || a->is_incomplete || b->is_incomplete)
        return TRUTH_UNKNOWN;
    if (value_is_number(a) && value_is_number(b))
        return a->number == b->number;
    if (a->kind != b->kind)
        return TRUTH_NO;
    if (a->kind == VALUE_STRING || a->kind == VALUE_DEVICE)
        return str_eq(a->text, b->text);
    if (a->kind == VALUE_DTYPE)
        return a->dtype == b->dtype;
    return a->kind == VALUE_LIST ? lists_equal(ev, a, b) : TRUTH_NO;
}

bool value_items(ValueVec *items, Evaluator *ev, Value *value)
{
    *items = (ValueVec){0};
    if (value_is(value, VALUE_CLASS) && value_is(value->inner, VALUE_LIST))
        value = value->inner;
    Value *walk =
        value_is(value, VALUE_OBJECT) ? find_member(ev, NULL, value, S("__iter__")) : NULL;
    if (walk)
        value = call_value(ev, walk, &(Arguments){0});
    bool is_record = value_is(value, VALUE_OBJECT) && value->items.count;
    if (is_record || value_is(value, VALUE_LIST) || value_is(value, VALUE_DICT)) {
        *items = value->kind == VALUE_DICT ? value->keys : value->items;
        items->capacity = items->count;
        if (items->count || !value->is_incomplete)
            return true;
    }
    if (value_is(value, VALUE_TENSOR))
        VEC_PUSH(ev->arena, items, tensor_part(ev, value));
    else
        VEC_PUSH(ev->arena, items, value_derived(ev, value ? value->site.node : NULL, value, NULL));
    return false;
}

void list_add(Evaluator *ev, Value *list, Value *item)
{
    if (list->items.count < MAX_ITEMS && spend(ev, 1))
        VEC_PUSH(ev->arena, &list->items, item);
    else
        list->is_incomplete = true;
}

void list_extend(Evaluator *ev, Value *list, Value *more)
{
    ValueVec items;
    bool is_known = value_items(&items, ev, more);
    list->is_incomplete |= !is_known || more->is_incomplete;
    FOR_EACH(item, items)
        list_add(ev, list, *item);
}

static Value **dict_slot(Evaluator *ev, const Value *dict, const Value *key)
{
    for (size_t i = 0; i < dict->keys.count && ev->steps_left; i++) {
        if (values_equal(ev, dict->keys.items[i], key) == TRUTH_YES)
            return &dict->items.items[i];
    }
    return NULL;
}

Value *dict_get(Evaluator *ev, const Value *dict, const Value *key)
{
    Value **slot = dict_slot(ev, dict, key);
    return slot ? *slot : NULL;
}

void dict_put(Evaluator *ev, Value *dict, Value *key, Value *item)
{
    Value **slot = dict_slot(ev, dict, key);
    if (slot) {
        *slot = item;
        return;
    }
    dict->is_incomplete |= value_is(key, VALUE_UNKNOWN);
    VEC_PUSH(ev->arena, &dict->keys, key);
    VEC_PUSH(ev->arena, &dict->items, item);
}

void dict_update(Evaluator *ev, Value *dict, Value *more)
{
    dict->is_incomplete |= more->is_incomplete || value_is_unknown(more);
    size_t count = more->items.count;
    for (size_t i = 0; i < count && spend(ev, 1); i++) {
        Value *item = more->items.items[i];
        if (more->kind == VALUE_DICT)
            dict_put(ev, dict, more->keys.items[i], item);
        else if (value_is(item, VALUE_LIST) && item->items.count == 2)
            dict_put(ev, dict, item->items.items[0], item->items.items[1]);
        else
            dict->is_incomplete = true;
    }
}

Value *argument(const Arguments *arguments, size_t position, const char *keyword)
{
    if (!arguments)
        return NULL;
    if (position < arguments->positional.count)
        return arguments->positional.items[position];
    return keyword ? map_get(&arguments->keywords, str_from(keyword)) : NULL;
}

Arguments arguments_after(Evaluator *ev, Value *first, const Arguments *rest)
{
    Arguments all = arguments_of(ev, rest->node, first, NULL);
    all.has_more_positionals = rest->has_more_positionals;
    all.has_more_keywords = rest->has_more_keywords;
    spend(ev, rest->positional.count + rest->keywords.entries.count);
    FOR_EACH(value, rest->positional)
        VEC_PUSH(ev->arena, &all.positional, *value);
    FOR_EACH(entry, rest->keywords.entries)
        map_put(ev->arena, &all.keywords, entry->key, entry->value);
    return all;
}

Arguments arguments_of(Evaluator *ev, const Node *node, Value *first, Value *second)
{
    Arguments arguments = {.node = node};
    if (first)
        VEC_PUSH(ev->arena, &arguments.positional, first);
    if (second)
        VEC_PUSH(ev->arena, &arguments.positional, second);
    return arguments;
}
