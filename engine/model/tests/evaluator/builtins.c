// Python's built-in functions, and the few from modules that work like them.
#include "engine/model/tests/evaluator/builtins.h"

#include "engine/model/tests/evaluator/rows.h"
#include "engine/model/tests/evaluator/tensor.h"

enum {
    LONGEST_RANGE = 64,
};

Value *first_of(Evaluator *ev, const Arguments *arguments)
{
    Value *first = argument(arguments, 0, NULL);
    return first ? first : ev->none;
}

Value *unknown_result(Evaluator *ev, const Arguments *arguments)
{
    return value_derived(ev, arguments->node, argument(arguments, 0, NULL),
                         argument(arguments, 1, NULL));
}

Value *unknown_number(Evaluator *ev, const Arguments *arguments)
{
    Value *number = unknown_result(ev, arguments);
    number->is_scalar = true;
    return number;
}

static Value *builtin_range(Evaluator *ev, const Arguments *arguments)
{
    bool has_start = arguments->positional.count > 1;
    const Value *step_value = argument(arguments, 2, NULL);
    int64_t start = 0;
    int64_t stop = 0;
    int64_t step = 1;
    Value *range = value_new(ev, VALUE_LIST);
    range->is_range = true;
    if ((has_start && !value_to_integer(&start, argument(arguments, 0, NULL)))
        || !value_to_integer(&stop, argument(arguments, has_start, NULL))
        || (step_value && !value_to_integer(&step, step_value)) || step == 0) {
        range->is_incomplete = true;
        list_add(ev, range, unknown_number(ev, arguments));
        return range;
    }
    for (int64_t i = start; (step > 0 ? i < stop : i > stop) && !range->is_incomplete; i += step) {
        list_add(ev, range, value_integer(ev, (double)i));
        range->is_incomplete |= range->items.count > LONGEST_RANGE;
    }
    return range;
}

static Value *builtin_len(Evaluator *ev, const Arguments *arguments)
{
    Value *value = first_of(ev, arguments);
    if (value->tensor)
        return get_item(ev, arguments->node, tensor_sizes(ev, value), value_integer(ev, 0));
    if ((value->kind == VALUE_LIST || value->kind == VALUE_DICT) && !value->is_incomplete)
        return value_integer(ev, (double)value->items.count);
    if (value->kind == VALUE_STRING && !value->is_incomplete)
        return value_integer(ev, (double)value->text.len);
    return unknown_number(ev, arguments);
}

static Value *builtin_list(Evaluator *ev, const Arguments *arguments)
{
    Value *source = argument(arguments, 0, NULL);
    if (value_is_unknown(source))
        return source;
    Value *list = value_new(ev, VALUE_LIST);
    if (source)
        list_extend(ev, list, source);
    return list;
}

static Value *builtin_tuple(Evaluator *ev, const Arguments *arguments)
{
    Value *tuple = builtin_list(ev, arguments);
    tuple->is_tuple = true;
    return tuple;
}

static Value *builtin_reversed(Evaluator *ev, const Arguments *arguments)
{
    Value *list = builtin_list(ev, arguments);
    for (size_t low = 0, high = list->items.count; low + 1 < high; low++, high--) {
        Value *item = list->items.items[low];
        list->items.items[low] = list->items.items[high - 1];
        list->items.items[high - 1] = item;
    }
    return list;
}

static Value *builtin_dict(Evaluator *ev, const Arguments *arguments)
{
    Value *dict = value_new(ev, VALUE_DICT);
    call_method(ev, dict, S("update"), arguments);
    return dict;
}

static Value *builtin_fromkeys(Evaluator *ev, const Arguments *arguments)
{
    Value *dict = value_new(ev, VALUE_DICT);
    Value *item = argument(arguments, 1, NULL);
    ValueVec keys;
    value_items(&keys, ev, first_of(ev, arguments));
    FOR_EACH(key, keys)
        dict_put(ev, dict, *key, item ? item : ev->none);
    return dict;
}

