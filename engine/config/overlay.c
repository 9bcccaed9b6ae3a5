#include "engine/config/overlay.h"

#include "engine/base/regex.h"
#include "engine/config/shape.h"

enum {
    MOST_KEYS_LISTED = 40,
    LONGEST_VALUE_SHOWN = 60,
};

static const Yaml *overlay_open(const Overlay *overlay, const Yaml *model, const Yaml *given);

static Str describe(Arena *arena, const Yaml *given)
{
    static const char *const kinds[] = {
        [YAML_EMPTY] = "nothing", [YAML_LIST] = "a list", [YAML_MAP] = "a map"};
    if (given->kind != YAML_TEXT)
        return str_from(kinds[given->kind]);
    return str_format(arena, "`%.*s`", STR_ARG(str_slice(given->text, 0, LONGEST_VALUE_SHOWN)));
}

static const Yaml *fail_shape(const Overlay *overlay, Str key, const Yaml *given,
                              const char *expected)
{
    yaml_fail(overlay->error, given, "`%.*s` takes %s, not %s", STR_ARG(key), expected,
              describe(overlay->arena, given).ptr);
    return NULL;
}

bool overlay_expect_map(const Overlay *overlay, const Yaml *given)
{
    if (given->kind == YAML_MAP || given->kind == YAML_EMPTY)
        return true;
    return fail_shape(overlay, given->key, given, "`key: value` lines") != NULL;
}

bool overlay_fail_unknown(const Overlay *overlay, const Yaml *given, const char *noun, StrVec valid)
{
    Str key = str_without_suffix(given->key, S("+"));
    Str nearest = str_nearest(key, valid);
    if (!nearest.len)
        nearest = str_nearest(str_lower(overlay->arena, key), valid);
    Str hint = {0};
    if (nearest.len) {
        hint = str_format(overlay->arena, "; did you mean `%.*s`?", STR_ARG(nearest));
    } else if (valid.count > 0 && valid.count <= MOST_KEYS_LISTED) {
        hint = str_concat(overlay->arena, S("; valid here: "),
                          str_join(overlay->arena, valid, S(", ")));
    }
    return yaml_fail(overlay->error, given, "unknown %s `%.*s`%.*s", noun, STR_ARG(key),
                     STR_ARG(hint));
}

// Unquoted, `!legacy/` is a tag to YAML, and the value would silently be empty.
static bool check_tag(const Overlay *overlay, const Yaml *given)
{
    if (overlay->is_defining || !str_starts_with(given->tag, S("!")) || str_is(given->tag, "!regex")
        || str_is(given->tag, "!open") || str_is(given->tag, "!replace"))
        return true;
    return yaml_fail(overlay->error, given, "put `%s` in quotes: YAML reads it as a tag",
                     given->tag.ptr);
}

// The given place and text, with the key and type of the model.
static const Yaml *typed_text(const Overlay *overlay, const Yaml *model, const Yaml *given,
                              Str text)
{
    Yaml *result = yaml_new_text(overlay->arena, model->key, text, given);
    Shape shape = shape_of(model);
    result->tag = model->tag;
    result->is_quoted = shape != SHAPE_FLAG && shape != SHAPE_NUMBER;
    return result;
}

static const Yaml *overlay_flag(const Overlay *overlay, const Yaml *model, const Yaml *given)
{
    Str text = str_lower(overlay->arena, str_trim(yaml_text(given)));
    if (str_is(text, "true") || str_is(text, "yes") || str_is(text, "on"))
        return typed_text(overlay, model, given, S("true"));
    if (str_is(text, "false") || str_is(text, "no") || str_is(text, "off"))
        return typed_text(overlay, model, given, S("false"));
    return fail_shape(overlay, model->key, given, "`true` or `false`");
}

static const Yaml *overlay_number(const Overlay *overlay, const Yaml *model, const Yaml *given)
{
    // YAML 1.1 groups digits with underscores.
    StrVec groups = str_split(overlay->arena, str_trim(yaml_text(given)), S("_"));
    Str text = str_join(overlay->arena, groups, S(""));
    double number;
    if (!str_to_double(&number, text))
        return fail_shape(overlay, model->key, given, "a number");
    if (number < 0 && !str_starts_with(model->text, S("-")))
        return fail_shape(overlay, model->key, given, "a number that is zero or more");
    return typed_text(overlay, model, given, text);
}

