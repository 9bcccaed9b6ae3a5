#include "cli/fix.h"

#include <sys/stat.h>

#include "engine/base/file.h"
#include "engine/base/path.h"
#include "engine/change/unified_diff.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct {
    Str path;
    Str reviewed; // the bytes that the edits count in
    FindingVec findings;
    TextEditVec edits; // in order; no two overlap
    size_t fix_count;
    Str disk_path;
    Str result;
} FileFix;

typedef VEC(FileFix *) FileFixVec;

static int compare_paths(const void *a, const void *b)
{
    return str_compare((*(FileFix *const *)a)->path, (*(FileFix *const *)b)->path);
}

static FileFixVec group_by_file(Arena *arena, const Review *review)
{
    FileFixVec files = {0};
    Map by_path = {0};
    FOR_EACH(item, review->items) {
        FOR_EACH(each, item->findings) {
            Finding *finding = *each;
            if (finding->fix.count == 0 || finding->waiver)
                continue;
            FileFix *file = map_get(&by_path, finding->path);
            if (!file) {
                file = NEW(arena, FileFix);
                file->path = finding->path;
                file->reviewed = snapshot_read(review->change->head, file->path).bytes;
                map_put(arena, &by_path, file->path, file);
                VEC_PUSH(arena, &files, file);
            }
            VEC_PUSH(arena, &file->findings, finding);
        }
    }
    VEC_SORT(&files, compare_paths);
    return files;
}

static bool are_same(const TextEdit *a, const TextEdit *b)
{
    return a->start == b->start && a->end == b->end && str_eq(a->replacement, b->replacement);
}

// Text may be put in just before a replaced stretch; two insertions at one place have no order.
static bool collide(const TextEdit *a, const TextEdit *b)
{
    return (a->start < b->end && b->start < a->end) || (a->start == b->start && a->end == b->end);
}

static bool fits(const FileFix *file, const Finding *finding)
{
    FOR_EACH(edit, finding->fix) {
        if (edit->start > edit->end || edit->end > file->reviewed.len)
            return false;
        FOR_EACH(taken, file->edits) {
            if (collide(edit, taken) && !are_same(edit, taken))
                return false;
        }
    }
    return true;
}

static void take_once(Arena *arena, FileFix *file, const TextEdit *edit)
{
    FOR_EACH(taken, file->edits) {
        if (are_same(edit, taken))
            return;
    }
    VEC_PUSH(arena, &file->edits, *edit);
}

static int compare_places(const void *a, const void *b)
{
    const TextEdit *left = a;
    const TextEdit *right = b;
    if (left->start != right->start)
        return left->start < right->start ? -1 : 1;
    return (left->end > right->end) - (left->end < right->end);
}

// A finding's edits are taken all together or not at all.
static void choose_edits(Invocation *invocation, FileFix *file)
{
    FOR_EACH(each, file->findings) {
        const Finding *finding = *each;
        if (!fits(file, finding)) {
            command_remark(invocation, "%.*s:%u: the fix for %.*s overlaps another, and was left.",
                           STR_ARG(file->path), finding->line, STR_ARG(finding->item->id));
            continue;
        }
        FOR_EACH(edit, finding->fix)
            take_once(invocation->arena, file, edit);
        file->fix_count++;
    }
    VEC_SORT(&file->edits, compare_places);
}

// Git may have put a CR before each LF on checkout. This steps through both forms together.
typedef struct {
    Str reviewed;
    Str actual;
    size_t reviewed_at;
    size_t actual_at;
} Cursor;

static bool advance_to(Cursor *cursor, size_t offset)
{
    for (; cursor->reviewed_at < offset; cursor->reviewed_at++, cursor->actual_at++) {
        char expected = cursor->reviewed.ptr[cursor->reviewed_at];
        if (expected == '\n'
            && str_starts_with(str_skip(cursor->actual, cursor->actual_at), S("\r\n")))
            cursor->actual_at++;
        if (cursor->actual_at == cursor->actual.len
            || cursor->actual.ptr[cursor->actual_at] != expected)
            return false;
    }
    return true;
}