static Value *builtin_zip(Evaluator *ev, const Arguments *arguments)
{
    Value *rows = value_new(ev, VALUE_LIST);
    size_t count = SIZE_MAX;
    FOR_EACH(column, arguments->positional) {
        ValueVec items;
        bool is_known = value_items(&items, ev, *column);
        rows->is_incomplete |= !is_known || (*column)->is_incomplete;
        if (is_known && items.count < count)
            count = items.count;
    }
    for (size_t i = 0; i < (count == SIZE_MAX ? 1 : count) && ev->steps_left; i++) {
        Value *row = value_new(ev, VALUE_LIST);
        row->is_tuple = true;
        FOR_EACH(column, arguments->positional) {
            ValueVec items;
            list_add(ev, row, value_items(&items, ev, *column) ? items.items[i] : items.items[0]);
        }
        list_add(ev, rows, row);
    }
    return rows;
}

static Value *builtin_enumerate(Evaluator *ev, const Arguments *arguments)
{
    Value *source = first_of(ev, arguments);
    ValueVec items;
    Value *pairs = value_new(ev, VALUE_LIST);
    pairs->is_incomplete = !value_items(&items, ev, source) || source->is_incomplete;
    pairs->is_range = source->is_range;
    double index = (double)value_integer_or(argument(arguments, 1, "start"), 0);
    for (size_t i = 0; i < items.count && ev->steps_left; i++)
        list_add(ev, pairs, value_pair(ev, value_integer(ev, index++), items.items[i]));
    return pairs;
}

static Value *builtin_map(Evaluator *ev, const Arguments *arguments)
{
    if (arguments->positional.count < 2)
        return unknown_result(ev, arguments);
    Arguments columns = *arguments;
    columns.positional.items++;
    columns.positional.count--;
    Value *rows = builtin_zip(ev, &columns);
    FOR_EACH(row, rows->items) {
        Arguments each = {.node = arguments->node, .positional = (*row)->items};
        *row = call_value(ev, first_of(ev, arguments), &each);
    }
    return rows;
}

static Value *builtin_filter(Evaluator *ev, const Arguments *arguments)
{
    Value *kept = value_new(ev, VALUE_LIST);
    Value *test = first_of(ev, arguments);
    ValueVec items;
    kept->is_incomplete = !value_items(&items, ev, argument(arguments, 1, NULL));
    FOR_EACH(item, items) {
        Arguments each = arguments_of(ev, arguments->node, *item, NULL);
        if (value_truth(test == ev->none ? *item : call_value(ev, test, &each)) != TRUTH_NO)
            list_add(ev, kept, *item);
    }
    return kept;
}

static Value *builtin_next(Evaluator *ev, const Arguments *arguments)
{
    return get_item(ev, arguments->node, first_of(ev, arguments), value_integer(ev, 0));
}

static Value *builtin_bool(Evaluator *ev, const Arguments *arguments)
{
    Value *value = first_of(ev, arguments);
    Truth truth = value_truth(value);
    return truth == TRUTH_UNKNOWN ? value : value_bool(ev, truth == TRUTH_YES);
}

static Value *builtin_str(Evaluator *ev, const Arguments *arguments)
{
    return value_as_text(ev, first_of(ev, arguments));
}

static Value *quantify(Evaluator *ev, const Arguments *arguments, Truth deciding)
{
    Value *source = first_of(ev, arguments);
    if (source->kind != VALUE_LIST)
        return source;
    Value *unknown = NULL;
    FOR_EACH(item, source->items) {
        Truth truth = spend(ev, 1) ? value_truth(*item) : deciding;
        if (truth == deciding)
            return value_bool(ev, deciding == TRUTH_YES);
        if (truth == TRUTH_UNKNOWN && !unknown)
            unknown = *item;
    }
    return unknown ? unknown : value_bool(ev, deciding != TRUTH_YES);
}

static Value *builtin_all(Evaluator *ev, const Arguments *arguments)
{
    return quantify(ev, arguments, TRUTH_NO);
}

