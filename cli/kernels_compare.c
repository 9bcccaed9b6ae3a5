// prcheck kernels compare
#include <sys/stat.h>

#include "cli/approvals.h"
#include "cli/kernels.h"
#include "engine/model/kernels/manifest.h"
#include "report/json_text.h"
#include "report/safe_text.h"

typedef struct {
    Str operand;
    Snapshot *tree; // NULL for a manifest file
    Str commit_id;
    Manifest manifest;
} Side;

typedef struct {
    StrVec new_kernels;
    StrVec new_support; // of kernels that existed; a new dtype counts unless that is ignored
    GpuAdditionVec new_dtypes;
} Outcome;

static bool names_a_file(Arena *arena, Str operand)
{
    struct stat status;
    return str_is(operand, "-") || str_ends_with(operand, S(".json"))
           || (stat(str_copy(arena, operand).ptr, &status) == 0 && !S_ISDIR(status.st_mode));
}

static bool find_tree(Side *side, Invocation *invocation, Repository *repository)
{
    if (names_a_file(invocation->arena, side->operand))
        return true;
    if (!repository)
        return error_set(
            invocation->error,
            "there is no file `%.*s`, and no repository in which it could be a revision",
            STR_ARG(side->operand));
    ChangeEnds ends;
    ChangeRequest request = {.source = SOURCE_TREE, .head = side->operand};
    if (!change_find_ends(&ends, invocation->arena, repository, &request, invocation->error))
        return false;
    side->tree = ends.change->head;
    side->commit_id = ends.change->head_id;
    return true;
}

// The old side's rules, so that a change cannot name its own approver.
static const Rules *find_rules(Invocation *invocation, const Side *old, Repository *repository)
{
    Snapshot *tree = old->tree;
    if (!tree && repository) {
        tree = repository_snapshot(invocation->arena, repository, S(""), invocation->error);
        if (!tree)
            return NULL;
    }
    return kernels_load_rules(invocation, tree);
}

static bool read_side(Side *side, Invocation *invocation, const Rules *rules)
{
    Arena *arena = invocation->arena;
    if (!side->tree) {
        Str bytes = {0};
        return command_read(&bytes, invocation, side->operand)
               && manifest_read(&side->manifest, arena, rules, side->operand, bytes,
                                invocation->error);
    }
    if (!kernels_require_forms(invocation, rules))
        return false;
    Codebase *codebase = kernels_codebase(invocation, rules, side->tree);
    manifest_add_kernels(&side->manifest, arena, rules, kernels_all(codebase));
    return kernels_require_whole(invocation, codebase);
}

static const Rules *read_sides(Side *old, Side *new, Invocation *invocation)
{
    Repository *repository = NULL;
    if (!workspace_find_repository(&repository, invocation, true)
        || !find_tree(old, invocation, repository) || !find_tree(new, invocation, repository))
        return NULL;
    const Rules *rules = find_rules(invocation, old, repository);
    if (!rules || !read_side(old, invocation, rules) || !read_side(new, invocation, rules))
        return NULL;
    // What a failed build leaves behind must not open the gate.
    if (new->manifest.keys.entries.count == 0) {
        error_set(invocation->error, "%.*s holds no kernel at all", STR_ARG(new->operand));
        return NULL;
    }
    return rules;
}

static Outcome classify(Arena *arena, GpuAdditionVec additions, bool ignores_dtypes)
{
    Outcome outcome = {0};
    FOR_EACH(addition, additions) {
        if (addition->is_new_kernel)
            VEC_PUSH(arena, &outcome.new_kernels, addition->name);
        else if (addition->has_new_support || !ignores_dtypes)
            VEC_PUSH(arena, &outcome.new_support, addition->name);
        if (addition->new_dtypes.count)
            VEC_PUSH(arena, &outcome.new_dtypes, *addition);
    }
    return outcome;
}

static bool needs_approval(const Outcome *outcome)
{
    return outcome->new_kernels.count || outcome->new_support.count;
}

