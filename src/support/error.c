/* The error domain and its one helper. */
#include "support/error.h"

G_DEFINE_QUARK(hone, hone_error)

bool fail(GError **error, ErrorCode code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(HONE_ERROR, (int)code, format, arguments));
    va_end(arguments);
    return false;
}
