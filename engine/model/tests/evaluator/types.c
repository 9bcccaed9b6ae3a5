// What a test can ask about a value: its type, and whether it has an attribute.
#include "engine/model/tests/evaluator/tensor.h"

bool value_is_callable(Evaluator *ev, const Value *value)
{
    LibraryRole role = value->kind == VALUE_EXTERNAL ? value_role(ev, value) : LIBRARY_OTHER;
    return value->kind == VALUE_FUNCTION || value->kind == VALUE_PARTIAL
           || value->kind == VALUE_METHOD || value->kind == VALUE_LAYER
           || value->kind == VALUE_CLASS || role == LIBRARY_TENSOR_FUNCTION
           || role == LIBRARY_LAYER;
}

static const char *type_name(const Value *value)
{
    switch (value->kind) {
    case VALUE_NONE:
        return "NoneType";
    case VALUE_BOOL:
        return "bool";
    case VALUE_NUMBER:
        return value->is_float ? "float" : "int";
    case VALUE_STRING:
        return "str";
    case VALUE_LIST:
        return value->is_tuple ? "tuple" : "list";
    case VALUE_DICT:
        return "dict";
    case VALUE_TENSOR:
        return value->tensor->is_array ? "ndarray" : "Tensor";
    case VALUE_DTYPE:
        return "dtype";
    case VALUE_DEVICE:
        return "device";
    case VALUE_LAYER:
        return "Module";
    case VALUE_FUNCTION:
        return "FunctionType";
    default:
        return NULL;
    }
}

static bool is_of_named_type(Evaluator *ev, const Value *value, Str type)
{
    if (str_is(type, "Callable"))
        return value_is_callable(ev, value);
    if (type_name(value) && str_is(type, type_name(value)))
        return true;
    switch (value->kind) {
    case VALUE_BOOL:
        return str_is(type, "int");
    case VALUE_NUMBER:
        return str_is(type, "Number");
    case VALUE_LIST:
        return str_is(type, "Sequence") || str_is(type, "Iterable")
               || str_is(type, value->is_tuple ? "Tuple" : "List");
    case VALUE_DICT:
        return str_is(type, "Mapping") || str_is(type, "Dict");
    case VALUE_LAYER:
        return str_eq(type, value->text);
    case VALUE_FUNCTION:
        return str_is(type, "LambdaType");
    default:
        return false;
    }
}

static bool derives_from(Evaluator *ev, const Value *class, const Value *type)
{
    if (!class || !enter(ev, NULL))
        return false;
    bool derives = class->kind == type->kind && str_eq(class->text, type->text);
    for (size_t i = 0; class->kind == VALUE_CLASS && i < class->keys.count && !derives; i++)
        derives = derives_from(ev, class->keys.items[i], type);
    leave(ev);
    return derives;
}

static Truth is_of_type(Evaluator *ev, const Value *value, const Value *type)
{
    Str name = name_last_part(type->text);
    if (value->is_scalar && !str_is(name, "int") && !str_is(name, "float")
        && !str_is(name, "Number"))
        return TRUTH_NO;
    if (value->kind == VALUE_UNKNOWN || type->kind == VALUE_UNKNOWN)
        return TRUTH_UNKNOWN;
    if (value->kind == VALUE_OBJECT)
        return derives_from(ev, value->inner, type);
    return is_of_named_type(ev, value, name);
}

Truth value_is_instance(Evaluator *ev, const Value *value, Value *types)
{
    ValueVec options = types->kind == VALUE_LIST ? types->items : (ValueVec){&types, 1, 1};
    Truth truth = TRUTH_NO;
    for (size_t i = 0; i < options.count && truth == TRUTH_NO; i++)
        truth = is_of_type(ev, value, options.items[i]);
    return truth;
}

Truth value_is_class(Evaluator *ev, const Value *value)
{
    LibraryRole role = value_role(ev, value);
    if (value->kind == VALUE_EXTERNAL && (role == LIBRARY_LAYER || role == LIBRARY_TENSOR_FUNCTION))
        return role == LIBRARY_LAYER;
    return value_is_unknown(value) ? TRUTH_UNKNOWN : (Truth)(value->kind == VALUE_CLASS);
}

Value *value_type(Evaluator *ev, const Value *value)
{
    if (value->kind == VALUE_OBJECT)
        return value->inner;
    return type_name(value) ? value_text(ev, VALUE_EXTERNAL, str_from(type_name(value))) : NULL;
}

Truth value_has_attribute(Evaluator *ev, Value *value, Str name)
{
    if (str_is(name, "__name__") && value_is_callable(ev, value))
        return value->kind != VALUE_LAYER;
    if (value->kind == VALUE_OBJECT || value->kind == VALUE_CLASS)
        return find_member(ev, NULL, value, name) ? TRUTH_YES : TRUTH_UNKNOWN;
    const TensorWord *word = vocabulary_tensor_word(ev->vocabulary, name);
    if (!word->role && !word->traits)
        return TRUTH_UNKNOWN;
    bool is_plain = value_is_number(value) || value->kind == VALUE_NONE
                    || value->kind == VALUE_STRING || value->kind == VALUE_LIST;
    if (is_plain || value->tensor)
        return !is_plain;
    return TRUTH_UNKNOWN;
}
