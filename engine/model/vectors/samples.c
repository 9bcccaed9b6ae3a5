#include "engine/model/vectors/samples.h"

enum {
    MAX_VALUE = 1 << 24,
    MAX_SHIFT = 16,
    MAX_WORK = 20000,
    LEAP_WORK = 200,
    MAX_DEPTH = 12,
    // What a template's size is taken to be: a whole number of vectors.
    FIXED_VALUE = 128,
};

static int64_t give_up(Sample *sample)
{
    sample->has_failed = true;
    return 0;
}

static int64_t compared(Sample *sample, const Formula *operation, int64_t a, int64_t b)
{
    if (formula_is(operation, ">"))
        return a > b;
    if (formula_is(operation, ">="))
        return a >= b;
    if (formula_is(operation, "!="))
        return a != b;
    if (formula_is(operation, "min"))
        return a < b ? a : b;
    if (formula_is(operation, "max"))
        return a > b ? a : b;
    return give_up(sample);
}

static int64_t combined(Sample *sample, const Formula *operation, int64_t a, int64_t b)
{
    bool can_shift = a >= 0 && b >= 0 && b < MAX_SHIFT;
    if (formula_is(operation, "-"))
        return a - b;
    if (formula_is(operation, "+"))
        return a + b;
    if (formula_is(operation, "*"))
        return a * b;
    if (formula_is(operation, "/") && b != 0)
        return a / b;
    if (formula_is(operation, "%") && b != 0)
        return a % b;
    if (formula_is(operation, "&"))
        return a & b;
    if (formula_is(operation, "<<") && can_shift)
        return a << b;
    if (formula_is(operation, ">>") && can_shift)
        return a >> b;
    return compared(sample, operation, a, b);
}

static int64_t operate(Sample *sample, const Formula *operation)
{
    if (operation->operand_count == 0 || operation->operand_count > 2)
        return give_up(sample);
    int64_t first = sample_value(sample, operation->operands[0]);
    if (operation->operand_count == 2)
        return combined(sample, operation, first, sample_value(sample, operation->operands[1]));
    if (formula_is(operation, "~"))
        return ~first;
    return formula_is(operation, "-") ? -first : give_up(sample);
}

static int64_t *position_of(Sample *sample, Str counter)
{
    for (size_t i = 0; i < sample->counter_count; i++) {
        if (str_eq(sample->counters[i], counter))
            return &sample->positions[i];
    }
    return NULL;
}

static int64_t symbol_value(const Sample *sample, const Formula *symbol)
{
    if (symbol->is_pointer || str_is(symbol->key, INNER_POSITION_KEY))
        return 0;
    if (symbol->is_fixed)
        return FIXED_VALUE;
    return str_eq(symbol->key, sample->length) ? sample->length_value : sample->other_value;
}

int64_t sample_value(Sample *sample, const Formula *formula)
{
    if (sample->has_failed || ++sample->work > MAX_WORK)
        return give_up(sample);
    switch (formula->kind) {
    case FORMULA_CONSTANT: {
        double value = formula->value;
        bool is_usable = value > -MAX_VALUE && value < MAX_VALUE && value == (double)(int64_t)value;
        return is_usable ? (int64_t)value : give_up(sample);
    }
    case FORMULA_WIDTH:
        return str_is(formula->key, LANE_KEY) ? 0 : sample->lanes;
    case FORMULA_SYMBOL:
        return symbol_value(sample, formula);
    case FORMULA_INDEX: {
        const int64_t *position = position_of(sample, formula->key);
        return position ? *position : give_up(sample);
    }
    case FORMULA_OPERATION: {
        int64_t result = operate(sample, formula);
        return result > -MAX_VALUE && result < MAX_VALUE ? result : give_up(sample);
    }
    default:
        return give_up(sample);
    }
}

static void set_counter(Sample *sample, Str counter, int64_t value)
{
    int64_t *position = position_of(sample, counter);
    if (value <= -MAX_VALUE || value >= MAX_VALUE
        || (!position && sample->counter_count == MAX_COUNTERS)) {
        give_up(sample);
    } else if (position) {
        *position = value;
    } else {
        sample->counters[sample->counter_count] = counter;
        sample->positions[sample->counter_count++] = value;
    }
}

void sample_start(Sample *sample, const Walk *walk)
{
    FOR_EACH(start, walk->starts)
        set_counter(sample, start->counter, sample_value(sample, start->value));
}

void sample_step(Sample *sample, const Walk *walk, int64_t steps)
{
    FOR_EACH(step, walk->steps) {
        const int64_t *position = position_of(sample, step->counter);
        int64_t from = position ? *position : give_up(sample);
        set_counter(sample, step->counter, from + steps * sample_value(sample, step->value));
    }
}

static bool goes_on_for(Sample sample, const Walk *walk, int64_t steps)
{
    sample_step(&sample, walk, steps);
    return sample_value(&sample, walk->condition) && !sample.has_failed;
}

int64_t sample_run(Sample *sample, const Walk *walk)
{
    // A leap could pass an end that is tested with `!=`.
    bool may_leap = formula_is(walk->condition, ">") || formula_is(walk->condition, ">=");
    int64_t steps = 0;
    while (sample_value(sample, walk->condition) && !sample->has_failed) {
        int64_t leap = 1;
        while (may_leap && leap < MAX_VALUE && goes_on_for(*sample, walk, 2 * leap))
            leap *= 2;
        sample_step(sample, walk, leap);
        steps += leap;
        sample->work += may_leap ? LEAP_WORK : 0;
    }
    return steps;
}

void add_lengths(Arena *arena, StrVec *keys, const Formula *formula)
{
    if (formula->kind == FORMULA_SYMBOL && !formula->is_fixed && !formula->is_pointer)
        strvec_add_once(arena, keys, formula->key);
    for (size_t i = 0; formula->depth <= MAX_DEPTH && i < formula->operand_count; i++)
        add_lengths(arena, keys, formula->operands[i]);
}

void add_widths(Arena *arena, StrVec *names, const Formula *formula)
{
    if (formula->kind == FORMULA_WIDTH && !str_is(formula->key, LANE_KEY))
        strvec_add_once(arena, names, formula->name);
    for (size_t i = 0; formula->depth <= MAX_DEPTH && i < formula->operand_count; i++)
        add_widths(arena, names, formula->operands[i]);
}

StrVec lengths_in_moves(Arena *arena, MoveVec moves)
{
    StrVec keys = {0};
    FOR_EACH(move, moves)
        add_lengths(arena, &keys, move->value);
    return keys;
}
