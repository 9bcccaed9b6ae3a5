// The functions of the Triton language.
#include "engine/model/triton/machine.h"

enum {
    SMALLEST_BLOCK = 32, // a shorter constant range is taken to fit its data exactly
    LOAD_MASK = 1,       // the positions of arguments
    STORE_MASK = 2,
    COMBINER = 2,
    BLOCK_OFFSETS = 3,
    BLOCK_SHAPE = 4,
};

static const Value *operand(Machine *m, const Call *call, size_t position, const char *keyword)
{
    const Value *value = tm_argument(call, position, keyword);
    return value ? value : tv_new(m, VALUE_UNKNOWN);
}

static Str callee_text(Machine *m, const Call *call)
{
    return call->receiver ? call->name : tm_excerpt(m, call->node->first_child);
}

// The common type of the arguments from `first` on.
static Value *common_type(Machine *m, const Call *call, size_t first)
{
    Value *common = tv_new(m, VALUE_NUMBER);
    for (size_t i = first; i < call->arguments.count; i++) {
        const Value *value = call->arguments.items[i].value;
        if (value->kind == VALUE_DATA || common->kind == VALUE_DATA) {
            common = tm_common_type(m, common, value);
        } else {
            common->is_runtime |= value->is_runtime;
            common->is_float |= value->is_float;
        }
    }
    return common;
}

static const Value *program_id(Machine *m, const Call *call)
{
    const Term *axis = operand(m, call, 0, "axis")->term;
    Value *id = tv_new(m, VALUE_NUMBER);
    id->is_runtime = true;
    if (axis->op == TERM_CONSTANT && axis->number >= 0 && axis->number < GRID_AXES)
        id->indexing = (Indexing){(int)axis->number + 1, term_constant(m->arena, 1)};
    return id;
}

static const Value *program_count(Machine *m, const Call *call)
{
    (void)call;
    m->launch->counts_programs = true;
    return tv_new(m, VALUE_NUMBER);
}

// A range as long as one of the data's own sizes needs no mask.
static bool may_overhang(Machine *m, const Term *length, const Node *written)
{
    if (length->op == TERM_DIMENSION || length->op == TERM_NUMEL || term_is_number(length, 1))
        return false;
    return length->op == TERM_POWER_OF_TWO || tm_lists(m, "block_names", node_name(written))
           || (length->op == TERM_CONSTANT && length->number >= SMALLEST_BLOCK);
}

static const Value *arange(Machine *m, const Call *call)
{
    const Argument *end = tm_find_argument(call, 1, S("end"));
    Value *range = tv_new(m, VALUE_NUMBER);
    range->is_runtime = true;
    if (!end)
        return range;
    const Term *length = end->value->term;
    if (!term_is_number(operand(m, call, 0, "start")->term, 0))
        length = term_apply(m->arena, TERM_SUBTRACT, length, operand(m, call, 0, "start")->term);
    range->indexing.lanes = length;
    range->is_one_hot = term_is_number(length, 2);
    range->indexing.overhang = may_overhang(m, length, end->node) ? length : NULL;
    Launch *launch = m->launch;
    launch->has_several_dimensions |= launch->lanes && !term_equal(launch->lanes, length);
    if (!launch->lanes) {
        launch->lanes = length;
        launch->lanes_node = end->node;
    }
    return range;
}

static const Value *block_pointer(Machine *m, const Call *call)
{
    const Value *offsets = operand(m, call, BLOCK_OFFSETS, "offsets");
    const Value *shape = operand(m, call, BLOCK_SHAPE, "block_shape");
    Value *address = tv_new(m, VALUE_NUMBER);
    address->pointer = operand(m, call, 0, "base")->pointer;
    address->is_block_pointer = true;
    m->launch->has_several_dimensions |= shape->items.count != 1;
    for (size_t i = 0; i < offsets->items.count && i < shape->items.count; i++) {
        Indexing start = offsets->items.items[i]->indexing;
        const Term *length = shape->items.items[i]->term;
        if (start.axis && term_equal(start.stride, length)) {
            m->launch->tiles[start.axis - 1].block = length;
            address->indexing.overhang = length;
        }
    }
    return address;
}

