#include "engine/model/operators/schema.h"

#include "engine/base/buf.h"

// The offset of the first `wanted` outside brackets and quotes, or the length of the text.
static size_t find_outside_brackets(Str text, char wanted)
{
    int depth = 0;
    char quote = 0;
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if (quote) {
            if (c == '\\')
                i++;
            else if (c == quote)
                quote = 0;
        } else if (c == wanted && depth == 0) {
            return i;
        } else if (c == '"' || c == '\'') {
            quote = c;
        } else {
            depth += (c == '(' || c == '[') - (c == ')' || c == ']');
        }
    }
    return text.len;
}

static StrVec split_at_commas(Arena *arena, Str text)
{
    StrVec parts = {0};
    for (text = str_trim(text); text.len;) {
        size_t comma = find_outside_brackets(text, ',');
        VEC_PUSH(arena, &parts, str_trim(str_slice(text, 0, comma)));
        text = str_skip(text, comma + 1);
    }
    return parts;
}

static Str without_alias_marks(Arena *arena, Str type)
{
    Buf plain = buf_new(arena);
    bool is_in_mark = false;
    for (size_t i = 0; i < type.len; i++) {
        char c = type.ptr[i];
        if (c == '(' || c == ')')
            is_in_mark = c == '(';
        else if (!is_in_mark && c != '!' && c > ' ')
            buf_add_char(&plain, c);
    }
    return buf_text(&plain);
}

// argument = type name ("=" default)?
static SchemaArgument parse_argument(Arena *arena, Str text)
{
    size_t equals = find_outside_brackets(text, '=');
    Str declared = str_trim(str_slice(text, 0, equals));
    size_t name_start = declared.len;
    while (name_start > 0 && char_is_word(declared.ptr[name_start - 1]))
        name_start--;
    Str type = str_slice(declared, 0, name_start);
    return (SchemaArgument){
        .name = str_skip(declared, name_start),
        .type = without_alias_marks(arena, type),
        .default_value = str_trim(str_skip(text, equals + 1)),
        .is_written = str_contains(type, S("!")),
    };
}

static SchemaArgumentVec parse_arguments(Arena *arena, Str text)
{
    SchemaArgumentVec arguments = {0};
    bool is_keyword_only = false;
    StrVec parts = split_at_commas(arena, text);
    FOR_EACH(part, parts) {
        if (str_is(*part, "*")) {
            is_keyword_only = true;
            continue;
        }
        VEC_PUSH(arena, &arguments, parse_argument(arena, *part));
        VEC_LAST(arguments).is_keyword_only = is_keyword_only;
    }
    return arguments;
}

Str schema_name_of(Str signature)
{
    Str name;
    Str unqualified;
    str_cut(&name, NULL, signature, S("("));
    return str_trim(str_cut(NULL, &unqualified, name, S("::")) ? unqualified : name);
}

Str schema_family_of(Arena *arena, Str name)
{
    Str base;
    str_cut(&base, NULL, name, S("."));
    if (!str_starts_with(base, S("__")) || !str_ends_with(base, S("__")))
        return str_without_suffix(base, S("_"));
    if (str_starts_with(base, S("__i")))
        return str_concat(arena, S("__"), str_without_prefix(base, S("__i")));
    return base;
}

bool schema_argument_is_output(const SchemaArgument *argument)
{
    return argument->is_keyword_only && argument->is_written;
}

static void set_name_and_form(Arena *arena, Schema *schema, Str name)
{
    Str base;
    str_cut(&base, NULL, name, S("."));
    schema->name = name;
    schema->family = schema_family_of(arena, name);
    schema->is_in_place = !str_eq(base, schema->family);
    FOR_EACH(argument, schema->arguments)
        schema->is_out |= schema_argument_is_output(argument);
}

// schema = name "(" arguments ")" "->" returns
Schema *schema_parse(Arena *arena, Str signature)
{
    Str rest;
    Str name = schema_name_of(signature);
    if (!name.len || !str_cut(NULL, &rest, signature, S("(")))
        return NULL;
    size_t close = find_outside_brackets(rest, ')');
    Str returns = str_trim(str_skip(rest, close + 1));
    if (!str_starts_with(returns, S("->")))
        return NULL;

    Schema *schema = NEW(arena, Schema);
    schema->arguments = parse_arguments(arena, str_slice(rest, 0, close));
    schema->returns = str_trim(str_without_prefix(returns, S("->")));
    set_name_and_form(arena, schema, name);
    return schema;
}

Schema *schema_inferred(Arena *arena, Str name)
{
    Schema *schema = NEW(arena, Schema);
    schema->is_inferred = true;
    set_name_and_form(arena, schema, name);
    return schema;
}

// Factories take dtype, layout, device and pin_memory in a row; their out forms take none of them.
static size_t skip_tensor_options(const Schema *schema, size_t index)
{
    static const char *const options[] = {"dtype", "layout", "device", "pin_memory"};
    if (index + COUNT_OF(options) > schema->arguments.count)
        return index;
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (!str_is(schema->arguments.items[index + i].name, options[i]))
            return index;
    }
    return index + COUNT_OF(options);
}

