/* The stages that change one of a recipe's unit-wide sequences, and score the whole unit. */
#include "tune/hunt/hunt.h"

#include "recipe/starts.h"
#include "support/process.h"

/* Candidates asked for at once, so that one unit can occupy several cores. It must not depend on
 * the number of cores, or the result would. */
enum { BATCH = 2 };

/* Candidates without a gain after which a search gives up. */
enum { MODULE_PATIENCE = 24, FINISH_PATIENCE = 8 };

/* What earlier runs found is scored whatever the allowance, so that none of it is lost. */
void stage_starts(Hunt *hunt, Unit *unit, Allowance *allowance) {
    if (unit->best)
        return;
    /* A score of the whole unit could take all the time that its changed functions have. */
    if (unit->edited) {
        if (unit->recalled && g_hash_table_size(unit->edited))
            unit->best = recipe_copy(unit->recalled);
        return;
    }
    const Recipe *const olds[] = {unit->recalled, unit->locked};
    for (size_t i = 0; i < G_N_ELEMENTS(olds); i++) {
        if (!olds[i])
            continue;
        hunt_take(hunt, allowance, 1);
        hunt_offer(hunt, unit, olds[i], judge_recipe(hunt->judge, unit, olds[i]), false);
    }
    g_autoptr(GPtrArray) starts = hunt_starts(hunt, unit, NULL);
    double start = clock_now();
    g_autofree Score *scores = hunt_score(hunt, unit, starts, allowance);
    unit->probing = (clock_now() - start) / MAX(starts->len, 1);
    for (unsigned i = 0; i < starts->len; i++)
        hunt_offer(hunt, unit, starts->pdata[i], scores[i], false);
}

static Recipe *with_part(const Unit *unit, Part part, const Sequence *sequence) {
    Recipe *recipe = recipe_copy(unit->best);
    recipe->parts[part] = *sequence;
    unit_guard(unit, recipe);
    return recipe;
}

typedef struct {
    Part part;
    const Method *method;
    unsigned batch;
    unsigned patience;
    const Space *space; /* NULL for that of the part. */
    Climb *climb;
} Errand;

static bool run_batch(Hunt *hunt, Unit *unit, Search *search, Errand errand, Allowance *allowance) {
    Sequence asked[BATCH];
    g_autoptr(GPtrArray) recipes = g_ptr_array_new_with_free_func((GDestroyNotify)recipe_free);
    while (recipes->len < errand.batch && search_ask(search, &asked[recipes->len]))
        g_ptr_array_add(recipes, with_part(unit, errand.part, &asked[recipes->len]));
    g_autofree Score *scores = hunt_score(hunt, unit, recipes, allowance);
    for (unsigned i = 0; i < recipes->len; i++) {
        search_tell(search, &asked[i], scores[i], NULL);
        climb_add(errand.climb, &(Trial){asked[i], scores[i]}, 0);
        if (sequence_equal(&search->best, &asked[i]))
            hunt_offer(hunt, unit, recipes->pdata[i], scores[i], true);
    }
    return recipes->len > 0;
}

static void search_part(Hunt *hunt, Unit *unit, Errand errand, Allowance *allowance) {
    g_autoptr(Space) space = space_of_part(errand.part, hunt->bounds, &unit->job->target);
    g_autoptr(Search) search = search_new(errand.method, errand.space ? errand.space : space,
                                          &unit->best->parts[errand.part], unit->score,
                                          hash_number(hunt->seed, unit->identity.code));
    if (errand.method == hunt->method)
        search->adviser = hunt_adviser(hunt, unit, errand.part, &unit->properties);
    g_autoptr(Climb) climb = errand.climb = climb_new(errand.part, &search->start);
    while (!allowance_is_spent(allowance) && search->stalled < errand.patience &&
           run_batch(hunt, unit, search, errand, allowance))
        continue;
    if (errand.method == hunt->method)
        hunt_remember(hunt, unit, "", &unit->properties, climb);
}

void stage_module(Hunt *hunt, Unit *unit, Allowance *allowance) {
    search_part(hunt, unit, (Errand){PART_MODULE, hunt->method, BATCH, MODULE_PATIENCE}, allowance);
}

/* `outline` pays only with the right choice of regions, which edits at random would seldom find. So
 * it is put in with none chosen, before and then after inlining, and its parameters are swept; so
 * are those of one that is there. */
void stage_outlining(Hunt *hunt, Unit *unit, Allowance *allowance) {
    static const Zone zones[] = {ZONE_BEFORE, ZONE_AFTER};
    Gene idle = gene_of("outline<least=100000>");
    if (!pool_has_step(&hunt->bounds->pool, idle.kind, &unit->job->target))
        return;
    g_autoptr(Space) space = space_of_part(PART_MODULE, hunt->bounds, &unit->job->target);
    g_autoptr(Space) alone = space_of_step(idle.kind);
    alone->rules = space->rules;
    Errand sweep = {PART_MODULE, &method_sweep, 1, G_MAXUINT, alone};
    if (sequence_find(&unit->best->parts[PART_MODULE], idle.kind) >= 0) {
        search_part(hunt, unit, sweep, allowance);
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(zones) && !allowance_is_spent(allowance); i++) {
        Sequence steps = unit->best->parts[PART_MODULE];
        unsigned pivot = space_find_pivot(space, &steps);
        sequence_insert(&steps, MIN(pivot + (zones[i] == ZONE_AFTER), steps.length), idle);
        g_autoptr(Recipe) before = recipe_copy(unit->best);
        Score score = unit->score;
        recipe_replace(&unit->best, with_part(unit, PART_MODULE, &steps));
        search_part(hunt, unit, sweep, allowance);
        if (unit->score == score)
            recipe_replace(&unit->best, g_steal_pointer(&before));
    }
}

void stage_finish(Hunt *hunt, Unit *unit, Allowance *allowance) {
    search_part(hunt, unit, (Errand){PART_FINISH, hunt->method, BATCH, FINISH_PATIENCE}, allowance);
}

void stage_minimise(Hunt *hunt, Unit *unit, Allowance *allowance) {
    static const Part cheapest_first[] = {PART_FINISH, PART_MODULE, PART_FUNCTIONS};
    size_t parts = hunt->bounds->pool.letters ? 1 : G_N_ELEMENTS(cheapest_first);
    for (size_t i = 0; i < parts; i++)
        search_part(hunt, unit, (Errand){cheapest_first[i], &method_minimise, 1, G_MAXUINT},
                    allowance);
}
