// Copies of a tensor: in another place, dtype or memory order, or cut off from its gradient.
#include "engine/model/tests/evaluator/tensor.h"

typedef struct {
    Place place;
    Dtype dtype;
    bool names_place;
    bool names_dtype;
} Target;

// `torch.cuda.FloatTensor` names both.
static void read_place_of_type(Evaluator *ev, Target *target, const Value *type)
{
    Str module = str_without_suffix(type->text, name_last_part(type->text));
    Place place =
        vocabulary_place(ev->vocabulary, name_last_part(str_without_suffix(module, S("."))));
    if (place) {
        target->place = place;
        target->names_place = true;
    }
}

static void read_target(Evaluator *ev, Target *target, const Value *value)
{
    if (!value_is_given(value) || value->kind == VALUE_BOOL)
        return;
    if (value->tensor) {
        *target = (Target){value->tensor->place, value->tensor->dtype, true, true};
    } else if (value_to_dtype(ev, value)) {
        target->dtype = value_to_dtype(ev, value);
        target->names_dtype = true;
        read_place_of_type(ev, target, value);
    } else if (!value_is_unknown(value)) {
        target->place = value_place(ev, value);
        target->names_place = true;
    }
}

// An unknown that is spelt like a dtype is one; any other might be a device.
static void read_unknown_target(Target *target, const Value *value)
{
    Str spelling = value->site.node ? node_text(value->site.node) : value->text;
    if (value->is_dtype_like || str_contains(spelling, S("type")))
        *target = (Target){target->place, DTYPE_UNKNOWN, target->names_place, true};
    else
        *target = (Target){PLACE_UNKNOWN, target->dtype, true, target->names_dtype};
}

static Target conversion_target(Evaluator *ev, const TensorCall *call)
{
    const Tensor *source = call->self->tensor;
    const TensorWord *word = call->word;
    Target target = {source->place, source->dtype, false, false};
    if (word->place || word->role == TENSOR_TO_HOST || word->role == TENSOR_TO_NUMBER)
        return (Target){word->place ? word->place : PLACE_HOST, source->dtype, true, false};
    if (word->dtype)
        return (Target){source->place, word->dtype, false, true};
    for (size_t i = 1; i < call->arguments->positional.count; i++) {
        const Value *value = call->arguments->positional.items[i];
        read_target(ev, &target, value);
        if (value_is_unknown(value) && !value_to_dtype(ev, value))
            read_unknown_target(&target, value);
    }
    const Value *device = argument(call->arguments, BY_KEYWORD, "device");
    const Value *dtype = argument(call->arguments, BY_KEYWORD, "dtype");
    if (value_is_given(device))
        target = (Target){value_place(ev, device), target.dtype, true, target.names_dtype};
    if (value_is_given(dtype))
        target = (Target){target.place, value_to_dtype(ev, dtype), target.names_place, true};
    return target;
}

Layout requested_layout(Evaluator *ev, const TensorCall *call, Layout layout)
{
    const Value *format = argument(call->arguments, BY_KEYWORD, "memory_format");
    Str name = value_is(format, VALUE_EXTERNAL) ? name_last_part(format->text) : S("");
    if (setting_lists(ev->settings, "memory_formats.contiguous", name))
        return layout_contiguous(layout);
    if (setting_lists(ev->settings, "memory_formats.channels_last", name))
        return layout_channels_last(layout);
    return layout;
}

static Value *copy_tensor(Evaluator *ev, const TensorCall *call, Layout layout)
{
    Value *copy = tensor_new(ev, *call->self->tensor, call->self->lineage);
    copy->tensor->layout = requested_layout(ev, call, layout);
    copy->tensor->base = NULL;
    copy->claim = call->self->claim;
    return copy;
}

static Value *finish(Evaluator *ev, const TensorCall *call, Value *result)
{
    Value *self = call->self;
    add_step(ev, call, result, (ValueVec){&self, 1, 1});
    return result;
}

