// The parts of a function in which mentions of a variable cannot be seen.
#include "engine/model/flow/access.h"
#include "engine/model/flow/shapes.h"

typedef struct {
    Map words; // of the unparsed statements
    bool includes_code;
} Unseen;

static void *new_unseen_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

static const Unseen *find_unseen(Arena *arena, const Node *function)
{
    Unseen *unseen = NEW(arena, Unseen);
    FOR_DESCENDANT(node, function) {
        unseen->includes_code |= node->kind == NODE_INCLUDE;
        if (node->kind != NODE_UNKNOWN || node->first_child)
            continue;
        for (size_t i = node->first_token; i < node->end_token; i++)
            map_put(arena, &unseen->words, token_text(node->tree, i), NULL);
    }
    return unseen;
}

bool var_has_unseen_uses(Codebase *codebase, const Var *var)
{
    const Node *function = var_owner(var);
    if (!function)
        return false;
    Map *cache = codebase_model(codebase, new_unseen_cache);
    const Unseen *unseen = map_get_pointer(cache, function);
    if (!unseen) {
        unseen = find_unseen(codebase->arena, function);
        map_put_pointer(codebase->arena, cache, function, unseen);
    }
    return unseen->includes_code || map_has(&unseen->words, var->name);
}