static const Yaml *overlay_choice(const Overlay *overlay, const Yaml *model, const Yaml *given)
{
    // A choice that is not made by default may stay so; an entry of a list has no key.
    if (given->key.len && given->kind == YAML_TEXT && !given->text.len && !model->text.len)
        return model;
    StrVec choices = shape_choices(overlay->arena, model);
    FOR_EACH(choice, choices) {
        if (str_eq_ignoring_case(*choice, str_trim(yaml_text(given))))
            return typed_text(overlay, model, given, *choice);
    }
    Str listed = str_join(overlay->arena, choices, S("`, `"));
    return fail_shape(overlay, model->key, given,
                      str_format(overlay->arena, "one of `%s`", listed.ptr).ptr);
}

static const Yaml *overlay_text(const Overlay *overlay, const Yaml *model, const Yaml *given)
{
    if (given->kind == YAML_LIST || given->kind == YAML_MAP)
        return fail_shape(overlay, model->key, given,
                          "text (in quotes if it starts with a bracket)");
    Str text = yaml_text(given);
    if (shape_of(model) == SHAPE_REGEX && overlay->is_from_team
        && !regex_compile(overlay->arena, text, overlay->error)) {
        yaml_fail(overlay->error, given, "`%.*s`: %.*s", STR_ARG(model->key),
                  STR_ARG(overlay->error->message));
        return NULL;
    }
    return typed_text(overlay, model, given, text);
}

static const Yaml *overlay_entry(const Overlay *overlay, const Yaml *list, Shape shape,
                                 const Yaml *given)
{
    if (shape == SHAPE_OPEN_LIST)
        return given;
    if (shape == SHAPE_RECORDS) {
        const Yaml *record = yaml_get(overlay->templates, shape_template_name(list));
        return overlay_value(overlay, record, yaml_with_key(overlay->arena, given, list->key));
    }
    Yaml *model = yaml_new_text(overlay->arena, list->key, S(""), list);
    model->tag = list->tag;
    return overlay_value(overlay, model, given);
}

static bool add_entry(const Overlay *overlay, Yaml *list, Shape shape, const Yaml *given)
{
    if (!check_tag(overlay, given))
        return false;
    if (given->kind == YAML_EMPTY)
        return true;
    const Yaml *entry = overlay_entry(overlay, list, shape, given);
    if (entry)
        VEC_PUSH(overlay->arena, &list->members, yaml_with_key(overlay->arena, entry, (Str){0}));
    return entry != NULL;
}

// A list within a list of texts is what an alias to a shared list gives, so it is spliced in.
static bool add_entries(const Overlay *overlay, Yaml *list, Shape shape, const Yaml *given)
{
    if (given->kind != YAML_LIST)
        return add_entry(overlay, list, shape, given);
    FOR_EACH_MEMBER(member, given) {
        if (!(shape == SHAPE_TEXTS ? add_entries : add_entry)(overlay, list, shape, member))
            return false;
    }
    return true;
}

// A single value is a list of one, so `a, b` would silently be one entry that matches nothing.
static bool check_single_value(const Overlay *overlay, const Yaml *model, const Yaml *given)
{
    if (given->kind != YAML_TEXT || given->is_quoted || str_is(model->tag, "!regex")
        || !str_contains(given->text, S(",")))
        return true;
    return yaml_fail(overlay->error, given,
                     "write several values as `[%s]`, or put one that has a comma in quotes",
                     given->text.ptr);
}

static const Yaml *overlay_list(const Overlay *overlay, const Yaml *model, Shape shape,
                                const Yaml *given)
{
    if (!check_single_value(overlay, model, given))
        return NULL;
    Yaml *list = yaml_new(overlay->arena, YAML_LIST, given);
    list->key = model->key;
    list->tag = shape == SHAPE_OPEN_LIST ? S("!open") : model->tag;
    if (str_ends_with(given->key, S("+"))) {
        FOR_EACH_MEMBER(member, model)
            VEC_PUSH(overlay->arena, &list->members, member);
    }
    return add_entries(overlay, list, shape, given) ? list : NULL;
}

