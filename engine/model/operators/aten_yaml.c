// Turns a native_functions.yaml into the rows that tools/aten_table.py writes.
#include "engine/base/buf.h"
#include "engine/model/operators/aten.h"

typedef struct {
    Str family;
    Str name;
    Str text;
} Row;

typedef VEC(Row) RowVec;

static bool dispatches_to(const Yaml *entry, Str key)
{
    const Yaml *dispatch = yaml_get(entry, S("dispatch"));
    FOR_EACH_MEMBER(keys, dispatch) {
        if (str_contains_word(keys->key, key))
            return true;
    }
    return false;
}

static bool is_composite(const Yaml *entry)
{
    if (yaml_get(entry, S("dispatch")))
        return dispatches_to(entry, S("CompositeImplicitAutograd"));
    return !yaml_get(entry, S("structured")) && !yaml_get(entry, S("structured_delegate"))
           && !yaml_get(entry, S("ufunc_inner_loop"));
}

static bool is_generic(const Yaml *entry)
{
    return dispatches_to(entry, S("CompositeExplicitAutograd"))
           || dispatches_to(entry, S("CompositeExplicitAutogradNonFunctional"));
}

// A list's members, or a single value.
static StrVec texts_of(Arena *arena, const Yaml *value)
{
    StrVec texts = {0};
    if (yaml_text(value).len)
        VEC_PUSH(arena, &texts, yaml_text(value));
    FOR_EACH_MEMBER(member, value)
        VEC_PUSH(arena, &texts, yaml_text(member));
    return texts;
}

static void add_row(Arena *arena, RowVec *rows, Str signature, Str flags, Str link, Str precomputed)
{
    Str text = str_format(arena, "%.*s\t%.*s\t%.*s\t%.*s", STR_ARG(signature), STR_ARG(flags),
                          STR_ARG(link), STR_ARG(precomputed));
    Str name = schema_name_of(signature);
    VEC_PUSH(arena, rows, (Row){schema_family_of(arena, name), name, str_trim(text)});
}

static void add_rows(Arena *arena, RowVec *rows, const Yaml *entry, Str signature)
{
    StrVec tags = texts_of(arena, yaml_get(entry, S("tags")));
    const char *elementwise = strvec_has(tags, S("pointwise")) ? "e" : "";
    bool is_structured = str_is(yaml_text(yaml_get(entry, S("structured"))), "True");
    Str flags = str_format(arena, "%s%s%s%s", is_composite(entry) ? "c" : "",
                           is_structured ? "s" : "", is_generic(entry) ? "g" : "", elementwise);
    add_row(arena, rows, signature, flags, yaml_text(yaml_get(entry, S("structured_delegate"))),
            str_join(arena, texts_of(arena, yaml_get(entry, S("precomputed"))), S(";")));

    // PyTorch generates no overloads for these, whatever `autogen:` lists.
    if (is_composite(entry) && !strvec_has(tags, S("core")))
        return;
    StrVec generated = str_split(arena, yaml_text(yaml_get(entry, S("autogen"))), S(","));
    FOR_EACH(name, generated) {
        if (str_trim(*name).len)
            add_row(arena, rows, str_trim(*name), str_format(arena, "%sa", elementwise),
                    schema_name_of(signature), S(""));
    }
}

static int compare_rows(const void *left, const void *right)
{
    const Row *a = left;
    const Row *b = right;
    int order = str_compare(a->family, b->family);
    order = order ? order : str_compare(a->name, b->name);
    return order ? order : str_compare(a->text, b->text);
}

static bool fits_in_a_row(Arena *arena, Str signature)
{
    return schema_parse(arena, signature) && !str_contains(signature, S("\n"))
           && !str_contains(signature, S("\t"));
}

const Aten *aten_from_yaml(Arena *arena, const Rules *rules, Str path, Str bytes, Error *error)
{
    const Yaml *entries = yaml_read(arena, path, bytes, &rules->yaml_limits, error);
    if (!entries)
        return NULL;
    if (entries->kind != YAML_LIST || !entries->members.count) {
        error_set(error, "%.*s:1: expected a list of `func:` entries, as in native_functions.yaml",
                  STR_ARG(path));
        return NULL;
    }
    RowVec rows = {0};
    FOR_EACH_MEMBER(entry, entries) {
        Str signature = str_trim(yaml_text(yaml_get(entry, S("func"))));
        if (!fits_in_a_row(arena, signature)) {
            error_set(error, "%.*s:%u: expected `func: name(arguments) -> returns` on one line",
                      STR_ARG(path), entry->line);
            return NULL;
        }
        add_rows(arena, &rows, entry, signature);
    }
    VEC_SORT(&rows, compare_rows);
    Buf table = buf_new(arena);
    FOR_EACH(row, rows) {
        // Two entries may ask for the same overload.
        if (row == rows.items || !str_eq(row[-1].name, row->name))
            buf_printf(&table, "%.*s\n", STR_ARG(row->text));
    }
    return aten_from_table(arena, buf_text(&table));
}
