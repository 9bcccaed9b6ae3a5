#include "engine/model/hygiene/passages.h"

#include "engine/base/map.h"
#include "engine/base/quick_hash.h"
#include "engine/model/regions.h"
#include "engine/syntax/shape.h"

typedef struct {
    Arena *arena;
    const Tree *tree;
    PassageVec passages;
    uint32_t next_token; // the first that is in no passage yet
} Splitter;

static bool is_docstring_statement(const Node *node)
{
    return node->kind == NODE_EXPRESSION && node_is_docstring(node->first_child);
}

static uint64_t hash_name(uint64_t hash, Arena *arena, Map *locals, const Node *node)
{
    // Callers may pass a parameter by its name.
    bool is_interface = node->kind == NODE_PARAMETER && node_is(node->parent, NODE_FUNCTION);
    if (is_interface)
        hash = quick_hash_text(hash, node->name);
    if (!var_is_local(node->var) || node->kind == NODE_IMPORT_NAME)
        return quick_hash_text(hash, node->name);
    size_t *number = map_get_pointer(locals, node->var);
    if (!number) {
        number = NEW(arena, size_t);
        *number = locals->entries.count;
        map_put_pointer(arena, locals, node->var, number);
    }
    return quick_hash_number(hash, *number);
}

// A Python formatter also changes quotes, parentheses and commas, so the tree speaks, not the
// tokens.
static uint64_t hash_python(uint64_t hash, Arena *arena, Map *locals, const Node *node)
{
    if (node->kind == NODE_UNKNOWN)
        return quick_hash_number(hash, node_shape_hash(arena, node));
    hash = quick_hash_number(quick_hash_number(hash, node->kind), node->role);
    hash = quick_hash_number(hash, node->flags & ~(uint32_t)FLAG_PARENTHESIZED);
    hash = hash_name(hash, arena, locals, node);
    FOR_CHILD(child, node) {
        if (!is_docstring_statement(child))
            hash = hash_python(hash, arena, locals, child);
    }
    return quick_hash_number(hash, NODE_KIND_COUNT);
}

// A sum, so that it does not matter how the names are spread over statements.
static uint64_t hash_import(const Node *import)
{
    uint64_t module = quick_hash_text(HASH_START, import->name);
    uint64_t sum = import->first_child ? 0 : module;
    FOR_CHILD(name, import) {
        uint64_t imported = quick_hash_text(quick_hash_number(module, 0), name->name);
        sum += quick_hash_text(quick_hash_number(imported, 0),
                               node_name(node_child(name, ROLE_TARGET)));
    }
    return sum;
}

// The spaces and the comment that follow a passage on its last line, unless more code does.
static size_t line_rest_length(const Tree *tree, uint32_t next_token, size_t offset)
{
    bool is_last = next_token == tree->tokens.count;
    size_t limit = is_last ? tree->source.len : tree->tokens.items[next_token].offset;
    size_t length = str_find(str_slice(tree->source, offset, limit), S("\n"));
    if (length != STR_NOT_FOUND)
        return length;
    return is_last ? limit - offset : 0;
}

static void add_passage(Splitter *splitter, Passage passage, uint32_t end_token)
{
    const Tree *tree = splitter->tree;
    const Token *first = &tree->tokens.items[splitter->next_token];
    const Token *last = &tree->tokens.items[end_token - 1];
    size_t end = (size_t)last->offset + last->length;
    passage.text =
        str_slice(tree->source, first->offset, end + line_rest_length(tree, end_token, end));
    passage.line = first->line;
    passage.last_line = last->line;
    for (size_t i = 0; i < last->length; i++)
        passage.last_line += tree->source.ptr[last->offset + i] == '\n';
    VEC_PUSH(splitter->arena, &splitter->passages, passage);
    splitter->next_token = end_token;
}

static void add_tokens_before(Splitter *splitter, uint32_t end_token)
{
    if (end_token <= splitter->next_token)
        return;
    Passage passage = {.kind = PASSAGE_OTHER, .meaning = HASH_START};
    for (uint32_t i = splitter->next_token; i < end_token; i++)
        passage.meaning = quick_hash_text(passage.meaning, token_text(splitter->tree, i));
    add_passage(splitter, passage, end_token);
}

static Str defined_name(const Node *node)
{
    const Node *inner = node->kind == NODE_EXPRESSION ? node->first_child : node;
    if (node_is(inner, NODE_ASSIGN) || node_is(inner, NODE_DECLARATION))
        inner = inner->first_child;
    return name_last_part(node_name(inner));
}

static void add_node(Splitter *splitter, const Node *node)
{
    Passage passage = {.kind = node->kind == NODE_FUNCTION ? PASSAGE_FUNCTION : PASSAGE_OTHER};
    if (node->kind == NODE_IMPORT || node->kind == NODE_INCLUDE) {
        passage.kind = PASSAGE_IMPORT;
        passage.meaning = hash_import(node);
    } else if (splitter->tree->language == LANG_PYTHON) {
        uint8_t depth = splitter->tree->tokens.items[node->first_token].depth;
        passage.meaning =
            hash_python(quick_hash_number(HASH_START, depth), splitter->arena, &(Map){0}, node);
    } else {
        passage.meaning = node_shape_hash(splitter->arena, node);
    }
    passage.name = passage.kind == PASSAGE_IMPORT ? (Str){0} : defined_name(node);
    add_passage(splitter, passage, node->end_token);
}

