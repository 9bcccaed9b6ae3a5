#include "engine/change/git/ancestry.h"

#include "engine/change/git/handle.h"

enum {
    FROM_TARGET = 1,
    FROM_HEAD = 2,
    FROM_BOTH = FROM_TARGET | FROM_HEAD,
    BELOW_FORK = 4, // an ancestor of a commit that both reach
};

typedef struct {
    StoredCommit stored;
    unsigned marks;
    size_t arrival; // orders commits of the same second
    size_t listed_parents;
    bool is_missing;
    bool is_queued;
    bool is_listed;
} Visit;

typedef VEC(Visit *) VisitVec;

typedef struct {
    Arena *arena;
    Repository *repository;
    Error *error;
    Map visits;
    VisitVec queue; // a heap, newest first
    size_t arrivals;
    size_t undecided;    // queued commits that are not below a fork
    int64_t oldest_head; // the time of the oldest commit that was taken for the head's own
} Walk;

static bool comes_first(const Visit *a, const Visit *b)
{
    return a->stored.time != b->stored.time ? a->stored.time > b->stored.time
                                            : a->arrival < b->arrival;
}

static void enqueue(Walk *walk, Visit *visit)
{
    visit->is_queued = true;
    visit->arrival = walk->arrivals++;
    VEC_PUSH(walk->arena, &walk->queue, visit);
    Visit **heap = walk->queue.items;
    size_t at = walk->queue.count - 1;
    for (; at > 0 && comes_first(visit, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = visit;
}

static Visit *dequeue(Walk *walk)
{
    Visit **heap = walk->queue.items;
    Visit *first = heap[0];
    Visit *last = heap[--walk->queue.count];
    size_t at = 0;
    for (size_t child = 1; child < walk->queue.count; child = 2 * at + 1) {
        if (child + 1 < walk->queue.count && comes_first(heap[child + 1], heap[child]))
            child++;
        if (!comes_first(heap[child], last))
            break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = last;
    first->is_queued = false;
    return first;
}

static bool is_undecided(const Visit *visit)
{
    return visit->is_queued && !(visit->marks & BELOW_FORK);
}

// NULL if the repository is damaged.
static Visit *visit_of(Walk *walk, Str id)
{
    Visit *visit = map_get(&walk->visits, id);
    if (visit)
        return visit;
    visit = NEW(walk->arena, Visit);
    ObjectFailure failure = object_read_commit(&visit->stored, walk->arena, walk->repository, id);
    visit->is_missing = failure == OBJECT_MISSING && walk->repository->is_shallow;
    if (failure != OBJECT_FINE && !visit->is_missing) {
        error_set(walk->error, "%s",
                  object_problem(walk->arena, walk->repository, id, failure).ptr);
        return NULL;
    }
    map_put(walk->arena, &walk->visits, id, visit);
    return visit;
}

static bool mark(Walk *walk, Str id, unsigned marks)
{
    Visit *visit = visit_of(walk, id);
    if (!visit)
        return false;
    if ((visit->marks & marks) == marks)
        return true;
    walk->undecided -= is_undecided(visit);
    visit->marks |= marks;
    if (!visit->is_queued && !visit->is_missing)
        enqueue(walk, visit);
    walk->undecided += is_undecided(visit);
    return true;
}

// Commits of the same second come in any order, so the target's marks must catch up with every
// commit that the head has claimed.
static bool has_more_to_learn(const Walk *walk)
{
    return walk->queue.count
           && (walk->undecided || walk->queue.items[0]->stored.time >= walk->oldest_head);
}

static bool paint(Walk *walk)
{
    while (has_more_to_learn(walk)) {
        walk->undecided -= is_undecided(walk->queue.items[0]);
        Visit *visit = dequeue(walk);
        unsigned marks = visit->marks;
        if (marks == FROM_HEAD && visit->stored.time < walk->oldest_head)
            walk->oldest_head = visit->stored.time;
        if (marks == FROM_BOTH)
            marks |= BELOW_FORK;
        FOR_EACH(parent, visit->stored.parent_ids) {
            if (!mark(walk, *parent, marks))
                return false;
        }
    }
    return true;
}

static const StoredCommit *newest_fork(Walk *walk)
{
    const Visit *newest = NULL;
    FOR_EACH(entry, walk->visits.entries) {
        const Visit *visit = entry->value;
        if (visit->marks == FROM_BOTH && !visit->is_missing
            && (!newest || comes_first(visit, newest)))
            newest = visit;
    }
    return newest ? &newest->stored : NULL;
}

static void reach(Walk *walk, Fork *fork, VisitVec *stack, Str id)
{
    Visit *visit = map_get(&walk->visits, id);
    if (visit->marks != FROM_HEAD || visit->is_listed)
        return;
    visit->is_listed = true;
    if (visit->is_missing)
        fork->lacks_commits = true;
    else
        VEC_PUSH(walk->arena, stack, visit);
}

static void list_commits(Walk *walk, Fork *fork, Str head_id)
{
    VisitVec stack = {0};
    reach(walk, fork, &stack, head_id);
    while (stack.count) {
        Visit *visit = VEC_LAST(stack);
        if (visit->listed_parents < visit->stored.parent_ids.count) {
            reach(walk, fork, &stack, visit->stored.parent_ids.items[visit->listed_parents++]);
        } else {
            VEC_PUSH(walk->arena, &fork->commits, &visit->stored);
            stack.count--;
        }
    }
}

bool fork_find(Fork *fork, Arena *arena, Repository *repository, Str target_id, Str head_id,
               Error *error)
{
    Walk walk = {arena, repository, error, .oldest_head = INT64_MAX};
    if (!mark(&walk, target_id, FROM_TARGET) || !mark(&walk, head_id, FROM_HEAD) || !paint(&walk))
        return false;
    *fork = (Fork){.merge_base = newest_fork(&walk)};
    list_commits(&walk, fork, head_id);
    return true;
}
