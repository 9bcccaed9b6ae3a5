#include "engine/model/kernels/macros.h"

#include "engine/base/buf.h"

#define VARIADIC "__VA_ARGS__"

enum {
    MAX_DEPTH = 32,
    MAX_PARAMETERS = 128,
    MAX_TOKENS = 2000000, // from all expansions in one file
};

Macros macros_new(Arena *arena)
{
    return (Macros){arena, .tokens_left = MAX_TOKENS};
}

static bool spend(Macros *macros, size_t tokens)
{
    macros->gave_up |= tokens > macros->tokens_left;
    macros->tokens_left -= macros->gave_up ? macros->tokens_left : tokens;
    return !macros->gave_up;
}

static bool token_is(StrVec tokens, size_t at, const char *text)
{
    return at < tokens.count && str_is(tokens.items[at], text);
}

const MacroDefinition *macros_define(Macros *macros, StrVec tokens, bool takes_arguments,
                                     const ConditionalArm *arm)
{
    if (tokens.count == 0)
        return NULL;
    MacroDefinition *definition = NEW(macros->arena, MacroDefinition);
    *definition = (MacroDefinition){tokens.items[0], takes_arguments, .arm = arm};
    size_t at = 1;
    TokenLists parameters = {0};
    if (takes_arguments
        && (!macros_take_arguments(&parameters, macros->arena, tokens, &at)
            || parameters.count > MAX_PARAMETERS))
        return NULL;
    FOR_EACH(parameter, parameters) {
        if (parameter->count)
            VEC_PUSH(macros->arena, &definition->parameters,
                     token_is(*parameter, 0, "...") ? S(VARIADIC) : parameter->items[0]);
    }
    definition->body = (StrVec){tokens.items + at, tokens.count - at};
    definition->earlier = map_get(&macros->definitions, definition->name);
    map_put(macros->arena, &macros->definitions, definition->name, definition);
    return definition;
}

void macros_import(Macros *macros, const MacroDefinition *definition)
{
    MacroDefinition *copy = NEW(macros->arena, MacroDefinition);
    *copy = *definition;
    copy->earlier = map_get(&macros->definitions, copy->name);
    map_put(macros->arena, &macros->definitions, copy->name, copy);
}

void macros_undefine(Macros *macros, Str name)
{
    map_put(macros->arena, &macros->definitions, name, NULL);
}

bool macros_take_arguments(TokenLists *arguments, Arena *arena, StrVec tokens, size_t *at)
{
    if (!token_is(tokens, *at, "("))
        return false;
    size_t start = *at + 1;
    size_t depth = 0;
    for (size_t i = start; i < tokens.count; i++) {
        bool closes = token_is(tokens, i, ")");
        if (depth == 0 && (closes || token_is(tokens, i, ","))) {
            VEC_PUSH(arena, arguments, (StrVec){tokens.items + start, i - start});
            start = i + 1;
        }
        if (closes && depth == 0) {
            *at = i + 1;
            return true;
        }
        depth += token_is(tokens, i, "(");
        depth -= closes;
    }
    *at = tokens.count;
    return false;
}

// A definition in one arm of a conditional does not reach the other arms.
static bool is_visible(Macros *macros, const MacroDefinition *definition)
{
    for (const ConditionalArm *arm = definition->arm; arm && spend(macros, 1); arm = arm->outer) {
        if (*arm->is_open)
            return arm->is_current;
    }
    return true;
}

// What a token of the body stands for.
static StrVec substitute(const MacroDefinition *definition, TokenLists arguments, Str *token)
{
    for (size_t i = 0; i < definition->parameters.count; i++) {
        if (!str_eq(definition->parameters.items[i], *token))
            continue;
        if (i >= arguments.count)
            return (StrVec){0};
        StrVec first = arguments.items[i];
        StrVec last = str_is(*token, VARIADIC) ? VEC_LAST(arguments) : first;
        // The arguments lie side by side, commas and all.
        return (StrVec){first.items, (size_t)(last.items + last.count - first.items)};
    }
    return (StrVec){token, 1};
}

