// Calls of functions from outside the tree, by the role that the rules give their names.
#include <math.h>

#include "engine/model/tests/evaluator/library.h"
#include "engine/model/tests/evaluator/rows.h"
#include "engine/model/tests/evaluator/tensor.h"

LibraryRole value_role(Evaluator *ev, const Value *value)
{
    return value_is_unknown(value) && value->text.len ? vocabulary_role(ev->vocabulary, value->text)
                                                      : LIBRARY_OTHER;
}

static Value *argument_or_unknown(Evaluator *ev, const Arguments *arguments, size_t position,
                                  const char *keyword)
{
    Value *value = argument(arguments, position, keyword);
    return value ? value : value_unknown(ev, arguments->node);
}

// The call itself is the value: a mark, or what a `with` enters.
Value *remember_call(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    Arguments *kept = NEW(ev->arena, Arguments);
    *kept = *arguments;
    Value *call = value_unknown(ev, arguments->node);
    call->text = callee->text;
    call->arguments = kept;
    return call;
}

bool is_decoration(const Arguments *arguments)
{
    const Value *target = argument(arguments, 0, NULL);
    return arguments->positional.count == 1
           && (value_is(target, VALUE_FUNCTION) || value_is(target, VALUE_CLASS));
}

static Value *apply_mark(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    if (!is_decoration(arguments)) {
        Value *mark = remember_call(ev, callee, arguments);
        // `metafunc.parametrize(...)`
        if (value_is(callee->inner, VALUE_OBJECT))
            list_add(ev, callee->inner, mark);
        return mark;
    }
    Value *marked = value_copy(ev, arguments->positional.items[0]);
    list_add(ev, marked, callee);
    return marked;
}

static Value *end_test(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    ev->flow = value_role(ev, callee) == LIBRARY_SKIP_NOW ? FLOW_SKIP : FLOW_RAISE;
    ev->raised_at = site_here(ev, arguments->node);
    return ev->none;
}

static Value *assert_true(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    Value *value = argument_or_unknown(ev, arguments, 0, "expr");
    if (value_role(ev, callee) == LIBRARY_ASSERT_LESS)
        value = apply_binary(ev, arguments->node, S("<"), value,
                             argument_or_unknown(ev, arguments, 1, NULL));
    if (!value->is_negated)
        assert_claim(ev, value);
    return ev->none;
}

static Value *make_device(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    (void)callee;
    Value *name = argument_or_unknown(ev, arguments, 0, "type");
    return name->kind == VALUE_STRING ? value_text(ev, VALUE_DEVICE, name->text) : name;
}

static Value *set_mode(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    LibraryRole role = value_role(ev, callee);
    const Value *value = argument(arguments, 0, NULL);
    if (role == LIBRARY_DEVICE_SWITCH)
        ev->modes.is_backend_enabled = true;
    else if (role == LIBRARY_DEFAULT_DEVICE)
        ev->modes.default_place = value_is_given(value) ? value_place(ev, value) : PLACE_HOST;
    else if (role == LIBRARY_DEFAULT_DTYPE)
        ev->modes.default_dtype = value_to_dtype(ev, value);
    else
        ev->random_state = (uint64_t)value_integer_or(value, 0) * HASH_START + UINT32_MAX;
    return remember_call(ev, callee, arguments);
}

static Value *make_generator(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    if (arguments->positional.count || arguments->keywords.entries.count)
        set_mode(ev, callee, arguments);
    Str module = str_without_suffix(callee->text, name_last_part(callee->text));
    return external_value(ev, str_without_suffix(module, S(".")));
}

static Value *backward(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    if (value_role(ev, callee) == LIBRARY_GRADIENT)
        return compute_gradients(ev, arguments);
    run_backward(ev, arguments->node, argument_or_unknown(ev, arguments, 0, "tensors"),
                 argument(arguments, 1, "grad_tensors"));
    return ev->none;
}

// Each call at one place takes the next, and the test is run until all have had their turn.
static Value *draw_item(Evaluator *ev, const Node *call, Value *items)
{
    size_t *draws = map_get_pointer(&ev->draws, call);
    if (!draws) {
        draws = NEW(ev->arena, size_t);
        map_put_pointer(ev->arena, &ev->draws, call, draws);
    }
    size_t count = items->items.count ? items->items.count : 1;
    size_t index = (*draws)++ % count;
    ev->has_draws_left |= *draws < count && !items->is_range;
    return get_item(ev, call, items, value_integer(ev, (double)index));
}

