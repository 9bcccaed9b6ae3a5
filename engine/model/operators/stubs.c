#include "engine/model/operators/stubs.h"

#include "engine/base/map.h"
#include "engine/model/operators/layout.h"

static void *build_table(Codebase *codebase)
{
    Map *table = NEW(codebase->arena, Map);
    Str rest = rules_embedded_file(S("aten/stubs.tsv"));
    for (Str line; str_next_line(&line, &rest);) {
        Str stub;
        Str *operators = NEW(codebase->arena, Str);
        if (!str_cut(&stub, operators, line, S("\t")))
            *operators = S("");
        if (!str_starts_with(stub, S("#")))
            map_put(codebase->arena, table, stub, operators);
    }
    return table;
}

bool stub_operators(StrVec *names, Codebase *codebase, Str stub)
{
    const Yaml *own = yaml_get(setting(layout_of(codebase)->cpp, "stubs"), stub);
    const Str *listed = map_get(codebase_model(codebase, build_table), stub);
    *names = (StrVec){0};
    if (own)
        *names = setting_texts(own, "");
    else if (listed && listed->len)
        *names = str_split(codebase->arena, *listed, S(" "));
    return own || listed;
}
