// Functions that make a tensor from sizes, data or another tensor.
#include <math.h>

#include "engine/model/tests/evaluator/tensor.h"

static Layout layout_from_sizes(ValueVec sizes)
{
    Layout layout = {0};
    for (size_t i = 0; i < sizes.count && i <= MAX_RANK; i++)
        layout_add_axis(&layout, value_integer_or(sizes.items[i], -1));
    return layout_contiguous(layout);
}

Layout layout_from_arguments(const Arguments *arguments, size_t position, const char *keyword)
{
    Value *first = argument(arguments, position, keyword);
    if (!first)
        first = argument(arguments, BY_KEYWORD, "shape");
    if (value_is(first, VALUE_LIST))
        return first->is_incomplete ? layout_unknown() : layout_from_sizes(first->items);
    if (position >= arguments->positional.count)
        return value_is_number(first) ? layout_from_sizes((ValueVec){&first, 1, 1})
                                      : layout_unknown();
    ValueVec sizes = {arguments->positional.items + position, 0, 0};
    while (position + sizes.count < arguments->positional.count
           && !value_is(sizes.items[sizes.count], VALUE_DTYPE))
        sizes.count++;
    bool may_be_list = sizes.count == 1 && !value_is_scalar(first);
    return may_be_list ? layout_unknown() : layout_from_sizes(sizes);
}

static Dtype dtype_of_number(const Evaluator *ev, const Value *number)
{
    if (!value_is_number(number))
        return DTYPE_UNKNOWN;
    if (number->kind == VALUE_BOOL)
        return DTYPE_BOOL;
    return number->is_float ? ev->modes.default_dtype : DTYPE_INT64;
}

// The widest kind among the numbers of a call.
static Dtype dtype_of_numbers(Evaluator *ev, ValueVec values)
{
    Arguments arguments = {.positional = values};
    ValueVec numbers = flatten_arguments(ev, &arguments);
    Dtype dtype = numbers.count ? DTYPE_BOOL : ev->modes.default_dtype;
    FOR_EACH(number, numbers) {
        Dtype each = (*number)->tensor ? (*number)->tensor->dtype : dtype_of_number(ev, *number);
        if (DTYPE_BIT(each) & DTYPES_FLOAT)
            return each;
        if (dtype && each != DTYPE_BOOL)
            dtype = each;
    }
    return dtype;
}

static void describe_data(Evaluator *ev, Tensor *tensor, Value *data)
{
    if (!data)
        return;
    if (data->tensor) {
        Place place = data->tensor->is_array ? tensor->place : data->tensor->place;
        *tensor = *data->tensor;
        tensor->place = place;
        tensor->is_array = false;
        tensor->base = NULL;
        return;
    }
    tensor->dtype = dtype_of_numbers(ev, (ValueVec){&data, 1, 1});
    Layout layout = {0};
    const Value *level = data;
    while (value_is(level, VALUE_LIST) && !layout.has_unknown_rank) {
        layout_add_axis(&layout, level->is_incomplete ? -1 : (int64_t)level->items.count);
        level = level->items.count ? level->items.items[0] : NULL;
    }
    // Whatever the data is, the tensor that is made from it has no gaps.
    bool is_unknown = value_is_unknown(data) && !data->is_scalar;
    tensor->layout = is_unknown ? layout_unknown() : layout_contiguous(layout);
}

static Layout line_of(int64_t size)
{
    Layout layout = {0};
    layout_add_axis(&layout, size);
    return layout_contiguous(layout);
}

