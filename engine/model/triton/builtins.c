// Functions that mean the same in a wrapper and in a kernel: Python's own, and those on sizes and
// dtypes.
#include <math.h>

#include "engine/model/triton/machine.h"

static const Value *first_argument(const Call *call)
{
    return tm_argument(call, 0, NULL);
}

static bool has_data(const Call *call)
{
    for (size_t i = 0; i < call->arguments.count; i++) {
        if (call->arguments.items[i].value->kind == VALUE_DATA)
            return true;
    }
    return false;
}

static const Value *number_at(Machine *m, const Call *call, const Term *term)
{
    Value *number = tv_number(m, term);
    number->node = call->node;
    return number;
}

static const Value *of_two(Machine *m, const Call *call, TermOp op)
{
    const Value *second = tm_argument(call, 1, NULL);
    if (!second || call->arguments.count > 2 || has_data(call))
        return NULL;
    return number_at(m, call, term_apply(m->arena, op, first_argument(call)->term, second->term));
}

static const Value *minimum(Machine *m, const Call *call)
{
    return of_two(m, call, TERM_MINIMUM);
}

static const Value *maximum(Machine *m, const Call *call)
{
    return of_two(m, call, TERM_MAXIMUM);
}

static const Value *ceiling_division(Machine *m, const Call *call)
{
    m->integers |= first_argument(call)->sources;
    return has_data(call) ? tv_typed(m, VALUE_DATA, DTYPE_INT64)
                          : of_two(m, call, TERM_CEILING_DIVIDE);
}

static const Value *power_of_two(Machine *m, const Call *call)
{
    return number_at(m, call,
                     term_apply(m->arena, TERM_POWER_OF_TWO, first_argument(call)->term, NULL));
}

static const Value *rounded(Machine *m, const Call *call, TermOp division)
{
    const Term *term = first_argument(call)->term;
    if (has_data(call))
        return NULL;
    if (term->op == TERM_DIVIDE)
        term = term_apply(m->arena, division, term->left, term->right);
    return number_at(m, call, term);
}

static const Value *round_down(Machine *m, const Call *call)
{
    return rounded(m, call, TERM_FLOOR_DIVIDE);
}

static const Value *round_up(Machine *m, const Call *call)
{
    return rounded(m, call, TERM_CEILING_DIVIDE);
}

static const Value *to_float(Machine *m, const Call *call)
{
    const Value *source = first_argument(call);
    Value *number =
        source->kind == VALUE_TEXT ? tv_constant(m, INFINITY) : tv_number(m, source->term);
    number->is_float = true;
    return has_data(call) ? NULL : number;
}

static const Value *identity(Machine *m, const Call *call)
{
    (void)m;
    return first_argument(call);
}

static const Value *length(Machine *m, const Call *call)
{
    const Value *value = first_argument(call);
    if (value->kind == VALUE_TENSOR)
        return tv_number(
            m, term_apply(m->arena, TERM_DIMENSION, value->term, term_constant(m->arena, 0)));
    return tv_new(m, VALUE_NUMBER);
}

// The body of a loop over `range(size)` runs only if the size is above zero.
static const Value *range(Machine *m, const Call *call)
{
    Value *counter = tv_new(m, VALUE_NUMBER);
    Value *sequence = tv_new(m, VALUE_UNKNOWN);
    for (size_t i = 0; i < call->arguments.count; i++) {
        m->integers |= call->arguments.items[i].value->sources;
        sequence->filled_if_true |= call->arguments.items[i].value->term->roots;
    }
    VEC_PUSH(m->arena, &sequence->items, counter);
    return sequence;
}

static const Value *quantify(Machine *m, const Call *call, bool is_all)
{
    const Value *sequence = first_argument(call);
    const Value *outcome = sequence->items.count ? NULL : tm_condition(m, tv_any_item(m, sequence));
    for (size_t i = 0; i < sequence->items.count && tm_step(m); i++) {
        const Value *item = sequence->items.items[i];
        outcome = outcome ? tm_logical(m, is_all, outcome, item) : item;
    }
    return outcome;
}

static const Value *all(Machine *m, const Call *call)
{
    return quantify(m, call, true);
}

static const Value *any(Machine *m, const Call *call)
{
    return quantify(m, call, false);
}

static const Value *map(Machine *m, const Call *call)
{
    const Value *function = first_argument(call);
    const Value *sequence = tm_argument(call, 1, NULL);
    if (!value_is(sequence, VALUE_TUPLE))
        return NULL;
    Value *results = tv_new(m, VALUE_TUPLE);
    for (size_t i = 0; i < sequence->items.count && tm_step(m); i++) {
        Call each = tm_call_with(m, call->node, (ValueVec){&sequence->items.items[i], 1});
        each.name = function->name;
        VEC_PUSH(m->arena, &results->items,
                 function->kind == VALUE_FUNCTION ? tm_invoke(m, function->function, &each)
                                                  : tm_torch_call(m, &each));
    }
    return results;
}

