#include "engine/config/builtin.h"

#include "engine/base/path.h"
#include "engine/config/embedded.h"
#include "engine/config/overlay.h"
#include "engine/config/packed.h"
#include "engine/config/rules.h"

Str rules_embedded_file(Str path)
{
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        if (str_is(path, file->path))
            return (Str){file->start, (size_t)(file->end - file->start)};
    }
    return (Str){0};
}

const Yaml *builtin_file(Arena *arena, Str path, Error *error)
{
    Str shown = str_concat(arena, S("rules/"), path);
#ifdef PRCHECK_PACKED_RULES
    for (const PackedFile *file = packed_files; file->path; file++) {
        if (str_is(shown, file->path))
            return packed_file_tree(arena, file);
    }
#endif
    return yaml_read(arena, shown, rules_embedded_file(path), &yaml_builtin_limits, error);
}

const Yaml *builtin_templates(Arena *arena, Error *error)
{
    return builtin_file(arena, S("templates.yaml"), error);
}

// Appends each YAML file of the folder but `skipped`.
static bool read_folder(YamlVec *files, Arena *arena, Str folder, Str skipped, Error *error)
{
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        Str path = str_from(file->path);
        if (!str_eq(path_folder(path), folder) || !str_ends_with(path, S(".yaml"))
            || str_eq(path, skipped))
            continue;
        const Yaml *root = builtin_file(arena, path, error);
        if (!root)
            return false;
        VEC_PUSH(arena, files, root);
    }
    return true;
}

// Files of the defaults share maps, but only one may give each value.
static bool unite(Yaml *map, Arena *arena, const Yaml *more, Error *error)
{
    FOR_EACH_MEMBER(member, more) {
        const Yaml *old = yaml_get(map, member->key);
        if (!old) {
            yaml_put(arena, map, member);
            continue;
        }
        if (old->kind != YAML_MAP || member->kind != YAML_MAP) {
            return yaml_fail(error, member, "`%s` is already set at %s:%u", old->key.ptr,
                             old->path.ptr, old->line);
        }
        Yaml *both = yaml_copy(arena, old);
        if (!unite(both, arena, member, error))
            return false;
        yaml_put(arena, map, both);
    }
    return true;
}

const Yaml *builtin_defaults(Arena *arena, const Yaml *templates, Error *error)
{
    const Yaml *frame = builtin_file(arena, S("checklist.yaml"), error);
    YamlVec files = {0};
    if (!frame || !read_folder(&files, arena, S("defaults"), (Str){0}, error)
        || !read_folder(&files, arena, S("items"), (Str){0}, error))
        return NULL;
    Yaml *tree = yaml_copy(arena, frame);
    FOR_EACH(file, files) {
        if (!unite(tree, arena, *file, error))
            return NULL;
    }
    Overlay overlay = {.arena = arena, .error = error, .templates = templates, .is_defining = true};
    FOR_EACH_MEMBER(model, yaml_get(templates, S("checklist"))) {
        const Yaml *complete = overlay_value(&overlay, model, yaml_get(tree, model->key));
        if (!complete)
            return NULL;
        yaml_put(arena, tree, complete);
    }
    return tree;
}

StrVec builtin_profile_names(Arena *arena)
{
    StrVec names = {0};
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        Str folder = path_folder(str_from(file->path));
        if (str_is(path_folder(folder), "profiles"))
            strvec_add_once(arena, &names, str_copy(arena, path_name(folder)));
    }
    return names;
}

static Str profile_file(Arena *arena, Str name)
{
    return str_format(arena, "profiles/%.*s/profile.yaml", STR_ARG(name));
}

static bool add_profile(YamlVec *layers, Arena *arena, Str name, StrVec visited, Error *error)
{
    Str path = profile_file(arena, name);
    const Yaml *profile = builtin_file(arena, path, error);
    if (!profile)
        return false;
    VEC_PUSH(arena, &visited, name);
    const Yaml *parent = yaml_get(profile, S("extends"));
    if (parent) {
        if (strvec_has(visited, parent->text)
            || !strvec_has(builtin_profile_names(arena), parent->text))
            return yaml_fail(error, parent, "cannot extend `%s`", parent->text.ptr);
        if (!add_profile(layers, arena, parent->text, visited, error))
            return false;
    }
    Yaml *settings = yaml_new(arena, YAML_MAP, profile);
    FOR_EACH_MEMBER(member, profile) {
        if (!str_is(member->key, "detect"))
            yaml_put(arena, settings, member);
    }
    VEC_PUSH(arena, layers, settings);
    return read_folder(layers, arena, path_folder(path), path, error);
}

bool builtin_profile_layers(YamlVec *layers, Arena *arena, Str name, Error *error)
{
    return add_profile(layers, arena, name, (StrVec){0}, error);
}

bool builtin_detect_profile(Str *name, Arena *arena, Snapshot *tree, Error *error)
{
    *name = (Str){0};
    size_t least_depth = SIZE_MAX;
    StrVec names = builtin_profile_names(arena);
    FOR_EACH(candidate, names) {
        const Yaml *profile = builtin_file(arena, profile_file(arena, *candidate), error);
        if (!profile)
            return false;
        StrVec markers = setting_texts(yaml_get(profile, S("detect")), "");
        FOR_EACH(marker, markers) {
            size_t depth = str_split(arena, *marker, S("/")).count;
            if (depth < least_depth && snapshot_has(tree, *marker)) {
                least_depth = depth;
                *name = *candidate;
            }
        }
    }
    return true;
}
