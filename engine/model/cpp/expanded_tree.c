#include "engine/model/cpp/expanded_tree.h"

#include "engine/base/buf.h"
#include "engine/model/kernels/macros.h"

enum {
    MAX_FILES = 64,
    NAME_POSITION = 2, // after `#` and `define`
};

typedef struct {
    Codebase *codebase;
    const Tree *tree;
    Macros macros;
    Map ambiguous;
    Buf out;
    size_t copied; // the source is written up to this offset
    Str use;       // the source of the macro use being written
} Expander;

static void add_included(Codebase *codebase, StrVec *met, StrVec *files, Str path)
{
    if (path.len == 0 || strvec_has(*met, path) || met->count >= MAX_FILES)
        return;
    VEC_PUSH(codebase->arena, met, path);
    const Tree *tree = codebase_tree(codebase, path);
    FOR_CHILD(node, tree ? tree->root : NULL) {
        if (node->kind == NODE_INCLUDE)
            add_included(codebase, met, files, codebase_included_path(codebase, path, node));
    }
    if (tree)
        VEC_PUSH(codebase->arena, files, path);
}

StrVec files_in_sight(Codebase *codebase, Str path)
{
    StrVec met = {0};
    StrVec files = {0};
    add_included(codebase, &met, &files, str_copy(codebase->arena, path));
    return files;
}

static bool has_meaning(const Codebase *codebase, Str name)
{
    static const char *const lists[] = {"device.markers", "dispatch.macros",
                                        "vectors.without_effect"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (setting_lists(codebase->rules->settings, lists[i], name))
            return true;
    }
    return false;
}

static bool starts_directive(const Tree *tree, size_t at)
{
    const Token *tokens = tree->tokens.items;
    return tree->source.ptr[tokens[at].offset] == '#'
           && (at == 0 || tokens[at - 1].line != tokens[at].line);
}

static void define(Expander *expander, const Node *macro)
{
    const Tree *tree = macro->tree;
    Macros *macros = &expander->macros;
    size_t name = macro->first_token + NAME_POSITION;
    if (name >= macro->end_token || has_meaning(expander->codebase, macro->name))
        return;
    if (map_get(&macros->definitions, macro->name) && tree_branch_at(tree, node_line(macro)))
        map_put(macros->arena, &expander->ambiguous, macro->name, NULL);
    macros_undefine(macros, macro->name);
    if (map_has(&expander->ambiguous, macro->name))
        return;
    StrVec tokens = {0};
    for (size_t i = name; i < macro->end_token; i++) {
        bool quotes = str_is(token_text(tree, i), "#");
        VEC_PUSH(macros->arena, &tokens, quotes ? S("\"\"") : token_text(tree, i));
        i += quotes;
    }
    size_t after_name = tree->tokens.items[name].offset + macro->name.len;
    bool takes_arguments = after_name < tree->source.len && tree->source.ptr[after_name] == '(';
    macros_define(macros, tokens, takes_arguments, NULL);
}

// The definitions of macros, and the uses that stand for the head of a function.
static NodeVec macros_and_heads(Arena *arena, const Tree *tree)
{
    NodeVec found = {0};
    FOR_DESCENDANT(node, tree->root) {
        if (node->kind == NODE_MACRO || node->role == ROLE_MACRO)
            VEC_PUSH(arena, &found, node);
    }
    return found;
}

// Writes the line breaks of the source up to `offset`.
static void catch_up(Expander *expander, size_t offset)
{
    for (; expander->copied < offset; expander->copied++) {
        if (expander->tree->source.ptr[expander->copied] == '\n')
            buf_add_char(&expander->out, '\n');
    }
}

static void write_token(Expander *expander, Str token)
{
    uintptr_t into_use = (uintptr_t)token.ptr - (uintptr_t)expander->use.ptr;
    bool is_argument = into_use < expander->use.len;
    if (is_argument)
        catch_up(expander, (size_t)(token.ptr - expander->tree->source.ptr));
    buf_add(&expander->out, str_contains(token, S("\n")) ? S("\"\"") : token);
    bool ends_line = !is_argument && (str_is(token, ";") || str_is(token, "{"));
    buf_add_char(&expander->out, ends_line ? EXPANDED_LINE_BREAK : ' ');
}

