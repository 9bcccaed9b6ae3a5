// What a wrapper does with tensors: their dtypes, sizes and strides.
#include "engine/model/python/names.h"
#include "engine/model/triton/machine.h"

static const Value *first_tensor(Machine *m, const Call *call)
{
    for (size_t i = 0; i < call->arguments.count; i++) {
        const Value *value = call->arguments.items[i].value;
        if (value->items.count)
            value = tv_any_item(m, value);
        if (value->kind == VALUE_TENSOR)
            return value;
    }
    return NULL;
}

// The dtype that a call is told to give; NULL if there is none.
static const Value *requested_dtype(const Call *call)
{
    const Value *keyword = tm_argument(call, SIZE_MAX, "dtype");
    if (keyword && keyword->kind != VALUE_NONE)
        return keyword;
    for (size_t i = 0; i < call->arguments.count; i++) {
        if (call->arguments.items[i].value->kind == VALUE_DTYPE)
            return call->arguments.items[i].value;
    }
    return NULL;
}

static Value *with_shape_of(Value *tensor, const Value *model)
{
    if (model)
        tensor->term = model->term;
    return tensor;
}

static Value *shape_of(Machine *m, const Value *tensor)
{
    Value *shape = tv_new(m, VALUE_SHAPE);
    shape->term = tensor->term;
    return shape;
}

static const Value *element_count(Machine *m, const Call *call)
{
    const Value *of = tm_argument(call, 0, NULL);
    if (!of || (str_is(call->name, "prod") && of->kind != VALUE_SHAPE))
        return NULL;
    Value *count = tv_number(m, term_apply(m->arena, TERM_NUMEL, of->term, NULL));
    count->node = call->node;
    return count;
}

static const Value *size(Machine *m, const Call *call)
{
    const Value *dimension = tm_argument(call, 1, "dim");
    if (!call->receiver)
        return NULL;
    const Value *shape = shape_of(m, call->receiver);
    return dimension ? tm_item(m, shape, dimension) : shape;
}

static const Value *stride_query(Machine *m, const Call *call)
{
    m->stride_aware |= call->receiver ? call->receiver->inputs : 0;
    return tv_new(m, VALUE_UNKNOWN);
}

static const Value *scalar_query(Machine *m, const Call *call)
{
    (void)call;
    return tv_new(m, VALUE_UNKNOWN);
}

static Value *all_arguments(Machine *m, const Call *call, size_t first)
{
    Value *tuple = tv_new(m, call->is_incomplete ? VALUE_UNKNOWN : VALUE_TUPLE);
    for (size_t i = first; i < call->arguments.count; i++)
        VEC_PUSH(m->arena, &tuple->items, call->arguments.items[i].value);
    return tuple;
}

static const Value *allocation(Machine *m, const Call *call)
{
    const Value *dtype = requested_dtype(call);
    Value *tensor = dtype || call->is_incomplete ? tv_typed_like(m, VALUE_TENSOR, dtype)
                                                 : tv_typed(m, VALUE_TENSOR, DTYPE_UNKNOWN);
    tensor->sizes = all_arguments(m, call, 0);
    return tensor;
}

static const Value *dense_copy(Machine *m, const Call *call)
{
    const Value *model = tm_argument(call, 0, "input");
    const Value *dtype = requested_dtype(call);
    return with_shape_of(tv_typed_like(m, VALUE_TENSOR, dtype ? dtype : model), model);
}

static const Value *conversion(Machine *m, const Call *call)
{
    const Value *model = tm_argument(call, 0, NULL);
    const Value *dtype = requested_dtype(call);
    const Value *target = tm_argument(call, 1, "other");
    // What `x.to(y)` is given may be a tensor, a device or a dtype.
    if (!dtype && value_is(target, VALUE_TENSOR))
        dtype = target;
    Value *tensor = with_shape_of(tv_typed_like(m, VALUE_TENSOR, dtype ? dtype : model), model);
    const Argument *written = tm_find_argument(call, 1, (Str){0});
    if (!dtype && value_is(target, VALUE_UNKNOWN) && written
        && !tm_lists(m, "device_names", node_text(written->node)))
        tensor->doubt = DOUBT_ORIGIN;
    return tensor;
}

static const Value *complex_part(Machine *m, const Call *call)
{
    (void)call;
    return tv_typed(m, VALUE_TENSOR, DTYPE_UNKNOWN);
}

static const Value *integer_result(Machine *m, const Call *call)
{
    return requested_dtype(call) ? NULL : tv_typed(m, VALUE_TENSOR, DTYPE_INT64);
}

static const Value *values_and_indices(Machine *m, const Call *call)
{
    if (!first_tensor(m, call) || !node_is(node_child(call->node->parent, ROLE_TARGET), NODE_TUPLE))
        return NULL;
    Value *pair = tv_new(m, VALUE_TUPLE);
    VEC_PUSH(m->arena, &pair->items, tv_typed_like(m, VALUE_TENSOR, first_tensor(m, call)));
    VEC_PUSH(m->arena, &pair->items, tv_typed(m, VALUE_TENSOR, DTYPE_INT64));
    return pair;
}

static const Value *each_argument(Machine *m, const Call *call)
{
    return all_arguments(m, call, 0);
}

