#include "engine/base/error.h"

bool error_set(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error->message = str_vformat(error->arena, format, arguments);
    va_end(arguments);
    return false;
}
