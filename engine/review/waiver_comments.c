#include "engine/review/waiver_comments.h"

#include "engine/syntax/shape.h"

// The innermost statement that spans the line.
static const Node *statement_at(const Tree *tree, uint32_t line)
{
    const Node *innermost = NULL;
    for (const Node *node = node_first_child(tree->root); node;) {
        bool spans = node_line(node) <= line && line <= node_last_line(node);
        if (spans && node_line(node) == line && node->kind != NODE_BLOCK)
            return node_statement(node);
        if (spans)
            innermost = node;
        node = spans ? node->first_child : node->next;
    }
    return node_statement(innermost);
}

static uint64_t shape_of_line(Codebase *codebase, Str path, Str source, uint32_t line)
{
    const Tree *tree = codebase_tree(codebase, path);
    const Node *statement = tree ? statement_at(tree, line) : NULL;
    if (statement) {
        Arena *scratch = arena_new();
        uint64_t shape = node_shape_hash(scratch, statement);
        arena_free(scratch);
        return shape;
    }
    Str text = {0};
    for (uint32_t number = 1; number <= line; number++) {
        if (!str_next_line(&text, &source))
            return HASH_START;
    }
    return str_hash(HASH_START, str_trim(text));
}

static WrittenWaiverVec read_waivers(Codebase *codebase, Str path)
{
    WrittenWaiverVec waivers = {0};
    Blob blob = snapshot_read(codebase->snapshot, path);
    if (blob.status != BLOB_READ || !text_may_hold_waiver(blob.bytes))
        return waivers;
    CommentVec comments = codebase_comments(codebase, path);
    FOR_EACH(comment, comments) {
        Str rest = comment->text;
        Str text;
        for (uint32_t line = comment->line; str_next_line(&text, &rest); line++) {
            WrittenWaiver waiver = {waiver_comment_read(text), line};
            if (waiver.comment.form == WAIVER_NONE)
                continue;
            waiver.covered_line = comment->follows_code ? comment->line : comment->last_line + 1;
            waiver.statement = shape_of_line(codebase, path, blob.bytes, waiver.covered_line);
            VEC_PUSH(codebase->arena, &waivers, waiver);
        }
    }
    return waivers;
}

// Takes the base's counterpart of a waiver: the one on its old line, or if it moved, one whose
// own line is gone. Each is taken once, so a copy is new.
static bool take_counterpart(WrittenWaiverVec old_waivers, const ChangedFile *file,
                             const WrittenWaiver *waiver)
{
    FOR_EACH(old, old_waivers) {
        uint32_t now = old->line ? changed_file_new_line(file, old->line) : UINT32_MAX;
        if (now == (waiver->is_added ? 0 : waiver->line) && old->statement == waiver->statement
            && old->comment.form == waiver->comment.form
            && str_eq(old->comment.items, waiver->comment.items)) {
            old->line = 0;
            return true;
        }
    }
    return false;
}

WrittenWaiverVec waivers_written_in(const Revisions *revisions, Str path)
{
    WrittenWaiverVec waivers = read_waivers(revisions->head, path);
    const ChangedFile *file = change_file(revisions->change, path);
    if (!file || waivers.count == 0)
        return waivers;
    WrittenWaiverVec old_waivers = {0};
    if (file->kind != FILE_ADDED)
        old_waivers = read_waivers(revisions->base, file->old_path);
    FOR_EACH(waiver, waivers) {
        waiver->is_added = changed_file_old_line(file, waiver->line) == 0;
        waiver->is_new = !take_counterpart(old_waivers, file, waiver);
    }
    return waivers;
}
