// Which language a file is in, and what it is for.
#include "engine/model/codebase.h"

typedef struct {
    Language language;
    CodeKind code_kind;
} FileKind;

static Language match_language(const Rules *rules, Str path)
{
    const Yaml *languages = setting(rules->settings, "languages");
    if (setting_selects(languages, "python", path))
        return LANG_PYTHON;
    return setting_selects(languages, "cpp", path) ? LANG_CPP : LANG_NONE;
}

const char *code_kind_name(CodeKind kind)
{
    static const char *const names[] = {
        [CODE_PRODUCT] = "product", [CODE_TEST] = "test",         [CODE_EXAMPLE] = "example",
        [CODE_BUILD] = "build",     [CODE_DOCUMENT] = "document", [CODE_EXCLUDED] = "exclude",
    };
    return names[kind];
}

static CodeKind match_code_kind(const Rules *rules, Str path)
{
    static const CodeKind order[] = {CODE_EXCLUDED, CODE_DOCUMENT, CODE_EXAMPLE, CODE_TEST,
                                     CODE_BUILD};
    const Yaml *paths = setting(rules->settings, "paths");
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        if (setting_selects(paths, code_kind_name(order[i]), path))
            return order[i];
    }
    return CODE_PRODUCT;
}

// Every check asks about every file, and an answer takes dozens of patterns.
static FileKind kind_of(const Rules *rules, Str path)
{
    const FileKind *known = shared_map_get(rules->file_kinds, path);
    if (known)
        return *known;
    FileKind kind = {match_language(rules, path), match_code_kind(rules, path)};
    shared_map_put(rules->file_kinds, path, &kind, sizeof kind);
    return kind;
}

Language path_language(const Rules *rules, Str path)
{
    return kind_of(rules, path).language;
}

CodeKind path_code_kind(const Rules *rules, Str path)
{
    return kind_of(rules, path).code_kind;
}
