#include "engine/model/cpp/dispatch.h"

bool is_dispatch_call(const Rules *rules, const Node *call)
{
    return setting_lists(rules->settings, "dispatch.macros", call_name(call));
}

static DtypeSet dtypes_in_name(const Rules *rules, Str name)
{
    DtypeSet dtypes = 0;
    size_t longest = 0;
    FOR_EACH_MEMBER(family, setting(rules->settings, "dispatch.families")) {
        if (family->key.len > longest && str_contains(name, family->key)) {
            longest = family->key.len;
            dtypes = dtypes_from_texts(rules, setting_texts(family, ""));
        }
    }
    FOR_EACH_MEMBER(addition, setting(rules->settings, "dispatch.additions")) {
        if (str_contains(name, addition->key))
            dtypes |= dtypes_from_texts(rules, setting_texts(addition, ""));
    }
    return dtypes;
}

// `kHalf`, `AT_EXPAND(AT_ALL_TYPES)`, or a case of a switch; but not `iter.dtype()`.
static DtypeSet dtypes_in_argument(const Rules *rules, const Node *argument)
{
    if (node_is(argument, NODE_NAME) && !argument->var) {
        DtypeSet named = DTYPE_BIT(dtype_from_spelling(rules, argument->name)) & DTYPES_ALL;
        return named | dtypes_in_name(rules, argument->name);
    }
    bool is_macro = node_is(argument, NODE_CALL) && !call_receiver(argument);
    return is_macro ? dispatched_dtypes(rules, argument) : 0;
}

DtypeSet dispatched_dtypes(const Rules *rules, const Node *call)
{
    DtypeSet dtypes = dtypes_in_name(rules, call_name(call));
    FOR_ROLE(argument, call, ROLE_ARGUMENT)
        dtypes |= dtypes_in_argument(rules, argument);
    return dtypes;
}
