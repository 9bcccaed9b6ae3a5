#include "engine/model/operators/restrictions.h"

#include "engine/model/dispatch.h"
#include "engine/model/operators/constants.h"
#include "engine/model/operators/layout.h"

enum {
    DEEPEST_CONDITION = 32,
    MOST_RESTRICTIONS = 6,
};

typedef struct {
    Codebase *codebase;
    const Yaml *settings; // `operators.restrictions`
    const Unit *unit;
} Reader;

static DtypeSet dtype_bit(const Reader *reader, const Node *node)
{
    bool is_name = node_is(node, NODE_NAME) || node_is(node, NODE_MEMBER);
    Dtype dtype =
        is_name ? dtype_from_spelling(reader->codebase->rules, node->name) : DTYPE_UNKNOWN;
    return dtype == DTYPE_UNKNOWN ? 0 : DTYPE_BIT(dtype);
}

// One dtype or a collection of them; zero if any of it is unknown.
static DtypeSet dtypes_named(const Reader *reader, const Node *node)
{
    if (!node || dtype_bit(reader, node) || node->tree->language != LANG_PYTHON)
        return dtype_bit(reader, node);
    Constant value = {{reader->unit->path, node->kind == NODE_STARRED ? node->first_child : node}};
    ConstantVec items = {0};
    if (!constant_items(&items, reader->codebase, value))
        return dtype_bit(reader, constant_resolve(reader->codebase, value).site.node);
    DtypeSet dtypes = 0;
    FOR_EACH(item, items) {
        if (!dtype_bit(reader, item->site.node))
            return 0;
        dtypes |= dtype_bit(reader, item->site.node);
    }
    return dtypes;
}

// Checks on an index or a mask say nothing about the values, which come first.
static bool is_first_input(const Reader *reader, const Node *node)
{
    return node_var(node)
           && node->var->declaration == node_child(reader->unit->node, ROLE_PARAMETER);
}

static bool is_input_dtype(const Reader *reader, const Node *node)
{
    const Node *declaration = node_var(node) ? node->var->declaration : NULL;
    if (node_is(declaration, NODE_VARIABLE))
        node = node_child(declaration, ROLE_VALUE);
    if (node_is(node, NODE_CALL))
        node = node_child(node, ROLE_CALLEE);
    return node_is(node, NODE_MEMBER) && is_first_input(reader, node_child(node, ROLE_OBJECT))
           && setting_lists(reader->settings, "dtype_members", node->name);
}

static DtypeSet dtypes_of_predicate(const Reader *reader, const Node *node)
{
    const Node *callee = node->kind == NODE_CALL ? node_child(node, ROLE_CALLEE) : node;
    const Yaml *kinds = setting(reader->settings, "predicates");
    const Yaml *dtypes = yaml_get(kinds, name_last_part(node_name(callee)));
    const Node *subject = call_argument(node, 0);
    subject = subject ? subject : node_child(callee, ROLE_OBJECT);
    if (!dtypes || !(is_first_input(reader, subject) || is_input_dtype(reader, subject)))
        return 0;
    return dtypes_from_texts(reader->codebase->rules, setting_texts(dtypes, ""));
}

// The dtypes of the first input for which a condition can come out as `outcome`.
static DtypeSet dtypes_when(const Reader *reader, const Node *node, bool outcome, unsigned depth)
{
    if (!node || depth > DEEPEST_CONDITION)
        return DTYPES_ALL;
    if (node_is_named(node, NODE_UNARY, "!") || node_is_named(node, NODE_UNARY, "not"))
        return dtypes_when(reader, node->first_child, !outcome, depth + 1);
    const Node *left = node_child(node, ROLE_LEFT);
    const Node *right = node_child(node, ROLE_RIGHT);
    bool is_and = str_is(node->name, "&&") || str_is(node->name, "and");
    if (right && (is_and || str_is(node->name, "||") || str_is(node->name, "or"))) {
        DtypeSet first = dtypes_when(reader, left, outcome, depth + 1);
        DtypeSet second = dtypes_when(reader, right, outcome, depth + 1);
        return is_and == outcome ? first & second : first | second;
    }
    DtypeSet named = dtypes_of_predicate(reader, node);
    bool is_equal =
        str_is(node->name, "==") || str_is(node->name, "in") || str_is(node->name, "is");
    bool is_unequal =
        str_is(node->name, "!=") || str_is(node->name, "not in") || str_is(node->name, "is not");
    if ((is_equal || is_unequal) && is_input_dtype(reader, left))
        named = dtypes_named(reader, right);
    if (!named)
        return DTYPES_ALL;
    return outcome != is_unequal ? named : DTYPES_ALL & ~named;
}

static bool is_check_call(const Reader *reader, const Node *node)
{
    return node_is(node, NODE_CALL) && setting_lists(reader->settings, "checks", call_name(node));
}

static DtypeSet dtypes_passing(const Reader *reader, const Node *statement)
{
    const Node *condition = node_child(statement, ROLE_CONDITION);
    if (statement->kind == NODE_ASSERT)
        return dtypes_when(reader, condition, true, 0);
    if (is_check_call(reader, statement->first_child) && statement->kind == NODE_EXPRESSION)
        return dtypes_when(reader, call_argument(statement->first_child, 0), true, 0);
    if (statement->kind == NODE_IF
        && node_is(node_first_child(node_child(statement, ROLE_BODY)), NODE_THROW))
        return dtypes_when(reader, condition, false, 0);
    return DTYPES_ALL;
}

static DtypeSet dtypes_of_decorator(const Reader *reader, const Node *decorator)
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
static DtypeSet dtypes_dispatched_in(const Reader *reader)
{
    const Rules *rules = reader->codebase->rules;
    DtypeSet dtypes = 0;
    FOR_DESCENDANT(node, reader->unit->node) {
        if (node->kind != NODE_CALL || !is_dispatch_call(rules, node))
            continue;
        DtypeSet own = dispatched_dtypes(rules, node);
        dtypes |= own ? own : DTYPES_ALL;
    }
    return dtypes;
}

static Reader reader_of(Codebase *codebase, const Unit *unit)
{
    return (Reader){codebase, setting(layout_of(codebase)->settings, "restrictions"), unit};
}

// A wrapper that hands its input to another entry has that one's limits too.
static bool limits_input(UnitVec parts, const Unit *unit)
{
    const Unit *entry = parts.items[0];
    if (unit == entry)
        return true;
    Reader of_entry = {.unit = entry};
    FOR_DESCENDANT(call, entry->node) {
        if (call->kind == NODE_CALL && str_eq(call_name(call), unit->name)
            && is_first_input(&of_entry, call_argument(call, 0))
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
        Reader reader = reader_of(codebase, *unit);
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
static Str check_message(const Reader *reader, const Node *node)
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
        Reader reader = reader_of(codebase, *unit);
        FOR_DESCENDANT(node, (*unit)->node) {
            Str message = check_message(&reader, node);
            if (message.len && messages.count < MOST_RESTRICTIONS)
                strvec_add_once(codebase->arena, &messages, message);
        }
    }
    return messages;
}
