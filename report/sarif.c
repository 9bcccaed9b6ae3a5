// SARIF 2.1.0: one run, with a rule for each item and a result for each finding.
#include <ctype.h>

#include "report/content.h"
#include "report/formats.h"
#include "report/json_text.h"
#include "report/markdown_text.h"
#include "report/safe_text.h"

#define SCHEMA_ADDRESS                                                                             \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

static json_t *text_object(Arena *arena, Str text)
{
    return json_pack("{so}", "text", json_of_str(arena, text));
}

// In a SARIF message, braces mark arguments and `[text](target)` is a link even in plain text.
static json_t *message_string(Arena *arena, Str text, bool is_plain)
{
    bool could_link = is_plain && str_contains(text, S("]("));
    Buf escaped = buf_new(arena);
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (c == '{' || c == '}')
            buf_add_char(&escaped, c);
        if (could_link && (c == '[' || c == ']' || c == '\\'))
            buf_add_char(&escaped, '\\');
        buf_add_char(&escaped, c);
    }
    return json_of_str(arena, buf_text(&escaped));
}

static json_t *message_json(Arena *arena, const Finding *finding)
{
    Text text = {0};
    text_add_sentence(arena, &text, finding->message);
    text_add_sentence(arena, &text, finding->action);
    Buf markdown = buf_new(arena);
    markdown_add_text(&markdown, text, (MarkdownPlace){0});

    json_t *message = json_object();
    json_put(message, "text", message_string(arena, report_explanation(arena, finding), true));
    json_put(message, "markdown", message_string(arena, buf_text(&markdown), false));
    return message;
}

static json_t *artifact_json(Arena *arena, Str path)
{
    Buf uri = buf_new(arena);
    for (size_t i = 0; i < path.len; i++) {
        unsigned char c = (unsigned char)path.ptr[i];
        bool is_unreserved = isalnum(c) || (c != '\0' && strchr("-._~/", c));
        buf_printf(&uri, is_unreserved ? "%c" : "%%%02X", c);
    }
    return json_pack("{ss}", "uri", buf_text(&uri).ptr);
}

// Our columns count bytes; SARIF's count characters.
static json_int_t character_column(const Finding *finding)
{
    json_int_t column = 1;
    Str before = str_slice(finding->source_line, 0, finding->column - 1);
    for (; before.len > 0; column++)
        before = str_skip(before, character_at(before).len);
    return column;
}

static json_t *location_json(Arena *arena, const Review *review, const Finding *finding)
{
    json_t *region = json_object();
    json_put(region, "startLine", json_integer(report_anchor_line(finding)));
    if (finding->column > 0 && finding->source_line.len > 0)
        json_put(region, "startColumn", json_integer(character_column(finding)));
    if (finding->last_line > finding->line)
        json_put(region, "endLine", json_integer(finding->last_line));
    return json_pack("{s{soso}}", "physicalLocation", "artifactLocation",
                     artifact_json(arena, report_anchor_path(review, finding)), "region", region);
}

static json_t *fix_json(Arena *arena, const Finding *finding)
{
    json_t *replacements = json_array();
    FOR_EACH(edit, finding->fix) {
        json_t *deleted = json_pack("{sIsI}", "byteOffset", (json_int_t)edit->start, "byteLength",
                                    (json_int_t)(edit->end - edit->start));
        json_array_append_new(replacements,
                              json_pack("{soso}", "deletedRegion", deleted, "insertedContent",
                                        text_object(arena, edit->replacement)));
    }
    return json_pack("{s[{soso}]}", "artifactChanges", "artifactLocation",
                     artifact_json(arena, finding->path), "replacements", replacements);
}

static json_t *suppression_json(Arena *arena, const Waiver *waiver)
{
    return json_pack("{ssssso}", "kind", waiver->path.len > 0 ? "inSource" : "external", "status",
                     "accepted", "justification",
                     json_of_str(arena, safe_line(arena, waiver->reason)));
}

static const char *level(const Finding *finding)
{
    if (finding->blocks)
        return "error";
    return finding->is_minor || finding->waiver ? "note" : "warning";
}

static json_t *result_json(Arena *arena, const Review *review, const Finding *finding)
{
    json_t *result = json_object();
    json_put(result, "ruleId", json_of_str(arena, finding->item->id));
    json_put(result, "level", json_string(level(finding)));
    json_put(result, "message", message_json(arena, finding));
    json_put(result, "locations", json_pack("[o]", location_json(arena, review, finding)));
    json_put(result, "partialFingerprints",
             json_pack("{so}", "prcheck/v1", json_of_str(arena, finding->fingerprint)));
    json_put(result, "suppressions",
             finding->waiver ? json_pack("[o]", suppression_json(arena, finding->waiver))
                             : json_array());
    if (finding->fix.count > 0)
        json_put(result, "fixes", json_pack("[o]", fix_json(arena, finding)));
    json_put(result, "properties", json_pack("{ss}", "status", status_name(finding->status)));
    return result;
}

static json_t *description_json(Arena *arena, Str text)
{
    return json_pack("{so}", "text", message_string(arena, safe_line(arena, text), true));
}

static json_t *rule_json(Arena *arena, const ItemResult *result)
{
    const Item *item = result->item;
    Str why = str_trim(yaml_text(yaml_get(item->entry, S("why"))));
    json_t *rule = json_object();
    json_put(rule, "id", json_of_str(arena, item->id));
    json_put(rule, "shortDescription", description_json(arena, item->title));
    json_put(rule, "fullDescription", description_json(arena, why.len > 0 ? why : item->title));
    json_put(rule, "help", description_json(arena, why.len > 0 ? why : item->title));
    json_put(rule, "defaultConfiguration",
             json_pack("{sbss}", "enabled", item->mode != MODE_OFF, "level",
                       result->is_blocking ? "error" : "warning"));
    return rule;
}

static json_t *invocation_json(Arena *arena, const Review *review)
{
    json_t *notifications = json_array();
    TextVec skipped = report_skipped_files(arena, review);
    FOR_EACH(note, skipped) {
        json_t *message = description_json(arena, text_plain(arena, *note));
        json_array_append_new(notifications,
                              json_pack("{ssso}", "level", "warning", "message", message));
    }
    return json_pack("{sbso}", "executionSuccessful", review->untrusted_because.len == 0,
                     "toolExecutionNotifications", notifications);
}

void report_sarif(Buf *out, const Review *review, const ReportOptions *options)
{
    (void)options;
    Arena *arena = out->arena;
    json_t *rules = json_array();
    json_t *results = json_array();
    FOR_EACH(result, review->items) {
        json_array_append_new(rules, rule_json(arena, result));
        FOR_EACH(finding, result->findings)
            json_array_append_new(results, result_json(arena, review, *finding));
    }
    json_t *run = json_object();
    json_put(run, "tool",
             json_pack("{s{ssssso}}", "driver", "name", "prcheck", "version", PRCHECK_VERSION,
                       "rules", rules));
    json_put(run, "invocations", json_pack("[o]", invocation_json(arena, review)));
    json_put(run, "columnKind", json_string("unicodeCodePoints"));
    json_put(run, "results", results);
    json_put(run, "properties", json_pack("{ss}", "verdict", verdict_name(review->verdict)));
    json_write_document(
        out, json_pack("{sssss[o]}", "$schema", SCHEMA_ADDRESS, "version", "2.1.0", "runs", run));
}
