#include "engine/model/tensors/round_trips.h"

#include "engine/model/flow/access.h"
#include "engine/model/flow/callees.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/tensors/devices.h"
#include "engine/model/tensors/values.h"

enum {
    LONGEST_HELPER = 200, // in tokens
    DEEPEST_HELPER = 4,
};

typedef struct {
    // Halves of a RoundTrip. By function: the departure whose result it returns. By parameter: the
    // arrival that a host value in it comes to.
    Map transfers;
    unsigned depth;
} Helpers;

static RoundTrip helper_transfer(Codebase *codebase, const Node *key);

static bool copies_into_receiver(Codebase *codebase, const Node *call)
{
    return call_receiver(call) && flow_lists(codebase, "devices.copying_in", call_name(call));
}

static const Node *small_helper(Codebase *codebase, const Node *call)
{
    const Node *helper = helper_called_by(codebase, call);
    return helper && helper->end_token - helper->first_token <= LONGEST_HELPER ? helper : NULL;
}

static const Node *argument_for(const Node *call, const Node *parameter)
{
    const Node *named = call_keyword(call, parameter->name);
    size_t position = 0;
    FOR_ROLE(earlier, parameter->parent, ROLE_PARAMETER)
        position += earlier->first_token < parameter->first_token;
    bool takes_object = node_is_python(call) && call_receiver(call);
    FOR_ROLE(decorator, parameter->parent, ROLE_DECORATOR)
        takes_object &= !str_is(decorator->name, "staticmethod");
    if (named || (takes_object && position == 0))
        return named;
    return call_argument(call, position - takes_object);
}

// Whether the call tells a helper's `x.to(device)` or `out.copy_(x)` to stay on the host.
static bool is_aimed_at_host(const Spread *on_host, const Node *call, const RoundTrip *half)
{
    FOR_DESCENDANT(part, half->arrival) {
        const Node *parameter = part->var ? part->var->declaration : NULL;
        if (!node_is(parameter, NODE_PARAMETER) || node_contains(half->value, part))
            continue;
        const Node *given = argument_for(call, parameter);
        given = given ? given : node_child(parameter, ROLE_VALUE);
        if (names_host(on_host, given) || value_is_on_host(on_host, given))
            return true;
    }
    return false;
}

static bool helper_sends_to_device(const Spread *on_host, const Node *call, const Node *value)
{
    FOR_ROLE(parameter, small_helper(on_host->codebase, call), ROLE_PARAMETER) {
        if (argument_for(call, parameter) != value)
            continue;
        RoundTrip half = helper_transfer(on_host->codebase, parameter);
        return half.arrival && !is_aimed_at_host(on_host, call, &half);
    }
    return false;
}

// The tensor into which `value` is copied by `tensor.copy_(value)` or `tensor[i] = value`.
static const Node *copy_target(Codebase *codebase, const Node *value)
{
    const Node *call = call_taking(value);
    if (copies_into_receiver(codebase, call))
        return node_contains(node_child(call, ROLE_ARGUMENT), value) ? call_receiver(call) : NULL;
    if (calls_listed(codebase, call, "devices.copying_in") && call_argument(call, 1) == value)
        return call_argument(call, 0);
    const Node *target = value->role == ROLE_VALUE ? node_child(value->parent, ROLE_TARGET) : NULL;
    if (!node_is(value->parent, NODE_ASSIGN) || !node_is(target, NODE_INDEX))
        return NULL;
    // A tensor takes neither a list nor a NumPy array.
    const Node *stored = resolved_value(codebase, value);
    if (stored->kind == NODE_LIST || stored->kind == NODE_COMPREHENSION
        || calls_listed(codebase, stored, "devices.leaving_torch"))
        return NULL;
    const Node *object = node_child(target, ROLE_OBJECT);
    const Node *index = node_child(target, ROLE_VALUE);
    bool is_whole = node_is(index, NODE_SLICE) || node_is_named(index, NODE_CONSTANT, "...");
    bool is_tensor =
        call_allocates_tensor(codebase, resolved_value(codebase, object))
        || (node_is_python(object) && (is_whole || expression_is_tensor(codebase, object)));
    return is_tensor ? object : NULL;
}

