// JUnit XML: a test case for each item, which fails if the item has a FAIL that is not waived.
#include "report/content.h"
#include "report/formats.h"
#include "report/safe_text.h"

static Str xml(Arena *arena, Str text)
{
    Str safe = safe_lines(arena, text);
    Buf escaped = buf_new(arena);
    for (size_t i = 0; i < safe.len; i++) {
        if (strchr("<>&\"", safe.ptr[i]))
            buf_printf(&escaped, "&#%d;", safe.ptr[i]);
        else
            buf_add_char(&escaped, safe.ptr[i]);
    }
    return buf_text(&escaped);
}

static Str finding_line(Arena *arena, const Review *review, const Finding *finding)
{
    Buf line = buf_new(arena);
    Str place = safe_line(arena, report_place(arena, finding->path, finding->line));
    buf_printf(&line, "%s: %s%s%.*s", report_label(arena, finding).ptr, place.ptr,
               place.len > 0 ? ": " : "", STR_ARG(report_explanation(arena, finding)));
    if (finding->waiver) {
        const TextArg *args = TEXT_ARGS({"reason", finding->waiver->reason});
        Str note = text_plain(arena, report_phrase(arena, review, "waiver.short", args));
        buf_printf(&line, " (%s)", safe_line(arena, note).ptr);
    }
    return buf_text(&line);
}

static Str item_details(Arena *arena, const Review *review, const ItemResult *result)
{
    StrVec lines = {0};
    FOR_EACH(finding, result->findings)
        VEC_PUSH(arena, &lines, finding_line(arena, review, *finding));
    FOR_EACH(evidence, result->evidence)
        VEC_PUSH(arena, &lines, safe_line(arena, text_plain(arena, *evidence)));
    return xml(arena, str_join(arena, lines, S("\n")));
}

static const Finding *first_failure(const ItemResult *result)
{
    FOR_EACH(finding, result->findings)
        if ((*finding)->status == STATUS_FAIL && !(*finding)->waiver)
            return *finding;
    return NULL;
}

static void add_case(Buf *out, const Review *review, const ItemResult *result)
{
    Arena *arena = out->arena;
    const Item *item = result->item;
    const Finding *failure = first_failure(result);
    Str details = item_details(arena, review, result);
    buf_printf(out, "    <testcase classname=\"%s\" name=\"%s %s\"",
               xml(arena, item->section->title).ptr, xml(arena, item->id).ptr,
               xml(arena, item->title).ptr);
    if (failure && failure->path.len > 0)
        buf_printf(out, " file=\"%s\"", xml(arena, safe_line(arena, failure->path)).ptr);
    buf_add(out, S(">\n"));
    if (failure) {
        Str message = safe_line(arena, text_plain(arena, failure->message));
        buf_printf(out, "      <failure type=\"%s\" message=\"%s\">%s</failure>\n",
                   result->is_blocking ? "blocking" : "advisory", xml(arena, message).ptr,
                   details.ptr);
    } else if (result->status == STATUS_NOT_APPLICABLE) {
        Str reason = item->mode == MODE_OFF ? item->off_reason : S("N/A");
        buf_printf(out, "      <skipped message=\"%s\"/>\n", xml(arena, str_trim(reason)).ptr);
    } else if (details.len > 0) {
        buf_printf(out, "      <system-out>%s</system-out>\n", details.ptr);
    }
    buf_add(out, S("    </testcase>\n"));
}

void report_junit(Buf *out, const Review *review, const ReportOptions *options)
{
    (void)options;
    size_t failures = 0;
    size_t skipped = 0;
    FOR_EACH(result, review->items) {
        failures += first_failure(result) != NULL;
        skipped += result->status == STATUS_NOT_APPLICABLE;
    }
    buf_add(out, S("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"));
    buf_printf(out,
               "  <testsuite name=\"prcheck\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" "
               "skipped=\"%zu\">\n",
               review->items.count, failures, skipped);
    buf_printf(out, "    <properties><property name=\"verdict\" value=\"%s\"/></properties>\n",
               verdict_name(review->verdict));
    FOR_EACH(result, review->items)
        add_case(out, review, result);
    buf_add(out, S("  </testsuite>\n</testsuites>\n"));
}
