// How the number of steps of a vector loop depends on the values that bound it.
#include <math.h>

#include "engine/model/vectors/loop_search.h"
#include "engine/model/vectors/samples.h"

enum {
    SAMPLE_LANES = 16,
    LONG_LENGTH = 200,
    UNKNOWN_STEPS = -1,
    MAX_DEPTH = 12,
    MAX_LENGTH = 1 << 24,
};

static int64_t count_steps(const Walk *walk, Str length, int64_t value, int64_t other_value)
{
    Sample sample = {SAMPLE_LANES, length, value, other_value};
    sample_start(&sample, walk);
    int64_t steps = sample_run(&sample, walk);
    return sample.has_failed ? UNKNOWN_STEPS : steps;
}

// As `blocks` does in `i < blocks * width`.
static bool counts_vectors(const Walk *walk, Str length)
{
    int64_t before = count_steps(walk, length, 2, 1);
    for (int64_t value = 3; value <= 4; value++) {
        int64_t steps = count_steps(walk, length, value, 1);
        if (before == UNKNOWN_STEPS || steps <= before)
            return false;
        before = steps;
    }
    return true;
}

// As `first` does in a walk from `first` to `first + 256`.
static bool has_no_effect(const Walk *walk, Str length)
{
    int64_t steps = count_steps(walk, length, 1, 1);
    return steps != UNKNOWN_STEPS && steps == count_steps(walk, length, LONG_LENGTH, 1);
}

static bool is_whole(const Walk *walk, StrVec lengths)
{
    bool is_counted = false;
    FOR_EACH(length, lengths) {
        if (counts_vectors(walk, *length))
            is_counted = true;
        else if (!has_no_effect(walk, *length))
            return false;
    }
    int64_t steps = count_steps(walk, (Str){0}, 0, 1);
    return is_counted || (steps > 0 && steps == count_steps(walk, (Str){0}, 0, LONG_LENGTH));
}

// It takes a step for a length that does not fill one vector.
static bool rounds_up(const Walk *walk, StrVec lengths)
{
    FOR_EACH(length, lengths) {
        if (count_steps(walk, *length, 2, 1) > 0)
            return true;
    }
    return false;
}

static bool has_fixed_bound(const LoopSearch *search)
{
    StrVec lengths = {0};
    FOR_ROLE(limit, node_child(search->loop, ROLE_VALUE), ROLE_ARGUMENT)
        add_lengths(search->arena, &lengths, search_value(search, limit));
    add_lengths(search->arena, &lengths,
                search_value(search, node_child(search->loop, ROLE_CONDITION)));
    const StepperVec *steppers = &search->body.steppers;
    return lengths.count == 0 && steppers->count == 1 && !steppers->items[0].goes_down;
}

static double largest_constant(const Formula *formula)
{
    double largest = formula->kind == FORMULA_CONSTANT ? formula->value : 0;
    for (size_t i = 0; formula->depth <= MAX_DEPTH && i < formula->operand_count; i++)
        largest = fmax(largest, largest_constant(formula->operands[i]));
    return largest;
}

// A bound may be one off the length, as in `i <= 95` and `i < 96 - 7`.
static bool step_divides(const Walk *walk, int64_t lanes)
{
    Sample sample = {lanes};
    int64_t step = sample_value(&sample, walk->steps.items[0].value);
    int64_t start = sample_value(&sample, walk->starts.items[0].value);
    double length = largest_constant(walk->condition);
    if (sample.has_failed || step <= 0 || length < (double)step || length > MAX_LENGTH)
        return true;
    int64_t distance = (int64_t)length - start;
    int64_t slack = formula_is(walk->condition, ">") ? -1 : 1;
    return distance % step == 0 || (distance + slack) % step == 0;
}

static Extent fixed_extent(const Walk *walk)
{
    if (walk->steps.count != 1 || walk->starts.count != 1 || walk->condition->has_unknown_origin
        || walk->starts.items[0].value->kind != FORMULA_CONSTANT
        || step_divides(walk, SAMPLE_LANES))
        return EXTENT_WHOLE;
    return step_divides(walk, FEWEST_LANES) ? EXTENT_BY_WIDTH : EXTENT_OPEN;
}

Extent search_extent(const LoopSearch *search)
{
    Machine machine = machine_new(search->arena, search->unit);
    machine_enter_loop(&machine, search->loop);
    Walk walk;
    bool is_read = walk_read(&walk, &machine, search->loop, NULL);
    if (has_fixed_bound(search))
        return is_read ? fixed_extent(&walk) : EXTENT_WHOLE;
    if (!is_read)
        return EXTENT_OPEN;
    StrVec lengths = lengths_in_moves(search->arena, walk.starts);
    add_lengths(search->arena, &lengths, walk.condition);
    if (is_whole(&walk, lengths))
        return EXTENT_WHOLE;
    return walk.condition->has_width && rounds_up(&walk, lengths) ? EXTENT_ROUNDED_UP : EXTENT_OPEN;
}
