#include "engine/config/shape.h"

static Shape list_shape(const Yaml *list)
{
    if (shape_template_name(list).len)
        return SHAPE_RECORDS;
    FOR_EACH_MEMBER(member, list) {
        if (member->kind == YAML_LIST || member->kind == YAML_MAP)
            return SHAPE_OPEN_LIST;
    }
    return str_is(list->tag, "!open") ? SHAPE_OPEN_LIST : SHAPE_TEXTS;
}

Shape shape_of(const Yaml *model)
{
    if (model->kind == YAML_MAP)
        return str_is(model->tag, "!open") ? SHAPE_OPEN_MAP : SHAPE_MAP;
    if (model->kind == YAML_LIST)
        return list_shape(model);
    if (str_is(model->tag, "!regex"))
        return SHAPE_REGEX;
    if (str_starts_with(model->tag, S("!choice/")))
        return SHAPE_CHOICE;
    if (model->is_quoted)
        return SHAPE_TEXT;
    if (str_is(model->text, "true") || str_is(model->text, "false"))
        return SHAPE_FLAG;
    double number;
    return str_to_double(&number, model->text) ? SHAPE_NUMBER : SHAPE_TEXT;
}

StrVec shape_choices(Arena *arena, const Yaml *model)
{
    return str_split(arena, str_without_prefix(model->tag, S("!choice/")), S("/"));
}

Str shape_template_name(const Yaml *model)
{
    Str prefix = S("!each/");
    return str_starts_with(model->tag, prefix) ? str_skip(model->tag, prefix.len) : (Str){0};
}
