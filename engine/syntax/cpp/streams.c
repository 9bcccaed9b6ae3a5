#include "engine/syntax/cpp/streams.h"

#include "engine/syntax/node.h"

enum {
    BRACKET_KINDS = P_CLOSE_PAREN - P_PAREN,
    LONGEST_NAMESPACE_HEAD = 12, // in tokens
};

#define NO_ITEM UINT32_MAX

typedef struct {
    Stream *stream;   // where the conditional began
    size_t arm_start; // the number of items before the current arm
    uint32_t bracket; // the innermost open one before the conditional
    bool sets_aside;
} Conditional;

typedef struct {
    Arena *scratch;
    Tree *tree;
    Streams streams;
    Stream *current;
    VEC(Conditional) conditionals;
    // Brackets do not balance, as in a fragment: trust the first column to mark the top level.
    bool follows_layout;
} Sorter;

static bool is_angle(Code code)
{
    return code == P_LESS || code == P_LAUNCH;
}

static Item *innermost(const Stream *stream)
{
    return stream->open.count ? &stream->items.items[VEC_LAST(stream->open)] : NULL;
}

// Gives up on each `<` inside the innermost bracket, and returns that bracket.
static Item *drop_angles(Stream *stream)
{
    while (stream->open.count && is_angle(innermost(stream)->code))
        stream->open.count--;
    return innermost(stream);
}

static void append(Sorter *sorter, Stream *stream, uint32_t token, Code code)
{
    Item item = {
        .token = token, .partner = (uint32_t)stream->items.count, .width = 1, .code = code};
    VEC_PUSH(sorter->scratch, &stream->items, item);
}

static void open_last(Sorter *sorter, Stream *stream)
{
    VEC_PUSH(sorter->scratch, &stream->open, (uint32_t)stream->items.count - 1);
}

static void close_with_last(Stream *stream)
{
    Item *opener = innermost(stream);
    opener->partner = (uint32_t)stream->items.count - 1;
    VEC_LAST(stream->items).partner = VEC_LAST(stream->open);
    stream->open_braces -= opener->code == P_BRACE;
    stream->open.count--;
}

static void invent_closer(Sorter *sorter, Stream *stream)
{
    Item last = VEC_LAST(stream->items);
    innermost(stream)->flags |= ITEM_UNCLOSED;
    append(sorter, stream, last.token + last.width - 1, innermost(stream)->code + BRACKET_KINDS);
    close_with_last(stream);
    stream->is_unbalanced = true;
}

static void add_closer(Sorter *sorter, Stream *stream, uint32_t token, Code code)
{
    while (code == P_CLOSE_BRACE && stream->open_braces && drop_angles(stream)->code != P_BRACE)
        invent_closer(sorter, stream);
    const Item *opener = drop_angles(stream);
    if (!opener || opener->code + BRACKET_KINDS != (int)code) {
        append(sorter, stream, token, P_SEMICOLON);
        stream->is_unbalanced = true;
        return;
    }
    sorter->tree->tokens.items[opener->token].partner = token;
    sorter->tree->tokens.items[token].partner = opener->token;
    append(sorter, stream, token, code);
    close_with_last(stream);
}

static bool touches_next(const Tree *tree, uint32_t token)
{
    const Token *tokens = tree->tokens.items;
    return token + 1 < tree->tokens.count
           && tokens[token].offset + tokens[token].length == tokens[token + 1].offset;
}

static Code code_from_end(const Stream *stream, size_t distance)
{
    size_t count = stream->items.count;
    return distance < count ? stream->items.items[count - 1 - distance].code : T_END;
}

static void add_less(Sorter *sorter, Stream *stream, uint32_t token)
{
    Code before = code_from_end(stream, 0);
    append(sorter, stream, token, P_LESS);
    if (before != T_WORD && before != K_TEMPLATE && before != K_CAST && before != P_CLOSE_SQUARE
        && code_from_end(stream, 2) != K_OPERATOR && code_from_end(stream, 3) != K_OPERATOR)
        return;
    if (before == K_OPERATOR)
        return;
    const Token *tokens = sorter->tree->tokens.items;
    bool ends_line =
        token + 1 < sorter->tree->tokens.count && tokens[token + 1].line > tokens[token].line;
    bool is_spaced = !touches_next(sorter->tree, token - 1) && !touches_next(sorter->tree, token)
                     && before != K_TEMPLATE && before != K_CAST;
    const Item *outer = innermost(stream);
    bool is_in_template = outer && is_angle(outer->code) && !(outer->flags & ITEM_SPACED);
    if (is_spaced && ((is_in_template && !ends_line) || before == P_CLOSE_SQUARE))
        return;
    if (is_spaced)
        VEC_LAST(stream->items).flags |= ITEM_SPACED;
    open_last(sorter, stream);
}

