// A value goes to the CPU and comes back to the device.
#include <inttypes.h>

#include "engine/check.h"
#include "engine/model/tensors/round_trips.h"
#include "engine/syntax/shape.h"

// `x.cpu()` looks the same everywhere, so it is the statement that tells trips apart.
static Str identity_of(CheckContext *cx, const RoundTrip *trip)
{
    return str_format(cx->scratch, "%016" PRIx64,
                      node_shape_hash(cx->scratch, node_statement(trip->departure)));
}

static bool transfer_is_explained(CheckContext *cx, const Node *transfer)
{
    NodeVec inner = transfers_inside_helper(cx->codebase, cx->scratch, transfer);
    FOR_EACH(each, inner) {
        if (check_is_explained(cx, *each))
            return true;
    }
    return check_is_explained(cx, transfer);
}

static void on_function(CheckContext *cx, const Node *function)
{
    if (node_function(function))
        return;
    RoundTripVec trips = round_trips_in(cx->codebase, cx->scratch, function);
    FOR_EACH(trip, trips) {
        bool is_explained =
            transfer_is_explained(cx, trip->departure) || transfer_is_explained(cx, trip->arrival);
        check_report(cx, &(Report){
                             .message = is_explained ? "explained-round-trip" : "round-trip",
                             .at = trip->departure,
                             .identity = identity_of(cx, trip),
                             .args = {{"value", node_excerpt(cx->scratch, trip->value)},
                                      {"line", check_number(cx, node_line(trip->arrival))}},
                         });
    }
}

const Check check_host_round_trip = {
    .name = "host_round_trip",
    .languages = LANG_CPP | LANG_PYTHON,
    .on = {[NODE_FUNCTION] = on_function, [NODE_LAMBDA] = on_function},
};
