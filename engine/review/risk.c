// The risk assessment: regression risk, dtype gaps and known limitations.
#include <inttypes.h>

#include "engine/model/tests/coverage.h"
#include "engine/review/reviewer.h"

bool judges_coverage(const Reviewer *reviewer)
{
    Str id = setting_text(reviewer->rules->settings, "dtype_gaps.item");
    FOR_EACH(result, reviewer->review->items) {
        if (str_eq(result->item->id, id))
            return result->item->mode != MODE_OFF;
    }
    return false;
}

static Text harmful_finding(const Reviewer *reviewer)
{
    FOR_EACH(result, reviewer->review->items) {
        FOR_EACH(each, result->findings) {
            const Finding *finding = *each;
            if (finding->waiver || finding->effect == EFFECT_NONE)
                continue;
            Str place =
                str_format(reviewer->arena, "%.*s:%" PRIu32, STR_ARG(finding->path), finding->line);
            return say(reviewer,
                       finding->effect == EFFECT_CRASH ? "risk.crash" : "risk.wrong_output",
                       TEXT_ARGS({"item", result->item->id}, {"place", place}));
        }
    }
    return (Text){0};
}

static Text untested_old_operator(const Reviewer *reviewer, const OperatorChanges *changes)
{
    FOR_EACH(touched, changes->operators) {
        if (!touched->base || !touched->head || !judges_coverage(reviewer))
            continue;
        Coverage coverage = operator_coverage(reviewer->revisions.head, touched->head);
        if (coverage.tests.count == 0 && !coverage.is_uncertain)
            return say(reviewer, "risk.untested", TEXT_ARGS({"operator", touched->name}));
    }
    return (Text){0};
}

// About the changed file that most operators use, if at least `operators` do.
static Text shared_file(const Reviewer *reviewer, const OperatorChanges *changes, size_t operators)
{
    const SharedFile *widest = NULL;
    FOR_EACH(file, changes->shared_files) {
        if (file->user_count && (!widest || file->operator_count > widest->operator_count))
            widest = file;
    }
    if (!widest || widest->operator_count < operators)
        return (Text){0};
    return say(reviewer, "risk.shared",
               TEXT_ARGS({"file", widest->path},
                         {"files", counted(reviewer, "file", widest->user_count)},
                         {"operators", counted(reviewer, "operator", widest->operator_count)}));
}

static Text old_operators(const Reviewer *reviewer, const OperatorChanges *changes)
{
    StrVec names = {0};
    FOR_EACH(touched, changes->operators) {
        if (touched->base)
            VEC_PUSH(reviewer->arena, &names, touched->name);
    }
    if (names.count == 0)
        return (Text){0};
    Str list = rules_listed(reviewer->arena, reviewer->rules, names);
    return say(reviewer, "risk.old_operators", TEXT_ARGS({"operators", list}));
}

// Where no operator is recognised, edits to existing lines are all there is to go by.
static Text old_product_code(const Reviewer *reviewer, const OperatorChanges *changes)
{
    size_t count = 0;
    FOR_EACH(file, reviewer->change->files) {
        bool edits_old_code = file->kind != FILE_ADDED && file->hunks.count > 0;
        count += edits_old_code && path_code_kind(reviewer->rules, file->path) == CODE_PRODUCT;
    }
    if (count == 0 || changes->operators.count)
        return (Text){0};
    return say(reviewer, "risk.product_code",
               TEXT_ARGS({"files", counted(reviewer, "file", count)}));
}

static void assess_regression(Reviewer *reviewer, const OperatorChanges *changes)
{
    size_t many = setting_count(reviewer->rules->settings, "risk.operators_sharing_a_file");
    const struct {
        const char *level;
        Text reason;
    } grounds[] = {
        {"risk.high", harmful_finding(reviewer)},
        {"risk.high", untested_old_operator(reviewer, changes)},
        {"risk.high", shared_file(reviewer, changes, many)},
        {"risk.medium", old_operators(reviewer, changes)},
        {"risk.medium", shared_file(reviewer, changes, 0)},
        {"risk.medium", old_product_code(reviewer, changes)},
        {"risk.low", say(reviewer, "risk.only_new", NULL)},
    };
    size_t first = 0;
    while (first + 1 < COUNT_OF(grounds) && grounds[first].reason.count == 0)
        first++;
    reviewer->review->risk = text_plain(reviewer->arena, say(reviewer, grounds[first].level, NULL));
    reviewer->review->risk_reason = grounds[first].reason;
}

