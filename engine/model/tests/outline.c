#include "engine/model/tests/outline.h"

#include "engine/model/python/names.h"
#include "engine/model/tests/bindings.h"
#include "engine/model/tests/vocabulary.h"
#include "engine/syntax/shape.h"

enum {
    LONGEST_NAME = 200,
    MOST_BASES = 64, // that are followed for one class
};

typedef struct {
    Arena *arena;
    Arena *scratch;
    const Yaml *settings;
    Outline *outline;
} Builder;

Str symbol_key(Arena *arena, Str symbol, bool is_unary)
{
    return str_concat(arena, is_unary ? S(" unary ") : S(" binary "), symbol);
}

static void list_part(Builder *builder, Map *lists, Str key, const Part *part)
{
    PartVec *parts = map_get(lists, key);
    if (!parts) {
        parts = NEW(builder->arena, PartVec);
        map_put(builder->arena, lists, str_copy(builder->arena, key), parts);
    }
    if (parts->count == 0 || VEC_LAST(*parts) != part)
        VEC_PUSH(builder->arena, parts, part);
}

static void add_mention(Builder *builder, const Part *part, Str key)
{
    list_part(builder, &builder->outline->mentions, key, part);
}

// A dotted name mentions each of its parts, and so does a format such as `{}_out`.
static void mention_words(Builder *builder, const Part *part, Str text)
{
    for (size_t start = 0, end = 0; start < text.len; start = ++end) {
        while (end < text.len && char_is_word(text.ptr[end]))
            end++;
        if (end > start && end - start <= LONGEST_NAME)
            add_mention(builder, part, spelling_key(builder->scratch, str_slice(text, start, end)));
    }
}

// Unlike a list of names that is split, here or later.
static bool is_sentence(const Node *node)
{
    return node->kind == NODE_STRING && str_contains(node->name, S(" "))
           && !node_is_named(node->parent, NODE_MEMBER, "split")
           && !node_is(node->parent, NODE_ASSIGN);
}

// `-1` and `2 * 3` run no operator, and neither does what stands outside any function.
static void mention_symbol(Builder *builder, const Part *part, const Node *node, Str symbol)
{
    bool has_variable = false;
    FOR_CHILD(operand, node)
        has_variable |= operand->kind != NODE_NUMBER && operand->kind != NODE_STRING;
    if (has_variable && node_function(node))
        add_mention(builder, part, symbol_key(builder->scratch, symbol, node->kind == NODE_UNARY));
}

static void mention_all(Builder *builder, const Part *part, const Node *root)
{
    FOR_DESCENDANT(node, root) {
        bool is_global = node->kind == NODE_NAME && !(node->var && var_is_local(node->var));
        if (is_sentence(node))
            continue;
        if (is_global || node->kind == NODE_MEMBER || node->kind == NODE_STRING
            || node->kind == NODE_PARAMETER || node->kind == NODE_IMPORT_NAME)
            mention_words(builder, part, node->name);
        else if (node->kind == NODE_BINARY || node->kind == NODE_UNARY)
            mention_symbol(builder, part, node, node->name);
        else if (node->kind == NODE_ASSIGN && node->name.len > 1)
            mention_symbol(builder, part, node, str_without_suffix(node->name, S("=")));
        else if (node->kind == NODE_INDEX)
            mention_symbol(builder, part, node, S("[]"));
    }
    arena_reset(builder->scratch);
}

static Part *add_part(Builder *builder, PartKind kind, const Node *node, const Node *owner)
{
    Outline *outline = builder->outline;
    Part *part = NEW(builder->arena, Part);
    *part = (Part){kind, node, owner, node_line(node), node_last_line(node)};
    VEC_PUSH(builder->arena, &outline->parts, part);
    const Node *home = owner ? owner : node->tree->root;
    PartVec *members = map_get_pointer(&outline->members, home);
    if (!members) {
        members = NEW(builder->arena, PartVec);
        map_put_pointer(builder->arena, &outline->members, home, members);
    }
    VEC_PUSH(builder->arena, members, part);
    mention_all(builder, part, node);
    return part;
}

static void add_key(Builder *builder, Part *part, Str name)
{
    VEC_PUSH(builder->arena, &part->keys, spelling_key(builder->arena, name));
}

static bool is_test_function(const Yaml *settings, const Node *node)
{
    return node->kind == NODE_FUNCTION && setting_lists(settings, "functions", node->name);
}

