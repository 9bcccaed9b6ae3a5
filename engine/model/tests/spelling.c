#include "engine/model/tests/spelling.h"

#include "engine/base/path.h"
#include "engine/model/tests/outline.h"
#include "engine/model/tests/vocabulary.h"

static void add_key(Arena *arena, StrVec *keys, Str name)
{
    strvec_add_once(arena, keys, spelling_key(arena, name));
}

// The keys of the table may be patterns.
static void add_listed(Arena *arena, const Yaml *table, StrVec *keys, Str name)
{
    FOR_EACH_MEMBER(entry, table) {
        StrVec aliases = wildcard_match(entry->key, name) ? setting_texts(entry, "") : (StrVec){0};
        FOR_EACH(alias, aliases)
            add_key(arena, keys, *alias);
    }
}

static void add_with_aliases(Arena *arena, const Yaml *settings, StrVec *keys, Str name)
{
    const Yaml *synonyms = setting(settings, "synonyms");
    FOR_EACH_MEMBER(group, synonyms) {
        if (setting_lists(group, "", name))
            name = group->key;
    }
    add_key(arena, keys, name);
    add_listed(arena, synonyms, keys, name);
    add_listed(arena, setting(settings, "spellings"), keys, name);
}

// `native_layer_norm` is called as `layer_norm`, and `max_pool2d_with_indices` as `max_pool2d`.
static void add_public_names(Arena *arena, const Yaml *settings, StrVec *keys, Str name)
{
    add_with_aliases(arena, settings, keys, name);
    while (str_starts_with(name, S("_")))
        name = str_skip(name, 1);
    name = str_without_suffix(name, S("__"));
    add_with_aliases(arena, settings, keys, name);
    StrVec prefixes = setting_texts(settings, "dropped_prefixes");
    StrVec suffixes = setting_texts(settings, "dropped_suffixes");
    FOR_EACH(prefix, prefixes)
        name = str_without_prefix(name, *prefix);
    add_with_aliases(arena, settings, keys, name);
    FOR_EACH(suffix, suffixes)
        name = str_without_suffix(name, *suffix);
    add_with_aliases(arena, settings, keys, name);
}

static StrVec keys_without(Arena *arena, StrVec keys, StrVec unwanted)
{
    StrVec rest = {0};
    FOR_EACH(key, keys) {
        if (!strvec_has(unwanted, *key))
            VEC_PUSH(arena, &rest, *key);
    }
    return rest;
}

static void add_symbols(Arena *arena, Spellings *spellings, const Yaml *table, bool is_unary)
{
    FOR_EACH_MEMBER(entry, table) {
        Str key = spelling_key(arena, entry->text);
        if (strvec_has(spellings->calls, key) || strvec_has(spellings->gradients_of, key))
            VEC_PUSH(arena, &spellings->symbols, symbol_key(arena, entry->key, is_unary));
    }
}

// Calls that a test makes without naming them: `x[i]`, `x.half()`, `x.to(device)`.
static void add_implied(Arena *arena, const Yaml *settings, Spellings *spellings)
{
    FOR_EACH_MEMBER(entry, setting(settings, "implied")) {
        if (!strvec_has(spellings->calls, spelling_key(arena, entry->text)))
            continue;
        if (!str_is(entry->key, "move") && !str_is(entry->key, "cast")) {
            strvec_add_once(arena, &spellings->symbols, symbol_key(arena, S("[]"), false));
            continue;
        }
        StrVec converters = setting_texts(settings, "tensors.convert");
        FOR_EACH(name, converters)
            add_key(arena, &spellings->symbols, *name);
        FOR_EACH_MEMBER(cast, setting(settings, "casts"))
            add_key(arena, &spellings->symbols, cast->key);
    }
}

Spellings operator_spellings(Codebase *codebase, Str name, const Operator *op)
{
    Arena *arena = codebase->arena;
    const Yaml *settings = setting(codebase->rules->settings, "tests");
    Spellings spellings = {0};
    add_public_names(arena, settings, &spellings.calls, name);
    Str forward;
    if (str_cut(&forward, NULL, name, setting_text(settings, "backward_mark"))) {
        add_public_names(arena, settings, &spellings.gradients_of, forward);
        // A pattern such as `upsample_*` matches both, but a forward call runs no backward kernel.
        spellings.calls = keys_without(arena, spellings.calls, spellings.gradients_of);
    }
    for (size_t i = 0; op && i < op->entries.count; i++) {
        const Node *entry = op->entries.items[i].node;
        if (entry && entry->tree->language == LANG_PYTHON)
            add_key(arena, &spellings.entries, entry->name);
    }
    add_symbols(arena, &spellings, setting(settings, "binary_operators"), false);
    add_symbols(arena, &spellings, setting(settings, "unary_operators"), true);
    add_implied(arena, settings, &spellings);
    const StrVec groups[] = {spellings.calls, spellings.gradients_of, spellings.entries};
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        FOR_EACH(key, groups[i])
            strvec_add_once(arena, &spellings.words, *key);
    }
    return spellings;
}

bool spellings_match(const Spellings *spellings, const Callee *callee)
{
    if (callee->is_backward)
        return strvec_has(spellings->gradients_of, callee->key);
    return strvec_has(spellings->calls, callee->key)
           || (callee->is_direct && strvec_has(spellings->entries, callee->key));
}

StrVec operators_called(Codebase *codebase, CalleeVec callees)
{
    StrVec called = {0};
    StrVec names = callees.count ? operator_names(codebase) : (StrVec){0};
    FOR_EACH(name, names) {
        Spellings spellings = operator_spellings(codebase, *name, NULL);
        bool is_called = false;
        FOR_EACH(callee, callees)
            is_called |= spellings_match(&spellings, callee);
        if (is_called)
            VEC_PUSH(codebase->arena, &called, *name);
    }
    return called;
}
