#include "engine/model/tests/selection.h"

#include "engine/base/path.h"
#include "engine/model/tests/vocabulary.h"
#include "engine/model/tests/word_index.h"

// The search within one file.
typedef struct {
    const Outline *outline;
    Map keys_seen;   // with a value once a key is exported
    StrVec keys;     // in the order found
    size_t followed; // how many of them have been looked up
    StrVec exports;  // those that other files have yet to be searched for
} FileSearch;

typedef struct {
    Codebase *codebase;
    Arena *arena;
    Map files; // FileSearch
    Map parts_seen;
    Map classes_seen;
    Map tests_seen;
    bool skips_test_files; // as a source of helpers for other files
    Selection selection;
} Search;

static void *find_sources(Codebase *codebase)
{
    StrVec *sources = NEW(codebase->arena, StrVec);
    StrVec paths = codebase_files(codebase, codebase->rules->settings, "paths.test");
    FOR_EACH(path, paths) {
        if (path_language(codebase->rules, *path) == LANG_PYTHON
            && path_code_kind(codebase->rules, *path) == CODE_TEST)
            VEC_PUSH(codebase->arena, sources, *path);
    }
    return sources;
}

StrVec test_sources(Codebase *codebase)
{
    return *(StrVec *)codebase_model(codebase, find_sources);
}

Str foreign_test_naming(Codebase *codebase, Str name)
{
    StrVec paths = codebase_files(codebase, codebase->rules->settings, "tests.foreign_files");
    FOR_EACH(path, paths) {
        if (file_has_word(codebase, *path, spelling_key(codebase->arena, name)))
            return *path;
    }
    return (Str){0};
}

static void *index_sources(Codebase *codebase)
{
    return word_index_new(codebase, test_sources(codebase));
}

static StrVec sources_with_any(const Search *search, StrVec keys)
{
    return word_index_find(search->arena, codebase_model(search->codebase, index_sources), keys);
}

static void note(Search *search, ObstacleKind kind, Site site)
{
    if (search->selection.obstacle.kind == OBSTACLE_NONE)
        search->selection.obstacle = (Obstacle){kind, site};
}

static FileSearch *file_search(Search *search, Str path)
{
    FileSearch *file = map_get(&search->files, path);
    if (file)
        return file;
    const Outline *outline = file_outline(search->codebase, path);
    if (!outline) {
        note(search, OBSTACLE_FILE, (Site){path});
        return NULL;
    }
    file = NEW(search->arena, FileSearch);
    file->outline = outline;
    map_put(search->arena, &search->files, outline->path, file);
    return file;
}

static void add_key(Search *search, FileSearch *file, Str key, bool is_exported)
{
    if (!map_has(&file->keys_seen, key)) {
        map_put(search->arena, &file->keys_seen, key, NULL);
        VEC_PUSH(search->arena, &file->keys, key);
    }
    if (is_exported && !map_get(&file->keys_seen, key)) {
        map_put(search->arena, &file->keys_seen, key, file);
        VEC_PUSH(search->arena, &file->exports, key);
    }
}

static void add_test(Search *search, TestCase test)
{
    Str key = test_case_key(search->arena, test);
    if (map_has(&search->tests_seen, key))
        return;
    map_put(search->arena, &search->tests_seen, key, NULL);
    VEC_PUSH(search->codebase->arena, &search->selection.tests, test);
}

static void add_own_test(Search *search, const Outline *outline, const Part *part)
{
    if (part->kind == PART_TEST && outline_collects(search->codebase, outline, part->owner))
        add_test(search, (TestCase){outline->path, part->owner, {outline->path, part->node}});
}

static void add_inherited_tests(Search *search, const Outline *outline, const Node *owner)
{
    if (!node_child(owner, ROLE_BASE) || map_get_pointer(&search->classes_seen, owner))
        return;
    map_put_pointer(search->arena, &search->classes_seen, owner, owner);
    if (!outline_collects(search->codebase, outline, owner))
        return;
    TestCaseVec tests = inherited_tests(search->codebase, outline, owner);
    FOR_EACH(test, tests)
        add_test(search, *test);
}

