#include "engine/config/json_schema.h"

#include <jansson.h>
#include <stdlib.h>

#include "engine/config/builtin.h"
#include "engine/config/layer.h"
#include "engine/config/own_item.h"
#include "engine/config/setting.h"
#include "engine/config/shape.h"
#include "engine/config/yaml_write.h"

static json_t *schema_of(Arena *arena, const Yaml *model);

static json_t *reference(Arena *arena, Str name)
{
    return json_pack("{s:s}", "$ref", str_concat(arena, S("#/$defs/"), name).ptr);
}

static json_t *enumeration(StrVec words)
{
    json_t *values = json_array();
    FOR_EACH(word, words)
        json_array_append_new(values, json_stringn(word->ptr, word->len));
    // An editor that reads YAML 1.1 takes a bare `off` for a flag.
    if (strvec_has(words, S("off")))
        json_array_append_new(values, json_false());
    return json_pack("{s:o}", "enum", values);
}

static json_t *one_or_many(json_t *entry)
{
    return json_pack("{s:[O,{s:[s,s],s:o}]}", "anyOf", entry, "type", "array", "null", "items",
                     entry);
}

static json_t *closed_object(json_t *properties)
{
    return json_pack("{s:[s,s],s:o,s:b}", "type", "object", "null", "properties", properties,
                     "additionalProperties", false);
}

static void add_property(Arena *arena, json_t *properties, const Yaml *model, json_t *schema)
{
    if (model->kind == YAML_LIST)
        json_object_set_new(properties, str_concat(arena, model->key, S("+")).ptr,
                            json_copy(schema));
    Str comment = yaml_comment_on(arena, model);
    if (comment.len)
        json_object_set_new(schema, "description", json_string(comment.ptr));
    json_object_set_new(properties, model->key.ptr, schema);
}

static json_t *properties_of(Arena *arena, const Yaml *map)
{
    json_t *properties = json_object();
    FOR_EACH_MEMBER(member, map)
        add_property(arena, properties, member, schema_of(arena, member));
    return properties;
}

static json_t *map_schema(Arena *arena, const Yaml *map)
{
    Str template_name = shape_template_name(map);
    if (!template_name.len)
        return closed_object(properties_of(arena, map));
    return json_pack("{s:[s,s],s:o,s:o}", "type", "object", "null", "propertyNames",
                     enumeration(yaml_keys(arena, map)), "additionalProperties",
                     reference(arena, template_name));
}

static json_t *schema_of(Arena *arena, const Yaml *model)
{
    switch (shape_of(model)) {
    case SHAPE_FLAG:
        return json_pack("{s:s}", "type", "boolean");
    case SHAPE_NUMBER:
        return json_pack("{s:s}", "type", "number");
    case SHAPE_CHOICE:
        return enumeration(shape_choices(arena, model));
    case SHAPE_TEXTS:
        if (str_starts_with(model->tag, S("!choice/")))
            return one_or_many(enumeration(shape_choices(arena, model)));
        return reference(arena, S("texts"));
    case SHAPE_RECORDS:
        return one_or_many(reference(arena, shape_template_name(model)));
    case SHAPE_OPEN_LIST:
        return json_object();
    case SHAPE_MAP:
        return map_schema(arena, model);
    case SHAPE_OPEN_MAP:
        return json_pack("{s:[s,s]}", "type", "object", "null");
    default:
        return reference(arena, S("text"));
    }
}

// The keys that all items have are described once; only these differ from item to item.
static const char *const own_keys[] = {"settings", "messages", "evidence"};

static json_t *item_schema(Arena *arena, const Yaml *item)
{
    json_t *properties = json_object();
    for (size_t i = 0; i < COUNT_OF(own_keys); i++)
        json_object_set_new(properties, own_keys[i], schema_of(arena, setting(item, own_keys[i])));
    return json_pack("{s:s,s:s,s:o}", "description", setting_text(item, "title").ptr, "$ref",
                     "#/$defs/item", "properties", properties);
}

