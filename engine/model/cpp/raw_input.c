#include "engine/model/cpp/raw_input.h"

#include "engine/base/map.h"
#include "engine/model/cpp/nearby.h"
#include "engine/model/cpp/refused_input.h"
#include "engine/model/cpp/value_type.h"
#include "engine/model/flow/callees.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/operators/layout.h"
#include "engine/model/operators/parts.h"

enum {
    MOST_STEPS = 200,
    DEEPEST_CALLER = 4,
    DEEPEST_HELPER = 2,
};

typedef struct {
    const Revisions *revisions;
    Codebase *codebase;
    const Yaml *words;
    bool doubts_pointers; // asking for a writable pointer does not make a tensor an output
    unsigned steps;
} Tracer;

static const Node *raw_parameter(Tracer *tracer, Site tensor, unsigned callers);

static bool lists(const Tracer *tracer, const char *list, Str name)
{
    return setting_lists(tracer->words, list, name_last_part(name));
}

// What a view, an element or an unwrapped optional is taken from; NULL for anything else.
static const Node *viewed_operand(const Tracer *tracer, const Node *node)
{
    if (node->kind == NODE_INDEX || node_is_named(node, NODE_UNARY, "*"))
        return node->first_child;
    if (!lists(tracer, "views", call_name(node)))
        return NULL;
    // `clone(MemoryFormat::Contiguous)`
    FOR_ROLE(argument, node, ROLE_ARGUMENT) {
        if (lists(tracer, "layout_checks", node_text(argument)))
            return NULL;
    }
    return call_receiver(node) ? call_receiver(node) : call_argument(node, 0);
}

// `x.zero_()` or `x.mutable_data_ptr()`
static bool is_written(const Tracer *tracer, const Var *var)
{
    for (size_t i = 0; var && i < var->mentions.count; i++) {
        Str method = call_name(method_call_on(var->mentions.items[i]));
        if (lists(tracer, "writing_methods", method)
            && !(tracer->doubts_pointers && lists(tracer, "methods", method)))
            return true;
    }
    return false;
}

static bool is_input(const Tracer *tracer, const Node *parameter)
{
    if (parameter->parent->kind != NODE_FUNCTION || lists(tracer, "outputs", parameter->name)
        || lists(tracer, "scalars", parameter->name))
        return false;
    Type type = var_type(parameter->var);
    bool is_mutable = (type.flags & FLAG_REFERENCE) && !(type.flags & FLAG_CONST);
    bool is_output = (is_mutable || is_written(tracer, parameter->var))
                     && !lists(tracer, "in_place_inputs", parameter->name);
    const Rules *rules = tracer->codebase->rules;
    return !is_output
           && (type_is_tensor(rules, type) || type_is_tensor(rules, type_argument(type, 0))
               || lists(tracer, "tensor_lists", type.name));
}

// The functions and macros of that name in a file.
static NodeVec definitions_named(const Tracer *tracer, const Tree *tree, Str name)
{
    NodeVec found = {0};
    const Node *root = tree && str_contains_word(tree->source, name) ? tree->root : NULL;
    for (const Node *node = root; node;) {
        bool is_definition = node->kind == NODE_FUNCTION || node->kind == NODE_MACRO;
        if (is_definition && str_eq(name_last_part(node->name), name))
            VEC_PUSH(tracer->codebase->arena, &found, node);
        node = is_definition ? node_walk_past(node, root) : node_walk(node, root);
    }
    return found;
}

static bool defines_layout_check(Tracer *tracer, const Tree *tree, Str name, unsigned depth)
{
    if (depth >= DEEPEST_HELPER || ++tracer->steps > MOST_STEPS)
        return false;
    NodeVec definitions = definitions_named(tracer, tree, name);
    FOR_EACH(definition, definitions) {
        FOR_DESCENDANT(part, *definition) {
            Str called = name_last_part(call_name(part));
            if (lists(tracer, "layout_checks", called)
                || (lists(tracer, "check_helpers", called) && !call_receiver(part)
                    && defines_layout_check(tracer, tree, called, depth + 1)))
                return true;
        }
    }
    return false;
}

