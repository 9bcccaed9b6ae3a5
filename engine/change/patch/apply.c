// Applies a patch to a snapshot, in memory.
#include "engine/base/buf.h"
#include "engine/change/difference.h"
#include "engine/change/git/objects.h"
#include "engine/change/patch/patch.h"

enum {
    // Lines compared in search of hunks that have moved, for each line of the file.
    SEARCH_STEPS_PER_LINE = 64,
};

typedef struct {
    Arena *arena;
    const Patch *patch;
    bool is_exact;
    Error *error;
} Applier;

typedef struct {
    StrVec lines; // each with its line end
    size_t next;  // the first that is not yet copied
    int64_t drift;
    size_t steps_left;
    bool adds_crlf;
    Buf out;
} Target;

bool file_patch_is_link(const FilePatch *file)
{
    FileMode mode = file->new_mode ? file->new_mode : file->old_mode;
    return mode == MODE_SYMLINK || mode == MODE_SUBMODULE;
}

Entry file_patch_opaque_entry(Store *store, const FilePatch *file, bool is_new_side)
{
    Str path = is_new_side ? file->new_path : file->old_path;
    Str label = str_concat(store->arena, is_new_side ? S("\0new ") : S("\0old "), path);
    Entry entry = store_entry_from_bytes(store, label);
    if (file_patch_is_link(file))
        entry.mode = file->new_mode ? file->new_mode : file->old_mode;
    *entry.content = (Content){
        .problem = S("the patch does not show its content; write it with `git diff --text`"),
        .is_withheld = true,
    };
    return entry;
}

static Str without_line_end(Str line)
{
    return str_without_suffix(str_without_suffix(line, S("\n")), S("\r"));
}

static bool fits_at(Target *target, const PatchHunk *hunk, int64_t start)
{
    if (start < (int64_t)target->next
        || (size_t)start + hunk->range.old_count > target->lines.count)
        return false;
    size_t at = (size_t)start;
    for (size_t i = 0; i < hunk->lines.count; i++) {
        const PatchLine *line = &hunk->lines.items[i];
        target->steps_left -= target->steps_left > 0;
        if (line->sign != '+'
            && !str_eq(without_line_end(target->lines.items[at++]), without_line_end(line->text)))
            return false;
    }
    // Context above and none below means the end of the file.
    bool ends_file =
        hunk->lines.count && hunk->lines.items[0].sign == ' ' && VEC_LAST(hunk->lines).sign != ' ';
    return !ends_file || at == target->lines.count;
}

// The nearest place where the hunk fits, or -1.
static int64_t locate(Target *target, const PatchHunk *hunk, bool is_exact)
{
    int64_t expected = (int64_t)hunk->range.old_start - 1 + target->drift;
    if (fits_at(target, hunk, expected))
        return expected;
    for (int64_t distance = 1; !is_exact && target->steps_left; distance++) {
        target->steps_left--;
        if (fits_at(target, hunk, expected + distance))
            return expected + distance;
        if (fits_at(target, hunk, expected - distance))
            return expected - distance;
    }
    return -1;
}

static void copy_until(Target *target, size_t end)
{
    for (; target->next < end; target->next++)
        buf_add(&target->out, target->lines.items[target->next]);
}

static void add_line(Target *target, const PatchLine *line)
{
    buf_add(&target->out, line->text);
    if (!line->lacks_newline)
        buf_add(&target->out,
                target->adds_crlf && !str_ends_with(line->text, S("\r")) ? S("\r\n") : S("\n"));
}

static void write_hunk(Target *target, const PatchHunk *hunk, int64_t start)
{
    target->drift = start - ((int64_t)hunk->range.old_start - 1);
    copy_until(target, (size_t)start);
    FOR_EACH(line, hunk->lines) {
        if (line->sign == '+')
            add_line(target, line);
        else if (line->sign == '-')
            target->next++;
        else
            copy_until(target, target->next + 1);
    }
}

static bool apply_hunks(Str *result, const Applier *applier, const FilePatch *file, Str bytes)
{
    Target target = {lines_with_ends(applier->arena, bytes), .out = buf_new(applier->arena)};
    target.steps_left = SEARCH_STEPS_PER_LINE * target.lines.count;
    target.adds_crlf = applier->patch->lost_line_ends && str_contains(bytes, S("\r\n"));
    FOR_EACH(hunk, file->hunks) {
        int64_t start = locate(&target, hunk, applier->is_exact);
        if (start < 0)
            return error_set(applier->error, "%.*s does not have the lines of the hunk at line %u",
                             STR_ARG(file->old_path), hunk->range.old_start);
        write_hunk(&target, hunk, start);
    }
    copy_until(&target, target.lines.count);
    *result = buf_text(&target.out);
    return true;
}

