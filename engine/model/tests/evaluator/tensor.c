// Tensors as values: their attributes, and the way from a function's name to its rule.
#include "engine/model/tests/evaluator/tensor.h"

#include <limits.h>

enum {
    CONTAINER_DEPTH = 3,
};

Value *tensor_new(Evaluator *ev, Tensor tensor, const Lineage *lineage)
{
    spend(ev, sizeof tensor / sizeof(Str) / 2);
    Value *value = value_new(ev, VALUE_TENSOR);
    value->tensor = NEW(ev->arena, Tensor);
    *value->tensor = tensor;
    value->tensor->gradient = NULL;
    value->tensor->hook = NULL;
    value->tensor->views = (ValueVec){0};
    value->lineage = lineage;
    return value;
}

Value *tensor_from_unknown(Evaluator *ev, const Value *unknown)
{
    Tensor tensor = {.layout = layout_unknown(), .is_origin_unknown = true};
    Value *value = tensor_new(ev, tensor, lineage_opaque(ev, unknown->lineage));
    value->claim = unknown->claim;
    return value;
}

Value *tensor_part(Evaluator *ev, Value *tensor)
{
    Layout layout = tensor->tensor->layout;
    if (!layout.has_unknown_rank && layout.rank > 0)
        layout_remove_axis(&layout, 0);
    return view_with_layout(ev, tensor, layout);
}

Value *tensor_overwrite(Evaluator *ev, Value *target, const Value *result)
{
    target->lineage = result->lineage;
    target->tensor->content = result->tensor->content;
    target->tensor->is_blank = false;
    for (size_t i = 0; i < target->tensor->views.count && spend(ev, 1); i++) {
        Value *view = target->tensor->views.items[i];
        view->lineage = lineage_merge(ev, view->lineage, result->lineage);
    }
    Value *base = target->tensor->base;
    if (base) {
        base->lineage = lineage_merge(ev, base->lineage, result->lineage);
        base->tensor->content = 0;
    }
    return target;
}

// The state of a generator that the test keeps for itself is not followed.
uint64_t random_content(Evaluator *ev, const TensorCall *call)
{
    return value_is_given(argument(call->arguments, BY_KEYWORD, "generator")) ? 0
                                                                              : ++ev->random_state;
}

static Value *unknown_size(Evaluator *ev, const Node *node)
{
    Value *size = value_some_number(ev, node);
    size->is_from_data = true;
    return size;
}

Value *tensor_sizes(Evaluator *ev, const Value *tensor)
{
    const Layout *layout = &tensor->tensor->layout;
    if (layout->has_unknown_rank)
        return value_from_truth(ev, TRUTH_UNKNOWN, NULL);
    Value *sizes = value_new(ev, VALUE_LIST);
    sizes->is_tuple = true;
    for (int axis = 0; axis < layout->rank; axis++) {
        bool is_unknown = layout->has_unknown_sizes && layout->sizes[axis] >= SOME_SIZE / 2;
        list_add(ev, sizes,
                 is_unknown ? unknown_size(ev, NULL)
                            : value_integer(ev, (double)layout->sizes[axis]));
    }
    return sizes;
}

Place value_place(Evaluator *ev, const Value *value)
{
    if (value_is(value, VALUE_STRING) || value_is(value, VALUE_DEVICE))
        return vocabulary_place(ev->vocabulary, value->text);
    return value_is(value, VALUE_NUMBER) ? PLACE_DEVICE : PLACE_UNKNOWN;
}

Dtype value_to_dtype(Evaluator *ev, const Value *value)
{
    if (value_is(value, VALUE_DTYPE))
        return value->dtype;
    if (value_is(value, VALUE_STRING) || value_is(value, VALUE_EXTERNAL))
        return dtype_from_spelling(ev->codebase->rules, value->text);
    return DTYPE_UNKNOWN;
}

static void flatten_into(Evaluator *ev, ValueVec *flat, Value *value, unsigned depth)
{
    if (!spend(ev, 1))
        return;
    if (value->kind != VALUE_LIST && value->kind != VALUE_DICT) {
        VEC_PUSH(ev->arena, flat, value);
        return;
    }
    for (size_t i = 0; i < value->items.count && depth < CONTAINER_DEPTH; i++)
        flatten_into(ev, flat, value->items.items[i], depth + 1);
}

ValueVec flatten_arguments(Evaluator *ev, const Arguments *arguments)
{
    ValueVec flat = {0};
    FOR_EACH(value, arguments->positional)
        flatten_into(ev, &flat, *value, 0);
    FOR_EACH(entry, arguments->keywords.entries)
        flatten_into(ev, &flat, entry->value, 0);
    return flat;
}

static Value *dtype_is_among(Evaluator *ev, Dtype dtype, DtypeSet dtypes)
{
    Truth truth = dtype ? (Truth)((DTYPE_BIT(dtype) & dtypes) != 0) : TRUTH_UNKNOWN;
    return value_from_truth(ev, truth, NULL);
}

static Value *item_size(Evaluator *ev, Dtype dtype)
{
    const Yaml *limits = yaml_get(setting(ev->settings, "number_limits"), dtype_name(dtype));
    double bits = 0;
    bool is_known = str_to_double(&bits, yaml_text(yaml_get(limits, S("bits"))));
    return is_known ? value_integer(ev, bits / CHAR_BIT) : unknown_size(ev, NULL);
}

