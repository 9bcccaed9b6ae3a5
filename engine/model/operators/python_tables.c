#include "engine/model/operators/python_tables.h"

#include "engine/base/path.h"
#include "engine/model/operators/unit.h"
#include "engine/model/python/module.h"
#include "engine/model/python/names.h"

typedef struct {
    Str path;
    const Var *var;
    bool is_dictionary; // then each row is a pair
    RowVec rows;
    bool is_edited;
    bool is_complete;
    bool may_shrink;
} Table;

// Where the variable that a name means is first bound; no node if that is unknown.
static Site declaration_of(Codebase *codebase, Site name)
{
    const Var *var = node_var(name.node);
    if (var && var->declaration->kind != NODE_IMPORT_NAME)
        return (Site){name.path, var->declaration};
    PythonTarget target = python_resolve(codebase, name.path, name.node);
    var = target.found == PYTHON_DEFINED ? target.site.node->var : NULL;
    return (Site){target.site.path, var ? var->declaration : NULL};
}

// The assignment, `del` or method call that changes what `name` holds; NULL if it is only read.
static const Node *edit_of(const Node *name)
{
    const Node *use = name->parent;
    if (use->kind == NODE_MEMBER && use->role == ROLE_CALLEE)
        return python_method_edits(use->name) ? use->parent : NULL;
    const Node *target = use->kind == NODE_INDEX && name->role == ROLE_OBJECT ? use : name;
    bool is_assigned = target->parent->kind == NODE_ASSIGN && target->role == ROLE_TARGET;
    return is_assigned || target->parent->kind == NODE_DELETE ? target->parent : NULL;
}

static bool edits_table(const Walk *walk, Site name)
{
    const Table *table = walk->state;
    const Node *node = name.node;
    return (node->kind == NODE_NAME || node->kind == NODE_MEMBER)
           && str_eq(node->name, table->var->name) && node != table->var->declaration
           && edit_of(node) && declaration_of(walk->codebase, name).node == table->var->declaration;
}

static Row *row_with_key(Codebase *codebase, const Table *table, Constant key)
{
    Str wanted;
    if (!constant_string(&wanted, codebase, key))
        return NULL;
    FOR_EACH(row, table->rows) {
        Str own;
        if (!row->route.count && constant_string(&own, codebase, row->value.parts[0])
            && str_eq(own, wanted))
            return row;
    }
    return NULL;
}

// A written-out entry gives way to a later one. Two that helpers make both stay, as rivals.
static void add_row(Codebase *codebase, Table *table, Row row)
{
    bool may_replace = table->is_dictionary && table->is_edited;
    Row *replaced = may_replace ? row_with_key(codebase, table, row.value.parts[0]) : NULL;
    if (replaced)
        *replaced = row;
    else
        VEC_PUSH(codebase->arena, &table->rows, row);
}

static void add_rows_of(Codebase *codebase, Table *table, Constant source, NodeVec route)
{
    ConstantVec items = {0};
    table->is_complete &= table->is_dictionary ? constant_pairs(&items, codebase, source)
                                               : constant_items(&items, codebase, source);
    FOR_EACH(item, items)
        add_row(codebase, table, (Row){*item, route});
}

static void apply_assignment(Codebase *codebase, Table *table, Frame frame, const Node *edit)
{
    const Node *target = node_child(edit, ROLE_TARGET);
    Constant value = constant_beside(frame.here, node_child(edit, ROLE_VALUE));
    bool is_entry = node_is(target, NODE_INDEX);
    if (is_entry && table->is_dictionary && str_is(edit->name, "=")) {
        Constant key = constant_beside(frame.here, node_child(target, ROLE_VALUE));
        add_row(codebase, table, (Row){constant_pair(codebase->arena, key, value), frame.route});
    } else if (!is_entry && (str_is(edit->name, "+=") || str_is(edit->name, "|="))) {
        add_rows_of(codebase, table, value, frame.route);
    } else {
        table->may_shrink = true;
    }
}

