// A vector path and its scalar path must compute the same, and between them cover every element.
#include "engine/check.h"
#include "engine/model/vectors/doubts.h"
#include "engine/model/vectors/pairs.h"

static const char *message_for(const PathPair *pair)
{
    static const char *const messages[] = {
        [FORMULAS_UNSURE] = "not-comparable",
        [FORMULAS_DIFFER_IN_PLACE] = "place-differs",
        [FORMULAS_DIFFER_IN_OFFSET] = "operand-differs",
        [FORMULAS_DIFFER_IN_PRECISION] = "precision-differs",
        [FORMULAS_DIFFER_IN_CONSTANT] = "constant-differs",
        [FORMULAS_DIFFER_IN_FUNCTION] = "function-differs",
        [FORMULAS_DIFFER_IN_OPERAND] = "operand-differs",
        [FORMULAS_DIFFER] = "formula-differs",
    };
    if (!pair->vector && pair->scalar && pair->likeness == FORMULAS_UNSURE)
        return "stored-elsewhere";
    if (!pair->vector)
        return pair->scalar ? "left-out-of-body" : "not-followed";
    return pair->scalar ? messages[pair->likeness] : "left-out-of-tail";
}

static Str describe(CheckContext *cx, const Formula *formula, const PathPair *pair)
{
    bool read_alike = pair->vector && pair->scalar
                      && str_eq(formula_text(cx->scratch, pair->vector, false),
                                formula_text(cx->scratch, pair->scalar, false));
    bool shows_types = pair->likeness == FORMULAS_DIFFER_IN_PRECISION || read_alike;
    return formula ? formula_text(cx->scratch, formula, shows_types) : S("");
}

static void report_pair(CheckContext *cx, const PathPair *pair, const Node *at)
{
    const Node *vector = pair->vector_part ? pair->vector_part : pair->vector_node;
    const Node *scalar = pair->scalar_part ? pair->scalar_part : pair->scalar_node;
    check_report(cx, &(Report){
                         .message = message_for(pair),
                         .at = at,
                         .args = {{"vector", describe(cx, pair->vector, pair)},
                                  {"scalar", describe(cx, pair->scalar, pair)},
                                  {"place", pair->place},
                                  {"code", node_excerpt(cx->scratch, at)},
                                  {"vector_line", check_number(cx, node_line(vector))},
                                  {"scalar_line", check_number(cx, node_line(scalar))}},
                     });
}

static void give_evidence(CheckContext *cx, const char *key, const Node *node)
{
    check_evidence(cx, key, TEXT_ARGS({"place", check_place(cx, cx->path, node_line(node))}));
}

// One finding for each loop: later results mostly inherit the first one's fault.
static const PathPair *first_difference(PathPairVec pairs)
{
    const PathPair *shown = NULL;
    FOR_EACH(pair, pairs) {
        bool says_more =
            !shown || (shown->likeness == FORMULAS_UNSURE && pair->likeness > FORMULAS_UNSURE);
        if (pair->likeness != FORMULAS_SAME && says_more)
            shown = pair;
    }
    return shown;
}

// False if the claim is proven, and so is left to the caller to report.
static bool report_doubt(CheckContext *cx, const TranslationUnit *unit, const VectorLoop *found,
                         Claim claim)
{
    const Node *doubt = vector_loop_doubt(cx->scratch, unit, found, claim);
    if (!doubt)
        return false;
    check_report(cx, &(Report){
                         .message = claim == CLAIM_NO_TAIL ? "remainder-unknown" : "work-shared",
                         .at = found->loop,
                         .args = {{"code", node_excerpt(cx->scratch, doubt)},
                                  {"code_line", check_number(cx, node_line(doubt))}},
                     });
    return true;
}

static void report_seam(CheckContext *cx, const TranslationUnit *unit, const VectorLoop *found,
                        Seam seam)
{
    static const char *const messages[] = {
        [SEAM_GAP] = "tail-starts-late",         [SEAM_OVERLAP] = "tail-starts-early",
        [SEAM_OUT_OF_STEP] = "tail-out-of-step", [SEAM_ENDS_DIFFER] = "ends-differ",
        [SEAM_ONE_TOO_MANY] = "tail-ends-late",  [SEAM_OTHER_LENGTH] = "other-length",
        [SEAM_NEVER_RUNS] = "tail-never-runs",
    };
    bool leaves_out = seam == SEAM_GAP || seam == SEAM_ENDS_DIFFER || seam == SEAM_NEVER_RUNS
                      || seam == SEAM_OUT_OF_STEP;
    if (leaves_out && report_doubt(cx, unit, found, CLAIM_TAIL_LACKS))
        return;
    check_report(cx, &(Report){
                         .message = messages[seam],
                         .at = found->tail,
                         .args = {{"vector_line", check_number(cx, node_line(found->loop))},
                                  {"place", found->meeting.buffer}},
                     });
}

