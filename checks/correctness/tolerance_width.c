// Comparisons give tolerances, and none wider than their dtype needs.
#include "checks/test_findings.h"
#include "engine/model/tests/changed_tests.h"
#include "engine/model/tests/coverage.h"
#include "engine/model/tests/tolerance.h"

// The worst that any row of parameters does at one place.
typedef struct {
    Site site;
    const Comparison *comparison;
    WidthVerdict verdict;
    DtypeSet dtypes;
    bool is_old_gap;
} Judged;

typedef struct {
    Map by_node; // Judged
    bool are_new;
} Judgements;

static const char *const messages[WIDTH_COUNT] = {
    [WIDTH_ON_INTEGERS] = "tolerance-on-integers",
    [WIDTH_WIDER] = "wider",
    [WIDTH_MISSING] = "no-tolerances",
    [WIDTH_ONLY_ONE] = "one-tolerance",
    [WIDTH_ABSURD] = "absurd",
};

// Where the author has to look: the number if it is the test's own or all that changed, else the
// comparison if that changed, else the call in the test.
static Site finding_site(const CheckContext *cx, const TestRun *run, const Comparison *comparison,
                         const Tolerance *culprit)
{
    const Change *change = cx->revisions->change;
    Site number = culprit ? culprit->site : (Site){0};
    if (number.node && node_contains(comparison->site.node, number.node))
        number = comparison->site;
    bool is_own = node_contains(run->test.function.node, number.node);
    if (site_is_changed(change, number) && (is_own || !site_is_changed(change, comparison->anchor)))
        return number;
    if (site_is_changed(change, comparison->site))
        return comparison->site;
    return comparison->anchor;
}

static void add_comparison(CheckContext *cx, Judgements *all, const NewComparison *found)
{
    const Comparison *comparison = found->comparison;
    WidthVerdict verdict = judge_width(cx->rules, comparison);
    if (verdict.width == WIDTH_NOT_JUDGED || !check_judges(cx, found->run->test.path))
        return;
    Site site = finding_site(cx, found->run, comparison, verdict.culprit);
    Judged *judged = map_get_pointer(&all->by_node, site.node);
    if (!judged) {
        judged = NEW(cx->scratch, Judged);
        map_put_pointer(cx->scratch, &all->by_node, site.node, judged);
    }
    if (verdict.width > judged->verdict.width)
        *judged = (Judged){site, comparison, verdict, .is_old_gap = true};
    if (verdict.width == judged->verdict.width) {
        judged->dtypes |= DTYPE_BIT(comparison->dtype);
        judged->is_old_gap &= found->kept_tolerances;
    }
}

// What a shared helper says of itself does not explain a number that its caller chose.
static bool is_explained(const CheckContext *cx, const Judged *judged)
{
    const Comparison *comparison = judged->comparison;
    const Tolerance *culprit = judged->verdict.culprit;
    const Node *number = culprit ? culprit->site.node : NULL;
    // A helper's tolerances are meant for floats, so only the test can say why integers get them.
    if (judged->verdict.width == WIDTH_ON_INTEGERS)
        return check_is_explained(cx, comparison->anchor.node);
    const Node *helper = node_enclosing(comparison->site.node, NODE_FUNCTION);
    bool is_passed_in = number && !node_contains(helper, number)
                        && (node_function(number) || number->tree != comparison->site.node->tree);
    const Node *nodes[] = {comparison->anchor.node, number, comparison->site.node,
                           comparison->rtol.site.node, comparison->atol.site.node};
    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        if (nodes[i] && !(is_passed_in && node_contains(helper, nodes[i]))
            && check_is_explained(cx, nodes[i]))
            return true;
    }
    return false;
}

static const char *message_for(const CheckContext *cx, const Judged *judged, bool is_new)
{
    Width width = judged->verdict.width;
    bool has_dtype = judged->comparison->dtype != DTYPE_UNKNOWN;
    if (width <= WIDTH_WIDER && is_explained(cx, judged))
        return has_dtype ? "explained" : "explained-for-any";
    if (width == WIDTH_WIDER && !has_dtype)
        return "wider-than-any";
    if (is_new && width == WIDTH_ABSURD && !has_baseline(cx->rules, judged->comparison->dtype))
        return "absurd-for-any";
    if (is_new || width <= WIDTH_WIDER)
        return messages[width];
    return width == WIDTH_ABSURD ? "old-absurd" : "old-without-tolerances";
}

static void report_judged(CheckContext *cx, const Judged *judged, bool is_new)
{
    const Comparison *comparison = judged->comparison;
    if (judged->verdict.width == WIDTH_UNKNOWN) {
        report_obstacle(cx, NULL, judged->site,
                        (Obstacle){judged->verdict.obstacle, comparison->site});
        return;
    }
    if (judged->verdict.width == WIDTH_WITHIN) {
        Str dtypes = dtypes_text(cx->scratch, judged->dtypes);
        check_evidence(cx, dtypes.len ? "within" : "within-all",
                       TEXT_ARGS({"place", site_text(cx, judged->site)}, {"dtypes", dtypes}));
        return;
    }
    Report report = report_about_tests(NULL, message_for(cx, judged, is_new), judged->site);
    report.args[0] = (TextArg){"dtype", dtype_name(comparison->dtype)};
    report.args[1] = (TextArg){"found", tolerances_text(cx->scratch, comparison)};
    report.args[2] =
        (TextArg){"baseline", baseline_text(cx->scratch, cx->rules, comparison->dtype)};
    report.args[3] = (TextArg){"comparison", comparison->name};
    report.args[4] = (TextArg){"place", site_text(cx, comparison->site)};
    report.is_old_gap = is_new && judged->is_old_gap;
    if (judged->verdict.width == WIDTH_MISSING || judged->verdict.width == WIDTH_ONLY_ONE)
        report.cause = comparison_cause(cx->scratch, comparison);
    check_report(cx, &report);
}

static void add_old_comparisons(CheckContext *cx, Judgements *all, const Operator *op)
{
    const OperatorTests *tests = operator_tests(cx->codebase, op);
    FOR_EACH(run, tests->runs) {
        FOR_EACH(comparison, (*run)->comparisons) {
            if (comparison_involves(*comparison, &tests->spellings))
                add_comparison(cx, all, &(NewComparison){*run, *comparison});
        }
    }
}

static void on_change(CheckContext *cx)
{
    Judgements all = {0};
    NewComparisonVec added = new_comparisons(cx->revisions);
    FOR_EACH(found, added)
        add_comparison(cx, &all, found);
    all.are_new = all.by_node.entries.count > 0;
    if (!all.are_new && tests_cover_operators(cx->rules)) {
        FOR_EACH(touched, operator_changes(cx->revisions)->operators) {
            if (touched->head)
                add_old_comparisons(cx, &all, touched->head);
        }
    }
    FOR_EACH(entry, all.by_node.entries)
        report_judged(cx, entry->value, all.are_new);
    Obstacle obstacle = changed_tests_obstacle(cx->revisions);
    if (obstacle.kind)
        report_obstacle(cx, NULL, obstacle.site, obstacle);
}

const Check check_tolerance_width = {
    .name = "tolerance_width",
    .on_change = on_change,
    .attributes_itself = true,
    .names_own_evidence = true,
    .needs_tree = true,
};
