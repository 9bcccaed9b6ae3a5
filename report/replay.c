#include "report/replay.h"

#include <jansson.h>
#include <stdlib.h>

#include "engine/model/wording.h"
#include "report/report.h"

enum {
    SHORT_ID_LENGTH = 10,
};

typedef struct {
    size_t by_verdict[VERDICT_REQUEST_CHANGES + 1];
    size_t errors;
} Totals;

static Totals count_verdicts(const Replay *replay)
{
    Totals totals = {0};
    FOR_EACH(replayed, replay->commits) {
        if (replayed->error.len)
            totals.errors++;
        else
            totals.by_verdict[replayed->verdict]++;
    }
    return totals;
}

static size_t blocks_by(const Replay *replay, const Item *item)
{
    size_t count = 0;
    FOR_EACH(replayed, replay->commits)
        count += strvec_has(replayed->blocking_items, item->id);
    return count;
}

static const char *outcome_of(const ReplayedCommit *replayed)
{
    return replayed->error.len ? "ERROR" : verdict_name(replayed->verdict);
}

static void write_commit_line(Buf *out, const ReplayedCommit *replayed)
{
    Str items = str_join(out->arena, replayed->blocking_items, S(","));
    Str detail = replayed->error.len ? replayed->error : replayed->commit->subject;
    buf_printf(out, "%.*s  %-15s  %-8.*s  %.*s\n",
               STR_ARG(str_slice(replayed->commit->id, 0, SHORT_ID_LENGTH)), outcome_of(replayed),
               STR_ARG(items), STR_ARG(report_safe_for_log(out->arena, detail)));
}

static Str number(Arena *arena, size_t count)
{
    return str_format(arena, "%zu", count);
}

void replay_write_text(Buf *out, const Replay *replay)
{
    Arena *arena = out->arena;
    FOR_EACH(replayed, replay->commits)
        write_commit_line(out, replayed);
    Totals totals = count_verdicts(replay);
    Text summary = rules_wording(
        arena, replay->rules, "replay",
        TEXT_ARGS({"commits", rules_counted(arena, replay->rules, "commit", replay->commits.count)},
                  {"profile", replay->rules->profile},
                  {"blocked", number(arena, totals.by_verdict[VERDICT_REQUEST_CHANGES])},
                  {"commented", number(arena, totals.by_verdict[VERDICT_COMMENT])},
                  {"approved", number(arena, totals.by_verdict[VERDICT_APPROVE])},
                  {"errors", number(arena, totals.errors)}));
    buf_printf(out, "\n%.*s\n", STR_ARG(text_plain(arena, summary)));
    FOR_EACH(item, replay->rules->items) {
        size_t count = blocks_by(replay, item);
        if (count)
            buf_printf(out, "%6zu  %-4.*s %.*s\n", count, STR_ARG(item->id),
                       STR_ARG(report_safe_for_log(arena, item->title)));
    }
}

static json_t *safe_string(Arena *arena, Str text)
{
    text = report_safe_for_log(arena, text);
    return json_stringn(text.len ? text.ptr : "", text.len);
}

static json_t *commit_json(Arena *arena, const ReplayedCommit *replayed)
{
    json_t *items = json_array();
    FOR_EACH(id, replayed->blocking_items)
        json_array_append_new(items, safe_string(arena, *id));
    bool failed = replayed->error.len > 0;
    return json_pack("{s:o, s:o?, s:s?, s:o, s:o?}", "id", safe_string(arena, replayed->commit->id),
                     "subject", safe_string(arena, replayed->commit->subject), "verdict",
                     failed ? NULL : verdict_name(replayed->verdict), "blocked_by", items, "error",
                     failed ? safe_string(arena, replayed->error) : NULL);
}

void replay_write_json(Buf *out, const Replay *replay)
{
    json_t *commits = json_array();
    FOR_EACH(replayed, replay->commits)
        json_array_append_new(commits, commit_json(out->arena, replayed));
    json_t *by_item = json_object();
    FOR_EACH(item, replay->rules->items) {
        size_t count = blocks_by(replay, item);
        if (count)
            json_object_set_new(by_item, str_copy(out->arena, item->id).ptr,
                                json_integer((json_int_t)count));
    }
    Totals totals = count_verdicts(replay);
    json_t *root = json_pack("{s:i, s:o, s:I, s:I, s:o, s:o}", "schema", 1, "profile",
                             safe_string(out->arena, replay->rules->profile), "blocked",
                             (json_int_t)totals.by_verdict[VERDICT_REQUEST_CHANGES], "errors",
                             (json_int_t)totals.errors, "blocked_by", by_item, "commits", commits);
    char *text = json_dumps(root, JSON_INDENT(2));
    json_decref(root);
    if (!text)
        out_of_memory();
    buf_printf(out, "%s\n", text);
    free(text);
}
