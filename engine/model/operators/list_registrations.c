// Reads the YAML files from which a build generates registrations.
#include "engine/model/operators/registration.h"

typedef struct {
    Codebase *codebase;
    const Yaml *cpp; // the settings
    Str path;
    Str section;
    RegistrationVec found;
} Reader;

static Str entry_name(const Reader *reader, const Yaml *entry)
{
    FOR_EACH_MEMBER(member, entry) {
        if (setting_lists(reader->cpp, "name_fields", member->key))
            return yaml_text(member);
    }
    return yaml_text(entry);
}

static bool is_set(const Yaml *flag)
{
    return str_eq_ignoring_case(yaml_text(flag), S("true"))
           || str_eq_ignoring_case(yaml_text(flag), S("yes"));
}

static Registration *add_entry(Reader *reader, const Yaml *entry, Str name)
{
    Registration draft = {
        .backend = layout_of(reader->codebase)->cpp_name,
        .path = reader->path,
        .line = entry->line,
        .form = REGISTERED_IN_LIST,
        .section = reader->section,
        .is_autograd = setting_lists(reader->cpp, "autograd_sections", reader->section),
    };
    FOR_EACH_MEMBER(option, entry) {
        draft.is_native |=
            setting_lists(reader->cpp, "native_flags", option->key) && is_set(option);
        if (option->text.len && !setting_lists(reader->cpp, "name_fields", option->key))
            draft.options_hash += str_hash(str_hash(HASH_START, option->key), option->text);
    }
    Registration *registration = registration_new(reader->codebase, draft, name);
    VEC_PUSH(reader->codebase->arena, &reader->found, registration);
    return registration;
}

// A line of `dispatch:` is `KEY, KEY: function`. A copy of PyTorch's file also has lines for other
// devices, which say nothing about this one.
static bool add_dispatch(Reader *reader, const Yaml *entry, Str name, bool is_copy)
{
    bool has_key = false;
    const Yaml *dispatch = yaml_get(entry, S("dispatch"));
    FOR_EACH_MEMBER(line, dispatch) {
        StrVec keys = str_split(reader->codebase->arena, line->key, S(","));
        FOR_EACH(spaced, keys) {
            Str key = str_trim(*spaced);
            if (is_copy && !setting_lists(reader->cpp, "list_keys", key))
                continue;
            Registration *registration = add_entry(reader, entry, name);
            bool is_autograd = registration->is_autograd;
            registration_set_key(reader->codebase, registration, key);
            registration->is_autograd |= is_autograd;
            registration->function_name = name_last_part(yaml_text(line));
            has_key = true;
        }
    }
    return has_key;
}

static void read_entries(Reader *reader, const Yaml *list)
{
    bool is_copy = setting_selects(reader->cpp, "aten_copies", reader->path);
    FOR_EACH_MEMBER(entry, list) {
        Str name = str_trim(entry_name(reader, entry));
        if (!name.len || add_dispatch(reader, entry, name, is_copy))
            continue;
        Registration *registration = add_entry(reader, entry, name);
        if (is_copy && !yaml_get(entry, S("ufunc_inner_loop")))
            registration->purpose = PURPOSE_DECLARATION;
    }
}

RegistrationVec read_list_registrations(Codebase *codebase, Str path)
{
    Reader reader = {codebase, layout_of(codebase)->cpp, path};
    const Yaml *document = codebase_yaml(codebase, path);
    if (document && document->kind == YAML_LIST) {
        read_entries(&reader, document);
        return reader.found;
    }
    FOR_EACH_MEMBER(section, document) {
        reader.section = section->key;
        if (setting_lists(reader.cpp, "sections", section->key)
            || setting_lists(reader.cpp, "autograd_sections", section->key))
            read_entries(&reader, section);
    }
    return reader.found;
}