static const Value *divmod(Machine *m, const Call *call)
{
    const Value *divisor = tm_argument(call, 1, NULL);
    if (!divisor)
        return NULL;
    // `divmod(n, block)[0]` does not mind the remainder.
    bool is_quotient_taken = call->node->role == ROLE_OBJECT;
    Value *pair = tv_new(m, VALUE_TUPLE);
    VEC_PUSH(m->arena, &pair->items,
             tm_arithmetic(m, call->node, S("//"), first_argument(call), divisor));
    VEC_PUSH(m->arena, &pair->items,
             is_quotient_taken
                 ? tv_new(m, VALUE_NUMBER)
                 : tm_arithmetic(m, call->node, S("%"), first_argument(call), divisor));
    return pair;
}

static const Value *dict(Machine *m, const Call *call)
{
    Value *made = tv_new(m, call->is_incomplete ? VALUE_UNKNOWN : VALUE_DICT);
    for (size_t i = 0; i < call->arguments.count; i++) {
        VEC_PUSH(m->arena, &made->items, tv_text(m, call->arguments.items[i].keyword));
        VEC_PUSH(m->arena, &made->items, call->arguments.items[i].value);
    }
    return made;
}

static const Value *dict_get(Machine *m, const Call *call)
{
    const Value *key = tm_argument(call, 1, NULL);
    const Value *fallback = tm_argument(call, 2, NULL);
    const Value *dict = call->receiver;
    if (!key)
        return NULL;
    bool is_absent = true;
    for (size_t i = 0; i < dict->items.count && tm_step(m); i += 2)
        is_absent &= tm_equal(m, dict->items.items[i], key) == TRUTH_FALSE;
    return is_absent ? fallback : tm_item(m, dict, key);
}

// `is_floating_point`, `is_fp16`, `primitive_bitwidth` and their kin; NULL for other names.
const Value *tm_dtype_property(Machine *m, const Value *object, Str name)
{
    const Rules *rules = m->session->codebase->rules;
    const Yaml *test = yaml_get(setting(m->session->words, "dtype_tests"), name);
    const Yaml *width = yaml_get(setting(m->session->words, "half_widths"), name);
    if (!value_has_dtype(object) || (!test && !width))
        return NULL;
    m->tests_dtype = true;
    Dtype dtype = tv_dtype(m, object);
    Value *answer = tv_new(m, VALUE_NUMBER);
    if (test && dtype != DTYPE_UNKNOWN)
        answer = tv_constant(
            m, (dtypes_from_texts(rules, setting_texts(test, "")) & DTYPE_BIT(dtype)) != 0);
    else if (width && dtype_is_half(dtype))
        answer = tv_constant(m, setting_number(width, ""));
    answer->inputs = object->inputs;
    return answer;
}

const Value *tm_python_builtin(Machine *m, const Call *call)
{
    static const Builtin PYTHON[] = {
        {"min", minimum},      {"max", maximum},    {"int", round_down}, {"floor", round_down},
        {"round", round_down}, {"ceil", round_up},  {"float", to_float}, {"len", length},
        {"list", identity},    {"tuple", identity}, {"set", identity},   {"frozenset", identity},
        {"bool", identity},    {"all", all},        {"any", any},        {"map", map},
        {"divmod", divmod},
    };
    static const Builtin LISTED[] = {
        {"ceiling_divisions", ceiling_division},
        {"powers_of_two", power_of_two},
        {"ranges", range},
        {"hints", identity},
    };
    const Value *first = first_argument(call);
    if (!first)
        return str_is(call->name, "dict") ? dict(m, call) : NULL;
    if (value_is(call->receiver, VALUE_DICT) && str_is(call->name, "get"))
        return dict_get(m, call);
    const Value *result = tm_dtype_property(m, first, call->name);
    if (result || call->receiver)
        return result;
    Str qualified = node_dotted_name(m->arena, call->node->first_child);
    bool is_pythons = str_eq(qualified, call->name) || str_starts_with(qualified, S("math."))
                      || str_starts_with(qualified, S("builtins."));
    for (size_t i = 0; is_pythons && i < COUNT_OF(PYTHON); i++) {
        if (str_is(call->name, PYTHON[i].name))
            return PYTHON[i].run(m, call);
    }
    return tm_run_listed(m, call, LISTED, COUNT_OF(LISTED));
}
