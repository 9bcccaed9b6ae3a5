#include "engine/model/kernels/entries.h"

#include "engine/syntax/cpp/lexer.h"

typedef struct {
    OperatorEntryVec entries;
    Map by_kernel;
} EntryIndex;

// `a {dense -> dense}, b{x, y -> z} c` names a, b and c.
static StrVec kernel_names(Arena *arena, const Yaml *func)
{
    Str text = str_join(arena, setting_texts(func, ""), S(","));
    StrVec names = {0};
    bool is_in_braces = false;
    size_t start = 0;
    for (size_t at = 0; at <= text.len; at++) {
        if (at < text.len && char_is_word(text.ptr[at]))
            continue;
        if (at > start && !is_in_braces)
            VEC_PUSH(arena, &names, str_slice(text, start, at));
        is_in_braces = text.ptr[at] == '{' || (is_in_braces && text.ptr[at] != '}');
        start = at + 1;
    }
    return names;
}

// argument: type name [= default]
static Str argument_name(Str argument)
{
    str_cut(&argument, NULL, argument, S("="));
    argument = str_trim(argument);
    size_t start = argument.len;
    while (start && char_is_word(argument.ptr[start - 1]))
        start--;
    return str_skip(argument, start);
}

static StrVec argument_names(Arena *arena, Str text)
{
    text = str_without_suffix(str_without_prefix(str_trim(text), S("(")), S(")"));
    StrVec names = {0};
    size_t start = 0;
    int depth = 0;
    bool is_quoted = false;
    for (size_t at = 0; at < text.len; at++) {
        char c = text.ptr[at];
        is_quoted ^= c == '"';
        if (is_quoted)
            continue;
        depth += (c == '{' || c == '(') - (c == '}' || c == ')');
        if (c == ',' && depth == 0) {
            VEC_PUSH(arena, &names, argument_name(str_slice(text, start, at)));
            start = at + 1;
        }
    }
    if (str_trim(str_skip(text, start)).len)
        VEC_PUSH(arena, &names, argument_name(str_skip(text, start)));
    return names;
}

// With no list of its own, the InferMeta function is called like the kernel.
static bool needs_wrapper(Arena *arena, const Yaml *entry)
{
    const Yaml *wanted = yaml_get(yaml_get(entry, S("infer_meta")), S("param"));
    const Yaml *passed = yaml_get(yaml_get(entry, S("kernel")), S("param"));
    if (!wanted || wanted->kind == YAML_EMPTY)
        return false;
    StrVec of_kernel = passed && passed->kind != YAML_EMPTY
                           ? setting_texts(passed, "")
                           : argument_names(arena, yaml_text(yaml_get(entry, S("args"))));
    return !str_eq(str_join(arena, setting_texts(wanted, ""), S(",")),
                   str_join(arena, of_kernel, S(",")));
}

static Str entry_name(const Rules *rules, const Yaml *entry)
{
    StrVec keys = setting_texts(rules->settings, "kernels.operator_keys");
    FOR_EACH(key, keys) {
        if (yaml_get(entry, *key))
            return yaml_text(yaml_get(entry, *key));
    }
    return (Str){0};
}

// The API generator takes the last of a repeated key, and real files have some.
static const Yaml *read_document(Codebase *codebase, Str path)
{
    Str bytes = {0};
    if (!codebase_text(&bytes, codebase, path))
        return NULL;
    YamlLimits limits = codebase->rules->yaml_limits;
    limits.last_duplicate_wins = true;
    Error error = {codebase->arena};
    const Yaml *document = yaml_read(codebase->arena, path, bytes, &limits, &error);
    if (!document)
        codebase_skip(codebase, path, error.message);
    return document;
}

static void read_entries(OperatorEntryVec *entries, Codebase *codebase, Str path)
{
    Arena *arena = codebase->arena;
    const Yaml *document = read_document(codebase, path);
    FOR_EACH_MEMBER(member, document) {
        const Yaml *kernel = yaml_get(yaml_get(member, S("kernel")), S("func"));
        const Yaml *infer_meta = yaml_get(yaml_get(member, S("infer_meta")), S("func"));
        OperatorEntry entry = {
            .name = entry_name(codebase->rules, member),
            .kernels = kernel_names(arena, kernel),
            .infer_meta = yaml_text(infer_meta),
            .needs_wrapper = needs_wrapper(arena, member),
            .path = path,
            .kernel_line = kernel ? kernel->line : member->line,
            .infer_meta_line = infer_meta ? infer_meta->line : member->line,
        };
        if (entry.name.len)
            VEC_PUSH(arena, entries, entry);
    }
}