static const Yaml *overlay_map(const Overlay *overlay, const Yaml *model, const Yaml *given)
{
    if (!overlay_expect_map(overlay, given))
        return NULL;
    if (overlay->is_defining && model->members.count == 0 && !model->tag.len)
        return given->kind == YAML_MAP ? given : model;
    Yaml *map = yaml_copy(overlay->arena, model);
    map->path = given->path;
    map->line = given->line;
    FOR_EACH_MEMBER(member, given) {
        if (!overlay_member(overlay, map, member))
            return NULL;
    }
    return map;
}

static const Yaml *overlay_open_map(const Overlay *overlay, const Yaml *model, const Yaml *given)
{
    if (!overlay_expect_map(overlay, given))
        return NULL;
    bool keeps_old = model->kind == YAML_MAP && !str_is(given->tag, "!replace");
    Yaml *map =
        keeps_old ? yaml_copy(overlay->arena, model) : yaml_new(overlay->arena, YAML_MAP, model);
    map->tag = model->tag;
    FOR_EACH_MEMBER(member, given) {
        // `+` and `operator++` are keys in their own right.
        Str key = member->key;
        bool adds = key.len > 1 && key.ptr[key.len - 1] == '+' && char_is_word(key.ptr[key.len - 2])
                    && (yaml_get(map, str_slice(key, 0, key.len - 1)) || member->kind == YAML_LIST);
        Yaml *blank = yaml_new(overlay->arena, YAML_EMPTY, member);
        blank->key = str_slice(key, 0, key.len - adds);
        const Yaml *old = yaml_get(map, blank->key);
        const Yaml *value = overlay_open(overlay, old ? old : blank, member);
        if (!value)
            return NULL;
        yaml_put(overlay->arena, map, value);
    }
    return map;
}

// Below an open map a value may have any shape, but a list stays a list and a number a number.
static const Yaml *overlay_open(const Overlay *overlay, const Yaml *model, const Yaml *given)
{
    if (!check_tag(overlay, given))
        return NULL;
    if (given->kind == YAML_MAP)
        return overlay_open_map(overlay, model, given);
    if (model->kind == YAML_LIST)
        return overlay_list(overlay, model, SHAPE_OPEN_LIST, given);
    if (model->kind == YAML_TEXT && given->kind == YAML_TEXT)
        return overlay_value(overlay, model, given);
    return yaml_with_key(overlay->arena, given, model->key);
}

const Yaml *overlay_value(const Overlay *overlay, const Yaml *model, const Yaml *given)
{
    if (!check_tag(overlay, given))
        return NULL;
    Shape shape = shape_of(model);
    switch (shape) {
    case SHAPE_FLAG:
        return overlay_flag(overlay, model, given);
    case SHAPE_NUMBER:
        return overlay_number(overlay, model, given);
    case SHAPE_CHOICE:
        return overlay_choice(overlay, model, given);
    case SHAPE_TEXTS:
    case SHAPE_RECORDS:
    case SHAPE_OPEN_LIST:
        return overlay_list(overlay, model, shape, given);
    case SHAPE_MAP:
        return overlay_map(overlay, model, given);
    case SHAPE_OPEN_MAP:
        return overlay_open_map(overlay, model, given);
    default:
        return overlay_text(overlay, model, given);
    }
}

bool overlay_member(const Overlay *overlay, Yaml *map, const Yaml *given)
{
    Str key = str_without_suffix(given->key, S("+"));
    const Yaml *model = yaml_get(map, key);
    if (overlay->is_defining && shape_template_name(map).len)
        model = yaml_get(overlay->templates, shape_template_name(map));
    if (!model)
        return overlay_fail_unknown(overlay, given, "key", yaml_keys(overlay->arena, map));
    if (key.len < given->key.len && model->kind != YAML_LIST && model->kind != YAML_MAP) {
        return yaml_fail(overlay->error, given, "`+` adds to a list, and `%.*s` is not one",
                         STR_ARG(key));
    }
    const Yaml *value = overlay_value(overlay, model, given);
    if (value)
        yaml_put(overlay->arena, map, yaml_with_key(overlay->arena, value, key));
    return value != NULL;
}
