// Commit subjects have the form `type(scope): description`, with a well-formed ticket if any.
#include "engine/base/path.h"
#include "engine/check.h"
#include "engine/model/hygiene/commit_subject.h"

static void add_fault(CheckContext *cx, StrVec *faults, const char *key, bool is_present)
{
    if (is_present)
        VEC_PUSH(cx->scratch, faults, setting_text(setting(cx->settings, "faults"), key));
}

static bool is_known_type(const CheckContext *cx, Str type)
{
    return setting_lists(cx->rules->settings, "commits.types", type);
}

static StrVec faults_of(CheckContext *cx, const CommitSubject *subject)
{
    bool has_type = subject->type.len > 0;
    bool lacks_scope = !subject->scope.len && setting_flag(cx->settings, "scope_required");
    bool lacks_ticket = !subject->ticket.len && setting_flag(cx->settings, "ticket_required");
    StrVec faults = {0};
    add_fault(cx, &faults, "work_in_progress", subject->is_work_in_progress);
    add_fault(cx, &faults, lacks_scope ? "no_type_or_scope" : "no_type", !has_type);
    add_fault(cx, &faults, "unknown_type", has_type && !is_known_type(cx, subject->type));
    add_fault(cx, &faults, "no_scope", has_type && lacks_scope);
    add_fault(cx, &faults, "spacing", subject->is_badly_spaced);
    add_fault(cx, &faults, "no_description", !subject->description.len);
    add_fault(cx, &faults, "malformed_ticket", subject->malformed_ticket.len > 0);
    add_fault(cx, &faults, "no_ticket", lacks_ticket && !subject->malformed_ticket.len);
    return faults;
}

// The changed file that says most about the change: product code first, then the most lines.
static const ChangedFile *main_file(const CheckContext *cx)
{
    const ChangedFile *best = NULL;
    CodeKind best_kind = CODE_EXCLUDED;
    FOR_EACH(file, cx->revisions->change->files) {
        CodeKind kind = path_code_kind(cx->rules, file->path);
        if (!best || kind < best_kind
            || (kind == best_kind && file->added_lines > best->added_lines)) {
            best = file;
            best_kind = kind;
        }
    }
    return best;
}

static Str scope_for(const CheckContext *cx, const ChangedFile *file)
{
    Str path = file ? file->path : S("");
    FOR_EACH_MEMBER(scope, setting(cx->settings, "scopes")) {
        if (setting_selects(scope, "", path))
            return scope->key;
    }
    Str folder = path_name(path_folder(path));
    Str name = folder.len ? folder : path_stem(path);
    return name.len ? str_lower(cx->scratch, name) : S("<scope>");
}

static Str type_for(const CheckContext *cx, const ChangedFile *file)
{
    CodeKind kind = file ? path_code_kind(cx->rules, file->path) : CODE_BUILD;
    Str case_name = kind == CODE_PRODUCT && file->kind == FILE_ADDED
                        ? S("new_product")
                        : str_from(code_kind_name(kind));
    return yaml_text(yaml_get(setting(cx->settings, "type_by_files"), case_name));
}

// The ticket that a malformed one was meant to be: its last digits in the place of the example's.
static Str mended_ticket(const CheckContext *cx, Str malformed)
{
    Str example = setting_text(cx->settings, "ticket_example");
    Str digits = str_slice(malformed, 0, malformed.len - str_ends_with(malformed, S("]")));
    size_t start = digits.len;
    while (start > 0 && digits.ptr[start - 1] >= '0' && digits.ptr[start - 1] <= '9')
        start--;
    Str prefix;
    if (start == digits.len || !str_cut(&prefix, NULL, example, S("XXXX")))
        return example;
    return str_concat(cx->scratch, prefix, str_skip(digits, start));
}

static Str proposal_for(CheckContext *cx, CommitSubject subject, const ChangedFile *file)
{
    // In `softmax: add a mask`, the word before the colon is a scope.
    if (!subject.scope.len && subject.type.len && !is_known_type(cx, subject.type)
        && !subject.type_is_meant)
        subject.scope = str_lower(cx->scratch, subject.type);
    subject.type = subject.likely_type.len ? subject.likely_type : type_for(cx, file);
    if (!is_known_type(cx, subject.type))
        subject.type = S("<type>");
    if (!subject.scope.len && setting_flag(cx->settings, "scope_required"))
        subject.scope = scope_for(cx, file);
    if (!subject.description.len)
        subject.description = S("<description>");
    if (!subject.ticket.len
        && (subject.malformed_ticket.len || setting_flag(cx->settings, "ticket_required")))
        subject.ticket = mended_ticket(cx, subject.malformed_ticket);
    return commit_subject_format(cx->scratch, &subject);
}

static void judge_commit(CheckContext *cx, const Commit *commit, const ChangedFile *file)
{
    CommitSubject subject = commit_subject_parse(cx->scratch, cx->rules, commit->subject);
    StrVec faults = subject.is_revert ? (StrVec){0} : faults_of(cx, &subject);
    Str name = commit_short_name(commit);
    if (!subject.squash_mark.len && faults.count == 0) {
        check_evidence(cx, "conforms", TEXT_ARGS({"commit", name}));
        return;
    }
    Str separator = setting_text(cx->settings, "faults.separator");
    check_report(cx, &(Report){
                         .message = subject.squash_mark.len ? "not-squashed" : "malformed",
                         .args = {{"commit", name},
                                  {"subject", commit->subject},
                                  {"faults", str_join(cx->scratch, faults, separator)},
                                  {"proposal", proposal_for(cx, subject, file)}},
                         .identity = commit->subject,
                     });
}

static void on_change(CheckContext *cx)
{
    const ChangedFile *file = main_file(cx);
    FOR_EACH(commit, cx->revisions->change->commits) {
        if (!commit->is_merge)
            judge_commit(cx, commit, file);
    }
}

const Check check_commit_format = {
    .name = "commit_format",
    .on_change = on_change,
    .attributes_itself = true,
    .names_own_evidence = true,
};
