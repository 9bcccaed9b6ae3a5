// Follows a Python name to its definition.
#include "engine/base/path.h"
#include "engine/model/python/import_path.h"
#include "engine/model/python/module.h"
#include "engine/model/python/names.h"
#include "engine/syntax/python/scopes.h"

enum {
    DEEPEST_SEARCH = 64,
    MOST_STEPS = 20000,
};

// A name that is being looked for in a module. Meeting it again means a cycle of imports.
typedef struct Question {
    Str path;
    Str name;
    const struct Question *outer;
} Question;

typedef struct {
    Codebase *codebase;
    const Question *asking;
    unsigned depth;
    unsigned steps;
} Resolver;

static PythonTarget resolve(Resolver *resolver, Str path, const Node *expression);
static PythonTarget attribute_of_module(Resolver *resolver, Str stem, Str name);
static PythonTarget name_in_module(Resolver *resolver, Str path, Str name, uint32_t before);

static bool is_builtin(Str name)
{
    static const char BUILTINS[] =
        "abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr "
        "classmethod compile complex delattr dict dir divmod enumerate eval exec exit filter "
        "float format frozenset getattr globals hasattr hash help hex id input int isinstance "
        "issubclass iter len list locals map max memoryview min next object oct open ord pow "
        "print property quit range repr reversed round set setattr slice sorted staticmethod "
        "str sum super tuple type vars zip Ellipsis NotImplemented Exception BaseException "
        "StopIteration KeyboardInterrupt SystemExit GeneratorExit ";
    return str_contains_word(str_from(BUILTINS), name) || str_starts_with(name, S("__"))
           || str_ends_with(name, S("Error")) || str_ends_with(name, S("Warning"));
}

static PythonTarget unknown(Str name)
{
    return (PythonTarget){.found = PYTHON_UNKNOWN, .name = name};
}

static PythonTarget external(Str name)
{
    return (PythonTarget){.found = PYTHON_EXTERNAL, .name = name};
}

static PythonTarget missing(Str name, Str from)
{
    return (PythonTarget){.found = PYTHON_MISSING, .name = name, .missing_from = from};
}

// The innermost link is the one that dangles.
static PythonTarget blame(PythonTarget target, Site link)
{
    if (target.found == PYTHON_MISSING && !target.site.node)
        target.site = link;
    return target;
}

// Links are gathered on the way back, so they are in reverse until the end.
static PythonTarget through(Resolver *resolver, PythonTarget target, Site link)
{
    VEC_PUSH(resolver->codebase->arena, &target.links, link);
    return blame(target, link);
}

// Until the end, a module's site holds its stem and no node, so that passing it parses nothing.
static PythonTarget module_at(Resolver *resolver, Str stem)
{
    Codebase *codebase = resolver->codebase;
    if (python_stem_file(codebase, stem).len || snapshot_has(codebase->snapshot, stem))
        return (PythonTarget){.found = PYTHON_MODULE, .site = {stem}, .name = path_name(stem)};
    if (python_stem_may_be_built(codebase, stem))
        return unknown(path_name(stem));
    return missing(path_name(stem), str_concat(codebase->arena, stem, S(".py")));
}

static PythonTarget imported_module(Resolver *resolver, Str from, Str module)
{
    Str stem = {0};
    if (!python_module_stem(&stem, resolver->codebase, from, module))
        return external(module);
    return module_at(resolver, stem);
}

static PythonTarget attribute_of_class(Site class, Str name)
{
    PythonTarget target = unknown(name);
    FOR_CHILD(statement, node_child(class.node, ROLE_BODY)) {
        const Node *member = statement;
        if (statement->kind == NODE_EXPRESSION)
            member = node_child(statement->first_child, ROLE_TARGET);
        if (node_var(member) && str_eq(member->name, name))
            target = (PythonTarget){PYTHON_DEFINED, {class.path, member}, name};
    }
    return target;
}

static PythonTarget attribute(Resolver *resolver, PythonTarget owner, Str name)
{
    Arena *arena = resolver->codebase->arena;
    if (owner.found == PYTHON_MISSING)
        return owner;
    PythonTarget target = unknown(name);
    if (owner.found == PYTHON_EXTERNAL)
        target = external(str_format(arena, "%.*s.%.*s", STR_ARG(owner.name), STR_ARG(name)));
    else if (owner.found == PYTHON_MODULE)
        target = attribute_of_module(resolver, owner.site.path, name);
    else if (node_is(owner.site.node, NODE_CLASS))
        target = attribute_of_class(owner.site, name);
    FOR_EACH(link, owner.links)
        VEC_PUSH(arena, &target.links, *link);
    return target;
}