static Value *pass_through(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    LibraryRole role = value_role(ev, callee);
    if (role == LIBRARY_SECOND_ARGUMENT)
        return value_assumed(ev, argument_or_unknown(ev, arguments, 1, "default"));
    Value *first = argument_or_unknown(ev, arguments, 0, NULL);
    if (role == LIBRARY_ANY_ITEM)
        return draw_item(ev, arguments->node, first);
    if (role == LIBRARY_PARAMETER && first->tensor)
        require_gradient(ev, first);
    return first;
}

static Value *copy_of(Evaluator *ev, Value *value)
{
    if (value->tensor) {
        bool is_leaf = lineage_has_leaves(value->lineage);
        Value *copy = tensor_new(ev, *value->tensor, value->lineage);
        copy->lineage = lineage_detached(ev, copy->lineage);
        copy->tensor->base = NULL;
        if (is_leaf)
            require_gradient(ev, copy);
        return copy;
    }
    if (!enter(ev, NULL))
        return value;
    Value *copy = value_copy(ev, value);
    if (value->kind == VALUE_LIST || value->kind == VALUE_DICT) {
        copy->items = (ValueVec){0};
        FOR_EACH(item, value->items)
            VEC_PUSH(ev->arena, &copy->items, copy_of(ev, *item));
    }
    if (value->kind == VALUE_OBJECT) {
        copy->scope = scope_new(ev, NULL);
        FOR_EACH(entry, value->scope->names.entries)
            scope_put(ev, copy->scope, entry->key, copy_of(ev, entry->value));
    }
    leave(ev);
    return copy;
}

static Value *make_copy(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    (void)callee;
    return copy_of(ev, argument_or_unknown(ev, arguments, 0, NULL));
}

static Value *make_partial(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    if (arguments->positional.count == 0)
        return call_unknown(ev, callee, arguments);
    Arguments rest = *arguments;
    rest.positional.items++;
    rest.positional.count--;
    return partial_new(ev, arguments->positional.items[0], rest);
}

// `callee` is a record type whose arguments name the fields, or a namespace that takes keywords.
static Value *make_record(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    if (!callee->arguments && value_role(ev, callee) == LIBRARY_RECORD_TYPE)
        return remember_call(ev, callee, arguments);
    return record_new(ev, callee->arguments, arguments);
}

// As a function or as a method.
static Value *use_record(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    const Value *record = argument_or_unknown(ev, arguments, 0, NULL);
    if (value_is(callee->inner, VALUE_OBJECT))
        record = callee->inner;
    if (record->kind != VALUE_OBJECT)
        return call_unknown(ev, callee, arguments);
    return value_role(ev, callee) == LIBRARY_RECORD_FIELDS ? record_as_dict(ev, record)
                                                           : record_replaced(ev, record, arguments);
}

// `wraps(original)(wrapper)`
static Value *keep_wrapper(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    return callee->arguments ? argument_or_unknown(ev, arguments, 0, NULL)
                             : remember_call(ev, callee, arguments);
}

static Value *make_property(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    (void)callee;
    return call_builtin(ev, S("property"), arguments);
}

static Value *is_tensor(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    (void)callee;
    Truth truth = value_is_instance(ev, argument_or_unknown(ev, arguments, 0, "obj"),
                                    value_text(ev, VALUE_EXTERNAL, S("Tensor")));
    return value_from_truth(ev, truth, arguments->node);
}

// What hypothesis is sure to try: the ends of a range, or both truths.
static Value *extremes(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    if (str_is(name_last_part(callee->text), "booleans"))
        return value_pair(ev, value_bool(ev, false), value_bool(ev, true));
    Value *lowest = argument(arguments, 0, "min_value");
    Value *highest = argument(arguments, 1, "max_value");
    Value *any = value_some_number(ev, arguments->node);
    return value_pair(ev, highest ? highest : any, lowest ? lowest : any);
}

static Value *make_method_caller(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    if (!callee->arguments)
        return remember_call(ev, callee, arguments);
    const Value *name = argument(callee->arguments, 0, NULL);
    if (!value_is(name, VALUE_STRING))
        return call_unknown(ev, callee, arguments);
    Arguments rest = *callee->arguments;
    rest.node = arguments->node;
    rest.positional.items++;
    rest.positional.count--;
    return call_method(ev, argument_or_unknown(ev, arguments, 0, NULL), name->text, &rest);
}

static Value *some_number(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    (void)callee;
    return value_some_number(ev, arguments->node);
}

// An object with the numbers that a table in the rules has for a dtype.
static Value *numbers_of_dtype(Evaluator *ev, const Node *call, const char *table, Dtype dtype)
{
    Value *numbers = object_new(ev, NULL);
    FOR_EACH_MEMBER(entry, yaml_get(setting(ev->settings, table), dtype_name(dtype))) {
        Value *number = value_float(ev, 0);
        number->site = site_here(ev, call);
        if (str_to_double(&number->number, entry->text))
            scope_put(ev, numbers->scope, entry->key, number);
    }
    return numbers;
}

