// Variables, paths and suspicions.
#include "engine/model/triton/machine.h"

enum {
    DEEPEST_NESTING = 400,
    SLOTS_PER_STEP = 32, // copying a state is charged to the budget too
};

static bool spend(Machine *m, size_t steps)
{
    size_t *left = &m->session->steps_left;
    *left -= steps < *left ? steps : *left;
    return *left > 0;
}

bool tm_step(Machine *m)
{
    return spend(m, 1);
}

bool tm_descend(Machine *m)
{
    if (m->depth >= DEEPEST_NESTING)
        m->session->steps_left = 0;
    if (!tm_step(m))
        return false;
    m->depth++;
    return true;
}

bool tm_lists(const Machine *m, const char *list, Str name)
{
    return setting_lists(m->session->words, list, name);
}

Site tm_here(const Machine *m, const Node *node)
{
    return (Site){m->frame->function.path, node};
}

Str tm_excerpt(const Machine *m, const Node *node)
{
    return node_excerpt(m->session->codebase->arena, node);
}

static size_t slot_number(Machine *m, const Var *var)
{
    size_t *number = map_get_pointer(&m->slot_numbers, var);
    if (!number) {
        number = NEW(m->arena, size_t);
        *number = m->slot_numbers.entries.count;
        map_put_pointer(m->arena, &m->slot_numbers, var, number);
        VEC_PUSH(m->arena, &m->variables, var);
    }
    return *number;
}

const Value *tm_get(Machine *m, const Var *var)
{
    size_t number = slot_number(m, var);
    return number < m->state.slots.count ? m->state.slots.items[number] : NULL;
}

void tm_set(Machine *m, const Var *var, const Value *value)
{
    if (!var)
        return;
    size_t number = slot_number(m, var);
    while (m->state.slots.count <= number)
        VEC_PUSH(m->arena, &m->state.slots, NULL);
    m->state.slots.items[number] = value;
}

static State copy_of(Machine *m, const State *state)
{
    State copy = *state;
    size_t count = spend(m, state->slots.count / SLOTS_PER_STEP) ? state->slots.count : 0;
    copy.slots = (ValueVec){NEW_ARRAY(m->arena, const Value *, count), count, count};
    for (size_t i = 0; i < count; i++)
        copy.slots.items[i] = state->slots.items[i];
    return copy;
}

State tm_fork(Machine *m)
{
    return copy_of(m, &m->state);
}

void tm_merge(Machine *m, State *into, const State *other)
{
    if (other->has_ended)
        return;
    if (into->has_ended) {
        *into = copy_of(m, other);
        return;
    }
    into->filled &= other->filled;
    for (size_t i = 0; i < other->slots.count; i++) {
        if (i == into->slots.count)
            VEC_PUSH(m->arena, &into->slots, NULL);
        if (into->slots.items[i] != other->slots.items[i] && tm_step(m))
            into->slots.items[i] = tv_join(m, into->slots.items[i], other->slots.items[i]);
    }
}

void tm_suspect(Machine *m, Suspicion suspicion)
{
    if (m->session->steps_left > 0)
        VEC_PUSH(m->arena, &m->suspicions, suspicion);
}

static bool is_refuted(const Machine *m, const Suspicion *suspicion)
{
    TermVec divisors = m->remainder_divisors;
    FOR_EACH(divisor, divisors) {
        if (suspicion->divisor && term_is_multiple_of(*divisor, suspicion->divisor))
            return true;
    }
    switch (suspicion->fault.kind) {
    case FAULT_STRIDED_INPUT:
        return (suspicion->inputs & m->stride_aware) != 0;
    case FAULT_UNMASKED_LOAD:
    case FAULT_UNMASKED_STORE:
        return m->minds_padding && !term_is(suspicion->divisor, TERM_CONSTANT);
    case FAULT_ZERO_DIVISOR:
        return !m->has_launched;
    default:
        return (suspicion->inputs & m->integers) != 0;
    }
}

// Notes that the node has a fault of these kinds, and says whether that is news.
static bool is_first(Session *session, const Node *node, uint32_t kind, uint32_t equivalent_kinds)
{
    uint32_t *seen = map_get_pointer(&session->reported, node);
    if (!seen) {
        seen = NEW(session->codebase->arena, uint32_t);
        map_put_pointer(session->codebase->arena, &session->reported, node, seen);
    }
    bool is_news = !(*seen & equivalent_kinds);
    *seen |= kind;
    return is_news;
}

// One cast mends all that follows from a load, and one guard all the launches of a wrapper.
static bool is_new_cause(Session *session, const TritonFault *fault)
{
    static const uint32_t PROVEN = (1U << FAULT_UNKNOWN_DTYPE) - 1;
    static const uint32_t OF_PRECISION = (1U << FAULT_UNMASKED_LOAD) - 1;
    uint32_t kind = 1U << fault->kind;
    if (kind & OF_PRECISION) {
        uint32_t equivalent = kind & PROVEN ? PROVEN : OF_PRECISION;
        return is_first(session, fault->source.node, kind, equivalent)
               && is_first(session, node_statement(fault->site.node), kind, equivalent);
    }
    const Node *wrapper = node_function(fault->site.node);
    bool is_per_wrapper = fault->kind == FAULT_NO_EMPTY_GUARD || fault->kind == FAULT_STRIDED_INPUT;
    return is_first(session, is_per_wrapper && wrapper ? wrapper : fault->site.node, kind, kind);
}

static void note_excused_load(Session *session, const TritonFault *fault)
{
    static const uint32_t EXCUSED = 1U << FAULT_KIND_COUNT;
    if (fault->kind <= FAULT_HALF_CHAIN && is_first(session, fault->source.node, EXCUSED, EXCUSED))
        VEC_PUSH(session->codebase->arena, &session->review->excused_loads, fault->source);
}

void tm_report_suspicions(Machine *m)
{
    Session *session = m->session;
    FOR_EACH(suspicion, m->suspicions) {
        suspicion->fault.entry = session->entry;
        if (is_refuted(m, suspicion))
            note_excused_load(session, &suspicion->fault);
        else if (is_new_cause(session, &suspicion->fault))
            VEC_PUSH(session->codebase->arena, &session->review->faults, suspicion->fault);
    }
}
