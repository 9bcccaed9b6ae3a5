// The one summary comment: found by marker and author, and edited in place.
#include "engine/forge/marker.h"
#include "engine/forge/publish.h"

TaggedReview publish_tag_review(Arena *arena, const Review *review)
{
    TaggedReview tagged = {0};
    FOR_EACH(result, review->items) {
        VEC_PUSH(arena, &tagged.items, marker_item(arena, result->item));
        FOR_EACH(finding, result->findings) {
            Str tag = marker_tag(arena, *finding);
            map_put(arena, &tagged.findings, tag, *finding);
            if (!(*finding)->waiver)
                VEC_PUSH(arena, &tagged.open, tag);
        }
    }
    return tagged;
}

// A finding that is now waived, or whose item did not run, is not fixed.
static Progress progress_since(Arena *arena, const MarkedRun *before, const TaggedReview *now)
{
    Progress progress = {.earlier_head = before->head_id, .is_known = before->has_tags};
    Map earlier = {0};
    FOR_EACH(tag, before->tags) {
        map_put(arena, &earlier, *tag, tag);
        if (!map_has(&now->findings, *tag) && strvec_has(now->items, marker_tag_item(*tag)))
            VEC_PUSH(arena, &progress.fixed, marker_tag_item(*tag));
    }
    FOR_EACH(tag, now->open) {
        StrVec *list = map_has(&earlier, *tag) ? &progress.still_open : &progress.added;
        VEC_PUSH(arena, list, marker_tag_item(*tag));
    }
    return progress;
}

static Str summary_body(Forge *forge, const Review *review, const CommentWriter *writer,
                        const Marker *old)
{
    Arena *arena = forge->arena;
    TaggedReview tagged = publish_tag_review(arena, review);
    // A retried job still compares with the commit before.
    bool is_same_head = str_eq(old->latest.head_id, review->change->head_id);
    Marker marker = {
        .latest = {.head_id = review->change->head_id, .tags = tagged.open, .has_tags = true},
        .before = is_same_head ? old->before : old->latest,
        .seen = is_same_head ? old->seen : api_now(&forge->api),
    };
    Str opening = marker_for_summary(arena, &marker);
    Progress progress = progress_since(arena, &marker.before, &tagged);
    size_t limit =
        setting_count(forge->api.settings,
                      forge_is_gitlab(forge) ? "comment_size.gitlab" : "comment_size.github");
    size_t room = limit > opening.len ? limit - opening.len : 1;
    return str_concat(arena, opening, str_trim(writer->summary(arena, review, &progress, room)));
}

// Oldest first. There are several only if two jobs raced, or a write landed after its time-out.
static bool read_own_summaries(ForgeCommentVec *own, Forge *forge)
{
    ForgeCommentVec comments = {0};
    if (!forge->client->read_comments(&comments, forge))
        return false;
    Marker marker;
    FOR_EACH(comment, comments)
        if (marker_read_summary(&marker, forge, comment))
            VEC_PUSH(forge->arena, own, *comment);
    return true;
}

static void delete_repeats(Forge *forge, ForgeCommentVec own)
{
    for (size_t i = 1; i < own.count; i++)
        if (!forge->client->delete_comment(forge, own.items[i].id))
            forge_remark(forge, "a repeated summary stays: %.*s", STR_ARG(forge->api.problem));
}

// Every attempt looks afresh: the last one may have landed, or the request may have moved on.
bool publish_summary(Forge *forge, const Review *review, const CommentWriter *writer)
{
    if (!forge_identify(forge))
        return false;
    for (size_t attempt = 1;; attempt++) {
        ForgeCommentVec own = {0};
        if (!read_own_summaries(&own, forge)
            || !forge_read_request_at(forge, review->change->head_id))
            return false;
        ForgeComment current = own.count > 0 ? own.items[0] : (ForgeComment){0};
        Marker old = {0};
        marker_read_summary(&old, forge, &current);
        Str body = summary_body(forge, review, writer, &old);
        if (str_eq(body, str_trim(current.body))
            || forge->client->write_comment(forge, current.id, body)) {
            delete_repeats(forge, own);
            return true;
        }
        if (!api_pause(&forge->api, attempt))
            return false;
    }
}
