// Inline comments: one for each cause, never repeated, and resolved once the cause is gone.
#include "engine/forge/marker.h"
#include "engine/forge/publish.h"
#include "engine/forge/suggestion.h"

typedef struct {
    FindingVec findings; // the first is on an added line
    StrVec tags;
} Cause;

typedef VEC(Cause *) CauseVec;

typedef struct {
    Forge *forge;
    const Review *review;
    const CommentWriter *writer;
    TaggedReview tagged;
    ForgeThreadVec threads;
    Map posted; // the tags in our threads
} Publisher;

static bool read_threads(Publisher *publisher)
{
    Forge *forge = publisher->forge;
    publisher->threads = (ForgeThreadVec){0};
    if (!forge->client->read_threads(&publisher->threads, forge))
        return false;
    FOR_EACH(thread, publisher->threads) {
        StrVec tags = {0};
        marker_read_thread(&tags, forge, &thread->first);
        FOR_EACH(tag, tags)
            map_put(forge->arena, &publisher->posted, *tag, tag);
    }
    return true;
}

// The finding of an item that did not run may well be there still.
static bool any_may_be_open(const TaggedReview *tagged, StrVec tags)
{
    FOR_EACH(tag, tags) {
        const Finding *finding = map_get(&tagged->findings, *tag);
        if (finding ? !finding->waiver : !strvec_has(tagged->items, marker_tag_item(*tag)))
            return true;
    }
    return false;
}

static bool any_is_open(const TaggedReview *tagged, StrVec tags)
{
    FOR_EACH(tag, tags) {
        const Finding *finding = map_get(&tagged->findings, *tag);
        if (finding && !finding->waiver)
            return true;
    }
    return false;
}

// A thread that a person resolved stays resolved.
static bool should_toggle(const Publisher *publisher, const ForgeThread *thread)
{
    StrVec tags;
    if (!marker_read_thread(&tags, publisher->forge, &thread->first) || tags.count == 0
        || thread->id.len == 0)
        return false;
    if (!thread->is_resolved)
        return !any_may_be_open(&publisher->tagged, tags);
    return str_eq_ignoring_case(thread->resolved_by, publisher->forge->login)
           && any_is_open(&publisher->tagged, tags);
}

static void settle_threads(const Publisher *publisher)
{
    Forge *forge = publisher->forge;
    FOR_EACH(thread, publisher->threads) {
        if (should_toggle(publisher, thread)
            && !forge->client->resolve_thread(forge, thread, !thread->is_resolved)) {
            forge_remark(forge, "threads cannot be resolved: %.*s", STR_ARG(forge->api.problem));
            return;
        }
    }
}

static const Finding *first_of_cause(const Finding *finding)
{
    while (finding->same_cause)
        finding = finding->same_cause;
    return finding;
}

// A path that is not UTF-8 cannot be named in JSON.
static bool can_start_thread(const Publisher *publisher, const Finding *finding)
{
    Str wanted = setting_text(publisher->forge->api.settings, "inline");
    bool is_wanted =
        str_is(wanted, "all") || (str_is(wanted, "fail") && finding->status == STATUS_FAIL);
    return is_wanted && finding->is_on_added_line
           && field_keep(publisher->forge->arena, field_of_text(finding->path));
}

static void join_cause(Arena *arena, Cause *cause, Finding *finding)
{
    VEC_PUSH(arena, &cause->findings, finding);
    VEC_PUSH(arena, &cause->tags, marker_tag(arena, finding));
}