static void add_greater(Sorter *sorter, Stream *stream, uint32_t token)
{
    append(sorter, stream, token, P_GREATER);
    const Item *opener = innermost(stream);
    if (!opener || !is_angle(opener->code))
        return;
    bool ends_launch =
        code_from_end(stream, 1) == P_GREATER && code_from_end(stream, 2) == P_GREATER
        && !(stream->items.items[stream->items.count - 3].partner < stream->items.count - 3);
    if (opener->code == P_LESS || ends_launch)
        close_with_last(stream);
}

static bool opens_namespace(const Stream *stream)
{
    size_t distance = 0;
    while (distance < LONGEST_NAMESPACE_HEAD
           && (code_from_end(stream, distance) == T_WORD
               || code_from_end(stream, distance) == P_SCOPE))
        distance++;
    return code_from_end(stream, distance) == K_NAMESPACE || code_from_end(stream, 0) == T_STRING;
}

static void add_opener(Sorter *sorter, Stream *stream, uint32_t token, Code code)
{
    bool is_namespace = code == P_BRACE && sorter->follows_layout && opens_namespace(stream);
    append(sorter, stream, token, code);
    open_last(sorter, stream);
    stream->open_braces += code == P_BRACE;
    if (is_namespace)
        VEC_LAST(stream->items).flags |= ITEM_OPENS_NAMESPACE;
}

static void add_token(Sorter *sorter, Stream *stream, uint32_t token)
{
    Code code = sorter->tree->tokens.items[token].code;
    if (code >= P_PAREN && code <= P_BRACE) {
        add_opener(sorter, stream, token, code);
    } else if (code >= P_CLOSE_PAREN && code <= P_CLOSE_BRACE) {
        add_closer(sorter, stream, token, code);
    } else if (code == P_LESS) {
        add_less(sorter, stream, token);
    } else if (code == P_GREATER) {
        add_greater(sorter, stream, token);
    } else {
        Item *bracket =
            code == P_SEMICOLON || (code >= K_IF && code <= K_GOTO) ? drop_angles(stream) : NULL;
        if (bracket)
            bracket->flags |= ITEM_HOLDS_STATEMENTS;
        append(sorter, stream, token, code);
        if (code == P_LAUNCH)
            open_last(sorter, stream);
    }
}

static bool starts_paragraph(const Tree *tree, uint32_t index)
{
    const Token *token = &tree->tokens.items[index];
    if (index == 0 || token->kind != TOKEN_WORD || tree->source.ptr[token->offset - 1] != '\n')
        return false;
    bool is_label = index + 1 < tree->tokens.count && token[1].code == P_COLON;
    bool follows_directive = token[-1].line + 1 == token->line && token[-1].kind == TOKEN_WORD;
    bool follows_statement = token[-1].code == P_SEMICOLON || token[-1].code == P_CLOSE_BRACE;
    return !is_label
           && (token[-1].line + 1 < token->line || follows_directive || follows_statement);
}

static void add_code(Sorter *sorter, uint32_t first_token, uint32_t end_token)
{
    Stream *stream = sorter->current;
    for (uint32_t token = first_token; token < end_token; token++) {
        if (sorter->follows_layout && starts_paragraph(sorter->tree, token)) {
            while (drop_angles(stream) && !(innermost(stream)->flags & ITEM_OPENS_NAMESPACE))
                invent_closer(sorter, stream);
        }
        add_token(sorter, stream, token);
    }
}

static void close_all(Sorter *sorter, Stream *stream)
{
    while (drop_angles(stream))
        invent_closer(sorter, stream);
}

