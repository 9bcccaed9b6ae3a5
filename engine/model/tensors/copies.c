#include "engine/model/tensors/copies.h"

#include "engine/model/cpp/value_type.h"
#include "engine/model/flow/access.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/flow/search.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/lambdas/device.h"
#include "engine/model/tensors/contiguity.h"
#include "engine/model/tensors/values.h"

// The variable may come to hold another tensor.
static bool rebinds(Codebase *codebase, const Node *mention)
{
    const Node *call = method_call_on(mention);
    if (call && !flow_lists(codebase, "reviving_methods", call_name(call)))
        return false;
    return access_of(codebase, mention) >= ACCESS_ESCAPE;
}

static bool needs_own_handle(Codebase *codebase, Site mention)
{
    const Node *closure = closure_around(mention.node);
    return access_at(codebase, mention) >= ACCESS_ESCAPE
           || node_is(outermost_same_value(mention.node)->parent, NODE_RETURN)
           || (closure && lambda_timing(codebase, closure) == RUNS_LATER);
}

// As opposed to copying a pointer, or making a tensor of something else.
static bool copies_handle(Codebase *codebase, const Var *var, const Node *source)
{
    Type type = variable_type(codebase, var);
    if (!type_is_tensor(codebase->rules, type) || !type_is_plain_value(type)
        || !type_is_plain_value(var_type(var)))
        return false;
    Type source_type = expression_type(codebase, source);
    if (source_type.name.len == 0)
        return source->kind == NODE_NAME && source->role != ROLE_ARGUMENT;
    return type_is_tensor(codebase->rules, source_type);
}

bool reference_would_do(Codebase *codebase, Site variable, const Node *source)
{
    const Var *var = variable.node->var;
    const Node *root = source;
    while (node_is(root, NODE_MEMBER))
        root = node_child(root, ROLE_OBJECT);
    const Var *original = node_var(root);
    if (!var_owner(var) || var->mentions.count == 0 || !var_owner(original)
        || is_in_device_code(codebase, source))
        return false;
    if (!copies_handle(codebase, var, source) || any_mention(codebase, original, rebinds)
        || var_has_unseen_uses(codebase, var))
        return false;
    NodeVec mentions = var->mentions;
    FOR_EACH(mention, mentions) {
        if (needs_own_handle(codebase, (Site){variable.path, *mention}))
            return false;
    }
    return true;
}

static bool is_kept_as_const_pointer(const Node *pointer)
{
    const Node *holder = outermost_same_value(pointer)->parent;
    return node_is(holder, NODE_VARIABLE)
           && (type_resolve(node_child(holder, ROLE_TYPE)).flags & FLAG_POINTEE_CONST);
}

// A `const Tensor &` protects the handle and not the elements, so only the library is trusted.
static bool call_only_reads(Codebase *codebase, const Node *argument)
{
    const Node *call = argument->parent;
    if (access_of(codebase, argument) >= ACCESS_ESCAPE
        || calls_listed(codebase, call, "tensors.writing"))
        return false;
    if (calls_listed(codebase, call, "tensors.reading"))
        return true;
    if (call_receiver(call))
        return expression_is_tensor(codebase, call_receiver(call))
               && !flow_lists(codebase, "tensors.restriding", call_name(call));
    return calls_listed(codebase, call, "tensors.computing");
}

// Whether this expression leaves the elements alone and lets the tensor go no further.
static bool only_reads(Codebase *codebase, const Node *value)
{
    const Node *parent = value->parent;
    switch (parent->kind) {
    case NODE_MEMBER:
        if (flow_lists(codebase, "tensors.exposing", parent->name))
            return is_kept_as_const_pointer(parent->parent);
        return !flow_lists(codebase, "modifying_methods", parent->name);
    case NODE_CALL:
        return call_only_reads(codebase, value);
    case NODE_VARIABLE:
        return var_owner(parent->var);
    case NODE_ASSIGN:
        if (value->role == ROLE_TARGET)
            return false;
        const Var *target = node_var(node_child(parent, ROLE_TARGET));
        return !str_is(parent->name, "=")
               || (var_owner(target) && type_is_plain_value(var_type(target)));
    case NODE_UNARY:
        return !str_is(parent->name, "&");
    case NODE_CAPTURE:
    case NODE_RETURN:
    case NODE_UNKNOWN:
    case NODE_NEW:
        return false;
    default:
        return true;
    }
}

