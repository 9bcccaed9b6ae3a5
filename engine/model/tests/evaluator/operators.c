// Operators that compute: where they run, and the dtype and shape of what they give.
#include "engine/model/tests/evaluator/tensor.h"

enum {
    MOST_OPERANDS = 3, // of an element-wise operator
};

// From the narrowest to the widest.
static const Dtype promotion_order[] = {
    DTYPE_BOOL,   DTYPE_UINT8,   DTYPE_INT8,     DTYPE_INT16,   DTYPE_INT32,   DTYPE_INT64,
    DTYPE_FLOAT8, DTYPE_FLOAT16, DTYPE_BFLOAT16, DTYPE_FLOAT32, DTYPE_FLOAT64, DTYPE_COMPLEX,
};

// From the coarsest to the finest.
static const Dtype precision_order[] = {DTYPE_FLOAT8,  DTYPE_BFLOAT16, DTYPE_FLOAT16,
                                        DTYPE_FLOAT32, DTYPE_COMPLEX,  DTYPE_FLOAT64};

typedef struct {
    ValueVec tensors;
    const Lineage *lineage;
    uint64_t content;
    bool has_unknown;
    bool has_fraction;
} Operands;

static bool is_custom(const TensorCall *call)
{
    return call->word->callee.is_direct || !(call->word->traits & TRAIT_IN_ATEN);
}

// What `item()` gave is no input with a dtype and a shape, unless there is nothing else.
static ValueVec without_numbers(Evaluator *ev, ValueVec tensors)
{
    ValueVec others = {0};
    FOR_EACH(value, tensors) {
        if (!(*value)->is_scalar)
            VEC_PUSH(ev->arena, &others, *value);
    }
    return others.count ? others : tensors;
}

static Operands gather_operands(Evaluator *ev, const TensorCall *call)
{
    Operands operands = {.content = str_hash(HASH_START, call->word->callee.key)};
    const Value *out = argument(call->arguments, BY_KEYWORD, "out");
    ValueVec given = flatten_arguments(ev, call->arguments);
    bool is_content_known = true;
    FOR_EACH(each, given) {
        Value *value = *each;
        if (value == out && value != call->self)
            continue;
        operands.lineage = lineage_merge(ev, operands.lineage, value->lineage);
        operands.has_unknown |= value_is_unknown(value) && !value->is_scalar;
        operands.has_fraction |= value->is_float;
        if (!value->tensor)
            continue;
        VEC_PUSH(ev->arena, &operands.tensors, value);
        is_content_known &= value->tensor->content != 0 && !value->tensor->is_blank;
        operands.content = operands.content * HASH_START + value->tensor->content;
    }
    operands.tensors = without_numbers(ev, operands.tensors);
    if (call->word->traits & TRAIT_IS_RANDOM)
        operands.content = random_content(ev, call);
    else if (!is_content_known)
        operands.content = 0;
    return operands;
}

// Any tensor on the device takes the call there: only scalars and indices may stay behind.
static Place place_of(ValueVec tensors)
{
    bool has_host = false;
    bool has_unknown = tensors.count == 0;
    FOR_EACH(value, tensors) {
        const Tensor *tensor = (*value)->tensor;
        if (tensor->place == PLACE_DEVICE || tensor->place == PLACE_NO_DATA)
            return tensor->place;
        has_unknown |= tensor->place == PLACE_UNKNOWN;
        has_host |= tensor->place == PLACE_HOST && tensor->layout.rank > 0;
    }
    return has_unknown && !has_host ? PLACE_UNKNOWN : PLACE_HOST;
}

static Dtype widest(DtypeSet dtypes)
{
    Dtype found = DTYPE_UNKNOWN;
    for (size_t i = 0; i < COUNT_OF(promotion_order); i++) {
        if (dtypes & DTYPE_BIT(promotion_order[i]))
            found = promotion_order[i];
    }
    return found;
}

Dtype coarsest_float(DtypeSet dtypes)
{
    for (size_t i = 0; i < COUNT_OF(precision_order); i++) {
        if (dtypes & DTYPE_BIT(precision_order[i]))
            return precision_order[i];
    }
    return DTYPE_UNKNOWN;
}

static Dtype coarsest_input(ValueVec tensors)
{
    DtypeSet dtypes = 0;
    FOR_EACH(value, tensors)
        dtypes |= DTYPE_BIT((*value)->tensor->dtype);
    return coarsest_float(dtypes);
}

