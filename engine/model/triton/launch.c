// Runs a kernel with what a launch passes to it.
#include "engine/model/triton/machine.h"

// The sequence that a comprehension's variable runs over, or what a heuristic's lambda returns.
static const Node *choices_for(const Node *value)
{
    const Node *binding = value->var ? value->var->declaration : NULL;
    if (node_is(node_parent(binding), NODE_CLAUSE))
        return node_child(binding->parent, ROLE_VALUE);
    return value->kind == NODE_LAMBDA ? node_child(value, ROLE_BODY) : value;
}

// The values that `Config({"NAME": 64})` gives a parameter, in the decorators or a list they name.
static void find_choices(Machine *m, Term *tuned, Site within, Str name, bool follows_names)
{
    FOR_DESCENDANT(part, within.node) {
        if (!tm_step(m))
            return;
        if (part->kind == NODE_NAME && follows_names
            && node_is_named(part->parent, NODE_KEYWORD, "configs"))
            find_choices(
                m, tuned,
                (Site){within.path, node_statement(part->var ? part->var->declaration : NULL)},
                name, false);
        if (part->kind != NODE_PAIR || !str_eq(part->first_child->name, name))
            continue;
        const Value *choices =
            tm_evaluate_in(m, (Site){within.path, choices_for(part->first_child->next)});
        ValueVec items = choices->kind == VALUE_TUPLE ? choices->items : (ValueVec){&choices, 1};
        FOR_EACH(choice, items) {
            if (value_is_constant(*choice))
                VEC_PUSH(m->arena, &tuned->choices, (*choice)->term->number);
        }
    }
}

static const Value *tuned_parameter(Machine *m, Site kernel, Str name)
{
    Term *tuned = term_symbol(m->arena, 0);
    tuned->op = TERM_TUNED;
    FOR_ROLE(decorator, kernel.node, ROLE_DECORATOR)
        find_choices(m, tuned, (Site){kernel.path, decorator}, name, true);
    return tv_number(m, tuned);
}

static bool is_constexpr(const Machine *m, const Node *parameter)
{
    return tm_lists(m, "hints", node_name(node_child(parameter, ROLE_TYPE)));
}

static const Value *kernel_argument(Machine *m, const Node *parameter, const Value *value)
{
    Value *argument = tv_copy(m, value);
    argument->is_runtime = !is_constexpr(m, parameter);
    argument->is_float |= value->kind != VALUE_NUMBER && !(value->term->roots & ROOT_SIZE);
    if (value->kind == VALUE_TENSOR) {
        argument->pointer = value;
    } else if (value->dtype == DTYPE_BOOL) {
        argument->pointer = tv_typed(m, VALUE_TENSOR, DTYPE_BOOL);
    } else if (value->kind == VALUE_UNKNOWN && !is_constexpr(m, parameter)) {
        argument->pointer = tm_named_input(m, parameter->name, DOUBT_ORIGIN);
    }
    return argument;
}

// Fills in what the launch leaves to the decorators, and gives the dict that a grid function gets.
static const Value *complete_parameters(Machine *m, Site kernel, ValueVec parameters)
{
    Value *meta = tv_new(m, VALUE_DICT);
    bool is_tuned = tm_has_decorator(m->session, kernel.node, "tuning_decorators");
    const Value **value = parameters.items;
    FOR_ROLE(parameter, kernel.node, ROLE_PARAMETER) {
        const Node *fallback = node_child(parameter, ROLE_VALUE);
        if (!*value && fallback && !is_tuned)
            *value = tm_evaluate_in(m, (Site){kernel.path, fallback});
        if (!*value)
            *value = tuned_parameter(m, kernel, parameter->name);
        VEC_PUSH(m->arena, &meta->items, tv_text(m, parameter->name));
        VEC_PUSH(m->arena, &meta->items, *value);
        *value = kernel_argument(m, parameter, *value);
        value++;
    }
    return meta;
}

static void run_kernel(Machine *m, Launch *launch, ValueVec parameters)
{
    Session *session = m->session;
    strvec_add_once(session->codebase->arena, &session->review->kernels, launch->kernel.node->name);
    State wrapper = tm_fork(m);
    m->launch = launch;
    m->has_launched = true;
    tm_enter(m, launch->kernel, launch->site.node, parameters);
    m->launch = NULL;
    m->state = wrapper;
    tm_judge_accesses(m, launch);
}

