// Pairs deleted files with added ones: first by id, then by the share of lines they have in common.
// Each added file is compared only with the few deleted ones that hold its rarest lines, so the
// cost follows the size of the change and not the number of pairs.
#include "engine/change/difference.h"

enum {
    WHOLE = 10000, // the similarity of equal files
    SIMILAR = WHOLE / 2,
    CANDIDATES = 6,
    SPARE_VOTES = 512, // for one added file, beyond VOTES_PER_LINE
    VOTES_PER_LINE = 4,
};

// All the occurrences of one line in a file.
typedef struct {
    uint64_t hash;
    size_t bytes;
} Line;

typedef struct {
    Difference *difference;
    VEC(Line) lines; // by hash
    size_t bytes;
    size_t votes;
} Profile;

typedef VEC(Profile *) ProfileVec;

typedef struct {
    Profile *deleted;
    Profile *added;
    size_t similarity;
    bool keeps_name;
} Pair;

typedef struct {
    Arena *arena;
    ProfileVec deleted;
    ProfileVec added;
    Map holders; // a line's hash to the ProfileVec of deleted files that have it
    Map by_name; // to a deleted file
    VEC(Pair) pairs;
    size_t comparisons;
} Pairing;

static bool is_deleted(const Difference *difference)
{
    return difference->old && !difference->new;
}

static bool is_added(const Difference *difference)
{
    return difference->new && !difference->old;
}

static void join(Difference *deleted, Difference *added)
{
    added->old = deleted->old;
    added->old_path = deleted->old_path;
    deleted->old = NULL;
}

static void pair_as_stated(Arena *arena, DifferenceVec *differences, const Map *stated)
{
    Map deleted = {0};
    FOR_EACH(difference, *differences) {
        if (is_deleted(difference))
            map_put(arena, &deleted, difference->old_path, difference);
    }
    FOR_EACH(difference, *differences) {
        const Str *old_path = is_added(difference) ? map_get(stated, difference->new_path) : NULL;
        Difference *source = old_path ? map_get(&deleted, *old_path) : NULL;
        if (source && is_deleted(source))
            join(source, difference);
    }
}

typedef VEC(Difference *) Sources;

static Str content_key(Arena *arena, const Entry *entry, bool with_name)
{
    Str key = str_concat(arena, entry_is_file(entry) ? S("file") : S("link"), entry->id);
    return with_name ? str_concat(arena, key, entry->name) : key;
}

static void pair_identical(Arena *arena, DifferenceVec *differences, bool with_name)
{
    Map by_content = {0};
    // Backwards, so that the first path is the first to be taken off each list.
    for (size_t i = differences->count; i-- > 0;) {
        Difference *difference = &differences->items[i];
        if (!is_deleted(difference) || difference->old->id.len == 0)
            continue;
        Str key = content_key(arena, difference->old, with_name);
        if (!map_has(&by_content, key))
            map_put(arena, &by_content, key, NEW(arena, Sources));
        Sources *sources = map_get(&by_content, key);
        VEC_PUSH(arena, sources, difference);
    }
    FOR_EACH(difference, *differences) {
        if (!is_added(difference))
            continue;
        Sources *sources = map_get(&by_content, content_key(arena, difference->new, with_name));
        if (sources && sources->count)
            join(sources->items[--sources->count], difference);
    }
}

static int compare_hashes(const void *a, const void *b)
{
    uint64_t left = ((const Line *)a)->hash;
    uint64_t right = ((const Line *)b)->hash;
    return (left > right) - (left < right);
}

static void read_lines(Arena *arena, Profile *profile, Snapshot *snapshot, Entry *entry)
{
    Str rest = store_read(snapshot->store, entry, snapshot->size_limit).bytes;
    Str line = {0};
    while (str_next_line(&line, &rest)) {
        VEC_PUSH(arena, &profile->lines, (Line){str_hash(HASH_START, line), line.len + 1});
        profile->bytes += line.len + 1;
    }
    VEC_SORT(&profile->lines, compare_hashes);
    size_t distinct = 0;
    FOR_EACH(next, profile->lines) {
        if (distinct && profile->lines.items[distinct - 1].hash == next->hash)
            profile->lines.items[distinct - 1].bytes += next->bytes;
        else
            profile->lines.items[distinct++] = *next;
    }
    profile->lines.count = distinct;
}

static size_t similarity(Profile *a, const Profile *b)
{
    size_t common = 0;
    size_t j = 0;
    FOR_EACH(line, a->lines) {
        while (j < b->lines.count && b->lines.items[j].hash < line->hash)
            j++;
        if (j < b->lines.count && b->lines.items[j].hash == line->hash)
            common += line->bytes < b->lines.items[j].bytes ? line->bytes : b->lines.items[j].bytes;
    }
    size_t larger = a->bytes > b->bytes ? a->bytes : b->bytes;
    return larger ? common * WHOLE / larger : 0;
}

static Str line_key(const Line *line)
{
    return (Str){(const char *)&line->hash, sizeof line->hash};
}

static void index_deleted(Pairing *pairing, Profile *deleted)
{
    map_put(pairing->arena, &pairing->by_name, deleted->difference->old->name, deleted);
    FOR_EACH(line, deleted->lines) {
        ProfileVec *holders = map_get(&pairing->holders, line_key(line));
        if (!holders) {
            // Most lines are in one file only.
            holders = NEW(pairing->arena, ProfileVec);
            *holders = (ProfileVec){NEW(pairing->arena, Profile *), .capacity = 1};
            map_put(pairing->arena, &pairing->holders, line_key(line), holders);
        }
        VEC_PUSH(pairing->arena, holders, deleted);
    }
}

