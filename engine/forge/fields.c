#include "engine/forge/fields.h"

#include <ctype.h>
#include <time.h>

enum {
    DECIMAL = 10,
};

static void release(void *value)
{
    json_decref(value);
}

json_t *field_keep(Arena *arena, json_t *value)
{
    arena_defer(arena, release, value);
    return value;
}

json_t *field(const json_t *object, const char *path)
{
    json_t *value = NULL;
    for (Str rest = str_from(path); rest.len > 0; object = value) {
        Str key;
        str_cut(&key, &rest, rest, S("."));
        value = NULL;
        for (void *member = json_object_iter((json_t *)object); member && !value;
             member = json_object_iter_next((json_t *)object, member))
            if (str_is(key, json_object_iter_key(member)))
                value = json_object_iter_value(member);
    }
    return value;
}

Str field_text(const json_t *object, const char *path)
{
    const json_t *value = field(object, path);
    return json_is_string(value) ? (Str){json_string_value(value), json_string_length(value)}
                                 : S("");
}

Str field_id(Arena *arena, const json_t *object, const char *path)
{
    const json_t *value = field(object, path);
    if (json_is_integer(value))
        return str_format(arena, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    return field_text(object, path);
}

Moment field_moment(const json_t *object, const char *path)
{
    struct tm date = {0};
    const char *rest = strptime(field_text(object, path).ptr, "%Y-%m-%dT%H:%M:%S", &date);
    if (!rest)
        return 0;
    Moment moment = (Moment)timegm(&date) * MOMENTS_IN_SECOND;
    if (*rest == '.')
        rest++;
    for (Moment unit = MOMENTS_IN_SECOND / DECIMAL; isdigit((unsigned char)*rest); unit /= DECIMAL)
        moment += (*rest++ - '0') * unit;
    struct tm zone = {0};
    if (!strptime(rest, "%z", &zone))
        return 0;
    return moment - (Moment)zone.tm_gmtoff * MOMENTS_IN_SECOND;
}

json_t *field_of_text(Str text)
{
    return json_stringn(text.len > 0 ? text.ptr : "", text.len);
}
