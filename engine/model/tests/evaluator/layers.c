// Things that are called like operators: library modules, and the product's functions and classes.
#include "engine/model/tests/evaluator/library.h"
#include "engine/model/tests/evaluator/tensor.h"

// A helper that ships with the product, and compares, is followed like any other test code.
static bool is_test_helper(Evaluator *ev, const Node *definition)
{
    Str text = node_text(definition);
    StrVec signs = setting_texts(ev->settings, "signs_of_helpers");
    FOR_EACH(sign, signs) {
        if (str_contains(text, *sign))
            return true;
    }
    return false;
}

static void *new_definition_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

bool is_code_under_test(Evaluator *ev, Site definition)
{
    if (path_code_kind(ev->codebase->rules, definition.path) == CODE_TEST)
        return false;
    Map *cache = codebase_model(ev->codebase, new_definition_cache);
    bool *is_product = map_get_pointer(cache, definition.node);
    if (!is_product) {
        is_product = NEW(ev->codebase->arena, bool);
        *is_product = !is_test_helper(ev, definition.node);
        map_put_pointer(ev->codebase->arena, cache, definition.node, is_product);
    }
    return *is_product;
}

Value *layer_new(Evaluator *ev, Str name, const Arguments *arguments)
{
    Value *layer = value_text(ev, VALUE_LAYER, name);
    Tensor parameter = {
        .place = ev->modes.default_place,
        .dtype = ev->modes.default_dtype,
        .layout = layout_unknown(),
    };
    const Value *device = argument(arguments, BY_KEYWORD, "device");
    const Value *dtype = argument(arguments, BY_KEYWORD, "dtype");
    if (value_is_given(device))
        parameter.place = value_place(ev, device);
    parameter.is_dtype_chosen = value_is_given(dtype);
    if (value_is_given(dtype))
        parameter.dtype = value_to_dtype(ev, dtype);
    layer->inner = tensor_new(ev, parameter, NULL);
    Arguments *options = NEW(ev->arena, Arguments);
    *options = arguments_after(ev, NULL, arguments);
    layer->arguments = options;
    return layer;
}

Value *layer_parameter(Evaluator *ev, Value *layer)
{
    Value *parameter = tensor_new(ev, *layer->inner->tensor, NULL);
    require_gradient(ev, parameter);
    return parameter;
}

static Value *apply_named(Evaluator *ev, const Value *callee, const Arguments *arguments)
{
    TensorWord word = *vocabulary_tensor_word(ev->vocabulary, callee->text);
    Value *first = argument(arguments, 0, "input");
    if (callee->kind == VALUE_LAYER) {
        const TensorWord *general = vocabulary_tensor_word(ev->vocabulary, word.callee.key);
        word = *chosen_operator(ev, general, callee->arguments, first);
    }
    word.callee.is_direct = callee->is_product;
    word.is_layer = callee->kind == VALUE_LAYER;
    word.role = TENSOR_COMPUTES;
    // A layer that is given indices computes in the dtype of its weights.
    Arguments all = *arguments;
    if (word.is_layer && first && first->tensor
        && (DTYPE_BIT(first->tensor->dtype) & DTYPES_EXACT)) {
        all = arguments_after(ev, NULL, arguments);
        VEC_PUSH(ev->arena, &all.positional, callee->inner);
    }
    const Node *definition = callee->kind == VALUE_FUNCTION ? callee->site.node : NULL;
    return apply_operator(
        ev, &(TensorCall){&word, &all, first && first->tensor ? first : NULL, definition});
}

Value *call_product(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    // `Function.apply(x)` runs an operator, where `Module(8)` makes something that will.
    const Node *spelling = node_child(arguments->node, ROLE_CALLEE);
    bool is_applied = node_is(spelling, NODE_MEMBER)
                      && setting_lists(ev->settings, "applying_methods", spelling->name);
    if (callee->kind != VALUE_CLASS || is_applied)
        return apply_named(ev, callee, arguments);
    Value *layer = layer_new(ev, callee->text, arguments);
    layer->is_product = true;
    return layer;
}

Value *call_layer(Evaluator *ev, Value *layer, const Arguments *arguments)
{
    if (layer->text.len)
        return apply_named(ev, layer, arguments);
    Value *result = argument(arguments, 0, NULL);
    FOR_EACH(stage, layer->items) {
        Arguments input = arguments_of(ev, arguments->node, result, NULL);
        result = call_value(ev, *stage, &input);
    }
    return result ? result : ev->none;
}

// `to`, `half` and their kin change a module and all that it holds.
static Value *convert_module(Evaluator *ev, Value *module, Str name, const Arguments *arguments)
{
    if (!enter(ev, NULL))
        return module;
    if (module->tensor) {
        Modes modes = ev->modes;
        ev->modes.expects_error = true; // so that moving a parameter is not recorded as a test
        Value *converted = call_method(ev, module, name, arguments);
        ev->modes = modes;
        module = converted->tensor ? converted : module;
    } else if (module->kind == VALUE_OBJECT) {
        FOR_EACH(entry, module->scope->names.entries)
            entry->value = convert_module(ev, entry->value, name, arguments);
    } else if (module->kind == VALUE_LAYER) {
        module->inner = convert_module(ev, module->inner, name, arguments);
    }
    leave(ev);
    return module;
}

Value *same_object(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    Str name = name_last_part(callee->text);
    if (!callee->inner)
        return value_unknown(ev, arguments->node);
    bool converts = vocabulary_tensor_word(ev->vocabulary, name)->role == TENSOR_CONVERT;
    return converts ? convert_module(ev, callee->inner, name, arguments) : callee->inner;
}

Value *register_member(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    const Value *name = argument(arguments, 0, "name");
    Value *member = argument(arguments, 1, NULL);
    if (value_is(callee->inner, VALUE_OBJECT) && value_is(name, VALUE_STRING) && member)
        scope_put(ev, callee->inner->scope, name->text, member);
    return ev->none;
}

// `Function.apply(x)` calls `forward`, with a context first if it takes one.
Value *apply_forward(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    Value *forward = class_member(ev, callee->inner, setting_text(ev->settings, "forward"));
    if (!value_is(forward, VALUE_FUNCTION))
        return call_unknown(ev, callee, arguments);
    bool takes_context = !class_member(ev, callee->inner, S("setup_context"));
    Arguments all = arguments_after(ev, takes_context ? object_new(ev, NULL) : NULL, arguments);
    return call_value(ev, forward, &all);
}

// One stands for all.
static Value *list_parameters(Evaluator *ev, Value *layer, Str method)
{
    Value *item = layer_parameter(ev, layer);
    if (str_starts_with(method, S("named_")))
        item = value_pair(ev, value_unknown(ev, NULL), item);
    Value *list = value_new(ev, VALUE_LIST);
    list->is_incomplete = true;
    list_add(ev, list, item);
    return list;
}

Value *call_layer_method(Evaluator *ev, Value *layer, Str name, const Arguments *arguments)
{
    if (setting_lists(ev->settings, "applying_methods", name))
        return call_layer(ev, layer, arguments);
    if (vocabulary_tensor_word(ev->vocabulary, name)->role == TENSOR_CONVERT)
        return convert_module(ev, layer, name, arguments);
    if (vocabulary_role(ev->vocabulary, str_concat(ev->arena, S("self."), name))
        == LIBRARY_SAME_OBJECT)
        return layer;
    if (setting_lists(ev->settings, "parameter_lists", name))
        return list_parameters(ev, layer, name);
    return layer->is_product ? call_layer(ev, layer, arguments) : layer_parameter(ev, layer);
}