static Value *builtin_any(Evaluator *ev, const Arguments *arguments)
{
    return quantify(ev, arguments, TRUTH_YES);
}

static Value *builtin_isinstance(Evaluator *ev, const Arguments *arguments)
{
    Value *types = argument(arguments, 1, NULL);
    if (!types)
        return unknown_result(ev, arguments);
    Value *answer = value_from_truth(ev, value_is_instance(ev, first_of(ev, arguments), types),
                                     arguments->node);
    // In a test, what is not known is most likely a tensor.
    if (answer->kind == VALUE_UNKNOWN)
        answer->is_unlikely =
            value_is_instance(ev, tensor_from_unknown(ev, ev->none), types) == TRUTH_NO;
    return answer;
}

static Value *builtin_isclass(Evaluator *ev, const Arguments *arguments)
{
    return value_from_truth(ev, value_is_class(ev, first_of(ev, arguments)), arguments->node);
}

static Value *builtin_callable(Evaluator *ev, const Arguments *arguments)
{
    const Value *value = first_of(ev, arguments);
    bool is_callable = value_is_callable(ev, value);
    if (!is_callable && (value_is_unknown(value) || value->kind == VALUE_OBJECT))
        return unknown_result(ev, arguments);
    return value_bool(ev, is_callable);
}

static Value *builtin_type(Evaluator *ev, const Arguments *arguments)
{
    Value *type = value_type(ev, first_of(ev, arguments));
    return type ? type : unknown_result(ev, arguments);
}

static Value *builtin_vars(Evaluator *ev, const Arguments *arguments)
{
    return record_as_dict(ev, first_of(ev, arguments));
}

static Value *builtin_hasattr(Evaluator *ev, const Arguments *arguments)
{
    const Value *name = argument(arguments, 1, NULL);
    Truth truth = TRUTH_UNKNOWN;
    if (value_is(name, VALUE_STRING) && !name->is_incomplete)
        truth = value_has_attribute(ev, first_of(ev, arguments), name->text);
    return truth == TRUTH_UNKNOWN ? value_unknown(ev, arguments->node)
                                  : value_bool(ev, truth == TRUTH_YES);
}

// Only of a dotted name, as in `eval("torch." + name)`.
static Value *builtin_eval(Evaluator *ev, const Arguments *arguments)
{
    Value *code = first_of(ev, arguments);
    bool is_name = code->kind == VALUE_STRING && !code->is_incomplete;
    for (size_t i = 0; is_name && i < code->text.len; i++)
        is_name = char_is_word(code->text.ptr[i]) || code->text.ptr[i] == '.';
    Str part;
    Str rest;
    bool has_more = str_cut(&part, &rest, code->text, S("."));
    Value *value = is_name ? find_name(ev, part) : NULL;
    while (value && has_more) {
        has_more = str_cut(&part, &rest, rest, S("."));
        value = get_attribute(ev, arguments->node, value, part);
    }
    return value ? value : call_unknown(ev, ev->none, arguments);
}

static Value *builtin_getattr(Evaluator *ev, const Arguments *arguments)
{
    Value *object = first_of(ev, arguments);
    const Value *name = argument(arguments, 1, NULL);
    if (!value_is(name, VALUE_STRING) || name->is_incomplete)
        return unknown_result(ev, arguments);
    Value *fallback = argument(arguments, 2, NULL);
    if (fallback && object->kind == VALUE_OBJECT
        && !find_member(ev, arguments->node, object, name->text))
        return fallback;
    return get_attribute(ev, arguments->node, object, name->text);
}

static Value *builtin_setattr(Evaluator *ev, const Arguments *arguments)
{
    Value *object = first_of(ev, arguments);
    const Value *name = argument(arguments, 1, NULL);
    Value *value = argument(arguments, 2, NULL);
    if (!value_is(name, VALUE_STRING) || !value)
        return ev->none;
    if (object->kind == VALUE_OBJECT || object->kind == VALUE_CLASS)
        scope_put(ev, object->scope, name->text, value);
    if (object->kind == VALUE_CLASS)
        note_attached_test(ev, object, name, value);
    return ev->none;
}