static void write_expansion(Expander *expander, StrVec tokens, int depth)
{
    for (size_t at = 0; at < tokens.count;) {
        TokenLists inner = macros_expand_once(&expander->macros, tokens, &at, depth);
        if (inner.count)
            write_expansion(expander, inner.items[0], depth + 1);
        else
            write_token(expander, tokens.items[at++]);
    }
}

// Moves `*at` past the macro use that starts there, or past one token.
static void expand_at(Expander *expander, StrVec tokens, size_t *at)
{
    const Tree *tree = expander->tree;
    size_t first = *at;
    TokenLists expansions = macros_expand_once(&expander->macros, tokens, at, 0);
    if (expansions.count == 0) {
        ++*at;
        return;
    }
    const Token *last = &tree->tokens.items[*at - 1];
    size_t start = tree->tokens.items[first].offset;
    expander->use = str_slice(tree->source, start, last->offset + last->length);
    if (str_contains(expander->use, S("\n#")))
        return;
    buf_add(&expander->out, str_slice(tree->source, expander->copied, start));
    expander->copied = start;
    write_expansion(expander, expansions.items[0], 1);
    catch_up(expander, start + expander->use.len);
}

static void expand_file(Expander *expander)
{
    const Tree *tree = expander->tree;
    StrVec tokens = {0};
    for (size_t i = 0; i < tree->tokens.count; i++)
        VEC_PUSH(expander->macros.arena, &tokens, token_text(tree, i));
    NodeVec kept = macros_and_heads(expander->macros.arena, tree);
    size_t next = 0;
    uint32_t directive_line = 0;
    for (size_t at = 0; at < tokens.count;) {
        if (next < kept.count && kept.items[next]->first_token <= at) {
            const Node *node = kept.items[next++];
            if (node->kind == NODE_MACRO)
                define(expander, node);
            at = node->end_token > at ? node->end_token : at;
        } else if (starts_directive(tree, at) || tree->tokens.items[at].line == directive_line) {
            directive_line = tree->tokens.items[at++].line;
        } else {
            expand_at(expander, tokens, &at);
        }
    }
}

static void *new_tree_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

static void *new_macro_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

static void define_macros_of(Expander *expander, const Tree *header)
{
    Codebase *codebase = expander->codebase;
    Map *cache = codebase_model(codebase, new_macro_cache);
    NodeVec *nodes = map_get_pointer(cache, header);
    if (!nodes) {
        nodes = NEW(codebase->arena, NodeVec);
        *nodes = macros_and_heads(codebase->arena, header);
        map_put_pointer(codebase->arena, cache, header, nodes);
    }
    FOR_EACH(node, *nodes) {
        if ((*node)->kind == NODE_MACRO)
            define(expander, *node);
    }
}

static const Tree *expand(Codebase *codebase, Str path, const Tree *tree)
{
    Arena *scratch = arena_new();
    Expander expander = {codebase, tree, macros_new(scratch), .out = buf_new(scratch)};
    StrVec files = files_in_sight(codebase, path);
    for (size_t i = 0; i + 1 < files.count; i++)
        define_macros_of(&expander, codebase_tree(codebase, files.items[i]));
    expand_file(&expander);
    if (expander.copied && !expander.macros.gave_up) {
        buf_add(&expander.out, str_skip(tree->source, expander.copied));
        unsigned depth = (unsigned)setting_count(codebase->rules->settings, "limits.nesting_depth");
        const Tree *expanded =
            parse_cpp(codebase->arena, str_copy(codebase->arena, buf_text(&expander.out)), depth);
        if (expanded->unknown_count <= tree->unknown_count)
            tree = expanded;
    }
    arena_free(scratch);
    return tree;
}

const Tree *expanded_tree(Codebase *codebase, Str path)
{
    Map *cache = codebase_model(codebase, new_tree_cache);
    const Tree *tree = map_get(cache, path);
    if (!tree && codebase_tree(codebase, path)) {
        tree = expand(codebase, path, codebase_tree(codebase, path));
        map_put(codebase->arena, cache, str_copy(codebase->arena, path), tree);
    }
    return tree;
}
