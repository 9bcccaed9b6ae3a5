// Follows half precision from a load to where it loses accuracy.
#include "engine/model/triton/machine.h"

enum {
    STEPS_IN_A_CHAIN = 2,
};

bool tm_is_unpromoted(const Machine *m, const Value *value)
{
    return value_is(value, VALUE_DATA) && value->load.node && dtype_is_half(tv_dtype(m, value));
}

Value *tm_loaded(Machine *m, const Value *tensor, Site load)
{
    Value *data = tv_typed_like(m, VALUE_DATA, tensor);
    data->load = load;
    data->sources = data->inputs;
    if (data->inputs & m->doubted)
        data->doubt = DOUBT_ORIGIN;
    return data;
}

// Constants and integers take the dtype of the floats that they meet. A float that is only known at
// run time does not: Triton makes it a float32 tensor.
static bool is_weak(const Machine *m, const Value *value)
{
    if (value->kind == VALUE_DATA)
        return dtype_is_exact(tv_dtype(m, value));
    return !value->is_runtime || !value->is_float
           || !setting_flag(m->session->words, "float_arguments_promote");
}

static Value *bare(Machine *m, const Value *value)
{
    Value *data = tv_typed(m, VALUE_DATA, DTYPE_UNKNOWN);
    if (value->kind == VALUE_DATA) {
        data = tv_typed_like(m, VALUE_DATA, value);
        data->load = value->load;
        data->steps = value->steps;
    }
    return data;
}

static const Value *deciding_operand(const Machine *m, const Value *a, const Value *b)
{
    if (is_weak(m, a) || is_weak(m, b))
        return is_weak(m, b) && (a->kind == VALUE_DATA || !is_weak(m, a)) ? a : b;
    if (a->kind != VALUE_DATA || b->kind != VALUE_DATA)
        return a->kind == VALUE_DATA ? b : a;
    if (!dtype_is_half(tv_dtype(m, a)) || !dtype_is_half(tv_dtype(m, b)))
        return dtype_is_half(tv_dtype(m, a)) ? b : a;
    return !a->load.node || (b->load.node && b->steps > a->steps) ? b : a;
}

Value *tm_common_type(Machine *m, const Value *a, const Value *b)
{
    const Value *decider = deciding_operand(m, a, b);
    const Value *other = decider == a ? b : a;
    Value *result = bare(m, decider);
    result->sources = a->sources | b->sources;
    if (dtype_is_half(result->dtype) && !is_weak(m, other)) {
        result->inputs |= other->inputs;
        result->doubt = other->doubt > result->doubt ? other->doubt : result->doubt;
    }
    return result;
}

// The variable that the statement of a load assigns, or else the load itself.
static const Node *holder_of(const Node *load)
{
    const Node *target = node_child(node_enclosing(load, NODE_ASSIGN), ROLE_TARGET);
    return node_is(target, NODE_NAME) ? target : load;
}

// The loaded operand as the author wrote it. A value that was computed from it is not the one to
// promote.
static const Node *operand_of(Machine *m, const Node *node, const Value *value)
{
    const Node *load = value->load.node;
    FOR_DESCENDANT(part, node) {
        const Value *held = node_is(part, NODE_NAME) && part->var ? tm_get(m, part->var) : NULL;
        if (part == load)
            return part;
        if (value_is(held, VALUE_DATA) && held->load.node == load)
            return held->steps ? holder_of(load) : part;
    }
    return load;
}

// A fault inside a helper from another file is the caller's: it passed half precision in.
static Site blamed_site(const Machine *m, const Node *node, Site load)
{
    const Frame *frame = m->frame;
    for (; frame->caller && frame->call && !str_eq(frame->function.path, load.path);
         frame = frame->caller)
        node = frame->call;
    return (Site){frame->function.path, node};
}

Value *tm_needs_precision(Machine *m, TritonFaultKind kind, const Node *node, Str operation,
                          const Value *value)
{
    Value *result = bare(m, value);
    result->load = (Site){0};
    result->sources = value->sources;
    if (!tm_is_unpromoted(m, value))
        return result;
    if (value->doubt)
        kind = value->doubt == DOUBT_ORIGIN ? FAULT_UNKNOWN_DTYPE : FAULT_PARTLY_PROMOTED;
    const Node *operand = operand_of(m, node, value);
    TritonFault fault = {
        .kind = kind,
        .site = blamed_site(m, node, value->load),
        .subject = operand->kind == NODE_PARAMETER ? operand->name : tm_excerpt(m, operand),
        .detail = operation,
        .source = value->load,
        .inputs = value->inputs,
    };
    tm_suspect(m, (Suspicion){fault, value->inputs});
    return result;
}

// `total += x` or `total = total + x`, in a loop.
static bool accumulates(const Node *node)
{
    if (!node_enclosing(node, NODE_FOR_EACH) && !node_enclosing(node, NODE_WHILE))
        return false;
    const Var *target = node_var(node_child(node->parent, ROLE_TARGET));
    return node->kind == NODE_ASSIGN || (target && target == node_var(node->first_child));
}

static bool is_index(const Value *value)
{
    return value->kind != VALUE_DATA && (value->indexing.lanes || value->indexing.axis);
}

Value *tm_data_arithmetic(Machine *m, const Node *node, Str op, const Value *left,
                          const Value *right)
{
    Value *result = tm_common_type(m, left, right);
    bool adds = str_is(op, "+") || str_is(op, "-");
    if (str_is(op, "/"))
        return tm_needs_precision(m, FAULT_HALF_DIVISION, node, op, result);
    if (str_is(op, "**"))
        return tm_needs_precision(m, FAULT_HALF_MATH, node, op, result);
    if (str_is(op, "%") || str_is(op, "@")
        || (str_is(op, "*") && (left->is_one_hot || right->is_one_hot)))
        return result;
    // Triton has the remaining operators, `//` too, for integers only.
    if ((!adds && !str_is(op, "*")) || (adds && (is_index(left) || is_index(right)))) {
        m->integers |= result->sources;
        return tv_typed(m, VALUE_DATA, DTYPE_INT64);
    }
    if (++result->steps < STEPS_IN_A_CHAIN)
        return result;
    return tm_needs_precision(m, accumulates(node) ? FAULT_HALF_SUM : FAULT_HALF_CHAIN, node, op,
                              result);
}
