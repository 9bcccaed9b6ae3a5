// An own item's pattern over added code, strings or comments.
#include "checks/own_rules/own_rule.h"
#include "engine/model/regions.h"

typedef struct {
    Str text;
    uint32_t number;
} Line;

static bool looks_in(const CheckContext *cx, const char *place)
{
    return setting_lists(cx->item->entry, "in", str_from(place));
}

// A match that lies wholly in a string is no match in code, but a later one on the line may be.
static bool find_in_code(Str *found, CheckContext *cx, const Regions *regions, Line line, Str place)
{
    Str code =
        regions_keep(cx->scratch, regions, line.text, 1U << REGION_CODE | 1U << REGION_STRING);
    RegexMatch match;
    if (!str_trim(code).len || !own_rule_search(&match, cx, "pattern", code, place))
        return false;
    *found = match.groups[0];
    size_t start = (size_t)(line.text.ptr - regions->source.ptr + (found->ptr - code.ptr));
    bool is_in_string =
        found->len && regions_all_in(regions, start, start + found->len, REGION_STRING);
    if (looks_in(cx, is_in_string ? "strings" : "code"))
        return true;
    Str rest = regions_keep(cx->scratch, regions, line.text,
                            1U << (is_in_string ? REGION_CODE : REGION_STRING));
    bool is_found = str_trim(rest).len && own_rule_search(&match, cx, "pattern", rest, place);
    *found = match.groups[0];
    return is_found;
}

static bool find_in_comment(Str *found, CheckContext *cx, const Regions *regions, Line line,
                            Str place)
{
    Str comment = str_trim(regions_keep(cx->scratch, regions, line.text, 1U << REGION_COMMENT));
    RegexMatch match = {0};
    bool is_found = comment.len && own_rule_search(&match, cx, "pattern", comment, place);
    *found = match.groups[0];
    return is_found;
}

static void judge_line(CheckContext *cx, const Regions *regions, Line line)
{
    size_t longest = setting_count(cx->item->entry, "longest_line");
    if (line.text.len > longest) {
        check_report(cx, &(Report){
                             .message = "line-too-long",
                             .line = line.number,
                             .args = {{"limit", check_number(cx, (double)longest)}},
                         });
        return;
    }
    Str place = check_place(cx, cx->path, line.number);
    Str found;
    bool is_found =
        ((looks_in(cx, "code") || looks_in(cx, "strings"))
         && find_in_code(&found, cx, regions, line, place))
        || (looks_in(cx, "comments") && find_in_comment(&found, cx, regions, line, place));
    if (!is_found || own_rule_search(NULL, cx, "unless", line.text, place))
        return;
    check_report(cx, &(Report){
                         .message = "found",
                         .line = line.number,
                         .args = {{"match", found}},
                         .identity = found,
                     });
}

static void on_file(CheckContext *cx)
{
    Regions regions;
    if (!looks_in(cx, "code") && !looks_in(cx, "strings") && !looks_in(cx, "comments"))
        return;
    if (!regions_read(&regions, cx->scratch, cx->codebase, cx->path)) {
        check_fail(cx, "%s needs %.*s, which was skipped: %.*s", cx->item->id.ptr,
                   STR_ARG(cx->path), STR_ARG(codebase_skip_reason(cx->codebase, cx->path)));
        return;
    }
    Str rest = str_without_prefix(regions.source, S("\xEF\xBB\xBF"));
    for (Line line = {.number = 1}; str_next_line(&line.text, &rest); line.number++) {
        if (own_rule_line_changed(cx, line.number))
            judge_line(cx, &regions, line);
    }
    check_evidence(cx, "searched", TEXT_ARGS({"file", cx->path}));
}

const Check check_own_pattern = {
    .name = "own_pattern",
    .on_file = on_file,
    .names_own_evidence = true,
};
