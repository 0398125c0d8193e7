/* A worker's object is close to clang's but not the same, so only these figures are reported. */
#include "tune/finalists.h"

#include "passes/knob.h"
#include "recipe/adapt.h"
#include "support/interrupt.h"
#include "toolchain/stages.h"

typedef struct {
    Prober *prober;
    GPtrArray *units;
    const char *folder;
} Measuring;

/* The lock lists each function of the source that is left after inlining, with its fingerprint. */
static char *format_for_lock(const Unit *unit, const Recipe *recipe, GStrv bodies) {
    g_autoptr(Recipe) listed = recipe_copy(recipe);
    for (char **body = bodies; *body; body++)
        if (fingerprints_get(unit->fingerprints, *body))
            recipe_plan(listed, *body)->fingerprint = fingerprints_get(unit->fingerprints, *body);
    return recipe_format(listed);
}

/* Replaces the finalist if the recipe's object is below `bar`. */
static void measure(const Measuring *measuring, unsigned index, const Recipe *recipe, Score bar,
                    Finalist *finalist) {
    Unit *unit = measuring->units->pdata[index];
    g_autofree char *stem = g_strdup_printf("%s/finalist-%u", measuring->folder, index);
    g_autofree char *bitcode = g_strconcat(stem, ".bc", NULL);
    g_autofree char *spelled = knobs_options(&recipe->parts[PART_KNOBS], &unit->job->target);
    g_autoptr(Words) options = words_split(spelled);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) bodies = prober_apply(measuring->prober, unit, recipe, bitcode, &error);
    g_autoptr(Object) object =
        bodies ? stage_measure(unit->job, &(BackEnd){bitcode, words_of(options), stem}, &error)
               : NULL;
    if (!object) {
        g_debug("%s: %s", unit->identity.source, error->message);
        unit->setback = g_error_matches(error, HONE_ERROR, ERROR_DIAGNOSTICS)
                            ? "clang's back end has diagnostics for it"
                            : "its recipe failed to compile";
    } else if (object_count_new_imports(object, unit->imports) > 0) {
        unit->setback = "its recipe needs library functions that the baseline does not";
    } else if (measuring->prober->objective->score(object) < bar) {
        g_free(finalist->text);
        *finalist = (Finalist){format_for_lock(unit, recipe, bodies),
                               measuring->prober->objective->score(object)};
    }
    g_debug("%s: estimated %.0f, real %.0f", unit->identity.source, unit->score, finalist->score);
}

static Score lowest(const Unit *unit) {
    return unit->found.text  ? unit->found.score
           : unit->kept.text ? unit->kept.score
                             : unit->baseline;
}

static void measure_unit(unsigned index, void *data) {
    const Measuring *measuring = data;
    Unit *unit = measuring->units->pdata[index];
    if (unit->locked)
        measure(measuring, index, unit->locked, lowest(unit), &unit->kept);
    if (unit->unscored)
        measure(measuring, index, unit->unscored, lowest(unit), &unit->found);
    if (unit->best)
        measure(measuring, index, unit->best, lowest(unit), &unit->found);
    if (unit->found.text)
        unit->setback = NULL;
}

bool finalists_measure(Prober *prober, GPtrArray *units, const char *folder, GError **error) {
    crew_run(prober->crew, units->len, measure_unit, &(Measuring){prober, units, folder});
    return !interrupt_pending() || fail(error, ERROR_INTERRUPTED, "interrupted");
}
