#include "engine/syntax/cpp/symbols.h"

enum {
    MAX_USINGS = 16, // spaces searched for one name; also ends cycles
};

typedef struct {
    Local *innermost;
    bool is_member; // of some space
} Symbol;

struct Local {
    Var *var;
    Symbol *symbol;
    Local *hidden;
    size_t scope;
};

void symbols_open(Symbols *symbols, const Node *node, Space *space)
{
    if (space)
        VEC_PUSH(symbols->scratch, &symbols->open_spaces, symbols->scopes.count);
    VEC_PUSH(symbols->scratch, &symbols->scopes, (Scope){node, space, symbols->locals.count});
}

void symbols_close(Symbols *symbols, size_t depth)
{
    while (symbols->scopes.count > depth) {
        Scope scope = symbols->scopes.items[--symbols->scopes.count];
        symbols->open_spaces.count -= scope.space != NULL;
        while (symbols->locals.count > scope.local_count) {
            const Local *local = symbols->locals.items[--symbols->locals.count];
            local->symbol->innermost = local->hidden;
        }
    }
}

static Symbol *intern(Symbols *symbols, Str name)
{
    Symbol *symbol = map_get(&symbols->symbols, name);
    if (!symbol) {
        symbol = NEW(symbols->scratch, Symbol);
        map_put(symbols->scratch, &symbols->symbols, name, symbol);
    }
    return symbol;
}

Var *symbols_declare(Symbols *symbols, Str name, const Node *declaration)
{
    Symbol *symbol = intern(symbols, name);
    size_t depth = symbols->scopes.count - 1;
    const Scope *scope = &symbols->scopes.items[depth];
    Var *var = scope->space ? map_get(&scope->space->members, name) : NULL;
    if (!scope->space && symbol->innermost && symbol->innermost->scope == depth)
        var = symbol->innermost->var;
    if (var)
        return var;
    var = NEW(symbols->arena, Var);
    *var = (Var){.name = name, .declaration = declaration, .scope = scope->node};
    if (scope->space) {
        symbol->is_member = true;
        map_put(symbols->scratch, &scope->space->members, name, var);
    } else {
        Local *local = NEW(symbols->scratch, Local);
        *local = (Local){var, symbol, symbol->innermost, depth};
        symbol->innermost = local;
        VEC_PUSH(symbols->scratch, &symbols->locals, local);
    }
    return var;
}

static Var *search_members(const Space *space, Str name, int *budget)
{
    Var *var = map_get(&space->members, name);
    for (size_t i = 0; !var && *budget > 0 && i < space->usings.count; i++) {
        --*budget;
        var = search_members(space->usings.items[i], name, budget);
    }
    return var;
}

static Var *space_member(const Space *space, Str name)
{
    int budget = MAX_USINGS;
    return space ? search_members(space, name, &budget) : NULL;
}

Space *space_child(const Space *space, Str name)
{
    return space ? map_get(&space->spaces, name) : NULL;
}

void space_use(Arena *scratch, Space *space, Space *used)
{
    if (used && used != space && space->usings.count < MAX_USINGS)
        VEC_PUSH(scratch, &space->usings, used);
}

static Space *open_space(const Symbols *symbols, size_t index)
{
    return symbols->scopes.items[symbols->open_spaces.items[index]].space;
}

Space *symbols_innermost_space(const Symbols *symbols)
{
    return open_space(symbols, symbols->open_spaces.count - 1);
}

Space *symbols_find_space(const Symbols *symbols, Str name)
{
    Str part = {0};
    bool has_more = str_cut(&part, &name, name, S("::"));
    Space *space = NULL;
    for (size_t i = symbols->open_spaces.count; !space && i-- > 0;)
        space = space_child(open_space(symbols, i), part);
    while (space && has_more) {
        has_more = str_cut(&part, &name, name, S("::"));
        space = space_child(space, part);
    }
    return space;
}

static Var *find_unqualified(const Symbols *symbols, Str name)
{
    const Symbol *symbol = map_get(&symbols->symbols, name);
    if (!symbol)
        return NULL;
    const Local *local = symbol->innermost;
    for (size_t i = symbols->open_spaces.count; symbol->is_member && i-- > 0;) {
        if (local && local->scope > symbols->open_spaces.items[i])
            break;
        Var *member = space_member(open_space(symbols, i), name);
        if (member)
            return member;
    }
    return local ? local->var : NULL;
}

Var *symbols_find(const Symbols *symbols, Str name)
{
    const char *colon = name.len ? memrchr(name.ptr, ':', name.len) : NULL;
    if (!colon || colon == name.ptr)
        return find_unqualified(symbols, name);
    size_t split = (size_t)(colon - name.ptr);
    Str last = str_skip(name, split + 1);
    if (!map_has(&symbols->symbols, last))
        return NULL;
    return space_member(symbols_find_space(symbols, str_slice(name, 0, split - 1)), last);
}

Var *symbols_find_global(const Symbols *symbols, Str name)
{
    if (str_contains(name, S("::")))
        return symbols_find(symbols, name);
    return space_member(open_space(symbols, 0), name);
}

Var *symbols_find_member(const Symbols *symbols, Str name)
{
    for (size_t i = symbols->open_spaces.count; i-- > 0;) {
        if (open_space(symbols, i)->is_class)
            return space_member(open_space(symbols, i), name);
    }
    return NULL;
}
