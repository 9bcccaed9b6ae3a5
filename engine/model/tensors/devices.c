#include "engine/model/tensors/devices.h"

#include "engine/model/cpp/value_type.h"
#include "engine/model/flow/conditions.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/tensors/values.h"

enum {
    MOST_EXPRESSIONS = 64, // looked at for one answer
};

typedef struct {
    const Spread *on_host;
    Codebase *codebase;
    size_t fuel;
} Question;

static Place place_named(Question *question, const Node *expression);
static bool is_on_host(Question *question, const Node *value);

static Place place_spelt(const Codebase *codebase, Str spelling)
{
    if (flow_lists(codebase, "devices.host", spelling))
        return PLACE_HOST;
    return flow_lists(codebase, "devices.accelerators", spelling) ? PLACE_DEVICE : PLACE_UNKNOWN;
}

static bool name_matches(const Codebase *codebase, const char *pattern, Str name)
{
    const Regex *regex = setting_regex(codebase->rules->settings, pattern);
    return regex_search(NULL, regex, name_last_part(name)) == REGEX_MATCH;
}

static Place place_by_name(const Codebase *codebase, Str name)
{
    if (!name_matches(codebase, "flow.devices.names", name))
        return place_spelt(codebase, name);
    return name_matches(codebase, "flow.devices.host_names", name) ? PLACE_HOST : PLACE_DEVICE;
}

static Place place_of_owner(Question *question, Str member, const Node *owner)
{
    Place place = place_by_name(question->codebase, member);
    return place == PLACE_DEVICE && is_on_host(question, owner) ? PLACE_HOST : place;
}

// What this argument and those after it say.
static Place place_from(Question *question, const Node *first)
{
    for (const Node *argument = first; argument; argument = node_next_in_role(argument)) {
        bool is_keyword = argument->kind == NODE_KEYWORD;
        if (is_keyword && place_by_name(question->codebase, argument->name) == PLACE_UNKNOWN)
            continue;
        Place place =
            place_named(question, is_keyword ? node_child(argument, ROLE_VALUE) : argument);
        if (place != PLACE_UNKNOWN)
            return place;
        if (is_keyword)
            return PLACE_DEVICE;
    }
    return PLACE_UNKNOWN;
}

static Place place_in_arguments(Question *question, const Node *call)
{
    return place_from(question, node_child(call, ROLE_ARGUMENT));
}

// `Device(kCPU)`, `x.device()`, `x.options().dtype(t)`, `"cuda:{}".format(i)`
static Place place_of_call(Question *question, const Node *call)
{
    Codebase *codebase = question->codebase;
    bool has_arguments = node_child(call, ROLE_ARGUMENT);
    if (place_by_name(codebase, call_name(call)) == PLACE_UNKNOWN) {
        bool refines_receiver = !node_is_python(call) || node_is(call_receiver(call), NODE_STRING);
        return has_arguments && refines_receiver ? place_named(question, call_receiver(call))
                                                 : PLACE_UNKNOWN;
    }
    Place place = place_in_arguments(question, call);
    if (place != PLACE_UNKNOWN || calls_listed(codebase, call, "devices.host_by_default"))
        return place;
    return place_of_owner(question, call_name(call), has_arguments ? NULL : call_receiver(call));
}

static Place place_of_name(Question *question, const Node *name)
{
    Codebase *codebase = question->codebase;
    const Node *value = resolved_value(codebase, name);
    Place place = value == name ? PLACE_UNKNOWN : place_named(question, value);
    if (place == PLACE_UNKNOWN)
        place = place_by_name(codebase, name->name);
    if (place == PLACE_UNKNOWN && name->var && !node_is_python(name)
        && flow_lists(codebase, "devices.types", var_type(name->var).name))
        return PLACE_DEVICE;
    return place;
}

static Place place_named(Question *question, const Node *expression)
{
    if (!expression || question->fuel == 0)
        return PLACE_UNKNOWN;
    question->fuel--;
    Str kind = {0};
    switch (expression->kind) {
    case NODE_STRING:
        str_cut(&kind, NULL, expression->name, S(":"));
        return place_spelt(question->codebase, kind);
    case NODE_NAME:
        return place_of_name(question, expression);
    case NODE_MEMBER:
        return place_of_owner(question, expression->name, node_child(expression, ROLE_OBJECT));
    case NODE_CALL:
        return place_of_call(question, expression);
    case NODE_STARRED:
        return place_in_arguments(question,
                                  resolved_value(question->codebase, expression->first_child));
    case NODE_BINARY:
    case NODE_LIST:
        return place_named(question, expression->first_child);
    case NODE_CONDITIONAL:
        if (place_named(question, node_child(expression, ROLE_VALUE)) == PLACE_DEVICE)
            return PLACE_DEVICE;
        return place_named(question, node_child(expression, ROLE_ELSE)) == PLACE_DEVICE
                   ? PLACE_DEVICE
                   : PLACE_UNKNOWN;
    default:
        return PLACE_UNKNOWN;
    }
}

