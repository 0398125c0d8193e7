/* The table of searches, and their settings as users write them. */
#include "search/search.h"

extern const Method method_auto, method_random, method_hc_steepest, method_hc_random, method_hc_10,
    method_hc_50, method_hc_adaptive, method_gc_exh, method_gc_bf, method_gc_10, method_gc_50,
    method_ga_50x50, method_ga_50x100, method_ga_variable, method_enumerate;

const Method *const METHODS[] = {
    &method_auto,      &method_random,      &method_hc_steepest, &method_hc_random,
    &method_hc_10,     &method_hc_50,       &method_hc_adaptive, &method_gc_exh,
    &method_gc_bf,     &method_gc_10,       &method_gc_50,       &method_ga_50x50,
    &method_ga_50x100, &method_ga_variable, &method_enumerate,   NULL};

static bool is_named(const char *name, const char *text, size_t length) {
    return strncmp(name, text, length) == 0 && !name[length];
}

static bool read_setting(const char *text, Method *method, GError **error) {
    size_t length = strcspn(text, "=");
    for (Setting *setting = method->settings;
         setting < method->settings + MOST_SETTINGS && setting->name; setting++) {
        if (!is_named(setting->name, text, length))
            continue;
        const char *digits = text + length + (text[length] == '=');
        char *end;
        double value = setting->value = g_ascii_strtod(digits, &end);
        return (*digits && !*end && value >= setting->least && value <= setting->most &&
                (setting->is_fraction || value == floor(value))) ||
               fail(error, ERROR_USAGE, "'%s': %s is a %snumber from %.10g to %.10g", text,
                    setting->name, setting->is_fraction ? "" : "whole ", setting->least,
                    setting->most);
    }
    return fail(error, ERROR_USAGE, "search %s has no setting '%.*s'; see `hone list searches`",
                method->name, (int)length, text);
}

bool method_read(const char *text, Method *method, GError **error) {
    size_t length = strcspn(text, ":");
    const Method *const *row = METHODS;
    while (*row && !is_named((*row)->name, text, length))
        row++;
    if (!*row)
        return fail(error, ERROR_USAGE, "unknown search '%s'; see `hone list searches`", text);
    *method = **row;
    g_auto(GStrv) settings = g_strsplit(text + length + (text[length] == ':'), ",", -1);
    for (char **setting = settings; *setting; setting++)
        if (!read_setting(*setting, method, error))
            return false;
    method->name = text;
    return true;
}

bool method_wants(const Method *method, const char *setting) {
    for (unsigned i = 0; i < MOST_SETTINGS && method->settings[i].name; i++)
        if (g_str_equal(method->settings[i].name, setting))
            return method->settings[i].value > 0;
    return false;
}
