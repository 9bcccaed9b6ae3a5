#include "engine/syntax/cpp/branches.h"

#include "engine/syntax/node.h"

static DirectiveKind directive_kind(Str word)
{
    if (str_is(word, "include") || str_is(word, "include_next") || str_is(word, "import"))
        return DIRECTIVE_INCLUDE;
    if (str_is(word, "define"))
        return DIRECTIVE_DEFINE;
    if (str_is(word, "if") || str_is(word, "ifdef") || str_is(word, "ifndef"))
        return DIRECTIVE_IF;
    if (str_is(word, "else") || str_starts_with(word, S("elif")))
        return DIRECTIVE_ELSE;
    return str_is(word, "endif") ? DIRECTIVE_ENDIF : DIRECTIVE_OTHER;
}

bool cpp_is_skipping(const Preprocessor *preprocessor)
{
    return preprocessor->open.count > 0 && VEC_LAST(preprocessor->open).arm->is_dead;
}

static Str text_from_token(const Tree *tree, uint32_t first_token)
{
    if (first_token >= tree->tokens.count)
        return (Str){0};
    const Token *last = &VEC_LAST(tree->tokens);
    return str_slice(tree->source, tree->tokens.items[first_token].offset,
                     (size_t)last->offset + last->length);
}

static bool tests_constant(const Branch *arm, const char *digit, const char *word)
{
    Str value = str_without_suffix(str_without_prefix(arm->condition, S("(")), S(")"));
    return str_ends_with(arm->directive, S("if")) && (str_is(value, digit) || str_is(value, word));
}

static void open_arm(Preprocessor *preprocessor, uint32_t first_token, OpenConditional previous)
{
    Tree *tree = preprocessor->tree;
    Branch *arm = NEW(preprocessor->arena, Branch);
    arm->directive = token_text(tree, first_token + 1);
    if (!str_is(arm->directive, "else"))
        arm->condition = text_from_token(tree, first_token + 2);
    arm->line = tree->tokens.items[first_token].line;
    arm->first = previous.arm ? previous.arm->first : arm;
    arm->outer = preprocessor->open.count ? VEC_LAST(preprocessor->open).arm : NULL;
    arm->is_dead =
        previous.is_decided || cpp_is_skipping(preprocessor) || tests_constant(arm, "0", "false");
    bool is_decided = previous.is_decided || tests_constant(arm, "1", "true");
    VEC_PUSH(preprocessor->scratch, &preprocessor->open, (OpenConditional){arm, is_decided});
    VEC_PUSH(preprocessor->arena, &tree->branches, arm);
    if (!preprocessor->first_arm)
        preprocessor->first_arm = arm;
}

static OpenConditional close_arm(Preprocessor *preprocessor, uint32_t last_line)
{
    if (preprocessor->open.count == 0)
        return (OpenConditional){0};
    OpenConditional closed = preprocessor->open.items[--preprocessor->open.count];
    closed.arm->last_line = last_line;
    return closed;
}

void cpp_add_directive(Preprocessor *preprocessor, uint32_t first_token)
{
    Tree *tree = preprocessor->tree;
    DirectiveKind kind = directive_kind(token_text(tree, first_token + 1));
    uint32_t line = tree->tokens.items[first_token].line;
    uint32_t end_token = (uint32_t)tree->tokens.count;
    OpenConditional previous = {0};
    if (kind == DIRECTIVE_ELSE || kind == DIRECTIVE_ENDIF)
        previous = close_arm(preprocessor, kind == DIRECTIVE_ELSE ? line - 1 : line);
    if (kind == DIRECTIVE_ENDIF && previous.arm && previous.arm == preprocessor->first_arm)
        preprocessor->first_endif = end_token;

    bool is_dead = cpp_is_skipping(preprocessor);
    if (kind == DIRECTIVE_ELSE && !previous.arm)
        kind = DIRECTIVE_IF; // a fragment may start in the middle of a conditional
    if (kind == DIRECTIVE_IF || kind == DIRECTIVE_ELSE)
        open_arm(preprocessor, first_token, previous);
    if (is_dead)
        tree->tokens.count = first_token;
    else
        VEC_PUSH(preprocessor->scratch, &preprocessor->directives,
                 (Directive){kind, first_token, end_token});
}

// `#ifndef X` or `#if !defined(X)`, then `#define X`, with only directives before and nothing
// after.
static bool has_include_guard(const Preprocessor *preprocessor)
{
    const Branch *arm = preprocessor->first_arm;
    if (!arm || preprocessor->first_endif != preprocessor->tree->tokens.count)
        return false;
    if (!str_is(arm->directive, "ifndef") && !str_starts_with(arm->condition, S("!")))
        return false;
    uint32_t next_token = 0;
    FOR_EACH(directive, preprocessor->directives) {
        if (directive->first_token != next_token)
            return false;
        if (directive->kind == DIRECTIVE_DEFINE) {
            Str name = token_text(preprocessor->tree, directive->first_token + 2);
            return str_contains_word(arm->condition, name);
        }
        next_token = directive->end_token;
    }
    return false;
}

void cpp_finish_branches(Preprocessor *preprocessor, uint32_t last_line)
{
    while (preprocessor->open.count > 0)
        close_arm(preprocessor, last_line);
    if (has_include_guard(preprocessor))
        preprocessor->first_arm->is_include_guard = true;
}
