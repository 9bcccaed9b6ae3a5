#include "tests/fuzz/support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "checks/table.h"
#include "engine/base/file.h"
#include "engine/base/map.h"
#include "engine/change/store.h"
#include "report/report.h"

#define SAMPLE_FOLDER "testdata/cases/base/"

enum {
    OPEN_FOLDERS = 16,
    COMMENT_SIZE = 4096, // small, so that reports are cut
    COMMIT_YEAR = 2026,
};

static StrVec sample_paths;

static Arena *lasting_arena(void)
{
    static Arena *arena;
    if (!arena)
        arena = arena_new();
    return arena;
}

static _Noreturn void give_up(Str why)
{
    fprintf(stderr, "%.*s\n", STR_ARG(why));
    _Exit(2);
}

Str fuzz_file(const char *path)
{
    static Map files;
    Arena *arena = lasting_arena();
    Str *bytes = map_get(&files, str_from(path));
    if (bytes)
        return *bytes;
    bytes = NEW(arena, Str);
    Error error = {arena};
    if (!file_read(bytes, arena, str_from(path), &error))
        give_up(error.message);
    map_put(arena, &files, str_copy(arena, str_from(path)), bytes);
    return *bytes;
}

static void free_arena(void *arena)
{
    arena_free(arena);
}

const Rules *fuzz_profile(Str name)
{
    static Map profiles;
    if (map_has(&profiles, name))
        return map_get(&profiles, name);
    Arena *arena = arena_new();
    name = str_copy(arena, name);
    const Rules *rules = rules_load(arena, &(RulesRequest){.profile = name}, &(Error){arena});
    // Other spellings of a name are endless, and each would be kept.
    if (!rules || !str_eq(rules->profile, name)) {
        arena_free(arena);
        return NULL;
    }
    map_put(lasting_arena(), &profiles, name, rules);
    arena_defer(lasting_arena(), free_arena, arena);
    return rules;
}

static int note_sample_file(const char *path, const struct stat *status, int type)
{
    (void)status;
    if (type == FTW_F)
        VEC_PUSH(lasting_arena(), &sample_paths, str_copy(lasting_arena(), str_from(path)));
    return 0;
}

Snapshot *fuzz_sample_tree(Arena *arena)
{
    if (sample_paths.count == 0 && ftw(SAMPLE_FOLDER, note_sample_file, OPEN_FOLDERS) != 0)
        give_up(S("there is no " SAMPLE_FOLDER "; run this from the root of the checkout"));
    Snapshot *tree = snapshot_overlay(arena, NULL);
    FOR_EACH(path, sample_paths)
        snapshot_put(tree, str_without_prefix(*path, S(SAMPLE_FOLDER)), fuzz_file(path->ptr));
    return tree;
}

ChangeLimits fuzz_limits(const Rules *rules)
{
    return (ChangeLimits){
        .file_size = setting_count(rules->settings, "limits.file_size"),
        .rename_pairs = setting_count(rules->settings, "limits.rename_pairs"),
    };
}

void fuzz_review(Arena *arena, const Rules *rules, const Change *change, const Approvals *approvals)
{
    ReviewRequest request = {rules, change, check_table, approvals, .threads = 1};
    const Review *review = review_run(arena, &request, &(Error){arena});
    if (!review)
        return;
    StrVec formats = report_format_names(arena);
    // Writing all formats would take as long as the review, so the input picks one.
    size_t pick = review->parsed.bytes;
    Buf out = buf_new(arena);
    ReportOptions options = {.colour = true, .size_limit = pick % 2 ? COMMENT_SIZE : 0};
    report_format(formats.items[pick / 2 % formats.count])->write(&out, review, &options);
}

typedef struct {
    Str kind; // before, append, delete, commit, or empty for a file of the head
    Str name;
    Str text;
} FixturePart;

typedef VEC(FixturePart) FixtureParts;

static bool read_heading(FixturePart *part, Str line)
{
    if (line.len < S("-- x --").len || !str_starts_with(line, S("-- "))
        || !str_ends_with(line, S(" --")))
        return false;
    Str heading = str_without_suffix(str_without_prefix(line, S("-- ")), S(" --"));
    *part = (FixturePart){0};
    if (!str_cut(&part->kind, &part->name, heading, S(": ")))
        *part = (FixturePart){.name = heading};
    return true;
}

static FixtureParts split_fixture(Arena *arena, Str rest, Str loose_path)
{
    FixtureParts parts = {0};
    VEC_PUSH(arena, &parts, (FixturePart){.name = loose_path, .text = {rest.ptr, 0}});
    Str line;
    for (size_t left = rest.len; str_next_line(&line, &rest); left = rest.len) {
        FixturePart part;
        if (read_heading(&part, line)) {
            part.text = (Str){rest.ptr, 0};
            VEC_PUSH(arena, &parts, part);
        } else {
            VEC_LAST(parts).text.len += left - rest.len;
        }
    }
    return parts;
}

static const Rules *named_profile(Str header)
{
    Str line;
    while (str_next_line(&line, &header)) {
        if (str_starts_with(line, S("Profile: ")))
            return fuzz_profile(str_without_prefix(line, S("Profile: ")));
    }
    return NULL;
}

static void edit_head(Arena *arena, Snapshot *head, const FixturePart *part)
{
    if (str_is(part->kind, "delete"))
        snapshot_remove(head, part->name);
    else if (str_is(part->kind, "append"))
        snapshot_put(head, part->name,
                     str_concat(arena, snapshot_read(head, part->name).bytes, part->text));
    else if (part->kind.len == 0)
        snapshot_put(head, part->name, part->text);
}

static void add_commits(Arena *arena, Change *change, FixtureParts parts)
{
    FOR_EACH(part, parts) {
        if (!str_is(part->kind, "commit"))
            continue;
        Str message = str_format(arena, "%.*s\n\n%.*s", STR_ARG(part->name), STR_ARG(part->text));
        VEC_PUSH(arena, &change->commits,
                 (Commit){.subject = part->name, .message = message, .author_year = COMMIT_YEAR});
    }
}

void fuzz_review_fixture(Arena *arena, Str text, Str loose_path, const Rules *rules,
                         const Approvals *approvals)
{
    FixtureParts parts = split_fixture(arena, text, loose_path);
    const Rules *named = named_profile(parts.items[0].text);
    Snapshot *base = named ? snapshot_overlay(arena, NULL) : fuzz_sample_tree(arena);
    FOR_EACH(part, parts) {
        if (str_is(part->kind, "before") && path_is_plain(part->name))
            snapshot_put(base, part->name, part->text);
    }
    Snapshot *head = snapshot_overlay(arena, base);
    FOR_EACH(part, parts) {
        if (path_is_plain(part->name))
            edit_head(arena, head, part);
    }
    if (!rules)
        rules = named ? named : fuzz_profile(S("torch-sipu"));
    ChangeLimits limits = fuzz_limits(rules);
    Change *change = change_between(arena, base, head, &limits);
    add_commits(arena, change, parts);
    fuzz_review(arena, rules, change, approvals);
}
