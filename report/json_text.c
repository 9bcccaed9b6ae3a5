#include "report/json_text.h"

#include <stdlib.h>

#include "report/safe_text.h"

enum {
    FIRST_SUPPLEMENTARY = 0x10000,
    HIGH_SURROGATES = 0xD800,
    LOW_SURROGATES = 0xDC00,
    SURROGATE_RANGE = 0x400,
};

json_t *json_of_str(Arena *arena, Str text)
{
    Str valid = safe_utf8(arena, text);
    return json_stringn_nocheck(valid.len > 0 ? valid.ptr : "", valid.len);
}

json_t *json_of_str_or_null(Arena *arena, Str text)
{
    return text.len > 0 ? json_of_str(arena, text) : json_null();
}

json_t *json_of_strs(Arena *arena, StrVec texts)
{
    json_t *array = json_array();
    FOR_EACH(text, texts)
        json_array_append_new(array, json_of_str(arena, *text));
    return array;
}

json_t *json_of_text(Arena *arena, Text text)
{
    return json_of_str(arena, text_plain(arena, text));
}

void json_put(json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new_nocheck(object, key, value) != 0)
        out_of_memory();
}

static void add_escape(Buf *out, uint32_t code)
{
    if (code < FIRST_SUPPLEMENTARY) {
        buf_printf(out, "\\u%04X", code);
        return;
    }
    code -= FIRST_SUPPLEMENTARY;
    add_escape(out, HIGH_SURROGATES + code / SURROGATE_RANGE);
    add_escape(out, LOW_SURROGATES + code % SURROGATE_RANGE);
}

void json_write_document(Buf *out, json_t *document)
{
    char *dump = json_dumps(document, JSON_INDENT(2));
    json_decref(document);
    if (!dump)
        out_of_memory();
    for (Str rest = str_from(dump); rest.len > 0;) {
        Character character = character_at(rest);
        bool is_hidden = character.code != '\n' && character_is_hidden(character.code);
        if (is_hidden || str_starts_with(rest, S("##[")))
            add_escape(out, character.code);
        else
            buf_add(out, str_slice(rest, 0, character.len));
        rest = str_skip(rest, character.len);
    }
    buf_add_char(out, '\n');
    free(dump);
}
