// Python's strings, as far as names of functions, devices and dtypes are made from them.
#include <ctype.h>

#include "engine/model/tests/evaluator/tensor.h"

typedef Value *TextMethod(Evaluator *ev, Str text, const Arguments *arguments);

static Value *string_new(Evaluator *ev, Str text)
{
    return value_text(ev, VALUE_STRING, text);
}

static bool is_whole_text(const Value *value)
{
    return value_is(value, VALUE_STRING) && !value->is_incomplete;
}

Value *value_as_text(Evaluator *ev, const Value *value)
{
    Value *text = value_new(ev, VALUE_STRING);
    int64_t integer = 0;
    if (value->kind == VALUE_STRING || value->kind == VALUE_DEVICE) {
        text->text = value->text;
        text->is_incomplete = value->is_incomplete;
    } else if (value->kind == VALUE_DTYPE) {
        text->text = str_concat(ev->arena, S("torch."), dtype_name(value->dtype));
    } else if (value->kind == VALUE_NUMBER && !value->is_float
               && value_to_integer(&integer, value)) {
        text->text = str_format(ev->arena, "%lld", (long long)integer);
    } else {
        text->is_incomplete = true;
    }
    return text;
}

Value *text_join(Evaluator *ev, const Value *left, const Value *right)
{
    Value *text = value_copy(ev, left);
    right = value_as_text(ev, right);
    if (left->is_incomplete || left->text.len + right->text.len > MAX_TEXT_LENGTH) {
        text->is_incomplete = true;
        return text;
    }
    spend(ev, (left->text.len + right->text.len) / sizeof(Str));
    text->text = str_concat(ev->arena, left->text, right->text);
    text->is_incomplete = right->is_incomplete;
    return text;
}

// Puts the values in turn where `field` stands. What follows `opening` in any other way is unknown.
static Value *fill_in(Evaluator *ev, Str rest, ValueVec values, Str opening, Str field)
{
    Value *text = string_new(ev, S(""));
    for (size_t i = 0; !text->is_incomplete; i++) {
        Str literal;
        bool has_field = str_cut(&literal, NULL, rest, opening);
        text = text_join(ev, text, string_new(ev, literal));
        if (!has_field)
            break;
        rest = str_skip(rest, literal.len);
        text->is_incomplete |= i >= values.count || !str_starts_with(rest, field);
        if (!text->is_incomplete)
            text = text_join(ev, text, values.items[i]);
        rest = str_without_prefix(rest, field);
    }
    return text;
}

Value *text_interpolate(Evaluator *ev, const Value *format, Value *values)
{
    ValueVec items = values->kind == VALUE_LIST ? values->items : (ValueVec){&values, 1, 1};
    Value *text = fill_in(ev, format->text, items, S("%"), S("%s"));
    text->is_incomplete |= format->is_incomplete;
    return text;
}

Value *text_item(Evaluator *ev, const Value *text, const Value *index)
{
    int64_t length = (int64_t)text->text.len;
    Span span = {.count = 1, .step = 1};
    if (text->is_incomplete)
        return NULL;
    if (index->kind == VALUE_SLICE) {
        if (!slice_span(&span, index, length) || span.step != 1)
            return NULL;
    } else if (!value_to_integer(&span.start, index) || span.start < -length
               || span.start >= length) {
        return NULL;
    }
    size_t start = (size_t)(span.start < 0 ? span.start + length : span.start);
    return string_new(ev, str_slice(text->text, start, start + (size_t)span.count));
}

static Value *text_format(Evaluator *ev, Str text, const Arguments *arguments)
{
    return fill_in(ev, text, arguments->positional, S("{"), S("{}"));
}

static Value *text_lower(Evaluator *ev, Str text, const Arguments *arguments)
{
    (void)arguments;
    return string_new(ev, str_lower(ev->arena, text));
}

static Value *text_strip(Evaluator *ev, Str text, const Arguments *arguments)
{
    return arguments->positional.count ? NULL : string_new(ev, str_trim(text));
}

static Value *text_rstrip(Evaluator *ev, Str text, const Arguments *arguments)
{
    const Value *dropped = argument(arguments, 0, NULL);
    if (!is_whole_text(dropped))
        return NULL;
    while (text.len && str_contains(dropped->text, str_skip(text, text.len - 1)))
        text.len--;
    return string_new(ev, text);
}

