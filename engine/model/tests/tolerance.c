#include "engine/model/tests/tolerance.h"

#include <math.h>

// So that `10 * 1e-6` is not wider than `1e-5`.
static const double ROUNDING = 1e-9;
static const double SMALLEST_DECIMAL = 0.1;

typedef struct {
    double rtol;
    double atol;
} Bounds;

ToleranceUse tolerance_use(const Comparison *comparison)
{
    ToleranceState rtol = comparison->rtol.state;
    ToleranceState atol = comparison->atol.state;
    if (rtol == TOLERANCE_HIDDEN || atol == TOLERANCE_HIDDEN)
        return TOLERANCES_HIDDEN;
    if (rtol < TOLERANCE_GIVEN && atol < TOLERANCE_GIVEN)
        return TOLERANCES_NONE;
    bool has_both = rtol >= TOLERANCE_GIVEN && atol >= TOLERANCE_GIVEN;
    return has_both || !comparison->needs_both ? TOLERANCES_GIVEN : TOLERANCES_ONE;
}

static const Yaml *tolerance_settings(const Rules *rules)
{
    return setting(rules->settings, "tests.tolerances");
}

static Bounds read_bounds(const Yaml *entry, Bounds bounds)
{
    str_to_double(&bounds.rtol, yaml_text(yaml_get(entry, S("rtol"))));
    str_to_double(&bounds.atol, yaml_text(yaml_get(entry, S("atol"))));
    return bounds;
}

static Bounds baseline_of(const Rules *rules, Dtype dtype)
{
    if (DTYPE_BIT(dtype) & DTYPES_EXACT)
        return (Bounds){0, 0};
    const Yaml *baselines = setting(tolerance_settings(rules), "baselines");
    Str name = dtype_name(dtype ? dtype : DTYPE_FLOAT32);
    return read_bounds(yaml_get(baselines, name), (Bounds){INFINITY, INFINITY});
}

bool has_baseline(const Rules *rules, Dtype dtype)
{
    return dtype && isfinite(baseline_of(rules, dtype).rtol);
}

static Bounds absurd_from(const Rules *rules, Dtype dtype)
{
    const Yaml *limits = setting(tolerance_settings(rules), "absurd");
    Bounds for_all = read_bounds(yaml_get(limits, S("any")), (Bounds){INFINITY, INFINITY});
    return read_bounds(yaml_get(limits, dtype_name(dtype)), for_all);
}

// NaN if it is not known.
static double judged_value(const Rules *rules, const Tolerance *tolerance)
{
    if (tolerance->unscaled > 0 && setting_flag(tolerance_settings(rules), "may_scale"))
        return tolerance->unscaled;
    return tolerance->state > TOLERANCE_GIVEN ? NAN : tolerance->value;
}

// With no tolerances, checks such as "the input is unchanged" and "two runs agree" are exact on
// purpose; only a result that is held against a reference needs them.
static bool needs_tolerances(const Comparison *comparison)
{
    if (comparison->kind == COMPARISON_CLOSE)
        return true;
    FOR_EACH(pairing, comparison->pairings) {
        bool is_referenced =
            pairing->reference == REFERENCE_SAME_OPERATOR
            || (pairing->reference == REFERENCE_OTHER_CODE && comparison->host_keys.count
                && comparison->kind == COMPARISON_SIMILAR);
        if (is_referenced && !pairing->moves_data)
            return true;
    }
    return false;
}

static WidthVerdict judge_absence(const Rules *rules, const Comparison *comparison)
{
    if (DTYPE_BIT(comparison->dtype) & DTYPES_EXACT)
        return (WidthVerdict){WIDTH_WITHIN};
    if (setting_flag(rules->settings, "tests.accepts.default_tolerances"))
        return (WidthVerdict){comparison->kind == COMPARISON_EXACT ? WIDTH_NOT_JUDGED
                                                                   : WIDTH_WITHIN};
    if (!needs_tolerances(comparison))
        return (WidthVerdict){WIDTH_NOT_JUDGED};
    if (!comparison->dtype || comparison->is_speculative)
        return (WidthVerdict){WIDTH_UNKNOWN, NULL, OBSTACLE_DTYPE};
    return (WidthVerdict){WIDTH_MISSING};
}

static WidthVerdict judge_for_any_dtype(const Rules *rules, const Comparison *comparison,
                                        Bounds found)
{
    Bounds widest = {0, 0};
    FOR_EACH_MEMBER(entry, setting(tolerance_settings(rules), "baselines")) {
        Bounds each = read_bounds(entry, widest);
        widest = (Bounds){fmax(widest.rtol, each.rtol), fmax(widest.atol, each.atol)};
    }
    if (found.rtol > widest.rtol * (1 + ROUNDING))
        return (WidthVerdict){WIDTH_WIDER, &comparison->rtol};
    if (found.atol > widest.atol * (1 + ROUNDING))
        return (WidthVerdict){WIDTH_WIDER, &comparison->atol};
    return (WidthVerdict){WIDTH_UNKNOWN, NULL, OBSTACLE_DTYPE};
}

