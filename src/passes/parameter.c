/* A parameter's values are only those listed, so no lock can pass LLVM anything else. */
#include "passes/parameter.h"

#include <string.h>

unsigned parameter_choices(const Parameter *parameter) {
    unsigned count = 1;
    for (const char *at = parameter->values; at && *at; at++)
        count += *at == ' ';
    return count;
}

void parameter_write(const Parameter *parameter, unsigned choice, GString *text) {
    g_string_append(text, parameter->name);
    if (!parameter->values)
        return;
    const char *value = parameter->values;
    while (--choice)
        value += strcspn(value, " ") + 1;
    g_string_append_c(text, '=');
    g_string_append_len(text, value, (gssize)strcspn(value, " "));
}

bool parameter_is_named(const Parameter *parameter, const char *text) {
    size_t length = strcspn(text, "=");
    return strncmp(text, parameter->name, length) == 0 && !parameter->name[length];
}

unsigned parameter_read(const Parameter *parameter, const char *text) {
    g_autoptr(GString) spelling = g_string_new(NULL);
    for (unsigned choice = parameter_choices(parameter); choice > 0; choice--) {
        parameter_write(parameter, choice, g_string_truncate(spelling, 0));
        if (g_str_equal(spelling->str, text))
            return choice;
    }
    return 0;
}

const char *tier_name(Tier tier) {
    return tier == TIER_TRUSTED ? "trusted" : "experimental";
}
