#include "engine/model/vectors/vector_level.h"

#include "engine/model/cpp/dispatch.h"
#include "engine/model/cpp/value_type.h"
#include "engine/model/dtype_checks.h"
#include "engine/model/flow/callees.h"
#include "engine/model/lambdas/device.h"
#include "engine/model/vectors/callables.h"
#include "engine/model/vectors/machine.h"
#include "engine/model/vectors/vector_forms.h"

typedef struct {
    Arena *arena;
    Codebase *codebase;
    const Yaml *settings;
    const DeviceKernel *kernel;
    Map *called_with; // a DtypeSet for each function
    Vectorization result;
    SiteVec scalar_entries;
    SiteVec device_loops;
    Site vector_entry;
    Site best;
    Site vector_use;
    Map device_names; // what device code mentions, and so runs on the device too
} Survey;

static bool is_call_to(const Survey *survey, const char *list, const Node *node)
{
    return node_is(node, NODE_CALL)
           && setting_lists_qualified(survey->settings, list, call_name(node));
}

static bool is_device_function(const Survey *survey, const Node *function)
{
    FOR_ROLE(mark, function, ROLE_DECORATOR) {
        if (setting_lists(survey->codebase->rules->settings, "device.markers", node_name(mark)))
            return true;
    }
    if (function->kind == NODE_LAMBDA)
        return call_launches(survey->codebase, function->parent);
    return map_has(&survey->device_names, name_last_part(function->name))
           || (str_ends_with(function->name, S("operator()"))
               && map_has(&survey->device_names, function_owner_name(function)));
}

static bool runs_on_device(const Survey *survey, const Node *node)
{
    for (const Node *outer = node_function(node); outer; outer = node_function(outer)) {
        if (is_device_function(survey, outer))
            return true;
    }
    return false;
}

// Callers come before their helpers in a kernel's parts, so one pass reaches them all.
static void note_device_name(Survey *survey, const Node *node)
{
    bool is_callee = node->role == ROLE_CALLEE;
    bool is_launched = is_callee && node->parent->role == ROLE_ARGUMENT
                       && call_launches(survey->codebase, node->parent->parent)
                       && node->parent->next == NULL;
    if (is_launched || (is_callee && runs_on_device(survey, node)))
        map_put(survey->arena, &survey->device_names, name_last_part(node->name), NULL);
}

// Declaring an alias, or asking for the width, is not yet using the type. Nor is an overload for
// vectors, unless other code makes the vectors that it takes.
static bool uses_vector_type(const Survey *survey, const Node *node)
{
    if (node->kind != NODE_VARIABLE && node->kind != NODE_CALL)
        return false;
    if (function_takes_vectors(&survey->kernel->unit, node_enclosing(node, NODE_FUNCTION)))
        return false;
    if (node_is(node, NODE_VARIABLE))
        return type_is_vector(survey->codebase, var_type(node->var));
    const Node *callee = node_is(node, NODE_CALL) ? node_child(node, ROLE_CALLEE) : NULL;
    if (!callee || setting_lists(survey->settings, "widths", name_last_part(callee->name)))
        return false;
    return type_is_vector(survey->codebase, type_of_qualifier(callee))
           || (is_call_to(survey, "loads", node) && str_contains(callee->name, S("::")))
           || is_call_to(survey, "helpers", node);
}

static bool is_innermost_loop(const Node *loop)
{
    FOR_DESCENDANT(part, loop) {
        if (part != loop && node_is_loop(part))
            return false;
    }
    return node_is_loop(loop);
}

static void note_first(Site *first, Site site)
{
    if (!first->node)
        *first = site;
}

static DtypeSet allowed_dtypes(const Survey *survey, Site site);

static DtypeSet dtypes_from_callers(const Survey *survey, const Node *function)
{
    DtypeSet *known = map_get_pointer(survey->called_with, function);
    if (known)
        return *known;
    known = NEW(survey->arena, DtypeSet);
    *known = DTYPES_ALL;
    map_put_pointer(survey->arena, survey->called_with, function, known);
    DtypeSet dtypes = 0;
    FOR_EACH(part, survey->kernel->parts) {
        if (part->node == function)
            break;
        FOR_DESCENDANT(call, part->node) {
            if (call->kind == NODE_CALL && dtypes != DTYPES_ALL
                && str_eq(name_last_part(call_name(call)), name_last_part(function->name)))
                dtypes |= allowed_dtypes(survey, (Site){part->path, call});
        }
    }
    *known = dtypes ? dtypes : DTYPES_ALL;
    return *known;
}

