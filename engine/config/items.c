#include "engine/config/items.h"

#include <ctype.h>

#include "engine/config/yaml_build.h"

const char *status_name(Status status)
{
    static const char *const names[] = {
        [STATUS_NOT_APPLICABLE] = "N/A",
        [STATUS_PASS] = "PASS",
        [STATUS_WARN] = "WARN",
        [STATUS_FAIL] = "FAIL",
    };
    return names[status];
}

const char *mode_name(Mode mode)
{
    static const char *const names[] = {
        [MODE_UNLISTED] = "unlisted",
        [MODE_OFF] = "off",
        [MODE_ADVISORY] = "advisory",
        [MODE_BLOCKING] = "blocking",
    };
    return names[mode];
}

static Mode read_mode(const Yaml *entry)
{
    Str name = setting_text(entry, "mode");
    Mode mode = MODE_BLOCKING;
    while (mode > MODE_UNLISTED && !str_is(name, mode_name(mode)))
        mode--;
    return mode;
}

static Effect read_effect(const Yaml *entry)
{
    Str name = setting_text(entry, "effect");
    if (str_is(name, "crash"))
        return EFFECT_CRASH;
    return str_is(name, "wrong-output") ? EFFECT_WRONG_OUTPUT : EFFECT_NONE;
}

static Message read_message(const Yaml *entry)
{
    Str text = setting_text(entry, "text");
    return (Message){
        .key = entry->key,
        .status = str_is(setting_text(entry, "status"), "FAIL") ? STATUS_FAIL : STATUS_WARN,
        .text = text,
        .action = setting_text(entry, "action"),
        .is_minor = setting_flag(entry, "minor"),
        .is_unverified = str_starts_with(text, S("could not verify")),
        .effect = read_effect(entry),
    };
}

static const Section *find_section(const Rules *rules, Str id)
{
    FOR_EACH(section, rules->sections) {
        if (str_eq_ignoring_case(section->id, id))
            return section;
    }
    return NULL;
}

static bool check_overrides(const Yaml *entry, Error *error)
{
    FOR_EACH_MEMBER(override, setting(entry, "overrides")) {
        if (setting_texts(override, "paths").count == 0 || !setting_text(override, "mode").len)
            return yaml_fail(error, override, "an override needs `paths` and `mode`");
    }
    return true;
}

static bool add_item(Rules *rules, Arena *arena, const Yaml *entry, Error *error)
{
    Item item = {
        .id = entry->key,
        .title = setting_text(entry, "title"),
        .section = find_section(rules, setting_text(entry, "section")),
        .mode = read_mode(entry),
        .off_reason = setting_text(entry, "off_reason"),
        .checks = setting_texts(entry, "checks"),
        .settings = setting(entry, "settings"),
        .entry = entry,
    };
    if (!item.section) {
        return yaml_fail(error, setting(entry, "section"),
                         "unknown section `%s`; give it a title under `sections:`",
                         setting_text(entry, "section").ptr);
    }
    FOR_EACH_MEMBER(message, setting(entry, "messages"))
        VEC_PUSH(arena, &item.messages, read_message(message));
    FOR_EACH_MEMBER(message, setting(rules->settings, "messages"))
        VEC_PUSH(arena, &item.shared_messages, read_message(message));
    VEC_PUSH(arena, &rules->items, item);
    return check_overrides(entry, error);
}

static size_t digit_run(Str text)
{
    size_t count = 0;
    while (count < text.len && isdigit((unsigned char)text.ptr[count]))
        count++;
    return count;
}

// D5 < D5a < D6 < D10.
static int compare_naturally(Str a, Str b)
{
    while (a.len && b.len) {
        size_t digits_a = digit_run(a);
        size_t digits_b = digit_run(b);
        if (digits_a && digits_b && digits_a != digits_b)
            return digits_a < digits_b ? -1 : 1;
        size_t step = digits_a && digits_b ? digits_a : 1;
        int order = str_compare(str_slice(a, 0, step), str_slice(b, 0, step));
        if (order)
            return order;
        a = str_skip(a, step);
        b = str_skip(b, step);
    }
    return str_compare(a, b);
}

static int compare_items(const void *left, const void *right)
{
    const Item *a = left;
    const Item *b = right;
    if (a->section != b->section)
        return a->section < b->section ? -1 : 1;
    return compare_naturally(a->id, b->id);
}

bool items_build(Rules *rules, Arena *arena, Error *error)
{
    FOR_EACH_MEMBER(section, setting(rules->settings, "sections"))
        VEC_PUSH(arena, &rules->sections, ((Section){section->key, yaml_text(section)}));
    FOR_EACH_MEMBER(entry, setting(rules->settings, "items")) {
        if (!add_item(rules, arena, entry, error))
            return false;
    }
    VEC_SORT(&rules->items, compare_items);
    return true;
}

const Item *rules_item(const Rules *rules, Str id)
{
    FOR_EACH(item, rules->items) {
        if (str_eq_ignoring_case(item->id, id))
            return item;
    }
    return NULL;
}

const Message *item_message(const Item *item, Str key)
{
    FOR_EACH(message, item->messages) {
        if (str_eq(message->key, key))
            return message;
    }
    FOR_EACH(message, item->shared_messages) {
        if (str_eq(message->key, key))
            return message;
    }
    return NULL;
}

Mode item_mode_at(const Item *item, Str path)
{
    Mode mode = item->mode;
    if (!path.len)
        return mode;
    FOR_EACH_MEMBER(override, setting(item->entry, "overrides")) {
        if (setting_selects(override, "paths", path))
            mode = read_mode(override);
    }
    return mode;
}

Mode item_strictest_mode(const Item *item)
{
    Mode mode = item->mode;
    FOR_EACH_MEMBER(override, setting(item->entry, "overrides")) {
        if (read_mode(override) > mode)
            mode = read_mode(override);
    }
    return mode;
}