static void apply_method(Codebase *codebase, Table *table, Frame frame, const Node *call)
{
    Str method = call_name(call);
    Constant first = constant_beside(frame.here, call_argument(call, 0));
    if (!python_method_adds(method))
        table->may_shrink = true;
    else if (!first.site.node || node_count(call, ROLE_ARGUMENT) != 1)
        table->is_complete = false;
    else if (str_is(method, "extend") || table->is_dictionary)
        add_rows_of(codebase, table, first, frame.route);
    else
        add_row(codebase, table, (Row){first, frame.route});
}

// A module that nothing names may never be run.
static bool may_be_imported(const Walk *walk, Str path)
{
    FileSet *registries = file_set(walk->codebase, walk->backend->registries, LANG_PYTHON);
    Str stem = path_stem(path);
    StrVec users = file_set_with_word(registries, stem);
    FOR_EACH(user, users) {
        UnitVec units =
            str_eq(*user, path) ? (UnitVec){0} : unit_file(walk->codebase, *user)->units;
        FOR_EACH(unit, units) {
            const Node *node = (*unit)->node;
            if (node->kind == NODE_IMPORT_NAME && str_contains_word(node_text(node->parent), stem))
                return true;
        }
    }
    return str_is(stem, "__init__");
}

static bool take_edit(Walk *walk, Frame frame, const Node *node)
{
    Table *table = walk->state;
    if (!edits_table(walk, (Site){frame.here.site.path, node}))
        return false;
    table->is_edited = true;
    const Node *edit = edit_of(node);
    if (frame.decorated.node && !may_be_imported(walk, frame.decorated.path))
        table->is_complete = false;
    else if (edit->kind == NODE_CALL)
        apply_method(walk->codebase, table, frame, edit);
    else
        apply_assignment(walk->codebase, table, frame, edit);
    return true;
}

// `table` for `sorted(table.items())`, with the view `items`.
static Constant without_views(Str *view, Codebase *codebase, Constant iterated)
{
    iterated = constant_substitute(codebase, iterated);
    const Node *node = iterated.site.node;
    while (!call_receiver(node) && python_keeps_items(call_name(node)))
        node = call_argument(node, 0);
    if (call_receiver(node)) {
        *view = call_name(node);
        node = call_receiver(node);
    }
    return iterated.parts ? iterated
                          : constant_substitute(codebase, constant_beside(iterated, node));
}

static void fill(Table *table, Walk *outer, Constant initial)
{
    Codebase *codebase = outer->codebase;
    add_rows_of(codebase, table, initial, (NodeVec){0});
    Walk walk = {codebase, outer->backend, .is_goal = edits_table, .take = take_edit,
                 .state = table};
    FileSet *registries = file_set(codebase, outer->backend->registries, LANG_PYTHON);
    if (table->var->scope->kind == NODE_FILE)
        walk.paths = file_set_with_word(registries, table->var->name);
    strvec_add_once(codebase->arena, &walk.paths, table->path);
    table->is_complete &= walk_run(&walk);
    outer->visits += walk.visits;
}

bool amend_table_rows(RowVec *rows, Walk *outer, Constant iterated, bool is_complete)
{
    Codebase *codebase = outer->codebase;
    Str view = {0};
    Constant name = without_views(&view, codebase, iterated);
    Site declaration = name.parts ? (Site){0} : declaration_of(codebase, name.site);
    Constant initial = {{declaration.path, python_assigned_value(declaration.node)}, name.bindings};
    if (!declaration.node || !initial.site.node)
        return is_complete;
    Table table = {declaration.path, declaration.node->var, .is_complete = true};
    table.is_dictionary = python_makes_dictionary(initial.site.node);
    fill(&table, outer, initial);
    // An empty table is filled in some way that was not seen.
    if (!table.is_edited)
        return is_complete && (table.rows.count || node_is(initial.site.node, NODE_TUPLE));
    bool is_followed =
        table.is_dictionary ? str_is(view, "items") || str_is(view, "values") : !view.len;
    if (table.may_shrink)
        rows->count = 0;
    if (table.may_shrink || !is_followed)
        return false;
    *rows = table.rows;
    FOR_EACH(row, *rows)
        row->value = str_is(view, "values") ? row->value.parts[1] : row->value;
    return table.is_complete && rows->count;
}