static void compare_with_tail(CheckContext *cx, const TranslationUnit *unit,
                              const VectorLoop *found)
{
    const PathPair *shown = first_difference(pair_loop_with_tail(cx->scratch, unit, found));
    // A counted step needs no tail, so it is held only to what it plainly gets wrong.
    bool is_counted = found->remainder == REMAINDER_HANDLED;
    // Addresses show where the two loops meet only if both use them alike.
    if (!shown && found->meeting.seam != SEAM_SOUND)
        report_seam(cx, unit, found, found->meeting.seam);
    else if (found->meeting.ends_differ)
        report_seam(cx, unit, found, SEAM_ENDS_DIFFER);
    else if (!shown)
        give_evidence(cx, "tail-agrees", found->loop);
    else if (is_counted && (shown->likeness == FORMULAS_UNSURE || !shown->scalar))
        give_evidence(cx, "needs-no-tail", found->loop);
    else if (shown->likeness == FORMULAS_UNSURE
             || !report_doubt(cx, unit, found,
                              shown->scalar ? CLAIM_PATHS_DIFFER : CLAIM_TAIL_LACKS))
        report_pair(cx, shown, shown->scalar_node);
}

static void report_remainder(CheckContext *cx, const TranslationUnit *unit, const VectorLoop *found)
{
    static const char *const messages[] = {
        [REMAINDER_DROPPED] = "no-tail",
        [REMAINDER_OVERRUN] = "overrun",
        [REMAINDER_PADDED] = "needs-padding",
    };
    if (found->remainder != REMAINDER_PADDED && report_doubt(cx, unit, found, CLAIM_NO_TAIL))
        return;
    if (found->remainder == REMAINDER_DROPPED && found->single_step)
        check_report(cx, &(Report){.message = "tail-takes-one", .at = found->single_step});
    else
        check_report(cx, &(Report){.message = messages[found->remainder], .at = found->loop});
}

static void judge_loop(CheckContext *cx, const TranslationUnit *unit, const Node *loop)
{
    VectorLoop found;
    if (!vector_loop_find(&found, cx->scratch, unit, loop)
        || !vector_loop_share_tail(&found, cx->scratch, unit))
        return;
    if (found.buffer_with_gaps.len)
        check_report(cx, &(Report){.message = "step-skips",
                                   .at = loop,
                                   .args = {{"place", found.buffer_with_gaps}}});
    else if (found.tail)
        compare_with_tail(cx, unit, &found);
    else if (found.remainder == REMAINDER_HANDLED)
        give_evidence(cx, "needs-no-tail", loop);
    else
        report_remainder(cx, unit, &found);
}

static void judge_call(CheckContext *cx, const TranslationUnit *unit, const Node *call)
{
    if (!setting_lists_qualified(cx->settings, "paired_lambdas", call_name(call)))
        return;
    PathPairVec pairs = pair_lambdas(cx->scratch, unit, call);
    FOR_EACH(pair, pairs) {
        if (pair->likeness == FORMULAS_SAME)
            give_evidence(cx, "lambdas-agree", pair->vector_node);
        else if (pair->likeness != FORMULAS_UNSURE)
            report_pair(cx, pair, pair->vector_node);
    }
}

// Expanding a file reads its headers, which is not worth doing for one without vectors.
static bool may_use_vectors(const CheckContext *cx)
{
    StrVec markers = setting_texts(cx->rules->settings, "vectors.markers");
    FOR_EACH(marker, markers) {
        if (str_contains(cx->source, *marker))
            return true;
    }
    return false;
}

static void on_file(CheckContext *cx)
{
    if (!may_use_vectors(cx))
        return;
    TranslationUnit unit = translation_unit_of(cx->codebase, cx->path);
    FOR_DESCENDANT(node, unit.tree ? unit.tree->root : NULL) {
        if (node_is_loop(node))
            judge_loop(cx, &unit, node);
        else if (node->kind == NODE_CALL)
            judge_call(cx, &unit, node);
    }
}

const Check check_vector_tail = {
    .name = "vector_tail",
    .languages = LANG_CPP,
    .on_file = on_file,
    .names_own_evidence = true,
};
