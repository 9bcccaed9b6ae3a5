// Judges a launch by what its kernel was seen to do: grid, block size, guard and masks.
#include "engine/model/triton/machine.h"

static Str describe_block(Machine *m, const Launch *launch, const Term *block)
{
    if (block->op == TERM_CONSTANT)
        return str_format(m->session->codebase->arena, "%g", block->number);
    return term_equal(block, launch->lanes) ? tm_excerpt(m, launch->lanes_node) : S("BLOCK");
}

// Whether `count` is the number of elements that the tile runs over.
static bool is_extent(const Term *count, Tile tile)
{
    if (!tile.bound)
        return count->op == TERM_NUMEL;
    return term_equal(count, tile.bound)
           || (count->op == TERM_NUMEL && tile.bound->op == TERM_NUMEL);
}

// FAULT_KIND_COUNT unless the two are proven to differ.
static TritonFaultKind compare_divisor(const Term *divisor, const Term *block)
{
    if (divisor->op == TERM_CONSTANT && block->op == TERM_CONSTANT)
        return divisor->number > block->number ? FAULT_GRID_TOO_SMALL : FAULT_GRID_OTHER_DIVISOR;
    if (divisor->op == TERM_TUNED && (block->op == TERM_TUNED || block->op == TERM_CONSTANT))
        return FAULT_GRID_OTHER_DIVISOR;
    if (term_is_multiple_of(divisor, block))
        return FAULT_GRID_TOO_SMALL;
    TritonFaultKind kind =
        term_is_multiple_of(block, divisor) ? FAULT_GRID_OTHER_DIVISOR : FAULT_KIND_COUNT;
    for (size_t i = 0; divisor->op == TERM_CONSTANT && i < block->choices.count; i++) {
        if (block->choices.items[i] < divisor->number)
            return FAULT_GRID_TOO_SMALL;
        if (block->choices.items[i] > divisor->number)
            kind = FAULT_GRID_OTHER_DIVISOR;
    }
    return kind;
}

// `(n + 512) // 1024`
static bool pads_too_little(const Term *programs, Tile tile)
{
    const Term *sum = programs->left;
    return programs->op == TERM_FLOOR_DIVIDE && term_is(sum, TERM_ADD)
           && tile.block->op == TERM_CONSTANT && term_equal(programs->right, tile.block)
           && is_extent(sum->left, tile) && sum->right->op == TERM_CONSTANT
           && sum->right->number < tile.block->number - 1;
}

static TritonFaultKind grid_fault(const Term *programs, Tile tile)
{
    // `max(1, n // block)` still rounds down.
    if (programs->op == TERM_MAXIMUM
        && (term_is_number(programs->left, 1) || term_is_number(programs->right, 1)))
        programs = term_is_number(programs->left, 1) ? programs->right : programs->left;
    if (programs->op == TERM_MINIMUM && programs->right->op == TERM_CONSTANT
        && is_extent(programs->left, tile))
        programs = programs->left;
    if (programs->op != TERM_CONSTANT && is_extent(programs, tile))
        return FAULT_GRID_OF_ELEMENTS;
    // `n // block + 1` covers the data, at the cost of one idle program at most.
    const Term *quotient = term_is_number(programs->right, 1) ? programs->left : NULL;
    if (programs->op == TERM_ADD && quotient && quotient->op == TERM_FLOOR_DIVIDE
        && is_extent(quotient->left, tile) && !term_equal(quotient->right, tile.block))
        return compare_divisor(quotient->right, tile.block);
    if (pads_too_little(programs, tile))
        return FAULT_GRID_ROUNDS_DOWN;
    bool rounds_down = programs->op == TERM_FLOOR_DIVIDE;
    if (!rounds_down && programs->op != TERM_CEILING_DIVIDE)
        return FAULT_KIND_COUNT;
    bool divides_extent =
        is_extent(programs->left, tile) || (!tile.bound && programs->left->op != TERM_ADD);
    if (!divides_extent)
        return FAULT_KIND_COUNT;
    if (!term_equal(programs->right, tile.block))
        return is_extent(programs->left, tile) ? compare_divisor(programs->right, tile.block)
                                               : FAULT_KIND_COUNT;
    bool leaves_remainder =
        !term_is_multiple_of(programs->left, tile.block) && programs->left->op != TERM_POWER_OF_TWO;
    return rounds_down && leaves_remainder ? FAULT_GRID_ROUNDS_DOWN : FAULT_KIND_COUNT;
}

static void judge_axis(Machine *m, const Launch *launch, const Value *programs, Tile tile)
{
    if (!tile.block || tile.has_other_strides)
        return;
    TritonFaultKind kind = grid_fault(programs->term, tile);
    if (kind == FAULT_KIND_COUNT)
        return;
    // The finding sits where the grid is computed, if that is in the wrapper.
    const Node *computed = programs->node;
    bool is_near = computed && kind != FAULT_GRID_OF_ELEMENTS
                   && node_contains(node_function(launch->site.node), computed);
    TritonFault fault = {
        .kind = kind,
        .site = {launch->site.path, is_near ? computed : launch->site.node},
        .subject = tm_excerpt(m, computed ? computed : launch->site.node->first_child),
        .detail = describe_block(m, launch, tile.block),
    };
    tm_suspect(m,
               (Suspicion){fault, .divisor = kind == FAULT_GRID_ROUNDS_DOWN ? tile.block : NULL});
}

