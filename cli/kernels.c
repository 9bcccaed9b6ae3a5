#include "cli/kernels.h"

#include "engine/review/policy.h"
#include "report/safe_text.h"

enum {
    COLUMN_GAP = 2,
    WIDEST_COLUMN = 48, // a longer cell pushes the rest of its own row along
};

const Option kernel_selection_options[] = {
    {"--rev", "REV", "read this revision instead of the working copy"},
    {"--backend", "NAME", "only this back end; may be repeated"},
    {"--no-grad", NULL, "leave out gradient kernels"},
    {NULL},
};

const Rules *kernels_load_rules(Invocation *invocation, Snapshot *tree)
{
    RulesRequest request;
    if (!workspace_rules_request(&request, invocation))
        return NULL;
    return policy_load(NULL, invocation->arena, request, tree, NULL, invocation->error);
}

Codebase *kernels_codebase(Invocation *invocation, const Rules *rules, Snapshot *tree)
{
    snapshot_set_size_limit(tree, setting_count(rules->settings, "limits.file_size"));
    return codebase_new(invocation->arena, rules, tree, parse_cache_new(invocation->arena));
}

Codebase *kernels_open(Invocation *invocation)
{
    Repository *repository = NULL;
    if (!workspace_find_repository(&repository, invocation, false))
        return NULL;
    Snapshot *tree = repository_snapshot(invocation->arena, repository,
                                         option_value(invocation, "--rev"), invocation->error);
    const Rules *rules = tree ? kernels_load_rules(invocation, tree) : NULL;
    return rules ? kernels_codebase(invocation, rules, tree) : NULL;
}

bool kernels_require_forms(Invocation *invocation, const Rules *rules)
{
    return kernels_are_configured(rules)
           || error_set(invocation->error,
                        "the profile %.*s describes no registration macros; choose another with "
                        "--profile, or set `kernels.forms`",
                        STR_ARG(rules->profile));
}

bool kernels_require_whole(Invocation *invocation, Codebase *codebase)
{
    Str problem = snapshot_problem(codebase->snapshot);
    if (problem.len)
        return error_set(invocation->error, "%.*s", STR_ARG(problem));
    SkippedFileVec skipped = codebase_skipped(codebase);
    return skipped.count == 0
           || error_set(invocation->error, "cannot use %.*s: %.*s", STR_ARG(skipped.items[0].path),
                        STR_ARG(skipped.items[0].reason));
}

bool kernels_keep_name(const Invocation *invocation, const Rules *rules, Str name)
{
    return !option_given(invocation, "--no-grad")
           || !setting_lists(rules->settings, "kernels.gradient_names", name);
}

static bool is_wanted_backend(StrVec wanted, Str backend)
{
    FOR_EACH(name, wanted) {
        if (str_eq_ignoring_case(*name, backend))
            return true;
    }
    return wanted.count == 0;
}

// By address last, which is the order of the source.
static int compare_kernels(const void *a, const void *b)
{
    const Kernel *left = *(const Kernel *const *)a;
    const Kernel *right = *(const Kernel *const *)b;
    int order = str_compare(left->name, right->name);
    if (order == 0)
        order = str_compare(left->backend, right->backend);
    return order ? order : (left > right) - (left < right);
}

KernelVec kernels_select(Invocation *invocation, const Rules *rules, KernelVec kernels)
{
    StrVec backends = option_values(invocation, "--backend");
    VEC(const Kernel *) kept = {0};
    FOR_EACH(kernel, kernels) {
        if (is_wanted_backend(backends, kernel->backend)
            && kernels_keep_name(invocation, rules, kernel->name))
            VEC_PUSH(invocation->arena, &kept, kernel);
    }
    VEC_SORT(&kept, compare_kernels);
    KernelVec sorted = {0};
    FOR_EACH(kernel, kept)
        VEC_PUSH(invocation->arena, &sorted, **kernel);
    return sorted;
}

bool kernels_format(Str *format, Invocation *invocation, Str known)
{
    StrVec names = str_split(invocation->arena, known, S(", "));
    *format = option_given(invocation, "--format") ? option_value(invocation, "--format")
                                                   : names.items[0];
    return strvec_has(names, *format)
           || error_set(invocation->error, "unknown format `%.*s`; this command has %.*s",
                        STR_ARG(*format), STR_ARG(known));
}

static Str safe_cell(Arena *arena, Str cell)
{
    return str_join(arena, str_split(arena, safe_line(arena, cell), S("\t")), S(" "));
}

void rows_add(Arena *arena, Rows *rows, const Str *cells, size_t count)
{
    StrVec row = {0};
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(arena, &row, safe_cell(arena, cells[i]));
    VEC_PUSH(arena, rows, row);
}

static size_t *column_widths(Arena *arena, Rows rows)
{
    size_t *widths = NEW_ARRAY(arena, size_t, rows.items[0].count);
    FOR_EACH(row, rows) {
        for (size_t i = 0; i < row->count; i++) {
            if (row->items[i].len > widths[i] && row->items[i].len <= WIDEST_COLUMN)
                widths[i] = row->items[i].len;
        }
    }
    return widths;
}

void rows_write(Buf *out, Rows rows, bool as_tsv)
{
    const size_t *widths = column_widths(out->arena, rows);
    FOR_EACH(row, rows) {
        for (size_t i = 0; i + 1 < row->count; i++) {
            if (as_tsv)
                buf_printf(out, "%.*s\t", STR_ARG(row->items[i]));
            else
                buf_printf(out, "%-*.*s%*s", (int)widths[i], STR_ARG(row->items[i]), COLUMN_GAP,
                           "");
        }
        buf_printf(out, "%.*s\n", STR_ARG(VEC_LAST(*row)));
    }
}

const char *json_key(Arena *arena, Str name)
{
    return str_copy(arena, safe_utf8(arena, name)).ptr;
}

json_t *kernel_json(Arena *arena, const Kernel *kernel)
{
    json_t *object = json_object();
    json_put(object, "name", json_of_str(arena, kernel->name));
    json_put(object, "backend", json_of_str(arena, kernel->backend));
    json_put(object, "layout", json_of_str_or_null(arena, kernel->layout));
    json_put(object, "function", json_of_str_or_null(arena, kernel->function));
    json_put(object, "dtypes", json_of_strs(arena, kernel->dtypes));
    json_put(object, "path", json_of_str(arena, kernel->path));
    json_put(object, "line", json_integer(kernel->line));
    json_put(object, "registered_as", json_of_str_or_null(arena, kernel->macro));
    json_put(object, "condition", json_of_str_or_null(arena, kernel->condition));
    return object;
}

ExitCode kernels_finish(Invocation *invocation, const Buf *out)
{
    return command_write(invocation, option_value(invocation, "-o"), buf_text(out))
               ? EXIT_GATE_PASSES
               : EXIT_NO_REVIEW;
}