// Those that the checks on the way to the site let through, there and in the callers.
static DtypeSet allowed_dtypes(const Survey *survey, Site site)
{
    const Node *function = node_enclosing(site.node, NODE_FUNCTION);
    return dtypes_reaching(survey->codebase, site)
           & (function ? dtypes_from_callers(survey, function) : DTYPES_ALL);
}

// A check that contradicts the code's own types is about another tensor.
static DtypeSet narrowed(const Survey *survey, Site site, DtypeSet dtypes)
{
    DtypeSet allowed = dtypes & allowed_dtypes(survey, site);
    return allowed ? allowed : dtypes;
}

static void survey_node(Survey *survey, Site site)
{
    const Node *node = site.node;
    const Rules *rules = survey->codebase->rules;
    note_device_name(survey, node);
    survey->result.is_launched |= call_launches(survey->codebase, node);
    if (is_call_to(survey, "entries.widest", node)
        || is_call_to(survey, "entries.reduction", node)) {
        note_first(&survey->best, site);
    } else if (is_call_to(survey, "entries.vector", node)) {
        note_first(&survey->vector_entry, site);
    } else if (is_call_to(survey, "entries.scalar", node)) {
        VEC_PUSH(survey->arena, &survey->scalar_entries, site);
    } else if (node_is(node, NODE_CALL) && is_dispatch_call(rules, node)) {
        survey->result.dtypes |= narrowed(survey, site, dispatched_dtypes(rules, node));
    } else if (uses_vector_type(survey, node)) {
        note_first(&survey->vector_use, site);
    } else if (node_is_loop(node) && is_innermost_loop(node) && runs_on_device(survey, node)) {
        VEC_PUSH(survey->arena, &survey->device_loops, site);
    }
}

static DtypeSet dtype_of_type(const Survey *survey, Type type)
{
    return DTYPE_BIT(dtype_from_spelling(survey->codebase->rules, type.name)) & DTYPES_ALL;
}

// The types that a template is instantiated with by name, or that tensors are read as.
static DtypeSet instantiated_dtypes(const Survey *survey)
{
    DtypeSet dtypes = 0;
    FOR_EACH(part, survey->kernel->parts) {
        FOR_DESCENDANT(node, part->node) {
            if (node->role != ROLE_TEMPLATE || node->kind == NODE_PARAMETER)
                continue;
            if (node_var(node->parent)
                || setting_lists(survey->settings, "data_pointers", node->parent->name))
                dtypes |= dtype_of_type(survey, type_resolve(node));
        }
    }
    return dtypes;
}

static DtypeSet served_dtypes(const Survey *survey)
{
    return dtypes_from_texts(survey->codebase->rules, setting_texts(survey->settings, "dtypes"));
}

// What the code spells out, else what the nearest dispatch gives it, else the whole kernel's.
static DtypeSet dtypes_at(const Survey *survey, const Node *node, DtypeSet spelt)
{
    const Rules *rules = survey->codebase->rules;
    // One operand without a vector path keeps the others scalar too.
    if (spelt & ~served_dtypes(survey))
        return spelt & ~served_dtypes(survey);
    if (spelt)
        return spelt;
    for (const Node *call = node_enclosing(node, NODE_CALL); call;
         call = node_enclosing(call, NODE_CALL)) {
        if (is_dispatch_call(rules, call) && dispatched_dtypes(rules, call))
            return dispatched_dtypes(rules, call);
    }
    return survey->result.dtypes ? survey->result.dtypes : instantiated_dtypes(survey);
}

// An entry is given its iterator first.
static const Node *element_argument(const Node *entry)
{
    return call_argument(entry, 1);
}