static bool has_stated_id(const Applier *applier, const FilePatch *file, Blob blob)
{
    return !applier->is_exact || file->old_id.len == 0 || blob.id.len == 0
           || str_starts_with(object_id_to_hex(applier->arena, blob.id), file->old_id);
}

static bool patched_entry(Entry *result, const Applier *applier, const FilePatch *file,
                          Snapshot *before)
{
    const Entry *old = file->old_path.len ? snapshot_entry(before, file->old_path) : NULL;
    if (file->old_path.len && (!old || entry_is_folder(old)))
        return error_set(applier->error, "%.*s is not there", STR_ARG(file->old_path));
    Blob blob = old ? snapshot_read(before, file->old_path) : (Blob){.status = BLOB_READ};
    if (!has_stated_id(applier, file, blob))
        return error_set(applier->error, "%.*s has other content", STR_ARG(file->old_path));
    Str bytes = {0};
    if (old && file->hunks.count == 0 && !file->is_binary)
        *result = *old;
    else if (file->is_binary || file_patch_is_link(file) || blob.status != BLOB_READ)
        *result = file_patch_opaque_entry(before->store, file, true);
    else if (apply_hunks(&bytes, applier, file, blob.bytes))
        *result = store_entry_from_bytes(before->store, bytes);
    else
        return false;
    if (blob.problem.len && file->hunks.count)
        result->content->problem = blob.problem;
    if (file->new_mode || old)
        result->mode = file->new_mode ? file->new_mode : old->mode;
    return true;
}

static bool takes_a_used_path(const FilePatch *file, Snapshot *after)
{
    return !str_eq(file->old_path, file->new_path) && snapshot_has(after, file->new_path);
}

// Files may swap names within a step, so all are read from before it, and removals come first.
static Snapshot *apply_step(const Applier *applier, const PatchStep *step, Snapshot *before)
{
    Snapshot *after = snapshot_overlay(applier->arena, before);
    FOR_EACH(file, step->files) {
        if (file->old_path.len && !file->is_copy && !str_eq(file->old_path, file->new_path))
            snapshot_remove(after, file->old_path);
    }
    FOR_EACH(file, step->files) {
        Entry entry = {0};
        if (!patched_entry(&entry, applier, file, before))
            return NULL;
        if (file->new_path.len == 0)
            continue;
        if (takes_a_used_path(file, after)) {
            error_set(applier->error, "%.*s is there already", STR_ARG(file->new_path));
            return NULL;
        }
        snapshot_put_entry(after, file->new_path, entry);
    }
    return after;
}

Snapshot *patch_apply(Arena *arena, const Patch *patch, Snapshot *base, bool is_exact, Error *error)
{
    Applier applier = {arena, patch, is_exact, error};
    for (size_t i = 0; i < patch->steps.count && base; i++)
        base = apply_step(&applier, &patch->steps.items[i], base);
    return base;
}

static PatchHunk reversed_hunk(Arena *arena, const PatchHunk *hunk)
{
    const Hunk *range = &hunk->range;
    PatchHunk reversed = {{range->new_start, range->new_count, range->old_start, range->old_count}};
    FOR_EACH(line, hunk->lines) {
        PatchLine opposite = *line;
        if (line->sign != ' ')
            opposite.sign = line->sign == '+' ? '-' : '+';
        VEC_PUSH(arena, &reversed.lines, opposite);
    }
    return reversed;
}

static FilePatch reversed_file(Arena *arena, const FilePatch *file)
{
    FilePatch reversed = {
        .old_path = file->new_path,
        .new_path = file->is_copy ? (Str){0} : file->old_path,
        .old_id = file->new_id,
        .new_id = file->old_id,
        .old_mode = file->new_mode,
        .new_mode = file->old_mode,
        .is_binary = file->is_binary,
    };
    FOR_EACH(hunk, file->hunks)
        VEC_PUSH(arena, &reversed.hunks, reversed_hunk(arena, hunk));
    return reversed;
}

Patch patch_reversed(Arena *arena, const Patch *patch)
{
    Patch reversed = {.lost_line_ends = patch->lost_line_ends};
    for (size_t i = patch->steps.count; i-- > 0;) {
        PatchStep step = {0};
        FOR_EACH(file, patch->steps.items[i].files)
            VEC_PUSH(arena, &step.files, reversed_file(arena, file));
        VEC_PUSH(arena, &reversed.steps, step);
    }
    return reversed;
}
