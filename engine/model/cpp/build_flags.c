#include "engine/model/cpp/build_flags.h"

#include "engine/base/map.h"

enum {
    MAX_FLAGS = 12,
    MAX_TERMS = 512,
    MAX_CONDITION_DEPTH = 32,
    LONGEST_CONDITION = 1024,
};

typedef enum {
    TERM_TRUE,
    TERM_FLAG,
    TERM_NOT,
    TERM_AND,
    TERM_OR,
} TermKind;

// Operands are indices of earlier terms; a flag's is its number.
typedef struct {
    TermKind kind;
    size_t left;
    size_t right;
} Term;

typedef struct {
    Arena *arena;
    const Tree *tree;
    VEC(Term) terms; // the first is true
    StrVec flags;    // a macro's name, or the text of a comparison
    Map arms;        // the term of each arm met so far
} Formula;

static size_t add_term(Formula *formula, TermKind kind, size_t left, size_t right)
{
    VEC_PUSH(formula->arena, &formula->terms, (Term){kind, left, right});
    return formula->terms.count - 1;
}

static size_t negated(Formula *formula, size_t term)
{
    return add_term(formula, TERM_NOT, term, 0);
}

static size_t flag_term(Formula *formula, Str name)
{
    size_t index = 0;
    while (index < formula->flags.count && !str_eq(formula->flags.items[index], name))
        index++;
    if (index == formula->flags.count && index <= MAX_FLAGS)
        VEC_PUSH(formula->arena, &formula->flags, name);
    return add_term(formula, TERM_FLAG, index, 0);
}

static size_t expression_term(Formula *formula, const Node *node)
{
    bool is_and = node_is_named(node, NODE_BINARY, "&&");
    if (is_and || node_is_named(node, NODE_BINARY, "||")) {
        size_t left = expression_term(formula, node_child(node, ROLE_LEFT));
        size_t right = expression_term(formula, node_child(node, ROLE_RIGHT));
        return add_term(formula, is_and ? TERM_AND : TERM_OR, left, right);
    }
    if (node_is_named(node, NODE_UNARY, "!"))
        return negated(formula, expression_term(formula, node_child(node, ROLE_VALUE)));
    double value = 0;
    if (node_number(&value, node))
        return value != 0 ? 0 : negated(formula, 0);
    return flag_term(formula, node_excerpt(formula->arena, node));
}

// The condition as a statement, with `defined X` and `defined(X)` both read as `X`.
static const Node *parse_condition(Arena *arena, Str condition)
{
    Str text = str_join(arena, str_split(arena, condition, S("defined")), S(""));
    text = str_format(arena, "return %.*s;", STR_ARG(text));
    const Node *statement = parse_cpp(arena, text, MAX_CONDITION_DEPTH)->root->first_child;
    return node_is(statement, NODE_RETURN) ? node_child(statement, ROLE_VALUE) : NULL;
}

static size_t condition_term(Formula *formula, const Branch *arm)
{
    if (arm->condition.len == 0)
        return 0;
    const Node *expression = arm->condition.len <= LONGEST_CONDITION
                                 ? parse_condition(formula->arena, arm->condition)
                                 : NULL;
    size_t term =
        expression ? expression_term(formula, expression) : flag_term(formula, arm->condition);
    return str_ends_with(arm->directive, S("ndef")) ? negated(formula, term) : term;
}

static bool is_too_large(const Formula *formula)
{
    return formula->terms.count > MAX_TERMS || formula->flags.count > MAX_FLAGS;
}

// That this arm is the one its conditional takes.
static size_t taken_term(Formula *formula, const Branch *arm)
{
    size_t *known = map_get_pointer(&formula->arms, arm);
    if (known)
        return *known;
    size_t term = condition_term(formula, arm);
    for (const Branch *earlier = arm; earlier != arm->first && !is_too_large(formula);) {
        earlier = tree_branch_at(formula->tree, earlier->line - 1);
        while (earlier && earlier->first != arm->first)
            earlier = earlier->outer;
        if (!earlier)
            break;
        term =
            add_term(formula, TERM_AND, term, negated(formula, condition_term(formula, earlier)));
    }
    known = NEW(formula->arena, size_t);
    *known = term;
    map_put_pointer(formula->arena, &formula->arms, arm, known);
    return term;
}

static size_t line_term(Formula *formula, uint32_t line)
{
    size_t term = 0;
    for (const Branch *arm = tree_branch_at(formula->tree, line); arm && !is_too_large(formula);
         arm = arm->outer) {
        if (!arm->is_include_guard)
            term = add_term(formula, TERM_AND, term, taken_term(formula, arm));
    }
    return term;
}

static bool holds(const Formula *formula, size_t goal, unsigned flags, bool *values)
{
    for (size_t i = 0; i <= goal; i++) {
        Term term = formula->terms.items[i];
        if (term.kind == TERM_FLAG)
            values[i] = flags >> term.left & 1;
        else if (term.kind == TERM_NOT)
            values[i] = !values[term.left];
        else if (term.kind == TERM_AND)
            values[i] = values[term.left] && values[term.right];
        else
            values[i] = term.kind == TERM_TRUE || values[term.left] || values[term.right];
    }
    return values[goal];
}

BuildAnswer build_exists(Arena *scratch, const Tree *tree, LineVec with, LineVec without)
{
    Formula formula = {.arena = scratch, .tree = tree};
    size_t goal = add_term(&formula, TERM_TRUE, 0, 0);
    FOR_EACH(line, with)
        goal = add_term(&formula, TERM_AND, goal, line_term(&formula, *line));
    const Branch *previous = NULL;
    FOR_EACH(line, without) {
        const Branch *arm = tree_branch_at(tree, *line);
        if (!arm)
            return BUILD_IMPOSSIBLE;
        if (arm != previous)
            goal =
                add_term(&formula, TERM_AND, goal, negated(&formula, line_term(&formula, *line)));
        previous = arm;
    }
    if (is_too_large(&formula))
        return BUILD_UNKNOWN;
    bool *values = NEW_ARRAY(scratch, bool, formula.terms.count);
    for (unsigned flags = 0; flags < 1U << formula.flags.count; flags++) {
        if (holds(&formula, goal, flags, values))
            return BUILD_POSSIBLE;
    }
    return BUILD_IMPOSSIBLE;
}

Str branch_heading(Arena *arena, const Branch *arm)
{
    Str text = str_format(arena, "#%.*s %.*s", STR_ARG(arm->directive), STR_ARG(arm->condition));
    Str first_line = {0};
    str_next_line(&first_line, &text);
    return str_trim(str_without_suffix(first_line, S("\\")));
}
