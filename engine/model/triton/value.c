// Makes values, and joins those of two paths.
#include "engine/model/triton/machine.h"

enum {
    SET_BITS = 64,
    DEEPEST_JOIN = 3,
};

static Value *with_term(Machine *m, ValueKind kind, const Term *term)
{
    Value *value = NEW(m->arena, Value);
    value->kind = kind;
    value->term = term;
    value->may_be_none = kind == VALUE_UNKNOWN;
    return value;
}

Value *tv_new(Machine *m, ValueKind kind)
{
    return with_term(m, kind, term_symbol(m->arena, 0));
}

Value *tv_copy(Machine *m, const Value *value)
{
    Value *copy = NEW(m->arena, Value);
    *copy = *value;
    return copy;
}

Value *tv_number(Machine *m, const Term *term)
{
    return with_term(m, VALUE_NUMBER, term);
}

Value *tv_constant(Machine *m, double number)
{
    return tv_number(m, term_constant(m->arena, number));
}

Value *tv_text(Machine *m, Str text)
{
    Value *value = tv_new(m, VALUE_TEXT);
    value->name = text;
    return value;
}

Value *tv_truth(Machine *m, Truth truth)
{
    return truth == TRUTH_UNKNOWN ? tv_new(m, VALUE_NUMBER) : tv_constant(m, truth == TRUTH_TRUE);
}

Value *tv_typed(Machine *m, ValueKind kind, Dtype dtype)
{
    Value *value = tv_new(m, kind);
    value->dtype = dtype;
    return value;
}

Value *tv_typed_like(Machine *m, ValueKind kind, const Value *model)
{
    if (!value_has_dtype(model))
        model = tv_input(m, (Str){0}, DOUBT_ORIGIN);
    Value *value = tv_typed(m, kind, model->dtype);
    value->doubt = model->doubt;
    value->inputs = model->inputs;
    return value;
}

Value *tv_input(Machine *m, Str name, Doubt doubt)
{
    // The lowest root stands for sizes.
    Roots root = (Roots)1 << (1 + m->symbol_count++ % (SET_BITS - 1));
    Value *input = with_term(m, VALUE_TENSOR, term_symbol(m->arena, root));
    input->name = name;
    input->may_be_none = true;
    input->is_as_given = doubt == DOUBT_NONE;
    input->doubt = doubt;
    input->dtype = m->assumed;
    input->inputs = (Inputs)1 << (m->input_count++ % SET_BITS);
    return input;
}

Dtype tv_dtype(const Machine *m, const Value *value)
{
    return value->inputs & m->excluded ? DTYPE_UNKNOWN : value->dtype;
}

Truth tv_truth_of(const Value *value)
{
    if (value_is_constant(value))
        return value->term->number != 0 ? TRUTH_TRUE : TRUTH_FALSE;
    return value->kind == VALUE_NONE ? TRUTH_FALSE : TRUTH_UNKNOWN;
}

// The one that says more, or is nearer to a fault.
static bool outranks(const Machine *m, const Value *a, const Value *b)
{
    if (value_has_dtype(a) != value_has_dtype(b))
        return value_has_dtype(a);
    if (dtype_is_half(tv_dtype(m, a)) != dtype_is_half(tv_dtype(m, b)))
        return dtype_is_half(tv_dtype(m, a));
    if (!a->load.node != !b->load.node)
        return a->load.node != NULL;
    if (a->doubt != b->doubt)
        return a->doubt < b->doubt;
    return a->steps != b->steps ? a->steps > b->steps : b->kind == VALUE_UNKNOWN;
}

static const Value *join(Machine *m, const Value *a, const Value *b, unsigned depth);

static void join_items(Machine *m, Value *joined, const Value *other, unsigned depth)
{
    ValueVec items = joined->items;
    joined->items = (ValueVec){0};
    if (other->kind != joined->kind || other->items.count != items.count || depth > DEEPEST_JOIN) {
        joined->kind = VALUE_UNKNOWN;
        return;
    }
    for (size_t i = 0; i < items.count && tm_step(m); i++)
        VEC_PUSH(m->arena, &joined->items,
                 join(m, items.items[i], other->items.items[i], depth + 1));
}

