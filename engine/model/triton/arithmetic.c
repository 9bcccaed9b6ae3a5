// Arithmetic on sizes, indices, addresses and a wrapper's tensors.
#include <math.h>

#include "engine/model/triton/machine.h"

enum {
    WIDEST_SHIFT = 62,
};

static const Term *shifted(Machine *m, TermOp op, const Term *left, const Term *right)
{
    if (right->op != TERM_CONSTANT || right->number < 0 || right->number > WIDEST_SHIFT)
        return term_symbol(m->arena, left->roots | right->roots);
    return term_apply(m->arena, op, left, term_constant(m->arena, exp2(right->number)));
}

static const Term *combine_terms(Machine *m, Str op, const Term *left, const Term *right)
{
    static const struct {
        const char *text;
        TermOp op;
    } OPERATORS[] = {{"+", TERM_ADD},    {"-", TERM_SUBTRACT},      {"*", TERM_MULTIPLY},
                     {"/", TERM_DIVIDE}, {"//", TERM_FLOOR_DIVIDE}, {"%", TERM_REMAINDER}};
    for (size_t i = 0; i < COUNT_OF(OPERATORS); i++) {
        if (str_is(op, OPERATORS[i].text))
            return term_apply(m->arena, OPERATORS[i].op, left, right);
    }
    if (str_is(op, "<<") || str_is(op, ">>"))
        return shifted(m, str_is(op, "<<") ? TERM_MULTIPLY : TERM_FLOOR_DIVIDE, left, right);
    if (str_is(op, "**") && left->op == TERM_CONSTANT && right->op == TERM_CONSTANT)
        return term_constant(m->arena, pow(left->number, right->number));
    return term_symbol(m->arena, left->roots | right->roots);
}

// One size of a tensor, or a product or quotient of such: a range of that length covers a whole
// row.
static bool is_row_length(const Term *term)
{
    if (term->op == TERM_MULTIPLY)
        return is_row_length(term->left) && is_row_length(term->right);
    if (term->op == TERM_FLOOR_DIVIDE)
        return is_row_length(term->left) && (term->right->roots & ROOT_SIZE);
    return term->op == TERM_DIMENSION || term->op == TERM_NUMEL;
}

static Indexing add_indexing(Machine *m, Indexing a, Indexing b)
{
    // Of two program ids, the one that steps by the range matters.
    const Term *lanes = b.lanes ? b.lanes : a.lanes;
    Indexing sum = b.axis && !(a.axis && term_equal(a.stride, lanes)) ? b : a;
    sum.lanes = lanes;
    sum.overhang = a.overhang ? a.overhang : b.overhang;
    if (sum.axis && lanes && term_equal(sum.stride, lanes) && !is_row_length(lanes)
        && !term_is_number(lanes, 1)) {
        Tile *tile = &m->launch->tiles[sum.axis - 1];
        tile->has_other_strides |= tile->block && !term_equal(tile->block, lanes);
        tile->block = lanes;
        sum.overhang = lanes;
    } else if (sum.axis && lanes && !term_equal(sum.stride, lanes)
               && term_is_multiple_of(sum.stride, lanes)) {
        m->launch->tiles[sum.axis - 1].has_other_strides = true;
    }
    return sum;
}

static Indexing combine_indexing(Machine *m, Str op, const Value *left, const Value *right)
{
    if (str_is(op, "+") || str_is(op, "-"))
        return add_indexing(m, left->indexing, right->indexing);
    if (str_is(op, "%") || str_is(op, "&"))
        return (Indexing){0};
    Indexing scaled = {.overhang = left->indexing.overhang ? left->indexing.overhang
                                                           : right->indexing.overhang};
    const Value *id = left->indexing.axis ? left : right;
    if (str_is(op, "*") && id->indexing.axis && !id->indexing.lanes) {
        scaled.axis = id->indexing.axis;
        scaled.stride = term_apply(m->arena, TERM_MULTIPLY, id->indexing.stride,
                                   (id == left ? right : left)->term);
    }
    return scaled;
}

// An input that is added to may be a scalar, so a tensor that is certain to be one goes first.
static const Value *pointer_of(Str op, const Value *left, const Value *right)
{
    if (str_is(op, "-"))
        return left->pointer;
    if (!str_is(op, "+"))
        return NULL;
    bool prefers_right = !left->pointer
                         || (value_is(right->pointer, VALUE_TENSOR) && !right->pointer->may_be_none
                             && left->pointer->may_be_none);
    return prefers_right ? right->pointer : left->pointer;
}

static bool has_subtraction(const Node *expression)
{
    FOR_DESCENDANT(part, expression) {
        if (node_is_named(part, NODE_BINARY, "-"))
            return true;
    }
    return false;
}

