// Lines of code that were commented out instead of deleted.
#include "engine/check.h"
#include "engine/model/hygiene/commented_code.h"

static bool is_head(const CheckContext *cx)
{
    return cx->codebase == cx->revisions->head;
}

static const Tree *tree_before_deletions(const CheckContext *cx)
{
    bool has_deletions = is_head(cx) && cx->file->deleted_lines > 0;
    return has_deletions ? codebase_tree(cx->revisions->base, cx->file->old_path) : NULL;
}

// A block that starts on an old line counts as old, so lines that join it are a block of their own.
static CommentedCode added_part(const CheckContext *cx, CommentedCode block)
{
    if (!is_head(cx) || changed_file_old_line(cx->file, block.line) == 0)
        return block;
    CommentedCode added = {0};
    for (uint32_t line = block.line; line <= block.last_line; line++) {
        if (changed_file_old_line(cx->file, line) != 0)
            continue;
        added.line = added.line ? added.line : line;
        added.line_count++;
    }
    added.code = block.code;
    return added.line_count >= setting_count(cx->settings, "commented_code.least_lines") ? added
                                                                                         : block;
}

// What is left of a block when one of its lines is deleted.
static bool is_old(const CheckContext *cx, const CommentedCode *block)
{
    for (uint32_t line = block->line; line <= block->last_line; line++) {
        if (changed_file_old_line(cx->file, line) == 0)
            return false;
    }
    const Tree *before = tree_before_deletions(cx);
    uint32_t old_line = changed_file_old_line(cx->file, block->line);
    for (size_t i = 0; before && i < before->comments.count; i++) {
        if (before->comments.items[i].line == old_line)
            return true;
    }
    return false;
}

static size_t lines_shared(const CommentedCode *block, uint32_t start, uint32_t count)
{
    uint32_t first = block->line > start ? block->line : start;
    uint32_t end = block->last_line < start + count ? block->last_line + 1 : start + count;
    return end > first ? end - first : 0;
}

static bool deletes_live_code(const Tree *before, const Hunk *hunk)
{
    FOR_EACH(token, before->tokens) {
        if (token->line >= hunk->old_start && token->line < hunk->old_start + hunk->old_count)
            return true;
    }
    return false;
}

// Whether its new lines take the place of lines that were commented out already.
static bool is_only_edited(const CheckContext *cx, const CommentedCode *block,
                           CommentedCodeVec old_blocks)
{
    size_t edited = 0;
    size_t fresh = 0;
    FOR_EACH(hunk, cx->file->hunks) {
        size_t added = lines_shared(block, hunk->new_start, hunk->new_count);
        size_t replaced = 0;
        FOR_EACH(old, old_blocks)
            replaced += lines_shared(old, hunk->old_start, hunk->old_count);
        if (added && replaced && deletes_live_code(tree_before_deletions(cx), hunk))
            replaced = 0;
        replaced = replaced < added ? replaced : added;
        edited += replaced;
        fresh += added - replaced;
    }
    return edited && fresh < setting_count(cx->settings, "commented_code.least_lines");
}

static void on_file(CheckContext *cx)
{
    const Yaml *settings = setting(cx->settings, "commented_code");
    const Tree *before = tree_before_deletions(cx);
    CommentedCodeVec blocks = commented_code_in(cx->scratch, cx->tree, before, settings);
    CommentedCodeVec old_blocks = {0};
    if (before && blocks.count)
        old_blocks = commented_code_in(cx->scratch, before, cx->tree, settings);
    FOR_EACH(whole, blocks) {
        if (is_head(cx) && (is_old(cx, whole) || is_only_edited(cx, whole, old_blocks)))
            continue;
        CommentedCode block = added_part(cx, *whole);
        check_report(cx, &(Report){
                             .message = "commented-code",
                             .line = block.line,
                             .args = {{"count", check_number(cx, (double)block.line_count)},
                                      {"place", check_place(cx, cx->path, block.line)}},
                             .identity = block.code,
                         });
    }
}

const Check check_commented_out_code = {
    .name = "commented_out_code",
    .languages = LANG_CPP | LANG_PYTHON,
    .on_file = on_file,
};
