// Reads the registrations that C++ makes: library blocks, their macros, and dispatch stubs.
#include "engine/model/cpp/expanded_tree.h"
#include "engine/model/flow/callees.h"
#include "engine/model/operators/registration.h"
#include "engine/model/operators/unit.h"

enum {
    DEEPEST_WRAPPING = 8,
};

typedef struct {
    Codebase *codebase;
    const Yaml *cpp; // the settings
    Str path;
    RegistrationVec found;
    NodeVec expanded_calls; // empty until a macro needs them
} Reader;

// The parts of one registration, as they stand in the code.
typedef struct {
    const Node *call;
    const Node *name;
    const Node *function;
    Str library;
    Str key;
    bool is_declaration;
} Parts;

// The strings that an expression may be: a literal, a constant, or the variable of a loop.
static void gather_strings(Arena *arena, NodeVec *strings, const Node *node, unsigned depth)
{
    if (!node || depth > DEEPEST_WRAPPING)
        return;
    const Node *declaration = node->var ? node->var->declaration : NULL;
    if (node->kind == NODE_STRING && !node_has(node, FLAG_FORMATTED)) {
        VEC_PUSH(arena, strings, node);
    } else if (node->kind == NODE_LIST) {
        FOR_CHILD(item, node) {
            if (item->kind == NODE_STRING)
                gather_strings(arena, strings, item, depth + 1);
        }
    } else if (node->kind == NODE_CALL && node_count(node, ROLE_ARGUMENT) <= 1) {
        const Node *inner = call_receiver(node) ? call_receiver(node) : call_argument(node, 0);
        gather_strings(arena, strings, inner, depth + 1);
    } else if (node->kind == NODE_NAME && node_is(declaration, NODE_VARIABLE)) {
        const Node *holder = declaration->role == ROLE_TARGET ? declaration->parent : declaration;
        gather_strings(arena, strings, node_child(holder, ROLE_VALUE), depth + 1);
        FOR_ROLE(argument, holder, ROLE_ARGUMENT) {
            if (argument->kind != NODE_NAME)
                gather_strings(arena, strings, argument, depth + 1);
        }
    }
}

// Takes off `&`, casts, TORCH_FN(f) and torch::dispatch(key, f).
static const Node *unwrap_function(Str *key, const Node *node)
{
    for (unsigned depth = 0; node && depth < DEEPEST_WRAPPING; depth++) {
        size_t count = node_count(node, ROLE_ARGUMENT);
        if (node->kind == NODE_UNARY || node->kind == NODE_CAST) {
            node = node_child(node, ROLE_VALUE);
        } else if (node->kind == NODE_CALL && count) {
            if (count == 2 && node_is(call_argument(node, 0), NODE_NAME))
                *key = name_last_part(call_argument(node, 0)->name);
            node = call_argument(node, count - 1);
        } else {
            break;
        }
    }
    return node;
}

static const Node *library_parameter(const Reader *reader, const Node *function)
{
    FOR_ROLE(parameter, function, ROLE_PARAMETER) {
        Str type = name_last_part(node_name(node_child(parameter, ROLE_TYPE)));
        if (setting_lists(reader->cpp, "library_types", type))
            return parameter;
    }
    return NULL;
}

// The block of this file that hands its library to a function; NULL unless there is just one.
static const Node *lending_library(const Reader *reader, const Node *function)
{
    if (!library_parameter(reader, function) || !function->var
        || function->var->mentions.count != 1)
        return NULL;
    const Node *caller = node_enclosing(function->var->mentions.items[0], NODE_FUNCTION);
    return setting_lists(reader->cpp, "library_macros", node_name(caller)) ? caller : NULL;
}

static const Node *library_of(const Reader *reader, const Node *function)
{
    bool is_block = setting_lists(reader->cpp, "library_macros", node_name(function));
    return is_block ? function : lending_library(reader, function);
}

static const Node *enclosing_library(const Reader *reader, const Node *node)
{
    return library_of(reader, node_enclosing(node, NODE_FUNCTION));
}

static bool asks_for_existing_kernel(const Reader *reader, const Node *call)
{
    const Node *loop = node_enclosing(call, NODE_FOR_EACH);
    FOR_DESCENDANT(node, loop) {
        if (node->kind == NODE_CALL
            && setting_lists(reader->cpp, "kernel_queries", call_name(node)))
            return true;
    }
    return false;
}

