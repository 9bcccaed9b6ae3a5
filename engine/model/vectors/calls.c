// The machine's calls: loads, stores, conversions, math functions and the file's own helpers.
#include "engine/model/cpp/value_type.h"
#include "engine/model/vectors/callables.h"
#include "engine/model/vectors/machine.h"

typedef struct {
    const Formula *items[MAX_OPERANDS];
    size_t count;
} Operands;

static bool is_listed(const Machine *machine, const char *list, const Node *call)
{
    return setting_lists_qualified(machine->settings, list, call_name(call));
}

Str machine_meaning(const Machine *machine, Str spelling)
{
    const Yaml *functions = setting(machine->settings, "functions");
    if (yaml_get(functions, spelling))
        return spelling;
    FOR_EACH_MEMBER(function, functions) {
        if (setting_lists(function, "", spelling))
            return function->key;
    }
    return (Str){0};
}

static void *new_expansion_index(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

// An expansion in the rules is a C++ expression over a, b and c.
static const Node *expansion_as_function(const Machine *machine, Str expression)
{
    Codebase *codebase = machine->codebase;
    Map *index = codebase_model(codebase, new_expansion_index);
    if (!map_has(index, expression)) {
        Str source = str_format(codebase->arena, "auto f(auto a, auto b, auto c) { return %.*s; }",
                                STR_ARG(expression));
        unsigned depth = nesting_limit(codebase->rules);
        map_put(codebase->arena, index, expression,
                node_first_child(parse_cpp(codebase->arena, source, depth)->root));
    }
    return map_get(index, expression);
}

static Formula function_formula(Machine *machine, Str meaning, const Formula *const *operands,
                                size_t count)
{
    Formula function = {FORMULA_OPERATION, meaning, .operand_count = count, .is_function = true,
                        .is_known = true};
    for (size_t i = 0; i < count; i++)
        function.operands[i] = operands[i];
    const Yaml *expansions = yaml_get(setting(machine->settings, "expansions"), meaning);
    StrVec expressions = setting_texts(expansions, "");
    FOR_EACH(expression, expressions) {
        const Node *definition = expansion_as_function(machine, *expression);
        const Formula *expanded = machine_apply(machine, definition, operands, count);
        if (expanded)
            VEC_PUSH(machine->arena, &function.expansions, expanded);
    }
    return function;
}

const Formula *machine_function(Machine *machine, Str meaning, const Formula *const *operands,
                                size_t count)
{
    Formula function = function_formula(machine, meaning, operands, count);
    if (function.expansions.count && setting_lists(machine->settings, "arithmetic", meaning))
        return function.expansions.items[0];
    return formula_new(machine->arena, function);
}

static bool gather_operands(Operands *operands, Machine *machine, const Node *call)
{
    const Node *receiver = call_receiver(call);
    if (node_count(call, ROLE_ARGUMENT) + (receiver != NULL) > MAX_OPERANDS)
        return false;
    if (receiver)
        operands->items[operands->count++] = machine_evaluate(machine, receiver);
    FOR_ROLE(argument, call, ROLE_ARGUMENT)
        operands->items[operands->count++] = machine_evaluate(machine, argument);
    return true;
}

static const Formula *known_function(Machine *machine, Str spelling, const Operands *operands)
{
    Str meaning = machine_meaning(machine, spelling);
    const Formula *function = machine_function(machine, meaning, operands->items, operands->count);
    if (!function->is_function || !str_eq(function->name, meaning) || function->is_vector)
        return function;
    Formula scalar = *function;
    // C's `expf` is `exp`.
    bool is_plain = str_eq(str_without_suffix(spelling, S("f")), meaning);
    scalar.scalar_function = is_plain ? meaning : spelling;
    return formula_new(machine->arena, scalar);
}

static const Node *definition_of(const Machine *machine, const Node *callee,
                                 const Operands *operands)
{
    NodeVec bodies = callable_bodies(machine->arena, machine->unit, callee);
    bool takes_vectors = false;
    for (size_t i = 0; i < operands->count; i++)
        takes_vectors |= operands->items[i]->is_vector;
    const Node *chosen = callable_for(machine->unit, bodies, takes_vectors);
    // A library's overloads for vectors and for scalars mean the same, however each is written.
    bool is_of_library = chosen && chosen->tree != machine->unit->tree && bodies.count > 1;
    return is_of_library && machine->unit->callers.count == 0 ? NULL : chosen;
}

// What a helper leaves in a reference parameter is its caller's.
static void write_back_references(Machine *machine, const Node *call, const Node *definition)
{
    const Node *argument = node_child(call, ROLE_ARGUMENT);
    FOR_ROLE(parameter, definition, ROLE_PARAMETER) {
        uint32_t flags = var_type(parameter->var).flags;
        const Slot *slot = machine_slot(machine, &(Slot){.var = parameter->var});
        if (argument && slot && slot->node != parameter && (flags & FLAG_REFERENCE)
            && !(flags & FLAG_CONST))
            machine_assign_to(machine, argument, slot->value, call);
        argument = node_next_in_role(argument);
    }
}

// NULL if there is no such helper, or it cannot be followed.
static const Formula *run_helper(Machine *machine, const Node *call, const Operands *operands)
{
    const Node *definition = definition_of(machine, call->first_child, operands);
    // A method is not given its object.
    size_t first = operands->count - node_count(call, ROLE_ARGUMENT);
    if (!definition || node_count(definition, ROLE_PARAMETER) < operands->count - first)
        return NULL;
    const Formula *value =
        machine_apply(machine, definition, operands->items + first, operands->count - first);
    if (value)
        write_back_references(machine, call, definition);
    return value;
}

static const Formula *unknown_function(Machine *machine, const Node *call, const Operands *operands)
{
    const Node *callee = node_child(call, ROLE_CALLEE);
    Formula function = {FORMULA_OPERATION, name_last_part(call_name(call)), .is_function = true};
    bool depends_on_step = false;
    for (size_t i = 0; i < operands->count; i++) {
        const Formula *operand = operands->items[i];
        // The two halves of a widened vector are one element.
        if (i == 0 || !operand->is_vector
            || formulas_compare(operands->items[i - 1], operand) != FORMULAS_SAME)
            function.operands[function.operand_count++] = operand;
        depends_on_step |= operand->has_index || operand->has_carried || operand->has_load
                           || operand->has_width || operand->kind == FORMULA_UNKNOWN;
    }
    // The two functions of a generic loop are compared where they are passed in.
    if (node_var(callee) && node_is(callee->var->declaration, NODE_PARAMETER))
        function.name = S("f");
    return depends_on_step ? formula_new(machine->arena, function) : NULL;
}

static const Formula *function_call(Machine *machine, const Node *call)
{
    Operands operands = {0};
    if (!gather_operands(&operands, machine, call))
        return NULL;
    Str spelling = name_last_part(call_name(call));
    Str meaning = machine_meaning(machine, spelling);
    if (meaning.len && operands.count && call_receiver(call))
        return machine_function(machine, meaning, operands.items, operands.count);
    if (meaning.len && operands.count)
        return known_function(machine, spelling, &operands);
    const Formula *value = run_helper(machine, call, &operands);
    return value ? value : unknown_function(machine, call, &operands);
}

// `v.map(f)`; NULL for another call.
static const Formula *mapped_lanes(Machine *machine, const Node *call)
{
    const Node *function = call_argument(call, 0);
    if (!call_receiver(call) || !is_listed(machine, "maps", call))
        return NULL;
    const Formula *lane =
        formula_as_vector(machine->arena, machine_evaluate(machine, call_receiver(call)), false);
    Operands operands = {{lane}, 1};
    Str spelling = name_last_part(node_name(function));
    const Formula *value =
        machine_meaning(machine, spelling).len
            ? known_function(machine, spelling, &operands)
            : machine_apply(machine, definition_of(machine, function, &operands), &lane, 1);
    return value ? formula_as_vector(machine->arena, value, true) : NULL;
}

// The full width, given as a count, leaves out no lane.
static bool is_count(Machine *machine, const Node *argument)
{
    return argument && machine_evaluate(machine, argument)->kind != FORMULA_WIDTH;
}

// For the access that was made last, unless it went to a scratch array.
static void note_vector_type(Machine *machine, const Formula *pointer, Type type)
{
    if (machine->accesses.count && VEC_LAST(machine->accesses).pointer == pointer)
        VEC_LAST(machine->accesses).vector_type = machine_vector_type(machine, type);
}

static const Formula *vector_load(Machine *machine, const Node *call, Str element)
{
    machine->uses_vectors = true;
    if (is_count(machine, call_argument(call, 1)))
        machine->counts_lanes = true;
    const Node *address = call_argument(call, 0);
    const Formula *pointer = machine_pointer_to(machine, address);
    const Formula *value = machine_load(machine, pointer, address);
    note_vector_type(machine, pointer, type_of_qualifier(call->first_child));
    const Formula *held = formula_convert(machine->arena, value, element);
    if (value->kind == FORMULA_LOAD && str_is(value->type, "float") && held->rounded_to.len)
        machine->float_type = element;
    return formula_as_vector(machine->arena, held, true);
}

// `v.store(p)`, or `store(p, v)`.
static const Formula *vector_store(Machine *machine, const Node *call)
{
    const Node *receiver = call_receiver(call);
    machine->uses_vectors = true;
    if (is_count(machine, call_argument(call, receiver ? 1 : 2)))
        machine->counts_lanes = true;
    const Formula *value = machine_evaluate(machine, receiver ? receiver : call_argument(call, 1));
    const Formula *pointer = machine_pointer_to(machine, call_argument(call, 0));
    machine_store(machine, pointer, value, call);
    note_vector_type(machine, pointer, var_type(node_var(receiver)));
    return value;
}

// `splat(&s)` and `Vec(s)` put `s` in every lane.
static const Formula *converted_argument(Machine *machine, const Node *call, Str element)
{
    const Node *argument = call_argument(call, 0);
    if (node_is_named(argument, NODE_UNARY, "&"))
        argument = node_child(argument, ROLE_VALUE);
    const Formula *value = machine_evaluate(machine, argument);
    if (value->is_pointer)
        value = machine_load(machine, value, argument);
    return formula_convert(machine->arena, value, element);
}

static bool names_type(const Machine *machine, const Node *callee, Type type)
{
    const Node *declaration = node_var(callee) ? callee->var->declaration : NULL;
    return node_is(callee, NODE_TYPE) || node_is(declaration, NODE_ALIAS)
           || (declaration && declaration->role == ROLE_TEMPLATE)
           || type_is_vector(machine->codebase, type)
           || (node_is(callee, NODE_NAME)
               && setting_lists_qualified(machine->settings, "element_types", type.name));
}

// NULL for a call that is the same in every step and means nothing to the machine.
const Formula *machine_call(Machine *machine, const Node *call)
{
    const Node *callee = node_child(call, ROLE_CALLEE);
    size_t count = node_count(call, ROLE_ARGUMENT);
    Type type = node_is(callee, NODE_MEMBER) ? (Type){0} : type_resolve(callee);
    if (count == 0 && names_type(machine, callee, type) && !type_is_vector(machine->codebase, type)
        && machine_element_type(machine, type).len && !node_var(callee))
        return formula_constant(machine->arena, 0);
    if (count == 1 && names_type(machine, callee, type)) {
        bool is_vector = type_is_vector(machine->codebase, type);
        machine->uses_vectors |= is_vector;
        const Formula *value =
            converted_argument(machine, call, machine_element_type(machine, type));
        return is_vector ? formula_as_vector(machine->arena, value, true) : value;
    }
    Type owner = node_is(callee, NODE_NAME) ? type_of_qualifier(callee) : (Type){0};
    Str element =
        type_is_vector(machine->codebase, owner) ? machine_element_type(machine, owner) : (Str){0};
    if (is_scratch_array(machine, node_var(call_receiver(call))) && str_is(call_name(call), "data"))
        return machine_evaluate(machine, call_receiver(call));
    if (count && is_listed(machine, "loads", call)
        && (!call_receiver(call) || call_fills_vector(machine, call)))
        return vector_load(machine, call, element);
    if (count && is_listed(machine, "stores", call) && (call_receiver(call) || count > 1))
        return vector_store(machine, call);
    if (count && is_listed(machine, "broadcasts", call))
        return converted_argument(machine, call, element);
    if (is_listed(machine, "reductions", call))
        return machine_evaluate(machine,
                                count ? call_argument(call, count - 1) : call_receiver(call));
    if (count && is_listed(machine, "widenings", call))
        return converted_argument(machine, call, S("float"));
    if (count && is_listed(machine, "conversions", call)) {
        Type target = type_resolve(node_child(callee, ROLE_TEMPLATE));
        return converted_argument(machine, call, machine_element_type(machine, target));
    }
    const Formula *mapped = count == 1 ? mapped_lanes(machine, call) : NULL;
    return mapped ? mapped : function_call(machine, call);
}