static Value *number_limits(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    (void)callee;
    return numbers_of_dtype(ev, arguments->node, "number_limits",
                            value_to_dtype(ev, argument(arguments, 0, NULL)));
}

// Those of the coarsest among some tensors or dtypes.
static Value *default_tolerances(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    DtypeSet dtypes = 0;
    FOR_EACH(value, arguments->positional)
        dtypes |=
            DTYPE_BIT((*value)->tensor ? (*value)->tensor->dtype : value_to_dtype(ev, *value));
    if (!(dtypes & ~DTYPES_EXACT))
        return value_pair(ev, value_float(ev, 0), value_float(ev, 0));
    Scope *numbers =
        numbers_of_dtype(ev, arguments->node, "default_tolerances", coarsest_float(dtypes))->scope;
    Value *rtol = scope_get(ev, numbers, S("rtol"));
    Value *atol = scope_get(ev, numbers, S("atol"));
    bool is_known = rtol && atol && arguments->keywords.entries.count == 0;
    return is_known ? value_pair(ev, rtol, atol) : remember_call(ev, callee, arguments);
}

// `==` makes a comparison of it. What else it may be given to is not followed.
static Value *approximate(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    Value *result = call_unknown(ev, callee, arguments);
    result->text = callee->text;
    result->arguments = remember_call(ev, callee, arguments)->arguments;
    return result;
}

static Value *make_layer(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    if (value_role(ev, callee) == LIBRARY_LAYER)
        return layer_new(ev, name_last_part(callee->text), arguments);
    Value *sequence = layer_new(ev, S(""), arguments);
    sequence->items = flatten_arguments(ev, arguments);
    return sequence;
}

static Value *harmless(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    if (is_decoration(arguments))
        return arguments->positional.items[0];
    note_devices_among(ev, arguments);
    Value *result = remember_call(ev, callee, arguments);
    result->is_from_data = false;
    return result;
}

static Value *named_fixture(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    const Value *name = argument(arguments, 0, NULL);
    if (!value_is(name, VALUE_STRING) || !ev->row)
        return call_unknown(ev, callee, arguments);
    return row_value(ev, name->text, arguments->node);
}

static Value *compute_number(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    Value *first = argument_or_unknown(ev, arguments, 0, NULL);
    if (first->tensor)
        return host_function(ev, callee, arguments);
    if (value_role(ev, callee) == LIBRARY_SQUARE_ROOT)
        return value_is_number(first) ? value_float(ev, sqrt(first->number))
                                      : value_some_number(ev, arguments->node);
    ValueVec factors;
    value_items(&factors, ev, first);
    Value *product = value_integer(ev, 1);
    FOR_EACH(factor, factors)
        product = apply_binary(ev, arguments->node, S("*"), product, *factor);
    return product;
}