static Registration draft_of(const Reader *reader, Parts *parts)
{
    const Node *library = enclosing_library(reader, parts->call);
    const Node *function = unwrap_function(&parts->key, parts->function);
    Registration draft = {
        .backend = layout_of(reader->codebase)->cpp_name,
        .path = reader->path,
        .form = REGISTERED_IN_LIBRARY,
        .library = parts->library,
        .owns_library = setting_lists(reader->cpp, "defining_macros", node_name(library)),
        .callable = {reader->path, function},
        .function_name = node_is(function, NODE_NAME) ? name_last_part(function->name) : S(""),
    };
    VEC_PUSH(reader->codebase->arena, &draft.route, parts->call);
    return draft;
}

static void add_registrations(Reader *reader, Parts parts)
{
    Arena *arena = reader->codebase->arena;
    Registration draft = draft_of(reader, &parts);
    Str wrapper = name_last_part(call_name(draft.callable.node));
    bool is_fallback = setting_lists(reader->cpp, "fallback_wrappers", wrapper);
    draft.is_yielding = is_fallback && asks_for_existing_kernel(reader, parts.call);
    NodeVec names = {0};
    gather_strings(arena, &names, parts.name, 0);
    if (!names.count && !is_fallback && !parts.is_declaration)
        VEC_PUSH(arena, &names, parts.call);
    FOR_EACH(name, names) {
        draft.node = *name;
        Str text = node_is(*name, NODE_STRING) ? (*name)->name : S("");
        Registration *registration = registration_new(reader->codebase, draft, text);
        registration_set_key(reader->codebase, registration, parts.key);
        if (parts.is_declaration && !registration->declared)
            registration->declared = schema_inferred(arena, registration->schema);
        if (is_fallback && registration->purpose == PURPOSE_KERNEL)
            registration->purpose = PURPOSE_FALLBACK;
        else if (is_fallback || !parts.function)
            registration->purpose = PURPOSE_DECLARATION;
        VEC_PUSH(arena, &reader->found, registration);
    }
}

static Parts parts_in_library(const Node *library, const Node *call)
{
    const Node *macro = node_child(library, ROLE_MACRO);
    bool has_key = node_count(macro, ROLE_ARGUMENT) > 2;
    return (Parts){
        .call = call,
        .library = node_name(call_argument(macro, 0)),
        .key = has_key ? name_last_part(node_name(call_argument(macro, 1))) : S(""),
    };
}

// m.def(schema, function?), m.impl(name, key?, function), or MACRO("name", function)
static void read_library_call(Reader *reader, const Node *library, const Node *call)
{
    Parts parts = parts_in_library(library, call);
    size_t count = node_count(call, ROLE_ARGUMENT);
    Str handle = node_name(call_receiver(call));
    const Node *macro = node_child(library, ROLE_MACRO);
    const Node *parameter = library_parameter(reader, node_enclosing(call, NODE_FUNCTION));
    if (!parameter)
        parameter = call_argument(macro, node_count(macro, ROLE_ARGUMENT) - 1);
    bool is_method = handle.len && str_eq(handle, node_name(parameter));
    parts.name = call_argument(call, 0);
    parts.function = count > 1 ? call_argument(call, count - 1) : NULL;
    if (is_method && setting_lists(reader->cpp, "define_methods", call_name(call))) {
        parts.is_declaration = true;
        if (node_is(parts.function, NODE_LIST))
            parts.function = NULL; // tags
        add_registrations(reader, parts);
    } else if (is_method && setting_lists(reader->cpp, "impl_methods", call_name(call))) {
        if (count > 2)
            parts.key = name_last_part(node_name(call_argument(call, 1)));
        add_registrations(reader, parts);
    } else if (!call_receiver(call) && name_is_macro(call_name(call)) && count == 2
               && node_is(parts.name, NODE_STRING) && !node_is(parts.function, NODE_STRING)
               && call->parent->kind == NODE_EXPRESSION) {
        parts.key = parts.key.len ? parts.key : call_name(call);
        add_registrations(reader, parts);
    }
}

static void read_macro(Reader *reader, const Node *call, const Yaml *roles)
{
    const Node *library = enclosing_library(reader, call);
    Parts parts = parts_in_library(library, call);
    const Node *argument = node_child(call, ROLE_ARGUMENT);
    FOR_EACH_MEMBER(role, roles) {
        if (str_is(role->text, "namespace"))
            parts.library = node_name(argument);
        else if (str_is(role->text, "key"))
            parts.key = name_last_part(node_name(argument));
        else if (str_is(role->text, "schema"))
            parts.name = argument;
        else if (str_is(role->text, "function"))
            parts.function = argument;
        argument = node_next_in_role(argument);
    }
    add_registrations(reader, parts);
}

