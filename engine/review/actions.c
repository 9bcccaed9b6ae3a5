// The suggested actions: one for each cause or line, the most urgent first.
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
    Map by_place;
} Seen;

static Urgency urgency_of(const Finding *finding)
{
    if (finding->blocks)
        return URGENCY_BLOCKS;
    if (finding->effect != EFFECT_NONE)
        return URGENCY_BREAKS;
    return finding->status == STATUS_FAIL ? URGENCY_FAILS : URGENCY_WARNS;
}

// What is to be done to one line is one action. Returns its number, or zero if there is none yet.
static size_t join_action_on_line(Reviewer *reviewer, Seen *seen, const Finding *finding)
{
    if (finding->line == 0)
        return 0;
    Str place = str_format(reviewer->scratch, "%d %u %.*s", finding->blocks, finding->line,
                           STR_ARG(finding->path));
    const Finding *earlier = map_get(&seen->by_place, place);
    Action *action = earlier ? &reviewer->review->actions.items[earlier->action_number - 1] : NULL;
    if (!action || VEC_LAST(action->text).kind == TEXT_BLOCK) {
        map_put(reviewer->scratch, &seen->by_place, place, finding);
        return 0;
    }
    text_add_sentence(reviewer->arena, &action->text, finding->action);
    return earlier->action_number;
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
    size_t joined = join_action_on_line(reviewer, seen, finding);
    if (joined)
        return joined;
    Action action = {.path = finding->path, .line = finding->line};
    text_append(reviewer->arena, &action.text, finding->action);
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