typedef struct {
    const ProfileVec *holders;
    const Line *line;
} Clue;

static int compare_rarity(const void *a, const void *b)
{
    const Clue *left = a;
    const Clue *right = b;
    if (left->holders->count != right->holders->count)
        return left->holders->count < right->holders->count ? -1 : 1;
    return compare_hashes(left->line, right->line);
}

// The deleted files that share lines with `added`, each with the shared bytes as its votes.
static ProfileVec collect_votes(Arena *scratch, const Pairing *pairing, Profile *added)
{
    VEC(Clue) clues = {0};
    FOR_EACH(line, added->lines) {
        const ProfileVec *holders = map_get(&pairing->holders, line_key(line));
        if (holders)
            VEC_PUSH(scratch, &clues, (Clue){holders, line});
    }
    VEC_SORT(&clues, compare_rarity);
    ProfileVec voted = {0};
    size_t votes_left = SPARE_VOTES + VOTES_PER_LINE * added->lines.count;
    FOR_EACH(clue, clues) {
        // Votes for only some of a common line's holders would outweigh the better clues.
        if (voted.count && clue->holders->count > votes_left)
            break;
        for (size_t i = 0; i < clue->holders->count && votes_left; i++, votes_left--) {
            Profile *holder = clue->holders->items[i];
            if (holder->votes == 0)
                VEC_PUSH(scratch, &voted, holder);
            holder->votes += clue->line->bytes;
        }
    }
    return voted;
}

static void try_pair(Pairing *pairing, Profile *deleted, Profile *added)
{
    pairing->comparisons++;
    Pair pair = {deleted, added, similarity(deleted, added)};
    pair.keeps_name = str_eq(deleted->difference->old->name, added->difference->new->name);
    if (pair.similarity >= SIMILAR)
        VEC_PUSH(pairing->arena, &pairing->pairs, pair);
}

// Takes the votes of the file that it returns. Those too different in size cannot be similar.
static Profile *take_favourite(ProfileVec voted, const Profile *added)
{
    Profile *best = NULL;
    FOR_EACH(each, voted) {
        Profile *profile = *each;
        bool fits = profile->bytes <= 2 * added->bytes && added->bytes <= 2 * profile->bytes;
        if (fits && profile->votes > (best ? best->votes : 0))
            best = profile;
    }
    if (best)
        best->votes = 0;
    return best;
}

static void find_pairs_for(Pairing *pairing, Profile *added)
{
    Arena *scratch = arena_new();
    ProfileVec voted = collect_votes(scratch, pairing, added);
    for (int i = 0; i < CANDIDATES; i++) {
        Profile *favourite = take_favourite(voted, added);
        if (favourite)
            try_pair(pairing, favourite, added);
    }
    FOR_EACH(profile, voted)
        (*profile)->votes = 0;
    Profile *namesake = map_get(&pairing->by_name, added->difference->new->name);
    if (namesake)
        try_pair(pairing, namesake, added);
    arena_free(scratch);
}

static int compare_pairs(const void *a, const void *b)
{
    const Pair *left = a;
    const Pair *right = b;
    if (left->similarity != right->similarity)
        return left->similarity > right->similarity ? -1 : 1;
    if (left->keeps_name != right->keeps_name)
        return left->keeps_name ? -1 : 1;
    int order = str_compare(left->added->difference->new_path, right->added->difference->new_path);
    return order ? order
                 : str_compare(left->deleted->difference->old_path,
                               right->deleted->difference->old_path);
}

static void collect_unpaired(Pairing *pairing, DifferenceVec *differences)
{
    FOR_EACH(difference, *differences) {
        if (entry_is_file(difference->old) == entry_is_file(difference->new))
            continue;
        Profile *profile = NEW(pairing->arena, Profile);
        profile->difference = difference;
        ProfileVec *side = is_added(difference) ? &pairing->added : &pairing->deleted;
        VEC_PUSH(pairing->arena, side, profile);
    }
}

static void pair_similar(Pairing *pairing, Change *change, size_t limit)
{
    FOR_EACH(deleted, pairing->deleted) {
        read_lines(pairing->arena, *deleted, change->base, (*deleted)->difference->old);
        index_deleted(pairing, *deleted);
    }
    FOR_EACH(added, pairing->added) {
        if (pairing->comparisons >= limit) {
            Arena *arena = change->history->arena;
            VEC_PUSH(arena, &change->remarks,
                     str_format(arena,
                                "The search for renames stopped after %zu comparisons "
                                "(limits.rename_pairs), so some moved files count as new.",
                                limit));
            break;
        }
        read_lines(pairing->arena, *added, change->head, (*added)->difference->new);
        find_pairs_for(pairing, *added);
    }
    VEC_SORT(&pairing->pairs, compare_pairs);
    FOR_EACH(pair, pairing->pairs) {
        if (is_deleted(pair->deleted->difference) && is_added(pair->added->difference))
            join(pair->deleted->difference, pair->added->difference);
    }
}

void renames_pair(DifferenceVec *differences, Change *change, const ChangeLimits *limits)
{
    Pairing pairing = {arena_new()};
    pair_as_stated(pairing.arena, differences, &change->history->stated_renames);
    pair_identical(pairing.arena, differences, true);
    pair_identical(pairing.arena, differences, false);
    collect_unpaired(&pairing, differences);
    if (pairing.deleted.count && pairing.added.count)
        pair_similar(&pairing, change, limits->rename_pairs);
    arena_free(pairing.arena);
}