static void *build_index(Codebase *codebase)
{
    EntryIndex *index = NEW(codebase->arena, EntryIndex);
    StrVec paths = codebase_files(codebase, codebase->rules->settings, "kernels.operator_files");
    FOR_EACH(path, paths)
        read_entries(&index->entries, codebase, *path);
    FOR_EACH(entry, index->entries) {
        FOR_EACH(kernel, entry->kernels) {
            if (!map_has(&index->by_kernel, *kernel))
                map_put(codebase->arena, &index->by_kernel, *kernel, entry);
        }
    }
    return index;
}

OperatorEntryVec operator_entries(Codebase *codebase)
{
    return ((const EntryIndex *)codebase_model(codebase, build_index))->entries;
}

const OperatorEntry *operator_entry_of_kernel(Codebase *codebase, Str kernel)
{
    return map_get(&((const EntryIndex *)codebase_model(codebase, build_index))->by_kernel, kernel);
}

const OperatorEntry *operator_entry_without_kernel(Codebase *codebase, Str name)
{
    OperatorEntryVec entries = operator_entries(codebase);
    FOR_EACH(entry, entries) {
        if (entry->kernels.count == 0 && str_eq(entry->name, name))
            return entry;
    }
    return NULL;
}

static OperatorEntryVec entries_in_changed_files(const Revisions *revisions, Codebase *side)
{
    OperatorEntryVec entries = {0};
    FOR_EACH(file, revisions->change->files) {
        Str path = side == revisions->head ? file->path : file->old_path;
        if (path.len && setting_selects(side->rules->settings, "kernels.operator_files", path))
            read_entries(&entries, side, path);
    }
    return entries;
}

static Str reference(Arena *arena, const OperatorEntry *entry, Str name)
{
    return str_format(arena, "%.*s %.*s", STR_ARG(entry->name), STR_ARG(name));
}

OperatorEntryVec operator_entries_added(Arena *arena, const Revisions *revisions)
{
    Map known = {0};
    OperatorEntryVec before = entries_in_changed_files(revisions, revisions->base);
    FOR_EACH(entry, before) {
        map_put(arena, &known, reference(arena, entry, entry->infer_meta), entry);
        FOR_EACH(kernel, entry->kernels)
            map_put(arena, &known, reference(arena, entry, *kernel), entry);
    }
    OperatorEntryVec added = {0};
    OperatorEntryVec after = entries_in_changed_files(revisions, revisions->head);
    FOR_EACH(entry, after) {
        OperatorEntry reduced = *entry;
        reduced.kernels = (StrVec){0};
        FOR_EACH(kernel, entry->kernels) {
            if (!map_has(&known, reference(arena, entry, *kernel)))
                VEC_PUSH(arena, &reduced.kernels, *kernel);
        }
        if (map_has(&known, reference(arena, entry, entry->infer_meta)))
            reduced.infer_meta = (Str){0};
        if (reduced.kernels.count || reduced.infer_meta.len)
            VEC_PUSH(arena, &added, reduced);
    }
    return added;
}

// Every word of the code, so that a comment does not count and a declaration by macro does.
static void *collect_infer_meta_words(Codebase *codebase)
{
    Map *words = NEW(codebase->arena, Map);
    StrVec paths =
        codebase_files(codebase, codebase->rules->settings, "kernels.infer_meta_sources");
    Arena *scratch = arena_new();
    FOR_EACH(path, paths) {
        Tree lexed = {LANG_CPP};
        if (codebase_text(&lexed.source, codebase, *path))
            cpp_lex(scratch, scratch, &lexed);
        FOR_EACH(token, lexed.tokens) {
            if (token->kind == TOKEN_WORD)
                map_put(codebase->arena, words,
                        str_slice(lexed.source, token->offset, token->offset + token->length),
                        NULL);
        }
        arena_reset(scratch);
    }
    arena_free(scratch);
    return words;
}

bool infer_meta_exists(Codebase *codebase, Str function)
{
    size_t qualifier = str_find_last(function, S(":"));
    Str name = qualifier == STR_NOT_FOUND ? function : str_skip(function, qualifier + 1);
    return map_has(codebase_model(codebase, collect_infer_meta_words), name);
}