// `x.new_tensor(data)` puts the data where `x` is, unless it names a device.
static Place destination_of_load(Question *question, const Node *call)
{
    Place place = place_from(question, node_nth(call, ROLE_ARGUMENT, 1));
    if (place != PLACE_UNKNOWN || !calls_listed(question->codebase, call, "devices.loading_beside"))
        return place;
    return is_on_host(question, call_receiver(call)) ? PLACE_UNKNOWN : PLACE_DEVICE;
}

static Place destination_of(Question *question, const Node *call)
{
    Codebase *codebase = question->codebase;
    if (calls_listed(codebase, call, "devices.loading"))
        return destination_of_load(question, call);
    if (!call_receiver(call))
        return PLACE_UNKNOWN;
    if (calls_listed(codebase, call, "devices.leaving_torch"))
        return call_keyword(call, S("force")) ? PLACE_HOST : PLACE_UNKNOWN;
    if (!flow_lists(codebase, "devices.converting", call_name(call)))
        return place_spelt(codebase, call_name(call));
    Place place = place_in_arguments(question, call);
    const Node *model = call_argument(call, 0);
    if (place != PLACE_UNKNOWN || !expression_is_tensor(codebase, model))
        return place;
    return is_on_host(question, model) ? PLACE_UNKNOWN : PLACE_DEVICE;
}

// `x.is_cpu()` or `x.device.type == "cpu"`, with the outcome that means the host.
static bool means_host(const Codebase *codebase, Fact fact)
{
    const Node *test = fact.condition;
    if (node_is_named(test, NODE_BINARY, fact.holds ? "==" : "!="))
        return place_spelt(codebase, node_name(node_child(test, ROLE_RIGHT))) == PLACE_HOST;
    Str name = node_is(test, NODE_CALL) ? call_name(test) : node_name(test);
    return fact.holds && flow_lists(codebase, "devices.host_tests", name);
}

static bool is_tested_to_be_on_host(Codebase *codebase, const Node *name)
{
    FactVec facts = facts_around(codebase, name);
    FOR_EACH(fact, facts) {
        if (!name->var || !means_host(codebase, *fact))
            continue;
        FOR_DESCENDANT(part, fact->condition) {
            if (part->var == name->var)
                return true;
        }
    }
    return false;
}

static bool is_parameter_named_for_host(Codebase *codebase, const Node *name)
{
    return name->var && node_is(name->var->declaration, NODE_PARAMETER)
           && var_definitions(codebase, name->var).count == 1
           && name_matches(codebase, "flow.devices.host_names", name->name);
}

static bool is_on_host(Question *question, const Node *value)
{
    Codebase *codebase = question->codebase;
    if (!value || question->fuel == 0)
        return false;
    question->fuel--;
    if (spread_origin(question->on_host, value))
        return true;
    if (value->kind == NODE_NAME) {
        const Node *held = resolved_value(codebase, value);
        bool holds_host_value = held != value ? is_on_host(question, held)
                                              : is_parameter_named_for_host(codebase, value);
        return holds_host_value || is_tested_to_be_on_host(codebase, value);
    }
    if (value->kind == NODE_MEMBER
        && name_matches(codebase, "flow.devices.host_names", value->name))
        return true;
    if (value->kind == NODE_INDEX || value->kind == NODE_MEMBER)
        return is_on_host(question, node_child(value, ROLE_OBJECT));
    if (value->kind != NODE_CALL)
        return false;
    bool allocates = call_allocates_tensor(codebase, value)
                     || calls_listed(codebase, value, "devices.making_on_host");
    Place place = allocates ? place_in_arguments(question, value) : destination_of(question, value);
    if (place != PLACE_UNKNOWN)
        return place == PLACE_HOST;
    if (allocates && !calls_listed(codebase, value, "tensors.imitating"))
        return node_is_python(value) || !call_argument(value, 1);
    return is_on_host(question, call_subject(codebase, value));
}

Place transfer_destination(const Spread *on_host, const Node *call)
{
    Question question = {on_host, on_host->codebase, MOST_EXPRESSIONS};
    return node_is(call, NODE_CALL) ? destination_of(&question, call) : PLACE_UNKNOWN;
}

bool value_is_on_host(const Spread *on_host, const Node *value)
{
    Question question = {on_host, on_host->codebase, MOST_EXPRESSIONS};
    return is_on_host(&question, value);
}

bool names_host(const Spread *on_host, const Node *expression)
{
    Question question = {on_host, on_host->codebase, MOST_EXPRESSIONS};
    return place_named(&question, expression) == PLACE_HOST;
}