static Roots roots_of(const Value *value)
{
    Roots roots = value->term->roots;
    for (size_t i = 0; i < value->items.count; i++)
        roots |= value->items.items[i]->term->roots;
    return roots;
}

// A block size that the wrapper has tried as a divisor, perhaps in a search for one that fits.
static void note_divisors(Machine *m, const Call *call)
{
    for (size_t i = 0; i < call->arguments.count; i++) {
        const Var *var = node_var(call->arguments.items[i].node);
        for (size_t use = 0;
             var && var->scope->kind != NODE_FILE && use < var->mentions.count && tm_step(m);
             use++) {
            const Node *mention = var->mentions.items[use];
            if (mention->role == ROLE_RIGHT && node_is_named(mention->parent, NODE_BINARY, "%"))
                VEC_PUSH(m->arena, &m->remainder_divisors, call->arguments.items[i].value->term);
        }
    }
}

const Value *tm_launch(Machine *m, Site kernel, const Call *call, const Value *grid)
{
    if (kernel.node->kind != NODE_FUNCTION || m->state.has_ended || m->launch)
        return tv_new(m, VALUE_UNKNOWN);
    note_divisors(m, call);
    ValueVec parameters = tm_bind(m, kernel, call);
    const Value *meta = complete_parameters(m, kernel, parameters);
    if (value_is(grid, VALUE_FUNCTION))
        grid = tm_enter(m, grid->function, call->node, (ValueVec){&meta, 1});
    Launch launch = {
        .site = tm_here(m, call->node), .kernel = kernel, .grid_roots = grid ? roots_of(grid) : 0};
    run_kernel(m, &launch, parameters);
    if (grid) {
        Session *session = m->session;
        strvec_add_once(session->codebase->arena, &session->review->launched, kernel.node->name);
        tm_judge_launch(m, &launch, grid, (roots_of(meta) & ROOT_SIZE) || launch.grid_roots);
    }
    return tv_new(m, VALUE_NONE);
}

// The decorator's list of which parameters are tensors; NULL if all are.
static const Node *tensor_flags(const Machine *m, const Node *kernel)
{
    Str keyword = setting_text(m->session->words, "elementwise.tensor_flags");
    const Node *flags = NULL;
    FOR_ROLE(decorator, kernel, ROLE_DECORATOR)
        flags = flags ? flags : call_keyword(decorator, keyword);
    return flags;
}

// A kernel whose decorator does the loading and storing: its parameters are already values.
const Value *tm_launch_elementwise(Machine *m, Site kernel, const Node *call, ValueVec parameters)
{
    if (!tm_has_decorator(m->session, kernel.node, "elementwise.decorators") || m->state.has_ended)
        return tv_new(m, VALUE_UNKNOWN);
    const Node *flag = node_first_child(tensor_flags(m, kernel.node));
    const Value *first_tensor = NULL;
    const Value **value = parameters.items;
    FOR_ROLE(parameter, kernel.node, ROLE_PARAMETER) {
        const Value *given = *value ? *value : tv_new(m, VALUE_UNKNOWN);
        if (node_is_named(flag, NODE_CONSTANT, "False") || given->kind == VALUE_NUMBER) {
            Value *scalar = tv_number(m, given->term);
            scalar->is_float = given->is_float || given->kind != VALUE_NUMBER;
            *value = kernel_argument(m, parameter, scalar);
        } else {
            first_tensor = first_tensor ? first_tensor : given;
            *value = tm_loaded(m, given, (Site){kernel.path, parameter});
        }
        flag = flag ? flag->next : NULL;
        value++;
    }
    Launch launch = {.site = tm_here(m, call), .kernel = kernel};
    run_kernel(m, &launch, parameters);
    // The decorator may promote the result, by rules of its own.
    Value *result = tv_typed_like(m, VALUE_TENSOR, first_tensor);
    if (str_contains(node_text(node_child(kernel.node, ROLE_DECORATOR)),
                     setting_text(m->session->words, "elementwise.gives_bool")))
        result = tv_typed(m, VALUE_TENSOR, DTYPE_BOOL);
    return result;
}
