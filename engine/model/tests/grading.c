#include "engine/model/tests/grading.h"

#include "engine/model/tests/tolerance.h"
#include "engine/model/tests/vocabulary.h"

static bool is_subject(const Subject *subject, Callee callee)
{
    if (subject->of_gradients) {
        if (!callee.is_backward)
            return false;
        callee.is_backward = false;
    }
    return spellings_match(subject->spellings, &callee);
}

const OperatorUse *find_use(const Subject *subject, const TestRun *run, Place place)
{
    FOR_EACH(use, run->uses) {
        if ((*use)->place == place && is_subject(subject, (*use)->callee))
            return *use;
    }
    return NULL;
}

void keep_better_grading(Grading *best, Grading other)
{
    if (other.grade > best->grade)
        *best = other;
    else if (other.grade == best->grade && other.site.node == best->site.node)
        best->dtypes |= other.dtypes;
}

static bool accepts(const Subject *subject, const char *what)
{
    return setting_flag(setting(subject->codebase->rules->settings, "tests.accepts"), what);
}

static bool is_reference_enough(const Subject *subject, const Comparison *comparison,
                                const Pairing *pairing)
{
    if (pairing->reference == REFERENCE_SAME_OPERATOR || !subject->op->is_in_aten
        || accepts(subject, "any_reference"))
        return true;
    // What a copy must equal is its source.
    TensorRole role =
        vocabulary_tensor_word(codebase_vocabulary(subject->codebase), pairing->callee.name)->role;
    if (role >= TENSOR_CONVERT && role <= TENSOR_COPY_INTO)
        return true;
    FOR_EACH(key, comparison->host_keys) {
        if (strvec_has(subject->spellings->calls, *key))
            return true;
    }
    return false;
}

static Grade grade_strictness(const Subject *subject, const Comparison *comparison,
                              const Pairing *pairing)
{
    bool is_exact_dtype = DTYPE_BIT(comparison->dtype) & DTYPES_EXACT;
    ToleranceUse use = tolerance_use(comparison);
    if (comparison->kind == COMPARISON_BY_HAND)
        return accepts(subject, "any_comparison") ? GRADE_PROPER : GRADE_OTHER_COMPARISON;
    if (comparison->kind == COMPARISON_EXACT) {
        if (is_exact_dtype || accepts(subject, "default_tolerances"))
            return GRADE_PROPER;
        return pairing->moves_data ? GRADE_EXACT_MOVE : GRADE_EXACT_FLOATS;
    }
    if (use == TOLERANCES_NONE && is_exact_dtype)
        return GRADE_PROPER;
    if (use == TOLERANCES_HIDDEN && !is_exact_dtype)
        return GRADE_UNVERIFIED;
    if (use == TOLERANCES_ONE
        || (use == TOLERANCES_NONE && !accepts(subject, "default_tolerances")))
        return GRADE_NO_TOLERANCES;
    bool is_accepted = comparison->kind == COMPARISON_CLOSE || accepts(subject, "any_comparison");
    return is_accepted ? GRADE_PROPER : GRADE_OTHER_COMPARISON;
}

static Grading grade_pairing(const Subject *subject, const Comparison *comparison,
                             const Pairing *pairing)
{
    Grading grading = {GRADE_UNVERIFIED,
                       comparison->anchor,
                       comparison,
                       DTYPE_BIT(comparison->dtype),
                       {OBSTACLE_REFERENCE, comparison->site}};
    if (pairing->reference == REFERENCE_UNKNOWN)
        return grading;
    if (pairing->reference == REFERENCE_NO_DEVICE || pairing->reference == REFERENCE_DEVICE) {
        grading.grade =
            pairing->reference == REFERENCE_DEVICE ? GRADE_BOTH_ON_DEVICE : GRADE_BOTH_ON_HOST;
        return grading;
    }
    if (subject->of_gradients) {
        grading.grade = pairing->upstream_differs ? GRADE_OTHER_UPSTREAM : GRADE_PROPER;
        if (!comparison->has_host_gradient && !accepts(subject, "any_reference"))
            grading.grade = GRADE_NOT_COMPARED;
        return grading;
    }
    grading.grade = grade_strictness(subject, comparison, pairing);
    grading.obstacle.kind = OBSTACLE_TOLERANCE;
    if (grading.grade < GRADE_UNVERIFIED && (comparison->is_speculative || !comparison->dtype)) {
        grading.grade = GRADE_UNVERIFIED;
        grading.obstacle.kind = OBSTACLE_DTYPE;
    }
    if (grading.grade > GRADE_OTHER_REFERENCE && !is_reference_enough(subject, comparison, pairing))
        grading.grade = GRADE_OTHER_REFERENCE;
    return grading;
}

static Grading unverified(Obstacle obstacle, const TestRun *run)
{
    bool is_in_test = str_eq(obstacle.site.path, run->test.function.path)
                      && node_contains(run->test.function.node, obstacle.site.node);
    return (Grading){GRADE_UNVERIFIED, is_in_test ? obstacle.site : run->test.function,
                     .obstacle = obstacle};
}

Obstacle hidden_use(const Subject *subject, const TestRun *run)
{
    FOR_EACH(handover, run->handovers) {
        if (strvec_has(subject->spellings->words, handover->key))
            return handover->obstacle;
    }
    return run->blind_spot;
}