// What holds functions is split into them; a plain struct stays whole.
static const Node *members_of(const Node *node)
{
    if (node->kind == NODE_NAMESPACE)
        return node;
    const Node *body = node->kind == NODE_CLASS ? node_child(node, ROLE_BODY) : NULL;
    FOR_CHILD(member, body) {
        if (member->kind == NODE_FUNCTION)
            return body;
    }
    return NULL;
}

static void split(Splitter *splitter, const Node *parent)
{
    FOR_CHILD(node, parent) {
        if (node->first_token < splitter->next_token || node->end_token <= node->first_token)
            continue;
        if (members_of(node)) {
            split(splitter, members_of(node));
            continue;
        }
        add_tokens_before(splitter, node->first_token);
        if (is_docstring_statement(node))
            splitter->next_token = node->end_token;
        else
            add_node(splitter, node);
    }
}

PassageVec passages_of(Arena *arena, const Tree *tree)
{
    Splitter splitter = {.arena = arena, .tree = tree};
    split(&splitter, tree->root);
    add_tokens_before(&splitter, (uint32_t)tree->tokens.count);
    return splitter.passages;
}

static Str meaning_key(const Passage *passage)
{
    return (Str){(const char *)&passage->meaning, sizeof passage->meaning};
}

// A duplicate adds nothing within one row of imports. After an `#else` or a `#define` it may.
static uint64_t sum_of_imports(Arena *arena, PassageVec passages)
{
    uint64_t sum = 0;
    Map row = {0};
    FOR_EACH(passage, passages) {
        if (passage->kind != PASSAGE_IMPORT) {
            row = (Map){0};
        } else if (!map_has(&row, meaning_key(passage))) {
            map_put(arena, &row, meaning_key(passage), NULL);
            sum += passage->meaning;
        }
    }
    return sum;
}

static void mark_imports(PassageVec passages, bool are_unchanged)
{
    FOR_EACH(passage, passages) {
        if (passage->kind == PASSAGE_IMPORT)
            passage->is_unchanged = are_unchanged;
    }
}

typedef struct Link {
    Passage *base;
    Passage *head;
    const struct Link *before;
} Link;

typedef VEC(Passage *) PassageList;
typedef VEC(const Link *) Chains;

// `ends` holds, for each length, the ordered chain of pairs that ends earliest in the base.
static void extend_chains(Arena *arena, Chains *ends, Passage *base, Passage *head)
{
    size_t low = 0;
    for (size_t high = ends->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (ends->items[middle]->base < base)
            low = middle + 1;
        else
            high = middle;
    }
    Link *link = NEW(arena, Link);
    *link = (Link){base, head, low ? ends->items[low - 1] : NULL};
    if (low == ends->count)
        VEC_PUSH(arena, ends, link);
    else if (ends->items[low]->base != base)
        ends->items[low] = link;
}

static Map index_by_meaning(Arena *arena, PassageVec passages)
{
    Map index = {0};
    FOR_EACH(passage, passages) {
        if (passage->kind == PASSAGE_IMPORT)
            continue;
        if (!map_has(&index, meaning_key(passage)))
            map_put(arena, &index, meaning_key(passage), NEW(arena, PassageList));
        PassageList *alike = map_get(&index, meaning_key(passage));
        VEC_PUSH(arena, alike, passage);
    }
    return index;
}

// The longest common subsequence, after Hunt and Szymanski. Of many equal passages only those of
// about the same rank are tried, which keeps it from going quadratic.
void passages_pair(Arena *arena, PassageVec base, PassageVec head)
{
    enum {
        REACH = 8
    };
    bool imports_are_unchanged = sum_of_imports(arena, base) == sum_of_imports(arena, head);
    mark_imports(base, imports_are_unchanged);
    mark_imports(head, imports_are_unchanged);

    Map index = index_by_meaning(arena, base);
    Map ranks = {0};
    Chains ends = {0};
    FOR_EACH(passage, head) {
        const PassageList *alike = map_get(&index, meaning_key(passage));
        if (!alike || passage->kind == PASSAGE_IMPORT)
            continue;
        if (!map_has(&ranks, meaning_key(passage)))
            map_put(arena, &ranks, meaning_key(passage), NEW(arena, size_t));
        size_t rank = (*(size_t *)map_get(&ranks, meaning_key(passage)))++;
        size_t end = rank + REACH < alike->count ? rank + REACH : alike->count;
        for (size_t i = end; i-- > 0 && i + REACH >= rank;)
            extend_chains(arena, &ends, alike->items[i], passage);
    }
    for (const Link *link = ends.count ? VEC_LAST(ends) : NULL; link; link = link->before) {
        link->base->is_unchanged = link->head->is_unchanged = true;
        link->base->is_same_text = link->head->is_same_text =
            str_eq(link->base->text, link->head->text);
    }
}
