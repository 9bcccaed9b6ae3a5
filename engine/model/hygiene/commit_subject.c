#include "engine/model/hygiene/commit_subject.h"

#include <ctype.h>

enum {
    // Each mark that is taken out copies the subject.
    MOST_MARKS = 16,
    SHORT_ID_LENGTH = 7,
};

static Str take_word(Str *rest)
{
    size_t length = 0;
    while (length < rest->len && (char_is_word(rest->ptr[length]) || rest->ptr[length] == '-'))
        length++;
    Str word = str_slice(*rest, 0, length);
    *rest = str_skip(*rest, length);
    return word;
}

static bool take(Str *rest, Str prefix)
{
    bool is_there = str_starts_with(*rest, prefix);
    *rest = str_without_prefix(*rest, prefix);
    return is_there;
}

// `part` is a view into `text`.
static Str without_part(Arena *arena, Str text, Str part)
{
    size_t start = (size_t)(part.ptr - text.ptr);
    Str before = str_trim(str_slice(text, 0, start));
    Str after = str_trim(str_skip(text, start + part.len));
    return str_trim(str_format(arena, "%.*s %.*s", STR_ARG(before), STR_ARG(after)));
}

static bool find(Str *found, const Regex *pattern, Str text)
{
    RegexMatch match;
    bool is_there = regex_search(&match, pattern, text) == REGEX_MATCH;
    *found = match.groups[0];
    return is_there && found->len > 0;
}

static Str without_matches(Arena *arena, const Regex *pattern, Str text)
{
    Str found;
    for (int i = 0; i < MOST_MARKS && find(&found, pattern, text); i++)
        text = without_part(arena, text, found);
    return text;
}

static Str take_squash_mark(Str *rest)
{
    const Str marks[] = {S("fixup!"), S("squash!"), S("amend!")};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (take(rest, marks[i])) {
            *rest = str_trim(*rest);
            return marks[i];
        }
    }
    return (Str){0};
}

static bool is_revert(Str text)
{
    return (take(&text, S("Revert \"")) || take(&text, S("Reapply \"")))
           && str_contains(text, S("\""));
}

// type: WORD ['(' scope ')'] ['!'] ': '
static void take_type(CommitSubject *subject, Str *rest)
{
    Str text = *rest;
    Str type = take_word(&text);
    bool is_badly_spaced = str_starts_with(text, S(" "));
    text = str_trim(text);
    Str scope = {0};
    if (take(&text, S("(")) && !str_cut(&scope, &text, text, S(")")))
        return;
    is_badly_spaced |= str_starts_with(text, S(" "));
    text = str_trim(text);
    bool is_breaking = take(&text, S("!"));
    if (take(&text, S("\uff1a"))) // the full-width colon
        is_badly_spaced = true;
    else if (!take(&text, S(":")) || str_starts_with(text, S(":")))
        return;
    if (!type.len)
        return;
    subject->type = type;
    subject->scope = str_trim(scope);
    subject->is_breaking = is_breaking;
    subject->is_badly_spaced = is_badly_spaced || (text.len && text.ptr[0] != ' ');
    *rest = str_trim(text);
}

static bool has_words(Str text)
{
    for (size_t i = 0; i < text.len; i++) {
        if (char_is_word(text.ptr[i]) || !isascii(text.ptr[i]))
            return true;
    }
    return false;
}

static Str without_brackets(Str text)
{
    bool is_enclosed = (str_starts_with(text, S("[")) && str_ends_with(text, S("]")))
                       || (str_starts_with(text, S("(")) && str_ends_with(text, S(")")));
    return is_enclosed ? str_trim(str_slice(text, 1, text.len - 1)) : text;
}

// One ticket, or several with commas between them.
static bool are_tickets(Arena *arena, const Yaml *settings, Str text)
{
    StrVec parts = str_split(arena, text, S(","));
    FOR_EACH(part, parts) {
        Str found;
        Str ticket = str_trim(*part);
        if (!find(&found, setting_regex(settings, "ticket"), ticket) || found.len != ticket.len)
            return false;
    }
    return true;
}

