#include "engine/config/layer.h"

#include "engine/config/own_item.h"
#include "engine/config/setting.h"

bool layer_is_readable(const Yaml *file, Error *error)
{
    if (file->kind != YAML_MAP && file->kind != YAML_EMPTY)
        return yaml_fail(error, file, "expected `key: value` lines, with a space after the colon");
    const Yaml *given = yaml_get(file, S("version"));
    if (!given)
        return true;
    double version;
    if (!str_to_double(&version, yaml_text(given)) || version < 1)
        return yaml_fail(error, given, "`version` takes a number; write `version: %d`",
                         RULES_VERSION);
    if (version > RULES_VERSION) {
        return yaml_fail(error, given,
                         "the file has version %s, and this prcheck reads up to version %d; "
                         "upgrade prcheck",
                         given->text.ptr, RULES_VERSION);
    }
    return true;
}

const Yaml *layer_find_id(const Yaml *map, Str id)
{
    FOR_EACH_MEMBER(member, map) {
        if (str_eq_ignoring_case(member->key, id))
            return member;
    }
    return NULL;
}

static bool check_ids_differ(const Overlay *overlay, const Yaml *map)
{
    Map seen = {0};
    FOR_EACH_MEMBER(member, map) {
        Str id = str_lower(overlay->arena, member->key);
        const Yaml *first = map_get(&seen, id);
        if (first) {
            return yaml_fail(overlay->error, member, "duplicate key `%s`, first given on line %u",
                             member->key.ptr, first->line);
        }
        map_put(overlay->arena, &seen, id, member);
    }
    return true;
}

// `D7: blocking` is short for `D7: {mode: blocking}`.
static const Yaml *spell_out_mode(Arena *arena, const Yaml *given)
{
    if (given->kind != YAML_TEXT)
        return given;
    Yaml *item = yaml_new(arena, YAML_MAP, given);
    yaml_put(arena, item, yaml_with_key(arena, given, S("mode")));
    return item;
}

// A check reads the settings and messages of its own item, so no other item can borrow it.
static bool keeps_to_its_checks(const Overlay *overlay, const Yaml *item, const Yaml *old)
{
    FOR_EACH_MEMBER(check, setting(item, "checks")) {
        if (overlay->is_from_team && !strvec_has(setting_texts(old, "checks"), check->text))
            return yaml_fail(overlay->error, check, "`%s` is not one of the checks of %s",
                             check->text.ptr, item->key.ptr);
    }
    return true;
}

static const Yaml *apply_item(const Overlay *overlay, const Yaml *items, const Yaml *given)
{
    const Yaml *old = layer_find_id(items, given->key);
    if (!old && own_item_is_meant(given))
        old = own_item_blank(overlay, given);
    else if (!old)
        overlay_fail_unknown(overlay, given, "item", yaml_keys(overlay->arena, items));
    if (!old)
        return NULL;
    given = spell_out_mode(overlay->arena, given);
    Yaml *item = yaml_copy(overlay->arena, old);
    // Once an item was on, the reason for which a lower layer had it off no longer holds.
    if (!str_is(yaml_text(yaml_get(old, S("mode"))), "off") && yaml_get(given, S("mode"))) {
        const Yaml *blank = yaml_get(overlay->templates, S("item"));
        yaml_put(overlay->arena, item, yaml_get(blank, S("off_reason")));
    }
    const Yaml *laid = own_item_is(item) ? own_item_apply(overlay, item, given)
                                         : overlay_value(overlay, item, given);
    return laid && keeps_to_its_checks(overlay, laid, old) ? laid : NULL;
}

static const Yaml *apply_section(const Overlay *overlay, const Yaml *sections, const Yaml *given)
{
    const Yaml *old = layer_find_id(sections, given->key);
    if (!old)
        old = yaml_new_text(overlay->arena, given->key, S(""), given);
    return overlay_value(overlay, old, given);
}

typedef const Yaml *ApplyEntry(const Overlay *overlay, const Yaml *table, const Yaml *given);

// For the maps that are keyed by ids.
static bool apply_table(const Overlay *overlay, Yaml *tree, const Yaml *given, ApplyEntry *apply)
{
    if (!overlay_expect_map(overlay, given) || !check_ids_differ(overlay, given))
        return false;
    Yaml *table = yaml_copy(overlay->arena, yaml_get(tree, str_without_suffix(given->key, S("+"))));
    FOR_EACH_MEMBER(member, given) {
        const Yaml *entry = apply(overlay, table, member);
        if (!entry)
            return false;
        yaml_put(overlay->arena, table, entry);
    }
    yaml_put(overlay->arena, tree, table);
    return true;
}

static bool apply_member(const Overlay *overlay, Yaml *tree, const Yaml *given)
{
    Str key = str_without_suffix(given->key, S("+"));
    // The first two were read before; keys that start with `x-` or `.` only hold anchors.
    if (str_is(key, "version") || str_is(key, "extends") || str_starts_with(key, S("x-"))
        || str_starts_with(key, S(".")))
        return true;
    if (str_is(key, "items"))
        return apply_table(overlay, tree, given, apply_item);
    if (str_is(key, "sections"))
        return apply_table(overlay, tree, given, apply_section);
    if (yaml_get(tree, key))
        return overlay_member(overlay, tree, given);
    if (layer_find_id(yaml_get(tree, S("items")), key))
        return yaml_fail(overlay->error, given, "`%s` belongs under `items:`", given->key.ptr);
    StrVec valid = yaml_keys(overlay->arena, tree);
    VEC_PUSH(overlay->arena, &valid, S("extends"));
    return overlay_fail_unknown(overlay, given, "key", valid);
}

const Yaml *layer_apply(const Overlay *overlay, const Yaml *tree, const Yaml *file)
{
    Yaml *result = yaml_copy(overlay->arena, tree);
    FOR_EACH_MEMBER(member, file) {
        if (!apply_member(overlay, result, member))
            return NULL;
    }
    return result;
}
