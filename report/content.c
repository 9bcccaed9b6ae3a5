#include "report/content.h"

#include "engine/base/buf.h"
#include "engine/base/map.h"
#include "report/safe_text.h"

typedef enum {
    URGENCY_FAILS,
    URGENCY_HARMS,
    URGENCY_WARNS,
    URGENCY_COUNT,
} Urgency;

Str report_word(const Review *review, const char *key)
{
    return setting_text(setting(review->rules->settings, "report"), key);
}

Text report_phrase(Arena *arena, const Review *review, const char *key, const TextArg *args)
{
    return text_fill(arena, report_word(review, key), args);
}

Text report_prose(Arena *arena, Str prose)
{
    Text text = {0};
    VEC_PUSH(arena, &text, (TextPart){.kind = TEXT_PROSE, .text = prose});
    return text;
}

Str report_number(Arena *arena, size_t number)
{
    return str_format(arena, "%zu", number);
}

Str report_place(Arena *arena, Str path, uint32_t line)
{
    return path.len > 0 && line > 0 ? str_concat(arena, path, str_format(arena, ":%u", line))
                                    : path;
}

Str report_label(Arena *arena, const Finding *finding)
{
    return str_format(arena, "%.*s %s", STR_ARG(finding->item->id), status_name(finding->status));
}

static Urgency urgency_of(const Finding *finding)
{
    if (finding->status == STATUS_FAIL)
        return URGENCY_FAILS;
    return finding->effect == EFFECT_NONE ? URGENCY_WARNS : URGENCY_HARMS;
}

static FindingVec *group_of(FindingGroups *groups, const Finding *finding)
{
    if (finding->waiver)
        return &groups->waived;
    return finding->blocks ? &groups->blocking : &groups->other;
}

FindingGroups report_findings(Arena *arena, const Review *review)
{
    FindingGroups groups = {0};
    for (Urgency urgency = 0; urgency < URGENCY_COUNT; urgency++) {
        FOR_EACH(result, review->items) {
            FOR_EACH(finding, result->findings) {
                FindingVec *group = group_of(&groups, *finding);
                if (urgency_of(*finding) == urgency)
                    VEC_PUSH(arena, group, *finding);
            }
        }
    }
    return groups;
}

FindingVec report_open_findings(Arena *arena, const Review *review)
{
    FindingGroups groups = report_findings(arena, review);
    FOR_EACH(finding, groups.other)
        VEC_PUSH(arena, &groups.blocking, *finding);
    return groups.blocking;
}

Str report_anchor_path(const Review *review, const Finding *finding)
{
    if (finding->path.len > 0)
        return finding->path;
    FOR_EACH(file, review->change->files)
        if (file->kind != FILE_DELETED)
            return file->path;
    return review->change->files.count > 0 ? review->change->files.items[0].path : S(".");
}

uint32_t report_anchor_line(const Finding *finding)
{
    return finding->line > 0 ? finding->line : 1;
}

Str report_explanation(Arena *arena, const Finding *finding)
{
    Text text = {0};
    text_add_sentence(arena, &text, finding->message);
    text_add_sentence(arena, &text, finding->action);
    return str_trim(safe_lines(arena, text_plain(arena, text)));
}

// From each reason to the ids of the items that are off for it.
static Map items_off_by_reason(Arena *arena, const Review *review)
{
    Map reasons = {0};
    FOR_EACH(result, review->items) {
        if (result->item->mode != MODE_OFF || result->status != STATUS_NOT_APPLICABLE)
            continue;
        Str reason = str_without_suffix(str_trim(result->item->off_reason), S("."));
        if (!map_has(&reasons, reason))
            map_put(arena, &reasons, reason, NEW(arena, StrVec));
        StrVec *ids = map_get(&reasons, reason);
        VEC_PUSH(arena, ids, result->item->id);
    }
    return reasons;
}

// A reason comes from the rules, so its backticks mark code as those of a template do.
static Text items_off_sentence(Arena *arena, const Review *review, Str reason, StrVec ids)
{
    Str pattern = report_word(review, reason.len > 0 ? "items_off" : "items_off_without_reason");
    pattern = str_join(arena, str_split(arena, pattern, S("{reason}")), reason);
    return text_fill(arena, pattern, TEXT_ARGS({"items", str_join(arena, ids, S(", "))}));
}

Text report_limitations(Arena *arena, const Review *review)
{
    Text text = {0};
    Map reasons = items_off_by_reason(arena, review);
    FOR_EACH(entry, reasons.entries) {
        const StrVec *ids = entry->value;
        text_add_sentence(arena, &text, items_off_sentence(arena, review, entry->key, *ids));
    }
    FOR_EACH(limitation, review->limitations)
        text_add_sentence(arena, &text, *limitation);
    return text;
}

TextVec report_skipped_files(Arena *arena, const Review *review)
{
    TextVec notes = {0};
    FOR_EACH(file, review->skipped) {
        const TextArg *args = TEXT_ARGS({"path", file->path}, {"reason", file->reason});
        VEC_PUSH(arena, &notes, report_phrase(arena, review, "skipped", args));
    }
    return notes;
}

static const char *waiver_wording(const Waiver *waiver)
{
    if (waiver->path.len > 0)
        return waiver->counts ? "waiver.counts" : "waiver.ignored";
    return waiver->counts ? "waiver.counts_on_request" : "waiver.ignored_on_request";
}

static Text waiver_note(Arena *arena, const Review *review, const Waiver *waiver)
{
    const TextArg *args = TEXT_ARGS({"items", str_join(arena, waiver->items, S(", "))},
                                    {"place", report_place(arena, waiver->path, waiver->line)},
                                    {"reason", waiver->reason}, {"approver", waiver->approver});
    Text text = report_phrase(arena, review, waiver_wording(waiver), args);
    if (waiver->counts && waiver->approver.len > 0)
        text_add_sentence(arena, &text, report_phrase(arena, review, "waiver.approver", args));
    text_add_sentence(arena, &text, waiver->note);
    if (!waiver->counts && waiver->reason.len > 0)
        text_add_sentence(arena, &text, report_phrase(arena, review, "waiver.its_reason", args));
    return text;
}

TextVec report_waivers(Arena *arena, const Review *review)
{
    TextVec notes = {0};
    FOR_EACH(waiver, review->waivers)
        VEC_PUSH(arena, &notes, waiver_note(arena, review, *waiver));
    return notes;
}

Str report_section_statuses(Arena *arena, const Review *review, const Section *section)
{
    Buf out = buf_new(arena);
    FOR_EACH(result, review->items) {
        if (!str_eq(result->item->section->id, section->id))
            continue;
        const char *mark = result->status == STATUS_PASS ? "✓" : status_name(result->status);
        buf_printf(&out, "%s%.*s %s", out.len > 0 ? ", " : "", STR_ARG(result->item->id), mark);
    }
    return buf_text(&out);
}
