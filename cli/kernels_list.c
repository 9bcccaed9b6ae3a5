// prcheck kernels list
#include "cli/kernels.h"
#include "engine/model/kernels/manifest.h"
#include "engine/model/operators/operator.h"
#include "report/json_text.h"

static Kernel operator_row(Arena *arena, const Operator *op)
{
    Kernel row = {.name = op->name, .backend = op->backend, .path = op->path, .line = op->line};
    if (op->entries.count)
        row.function = node_name(op->entries.items[0].node);
    if (op->dtypes == DTYPES_ALL)
        VEC_PUSH(arena, &row.dtypes, S("any"));
    else if (op->dtypes)
        row.dtypes = str_split(arena, dtypes_text(arena, op->dtypes), S(", "));
    return row;
}

// One row for each registration, or one for an operator that has none.
static void add_operator(KernelVec *rows, Arena *arena, const Operator *op)
{
    Kernel row = operator_row(arena, op);
    if (op->registrations.count == 0)
        VEC_PUSH(arena, rows, row);
    FOR_EACH(each, op->registrations) {
        const Registration *registration = *each;
        row.backend = registration->backend;
        row.function = node_name(registration->function.node);
        row.macro = registration->schema;
        row.path = registration->path;
        row.line = registration->line;
        VEC_PUSH(arena, rows, row);
    }
}

static KernelVec operators_as_kernels(Codebase *codebase)
{
    KernelVec rows = {0};
    StrVec names = operator_names(codebase);
    FOR_EACH(name, names) {
        const Operator *op = operator_find(codebase, *name);
        if (op)
            add_operator(&rows, codebase->arena, op);
    }
    return rows;
}

static void write_rows(Buf *out, KernelVec kernels, bool as_tsv)
{
    Arena *arena = out->arena;
    Rows rows = {0};
    Str headings[] = {S("name"), S("backend"), S("layout"), S("function"), S("dtypes"), S("place")};
    rows_add(arena, &rows, headings, COUNT_OF(headings));
    FOR_EACH(kernel, kernels) {
        Str cells[] = {kernel->name,
                       kernel->backend,
                       kernel->layout,
                       kernel->function,
                       str_join(arena, kernel->dtypes, S(",")),
                       str_format(arena, "%.*s:%u", STR_ARG(kernel->path), kernel->line)};
        rows_add(arena, &rows, cells, COUNT_OF(cells));
    }
    rows_write(out, rows, as_tsv);
}

static void write_json(Buf *out, KernelVec kernels)
{
    json_t *list = json_array();
    FOR_EACH(kernel, kernels)
        json_array_append_new(list, kernel_json(out->arena, kernel));
    json_t *document = json_object();
    json_put(document, "schema", json_integer(1));
    json_put(document, "kernels", list);
    json_write_document(out, document);
}

static void write_manifest(Buf *out, const Rules *rules, KernelVec kernels)
{
    Arena *arena = out->arena;
    Manifest manifest = {0};
    manifest_add_kernels(&manifest, arena, rules, kernels);
    json_t *document = json_object();
    ManifestKernelVec sorted = manifest_kernels(arena, &manifest);
    FOR_EACH(kernel, sorted) {
        StrVec keys = {0};
        FOR_EACH(key, (*kernel)->keys)
            VEC_PUSH(arena, &keys, manifest_key_text(arena, key));
        json_put(document, json_key(arena, (*kernel)->name), json_of_strs(arena, keys));
    }
    json_write_document(out, document);
}

static ExitCode run_list(Invocation *invocation)
{
    Str format = {0};
    if (!kernels_format(&format, invocation, S("table, tsv, json, manifest")))
        return EXIT_NO_REVIEW;
    Codebase *codebase = kernels_open(invocation);
    if (!codebase
        || (str_is(format, "manifest") && !kernels_require_forms(invocation, codebase->rules)))
        return EXIT_NO_REVIEW;
    const Rules *rules = codebase->rules;
    KernelVec all =
        kernels_are_configured(rules) ? kernels_all(codebase) : operators_as_kernels(codebase);
    if (!kernels_require_whole(invocation, codebase))
        return EXIT_NO_REVIEW;
    if (all.count == 0)
        command_remark(invocation, "The profile %.*s finds no kernel in this tree.",
                       STR_ARG(rules->profile));
    KernelVec kernels = kernels_select(invocation, rules, all);
    Buf out = buf_new(invocation->arena);
    if (str_is(format, "manifest"))
        write_manifest(&out, rules, kernels);
    else if (str_is(format, "json"))
        write_json(&out, kernels);
    else
        write_rows(&out, kernels, str_is(format, "tsv"));
    return kernels_finish(invocation, &out);
}

static const Option list_options[] = {
    {"--format", "NAME", "table (default), tsv, json or manifest"},
    {"-o", "FILE", "write there instead of to stdout"},
    {NULL},
};

const Command command_kernels_list = {
    .name = "kernels list",
    .summary = "List every registered kernel or operator, from the source alone",
    .examples = "prcheck kernels list\n"
                "prcheck kernels list --rev HEAD --backend GPU --no-grad --format tsv\n"
                "prcheck kernels list --format json",
    .options = {list_options, kernel_selection_options, workspace_options},
    .run = run_list,
};
