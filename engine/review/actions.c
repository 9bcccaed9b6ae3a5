// The suggested actions: one for each cause, the most urgent first.
#include "engine/review/reviewer.h"

typedef enum {
    URGENCY_BLOCKS,
    URGENCY_BREAKS, // wrong output or a crash
    URGENCY_FAILS,
    URGENCY_WARNS,
    URGENCY_COUNT,
} Urgency;

typedef struct {
    Map by_cause; // the first finding of each
    Map by_text;
} Seen;

static Urgency urgency_of(const Finding *finding)
{
    if (finding->blocks)
        return URGENCY_BLOCKS;
    if (finding->effect != EFFECT_NONE)
        return URGENCY_BREAKS;
    return finding->status == STATUS_FAIL ? URGENCY_FAILS : URGENCY_WARNS;
}

// The number of the finding's action, which is added unless an earlier finding has the same words.
static size_t action_for(Reviewer *reviewer, Seen *seen, const Finding *finding)
{
    Review *review = reviewer->review;
    if (finding->action.count == 0)
        return 0;
    Str words = str_concat(reviewer->scratch, finding->path,
                           text_plain(reviewer->scratch, finding->action));
    const Finding *earlier = map_get(&seen->by_text, words);
    if (earlier)
        return earlier->action_number;
    map_put(reviewer->scratch, &seen->by_text, words, finding);
    Action action = {.path = finding->path, .line = finding->line, .text = finding->action};
    VEC_PUSH(reviewer->arena, &review->actions, action);
    return review->actions.count;
}

static void add_finding(Reviewer *reviewer, Seen *seen, Finding *finding)
{
    if (finding->cause.len) {
        finding->same_cause = map_get(&seen->by_cause, finding->cause);
        if (!finding->same_cause)
            map_put(reviewer->scratch, &seen->by_cause, finding->cause, finding);
    }
    if (finding->same_cause)
        finding->action_number = finding->same_cause->action_number;
    if (finding->action_number == 0)
        finding->action_number = action_for(reviewer, seen, finding);
    if (finding->action_number == 0)
        return;
    Action *action = &reviewer->review->actions.items[finding->action_number - 1];
    strvec_add_once(reviewer->arena, &action->items, finding->item->id);
    action->blocks |= finding->blocks;
}

void gather_actions(Reviewer *reviewer)
{
    Seen seen = {0};
    for (Urgency urgency = 0; urgency < URGENCY_COUNT; urgency++) {
        FOR_EACH(result, reviewer->review->items) {
            FOR_EACH(finding, result->findings) {
                if (!(*finding)->waiver && urgency_of(*finding) == urgency)
                    add_finding(reviewer, &seen, *finding);
            }
        }
    }
    arena_reset(reviewer->scratch);
}
