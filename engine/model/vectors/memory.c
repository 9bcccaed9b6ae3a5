// The machine's variables and addresses.
#include <math.h>

#include "engine/model/vectors/machine.h"

enum {
    MAX_TERMS = 64,
};

static bool same_address(const Address *a, const Address *b)
{
    return str_eq(a->base, b->base) && a->offset == b->offset && a->varies == b->varies
           && a->vector == b->vector;
}

Slot *machine_slot(const Machine *machine, const Slot *wanted)
{
    FOR_EACH(slot, machine->slots) {
        if (slot->var == wanted->var
            && (slot->var || same_address(&slot->address, &wanted->address)))
            return slot;
    }
    return NULL;
}

void machine_set(Machine *machine, Slot slot)
{
    if (slot.value && slot.value->kind == FORMULA_OPERATION && !slot.value->statement) {
        Formula *placed = NEW(machine->arena, Formula);
        *placed = *slot.value;
        placed->statement = slot.node;
        slot.value = placed;
    }
    Slot *old = machine_slot(machine, &slot);
    if (old)
        *old = slot;
    else
        VEC_PUSH(machine->arena, &machine->slots, slot);
}

// The term as a polynomial over hashes, so that equal sums and products give equal numbers. With
// `bounds_only`, every value is zero that has nothing to do with the loop's bounds.
static uint64_t term_hash(const Machine *machine, const Formula *term, bool bounds_only,
                          size_t *budget)
{
    if (term->kind == FORMULA_CONSTANT)
        return term->value > -INT32_MAX && term->value < INT32_MAX ? (uint64_t)(int64_t)term->value
                                                                   : 0;
    uint64_t operands[MAX_OPERANDS] = {0};
    for (size_t i = 0; i<term->operand_count && * budget> 0; i++) {
        --*budget;
        operands[i] = term_hash(machine, term->operands[i], bounds_only, budget);
    }
    if (formula_is(term, "*"))
        return operands[0] * operands[1];
    if (formula_is(term, "+"))
        return operands[0] + operands[1];
    if (formula_is(term, "-"))
        return term->operand_count == 1 ? -operands[0] : operands[0] - operands[1];
    uint64_t hash = str_hash(HASH_START, term->key.len ? term->key : term->name);
    if (term->operand_count)
        return str_hash(hash, (Str){(const char *)operands, sizeof operands});
    return bounds_only && !strvec_has(machine->bounds, term->key) ? 0 : hash;
}

// What is left of a term without the parts that are made of the loop's bounds alone.
static uint64_t fixed_part(const Machine *machine, const Formula *term)
{
    size_t budget = MAX_TERMS;
    uint64_t whole = term_hash(machine, term, false, &budget);
    budget = MAX_TERMS;
    return whole - term_hash(machine, term, true, &budget);
}

// How many vectors a term such as `2 * width` moves on.
static double vectors_in(const Formula *term)
{
    if (term->kind == FORMULA_WIDTH)
        return !str_is(term->key, LANE_KEY);
    for (size_t i = 0; formula_is(term, "*") && i < 2; i++) {
        if (term->operands[i]->kind == FORMULA_CONSTANT)
            return term->operands[i]->value * vectors_in(term->operands[1 - i]);
    }
    return 0;
}

// Walking down, a vector loop and its tail take what lies below the counter: `i - 8`, `i - 1`.
static bool is_step_down(const Machine *machine, double amount)
{
    FOR_EACH(stepper, machine->steppers) {
        if (stepper->goes_down && stepper->amount && var_is_used_as_index(stepper->var))
            return amount == -1 || amount == -machine->literal_step;
    }
    return false;
}

static void add_constant(const Machine *machine, Address *address, double amount)
{
    if (is_step_down(machine, amount))
        return;
    bool is_next_vector =
        amount > 0 && amount < machine->literal_step && fmod(amount, FEWEST_LANES) == 0;
    if (is_next_vector || (amount > 0 && amount < machine->tail_step))
        address->vector += amount;
    else if (amount > -INT32_MAX && amount < INT32_MAX)
        address->offset += (uint64_t)(int64_t)amount;
}

