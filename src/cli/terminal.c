/* Progress goes to standard error and results to standard output, so either can be redirected. */
#include "cli/terminal.h"

#include "support/process.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { MINUTE = 60, HOUR = 3600, USUAL_COLUMNS = 80 };

static const double REDRAW_SECONDS = 0.1;
static const char ERASE_LINE[] = "\r\033[K";

static bool is_terminal(int descriptor) {
    return isatty(descriptor) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

char *terminal_duration(double seconds) {
    long whole = lround(MAX(seconds, 0));
    if (whole >= HOUR)
        return g_strdup_printf("%ldh%02ldm", whole / HOUR, whole % HOUR / MINUTE);
    return whole >= MINUTE ? g_strdup_printf("%ldm%02lds", whole / MINUTE, whole % MINUTE)
                           : g_strdup_printf("%lds", whole);
}

static size_t columns(void) {
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col
                                                                       : USUAL_COLUMNS;
}

void terminal_show_progress(const Progress *progress) {
    static double drawn;
    static const char *activity;
    if (progress->activity == activity && clock_now() < drawn + REDRAW_SECONDS)
        return;
    drawn = clock_now();
    activity = progress->activity;
    if (!is_terminal(STDERR_FILENO))
        return;
    g_autoptr(GString) line = g_string_new(progress->activity);
    if (progress->baseline > 0)
        g_string_append_printf(line, ": %ld probes, best %.0f (%+.1f%%)", progress->probes,
                               progress->best, 100 * (progress->best / progress->baseline - 1));
    if (progress->deadline > 0) {
        g_autofree char *left = terminal_duration(progress->deadline - drawn);
        g_string_append_printf(line, ", %s left", left);
    }
    (void)fprintf(stderr, "%s%s", ERASE_LINE, g_string_truncate(line, columns() - 1)->str);
}

void terminal_clear_progress(void) {
    if (is_terminal(STDERR_FILENO))
        (void)fputs(ERASE_LINE, stderr);
}

const char *terminal_style(Style style) {
    const char *refusal = g_getenv("NO_COLOR");
    if (!is_terminal(STDOUT_FILENO) || (refusal && *refusal))
        return "";
    return style == STYLE_BOLD ? "\033[1m" : "\033[0m";
}

char *terminal_name(const char *name) {
    char *shown = g_utf8_make_valid(name, -1);
    for (char *at = shown; *at; at++)
        *at = g_ascii_iscntrl(*at) ? '?' : *at;
    return shown;
}
