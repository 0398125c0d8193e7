/* Cues are spelled with names, so a model outlives changes to the order of the tables. */
#include "knowledge/cue.h"

#include "passes/knob.h"
#include "passes/step.h"

#define ANY_KIND "any"
#define WITH "with-"
#define WITHOUT "without-"

/* Weights are kept as whole numbers of this. */
static const double GRAIN = 0.01;

static const char *const ACTIONS[ACTION_COUNT] = {"add",     "drop",  "vary",
                                                  "replace", "shift", "rewrite"};
static const char *const PLACES[PLACE_COUNT] = {"early", "near", "before", "after", "end"};
static const char *const ASPECTS[ASPECT_PROPERTY] = {
    "always", "tried", "present", [ASPECT_AFTER] = "after", "before", "among", "place"};

unsigned cues_of(const Edit *edit, Cue *cues) {
    static const uint8_t general[] = {ASPECT_ALWAYS, ASPECT_TRIED, ASPECT_PLACE};
    unsigned count = 0;
    for (size_t i = 0; edit->kind != BLANK && i < G_N_ELEMENTS(general); i++)
        if (edit->values[general[i]] != BLANK)
            cues[count++] = (Cue){edit->action, BLANK, general[i], edit->values[general[i]]};
    for (unsigned aspect = 0; aspect < ASPECT_COUNT; aspect++)
        if (edit->values[aspect] != BLANK)
            cues[count++] = (Cue){edit->action, edit->kind, (uint8_t)aspect, edit->values[aspect]};
    for (unsigned action = 0; edit->action == ACTION_REWRITE && action < ACTION_VARY; action++)
        for (unsigned kind = 0; kind < BLANK; kind++)
            if (edit->among[action][kind / CHAR_BIT] >> kind % CHAR_BIT & 1)
                cues[count++] = (Cue){(uint8_t)action, (uint8_t)kind, ASPECT_AMONG};
    return count;
}

void *cue_key(Cue cue) {
    unsigned kind = (uint8_t)(cue.kind + 1);
    return GUINT_TO_POINTER(kind << 24 | (unsigned)cue.action << 16 | (unsigned)cue.aspect << 8 |
                            cue.value);
}

Cue cue_of_key(const void *key) {
    unsigned bits = GPOINTER_TO_UINT(key);
    return (Cue){(uint8_t)(bits >> 16), (uint8_t)((bits >> 24) - 1), (uint8_t)(bits >> 8),
                 (uint8_t)bits};
}

void weights_set(CueWeights *weights, Cue cue, double weight) {
    int grains = (int)lround(weight / GRAIN);
    if (grains)
        g_hash_table_insert(weights, cue_key(cue), GINT_TO_POINTER(grains));
}

double weights_get(CueWeights *weights, Cue cue) {
    return GRAIN * GPOINTER_TO_INT(g_hash_table_lookup(weights, cue_key(cue)));
}

double weights_rate(CueWeights *weights, const Edit *edit) {
    Cue cues[MOST_CUES];
    double sum = 0;
    for (unsigned i = 0, count = cues_of(edit, cues); i < count; i++)
        sum += weights_get(weights, cues[i]);
    return sum;
}

static unsigned kind_count(Part part) {
    return part == PART_KNOBS ? knob_count() : step_count();
}

static const char *kind_name(Part part, unsigned kind) {
    return kind == BLANK        ? ANY_KIND
           : part == PART_KNOBS ? knob_at(kind)->parameter.name
                                : step_at(kind)->name;
}

/* NULL if the cue's kind has none there. */
static const Parameter *parameter_of(Part part, Cue cue) {
    unsigned index = (unsigned)cue.aspect - ASPECT_PARAMETER;
    if (cue.kind == BLANK || index >= (part == PART_KNOBS ? 1 : GENE_PARAMETERS))
        return NULL;
    const Parameter *parameter =
        part == PART_KNOBS ? &knob_at(cue.kind)->parameter : &step_at(cue.kind)->parameters[index];
    return parameter->name ? parameter : NULL;
}

