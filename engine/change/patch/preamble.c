// The commit that the text above a diff describes.
#include <ctype.h>
#include <stdlib.h>

#include "engine/base/buf.h"
#include "engine/change/git/objects.h"
#include "engine/change/patch/patch.h"

#define LOG_INDENT "    "
#define PAGE_SEPARATOR " \xc2\xb7 " // a middle dot

enum {
    YEAR_DIGITS = 4,
    EARLIEST_YEAR = 1970,
    MIN_ID_LENGTH = 7,
    HEXADECIMAL = 16,
};

static Str leading_hex(Str text)
{
    size_t length = 0;
    while (length < text.len && isxdigit((unsigned char)text.ptr[length]))
        length++;
    return str_slice(text, 0, length);
}

static Str id_after(Str line, Str word)
{
    Str id = str_starts_with(line, word) ? leading_hex(str_skip(line, word.len)) : (Str){0};
    return id.len >= MIN_ID_LENGTH ? id : (Str){0};
}

bool patch_line_starts_commit(Str line)
{
    return id_after(line, S("From ")).len >= HEX_ID_LENGTH
           || id_after(line, S("commit ")).len >= HEX_ID_LENGTH;
}

// The first number of four digits: in every date format, the zone comes later.
static int year_in(Str date)
{
    size_t start = 0;
    for (size_t at = 0; at <= date.len; at++) {
        if (at < date.len && isdigit((unsigned char)date.ptr[at]))
            continue;
        int64_t year = 0;
        if (at - start == YEAR_DIGITS && str_to_integer(&year, str_slice(date, start, at))
            && year >= EARLIEST_YEAR)
            return (int)year;
        start = at + 1;
    }
    return 0;
}

static void add_quoted_printable(Buf *out, Str text)
{
    for (size_t at = 0; at < text.len; at++) {
        Str digits = leading_hex(str_slice(text, at + 1, at + 3));
        if (text.ptr[at] == '=' && digits.len == 2) {
            char number[] = {digits.ptr[0], digits.ptr[1], '\0'};
            buf_add_char(out, (char)strtol(number, NULL, HEXADECIMAL));
            at += digits.len;
        } else {
            buf_add(out, text.ptr[at] == '_' ? S(" ") : str_slice(text, at, at + 1));
        }
    }
}

// word: =?charset?q?text?= ; the space between two of them is not part of the text.
static Str decode_header(Arena *arena, Str rest)
{
    Buf out = buf_new(arena);
    Str plain = {0};
    Str word = {0};
    while (str_cut(&plain, &word, rest, S("=?")) && str_cut(NULL, &word, word, S("?"))
           && str_eq_ignoring_case(str_slice(word, 0, 2), S("q?"))) {
        if (str_trim(plain).len)
            buf_add(&out, plain);
        str_cut(&word, &rest, str_skip(word, 2), S("?="));
        add_quoted_printable(&out, word);
    }
    buf_add(&out, rest);
    return buf_text(&out);
}

// Only the tag that git adds: `[Fix]` belongs to the author's subject.
static Str without_patch_tag(Str subject)
{
    Str tag = {0};
    Str rest = {0};
    if (str_starts_with(subject, S("[")) && str_cut(&tag, &rest, subject, S("]"))
        && str_contains(tag, S("PATCH")))
        return str_trim(rest);
    return subject;
}

static void set_message(Commit *commit, Arena *arena, Str subject, Str body)
{
    body = str_trim(body);
    commit->subject = subject;
    commit->message = str_format(arena, "%.*s\n%s%.*s%s", STR_ARG(subject), body.len ? "\n" : "",
                                 STR_ARG(body), body.len ? "\n" : "");
}

static Commit from_mail(Arena *arena, Str rest)
{
    Commit commit = {.id = id_after(rest, S("From "))};
    Buf subject = buf_new(arena);
    bool is_in_subject = false;
    Str line = {0};
    while (str_next_line(&line, &rest) && line.len) {
        bool is_folded = line.ptr[0] == ' ' || line.ptr[0] == '\t';
        is_in_subject = is_folded ? is_in_subject : str_starts_with(line, S("Subject:"));
        if (is_in_subject)
            buf_add(&subject, str_without_prefix(line, S("Subject:")));
        if (str_starts_with(line, S("Date:")))
            commit.author_year = year_in(line);
    }
    Buf body = buf_new(arena);
    while (str_next_line(&line, &rest) && !str_is(line, "---"))
        buf_printf(&body, "%.*s\n", STR_ARG(line));
    Str decoded = decode_header(arena, str_trim(buf_text(&subject)));
    set_message(&commit, arena, without_patch_tag(decoded), buf_text(&body));
    return commit;
}

static Commit from_log(Arena *arena, Str rest)
{
    Commit commit = {.id = id_after(rest, S("commit "))};
    Str line = {0};
    while (str_next_line(&line, &rest) && line.len) {
        if (str_starts_with(line, S("Date:")) || str_starts_with(line, S("AuthorDate:")))
            commit.author_year = year_in(line);
        commit.is_merge |= str_starts_with(line, S("Merge:"));
    }
    Buf message = buf_new(arena);
    while (str_next_line(&line, &rest) && (line.len == 0 || str_starts_with(line, S(LOG_INDENT))))
        buf_printf(&message, "%.*s\n", STR_ARG(str_without_prefix(line, S(LOG_INDENT))));
    Str body = buf_text(&message);
    Str subject = {0};
    str_next_line(&subject, &body);
    set_message(&commit, arena, subject, body);
    return commit;
}

// page: subject, then a line `author · commit ID · date`, then the body.
static Commit from_page(Arena *arena, Str rest)
{
    Commit commit = {0};
    Str subject = {0};
    Str line = {0};
    str_next_line(&subject, &rest);
    while (str_next_line(&line, &rest)) {
        Str id_and_date = {0};
        if (str_cut(NULL, &id_and_date, line, S(PAGE_SEPARATOR "commit "))) {
            commit.id = leading_hex(id_and_date);
            commit.author_year = year_in(str_skip(id_and_date, commit.id.len));
            set_message(&commit, arena, str_trim(subject), rest);
            break;
        }
    }
    return commit;
}

Commit patch_commit_from_preamble(Arena *arena, Str preamble)
{
    while (str_starts_with(preamble, S("\n")) || str_starts_with(preamble, S("\r")))
        preamble = str_skip(preamble, 1);
    if (id_after(preamble, S("commit ")).len)
        return from_log(arena, preamble);
    if (str_starts_with(preamble, S("Subject:")) || str_contains(preamble, S("\nSubject:")))
        return from_mail(arena, preamble);
    return from_page(arena, preamble);
}