// The first argument from `index` on that all forms of an overload share.
static size_t next_shared_argument(const Schema *schema, size_t index)
{
    index = skip_tensor_options(schema, index);
    while (index < schema->arguments.count
           && schema_argument_is_output(&schema->arguments.items[index]))
        index++;
    return index;
}

static void add_outputs(Arena *arena, Schema *schema, const Schema *source)
{
    Str returned = source->returns;
    if (str_starts_with(returned, S("(")))
        returned = str_slice(returned, 1, returned.len - 1);
    StrVec types = split_at_commas(arena, returned);
    if (source->is_in_place && source->arguments.count) {
        types = (StrVec){0};
        VEC_PUSH(arena, &types, source->arguments.items[0].type);
    }
    for (size_t i = 0; i < types.count; i++) {
        Str type;
        str_cut(&type, NULL, types.items[i], S(" "));
        SchemaArgument output = {
            .name = types.count == 1 ? S("out") : str_format(arena, "out%zu", i),
            .type = without_alias_marks(arena, type),
            .is_keyword_only = true,
            .is_written = true,
        };
        if (str_starts_with(type, S("Tensor")))
            VEC_PUSH(arena, &schema->arguments, output);
    }
}

Schema *schema_autogenerated(Arena *arena, const Schema *source, Str name)
{
    Schema *schema = NEW(arena, Schema);
    bool is_out = str_ends_with(name, S(".out")) || str_ends_with(name, S("_out"));
    for (size_t i = next_shared_argument(source, 0); i < source->arguments.count;
         i = next_shared_argument(source, i + 1)) {
        SchemaArgument argument = source->arguments.items[i];
        argument.is_written &= is_out && !(source->is_in_place && i == 0);
        VEC_PUSH(arena, &schema->arguments, argument);
    }
    if (is_out)
        add_outputs(arena, schema, source);
    schema->is_autogenerated = true;
    set_name_and_form(arena, schema, name);
    return schema;
}

bool schemas_are_siblings(const Schema *a, const Schema *b)
{
    if (!str_eq(a->family, b->family))
        return false;
    size_t i = next_shared_argument(a, 0);
    size_t k = next_shared_argument(b, 0);
    while (i < a->arguments.count && k < b->arguments.count) {
        const SchemaArgument *left = &a->arguments.items[i];
        const SchemaArgument *right = &b->arguments.items[k];
        if (!str_eq(left->type, right->type) || !str_eq(left->name, right->name))
            return false;
        i = next_shared_argument(a, i + 1);
        k = next_shared_argument(b, k + 1);
    }
    return i == a->arguments.count && k == b->arguments.count;
}

// A line is `name -> arguments`, which replace that one, or bare arguments, which are added.
// An empty `name` asks for the latter.
static bool add_precomputed(Arena *arena, SchemaArgumentVec *arguments, StrVec lines, Str name)
{
    FOR_EACH(line, lines) {
        Str replaced;
        Str added;
        if (!str_cut(&replaced, &added, *line, S("->"))) {
            replaced = S("");
            added = *line;
        }
        if (!str_eq(str_trim(replaced), name))
            continue;
        SchemaArgumentVec parsed = parse_arguments(arena, added);
        FOR_EACH(argument, parsed)
            VEC_PUSH(arena, arguments, *argument);
        return true;
    }
    return false;
}

SchemaArgumentVec schema_kernel_arguments(Arena *arena, const Schema *schema)
{
    if (!schema->precomputed.len)
        return schema->arguments;
    StrVec lines = str_split(arena, schema->precomputed, S(";"));
    SchemaArgumentVec arguments = {0};
    FOR_EACH(input, schema->arguments) {
        if (!schema_argument_is_output(input)
            && !add_precomputed(arena, &arguments, lines, input->name))
            VEC_PUSH(arena, &arguments, *input);
    }
    add_precomputed(arena, &arguments, lines, S(""));
    FOR_EACH(output, schema->arguments) {
        if (schema_argument_is_output(output))
            VEC_PUSH(arena, &arguments, *output);
    }
    return arguments;
}

Str schema_arguments_text(Arena *arena, SchemaArgumentVec arguments)
{
    Buf text = buf_new(arena);
    bool has_star = false;
    FOR_EACH(argument, arguments) {
        buf_add(&text, text.len ? S(", ") : S(""));
        buf_add(&text, argument->is_keyword_only && !has_star ? S("*, ") : S(""));
        has_star |= argument->is_keyword_only;
        buf_printf(&text, "%.*s %.*s", STR_ARG(argument->type), STR_ARG(argument->name));
        if (argument->default_value.len)
            buf_printf(&text, "=%.*s", STR_ARG(argument->default_value));
    }
    return buf_text(&text);
}
