// Whether a vector loop and its tail meet, found by running their counters for sample lengths.
#include "engine/model/flow/definitions.h"
#include "engine/model/vectors/loop_search.h"

enum {
    SAMPLE_LANES = 8,
    SAMPLE_LENGTH = 128,
    SAMPLE_COUNT = 16,
    // For every symbol but the length: small, and a whole number of vectors.
    SAMPLE_OTHER = 32,
    MAX_VALUE = 1 << 24,
    MAX_DEPTH = 12,
    MAX_SYMBOLS = 4,
    TRIAL_BUDGET = 20000,
};

typedef struct {
    Str name;
    const Formula *start; // NULL if it goes on from where it was
    const Formula *condition;
    const Formula *step;
} Counter;

typedef struct {
    Str length; // the key of the symbol that is varied
    int64_t length_value;
    Str counters[2]; // of the tail, and of the vector loop
    int64_t positions[2];
    size_t budget; // zero once anything could not be computed
} Trial;

static int64_t give_up(Trial *trial)
{
    trial->budget = 0;
    return 0;
}

static int64_t operate(Trial *trial, const Formula *operation, int64_t a, int64_t b)
{
    if (operation->operand_count == 1 && formula_is(operation, "~"))
        return ~a;
    if (formula_is(operation, "-"))
        return operation->operand_count == 1 ? -a : a - b;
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
    if (formula_is(operation, ">") || formula_is(operation, ">="))
        return a > b || (a == b && formula_is(operation, ">="));
    if (formula_is(operation, "min") && operation->operand_count == 2)
        return a < b ? a : b;
    return give_up(trial);
}

static int64_t value_of(Trial *trial, const Formula *formula)
{
    if (trial->budget == 0 || formula->is_pointer)
        return give_up(trial);
    trial->budget--;
    switch (formula->kind) {
    case FORMULA_CONSTANT:
        return formula->value > -MAX_VALUE && formula->value < MAX_VALUE ? (int64_t)formula->value
                                                                         : give_up(trial);
    case FORMULA_WIDTH:
        return SAMPLE_LANES;
    case FORMULA_SYMBOL:
        return str_eq(formula->key, trial->length) ? trial->length_value : SAMPLE_OTHER;
    case FORMULA_INDEX:
        for (size_t i = 0; i < COUNT_OF(trial->counters); i++) {
            if (str_eq(formula->name, trial->counters[i]))
                return trial->positions[i];
        }
        return give_up(trial);
    case FORMULA_OPERATION: {
        int64_t a = formula->operand_count > 0 ? value_of(trial, formula->operands[0]) : 0;
        int64_t b = formula->operand_count > 1 ? value_of(trial, formula->operands[1]) : 0;
        int64_t result = operate(trial, formula, a, b);
        return result > -MAX_VALUE && result < MAX_VALUE ? result : give_up(trial);
    }
    default:
        return give_up(trial);
    }
}

static bool tail_runs_at(Trial *trial, const Counter *tail, int64_t position)
{
    trial->counters[0] = tail->name;
    trial->positions[0] = position;
    return value_of(trial, tail->condition) != 0;
}

static Seam seam_in_trial(Trial trial, const Counter *vector, const Counter *tail)
{
    int64_t step = value_of(&trial, vector->step);
    int64_t first = vector->start ? value_of(&trial, vector->start) : 0;
    trial.counters[1] = vector->name;
    trial.positions[1] = first;
    while (value_of(&trial, vector->condition) && trial.budget)
        trial.positions[1] += step;
    int64_t reached = trial.positions[1];
    int64_t start = tail->start ? value_of(&trial, tail->start) : reached;
    bool counts_up = tail_runs_at(&trial, tail, -SAMPLE_LENGTH);
    // Even a tail with nothing to do stands at its end, and not beyond it.
    bool is_past_end = !tail_runs_at(&trial, tail, start - 1);
    if (trial.budget == 0 || reached == first || !counts_up)
        return SEAM_SOUND;
    if (step >= FEWEST_LANES && start > reached && start < reached + step)
        return SEAM_GAP;
    return is_past_end ? SEAM_ENDS_DIFFER : SEAM_SOUND;
}

static void add_leaves(Arena *arena, StrVec *names, const Formula *formula, FormulaKind kind)
{
    if (!formula || formula->depth > MAX_DEPTH)
        return;
    if (formula->kind == kind)
        strvec_add_once(arena, names, kind == FORMULA_SYMBOL ? formula->key : formula->name);
    for (size_t i = 0; i < formula->operand_count; i++)
        add_leaves(arena, names, formula->operands[i], kind);
}

static StrVec leaves_of(Arena *arena, const Formula *a, const Formula *b, FormulaKind kind)
{
    StrVec names = {0};
    add_leaves(arena, &names, a, kind);
    add_leaves(arena, &names, b, kind);
    return names;
}

