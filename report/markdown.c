// The checklist's own layout, for people.
#include "engine/base/path.h"
#include "report/content.h"
#include "report/formats.h"
#include "report/markdown_text.h"

enum {
    BULLET_INDENT = 2,
    // In a report that must shrink, no one text takes more than this fraction of the limit.
    TEXTS_IN_LIMIT = 40,
    SHORTEST_ENTRY = 8,
};

typedef struct {
    Buf *out;
    const Review *review;
    FindingGroups findings;
    size_t blockers_shown;
    size_t others_shown; // of each other list
    size_t text_size;
} Page;

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static void add_text(const Page *page, Text text, size_t indent)
{
    markdown_add_text(page->out, text, (MarkdownPlace){.indent = indent, .size = page->text_size});
}

static void add_word(const Page *page, const char *before, const char *key, const char *after)
{
    buf_add(page->out, str_from(before));
    markdown_add_prose(page->out, report_word(page->review, key));
    buf_add(page->out, str_from(after));
}

static void add_heading(const Page *page, const char *key)
{
    add_word(page, "\n### ", key, "\n");
}

// What ends a list: that it is empty, or how much of it was left out.
static void add_list_end(const Page *page, size_t count, size_t shown, const char *before)
{
    Arena *arena = page->out->arena;
    if (count == 0)
        add_word(page, "", "none", "\n");
    if (count <= shown)
        return;
    buf_add(page->out, str_from(before));
    const TextArg *args = TEXT_ARGS({"count", report_number(arena, count - shown)});
    add_text(page, report_phrase(arena, page->review, "not_listed", args), 0);
    markdown_end_line(page->out);
}

static void add_opening(const Page *page)
{
    add_word(page, "## ", "headings.title", ": ");
    markdown_add_text(page->out, page->review->title,
                      (MarkdownPlace){.is_inline = true, .size = page->text_size});
    markdown_end_line(page->out);
    add_heading(page, "headings.summary");
    add_text(page, page->review->summary, 0);
    markdown_end_line(page->out);
    add_word(page, "\n### ", "headings.verdict", ": ");
    buf_printf(page->out, "%s\n", verdict_name(page->review->verdict));
}

// "(same cause as A1; action 1)".
static Text cross_references(const Page *page, const Finding *finding)
{
    Arena *arena = page->out->arena;
    StrVec notes = {0};
    if (finding->same_cause && finding->same_cause->item != finding->item) {
        const TextArg *args = TEXT_ARGS({"item", finding->same_cause->item->id});
        Text note = report_phrase(arena, page->review, "same_cause", args);
        VEC_PUSH(arena, &notes, text_plain(arena, note));
    }
    if (finding->action_number > 0 && finding->action_number <= page->others_shown) {
        const TextArg *args = TEXT_ARGS({"number", report_number(arena, finding->action_number)});
        Text note = report_phrase(arena, page->review, "action", args);
        VEC_PUSH(arena, &notes, text_plain(arena, note));
    }
    if (notes.count == 0)
        return (Text){0};
    return report_prose(arena, str_format(arena, "(%s)", str_join(arena, notes, S("; ")).ptr));
}

static void add_finding(const Page *page, const Finding *finding)
{
    Arena *arena = page->out->arena;
    buf_add(page->out, finding->blocks ? S("- [ ] **") : S("- **"));
    markdown_add_prose(page->out, report_label(arena, finding));
    buf_add(page->out, S("**: "));
    Text text = {0};
    if (finding->path.len > 0) {
        Str place = report_place(arena, finding->path, finding->line);
        VEC_PUSH(arena, &text, (TextPart){.kind = TEXT_CODE, .text = place});
    }
    text_add_sentence(arena, &text, finding->message);
    text_add_sentence(arena, &text, cross_references(page, finding));
    add_text(page, text, BULLET_INDENT);
    markdown_end_line(page->out);
}

static void add_findings(const Page *page, const char *heading, FindingVec findings, size_t shown)
{
    add_heading(page, heading);
    for (size_t i = 0; i < smaller(findings.count, shown); i++)
        add_finding(page, findings.items[i]);
    add_list_end(page, findings.count, shown, "- ");
}

static void add_way_out(const Page *page)
{
    if (page->review->way_out.count == 0)
        return;
    buf_add_char(page->out, '\n');
    add_text(page, page->review->way_out, 0);
    markdown_end_line(page->out);
}

static void add_statuses(const Page *page)
{
    add_heading(page, "headings.passed");
    FOR_EACH(section, page->review->rules->sections) {
        Str statuses = report_section_statuses(page->out->arena, page->review, section);
        if (statuses.len == 0)
            continue;
        buf_add(page->out, S("- "));
        markdown_add_prose(page->out, section->title);
        buf_add(page->out, S(": "));
        markdown_add_prose(page->out, statuses);
        markdown_end_line(page->out);
    }
}

static void add_cell(const Page *page, TextKind kind, Str content)
{
    TextPart part = {.kind = kind, .text = content};
    MarkdownPlace cell = {.size = page->text_size, .is_inline = true, .is_in_cell = true};
    buf_add(page->out, S("| "));
    markdown_add_text(page->out, (Text){.items = &part, .count = 1}, cell);
    buf_add_char(page->out, ' ');
}

