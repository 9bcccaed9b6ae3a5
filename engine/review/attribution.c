// Decides which findings the base already had.
#include <inttypes.h>

#include "engine/review/reviewer.h"

// The ways in which a head finding can be the same as a base finding, surest first.
typedef enum {
    SAME_LINE_AND_CODE,
    SAME_LINE,            // the line is untouched, while the code around the fault changed
    SAME_LINE_UNVERIFIED, // the line is untouched, and in the base it could not be judged
    SAME_WORDS_IN_FUNCTION,
    SAME_WORDS_IN_MOVED_FUNCTION, // before a new function in its old place can claim the fault
    SAME_WORDS_IN_FILE, // of several with the same code, the one that names the same things
    SAME_CODE_IN_FUNCTION,
    SAME_STATEMENT_IN_FUNCTION, // its identity is a local's name, and that was renamed
    SAME_CODE_IN_FILE,
    SAME_CODE, // it moved to another file
    SAME_KIND, // it moved, and where it stood it is told by a milder message
    MATCH_COUNT,
} Match;

typedef VEC(Candidate *) Bucket;

static bool needs_function(Match match)
{
    return match == SAME_WORDS_IN_FUNCTION || match == SAME_WORDS_IN_MOVED_FUNCTION;
}

static bool crosses_files(Match match)
{
    return match == SAME_WORDS_IN_MOVED_FUNCTION || match >= SAME_CODE;
}

// What must be equal, besides the operator and the place.
static Str match_subject(Arena *arena, Match match, const Candidate *candidate)
{
    const Finding *finding = candidate->finding;
    if (match == SAME_LINE_UNVERIFIED)
        return S("");
    if (match == SAME_LINE || match == SAME_KIND)
        return candidate->fault_kind;
    if (match == SAME_STATEMENT_IN_FUNCTION && candidate->statement_shape)
        return str_format(arena, "%.*s\n%016" PRIx64 "\n%.*s", STR_ARG(finding->key),
                          candidate->statement_shape, STR_ARG(candidate->function_name));
    Str parts[] = {finding->key, candidate->identity, S(""), S("")};
    if (match == SAME_WORDS_IN_FILE || needs_function(match))
        parts[2] = text_plain(arena, finding->message);
    if (match == SAME_CODE_IN_FUNCTION || needs_function(match))
        parts[3] = candidate->function_name;
    return str_join(arena, (StrVec){parts, COUNT_OF(parts)}, S("\n"));
}

// `path` and `line` are the candidate's place in the base.
static Str match_key(Arena *arena, Match match, const Candidate *candidate, Str path, uint32_t line)
{
    return str_format(
        arena, "%.*s\n%.*s\n%" PRIu32 "\n%016" PRIx64, STR_ARG(candidate->finding->operator_name),
        STR_ARG(crosses_files(match) ? S("") : path), match <= SAME_LINE_UNVERIFIED ? line : 0,
        str_hash(HASH_START, match_subject(arena, match, candidate)));
}

static bool is_milder_variant(const Candidate *candidate)
{
    return !str_eq(candidate->fault_kind, candidate->finding->key);
}

static bool can_cancel(Match match, const Candidate *old)
{
    if (match == SAME_LINE_UNVERIFIED)
        return old->finding->is_unverified;
    if (needs_function(match))
        return old->function_name.len > 0;
    return match != SAME_KIND || is_milder_variant(old);
}

static Map index_base(Arena *arena, Match match, CandidateVec base)
{
    Map buckets = {0};
    // Backwards, so that each bucket gives up its earliest finding first.
    for (size_t i = base.count; i-- > 0;) {
        Candidate *old = &base.items[i];
        if (old->is_cancelled || !can_cancel(match, old))
            continue;
        Str key = match_key(arena, match, old, old->finding->path, old->finding->line);
        Bucket *bucket = map_get(&buckets, key);
        if (!bucket) {
            bucket = NEW(arena, Bucket);
            map_put(arena, &buckets, key, bucket);
        }
        VEC_PUSH(arena, bucket, old);
    }
    return buckets;
}

static void cancel_matches(const Change *change, Arena *arena, Match match, CandidateVec head,
                           CandidateVec base)
{
    Map buckets = index_base(arena, match, base);
    FOR_EACH(candidate, head) {
        const Finding *finding = candidate->finding;
        const ChangedFile *file = change_file(change, finding->path);
        uint32_t old_line = finding->line ? changed_file_old_line(file, finding->line) : 0;
        if (candidate->is_cancelled || (match <= SAME_LINE_UNVERIFIED && old_line == 0)
            || (match == SAME_KIND && is_milder_variant(candidate)))
            continue;
        Str old_path = file ? file->old_path : finding->path;
        Bucket *bucket = map_get(&buckets, match_key(arena, match, candidate, old_path, old_line));
        if (bucket && bucket->count) {
            candidate->is_cancelled = true;
            bucket->items[--bucket->count]->is_cancelled = true;
        }
    }
}

void cancel_old_findings(const Change *change, Arena *scratch, CandidateVec head, CandidateVec base)
{
    for (Match match = 0; match < MATCH_COUNT; match++)
        cancel_matches(change, scratch, match, head, base);
}