static const Value *same_kernel(Machine *m, const Call *call)
{
    (void)m;
    const Value *kernel = tm_argument(call, 0, NULL);
    return value_is(kernel, VALUE_FUNCTION) ? kernel : NULL;
}

static const Value *dtype_limit(Machine *m, const Call *call)
{
    const Value *first = call->arguments.count ? call->arguments.items[0].value : NULL;
    return value_is(first, VALUE_TUPLE) ? first : all_arguments(m, call, 0);
}

static const Value *save(Machine *m, const Call *call)
{
    Str attribute = setting_text(m->session->words, "autograd.saved");
    map_put(m->arena, &m->attributes, attribute,
            tv_join(m, map_get(&m->attributes, attribute), all_arguments(m, call, 1)));
    return tv_new(m, VALUE_NONE);
}

static const Value *promoted_type(Machine *m, const Call *call)
{
    const Value *a = tm_argument(call, 0, NULL);
    const Value *b = tm_argument(call, 1, NULL);
    if (!value_has_dtype(a) || !value_has_dtype(b))
        return NULL;
    bool b_is_wider = !dtype_is_half(tv_dtype(m, b)) && !dtype_is_exact(tv_dtype(m, b));
    return tv_typed_like(m, VALUE_DTYPE, b_is_wider || dtype_is_exact(a->dtype) ? b : a);
}

static bool is_tensor_function(Machine *m, const Call *call)
{
    if (call->receiver)
        return call->receiver->kind == VALUE_TENSOR;
    Str qualified = python_qualified_name(m->arena, call->node->first_child);
    return tm_lists(m, "tensor_functions", qualified);
}

static const Value *unknown_result(Machine *m, const Call *call)
{
    Value *result = tv_new(m, VALUE_UNKNOWN);
    Roots roots = 0;
    for (size_t i = 0; i < call->arguments.count; i++) {
        const Value *argument = call->arguments.items[i].value;
        roots |= argument->kind == VALUE_SHAPE ? ROOT_SIZE : argument->term->roots;
    }
    result->term = term_symbol(m->arena, roots);
    return result;
}

// The result has the widest float type among the operands.
static const Value *tensor_operation(Machine *m, const Call *call)
{
    const Value *model = requested_dtype(call);
    if (model)
        return tv_typed_like(m, VALUE_TENSOR, model);
    model = first_tensor(m, call);
    for (size_t i = 0; model && i < call->arguments.count; i++) {
        const Value *operand = call->arguments.items[i].value;
        bool keeps_own_dtype = call->receiver && str_ends_with(call->name, S("_"));
        if (operand->kind == VALUE_TENSOR && !keeps_own_dtype
            && !dtype_is_half(tv_dtype(m, operand)) && !dtype_is_exact(tv_dtype(m, operand)))
            model = operand;
    }
    return model ? tv_typed_like(m, VALUE_TENSOR, model) : unknown_result(m, call);
}

const Value *tm_torch_call(Machine *m, const Call *call)
{
    static const Builtin LISTED[] = {
        {"element_counts", element_count},
        {"size_queries", size},
        {"stride_queries", stride_query},
        {"scalar_queries", scalar_query},
        {"dense_copies", dense_copy},
        {"makes_contiguous", dense_copy},
        {"allocations", allocation},
        {"conversions", conversion},
        {"integer_results", integer_result},
        {"values_and_indices", values_and_indices},
        {"broadcasts", each_argument},
        {"dtype_limiters", dtype_limit},
        {"autograd.save", save},
        {"kernel_wrappers", same_kernel},
        {"type_promotions", promoted_type},
        {"complex_parts", complex_part},
    };
    Dtype named = dtype_from_spelling(m->session->codebase->rules, call->name);
    if (call->receiver && named != DTYPE_UNKNOWN)
        return with_shape_of(tv_typed(m, VALUE_TENSOR, named), call->receiver);
    const Value *result = tm_run_listed(m, call, LISTED, COUNT_OF(LISTED));
    if (result)
        return result;
    if (is_tensor_function(m, call))
        return tensor_operation(m, call);
    const Value *dtype = call->receiver ? requested_dtype(call) : NULL;
    return dtype ? tv_typed_like(m, VALUE_TENSOR, dtype) : unknown_result(m, call);
}

const Value *tm_tensor_attribute(Machine *m, const Value *tensor, Str name)
{
    const Value *typed = tensor->kind != VALUE_DATA && tensor->pointer ? tensor->pointer : tensor;
    if (tm_lists(m, "dtype_attributes", name))
        return typed->kind == VALUE_NUMBER ? tv_typed(m, VALUE_DTYPE, DTYPE_UNKNOWN)
                                           : tv_typed_like(m, VALUE_DTYPE, typed);
    if (tm_lists(m, "size_queries", name))
        return shape_of(m, tensor);
    if (tm_lists(m, "same_data_attributes", name))
        return tensor;
    if (tm_lists(m, "complex_parts", name))
        return tv_typed(m, VALUE_TENSOR, DTYPE_UNKNOWN);
    const Value *property = tm_dtype_property(m, typed, name);
    return property ? property : tv_new(m, VALUE_UNKNOWN);
}
