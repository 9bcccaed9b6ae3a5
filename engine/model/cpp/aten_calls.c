#include "engine/model/cpp/aten_calls.h"

#include "engine/model/flow/callees.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/operators/registry.h"

static AtenResult result_of(const Schema *schema)
{
    if (str_is(schema->returns, "Tensor"))
        return ATEN_GIVES_TENSOR;
    if (str_is(schema->returns, "Tensor(a)"))
        return ATEN_GIVES_VIEW;
    bool has_only_tensors = str_starts_with(schema->returns, S("(Tensor"));
    Str rest = schema->returns;
    while (has_only_tensors && str_cut(NULL, &rest, rest, S(", ")))
        has_only_tensors = str_starts_with(rest, S("Tensor"));
    return has_only_tensors ? ATEN_GIVES_TUPLE : ATEN_GIVES_OTHER;
}

static bool accepts(const Schema *schema, size_t operands)
{
    size_t required = 0;
    FOR_EACH(argument, schema->arguments)
        required += argument->default_value.len == 0;
    return !schema->is_out && !schema->is_in_place && required <= operands
           && operands <= schema->arguments.count;
}

AtenResult aten_call_result(Codebase *codebase, const Node *call)
{
    bool is_method = call_receiver(call) != NULL;
    if (!is_method && !flow_lists(codebase, "tensors.namespaces", name_qualifier(call_name(call))))
        return ATEN_GIVES_OTHER;
    size_t operands = node_count(call, ROLE_ARGUMENT) + is_method;
    SchemaVec overloads = aten_family(codebase_aten(codebase), name_last_part(call_name(call)));
    const Schema *chosen = NULL;
    FOR_EACH(overload, overloads) {
        if (!accepts(*overload, operands))
            continue;
        if (chosen && result_of(chosen) != result_of(*overload))
            return ATEN_GIVES_OTHER;
        chosen = *overload;
    }
    return chosen ? result_of(chosen) : ATEN_GIVES_OTHER;
}

// The most that an overload has; zero if the operator is unknown.
static size_t output_count(Codebase *codebase, Str family)
{
    size_t most = 0;
    SchemaVec overloads = aten_family(codebase_aten(codebase), family);
    FOR_EACH(overload, overloads) {
        size_t count = 0;
        FOR_EACH(argument, (*overload)->arguments)
            count += schema_argument_is_output(argument);
        most = count > most ? count : most;
    }
    return most;
}

bool is_aten_output(Codebase *codebase, const Node *argument)
{
    const Node *call = argument->parent;
    Str name = name_last_part(call_name(call));
    bool are_last = str_ends_with(name, S("_outf"));
    if (!are_last && !str_ends_with(name, S("_out")))
        return false;
    size_t outputs =
        output_count(codebase, str_without_suffix(name, are_last ? S("_outf") : S("_out")));
    size_t position = argument_position(argument);
    outputs = outputs ? outputs : 1;
    return are_last ? position + outputs >= node_count(call, ROLE_ARGUMENT) : position < outputs;
}
