// Finds C++ definitions and marked names by text, so that few files have to be parsed.
#include <ctype.h>

#include "engine/model/operators/entries.h"

// Whether a type or a macro's bracket stands before the name at `offset`, and not an operator.
static bool may_start_definition(Str text, size_t offset)
{
    while (offset && (char_is_word(text.ptr[offset - 1]) || text.ptr[offset - 1] == ':'))
        offset--;
    Str before = str_trim(str_slice(text, 0, offset));
    if (!before.len || str_ends_with(before, S("return")) || str_ends_with(before, S("->")))
        return false;
    char last = before.ptr[before.len - 1];
    if (last == '(')
        return before.len > 1 && isupper((unsigned char)before.ptr[before.len - 2]);
    return char_is_word(last) || (last && strchr("&*>/", last));
}

static bool may_define(Str text, Str name)
{
    for (size_t at = str_find_word(text, name, 0); at != STR_NOT_FOUND;
         at = str_find_word(text, name, at + 1)) {
        if (may_start_definition(text, at))
            return true;
    }
    return !text.len;
}

UnitVec cpp_definitions(Codebase *codebase, Str name)
{
    UnitVec found = {0};
    StrVec paths = file_set_with_word(layout_cpp_sources(codebase), name);
    FOR_EACH(path, paths) {
        if (!may_define(file_text(codebase, *path), name))
            continue;
        UnitVec units = units_named(unit_file(codebase, *path), name);
        FOR_EACH(unit, units)
            VEC_PUSH(codebase->arena, &found, *unit);
    }
    return found;
}

static void add_pasted_form(Arena *arena, StrVec *needles, Str before, Str after)
{
    VEC_PUSH(arena, needles, str_format(arena, "%.*s##%.*s", STR_ARG(before), STR_ARG(after)));
    VEC_PUSH(arena, needles,
             str_format(arena, before.len ? "%.*s ##%.*s" : "%.*s## %.*s", STR_ARG(before),
                        STR_ARG(after)));
}

static void *find_pasting_files(Codebase *codebase)
{
    StrVec *paths = NEW(codebase->arena, StrVec);
    *paths = file_set_with_any(layout_cpp_sources(codebase), (StrVec){&S("##"), 1});
    return paths;
}

bool cpp_name_may_be_pasted(Codebase *codebase, Str name)
{
    StrVec needles = {0};
    for (size_t i = 1; i + 1 < name.len; i++) {
        if (name.ptr[i] != '_')
            continue;
        add_pasted_form(codebase->arena, &needles, S(""), str_skip(name, i));
        add_pasted_form(codebase->arena, &needles, str_slice(name, 0, i + 1), S(""));
    }
    const StrVec *pasting = needles.count ? codebase_model(codebase, find_pasting_files) : NULL;
    return pasting && codebase_search(codebase, *pasting, needles).count;
}

StrVec cpp_marked_names(Codebase *codebase, Str path)
{
    static const char *const lists[] = {"stub_macros", "structured_macros"};
    Str text = file_text(codebase, path);
    StrVec names = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        StrVec macros = setting_texts(layout_of(codebase)->cpp, lists[i]);
        FOR_EACH(macro, macros) {
            for (size_t at = str_find_word(text, *macro, 0); at != STR_NOT_FOUND;
                 at = str_find_word(text, *macro, at + 1)) {
                Str rest = str_trim(str_skip(text, at + macro->len));
                rest = str_trim(str_without_prefix(rest, S("(")));
                size_t end = 0;
                while (end < rest.len && (char_is_word(rest.ptr[end]) || rest.ptr[end] == ':'))
                    end++;
                VEC_PUSH(codebase->arena, &names, name_last_part(str_slice(rest, 0, end)));
            }
        }
    }
    return names;
}