/* NULL for a parameter. */
static const char *aspect_name(unsigned aspect) {
    return aspect < ASPECT_PROPERTY ? ASPECTS[aspect] : PROPERTY_NAMES[aspect - ASPECT_PROPERTY];
}

static bool names_kind(Cue cue) {
    return cue.aspect == ASPECT_AFTER || cue.aspect == ASPECT_BEFORE;
}

static bool has_value(Cue cue) {
    return cue.aspect != ASPECT_ALWAYS && cue.aspect != ASPECT_AMONG;
}

/* NULL for a level. */
static const char *value_spelling(Part part, Cue cue) {
    return names_kind(cue)              ? kind_name(part, cue.value)
           : cue.aspect == ASPECT_PLACE ? PLACES[cue.value]
                                        : NULL;
}

void cue_write_subject(Part part, Cue cue, GString *text) {
    g_string_append_printf(text, "%s %s", ACTIONS[cue.action], kind_name(part, cue.kind));
}

void cue_write_fact(Part part, Cue cue, const char *relation, GString *text) {
    const Parameter *parameter = parameter_of(part, cue);
    if (parameter && cue.value)
        parameter_write(parameter, cue.value, g_string_append(text, WITH));
    else if (parameter)
        g_string_append_printf(text, WITHOUT "%s", parameter->name);
    else if (!has_value(cue))
        g_string_append(text, aspect_name(cue.aspect));
    else if (value_spelling(part, cue))
        g_string_append_printf(text, "%s%s%s", aspect_name(cue.aspect), relation,
                               value_spelling(part, cue));
    else
        g_string_append_printf(text, "%s%s%.0f", aspect_name(cue.aspect), relation,
                               level_least(cue.value));
}

bool cue_read_subject(Part part, const char *action, const char *kind, Cue *cue, GError **error) {
    *cue = (Cue){0, BLANK};
    while (cue->action < ACTION_COUNT && !g_str_equal(ACTIONS[cue->action], action))
        cue->action++;
    for (unsigned i = 0; cue->kind == BLANK && i < kind_count(part); i++)
        cue->kind = g_str_equal(kind_name(part, i), kind) ? (uint8_t)i : BLANK;
    return (cue->action < ACTION_COUNT && g_str_equal(kind_name(part, cue->kind), kind)) ||
           fail(error, ERROR_LOCK, "unknown edit '%s %s'", action, kind);
}

static bool read_parameter(Part part, const char *text, Cue *cue) {
    const Parameter *parameter = parameter_of(part, *cue);
    cue->value = 0;
    if (parameter && g_str_has_prefix(text, WITH) &&
        parameter_is_named(parameter, text + strlen(WITH)))
        cue->value = (uint8_t)parameter_read(parameter, text + strlen(WITH));
    return cue->value || (parameter && g_str_has_prefix(text, WITHOUT) &&
                          g_str_equal(text + strlen(WITHOUT), parameter->name));
}

/* `rest` follows the aspect's name. */
static bool read_value(Part part, const char *rest, Cue *cue) {
    cue->value = 0;
    if (*rest != '=' || !has_value(*cue))
        return !*rest && !has_value(*cue);
    unsigned count = names_kind(*cue)              ? kind_count(part)
                     : cue->aspect == ASPECT_PLACE ? PLACE_COUNT
                                                   : LEVEL_COUNT;
    char *end;
    double number = g_ascii_strtod(++rest, &end);
    for (unsigned value = 0; value < count; value++) {
        cue->value = (uint8_t)value;
        if (value_spelling(part, *cue) ? g_str_equal(value_spelling(part, *cue), rest)
                                       : !*end && level_least(cue->value) == number)
            return true;
    }
    return false;
}

bool cue_read_fact(Part part, const char *text, Cue *cue, GError **error) {
    for (unsigned aspect = 0; aspect < ASPECT_COUNT; aspect++) {
        cue->aspect = (uint8_t)aspect;
        const char *name = aspect_name(cue->aspect);
        if (name ? g_str_has_prefix(text, name) && read_value(part, text + strlen(name), cue)
                 : read_parameter(part, text, cue))
            return true;
    }
    return fail(error, ERROR_LOCK, "unknown circumstance '%s'", text);
}
