#include "engine/model/operators/unit.h"

#include <ctype.h>

#include "engine/base/quick_hash.h"
#include "engine/model/operators/layout.h"
#include "engine/syntax/shape.h"

typedef struct {
    Codebase *codebase;
    Str path;
    UnitFile *file;
} Reader;

void *map_list(Arena *arena, Map *map, Str key)
{
    NodeVec *list = map_get(map, key);
    if (!list) {
        list = NEW(arena, NodeVec);
        map_put(arena, map, key, list);
    }
    return list;
}

void units_add_once(Arena *arena, UnitVec *units, const Unit *unit)
{
    FOR_EACH(known, *units) {
        if (*known == unit)
            return;
    }
    if (unit)
        VEC_PUSH(arena, units, unit);
}

static UnitVec units_under(const Map *map, Str name)
{
    const UnitVec *units = map_get(map, name);
    return units ? (UnitVec){units->items, units->count, units->count} : (UnitVec){0};
}

UnitVec units_named(const UnitFile *file, Str name)
{
    return units_under(&file->named, name);
}

UnitVec units_mentioning(const UnitFile *file, Str name)
{
    return units_under(&file->users, name);
}

// False if the unit was already the last one there.
static bool index_unit(Arena *arena, Map *map, Str name, const Unit *unit)
{
    UnitVec *units = map_list(arena, map, name);
    if (units->count && VEC_LAST(*units) == unit)
        return false;
    VEC_PUSH(arena, units, unit);
    return true;
}

static bool is_mention(const Node *node)
{
    if (node->kind == NODE_MEMBER)
        return node->tree->language == LANG_PYTHON;
    if (node->kind == NODE_IMPORT_NAME)
        return true;
    if (node->kind != NODE_NAME && node->kind != NODE_TYPE)
        return false;
    bool is_import = node->var && node_is(node->var->declaration, NODE_IMPORT_NAME);
    return (is_import || !node->var || !var_is_local(node->var))
           && !str_starts_with(node->name, S("std::"));
}

// `tl.sum` mentions no `sum`; `ops.sum` may, if `ops` is a module of the project.
static bool is_member_of_own_module(const Node *member)
{
    const Var *var = node_var(node_child(member, ROLE_OBJECT));
    return var && node_is(var->declaration, NODE_IMPORT_NAME) && var->declaration->parent->name.len;
}

static void add_mentions(Reader *reader, Unit *unit)
{
    Arena *arena = reader->codebase->arena;
    FOR_DESCENDANT(node, unit->node) {
        if (!is_mention(node) || (node->kind == NODE_MEMBER && !is_member_of_own_module(node)))
            continue;
        bool is_new = false;
        Str part;
        for (Str rest = node->name; str_cut(&part, &rest, rest, S("::"));)
            is_new |= index_unit(arena, &reader->file->users, part, unit);
        is_new |= index_unit(arena, &reader->file->users, part, unit);
        if (is_new)
            VEC_PUSH(arena, &unit->mentions, node);
    }
}

static Str assigned_name(const Node *statement)
{
    const Node *target = node_child(statement->first_child, ROLE_TARGET);
    while (node_is(target, NODE_INDEX) || node_is(target, NODE_MEMBER))
        target = node_child(target, ROLE_OBJECT);
    return node_name(node_is(target, NODE_TUPLE) ? target->first_child : target);
}

// `M(f)(int x) {}` and `M(f, ...)` are taken to define `f`, unless M registers something.
static Str name_given_to_macro(Reader *reader, const Node *call)
{
    const Yaml *cpp = layout_of(reader->codebase)->cpp;
    const Node *first = call_argument(call, 0);
    bool registers = setting_lists(cpp, "stub_macros", call_name(call))
                     || setting_lists(cpp, "library_macros", call_name(call))
                     || yaml_get(setting(cpp, "registration_macros"), call_name(call));
    return node_is(first, NODE_NAME) && !registers ? name_last_part(first->name) : S("");
}

static Str defined_name(Reader *reader, const Node *node)
{
    if (node->kind == NODE_IMPORT_NAME)
        return node->var ? node->var->name : node->name;
    if (node->kind == NODE_DECLARATION)
        return name_last_part(node_name(node->first_child));
    if (node->kind == NODE_EXPRESSION && node->tree->language == LANG_PYTHON)
        return assigned_name(node);
    if (node->kind == NODE_EXPRESSION)
        return name_given_to_macro(reader, node->first_child);
    if (node_child(node, ROLE_MACRO))
        return name_given_to_macro(reader, node_child(node, ROLE_MACRO));
    return name_last_part(node->name);
}

