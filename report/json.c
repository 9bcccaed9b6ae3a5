// The whole review, for programs. Fields are only ever added within one schema number.
#include "report/content.h"
#include "report/formats.h"
#include "report/json_text.h"

enum {
    SCHEMA = 1,
};

static json_t *number_or_null(size_t number)
{
    return number > 0 ? json_integer((json_int_t)number) : json_null();
}

static json_t *effect_json(Effect effect)
{
    if (effect == EFFECT_NONE)
        return json_null();
    return json_string(effect == EFFECT_CRASH ? "crash" : "wrong-output");
}

static json_t *waiver_json(Arena *arena, const Waiver *waiver)
{
    json_t *object = json_object();
    json_put(object, "items", json_of_strs(arena, waiver->items));
    json_put(object, "reason", json_of_str(arena, waiver->reason));
    json_put(object, "path", json_of_str_or_null(arena, waiver->path));
    json_put(object, "line", number_or_null(waiver->line));
    json_put(object, "approver", json_of_str_or_null(arena, waiver->approver));
    json_put(object, "counts", json_boolean(waiver->counts));
    json_put(object, "note", json_of_str_or_null(arena, text_plain(arena, waiver->note)));
    return object;
}

static json_t *fix_json(Arena *arena, TextEditVec fix)
{
    json_t *edits = json_array();
    FOR_EACH(edit, fix) {
        json_t *object = json_object();
        json_put(object, "start", json_integer((json_int_t)edit->start));
        json_put(object, "end", json_integer((json_int_t)edit->end));
        json_put(object, "replacement", json_of_str(arena, edit->replacement));
        json_array_append_new(edits, object);
    }
    return edits;
}

static json_t *finding_json(Arena *arena, const Finding *finding)
{
    json_t *object = json_object();
    json_put(object, "status", json_string(status_name(finding->status)));
    json_put(object, "path", json_of_str_or_null(arena, finding->path));
    json_put(object, "line", number_or_null(finding->line));
    json_put(object, "last_line", number_or_null(finding->last_line));
    json_put(object, "column", number_or_null(finding->column));
    json_put(object, "message", json_of_text(arena, finding->message));
    json_put(object, "action", json_of_text(arena, finding->action));
    json_put(object, "action_number", number_or_null(finding->action_number));
    json_put(object, "operator", json_of_str_or_null(arena, finding->operator_name));
    json_put(object, "check", json_of_str(arena, str_from(finding->check)));
    json_put(object, "key", json_of_str(arena, finding->key));
    json_put(object, "fingerprint", json_of_str(arena, finding->fingerprint));
    json_put(object, "blocks", json_boolean(finding->blocks));
    json_put(object, "minor", json_boolean(finding->is_minor));
    json_put(object, "unverified", json_boolean(finding->is_unverified));
    json_put(object, "effect", effect_json(finding->effect));
    json_put(object, "fix", fix_json(arena, finding->fix));
    json_put(object, "waived", finding->waiver ? waiver_json(arena, finding->waiver) : json_null());
    return object;
}

static json_t *item_json(Arena *arena, const ItemResult *result)
{
    const Item *item = result->item;
    json_t *evidence = json_array();
    FOR_EACH(text, result->evidence)
        json_array_append_new(evidence, json_of_text(arena, *text));
    json_t *findings = json_array();
    FOR_EACH(finding, result->findings)
        json_array_append_new(findings, finding_json(arena, *finding));

    json_t *object = json_object();
    json_put(object, "id", json_of_str(arena, item->id));
    json_put(object, "title", json_of_str(arena, item->title));
    json_put(object, "section", json_of_str(arena, item->section->title));
    json_put(object, "status", json_string(status_name(result->status)));
    json_put(object, "blocking", json_boolean(result->is_blocking));
    json_put(object, "off_reason",
             item->mode == MODE_OFF ? json_of_str(arena, item->off_reason) : json_null());
    json_put(object, "evidence", evidence);
    json_put(object, "findings", findings);
    return object;
}

