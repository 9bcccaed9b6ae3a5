#include "engine/base/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    MOST_STEPS = 2000000, // from one starting place
    STEPS_FOR_ONE_TEXT = 50000000,
    LEAST_STEPS_FOR_A_BYTE = 8,
    MATCH_HEAP_KIB = 65536,
    MESSAGE_SIZE = 256,
};

struct Regex {
    pcre2_code *code;
};

static void release(void *resource)
{
    Regex *regex = resource;
    pcre2_code_free(regex->code);
}

static PCRE2_SPTR bytes_of(Str text)
{
    return (PCRE2_SPTR)(text.ptr ? text.ptr : "");
}

const Regex *regex_compile(Arena *arena, Str pattern, Error *error)
{
    int failure = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *code = pcre2_compile(bytes_of(pattern), pattern.len, 0, &failure, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR cause[MESSAGE_SIZE];
        pcre2_get_error_message(failure, cause, sizeof cause);
        error_set(error, "%s at character %zu of the pattern", (const char *)cause, offset);
        return NULL;
    }
    // Where there is no JIT, the interpreter does the same work.
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);

    Regex *regex = NEW(arena, Regex);
    regex->code = code;
    arena_defer(arena, release, regex);
    return regex;
}

static void copy_groups(RegexMatch *match, pcre2_match_data *data, size_t count, Str text)
{
    const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(data);
    for (size_t i = 0; i < count; i++) {
        PCRE2_SIZE start = bounds[2 * i];
        PCRE2_SIZE end = bounds[2 * i + 1];
        if (start != PCRE2_UNSET && start <= end)
            match->groups[i] = str_slice(text, start, end);
    }
}

// PCRE2 counts afresh at each starting place, so a long text gets fewer steps for each.
static pcre2_match_context *limits_for(Str text)
{
    size_t steps = STEPS_FOR_ONE_TEXT / (text.len + 1) + LEAST_STEPS_FOR_A_BYTE * text.len;
    pcre2_match_context *limits = pcre2_match_context_create(NULL);
    if (!limits)
        out_of_memory();
    pcre2_set_match_limit(limits, steps < MOST_STEPS ? (uint32_t)steps : MOST_STEPS);
    pcre2_set_heap_limit(limits, MATCH_HEAP_KIB);
    return limits;
}

RegexResult regex_search(RegexMatch *match, const Regex *regex, Str text)
{
    if (match)
        *match = (RegexMatch){0};
    if (!regex)
        return REGEX_NO_MATCH;
    pcre2_match_data *data = pcre2_match_data_create(REGEX_GROUPS, NULL);
    if (!data)
        out_of_memory();
    pcre2_match_context *limits = limits_for(text);
    int found = pcre2_match(regex->code, bytes_of(text), text.len, 0, 0, data, limits);
    // The JIT's stack is small; the interpreter keeps its own on the heap.
    if (found == PCRE2_ERROR_JIT_STACKLIMIT) {
        found = pcre2_match(regex->code, bytes_of(text), text.len, 0, PCRE2_NO_JIT, data, limits);
    }
    // Zero means that there are more groups than were asked for.
    if (found >= 0 && match)
        copy_groups(match, data, found == 0 ? REGEX_GROUPS : (size_t)found, text);
    pcre2_match_data_free(data);
    pcre2_match_context_free(limits);
    if (found >= 0)
        return REGEX_MATCH;
    return found == PCRE2_ERROR_NOMATCH ? REGEX_NO_MATCH : REGEX_GAVE_UP;
}

Str regex_library_version(Arena *arena)
{
    char *version = NEW_ARRAY(arena, char, (size_t)pcre2_config(PCRE2_CONFIG_VERSION, NULL));
    pcre2_config(PCRE2_CONFIG_VERSION, version);
    return str_copy(arena, (Str){version, strcspn(version, " ")});
}