void tm_check_divisor(Machine *m, const Node *node, const Value *dividend, const Argument *divisor)
{
    Roots counts = ROOT_SIZE | (m->launch ? m->launch->grid_roots : 0);
    const Term *term = divisor->value->term;
    if (!term_vanishes_for_one_element(term, counts) || (term->roots & m->tested_for_one))
        return;
    // After `batch = offsets.numel() - 1`, the difference is itself a count: it is used as one in a
    // product, or to divide another size.
    bool divides_size =
        !m->launch && dividend->kind == VALUE_NUMBER && (dividend->term->roots & ROOT_SIZE);
    if (!has_subtraction(divisor->node) && (term->op == TERM_MULTIPLY || divides_size))
        return;
    tm_suspect(m,
               (Suspicion){{FAULT_ZERO_DIVISOR, tm_here(m, node), tm_excerpt(m, divisor->node)}});
}

static Value *tensor_arithmetic(Machine *m, const Value *left, const Value *right)
{
    if (left->kind != VALUE_TENSOR || right->kind != VALUE_TENSOR)
        return tv_typed_like(m, VALUE_TENSOR, left->kind == VALUE_TENSOR ? left : right);
    Dtype first = tv_dtype(m, left);
    bool right_decides = dtype_is_exact(first)
                         || (dtype_is_half(first) && !dtype_is_half(tv_dtype(m, right))
                             && !dtype_is_exact(tv_dtype(m, right)));
    return tv_typed_like(m, VALUE_TENSOR, right_decides ? right : left);
}

static const Value *concatenation(Machine *m, const Value *left, const Value *right)
{
    Value *whole = tv_new(m, left->kind == right->kind ? left->kind : VALUE_UNKNOWN);
    whole->term = term_symbol(m->arena, left->term->roots | right->term->roots);
    for (size_t i = 0; i < left->items.count && tm_step(m); i++)
        VEC_PUSH(m->arena, &whole->items, left->items.items[i]);
    for (size_t i = 0; i < right->items.count && tm_step(m); i++)
        VEC_PUSH(m->arena, &whole->items, right->items.items[i]);
    return whole;
}

// `1 - pair`, where `pair` is the range of two lanes.
static bool is_complement(Str op, const Value *left, const Value *right)
{
    return str_is(op, "-") && term_is_number(left->term, 1)
           && term_is_number(right->indexing.lanes, 2);
}

// A size or something computed from the inputs, as opposed to an address or a kernel's index.
static bool is_count(const Machine *m, const Value *value)
{
    if (!m->launch)
        return value->term->roots != 0;
    Indexing indexing = value->indexing;
    return (value->term->roots & ROOT_SIZE) && !indexing.lanes && !indexing.axis
           && !indexing.overhang;
}

static Value *result_of(Machine *m, const Node *node, Str op, const Value *left, const Value *right)
{
    if (left->kind == VALUE_DATA || right->kind == VALUE_DATA)
        return tm_data_arithmetic(m, node, op, left, right);
    if (!m->launch && (left->kind == VALUE_TENSOR || right->kind == VALUE_TENSOR))
        return tensor_arithmetic(m, left, right);
    return tv_new(m, VALUE_NUMBER);
}

const Value *tm_arithmetic(Machine *m, const Node *node, Str op, const Value *left,
                           const Value *right)
{
    if (left->kind == VALUE_TUPLE || right->kind == VALUE_TUPLE)
        return concatenation(m, left, right);
    // Kernels write `&` and `|` for `and` and `or`.
    bool tests_dtype = (left->kind == VALUE_NUMBER && left->inputs)
                       || (right->kind == VALUE_NUMBER && right->inputs);
    if (tests_dtype && (str_is(op, "&") || str_is(op, "|")))
        return tm_logical(m, str_is(op, "&"), left, right);
    // In a kernel, `//` splits an index, and with an empty extent there is none to split.
    if (str_is(op, "/") || (str_is(op, "//") && (!m->launch || left->kind == VALUE_DATA))) {
        const Node *written = node_child(node, node->kind == NODE_ASSIGN ? ROLE_VALUE : ROLE_RIGHT);
        tm_check_divisor(m, node, left, &(Argument){.value = right, .node = written});
    }
    if (str_is(op, "%") && is_count(m, left))
        VEC_PUSH(m->arena, &m->remainder_divisors, right->term);
    Value *result = result_of(m, node, op, left, right);
    result->term = combine_terms(m, op, left->term, right->term);
    result->node = node;
    result->is_one_hot =
        str_is(op, "*") ? left->is_one_hot || right->is_one_hot : is_complement(op, left, right);
    result->is_float = left->is_float || right->is_float || str_is(op, "/");
    result->is_runtime = left->is_runtime || right->is_runtime;
    if (m->launch) {
        result->indexing = combine_indexing(m, op, left, right);
        result->pointer = pointer_of(op, left, right);
    }
    return result;
}
