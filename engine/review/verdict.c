// From findings to each item's status, and from those to the verdict.
#include <inttypes.h>

#include "engine/review/reviewer.h"

const char *verdict_name(Verdict verdict)
{
    static const char *const names[] = {
        [VERDICT_APPROVE] = "APPROVE",
        [VERDICT_COMMENT] = "COMMENT",
        [VERDICT_REQUEST_CHANGES] = "REQUEST CHANGES",
    };
    return names[verdict];
}

static int compare_numbers(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static uint32_t weight(const Finding *finding)
{
    return finding->waiver ? 0 : (uint32_t)finding->status + finding->blocks;
}

static int compare_findings(const void *left, const void *right)
{
    const Finding *a = *(Finding *const *)left;
    const Finding *b = *(Finding *const *)right;
    const int orders[] = {
        compare_numbers(weight(b), weight(a)),     str_compare(a->path, b->path),
        compare_numbers(a->line, b->line),         compare_numbers(a->column, b->column),
        compare_numbers(a->sequence, b->sequence),
    };
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        if (orders[i])
            return orders[i];
    }
    return 0;
}

// Findings that are alike in all but their line are told apart by their order.
static void give_fingerprints(Reviewer *reviewer, ItemResult *result)
{
    Map counts = {0};
    FOR_EACH(each, result->findings) {
        Finding *finding = *each;
        const Str parts[] = {finding->item->id, finding->key, finding->path, finding->operator_name,
                             finding->fingerprint};
        uint64_t hash = HASH_START;
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            hash = str_hash(hash, parts[i]);
        Str alike = str_format(reviewer->scratch, "%016" PRIx64, hash);
        size_t *count = map_get(&counts, alike);
        if (!count) {
            count = NEW(reviewer->scratch, size_t);
            map_put(reviewer->scratch, &counts, alike, count);
        }
        hash = str_hash(hash, str_format(reviewer->scratch, "%zu", (*count)++));
        finding->fingerprint = str_format(reviewer->arena, "%016" PRIx64, hash);
    }
    arena_reset(reviewer->scratch);
}

// The worst come first, so cutting the list keeps the item's status.
static void limit_findings(Reviewer *reviewer, ItemResult *result)
{
    size_t limit = setting_count(reviewer->rules->settings, "limits.findings");
    if (limit == 0 || result->findings.count <= limit)
        return;
    const Check cut = {.name = VEC_LAST(result->findings)->check};
    Str count = str_format(reviewer->arena, "%zu", result->findings.count - limit);
    result->findings.count = limit;
    report_gap(reviewer, &cut, result,
               &(Report){.message = "too-many-findings", .args = {{"count", count}}});
}

static void settle_item(Reviewer *reviewer, ItemResult *result)
{
    for (size_t i = 0; i < result->findings.count; i++)
        result->findings.items[i]->sequence = (uint32_t)i;
    VEC_SORT(&result->findings, compare_findings);
    limit_findings(reviewer, result);
    give_fingerprints(reviewer, result);

    size_t waived = 0;
    FOR_EACH(each, result->findings) {
        const Finding *finding = *each;
        waived += finding->waiver != NULL;
        result->is_blocking |= finding->blocks;
        if (!finding->waiver && finding->status > result->status)
            result->status = finding->status;
    }
    if (waived) {
        Str findings = counted(reviewer, "finding", waived);
        VEC_PUSH(reviewer->arena, &result->evidence,
                 say(reviewer, "evidence.waived", TEXT_ARGS({"findings", findings})));
    }
    if (result->status == STATUS_NOT_APPLICABLE && result->evidence.count)
        result->status = STATUS_PASS;
}

void settle_items(Reviewer *reviewer)
{
    FOR_EACH(result, reviewer->review->items)
        settle_item(reviewer, result);
}

static bool calls_for_comment(const Finding *finding)
{
    bool hides_a_block =
        finding->is_unverified && item_mode_at(finding->item, finding->path) == MODE_BLOCKING;
    return finding->status == STATUS_FAIL || hides_a_block
           || finding->effect == EFFECT_WRONG_OUTPUT;
}

static void offer_way_out(Reviewer *reviewer, StrVec blocking_ids)
{
    StrVec approvers = setting_texts(reviewer->rules->settings, "waivers.approvers");
    reviewer->review->way_out =
        say(reviewer, approvers.count ? "way_out.with_approvers" : "way_out.without_approvers",
            TEXT_ARGS({"items", str_join(reviewer->arena, blocking_ids, S(","))},
                      {"people", str_join(reviewer->arena, approvers, S(", "))}));
}

void decide_verdict(Reviewer *reviewer)
{
    Review *review = reviewer->review;
    StrVec blocking_ids = {0};
    size_t warned_items = 0;
    bool needs_comment = false;
    FOR_EACH(result, review->items) {
        bool is_warned = false;
        FOR_EACH(each, result->findings) {
            const Finding *finding = *each;
            if (finding->waiver)
                continue;
            if (finding->blocks)
                strvec_add_once(reviewer->arena, &blocking_ids, result->item->id);
            needs_comment |= calls_for_comment(finding);
            is_warned |= finding->status == STATUS_WARN && !finding->is_minor;
        }
        warned_items += is_warned;
    }
    size_t enough = setting_count(reviewer->rules->settings, "verdict.warned_items_for_comment");
    if (blocking_ids.count)
        review->verdict = VERDICT_REQUEST_CHANGES;
    else if (needs_comment || (warned_items && warned_items >= enough))
        review->verdict = VERDICT_COMMENT;
    if (blocking_ids.count && !reviewer->request->is_audit)
        offer_way_out(reviewer, blocking_ids);
}
