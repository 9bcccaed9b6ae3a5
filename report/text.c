// For a terminal: findings as a compiler prints them, with the verdict last.
#include "report/content.h"
#include "report/formats.h"
#include "report/safe_text.h"

enum {
    LONGEST_SOURCE_LINE = 240,
    FIRST_WIDE_CHARACTER = 0x2E80, // CJK and most of what follows takes two cells
    COLUMN_GAP = 2,
};

#define BOLD "1"
#define DIM "2"
#define RED "1;31"
#define GREEN "1;32"
#define YELLOW "1;33"

typedef struct {
    Buf *out;
    const Review *review;
    bool colour;
} Screen;

static void add_styled(const Screen *screen, const char *style, Str text)
{
    Str safe = safe_line(screen->out->arena, text);
    if (screen->colour)
        buf_printf(screen->out, "\033[%sm%.*s\033[0m", style, STR_ARG(safe));
    else
        buf_add(screen->out, safe);
}

// Continues the current line; further lines of the text are indented.
static void add_lines(const Screen *screen, Text text)
{
    Arena *arena = screen->out->arena;
    Str rest = str_trim(safe_lines(arena, text_plain(arena, text)));
    const char *indent = "";
    for (Str line; str_next_line(&line, &rest); indent = "\n      ")
        buf_printf(screen->out, "%s%.*s", indent, STR_ARG(line));
    buf_add_char(screen->out, '\n');
}

static void add_labelled(const Screen *screen, const char *key, Text text)
{
    if (text.count == 0)
        return;
    add_styled(screen, BOLD, report_word(screen->review, key));
    buf_add(screen->out, S(": "));
    add_lines(screen, text);
}

// Blanks that take as much room as `shown`; its tabs stay tabs.
static Str blanks_like(Arena *arena, Str shown)
{
    Buf blanks = buf_new(arena);
    while (shown.len > 0) {
        Character character = character_at(shown);
        if (character.code == '\t')
            buf_add_char(&blanks, '\t');
        else
            buf_add(&blanks, character.code >= FIRST_WIDE_CHARACTER ? S("  ") : S(" "));
        shown = str_skip(shown, character.len);
    }
    return buf_text(&blanks);
}

static void add_source(const Screen *screen, const Finding *finding, const char *style)
{
    Arena *arena = screen->out->arena;
    if (finding->line == 0 || str_trim(finding->source_line).len == 0)
        return;
    // The gutter is made safe with the line, so that a line which starts with `::` is left alone.
    Str gutter = str_format(arena, "%5u | ", finding->line);
    Str line = str_concat(arena, gutter, str_without_suffix(finding->source_line, S("\r")));
    buf_add(screen->out, safe_clip(arena, safe_lines(arena, line), LONGEST_SOURCE_LINE));
    buf_add_char(screen->out, '\n');
    if (finding->column == 0 || gutter.len + finding->column > LONGEST_SOURCE_LINE)
        return;
    Str before = safe_lines(arena, str_slice(line, 0, gutter.len + finding->column - 1));
    Str blanks = blanks_like(arena, str_skip(before, gutter.len));
    buf_printf(screen->out, "%*s%.*s", (int)gutter.len, "| ", STR_ARG(blanks));
    add_styled(screen, style, S("^"));
    buf_add_char(screen->out, '\n');
}

static void add_advice(const Screen *screen, Text advice)
{
    if (advice.count == 0)
        return;
    add_styled(screen, DIM, S("      = "));
    add_lines(screen, advice);
}

static void add_finding(const Screen *screen, const Finding *finding)
{
    Arena *arena = screen->out->arena;
    const char *style = finding->status == STATUS_FAIL ? RED : YELLOW;
    Str place = report_place(arena, finding->path, finding->line);
    if (finding->line > 0)
        place = report_place(arena, place, finding->column > 0 ? finding->column : 1);
    buf_add_char(screen->out, '\n');
    if (place.len > 0) {
        add_styled(screen, BOLD, place);
        buf_add(screen->out, S(": "));
    }
    add_styled(screen, style, report_label(arena, finding));
    buf_add(screen->out, S(": "));
    add_lines(screen, finding->message);
    add_source(screen, finding, style);
    if (finding->blocks)
        add_advice(screen, text_fill(arena, S("{blocks}."),
                                     TEXT_ARGS({"blocks", report_word(screen->review, "blocks")})));
    add_advice(screen, finding->action);
    const Change *change = screen->review->change;
    if (finding->fix.count > 0 && change->base_id.len > 0)
        add_advice(screen, report_phrase(arena, screen->review, "fixable",
                                         TEXT_ARGS({"base", change->base_name})));
}

