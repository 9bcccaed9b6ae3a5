// The audit's table: every operator against its registrations, tests, dtypes and edge cases.
#include "engine/model/tests/coverage.h"
#include "engine/review/reviewer.h"

static Str word(const Reviewer *reviewer, const char *path)
{
    return setting_text(setting(reviewer->rules->settings, "wording.audit"), path);
}

static Str yes_or_no(const Reviewer *reviewer, const Coverage *coverage, bool is_covered)
{
    if (is_covered)
        return word(reviewer, "yes");
    return word(reviewer, coverage->is_uncertain ? "unknown" : "no");
}

static Str count_of(const Reviewer *reviewer, const Coverage *coverage, size_t count)
{
    if (count == 0 && coverage->is_uncertain)
        return word(reviewer, "unknown");
    return str_format(reviewer->arena, "%zu", count);
}

static OperatorRow row_of(const Reviewer *reviewer, const Operator *op)
{
    Arena *arena = reviewer->arena;
    StrVec schemas = {0};
    FOR_EACH(registration, op->registrations)
        strvec_add_once(arena, &schemas, (*registration)->schema);
    Coverage coverage = {.is_uncertain = true};
    if (judges_coverage(reviewer))
        coverage = operator_coverage(reviewer->revisions.head, op);

    const Str cells[] = {
        op->backend,
        str_join(arena, schemas, S(", ")),
        count_of(reviewer, &coverage, coverage.tests.count),
        dtypes_text(arena, coverage.dtypes),
        count_of(reviewer, &coverage, coverage.shape_count),
        yes_or_no(reviewer, &coverage, coverage.has_strided_input),
        yes_or_no(reviewer, &coverage, coverage.has_broadcast),
        yes_or_no(reviewer, &coverage, coverage.has_empty_input),
    };
    OperatorRow row = {.name = op->name};
    for (size_t i = 0; i < reviewer->review->operator_columns.count; i++)
        VEC_PUSH(arena, &row.cells, i < COUNT_OF(cells) ? cells[i] : S(""));
    return row;
}

void tabulate_operators(Reviewer *reviewer, const OperatorChanges *changes)
{
    Review *review = reviewer->review;
    review->operator_columns = setting_texts(reviewer->rules->settings, "wording.audit.columns");
    FOR_EACH(touched, changes->operators) {
        if (touched->head)
            VEC_PUSH(reviewer->arena, &review->operator_rows, row_of(reviewer, touched->head));
    }
}
