// Decides which findings the base already had.
#include <inttypes.h>

#include "engine/review/reviewer.h"

// The ways in which a head finding can be the same as a base finding, surest first.
typedef enum {
    SAME_LINE_AND_CODE,
    SAME_LINE,            // the line is untouched, while the code around the fault changed
    SAME_LINE_UNVERIFIED, // the line is untouched, and in the base it could not be judged
    SAME_CODE_IN_FILE,
    SAME_CODE, // it moved to another file
    MATCH_COUNT,
} Match;

typedef VEC(Candidate *) Bucket;

// `path` and `line` are the candidate's place in the base.
static Str match_key(Arena *arena, Match match, const Candidate *candidate, Str path, uint32_t line)
{
    const Finding *finding = candidate->finding;
    bool uses_line = match <= SAME_LINE_UNVERIFIED;
    Str key = match == SAME_LINE_UNVERIFIED ? S("") : finding->key;
    Str identity = uses_line && match != SAME_LINE_AND_CODE ? S("") : candidate->identity;
    return str_format(arena, "%.*s\n%.*s\n%.*s\n%" PRIu32 "\n%016" PRIx64, STR_ARG(key),
                      STR_ARG(finding->operator_name), STR_ARG(match == SAME_CODE ? S("") : path),
                      uses_line ? line : 0, str_hash(HASH_START, identity));
}

static Map index_base(Arena *arena, Match match, CandidateVec base)
{
    Map buckets = {0};
    // Backwards, so that each bucket gives up its earliest finding first.
    for (size_t i = base.count; i-- > 0;) {
        Candidate *old = &base.items[i];
        if (old->is_cancelled || (match == SAME_LINE_UNVERIFIED && !old->finding->is_unverified))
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
        if (candidate->is_cancelled || (match <= SAME_LINE_UNVERIFIED && old_line == 0))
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