static PythonTarget follow_import(Resolver *resolver, Site link)
{
    Str module = link.node->parent->name;
    if (module.len == 0) {
        module = python_imported_name(resolver->codebase->arena, link.node);
        return through(resolver, imported_module(resolver, link.path, module), link);
    }
    PythonTarget owner = imported_module(resolver, link.path, module);
    if (owner.found == PYTHON_MISSING)
        owner.name = link.node->name;
    return through(resolver, attribute(resolver, owner, link.node->name), link);
}

static PythonTarget follow_binding(Resolver *resolver, Site binding)
{
    const Node *node = binding.node;
    if (node->kind == NODE_IMPORT_NAME)
        return follow_import(resolver, binding);
    const Node *value = python_assigned_value(node);
    if (node_is(value, NODE_NAME) || node_is(value, NODE_MEMBER)) {
        PythonTarget original = resolve(resolver, binding.path, value);
        if (original.found != PYTHON_UNKNOWN)
            return original;
    }
    bool is_definition = value || node->kind == NODE_FUNCTION || node->kind == NODE_CLASS
                         || node->var->scope->kind == NODE_FILE;
    return is_definition ? (PythonTarget){PYTHON_DEFINED, binding, node->name}
                         : unknown(node->name);
}

// False if `import *` of that module certainly does not bring the name.
static bool star_supplies(PythonTarget *target, Resolver *resolver, Str stem, Str name)
{
    Codebase *codebase = resolver->codebase;
    Str path = python_stem_file(codebase, stem);
    *target = unknown(name);
    if (path.len == 0)
        return false;
    if (python_module_cannot_supply(codebase, path, name))
        return python_module_is_dynamic(codebase, path);
    const PythonModule *module = python_module(codebase, path);
    if (!module)
        return true;
    const Node *export = map_get(&module->exports, name);
    if (export) {
        *target = blame(attribute_of_module(resolver, stem, name), (Site){path, export});
        return true;
    }
    bool is_private =
        module->has_export_list ? !module->exports_unknown : str_starts_with(name, S("_"));
    if (is_private)
        return false;
    *target = name_in_module(resolver, path, name, UINT32_MAX);
    return target->found != PYTHON_MISSING || target->site.node;
}

// What the star imports between two tokens give. Missing with no site if they give nothing.
static PythonTarget search_stars(Resolver *resolver, Str path, Str name, uint32_t after,
                                 uint32_t before)
{
    NodeVec stars = python_module(resolver->codebase, path)->star_imports;
    PythonTarget best = missing(name, path);
    for (size_t i = stars.count; i-- > 0;) {
        Site link = {path, stars.items[i]};
        if (link.node->first_token < after || link.node->first_token >= before)
            continue;
        PythonTarget source = imported_module(resolver, path, link.node->parent->name);
        PythonTarget target = unknown(name);
        if (source.found == PYTHON_MISSING)
            target = missing(name, source.missing_from);
        else if (source.found == PYTHON_MODULE
                 && !star_supplies(&target, resolver, source.site.path, name))
            continue;
        target = through(resolver, target, link);
        if (target.found != PYTHON_UNKNOWN && target.found != PYTHON_MISSING)
            return target;
        if (best.found != PYTHON_UNKNOWN)
            best = target;
    }
    return best;
}

static PythonTarget search_module(Resolver *resolver, Str path, Str name, uint32_t before)
{
    const PythonModule *module = python_module(resolver->codebase, path);
    if (!module)
        return unknown(name);
    const Var *var = map_get(&module->vars, name);
    const Node *binding = var ? python_binding_before(var, before) : NULL;
    PythonTarget starred =
        search_stars(resolver, path, name, binding ? binding->first_token : 0, before);
    if (binding && (starred.found == PYTHON_MISSING || starred.found == PYTHON_UNKNOWN))
        return follow_binding(resolver, (Site){path, binding});
    bool may_hide_names = module->tree->unknown_count || (var && !binding)
                          || snapshot_is_partial(resolver->codebase->snapshot)
                          || python_module_is_dynamic(resolver->codebase, path);
    return starred.found == PYTHON_MISSING && may_hide_names ? unknown(name) : starred;
}

