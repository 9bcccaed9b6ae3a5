// Vector steps that take the last elements: with a count, or overlapping the step before.
#include "engine/model/vectors/loop_search.h"

static bool has_count(const Node *store)
{
    return node_count(store, ROLE_ARGUMENT) > (call_receiver(store) ? 1 : 2);
}

bool search_is_counted_store(const LoopSearch *search, const Node *call)
{
    return search_calls(search, "stores", call) && call_receiver(call) && has_count(call)
           && (search_speaks_of_remainder(search, call_argument(call, 0))
               || search_speaks_of_remainder(search, call_argument(call, 1)));
}

bool search_is_overlapping_store(const LoopSearch *search, const Node *call)
{
    return search_calls(search, "stores", call)
           && search_value(search, call_argument(call, 0))->has_width;
}

static bool walks_shared_memory(const LoopSearch *search, const Node *pointer)
{
    Address address = machine_address(&search->body, search_value(search, pointer));
    return address.varies && address.is_distinct;
}

bool search_counts_loads_only(const LoopSearch *search, const Node *step)
{
    bool counts_loads = false;
    bool stores_whole = false;
    FOR_DESCENDANT(part, step) {
        bool is_store = search_calls(search, "stores", part);
        if ((is_store && has_count(part)) || (part->kind == NODE_IF && part != step)
            || search_calls(search, "lane_counts", part))
            return false;
        stores_whole |= is_store && walks_shared_memory(search, call_argument(part, 0));
        counts_loads |= search_calls(search, "loads", part)
                        && search_value(search, call_argument(part, 1))->has_index;
    }
    return counts_loads && stores_whole;
}
