// Prints the rows that `--aten FILE` would use, to compare with rules/aten/schemas.tsv.
#include <stdio.h>

#include "engine/base/file.h"
#include "engine/model/operators/aten.h"

static const Aten *read_aten(Arena *arena, Str path, Error *error)
{
    Str bytes;
    const Rules *rules = rules_load(arena, &(RulesRequest){0}, error);
    if (!rules || !file_read(&bytes, arena, path, error))
        return NULL;
    return aten_from_yaml(arena, rules, path, bytes, error);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: aten_rows native_functions.yaml\n", stderr);
        return 2;
    }
    Arena *arena = arena_new();
    Error error = {.arena = arena};
    const Aten *aten = read_aten(arena, str_from(argv[1]), &error);
    if (aten)
        printf("%.*s", STR_ARG(aten_table(aten)));
    else
        fprintf(stderr, "%.*s\n", STR_ARG(error.message));
    arena_free(arena);
    return aten ? 0 : 2;
}
