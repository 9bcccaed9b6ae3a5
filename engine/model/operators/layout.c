#include "engine/model/operators/layout.h"

#include "engine/base/map.h"

static MustRegister read_must_register(Str text)
{
    if (str_is(text, "none"))
        return MUST_REGISTER_NONE;
    return str_is(text, "aten") ? MUST_REGISTER_ATEN : MUST_REGISTER_ALL;
}

static Backend read_backend(const Yaml *entry)
{
    return (Backend){
        .name = yaml_text(yaml_get(entry, S("name"))),
        .registries = yaml_get(entry, S("registries")),
        .kernels = yaml_get(entry, S("kernels")),
        .exports = yaml_get(entry, S("exports")),
        .overriding_functions = yaml_get(entry, S("overriding_functions")),
        .registration_line = yaml_text(yaml_get(entry, S("registration_line"))),
        .must_register = read_must_register(yaml_text(yaml_get(entry, S("must_register")))),
        .has_tables = setting_flag(yaml_get(entry, S("tables")), ""),
    };
}

static void *build_layout(Codebase *codebase)
{
    Layout *layout = NEW(codebase->arena, Layout);
    layout->settings = setting(codebase->rules->settings, "operators");
    layout->cpp = setting(layout->settings, "cpp");
    layout->cpp_name = setting_text(layout->cpp, "name");
    const Yaml *backends = setting(layout->settings, "python.backends");
    FOR_EACH_MEMBER(entry, backends)
        VEC_PUSH(codebase->arena, &layout->backends, read_backend(entry));
    return layout;
}

const Layout *layout_of(Codebase *codebase)
{
    return codebase_model(codebase, build_layout);
}

static bool selects(Codebase *codebase, const Yaml *patterns, Str path, Language language)
{
    return setting_selects(patterns, "", path) && path_language(codebase->rules, path) == language
           && path_code_kind(codebase->rules, path) == CODE_PRODUCT;
}

const Backend *layout_kernel_backend(Codebase *codebase, Str path)
{
    FOR_EACH(backend, layout_of(codebase)->backends) {
        if (selects(codebase, backend->kernels, path, LANG_PYTHON))
            return backend;
    }
    return NULL;
}

static const Backend *find_backend(Codebase *codebase, Str path)
{
    FOR_EACH(backend, layout_of(codebase)->backends) {
        if (selects(codebase, backend->kernels, path, LANG_PYTHON)
            || selects(codebase, backend->registries, path, LANG_PYTHON)
            || selects(codebase, backend->exports, path, LANG_PYTHON))
            return backend;
    }
    return NULL;
}

typedef struct {
    const Backend *backend;
    bool is_cpp_source;
} Place;

static void *build_places(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

// Kept, as it is asked for each name that a walk meets.
static const Place *place_of(Codebase *codebase, Str path)
{
    Map *places = codebase_model(codebase, build_places);
    Place *place = map_get(places, path);
    if (!place) {
        const Yaml *sources = setting(layout_of(codebase)->cpp, "sources");
        place = NEW(codebase->arena, Place);
        *place = (Place){find_backend(codebase, path), selects(codebase, sources, path, LANG_CPP)};
        map_put(codebase->arena, places, str_copy(codebase->arena, path), place);
    }
    return place;
}

const Backend *layout_backend(Codebase *codebase, Str path)
{
    return place_of(codebase, path)->backend;
}

bool layout_is_cpp_source(Codebase *codebase, Str path)
{
    return place_of(codebase, path)->is_cpp_source;
}

bool layout_is_list(Codebase *codebase, Str path)
{
    return setting_selects(layout_of(codebase)->cpp, "lists", path);
}

bool layout_covers(Codebase *codebase, Str path)
{
    return layout_backend(codebase, path) || layout_is_cpp_source(codebase, path)
           || layout_is_list(codebase, path);
}

FileSet *layout_python_package(Codebase *codebase)
{
    return file_set(codebase, setting(layout_of(codebase)->settings, "python.package"),
                    LANG_PYTHON);
}

FileSet *layout_cpp_sources(Codebase *codebase)
{
    return file_set(codebase, setting(layout_of(codebase)->cpp, "sources"), LANG_CPP);
}

const SkippedFile *layout_gap(Codebase *codebase)
{
    SkippedFileVec skipped = codebase_skipped(codebase);
    FOR_EACH(file, skipped) {
        if (layout_covers(codebase, file->path))
            return file;
    }
    return NULL;
}
