#include "engine/model/hygiene/disabled_tests.h"

#include "engine/model/cpp/build_flags.h"
#include "engine/model/flow/shapes.h"

enum {
    MAX_HURDLES = 64, // that are kept for one test
    ALWAYS = 1000,    // the weight of a hurdle that has no condition
};

typedef struct {
    HurdleKind kind;
    uint32_t line;
    Str text;
    size_t weight;         // the number of conditions that it sets
    const Node *condition; // of the `if` around a skip
} Hurdle;

typedef VEC(Hurdle) HurdleVec;

typedef struct {
    Str name; // without what disables it
    Str short_name;
    const Node *node;
    HurdleVec hurdles;
} Test;

typedef struct {
    Arena *arena;
    const TestComparison *comparison;
    const Yaml *settings;
    Map tests;              // by name; of namesakes, the least hindered
    uint32_t previous_line; // of the test before
} Finder;

static void add_hurdle(const Finder *finder, HurdleVec *hurdles, Hurdle hurdle)
{
    if (hurdles->count < MAX_HURDLES)
        VEC_PUSH(finder->arena, hurdles, hurdle);
}

static size_t weight_of(const Test *test, HurdleKind kind)
{
    size_t weight = 0;
    FOR_EACH(hurdle, test->hurdles)
        weight += hurdle->kind == kind ? hurdle->weight : 0;
    return weight;
}

static size_t total_weight(const Test *test)
{
    return weight_of(test, HURDLE_FENCE) + weight_of(test, HURDLE_SKIP)
           + weight_of(test, HURDLE_RENAME);
}

static Hurdle fence_of(Arena *arena, const Branch *arm)
{
    size_t conditions = str_split(arena, arm->condition, S("&&")).count;
    return (Hurdle){HURDLE_FENCE, arm->line, branch_heading(arena, arm),
                    arm->is_dead ? ALWAYS : conditions + (conditions == 0)};
}

static void add_fences(const Finder *finder, Test *test)
{
    const Node *node = test->node;
    const Node *body = node_child(node, ROLE_BODY);
    // An arm that holds the whole of the body stops the test as well.
    const Node *first = node_first_child(body);
    const Branch *arm = tree_branch_at(node->tree, node_line(first ? first : node));
    FOR_CHILD(statement, body) {
        while (arm && arm->line > node_line(node) && node_line(statement) > arm->last_line)
            arm = arm->outer;
    }
    for (int depth = 0; arm && depth < MAX_HURDLES; depth++, arm = arm->outer) {
        // A patch may not show the #endif, so there an arm is only trusted up to the next test.
        bool is_unsure = finder->comparison->is_partial && arm->line < finder->previous_line;
        if (!arm->is_include_guard && !is_unsure)
            add_hurdle(finder, &test->hurdles, fence_of(finder->arena, arm));
    }
}

static Str called_name(const Finder *finder, const Node *node)
{
    const Node *callee = node_is(node, NODE_CALL) ? node_child(node, ROLE_CALLEE) : node;
    return node_dotted_name(finder->arena, callee);
}

static bool is_listed(const Finder *finder, const char *list, const Node *node)
{
    Str name = called_name(finder, node);
    return name.len > 0 && setting_lists_qualified(finder->settings, list, name);
}

static void add_skip(const Finder *finder, HurdleVec *hurdles, const Node *skip, bool is_always)
{
    Str text = skip->kind == NODE_RETURN ? S("return") : called_name(finder, skip);
    add_hurdle(finder, hurdles,
               (Hurdle){HURDLE_SKIP, node_line(skip), text, is_always ? ALWAYS : 1,
                        node_child(node_enclosing(skip, NODE_IF), ROLE_CONDITION)});
}

static void add_marks(const Finder *finder, HurdleVec *hurdles, const Node *mark)
{
    if (node_is(mark, NODE_LIST) || node_is(mark, NODE_TUPLE)) {
        FOR_CHILD(item, mark)
            add_marks(finder, hurdles, item);
    } else if (is_listed(finder, "skip_marks", mark)) {
        add_skip(finder, hurdles, mark, is_listed(finder, "unconditional_marks", mark));
    }
}

