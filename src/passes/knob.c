/* Spelling knobs, and turning a set of them into options. */
#include "passes/knob.h"

/* Recipes run the back end's IR passes as steps instead. And it may not tell accesses apart by
 * type: it merges two stores that no step has tidied, and keeps the type of the wrong one. */
static const char STANDING_OPTIONS[] = "-disable-lsr -disable-cgp -disable-constant-hoisting "
                                       "-combiner-use-tbaa=false -use-tbaa-in-sched-mi=false";

void knob_write(const Gene *gene, GString *text) {
    parameter_write(&knob_at(gene->kind)->parameter, gene->values[0], text);
}

bool knob_read(const char *text, Gene *gene, GError **error) {
    for (unsigned kind = 0; kind < knob_count(); kind++) {
        const Parameter *parameter = &knob_at(kind)->parameter;
        if (!parameter_is_named(parameter, text))
            continue;
        *gene = (Gene){(uint16_t)kind, {(uint8_t)parameter_read(parameter, text)}};
        return gene->values[0] || fail(error, ERROR_LOCK, "knob '%s' is out of range (values: %s)",
                                       text, parameter->values);
    }
    return fail(error, ERROR_LOCK, "unknown knob '%s'", text);
}

void knobs_set(Sequence *knobs, unsigned kind, unsigned choice) {
    unsigned at = 0;
    while (at < knobs->length && knobs->genes[at].kind < kind)
        at++;
    if (at < knobs->length && knobs->genes[at].kind == kind)
        sequence_remove(knobs, at, 1);
    if (choice)
        sequence_insert(knobs, at, (Gene){(uint16_t)kind, {(uint8_t)choice}});
}

unsigned knobs_get(const Sequence *knobs, unsigned kind) {
    int at = sequence_find(knobs, kind);
    return at < 0 ? 0 : knobs->genes[at].values[0];
}

char *knobs_options(const Sequence *knobs, const Target *target) {
    GString *options = g_string_new(STANDING_OPTIONS);
    for (unsigned i = 0; i < knobs->length; i++)
        if (knob_at(knobs->genes[i].kind)->families & target->family)
            knob_write(&knobs->genes[i], g_string_append(options, " -"));
    return g_string_free(options, false);
}