static Dtype promoted_dtype(ValueVec tensors)
{
    DtypeSet of_scalars = 0;
    DtypeSet of_others = 0;
    FOR_EACH(value, tensors) {
        const Tensor *tensor = (*value)->tensor;
        *(tensor->layout.rank ? &of_others : &of_scalars) |= DTYPE_BIT(tensor->dtype);
    }
    if (of_others & DTYPES_FLOAT)
        return widest(of_others);
    DtypeSet all = of_others | of_scalars;
    return all & DTYPE_BIT(DTYPE_UNKNOWN) ? DTYPE_UNKNOWN : widest(all);
}

static bool is_autocast(const Evaluator *ev, const TensorCall *call)
{
    return ev->modes.is_autocast && call->word->role == TENSOR_COMPUTES
           && !(call->word->traits & (TRAIT_ELEMENTWISE | TRAIT_MOVES_DATA));
}

static Dtype result_dtype(Evaluator *ev, const TensorCall *call, const Operands *operands)
{
    unsigned traits = call->word->traits;
    if (traits & TRAIT_GIVES_QUANTIZED)
        return DTYPE_UNKNOWN;
    const Value *chosen = argument(call->arguments, BY_KEYWORD, "dtype");
    if (value_is_given(chosen))
        return value_to_dtype(ev, chosen);
    if (traits & (TRAIT_GIVES_BOOL | TRAIT_GIVES_INDEX))
        return traits & TRAIT_GIVES_BOOL ? DTYPE_BOOL : DTYPE_INT64;
    // Indices do not widen the data that they select.
    bool keeps_first = call->self && (traits & TRAIT_MOVES_DATA) && !(traits & TRAIT_ELEMENTWISE);
    Dtype dtype = keeps_first ? call->self->tensor->dtype : promoted_dtype(operands->tensors);
    // Only element-wise operators promote; others take float32 weights or scales beside half data.
    bool has_indices_first = keeps_first && (DTYPE_BIT(dtype) & DTYPES_EXACT);
    bool promotes =
        !is_custom(call) && (traits & (TRAIT_ELEMENTWISE | TRAIT_MOVES_DATA)) && !has_indices_first;
    if (!promotes && coarsest_input(operands->tensors))
        dtype = coarsest_input(operands->tensors);
    if (dtype == DTYPE_FLOAT32 && is_autocast(ev, call))
        return ev->modes.autocast_dtype;
    if (!(DTYPE_BIT(dtype) & DTYPES_EXACT))
        return dtype;
    if (call->word->callee.is_direct || call->word->is_layer || (traits & TRAIT_QUANTIZES))
        return DTYPE_UNKNOWN;
    bool rounds = value_is_given(argument(call->arguments, BY_KEYWORD, "rounding_mode"));
    bool takes_fraction = (traits & TRAIT_ELEMENTWISE) && !(traits & TRAIT_MOVES_DATA);
    if (((traits & TRAIT_GIVES_FLOAT) && !rounds) || (takes_fraction && operands->has_fraction))
        return ev->modes.default_dtype;
    return dtype;
}

// Where the back end is switched on by a `with` block, all else is the reference, wherever it runs.
static Place running_place(const Evaluator *ev, const TensorCall *call, Place place)
{
    if (!ev->needs_enabling)
        return place;
    if (!ev->modes.is_backend_enabled && !call->word->callee.is_direct)
        return PLACE_HOST;
    return place == PLACE_UNKNOWN ? PLACE_DEVICE : place;
}

static bool has_scalar_operand(Evaluator *ev, const TensorCall *call)
{
    for (size_t i = 0; i < MOST_OPERANDS; i++) {
        if (value_is_scalar(argument(call->arguments, i, NULL)))
            return true;
    }
    FOR_EACH(entry, call->arguments->keywords.entries) {
        if (value_is_scalar(entry->value) && setting_lists(ev->settings, "operands", entry->key))
            return true;
    }
    return false;
}

// A custom operator does so if nobody takes its result.
static bool writes_to_arguments(const TensorCall *call)
{
    return call->word->role == TENSOR_COMPUTES && is_custom(call) && !call->word->is_in_place
           && node_is(node_parent(call->arguments->node), NODE_EXPRESSION);
}

// Those that its parameters name as outputs, else the blank ones; none if nothing tells.
static ValueVec written_arguments(Evaluator *ev, const TensorCall *call, ValueVec tensors)
{
    ValueVec written = {0};
    size_t position = 0;
    FOR_ROLE(parameter, call->definition, ROLE_PARAMETER) {
        Value *value = argument(call->arguments, position++, NULL);
        if (!value)
            value = map_get(&call->arguments->keywords, parameter->name);
        if (value && value->tensor
            && setting_lists(ev->settings, "output_parameters", parameter->name))
            VEC_PUSH(ev->arena, &written, value);
    }
    bool is_named = written.count > 0;
    FOR_EACH(value, tensors) {
        if (!is_named && (*value)->tensor->is_blank)
            VEC_PUSH(ev->arena, &written, *value);
    }
    return written;
}