// Samples prove nothing where two values are related in a way that the code does not show.
static bool are_comparable(Arena *arena, const Counter *vector, const Counter *tail)
{
    StrVec symbols = leaves_of(arena, vector->condition, vector->start, FORMULA_SYMBOL);
    size_t count = symbols.count;
    add_leaves(arena, &symbols, tail->condition, FORMULA_SYMBOL);
    add_leaves(arena, &symbols, tail->start, FORMULA_SYMBOL);
    StrVec widths = leaves_of(arena, vector->condition, vector->step, FORMULA_WIDTH);
    add_leaves(arena, &widths, tail->start, FORMULA_WIDTH);
    add_leaves(arena, &widths, tail->condition, FORMULA_WIDTH);
    bool steps_by_one = vector->step->kind == FORMULA_CONSTANT && vector->step->value == 1;
    return symbols.count == count && count <= (vector->start ? MAX_SYMBOLS : 1) && widths.count <= 1
           && leaves_of(arena, tail->condition, vector->start, FORMULA_SYMBOL).count == count
           && leaves_of(arena, vector->step, NULL, FORMULA_SYMBOL).count == 0
           && (steps_by_one || vector->step->has_width == (widths.count == 1));
}

// The value that a definition gives a counter, `++i` and `i += 1` included.
static const Formula *defined_value(Machine *machine, const Definition *definition)
{
    const Node *change = definition->target->parent;
    if (definition->is_exact)
        return machine_evaluate(machine, definition->value);
    const Formula *amount = node_is_named(change, NODE_UNARY, "++")
                                ? formula_constant(machine->arena, 1)
                                : machine_evaluate(machine, definition->value);
    if (!node_is_named(change, NODE_UNARY, "++") && !node_is_named(change, NODE_ASSIGN, "+="))
        return formula_unknown(machine->arena, definition->target->name);
    return formula_binary(machine->arena, S("+"), machine_evaluate(machine, definition->target),
                          amount);
}

// The last value that the counter is given between token `from` and the loop's condition; NULL if
// there is none, or an earlier loop moves it.
static const Formula *start_of(Machine *machine, const Var *var, const Node *loop, uint32_t from)
{
    const Definition *last = NULL;
    DefinitionVec definitions = var_definitions(machine->codebase, var);
    FOR_EACH(definition, definitions) {
        uint32_t token = definition->target->first_token;
        if (token >= from && token < node_child(loop, ROLE_CONDITION)->first_token)
            last = definition;
    }
    return last && (last->is_exact || from > 0) ? defined_value(machine, last) : NULL;
}

static bool read_counter(Counter *counter, Machine *machine, const Node *loop, uint32_t from)
{
    Arena *arena = machine->arena;
    StepperVec steppers = loop_steppers(arena, loop);
    if (steppers.count != 1 || loop->kind == NODE_DO_WHILE)
        return false;
    const Stepper *stepper = &steppers.items[0];
    *counter = (Counter){stepper->var->name, .step = formula_constant(arena, 1)};
    if (stepper->amount)
        counter->step = machine_evaluate(machine, stepper->amount);
    const Node *range = node_child(loop, ROLE_VALUE);
    if (str_is(name_last_part(call_name(range)), "irange")) {
        const Node *end = call_argument(range, 1);
        const Formula *first = machine_evaluate(machine, call_argument(range, 0));
        counter->start = end ? first : formula_constant(arena, 0);
        counter->condition =
            formula_binary(arena, S(">"), end ? machine_evaluate(machine, end) : first,
                           formula_new(arena, (Formula){FORMULA_INDEX, counter->name}));
    } else if (node_child(loop, ROLE_CONDITION)) {
        counter->start = start_of(machine, stepper->var, loop, from);
        counter->condition = machine_evaluate(machine, node_child(loop, ROLE_CONDITION));
    }
    return counter->condition != NULL;
}

Seam search_seam(const LoopSearch *search, const Node *tail_loop)
{
    Machine machine = machine_new(search->arena, search->unit);
    machine_enter_loop(&machine, search->loop);
    machine_enter_loop(&machine, tail_loop);
    Counter vector;
    Counter tail;
    if (!read_counter(&vector, &machine, search->loop, 0)
        || !read_counter(&tail, &machine, tail_loop, search->loop->end_token)
        || (!tail.start && !str_eq(tail.name, vector.name))
        || !are_comparable(search->arena, &vector, &tail))
        return SEAM_SOUND;
    StrVec lengths = leaves_of(search->arena, vector.condition, NULL, FORMULA_SYMBOL);
    StrVec starts = leaves_of(search->arena, vector.start, NULL, FORMULA_SYMBOL);
    FOR_EACH(length, lengths) {
        for (int64_t extra = 0; extra < SAMPLE_COUNT && !strvec_has(starts, *length); extra++) {
            Trial trial = {*length, SAMPLE_LENGTH + extra, .budget = TRIAL_BUDGET};
            Seam seam = seam_in_trial(trial, &vector, &tail);
            if (seam != SEAM_SOUND)
                return seam;
        }
    }
    return SEAM_SOUND;
}
