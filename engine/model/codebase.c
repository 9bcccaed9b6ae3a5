#include "engine/model/codebase.h"

#include "engine/base/map.h"
#include "engine/base/parallel.h"
#include "engine/base/path.h"
#include "engine/model/wording.h"

enum {
    SEARCHES_PER_THREAD = 16, // fewer files are searched sooner than a thread starts
};

typedef struct {
    void *(*build)(Codebase *);
    void *model;
} Model;

typedef struct {
    Str from;
    Str path;
} Inclusion;

struct CodebaseState {
    ParseCache *cache;
    bool is_twin;
    unsigned max_depth;
    size_t max_line_length;
    Map trees;      // by path; NULL for a file that has none
    Map documents;  // the same for YAML
    Map words;      // WordSearch by path
    Map includes;   // Inclusion by the address of the node
    Map selections; // StrVec by the address of the setting
    Map skip_reasons;
    SkippedFileVec skipped;
    VEC(Model) models;
};

unsigned nesting_limit(const Rules *rules)
{
    // Trees are walked recursively, so no configuration may raise it past what a stack holds.
    const size_t deepest = 1000;
    size_t depth = setting_count(rules->settings, "limits.nesting_depth");
    return (unsigned)(depth < deepest ? depth : deepest);
}

Codebase *codebase_new(Arena *arena, const Rules *rules, Snapshot *snapshot, ParseCache *cache)
{
    CodebaseState *state = NEW(arena, CodebaseState);
    state->cache = cache;
    state->max_depth = nesting_limit(rules);
    state->max_line_length = setting_count(rules->settings, "limits.line_length");
    Codebase *codebase = NEW(arena, Codebase);
    *codebase = (Codebase){arena, rules, snapshot, state};
    return codebase;
}

Codebase *codebase_twin(Codebase *codebase)
{
    Codebase *twin = codebase_new(arena_child(codebase->arena), codebase->rules, codebase->snapshot,
                                  codebase->state->cache);
    twin->state->is_twin = true;
    return twin;
}

size_t codebase_threads(const Codebase *codebase)
{
    return parse_cache_threads(codebase->state->cache);
}

void codebase_skip(Codebase *codebase, Str path, Str reason)
{
    CodebaseState *state = codebase->state;
    if (map_has(&state->skip_reasons, path))
        return;
    SkippedFile *file = NEW(codebase->arena, SkippedFile);
    *file = (SkippedFile){str_copy(codebase->arena, path), str_copy(codebase->arena, reason)};
    map_put(codebase->arena, &state->skip_reasons, file->path, file);
    VEC_PUSH(codebase->arena, &state->skipped, *file);
}

Str codebase_skip_reason(const Codebase *codebase, Str path)
{
    const SkippedFile *file = map_get(&codebase->state->skip_reasons, path);
    return file ? file->reason : (Str){0};
}

SkippedFileVec codebase_skipped(const Codebase *codebase)
{
    return codebase->state->skipped;
}

static bool read_blob(Blob *blob, Codebase *codebase, Str path)
{
    *blob = snapshot_read(codebase->snapshot, path);
    if (blob->status == BLOB_TOO_LARGE || blob->status == BLOB_UNREADABLE)
        codebase_skip(codebase, path, blob->problem);
    return blob->status == BLOB_READ;
}

bool codebase_text(Str *text, Codebase *codebase, Str path)
{
    Blob blob;
    bool was_read = read_blob(&blob, codebase, path);
    *text = was_read ? blob.bytes : (Str){0};
    return was_read;
}

WordSearch *codebase_words(Codebase *codebase, Str path)
{
    CodebaseState *state = codebase->state;
    WordSearch *search = map_get(&state->words, path);
    if (search)
        return search;
    Blob blob = snapshot_read(codebase->snapshot, path);
    if (blob.status != BLOB_READ)
        return NULL;
    // A search changes as it is used, so threads cannot share one.
    if (state->is_twin) {
        search = NEW(codebase->arena, WordSearch);
        *search = (WordSearch){codebase->arena, blob.bytes};
    } else {
        search = parse_cache_words(state->cache, blob);
    }
    map_put(codebase->arena, &state->words, str_copy(codebase->arena, path), search);
    return search;
}

static void fill_filter(void *searches, size_t index)
{
    word_search_fill_filter(((WordSearch **)searches)[index]);
}

void codebase_index_words(Codebase *codebase, StrVec paths)
{
    VEC(WordSearch *) searches = {0};
    FOR_EACH(path, paths) {
        WordSearch *search = codebase_words(codebase, *path);
        if (search && word_search_reserve_filter(search))
            VEC_PUSH(codebase->arena, &searches, search);
    }
    parallel_for_each(searches.count, SEARCHES_PER_THREAD, codebase_threads(codebase), fill_filter,
                      (void *)searches.items);
}

