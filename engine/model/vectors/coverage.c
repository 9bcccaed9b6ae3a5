// Whether a vector loop and its tail meet, found by running their counters for sample lengths.
#include "engine/model/cpp/value_type.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/vectors/loop_search.h"
#include "engine/model/vectors/samples.h"

enum {
    MOST_LANES = 128,
    // The length, less its remainder, and every other symbol: whole numbers of vectors.
    SAMPLE_LENGTH = 512,
    SAMPLE_OTHER = 128,
    MAX_SYMBOLS = 4,
};

// What is left over of the length; the largest show a tail that rounds to a longer step.
static const int64_t remainders[] = {0, 1, 2, 3, 7, 15, 31, 63, 127, 255, 511};

typedef struct {
    Arena *arena;
    Walk vector_walk;
    Walk tail_walk;
    const Machine *body; // each after one step
    const Machine *tail;
    bool may_repeat; // the tail does no harm to an element that is done already
} Handover;

static bool walks_along(const Address *address, Str base)
{
    return address->varies && str_eq(address->base, base);
}

static int64_t count_accesses(const Machine *step, Str base)
{
    int64_t count = 0;
    FOR_EACH(address, step->accesses)
        count += walks_along(address, base);
    return count;
}

// Offsets can be compared if the vectors lie side by side, and both loops count the same elements.
static bool is_measurable(const Handover *handover, const Address *in_tail)
{
    Str base = in_tail->base;
    FOR_EACH(address, handover->body->accesses) {
        if (walks_along(address, base)
            && (address->is_strided || !str_eq(address->view, in_tail->view)))
            return false;
    }
    FOR_EACH(address, handover->tail->accesses) {
        if (walks_along(address, base) && address->stride.len)
            return false;
    }
    return base.len && in_tail->varies && count_accesses(handover->body, base) > 0;
}

static int64_t lowest_offset(Sample *sample, const Machine *step, Str base)
{
    int64_t lowest = INT64_MAX;
    FOR_EACH(address, step->accesses) {
        int64_t offset =
            walks_along(address, base) ? sample_value(sample, address->pointer) : INT64_MAX;
        lowest = offset < lowest ? offset : lowest;
    }
    return lowest;
}

static int64_t run_walk(Sample *sample, const Walk *walk)
{
    sample_start(sample, walk);
    return sample_run(sample, walk);
}

static bool ends_before(const Handover *handover, Sample sample, Str base, int64_t offset)
{
    run_walk(&sample, &handover->tail_walk);
    return lowest_offset(&sample, handover->tail, base) < offset && !sample.has_failed;
}

// Compares the tail's first two steps in a buffer with the step that the vector loop did not take.
static Seam seam_in_buffer(const Handover *handover, Sample stopped, Str base, bool *meets)
{
    Sample further = stopped;
    sample_step(&further, &handover->vector_walk, 1);
    int64_t reached = lowest_offset(&stopped, handover->body, base);
    bool goes_up = lowest_offset(&further, handover->body, base) > reached;

    Sample tail = stopped;
    sample_start(&tail, &handover->tail_walk);
    int64_t first = lowest_offset(&tail, handover->tail, base);
    bool runs = sample_value(&tail, handover->tail_walk.condition);
    sample_step(&tail, &handover->tail_walk, 1);
    int64_t advance = lowest_offset(&tail, handover->tail, base) - first;
    if (tail.has_failed || further.has_failed || !goes_up || advance < 0)
        return SEAM_SOUND;
    *meets |= first == reached;
    if (first > reached)
        return SEAM_GAP;
    if (runs && first < reached)
        return ends_before(handover, stopped, base, reached) ? SEAM_ENDS_DIFFER : SEAM_OVERLAP;
    bool skips = advance >= FEWEST_LANES && advance > count_accesses(handover->tail, base);
    return advance == 0 || skips ? SEAM_OUT_OF_STEP : SEAM_SOUND;
}

// Going back in one buffer and not in another pairs the wrong elements, which is never harmless.
static Seam seam_in_buffers(const Handover *handover, Sample stopped, Str *buffer)
{
    Seam seam = SEAM_SOUND;
    bool meets_in_one = false;
    FOR_EACH(address, handover->tail->accesses) {
        if (!is_measurable(handover, address))
            continue;
        Seam own = seam_in_buffer(handover, stopped, address->base, &meets_in_one);
        if (seam == SEAM_SOUND && own != SEAM_SOUND) {
            seam = own;
            *buffer = address->name;
        }
    }
    if ((seam == SEAM_OVERLAP || seam == SEAM_ENDS_DIFFER) && meets_in_one)
        return SEAM_OUT_OF_STEP;
    return seam == SEAM_OVERLAP && handover->may_repeat ? SEAM_SOUND : seam;
}