bool is_named_after(const Subject *subject, TestCase test)
{
    Arena *arena = subject->codebase->arena;
    Str key = spelling_key(arena, subject->op->name);
    StrVec words = str_split(arena, test.function.node->name, S("_"));
    for (size_t first = 0; first < words.count; first++) {
        Str rest = key;
        for (size_t i = first; i < words.count && rest.len; i++) {
            Str word = spelling_key(arena, words.items[i]);
            if (!str_starts_with(rest, word))
                break;
            rest = str_skip(rest, word.len);
        }
        if (rest.len == 0)
            return true;
    }
    return false;
}

// Composite operators and the product's own functions run other operators.
static const OperatorUse *find_indirect_use(const Subject *subject, const TestRun *run)
{
    if (!is_named_after(subject, run->test))
        return NULL;
    FOR_EACH(each, run->uses) {
        const OperatorUse *use = *each;
        const TensorWord *word =
            vocabulary_tensor_word(codebase_vocabulary(subject->codebase), use->callee.name);
        bool is_plain = word->role != TENSOR_COMPUTES || (word->traits & TRAIT_ELEMENTWISE);
        if (use->place == PLACE_DEVICE && (use->callee.is_direct || !is_plain))
            return use;
    }
    return NULL;
}

// Such as a validator or `is_pinned`: all that a test can do is call it.
static bool gives_no_tensor(const Subject *subject)
{
    const Operator *op = subject->op;
    TensorRole role =
        vocabulary_tensor_word(codebase_vocabulary(subject->codebase), op->name)->role;
    if (role == TENSOR_SAME || role == TENSOR_QUERY)
        return true;
    FOR_EACH(schema, op->schemas) {
        if (!str_is((*schema)->returns, "()"))
            return false;
        FOR_EACH(argument, (*schema)->arguments) {
            if (argument->is_written)
                return false;
        }
    }
    // Schemas from outside ATen often leave out the marks of what they write.
    return op->is_in_aten;
}

// For a test in which no comparison of the operator was seen.
static Grading grade_calls(const Subject *subject, const TestRun *run, bool names_it)
{
    const OperatorUse *on_device = find_use(subject, run, PLACE_DEVICE);
    const OperatorUse *on_host = find_use(subject, run, PLACE_HOST);
    const OperatorUse *unplaced = find_use(subject, run, PLACE_UNKNOWN);
    const OperatorUse *called = on_device ? on_device : find_use(subject, run, PLACE_NO_DATA);
    if (called && !subject->of_gradients && gives_no_tensor(subject))
        return (Grading){GRADE_NO_TENSOR, called->site};
    if (on_device) {
        const TensorWord *word =
            vocabulary_tensor_word(codebase_vocabulary(subject->codebase), on_device->callee.name);
        bool is_random =
            !subject->of_gradients && (word->traits & (TRAIT_IS_RANDOM | TRAIT_IS_UNSET));
        return (Grading){is_random ? GRADE_RANDOM : GRADE_NOT_COMPARED, on_device->site};
    }
    if (names_it && run->is_opinfo_driven && !run->is_skipped && !subject->of_gradients)
        return (Grading){GRADE_OPINFO_ONLY, run->test.function};
    if (unplaced)
        return unverified((Obstacle){OBSTACLE_PLACE, unplaced->site}, run);
    if (names_it && run->is_skipped)
        return (Grading){GRADE_SKIPPED, run->test.function};
    Subject forward = *subject;
    forward.of_gradients = false;
    bool was_followed =
        subject->of_gradients && find_use(&forward, run, PLACE_DEVICE) && !run->escape.kind;
    Obstacle obstacle = hidden_use(subject, run);
    if (obstacle.kind == OBSTACLE_NONE)
        obstacle = run->obstacle;
    if ((names_it || on_host) && obstacle.kind && !was_followed)
        return unverified(obstacle, run);
    const OperatorUse *indirect =
        names_it && !subject->of_gradients ? find_indirect_use(subject, run) : NULL;
    if (indirect)
        return unverified((Obstacle){OBSTACLE_INDIRECT, indirect->site}, run);
    return on_host ? (Grading){GRADE_HOST_ONLY, on_host->site} : (Grading){0};
}

// A result may have got there by a way that was not seen: a hook, a file, a shared object.
static Grading grade_unknown_comparisons(const TestRun *run)
{
    FOR_EACH(comparison, run->comparisons) {
        if ((*comparison)->has_unknown_side)
            return unverified((Obstacle){OBSTACLE_REFERENCE, (*comparison)->site}, run);
    }
    return (Grading){0};
}

Grading grade_test(const Subject *subject, const TestRun *run, bool names_it)
{
    Grading best = {0};
    FOR_EACH(comparison, run->comparisons) {
        FOR_EACH(pairing, (*comparison)->pairings) {
            if (is_subject(subject, pairing->callee))
                keep_better_grading(&best, grade_pairing(subject, *comparison, pairing));
        }
    }
    Grading of_calls = grade_calls(subject, run, names_it);
    if (best.grade <= GRADE_BOTH_ON_HOST || of_calls.grade == GRADE_RANDOM)
        keep_better_grading(&best, of_calls);
    if (best.grade == GRADE_NOT_COMPARED)
        keep_better_grading(&best, grade_unknown_comparisons(run));
    bool seems_on_host = best.grade == GRADE_HOST_ONLY || best.grade == GRADE_BOTH_ON_HOST;
    if (seems_on_host && run->stray_device.kind)
        keep_better_grading(&best, unverified(run->stray_device, run));
    if (run->escape.kind && find_use(subject, run, PLACE_DEVICE))
        keep_better_grading(&best, unverified(run->escape, run));
    return best;
}
