// Tells an old fault that now stands in several kernels or branches from a new copy of it.
#include "engine/model/triton/triton.h"

// The same wrapper loses the precision of the same inputs in the same operation.
static bool is_same_loss(const TritonFault *a, const TritonFault *b)
{
    return a->kind == b->kind && a->inputs == b->inputs
           && str_eq(name_last_part(a->detail), name_last_part(b->detail))
           && str_eq(node_name(a->entry.node), node_name(b->entry.node));
}

static Str kernel_name(const TritonFault *fault)
{
    return node_name(node_function(fault->site.node));
}

static bool defines(const Tree *tree, Str name)
{
    FOR_DESCENDANT(node, tree->root) {
        if (node->kind == NODE_FUNCTION && str_eq(node->name, name))
            return true;
    }
    return false;
}

static bool are_in_different_branches(const Node *a, const Node *b)
{
    const Node *common = a;
    while (common && !node_contains(common, b))
        common = common->parent;
    if (!node_is(common, NODE_IF))
        return false;
    const Node *condition = node_child(common, ROLE_CONDITION);
    return !node_contains(condition, a) && !node_contains(condition, b);
}

// A kernel that is added beside the old one is a copy, and its faults are new.
static bool stand_in_for(const TritonFault *old, const TritonFault *a, const TritonFault *b)
{
    if (str_eq(kernel_name(a), kernel_name(b)))
        return str_eq(kernel_name(a), kernel_name(old))
               && are_in_different_branches(a->site.node, b->site.node);
    return !defines(a->site.node->tree, kernel_name(old));
}

// Those on untouched lines come first, as they cancel first.
static bool comes_before(const ChangedFile *file, const TritonFault *a, const TritonFault *b)
{
    bool a_is_untouched = changed_file_old_line(file, node_line(a->site.node)) != 0;
    bool b_is_untouched = changed_file_old_line(file, node_line(b->site.node)) != 0;
    if (a_is_untouched != b_is_untouched)
        return a_is_untouched;
    return node_offset(a->site.node) < node_offset(b->site.node);
}

bool triton_fault_is_repeat(const Revisions *revisions, const TritonFault *fault)
{
    const ChangedFile *file = change_file(revisions->change, fault->site.path);
    if (fault->kind > FAULT_HALF_CHAIN || !file || !file->old_path.len)
        return false;
    TritonFaultVec before = triton_review(revisions->base, file->old_path)->faults;
    const TritonFault *old = NULL;
    size_t old_count = 0;
    FOR_EACH(each, before) {
        if (!is_same_loss(each, fault))
            continue;
        old = each;
        old_count++;
    }
    if (!old)
        return false;
    TritonFaultVec now = triton_review(revisions->head, file->path)->faults;
    size_t earlier_count = 0;
    bool has_twin = false;
    FOR_EACH(other, now) {
        if (!str_eq(other->site.path, file->path) || !is_same_loss(other, fault)
            || !comes_before(file, other, fault))
            continue;
        earlier_count++;
        has_twin |= stand_in_for(old, other, fault);
    }
    return has_twin && earlier_count >= old_count;
}
