// Applies the waivers written in comments and those given on the merge request.
#include "engine/review/reviewer.h"
#include "engine/review/waiver_comments.h"

static StrVec approvers(const Reviewer *reviewer)
{
    return setting_texts(reviewer->rules->settings, "waivers.approvers");
}

// Puts the ids into the waiver as the rules spell them. False, with a note, if one is unknown.
static bool name_items(Reviewer *reviewer, Waiver *waiver, StrVec ids)
{
    FOR_EACH(written, ids) {
        Str id = str_trim(*written);
        const Item *item = rules_item(reviewer->rules, id);
        VEC_PUSH(reviewer->arena, &waiver->items, item ? item->id : id);
        if (!item)
            waiver->note = say(reviewer, "waivers.unknown_item", TEXT_ARGS({"item", id}));
    }
    return waiver->note.count == 0;
}

static void silence(Finding *finding, Waiver *waiver)
{
    finding->waiver = waiver;
    finding->blocks = false;
    waiver->counts = true;
}

// False, with a note, if nobody entitled has approved the change.
static bool seek_approval(Reviewer *reviewer, Waiver *waiver)
{
    StrVec people = approvers(reviewer);
    waiver->approver = approvals_given_by(reviewer->approvals, people);
    if (waiver->approver.len)
        return true;
    const char *why = "waivers.not_approved";
    if (people.count == 0)
        why = "waivers.no_approvers";
    else if (!reviewer->approvals->are_known)
        why = "waivers.approvals_unknown";
    waiver->note = say(reviewer, why,
                       TEXT_ARGS({"people", str_join(reviewer->arena, people, S(", "))},
                                 {"problem", reviewer->approvals->problem}));
    return false;
}

static void apply_comment(Reviewer *reviewer, Waiver *waiver, const WrittenWaiver *written,
                          FindingVec findings)
{
    // In an audit everything counts as new, yet the waivers have all been merged.
    bool is_new = written->is_new && !reviewer->request->is_audit;
    FOR_EACH(each, findings) {
        Finding *finding = *each;
        bool is_covered = finding->line == written->line || finding->line == written->covered_line;
        if (!is_covered || finding->waiver || !strvec_has(waiver->items, finding->item->id))
            continue;
        bool is_blocking = item_mode_at(finding->item, finding->path) == MODE_BLOCKING;
        if (!is_new || !is_blocking || seek_approval(reviewer, waiver))
            silence(finding, waiver);
    }
}

static const char *fault_in(WaiverForm form)
{
    switch (form) {
    case WAIVER_MISSPELT:
        return "waivers.misspelt";
    case WAIVER_WITHOUT_REASON:
        return "waivers.without_reason";
    case WAIVER_OF_NEWER_VERSION:
        return "waivers.newer_version";
    default:
        return NULL;
    }
}

static bool was_left_out(const Reviewer *reviewer, const Waiver *waiver)
{
    FOR_EACH(id, waiver->items) {
        if (strvec_has(reviewer->left_out, *id))
            return true;
    }
    return false;
}

static void apply_comments_of(Reviewer *reviewer, Str path, FindingVec findings)
{
    WrittenWaiverVec comments = waivers_written_in(&reviewer->revisions, path);
    FOR_EACH(written, comments) {
        Waiver *waiver = NEW(reviewer->arena, Waiver);
        *waiver = (Waiver){.reason = written->comment.reason, .path = path, .line = written->line};
        StrVec ids = str_split(reviewer->arena, written->comment.items, S(","));
        bool names_items = name_items(reviewer, waiver, ids);
        const char *fault = fault_in(written->comment.form);
        if (fault)
            waiver->note = say(reviewer, fault, NULL);
        else if (names_items)
            apply_comment(reviewer, waiver, written, findings);

        // An old waiver that does nothing here usually covers an old finding.
        bool is_idle = !waiver->counts && waiver->note.count == 0;
        if (is_idle && (!written->is_added || !written->is_new || was_left_out(reviewer, waiver)))
            continue;
        if (is_idle)
            waiver->note = say(reviewer, "waivers.unused", NULL);
        VEC_PUSH(reviewer->arena, &reviewer->review->waivers, waiver);
    }
}

static FindingVec *findings_in(Reviewer *reviewer, Map *by_path, Str path)
{
    FindingVec *findings = map_get(by_path, path);
    if (!findings) {
        findings = NEW(reviewer->arena, FindingVec);
        map_put(reviewer->arena, by_path, path, findings);
    }
    return findings;
}

static void apply_comments(Reviewer *reviewer)
{
    Map by_path = {0};
    FOR_EACH(file, reviewer->change->files) {
        CodeKind kind = path_code_kind(reviewer->rules, file->path);
        if (file->kind != FILE_DELETED && kind != CODE_DOCUMENT && kind != CODE_EXCLUDED)
            findings_in(reviewer, &by_path, file->path);
    }
    FOR_EACH(result, reviewer->review->items) {
        FOR_EACH(finding, result->findings) {
            if ((*finding)->path.len == 0)
                continue;
            FindingVec *findings = findings_in(reviewer, &by_path, (*finding)->path);
            VEC_PUSH(reviewer->arena, findings, *finding);
        }
    }
    FOR_EACH(entry, by_path.entries)
        apply_comments_of(reviewer, entry->key, *(FindingVec *)entry->value);
}

static void silence_items(Reviewer *reviewer, Waiver *waiver)
{
    FOR_EACH(result, reviewer->review->items) {
        FOR_EACH(finding, result->findings) {
            if (!(*finding)->waiver && strvec_has(waiver->items, result->item->id))
                silence(*finding, waiver);
        }
    }
    if (!waiver->counts)
        waiver->note = say(reviewer, "waivers.unused", NULL);
}

static void apply_request(Reviewer *reviewer, const WaiveRequest *request)
{
    Waiver *waiver = NEW(reviewer->arena, Waiver);
    *waiver = (Waiver){.reason = request->reason, .approver = request->author};
    VEC_PUSH(reviewer->arena, &reviewer->review->waivers, waiver);
    if (!name_items(reviewer, waiver, request->items))
        return;
    if (!login_is_among(request->author, approvers(reviewer)))
        waiver->note = say(reviewer, "waivers.not_an_approver", NULL);
    else if (str_trim(request->reason).len == 0)
        waiver->note = say(reviewer, "waivers.without_reason", NULL);
    else
        silence_items(reviewer, waiver);
}

void apply_waivers(Reviewer *reviewer)
{
    apply_comments(reviewer);
    FOR_EACH(request, reviewer->approvals->waive_requests)
        apply_request(reviewer, request);
}