static Stream *new_side(Sorter *sorter, DirectiveKind kind, uint32_t first_token)
{
    Stream *stream = NEW(sorter->scratch, Stream);
    stream->kind = kind;
    stream->first_token = first_token;
    VEC_PUSH(sorter->scratch, &sorter->streams.sides, stream);
    return stream;
}

// Makes one word of the last item and `token`, which follows a `##`.
static bool paste(const Sorter *sorter, Stream *stream, uint32_t token)
{
    const Token *tokens = sorter->tree->tokens.items;
    Item *last = &VEC_LAST(stream->items);
    if (tokens[token].kind > TOKEN_NUMBER || tokens[token - 2].kind > TOKEN_NUMBER
        || last->width > UINT16_MAX - 2)
        return false;
    last->width += 2;
    if (last->code != T_NUMBER)
        last->code = T_WORD;
    return true;
}

static void add_directive_side(Sorter *sorter, const Directive *directive)
{
    Stream *stream = new_side(sorter, directive->kind, directive->first_token);
    for (uint32_t token = directive->first_token; token < directive->end_token; token++) {
        if (sorter->tree->tokens.items[token].code != P_PASTE)
            add_token(sorter, stream, token);
        else if (token + 1 < directive->end_token && paste(sorter, stream, token + 1))
            token++;
    }
    close_all(sorter, stream);
}

static uint32_t innermost_index(const Stream *stream)
{
    return stream->open.count ? VEC_LAST(stream->open) : NO_ITEM;
}

static bool arm_is_complete(const Conditional *conditional)
{
    const Stream *stream = conditional->stream;
    if (stream->items.count == conditional->arm_start)
        return true;
    Code last = code_from_end(stream, 0);
    return innermost_index(stream) == conditional->bracket
           && (last == P_SEMICOLON || last == P_CLOSE_BRACE || last == P_COMMA || last == P_COLON);
}

static void follow_conditional(Sorter *sorter, const Directive *directive)
{
    if (directive->kind == DIRECTIVE_IF) {
        Stream *stream = sorter->current;
        VEC_PUSH(sorter->scratch, &sorter->conditionals,
                 (Conditional){stream, stream->items.count, innermost_index(stream), false});
        return;
    }
    if (sorter->conditionals.count == 0)
        return;
    Conditional *conditional = &VEC_LAST(sorter->conditionals);
    if (directive->kind == DIRECTIVE_ENDIF) {
        sorter->current = conditional->stream;
        sorter->conditionals.count--;
    } else if (conditional->sets_aside || !arm_is_complete(conditional)) {
        conditional->sets_aside = true;
        sorter->current = new_side(sorter, DIRECTIVE_ELSE, directive->first_token);
    }
}

static Streams sort_tokens(Sorter sorter, DirectiveVec directives)
{
    Stream *main = NEW(sorter.scratch, Stream);
    main->items.capacity = sorter.tree->tokens.count + 1;
    main->items.items = NEW_ARRAY(sorter.scratch, Item, main->items.capacity);
    sorter.streams.main = sorter.current = main;
    uint32_t next_token = 0;
    FOR_EACH(directive, directives) {
        add_code(&sorter, next_token, directive->first_token);
        next_token = directive->end_token;
        if (directive->kind == DIRECTIVE_INCLUDE || directive->kind == DIRECTIVE_DEFINE)
            add_directive_side(&sorter, directive);
        else if (directive->kind != DIRECTIVE_OTHER)
            follow_conditional(&sorter, directive);
    }
    add_code(&sorter, next_token, (uint32_t)sorter.tree->tokens.count);
    close_all(&sorter, main);
    FOR_EACH(side, sorter.streams.sides)
        close_all(&sorter, *side);
    return sorter.streams;
}

Streams cpp_streams(Arena *scratch, Tree *tree, DirectiveVec directives)
{
    Streams streams = sort_tokens((Sorter){.scratch = scratch, .tree = tree}, directives);
    if (!streams.main->is_unbalanced)
        return streams;
    for (uint32_t i = 0; i < tree->tokens.count; i++)
        tree->tokens.items[i].partner = i;
    return sort_tokens((Sorter){.scratch = scratch, .tree = tree, .follows_layout = true},
                       directives);
}
