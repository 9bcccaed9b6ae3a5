// GitHub Actions' workflow commands, which become annotations. The runner shows only the first
// ten of a level, so the most urgent come first.
#include "report/content.h"
#include "report/formats.h"
#include "report/safe_text.h"

enum {
    LONGEST_MESSAGE = 4000, // the runner cuts at 4,096 characters
};

// In a property, `:` and `,` are delimiters too.
static void add_encoded(Buf *out, Str text, const char *delimiters)
{
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (c == '%' || c == '\n' || strchr(delimiters, c))
            buf_printf(out, "%%%02X", c);
        else
            buf_add_char(out, c);
    }
}

static void add_property(Buf *out, const char *name, Str value)
{
    buf_printf(out, "%s=", name);
    add_encoded(out, safe_lines(out->arena, value), ":,");
}

static void add_message(Buf *out, Str message)
{
    buf_add(out, S("::"));
    add_encoded(out, safe_clip(out->arena, safe_lines(out->arena, message), LONGEST_MESSAGE), "");
    buf_add_char(out, '\n');
}

static const char *level(const Finding *finding)
{
    if (finding->blocks)
        return "error";
    return finding->is_minor ? "notice" : "warning";
}

static void add_annotation(Buf *out, const Finding *finding)
{
    Arena *arena = out->arena;
    buf_printf(out, "::%s ", level(finding));
    if (finding->path.len > 0) {
        add_property(out, "file", finding->path);
        buf_add_char(out, ',');
    }
    if (finding->line > 0)
        buf_printf(out, "line=%u,", finding->line);
    if (finding->last_line > finding->line)
        buf_printf(out, "endLine=%u,", finding->last_line);
    else if (finding->column > 0)
        buf_printf(out, "col=%u,", finding->column);
    add_property(out, "title",
                 str_format(arena, "%s: %.*s", report_label(arena, finding).ptr,
                            STR_ARG(finding->item->title)));
    add_message(out, report_explanation(arena, finding));
}

static void add_notices(Buf *out, const Review *review, TextVec notes)
{
    FOR_EACH(note, notes) {
        buf_add(out, S("::notice "));
        add_property(out, "title", report_word(review, "headings.limitations"));
        add_message(out, text_plain(out->arena, *note));
    }
}

void report_github(Buf *out, const Review *review, const ReportOptions *options)
{
    (void)options;
    Arena *arena = out->arena;
    FindingVec findings = report_open_findings(arena, review);
    FOR_EACH(finding, findings)
        add_annotation(out, *finding);
    add_notices(out, review, report_skipped_files(arena, review));
    add_notices(out, review, report_waivers(arena, review));

    Text closing = text_fill(arena, S("{heading}: {verdict}."),
                             TEXT_ARGS({"heading", report_word(review, "headings.verdict")},
                                       {"verdict", str_from(verdict_name(review->verdict))}));
    text_add_sentence(arena, &closing, review->way_out);
    buf_printf(out, "%s\n", safe_line(arena, text_plain(arena, closing)).ptr);
}