static void describe_range(Evaluator *ev, Tensor *tensor, const Arguments *arguments)
{
    const Value *end = argument(arguments, 1, "end");
    const Value *start = end ? argument(arguments, 0, "start") : NULL;
    const Value *step = argument(arguments, 2, "step");
    if (!end)
        end = argument(arguments, 0, NULL);
    bool is_known = value_is_number(end) && (!start || value_is_number(start))
                    && (!step || (value_is_number(step) && step->number != 0));
    double count = -1;
    if (is_known)
        count = ceil((end->number - (start ? start->number : 0)) / (step ? step->number : 1));
    tensor->layout = line_of(value_integer_or(value_float(ev, count), -1));
    bool has_fraction =
        (start && start->is_float) || (end && end->is_float) || (step && step->is_float);
    tensor->dtype = has_fraction ? ev->modes.default_dtype : DTYPE_INT64;
}

Layout layout_from_strides(const Arguments *arguments, size_t position)
{
    Layout layout = layout_from_arguments(arguments, position, "size");
    const Value *strides = argument(arguments, position + 1, "stride");
    if (!value_is(strides, VALUE_LIST) || strides->items.count != (size_t)layout.rank)
        return layout;
    for (int axis = 0; axis < layout.rank; axis++)
        layout.strides[axis] = value_integer_or(strides->items.items[axis], layout.strides[axis]);
    return layout;
}

static Layout square_layout(const Arguments *arguments)
{
    const Value *rows = argument(arguments, 0, "n");
    const Value *columns = argument(arguments, 1, "m");
    Layout layout = line_of(value_integer_or(rows, -1));
    layout_add_axis(&layout, value_integer_or(columns ? columns : rows, -1));
    return layout_contiguous(layout);
}

static size_t last_list_position(const Arguments *arguments)
{
    size_t position = arguments->positional.count;
    if (argument(arguments, BY_KEYWORD, "size") || position == 0)
        return BY_KEYWORD;
    while (position > 1 && value_is(arguments->positional.items[position - 1], VALUE_DTYPE))
        position--;
    return position - 1;
}

static void describe_filling(Evaluator *ev, Tensor *tensor, const TensorCall *call)
{
    const Value *filling = argument(call->arguments, call->self ? 2 : 1, "fill_value");
    if (!call->self)
        tensor->dtype = dtype_of_number(ev, filling);
    if (value_is_number(filling) && filling->number != 1)
        tensor->content = HASH_FIELD(HASH_START, filling->number);
}

// `Tensor(2, 3)` takes sizes, `Tensor([2, 3])` data, and `Tensor()` is empty.
static void describe_legacy(Evaluator *ev, Tensor *tensor, const Arguments *arguments)
{
    Value *first = argument(arguments, 0, NULL);
    if (!first)
        tensor->layout = line_of(0);
    else if (value_is_scalar(first) || first->is_tuple)
        tensor->layout = layout_from_arguments(arguments, 0, "size");
    else
        describe_data(ev, tensor, first);
    tensor->dtype = ev->modes.default_dtype;
}

static void describe_shape(Evaluator *ev, Tensor *tensor, const TensorCall *call)
{
    const Arguments *arguments = call->arguments;
    size_t first = call->self ? 1 : 0; // `x.new_zeros(2, 3)`
    switch (call->word->role) {
    case TENSOR_FROM_SIZES:
        tensor->layout = layout_from_arguments(arguments, first, "size");
        break;
    case TENSOR_FROM_LAST_SIZES:
        tensor->layout = layout_from_arguments(arguments, last_list_position(arguments), "size");
        break;
    case TENSOR_FILLED:
        tensor->layout = layout_from_arguments(arguments, first, "size");
        describe_filling(ev, tensor, call);
        break;
    case TENSOR_FROM_DATA:
        describe_data(ev, tensor, argument(arguments, 0, "data"));
        break;
    case TENSOR_LEGACY:
        describe_legacy(ev, tensor, arguments);
        break;
    case TENSOR_FROM_RANGE:
        describe_range(ev, tensor, arguments);
        break;
    case TENSOR_FROM_STEPS:
        tensor->layout = line_of(value_integer_or(argument(arguments, 2, "steps"), -1));
        break;
    case TENSOR_SQUARE:
        tensor->layout = square_layout(arguments);
        break;
    case TENSOR_FROM_STRIDES:
        tensor->layout = layout_from_strides(arguments, first);
        break;
    default:
        tensor->layout = call->self ? layout_copied(call->self->tensor->layout) : layout_unknown();
    }
}