static void add_function(Builder *builder, const Node *function, const Node *owner)
{
    PartKind kind = is_test_function(builder->settings, function) ? PART_TEST : PART_HELPER;
    if (setting_lists(builder->settings, "set_up_methods", function->name)
        || setting_lists(builder->settings, "module_set_up", function->name)
        || str_eq(function->name, setting_text(builder->settings, "generation_hook")))
        kind = PART_SETTING;
    Str renamed = {0};
    FOR_ROLE(decorator, function, ROLE_DECORATOR) {
        if (call_keyword(decorator, S("autouse")))
            kind = PART_SETTING;
        if (call_keyword(decorator, S("name")))
            renamed = call_keyword(decorator, S("name"))->name;
    }
    Part *part = add_part(builder, kind, function, owner);
    StrVec names = statement_bound_names(builder->arena, function);
    FOR_EACH(name, names)
        add_key(builder, part, renamed.len ? renamed : *name);
    if (kind == PART_TEST)
        list_part(builder, &builder->outline->tests, function->name, part);
    Str ending = function->name;
    while (kind == PART_TEST && ending.len < LONGEST_NAME && str_cut(NULL, &ending, ending, S("_")))
        mention_words(builder, part, ending);
}

static bool attaches_names(const Node *code)
{
    FOR_DESCENDANT(node, code) {
        bool stores_global = node->kind == NODE_INDEX && node->role == ROLE_TARGET
                             && str_is(call_name(node_child(node, ROLE_OBJECT)), "globals");
        if (stores_global || str_is(call_name(node), "setattr"))
            return true;
    }
    return false;
}

static bool generates_tests(const Node *statement)
{
    FOR_DESCENDANT(node, statement) {
        if (node->kind == NODE_CALL && attaches_names(called_local_function(node)))
            return true;
    }
    return attaches_names(statement);
}

// `test_cos = make_test(torch.cos)`
static void add_assigned_test(Builder *builder, const Node *statement, const Node *owner)
{
    const Node *assignment = node_child(statement, ROLE_VALUE);
    const Node *target = node_child(assignment, ROLE_TARGET);
    if (!node_is(target, NODE_NAME) || !node_is(node_child(assignment, ROLE_VALUE), NODE_CALL)
        || !setting_lists(builder->settings, "functions", target->name))
        return;
    Part *part = add_part(builder, PART_TEST, statement, owner);
    part->node = target;
    list_part(builder, &builder->outline->tests, target->name, part);
}

// `torch.set_default_device(...)`, as against `SHAPES.append(...)`.
static bool calls_imported_function(const Node *statement)
{
    const Node *receiver =
        statement->kind == NODE_EXPRESSION ? call_receiver(statement->first_child) : NULL;
    const Var *var = node_var(receiver);
    return var && node_is(var->declaration, NODE_IMPORT_NAME);
}

static void add_other(Builder *builder, const Node *statement, const Node *owner)
{
    StrVec names = statement_bound_names(builder->arena, statement);
    bool is_library_call = calls_imported_function(statement);
    bool is_setting = owner || is_library_call || strvec_has(names, S("pytestmark"))
                      || strvec_has(names, S("__test__"));
    PartKind kind = is_setting ? PART_SETTING : PART_HELPER;
    Part *part =
        add_part(builder, generates_tests(statement) ? PART_GENERATOR : kind, statement, owner);
    for (size_t i = 0; i < names.count && !is_library_call; i++)
        add_key(builder, part, names.items[i]);
    add_assigned_test(builder, statement, owner);
}

static void add_block(Builder *builder, const Node *block, const Node *owner);

static void add_class(Builder *builder, const Node *class)
{
    // Its own line: renaming a class can hide its tests from the runner.
    Part *heading = NEW(builder->arena, Part);
    *heading = (Part){PART_SETTING, class, class, node_line(class), node_line(class)};
    VEC_PUSH(builder->arena, &builder->outline->parts, heading);
    FOR_CHILD(child, class) {
        if (child->role == ROLE_DECORATOR || child->role == ROLE_BASE)
            add_part(builder, child->role == ROLE_BASE ? PART_BASES : PART_SETTING, child, class);
    }
    add_block(builder, node_child(class, ROLE_BODY), class);
}

