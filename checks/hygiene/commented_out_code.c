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

static void on_file(CheckContext *cx)
{
    CommentedCodeVec blocks = commented_code_in(cx->scratch, cx->tree, tree_before_deletions(cx),
                                                setting(cx->settings, "commented_code"));
    FOR_EACH(whole, blocks) {
        if (is_head(cx) && is_old(cx, whole))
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