// A helper or macro that checks, defined in the file or in a header that it includes.
static bool is_checking_helper(Tracer *tracer, Site call)
{
    Str name = name_last_part(call_name(call.node));
    if (lists(tracer, "layout_checks", name))
        return true;
    if (name.len == 0 || call.node->parent->kind != NODE_EXPRESSION)
        return false;
    if (defines_layout_check(tracer, call.node->tree, name, 0))
        return true;
    StrVec headers = {0};
    if (lists(tracer, "check_helpers", name))
        headers = headers_mentioning(tracer->codebase, call, name);
    FOR_EACH(header, headers) {
        if (defines_layout_check(tracer, codebase_tree(tracer->codebase, *header), name, 0))
            return true;
    }
    return false;
}

// `x.numel() == 1` or `x.dim() == 0`, as the argument of a check.
static bool is_single_element_test(const Tracer *tracer, const Node *query)
{
    double number = 0;
    const Node *test = query->parent;
    if (!node_is_named(test, NODE_BINARY, "==")
        || !node_number(&number, node_child(test, ROLE_RIGHT)))
        return false;
    return lists(tracer, number == 1 ? "element_counts" : "ranks", call_name(query)) && number <= 1;
}

static bool mention_checks_layout(Tracer *tracer, Site mention)
{
    const Node *node = mention.node;
    for (;;) {
        const Node *outer = method_call_on(node) ? method_call_on(node) : node->parent;
        if (viewed_operand(tracer, outer) != node && outer->kind != NODE_LIST)
            break;
        node = outer;
    }
    const Node *method = method_call_on(node);
    if (method) {
        // `x.contiguous()` gives another tensor, and leaves `x` as it is.
        return (lists(tracer, "layout_checks", call_name(method))
                && !lists(tracer, "makes_contiguous", call_name(method)))
               || is_single_element_test(tracer, method);
    }
    const Node *call = call_taking(node);
    return call && is_checking_helper(tracer, (Site){mention.path, call});
}

// The variable that `mention` is copied to or looped over with; NULL if there is none.
static const Var *alias_made_by(const Node *mention)
{
    const Node *parent = mention->parent;
    while (parent->kind == NODE_INDEX || parent->kind == NODE_UNARY)
        parent = parent->parent;
    if (parent->kind == NODE_FOR_EACH)
        return node_var(node_child(parent, ROLE_TARGET));
    return parent->kind == NODE_VARIABLE ? parent->var : NULL;
}

static bool is_checked(Tracer *tracer, Str path, const Var *var)
{
    NodeVec mentions = var->mentions;
    FOR_EACH(mention, mentions) {
        const Var *alias = alias_made_by(*mention);
        if (mention_checks_layout(tracer, (Site){path, *mention})
            || (alias && alias != var && ++tracer->steps < MOST_STEPS
                && is_checked(tracer, path, alias)))
            return true;
    }
    return false;
}

static Str registered_name(const Node *call)
{
    const Node *kernel = call_argument(call, 1);
    if (node_is_named(kernel, NODE_UNARY, "&"))
        kernel = kernel->first_child;
    return name_last_part(node_name(kernel));
}

// The base's version of a file that the change edits; NULL for any other.
static const Tree *tree_before(const Revisions *revisions, Str path)
{
    const ChangedFile *file = change_file(revisions->change, path);
    return file && file->old_path.len ? codebase_tree(revisions->base, file->old_path) : NULL;
}

// A macro that is only renamed leaves the stub, and so the callers, as they were.
static bool was_registered_alike(const Tracer *tracer, Site call)
{
    if (tracer->codebase == tracer->revisions->base || node_function(call.node))
        return false;
    const Tree *before = tree_before(tracer->revisions, call.path);
    FOR_DESCENDANT(old, before ? before->root : NULL) {
        if (old->kind == NODE_CALL && str_eq(registered_name(old), registered_name(call.node))
            && str_eq(node_text(call_argument(old, 0)), node_text(call_argument(call.node, 0)))
            && lists(tracer, "prepared_by", call_name(old)))
            return true;
    }
    return false;
}

// `REGISTER_DISPATCH(stub, &function)`: its callers are PyTorch's, and they prepare its inputs.
static bool registers(const Tracer *tracer, Site call, Str function)
{
    return str_eq(registered_name(call.node), function)
           && (lists(tracer, "prepared_by", call_name(call.node))
               || was_registered_alike(tracer, call));
}