bool codebase_has_word(Codebase *codebase, Str path, Str word)
{
    WordSearch *search = codebase_words(codebase, path);
    if (search)
        return word_search_has(search, word_to_seek(word));
    // This records why it cannot be used.
    Blob unusable;
    read_blob(&unusable, codebase, path);
    return false;
}

// Zero if no line is over the limit.
static size_t first_long_line(Str text, size_t limit)
{
    Str line;
    for (size_t number = 1; text.len > limit && str_next_line(&line, &text); number++) {
        if (line.len > limit)
            return number;
    }
    return 0;
}

static void skip_for_limit(Codebase *codebase, Str path, const char *wording, size_t line)
{
    Str number = str_format(codebase->arena, "%zu", line);
    Text reason =
        rules_wording(codebase->arena, codebase->rules, wording, TEXT_ARGS({"line", number}));
    codebase_skip(codebase, path, text_plain(codebase->arena, reason));
}

static const Tree *parse_file(Codebase *codebase, Str path)
{
    const CodebaseState *state = codebase->state;
    Language language = path_language(codebase->rules, path);
    Blob blob;
    if (language == LANG_NONE || !read_blob(&blob, codebase, path))
        return NULL;
    size_t long_line = first_long_line(blob.bytes, state->max_line_length);
    if (long_line) {
        skip_for_limit(codebase, path, "skipped.long_line", long_line);
        return NULL;
    }
    const Tree *tree = parse_cache_tree(state->cache, blob, language, state->max_depth);
    if (tree->too_deep_line) {
        skip_for_limit(codebase, path, "skipped.too_deep", tree->too_deep_line);
        return NULL;
    }
    return tree;
}

const Tree *codebase_tree(Codebase *codebase, Str path)
{
    Map *trees = &codebase->state->trees;
    if (!map_has(trees, path))
        map_put(codebase->arena, trees, str_copy(codebase->arena, path),
                parse_file(codebase, path));
    return map_get(trees, path);
}

typedef struct {
    Map by_tree;
    size_t indexed_count;
} TreePaths;

static void *new_tree_paths(Codebase *codebase)
{
    return NEW(codebase->arena, TreePaths);
}

Str codebase_path_of(Codebase *codebase, const Tree *tree)
{
    TreePaths *paths = codebase_model(codebase, new_tree_paths);
    const Map *trees = &codebase->state->trees;
    for (; paths->indexed_count < trees->entries.count; paths->indexed_count++) {
        Str *path = NEW(codebase->arena, Str);
        *path = trees->entries.items[paths->indexed_count].key;
        map_put_pointer(codebase->arena, &paths->by_tree, map_get(trees, *path), path);
    }
    const Str *path = map_get_pointer(&paths->by_tree, tree);
    return path ? *path : S("");
}

static const Yaml *read_document(Codebase *codebase, Str path)
{
    Str bytes;
    if (!codebase_text(&bytes, codebase, path))
        return NULL;
    Error error = {codebase->arena};
    const Yaml *document =
        yaml_read(codebase->arena, path, bytes, &codebase->rules->yaml_limits, &error);
    if (!document)
        codebase_skip(codebase, path, error.message);
    return document;
}

const Yaml *codebase_yaml(Codebase *codebase, Str path)
{
    Map *documents = &codebase->state->documents;
    if (!map_has(documents, path)) {
        Str kept = str_copy(codebase->arena, path);
        map_put(codebase->arena, documents, kept, read_document(codebase, kept));
    }
    return map_get(documents, path);
}

typedef struct {
    const Codebase *codebase;
    Str path;
    Language language;
} FileToParse;

typedef VEC(FileToParse) FileToParseVec;

static void plan_parse(FileToParseVec *files, const Codebase *codebase, Str path)
{
    Language language = path_language(codebase->rules, path);
    if (language != LANG_NONE && !map_has(&codebase->state->trees, path))
        VEC_PUSH(codebase->arena, files, (FileToParse){codebase, path, language});
}

static void parse_ahead(void *files, size_t index)
{
    const FileToParse *file = (const FileToParse *)files + index;
    const CodebaseState *state = file->codebase->state;
    Blob blob = snapshot_read(file->codebase->snapshot, file->path);
    if (blob.status == BLOB_READ && !first_long_line(blob.bytes, state->max_line_length))
        parse_cache_tree(state->cache, blob, file->language, state->max_depth);
}

static void parse_all(const Codebase *codebase, FileToParseVec files)
{
    parallel_for_each(files.count, 1, codebase_threads(codebase), parse_ahead, files.items);
}

void codebase_prefetch(Codebase *codebase, StrVec paths)
{
    FileToParseVec files = {0};
    FOR_EACH(path, paths)
        plan_parse(&files, codebase, *path);
    parse_all(codebase, files);
}

