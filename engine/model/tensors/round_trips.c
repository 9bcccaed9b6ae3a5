#include "engine/model/tensors/round_trips.h"

#include "engine/model/flow/access.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/tensors/devices.h"
#include "engine/model/tensors/values.h"

static bool copies_into_receiver(Codebase *codebase, const Node *call)
{
    return call_receiver(call) && flow_lists(codebase, "devices.copying_in", call_name(call));
}

// The tensor into which `value` is copied by `tensor.copy_(value)` or `tensor[i] = value`.
static const Node *copy_target(Codebase *codebase, const Node *value)
{
    const Node *call = call_taking(value);
    if (copies_into_receiver(codebase, call) && call_argument(call, 0) == value)
        return call_receiver(call);
    const Node *target = value->role == ROLE_VALUE ? node_child(value->parent, ROLE_TARGET) : NULL;
    if (!node_is(value->parent, NODE_ASSIGN) || !node_is(target, NODE_INDEX))
        return NULL;
    const Node *object = node_child(target, ROLE_OBJECT);
    const Node *index = node_child(target, ROLE_VALUE);
    bool is_whole = node_is(index, NODE_SLICE) || node_is_named(index, NODE_CONSTANT, "...");
    bool is_tensor =
        call_allocates_tensor(codebase, resolved_value(codebase, object))
        || (node_is_python(object) && (is_whole || expression_is_tensor(codebase, object)));
    return is_tensor ? object : NULL;
}

// The call or assignment that takes a host value to the device.
static const Node *arrival_of(const Spread *on_host, const Node *value)
{
    Codebase *codebase = on_host->codebase;
    const Node *target = copy_target(codebase, value);
    if (target)
        return value_is_on_host(on_host, target) ? NULL : value->parent;
    const Node *call = method_call_on(value);
    if (!call && calls_listed(codebase, call_taking(value), "devices.loading"))
        call = call_taking(value);
    return transfer_destination(on_host, call) == PLACE_DEVICE ? call : NULL;
}

// A store through a pointer or accessor fills the tensor that it came from.
static void store(Spread *on_host, const Node *place, const Node *value)
{
    spread_store(on_host, place, value);
    const Node *pointer = without_casts(resolved_value(on_host->codebase, place_root(place)));
    if (call_receiver(pointer)
        && (calls_listed(on_host->codebase, pointer, "tensors.exposing")
            || calls_listed(on_host->codebase, pointer, "tensors.pointing")))
        spread_store(on_host, call_receiver(pointer), value);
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
    if (receiver && calls_listed(codebase, call, "devices.converting"))
        return NULL;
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

// What a call copies to the host; NULL if it does no such thing.
static const Node *departing_value(const Spread *on_host, const Node *call)
{
    const Node *value = NULL;
    if (!call_receiver(call))
        return NULL;
    if (copies_into_receiver(on_host->codebase, call)) {
        if (value_is_on_host(on_host, call_receiver(call))
            && expression_is_tensor(on_host->codebase, call_argument(call, 0)))
            value = call_argument(call, 0);
    } else if (transfer_destination(on_host, call) == PLACE_HOST
               && !calls_listed(on_host->codebase, call, "devices.loading")) {
        value = call_receiver(call);
    }
    return value_is_on_host(on_host, value) ? NULL : value;
}

RoundTripVec round_trips_in(Codebase *codebase, Arena *scratch, const Node *function)
{
    Spread on_host = {.codebase = codebase, .arena = scratch, .carrier = carry_host_value};
    Map departed = {0};
    FOR_DESCENDANT(call, function) {
        const Node *value = departing_value(&on_host, call);
        if (!value)
            continue;
        map_put_pointer(scratch, &departed, call, value);
        if (copies_into_receiver(codebase, call))
            spread_store(&on_host, call_receiver(call), call);
        spread_from(&on_host, call);
    }

    RoundTripVec trips = {0};
    FOR_EACH(value, on_host.values) {
        const Node *departure = spread_origin(&on_host, *value);
        const Node *copied = map_get_pointer(&departed, departure);
        const Node *arrival = copied ? arrival_of(&on_host, *value) : NULL;
        if (arrival) {
            VEC_PUSH(scratch, &trips, (RoundTrip){departure, copied, arrival});
            map_put_pointer(scratch, &departed, departure, NULL);
        }
    }
    return trips;
}