static void add_calls(const Tracer *tracer, SiteVec *calls, Str path, const Node *function)
{
    const Tree *tree = codebase_tree(tracer->codebase, path);
    Str name = name_last_part(function->name);
    FOR_DESCENDANT(node, tree ? tree->root : NULL) {
        if (node->kind != NODE_CALL || node->role == ROLE_MACRO)
            continue;
        bool calls_it = str_eq(name_last_part(call_name(node)), name)
                        && !node_contains(function, node) && !call_receiver(node)
                        && node_count(node, ROLE_ARGUMENT) <= node_count(function, ROLE_PARAMETER);
        if (calls_it || registers(tracer, (Site){path, node}, name))
            VEC_PUSH(tracer->codebase->arena, calls, (Site){path, node});
    }
}

// Whether the file uses the function other than by calling it, as a registration does.
static bool takes_address(const Tracer *tracer, Str path, Str name)
{
    const Tree *tree = codebase_tree(tracer->codebase, path);
    FOR_DESCENDANT(node, tree ? tree->root : NULL) {
        if (node->kind == NODE_NAME && node->role != ROLE_CALLEE
            && str_eq(name_last_part(node->name), name))
            return true;
    }
    return false;
}

// The few other files that name a helper; none if it is used widely or handed to other code.
static StrVec distant_users(const Tracer *tracer, Str name)
{
    StrVec users = file_set_with_word(layout_cpp_sources(tracer->codebase), name);
    if (users.count > setting_count(tracer->words, "most_caller_files"))
        return (StrVec){0};
    FOR_EACH(user, users) {
        if (takes_address(tracer, *user, name))
            return (StrVec){0};
    }
    return users;
}

// Those in its own file or, if there are none, in its folder and the one above, or else further
// off.
static SiteVec find_calls(const Tracer *tracer, Site function)
{
    Codebase *codebase = tracer->codebase;
    SiteVec calls = {0};
    if (node_child(function.node, ROLE_MACRO))
        return calls;
    add_calls(tracer, &calls, function.path, function.node);
    if (calls.count || node_has(function.node, FLAG_STATIC))
        return calls;
    Str name = name_last_part(function.node->name);
    StrVec users = nearby_files_with(codebase, function.path, (StrVec){&name, 1});
    FOR_EACH(user, users)
        add_calls(tracer, &calls, *user, function.node);
    users = calls.count ? (StrVec){0} : distant_users(tracer, name);
    FOR_EACH(user, users)
        add_calls(tracer, &calls, *user, function.node);
    return calls;
}

static void *new_call_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

static SiteVec calls_of(const Tracer *tracer, Site function)
{
    Map *cache = codebase_model(tracer->codebase, new_call_cache);
    SiteVec *calls = map_get_pointer(cache, function.node);
    if (!calls) {
        calls = NEW(tracer->codebase->arena, SiteVec);
        function.path = str_copy(tracer->codebase->arena, function.path);
        *calls = find_calls(tracer, function);
        map_put_pointer(tracer->codebase->arena, cache, function.node, calls);
    }
    return *calls;
}

// A free function of a header that no other file names cannot be an operator's entry.
static bool is_unused_helper(const Tracer *tracer, Site function)
{
    Codebase *codebase = tracer->codebase;
    Str name = function.node->name;
    if (!file_is_header(codebase, function.path) || function_owner_name(function.node).len
        || takes_address(tracer, function.path, name))
        return false;
    StrVec users = file_set_with_word(layout_cpp_sources(codebase), name);
    return users.count == 1 && str_eq(users.items[0], function.path);
}

// Any other function that nothing calls is taken to be one.
static bool may_arrive_raw(Tracer *tracer, Site parameter, unsigned callers)
{
    Site function = {parameter.path, parameter.node->parent};
    SiteVec calls = calls_of(tracer, function);
    size_t position = 0;
    for (const Node *each = node_child(parameter.node->parent, ROLE_PARAMETER);
         each != parameter.node; each = node_next_in_role(each))
        position++;
    FOR_EACH(call, calls) {
        Site argument = {call->path, call_argument(call->node, position)};
        if (callers < DEEPEST_CALLER && raw_parameter(tracer, argument, callers + 1))
            return true;
    }
    return calls.count == 0 && !is_unused_helper(tracer, function);
}

