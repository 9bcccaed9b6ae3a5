// Lines of code that were commented out instead of deleted.
#include "engine/check.h"
#include "engine/model/hygiene/commented_code.h"

static void on_file(CheckContext *cx)
{
    CommentedCodeVec blocks =
        commented_code_in(cx->scratch, cx->tree, setting(cx->settings, "commented_code"));
    FOR_EACH(block, blocks) {
        check_report(cx, &(Report){
                             .message = "commented-code",
                             .line = block->line,
                             .args = {{"count", check_number(cx, (double)block->line_count)},
                                      {"place", check_place(cx, cx->path, block->line)}},
                             .identity = block->code,
                         });
    }
}

const Check check_commented_out_code = {
    .name = "commented_out_code",
    .languages = LANG_CPP | LANG_PYTHON,
    .on_file = on_file,
};