static void read_stub(Reader *reader, const Node *call)
{
    Parts parts = {.call = call, .function = call_argument(call, 1)};
    Registration draft = draft_of(reader, &parts);
    draft.form = REGISTERED_AS_STUB;
    draft.node = call;
    draft.key = call_name(call);
    Str stub = name_last_part(node_name(call_argument(call, 0)));
    if (stub.len && !node_is(draft.callable.node, NODE_CONSTANT))
        VEC_PUSH(reader->codebase->arena, &reader->found,
                 registration_new(reader->codebase, draft, stub));
}

static bool mentions_any(const Reader *reader, const Node *macro, const char *list)
{
    StrVec words = setting_texts(reader->cpp, list);
    FOR_EACH(word, words) {
        if (macro && str_contains_word(node_text(macro), *word))
            return true;
    }
    return false;
}

// The expansion does not keep the text of `#name`, so only the function is known.
static void read_nameless(Reader *reader, const Node *call)
{
    size_t count = node_count(call, ROLE_ARGUMENT);
    Parts parts = parts_in_library(enclosing_library(reader, call), call);
    parts.function = call_argument(call, count - 1);
    if (count > 1)
        add_registrations(reader, parts);
}

// Moves a registration from the expanded file to the use of the macro that makes it.
static void place_at_use(Registration *registration, const Node *use)
{
    registration->node = use;
    registration->line = node_line(use);
    registration->route.items[0] = use;
}

static NodeVec expanded_calls(Reader *reader)
{
    if (reader->expanded_calls.count)
        return reader->expanded_calls;
    const Node *root = expanded_tree(reader->codebase, reader->path)->root;
    FOR_DESCENDANT(node, root) {
        if (node->kind == NODE_CALL)
            VEC_PUSH(reader->codebase->arena, &reader->expanded_calls, node);
    }
    return reader->expanded_calls;
}

// A macro of the project that makes a stub's registration, or `m.impl(...)`, from a bare word.
static void read_own_macro(Reader *reader, const Node *use, bool is_in_library)
{
    const char *list = is_in_library ? "impl_methods" : "stub_macros";
    bool spells_name = node_is(call_argument(use, 0), NODE_STRING);
    if (use->parent->kind != NODE_EXPRESSION || spells_name
        || !setting_texts(reader->cpp, list).count
        || !mentions_any(reader, macro_called_by(reader->codebase, (Site){reader->path, use}),
                         list))
        return;
    NodeVec calls = expanded_calls(reader);
    size_t first = reader->found.count;
    FOR_EACH(call, calls) {
        if (node_line(*call) < node_line(use) || node_line(*call) > node_last_line(use)
            || !setting_lists(reader->cpp, list, call_name(*call)))
            continue;
        if (is_in_library)
            read_nameless(reader, *call);
        else
            read_stub(reader, *call);
    }
    for (size_t i = first; i < reader->found.count; i++)
        place_at_use(reader->found.items[i], use);
}

static void read_call(Reader *reader, const Node *call)
{
    const Yaml *roles = yaml_get(setting(reader->cpp, "registration_macros"), call_name(call));
    const Node *library = enclosing_library(reader, call);
    size_t known_count = reader->found.count;
    if (roles)
        read_macro(reader, call, roles);
    else if (library)
        read_library_call(reader, library, call);
    else if (setting_lists(reader->cpp, "stub_macros", call_name(call)))
        read_stub(reader, call);
    if (reader->found.count == known_count && !roles)
        read_own_macro(reader, call, library);
}

static bool may_hold_registrations(const Reader *reader, const Node *node)
{
    if (node->kind == NODE_FUNCTION)
        return library_of(reader, node);
    return node->kind != NODE_MACRO && node->kind != NODE_CLASS && node->kind != NODE_LAMBDA;
}

// An `impl` block for a namespace that the same file defines whole has no names from elsewhere.
static void spread_ownership(Arena *arena, RegistrationVec registrations)
{
    StrVec owned = {0};
    FOR_EACH(each, registrations) {
        if ((*each)->owns_library)
            strvec_add_once(arena, &owned, (*each)->library);
    }
    FOR_EACH(each, registrations)
        (*each)->owns_library |= strvec_has(owned, (*each)->library);
}

RegistrationVec read_cpp_registrations(Codebase *codebase, Str path)
{
    Reader reader = {codebase, layout_of(codebase)->cpp, path};
    const Tree *tree = codebase_tree(codebase, path);
    const Node *root = tree ? tree->root : NULL;
    for (const Node *node = root; node;) {
        if (node->kind == NODE_CALL && node->role != ROLE_MACRO)
            read_call(&reader, node);
        node = may_hold_registrations(&reader, node) ? node_walk(node, root)
                                                     : node_walk_past(node, root);
    }
    spread_ownership(codebase->arena, reader.found);
    return reader.found;
}
