/* A parameter's values are only those listed, so no lock can pass LLVM anything else. */
#include "support/parameter.h"

#include <string.h>

unsigned parameter_choices(const Parameter *parameter) {
    unsigned count = 1;
    for (const char *at = parameter->values; at && *at; at++)
        count += *at == ' ';
    return count;
}

static const char *value_of(const Parameter *parameter, unsigned choice) {
    const char *value = parameter->values;
    while (--choice)
        value += strcspn(value, " ") + 1;
    return value;
}

unsigned parameter_number(const Parameter *parameter, unsigned choice) {
    return choice ? (unsigned)g_ascii_strtoull(value_of(parameter, choice), NULL, 10) : 0;
}

unsigned parameter_nearest(const Parameter *parameter, double number) {
    unsigned choice = parameter_choices(parameter);
    while (choice > 1 && parameter_number(parameter, choice) > number)
        choice--;
    return choice;
}

void parameter_write(const Parameter *parameter, unsigned choice, GString *text) {
    g_string_append(text, parameter->name);
    if (!parameter->values)
        return;
    const char *value = value_of(parameter, choice);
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

bool spelling_names(const char *text, const char *name) {
    size_t length = strcspn(text, "<");
    return strncmp(name, text, length) == 0 && !name[length] &&
           (!text[length] || g_str_has_suffix(text, ">"));
}

void parameters_write(const Parameter *parameters, const Gene *gene, bool with_options,
                      GString *text) {
    char separator = '<';
    for (unsigned i = 0; i < GENE_PARAMETERS; i++) {
        if (gene->values[i] && (with_options || !parameters[i].is_option)) {
            g_string_append_c(text, separator);
            parameter_write(&parameters[i], gene->values[i], text);
            separator = ';';
        }
    }
    if (separator == ';')
        g_string_append_c(text, '>');
}

static bool read_one(const Parameter *parameters, const char *step, const char *text, Gene *gene,
                     GError **error) {
    for (unsigned i = 0; i < GENE_PARAMETERS && parameters[i].name; i++) {
        const Parameter *parameter = &parameters[i];
        if (!parameter_is_named(parameter, text))
            continue;
        gene->values[i] = (uint8_t)parameter_read(parameter, text);
        return gene->values[i] ||
               fail(error, ERROR_LOCK, "'%s' is out of range for step %s (values: %s)", text, step,
                    parameter->values ? parameter->values : "none");
    }
    return fail(error, ERROR_LOCK, "step %s has no parameter '%s'", step, text);
}

bool parameters_read(const Parameter *parameters, const char *text, Gene *gene, GError **error) {
    g_auto(GStrv) words = g_strsplit_set(text, "<;>", -1);
    for (char **word = words + 1; *word; word++)
        if (**word && !read_one(parameters, words[0], *word, gene, error))
            return false;
    return true;
}

const char *tier_name(Tier tier) {
    return tier == TIER_TRUSTED ? "trusted" : "experimental";
}