// That of the line at `offset`, or of the one above if it has none.
static Str line_end_at(Str text, size_t offset)
{
    size_t ahead = str_find(str_skip(text, offset), S("\n"));
    size_t end = ahead != STR_NOT_FOUND ? offset + ahead : str_find_last(text, S("\n"));
    return end != STR_NOT_FOUND && end > 0 && text.ptr[end - 1] == '\r' ? S("\r\n") : S("\n");
}

static void add_replacement(Buf *out, Str replacement, Str line_end)
{
    Str line = {0};
    while (str_cut(&line, &replacement, replacement, S("\n"))) {
        buf_add(out, str_without_suffix(line, S("\r")));
        buf_add(out, line_end);
    }
    buf_add(out, line);
}

// False if `actual` is not the text that was reviewed.
static bool apply_edits(Arena *arena, FileFix *file, Str actual)
{
    Cursor cursor = {file->reviewed, actual};
    Buf out = buf_new(arena);
    if (str_starts_with(file->reviewed, S(BYTE_ORDER_MARK))) {
        if (!advance_to(&cursor, strlen(BYTE_ORDER_MARK)))
            return false;
        buf_add(&out, S(BYTE_ORDER_MARK));
    }
    FOR_EACH(edit, file->edits) {
        size_t kept_from = cursor.actual_at;
        if (!advance_to(&cursor, edit->start))
            return false;
        buf_add(&out, str_slice(actual, kept_from, cursor.actual_at));
        add_replacement(&out, edit->replacement, line_end_at(actual, cursor.actual_at));
        if (!advance_to(&cursor, edit->end))
            return false;
    }
    buf_add(&out, str_skip(actual, cursor.actual_at));
    file->result = buf_text(&out);
    return advance_to(&cursor, file->reviewed.len) && cursor.actual_at == actual.len;
}

static bool is_reached_without_links(Arena *arena, Str work_folder, Str path)
{
    for (; path.len; path = path_folder(path)) {
        struct stat status;
        if (lstat(path_join(arena, work_folder, path).ptr, &status) != 0 || S_ISLNK(status.st_mode))
            return false;
    }
    return true;
}

static bool prepare_file(Invocation *invocation, FileFix *file, Str work_folder)
{
    Arena *arena = invocation->arena;
    if (!is_reached_without_links(arena, work_folder, file->path)) {
        command_remark(invocation, "%.*s is not a plain file in the working copy, and was left.",
                       STR_ARG(file->path));
        file->fix_count = 0;
        return true;
    }
    Str actual = {0};
    file->disk_path = path_join(arena, work_folder, file->path);
    if (!file_read(&actual, arena, file->disk_path, invocation->error))
        return false;
    return apply_edits(arena, file, actual)
           || error_set(invocation->error, "%.*s differs from what was reviewed; nothing was fixed",
                        STR_ARG(file->path));
}

// Every result is worked out before the first is written.
static bool write_files(Invocation *invocation, FileFixVec files, Str work_folder)
{
    FOR_EACH(file, files) {
        if (!prepare_file(invocation, *file, work_folder))
            return false;
    }
    FOR_EACH(each, files) {
        const FileFix *file = *each;
        if (file->fix_count == 0)
            continue;
        if (!file_write_atomically(invocation->arena, file->disk_path, file->result,
                                   invocation->error))
            return false;
        command_remark(invocation, "Fixed %zu finding%s in %.*s.", file->fix_count,
                       file->fix_count == 1 ? "" : "s", STR_ARG(file->path));
    }
    return true;
}

static bool print_diff(Invocation *invocation, FileFixVec files)
{
    Buf diff = buf_new(invocation->arena);
    FOR_EACH(each, files) {
        FileFix *file = *each;
        apply_edits(invocation->arena, file, file->reviewed);
        unified_diff_write(&diff, file->path, file->reviewed, file->result);
    }
    return command_write(invocation, S("-"), buf_text(&diff));
}

bool fix_apply(Invocation *invocation, const Review *review, Str work_folder, bool dry_run)
{
    FileFixVec files = group_by_file(invocation->arena, review);
    if (files.count == 0)
        command_remark(invocation, "No finding has a mechanical fix.");
    FOR_EACH(file, files)
        choose_edits(invocation, *file);
    return dry_run ? print_diff(invocation, files) : write_files(invocation, files, work_folder);
}
