// Each name that a Python back end exports, imports or registers leads to a definition.
#include "checks/registration_findings.h"
#include "engine/model/integration/links.h"

static const char *const messages[LINK_STATE_COUNT] = {
    [LINK_UNKNOWN] = "unknown-link",      [LINK_NO_MODULE] = "no-module",
    [LINK_NOT_DEFINED] = "not-defined",   [LINK_NOT_EXPORTED] = "not-exported",
    [LINK_NOT_IMPORTED] = "not-imported",
};

static Str definition_place(CheckContext *cx, const Link *link)
{
    Site site = link->definition;
    return site.node ? check_place(cx, site.path, definition_line(site.node)) : S("");
}

static void report_broken(CheckContext *cx, const Link *link)
{
    // All names that come from a missing module have one cause.
    Str what = link->state == LINK_NO_MODULE ? S("") : link->name;
    Str identity = str_format(cx->scratch, "link %.*s %.*s", STR_ARG(link->module), STR_ARG(what));
    check_report(cx, &(Report){
                         .message = messages[link->state],
                         .path = link->site.path,
                         .at = link->site.node,
                         .operator_name = link->registration ? link->registration->family : S(""),
                         .identity = identity,
                         .cause = identity,
                         .args = {{"name", link->name},
                                  {"module", link->module},
                                  {"definition", definition_place(cx, link)}},
                     });
}

static void on_change(CheckContext *cx)
{
    LinkVec links = concerned_links(cx->revisions, cx->codebase);
    FOR_EACH(link, links) {
        if (link->state != LINK_HOLDS)
            report_broken(cx, link);
        else
            check_evidence(cx, "reaches",
                           TEXT_ARGS({"place", registration_place(cx, link->registration)},
                                     {"definition", definition_place(cx, link)},
                                     {"name", link->name}));
    }
}

const Check check_dangling_link = {
    .name = "dangling_link",
    .on_change = on_change,
    .names_own_evidence = true,
    .needs_tree = true,
};
