// The category, title and summary of a change.
#include <ctype.h>

#include "engine/base/path.h"
#include "engine/model/hygiene/commit_subject.h"
#include "engine/review/reviewer.h"

enum {
    SHORT_ID_LENGTH = 7,
};

// The touched operators, by what happens to them.
typedef struct {
    StrVec added;
    StrVec changed;
    StrVec removed;
    StrVec losing_tests;
    StrVec backends; // of the added ones
} OperatorNames;

static OperatorNames sort_operators(Reviewer *reviewer, const OperatorChanges *changes)
{
    OperatorNames names = {0};
    FOR_EACH(touched, changes->operators) {
        StrVec *list = &names.changed;
        if (!touched->head)
            list = &names.removed;
        else if (!touched->base)
            list = &names.added;
        else if (touched->only_lost_test)
            list = &names.losing_tests;
        VEC_PUSH(reviewer->arena, list, touched->name);
        VEC_PUSH(reviewer->arena, &reviewer->review->operators, touched->name);
        if (list == &names.added && touched->head->backend.len)
            strvec_add_once(reviewer->arena, &names.backends, touched->head->backend);
    }
    return names;
}

static bool changes_kind(const Reviewer *reviewer, CodeKind kind)
{
    FOR_EACH(file, reviewer->change->files) {
        if (path_code_kind(reviewer->rules, file->path) == kind)
            return true;
    }
    return false;
}

static CommitSubject subject_of(const Reviewer *reviewer, const Commit *commit)
{
    return commit_subject_parse(reviewer->arena, reviewer->rules, commit->subject);
}

static bool has_commit_of(const Reviewer *reviewer, const char *types)
{
    FOR_EACH(commit, reviewer->change->commits) {
        // An author who wrote `perf:` did not mean `refactor:`, though E4 may propose it.
        CommitSubject subject = subject_of(reviewer, commit);
        Str type = str_lower(reviewer->scratch,
                             subject.type_is_meant ? subject.type : subject.likely_type);
        if (!commit->is_merge && setting_lists(reviewer->rules->settings, types, type))
            return true;
    }
    return false;
}

static const char *categorize(const Reviewer *reviewer, const OperatorNames *names)
{
    if (names->added.count)
        return "categories.new_operator";
    if (!changes_kind(reviewer, CODE_PRODUCT)) {
        bool is_test_only =
            changes_kind(reviewer, CODE_TEST) && !changes_kind(reviewer, CODE_BUILD);
        return is_test_only ? "categories.test_only" : "categories.infrastructure";
    }
    bool is_feature = has_commit_of(reviewer, "categories.feature");
    if (!is_feature && has_commit_of(reviewer, "categories.bug_fix"))
        return "categories.bug_fix";
    if (!is_feature && has_commit_of(reviewer, "categories.refactor"))
        return "categories.refactor";
    bool modifies = names->changed.count || names->removed.count;
    return modifies ? "categories.modification" : "categories.infrastructure";
}

static void add_prose(const Reviewer *reviewer, Text *text, Str prose)
{
    VEC_PUSH(reviewer->arena, text, (TextPart){.kind = TEXT_PROSE, .text = prose});
}

// "adds `a`, `b`"
static Text verb_and_names(const Reviewer *reviewer, const char *verb, StrVec names)
{
    Text text = say(reviewer, verb, NULL);
    text_add_sentence(reviewer->arena, &text,
                      rules_listed_as_code(reviewer->arena, reviewer->rules, names));
    return text;
}

static Text describe_first_commit(const Reviewer *reviewer)
{
    Text title = {0};
    FOR_EACH(commit, reviewer->change->commits) {
        Str description = subject_of(reviewer, commit).description;
        if (commit->is_merge || (description.len == 0 && commit->subject.len == 0))
            continue;
        add_prose(reviewer, &title, description.len ? description : commit->subject);
        break;
    }
    return title;
}

static Text make_title(const Reviewer *reviewer, const OperatorNames *names)
{
    if (reviewer->request->is_audit)
        return say(reviewer, "title.audit", NULL);
    if (names->added.count) {
        Text title = verb_and_names(reviewer, "title.adds", names->added);
        Str backends = str_join(reviewer->arena, names->backends, S(", "));
        if (backends.len)
            text_add_sentence(reviewer->arena, &title,
                              say(reviewer, "title.backend", TEXT_ARGS({"backend", backends})));
        return title;
    }
    Text described = describe_first_commit(reviewer);
    if (described.count)
        return described;
    if (names->changed.count)
        return verb_and_names(reviewer, "title.changes", names->changed);
    if (names->removed.count)
        return verb_and_names(reviewer, "title.removes", names->removed);
    size_t count = reviewer->change->files.count;
    return say(reviewer, count ? "title.files" : "title.empty",
               TEXT_ARGS({"files", counted(reviewer, "file", count)}));
}