static void add_row(const Page *page, TextKind first_kind, Str first, StrVec others)
{
    add_cell(page, first_kind, first);
    FOR_EACH(cell, others)
        add_cell(page, TEXT_PROSE, *cell);
    buf_add(page->out, S("|\n"));
}

static void add_operator_table(const Page *page)
{
    const Review *review = page->review;
    if (review->operator_rows.count == 0)
        return;
    add_word(page, "\n", "operator_table", "\n\n");
    add_row(page, TEXT_PROSE, report_word(review, "operator_column"), review->operator_columns);
    for (size_t i = 0; i <= review->operator_columns.count; i++)
        buf_add(page->out, S("|---"));
    buf_add(page->out, S("|\n"));
    for (size_t i = 0; i < smaller(review->operator_rows.count, page->others_shown); i++) {
        const OperatorRow *row = &review->operator_rows.items[i];
        add_row(page, TEXT_CODE, row->name, row->cells);
    }
    add_list_end(page, review->operator_rows.count, page->others_shown, "\n");
}

// The items and, unless the action names the file itself, the place come before its text.
static Text action_text(Arena *arena, const Action *action)
{
    Str items = str_join(arena, action->items, S(", "));
    Text text =
        report_prose(arena, str_format(arena, action->blocks ? "(%s)." : "(%s)", items.ptr));
    Str file = path_name(action->path);
    if (file.len > 0 && !str_contains(text_plain(arena, action->text), file)) {
        const TextArg *args = TEXT_ARGS({"place", report_place(arena, action->path, action->line)});
        text_add_sentence(arena, &text, text_fill(arena, S("`{place}`:"), args));
    }
    text_add_sentence(arena, &text, action->text);
    return text;
}

static void add_actions(const Page *page)
{
    const Review *review = page->review;
    add_heading(page, "headings.actions");
    for (size_t i = 0; i < smaller(review->actions.count, page->others_shown); i++) {
        const Action *action = &review->actions.items[i];
        Str marker = str_format(page->out->arena, "%zu. ", i + 1);
        buf_add(page->out, marker);
        if (action->blocks)
            add_word(page, "**", "blocks", "** ");
        add_text(page, action_text(page->out->arena, action), marker.len);
        markdown_end_line(page->out);
    }
    add_list_end(page, review->actions.count, page->others_shown, "\n");
}

static void add_risk(const Page *page, const char *heading, Text text)
{
    add_word(page, "- **", heading, "**: ");
    if (text.count == 0)
        add_word(page, "", "none", "");
    add_text(page, text, BULLET_INDENT);
    markdown_end_line(page->out);
}

static void add_notes(const Page *page, TextVec notes)
{
    for (size_t i = 0; i < smaller(notes.count, page->others_shown); i++) {
        buf_add(page->out, S("  - "));
        add_text(page, notes.items[i], (size_t)2 * BULLET_INDENT);
        markdown_end_line(page->out);
    }
    if (notes.count > 0)
        add_list_end(page, notes.count, page->others_shown, "  - ");
}

static void add_risks(const Page *page)
{
    Arena *arena = page->out->arena;
    const Review *review = page->review;
    Text regression = report_prose(arena, str_concat(arena, review->risk, S(" —")));
    text_add_sentence(arena, &regression, review->risk_reason);
    add_heading(page, "headings.risks");
    add_risk(page, "headings.regression", regression);
    add_risk(page, "headings.dtype_gaps", review->dtype_gaps);
    add_risk(page, "headings.limitations", report_limitations(arena, review));
    add_notes(page, report_skipped_files(arena, review));
    add_notes(page, report_waivers(arena, review));
}

static void add_page(const Page *page)
{
    add_opening(page);
    add_findings(page, "headings.blocking", page->findings.blocking, page->blockers_shown);
    add_way_out(page);
    add_findings(page, "headings.warnings", page->findings.other, page->others_shown);
    add_statuses(page);
    add_operator_table(page);
    add_actions(page);
    add_risks(page);
}

static bool page_fits(Page page, size_t limit)
{
    Arena *scratch = arena_new();
    Buf trial = buf_new(scratch);
    page.out = &trial;
    add_page(&page);
    arena_free(scratch);
    return trial.len <= limit;
}

// Blockers are served first; every other list may have as many entries as are left.
static void allow_entries(Page *page, size_t entries)
{
    page->blockers_shown = entries;
    page->others_shown = entries - smaller(entries, page->findings.blocking.count);
}

static void shrink_page(Page *page, size_t limit)
{
    page->text_size = limit / TEXTS_IN_LIMIT + 1;
    size_t fitting = 0;
    size_t too_many = limit / SHORTEST_ENTRY + 1;
    while (fitting + 1 < too_many) {
        size_t entries = fitting + (too_many - fitting) / 2;
        allow_entries(page, entries);
        if (page_fits(*page, limit))
            fitting = entries;
        else
            too_many = entries;
    }
    allow_entries(page, fitting);
}

void report_markdown(Buf *out, const Review *review, const ReportOptions *options)
{
    Page page = {
        .out = out,
        .review = review,
        .findings = report_findings(out->arena, review),
        .blockers_shown = SIZE_MAX,
        .others_shown = SIZE_MAX,
    };
    if (options->size_limit > 0 && !page_fits(page, options->size_limit))
        shrink_page(&page, options->size_limit);
    add_page(&page);
}
