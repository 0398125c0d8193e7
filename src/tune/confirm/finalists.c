/* A worker's object is close to clang's but not the same, so only these figures are reported. */
#include "tune/confirm/finalists.h"

#include "passes/knob.h"
#include "support/interrupt.h"
#include "support/items.h"
#include "toolchain/stages.h"

/* By how much a worker's object may be larger than clang's. */
static const Score DOUBT_BYTES = 64;
static const double DOUBT_SHARE = 0.01;

typedef struct {
    const Judge *judge;
    GPtrArray *units;
    const char *folder;
} Measuring;

static Finalist assess(const Judge *judge, const Unit *unit, const Recipe *recipe,
                       const Object *object) {
    const Objective *objective = judge->prober->objective;
    if (objective->of_object)
        return (Finalist){NULL, objective->of_object(object), object->size,
                          g_tree_ref(object->functions)};
    return (Finalist){NULL, judge_recipe(judge, unit, recipe), object->size,
                      judge->workload ? judge_functions(judge, unit, recipe) : NULL};
}

/* Replaces the finalist if the recipe's score is below `bar`. A run shows that any import links. */
static void measure(const Measuring *measuring, unsigned index, const Recipe *recipe, Score bar,
                    Finalist *finalist) {
    Unit *unit = measuring->units->pdata[index];
    g_autofree char *stem = g_strdup_printf("%s/finalist-%u", measuring->folder, index);
    g_autofree char *bitcode = g_strconcat(stem, ".bc", NULL);
    g_autofree char *spelled = knobs_options(&recipe->parts[PART_KNOBS], &unit->job->target);
    g_autoptr(Words) options = words_split(spelled);
    g_autoptr(GError) error = NULL;
    g_auto(Applied) applied = {};
    g_autoptr(Object) object = prober_apply(measuring->judge->prober, unit, recipe, FLAVOUR_PLAIN,
                                            bitcode, &applied, &error)
                                   ? stage_measure(unit->job,
                                                   &(BackEnd){bitcode, words_of(options), stem,
                                                              .timeout = prober_patience(unit)},
                                                   &error)
                                   : NULL;
    if (!object) {
        g_debug("%s: %s", unit->identity.source, error->message);
        unit->setback = g_error_matches(error, HONE_ERROR, ERROR_DIAGNOSTICS)
                            ? "clang's back end has diagnostics for it"
                            : "its recipe failed to compile";
        if (error->code != ERROR_DIAGNOSTICS && !measuring->judge->workload)
            recipe_replace(&unit->failed, recipe_copy(recipe));
    } else if (!measuring->judge->workload && object_count_new_imports(object, unit->imports) > 0) {
        unit->setback = "its recipe needs library functions that the baseline does not";
    } else {
        Finalist assessed = assess(measuring->judge, unit, recipe, object);
        if (assessed.score < bar) {
            finalist_clear(finalist);
            *finalist = assessed;
            finalist->text = unit_format_recipe(unit, recipe, applied.bodies);
        } else {
            finalist_clear(&assessed);
        }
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
    const Recipe *const recipes[] = {unit->locked, unit->unscored, unit->best};
    g_autoptr(Words) measured = words_new();
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++) {
        g_autofree char *text = recipes[i] ? recipe_format(recipes[i]) : NULL;
        Score doubt = measuring->judge->prober->objective->of_object
                          ? DOUBT_BYTES + DOUBT_SHARE * unit->baseline
                          : 0;
        bool is_hopeless = recipes[i] == unit->best && unit->score >= lowest(unit) + doubt;
        if (!text || is_hopeless || words_contain(measured, text))
            continue;
        words_add(measured, text);
        measure(measuring, index, recipes[i], lowest(unit), i == 0 ? &unit->kept : &unit->found);
    }
    if (unit->found.text)
        unit->setback = NULL;
}

/* Of the program under the lock's recipes that still gain, or with the new ones in their place. */
static Score count_together(const Judge *judge, const GPtrArray *units, bool with_new) {
    g_autoptr(GPtrArray) recipes = g_ptr_array_new();
    FOR_EACH_ITEM (const Unit, unit, units)
        g_ptr_array_add(recipes, with_new && unit->found.text ? unit->best
                                 : unit->kept.text            ? unit->locked
                                                              : NULL);
    g_auto(Census) census = {};
    return workload_count(judge->workload, (const Recipe *const *)recipes->pdata, &census, NULL)
               ? census.total
               : SCORE_FAILED;
}

/* Units that share inline functions can undo each other's gains. Then the lock's recipes stay, or
 * failing that the one that gains most. */
static void check_together(const Judge *judge, const GPtrArray *units) {
    const Unit *best = NULL;
    unsigned count = 0, old = 0;
    FOR_EACH_ITEM (const Unit, unit, units) {
        count += unit->found.text || unit->kept.text;
        old += unit->kept.text != NULL;
        best = !best || unit->baseline - lowest(unit) > best->baseline - lowest(best) ? unit : best;
    }
    if (count < 2)
        return;
    Score plain = workload_standing(judge->workload)->total;
    Score locked = old ? count_together(judge, units, false) : plain;
    Score mixed = count_together(judge, units, true);
    if (mixed < plain && mixed <= locked)
        return;
    FOR_EACH_ITEM (Unit, unit, units) {
        bool keeps_old = locked < plain;
        if (keeps_old ? !unit->found.text : unit == best || !(unit->found.text || unit->kept.text))
            continue;
        finalist_clear(&unit->found);
        if (!keeps_old)
            finalist_clear(&unit->kept);
        unit->setback = "its recipe does not gain together with the others";
    }
}

bool finalists_measure(const Judge *judge, GPtrArray *units, const char *folder, GError **error) {
    crew_run(judge->prober->crew, units->len, measure_unit, &(Measuring){judge, units, folder});
    if (judge->workload)
        check_together(judge, units);
    return !interrupt_pending() || fail(error, ERROR_INTERRUPTED, "interrupted");
}

void finalists_replace(const Judge *judge, GPtrArray *units, Unit *unit, const Recipe *recipe,
                       const char *folder) {
    finalist_clear(&unit->found);
    measure(&(Measuring){judge, units, folder}, unit->number, recipe, unit_shipped_score(unit),
            &unit->found);
}