static bool advances_by_elements(const Formula *term)
{
    if (term->kind == FORMULA_INDEX)
        return true;
    // The index counts whole vectors.
    return formula_is(term, "*") && term->has_width && term->depth == 1;
}

static Str stride_in(const Formula *term)
{
    for (size_t i = 0; formula_is(term, "*") && i < 2; i++) {
        const Formula *factor = term->operands[i];
        if (factor->kind != FORMULA_CONSTANT && !factor->has_index)
            return factor->key.len ? factor->key : factor->name;
    }
    return (Str){0};
}

// A tail may start from a moved pointer where the body adds an index, so terms that have to do with
// the loop's bounds cannot tell two addresses apart.
static void add_term(const Machine *machine, Address *address, const Formula *term,
                     bool is_negative, size_t *budget)
{
    bool is_sum = (formula_is(term, "+") || formula_is(term, "-")) && term->operand_count == 2;
    if (term->is_pointer && term->address.view.len)
        address->view = term->address.view;
    if (is_sum && *budget > 0) {
        --*budget;
        add_term(machine, address, term->operands[0], is_negative, budget);
        add_term(machine, address, term->operands[1], is_negative != formula_is(term, "-"), budget);
    } else if (term->is_pointer && term->kind != FORMULA_OPERATION) {
        address->base = term->kind == FORMULA_SYMBOL ? term->key : (Str){0};
        address->name = term->name;
        address->is_local = term->address.is_scratch;
        address->is_table = term->address.is_table;
        address->is_per_step = term->address.is_per_step;
        address->is_distinct = term->address.is_distinct;
        address->is_unplaced = term->origin == ORIGIN_UNKNOWN && !address->is_local;
        address->is_writable = term->address.is_writable;
        address->may_be_object = term->address.may_be_object;
        address->varies |= term->has_index;
    } else if (term->has_index || term->has_carried) {
        address->varies = true;
        address->positions++;
        address->stride = advances_by_elements(term) ? address->stride : stride_in(term);
        address->is_strided |= is_negative || !advances_by_elements(term);
    } else if (term->kind == FORMULA_CONSTANT) {
        add_constant(machine, address, is_negative ? -term->value : term->value);
    } else if (term->has_width) {
        address->vector += is_negative ? 0 : vectors_in(term);
        address->positions++;
    } else {
        address->positions += fixed_part(machine, term) == 0;
        if (term->has_unknown_origin || term->has_load || term->unknowns)
            address->vague += fixed_part(machine, term);
        address->offset += is_negative ? -fixed_part(machine, term) : fixed_part(machine, term);
    }
}

Address machine_address(const Machine *machine, const Formula *pointer)
{
    Address address = {pointer};
    size_t budget = MAX_TERMS;
    add_term(machine, &address, pointer, false, &budget);
    // An array that the loop walks along is a buffer like any other.
    if (address.is_local && !address.varies)
        address = (Address){pointer,
                            address.base,
                            address.name,
                            .offset = address.is_table ? address.offset : 0,
                            .is_local = true,
                            .is_scratch = true,
                            .is_per_step = address.is_per_step};
    return address;
}

static Str pointee_type(const Formula *pointer)
{
    while (pointer->kind == FORMULA_OPERATION && pointer->is_pointer)
        pointer = pointer->operands[pointer->operands[0]->is_pointer ? 0 : 1];
    return pointer->is_pointer ? pointer->type : (Str){0};
}

// `x + i + 1` as `x[i + 1]`; empty for a pointer of another form.
static Str sum_as_element(const Machine *machine, const Node *pointer)
{
    const Node *first = pointer;
    while (node_is(first, NODE_BINARY))
        first = node_child(first, ROLE_LEFT);
    if (first == pointer || !node_is(first, NODE_NAME) || machine_steps(machine, first->var))
        return (Str){0};
    Str text = node_excerpt(machine->arena, pointer);
    Str start = str_concat(machine->arena, first->name, S(" + "));
    if (!str_starts_with(text, start))
        return (Str){0};
    Str index = str_slice(text, start.len, text.len);
    return str_format(machine->arena, "%.*s[%.*s]", STR_ARG(first->name), STR_ARG(index));
}