// Skips among the statements of a test, class or module; not those in the definitions it holds.
static void add_skips_in(const Finder *finder, HurdleVec *hurdles, const Node *body)
{
    for (const Node *node = node_first_child(body); node;) {
        if (node->kind == NODE_CALL && is_listed(finder, "skip_calls", node))
            add_skip(finder, hurdles, node, node_parent(node_statement(node)) == body);
        const Node *target = node->kind == NODE_ASSIGN ? node_child(node, ROLE_TARGET) : NULL;
        if (is_listed(finder, "mark_variables", target))
            add_marks(finder, hurdles, node_child(node, ROLE_VALUE));
        if (node->kind == NODE_RETURN && node->parent == body && node->next)
            add_skip(finder, hurdles, node, true);
        bool is_definition =
            node->kind == NODE_CLASS
            || (node->kind == NODE_FUNCTION
                && !setting_lists(finder->settings, "set_up_functions", node->name));
        node = is_definition ? node_walk_past(node, body) : node_walk(node, body);
    }
}

static Str enabled_name(const Finder *finder, Test *test, Str name)
{
    const char *list = test->node->tree->language == LANG_CPP ? "gtest_disabling_prefixes"
                                                              : "python_disabling_prefixes";
    FOR_EACH_MEMBER(prefix, setting(finder->settings, list)) {
        if (str_starts_with(name, prefix->text)) {
            add_hurdle(finder, &test->hurdles,
                       (Hurdle){HURDLE_RENAME, node_line(test->node), name, ALWAYS});
            return str_skip(name, prefix->text.len);
        }
    }
    return name;
}

static void add_test(Finder *finder, Test test)
{
    const Test *namesake = map_get(&finder->tests, test.name);
    Test *kept = NEW(finder->arena, Test);
    *kept = test;
    if (namesake && nodes_exclude_each_other(namesake->node, test.node))
        kept->hurdles.count = 0; // it is written once for each build
    if (!namesake || total_weight(kept) < total_weight(namesake))
        map_put(finder->arena, &finder->tests, test.name, kept);
    finder->previous_line = node_line(test.node);
}

static void find_gtests(Finder *finder, const Node *root)
{
    FOR_DESCENDANT(node, root) {
        // In a fragment a test may seem to stand inside the function before it.
        const Node *macro = node_child(node, node_has(node, FLAG_MACRO) ? ROLE_VALUE : ROLE_MACRO);
        if (!macro || !setting_lists(finder->settings, "test_macros", call_name(macro)))
            continue;
        Test test = {.node = node};
        Str suite = enabled_name(finder, &test, node_text(call_argument(macro, 0)));
        test.short_name = enabled_name(finder, &test, node_text(call_argument(macro, 1)));
        test.name =
            str_format(finder->arena, "%.*s.%.*s", STR_ARG(suite), STR_ARG(test.short_name));
        add_fences(finder, &test);
        add_skips_in(finder, &test.hurdles, node_child(node, ROLE_BODY));
        add_test(finder, test);
    }
}

static void find_python_tests(Finder *finder, const Node *block, const Test *outer);

static Test inside(const Finder *finder, const Test *outer, const Node *node)
{
    Test test = {.name = outer->name, .node = node};
    FOR_EACH(hurdle, outer->hurdles)
        add_hurdle(finder, &test.hurdles, *hurdle);
    return test;
}

static void find_in_definition(Finder *finder, const Node *node, const Test *outer)
{
    Test test = inside(finder, outer, node);
    Str name = enabled_name(finder, &test, node->name);
    bool is_class = node->kind == NODE_CLASS;
    bool is_test =
        setting_lists(finder->settings, is_class ? "test_classes" : "test_functions", name);
    if (!is_test && !is_class)
        return;
    test.name = outer->name.len
                    ? str_format(finder->arena, "%.*s.%.*s", STR_ARG(outer->name), STR_ARG(name))
                    : name;
    FOR_ROLE(decorator, node, ROLE_DECORATOR)
        add_marks(finder, &test.hurdles, decorator);
    add_skips_in(finder, &test.hurdles, node_child(node, ROLE_BODY));
    size_t count_before = finder->tests.entries.count;
    if (is_class)
        find_python_tests(finder, node_child(node, ROLE_BODY), &test);
    // A class may inherit all its tests.
    if (is_test && finder->tests.entries.count == count_before)
        add_test(finder, test);
}

static void find_python_tests(Finder *finder, const Node *block, const Test *outer)
{
    FOR_CHILD(node, block) {
        if (node->kind == NODE_CLASS || node->kind == NODE_FUNCTION) {
            find_in_definition(finder, node, outer);
        } else if (node->kind == NODE_IF) {
            Test fenced = inside(finder, outer, node);
            Str text = str_concat(finder->arena, S("if "),
                                  node_excerpt(finder->arena, node_child(node, ROLE_CONDITION)));
            add_hurdle(finder, &fenced.hurdles, (Hurdle){HURDLE_FENCE, node_line(node), text, 1});
            find_python_tests(finder, node, &fenced);
        } else if (node->kind == NODE_BLOCK || node->kind == NODE_UNKNOWN) {
            find_python_tests(finder, node, outer);
        }
    }
}

