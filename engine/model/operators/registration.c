#include "engine/model/operators/registration.h"

Registration *registration_new(Codebase *codebase, Registration draft, Str name)
{
    Arena *arena = codebase->arena;
    Registration *registration = NEW(arena, Registration);
    *registration = draft;
    Str head;
    Str library;
    str_cut(&head, NULL, name, S("("));
    if (str_cut(&library, NULL, head, S("::")))
        registration->library = str_trim(library);
    registration->schema = schema_name_of(name);
    registration->family = schema_family_of(arena, registration->schema);
    registration->declared = schema_parse(arena, name);
    registration->owns_library |=
        setting_lists(layout_of(codebase)->settings, "own_namespaces", registration->library);
    if (draft.node)
        registration->line = node_line(draft.node);
    return registration;
}

void registration_set_key(Codebase *codebase, Registration *registration, Str key)
{
    const Yaml *settings = layout_of(codebase)->settings;
    const char *device_keys = registration->form == REGISTERED_IN_LIST ? "cpp.list_keys" : "keys";
    registration->key = key;
    registration->is_autograd = setting_lists(settings, "autograd_keys", key);
    if (!key.len || registration->is_autograd || setting_lists(settings, device_keys, key))
        registration->purpose = PURPOSE_KERNEL;
    else if (setting_lists(settings, "other_keys", key))
        registration->purpose = PURPOSE_OTHER_KEY;
    else
        registration->purpose = PURPOSE_WRONG_KEY;
}

bool registration_is_for_device(const Registration *registration)
{
    return registration->purpose == PURPOSE_KERNEL || registration->purpose == PURPOSE_WRONG_KEY;
}

bool registration_is_in_aten_library(Codebase *codebase, const Registration *registration)
{
    // A library block always names its namespace, so there an empty one is unknown.
    if (!registration->library.len)
        return registration->form != REGISTERED_IN_LIBRARY;
    return str_eq(registration->library,
                  setting_text(layout_of(codebase)->settings, "aten_namespace"));
}
