// PyTorch passes positional arguments by position and keyword-only ones by name, and leaves out
// those that are keyword-only or trailing when they have their default value.
#include "engine/model/integration/signature.h"

typedef struct {
    const PythonCallable *callable;
    SchemaArgumentVec arguments;
    size_t positional_count; // of the schema
    size_t required_count;   // of those, the ones that always arrive
    NodeVec parameters;      // the named ones, in order, without those that `partial` fills
    size_t slot_count;       // of those, the ones that can be given by position
    bool takes_more_positions;
    bool takes_any_keyword;
    Arena *arena;
    SignatureFitVec faults;
} Call;

static void add_fault(Call *call, SignatureFit fault)
{
    fault.arguments = call->arguments;
    VEC_PUSH(call->arena, &call->faults, fault);
}

static Call describe_call(Arena *arena, const PythonCallable *callable, const Schema *schema)
{
    Call call = {.callable = callable, .arguments = schema->arguments, .arena = arena};
    FOR_EACH(argument, schema->arguments) {
        if (argument->is_keyword_only)
            continue;
        call.positional_count++;
        if (!argument->default_value.len)
            call.required_count = call.positional_count;
    }
    size_t bound = callable->bound_count;
    FOR_ROLE(parameter, callable->function.node, ROLE_PARAMETER) {
        bool is_positional = !node_has(parameter, FLAG_KEYWORD_ONLY);
        if (node_has(parameter, FLAG_KEYWORDS)) {
            call.takes_any_keyword = true;
        } else if (node_has(parameter, FLAG_VARIADIC)) {
            call.takes_more_positions = true;
        } else if (is_positional && bound) {
            bound--;
        } else {
            VEC_PUSH(arena, &call.parameters, parameter);
            call.slot_count += is_positional;
        }
    }
    return call;
}

static const SchemaArgument *argument_named(const Call *call, Str name)
{
    FOR_EACH(argument, call->arguments) {
        if (str_eq(argument->name, name))
            return argument;
    }
    return NULL;
}

static bool is_filled_by_position(const Call *call, size_t index)
{
    return index < call->positional_count && index < call->slot_count;
}

// What arrives for a parameter, if anything does.
static const SchemaArgument *argument_for(const Call *call, size_t index)
{
    if (is_filled_by_position(call, index))
        return &call->arguments.items[index];
    const Node *parameter = call->parameters.items[index];
    const SchemaArgument *named = argument_named(call, parameter->name);
    bool arrives = named && named->is_keyword_only && !node_has(parameter, FLAG_POSITIONAL_ONLY);
    return arrives ? named : NULL;
}

// One tensor with another's name is only a name: authors call any first input `self`.
static void check_order(Call *call)
{
    const SchemaArgument *previous = NULL;
    for (size_t i = 0; i < call->slot_count; i++) {
        const Node *parameter = call->parameters.items[i];
        const SchemaArgument *named = argument_named(call, parameter->name);
        if (!named || named->is_keyword_only)
            continue;
        bool is_displaced = named != &call->arguments.items[i];
        bool is_tensor = str_starts_with(named->type, S("Tensor"));
        if ((previous && named < previous) || (is_displaced && !is_tensor))
            add_fault(call, (SignatureFit){SIGNATURE_ORDER, named, parameter});
        previous = named;
    }
}

static void check_arguments(Call *call)
{
    if (call->slot_count < call->positional_count && !call->takes_more_positions)
        add_fault(call, (SignatureFit){SIGNATURE_LACKS_POSITION,
                                       &call->arguments.items[call->slot_count]});
    FOR_EACH(argument, call->arguments) {
        bool is_taken = !argument->is_keyword_only || call->takes_any_keyword
                        || strvec_has(call->callable->absorbed, argument->name);
        for (size_t i = 0; i < call->parameters.count && !is_taken; i++)
            is_taken = argument_for(call, i) == argument;
        if (!is_taken)
            add_fault(call, (SignatureFit){SIGNATURE_LACKS_KEYWORD, argument});
    }
}

static bool may_be_left_out(const Call *call, const SchemaArgument *argument)
{
    size_t index = (size_t)(argument - call->arguments.items);
    return argument->default_value.len && index >= call->required_count;
}

static void check_required(Call *call)
{
    for (size_t i = 0; i < call->parameters.count; i++) {
        const Node *parameter = call->parameters.items[i];
        if (node_child(parameter, ROLE_VALUE)
            || strvec_has(call->callable->supplied, parameter->name))
            continue;
        const SchemaArgument *argument = argument_for(call, i);
        if (!argument)
            add_fault(call, (SignatureFit){SIGNATURE_EXTRA, NULL, parameter});
        else if (may_be_left_out(call, argument))
            add_fault(call, (SignatureFit){SIGNATURE_LACKS_DEFAULT, argument, parameter});
    }
}

static bool is_truth_value(Str text)
{
    return str_is(text, "True") || str_is(text, "False");
}

static bool literals_differ(const Node *literal, Str text)
{
    double own = 0;
    double theirs = 0;
    if (node_number(&own, literal) && str_to_double(&theirs, text))
        return own != theirs;
    return node_is(literal, NODE_CONSTANT) && is_truth_value(literal->name) && is_truth_value(text)
           && !str_eq(literal->name, text);
}

static void check_defaults(Call *call)
{
    for (size_t i = 0; i < call->parameters.count; i++) {
        const Node *parameter = call->parameters.items[i];
        const SchemaArgument *argument = argument_for(call, i);
        if (argument && may_be_left_out(call, argument)
            && literals_differ(node_child(parameter, ROLE_VALUE), argument->default_value))
            add_fault(call, (SignatureFit){SIGNATURE_OTHER_DEFAULT, argument, parameter});
    }
}

SignatureFitVec python_signature_faults(Arena *arena, const PythonCallable *callable,
                                        const Schema *schema)
{
    Call call = describe_call(arena, callable, schema);
    check_arguments(&call);
    check_order(&call);
    check_required(&call);
    check_defaults(&call);
    return call.faults;
}

SignatureFit python_signature_fit(Arena *arena, const PythonCallable *callable,
                                  const Schema *schema)
{
    SignatureFitVec faults = python_signature_faults(arena, callable, schema);
    return faults.count ? faults.items[0] : (SignatureFit){.arguments = schema->arguments};
}