static void add_tests_around(Search *search, const Outline *outline, const Part *part)
{
    const PartVec *parts =
        part->owner ? map_get_pointer(&outline->members, part->owner) : &outline->parts;
    if (!parts || map_get_pointer(&search->parts_seen, parts))
        return;
    map_put_pointer(search->arena, &search->parts_seen, parts, parts);
    FOR_EACH(each, *parts)
        add_own_test(search, outline, *each);
}

static void add_generator(Search *search, const Outline *outline, const Part *part)
{
    Site site = {outline->path, part->node};
    if (part->owner)
        note(search, OBSTACLE_GENERATED, site);
    else
        add_test(search, (TestCase){outline->path, NULL, site});
}

static void reach_part(Search *search, FileSearch *file, const Part *part)
{
    if (map_get_pointer(&search->parts_seen, part))
        return;
    map_put_pointer(search->arena, &search->parts_seen, part, part);
    const Outline *outline = file->outline;
    add_own_test(search, outline, part);
    if (part->kind == PART_SETTING)
        add_tests_around(search, outline, part);
    if (part->kind == PART_GENERATOR && outline->is_collected)
        add_generator(search, outline, part);
    if (part->owner && part->kind != PART_TEST)
        add_inherited_tests(search, outline, part->owner);
    FOR_EACH(key, part->keys)
        add_key(search, file, *key, part->kind != PART_TEST);
    if (part->owner)
        add_key(search, file, spelling_key(search->arena, part->owner->name), true);
}

static void follow_keys(Search *search, FileSearch *file)
{
    while (file->followed < file->keys.count) {
        const PartVec *parts =
            map_get(&file->outline->mentions, file->keys.items[file->followed++]);
        for (size_t i = 0; parts && i < parts->count; i++)
            reach_part(search, file, parts->items[i]);
    }
}

static void search_file(Search *search, Str path, StrVec keys)
{
    FileSearch *file = NULL;
    FOR_EACH(key, keys) {
        if (!file_has_word(search->codebase, path, *key))
            continue;
        file = file_search(search, path);
        if (file)
            add_key(search, file, *key, false);
    }
    if (file)
        follow_keys(search, file);
}

// Fixtures reach the folders below their file; anything else has to be imported by name.
static void pass_on_exports(Search *search, FileSearch *file)
{
    Codebase *codebase = search->codebase;
    StrVec exports = file->exports;
    Str path = file->outline->path;
    file->exports = (StrVec){0};
    bool has_fixtures =
        str_eq(path_name(path), setting_text(codebase->rules->settings, "tests.fixture_file"));
    Str module =
        str_is(path_stem(path), "__init__") ? path_name(path_folder(path)) : path_stem(path);
    Str module_key = spelling_key(search->arena, module);
    StrVec sources =
        has_fixtures ? test_sources(codebase) : sources_with_any(search, (StrVec){&module_key, 1});
    FOR_EACH(source, sources) {
        bool is_below = has_fixtures && str_starts_with(*source, path_folder(path));
        if (str_eq(*source, path) || !(is_below || file_has_word(codebase, *source, module_key)))
            continue;
        search_file(search, *source, exports);
        // A package may pass names on with `import *`, which does not spell them.
        FileSearch *package =
            str_is(path_stem(*source), "__init__") ? file_search(search, *source) : NULL;
        for (size_t i = 0; package && i < exports.count; i++)
            add_key(search, package, exports.items[i], true);
    }
}

static Selection finish(Search *search)
{
    for (bool has_more = true; has_more;) {
        has_more = false;
        for (size_t i = 0; i < search->files.entries.count; i++) {
            FileSearch *file = search->files.entries.items[i].value;
            if (file->exports.count == 0
                || (search->skips_test_files && file->outline->is_collected))
                continue;
            pass_on_exports(search, file);
            has_more = true;
        }
    }
    arena_free(search->arena);
    return search->selection;
}

