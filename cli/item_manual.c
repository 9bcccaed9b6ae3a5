#include "cli/item_manual.h"

#include <assert.h>

#include "engine/config/builtin.h"
#include "engine/config/yaml_build.h"
#include "engine/config/yaml_write.h"
#include "report/report.h"

enum {
    WIDTH = 100,
    INDENT = 4,
};

typedef VEC(const Rules *) RulesVec;

// A team's own words may come from the change under review, so they are made safe for a terminal.
static void add_line(Buf *out, int indent, Str line)
{
    buf_printf(out, "%*s%.*s\n", line.len ? indent : 0, "",
               STR_ARG(report_safe_for_log(out->arena, line)));
}

static void add_lines(Buf *out, int indent, Str text)
{
    for (Str line; str_next_line(&line, &text);)
        add_line(out, indent, line);
}

static void add_wrapped(Buf *out, int indent, Str text)
{
    for (Str line; str_next_line(&line, &text);) {
        size_t room = (size_t)(WIDTH - indent);
        size_t space;
        while (line.len > room
               && (space = str_find_last(str_slice(line, 0, room), S(" "))) != STR_NOT_FOUND) {
            add_line(out, indent, str_slice(line, 0, space));
            line = str_skip(line, space + 1);
        }
        add_line(out, indent, line);
    }
}

static void add_block(Buf *out, const char *heading, Str text)
{
    if (!text.len)
        return;
    buf_printf(out, "\n%s:\n", heading);
    add_lines(out, INDENT, text);
}

void item_manual_list(Buf *out, const Rules *rules)
{
    buf_printf(out, "Profile %s\n", rules->profile.ptr);
    const Section *section = NULL;
    FOR_EACH(item, rules->items) {
        if (item->section != section) {
            section = item->section;
            buf_add_char(out, '\n');
            add_line(out, 0, str_format(out->arena, "%s. %s", section->id.ptr, section->title.ptr));
        }
        add_line(out, INDENT,
                 str_format(out->arena, "%-4s %-9s %s", item->id.ptr, mode_name(item->mode),
                            item->title.ptr));
    }
}

// The keys of the item that a team would set: where it applies, and what it looks for.
static Str settings_text(Arena *arena, const Rules *rules, const Item *item)
{
    const Str described[] = {S("title"),    S("section"),  S("mode"),    S("off_reason"),
                             S("checks"),   S("why"),      S("bad"),     S("good"),
                             S("messages"), S("evidence"), S("message"), S("action"),
                             S("severity")};
    StrVec skipped = {(Str *)described, COUNT_OF(described)};
    Yaml *shown = yaml_new(arena, YAML_MAP, item->entry);
    FOR_EACH_MEMBER(member, item->entry) {
        if (!strvec_has(skipped, member->key) && (member->members.count || member->text.len))
            yaml_put(arena, shown, member);
    }
    return yaml_write(arena, shown, yaml_get(setting(rules->defaults, "items"), item->id));
}

static Str message_line(Arena *arena, const Message *message)
{
    Str text = str_join(arena, str_split(arena, str_trim(message->text), S("\n")), S(" "));
    return str_format(arena, "%s%s: %s", status_name(message->status),
                      message->is_minor ? " (minor)" : "", text.ptr);
}

void item_manual_entry(Buf *out, const Rules *rules, const Item *item)
{
    Arena *arena = out->arena;
    add_line(out, 0, str_format(arena, "%s: %s", item->id.ptr, item->title.ptr));
    Str reason = item->mode == MODE_OFF ? str_concat(arena, S(": "), item->off_reason) : S("");
    add_wrapped(out, 0,
                str_format(arena, "%s; %s in profile %s%s", item->section->title.ptr,
                           mode_name(item->mode), rules->profile.ptr, reason.ptr));
    if (setting_text(item->entry, "why").len) {
        buf_add_char(out, '\n');
        add_wrapped(out, 0, setting_text(item->entry, "why"));
    }
    add_block(out, "Bad", setting_text(item->entry, "bad"));
    add_block(out, "Good", setting_text(item->entry, "good"));
    buf_add(out, S("\nFindings:\n"));
    FOR_EACH(message, item->messages) {
        add_line(out, INDENT, message->key);
        add_wrapped(out, 2 * INDENT, message_line(arena, message));
    }
    add_block(out, str_format(arena, "Settings, under items.%s", item->id.ptr).ptr,
              settings_text(arena, rules, item));
}

