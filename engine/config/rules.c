#include "engine/config/rules.h"

#include "engine/config/builtin.h"
#include "engine/config/items.h"
#include "engine/config/layer.h"
#include "engine/config/wording.h"

enum {
    // Trees are walked recursively, so no configuration may raise the depth past what a stack
    // holds.
    DEEPEST_YAML = 2000,
};

bool rules_find_config(RulesRequest *request, Snapshot *snapshot, Error *error)
{
    const Str names[] = {S(".prcheck.yaml"), S(".prcheck.yml")};
    if (snapshot_has(snapshot, names[0]) && snapshot_has(snapshot, names[1]))
        return error_set(error, "both %s and %s exist; keep one", names[0].ptr, names[1].ptr);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!snapshot_has(snapshot, names[i]))
            continue;
        Blob blob = snapshot_read(snapshot, names[i]);
        if (blob.status == BLOB_ABSENT)
            return error_set(error, "%s must be a regular file, not a link or a folder",
                             names[i].ptr);
        if (blob.status != BLOB_READ)
            return error_set(error, "cannot read %s: %.*s", names[i].ptr, STR_ARG(blob.problem));
        request->config_path = names[i];
        request->config_text = blob.bytes;
    }
    return true;
}

static YamlLimits read_yaml_limits(const Yaml *tree)
{
    size_t depth = setting_count(tree, "limits.yaml_depth");
    return (YamlLimits){
        .depth = depth < DEEPEST_YAML ? (unsigned)depth : DEEPEST_YAML,
        .alias_nodes = setting_count(tree, "limits.yaml_alias_nodes"),
    };
}

static const Yaml *read_team_file(Arena *arena, const RulesRequest *request, const Yaml *defaults,
                                  Error *error)
{
    YamlLimits limits = read_yaml_limits(defaults);
    const Yaml *file = yaml_read(arena, request->config_path, request->config_text, &limits, error);
    return file && layer_is_readable(file, error) ? file : NULL;
}

// Accepts `Torch_SIPU` for `torch-sipu`.
static bool find_profile(Str *name, Arena *arena, Str typed, Error *error)
{
    StrVec names = builtin_profile_names(arena);
    *name = str_join(arena, str_split(arena, str_lower(arena, str_trim(typed)), S("_")), S("-"));
    if (strvec_has(names, *name))
        return true;
    Str nearest = str_nearest(*name, names);
    if (nearest.len) {
        return error_set(error, "unknown profile `%.*s`; did you mean `%.*s`?", STR_ARG(typed),
                         STR_ARG(nearest));
    }
    return error_set(error, "unknown profile `%.*s`; the profiles are %s", STR_ARG(typed),
                     str_join(arena, names, S(", ")).ptr);
}

static bool read_extends(Str *name, Arena *arena, const Yaml *extends, Error *error)
{
    if (extends->kind == YAML_LIST && extends->members.count == 1)
        extends = extends->members.items[0];
    if (extends->kind != YAML_TEXT)
        return yaml_fail(error, extends, "`extends` takes the name of one profile");
    return find_profile(name, arena, extends->text, error)
           || yaml_fail(error, extends, "%.*s", STR_ARG(error->message));
}

static bool choose_profile(Str *name, Arena *arena, const RulesRequest *request,
                           const Yaml *team_file, Error *error)
{
    const Yaml *extends = yaml_get(team_file, S("extends"));
    if (extends && !read_extends(name, arena, extends, error))
        return false;
    if (request->profile.len)
        return find_profile(name, arena, request->profile, error);
    if (!extends && request->tree && !builtin_detect_profile(name, arena, request->tree, error))
        return false;
    if (!name->len)
        *name = S("generic");
    return true;
}

static const Yaml *apply_profile(const Overlay *overlay, const Yaml *tree, Str name)
{
    YamlVec layers = {0};
    if (!builtin_profile_layers(&layers, overlay->arena, name, overlay->error))
        return NULL;
    for (size_t i = 0; tree && i < layers.count; i++)
        tree = layer_apply(overlay, tree, layers.items[i]);
    return tree;
}

const Rules *rules_load(Arena *arena, const RulesRequest *request, Error *error)
{
    Overlay overlay = {.arena = arena, .error = error};
    overlay.templates = builtin_templates(arena, error);
    const Yaml *defaults =
        overlay.templates ? builtin_defaults(arena, overlay.templates, error) : NULL;
    const Yaml *team_file = defaults ? read_team_file(arena, request, defaults, error) : NULL;
    Rules *rules = NEW(arena, Rules);
    if (!team_file || !choose_profile(&rules->profile, arena, request, team_file, error))
        return NULL;
    const Yaml *profiled = apply_profile(&overlay, defaults, rules->profile);
    if (!profiled)
        return NULL;

    overlay.is_from_team = true;
    rules->settings = layer_apply(&overlay, profiled, team_file);
    if (!rules->settings || !wording_check_tree(arena, rules->settings, profiled, error)
        || !items_build(rules, arena, error))
        return NULL;
    rules->defaults = defaults;
    rules->config_path = str_copy(arena, request->config_path);
    rules->yaml_limits = read_yaml_limits(rules->settings);
    rules->file_kinds = shared_map_new(arena);
    return rules;
}
