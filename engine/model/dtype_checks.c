#include "engine/model/dtype_checks.h"

#include "engine/model/cpp/dispatch.h"
#include "engine/model/flow/callees.h"
#include "engine/model/operators/constants.h"
#include "engine/model/operators/layout.h"
#include "engine/syntax/type.h"

enum {
    DEEPEST_CONDITION = 32,
    LONGEST_HELPER = 400, // in tokens
};

// Checks on an index or a mask say nothing about the values, which come first.
DtypeReader dtype_reader(Codebase *codebase, Site function)
{
    return (DtypeReader){codebase, setting(layout_of(codebase)->settings, "restrictions"), function,
                         node_var(node_child(function.node, ROLE_PARAMETER))};
}

static DtypeSet dtype_bit(const DtypeReader *reader, const Node *node)
{
    bool is_name = node_is(node, NODE_NAME) || node_is(node, NODE_MEMBER);
    Dtype dtype =
        is_name ? dtype_from_spelling(reader->codebase->rules, node->name) : DTYPE_UNKNOWN;
    return dtype == DTYPE_UNKNOWN ? 0 : DTYPE_BIT(dtype);
}

DtypeSet dtypes_named(const DtypeReader *reader, const Node *node)
{
    if (!node || dtype_bit(reader, node) || node->tree->language != LANG_PYTHON)
        return dtype_bit(reader, node);
    Constant value = {{reader->site.path, node->kind == NODE_STARRED ? node->first_child : node}};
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

// The variable that an expression is another form of: `self` for `x = self.contiguous()`.
static const Var *original_of(const DtypeReader *reader, const Node *node)
{
    const Var *var = node_var(node);
    const Node *value = var && node_is(var->declaration, NODE_VARIABLE)
                            ? node_child(var->declaration, ROLE_VALUE)
                            : node;
    bool is_same = setting_lists(reader->settings, "keeping_dtype", call_name(value));
    return is_same && node_var(call_receiver(value)) ? call_receiver(value)->var : var;
}

static bool is_input(const DtypeReader *reader, const Node *node)
{
    return reader->input && original_of(reader, node) == reader->input;
}

// `x` for `x.scalar_type()`, also through a variable. A parameter that is a dtype is its own.
static const Var *dtype_owner(const DtypeReader *reader, const Node *node)
{
    const Node *declaration = node_var(node) ? node->var->declaration : NULL;
    if (node_is(declaration, NODE_PARAMETER)
        && setting_lists_qualified(reader->settings, "dtype_types", var_type(node->var).name))
        return node->var;
    if (node_is(declaration, NODE_VARIABLE))
        node = node_child(declaration, ROLE_VALUE);
    if (node_is(node, NODE_CALL))
        node = node_child(node, ROLE_CALLEE);
    bool is_dtype =
        node_is(node, NODE_MEMBER) && setting_lists(reader->settings, "dtype_members", node->name);
    return is_dtype ? original_of(reader, node_child(node, ROLE_OBJECT)) : NULL;
}

static bool is_input_dtype(const DtypeReader *reader, const Node *node)
{
    return reader->input && dtype_owner(reader, node) == reader->input;
}

// `std::is_same_v<scalar_t, double>`
static DtypeSet dtypes_of_type_test(const DtypeReader *reader, const Node *node)
{
    if (!str_starts_with(node->name, S("std::is_same"))
        || !setting_lists(reader->settings, "dispatched_types",
                          node_name(node_child(node, ROLE_TEMPLATE))))
        return 0;
    Str type = node_name(node_nth(node, ROLE_TEMPLATE, 1));
    return DTYPE_BIT(dtype_from_spelling(reader->codebase->rules, type)) & DTYPES_ALL;
}

static DtypeSet dtypes_of_predicate(const DtypeReader *reader, const Node *node)
{
    const Node *callee = node->kind == NODE_CALL ? node_child(node, ROLE_CALLEE) : node;
    const Yaml *kinds = setting(reader->settings, "predicates");
    const Yaml *dtypes = yaml_get(kinds, name_last_part(node_name(callee)));
    const Node *subject = call_argument(node, 0);
    subject = subject ? subject : node_child(callee, ROLE_OBJECT);
    if (!dtypes || !(is_input(reader, subject) || is_input_dtype(reader, subject)))
        return 0;
    return dtypes_from_texts(reader->codebase->rules, setting_texts(dtypes, ""));
}

// The dtypes of the input for which a condition can come out as `outcome`.
static DtypeSet dtypes_when(const DtypeReader *reader, const Node *node, bool outcome,
                            unsigned depth)
{
    if (!node || depth > DEEPEST_CONDITION)
        return DTYPES_ALL;
    if (node_is_named(node, NODE_UNARY, "!") || node_is_named(node, NODE_UNARY, "not"))
        return dtypes_when(reader, node->first_child, !outcome, depth + 1);
    const Node *flag = node_var(node) ? node->var->declaration : NULL;
    if (node_is(flag, NODE_VARIABLE) && (var_type(node->var).flags & FLAG_CONST))
        return dtypes_when(reader, node_child(flag, ROLE_VALUE), outcome,
                           depth + DEEPEST_CONDITION / 4);
    const Node *left = node_child(node, ROLE_LEFT);
    const Node *right = node_child(node, ROLE_RIGHT);
    bool is_and = str_is(node->name, "&&") || str_is(node->name, "and");
    if (right && (is_and || str_is(node->name, "||") || str_is(node->name, "or"))) {
        DtypeSet first = dtypes_when(reader, left, outcome, depth + 1);
        DtypeSet second = dtypes_when(reader, right, outcome, depth + 1);
        return is_and == outcome ? first & second : first | second;
    }
    DtypeSet named = dtypes_of_predicate(reader, node) | dtypes_of_type_test(reader, node);
    bool is_equal =
        str_is(node->name, "==") || str_is(node->name, "in") || str_is(node->name, "is");
    bool is_unequal =
        str_is(node->name, "!=") || str_is(node->name, "not in") || str_is(node->name, "is not");
    if ((is_equal || is_unequal) && is_input_dtype(reader, left))
        named = dtypes_named(reader, right);
    else if ((is_equal || is_unequal) && is_input_dtype(reader, right))
        named = dtype_bit(reader, left);
    if (!named)
        return DTYPES_ALL;
    return outcome != is_unequal ? named : DTYPES_ALL & ~named;
}

bool is_check_call(const DtypeReader *reader, const Node *node)
{
    return node_is(node, NODE_CALL) && setting_lists(reader->settings, "checks", call_name(node));
}

static DtypeSet passing(const DtypeReader *reader, const Node *statement, DtypeSet at_return,
                        unsigned depth);

// `check_inputs(self);`, where the helper holds the checks.
static DtypeSet passing_helper(const DtypeReader *reader, const Node *call, unsigned depth)
{
    const Node *helper = reader->is_in_helper ? NULL : helper_called_by(reader->codebase, call);
    if (!helper || helper->end_token - helper->first_token > LONGEST_HELPER)
        return DTYPES_ALL;
    DtypeSet dtypes = DTYPES_ALL;
    const Node *argument = call_argument(call, 0);
    FOR_ROLE(parameter, helper, ROLE_PARAMETER) {
        DtypeReader inner = *reader;
        inner.input = parameter->var;
        inner.is_in_helper = true;
        if (is_input(reader, argument) || is_input_dtype(reader, argument))
            dtypes &= passing(&inner, node_child(helper, ROLE_BODY), DTYPES_ALL, depth + 1);
        argument = argument ? node_next_in_role(argument) : NULL;
    }
    return dtypes;
}

static DtypeSet passing_call(const DtypeReader *reader, const Node *call, unsigned depth)
{
    const Node *first = call_argument(call, 0);
    if (setting_lists(reader->settings, "failures", call_name(call)))
        return 0;
    if (setting_lists(reader->settings, "equality_checks", call_name(call))) {
        DtypeSet named = dtype_bit(reader, call_argument(call, 1));
        return named && is_input_dtype(reader, first) ? named : DTYPES_ALL;
    }
    if (!is_check_call(reader, call))
        return passing_helper(reader, call, depth);
    return node_is_named(first, NODE_CONSTANT, "false") ? 0 : dtypes_when(reader, first, true, 0);
}

// `at_return` is all if returning counts as passing, and none if only going on does.
static DtypeSet passing(const DtypeReader *reader, const Node *statement, DtypeSet at_return,
                        unsigned depth)
{
    if (!statement || depth > DEEPEST_CONDITION)
        return DTYPES_ALL;
    const Node *condition = node_child(statement, ROLE_CONDITION);
    DtypeSet dtypes = DTYPES_ALL;
    switch (statement->kind) {
    case NODE_THROW:
        return 0;
    case NODE_RETURN:
        return at_return;
    case NODE_ASSERT:
        return dtypes_when(reader, condition, true, 0);
    case NODE_CALL:
        return passing_call(reader, statement, depth);
    case NODE_IF:
        return (dtypes_when(reader, condition, true, 0)
                & passing(reader, node_child(statement, ROLE_BODY), at_return, depth + 1))
               | (dtypes_when(reader, condition, false, 0)
                  & passing(reader, node_child(statement, ROLE_ELSE), at_return, depth + 1));
    case NODE_EXPRESSION:
    case NODE_BLOCK:
        FOR_CHILD(inner, statement)
            dtypes &= passing(reader, inner, at_return, depth + 1);
        return dtypes;
    default:
        return dtypes;
    }
}

DtypeSet dtypes_passing(const DtypeReader *reader, const Node *statement)
{
    return passing(reader, statement, DTYPES_ALL, 0);
}

// The tensor or iterator that the nearest dispatch asks for its dtype.
static const Var *dispatched_input(const DtypeReader *reader, const Node *node)
{
    while (node && !(node->kind == NODE_CALL && is_dispatch_call(reader->codebase->rules, node)))
        node = node->parent;
    FOR_ROLE(argument, node, ROLE_ARGUMENT) {
        const Var *owner = dtype_owner(reader, argument);
        if (owner)
            return owner;
    }
    return reader->input;
}

static DtypeSet reaching(const DtypeReader *reader, const Node *node)
{
    DtypeSet dtypes = DTYPES_ALL;
    for (const Node *inner = node; inner->parent; inner = inner->parent) {
        const Node *outer = inner->parent;
        if (outer->kind == NODE_IF && (inner->role == ROLE_BODY || inner->role == ROLE_ELSE))
            dtypes &=
                dtypes_when(reader, node_child(outer, ROLE_CONDITION), inner->role == ROLE_BODY, 0);
        for (const Node *earlier = outer->first_child;
             outer->kind == NODE_BLOCK && earlier != inner; earlier = earlier->next)
            dtypes &= passing(reader, earlier, 0, 0);
    }
    return dtypes;
}

DtypeSet dtypes_reaching(Codebase *codebase, Site site)
{
    DtypeReader reader =
        dtype_reader(codebase, (Site){site.path, node_enclosing(site.node, NODE_FUNCTION)});
    reader.input = dispatched_input(&reader, site.node);
    DtypeSet dtypes = reaching(&reader, site.node);
    // An iterator that is built here has the dtype of the parameters that it is built from.
    const Node *built = reader.input ? node_child(reader.input->declaration, ROLE_VALUE) : NULL;
    FOR_DESCENDANT(part, built) {
        reader.input = part->var;
        if (part->var && node_is(part->var->declaration, NODE_PARAMETER))
            dtypes &= reaching(&reader, site.node);
    }
    return dtypes;
}