static bool exposes_elements(Codebase *codebase, const Node *mention)
{
    const Node *call = method_call_on(mention);
    if (!calls_listed(codebase, call, "tensors.exposing"))
        return false;
    const Node *user = outermost_same_value(call)->parent;
    bool is_inspected = node_is(user, NODE_BINARY) && !str_is(user->name, "+");
    return !is_inspected && !is_kept_as_const_pointer(call);
}

static bool may_write_elements(Codebase *codebase, const Node *value)
{
    if (access_of(codebase, value) >= ACCESS_ESCAPE || exposes_elements(codebase, value))
        return true;
    if (node_is(value->parent, NODE_CALL))
        return !call_only_reads(codebase, value);
    const Node *view = method_call_on(value);
    return calls_listed(codebase, view, "tensors.viewing")
           && (node_is(view->parent, NODE_VARIABLE) || may_write_elements(codebase, view));
}

// Another path returns the original itself, so callers cannot count on a copy.
static bool also_returns_original(Codebase *codebase, const Node *returned, const Var *original)
{
    if (!node_is(returned->parent, NODE_RETURN))
        return false;
    DefinitionVec definitions = reaching_definitions(codebase, returned);
    FOR_EACH(definition, definitions) {
        const Node *value = definition->value;
        if (is_contiguous_call(codebase, value))
            value = call_receiver(value);
        if (node_var(value) == original)
            return true;
    }
    return false;
}

static bool is_reassigned(Codebase *codebase, const Spread *spread)
{
    for (size_t i = 0; i < spread->holders.count; i++) {
        DefinitionVec definitions = var_definitions(codebase, spread->holders.items[i]->var);
        size_t valued = definitions.count;
        if (valued > 0 && node_is(definitions.items[0].target, NODE_VARIABLE)
            && !definitions.items[0].value)
            valued--;
        if (valued > 1)
            return true;
    }
    return false;
}

// A clone of a view compacts it, and one under a condition has its reason there.
static const Node *plainly_cloned(Codebase *codebase, const Node *call)
{
    if (!calls_listed(codebase, call, "tensors.cloning") || node_is(call->parent, NODE_CONDITIONAL))
        return NULL;
    const Node *source = call_subject(codebase, call);
    if (node_count(call, ROLE_ARGUMENT) > (call_receiver(call) ? 0 : 1))
        return NULL;
    while (call_receiver(source) && calls_listed(codebase, source, "tensors.keeping_layout"))
        source = call_receiver(source);
    bool is_tensor =
        expression_is_tensor(codebase, source)
        || (node_is(call->parent, NODE_VARIABLE)
            && type_is_tensor(codebase->rules, type_resolve(node_child(call->parent, ROLE_TYPE))));
    return is_tensor && var_owner(node_var(source)) ? source : NULL;
}

// Then the clone is a snapshot. A pointer that was taken earlier may be written through later.
static bool may_change_afterwards(Codebase *codebase, const Node *source)
{
    if (!any_mention(codebase, source->var, may_write_elements))
        return false;
    if (flow_around(codebase, source)->gave_up)
        return true;
    NodeVec uses = later_uses(codebase, source);
    FOR_EACH(use, uses) {
        if (may_write_elements(codebase, *use))
            return true;
    }
    return any_mention(codebase, source->var, exposes_elements);
}

bool clone_is_only_read(Codebase *codebase, Arena *scratch, const Node *call)
{
    const Node *source = plainly_cloned(codebase, call);
    if (!source || may_change_afterwards(codebase, source))
        return false;
    Spread spread = {
        .codebase = codebase, .arena = scratch, .carrier = carry_alias, .skips_updates = true};
    spread_from(&spread, call);
    bool stands_in_for_original = false;
    FOR_EACH(value, spread.values) {
        if (node_is(call->parent, NODE_VARIABLE)
            && also_returns_original(codebase, *value, source->var))
            stands_in_for_original = true;
        else if (!only_reads(codebase, *value))
            return false;
    }
    return stands_in_for_original || !is_reassigned(codebase, &spread);
}
