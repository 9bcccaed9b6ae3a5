#include "engine/model/operators/restrictions.h"

#include "engine/model/cpp/dispatch.h"
#include "engine/model/dtype_checks.h"

enum {
    MOST_RESTRICTIONS = 6,
};

static DtypeSet dtypes_of_decorator(const DtypeReader *reader, const Node *decorator)
{
    FOR_DESCENDANT(call, decorator) {
        if (!setting_lists(reader->settings, "dtype_lists", call_name(call)))
            continue;
        DtypeSet dtypes = 0;
        FOR_ROLE(argument, call, ROLE_ARGUMENT)
            dtypes |= dtypes_named(reader, argument);
        return dtypes ? dtypes : DTYPES_ALL;
    }
    return DTYPES_ALL;
}

// A macro that the rules do not know may allow anything.
static DtypeSet dtypes_dispatched_in(const DtypeReader *reader)
{
    const Rules *rules = reader->codebase->rules;
    DtypeSet dtypes = 0;
    FOR_DESCENDANT(node, reader->site.node) {
        if (node->kind != NODE_CALL || !is_dispatch_call(rules, node))
            continue;
        DtypeSet own = dispatched_dtypes(rules, node);
        dtypes |= own ? own : DTYPES_ALL;
    }
    return dtypes;
}

static DtypeReader reader_of(Codebase *codebase, const Unit *unit)
{
    return dtype_reader(codebase, (Site){unit->path, unit->node});
}

// A wrapper that hands its input to another entry has that one's limits too.
static bool limits_input(UnitVec parts, const Unit *unit)
{
    const Unit *entry = parts.items[0];
    if (unit == entry)
        return true;
    const Var *input = node_var(node_child(entry->node, ROLE_PARAMETER));
    FOR_DESCENDANT(call, entry->node) {
        if (call->kind == NODE_CALL && str_eq(call_name(call), unit->name) && input
            && node_var(call_argument(call, 0)) == input
            && node_statement(call)->parent == node_child(entry->node, ROLE_BODY))
            return true;
    }
    return false;
}

DtypeSet parts_allowed_dtypes(Codebase *codebase, UnitVec parts)
{
    DtypeSet checked = DTYPES_ALL;
    DtypeSet dispatched = 0;
    FOR_EACH(unit, parts) {
        DtypeReader reader = reader_of(codebase, *unit);
        dispatched |= dtypes_dispatched_in(&reader);
        if ((*unit)->node->kind != NODE_FUNCTION || !limits_input(parts, *unit))
            continue;
        FOR_ROLE(decorator, (*unit)->node, ROLE_DECORATOR)
            checked &= dtypes_of_decorator(&reader, decorator);
        FOR_CHILD(statement, node_child((*unit)->node, ROLE_BODY))
            checked &= dtypes_passing(&reader, statement);
    }
    DtypeSet allowed = checked & (dispatched ? dispatched : DTYPES_ALL);
    return allowed ? allowed : DTYPES_ALL;
}

// Only a message that is one plain string reads well without its values.
static Str check_message(const DtypeReader *reader, const Node *node)
{
    const Node *message = NULL;
    if (node->kind == NODE_ASSERT)
        message = node_child(node, ROLE_VALUE);
    else if (node->kind == NODE_THROW)
        message = call_argument(node_child(node, ROLE_VALUE), 0);
    else if (is_check_call(reader, node) && node_count(node, ROLE_ARGUMENT) == 2)
        message = call_argument(node, 1);
    if (!node_is(message, NODE_STRING) || node_has(message, FLAG_FORMATTED))
        return S("");
    Str subject;
    Str rest;
    bool has_subject = str_cut(&subject, &rest, message->name, S(": "));
    return str_trim(has_subject && !str_contains(subject, S(" ")) ? rest : message->name);
}

StrVec parts_restrictions(Codebase *codebase, UnitVec parts)
{
    StrVec messages = {0};
    FOR_EACH(unit, parts) {
        DtypeReader reader = reader_of(codebase, *unit);
        FOR_DESCENDANT(node, (*unit)->node) {
            Str message = check_message(&reader, node);
            if (message.len && messages.count < MOST_RESTRICTIONS)
                strvec_add_once(codebase->arena, &messages, message);
        }
    }
    return messages;
}