static WidthVerdict judge_values(const Rules *rules, const Comparison *comparison)
{
    Bounds found = {judged_value(rules, &comparison->rtol), judged_value(rules, &comparison->atol)};
    Bounds baseline = baseline_of(rules, comparison->dtype);
    Bounds absurd =
        absurd_from(rules, comparison->is_speculative ? DTYPE_UNKNOWN : comparison->dtype);
    bool is_exact_dtype = DTYPE_BIT(comparison->dtype) & DTYPES_EXACT;
    bool is_rtol_absurd = found.rtol >= absurd.rtol * (1 - ROUNDING);
    bool is_atol_absurd = isfinite(absurd.atol) && found.atol >= absurd.atol * (1 - ROUNDING);
    if (!is_exact_dtype && (is_rtol_absurd || is_atol_absurd))
        return (WidthVerdict){WIDTH_ABSURD, is_rtol_absurd ? &comparison->rtol : &comparison->atol};
    bool is_rtol_wide =
        comparison->rtol.state >= TOLERANCE_GIVEN && found.rtol > baseline.rtol * (1 + ROUNDING);
    bool is_atol_wide =
        comparison->atol.state >= TOLERANCE_GIVEN && found.atol > baseline.atol * (1 + ROUNDING);
    if (!is_rtol_wide && !is_atol_wide) {
        bool is_known = !isnan(found.rtol) && !isnan(found.atol);
        return (WidthVerdict){is_known ? WIDTH_WITHIN : WIDTH_UNKNOWN, NULL, OBSTACLE_TOLERANCE};
    }
    if (!comparison->dtype)
        return judge_for_any_dtype(rules, comparison, found);
    // Below 1, and with no rtol, an atol lets no integer through.
    if (is_exact_dtype && !is_rtol_wide && found.atol < 1
        && setting_flag(tolerance_settings(rules), "fractions_are_exact"))
        return (WidthVerdict){WIDTH_WITHIN};
    return (WidthVerdict){is_exact_dtype ? WIDTH_ON_INTEGERS : WIDTH_WIDER,
                          is_rtol_wide ? &comparison->rtol : &comparison->atol};
}

WidthVerdict judge_width(const Rules *rules, const Comparison *comparison)
{
    if (comparison->kind == COMPARISON_BY_HAND)
        return (WidthVerdict){WIDTH_NOT_JUDGED};
    switch (tolerance_use(comparison)) {
    case TOLERANCES_NONE:
        return judge_absence(rules, comparison);
    case TOLERANCES_ONE:
        return (WidthVerdict){WIDTH_ONLY_ONE};
    default:
        return judge_values(rules, comparison);
    }
}

// As people write tolerances: `1e-5`, `1.6e-2`, `0.5`.
static Str number_text(Arena *arena, double number)
{
    if (!(number > 0 && number < SMALLEST_DECIMAL))
        return str_format(arena, "%g", number);
    double exponent = floor(log10(number) + ROUNDING);
    return str_format(arena, "%.3ge%d", number / pow(10, exponent), (int)exponent);
}

static void add_tolerance(Arena *arena, StrVec *parts, Str name, const Tolerance *tolerance)
{
    if (tolerance->state < TOLERANCE_GIVEN)
        return;
    Str value = tolerance->state == TOLERANCE_GIVEN ? number_text(arena, tolerance->value) : S("?");
    VEC_PUSH(arena, parts, str_concat(arena, name, value));
}

Str tolerances_text(Arena *arena, const Comparison *comparison)
{
    StrVec parts = {0};
    add_tolerance(arena, &parts, S("rtol="), &comparison->rtol);
    add_tolerance(arena, &parts, S("atol="), &comparison->atol);
    return str_join(arena, parts, S(", "));
}

Str baseline_text(Arena *arena, const Rules *rules, Dtype dtype)
{
    Bounds baseline = baseline_of(rules, dtype);
    Comparison model = {
        .rtol = {isfinite(baseline.rtol) ? TOLERANCE_GIVEN : TOLERANCE_UNKNOWN, baseline.rtol},
        .atol = {isfinite(baseline.atol) ? TOLERANCE_GIVEN : TOLERANCE_UNKNOWN, baseline.atol},
    };
    return tolerances_text(arena, &model);
}

Str comparison_cause(Arena *arena, const Comparison *comparison)
{
    return str_format(arena, "comparison %.*s:%u", STR_ARG(comparison->site.path),
                      node_line(comparison->site.node));
}