static Text describe_size(const Reviewer *reviewer)
{
    size_t added = 0;
    size_t deleted = 0;
    FOR_EACH(file, reviewer->change->files) {
        added += file->added_lines;
        deleted += file->deleted_lines;
    }
    return say(reviewer, "summary.size",
               TEXT_ARGS({"files", counted(reviewer, "file", reviewer->change->files.count)},
                         {"added", str_format(reviewer->arena, "%zu", added)},
                         {"deleted", str_format(reviewer->arena, "%zu", deleted)}));
}

static Str capitalized(Arena *arena, Str text)
{
    if (text.len == 0)
        return text;
    char initial = (char)toupper((unsigned char)text.ptr[0]);
    return str_concat(arena, (Str){&initial, 1}, str_skip(text, 1));
}

// "New operator: adds `a`; changes `b` (4 files, +42 -0)."
// A name that an earlier file has too is given with its folders.
static StrVec changed_file_names(Arena *arena, const Change *change)
{
    StrVec names = {0};
    Map seen = {0};
    FOR_EACH(file, change->files) {
        Str name = path_name(file->path);
        VEC_PUSH(arena, &names, map_has(&seen, name) ? file->path : name);
        map_put(arena, &seen, name, NULL);
    }
    return names;
}

static Text describe_change(const Reviewer *reviewer, const OperatorNames *names)
{
    const struct {
        const char *verb;
        StrVec names;
    } clauses[] = {
        {"summary.adds", names->added},
        {"summary.changes", names->changed},
        {"summary.removes", names->removed},
        {"summary.loses_tests", names->losing_tests},
    };
    Arena *arena = reviewer->arena;
    Text what = {0};
    for (size_t i = 0; i < COUNT_OF(clauses); i++) {
        if (clauses[i].names.count == 0)
            continue;
        if (what.count)
            add_prose(reviewer, &what, S("; "));
        text_append(arena, &what, verb_and_names(reviewer, clauses[i].verb, clauses[i].names));
    }
    if (what.count == 0) {
        StrVec paths = changed_file_names(arena, reviewer->change);
        what = paths.count ? verb_and_names(reviewer, "summary.changes", paths)
                           : say(reviewer, "title.empty", NULL);
    }
    Str category = capitalized(arena, reviewer->review->category);
    Text sentence = say(reviewer, "summary.category", TEXT_ARGS({"category", category}));
    text_add_sentence(arena, &sentence, what);
    text_add_sentence(arena, &sentence, describe_size(reviewer));
    return sentence;
}

static Text describe_revisions(const Reviewer *reviewer)
{
    const Change *change = reviewer->change;
    const char *sentence = "summary.reviewed_commits";
    if (change->base_id.len == 0)
        sentence = "summary.reviewed_alone";
    else if (change->head_id.len == 0)
        sentence = "summary.reviewed_local";
    else if (change->base_name.len == 0 || str_starts_with(change->base_id, change->base_name))
        sentence = "summary.reviewed_commit";
    return say(reviewer, sentence,
               TEXT_ARGS({"head", str_slice(change->head_id, 0, SHORT_ID_LENGTH)},
                         {"commits", counted(reviewer, "commit", change->commits.count)},
                         {"base", change->base_name},
                         {"base_id", str_slice(change->base_id, 0, SHORT_ID_LENGTH)},
                         {"profile", reviewer->rules->profile}));
}

static Text describe_block(const Reviewer *reviewer)
{
    size_t count = 0;
    FOR_EACH(action, reviewer->review->actions)
        count += action->blocks;
    if (count == 0)
        return (Text){0};
    if (count <= 2)
        return say(reviewer, count == 1 ? "summary.one_action" : "summary.two_actions", NULL);
    return say(reviewer, "summary.actions",
               TEXT_ARGS({"last", str_format(reviewer->arena, "%zu", count)}));
}

void write_summary(Reviewer *reviewer, const OperatorChanges *changes)
{
    Review *review = reviewer->review;
    OperatorNames names = sort_operators(reviewer, changes);
    review->category =
        text_plain(reviewer->arena, say(reviewer, categorize(reviewer, &names), NULL));
    review->title = make_title(reviewer, &names);
    if (reviewer->request->is_audit)
        review->summary =
            say(reviewer, "summary.audit",
                TEXT_ARGS({"files", counted(reviewer, "file", reviewer->change->files.count)},
                          {"operators", counted(reviewer, "operator", review->operators.count)}));
    else
        review->summary = describe_change(reviewer, &names);
    text_add_sentence(reviewer->arena, &review->summary, describe_revisions(reviewer));
    text_add_sentence(reviewer->arena, &review->summary, describe_block(reviewer));
}
