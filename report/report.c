#include "report/report.h"

#include "report/formats.h"
#include "report/safe_text.h"

static const ReportFormat formats[] = {
    {"markdown", report_markdown},
    {"text", report_text},
    {"json", report_json},
    {"sarif", report_sarif},
    {"codequality", report_codequality},
    {"junit", report_junit},
    {"github", report_github},
};

const ReportFormat *report_format(Str name)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (str_is(name, formats[i].name))
            return &formats[i];
    return NULL;
}

StrVec report_format_names(Arena *arena)
{
    StrVec names = {0};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        VEC_PUSH(arena, &names, str_from(formats[i].name));
    return names;
}

Str report_safe_for_log(Arena *arena, Str text)
{
    return safe_lines(arena, text);
}
