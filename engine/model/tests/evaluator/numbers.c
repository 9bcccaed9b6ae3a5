// The built-in functions that work on numbers.
#include <math.h>

#include "engine/model/tests/evaluator/builtins.h"
#include "engine/model/tests/evaluator/tensor.h"

static Value *extreme(Evaluator *ev, const Arguments *arguments, bool wants_largest)
{
    ValueVec items = arguments->positional;
    if (items.count == 1)
        value_items(&items, ev, items.items[0]);
    Value *best = items.count ? items.items[0] : ev->none;
    FOR_EACH(item, items) {
        if ((*item)->tensor)
            return *item;
        if (!value_is_number(*item) || !spend(ev, 1))
            return value_is_scalar(*item) ? unknown_number(ev, arguments)
                                          : value_derived(ev, arguments->node, *item, NULL);
        if (((*item)->number > best->number) == wants_largest)
            best = *item;
    }
    return best;
}

Value *builtin_max(Evaluator *ev, const Arguments *arguments)
{
    return extreme(ev, arguments, true);
}

Value *builtin_min(Evaluator *ev, const Arguments *arguments)
{
    return extreme(ev, arguments, false);
}

Value *builtin_sum(Evaluator *ev, const Arguments *arguments)
{
    ValueVec items;
    value_items(&items, ev, first_of(ev, arguments));
    Value *total = items.count ? items.items[0] : value_integer(ev, 0);
    for (size_t i = 1; i < items.count && ev->steps_left; i++)
        total = apply_binary(ev, arguments->node, S("+"), total, items.items[i]);
    return total;
}

Value *builtin_abs(Evaluator *ev, const Arguments *arguments)
{
    Value *value = first_of(ev, arguments);
    if (value->tensor)
        return call_tensor_function(ev, S("abs"), arguments);
    if (!value_is_number(value))
        return unknown_result(ev, arguments);
    value = value_copy(ev, value);
    value->number = fabs(value->number);
    return value;
}

Value *builtin_pow(Evaluator *ev, const Arguments *arguments)
{
    if (arguments->positional.count != 2)
        return unknown_result(ev, arguments);
    Value **operands = arguments->positional.items;
    return apply_binary(ev, arguments->node, S("**"), operands[0], operands[1]);
}

Value *builtin_float(Evaluator *ev, const Arguments *arguments)
{
    Value *value = first_of(ev, arguments);
    double number = NAN;
    if (value->tensor)
        return call_method(ev, value, S("item"), &(Arguments){.node = arguments->node});
    if (value->kind == VALUE_STRING && !value->is_incomplete) {
        if (!str_to_double(&number, value->text) && str_contains(value->text, S("inf")))
            number = str_starts_with(value->text, S("-")) ? -INFINITY : INFINITY;
        return value_float(ev, number);
    }
    if (!value_is_number(value))
        return unknown_number(ev, arguments);
    Value *converted = value_float(ev, value->number);
    converted->site = value->site;
    return converted;
}

static Value *rounded(Evaluator *ev, const Arguments *arguments, double (*method)(double))
{
    Value *value = builtin_float(ev, arguments);
    if (!value_is_number(value))
        return value;
    double scale = pow(10, (double)value_integer_or(argument(arguments, 1, "ndigits"), 0));
    value->number = method(value->number * scale) / scale;
    value->is_float = scale != 1;
    return value;
}

Value *builtin_int(Evaluator *ev, const Arguments *arguments)
{
    return rounded(ev, arguments, trunc);
}

Value *builtin_round(Evaluator *ev, const Arguments *arguments)
{
    return rounded(ev, arguments, nearbyint);
}

Value *builtin_ceil(Evaluator *ev, const Arguments *arguments)
{
    return rounded(ev, arguments, ceil);
}

Value *builtin_floor(Evaluator *ev, const Arguments *arguments)
{
    return rounded(ev, arguments, floor);
}

Value *builtin_cdiv(Evaluator *ev, const Arguments *arguments)
{
    const Value *total = argument(arguments, 0, NULL);
    const Value *part = argument(arguments, 1, NULL);
    if (!value_is_number(total) || !value_is_number(part) || part->number == 0)
        return unknown_number(ev, arguments);
    return value_integer(ev, ceil(total->number / part->number));
}
