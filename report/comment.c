#include "report/comment.h"

#include "report/content.h"
#include "report/formats.h"
#include "report/markdown_text.h"
#include "report/safe_text.h"

// Together these keep an inline comment well within what either forge takes.
enum {
    MOST_FINDINGS = 6,
    LONGEST_TEXT = 1500,
    LONGEST_SUGGESTION = 8000,
    SHORT_ID = 7,
};

// " (A1, D6)".
static Str items_in_brackets(Arena *arena, StrVec ids)
{
    StrVec distinct = {0};
    FOR_EACH(id, ids)
        strvec_add_once(arena, &distinct, *id);
    if (distinct.count == 0)
        return S("");
    return str_format(arena, " (%s)", str_join(arena, distinct, S(", ")).ptr);
}

static Text progress_text(Arena *arena, const Review *review, const Progress *progress)
{
    const TextArg *args = TEXT_ARGS({"head", str_slice(review->change->head_id, 0, SHORT_ID)},
                                    {"earlier", str_slice(progress->earlier_head, 0, SHORT_ID)},
                                    {"fixed", report_number(arena, progress->fixed.count)},
                                    {"fixed_items", items_in_brackets(arena, progress->fixed)},
                                    {"new", report_number(arena, progress->added.count)},
                                    {"new_items", items_in_brackets(arena, progress->added)},
                                    {"open", report_number(arena, progress->still_open.count)},
                                    {"reason", review->untrusted_because});
    Text text = report_phrase(arena, review, "comment.reviewed", args);
    const char *key = progress->is_known ? "comment.progress" : "comment.progress_unknown";
    if (progress->earlier_head.len > 0)
        text_add_sentence(arena, &text, report_phrase(arena, review, key, args));
    if (review->untrusted_because.len > 0)
        text_add_sentence(arena, &text, report_phrase(arena, review, "comment.untrusted", args));
    return text;
}

static void add_paragraph(Buf *out, Text text)
{
    markdown_add_text(out, text, (MarkdownPlace){.size = LONGEST_TEXT});
    markdown_end_line(out);
    buf_add_char(out, '\n');
}

Str report_summary_comment(Arena *arena, const Review *review, const Progress *progress,
                           size_t size_limit)
{
    Buf out = buf_new(arena);
    add_paragraph(&out, progress_text(arena, review, progress));
    ReportOptions options = {.size_limit = size_limit > out.len ? size_limit - out.len : 1};
    report_markdown(&out, review, &options);
    return buf_text(&out);
}

// One click commits a suggestion, so it is offered only if it can be shown exactly as it is.
static bool can_suggest(Arena *arena, const InlineComment *comment)
{
    return comment->has_suggestion && comment->suggestion.len <= LONGEST_SUGGESTION
           && str_eq(safe_lines(arena, comment->suggestion), comment->suggestion);
}

static void add_suggestion(Buf *out, const InlineComment *comment)
{
    Str lines = comment->suggestion;
    if (!comment->is_for_gitlab) {
        markdown_add_block(out, lines, S("suggestion"), 0);
        return;
    }
    // Markdown takes a fence's indentation off its lines, and GitLab runs no indented command.
    bool has_leading_slash = str_starts_with(lines, S("/")) || str_contains(lines, S("\n/"));
    Str info = str_format(out->arena, "suggestion:-%zu+0", comment->lines_above);
    markdown_add_block(out, lines, info, has_leading_slash ? 1 : 0);
}

Str report_inline_comment(Arena *arena, const Review *review, const InlineComment *comment)
{
    Buf out = buf_new(arena);
    for (size_t i = 0; i < comment->findings.count && i < MOST_FINDINGS; i++) {
        const Finding *finding = comment->findings.items[i];
        buf_add(&out, S("**"));
        markdown_add_prose(&out, report_label(arena, finding));
        buf_add(&out, S("**: "));
        add_paragraph(&out, finding->message);
    }
    const Finding *first = comment->findings.items[0];
    if (first->blocks) {
        buf_add(&out, S("**"));
        markdown_add_prose(&out, report_word(review, "blocks"));
        buf_add(&out, S(".** "));
    }
    add_paragraph(&out, first->action);
    if (can_suggest(arena, comment))
        add_suggestion(&out, comment);
    return str_trim(buf_text(&out));
}