static void note_block_size(Machine *m, const Launch *launch)
{
    const Term *block = launch->lanes ? launch->lanes : launch->tiles[0].block;
    if (!block || launch->has_several_dimensions)
        return;
    bool is_block = tm_lists(m, "block_names", node_name(launch->lanes_node));
    for (size_t axis = 0; axis < GRID_AXES; axis++)
        is_block |= term_equal(launch->tiles[axis].block, block);
    bool is_constant = block->op == TERM_CONSTANT || block->choices.count == 1;
    if (!is_block || !is_constant)
        return;
    double size = block->op == TERM_CONSTANT ? block->number : block->choices.items[0];
    tm_suspect(m, (Suspicion){
                      {FAULT_BLOCK_SIZE, launch->site, launch->kernel.node->name, .number = size}});
}

// A kernel that runs over `numel` elements in a row takes its input to be contiguous.
static void judge_layout(Machine *m, const Launch *launch)
{
    if (!term_is(launch->tiles[0].bound, TERM_NUMEL) || launch->has_several_dimensions)
        return;
    for (size_t i = 0; i < launch->accesses.count; i++) {
        const Access *access = &launch->accesses.items[i];
        const Value *tensor = access->address->pointer;
        if (!tensor || !tensor->is_as_given || access->is_store || !access->address->indexing.lanes)
            continue;
        TritonFault fault = {FAULT_STRIDED_INPUT, launch->site, tensor->name,
                             launch->kernel.node->name};
        tm_suspect(m, (Suspicion){fault, tensor->inputs});
    }
}

void tm_judge_launch(Machine *m, const Launch *launch, const Value *grid, bool has_sizes)
{
    if (has_sizes && !(m->state.filled & (ROOT_SIZE | launch->grid_roots)))
        tm_suspect(m, (Suspicion){{FAULT_NO_EMPTY_GUARD, launch->site, launch->kernel.node->name}});
    size_t axes = grid->kind == VALUE_TUPLE && !launch->counts_programs ? grid->items.count : 0;
    for (size_t axis = 0; axis < axes && axis < GRID_AXES; axis++)
        judge_axis(m, launch, grid->items.items[axis], launch->tiles[axis]);
    note_block_size(m, launch);
    judge_layout(m, launch);
}

// Whole blocks are often handled without a mask in a branch or loop of their own, and the rest
// with one.
static bool has_masked_twin(Machine *m, const Launch *launch, const Access *access)
{
    const Node *part = access->site.node;
    while (part && part->kind != NODE_IF && part->kind != NODE_CONDITIONAL && !node_is_loop(part))
        part = part->parent;
    for (size_t i = 0; part && i < launch->accesses.count && tm_step(m); i++) {
        const Access *other = &launch->accesses.items[i];
        if (other->is_masked && other->is_store == access->is_store
            && other->address->pointer == access->address->pointer
            && !(node_is_loop(part) && node_contains(part, other->site.node)))
            return true;
    }
    return false;
}

// A buffer whose size was computed from the block size has room for every lane.
static bool is_sized_by(const Value *sizes, const Term *block, unsigned levels)
{
    if (!sizes)
        return false;
    for (size_t i = 0; levels && i < sizes->items.count; i++) {
        if (is_sized_by(sizes->items.items[i], block, levels - 1))
            return true;
    }
    return term_is_multiple_of(sizes->term, block);
}

static bool fits_exactly(const Launch *launch, const Access *access)
{
    const Term *block = access->address->indexing.overhang;
    const Value *tensor = access->address->pointer;
    for (size_t axis = 0; axis < GRID_AXES; axis++) {
        Tile tile = launch->tiles[axis];
        if (term_equal(tile.block, block) && tile.bound && term_is_multiple_of(tile.bound, block))
            return true;
    }
    return tensor && is_sized_by(tensor->sizes, block, 2);
}

void tm_judge_accesses(Machine *m, const Launch *launch)
{
    for (size_t i = 0; i < launch->accesses.count; i++) {
        const Access *access = &launch->accesses.items[i];
        const Term *block = access->address->indexing.overhang;
        if (access->is_masked || !block || fits_exactly(launch, access)
            || has_masked_twin(m, launch, access))
            continue;
        TritonFault fault = {
            .kind = access->is_store ? FAULT_UNMASKED_STORE : FAULT_UNMASKED_LOAD,
            .site = access->site,
            .subject = tm_excerpt(m, node_child(access->site.node, ROLE_ARGUMENT)),
        };
        tm_suspect(m, (Suspicion){fault, .divisor = block});
    }
}