static Map tests_of(Arena *arena, const TestComparison *comparison, const Tree *tree)
{
    Finder finder = {.arena = arena, .comparison = comparison, .settings = comparison->settings};
    if (tree->language == LANG_CPP) {
        find_gtests(&finder, tree->root);
    } else {
        Test module = {.node = tree->root};
        add_skips_in(&finder, &module.hurdles, tree->root);
        find_python_tests(&finder, tree->root, &module);
    }
    return finder.tests;
}

static size_t count_like(const Test *test, const Hurdle *like)
{
    size_t count = 0;
    FOR_EACH(hurdle, test->hurdles)
        count += hurdle->kind == like->kind && str_eq(hurdle->text, like->text)
                 && hurdle->weight == like->weight
                 && (!like->condition || same_tokens(hurdle->condition, like->condition));
    return count;
}

static bool decorators_hold(const Test *test, const Node *string)
{
    FOR_ROLE(decorator, test->node, ROLE_DECORATOR) {
        FOR_DESCENDANT(node, decorator) {
            if (node->kind == NODE_STRING && str_eq(node->name, string->name))
                return true;
        }
    }
    return false;
}

// Whether the skip asks for a parameter value that the change itself adds.
static bool skips_only_new_cases(const Hurdle *skip, const Test *before, const Test *after)
{
    int count = 0;
    FOR_DESCENDANT(node, skip->condition) {
        if (node->kind != NODE_STRING || ++count > MAX_HURDLES)
            continue;
        if (decorators_hold(after, node) && !decorators_hold(before, node))
            return true;
    }
    return false;
}

// A condition that is reworded or widened is no new hurdle: the weight of its kind must grow.
static const Hurdle *new_hurdle(const Test *before, const Test *after)
{
    if (total_weight(before) >= ALWAYS || total_weight(after) <= total_weight(before))
        return NULL;
    FOR_EACH(hurdle, after->hurdles) {
        if (weight_of(after, hurdle->kind) > weight_of(before, hurdle->kind)
            && count_like(after, hurdle) > count_like(before, hurdle)
            && !skips_only_new_cases(hurdle, before, after))
            return hurdle;
    }
    return NULL;
}

// The words of the dead arms, each with its arm. A test there has no tokens.
static Map dead_words(Arena *arena, const Tree *tree)
{
    Map words = {0};
    Str rest = tree->source;
    Str line = {0};
    for (uint32_t number = 1; tree->branches.count && str_next_line(&line, &rest); number++) {
        const Branch *arm = tree_branch_at(tree, number);
        for (size_t start = 0, end = 0; arm && arm->is_dead && start < line.len; start = ++end) {
            while (end < line.len && char_is_word(line.ptr[end]))
                end++;
            map_put(arena, &words, str_slice(line, start, end), arm);
        }
    }
    return words;
}

static void add_disabling(Arena *arena, DisablingVec *found, const Hurdle *hurdle, Str test)
{
    if (found->count && VEC_LAST(*found).line == hurdle->line)
        VEC_LAST(*found).test_count++;
    else
        VEC_PUSH(arena, found, (Disabling){hurdle->kind, hurdle->line, hurdle->text, test, 1});
}

DisablingVec newly_disabled_tests(size_t *test_count, Arena *arena,
                                  const TestComparison *comparison)
{
    Map before = tests_of(arena, comparison, comparison->base);
    Map after = tests_of(arena, comparison, comparison->head);
    Map dead = dead_words(arena, comparison->head);
    DisablingVec found = {0};
    *test_count = before.entries.count;
    FOR_EACH(entry, before.entries) {
        const Test *old = entry->value;
        const Test *new = map_get(&after, entry->key);
        const Hurdle *hurdle = new ? new_hurdle(old, new) : NULL;
        const Branch *dead_arm =
            new || old->short_name.len == 0 ? NULL : map_get(&dead, old->short_name);
        if (hurdle) {
            add_disabling(arena, &found, hurdle, old->name);
        } else if (dead_arm) {
            Hurdle fence = fence_of(arena, dead_arm);
            add_disabling(arena, &found, &fence, old->name);
        }
    }
    return found;
}