static bool is_in_place(const TensorCall *call)
{
    const Value *asked = argument(call->arguments, BY_KEYWORD, "inplace");
    const Node *node = call->arguments->node;
    bool is_augmented = node_is(node, NODE_ASSIGN) && call->self && !call->self->is_scalar;
    return call->word->is_in_place || is_augmented || (asked && value_truth(asked) == TRUTH_YES);
}

static unsigned call_traits(Evaluator *ev, const TensorCall *call)
{
    return (has_scalar_operand(ev, call) ? INPUT_BROADCAST : 0)
           | (is_in_place(call) ? INPUT_IN_PLACE : 0)
           | (call->word->callee.is_direct ? INPUT_DIRECT : 0);
}

static bool rearranges(const TensorCall *call, const Value *result, ValueVec inputs)
{
    if (call->word->role == TENSOR_CONTIGUOUS)
        return !layout_is_contiguous(&inputs.items[0]->tensor->layout);
    return call->word->role == TENSOR_COMPUTES && (call->word->traits & TRAIT_MOVES_DATA)
           && !result->tensor->base;
}

static const Step *summed_step(const TensorCall *call, ValueVec inputs)
{
    bool sums =
        (call->word->traits & TRAIT_SUMS) && layout_count(&inputs.items[0]->tensor->layout) > 1;
    return sums ? lineage_latest(inputs.items[0]->lineage) : NULL;
}

void add_step(Evaluator *ev, const TensorCall *call, Value *result, ValueVec inputs)
{
    Place place = place_of(inputs);
    if (result->tensor->place == PLACE_DEVICE || place == PLACE_UNKNOWN)
        place = result->tensor->place;
    bool is_quantized = (call->word->traits & TRAIT_QUANTIZES)
                        && !(DTYPE_BIT(result->tensor->dtype) & DTYPES_EXACT);
    Step *step = NEW(ev->arena, Step);
    *step = (Step){
        .callee = call->word->callee,
        .place = running_place(ev, call, place),
        .dtype = is_quantized ? DTYPE_FLOAT8 : result->tensor->dtype,
        .selects = call->word->role == TENSOR_COMPUTES && (call->word->traits & TRAIT_MOVES_DATA),
        .is_bypassed = place == PLACE_DEVICE && running_place(ev, call, place) == PLACE_HOST,
        .is_dtype_guessed = result->tensor->is_dtype_guessed,
        .hides_precision =
            !result->tensor->dtype
            && (is_autocast(ev, call) || (call->word->traits & TRAIT_GIVES_QUANTIZED)),
        .is_own_layer = call->word->is_layer && call->word->callee.is_direct,
        .rearranges = rearranges(call, result, inputs),
        .summed = summed_step(call, inputs),
        .is_write_guessed =
            writes_to_arguments(call) && written_arguments(ev, call, inputs).count == 0,
        .moves_data =
            call->word->role != TENSOR_COMPUTES || (call->word->traits & TRAIT_MOVES_DATA),
        .is_differentiated =
            call->word->is_layer
            || (result->lineage && (result->lineage->leaves.count || result->lineage->is_opaque)),
        .order = ++ev->step_order,
    };
    if (!ev->modes.expects_error)
        step->inputs = record_call(ev->recorder, step, site_in_test(ev, call->arguments->node),
                                   inputs, call_traits(ev, call), &call->arguments->keywords);
    result->lineage = lineage_with_step(ev, result->lineage, step);
}

static const Tensor *loss_weights(const Evaluator *ev, const TensorCall *call, ValueVec tensors)
{
    if ((call->word->traits & TRAIT_SUMS) && call->self)
        return call->self->tensor->weights;
    if (tensors.count != 2
        || !str_eq(call->word->callee.name, vocabulary_infix(ev->vocabulary, S("*"), false)))
        return NULL;
    bool is_first_weighted = lineage_has_leaves(tensors.items[0]->lineage);
    if (is_first_weighted == lineage_has_leaves(tensors.items[1]->lineage))
        return NULL;
    return tensors.items[is_first_weighted ? 1 : 0]->tensor;
}

