// Chooses the functions through which a file's kernels are reached, and runs them.
#include "engine/base/path.h"
#include "engine/model/cpp/nearby.h"
#include "engine/model/python/names.h"
#include "engine/model/triton/machine.h"

static void run_assuming(Session *session, Site entry, Doubt doubt, bool takes_defaults)
{
    static const Dtype ASSUMPTIONS[] = {DTYPE_FLOAT16, DTYPE_BFLOAT16, DTYPE_UNKNOWN};
    bool tests_dtype = true;
    for (size_t i = 0; i < COUNT_OF(ASSUMPTIONS) && tests_dtype; i++) {
        Frame outside = {.function = {entry.path}};
        Machine machine = {session, arena_new(), ASSUMPTIONS[i], .takes_defaults = takes_defaults,
                           .frame = &outside};
        tm_run_entry(&machine, entry, doubt);
        tm_report_suspicions(&machine);
        tests_dtype = i > 0 || machine.tests_dtype;
        arena_free(machine.arena);
    }
}

static bool launches(const Node *definition)
{
    FOR_DESCENDANT(part, definition) {
        if (part->kind == NODE_INDEX && part->role == ROLE_CALLEE)
            return true;
    }
    return false;
}

static bool has_options(const Node *definition)
{
    FOR_CHILD(child, definition) {
        if (tm_is_option(child))
            return true;
    }
    return false;
}

static void run_entry(Session *session, Site entry, Doubt doubt)
{
    size_t budget = setting_count(session->words, "steps_per_wrapper");
    budget = budget < session->file_steps_left ? budget : session->file_steps_left;
    session->steps_left = budget;
    session->entry = entry;
    // The plainest call proves what a call with open options leaves in doubt.
    if (budget && has_options(entry.node))
        run_assuming(session, entry, doubt, true);
    if (session->steps_left)
        run_assuming(session, entry, doubt, false);
    session->file_steps_left -= budget - session->steps_left;
    map_put_pointer(session->codebase->arena, &session->entered, entry.node, entry.node);
    // A function that is given nothing and launches nothing, such as a list of configurations, has
    // no part in any operator's data.
    bool handles_data = entry.node->kind == NODE_CLASS || node_child(entry.node, ROLE_PARAMETER)
                        || launches(entry.node);
    if (session->steps_left == 0 && handles_data)
        VEC_PUSH(session->codebase->arena, &session->review->faults,
                 (TritonFault){FAULT_TOO_INTRICATE, entry, entry.node->name});
}

static bool is_kernel(const Session *session, const Node *definition)
{
    return tm_has_decorator(session, definition, "kernel_decorators");
}

static bool was_entered(const Session *session, const Node *definition)
{
    return map_get_pointer(&session->entered, definition) != NULL;
}

static bool is_autograd_class(const Session *session, const Node *class)
{
    Str base = node_name(node_child(class, ROLE_BASE));
    return tm_method(class, setting_text(session->words, "autograd.forward"))
           && (tm_method(class, setting_text(session->words, "autograd.backward"))
               || setting_lists(session->words, "autograd.bases", base));
}

// Functions and methods outside any function; an autograd class counts as one.
static NodeVec definitions_of(const Session *session, const Tree *tree)
{
    NodeVec definitions = {0};
    for (const Node *node = tree->root; node;) {
        bool is_one = node->kind == NODE_FUNCTION
                      || (node->kind == NODE_CLASS && is_autograd_class(session, node));
        if (is_one)
            VEC_PUSH(session->codebase->arena, &definitions, node);
        node = is_one ? node_walk_past(node, tree->root) : node_walk(node, tree->root);
    }
    return definitions;
}

static bool is_used_by_a_function(const Node *definition)
{
    NodeVec mentions = definition->var->mentions;
    FOR_EACH(mention, mentions) {
        if (node_function(*mention) && !node_contains(definition, *mention))
            return true;
    }
    return false;
}