Selection select_by_words(Codebase *codebase, StrVec keys)
{
    Search search = {.codebase = codebase, .arena = arena_new()};
    StrVec sources = sources_with_any(&search, keys);
    // A file that cannot be read holds no word, but might have held the test.
    if (codebase_skipped(codebase).count)
        sources = test_sources(codebase);
    FOR_EACH(source, sources) {
        search_file(&search, *source, keys);
        if (codebase_skip_reason(codebase, *source).len)
            note(&search, OBSTACLE_FILE, (Site){*source});
    }
    return finish(&search);
}

Selection select_in_file(Codebase *codebase, Str path, StrVec keys)
{
    Search search = {.codebase = codebase, .arena = arena_new(), .skips_test_files = true};
    FileSearch *file = file_search(&search, path);
    for (size_t i = 0; file && i < keys.count; i++)
        add_key(&search, file, keys.items[i], false);
    if (file)
        follow_keys(&search, file);
    return finish(&search);
}

// The tests in the files that a changed fixture file names, if it has the runner ignore any.
static void reach_ignored_files(Search *search, const Change *change, const ChangedFile *changed)
{
    Codebase *codebase = search->codebase;
    const Yaml *settings = setting(codebase->rules->settings, "tests");
    if (!str_eq(path_name(changed->path), setting_text(settings, "fixture_file")))
        return;
    Str text = snapshot_read(change->head, changed->path).bytes;
    StrVec lists = setting_texts(settings, "ignore_lists");
    bool has_list = false;
    FOR_EACH(name, lists)
        has_list |= str_contains_word(text, *name);
    StrVec sources = has_list ? test_sources(codebase) : (StrVec){0};
    FOR_EACH(source, sources) {
        FileSearch *file =
            str_contains(text, path_name(*source)) ? file_search(search, *source) : NULL;
        for (size_t i = 0; file && i < file->outline->parts.count; i++)
            add_own_test(search, file->outline, file->outline->parts.items[i]);
    }
}

// Lines that are only on the other side count for what stands before and after the gap.
static void reach_changed_parts(Search *search, FileSearch *file, const ChangedFile *changed,
                                bool is_head)
{
    size_t next = 0;
    FOR_EACH(part, file->outline->parts) {
        uint32_t first = 0;
        for (; next < changed->hunks.count; next++) {
            const Hunk *hunk = &changed->hunks.items[next];
            uint32_t count = is_head ? hunk->new_count : hunk->old_count;
            uint32_t start = is_head ? hunk->new_start : hunk->old_start;
            first = count || start == 0 ? start : start - 1;
            if ((count ? start + count - 1 : start) >= (*part)->first_line)
                break;
        }
        // Renaming a file can hide all its tests from the runner, or show them.
        if ((next < changed->hunks.count && first <= (*part)->last_line)
            || changed->kind == FILE_RENAMED)
            reach_part(search, file, *part);
    }
    follow_keys(search, file);
}

Selection select_by_change(Codebase *codebase, const Change *change, bool is_head)
{
    Search search = {.codebase = codebase, .arena = arena_new(), .skips_test_files = true};
    FOR_EACH(changed, change->files) {
        Str path = is_head || changed->kind == FILE_DELETED ? changed->path : changed->old_path;
        if (changed->kind == (is_head ? FILE_DELETED : FILE_ADDED) || changed->is_link
            || path_language(codebase->rules, path) != LANG_PYTHON
            || path_code_kind(codebase->rules, path) != CODE_TEST)
            continue;
        FileSearch *file = file_search(&search, path);
        if (file)
            reach_changed_parts(&search, file, changed, is_head);
        if (is_head)
            reach_ignored_files(&search, change, changed);
    }
    return finish(&search);
}
