#include "engine/config/own_item.h"

#include <ctype.h>

#include "engine/config/builtin.h"
#include "engine/config/setting.h"
#include "engine/config/wording.h"

static const Yaml *complete_kind(const Overlay *overlay, const Yaml *common, const Yaml *kind)
{
    Overlay defining = *overlay;
    defining.is_defining = true;
    Yaml *item = yaml_copy(overlay->arena, yaml_get(overlay->templates, S("item")));
    item->key = kind->key;
    FOR_EACH_MEMBER(member, kind) {
        if (!yaml_get(item, member->key))
            yaml_put(overlay->arena, item, member);
        else if (!overlay_member(&defining, item, member))
            return NULL;
    }
    FOR_EACH_MEMBER(member, common)
        yaml_put(overlay->arena, item, member);
    return item;
}

const Yaml *own_item_kinds(const Overlay *overlay)
{
    const Yaml *file = builtin_file(overlay->arena, S("own_items.yaml"), overlay->error);
    if (!file)
        return NULL;
    Yaml *kinds = yaml_new(overlay->arena, YAML_MAP, file);
    FOR_EACH_MEMBER(kind, setting(file, "kinds")) {
        const Yaml *complete = complete_kind(overlay, setting(file, "common"), kind);
        if (!complete)
            return NULL;
        yaml_put(overlay->arena, kinds, complete);
    }
    return kinds;
}

bool own_item_is_meant(const Yaml *given)
{
    return yaml_get(given, S("title")) || yaml_get(given, S("message"))
           || yaml_get(given, S("pattern")) || yaml_get(given, S("calls"))
           || yaml_get(given, S("declarations")) || yaml_get(given, S("when_changed"));
}

bool own_item_is(const Yaml *item)
{
    return yaml_get(item, S("examples")) != NULL;
}

// Waivers and --only name it between commas, brackets and spaces.
static bool is_valid_id(Str id)
{
    for (size_t i = 0; i < id.len; i++) {
        if (!char_is_word(id.ptr[i]) && id.ptr[i] != '-')
            return false;
    }
    return id.len > 0 && isalpha((unsigned char)id.ptr[0]);
}

static void fail_without_kind(const Overlay *overlay, const Yaml *kinds, const Yaml *given)
{
    StrVec valid = {0};
    FOR_EACH_MEMBER(kind, kinds) {
        FOR_EACH_MEMBER(member, kind)
            strvec_add_once(overlay->arena, &valid, member->key);
    }
    FOR_EACH_MEMBER(member, given) {
        if (!strvec_has(valid, str_without_suffix(member->key, S("+")))) {
            overlay_fail_unknown(overlay, member, "key", valid);
            return;
        }
    }
    yaml_fail(overlay->error, given, "the new item `%s` needs one of `%s`", given->key.ptr,
              str_join(overlay->arena, yaml_keys(overlay->arena, kinds), S("`, `")).ptr);
}

const Yaml *own_item_blank(const Overlay *overlay, const Yaml *given)
{
    if (!is_valid_id(given->key)) {
        yaml_fail(overlay->error, given, "an id is a letter, then letters, digits, `_` or `-`");
        return NULL;
    }
    const Yaml *kinds = own_item_kinds(overlay);
    const Yaml *chosen = NULL;
    FOR_EACH_MEMBER(kind, kinds) {
        const Yaml *key = yaml_get(given, kind->key);
        if (key && chosen) {
            yaml_fail(overlay->error, key, "`%s` has both `%s` and `%s`; make two items of it",
                      given->key.ptr, chosen->key.ptr, kind->key.ptr);
            return NULL;
        }
        chosen = key ? kind : chosen;
    }
    if (kinds && !chosen)
        fail_without_kind(overlay, kinds, given);
    return chosen ? yaml_with_key(overlay->arena, chosen, given->key) : NULL;
}

// An example that is only text stands for the one thing that its kind of item looks at.
static const Yaml *spell_out_example(Arena *arena, const Yaml *given, const Yaml *example)
{
    if (example->kind == YAML_MAP || example->kind == YAML_EMPTY)
        return example;
    StrVec places = setting_texts(yaml_get(given, S("in")), "");
    Str key = S("text");
    if (yaml_get(given, S("when_changed")))
        key = S("changed");
    else if (places.count == 1 && str_eq_ignoring_case(places.items[0], S("commits")))
        key = S("commit");
    Yaml *map = yaml_new(arena, YAML_MAP, example);
    yaml_put(arena, map, yaml_with_key(arena, example, key));
    return map;
}