static void add_mode_table(Buf *out, RulesVec profiles)
{
    assert(profiles.items);
    buf_add(out, S("| Item | Title |"));
    FOR_EACH(rules, profiles)
        buf_printf(out, " %s |", (*rules)->profile.ptr);
    buf_add(out, S("\n|---|---|"));
    FOR_EACH(rules, profiles)
        buf_add(out, S("---|"));
    FOR_EACH(item, profiles.items[0]->items) {
        buf_printf(out, "\n| [%s](#%s) | %s |", item->id.ptr, str_lower(out->arena, item->id).ptr,
                   item->title.ptr);
        FOR_EACH(rules, profiles)
            buf_printf(out, " %s |", mode_name(rules_item(*rules, item->id)->mode));
    }
    buf_add_char(out, '\n');
}

static void add_fenced(Buf *out, const char *heading, Str text)
{
    if (text.len)
        buf_printf(out, "\n%s:\n\n```\n%.*s\n```\n", heading,
                   STR_ARG(str_without_suffix(text, S("\n"))));
}

static void add_off_reasons(Buf *out, RulesVec profiles, Str id)
{
    Map by_reason = {0};
    FOR_EACH(rules, profiles) {
        const Item *item = rules_item(*rules, id);
        if (item->mode != MODE_OFF)
            continue;
        if (!map_has(&by_reason, item->off_reason))
            map_put(out->arena, &by_reason, item->off_reason, NEW(out->arena, StrVec));
        StrVec *names = map_get(&by_reason, item->off_reason);
        VEC_PUSH(out->arena, names, (*rules)->profile);
    }
    FOR_EACH(entry, by_reason.entries) {
        Str names = str_join(out->arena, *(StrVec *)entry->value, S("`, `"));
        buf_printf(out, "\nOff in `%s`: %s.\n", names.ptr, entry->key.ptr);
    }
}

static void add_page_entry(Buf *out, RulesVec profiles, const Item *item)
{
    buf_printf(out, "\n### %s\n\n**%s.** %.*s\n", item->id.ptr, item->title.ptr,
               STR_ARG(str_trim(setting_text(item->entry, "why"))));
    add_fenced(out, "Bad", setting_text(item->entry, "bad"));
    add_fenced(out, "Good", setting_text(item->entry, "good"));
    buf_add_char(out, '\n');
    FOR_EACH(message, item->messages)
        buf_printf(out, "- `%s`, %s\n", message->key.ptr, message_line(out->arena, message).ptr);
    add_off_reasons(out, profiles, item->id);
}

bool item_manual_page(Buf *out, Error *error)
{
    RulesVec profiles = {0};
    StrVec names = builtin_profile_names(out->arena);
    FOR_EACH(name, names) {
        const Rules *rules = rules_load(out->arena, &(RulesRequest){.profile = *name}, error);
        if (!rules)
            return false;
        VEC_PUSH(out->arena, &profiles, rules);
    }
    if (profiles.count == 0)
        return error_set(error, "this build has no profiles");
    buf_add(out,
            S("# The items\n\n"
              "`prcheck explain --manual` writes this page from `rules/`. `prcheck explain ID` "
              "also shows an item's\nsettings as they stand in your repository, and "
              "[configuration.md](configuration.md) says how to change them.\n\n"));
    add_mode_table(out, profiles);
    const Section *section = NULL;
    FOR_EACH(item, profiles.items[0]->items) {
        if (item->section != section)
            buf_printf(out, "\n## %s. %s\n", item->section->id.ptr, item->section->title.ptr);
        section = item->section;
        add_page_entry(out, profiles, item);
    }
    return true;
}