static bool copies_memory(Codebase *codebase, const Node *call, const char *direction)
{
    return calls_listed(codebase, call, "devices.copying_memory")
           && flow_lists(codebase, direction, node_name(call_argument(call, 3)));
}

// `x` in `x.data()`, `x.data_ptr<T>() + 1` and their casts; any other expression itself.
static const Node *pointer_source(Codebase *codebase, const Node *pointer)
{
    pointer = without_casts(pointer);
    if (node_is_named(pointer, NODE_BINARY, "+"))
        pointer = without_casts(pointer->first_child);
    bool is_taken = call_receiver(pointer)
                    && (calls_listed(codebase, pointer, "tensors.exposing")
                        || calls_listed(codebase, pointer, "tensors.pointing"));
    return is_taken ? call_receiver(pointer) : pointer;
}

// The call or assignment that takes a host value to the device.
static const Node *arrival_of(const Spread *on_host, const Node *value)
{
    Codebase *codebase = on_host->codebase;
    const Node *target = copy_target(codebase, value);
    if (target)
        return value_is_on_host(on_host, target) ? NULL : value->parent;
    const Node *taker = call_taking(value);
    if (helper_sends_to_device(on_host, taker, value))
        return taker;
    if (copies_memory(codebase, taker, "devices.to_device"))
        return call_argument(taker, 1) == value ? taker : NULL;
    const Node *call = method_call_on(value);
    if (calls_listed(codebase, call, "devices.loading"))
        return NULL;
    if (calls_listed(codebase, taker, "devices.loading"))
        call = taker;
    else if (calls_listed(codebase, taker, "devices.mapping"))
        call = node_child(call_argument(taker, 0), ROLE_BODY);
    return transfer_destination(on_host, call) == PLACE_DEVICE ? call : NULL;
}

// A store through a pointer or accessor fills the tensor that it came from.
static void store(Spread *on_host, const Node *place, const Node *value)
{
    spread_store(on_host, place, value);
    const Node *pointer = without_casts(resolved_value(on_host->codebase, place_root(place)));
    const Node *source = pointer_source(on_host->codebase, pointer);
    if (source != pointer)
        spread_store(on_host, source, value);
}

// In `kernel(result, host);` a tensor that was just allocated on the host is there to be filled.
static void fill_fresh_arguments(Spread *on_host, const Node *value, const Node *call)
{
    enum {
        MOST_ARGUMENTS = 32,
    };
    Codebase *codebase = on_host->codebase;
    if (!node_is(call->parent, NODE_EXPRESSION) || node_count(call, ROLE_ARGUMENT) > MOST_ARGUMENTS
        || calls_listed(codebase, call, "tensors.computing"))
        return;
    FOR_ROLE(argument, call, ROLE_ARGUMENT) {
        const Node *tensor = pointer_source(codebase, argument);
        const Node *made = resolved_value(codebase, tensor);
        if (calls_listed(codebase, made, "tensors.unfilled") && value_is_on_host(on_host, made))
            spread_store(on_host, tensor, value);
    }
}

static bool gives_no_elements(Codebase *codebase, const Node *call)
{
    return calls_listed(codebase, call, "tensors.extracting")
           || (!call_receiver(call) && calls_listed(codebase, call, "tensors.to_scalar"))
           || (call_allocates_tensor(codebase, call)
               && !calls_listed(codebase, call, "devices.loading"));
}

static const Node *carry_through_call(Spread *on_host, const Node *value, const Node *call)
{
    Codebase *codebase = on_host->codebase;
    const Node *receiver = call_receiver(call);
    if (spread_origin(on_host, call) || gives_no_elements(codebase, call))
        return NULL;
    // The other arguments of a view or conversion only say how it is done.
    if (calls_listed(codebase, call, "tensors.viewing") && call_subject(codebase, call) != value
        && !calls_listed(codebase, call, "modifying_methods")
        && (!node_is_python(call) || expression_is_tensor(codebase, call_subject(codebase, call))))
        return NULL;
    if (receiver && calls_listed(codebase, call, "devices.converting"))
        return NULL;
    fill_fresh_arguments(on_host, value, call);
    if (receiver
        && (calls_listed(codebase, call, "storing_methods")
            || (calls_listed(codebase, call, "modifying_methods")
                && value_is_on_host(on_host, receiver))))
        store(on_host, receiver, value);
    else if (!receiver && calls_listed(codebase, call, "writes_first_argument"))
        store(on_host, call_argument(call, 0), value);
    const Node *output = call_keyword(call, S("out"));
    if (output && output != value)
        store(on_host, output, value);
    return call;
}