static const Yaml *spell_out_examples(Arena *arena, const Yaml *given)
{
    const Yaml *examples = yaml_get(given, S("examples"));
    if (!examples)
        return given;
    Yaml *spelt = yaml_copy(arena, examples);
    FOR_EACH_MEMBER(group, examples) {
        if (str_is(group->key, "path"))
            continue;
        Yaml *list = yaml_new(arena, YAML_LIST, group);
        if (group->kind != YAML_LIST) {
            VEC_PUSH(arena, &list->members, spell_out_example(arena, given, group));
        } else {
            FOR_EACH_MEMBER(example, group)
                VEC_PUSH(arena, &list->members, spell_out_example(arena, given, example));
        }
        yaml_put(arena, spelt, list);
    }
    Yaml *item = yaml_copy(arena, given);
    yaml_put(arena, item, spelt);
    return item;
}

static bool check_required(const Overlay *overlay, const Yaml *item)
{
    const Str required[] = {S("title"),        S("pattern"),      S("in"),          S("calls"),
                            S("declarations"), S("when_changed"), S("also_change"), S("approvers")};
    for (size_t i = 0; i < COUNT_OF(required); i++) {
        const Yaml *value = yaml_get(item, required[i]);
        if (value && setting_texts(value, "").count == 0) {
            return yaml_fail(overlay->error, item, "the item `%s` needs a value for `%s`",
                             item->key.ptr, required[i].ptr);
        }
    }
    return true;
}

// `S12` is in section `S`.
static void derive_section(Arena *arena, Yaml *item)
{
    if (setting_text(item, "section").len)
        return;
    Str letters = str_slice(item->key, 0, strcspn(item->key.ptr, "0123456789-_"));
    yaml_put(arena, item, yaml_new_text(arena, S("section"), letters, item));
}

static Str severity_of(const Yaml *item)
{
    if (setting_text(item, "severity").len)
        return setting_text(item, "severity");
    bool may_block = str_is(setting_text(item, "mode"), "blocking");
    FOR_EACH_MEMBER(override, setting(item, "overrides"))
        may_block |= str_is(setting_text(override, "mode"), "blocking");
    return may_block ? S("FAIL") : S("WARN");
}

static const Yaml *derive_message(const Overlay *overlay, const Yaml *item, const Yaml *old)
{
    Arena *arena = overlay->arena;
    Yaml *given = yaml_new(arena, YAML_MAP, item);
    yaml_put(arena, given, yaml_new_text(arena, S("status"), severity_of(item), item));
    if (setting_text(item, "message").len)
        yaml_put(arena, given, yaml_with_key(arena, setting(item, "message"), S("text")));
    if (setting_text(item, "action").len)
        yaml_put(arena, given, yaml_with_key(arena, setting(item, "action"), S("action")));
    const Yaml *message = overlay_value(overlay, old, given);
    return message && wording_check_message(arena, message, old, overlay->error) ? message : NULL;
}

static bool derive_messages(const Overlay *overlay, Yaml *item)
{
    // Only a message about a commit can name one.
    bool is_about_commits = setting_lists(yaml_get(item, S("in")), "", S("commits"));
    bool is_only_about_commits = is_about_commits && setting_texts(item, "in").count == 1;
    Yaml *messages = yaml_copy(overlay->arena, setting(item, "messages"));
    FOR_EACH_MEMBER(old, setting(item, "messages")) {
        bool is_used = (str_is(old->key, "found") && !is_only_about_commits)
                       || (str_is(old->key, "found-in-commit") && is_about_commits);
        const Yaml *message = is_used ? derive_message(overlay, item, old) : old;
        if (!message)
            return false;
        yaml_put(overlay->arena, messages, message);
    }
    yaml_put(overlay->arena, item, messages);
    return true;
}

const Yaml *own_item_apply(const Overlay *overlay, const Yaml *old, const Yaml *given)
{
    const Yaml *laid = overlay_value(overlay, old, spell_out_examples(overlay->arena, given));
    if (!laid || !check_required(overlay, laid))
        return NULL;
    Yaml *item = yaml_copy(overlay->arena, laid);
    derive_section(overlay->arena, item);
    return derive_messages(overlay, item) ? item : NULL;
}
