#include "engine/model/kernels/scan.h"

#include "engine/base/path.h"
#include "engine/syntax/cpp/lexer.h"

enum {
    NEEDLE_LENGTH = 12,    // forms are named alike, so few starts of this length cover them all
    MAX_SHOWN_ARMS = 8,    // in a condition
    MAX_ALIAS_TOKENS = 16, // a dtype has fewer
};

typedef struct {
    Arena *arena;
    Codebase *codebase;
    Str path;
    bool is_included;
    const Yaml *forms;
    Tree lexed;
    StrVec tokens; // the text of each
    Macros macros;
    Map wrappers;
    ConditionalArm *arm;
    bool has_torn_use; // one that is never closed, or that starts or ends inside an arm of an #if
    FileScan result;
} Scanner;

// The use in the source that is being expanded.
typedef struct {
    Str macro;
    uint32_t line;
} Origin;

static void *find_needles(Codebase *codebase)
{
    StrVec *needles = NEW(codebase->arena, StrVec);
    FOR_EACH_MEMBER(form, setting(codebase->rules->settings, "kernels.forms"))
        strvec_add_once(codebase->arena, needles, str_slice(form->key, 0, NEEDLE_LENGTH));
    return needles;
}

StrVec kernel_form_needles(Codebase *codebase)
{
    return *(StrVec *)codebase_model(codebase, find_needles);
}

static StrVec token_range(const Scanner *scanner, size_t first, size_t end)
{
    return (StrVec){scanner->tokens.items + first, end > first ? end - first : 0};
}

static Str source_range(const Scanner *scanner, size_t first, size_t end)
{
    if (first >= end)
        return (Str){0};
    const Token *last = &scanner->lexed.tokens.items[end - 1];
    return str_slice(scanner->lexed.source, scanner->lexed.tokens.items[first].offset,
                     last->offset + last->length);
}

static Str current_condition(const Scanner *scanner)
{
    Str condition = {0};
    const ConditionalArm *arm = scanner->arm;
    for (int shown = 0; arm && shown < MAX_SHOWN_ARMS; arm = arm->outer, shown++)
        condition = str_format(scanner->arena, "#%.*s%s%.*s", STR_ARG(arm->condition),
                               condition.len ? "; " : "", STR_ARG(condition));
    return condition;
}

static void add_use(Scanner *scanner, const Yaml *form, TokenLists arguments, Origin origin)
{
    FormUse use = {form, origin.macro, .line = origin.line};
    use.condition = current_condition(scanner);
    FOR_EACH(argument, arguments)
        VEC_PUSH(scanner->arena, &use.arguments, macros_values(&scanner->macros, *argument));
    VEC_PUSH(scanner->arena, &scanner->result.uses, use);
}

// Reads the form or macro at `*at`, or else one token.
static void read_use(Scanner *scanner, StrVec tokens, size_t *at, Origin origin, int depth)
{
    const Yaml *form = yaml_get(scanner->forms, tokens.items[*at]);
    if (form) {
        TokenLists arguments = {0};
        ++*at;
        if (macros_take_arguments(&arguments, scanner->arena, tokens, at))
            add_use(scanner, form, arguments, origin);
        else if (*at == tokens.count && arguments.count)
            scanner->has_torn_use = true;
        return;
    }
    TokenLists expansions = macros_expand_once(&scanner->macros, tokens, at, depth);
    *at += expansions.count == 0;
    FOR_EACH(expansion, expansions) {
        for (size_t inner = 0; inner < expansion->count;)
            read_use(scanner, *expansion, &inner, origin, depth + 1);
    }
}

static bool leads_to_form(const Scanner *scanner, const MacroDefinition *definition)
{
    FOR_EACH(token, definition->body) {
        if (yaml_get(scanner->forms, *token) || map_has(&scanner->wrappers, *token))
            return true;
    }
    return false;
}

static void read_define(Scanner *scanner, size_t first, size_t end)
{
    bool takes_arguments =
        first + 1 < end && str_is(scanner->tokens.items[first + 1], "(")
        && source_range(scanner, first, first + 2).len == scanner->tokens.items[first].len + 1;
    const MacroDefinition *definition = macros_define(
        &scanner->macros, token_range(scanner, first, end), takes_arguments, scanner->arm);
    if (!definition)
        return;
    VEC_PUSH(scanner->arena, &scanner->result.definitions, definition);
    if (leads_to_form(scanner, definition) && !map_has(&scanner->wrappers, definition->name)) {
        map_put(scanner->arena, &scanner->wrappers, definition->name, definition);
        VEC_PUSH(scanner->arena, &scanner->result.wrappers, definition->name);
    }
}

static FileScan scan(Arena *arena, Codebase *codebase, Str path, bool is_included);

static void *new_header_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

// NULL unless the header has a macro that wraps a form.
static const FileScan *header_with_wrappers(Codebase *codebase, Str path)
{
    Map *cache = codebase_model(codebase, new_header_cache);
    if (map_has(cache, path))
        return map_get(cache, path);
    path = str_copy(codebase->arena, path);
    StrVec paths = {&path, 1};
    FileScan *header = NEW(codebase->arena, FileScan);
    if (codebase_search(codebase, paths, kernel_form_needles(codebase)).count)
        *header = scan(codebase->arena, codebase, path, true);
    map_put(codebase->arena, cache, path, header->wrappers.count ? header : NULL);
    return map_get(cache, path);
}

static void read_include(Scanner *scanner, Str quoted)
{
    Str name = str_slice(quoted, 1, quoted.len - 1);
    if (scanner->is_included || !str_starts_with(quoted, S("\"")))
        return;
    Str path = path_join(scanner->arena, path_folder(scanner->path), name);
    if (!snapshot_has(scanner->codebase->snapshot, path))
        path = name;
    const FileScan *header = header_with_wrappers(scanner->codebase, path);
    for (size_t i = 0; header && i < header->definitions.count; i++)
        macros_import(&scanner->macros, header->definitions.items[i]);
}

