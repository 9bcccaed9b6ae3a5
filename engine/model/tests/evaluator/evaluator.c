// The budget, and the choice of a side where a condition is unknown.
#include "engine/model/tests/evaluator/evaluator.h"

bool spend(Evaluator *ev, size_t steps)
{
    if (steps < ev->steps_left) {
        ev->steps_left -= steps;
        return true;
    }
    ev->steps_left = 0;
    ev->flow = FLOW_HALT;
    return false;
}

bool enter(Evaluator *ev, const Node *node)
{
    if (!spend(ev, 1))
        return false;
    if (ev->nesting >= MAX_NESTING) {
        note_obstacle(ev, OBSTACLE_DEPTH, node);
        return false;
    }
    ev->nesting++;
    return true;
}

void leave(Evaluator *ev)
{
    ev->nesting--;
}

Site site_here(const Evaluator *ev, const Node *node)
{
    return (Site){ev->scope->path, node};
}

Site site_in_test(const Evaluator *ev, const Node *node)
{
    return ev->scope->is_test && node ? site_here(ev, node) : ev->anchor;
}

Obstacle obstacle_at(const Evaluator *ev, ObstacleKind kind, const Node *node)
{
    return (Obstacle){kind, node ? site_here(ev, node) : ev->anchor};
}

void note_obstacle(Evaluator *ev, ObstacleKind kind, const Node *node)
{
    record_obstacle(ev->recorder, obstacle_at(ev, kind, node));
}

static bool is_reversed(const Choices *choices, const Choice *choice)
{
    for (const Choice *each = choices->reversed; each; each = each->found_under) {
        if (each == choice)
            return true;
    }
    return false;
}

bool decide(Evaluator *ev, const Value *condition)
{
    Truth truth = value_truth(condition);
    if (truth != TRUTH_UNKNOWN)
        return truth == TRUTH_YES;
    ev->is_speculative |= condition->is_from_data || condition->tensor;

    // Conditions that are spelt alike go the same way.
    Choices *choices = ev->choices;
    Str key =
        condition->site.node ? node_text(condition->site.node) : name_last_part(condition->text);
    key = str_slice(key, 0, MAX_TEXT_LENGTH);
    Choice *choice = map_get(&choices->by_condition, key);
    if (!choice) {
        choice = NEW(choices->arena, Choice);
        *choice = (Choice){.usual = !condition->is_unlikely, .found_under = choices->reversed};
        map_put(choices->arena, &choices->by_condition, str_copy(choices->arena, key), choice);
    }
    bool taken = choice->usual != is_reversed(choices, choice);
    return taken != condition->is_negated;
}
