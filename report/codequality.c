// GitLab's Code Quality report. It cannot mark a finding as waived, so those are left out.
#include "report/content.h"
#include "report/formats.h"
#include "report/json_text.h"
#include "report/safe_text.h"

static const char *severity(const Finding *finding)
{
    if (finding->blocks)
        return "blocker";
    if (finding->status == STATUS_FAIL || finding->effect != EFFECT_NONE)
        return finding->effect == EFFECT_NONE ? "major" : "critical";
    return finding->is_minor ? "info" : "minor";
}

static json_t *issue_json(Arena *arena, const Review *review, const Finding *finding)
{
    Str description = str_format(arena, "%s: %s", report_label(arena, finding).ptr,
                                 safe_line(arena, report_explanation(arena, finding)).ptr);
    json_t *location = json_object();
    json_put(location, "path", json_of_str(arena, report_anchor_path(review, finding)));
    json_put(location, "lines",
             json_pack("{sI}", "begin", (json_int_t)report_anchor_line(finding)));

    json_t *issue = json_object();
    json_put(issue, "description", json_of_str(arena, description));
    json_put(issue, "check_name", json_of_str(arena, finding->item->id));
    json_put(issue, "fingerprint", json_of_str(arena, finding->fingerprint));
    json_put(issue, "severity", json_string(severity(finding)));
    json_put(issue, "location", location);
    return issue;
}

void report_codequality(Buf *out, const Review *review, const ReportOptions *options)
{
    (void)options;
    json_t *issues = json_array();
    FindingVec findings = report_open_findings(out->arena, review);
    FOR_EACH(finding, findings)
        json_array_append_new(issues, issue_json(out->arena, review, *finding));
    json_write_document(out, issues);
}