static Text name_dtypes(const Reviewer *reviewer, const char *wording, Str name, DtypeSet dtypes)
{
    return say(reviewer, wording,
               TEXT_ARGS({"operator", name}, {"dtypes", dtypes_text(reviewer->arena, dtypes)}));
}

static Text missing_dtypes(const Reviewer *reviewer, DtypeSet untested)
{
    static const char *const levels[][2] = {
        {"dtype_gaps.required", "dtypes.required"},
        {"dtype_gaps.recommended", "dtypes.recommended"},
    };
    StrVec parts = {0};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        StrVec wanted = setting_texts(reviewer->rules->settings, levels[i][0]);
        DtypeSet missing = dtypes_from_texts(reviewer->rules, wanted) & untested;
        if (missing)
            VEC_PUSH(
                reviewer->arena, &parts,
                text_plain(reviewer->arena, name_dtypes(reviewer, levels[i][1], S(""), missing)));
    }
    if (parts.count == 0)
        return (Text){0};
    return say(reviewer, "dtypes.missing",
               TEXT_ARGS({"dtypes", str_join(reviewer->arena, parts, S(", "))}));
}

static Text dtype_gap_of(const Reviewer *reviewer, const Operator *op)
{
    Coverage coverage = operator_coverage(reviewer->revisions.head, op);
    DtypeSet tested = coverage.dtypes & DTYPES_ALL;
    if (tested == 0) {
        bool has_none = coverage.tests.count == 0 && !coverage.is_uncertain;
        return name_dtypes(reviewer, has_none ? "dtypes.untested" : "dtypes.uncertain", op->name,
                           0);
    }
    Text gap = name_dtypes(reviewer, "dtypes.tested", op->name, tested);
    if (!coverage.is_uncertain)
        text_add_sentence(reviewer->arena, &gap, missing_dtypes(reviewer, op->dtypes & ~tested));
    if (op->dtypes && op->dtypes != DTYPES_ALL)
        text_add_sentence(reviewer->arena, &gap,
                          name_dtypes(reviewer, "dtypes.restricted", op->name, op->dtypes));
    return gap;
}

typedef VEC(const Operator *) OperatorVec;

// The touched operators that the report describes one by one; `others` counts the rest.
static OperatorVec described_operators(size_t *others, const Reviewer *reviewer,
                                       const OperatorChanges *changes)
{
    size_t longest = setting_count(reviewer->rules->settings, "wording.longest_list");
    OperatorVec operators = {0};
    *others = 0;
    FOR_EACH(touched, changes->operators) {
        if (touched->head && operators.count < longest)
            VEC_PUSH(reviewer->arena, &operators, touched->head);
        else if (touched->head)
            ++*others;
    }
    return operators;
}

static Text dtype_gaps(const Reviewer *reviewer, const OperatorChanges *changes)
{
    if (!judges_coverage(reviewer) || snapshot_is_partial(reviewer->change->head))
        return say(reviewer, "dtypes.not_judged",
                   TEXT_ARGS({"item", setting_text(reviewer->rules->settings, "dtype_gaps.item")}));
    size_t others = 0;
    OperatorVec operators = described_operators(&others, reviewer, changes);
    if (operators.count == 0)
        return say(reviewer, "dtypes.no_operator", NULL);
    Text gaps = {0};
    FOR_EACH(op, operators)
        text_add_sentence(reviewer->arena, &gaps, dtype_gap_of(reviewer, *op));
    if (others)
        text_add_sentence(reviewer->arena, &gaps,
                          say(reviewer, "dtypes.more",
                              TEXT_ARGS({"operators", counted(reviewer, "operator", others)})));
    return gaps;
}