static const Value *access(Machine *m, const Call *call, size_t mask_position)
{
    const Value *address = operand(m, call, 0, "pointer");
    const Value *mask = address->is_block_pointer ? tm_argument(call, SIZE_MAX, "boundary_check")
                                                  : tm_argument(call, mask_position, "mask");
    bool is_masked = (mask && mask->kind != VALUE_NONE) || call->is_incomplete;
    Access noted = {tm_here(m, call->node), address, mask_position == STORE_MASK, is_masked};
    VEC_PUSH(m->arena, &m->launch->accesses, noted);
    m->integers |= address->sources;
    return address->pointer;
}

static const Value *load(Machine *m, const Call *call)
{
    const Value *tensor = access(m, call, LOAD_MASK);
    // An address that was itself loaded, or cast, points to something that nobody declared.
    if (!tensor)
        return tv_typed(m, VALUE_DATA, DTYPE_UNKNOWN);
    return tm_loaded(m, tensor, tm_here(m, call->node));
}

static const Value *store(Machine *m, const Call *call)
{
    const Value *tensor = access(m, call, STORE_MASK);
    if (tensor && dtype_is_exact(tv_dtype(m, tensor)))
        m->integers |= operand(m, call, 1, "value")->sources;
    return tv_new(m, VALUE_NONE);
}

static const Value *atomic(Machine *m, const Call *call)
{
    const Value *tensor = access(m, call, STORE_MASK);
    if (tensor && dtype_is_half(tv_dtype(m, tensor)) && tm_lists(m, "sums", call->name)) {
        Value *added = tv_copy(m, operand(m, call, 1, "val"));
        added->doubt = added->doubt ? added->doubt : tensor->doubt;
        tm_needs_precision(m, FAULT_HALF_SUM, call->node, callee_text(m, call), added);
    }
    return tv_typed(m, VALUE_DATA, DTYPE_UNKNOWN);
}

static const Value *cast_to(Machine *m, const Value *value, const Value *dtype)
{
    // A cast index is still that index, and a cast size that size.
    if (value->kind != VALUE_DATA
        && (dtype_is_exact(dtype->dtype) || value->indexing.axis || value->is_one_hot))
        return value;
    Value *result = tv_typed_like(m, VALUE_DATA, dtype);
    result->term = value->term;
    if (tm_is_unpromoted(m, value) && dtype_is_half(tv_dtype(m, result))) {
        result->load = value->load;
        result->steps = value->steps;
        result->sources = value->sources;
        result->inputs |= value->inputs;
        result->doubt = value->doubt > result->doubt ? value->doubt : result->doubt;
    }
    return result;
}

static const Value *cast(Machine *m, const Call *call)
{
    return cast_to(m, operand(m, call, 0, "input"), operand(m, call, 1, "dtype"));
}

static const Value *filled_block(Machine *m, const Call *call)
{
    const Value *model = tm_argument(call, SIZE_MAX, "dtype");
    if (!model && call->arguments.count)
        model = VEC_LAST(call->arguments).value;
    m->launch->has_several_dimensions |= operand(m, call, 0, "shape")->items.count > 1;
    return value_has_dtype(model) ? tv_typed_like(m, VALUE_DATA, model)
                                  : tv_typed(m, VALUE_DATA, DTYPE_UNKNOWN);
}

static const Value *math(Machine *m, const Call *call)
{
    return tm_needs_precision(m, FAULT_HALF_MATH, call->node, callee_text(m, call),
                              common_type(m, call, 0));
}

// `tl.add(a, b)` and its kin.
static const Value *named_operator(Machine *m, const Call *call)
{
    const Yaml *sign = yaml_get(setting(m->session->words, "language.operators"), call->name);
    if (!sign || call->arguments.count < 2)
        return NULL;
    return tm_arithmetic(m, call->node, setting_text(sign, ""), operand(m, call, 0, "x"),
                         operand(m, call, 1, "y"));
}

static const Value *division(Machine *m, const Call *call)
{
    const Argument *divisor = tm_find_argument(call, 1, S("y"));
    if (divisor)
        tm_check_divisor(m, call->node, operand(m, call, 0, "x"), divisor);
    return tm_needs_precision(m, FAULT_HALF_DIVISION, call->node, callee_text(m, call),
                              common_type(m, call, 0));
}