static Value *has_affix(Evaluator *ev, Str text, Value *affixes, bool (*has)(Str, Str))
{
    ValueVec options = value_is(affixes, VALUE_LIST) ? affixes->items : (ValueVec){&affixes, 1, 1};
    FOR_EACH(option, options) {
        if (!is_whole_text(*option))
            return NULL;
        if (has(text, (*option)->text))
            return value_bool(ev, true);
    }
    return value_bool(ev, false);
}

static Value *text_startswith(Evaluator *ev, Str text, const Arguments *arguments)
{
    return has_affix(ev, text, argument(arguments, 0, NULL), str_starts_with);
}

static Value *text_endswith(Evaluator *ev, Str text, const Arguments *arguments)
{
    return has_affix(ev, text, argument(arguments, 0, NULL), str_ends_with);
}

static Value *text_removeprefix(Evaluator *ev, Str text, const Arguments *arguments)
{
    const Value *prefix = argument(arguments, 0, NULL);
    return is_whole_text(prefix) ? string_new(ev, str_without_prefix(text, prefix->text)) : NULL;
}

static Value *text_removesuffix(Evaluator *ev, Str text, const Arguments *arguments)
{
    const Value *suffix = argument(arguments, 0, NULL);
    return is_whole_text(suffix) ? string_new(ev, str_without_suffix(text, suffix->text)) : NULL;
}

static Value *text_replace(Evaluator *ev, Str text, const Arguments *arguments)
{
    const Value *old = argument(arguments, 0, NULL);
    const Value *new = argument(arguments, 1, NULL);
    if (!is_whole_text(old) || !is_whole_text(new) || old->text.len == 0)
        return NULL;
    StrVec parts = str_split(ev->arena, text, old->text);
    if (text.len + parts.count * new->text.len > MAX_TEXT_LENGTH)
        return NULL;
    return string_new(ev, str_join(ev->arena, parts, new->text));
}

static StrVec split_at_spaces(Arena *arena, Str text)
{
    StrVec words = {0};
    for (size_t start = 0, end = 0; start < text.len; start = ++end) {
        while (end < text.len && !isspace((unsigned char)text.ptr[end]))
            end++;
        if (end > start)
            VEC_PUSH(arena, &words, str_slice(text, start, end));
    }
    return words;
}

static Value *text_split(Evaluator *ev, Str text, const Arguments *arguments)
{
    const Value *separator = argument(arguments, 0, "sep");
    if (value_is_given(separator) && (!is_whole_text(separator) || separator->text.len == 0))
        return NULL;
    StrVec parts = value_is_given(separator) ? str_split(ev->arena, text, separator->text)
                                             : split_at_spaces(ev->arena, text);
    Value *list = value_new(ev, VALUE_LIST);
    FOR_EACH(part, parts)
        list_add(ev, list, string_new(ev, *part));
    return list;
}

static Value *text_join_all(Evaluator *ev, Str separator, const Arguments *arguments)
{
    ValueVec parts;
    value_items(&parts, ev, argument(arguments, 0, NULL));
    Value *text = string_new(ev, S(""));
    for (size_t i = 0; i < parts.count && !text->is_incomplete; i++) {
        if (i > 0)
            text = text_join(ev, text, string_new(ev, separator));
        text = text_join(ev, text, parts.items[i]);
    }
    return text;
}

static const struct {
    const char *name;
    TextMethod *call;
} methods[] = {
    {"endswith", text_endswith},
    {"format", text_format},
    {"join", text_join_all},
    {"lower", text_lower},
    {"removeprefix", text_removeprefix},
    {"removesuffix", text_removesuffix},
    {"replace", text_replace},
    {"rstrip", text_rstrip},
    {"split", text_split},
    {"startswith", text_startswith},
    {"strip", text_strip},
};

Value *call_text_method(Evaluator *ev, const Value *text, Str name, const Arguments *arguments)
{
    for (size_t i = 0; i < COUNT_OF(methods) && !text->is_incomplete; i++) {
        if (str_is(name, methods[i].name) && spend(ev, text->text.len))
            return methods[i].call(ev, text->text, arguments);
    }
    return NULL;
}