void assess_risk(Reviewer *reviewer, const OperatorChanges *changes)
{
    assess_regression(reviewer, changes);
    reviewer->review->dtype_gaps = dtype_gaps(reviewer, changes);
}

static void add_limitation(Reviewer *reviewer, Text sentence)
{
    if (sentence.count)
        VEC_PUSH(reviewer->arena, &reviewer->review->limitations, sentence);
}

static void add_listing(Reviewer *reviewer, const char *wording, Str operator_name, StrVec names)
{
    if (names.count == 0)
        return;
    Str list = str_join(reviewer->arena, names, S(", "));
    add_limitation(reviewer,
                   say(reviewer, wording, TEXT_ARGS({"operator", operator_name}, {"list", list})));
}

// The same for texts from the change, which follow the sentence as code.
static void add_code_listing(Reviewer *reviewer, const char *key, Str operator_name, StrVec list)
{
    if (list.count == 0)
        return;
    Text text = say(reviewer, key, TEXT_ARGS({"operator", operator_name}));
    text_add_sentence(reviewer->arena, &text,
                      rules_listed_as_code(reviewer->arena, reviewer->rules, list));
    VEC_PUSH(reviewer->arena, &text, (TextPart){.kind = TEXT_PROSE, .text = S(".")});
    add_limitation(reviewer, text);
}

static void list_operator_limits(Reviewer *reviewer, const Operator *op)
{
    add_code_listing(reviewer, "limitations.restriction", op->name, op->restrictions);
    if (!judges_coverage(reviewer))
        return;
    Coverage coverage = operator_coverage(reviewer->revisions.head, op);
    if (coverage.tests.count && !coverage.is_uncertain)
        add_listing(reviewer, "limitations.shapes", op->name, coverage.untested_shape_kinds);
}

// A change must not be able to put code out of sight unremarked.
static void list_excluded_files(Reviewer *reviewer)
{
    StrVec paths = {0};
    FOR_EACH(file, reviewer->change->files) {
        if (file->kind != FILE_DELETED
            && path_code_kind(reviewer->rules, file->path) == CODE_EXCLUDED)
            VEC_PUSH(reviewer->arena, &paths, file->path);
    }
    add_code_listing(reviewer, "limitations.excluded", S(""), paths);
}

static StrVec unverified_items(const Reviewer *reviewer)
{
    StrVec ids = {0};
    FOR_EACH(result, reviewer->review->items) {
        FOR_EACH(finding, result->findings) {
            if ((*finding)->is_unverified)
                strvec_add_once(reviewer->arena, &ids, result->item->id);
        }
    }
    return ids;
}

// The profile expects YAML lists of operators, and this revision keeps them elsewhere.
static bool lacks_operator_lists(const Reviewer *reviewer, const OperatorChanges *changes)
{
    Codebase *head = reviewer->revisions.head;
    return changes->operators.count && setting_texts(layout_of(head)->cpp, "lists").count
           && !registry_has_lists(head);
}

void list_limitations(Reviewer *reviewer, const OperatorChanges *changes)
{
    add_limitation(reviewer, reviewer->request->remark);
    FOR_EACH(remark, reviewer->change->remarks)
        add_limitation(reviewer,
                       text_fill(reviewer->arena, S("{remark}"), TEXT_ARGS({"remark", *remark})));
    size_t others = 0;
    OperatorVec operators = described_operators(&others, reviewer, changes);
    for (size_t i = 0; i < operators.count && !reviewer->request->is_audit; i++)
        list_operator_limits(reviewer, operators.items[i]);
    if (lacks_operator_lists(reviewer, changes))
        add_limitation(reviewer, say(reviewer, "limitations.no_operator_lists", NULL));
    list_excluded_files(reviewer);
    add_listing(reviewer, "limitations.left_out", S(""), reviewer->left_out);
    add_listing(reviewer, "limitations.unverified", S(""), unverified_items(reviewer));
    add_limitation(reviewer, say(reviewer, "limitations.not_run", NULL));
}