static bool is_exported(const Session *session, Site definition)
{
    Codebase *codebase = session->codebase;
    Str package = path_join(codebase->arena, path_folder(definition.path), S("__init__.py"));
    Str text = {0};
    return definition.node->kind == NODE_FUNCTION && codebase_text(&text, codebase, package)
           && str_contains_word(text, definition.node->name)
           && python_resolve_in_module(codebase, package, definition.node->name).site.node
                  == definition.node;
}

// Whether anything can call it with any input. Other functions are run through their callers.
static bool is_entry(const Session *session, Site definition)
{
    if (is_kernel(session, definition.node))
        return false;
    return !is_used_by_a_function(definition.node) || is_exported(session, definition);
}

// Runs the entries of the nearby files that use any of `names` from the file at `path`.
static void run_neighbours(Session *session, Str path, StrVec names)
{
    Codebase *codebase = session->codebase;
    StrVec users = nearby_files_with(codebase, path, names);
    FOR_EACH(user, users) {
        const Tree *tree = codebase_tree(codebase, *user);
        NodeVec definitions = tree ? definitions_of(session, tree) : (NodeVec){0};
        FOR_EACH(definition, definitions) {
            Site site = {*user, *definition};
            if (is_entry(session, site))
                run_entry(session, site, DOUBT_NONE);
        }
    }
}

// A kernel, as opposed to a helper of kernels.
static bool is_launchable(const Session *session, const Node *definition)
{
    if (tm_has_decorator(session, definition, "elementwise.decorators"))
        return true;
    FOR_DESCENDANT(part, is_kernel(session, definition) ? definition : NULL) {
        if (part->kind == NODE_CALL
            && setting_lists(session->words, "language.stores", call_name(part)))
            return true;
    }
    return false;
}

// A private launcher that nothing in its file calls is there for other files.
static bool serves_other_files(const Session *session, Site definition)
{
    return str_starts_with(definition.node->name, S("_")) && launches(definition.node)
           && definition.node->parent->kind == NODE_FILE
           && !node_child(definition.node, ROLE_DECORATOR)
           && definition.node->var->mentions.count == 0 && !is_exported(session, definition);
}

static void review_file(Session *session, Str path, const Tree *tree)
{
    Arena *arena = session->codebase->arena;
    NodeVec definitions = definitions_of(session, tree);
    FOR_EACH(definition, definitions) {
        Site site = {path, *definition};
        if (is_entry(session, site) && !serves_other_files(session, site))
            run_entry(session, site, DOUBT_NONE);
    }
    StrVec unreached = {0};
    FOR_EACH(definition, definitions) {
        Site site = {path, *definition};
        if (!was_entered(session, site.node)
            && (is_kernel(session, site.node) || serves_other_files(session, site))
            && !is_used_by_a_function(site.node))
            VEC_PUSH(arena, &unreached, site.node->name);
    }
    if (unreached.count)
        run_neighbours(session, path, unreached);
    // What is left is run on inputs of which nothing is known: launchers first, then kernels.
    FOR_EACH(definition, definitions) {
        Site site = {path, *definition};
        if (!was_entered(session, site.node) && site.node->kind == NODE_FUNCTION
            && launches(site.node))
            run_entry(session, site, serves_other_files(session, site) ? DOUBT_NONE : DOUBT_ORIGIN);
    }
    FOR_EACH(definition, definitions) {
        if (!was_entered(session, *definition) && is_launchable(session, *definition))
            run_entry(session, (Site){path, *definition}, DOUBT_ORIGIN);
    }
}

// Whether the file defines or launches a kernel, or may do so in a statement that was not parsed.
static bool has_kernels(const Session *session, Str path, const Tree *tree)
{
    FOR_DESCENDANT(node, tree->root) {
        if (node->kind == NODE_UNKNOWN && str_contains(node_text(node), S("](")))
            return true;
        const Node *function = node;
        if (node->kind == NODE_INDEX && node->role == ROLE_CALLEE)
            function = python_resolve(session->codebase, path, node->first_child).site.node;
        if (node_is(function, NODE_FUNCTION) && is_kernel(session, function))
            return true;
    }
    return false;
}