static Value *builtin_slice(Evaluator *ev, const Arguments *arguments)
{
    Value *slice = value_new(ev, VALUE_SLICE);
    if (arguments->positional.count == 1)
        VEC_PUSH(ev->arena, &slice->items, ev->none);
    for (size_t i = 0; slice->items.count < SLICE_PARTS; i++) {
        Value *part = argument(arguments, i, NULL);
        VEC_PUSH(ev->arena, &slice->items, part ? part : ev->none);
    }
    return slice;
}

static Value *builtin_super(Evaluator *ev, const Arguments *arguments)
{
    const Value *method = ev->scope->function;
    const Value *class = value_is(method, VALUE_FUNCTION) ? method->scope->function : NULL;
    if (!value_is(class, VALUE_CLASS) || ev->scope->names.entries.count == 0)
        return unknown_result(ev, arguments);
    Value *super = value_new(ev, VALUE_SUPER);
    super->keys = class->keys;
    super->inner = ev->scope->names.entries.items[0].value;
    return super->inner ? super : ev->none;
}

static Value *builtin_staticmethod(Evaluator *ev, const Arguments *arguments)
{
    Value *function = value_copy(ev, first_of(ev, arguments));
    function->is_static = true;
    return function;
}

static Value *builtin_classmethod(Evaluator *ev, const Arguments *arguments)
{
    Value *function = value_copy(ev, first_of(ev, arguments));
    function->is_class_method = true;
    return function;
}

static Value *builtin_property(Evaluator *ev, const Arguments *arguments)
{
    Value *function = value_copy(ev, first_of(ev, arguments));
    function->is_property = true;
    return function;
}

static const struct {
    const char *name;
    Builtin *call;
} builtins[] = {
    {"abs", builtin_abs},
    {"all", builtin_all},
    {"any", builtin_any},
    {"bool", builtin_bool},
    {"callable", builtin_callable},
    {"classmethod", builtin_classmethod},
    {"complex", unknown_result},
    {"dict", builtin_dict},
    {"dict.fromkeys", builtin_fromkeys},
    {"enumerate", builtin_enumerate},
    {"eval", builtin_eval},
    {"filter", builtin_filter},
    {"float", builtin_float},
    {"format", builtin_str},
    {"frozenset", builtin_list},
    {"getattr", builtin_getattr},
    {"hasattr", builtin_hasattr},
    {"id", unknown_result},
    {"inspect.isclass", builtin_isclass},
    {"int", builtin_int},
    {"isinstance", builtin_isinstance},
    {"iter", builtin_list},
    {"len", builtin_len},
    {"list", builtin_list},
    {"map", builtin_map},
    {"math.ceil", builtin_ceil},
    {"math.floor", builtin_floor},
    {"math.pow", builtin_pow},
    {"max", builtin_max},
    {"min", builtin_min},
    {"next", builtin_next},
    {"pow", builtin_pow},
    {"print", unknown_result},
    {"property", builtin_property},
    {"range", builtin_range},
    {"repr", builtin_str},
    {"reversed", builtin_reversed},
    {"round", builtin_round},
    {"set", builtin_list},
    {"setattr", builtin_setattr},
    {"slice", builtin_slice},
    {"sorted", builtin_list},
    {"staticmethod", builtin_staticmethod},
    {"str", builtin_str},
    {"sum", builtin_sum},
    {"super", builtin_super},
    {"triton.cdiv", builtin_cdiv},
    {"tuple", builtin_tuple},
    {"type", builtin_type},
    {"vars", builtin_vars},
    {"zip", builtin_zip},
};

Value *call_builtin(Evaluator *ev, Str name, const Arguments *arguments)
{
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        if (name.len && name.ptr[0] == builtins[i].name[0] && str_is(name, builtins[i].name))
            return builtins[i].call(ev, arguments);
    }
    return NULL;
}