static StrVec instantiate(Macros *macros, const MacroDefinition *definition, TokenLists arguments)
{
    StrVec result = {0};
    bool pastes = false;
    bool can_paste = false;
    FOR_EACH(token, definition->body) {
        if (str_is(*token, "##")) {
            pastes = can_paste;
            continue;
        }
        StrVec added = substitute(definition, arguments, token);
        can_paste = added.count ? !str_is(VEC_LAST(added), ",") : pastes;
        if (!spend(macros, 1 + added.count))
            break;
        FOR_EACH(piece, added) {
            if (pastes && spend(macros, VEC_LAST(result).len + piece->len))
                VEC_LAST(result) = str_concat(macros->arena, VEC_LAST(result), *piece);
            else
                VEC_PUSH(macros->arena, &result, *piece);
            pastes = false;
        }
        pastes = false;
    }
    return result;
}

// The name of a macro is not expanded again in its own body.
static bool mentions_itself(const MacroDefinition *definition)
{
    return strvec_has(definition->body, definition->name);
}

TokenLists macros_expand_once(Macros *macros, StrVec tokens, size_t *at, int depth)
{
    TokenLists results = {0};
    const MacroDefinition *latest = map_get(&macros->definitions, tokens.items[*at]);
    macros->gave_up |= latest && depth > MAX_DEPTH;
    if (!latest || macros->gave_up || !spend(macros, latest->body.count) || mentions_itself(latest))
        return results;
    size_t end = *at + 1;
    TokenLists arguments = {0};
    bool is_called =
        latest->takes_arguments && macros_take_arguments(&arguments, macros->arena, tokens, &end);
    if (!spend(macros, end - *at) || is_called != latest->takes_arguments)
        return results;
    for (const MacroDefinition *each = latest; each && spend(macros, 1); each = each->earlier) {
        if (each->takes_arguments == is_called && is_visible(macros, each))
            VEC_PUSH(macros->arena, &results, instantiate(macros, each, arguments));
    }
    if (results.count)
        *at = end;
    return results;
}

typedef struct {
    Macros *macros;
    StrVec values;
    Buf value;
    size_t brackets;
} Collector;

static void end_value(Collector *collector)
{
    if (collector->value.len)
        VEC_PUSH(collector->macros->arena, &collector->values, buf_text(&collector->value));
    collector->value = buf_new(collector->macros->arena);
}

static void add_token(Collector *collector, Str token)
{
    Buf *value = &collector->value;
    if (str_is(token, DIRECTIVE_MARK) || (str_is(token, ",") && collector->brackets == 0)) {
        end_value(collector);
        return;
    }
    collector->brackets += str_is(token, "(") || str_is(token, "<");
    collector->brackets -= collector->brackets && (str_is(token, ")") || str_is(token, ">"));
    if (value->len && char_is_word(value->bytes[value->len - 1]) && char_is_word(token.ptr[0]))
        buf_add_char(value, ' ');
    if (spend(collector->macros, token.len))
        buf_add(value, token);
}

static void collect(Collector *collector, StrVec tokens, int depth)
{
    for (size_t at = 0; at < tokens.count;) {
        TokenLists expansions = macros_expand_once(collector->macros, tokens, &at, depth);
        if (expansions.count == 0)
            add_token(collector, tokens.items[at++]);
        FOR_EACH(expansion, expansions) {
            if (expansion != expansions.items)
                end_value(collector);
            collect(collector, *expansion, depth + 1);
        }
    }
}

StrVec macros_values(Macros *macros, StrVec argument)
{
    Collector collector = {macros, .value = buf_new(macros->arena)};
    collect(&collector, argument, 0);
    end_value(&collector);
    return collector.values;
}