static Value *convert(Evaluator *ev, const TensorCall *call)
{
    const Tensor *source = call->self->tensor;
    Target target = conversion_target(ev, call);
    bool is_moved = target.place != source->place;
    bool is_copied = is_moved || target.dtype != source->dtype;
    Value *result =
        copy_tensor(ev, call, is_copied ? layout_copied(source->layout) : source->layout);
    if (!is_copied)
        result->tensor->base = source->base ? source->base : call->self;
    result->tensor->place = target.place;
    result->tensor->dtype = target.dtype;
    result->tensor->is_dtype_chosen |= target.names_dtype;
    result->tensor->is_dtype_guessed &= !target.names_dtype;
    result->tensor->is_array |= call->word->role == TENSOR_TO_HOST;
    if (!is_moved && !target.names_dtype)
        return result;
    TensorCall step = *call;
    if (is_moved || call->word->role != TENSOR_CONVERT_LIKE) {
        Str name = setting_text(ev->settings, is_moved ? "implied.move" : "implied.cast");
        step.word = vocabulary_tensor_word(ev->vocabulary, name);
    }
    return finish(ev, &step, result);
}

static Value *make_contiguous(Evaluator *ev, const TensorCall *call)
{
    const Tensor *source = call->self->tensor;
    Value *result = copy_tensor(ev, call, layout_contiguous(source->layout));
    if (layout_is_contiguous(&source->layout) && layout_is_contiguous(&result->tensor->layout))
        result->tensor->base = source->base ? source->base : call->self;
    return result;
}

static Value *to_number(Evaluator *ev, const TensorCall *call)
{
    Value *number = finish(ev, call, convert(ev, call));
    number->tensor->layout = (Layout){0};
    number->is_scalar = true;
    return number;
}

static Value *detach(Evaluator *ev, const TensorCall *call)
{
    Value *result = call->self;
    if (!call->word->is_in_place)
        result = view_with_layout(ev, call->self, call->self->tensor->layout);
    result->lineage = lineage_detached(ev, result->lineage);
    return result;
}

static Value *copy_into(Evaluator *ev, const TensorCall *call)
{
    Value *source = argument(call->arguments, 1, "src");
    if (!source)
        return copy_tensor(ev, call, layout_copied(call->self->tensor->layout));
    if (!source->tensor)
        source = tensor_from_unknown(ev, source);
    Value *result = tensor_new(ev, *call->self->tensor, source->lineage);
    result->tensor->content = source->tensor->content;
    add_step(ev, call, result, arguments_of(ev, NULL, call->self, source).positional);
    return tensor_overwrite(ev, call->self, result);
}

Value *convert_tensor(Evaluator *ev, const TensorCall *call)
{
    const Layout *layout = &call->self->tensor->layout;
    const Value *second = argument(call->arguments, 1, NULL);
    switch (call->word->role) {
    case TENSOR_CLONE:
        return finish(ev, call, copy_tensor(ev, call, layout_copied(*layout)));
    case TENSOR_CONTIGUOUS:
        return finish(ev, call, make_contiguous(ev, call));
    case TENSOR_DETACH:
        return detach(ev, call);
    case TENSOR_SAME:
        return call->self;
    case TENSOR_REQUIRE_GRADIENT:
        if (!second || value_truth(second) != TRUTH_NO)
            require_gradient(ev, call->self);
        return call->self;
    case TENSOR_HOOK:
        require_gradient(ev, call->self);
        call->self->tensor->hook = argument(call->arguments, 1, "hook");
        return value_unknown(ev, call->arguments->node);
    case TENSOR_BACKWARD:
        run_backward(ev, call->arguments->node, call->self,
                     argument(call->arguments, 1, "gradient"));
        return ev->none;
    case TENSOR_COPY_INTO:
        return copy_into(ev, call);
    case TENSOR_TO_NUMBER:
        return to_number(ev, call);
    default:
        return convert(ev, call);
    }
}