// Even a tail with nothing to do stands at its end, and not beyond it.
static bool starts_past_its_end(const Walk *tail, Sample sample)
{
    sample_start(&sample, tail);
    sample_step(&sample, tail, -1);
    bool is_past_end = !sample_value(&sample, tail->condition);
    sample_step(&sample, tail, -SAMPLE_LENGTH);
    return is_past_end && sample_value(&sample, tail->condition) && !sample.has_failed;
}

// The length just fills its last vector, and yet the tail finds one more element.
static bool takes_one_more(const Handover *handover, Sample sample)
{
    Sample shorter = sample;
    shorter.length_value--;
    return run_walk(&sample, &handover->vector_walk) > run_walk(&shorter, &handover->vector_walk)
           && run_walk(&sample, &handover->tail_walk) == 1 && !sample.has_failed
           && !shorter.has_failed;
}

// The vector loop takes no step for the elements that are left over, and the tail takes none
// either.
static bool never_runs(const Handover *handover, Sample whole)
{
    Sample shortest = whole;
    int64_t vector_steps = run_walk(&shortest, &handover->vector_walk);
    for (int64_t left = 1; left < FEWEST_LANES; left++) {
        Sample sample = whole;
        sample.length_value += left;
        if (run_walk(&sample, &handover->vector_walk) != vector_steps
            || run_walk(&sample, &handover->tail_walk) != 0 || sample.has_failed)
            return false;
    }
    Sample longer = whole;
    longer.length_value *= 2;
    return run_walk(&longer, &handover->vector_walk) > vector_steps;
}

static Meeting meeting_for_width(const Handover *handover, Str length, int64_t lanes)
{
    Sample whole = {lanes, length, SAMPLE_LENGTH, SAMPLE_OTHER};
    for (size_t i = 0; i < COUNT_OF(remainders); i++) {
        Sample sample = whole;
        sample.length_value += remainders[i];
        if (run_walk(&sample, &handover->vector_walk) == 0 || sample.has_failed)
            return (Meeting){SEAM_SOUND};
        Meeting meeting = {.ends_differ = starts_past_its_end(&handover->tail_walk, sample)};
        meeting.seam = seam_in_buffers(handover, sample, &meeting.buffer);
        if (meeting.seam == SEAM_SOUND && meeting.ends_differ)
            meeting.seam = SEAM_ENDS_DIFFER;
        if (meeting.seam != SEAM_SOUND)
            return meeting;
    }
    if (never_runs(handover, whole))
        return (Meeting){SEAM_NEVER_RUNS};
    return (Meeting){takes_one_more(handover, whole) ? SEAM_ONE_TOO_MANY : SEAM_SOUND};
}

// Code may rely on the width that it is built for, so a fault must show at every width.
static Meeting meeting_for_length(const Handover *handover, Str length)
{
    Meeting meeting = {SEAM_SOUND};
    for (int64_t lanes = MOST_LANES; lanes >= FEWEST_LANES; lanes /= 2) {
        meeting = meeting_for_width(handover, length, lanes);
        if (meeting.seam == SEAM_SOUND)
            break;
    }
    return meeting;
}

static StrVec lengths_of(Arena *arena, const Walk *walk)
{
    StrVec keys = lengths_in_moves(arena, walk->starts);
    add_lengths(arena, &keys, walk->condition);
    return keys;
}

static void add_widths_of(Arena *arena, StrVec *names, const Walk *walk, const Machine *step)
{
    add_widths(arena, names, walk->condition);
    FOR_EACH(move, walk->starts)
        add_widths(arena, names, move->value);
    FOR_EACH(move, walk->steps)
        add_widths(arena, names, move->value);
    FOR_EACH(address, step->accesses) {
        if (address->vector == 0)
            add_widths(arena, names, address->pointer);
    }
}

static size_t count_shared(StrVec some, StrVec others)
{
    size_t count = 0;
    FOR_EACH(key, some)
        count += strvec_has(others, *key);
    return count;
}

