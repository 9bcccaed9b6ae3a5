#include "engine/model/wording.h"

Text rules_wording(Arena *arena, const Rules *rules, const char *path, const TextArg *args)
{
    return text_fill(arena, setting_text(setting(rules->settings, "wording"), path), args);
}

Str rules_counted(Arena *arena, const Rules *rules, const char *noun, size_t count)
{
    const Yaml *forms = setting(setting(rules->settings, "wording.counts"), noun);
    return str_format(arena, "%zu %.*s", count,
                      STR_ARG(setting_text(forms, count == 1 ? "one" : "many")));
}

static Text list_names(Arena *arena, const Rules *rules, StrVec names, TextKind kind)
{
    size_t longest = setting_count(rules->settings, "wording.longest_list");
    Text list = {0};
    for (size_t i = 0; i < names.count && i < longest; i++) {
        if (i > 0)
            VEC_PUSH(arena, &list, (TextPart){.kind = TEXT_PROSE, .text = S(", ")});
        VEC_PUSH(arena, &list, (TextPart){.kind = kind, .text = names.items[i]});
    }
    if (names.count > longest) {
        Str rest = str_format(arena, "%zu", names.count - longest);
        text_add_sentence(arena, &list,
                          rules_wording(arena, rules, "and_more", TEXT_ARGS({"count", rest})));
    }
    return list;
}

Str rules_listed(Arena *arena, const Rules *rules, StrVec names)
{
    return text_plain(arena, list_names(arena, rules, names, TEXT_PROSE));
}

Text rules_listed_as_code(Arena *arena, const Rules *rules, StrVec names)
{
    return list_names(arena, rules, names, TEXT_CODE);
}