static bool holds_definitions(const Node *statement)
{
    if (statement->kind != NODE_IF && statement->kind != NODE_TRY && statement->kind != NODE_WITH
        && statement->kind != NODE_BLOCK && statement->kind != NODE_CATCH)
        return statement->kind == NODE_FUNCTION || statement->kind == NODE_CLASS;
    FOR_CHILD(child, statement) {
        if (holds_definitions(child))
            return true;
    }
    return false;
}

static void add_statement(Builder *builder, const Node *statement, const Node *owner)
{
    if (statement->kind == NODE_FUNCTION) {
        add_function(builder, statement, owner);
    } else if (statement->kind == NODE_CLASS) {
        add_class(builder, statement);
    } else if (statement->kind == NODE_IMPORT) {
        FOR_CHILD(item, statement)
            add_key(builder, add_part(builder, PART_HELPER, item, owner), import_bound_name(item));
    } else if (holds_definitions(statement)) {
        add_block(builder, statement, owner);
    } else if (!node_is(statement->first_child, NODE_STRING)) {
        add_other(builder, statement, owner);
    }
}

static void add_block(Builder *builder, const Node *block, const Node *owner)
{
    FOR_CHILD(statement, block)
        add_statement(builder, statement, owner);
}

static void *new_outline_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

const Outline *file_outline(Codebase *codebase, Str path)
{
    Map *cache = codebase_model(codebase, new_outline_cache);
    Outline *outline = map_get(cache, path);
    const Tree *tree = outline ? NULL : codebase_tree(codebase, path);
    if (!tree)
        return outline;
    const Yaml *settings = setting(codebase->rules->settings, "tests");
    outline = NEW(codebase->arena, Outline);
    outline->path = str_copy(codebase->arena, path);
    outline->is_collected = setting_selects(settings, "files", path);
    Builder builder = {codebase->arena, arena_new(), settings, outline};
    add_block(&builder, tree->root, NULL);
    arena_free(builder.scratch);
    map_put(codebase->arena, cache, outline->path, outline);
    return outline;
}

// The class and its ancestors in the tree, nearest first. True if a test-case class is among them.
static bool find_ancestors(SiteVec *classes, Codebase *codebase, Site class)
{
    const Yaml *settings = setting(codebase->rules->settings, "tests");
    bool is_test_case = false;
    VEC_PUSH(codebase->arena, classes, class);
    for (size_t i = 0; i < classes->count && i < MOST_BASES; i++) {
        Site each = classes->items[i];
        FOR_ROLE(base, each.node, ROLE_BASE) {
            if (setting_lists(settings, "base_classes", base->name)) {
                is_test_case = true;
                if (!base->var || !node_is(base->var->declaration, NODE_CLASS))
                    continue;
            }
            PythonTarget target = python_resolve(codebase, each.path, base);
            if (target.found == PYTHON_DEFINED && node_is(target.site.node, NODE_CLASS))
                VEC_PUSH(codebase->arena, classes, target.site);
        }
    }
    return is_test_case;
}

static bool has_constructor(const Node *class)
{
    FOR_CHILD(member, node_child(class, ROLE_BODY)) {
        if (node_is_named(member, NODE_FUNCTION, "__init__"))
            return true;
    }
    return false;
}

bool outline_collects(Codebase *codebase, const Outline *outline, const Node *owner)
{
    if (!outline->is_collected || !owner)
        return outline->is_collected;
    SiteVec classes = {0};
    // pytest passes over a plain class that has a constructor.
    bool is_plain_test_class =
        setting_lists(codebase->rules->settings, "tests.classes", owner->name)
        && (node_child(owner, ROLE_BASE) || !has_constructor(owner));
    return is_plain_test_class || find_ancestors(&classes, codebase, (Site){outline->path, owner});
}

TestCaseVec inherited_tests(Codebase *codebase, const Outline *outline, const Node *owner)
{
    const Yaml *settings = setting(codebase->rules->settings, "tests");
    TestCaseVec tests = {0};
    SiteVec classes = {0};
    Map defined = {0};
    find_ancestors(&classes, codebase, (Site){outline->path, owner});
    FOR_EACH(class, classes) {
        FOR_CHILD(member, node_child(class->node, ROLE_BODY)) {
            if (!is_test_function(settings, member) || map_has(&defined, member->name))
                continue;
            map_put(codebase->arena, &defined, member->name, member);
            if (class->node != owner)
                VEC_PUSH(codebase->arena, &tests,
                         (TestCase){outline->path, owner, {class->path, member}});
        }
    }
    return tests;
}