// Samples prove nothing where two values are related in a way that the code does not show.
static bool are_comparable(const Handover *handover)
{
    Arena *arena = handover->arena;
    StrVec vector = lengths_of(arena, &handover->vector_walk);
    StrVec tail = lengths_of(arena, &handover->tail_walk);
    StrVec known_to_tail = lengths_in_moves(arena, handover->vector_walk.starts);
    FOR_EACH(key, tail)
        strvec_add_once(arena, &known_to_tail, *key);
    StrVec widths = {0};
    add_widths_of(arena, &widths, &handover->vector_walk, handover->body);
    add_widths_of(arena, &widths, &handover->tail_walk, handover->tail);
    return vector.count <= MAX_SYMBOLS && widths.count <= 1
           && count_shared(tail, vector) == tail.count && known_to_tail.count == vector.count
           && lengths_in_moves(arena, handover->vector_walk.steps).count == 0
           && lengths_in_moves(arena, handover->tail_walk.steps).count == 0;
}

// The vector loop works out its end from a length of which the tail knows nothing.
static bool has_other_length(const Handover *handover)
{
    Arena *arena = handover->arena;
    StrVec vector = {0};
    add_lengths(arena, &vector, handover->vector_walk.condition);
    StrVec tail = {0};
    add_lengths(arena, &tail, handover->tail_walk.condition);
    if (tail.count == 0)
        tail = lengths_in_moves(arena, handover->tail_walk.starts);
    return handover->vector_walk.condition->has_width && vector.count
           && !handover->tail_walk.condition->unknowns && count_shared(tail, vector) == 0;
}

// After `x += i` or `n -= i`, a name no longer means what it did in the vector loop.
static bool changes_a_symbol(const Machine *machine, const Node *loop, const Node *tail)
{
    const Node *function = node_function(loop);
    for (const Node *node = node_walk_past(loop, function); node && node != tail;
         node = node_walk(node, function)) {
        if (node->kind != NODE_NAME || !node->var || machine_steps(machine, node->var)
            || !node_defines(node))
            continue;
        Type type = variable_type(machine->codebase, node->var);
        if ((type.flags & FLAG_POINTER) || strvec_has(machine->bounds, node->name)
            || str_is(machine_element_type(machine, type), "int"))
            return true;
    }
    return false;
}

static bool reads_buffer(const Formula *value, Str base, size_t *budget)
{
    if (value->kind == FORMULA_LOAD)
        return str_eq(value->address.base, base);
    for (size_t i = 0; i<value->operand_count && * budget> 0; i++) {
        --*budget;
        if (reads_buffer(value->operands[i], base, budget))
            return true;
    }
    return false;
}

// False for a sum, and for arithmetic in place.
static bool may_repeat(const Machine *tail)
{
    StepResults step = machine_results(tail);
    FOR_EACH(result, step.results) {
        const Formula *value = result->value;
        size_t budget = SAMPLE_LENGTH;
        bool builds_on_itself =
            result_is_accumulator(result) || reads_buffer(value, result->address.base, &budget);
        if (builds_on_itself && value->kind == FORMULA_OPERATION
            && !setting_lists(tail->settings, "repeatable", value->name))
            return false;
    }
    return true;
}

Meeting search_meeting(const LoopSearch *search, const Node *tail_loop)
{
    Machine machine = machine_new(search->arena, search->unit);
    machine_enter_loop(&machine, search->loop);
    machine_enter_loop(&machine, tail_loop);
    Handover handover = {search->arena, .body = &search->body, .tail = &machine};
    if (loop_around(search->loop) != loop_around(tail_loop)
        || changes_a_symbol(&machine, search->loop, tail_loop)
        || !walk_read(&handover.vector_walk, &machine, search->loop, NULL)
        || !walk_read(&handover.tail_walk, &machine, tail_loop, search->loop))
        return (Meeting){SEAM_SOUND};
    machine.accesses.count = 0;
    machine_execute(&machine, node_child(tail_loop, ROLE_BODY));
    handover.may_repeat = may_repeat(&machine);
    if (has_other_length(&handover))
        return (Meeting){SEAM_OTHER_LENGTH};
    if (!are_comparable(&handover))
        return (Meeting){SEAM_SOUND};
    StrVec lengths = {0};
    add_lengths(search->arena, &lengths, handover.vector_walk.condition);
    StrVec starts = lengths_in_moves(search->arena, handover.vector_walk.starts);
    bool counts_down = lengths.count == 0;
    lengths = counts_down ? starts : lengths;
    FOR_EACH(length, lengths) {
        if (!counts_down && strvec_has(starts, *length))
            continue;
        Meeting meeting = meeting_for_length(&handover, *length);
        if (meeting.seam != SEAM_SOUND)
            return meeting;
    }
    return (Meeting){SEAM_SOUND};
}
