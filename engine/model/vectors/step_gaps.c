// Whether the vectors of one step cover all the elements that the step moves past.
#include "engine/model/vectors/loop_search.h"
#include "engine/model/vectors/samples.h"

enum {
    SAMPLE_LANES = 16,
    SAMPLE_OTHER = 1024,
    MAX_DEPTH = 12,
};

// Every width in it is that of `vector_type`, and no inner loop adds to it.
static bool is_measured_in(const Formula *formula, Str vector_type)
{
    if (formula->depth > MAX_DEPTH || str_is(formula->key, INNER_POSITION_KEY)
        || (formula->kind == FORMULA_WIDTH && !str_eq(formula->owner, vector_type)))
        return false;
    for (size_t i = 0; i < formula->operand_count; i++) {
        if (!is_measured_in(formula->operands[i], vector_type))
            return false;
    }
    return true;
}

// A step of a run-time size, or a start at a vector of its own, shares the work with other threads.
static bool walks_alone_by(const LoopSearch *search, const Walk *walk, Str vector_type)
{
    FOR_EACH(start, walk->starts) {
        if (start->value->has_width)
            return false;
    }
    FOR_EACH(step, walk->steps) {
        if (!step->value->has_width || !is_measured_in(step->value, vector_type))
            return false;
    }
    return lengths_in_moves(search->arena, walk->steps).count == 0;
}

// How many vectors a step takes from the buffer; zero if that is not known.
static int64_t count_vectors(const Machine *body, const Address *buffer, Sample *sample)
{
    int64_t count = 0;
    FOR_EACH(address, body->accesses) {
        if (address->base.len && !address->is_unplaced && !str_eq(address->base, buffer->base))
            continue;
        if (address->is_unplaced || !str_eq(address->vector_type, buffer->vector_type)
            || address->is_strided || address->view.len
            || !is_measured_in(address->pointer, buffer->vector_type))
            return 0;
        bool is_new = true;
        for (const Address *earlier = body->accesses.items; earlier != address; earlier++)
            is_new &=
                !str_eq(earlier->base, address->base)
                || sample_value(sample, earlier->pointer) != sample_value(sample, address->pointer);
        count += is_new;
    }
    return count;
}

static bool has_gap(const Machine *body, const Walk *walk, const Address *buffer)
{
    Sample sample = {SAMPLE_LANES, .other_value = SAMPLE_OTHER};
    sample_start(&sample, walk);
    int64_t covered = count_vectors(body, buffer, &sample) * SAMPLE_LANES;
    int64_t first = sample_value(&sample, buffer->pointer);
    sample_step(&sample, walk, 1);
    int64_t advance = sample_value(&sample, buffer->pointer) - first;
    return covered > 0 && covered < advance && !sample.has_failed;
}

Str search_buffer_with_gaps(const LoopSearch *search)
{
    const Machine *body = &search->body;
    Machine machine = machine_new(search->arena, search->unit);
    machine_enter_loop(&machine, search->loop);
    Walk walk;
    if (body->obstacle || body->counts_lanes || !walk_read(&walk, &machine, search->loop, NULL))
        return (Str){0};
    // Code that is not understood may load the other vectors.
    FOR_EACH(slot, body->slots) {
        if (slot->value->unknowns)
            return (Str){0};
    }
    FOR_EACH(address, body->accesses) {
        if (address->varies && address->base.len && address->vector_type.len
            && walks_alone_by(search, &walk, address->vector_type) && has_gap(body, &walk, address))
            return address->name;
    }
    return (Str){0};
}