static PythonTarget name_in_module(Resolver *resolver, Str path, Str name, uint32_t before)
{
    if (resolver->depth >= DEEPEST_SEARCH || ++resolver->steps > MOST_STEPS)
        return unknown(name);
    for (const Question *open = resolver->asking; open && before == UINT32_MAX;
         open = open->outer) {
        if (str_eq(open->name, name) && str_eq(open->path, path))
            return missing(name, path);
    }
    Question question = {path, name, resolver->asking};
    resolver->asking = &question;
    resolver->depth++;
    PythonTarget target = search_module(resolver, path, name, before);
    resolver->depth--;
    resolver->asking = question.outer;
    return target;
}

// What a package does not bind may be one of its modules.
static PythonTarget attribute_of_module(Resolver *resolver, Str stem, Str name)
{
    Codebase *codebase = resolver->codebase;
    Str path = python_stem_file(codebase, stem);
    PythonTarget target = missing(name, stem);
    if (path.len)
        target = name_in_module(resolver, path, name, UINT32_MAX);
    bool is_open = target.found == PYTHON_UNKNOWN
                   || (target.found == PYTHON_MISSING && target.links.count == 0);
    if (!is_open || !snapshot_has(codebase->snapshot, stem))
        return target;
    PythonTarget submodule = module_at(resolver, path_join(codebase->arena, stem, name));
    return submodule.found == PYTHON_MISSING ? target : submodule;
}

static PythonTarget resolve_name(Resolver *resolver, Str path, const Node *name)
{
    const Var *var = name->var;
    if (var && var->scope->kind != NODE_FILE) {
        bool is_certain =
            python_binding_count(var) == 1 || var->declaration->kind == NODE_IMPORT_NAME;
        const Node *binding = python_binding_before(var, UINT32_MAX);
        return is_certain && binding ? follow_binding(resolver, (Site){path, binding})
                                     : unknown(name->name);
    }
    Str text = var ? var->name : name->name;
    uint32_t before = node_function(name) ? UINT32_MAX : node_statement(name)->first_token;
    if (var && var->declaration->first_token >= before)
        before = UINT32_MAX;
    PythonTarget target = name_in_module(resolver, path, text, before);
    bool is_unbound = !var && (target.found == PYTHON_MISSING || target.found == PYTHON_UNKNOWN);
    return is_unbound && is_builtin(text) ? external(text) : target;
}

static PythonTarget resolve_node(Resolver *resolver, Site site)
{
    const Node *node = site.node;
    if (node->kind == NODE_MEMBER)
        return attribute(resolver, resolve(resolver, site.path, node_child(node, ROLE_OBJECT)),
                         node->name);
    if (node->var && python_binds_name(node))
        return follow_binding(resolver, site);
    return node->kind == NODE_NAME ? resolve_name(resolver, site.path, node) : unknown(node->name);
}

static PythonTarget resolve(Resolver *resolver, Str path, const Node *expression)
{
    if (!expression || resolver->depth >= DEEPEST_SEARCH)
        return unknown(node_name(expression));
    Site site = {path, expression};
    resolver->depth++;
    PythonTarget target = blame(resolve_node(resolver, site), site);
    resolver->depth--;
    return target;
}

static PythonTarget complete(Codebase *codebase, PythonTarget target)
{
    Site *links = target.links.items;
    for (size_t i = 0; i < target.links.count / 2; i++) {
        Site swapped = links[i];
        links[i] = links[target.links.count - 1 - i];
        links[target.links.count - 1 - i] = swapped;
    }
    if (target.found == PYTHON_MODULE) {
        target.site.path = python_stem_file(codebase, target.site.path);
        const Tree *tree = target.site.path.len ? codebase_tree(codebase, target.site.path) : NULL;
        target.site.node = tree ? tree->root : NULL;
        target.found = tree ? PYTHON_MODULE : PYTHON_UNKNOWN;
    }
    return target;
}

PythonTarget python_resolve(Codebase *codebase, Str path, const Node *expression)
{
    Resolver resolver = {.codebase = codebase};
    return complete(codebase, resolve(&resolver, path, expression));
}

PythonTarget python_resolve_in_module(Codebase *codebase, Str module_path, Str name)
{
    Resolver resolver = {.codebase = codebase};
    return complete(codebase, attribute_of_module(&resolver, python_file_stem(module_path), name));
}