// Causes that block come first, in case there are more than the limit.
static CauseVec causes_to_comment_on(const Publisher *publisher)
{
    Arena *arena = publisher->forge->arena;
    const TaggedReview *tagged = &publisher->tagged;
    CauseVec blocking = {0};
    CauseVec others = {0};
    Map causes = {0};
    FOR_EACH(tag, tagged->open) {
        Finding *finding = map_get(&tagged->findings, *tag);
        const Finding *first = first_of_cause(finding);
        if (map_get_pointer(&causes, first) || !can_start_thread(publisher, finding))
            continue;
        Cause *cause = NEW(arena, Cause);
        join_cause(arena, cause, finding);
        map_put_pointer(arena, &causes, first, cause);
        CauseVec *list = finding->blocks ? &blocking : &others;
        VEC_PUSH(arena, list, cause);
    }
    FOR_EACH(tag, tagged->open) {
        Finding *finding = map_get(&tagged->findings, *tag);
        Cause *cause = map_get_pointer(&causes, first_of_cause(finding));
        if (cause && cause->findings.items[0] != finding)
            join_cause(arena, cause, finding);
    }
    FOR_EACH(cause, others)
        VEC_PUSH(arena, &blocking, *cause);
    return blocking;
}

static bool is_posted(const Publisher *publisher, const Cause *cause)
{
    FOR_EACH(tag, cause->tags)
        if (map_has(&publisher->posted, *tag))
            return true;
    return false;
}

static bool send_thread(const Publisher *publisher, const Cause *cause)
{
    Forge *forge = publisher->forge;
    const Change *change = publisher->review->change;
    const Finding *finding = cause->findings.items[0];
    const ChangedFile *file = change_file(change, finding->path);
    Suggestion suggestion = {.first_line = finding->line, .last_line = finding->line};
    bool has_suggestion = suggestion_for(&suggestion, forge->arena, change, finding);
    InlineComment comment = {
        .findings = cause->findings,
        .has_suggestion = has_suggestion,
        .suggestion = suggestion.lines,
        .lines_above = suggestion.last_line - suggestion.first_line,
        .is_for_gitlab = forge_is_gitlab(forge),
    };
    ThreadPlace place = {
        .path = finding->path,
        .old_path = file && file->old_path.len > 0 ? file->old_path : finding->path,
        .first_line = suggestion.first_line,
        .last_line = suggestion.last_line,
    };
    Str words = publisher->writer->inline_comment(forge->arena, publisher->review, &comment);
    Str body = str_concat(forge->arena, marker_for_thread(forge->arena, cause->tags), words);
    return forge->client->start_thread(forge, &place, body);
}

static bool start_thread(Publisher *publisher, const Cause *cause)
{
    Forge *forge = publisher->forge;
    for (size_t attempt = 1; !is_posted(publisher, cause); attempt++) {
        if (send_thread(publisher, cause))
            break;
        long status = forge->api.reply.status;
        // The forge's diff may differ from ours. The summary has the finding anyway.
        if (status == HTTP_BAD_REQUEST || status == HTTP_UNPROCESSABLE) {
            const Finding *finding = cause->findings.items[0];
            forge_remark(forge, "%.*s:%u is in the summary only: %.*s", STR_ARG(finding->path),
                         finding->line, STR_ARG(forge->api.problem));
            break;
        }
        if (!api_pause(&forge->api, attempt) || !read_threads(publisher)
            || !forge_read_request_at(forge, publisher->review->change->head_id))
            return false;
    }
    return true;
}

bool publish_threads(Forge *forge, const Review *review, const CommentWriter *writer)
{
    Publisher publisher = {
        .forge = forge,
        .review = review,
        .writer = writer,
        .tagged = publish_tag_review(forge->arena, review),
    };
    if (!forge_identify(forge) || !read_threads(&publisher)
        || !forge_read_request_at(forge, review->change->head_id))
        return false;
    settle_threads(&publisher);

    CauseVec causes = causes_to_comment_on(&publisher);
    size_t limit = setting_count(forge->api.settings, "inline_limit");
    if (causes.count > limit) {
        forge_remark(forge, "%zu causes are in the summary only (forge.inline_limit)",
                     causes.count - limit);
        causes.count = limit;
    }
    FOR_EACH(cause, causes)
        if (!start_thread(&publisher, *cause))
            return false;
    return true;
}