static void read_conditional(Scanner *scanner, DirectiveKind kind, Str text)
{
    ConditionalArm *previous = scanner->arm;
    if (kind != DIRECTIVE_IF && !previous)
        return;
    if (kind == DIRECTIVE_ENDIF) {
        *previous->is_open = false;
        scanner->arm = (ConditionalArm *)previous->outer;
        return;
    }
    ConditionalArm *arm = NEW(scanner->arena, ConditionalArm);
    if (kind == DIRECTIVE_IF) {
        *arm = (ConditionalArm){text, previous, true, NEW(scanner->arena, bool)};
        *arm->is_open = true;
    } else {
        *arm = (ConditionalArm){text, previous->outer, true, previous->is_open};
        previous->is_current = false;
    }
    scanner->arm = arm;
}

static void read_directive(Scanner *scanner, const Directive *directive)
{
    size_t word = directive->first_token + 1;
    size_t end = directive->end_token;
    if (directive->kind == DIRECTIVE_DEFINE)
        read_define(scanner, word + 1, end);
    else if (directive->kind == DIRECTIVE_INCLUDE)
        read_include(scanner, source_range(scanner, word + 1, end));
    else if (directive->kind != DIRECTIVE_OTHER)
        read_conditional(scanner, directive->kind, source_range(scanner, word, end));
    else if (word + 1 < end && str_is(scanner->tokens.items[word], "undef"))
        macros_undefine(&scanner->macros, scanner->tokens.items[word + 1]);
}

// alias: `using` name `=` type `;`  or  `typedef` type name `;`
static void read_alias(Scanner *scanner, StrVec code, size_t at)
{
    size_t end = at;
    while (end < code.count && end - at < MAX_ALIAS_TOKENS && !str_is(code.items[end], ";"))
        end++;
    if (end - at < 3 || end - at == MAX_ALIAS_TOKENS)
        return;
    bool is_using = str_is(code.items[at], "using");
    if (is_using && !str_is(code.items[at + 2], "="))
        return;
    size_t first = is_using ? at + 3 : at + 1;
    StrVec type = {code.items + first, end - first - !is_using};
    StrVec values = macros_values(&scanner->macros, type);
    if (values.count == 1)
        map_put(scanner->arena, &scanner->result.aliases, code.items[is_using ? at + 1 : end - 1],
                values.items);
}

// The tokens with each directive reduced to a mark, so that arguments can span the arms of an #if.
static StrVec code_tokens(Scanner *scanner, DirectiveVec directives)
{
    StrVec code = {NEW_ARRAY(scanner->arena, Str, scanner->tokens.count), scanner->tokens.count};
    for (size_t i = 0; i < code.count; i++)
        code.items[i] = scanner->tokens.items[i];
    FOR_EACH(directive, directives) {
        for (size_t i = directive->first_token; i < directive->end_token; i++)
            code.items[i] = S(DIRECTIVE_MARK);
    }
    return code;
}

static bool are_balanced(DirectiveVec directives, size_t first, size_t end_token)
{
    int depth = 0;
    for (size_t i = first; i < directives.count && directives.items[i].first_token < end_token;
         i++) {
        DirectiveKind kind = directives.items[i].kind;
        if (depth == 0 && (kind == DIRECTIVE_ELSE || kind == DIRECTIVE_ENDIF))
            return false;
        depth += (kind == DIRECTIVE_IF) - (kind == DIRECTIVE_ENDIF);
    }
    return depth == 0;
}

static void read_tokens(Scanner *scanner, DirectiveVec directives)
{
    StrVec code = code_tokens(scanner, directives);
    size_t next_directive = 0;
    for (size_t at = 0; at < code.count;) {
        while (next_directive < directives.count
               && directives.items[next_directive].first_token <= at)
            read_directive(scanner, &directives.items[next_directive++]);
        const Token *token = &scanner->lexed.tokens.items[at];
        Str word = code.items[at];
        if (str_is(word, "using") || str_is(word, "typedef"))
            read_alias(scanner, code, at);
        size_t use_count = scanner->result.uses.count;
        if (token->kind == TOKEN_WORD)
            read_use(scanner, code, &at, (Origin){word, token->line}, 0);
        else
            at++;
        if (scanner->result.uses.count > use_count && !are_balanced(directives, next_directive, at))
            scanner->has_torn_use = true;
    }
}

static FileScan scan(Arena *arena, Codebase *codebase, Str path, bool is_included)
{
    Scanner scanner = {arena, codebase, path, is_included, .macros = macros_new(arena)};
    scanner.forms = setting(codebase->rules->settings, "kernels.forms");
    scanner.lexed.language = LANG_CPP;
    if (!codebase_text(&scanner.lexed.source, codebase, path))
        return scanner.result;
    DirectiveVec directives = cpp_lex(arena, arena, &scanner.lexed);
    size_t count = scanner.lexed.tokens.count;
    scanner.tokens = (StrVec){NEW_ARRAY(arena, Str, count), count};
    for (size_t i = 0; i < count; i++)
        scanner.tokens.items[i] = source_range(&scanner, i, i + 1);
    read_tokens(&scanner, directives);
    if (scanner.macros.gave_up)
        codebase_skip(codebase, path, S("its macros nest too deep or expand too far"));
    if (scanner.has_torn_use)
        codebase_skip(
            codebase, path,
            S("the brackets of a registration do not close in the #if arm that opens them"));
    return scanner.result;
}

FileScan kernel_scan_file(Arena *arena, Codebase *codebase, Str path)
{
    return scan(arena, codebase, path, false);
}
