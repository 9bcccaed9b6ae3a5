// prcheck kernels map
#include "cli/kernels.h"
#include "engine/model/kernels/mapping.h"
#include "report/json_text.h"
#include "report/safe_text.h"

static void write_rows(Buf *out, const KernelMapping *mapping, bool as_tsv)
{
    Rows rows = {0};
    Str headings[] = {S("name"),     S("backend"),    S("layout"),  S("function"),
                      S("operator"), S("infer_meta"), S("wrapper"), S("dtypes")};
    rows_add(out->arena, &rows, headings, COUNT_OF(headings));
    FOR_EACH(match, mapping->matches) {
        const Kernel *kernel = match->kernel;
        Str cells[] = {kernel->name,
                       kernel->backend,
                       kernel->layout,
                       kernel->function,
                       match->entry->name,
                       match->entry->infer_meta,
                       match->wrapper.len ? match->wrapper : S("-"),
                       str_join(out->arena, kernel->dtypes, S(","))};
        rows_add(out->arena, &rows, cells, COUNT_OF(cells));
    }
    rows_write(out, rows, as_tsv);
}

static json_t *match_json(Arena *arena, const KernelMatch *match)
{
    json_t *object = kernel_json(arena, match->kernel);
    json_put(object, "operator", json_of_str(arena, match->entry->name));
    json_put(object, "infer_meta", json_of_str_or_null(arena, match->entry->infer_meta));
    json_put(object, "needs_wrapper", json_boolean(match->entry->needs_wrapper));
    json_put(object, "wrapper", json_of_str_or_null(arena, match->wrapper));
    return object;
}

static json_t *missing_json(Arena *arena, const MissingKernel *missing)
{
    json_t *object = json_object();
    json_put(object, "operator", json_of_str(arena, missing->entry->name));
    json_put(object, "kernel", json_of_str(arena, missing->name));
    json_put(object, "path", json_of_str(arena, missing->entry->path));
    json_put(object, "line", json_integer(missing->entry->kernel_line));
    return object;
}

static void write_json(Buf *out, const KernelMapping *mapping)
{
    json_t *matches = json_array();
    FOR_EACH(match, mapping->matches)
        json_array_append_new(matches, match_json(out->arena, match));
    json_t *missing = json_array();
    FOR_EACH(each, mapping->missing_kernels)
        json_array_append_new(missing, missing_json(out->arena, each));
    json_t *document = json_object();
    json_put(document, "schema", json_integer(1));
    json_put(document, "kernels", matches);
    json_put(document, "kernels_without_operator",
             json_of_strs(out->arena, mapping->without_entry));
    json_put(document, "operators_without_kernel", missing);
    json_write_document(out, document);
}

static StrVec describe_unmatched(Arena *arena, const KernelMapping *mapping)
{
    StrVec missing = {0};
    FOR_EACH(each, mapping->missing_kernels)
        VEC_PUSH(arena, &missing,
                 str_format(arena, "%.*s (%.*s)", STR_ARG(each->entry->name), STR_ARG(each->name)));
    StrVec lines = {0};
    if (mapping->without_entry.count)
        VEC_PUSH(arena, &lines,
                 str_concat(arena, S("Kernels without an operator: "),
                            str_join(arena, mapping->without_entry, S(", "))));
    if (missing.count)
        VEC_PUSH(arena, &lines,
                 str_concat(arena, S("Operators whose kernel is not registered: "),
                            str_join(arena, missing, S(", "))));
    return lines;
}

// Output for programs stays pure, so there the unmatched go to stderr.
static void name_unmatched(Buf *out, Invocation *invocation, const KernelMapping *mapping,
                           bool is_for_people)
{
    StrVec lines = describe_unmatched(invocation->arena, mapping);
    FOR_EACH(line, lines) {
        if (is_for_people)
            buf_printf(out, "\n%.*s\n", STR_ARG(safe_line(invocation->arena, *line)));
        else
            command_remark(invocation, "%.*s", STR_ARG(*line));
    }
}

static bool find_mapping(KernelMapping *mapping, Invocation *invocation, Codebase *codebase)
{
    const Rules *rules = codebase->rules;
    if (!kernels_require_forms(invocation, rules))
        return false;
    *mapping = kernel_mapping(codebase, kernels_select(invocation, rules, kernels_all(codebase)));
    size_t kept = 0;
    FOR_EACH(missing, mapping->missing_kernels) {
        if (kernels_keep_name(invocation, rules, missing->name))
            mapping->missing_kernels.items[kept++] = *missing;
    }
    mapping->missing_kernels.count = kept;
    return kernels_require_whole(invocation, codebase);
}

static ExitCode run_map(Invocation *invocation)
{
    Str format = {0};
    Str pattern = {0};
    bool has_template = option_given(invocation, "--template");
    if (has_template && option_given(invocation, "--format"))
        return command_fail(invocation, "--template and --format cannot be used together");
    if (!kernels_format(&format, invocation, S("table, tsv, json"))
        || (has_template
            && !command_read(&pattern, invocation, option_value(invocation, "--template"))))
        return EXIT_NO_REVIEW;
    Codebase *codebase = kernels_open(invocation);
    KernelMapping mapping;
    if (!codebase || !find_mapping(&mapping, invocation, codebase))
        return EXIT_NO_REVIEW;
    Buf out = buf_new(invocation->arena);
    if (str_is(format, "json")) {
        write_json(&out, &mapping);
        return kernels_finish(invocation, &out);
    }
    if (!has_template)
        write_rows(&out, &mapping, str_is(format, "tsv"));
    else if (!kernel_mapping_expand(&out, codebase->rules, &mapping, pattern, invocation->error))
        return EXIT_NO_REVIEW;
    name_unmatched(&out, invocation, &mapping, !has_template && str_is(format, "table"));
    return kernels_finish(invocation, &out);
}

static const Option map_options[] = {
    {"--template", "FILE", "expand this text once for each kernel and dtype"},
    {"--format", "NAME", "table (default), tsv or json"},
    {"-o", "FILE", "write there instead of to stdout"},
    {NULL},
};

const Command command_kernels_map = {
    .name = "kernels map",
    .summary = "Join kernels to their operator entries and InferMeta functions",
    .examples = "prcheck kernels map --no-grad\n"
                "prcheck kernels map --backend CPU --template launcher.in -o launchers.inc",
    .options = {map_options, kernel_selection_options, workspace_options},
    .run = run_map,
};
