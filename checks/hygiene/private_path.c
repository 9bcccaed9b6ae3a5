// Home and scratch folders of one person's machine, written into code or a script.
#include "engine/check.h"
#include "engine/model/regions.h"

static void judge_line(CheckContext *cx, Str text, uint32_t line)
{
    RegexMatch match;
    if (regex_search(&match, setting_regex(cx->settings, "private_path"), text) != REGEX_MATCH)
        return;
    check_report(
        cx, &(Report){
                .message = "private-path",
                .line = line,
                .args = {{"path", match.groups[0]}, {"place", check_place(cx, cx->path, line)}},
                .identity = match.groups[0],
            });
}

static bool is_code_or_script(const CheckContext *cx, Str path)
{
    return path_language(cx->rules, path) != LANG_NONE
           || setting_selects(cx->settings, "scripts", path);
}

static void on_file(CheckContext *cx)
{
    Regions regions;
    if (regex_search(NULL, setting_regex(cx->settings, "private_path"), cx->source)
            == REGEX_NO_MATCH
        || !regions_read(&regions, cx->scratch, cx->codebase, cx->path))
        return;
    Str rest = regions.source;
    Str line;
    for (uint32_t number = 1; str_next_line(&line, &rest); number++)
        judge_line(
            cx, regions_keep(cx->scratch, &regions, line, 1U << REGION_CODE | 1U << REGION_STRING),
            number);
}

const Check check_private_path = {
    .name = "private_path",
    .wants_path = is_code_or_script,
    .on_file = on_file,
    .names_own_evidence = true,
};