static json_t *item_properties(Arena *arena, const Yaml *item)
{
    json_t *properties = properties_of(arena, item);
    for (size_t i = 0; i < COUNT_OF(own_keys); i++)
        json_object_set_new(properties, own_keys[i], json_object());
    return properties;
}

static json_t *own_item_schema(Arena *arena, const Yaml *kinds)
{
    json_t *properties = json_object();
    json_t *one_kind = json_array();
    FOR_EACH_MEMBER(kind, kinds) {
        json_t *more = item_properties(arena, kind);
        json_object_update_missing(properties, more);
        json_decref(more);
        json_array_append_new(one_kind, json_pack("{s:[s,s]}", "required", "title", kind->key.ptr));
    }
    json_t *schema = closed_object(properties);
    json_object_set_new(schema, "oneOf", one_kind);
    return schema;
}

static json_t *either(json_t *first, json_t *second)
{
    return json_pack("{s:[o,o]}", "anyOf", first, second);
}

static json_t *template_schema(Arena *arena, const Yaml *model)
{
    // These two may be written short: `D7: blocking`, and an example that is only text.
    if (str_is(model->key, "item"))
        return either(schema_of(arena, setting(model, "mode")),
                      closed_object(item_properties(arena, model)));
    if (str_is(model->key, "example"))
        return either(reference(arena, S("texts")), schema_of(arena, model));
    return schema_of(arena, model);
}

static json_t *definitions(Arena *arena, const Yaml *templates, const Yaml *kinds)
{
    json_t *text = json_pack("{s:[s,s,s,s]}", "type", "string", "number", "boolean", "null");
    json_t *list = json_pack("{s:s,s:o}", "type", "array", "items", reference(arena, S("texts")));
    json_t *all =
        json_pack("{s:o,s:o,s:o}", "text", text, "texts", either(reference(arena, S("text")), list),
                  "own_item", own_item_schema(arena, kinds));
    FOR_EACH_MEMBER(model, templates) {
        if (!str_is(model->key, "checklist"))
            json_object_set_new(all, model->key.ptr, template_schema(arena, model));
    }
    return all;
}

static json_t *items_schema(Arena *arena, const Yaml *items)
{
    json_t *properties = json_object();
    FOR_EACH_MEMBER(item, items)
        json_object_set_new(properties, item->key.ptr, item_schema(arena, item));
    return json_pack("{s:[s,s],s:o,s:o}", "type", "object", "null", "properties", properties,
                     "additionalProperties", reference(arena, S("own_item")));
}

static json_t *root_properties(Arena *arena, const Yaml *defaults)
{
    json_t *properties = properties_of(arena, defaults);
    json_object_set_new(properties, "version", json_pack("{s:i}", "const", RULES_VERSION));
    json_object_set_new(properties, "extends", enumeration(builtin_profile_names(arena)));
    json_object_set_new(properties, "items", items_schema(arena, setting(defaults, "items")));
    json_object_set_new(properties, "sections",
                        json_pack("{s:o}", "additionalProperties", reference(arena, S("text"))));
    return properties;
}

bool json_schema_write(Str *text, Arena *arena, Error *error)
{
    Overlay overlay = {.arena = arena, .error = error};
    overlay.templates = builtin_templates(arena, error);
    const Yaml *defaults =
        overlay.templates ? builtin_defaults(arena, overlay.templates, error) : NULL;
    const Yaml *kinds = defaults ? own_item_kinds(&overlay) : NULL;
    if (!kinds)
        return false;
    json_t *schema = json_pack("{s:s,s:s,s:{s:{}},s:o}", "$schema",
                               "https://json-schema.org/draft/2020-12/schema", "title",
                               ".prcheck.yaml", "patternProperties", "^(x-|\\.)", "$defs",
                               definitions(arena, overlay.templates, kinds));
    json_t *body = closed_object(root_properties(arena, defaults));
    json_object_update(schema, body);
    json_decref(body);
    char *bytes = json_dumps(schema, JSON_INDENT(1));
    json_decref(schema);
    if (!bytes)
        out_of_memory();
    *text = str_format(arena, "%s\n", bytes);
    free(bytes);
    return true;
}