static bool may_use_triton(const Session *session, Str text)
{
    StrVec markers = setting_texts(session->words, "markers");
    FOR_EACH(marker, markers) {
        if (str_contains(text, *marker))
            return true;
    }
    return false;
}

static void *new_review_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

const TritonReview *triton_review(Codebase *codebase, Str path)
{
    Map *cache = codebase_model(codebase, new_review_cache);
    TritonReview *review = map_get(cache, path);
    if (review)
        return review;
    review = NEW(codebase->arena, TritonReview);
    path = str_copy(codebase->arena, path);
    map_put(codebase->arena, cache, path, review);
    Session session = {codebase, setting(codebase->rules->settings, "triton"), review};
    session.file_steps_left = setting_count(session.words, "steps_per_file");
    const Tree *tree = codebase_tree(codebase, path);
    if (tree && may_use_triton(&session, tree->source))
        review_file(&session, path, tree);
    // Long code that only speaks of Triton, as a compiler does, leaves nothing unverified.
    if (tree && review->faults.count && !review->kernels.count
        && !has_kernels(&session, path, tree))
        review->faults.count = 0;
    return review;
}

static bool has_fault(const TritonReview *review, const TritonFault *fault)
{
    for (size_t i = 0; i < review->faults.count; i++) {
        const TritonFault *other = &review->faults.items[i];
        if (other->kind == fault->kind && str_eq(other->site.path, fault->site.path)
            && node_offset(other->site.node) == node_offset(fault->site.node))
            return true;
    }
    return false;
}

// A changed file answers for its own faults, and an unchanged one may have had them all along.
static bool is_answered_elsewhere(const Revisions *revisions, Codebase *codebase,
                                  const TritonFault *fault)
{
    Str path = fault->site.path;
    bool is_changed = !str_eq(snapshot_read(revisions->base->snapshot, path).id,
                              snapshot_read(revisions->head->snapshot, path).id);
    return has_fault(triton_review(is_changed ? codebase : revisions->base, path), fault);
}

static bool is_used_nearby(Codebase *codebase, Site function)
{
    Str name = function.node->name;
    StrVec users = nearby_files_with(codebase, function.path, (StrVec){&name, 1});
    FOR_EACH(user, users) {
        const Node *meant = python_resolve_in_module(codebase, *user, name).site.node;
        if (!node_is(meant, NODE_FUNCTION) || meant == function.node)
            return true;
    }
    return false;
}

// A helper whose last caller is deleted looks like an entry that takes any input.
static bool has_lost_its_callers(const Revisions *revisions, const ChangedFile *file, Site entry)
{
    Session head = {revisions->head, setting(revisions->head->rules->settings, "triton")};
    if (!node_is(entry.node, NODE_FUNCTION) || !str_eq(entry.path, file->path)
        || is_used_by_a_function(entry.node) || is_exported(&head, entry))
        return false;
    const Tree *before = codebase_tree(revisions->base, file->old_path);
    FOR_CHILD(old, before ? before->root : NULL) {
        if (old->kind == NODE_FUNCTION && str_eq(old->name, entry.node->name))
            return is_used_by_a_function(old) && !is_used_nearby(revisions->head, entry);
    }
    return false;
}

static bool is_left_behind(const Revisions *revisions, const TritonFault *fault)
{
    const ChangedFile *file = change_file(revisions->change, fault->site.path);
    if (!file || !file->old_path.len || !changed_file_old_line(file, node_line(fault->site.node)))
        return false;
    return has_lost_its_callers(revisions, file, fault->entry);
}

TritonFaultVec triton_faults_of(const Revisions *revisions, Codebase *codebase, Str path)
{
    TritonFaultVec all = triton_review(codebase, path)->faults;
    TritonFaultVec own = {0};
    FOR_EACH(fault, all) {
        if (codebase == revisions->head && is_left_behind(revisions, fault))
            continue;
        if (str_eq(fault->site.path, path) || !is_answered_elsewhere(revisions, codebase, fault))
            VEC_PUSH(codebase->arena, &own, *fault);
    }
    return own;
}