static const Value *sum(Machine *m, const Call *call)
{
    const Value *terms = operand(m, call, 0, "input");
    const Value *dtype = tm_argument(call, SIZE_MAX, "dtype");
    if (terms->is_one_hot && terms->kind == VALUE_DATA)
        return tm_common_type(m, terms, tv_constant(m, 0));
    if (dtype && dtype->kind != VALUE_NONE)
        terms = cast_to(m, terms, dtype);
    return tm_needs_precision(m, FAULT_HALF_SUM, call->node, callee_text(m, call), terms);
}

// A reduction accumulates if its function does arithmetic at all.
static const Value *reduction(Machine *m, const Call *call)
{
    const Value *input = operand(m, call, 0, "input");
    const Value *combiner = operand(m, call, COMBINER, "combine_fn");
    if (combiner->kind != VALUE_FUNCTION)
        return NULL;
    ValueVec parts = input->kind == VALUE_TUPLE ? input->items : (ValueVec){&input, 1};
    ValueVec twice = {0};
    for (size_t i = 0; i < 2 * parts.count; i++)
        VEC_PUSH(m->arena, &twice, parts.items[i % parts.count]);
    const Value *combined = tm_enter(m, combiner->function, call->node, twice);
    ValueVec results = combined->kind == VALUE_TUPLE ? combined->items : (ValueVec){&combined, 1};
    for (size_t i = 0; i < results.count && i < parts.count; i++) {
        if (results.items[i]->steps > parts.items[i]->steps)
            tm_needs_precision(m, FAULT_HALF_SUM, call->node, callee_text(m, call), parts.items[i]);
    }
    return combined;
}

static const Value *selection(Machine *m, const Call *call)
{
    Value *chosen = common_type(m, call, 1);
    chosen->is_one_hot = operand(m, call, 0, "condition")->is_one_hot
                         && term_is_number(operand(m, call, 2, "y")->term, 0);
    return chosen;
}

static const Value *extremum(Machine *m, const Call *call)
{
    const Value *common = common_type(m, call, 0);
    if (tm_is_unpromoted(m, common) && tm_lists(m, "promoting_reductions", call->name))
        common = tv_typed(m, VALUE_DATA, DTYPE_FLOAT32);
    if (tv_truth_of(operand(m, call, SIZE_MAX, "return_indices")) != TRUTH_TRUE)
        return common;
    Value *pair = tv_new(m, VALUE_TUPLE);
    VEC_PUSH(m->arena, &pair->items, common);
    VEC_PUSH(m->arena, &pair->items, tv_typed(m, VALUE_DATA, DTYPE_INT32));
    return pair;
}

static const Value *move(Machine *m, const Call *call)
{
    return operand(m, call, 0, "input");
}

static const Value *exact_result(Machine *m, const Call *call)
{
    (void)call;
    return tv_typed(m, VALUE_DATA, DTYPE_INT32);
}

static const Value *wide_result(Machine *m, const Call *call)
{
    (void)call;
    return tv_typed(m, VALUE_DATA, DTYPE_FLOAT32);
}

static const Value *assertion(Machine *m, const Call *call)
{
    const Value *outcome = operand(m, call, 0, "cond");
    if (tv_truth_of(outcome) == TRUTH_FALSE) {
        m->excluded |= outcome->inputs;
        m->state.has_ended = !outcome->inputs;
    }
    return outcome;
}

const Value *tm_language_call(Machine *m, const Call *call)
{
    static const Builtin LISTED[] = {
        {"language.loads", load},
        {"language.stores", store},
        {"language.casts", cast},
        {"language.ranges", arange},
        {"language.program_ids", program_id},
        {"language.program_counts", program_count},
        {"language.atomics", atomic},
        {"language.block_pointers", block_pointer},
        {"language.blocks", filled_block},
        {"language.selections", selection},
        {"language.extrema", extremum},
        {"language.moves", move},
        {"language.exact_results", exact_result},
        {"language.wide_results", wide_result},
        {"language.assertions", assertion},
        {"language.reductions", reduction},
        {"sums", sum},
        {"divisions", division},
        {"math", math},
    };
    const Value *result = tm_run_listed(m, call, LISTED, COUNT_OF(LISTED));
    result = result ? result : named_operator(m, call);
    if (result)
        return result;
    const Value *data = common_type(m, call, 0);
    if (data->kind != VALUE_DATA)
        return tv_new(m, VALUE_UNKNOWN);
    tm_needs_precision(m, FAULT_UNKNOWN_CALL, call->node, callee_text(m, call), data);
    return tv_typed(m, VALUE_DATA, DTYPE_UNKNOWN);
}