static const Node *carry_host_value(Spread *on_host, const Node *value)
{
    Codebase *codebase = on_host->codebase;
    const Node *parent = value->parent;
    if (is_only_described(codebase, value) || arrival_of(on_host, value))
        return NULL;
    if (call_taking(value))
        return carry_through_call(on_host, value, call_taking(value));
    switch (parent->kind) {
    case NODE_MEMBER:
        if (flow_lists(codebase, "tensors.extracting", parent->name))
            return NULL;
        return parent->role == ROLE_CALLEE ? parent->parent : parent;
    case NODE_ASSIGN:
        if (value->role == ROLE_VALUE && !node_defines(node_child(parent, ROLE_TARGET)))
            store(on_host, node_child(parent, ROLE_TARGET), value);
        return NULL;
    case NODE_INDEX:
        return value->role == ROLE_OBJECT ? parent : NULL;
    case NODE_CONDITIONAL:
        return value->role == ROLE_CONDITION ? NULL : parent;
    case NODE_LAMBDA:
        return calls_listed(codebase, call_taking(parent), "devices.mapping") ? parent->parent
                                                                              : NULL;
    case NODE_BINARY:
    case NODE_UNARY:
    case NODE_CAST:
    case NODE_TUPLE:
    case NODE_LIST:
    case NODE_DICT:
    case NODE_PAIR:
    case NODE_COMPREHENSION:
        return parent;
    default:
        return NULL;
    }
}

static bool asks_for_device(Codebase *codebase, const Node *mention)
{
    return node_is(mention->parent, NODE_MEMBER)
           && flow_lists(codebase, "devices.members", mention->parent->name);
}

static bool may_be_on_device(Codebase *codebase, const Node *value)
{
    return expression_is_tensor(codebase, value)
           || any_mention(codebase, node_var(value), asks_for_device);
}

// The argument of which a helper returns a host copy; NULL if it returns none.
static const Node *fetched_by_helper(Codebase *codebase, const Node *call)
{
    const Node *helper = small_helper(codebase, call);
    const Node *fetched = helper ? helper_transfer(codebase, helper).value : NULL;
    FOR_DESCENDANT(part, fetched) {
        if (part->var && node_is(part->var->declaration, NODE_PARAMETER)
            && argument_for(call, part->var->declaration))
            return argument_for(call, part->var->declaration);
    }
    return fetched ? call_argument(call, 0) : NULL;
}

// What a call copies to the host; NULL if it does no such thing.
static const Node *departing_value(const Spread *on_host, const Node *call)
{
    Codebase *codebase = on_host->codebase;
    const Node *first = call_argument(call, 0);
    // A copy into `&count` is the raw form of `.item()`.
    if (copies_memory(codebase, call, "devices.to_host"))
        return node_is(without_casts(first), NODE_UNARY) ? NULL : call_argument(call, 1);
    const Node *value = NULL;
    if (copies_into_receiver(codebase, call)) {
        if (value_is_on_host(on_host, call_receiver(call)) && may_be_on_device(codebase, first))
            value = first;
    } else if (transfer_destination(on_host, call) == PLACE_HOST) {
        if (!calls_listed(codebase, call, "devices.loading"))
            value = call_receiver(call);
        else if (may_be_on_device(codebase, first))
            value = first;
    } else {
        value = fetched_by_helper(codebase, call);
    }
    return value_is_on_host(on_host, value) ? NULL : value;
}

