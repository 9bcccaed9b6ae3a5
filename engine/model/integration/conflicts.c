#include "engine/model/integration/conflicts.h"

#include "engine/model/cpp/build_flags.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/integration/guards.h"
#include "engine/model/integration/scope.h"
#include "engine/model/operators/entries.h"

static const Node *last_statement(const Node *body)
{
    const Node *last = body;
    if (node_is(body, NODE_BLOCK)) {
        FOR_CHILD(statement, body)
            last = statement;
    }
    return last;
}

static bool ends_in_jump(const Node *body)
{
    const Node *last = last_statement(body);
    return node_is(last, NODE_RETURN) || node_is(last, NODE_THROW) || node_is(last, NODE_CONTINUE);
}

static bool falls_through(const Node *arm)
{
    const Node *body = node_child(arm, ROLE_BODY);
    return !node_is_python(arm) && !ends_in_jump(body)
           && !node_is(last_statement(body), NODE_BREAK);
}

static bool is_negation_of(const Node *condition, const Node *other)
{
    bool is_not =
        node_is_named(condition, NODE_UNARY, "not") || node_is_named(condition, NODE_UNARY, "!");
    return is_not && same_tokens(node_child(condition, ROLE_VALUE), other);
}

// `mode == "a"` and `mode == "b"`
static bool asks_for_other_value(const Node *condition, const Node *other)
{
    const Node *own_value = node_child(condition, ROLE_RIGHT);
    const Node *other_value = node_child(other, ROLE_RIGHT);
    if (!node_is(condition, NODE_BINARY) || !node_is_named(other, NODE_BINARY, "==")
        || !same_tokens(node_child(condition, ROLE_LEFT), node_child(other, ROLE_LEFT)))
        return false;
    if (same_tokens(own_value, other_value))
        return str_is(condition->name, "!=");
    return str_is(condition->name, "==")
           && (node_is(own_value, NODE_STRING) || node_is(own_value, NODE_NUMBER))
           && node_is(other_value, own_value->kind) && !str_eq(own_value->name, other_value->name);
}

static bool contradicts(const Node *condition, const Node *other)
{
    return is_negation_of(condition, other) || asks_for_other_value(condition, other);
}

static bool runs_only_unless(const Node *node, const Node *condition)
{
    for (; node; node = node->parent) {
        const Node *own = node_child(node->parent, ROLE_CONDITION);
        if (node->role == ROLE_BODY && node_is(node->parent, NODE_IF)
            && (contradicts(own, condition) || contradicts(condition, own)))
            return true;
    }
    return false;
}

// Whether `a` lies in an arm or case that leaves before `b`, in a `try` whose handler holds `b`,
// or under the opposite condition.
static bool rules_out(const Node *a, const Node *b)
{
    for (const Node *arm = a; arm && !node_contains(arm, b); arm = arm->parent) {
        const Node *holder = arm->parent;
        if (arm->role == ROLE_HANDLER && node_contains(node_child(holder, ROLE_BODY), b))
            return true;
        if (arm->kind == NODE_CASE && node_contains(holder, b) && b->first_token > arm->first_token
            && !falls_through(arm))
            return true;
        if (!node_is(holder, NODE_IF))
            continue;
        if (ends_in_jump(arm) && node_function(holder) == node_function(b)
            && b->first_token > arm->first_token)
            return true;
        if (arm->role == ROLE_BODY && runs_only_unless(b, node_child(holder, ROLE_CONDITION)))
            return true;
    }
    return false;
}

static bool nodes_are_exclusive(const Node *a, const Node *b)
{
    if (!a || !b || a == b)
        return false;
    // Nothing relates the build conditions of two files, so they may exclude each other.
    if (a->tree != b->tree)
        return tree_branch_at(a->tree, node_line(a)) && tree_branch_at(b->tree, node_line(b));
    return nodes_exclude_each_other(a, b) || rules_out(a, b) || rules_out(b, a);
}

static bool need_different_builds(Arena *arena, const Node *a, const Node *b)
{
    if (!a || !b || a->tree != b->tree || !tree_branch_at(a->tree, node_line(a)))
        return false;
    uint32_t lines[] = {node_line(a), node_line(b)};
    LineVec both = {lines, COUNT_OF(lines), COUNT_OF(lines)};
    return build_exists(arena, a->tree, both, (LineVec){0}) == BUILD_IMPOSSIBLE;
}

static bool are_exclusive(Arena *arena, const Registration *a, const Registration *b)
{
    FOR_EACH(step, a->route) {
        FOR_EACH(other, b->route) {
            if (nodes_are_exclusive(*step, *other))
                return true;
        }
    }
    return nodes_are_exclusive(a->node, b->node) || need_different_builds(arena, a->node, b->node);
}

static bool callers_choose_one(Codebase *codebase, const Registration *a, const Registration *b)
{
    NodeVec own = uses_of_start(codebase, a);
    NodeVec others = uses_of_start(codebase, b);
    FOR_EACH(use, own) {
        FOR_EACH(other, others) {
            if (!nodes_are_exclusive(*use, *other))
                return false;
        }
    }
    return own.count && others.count;
}