static Tensor inherited_description(Evaluator *ev, const TensorCall *call)
{
    Tensor tensor = {.place = ev->modes.default_place, .dtype = ev->modes.default_dtype};
    if (call->word->traits & TRAIT_GIVES_INDEX)
        tensor.dtype = DTYPE_INT64;
    if (call->self) {
        const Tensor *model = call->self->tensor;
        tensor = (Tensor){
            .place = model->place,
            .dtype = model->dtype,
            .is_dtype_chosen = model->is_dtype_chosen,
            .is_dtype_guessed = model->is_dtype_guessed,
            .is_origin_unknown = model->is_origin_unknown,
        };
    } else if (call->word->role == TENSOR_LIKE) {
        tensor = (Tensor){.is_origin_unknown = true};
    }
    bool is_random = call->word->traits & TRAIT_IS_RANDOM;
    tensor.is_blank = call->word->traits & TRAIT_IS_BLANK;
    tensor.content = is_random ? random_content(ev, call) : HASH_START + tensor.is_blank;
    return tensor;
}

static void apply_options(Evaluator *ev, Tensor *tensor, const Arguments *arguments)
{
    const Value *dtype = argument(arguments, BY_KEYWORD, "dtype");
    const Value *device = argument(arguments, BY_KEYWORD, "device");
    const Value *noncontiguous = argument(arguments, BY_KEYWORD, "noncontiguous");
    FOR_EACH(value, arguments->positional) {
        if (value_is(*value, VALUE_DTYPE))
            dtype = *value;
    }
    if (value_is_given(dtype)) {
        tensor->dtype = value_to_dtype(ev, dtype);
        tensor->is_dtype_chosen = true;
        tensor->is_dtype_guessed = false;
    }
    if (value_is_given(device))
        tensor->place = value_place(ev, device);
    if (noncontiguous && value_truth(noncontiguous) == TRUTH_YES && tensor->layout.rank)
        tensor->layout = layout_with_gaps(tensor->layout);
    // Options that could not be seen may hold a dtype or a device.
    if (arguments->has_more_keywords) {
        tensor->dtype = dtype ? tensor->dtype : DTYPE_UNKNOWN;
        tensor->place = device ? tensor->place : PLACE_UNKNOWN;
    }
}

Value *make_tensor(Evaluator *ev, const TensorCall *call)
{
    // `torch.normal(means, deviations)` computes from its tensors.
    if (call->word->role == TENSOR_FROM_LAST_SIZES && (call->self || call->word->is_in_place))
        return apply_operator(ev, call);
    Tensor tensor = inherited_description(ev, call);
    describe_shape(ev, &tensor, call);
    if (call->word->dtype) {
        tensor.dtype = call->word->dtype;
        tensor.is_dtype_chosen = true;
    }
    tensor.layout = requested_layout(ev, call, tensor.layout);
    apply_options(ev, &tensor, call->arguments);
    Value *result = tensor_new(ev, tensor, NULL);
    if (call->word->role == TENSOR_FROM_DATA || call->word->role == TENSOR_LEGACY) {
        ValueVec data = flatten_arguments(ev, call->arguments);
        FOR_EACH(value, data)
            result->lineage = lineage_merge(ev, result->lineage, (*value)->lineage);
        result->lineage = lineage_detached(ev, result->lineage);
    }
    add_step(ev, call, result, (ValueVec){&result, 1, 1});
    const Value *wants_gradient = argument(call->arguments, BY_KEYWORD, "requires_grad");
    if (wants_gradient && value_truth(wants_gradient) != TRUTH_NO)
        require_gradient(ev, result);
    Value *out = argument(call->arguments, BY_KEYWORD, "out");
    return out && out->tensor ? tensor_overwrite(ev, out, result) : result;
}
