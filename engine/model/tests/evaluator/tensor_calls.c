// Calls of PyTorch's and NumPy's functions, by their qualified names.
#include "engine/model/tests/evaluator/library.h"
#include "engine/model/tests/evaluator/tensor.h"

// `torch.ops.aten.add.Tensor` is `add`.
static Str operator_name(Evaluator *ev, Str qualified)
{
    StrVec roots = setting_texts(ev->settings, "overload_roots");
    FOR_EACH(root, roots) {
        Str name;
        if (str_starts_with(qualified, *root)
            && str_cut(NULL, &name, str_skip(qualified, root->len + 1), S("."))) {
            str_cut(&name, NULL, name, S("."));
            return name;
        }
    }
    return name_last_part(qualified);
}

Value *tensor_function(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    if (is_decoration(arguments) && arguments->node && arguments->node->role == ROLE_DECORATOR)
        return arguments->positional.items[0];
    Str name = operator_name(ev, callee->text);
    Value *left = argument(arguments, 0, NULL);
    Value *right = argument(arguments, 1, NULL);
    if (value_is_scalar(left) && value_is_scalar(right) && str_is(callee->text, "operator.mul"))
        return apply_binary(ev, arguments->node, S("*"), left, right);
    const TensorWord *word = vocabulary_tensor_word(ev->vocabulary, name);
    ValueVec given = flatten_arguments(ev, arguments);
    FOR_EACH(value, given) {
        bool is_callable = (*value)->kind == VALUE_FUNCTION || (*value)->kind == VALUE_PARTIAL
                           || (*value)->kind == VALUE_LAYER
                           || ((*value)->kind == VALUE_EXTERNAL && !word->traits);
        if (is_callable && !(word->traits & TRAIT_IN_ATEN))
            return call_unknown(ev, callee, arguments);
    }
    Value *result = call_tensor_function(ev, name, arguments);
    if (result->kind != VALUE_UNKNOWN || result->claim || result->is_from_data)
        return result;
    note_devices_among(ev, arguments);
    return remember_call(ev, callee, arguments);
}

// NumPy gives a plain number for `log(2)`, and for `randint(1, 9)` with no size.
static bool gives_number(Evaluator *ev, Str name, const Arguments *arguments)
{
    TensorRole role = vocabulary_tensor_word(ev->vocabulary, name)->role;
    size_t count = arguments->positional.count;
    FOR_EACH(value, arguments->positional) {
        if (!value_is_scalar(*value))
            return false;
    }
    if (argument(arguments, BY_KEYWORD, "size") || argument(arguments, BY_KEYWORD, "shape"))
        return false;
    bool is_elementwise = vocabulary_tensor_word(ev->vocabulary, name)->traits & TRAIT_ELEMENTWISE;
    return (is_elementwise && count > 0) || (role == TENSOR_FROM_LAST_SIZES && count <= 2)
           || (role == TENSOR_FROM_SIZES && count == 0);
}

Value *host_function(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    if (gives_number(ev, name_last_part(callee->text), arguments))
        return value_some_number(ev, arguments->node);
    Modes modes = ev->modes;
    ev->modes.default_place = PLACE_HOST;
    ev->modes.default_dtype = DTYPE_FLOAT64;
    Value *result = call_tensor_function(ev, name_last_part(callee->text), arguments);
    ev->modes = modes;
    if (result->tensor) {
        result->tensor->place = PLACE_HOST;
        result->tensor->is_array = true;
    }
    return result;
}
