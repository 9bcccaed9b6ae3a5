// A touched operator is tested in the dtypes that matter most among those it takes.
#include "checks/test_findings.h"

static DtypeSet allowed_dtypes(const CheckContext *cx, const Operator *op)
{
    if (setting_lists(cx->settings, "integer_only", op->name))
        return op->dtypes & DTYPES_EXACT;
    if (setting_lists(cx->settings, "without_bfloat16", op->name))
        return op->dtypes & ~DTYPE_BIT(DTYPE_BFLOAT16);
    return op->dtypes;
}

static DtypeSet listed(const CheckContext *cx, const char *name)
{
    return dtypes_from_texts(cx->rules, setting_texts(cx->settings, name));
}

// The required dtypes that it takes; if it takes none of them, any that would make up the number.
static DtypeSet missing_dtypes(const CheckContext *cx, DtypeSet allowed, DtypeSet tested)
{
    DtypeSet required = listed(cx, "required") & allowed;
    if (required)
        return required & ~tested;
    // Tests that run all the required dtypes show that its checks were read too narrowly.
    if (!(listed(cx, "required") & ~tested))
        return 0;
    size_t wanted = allowed & DTYPES_FLOAT ? 1 : setting_count(cx->settings, "integer_dtypes");
    return (size_t)__builtin_popcount(tested & allowed) >= wanted ? 0 : allowed & ~tested;
}

static void on_operator(CheckContext *cx, const Operator *op, const TouchedOperator *touched)
{
    const OperatorTests *tests = operator_tests(cx->codebase, op);
    DtypeSet tested = tests->inputs.dtypes;
    DtypeSet allowed = allowed_dtypes(cx, op);
    DtypeSet missing = missing_dtypes(cx, allowed, tested);
    bool is_chosen = tests->inputs.traits & INPUT_DTYPE_CHOSEN;
    const char *message = listed(cx, "required") & allowed ? "dtype-missing" : "too-few-dtypes";
    const OperatorTests *old =
        missing && !is_chosen && tests->runs.count ? tests_in_base(cx, touched) : NULL;
    report_inputs(cx, op,
                  &(InputJudgement){
                      .is_tested = missing == 0,
                      .message = is_chosen ? message : "no-dtype-chosen",
                      .unknown = INPUT_DTYPE_UNKNOWN,
                      .obstacle = OBSTACLE_DTYPE,
                      .is_old_gap = old && !(old->inputs.traits & INPUT_DTYPE_CHOSEN),
                      .found = {"dtypes", dtypes_text(cx->scratch, tested)},
                      .missing = {"missing", dtypes_text(cx->scratch, missing)},
                  });
}

const Check check_dtype_coverage = {
    .name = "dtype_coverage",
    .on_operator = on_operator,
    .attributes_itself = true,
    .names_own_evidence = true,
    .needs_tree = true,
};