static Tensor describe_result(Evaluator *ev, const TensorCall *call, const Operands *operands)
{
    const Value *device = argument(call->arguments, BY_KEYWORD, "device");
    Tensor tensor = {
        .place = value_is_given(device) ? value_place(ev, device) : place_of(operands->tensors),
        .dtype = result_dtype(ev, call, operands),
        .is_dtype_guessed = is_custom(call),
        .is_dtype_chosen = value_is_given(argument(call->arguments, BY_KEYWORD, "dtype")),
        .content = operands->content,
        .layout = result_layout(call, operands->tensors),
        .weights = loss_weights(ev, call, operands->tensors),
    };
    if (operands->tensors.count == 0 && !operands->has_unknown && !value_is_given(device))
        tensor.place = ev->modes.default_place;
    FOR_EACH(value, operands->tensors) {
        tensor.is_dtype_chosen |= (*value)->tensor->is_dtype_chosen;
        tensor.is_dtype_guessed |= (*value)->tensor->is_dtype_guessed;
        tensor.is_origin_unknown |= (*value)->tensor->is_origin_unknown;
        // What comes of an empty input may well be empty.
        tensor.is_origin_unknown |=
            tensor.layout.has_unknown_rank && layout_count(&(*value)->tensor->layout) == 0;
    }
    if (call->word->traits & (TRAIT_GIVES_BOOL | TRAIT_GIVES_INDEX))
        tensor.is_dtype_guessed = false;
    return tensor;
}

// How many tensors of indices, counts or flags come with the values.
static size_t extra_results(Evaluator *ev, const TensorCall *call, const Operands *operands)
{
    size_t asked_for = 0;
    FOR_EACH(entry, call->arguments->keywords.entries)
        asked_for += value_truth(entry->value) == TRUTH_YES
                     && setting_lists(ev->settings, "asking_for_indices", entry->key);
    bool has_axis = value_is_given(argument(call->arguments, 1, "dim"));
    bool gives_pair = (call->word->traits & TRAIT_GIVES_PAIR) && operands->tensors.count == 1
                      && (has_axis || !(call->word->traits & TRAIT_REDUCES));
    return asked_for ? asked_for : gives_pair;
}

static Value *indices_beside(Evaluator *ev, const Value *values)
{
    Step *step = NEW(ev->arena, Step);
    const Step *latest = lineage_latest(values->lineage);
    *step = latest ? *latest : (Step){0};
    step->dtype = DTYPE_INT64;
    step->order = ++ev->step_order;
    Value *indices = tensor_new(ev, *values->tensor, lineage_with_step(ev, values->lineage, step));
    indices->tensor->dtype = DTYPE_INT64;
    return indices;
}

static Value *deliver(Evaluator *ev, const TensorCall *call, const Operands *operands,
                      Value *result)
{
    Value *out = argument(call->arguments, BY_KEYWORD, "out");
    size_t extras = extra_results(ev, call, operands);
    if (extras)
        result = value_pair(ev, result, indices_beside(ev, result));
    for (size_t i = 1; i < extras; i++)
        list_add(ev, result, indices_beside(ev, result->items.items[0]));
    for (size_t i = 0; out && i < out->items.count; i++) {
        const Value *part = i < result->items.count ? result->items.items[i] : result;
        if (out->items.items[i]->tensor && part->tensor)
            tensor_overwrite(ev, out->items.items[i], part);
    }
    if (!result->tensor)
        return result;
    if (out && out->tensor)
        return tensor_overwrite(ev, out, result);
    if (is_in_place(call) && operands->tensors.count)
        return tensor_overwrite(ev, operands->tensors.items[0], result);
    if (!writes_to_arguments(call))
        return result;
    ValueVec written = written_arguments(ev, call, operands->tensors);
    if (written.count == 0)
        written = operands->tensors;
    FOR_EACH(target, written)
        tensor_overwrite(ev, *target, result);
    return result;
}

Value *apply_operator(Evaluator *ev, const TensorCall *call)
{
    Operands operands = gather_operands(ev, call);
    bool is_placed = value_is_given(argument(call->arguments, BY_KEYWORD, "device"));
    bool is_operator = (call->word->traits & TRAIT_IN_ATEN) || is_placed || operands.lineage
                       || (operands.has_unknown && call->word->callee.is_direct);
    if (operands.tensors.count == 0 && !is_operator)
        return value_unknown(ev, call->arguments->node);
    if (ev->modes.has_no_gradient && !is_in_place(call)
        && !argument(call->arguments, BY_KEYWORD, "out") && !writes_to_arguments(call))
        operands.lineage = lineage_detached(ev, operands.lineage);
    Value *result = tensor_new(ev, describe_result(ev, call, &operands), operands.lineage);
    result->tensor->is_origin_unknown |= operands.tensors.count == 0 && operands.has_unknown;
    result->is_scalar = operands.tensors.count && operands.tensors.items[0]->is_scalar;
    result->claim = operator_claim(ev, call);
    // One that makes a tensor from nothing is tested in the dtype and shape of that.
    add_step(ev, call, result,
             operands.tensors.count ? operands.tensors : (ValueVec){&result, 1, 1});
    return deliver(ev, call, &operands, result);
}