static void write_json(Buf *out, const Outcome *outcome)
{
    Arena *arena = out->arena;
    json_t *dtypes = json_object();
    FOR_EACH(addition, outcome->new_dtypes)
        json_put(dtypes, json_key(arena, addition->name),
                 json_of_strs(arena, addition->new_dtypes));
    json_t *document = json_object();
    json_put(document, "new_kernels_with_gpu", json_of_strs(arena, outcome->new_kernels));
    json_put(document, "kernels_with_new_gpu_support", json_of_strs(arena, outcome->new_support));
    json_put(document, "gpu_kernels_with_new_data_types", dtypes);
    json_write_document(out, document);
}

static void write_list(Buf *out, const char *heading, StrVec lines)
{
    if (lines.count)
        buf_printf(out, "%s:\n", heading);
    FOR_EACH(line, lines)
        buf_printf(out, "  - %.*s\n", STR_ARG(safe_line(out->arena, *line)));
}

static void write_text(Buf *out, const Outcome *outcome)
{
    StrVec dtypes = {0};
    FOR_EACH(addition, outcome->new_dtypes)
        VEC_PUSH(out->arena, &dtypes,
                 str_format(out->arena, "%.*s: %s", STR_ARG(addition->name),
                            str_join(out->arena, addition->new_dtypes, S(", ")).ptr));
    write_list(out, "New kernels with GPU support", outcome->new_kernels);
    write_list(out, "Kernels with new GPU support", outcome->new_support);
    write_list(out, "GPU kernels with new data types", dtypes);
    if (out->len == 0)
        buf_add(out, S("Nothing is new on the GPU.\n"));
}

static ExitCode decide(Invocation *invocation, const Rules *rules, const Approvals *approvals)
{
    StrVec approvers = setting_texts(rules->settings, "kernels.approvers");
    Str approver = approvals_given_by(approvals, approvers);
    if (approver.len) {
        command_remark(invocation, "Approved by %.*s.", STR_ARG(approver));
        return EXIT_GATE_PASSES;
    }
    command_remark(invocation, "%.*s",
                   STR_ARG(setting_text(rules->settings, "kernels.instruction")));
    if (approvers.count)
        command_remark(invocation, "This needs the approval of %s.",
                       str_join(invocation->arena, approvers, S(" or ")).ptr);
    else
        command_remark(invocation, "This needs an approval, but `kernels.approvers` names nobody.");
    return EXIT_LACKS_APPROVAL;
}

static ExitCode run_compare(Invocation *invocation)
{
    StrVec operands = invocation->operands;
    if (operands.count != 2 || operands.items[0].len == 0 || operands.items[1].len == 0)
        return command_fail(invocation, "give OLD and NEW, each a revision or a manifest file");
    Side old = {operands.items[0]};
    Side new = {operands.items[1]};
    Str format = {0};
    if (!kernels_format(&format, invocation, S("text, json")))
        return EXIT_NO_REVIEW;
    const Rules *rules = read_sides(&old, &new, invocation);
    if (!rules)
        return EXIT_NO_REVIEW;
    Arena *arena = invocation->arena;
    Outcome outcome =
        classify(arena, manifest_gpu_additions(arena, rules, &old.manifest, &new.manifest),
                 option_given(invocation, "--ignore-data-type-changes"));
    Approvals approvals = {0};
    if ((needs_approval(&outcome) || option_given(invocation, "--approvals"))
        && !approvals_read(&approvals, invocation, rules, new.commit_id))
        return EXIT_NO_REVIEW;
    Buf out = buf_new(arena);
    (str_is(format, "json") ? write_json : write_text)(&out, &outcome);
    ExitCode code = kernels_finish(invocation, &out);
    return code == EXIT_GATE_PASSES && needs_approval(&outcome)
               ? decide(invocation, rules, &approvals)
               : code;
}

static const Option compare_options[] = {
    {"--ignore-data-type-changes", NULL, "a kernel that only gains dtypes needs no approval"},
    {"--format", "NAME", "text (default) or json"},
    {"-o", "FILE", "write there instead of to stdout"},
    {NULL},
};

const Command command_kernels_compare = {
    .name = "kernels compare",
    .operands = "OLD NEW",
    .summary = "Find new GPU kernels between two revisions or manifests, and demand approval",
    .examples = "prcheck kernels compare develop HEAD\n"
                "prcheck kernels compare old.json new.json --format json --approvals reviews.json",
    .options = {compare_options, approvals_options, workspace_options},
    .run = run_compare,
};