static Handler *const handlers[LIBRARY_ROLE_COUNT] = {
    [LIBRARY_PARAMETRIZE] = apply_mark,
    [LIBRARY_EXPAND] = apply_mark,
    [LIBRARY_ROW] = remember_call,
    [LIBRARY_DTYPES] = apply_mark,
    [LIBRARY_OPINFO] = apply_mark,
    [LIBRARY_FIXTURE] = apply_mark,
    [LIBRARY_FIXTURE_VALUE] = named_fixture,
    [LIBRARY_SKIP_MARK] = apply_mark,
    [LIBRARY_SKIP_IF] = apply_mark,
    [LIBRARY_SKIP_UNLESS] = apply_mark,
    [LIBRARY_EXPECTED_FAILURE] = apply_mark,
    [LIBRARY_SKIP_NOW] = end_test,
    [LIBRARY_FAIL_NOW] = end_test,
    [LIBRARY_EXPECT_ERROR] = remember_call,
    [LIBRARY_SUPPRESS] = remember_call,
    [LIBRARY_APPROXIMATE] = approximate,
    [LIBRARY_DEFAULT_TOLERANCES] = default_tolerances,
    [LIBRARY_ASSERT_TRUE] = assert_true,
    [LIBRARY_ASSERT_LESS] = assert_true,
    [LIBRARY_DEVICE] = make_device,
    [LIBRARY_DEVICE_SCOPE] = apply_mark,
    [LIBRARY_DEVICE_SWITCH] = set_mode,
    [LIBRARY_DEFAULT_DEVICE] = set_mode,
    [LIBRARY_DEFAULT_DTYPE] = set_mode,
    [LIBRARY_AUTOCAST] = apply_mark,
    [LIBRARY_NO_GRADIENT] = harmless,
    [LIBRARY_WITH_GRADIENT] = harmless,
    [LIBRARY_GENERATOR] = make_generator,
    [LIBRARY_SEED] = set_mode,
    [LIBRARY_BACKWARD] = backward,
    [LIBRARY_GRADIENT] = backward,
    [LIBRARY_FIRST_ARGUMENT] = pass_through,
    [LIBRARY_PARAMETER] = pass_through,
    [LIBRARY_SECOND_ARGUMENT] = pass_through,
    [LIBRARY_ANY_ITEM] = pass_through,
    [LIBRARY_COPY] = make_copy,
    [LIBRARY_PARTIAL] = make_partial,
    [LIBRARY_PRODUCT] = make_product,
    [LIBRARY_CHAIN] = make_chain,
    [LIBRARY_WRAPS] = keep_wrapper,
    [LIBRARY_PROPERTY] = make_property,
    [LIBRARY_OVERLOADED] = apply_mark,
    [LIBRARY_REDUCE] = reduce,
    [LIBRARY_COMBINATIONS] = make_combinations,
    [LIBRARY_DEFAULT_DICT] = make_default_dict,
    [LIBRARY_MAP_LEAVES] = map_leaves,
    [LIBRARY_FIELD] = remember_call,
    [LIBRARY_RECORD_FIELDS] = use_record,
    [LIBRARY_RECORD_COPY] = use_record,
    [LIBRARY_IS_TENSOR] = is_tensor,
    [LIBRARY_SOME_NUMBER] = some_number,
    [LIBRARY_DEVICE_DTYPES] = apply_mark,
    [LIBRARY_TOLERANCES] = apply_mark,
    [LIBRARY_DRAWN_ROWS] = apply_mark,
    [LIBRARY_USE_FIXTURES] = apply_mark,
    [LIBRARY_OPTION] = option_default,
    [LIBRARY_EXTREMES] = extremes,
    [LIBRARY_METHOD_CALLER] = make_method_caller,
    [LIBRARY_REGISTER_MEMBER] = register_member,
    [LIBRARY_APPLY] = apply_forward,
    [LIBRARY_RECORD] = make_record,
    [LIBRARY_RECORD_TYPE] = make_record,
    [LIBRARY_NUMBER_LIMITS] = number_limits,
    [LIBRARY_SQUARE_ROOT] = compute_number,
    [LIBRARY_MULTIPLY_ALL] = compute_number,
    [LIBRARY_SEQUENTIAL] = make_layer,
    [LIBRARY_SAME_OBJECT] = same_object,
    [LIBRARY_HARMLESS] = harmless,
    [LIBRARY_LAYER] = make_layer,
    [LIBRARY_HOST_FUNCTION] = host_function,
    [LIBRARY_TENSOR_FUNCTION] = tensor_function,
};

// `floating_types_and(torch.half)` and its kin; NULL for any other name.
static Value *dtype_group(Evaluator *ev, Str name, const Arguments *arguments)
{
    const Yaml *group = yaml_get(setting(ev->settings, "dtype_groups"), name_last_part(name));
    if (!group)
        return NULL;
    Value *list = value_list(ev, arguments->positional);
    StrVec spellings = setting_texts(group, "");
    FOR_EACH(spelling, spellings)
        list_add(ev, list, value_dtype(ev, dtype_from_spelling(ev->codebase->rules, *spelling)));
    return list;
}

// A name with no role may be the method of a tensor that a library keeps: `self.sample.to(device)`.
static Value *call_other(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    Value *result = dtype_group(ev, callee->text, arguments);
    if (result)
        return result;
    if (is_decoration(arguments) && arguments->node && arguments->node->role == ROLE_DECORATOR)
        return arguments->positional.items[0];
    if (callee->kind == VALUE_EXTERNAL && value_is(callee->inner, VALUE_EXTERNAL)
        && vocabulary_tensor_word(ev->vocabulary, name_last_part(callee->text))->role
               == TENSOR_CONVERT)
        return call_method(ev, callee->inner, name_last_part(callee->text), arguments);
    if (arguments->node && arguments->node->role == ROLE_DECORATOR) {
        note_devices_among(ev, arguments);
        return remember_call(ev, callee, arguments);
    }
    return call_unknown(ev, callee, arguments);
}

Value *call_library(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    bool is_name = callee->kind == VALUE_EXTERNAL;
    Value *result = is_name ? call_builtin(ev, callee->text, arguments) : NULL;
    if (result)
        return result;
    const Comparer *comparer = is_name ? vocabulary_comparer(ev->vocabulary, callee->text) : NULL;
    if (comparer)
        return call_comparer(ev, callee->text, comparer, arguments);
    Handler *handler = handlers[value_role(ev, callee)];
    return (handler ? handler : call_other)(ev, callee, arguments);
}