// In a loop, `x = xs[i].to(device); ...; xs[i] = x.cpu()` fetches another element each time.
static bool is_other_element(const Node *departure, const Node *arrival)
{
    const Node *target = node_child(departure->parent, ROLE_TARGET);
    return arrival->end_token <= departure->first_token && node_is(target, NODE_INDEX);
}

// Gives what each departure copies.
static Map follow_departures(Spread *on_host, const Node *function)
{
    Codebase *codebase = on_host->codebase;
    Map departed = {0};
    FOR_DESCENDANT(call, function) {
        const Node *value = call->kind == NODE_CALL ? departing_value(on_host, call) : NULL;
        if (!value)
            continue;
        map_put_pointer(on_host->arena, &departed, call, value);
        if (copies_into_receiver(codebase, call))
            spread_store(on_host, call_receiver(call), call);
        else if (copies_memory(codebase, call, "devices.to_host"))
            spread_store(on_host, pointer_source(codebase, call_argument(call, 0)), call);
        spread_from(on_host, call);
    }
    return departed;
}

static RoundTrip returned_departure(Spread *on_host, const Node *function)
{
    Map departed = follow_departures(on_host, function);
    FOR_EACH(value, on_host->values) {
        const Node *departure = spread_origin(on_host, *value);
        if (node_is((*value)->parent, NODE_RETURN) && node_function(*value) == function)
            return (RoundTrip){departure, map_get_pointer(&departed, departure)};
    }
    return (RoundTrip){0};
}

static RoundTrip arrival_of_parameter(Spread *on_host, const Node *parameter)
{
    NodeVec uses = parameter->var ? later_uses(on_host->codebase, parameter) : (NodeVec){0};
    FOR_EACH(use, uses)
        spread_from(on_host, *use);
    FOR_EACH(value, on_host->values) {
        const Node *arrival = arrival_of(on_host, *value);
        if (arrival)
            return (RoundTrip){.value = *value, .arrival = arrival};
    }
    return (RoundTrip){0};
}

static void *new_helper_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Helpers);
}

static RoundTrip helper_transfer(Codebase *codebase, const Node *key)
{
    Helpers *helpers = codebase_model(codebase, new_helper_cache);
    RoundTrip *half = map_get_pointer(&helpers->transfers, key);
    if (!half && helpers->depth < DEEPEST_HELPER) {
        half = NEW(codebase->arena, RoundTrip);
        map_put_pointer(codebase->arena, &helpers->transfers, key, half);
        Spread on_host = {
            .codebase = codebase, .arena = codebase->arena, .carrier = carry_host_value};
        helpers->depth++;
        *half = key->kind == NODE_PARAMETER ? arrival_of_parameter(&on_host, key)
                                            : returned_departure(&on_host, key);
        helpers->depth--;
    }
    return half ? *half : (RoundTrip){0};
}

NodeVec transfers_inside_helper(Codebase *codebase, Arena *scratch, const Node *call)
{
    NodeVec transfers = {0};
    const Node *helper = small_helper(codebase, call);
    if (helper && helper_transfer(codebase, helper).departure)
        VEC_PUSH(scratch, &transfers, helper_transfer(codebase, helper).departure);
    FOR_ROLE(parameter, helper, ROLE_PARAMETER) {
        if (helper_transfer(codebase, parameter).arrival)
            VEC_PUSH(scratch, &transfers, helper_transfer(codebase, parameter).arrival);
    }
    return transfers;
}

RoundTripVec round_trips_in(Codebase *codebase, Arena *scratch, const Node *function)
{
    Spread on_host = {.codebase = codebase, .arena = scratch, .carrier = carry_host_value};
    Map departed = follow_departures(&on_host, function);
    RoundTripVec trips = {0};
    FOR_EACH(value, on_host.values) {
        const Node *departure = spread_origin(&on_host, *value);
        const Node *copied = map_get_pointer(&departed, departure);
        const Node *arrival = copied ? arrival_of(&on_host, *value) : NULL;
        if (arrival && !is_other_element(departure, arrival)) {
            VEC_PUSH(scratch, &trips, (RoundTrip){departure, copied, arrival});
            map_put_pointer(scratch, &departed, departure, NULL);
        }
    }
    return trips;
}