static void take_tickets(CommitSubject *subject, Str *rest, Arena *arena, const Yaml *settings)
{
    const Regex *attempt = setting_regex(settings, "ticket_attempt");
    if (!attempt)
        attempt = setting_regex(settings, "ticket");
    size_t start = 0;
    Str found;
    for (int i = 0; i < MOST_MARKS && find(&found, attempt, str_skip(*rest, start)); i++) {
        size_t offset = (size_t)(found.ptr - rest->ptr);
        Str after = without_matches(arena, attempt, str_skip(*rest, offset + found.len));
        bool is_in_place = !has_words(str_slice(*rest, 0, offset)) || !has_words(after);
        if (!are_tickets(arena, settings, without_brackets(found))) {
            subject->malformed_ticket = found;
        } else if (is_in_place) {
            subject->ticket = without_brackets(found);
        } else {
            start = offset + found.len;
            continue;
        }
        *rest = without_part(arena, *rest, found);
        start = 0;
    }
}

static Str type_suggested_by(Arena *arena, const Yaml *settings, Str word)
{
    word = str_lower(arena, str_trim(word));
    if (setting_lists(settings, "types", word))
        return word;
    FOR_EACH_MEMBER(words, setting(settings, "type_words")) {
        if (setting_lists(words, "", word))
            return words->key;
    }
    return (Str){0};
}

static void take_tags(CommitSubject *subject, Str *rest, Arena *arena, const Yaml *settings)
{
    Str tag;
    Str after;
    while (str_starts_with(*rest, S("[")) && str_cut(&tag, &after, str_skip(*rest, 1), S("]"))
           && has_words(after)) {
        if (!subject->likely_type.len)
            subject->likely_type = type_suggested_by(arena, settings, tag);
        *rest = str_trim(str_without_prefix(after, S(":")));
    }
}

CommitSubject commit_subject_parse(Arena *arena, const Rules *rules, Str text)
{
    const Yaml *settings = setting(rules->settings, "commits");
    CommitSubject subject = {0};
    Str rest = without_matches(arena, setting_regex(settings, "request_number"), str_trim(text));
    for (Str mark = take_squash_mark(&rest); mark.len; mark = take_squash_mark(&rest))
        subject.squash_mark = mark;
    subject.is_revert = is_revert(rest);
    if (subject.is_revert) {
        subject.description = rest;
        return subject;
    }
    Str finished = without_matches(arena, setting_regex(settings, "work_in_progress"), rest);
    subject.is_work_in_progress = finished.len != rest.len;
    rest = finished;

    take_type(&subject, &rest);
    take_tickets(&subject, &rest, arena, settings);
    subject.likely_type = type_suggested_by(arena, settings, subject.type);
    subject.type_is_meant = subject.likely_type.len > 0;
    take_tags(&subject, &rest, arena, settings);
    subject.description = has_words(rest) ? rest : (Str){0};
    if (!subject.likely_type.len)
        subject.likely_type = type_suggested_by(arena, settings, take_word(&rest));
    return subject;
}

Str commit_subject_format(Arena *arena, const CommitSubject *subject)
{
    Str scope = subject->scope.len ? str_format(arena, "(%.*s)", STR_ARG(subject->scope)) : S("");
    Str ticket =
        subject->ticket.len ? str_format(arena, " [%.*s]", STR_ARG(subject->ticket)) : S("");
    return str_format(arena, "%.*s%s%s: %.*s%s", STR_ARG(subject->type), scope.ptr,
                      subject->is_breaking ? "!" : "", STR_ARG(subject->description), ticket.ptr);
}

Str commit_short_name(const Commit *commit)
{
    return commit->id.len ? str_slice(commit->id, 0, SHORT_ID_LENGTH) : commit->subject;
}