Value *dtype_attribute(Evaluator *ev, Dtype dtype, Str name)
{
    TensorRole role = vocabulary_tensor_word(ev->vocabulary, name)->role;
    if (role == TENSOR_ITEM_SIZE)
        return item_size(ev, dtype);
    if (role == TENSOR_IS_FLOAT)
        return dtype_is_among(ev, dtype, DTYPES_FLOAT);
    return role == TENSOR_IS_COMPLEX ? dtype_is_among(ev, dtype, DTYPE_BIT(DTYPE_COMPLEX)) : NULL;
}

static Value *tensor_device(Evaluator *ev, const Node *node, const Tensor *tensor)
{
    Str name = vocabulary_place_name(ev->vocabulary, tensor->place);
    return name.len ? value_text(ev, VALUE_DEVICE, name)
                    : value_from_truth(ev, TRUTH_UNKNOWN, node);
}

Value *tensor_attribute(Evaluator *ev, const Node *node, Value *tensor, Str name)
{
    if (node && node->role == ROLE_CALLEE)
        return NULL;
    if (str_is(name, "dtype"))
        return value_dtype(ev, tensor->tensor->dtype);
    if (str_is(name, "device"))
        return tensor_device(ev, node, tensor->tensor);
    if (str_is(name, "grad"))
        return tensor_gradient(ev, tensor);
    if (str_is(name, "requires_grad"))
        return value_bool(ev, lineage_has_leaves(tensor->lineage));
    if (setting_lists(ev->settings, "tensor_properties", name)) {
        Arguments self = arguments_of(ev, node, tensor, NULL);
        return call_tensor_function(ev, name, &self);
    }
    const TensorWord *word = vocabulary_tensor_word(ev->vocabulary, name);
    if (word->role || word->traits || !node_is(node, NODE_MEMBER))
        return NULL;
    Place asked = vocabulary_place(ev->vocabulary, str_without_prefix(name, S("is_")));
    if (asked && tensor->tensor->place)
        return value_bool(ev, asked == tensor->tensor->place);
    return value_derived(ev, node, tensor, NULL);
}

void tensor_set_attribute(Evaluator *ev, Value *tensor, Str name, Value *value)
{
    if (str_is(name, "requires_grad") && value_truth(value) != TRUTH_NO)
        require_gradient(ev, tensor);
    else if (str_is(name, "data") && value->tensor)
        tensor_overwrite(ev, tensor, value)->tensor->place = value->tensor->place;
}

static Value *answer_query(Evaluator *ev, const TensorCall *call)
{
    const Layout *layout = &call->self->tensor->layout;
    Value *axis = argument(call->arguments, 1, "dim");
    const Node *node = call->arguments->node;
    TensorRole role = call->word->role;
    if (role == TENSOR_SIZES) {
        Value *sizes = tensor_sizes(ev, call->self);
        return axis ? get_item(ev, node, sizes, axis) : sizes;
    }
    if (role == TENSOR_RANK)
        return layout->has_unknown_rank ? unknown_size(ev, node) : value_integer(ev, layout->rank);
    if (role == TENSOR_COUNT)
        return layout->has_unknown_sizes ? unknown_size(ev, node)
                                         : value_integer(ev, (double)layout_count(layout));
    if (role == TENSOR_IS_CONTIGUOUS && !call->self->tensor->is_origin_unknown)
        return value_bool(ev, layout_is_contiguous(layout));
    Value *answer = dtype_attribute(ev, call->self->tensor->dtype, call->word->callee.name);
    return answer ? answer : value_from_truth(ev, TRUTH_UNKNOWN, node);
}

// It reads no element and leaves no step in a result, but a back end may still implement it.
static void record_call_without_data(Evaluator *ev, const TensorCall *call)
{
    const Step step = {.callee = call->word->callee, .place = PLACE_NO_DATA};
    record_call(ev->recorder, &step, site_in_test(ev, call->arguments->node), (ValueVec){0}, 0,
                &call->arguments->keywords);
}

static Value *apply_rule(Evaluator *ev, const TensorCall *call)
{
    TensorRole role = call->word->role;
    if (role >= TENSOR_FROM_SIZES && role <= TENSOR_LIKE)
        return make_tensor(ev, call);
    if (role == TENSOR_COMPUTES || !call->self)
        return apply_operator(ev, call);
    if (role == TENSOR_SAME || role == TENSOR_QUERY)
        record_call_without_data(ev, call);
    if (role <= TENSOR_COPY_INTO)
        return convert_tensor(ev, call);
    return role <= TENSOR_GAPPED_VIEW ? view_tensor(ev, call) : answer_query(ev, call);
}

Value *call_tensor_function(Evaluator *ev, Str name, const Arguments *arguments)
{
    TensorCall call = {vocabulary_tensor_word(ev->vocabulary, name), arguments};
    Value *first = argument(arguments, 0, "input");
    if (first && first->tensor)
        call.self = first;
    const Comparer *comparer = vocabulary_comparer(ev->vocabulary, name);
    if (comparer)
        return call_comparer(ev, name, comparer, arguments);
    call.word = chosen_operator(ev, call.word, arguments, call.self);
    return apply_rule(ev, &call);
}