static void add_unit(Reader *reader, const Node *node, bool is_local)
{
    Arena *arena = reader->codebase->arena;
    Unit *unit = NEW(arena, Unit);
    *unit = (Unit){reader->path, node, defined_name(reader, node),
                   is_local || node_has(node, FLAG_STATIC)};
    VEC_PUSH(arena, &reader->file->units, unit);
    if (unit->name.len)
        index_unit(arena, &reader->file->named, unit->name, unit);
    if (node->kind == NODE_ENUM || node->kind == NODE_DECLARATION) {
        FOR_ROLE(variable, node, ROLE_ITEM)
            index_unit(arena, &reader->file->named, variable->name, unit);
    }
    add_mentions(reader, unit);
}

static bool only_groups_statements(const Node *node)
{
    switch (node->kind) {
    case NODE_NAMESPACE:
    case NODE_IMPORT:
    case NODE_BLOCK:
    case NODE_IF:
    case NODE_TRY:
    case NODE_CATCH:
    case NODE_WITH:
    case NODE_UNKNOWN:
        return true;
    default:
        return false;
    }
}

static void read_children(Reader *reader, const Node *parent, bool is_local)
{
    Arena *arena = reader->codebase->arena;
    FOR_CHILD(node, parent) {
        if (node->kind == NODE_INCLUDE)
            VEC_PUSH(arena, &reader->file->includes, node);
        else if (node->kind == NODE_FUNCTION && !node_child(node, ROLE_BODY))
            map_put(arena, &reader->file->prototypes, name_last_part(node->name), node);
        else if (only_groups_statements(node))
            read_children(reader, node,
                          is_local
                              || (node->kind == NODE_NAMESPACE && !node->name.len
                                  && str_starts_with(node_text(node), S("namespace"))));
        else if (node->role == ROLE_ITEM && node->kind != NODE_EMPTY)
            add_unit(reader, node, is_local);
    }
}

static void *build_files(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

const UnitFile *unit_file(Codebase *codebase, Str path)
{
    Map *files = codebase_model(codebase, build_files);
    UnitFile *file = map_get(files, path);
    if (file)
        return file;
    file = NEW(codebase->arena, UnitFile);
    Reader reader = {codebase, str_copy(codebase->arena, path), file};
    map_put(codebase->arena, files, reader.path, file);
    const Tree *tree = path.len ? codebase_tree(codebase, path) : NULL;
    if (tree)
        read_children(&reader, tree->root, false);
    return file;
}

const Unit *unit_at(Codebase *codebase, Site site)
{
    if (!site.node)
        return NULL;
    UnitVec units = unit_file(codebase, site.path)->units;
    size_t low = 0;
    size_t high = units.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const Node *node = units.items[middle]->node;
        if (site.node->first_token < node->first_token)
            high = middle;
        else if (site.node->first_token >= node->end_token)
            low = middle + 1;
        else
            return units.items[middle];
    }
    return NULL;
}

static uint64_t hash_tokens(uint64_t hash, const Node *node)
{
    for (uint32_t i = node->first_token; i < node->end_token; i++)
        hash = quick_hash_text(hash, token_text(node->tree, i));
    return hash;
}

static bool is_docstring(const Node *node)
{
    return node->kind == NODE_EXPRESSION && node_is(node->first_child, NODE_STRING);
}

// Formatters change Python's quotes, parentheses and trailing commas, so its tree is hashed.
static uint64_t hash_python(uint64_t hash, const Node *node)
{
    if (node->kind == NODE_UNKNOWN)
        return hash_tokens(hash, node);
    const uint32_t header[] = {node->kind, node->role, node->flags & ~(uint32_t)FLAG_PARENTHESIZED};
    hash = quick_hash_text(quick_hash_text(hash, (Str){(const char *)header, sizeof header}),
                           node->name);
    FOR_CHILD(child, node) {
        if (!is_docstring(child))
            hash = hash_python(hash, child);
    }
    return quick_hash_text(hash, S(")"));
}

uint64_t code_hash(const Node *node)
{
    if (!node)
        return 0;
    if (node->tree->language != LANG_PYTHON)
        return hash_tokens(HASH_START, node);
    uint64_t hash = is_docstring(node) ? HASH_START : hash_python(HASH_START, node);
    return node->kind == NODE_IMPORT_NAME ? quick_hash_text(hash, node->parent->name) : hash;
}

uint32_t definition_line(const Node *node)
{
    const Node *last = NULL;
    FOR_ROLE(decorator, node, ROLE_DECORATOR)
        last = decorator;
    bool is_python = node->tree->language == LANG_PYTHON;
    return last && is_python ? node->tree->tokens.items[last->end_token].line : node_line(node);
}

bool name_is_macro(Str name)
{
    for (size_t i = 0; i < name.len; i++) {
        if (islower((unsigned char)name.ptr[i]))
            return false;
    }
    return name.len > 0;
}