static Str describe(const Machine *machine, const Address *address, const Node *place)
{
    Str element = sum_as_element(machine, place);
    if (element.len)
        return element;
    if (node_is(place, NODE_INDEX) || address->name.len == 0)
        return node_excerpt(machine->arena, place);
    return str_format(machine->arena, "%.*s[%s]", STR_ARG(address->name),
                      address->varies ? "i" : "0");
}

static Address access(Machine *machine, const Formula *pointer)
{
    Address address = machine_address(machine, pointer);
    if (!address.is_scratch)
        VEC_PUSH(machine->arena, &machine->accesses, address);
    return address;
}

const Formula *machine_load(Machine *machine, const Formula *pointer, const Node *place)
{
    Slot wanted = {.address = access(machine, pointer)};
    const Slot *stored = wanted.address.base.len ? machine_slot(machine, &wanted) : NULL;
    if (stored)
        return formula_as_vector(machine->arena, stored->value, false);
    return formula_new(machine->arena,
                       (Formula){FORMULA_LOAD, describe(machine, &wanted.address, place),
                                 .address = wanted.address, .type = pointee_type(pointer),
                                 .has_index = wanted.address.varies});
}

// In `*total += x[i]` and `sums[k] += v`, memory serves as an accumulator.
static const Formula *as_accumulation(Machine *machine, const Address *address,
                                      const Formula *value)
{
    for (size_t i = 0; !address->varies && !address->is_per_step && i < value->operand_count; i++) {
        const Formula *old = value->operands[i];
        if (old->kind != FORMULA_LOAD || !same_address(&old->address, address))
            continue;
        Formula changed = *value;
        changed.operands[i] =
            formula_new(machine->arena,
                        (Formula){FORMULA_CARRIED, old->name, address->base, .type = old->type});
        return formula_new(machine->arena, changed);
    }
    return value;
}

void machine_store(Machine *machine, const Formula *pointer, const Formula *value, const Node *node)
{
    Address address = access(machine, pointer);
    value = as_accumulation(machine, &address, value);
    machine_set(machine,
                (Slot){.address = address,
                       .place = describe(machine, &address, NULL),
                       .value = formula_convert(machine->arena, value, pointee_type(pointer)),
                       .node = node});
}

// What is indexed is a pointer, whatever its declaration says.
static const Formula *as_pointer(Machine *machine, const Formula *formula)
{
    if (formula->is_pointer || formula->kind != FORMULA_SYMBOL)
        return formula;
    Formula pointer = *formula;
    pointer.is_pointer = true;
    pointer.type = (Str){0};
    pointer.address.may_be_object = !pointer.address.is_distinct;
    return formula_new(machine->arena, pointer);
}

const Formula *machine_pointer_to(Machine *machine, const Node *place)
{
    if (node_is_named(place, NODE_UNARY, "*"))
        return as_pointer(machine, machine_evaluate(machine, node_child(place, ROLE_VALUE)));
    if (!node_is(place, NODE_INDEX))
        return as_pointer(machine, machine_evaluate(machine, place));
    const Node *object = node_child(place, ROLE_OBJECT);
    const Formula *start = node_is(object, NODE_INDEX)
                               ? machine_pointer_to(machine, object)
                               : as_pointer(machine, machine_evaluate(machine, object));
    const Formula *index = machine_evaluate(machine, node_child(place, ROLE_VALUE));
    // In `a[row][column]`, a row is many elements.
    if (place->role == ROLE_OBJECT && place->parent->kind == NODE_INDEX && index->has_index) {
        Formula row = {FORMULA_SYMBOL, S("row"), S("row length"), .is_known = true};
        index = formula_binary(machine->arena, S("*"), index, formula_new(machine->arena, row));
    }
    return formula_binary(machine->arena, S("+"), start, index);
}
