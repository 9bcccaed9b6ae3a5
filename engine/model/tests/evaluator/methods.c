// The methods of lists, dictionaries and strings, and of values that may be tensors.
#include "engine/model/tests/evaluator/tensor.h"

// NULL if there is no such item.
static Value *list_pop(Evaluator *ev, Value *list, const Value *index)
{
    ValueVec items = list->items;
    int64_t count = (int64_t)items.count;
    int64_t position = index ? value_integer_or(index, count) : -1;
    position += position < 0 ? count : 0;
    if (position < 0 || position >= count)
        return NULL;
    list->items = (ValueVec){items.items, (size_t)position, (size_t)position};
    for (int64_t later = position + 1; later < count; later++)
        list_add(ev, list, items.items[later]);
    return items.items[position];
}

static Value *call_list_method(Evaluator *ev, Value *list, Str name, const Arguments *arguments)
{
    Value *last = arguments->positional.count ? VEC_LAST(arguments->positional) : NULL;
    if (last && (str_is(name, "append") || str_is(name, "add") || str_is(name, "insert"))) {
        list_add(ev, list, last);
        return ev->none;
    }
    if (last && (str_is(name, "extend") || str_is(name, "update"))) {
        list_extend(ev, list, last);
        return ev->none;
    }
    for (size_t i = 0; last && str_is(name, "index") && i < list->items.count; i++) {
        if (values_equal(ev, list->items.items[i], last) == TRUTH_YES)
            return value_integer(ev, (double)i);
    }
    if (str_is(name, "copy"))
        return call_builtin(ev, S("list"), &(Arguments){.positional = {&list, 1, 1}});
    if (str_is(name, "pop"))
        return list_pop(ev, list, last);
    if (last && str_is(name, "remove")) {
        ValueVec items = list->items;
        list->items = (ValueVec){0};
        FOR_EACH(item, items) {
            if (values_equal(ev, *item, last) != TRUTH_YES)
                list_add(ev, list, *item);
        }
        return ev->none;
    }
    return NULL;
}

static void dict_remove(Evaluator *ev, Value *dict, const Value *key)
{
    Value old = *dict;
    dict->keys = dict->items = (ValueVec){0};
    for (size_t i = 0; i < old.keys.count; i++) {
        if (values_equal(ev, old.keys.items[i], key) != TRUTH_YES) {
            VEC_PUSH(ev->arena, &dict->keys, old.keys.items[i]);
            VEC_PUSH(ev->arena, &dict->items, old.items.items[i]);
        }
    }
}

// `get`, `pop` and `setdefault`.
static Value *look_up_key(Evaluator *ev, Value *dict, Str name, const Arguments *arguments)
{
    Value *key = argument(arguments, 0, NULL);
    Value *item = key ? dict_get(ev, dict, key) : NULL;
    if (item && str_is(name, "pop"))
        dict_remove(ev, dict, key);
    if (item || !key)
        return item;
    if (dict->is_incomplete || key->kind == VALUE_UNKNOWN)
        return value_derived(ev, arguments->node, key, NULL);
    item = argument(arguments, 1, NULL) ? argument(arguments, 1, NULL) : ev->none;
    if (str_is(name, "setdefault"))
        dict_put(ev, dict, key, item);
    return item;
}

static Value *dict_view(Evaluator *ev, const Value *dict, Str name)
{
    Value *view = value_new(ev, VALUE_LIST);
    view->is_incomplete = dict->is_incomplete;
    for (size_t i = 0; i < dict->keys.count && ev->steps_left; i++) {
        Value *key = dict->keys.items[i];
        Value *item = dict->items.items[i];
        if (str_is(name, "items"))
            list_add(ev, view, value_pair(ev, key, item));
        else
            list_add(ev, view, str_is(name, "keys") ? key : item);
    }
    return view;
}

static Value *call_dict_method(Evaluator *ev, Value *dict, Str name, const Arguments *arguments)
{
    if (str_is(name, "get") || str_is(name, "pop") || str_is(name, "setdefault"))
        return look_up_key(ev, dict, name, arguments);
    if (str_is(name, "items") || str_is(name, "keys") || str_is(name, "values"))
        return dict_view(ev, dict, name);
    if (str_is(name, "copy"))
        return call_builtin(ev, S("dict"), &(Arguments){.positional = {&dict, 1, 1}});
    if (!str_is(name, "update"))
        return NULL;
    dict->is_incomplete |= arguments->has_more_keywords;
    if (arguments->positional.count)
        dict_update(ev, dict, arguments->positional.items[0]);
    FOR_EACH(entry, arguments->keywords.entries)
        dict_put(ev, dict, value_text(ev, VALUE_STRING, entry->key), entry->value);
    return ev->none;
}

// What is used as a tensor is one.
static Value *call_on_unknown(Evaluator *ev, Value *receiver, Str name, const Arguments *arguments)
{
    const TensorWord *word = vocabulary_tensor_word(ev->vocabulary, name);
    bool is_computed = (word->traits & TRAIT_IN_ATEN) && receiver->is_from_data;
    if (word->role == TENSOR_COMPUTES && !is_computed)
        return call_unknown(ev, receiver, arguments);
    Arguments all = arguments_after(ev, tensor_from_unknown(ev, receiver), arguments);
    return call_tensor_function(ev, name, &all);
}

Value *call_method(Evaluator *ev, Value *receiver, Str name, const Arguments *arguments)
{
    Value *result = NULL;
    if (receiver->tensor) {
        Arguments all = arguments_after(ev, receiver, arguments);
        return call_tensor_function(ev, name, &all);
    }
    // A decorator that is not followed may have made a property of the function.
    if (receiver->kind == VALUE_PARTIAL)
        receiver = value_unknown(ev, arguments->node);
    if (value_is_unknown(receiver))
        return call_on_unknown(ev, receiver, name, arguments);
    if (receiver->kind == VALUE_LAYER)
        return call_layer_method(ev, receiver, name, arguments);
    if (receiver->kind == VALUE_LIST && !receiver->is_generator)
        result = call_list_method(ev, receiver, name, arguments);
    else if (receiver->kind == VALUE_DICT)
        result = call_dict_method(ev, receiver, name, arguments);
    else if (receiver->kind == VALUE_STRING)
        result = call_text_method(ev, receiver, name, arguments);
    else
        return call_unknown(ev, receiver, arguments);
    return result ? result : value_derived(ev, arguments->node, receiver, NULL);
}