static const Node *raw_through_variable(Tracer *tracer, Site name, unsigned callers)
{
    DefinitionVec definitions = reaching_definitions(tracer->codebase, name.node);
    FOR_EACH(definition, definitions) {
        const Node *raw = NULL;
        if (definition->value)
            raw = raw_parameter(tracer, (Site){name.path, definition->value}, callers);
        else if (node_is(definition->target, NODE_PARAMETER)
                 && is_input(tracer, definition->target))
            raw = definition->target;
        if (!raw || is_checked(tracer, name.path, name.node->var))
            continue;
        if (!definition->value && !may_arrive_raw(tracer, (Site){name.path, raw}, callers))
            continue;
        if (!callee_refuses_strided(tracer->codebase, tracer->words, name))
            return raw;
    }
    return NULL;
}

static const Node *raw_parameter(Tracer *tracer, Site tensor, unsigned callers)
{
    const Node *node = tensor.node;
    if (!node || ++tracer->steps > MOST_STEPS)
        return NULL;
    if (node->kind == NODE_NAME)
        return node->var ? raw_through_variable(tracer, tensor, callers) : NULL;
    // A caller that unpacks the tensor passes on whatever the user gave.
    if (callers > 0 && lists(tracer, "unpackers", call_name(node)))
        return node;
    if (node->kind != NODE_CONDITIONAL)
        return raw_parameter(tracer, (Site){tensor.path, viewed_operand(tracer, node)}, callers);
    const Node *raw =
        raw_parameter(tracer, (Site){tensor.path, node_child(node, ROLE_VALUE)}, callers);
    return raw ? raw
               : raw_parameter(tracer, (Site){tensor.path, node_child(node, ROLE_ELSE)}, callers);
}

static const Node *trace(Tracer tracer, Site tensor)
{
    const Node *parameter = raw_parameter(&tracer, tensor, 0);
    return tracer.steps > MOST_STEPS ? NULL : parameter;
}

const Node *raw_input_parameter(const Revisions *revisions, Codebase *codebase, const Yaml *words,
                                Site tensor)
{
    return trace((Tracer){revisions, codebase, words}, tensor);
}

bool raw_input_passed_for_output(const Revisions *revisions, const Yaml *words, Site parameter)
{
    const Tree *before = tree_before(revisions, parameter.path);
    if (!before)
        return false;
    Str old_path = change_file(revisions->change, parameter.path)->old_path;
    Tracer trusting = {revisions, revisions->base, words};
    Tracer doubting = {revisions, revisions->base, words, .doubts_pointers = true};
    Str function_name = name_last_part(parameter.node->parent->name);
    NodeVec functions = definitions_named(&trusting, before, function_name);
    FOR_EACH(function, functions) {
        FOR_DESCENDANT(call, *function) {
            if (!call_receiver(call) || !lists(&trusting, "methods", call_name(call)))
                continue;
            Site tensor = {old_path, call_receiver(call)};
            if (str_eq(node_name(trace(doubting, tensor)), parameter.node->name)
                && !trace(trusting, tensor) && pointer_spans_elements(revisions->base, words, call))
                return true;
        }
    }
    return false;
}

static bool is_written_through(const Node *pointer)
{
    return pointer->role == ROLE_OBJECT && pointer->parent->kind == NODE_INDEX
           && pointer->parent->role == ROLE_TARGET;
}

static bool use_spans_elements(const Yaml *words, const Node *pointer)
{
    const Node *use = outermost_same_value(pointer);
    if (is_written_through(use))
        return false;
    const Node *parent = use->parent;
    double index = 1;
    if (parent->kind == NODE_INDEX && node_number(&index, node_child(parent, ROLE_VALUE)))
        return index != 0;
    if (parent->kind == NODE_BINARY)
        return str_is(parent->name, "+") || str_is(parent->name, "-") || str_is(parent->name, ",");
    if (parent->kind == NODE_CALL)
        return !setting_lists(words, "address_only_calls", name_last_part(call_name(parent)));
    return parent->kind != NODE_UNARY && parent->kind != NODE_RETURN && use->role != ROLE_CONDITION;
}

bool pointer_spans_elements(Codebase *codebase, const Yaml *words, const Node *call)
{
    const Node *holder = outermost_same_value(call)->parent;
    if (holder->kind != NODE_VARIABLE || !holder->var)
        return use_spans_elements(words, call);
    NodeVec uses = later_uses(codebase, holder);
    FOR_EACH(use, uses) {
        if (use_spans_elements(words, *use))
            return true;
    }
    return false;
}