void revisions_prefetch(const Revisions *revisions)
{
    FileToParseVec files = {0};
    FOR_EACH(file, revisions->change->files) {
        CodeKind kind = path_code_kind(revisions->head->rules, file->path);
        if (file->kind == FILE_DELETED || (kind != CODE_PRODUCT && kind != CODE_TEST))
            continue;
        plan_parse(&files, revisions->head, file->path);
        if (file->kind != FILE_ADDED && file->hunks.count)
            plan_parse(&files, revisions->base, file->old_path);
    }
    parse_all(revisions->head, files);
}

typedef struct {
    Codebase *codebase;
    StrVec paths;
    StrVec needles;
    bool *matches;
} FileWork;

static void search_file(void *context, size_t index)
{
    const FileWork *work = context;
    Blob blob = snapshot_read(work->codebase->snapshot, work->paths.items[index]);
    bool matches = blob.status == BLOB_TOO_LARGE || blob.status == BLOB_UNREADABLE;
    for (size_t i = 0; !matches && blob.status == BLOB_READ && i < work->needles.count; i++)
        matches = str_contains(blob.bytes, work->needles.items[i]);
    work->matches[index] = matches;
}

StrVec codebase_search(Codebase *codebase, StrVec paths, StrVec needles)
{
    Arena *scratch = arena_new();
    FileWork work = {.codebase = codebase, .paths = paths, .needles = needles};
    work.matches = NEW_ARRAY(scratch, bool, paths.count);
    parallel_for_each(paths.count, SEARCHES_PER_THREAD, codebase_threads(codebase), search_file,
                      &work);
    StrVec found = {0};
    for (size_t i = 0; i < paths.count; i++) {
        if (work.matches[i])
            VEC_PUSH(codebase->arena, &found, paths.items[i]);
    }
    arena_free(scratch);
    return found;
}

StrVec codebase_search_word(Codebase *codebase, StrVec paths, Str word)
{
    // A search for nothing reads on all cores, and the snapshot keeps what was read.
    if (paths.count && !map_has(&codebase->state->words, VEC_LAST(paths)))
        codebase_search(codebase, paths, (StrVec){0});
    SoughtWord sought = word_to_seek(word);
    StrVec found = {0};
    FOR_EACH(path, paths) {
        WordSearch *search = codebase_words(codebase, *path);
        if (search ? word_search_has(search, sought)
                   : snapshot_read(codebase->snapshot, *path).status != BLOB_ABSENT)
            VEC_PUSH(codebase->arena, &found, *path);
    }
    return found;
}

static StrVec select_files(Codebase *codebase, const Yaml *parent, const char *setting_path)
{
    StrVec wanted = {0};
    StrVec patterns = setting_texts(parent, setting_path);
    FOR_EACH(pattern, patterns) {
        if (!str_starts_with(*pattern, S("!")))
            VEC_PUSH(codebase->arena, &wanted, *pattern);
    }
    StrVec selected = {0};
    StrVec found = snapshot_find(codebase->arena, codebase->snapshot, wanted);
    FOR_EACH(path, found) {
        if (setting_selects(parent, setting_path, *path)
            && !setting_selects(codebase->rules->settings, "paths.exclude", *path))
            VEC_PUSH(codebase->arena, &selected, *path);
    }
    // With no room to spare, a caller that adds to its copy leaves this one alone.
    selected.capacity = selected.count;
    return selected;
}

StrVec codebase_files(Codebase *codebase, const Yaml *parent, const char *setting_path)
{
    const Yaml *patterns = setting(parent, setting_path);
    StrVec *selected = map_get_pointer(&codebase->state->selections, patterns);
    if (!selected) {
        selected = NEW(codebase->arena, StrVec);
        *selected = select_files(codebase, parent, setting_path);
        map_put_pointer(codebase->arena, &codebase->state->selections, patterns, selected);
    }
    return *selected;
}

void *codebase_model(Codebase *codebase, void *(*build)(Codebase *))
{
    FOR_EACH(built, codebase->state->models) {
        if (built->build == build)
            return built->model;
    }
    Model model = {build, build(codebase)};
    VEC_PUSH(codebase->arena, &codebase->state->models, model);
    return model.model;
}

static Str find_included(Codebase *codebase, Str from, const Node *include)
{
    for (Str folder = path_folder(from);; folder = path_folder(folder)) {
        Str candidate = path_join(codebase->arena, folder, include->name);
        if (snapshot_has(codebase->snapshot, candidate))
            return candidate;
        if (folder.len == 0)
            return (Str){0};
    }
}

Str codebase_included_path(Codebase *codebase, Str from, const Node *include)
{
    if (node_name(include).len == 0)
        return (Str){0};
    Inclusion *known = map_get_pointer(&codebase->state->includes, include);
    if (!known || !str_eq(known->from, from)) {
        known = NEW(codebase->arena, Inclusion);
        *known =
            (Inclusion){str_copy(codebase->arena, from), find_included(codebase, from, include)};
        map_put_pointer(codebase->arena, &codebase->state->includes, include, known);
    }
    return known->path;
}