static StrVec table_row(Arena *arena, Str first, StrVec others)
{
    StrVec row = {0};
    VEC_PUSH(arena, &row, safe_line(arena, first));
    FOR_EACH(cell, others)
        VEC_PUSH(arena, &row, safe_line(arena, *cell));
    return row;
}

static void add_table_row(Buf *out, StrVec row, const size_t *widths, size_t columns)
{
    for (size_t i = 0; i < row.count && i < columns; i++) {
        buf_add(out, row.items[i]);
        size_t padding = widths[i] + COLUMN_GAP - blanks_like(out->arena, row.items[i]).len;
        if (i + 1 < row.count)
            buf_printf(out, "%*s", (int)padding, "");
    }
    buf_add_char(out, '\n');
}

static void add_operator_table(const Screen *screen)
{
    Arena *arena = screen->out->arena;
    const Review *review = screen->review;
    if (review->operator_rows.count == 0)
        return;
    VEC(StrVec) rows = {0};
    Str corner = report_word(review, "operator_column");
    VEC_PUSH(arena, &rows, table_row(arena, corner, review->operator_columns));
    FOR_EACH(row, review->operator_rows)
        VEC_PUSH(arena, &rows, table_row(arena, row->name, row->cells));

    size_t columns = review->operator_columns.count + 1;
    size_t *widths = NEW_ARRAY(arena, size_t, columns);
    FOR_EACH(row, rows) {
        for (size_t i = 0; i < row->count && i < columns; i++) {
            size_t width = blanks_like(arena, row->items[i]).len;
            widths[i] = width > widths[i] ? width : widths[i];
        }
    }
    buf_add_char(screen->out, '\n');
    FOR_EACH(row, rows)
        add_table_row(screen->out, *row, widths, columns);
}

static void add_statuses(const Screen *screen)
{
    Arena *arena = screen->out->arena;
    buf_add_char(screen->out, '\n');
    FOR_EACH(section, screen->review->rules->sections) {
        Str statuses = report_section_statuses(arena, screen->review, section);
        if (statuses.len == 0)
            continue;
        add_styled(screen, BOLD, section->title);
        buf_add(screen->out, S(": "));
        add_lines(screen, report_prose(arena, statuses));
    }
}

static void add_notes(const Screen *screen, TextVec notes)
{
    FOR_EACH(note, notes) {
        buf_add(screen->out, S("  - "));
        add_lines(screen, *note);
    }
}

static void add_risks(const Screen *screen)
{
    Arena *arena = screen->out->arena;
    const Review *review = screen->review;
    Text regression = report_prose(arena, str_concat(arena, review->risk, S(" —")));
    text_add_sentence(arena, &regression, review->risk_reason);
    buf_add_char(screen->out, '\n');
    add_labelled(screen, "headings.regression", regression);
    add_labelled(screen, "headings.dtype_gaps", review->dtype_gaps);
    add_labelled(screen, "headings.limitations", report_limitations(arena, review));
    add_notes(screen, report_skipped_files(arena, review));
    add_notes(screen, report_waivers(arena, review));
}

static void add_verdict(const Screen *screen, const FindingGroups *findings)
{
    static const char *const styles[] = {
        [VERDICT_APPROVE] = GREEN,
        [VERDICT_COMMENT] = YELLOW,
        [VERDICT_REQUEST_CHANGES] = RED,
    };
    Arena *arena = screen->out->arena;
    const Review *review = screen->review;
    const TextArg *args = TEXT_ARGS({"blocking", report_number(arena, findings->blocking.count)},
                                    {"other", report_number(arena, findings->other.count)},
                                    {"waived", report_number(arena, findings->waived.count)});
    buf_add_char(screen->out, '\n');
    if (review->way_out.count > 0)
        add_lines(screen, review->way_out);
    add_styled(screen, BOLD, report_word(review, "headings.verdict"));
    buf_add(screen->out, S(": "));
    add_styled(screen, styles[review->verdict], str_from(verdict_name(review->verdict)));
    buf_add_char(screen->out, ' ');
    add_lines(screen, report_phrase(arena, review, "counts", args));
}

void report_text(Buf *out, const Review *review, const ReportOptions *options)
{
    Screen screen = {.out = out, .review = review, .colour = options->colour};
    FindingGroups findings = report_findings(out->arena, review);
    add_labelled(&screen, "headings.title", review->title);
    add_lines(&screen, review->summary);
    FOR_EACH(finding, findings.blocking)
        add_finding(&screen, *finding);
    FOR_EACH(finding, findings.other)
        add_finding(&screen, *finding);
    add_operator_table(&screen);
    add_statuses(&screen);
    add_risks(&screen);
    add_verdict(&screen, &findings);
}