static DtypeSet entry_dtypes(const Survey *survey, const Node *entry)
{
    DtypeSet spelt = 0;
    const TranslationUnit *unit = &survey->kernel->unit;
    const Node *function =
        callable_for(unit, callable_bodies(survey->arena, unit, element_argument(entry)), false);
    FOR_ROLE(parameter, function, ROLE_PARAMETER) {
        DtypeSet dtype = dtype_of_type(survey, type_resolve(node_child(parameter, ROLE_TYPE)));
        if (dtype == 0)
            return dtypes_at(survey, entry, 0);
        spelt |= dtype;
    }
    return dtypes_at(survey, entry, spelt);
}

static bool mentions_stepper(const Node *expression, StepperVec steppers)
{
    FOR_DESCENDANT(part, expression) {
        FOR_EACH(stepper, steppers) {
            if (part->var == stepper->var)
                return true;
        }
    }
    return false;
}

// Those of the elements that the loop walks along.
static DtypeSet loop_dtypes(const Survey *survey, const Node *loop)
{
    DtypeSet spelt = 0;
    StepperVec steppers = loop_steppers(survey->arena, loop);
    FOR_DESCENDANT(part, loop) {
        if ((!node_is(part, NODE_INDEX) && !node_is_named(part, NODE_UNARY, "*"))
            || !mentions_stepper(part, steppers))
            continue;
        DtypeSet dtype = dtype_of_type(survey, expression_type(survey->codebase, part));
        if (dtype == 0)
            return dtypes_at(survey, loop, 0);
        spelt |= dtype;
    }
    return dtypes_at(survey, loop, spelt);
}

// Keeps the scalar code that has the least excuse.
static void note_scalar_code(Vectorization *result, const Survey *survey, Site site,
                             DtypeSet dtypes, Str scalar_only)
{
    DtypeSet served = served_dtypes(survey);
    dtypes = narrowed(survey, site, dtypes);
    if (dtypes && !(dtypes & served))
        return;
    if (result->level == LEVEL_SCALAR && (result->scalar_only.len == 0 || scalar_only.len))
        return;
    result->level = LEVEL_SCALAR;
    result->place = site;
    result->dtypes = dtypes & served;
    result->scalar_only = scalar_only;
}

static void judge_scalar_code(Survey *survey)
{
    const TranslationUnit *unit = &survey->kernel->unit;
    Vectorization judged = survey->result;
    judged.level = LEVEL_NO_VECTOR_PATH;
    FOR_EACH(entry, survey->scalar_entries) {
        Str scalar_only =
            function_without_vector_form(survey->arena, unit, element_argument(entry->node));
        note_scalar_code(&judged, survey, *entry, entry_dtypes(survey, entry->node), scalar_only);
    }
    bool has_other_work = survey->device_loops.count > 1;
    FOR_EACH(loop, survey->device_loops) {
        ScalarLoop work = scalar_loop_work(survey->arena, unit, loop->node);
        if (work.is_contiguous && (work.loads || !has_other_work))
            note_scalar_code(&judged, survey, *loop, loop_dtypes(survey, loop->node),
                             work.scalar_only);
    }
    survey->result = judged;
    survey->result.is_launched |= survey->scalar_entries.count > 0;
}

Vectorization kernel_vectorization(Arena *arena, Codebase *codebase, const DeviceKernel *kernel)
{
    Survey survey = {arena, codebase, setting(codebase->rules->settings, "vectors"), kernel,
                     NEW(arena, Map)};
    FOR_EACH(part, kernel->parts) {
        FOR_DESCENDANT(node, part->node)
            survey_node(&survey, (Site){part->path, node});
    }
    Vectorization *result = &survey.result;
    if (survey.vector_entry.node && !survey.best.node) {
        result->level = LEVEL_VECTOR_ENTRY;
        result->place = survey.vector_entry;
        if (result->dtypes == 0)
            result->dtypes = instantiated_dtypes(&survey);
        FOR_DESCENDANT(node, survey.vector_entry.node) {
            if (node_is(node, NODE_PARAMETER))
                result->dtypes |= dtype_of_type(&survey, type_resolve(node_child(node, ROLE_TYPE)));
        }
    } else if (survey.best.node || survey.vector_use.node) {
        result->level = LEVEL_BEST;
        result->place = survey.best.node ? survey.best : survey.vector_use;
    } else if (survey.scalar_entries.count || survey.device_loops.count) {
        judge_scalar_code(&survey);
    }
    return *result;
}