static json_t *change_json(Arena *arena, const Change *change)
{
    json_t *object = json_object();
    json_put(object, "base_name", json_of_str_or_null(arena, change->base_name));
    json_put(object, "base", json_of_str_or_null(arena, change->base_id));
    json_put(object, "head", json_of_str_or_null(arena, change->head_id));
    json_put(object, "files", json_integer((json_int_t)change->files.count));
    json_put(object, "commits", json_integer((json_int_t)change->commits.count));
    return object;
}

static json_t *actions_json(Arena *arena, const Review *review)
{
    json_t *actions = json_array();
    FOR_EACH(action, review->actions) {
        json_t *object = json_object();
        json_put(object, "items", json_of_strs(arena, action->items));
        json_put(object, "blocks", json_boolean(action->blocks));
        json_put(object, "path", json_of_str_or_null(arena, action->path));
        json_put(object, "line", number_or_null(action->line));
        json_put(object, "text", json_of_text(arena, action->text));
        json_array_append_new(actions, object);
    }
    return actions;
}

static json_t *risk_json(Arena *arena, const Review *review)
{
    json_t *limitations = json_array();
    FOR_EACH(text, review->limitations)
        json_array_append_new(limitations, json_of_text(arena, *text));

    json_t *object = json_object();
    json_put(object, "level", json_of_str(arena, review->risk));
    json_put(object, "reason", json_of_text(arena, review->risk_reason));
    json_put(object, "dtype_gaps", json_of_text(arena, review->dtype_gaps));
    json_put(object, "limitations", limitations);
    return object;
}

static json_t *skipped_json(Arena *arena, SkippedFileVec skipped)
{
    json_t *files = json_array();
    FOR_EACH(file, skipped) {
        json_t *object = json_object();
        json_put(object, "path", json_of_str(arena, file->path));
        json_put(object, "reason", json_of_str(arena, file->reason));
        json_array_append_new(files, object);
    }
    return files;
}

static json_t *operator_table_json(Arena *arena, const Review *review)
{
    if (review->operator_columns.count == 0)
        return json_null();
    json_t *rows = json_array();
    FOR_EACH(row, review->operator_rows) {
        json_t *object = json_object();
        json_put(object, "operator", json_of_str(arena, row->name));
        json_put(object, "cells", json_of_strs(arena, row->cells));
        json_array_append_new(rows, object);
    }
    json_t *table = json_object();
    json_put(table, "columns", json_of_strs(arena, review->operator_columns));
    json_put(table, "rows", rows);
    return table;
}

void report_json(Buf *out, const Review *review, const ReportOptions *options)
{
    (void)options;
    Arena *arena = out->arena;
    json_t *items = json_array();
    FOR_EACH(result, review->items)
        json_array_append_new(items, item_json(arena, result));
    json_t *waivers = json_array();
    FOR_EACH(waiver, review->waivers)
        json_array_append_new(waivers, waiver_json(arena, *waiver));

    json_t *document = json_object();
    json_put(document, "schema", json_integer(SCHEMA));
    json_put(document, "profile", json_of_str(arena, review->rules->profile));
    json_put(document, "verdict", json_string(verdict_name(review->verdict)));
    json_put(document, "category", json_of_str(arena, review->category));
    json_put(document, "operators", json_of_strs(arena, review->operators));
    json_put(document, "title", json_of_text(arena, review->title));
    json_put(document, "summary", json_of_text(arena, review->summary));
    json_put(document, "change", change_json(arena, review->change));
    json_put(document, "items", items);
    json_put(document, "actions", actions_json(arena, review));
    json_put(document, "risk", risk_json(arena, review));
    json_put(document, "waivers", waivers);
    json_put(document, "skipped", skipped_json(arena, review->skipped));
    json_put(document, "way_out", json_of_str_or_null(arena, text_plain(arena, review->way_out)));
    json_put(document, "untrusted", json_of_str_or_null(arena, review->untrusted_because));
    json_put(document, "operator_table", operator_table_json(arena, review));
    json_write_document(out, document);
}