// A list spells the device's key in its own way, or not at all.
static Str plain_key(Codebase *codebase, const Registration *registration)
{
    const Layout *layout = layout_of(codebase);
    StrVec keys = setting_texts(layout->settings, "keys");
    StrVec list_keys = setting_texts(layout->cpp, "list_keys");
    bool is_main_key = !registration->key.len
                       || (list_keys.count && str_eq(registration->key, list_keys.items[0]));
    return registration->form == REGISTERED_IN_LIST && is_main_key && keys.count
               ? keys.items[0]
               : registration->key;
}

static bool have_same_purpose(Codebase *codebase, const Registration *a, const Registration *b)
{
    bool is_same_library = str_eq(a->library, b->library)
                           || (registration_is_in_aten_library(codebase, a)
                               && registration_is_in_aten_library(codebase, b));
    return is_same_library && a->is_autograd == b->is_autograd
           && (a->form == REGISTERED_AS_STUB) == (b->form == REGISTERED_AS_STUB);
}

static bool have_same_function(Codebase *codebase, Registration *a, Registration *b)
{
    registration_units(codebase, a);
    registration_units(codebase, b);
    if (a->function.node && b->function.node)
        return a->function.node == b->function.node;
    if (a->function_name.len || b->function_name.len)
        return str_eq(a->function_name, b->function_name);
    return code_hash(a->callable.node) == code_hash(b->callable.node);
}

static ConflictKind conflict_in_backend(Codebase *codebase, Registration *later,
                                        Registration *earlier)
{
    // A name may stand in two sections of a list, as a kernel and as its gradient.
    bool are_entries = later->form == REGISTERED_IN_LIST && earlier->form == REGISTERED_IN_LIST;
    if (!str_eq(later->schema, earlier->schema)
        || (are_entries && !str_eq(later->section, earlier->section)))
        return CONFLICT_NONE;
    if (!have_same_function(codebase, later, earlier))
        return CONFLICT_TWO_FUNCTIONS;
    // One line that is reached along two routes is no repeat.
    bool is_one_line = later->line == earlier->line && str_eq(later->path, earlier->path);
    return is_one_line ? CONFLICT_NONE : CONFLICT_REPEATED;
}

static ConflictKind conflict_of(Codebase *codebase, Registration *a, Registration *b,
                                bool is_b_earlier)
{
    if (a == b || b->purpose != PURPOSE_KERNEL || !have_same_purpose(codebase, a, b)
        || !registration_covers(codebase, b, a->schema) || are_exclusive(codebase->arena, a, b))
        return CONFLICT_NONE;
    if (a->purpose == PURPOSE_FALLBACK)
        return CONFLICT_FALLBACK;
    if (a->purpose != PURPOSE_KERNEL)
        return CONFLICT_NONE;
    if (registrations_share_backend(a, b))
        return is_b_earlier && !callers_choose_one(codebase, a, b)
                   ? conflict_in_backend(codebase, a, b)
                   : CONFLICT_NONE;
    return a->python && !b->python && !a->is_overriding ? CONFLICT_OVERRIDE : CONFLICT_NONE;
}

// What competing registrations have in common: the key, and the overload or the structured one that
// serves it.
static Str rivalry_of(Codebase *codebase, const Registration *registration)
{
    const Schema *schema = aten_schema(codebase_aten(codebase), registration->schema);
    Str name = schema && schema->delegate.len ? schema->delegate : registration->schema;
    return str_format(codebase->arena, "%.*s %.*s", STR_ARG(plain_key(codebase, registration)),
                      STR_ARG(name));
}

static bool is_proven(Codebase *codebase, ConflictKind kind, const Registration *a,
                      const Registration *b)
{
    if (a->python && !a->key.len)
        return false;
    if (kind == CONFLICT_OVERRIDE && !start_is_known(codebase, a))
        return false;
    return are_made_together(codebase, a, b);
}

static void add_conflicts(ConflictVec *found, Codebase *codebase, RegistrationVec rivals)
{
    FOR_EACH(first, rivals) {
        Conflict conflict = {0};
        FOR_EACH(second, rivals) {
            ConflictKind kind = conflict_of(codebase, *first, *second, second < first);
            if (kind == CONFLICT_NONE)
                continue;
            conflict =
                (Conflict){kind, *first, *second, is_proven(codebase, kind, *first, *second)};
            if (conflict.is_proven)
                break;
        }
        if (conflict.kind != CONFLICT_NONE)
            VEC_PUSH(codebase->arena, found, conflict);
    }
}

ConflictVec find_conflicts(Codebase *codebase, RegistrationVec registrations)
{
    Map rivalries = {0};
    FOR_EACH(each, registrations) {
        RegistrationVec *rivals =
            map_list(codebase->arena, &rivalries, rivalry_of(codebase, *each));
        if ((*each)->schema.len)
            VEC_PUSH(codebase->arena, rivals, *each);
    }
    ConflictVec found = {0};
    FOR_EACH(entry, rivalries.entries)
        add_conflicts(&found, codebase, *(RegistrationVec *)entry->value);
    return found;
}