static void add_alternatives(Machine *m, Value *function, const Value *other)
{
    for (; function && value_is(other, VALUE_FUNCTION) && tm_step(m); other = other->alternative) {
        const Value *known = function;
        while (known && known->function.node != other->function.node && tm_step(m))
            known = known->alternative;
        if (known)
            continue;
        Value *added = tv_copy(m, other);
        added->alternative = function->alternative;
        function->alternative = added;
    }
}

static void join_details(Machine *m, Value *joined, const Value *other)
{
    if (!term_equal(joined->term, other->term))
        joined->term = term_symbol(m->arena, joined->term->roots | other->term->roots);
    joined->may_be_none |= other->may_be_none;
    joined->is_float &= other->is_float;
    joined->is_one_hot &= other->is_one_hot;
    joined->is_as_given &= other->is_as_given;
    joined->sources |= other->sources;
    if (!term_equal(joined->indexing.stride, other->indexing.stride))
        joined->indexing.axis = 0;
    if (!other->indexing.overhang)
        joined->indexing.overhang = NULL;
    bool is_promoted = value_has_dtype(other) && !dtype_is_half(tv_dtype(m, other));
    if (is_promoted && !joined->doubt)
        joined->doubt = DOUBT_SOME_PATHS;
    // Wrappers pass any tensor in place of an optional one that is absent, and never read it.
    if (other->kind == VALUE_TENSOR && other->name.len && (other->inputs & m->excluded))
        joined->inputs = other->inputs;
    if (joined->kind == VALUE_TEXT && !str_eq(joined->name, other->name))
        joined->kind = VALUE_UNKNOWN;
    if (joined->kind == VALUE_FUNCTION)
        add_alternatives(m, joined, other);
    if (value_has_dtype(joined) && !dtype_is_half(joined->dtype) && joined->dtype != other->dtype
        && value_has_dtype(other))
        joined->dtype = DTYPE_UNKNOWN;
}

// A truth value that is constant on one path says nothing about sizes there.
static void join_knowledge(Value *joined, const Value *a, const Value *b)
{
    Truth first = tv_truth_of(a);
    Truth second = tv_truth_of(b);
    joined->filled_if_true = (first == TRUTH_FALSE ? ~(Roots)0 : a->filled_if_true)
                             & (second == TRUTH_FALSE ? ~(Roots)0 : b->filled_if_true);
    joined->filled_if_false = (first == TRUTH_TRUE ? ~(Roots)0 : a->filled_if_false)
                              & (second == TRUTH_TRUE ? ~(Roots)0 : b->filled_if_false);
}

static const Value *join(Machine *m, const Value *a, const Value *b, unsigned depth)
{
    if (!a || !b || a == b)
        return a ? a : b;
    if (a->kind == VALUE_NONE || b->kind == VALUE_NONE) {
        Value *optional = tv_copy(m, a->kind == VALUE_NONE ? b : a);
        optional->may_be_none = true;
        if (value_is_constant(optional))
            optional->term = term_symbol(m->arena, 0);
        return optional;
    }
    bool swaps = outranks(m, b, a);
    Value *joined = tv_copy(m, swaps ? b : a);
    const Value *other = swaps ? a : b;
    join_details(m, joined, other);
    join_knowledge(joined, a, b);
    if (joined->kind == VALUE_TUPLE || joined->kind == VALUE_DICT)
        join_items(m, joined, other, depth);
    return joined;
}

const Value *tv_join(Machine *m, const Value *a, const Value *b)
{
    return join(m, a, b, 0);
}

const Value *tv_any_item(Machine *m, const Value *sequence)
{
    if (sequence->kind == VALUE_TENSOR || sequence->kind == VALUE_DATA)
        return sequence;
    const Value *any = NULL;
    size_t stride = sequence->kind == VALUE_DICT ? 2 : 1;
    for (size_t i = stride - 1; i < sequence->items.count && tm_step(m); i += stride)
        any = tv_join(m, any, sequence->items.items[i]);
    if (any)
        return any;
    Roots roots = sequence->kind == VALUE_SHAPE ? ROOT_SIZE : sequence->term->roots;
    return with_term(m, sequence->kind == VALUE_SHAPE ? VALUE_NUMBER : VALUE_UNKNOWN,
                     term_symbol(m->arena, roots));
}
