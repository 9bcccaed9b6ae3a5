#include "engine/base/text.h"

#include "engine/base/buf.h"

// The name in `{name}` at the start of `rest`; empty if no placeholder starts there.
static Str placeholder_at(Str rest)
{
    if (!str_starts_with(rest, S("{")))
        return (Str){0};
    size_t end = 1;
    while (end < rest.len && char_is_word(rest.ptr[end]))
        end++;
    return end < rest.len && rest.ptr[end] == '}' ? str_slice(rest, 1, end) : (Str){0};
}

static const TextArg *find_arg(const TextArg *args, Str name)
{
    for (size_t i = 0; args && name.len && i < MAX_TEXT_ARGS && args[i].name; i++) {
        if (str_is(name, args[i].name))
            return &args[i];
    }
    return NULL;
}

static Str substitute(Arena *arena, Str pattern, const TextArg *args)
{
    Buf filled = buf_new(arena);
    while (pattern.len) {
        Str name = placeholder_at(pattern);
        const TextArg *arg = find_arg(args, name);
        buf_add(&filled, arg ? arg->value : str_slice(pattern, 0, 1));
        pattern = str_skip(pattern, arg ? name.len + 2 : 1);
    }
    return buf_text(&filled);
}

static void add_part(Arena *arena, Text *text, TextPart part, const TextArg *args)
{
    part.text = substitute(arena, part.text, args);
    part.language = substitute(arena, part.language, args);
    if (part.text.len)
        VEC_PUSH(arena, text, part);
}

static void add_inline_parts(Arena *arena, Text *text, Str pattern, const TextArg *args)
{
    for (bool is_code = false; pattern.len; is_code = !is_code) {
        TextPart part = {.kind = is_code ? TEXT_CODE : TEXT_PROSE};
        str_cut(&part.text, &pattern, pattern, S("`"));
        add_part(arena, text, part, args);
    }
}

Text text_fill(Arena *arena, Str pattern, const TextArg *args)
{
    Text text = {0};
    while (pattern.len) {
        Str prose;
        bool has_block = str_cut(&prose, &pattern, pattern, S("```"));
        add_inline_parts(arena, &text, str_trim(prose), args);
        if (!has_block)
            break;
        TextPart block = {.kind = TEXT_BLOCK};
        str_cut(&block.language, &pattern, pattern, S("\n"));
        str_cut(&block.text, &pattern, pattern, S("```"));
        block.text = str_without_suffix(block.text, S("\n"));
        add_part(arena, &text, block, args);
    }
    return text;
}

void text_append(Arena *arena, Text *text, Text more)
{
    FOR_EACH(part, more)
        VEC_PUSH(arena, text, *part);
}

void text_add_sentence(Arena *arena, Text *text, Text sentence)
{
    if (text->count && sentence.count)
        VEC_PUSH(arena, text, (TextPart){.kind = TEXT_PROSE, .text = S(" ")});
    text_append(arena, text, sentence);
}

Str text_plain(Arena *arena, Text text)
{
    Buf plain = buf_new(arena);
    FOR_EACH(part, text) {
        if (part->kind == TEXT_BLOCK)
            buf_printf(&plain, "\n```%.*s\n", STR_ARG(part->language));
        else if (part->kind == TEXT_CODE)
            buf_add_char(&plain, '`');
        buf_add(&plain, part->text);
        if (part->kind != TEXT_PROSE)
            buf_add(&plain, part->kind == TEXT_BLOCK ? S("\n```") : S("`"));
    }
    return buf_text(&plain);
}

StrVec text_placeholders(Arena *arena, Str pattern)
{
    StrVec names = {0};
    for (; pattern.len; pattern = str_skip(pattern, 1)) {
        Str name = placeholder_at(pattern);
        if (name.len)
            strvec_add_once(arena, &names, name);
    }
    return names;
}
