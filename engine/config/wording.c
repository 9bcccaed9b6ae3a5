#include "engine/config/wording.h"

#include "engine/base/text.h"
#include "engine/config/setting.h"
#include "engine/config/yaml_build.h"

static bool check_placeholders(Arena *arena, const Yaml *text, Str original, Error *error)
{
    StrVec valid = text_placeholders(arena, original);
    StrVec used = text_placeholders(arena, yaml_text(text));
    FOR_EACH(name, used) {
        if (strvec_has(valid, *name))
            continue;
        Str hint = valid.count
                       ? str_format(arena, "it can use {%s}", str_join(arena, valid, S("}, {")).ptr)
                       : S("it has none");
        return yaml_fail(error, text, "unknown placeholder `{%.*s}`; %s", STR_ARG(*name), hint.ptr);
    }
    return true;
}

bool wording_check_message(Arena *arena, const Yaml *message, const Yaml *original, Error *error)
{
    const Str unverified = S("could not verify");
    const Yaml *text = setting(message, "text");
    Str old_text = setting_text(original, "text");
    if (str_starts_with(old_text, unverified) && !str_starts_with(text->text, unverified))
        return yaml_fail(error, text, "this message must start with \"%s\"", unverified.ptr);
    if (text->text.len == 0)
        return yaml_fail(error, text, "a message needs a text");
    Str both = str_format(arena, "%s\n%s", old_text.ptr, setting_text(original, "action").ptr);
    return check_placeholders(arena, text, both, error)
           && check_placeholders(arena, setting(message, "action"), both, error);
}

// Layers share the nodes that they do not change, so most of the tree is passed over by address.
static bool check_part(Arena *arena, const Yaml *part, const Yaml *before, Error *error)
{
    if (part == before || !before)
        return true;
    FOR_EACH_MEMBER(message, yaml_get(part, S("messages"))) {
        const Yaml *original = yaml_get(setting(before, "messages"), message->key);
        if (message != original && !wording_check_message(arena, message, original, error))
            return false;
    }
    FOR_EACH_MEMBER(text, yaml_get(part, S("evidence"))) {
        const Yaml *original = yaml_get(setting(before, "evidence"), text->key);
        if (text != original && !check_placeholders(arena, text, yaml_text(original), error))
            return false;
    }
    return true;
}

bool wording_check_tree(Arena *arena, const Yaml *tree, const Yaml *before, Error *error)
{
    FOR_EACH_MEMBER(item, setting(tree, "items")) {
        if (!check_part(arena, item, yaml_get(setting(before, "items"), item->key), error))
            return false;
    }
    return check_part(arena, tree, before, error);
}
