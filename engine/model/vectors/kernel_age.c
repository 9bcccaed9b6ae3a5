// How much of a kernel the change wrote.
#include "engine/model/cpp/expanded_tree.h"
#include "engine/model/vectors/kernels.h"

// A token is old if it lies in a run of this many that the other side has too. Runs cross line
// ends, so layout makes no difference.
enum {
    RUN_LENGTH = 3,
};

typedef struct {
    Str text;
    size_t line; // counts the kernel's lines that hold code
} Word;

typedef VEC(Word) WordVec;

// Headers are shared, so only the kernel's own file counts.
static WordVec words_of(Arena *arena, const DeviceKernel *kernel)
{
    WordVec words = {0};
    size_t line = 0;
    FOR_EACH(part, kernel->parts) {
        const Node *node = part->node;
        const Token *tokens = node->tree->tokens.items;
        for (size_t i = node->first_token;
             str_eq(part->path, kernel->entry.path) && i < node->end_token; i++) {
            line += i == node->first_token || tokens[i].line != tokens[i - 1].line
                    || node->tree->source.ptr[tokens[i].offset - 1] == EXPANDED_LINE_BREAK;
            VEC_PUSH(arena, &words, (Word){token_text(node->tree, i), line});
        }
    }
    return words;
}

static Str run_at(Arena *arena, WordVec words, size_t start)
{
    uint64_t *hash = NEW(arena, uint64_t);
    *hash = HASH_START;
    for (size_t i = start; i < start + RUN_LENGTH; i++)
        *hash = str_hash(*hash, words.items[i].text);
    return (Str){(const char *)hash, sizeof *hash};
}

// The share of the lines of `words` that hold a token which `others` lack.
static double share_not_in(Arena *arena, WordVec words, WordVec others)
{
    Map runs = {0};
    for (size_t i = 0; i + RUN_LENGTH <= others.count; i++)
        map_put(arena, &runs, run_at(arena, others, i), NULL);
    size_t changed_lines = 0;
    size_t last_changed = 0;
    size_t old_until = 0;
    for (size_t i = 0; i < words.count; i++) {
        if (i + RUN_LENGTH <= words.count && map_has(&runs, run_at(arena, words, i)))
            old_until = i + RUN_LENGTH;
        if (i >= old_until && words.items[i].line != last_changed) {
            last_changed = words.items[i].line;
            changed_lines++;
        }
    }
    return words.count ? (double)changed_lines / (double)VEC_LAST(words).line : 0;
}

static bool same_words(WordVec a, WordVec b)
{
    for (size_t i = 0; a.count == b.count && i < a.count; i++) {
        if (!str_eq(a.items[i].text, b.items[i].text))
            return false;
    }
    return a.count == b.count;
}

static KernelAge compare_with(Arena *arena, WordVec now, const DeviceKernel *old,
                              double rewritten_share)
{
    WordVec before = words_of(arena, old);
    if (same_words(now, before))
        return KERNEL_UNCHANGED;
    bool is_rewritten = share_not_in(arena, now, before) >= rewritten_share
                        || share_not_in(arena, before, now) >= rewritten_share;
    return is_rewritten ? KERNEL_REWRITTEN : KERNEL_EDITED;
}

static bool has_kernel_named(DeviceKernelVec kernels, Str name)
{
    FOR_EACH(kernel, kernels) {
        if (str_eq(kernel->name, name))
            return true;
    }
    return false;
}

// Its past is a kernel of the same name, or else one that vanished and is much like it.
static KernelAge age_against_file(Arena *arena, const Revisions *revisions,
                                  const DeviceKernel *kernel, const ChangedFile *file,
                                  double rewritten_share)
{
    KernelAge age = KERNEL_NEW;
    WordVec now = words_of(arena, kernel);
    DeviceKernelVec old_kernels = file_kernels(revisions->base, file->old_path);
    DeviceKernelVec kept = file_kernels(revisions->head, file->path);
    FOR_EACH(old, old_kernels) {
        bool is_namesake = str_eq(old->name, kernel->name);
        bool is_itself = is_namesake && str_eq(file->path, kernel->entry.path);
        if (!is_itself && has_kernel_named(kept, old->name))
            continue;
        KernelAge against_old = compare_with(arena, now, old, rewritten_share);
        if (against_old < age && (is_namesake || against_old < KERNEL_REWRITTEN))
            age = against_old;
    }
    return age;
}

KernelAge kernel_age(Arena *arena, const Revisions *revisions, const DeviceKernel *kernel,
                     const Yaml *device_files, double rewritten_share)
{
    KernelAge age = KERNEL_NEW;
    const ChangedFile *own = change_file(revisions->change, kernel->entry.path);
    if (own && own->kind != FILE_ADDED && setting_selects(device_files, "", own->old_path))
        age = age_against_file(arena, revisions, kernel, own, rewritten_share);
    FOR_EACH(each, revisions->change->old_files) {
        const ChangedFile *file = *each;
        if (age != KERNEL_NEW)
            break;
        if (file != own && file->deleted_lines && setting_selects(device_files, "", file->old_path))
            age = age_against_file(arena, revisions, kernel, file, rewritten_share);
    }
    return age;
}
