#include "engine/config/setting.h"

#include <assert.h>
#include <stdatomic.h>

#include "engine/base/path.h"
#include "engine/config/yaml_build.h"

// A node's value in each form that is asked for.
typedef struct {
    double number;
    StrVec texts;
    Map exact;
    StrVec wildcards;
    PathEnds *path_ends; // of each text, as a path pattern
    _Atomic(const Regex *) regex;
} Index;

const Yaml *setting(const Yaml *parent, const char *path)
{
    const Yaml *node = parent;
    while (*path) {
        const char *end = strchrnul(path, '.');
        node = yaml_get(node, (Str){path, (size_t)(end - path)});
        assert(node && "the defaults lack this setting");
        path = *end ? end + 1 : end;
    }
    return node;
}

// `*` alone is everything, while `*=` or `?:` is an operator.
static bool is_wildcard(Str entry)
{
    if (!str_contains(entry, S("*")) && !str_contains(entry, S("?")))
        return false;
    for (size_t i = 0; i < entry.len; i++) {
        if (char_is_word(entry.ptr[i]))
            return true;
    }
    return false;
}

static void index_entry(Arena *arena, Index *index, const Yaml *entry, bool is_alone)
{
    if (entry->kind != YAML_TEXT)
        return;
    VEC_PUSH(arena, &index->texts, entry->text);
    if (is_wildcard(entry->text) || (is_alone && str_is(entry->text, "*")))
        VEC_PUSH(arena, &index->wildcards, entry->text);
    map_put(arena, &index->exact, entry->text, entry);
}

static Index *build_index(Arena *arena, const Yaml *node)
{
    Index *index = NEW(arena, Index);
    if (node->kind == YAML_TEXT && !str_to_double(&index->number, node->text))
        index->number = 0;
    if (node->text.len)
        index_entry(arena, index, node, true);
    FOR_EACH_MEMBER(member, node)
        index_entry(arena, index, member, node->members.count == 1);
    // A caller that adds to its copy of the vector must not write into this one.
    index->texts.capacity = index->texts.count;
    index->path_ends = NEW_ARRAY(arena, PathEnds, index->texts.count);
    for (size_t i = 0; i < index->texts.count; i++)
        index->path_ends[i] = path_pattern_ends(str_without_prefix(index->texts.items[i], S("!")));
    return index;
}

static Index *index_of(const Yaml *node)
{
    static const Index nothing;
    if (!node)
        return (Index *)&nothing;
    Yaml *cached = (Yaml *)node;
    if (!atomic_load(&cached->index)) {
        pthread_mutex_lock(&node->store->lock);
        if (!atomic_load(&cached->index))
            atomic_store(&cached->index, build_index(node->store->arena, node));
        pthread_mutex_unlock(&node->store->lock);
    }
    return (Index *)atomic_load(&cached->index);
}

Str setting_text(const Yaml *parent, const char *path)
{
    return yaml_text(setting(parent, path));
}

double setting_number(const Yaml *parent, const char *path)
{
    return index_of(setting(parent, path))->number;
}

size_t setting_count(const Yaml *parent, const char *path)
{
    const size_t largest = SIZE_MAX / 2;
    double number = setting_number(parent, path);
    if (number <= 0)
        return 0;
    return number >= (double)largest ? largest : (size_t)number;
}

bool setting_flag(const Yaml *parent, const char *path)
{
    return str_is(setting_text(parent, path), "true");
}

StrVec setting_texts(const Yaml *parent, const char *path)
{
    return index_of(setting(parent, path))->texts;
}

const Regex *setting_regex(const Yaml *parent, const char *path)
{
    const Yaml *node = setting(parent, path);
    if (yaml_text(node).len == 0)
        return NULL;
    Index *index = index_of(node);
    if (!atomic_load(&index->regex)) {
        pthread_mutex_lock(&node->store->lock);
        Error unused = {.arena = node->store->arena};
        atomic_store(&index->regex, regex_compile(node->store->arena, node->text, &unused));
        pthread_mutex_unlock(&node->store->lock);
    }
    return atomic_load(&index->regex);
}

static bool index_lists(const Index *index, Str name)
{
    if (map_has(&index->exact, name))
        return true;
    FOR_EACH(pattern, index->wildcards) {
        if (wildcard_match(*pattern, name))
            return true;
    }
    return false;
}

bool setting_lists(const Yaml *parent, const char *path, Str name)
{
    return index_lists(index_of(setting(parent, path)), name);
}

bool setting_lists_qualified(const Yaml *parent, const char *path, Str name)
{
    enum {
        LONGEST_QUALIFIED_NAME = 512
    };
    const Index *index = index_of(setting(parent, path));
    if (index_lists(index, name))
        return true;
    size_t start = name.len > LONGEST_QUALIFIED_NAME ? name.len - LONGEST_QUALIFIED_NAME : 0;
    for (size_t i = start; i < name.len; i++) {
        bool ends_qualifier =
            name.ptr[i] == '.' || (name.ptr[i] == ':' && i > 0 && name.ptr[i - 1] == ':');
        if (ends_qualifier && index_lists(index, str_skip(name, i + 1)))
            return true;
    }
    return false;
}

bool setting_selects(const Yaml *parent, const char *path, Str file)
{
    const Index *index = index_of(setting(parent, path));
    PathEnds ends = path_ends(file);
    for (size_t i = index->texts.count; i-- > 0;) {
        Str pattern = index->texts.items[i];
        if (path_ends_cover(ends, index->path_ends[i])
            && path_match(str_without_prefix(pattern, S("!")), file))
            return !str_starts_with(pattern, S("!"));
    }
    return false;
}
