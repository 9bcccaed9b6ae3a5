#include "engine/model/tensors/contiguity.h"

#include "engine/model/flow/access.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/flow/shapes.h"

enum {
    MOST_EXPRESSIONS = 128, // looked at for one answer
};

static bool is_method(Codebase *codebase, const Node *call, const char *list)
{
    return call_receiver(call) && flow_lists(codebase, list, call_name(call));
}

bool is_contiguous_call(Codebase *codebase, const Node *call)
{
    return is_method(codebase, call, "tensors.compacting");
}

bool is_contiguous_helper_call(Codebase *codebase, const Node *call)
{
    return node_is_python(call) && calls_listed(codebase, call, "tensors.making_contiguous");
}

// The memory format that a call asks for; NULL for the usual one.
static const Node *format_of(Codebase *codebase, const Node *call)
{
    const Node *format =
        is_contiguous_call(codebase, call) ? node_child(call, ROLE_ARGUMENT) : NULL;
    if (node_is(format, NODE_KEYWORD))
        format = node_child(format, ROLE_VALUE);
    return flow_lists(codebase, "tensors.usual_format", node_name(format)) ? NULL : format;
}

static bool may_change_strides(Codebase *codebase, const Node *mention)
{
    const Node *parent = mention->parent;
    if (node_is(parent, NODE_MEMBER))
        return parent->role == ROLE_TARGET
               || flow_lists(codebase, "tensors.restriding", parent->name);
    return access_of(codebase, mention) == ACCESS_ESCAPE
           || calls_listed(codebase, call_taking(mention), "writes_every_argument");
}

typedef struct {
    Codebase *codebase;
    const Node *format;
    size_t fuel;
} Question;

static const Node *made_contiguous_by(Question *question, const Node *value);

static bool changes_in_place(Codebase *codebase, const Node *mention)
{
    return access_of(codebase, mention) == ACCESS_MODIFY;
}

// The element of the comprehension that a definition unpacks or loops over; else NULL.
static const Node *unpacked_element(Codebase *codebase, const Definition *definition)
{
    const Node *whole = resolved_value(codebase, definition->value);
    if (!node_is(whole, NODE_COMPREHENSION) || node_is(definition->target->parent, NODE_ASSIGN)
        || any_mention(codebase, node_var(definition->value), changes_in_place))
        return NULL;
    return node_child(whole, ROLE_VALUE);
}

static const Node *name_made_contiguous_by(Question *question, const Node *name)
{
    Codebase *codebase = question->codebase;
    if (!var_owner(name->var) || any_mention(codebase, name->var, may_change_strides))
        return NULL;
    const Node *call = NULL;
    DefinitionVec definitions = reaching_definitions(codebase, name);
    FOR_EACH(definition, definitions) {
        call = made_contiguous_by(question, definition->is_exact
                                                ? definition->value
                                                : unpacked_element(codebase, definition));
        if (!call)
            return NULL;
    }
    return call;
}

// `x.expect_contiguous()` and `x.clone(MemoryFormat::Contiguous)`
static bool gives_usual_format(Codebase *codebase, const Node *call)
{
    if (node_is_python(call))
        return false;
    if (is_method(codebase, call, "tensors.cloning"))
        return flow_lists(codebase, "tensors.usual_format", node_name(call_argument(call, 0)));
    return is_method(codebase, call, "tensors.borrowing_contiguous") && !call_argument(call, 0);
}

static const Node *made_contiguous_by(Question *question, const Node *value)
{
    Codebase *codebase = question->codebase;
    if (!value || question->fuel == 0)
        return NULL;
    question->fuel--;
    if (value->kind == NODE_NAME)
        return name_made_contiguous_by(question, value);
    if (value->kind == NODE_CONDITIONAL)
        return made_contiguous_by(question, node_child(value, ROLE_ELSE))
                   ? made_contiguous_by(question, node_child(value, ROLE_VALUE))
                   : NULL;
    if (is_method(codebase, value, "tensors.keeping_layout"))
        return made_contiguous_by(question, call_receiver(value));
    if (gives_usual_format(codebase, value))
        return question->format ? NULL : value;
    if (!is_contiguous_call(codebase, value) && !is_contiguous_helper_call(codebase, value))
        return NULL;
    const Node *format = format_of(codebase, value);
    return format == question->format || same_tokens(format, question->format) ? value : NULL;
}

const Node *earlier_contiguous_call(Codebase *codebase, const Node *call)
{
    const Node *operand = NULL;
    if (is_contiguous_call(codebase, call))
        operand = call_receiver(call);
    else if (is_contiguous_helper_call(codebase, call))
        operand = node_child(call, ROLE_ARGUMENT);
    if (!operand)
        return NULL;
    if (operand->kind == NODE_KEYWORD)
        operand = node_child(operand, ROLE_VALUE);
    Question question = {codebase, format_of(codebase, call), MOST_EXPRESSIONS};
    return made_contiguous_by(&question, operand);
}

bool is_sole_reader(Codebase *codebase, const Node *call, const Node *use)
{
    if (call == use)
        return true;
    DefinitionVec definitions = reaching_definitions(codebase, use);
    if (definitions.count != 1 || definitions.items[0].value != call)
        return false;
    const Node *target = definitions.items[0].target;
    return node_count(target->parent, ROLE_TARGET) <= 1 && later_uses(codebase, target).count == 1;
}

const Node *first_of_two_copies(Codebase *codebase, const Node *call)
{
    bool is_clone = is_method(codebase, call, "tensors.cloning");
    if (!is_clone && !is_contiguous_call(codebase, call))
        return NULL;
    const Node *operand = call_receiver(call);
    while (is_method(codebase, operand, "tensors.keeping_layout"))
        operand = call_receiver(operand);
    const Node *first = resolved_value(codebase, operand);
    bool is_pair = is_method(codebase, first, is_clone ? "tensors.compacting" : "tensors.cloning");
    return is_pair && !earlier_contiguous_call(codebase, call)
                   && is_sole_reader(codebase, first, operand)
               ? first
               : NULL;
}
