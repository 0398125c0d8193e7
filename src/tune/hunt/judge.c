/* A candidate is walked to its state first, since most reach one that has a score already. */
#include "tune/hunt/judge.h"

#include "recipe/strings.h"

/* A worker that has grown too large fails a candidate that a fresh one can score. */
enum { ATTEMPTS = 2 };

/* A candidate whose state has no score yet. */
typedef struct {
    const Unit *unit;
    Recipe *recipe;
    Hash key; /* Of that score. */
} Novelty;

static Hash key_of_last_run(const Prober *prober, const Unit *unit) {
    return hash_text(prober_key(prober, unit), "run");
}

bool judge_open(Judge *judge, Project *project, const Recipe *standing, GError **error) {
    *judge = (Judge){project->prober, .units = project->units->len};
    if (!project->options->objective->needs_run)
        return true;
    if (!(judge->workload = workload_new(project, standing, error)))
        return false;
    judge->run = workload_key(judge->workload);
    for (unsigned i = 0; i < project->units->len; i++)
        store_add_state(project->store, key_of_last_run(judge->prober, project->units->pdata[i]),
                        judge->run);
    return true;
}

void judge_clear(Judge *judge) {
    g_clear_pointer(&judge->workload, workload_free);
}

Judge judge_recall(Prober *prober, const Unit *unit) {
    Judge judge = {prober};
    store_find_state(prober->store, key_of_last_run(prober, unit), &judge.run);
    return judge;
}

static Hash key_of(const Judge *judge, const Unit *unit) {
    return hash_number(prober_key(judge->prober, unit), judge->run);
}

static bool should_retry(const Judge *judge, const Unit *unit, const Recipe *recipe, GError **error,
                         unsigned attempt) {
    if (g_error_matches(*error, HONE_ERROR, ERROR_WORKER) && attempt < ATTEMPTS) {
        g_clear_error(error);
        return true;
    }
    if (!g_error_matches(*error, HONE_ERROR, ERROR_INTERRUPTED)) {
        g_autofree char *text = recipe_format(recipe);
        g_debug("%s: %s\n%s", unit->identity.source, (*error)->message, text);
        judge->prober->failures++;
    }
    return false;
}

static bool walk(const Judge *judge, const Unit *unit, const Recipe *recipe, Hash *trail) {
    g_autoptr(GError) error = NULL;
    for (unsigned attempt = 1; !prober_walk(judge->prober, unit, recipe, trail, &error); attempt++)
        if (!should_retry(judge, unit, recipe, &error, attempt))
            return false;
    return true;
}

static bool run(const Judge *judge, const Novelty *novelties, unsigned count, Census *census,
                GError **error) {
    g_autofree const Recipe **recipes = g_new0(const Recipe *, judge->units);
    for (unsigned i = 0; i < count; i++)
        recipes[novelties[i].unit->number] = novelties[i].recipe;
    for (unsigned attempt = 1; !workload_count(judge->workload, recipes, census, error); attempt++)
        if (!should_retry(judge, novelties->unit, novelties->recipe, error, attempt))
            return false;
    return true;
}

/* Scores them all in one run, and returns their sum. Only a verdict on a candidate itself is kept:
 * a timeout may not come again. */
static Score score_in_run(const Judge *judge, const Novelty *novelties, unsigned count) {
    g_auto(Census) census = {};
    g_autoptr(GError) error = NULL;
    if (!run(judge, novelties, count, &census, &error)) {
        if (count == 1 && g_error_matches(error, HONE_ERROR, ERROR_COMMAND))
            store_add_score(judge->prober->store, novelties->key, SCORE_FAILED);
        return SCORE_FAILED;
    }
    const Census *standing = workload_standing(judge->workload);
    Score total = 0;
    for (const Novelty *novelty = novelties; novelty < novelties + count; novelty++) {
        Score score =
            count > 1 ? census_of_unit(&census, novelty->unit)
                      : census.total - standing->total + census_of_unit(standing, novelty->unit);
        store_add_score(judge->prober->store, novelty->key, score);
        total += score;
    }
    return total;
}

static Score score_apart(const Judge *judge, const Novelty *novelties, unsigned count) {
    Score total = 0;
    for (const Novelty *novelty = novelties; novelty < novelties + count; novelty++) {
        Score score = judge->measure
                          ? judge->measure(judge->data, novelty->unit, novelty->recipe)
                          : prober_score_unit(judge->prober, novelty->unit, novelty->recipe);
        if (score != SCORE_FAILED)
            store_add_score(judge->prober->store, novelty->key, score);
        total += score;
    }
    return total;
}

static bool recall(const Judge *judge, Hash key, Score *score) {
    bool found = store_find_score(judge->prober->store, key, score);
    judge->prober->reused += found;
    return found;
}

Score judge_recipe(const Judge *judge, const Unit *unit, const Recipe *recipe) {
    if (!judge->prober->objective->needs_run)
        return prober_score_unit(judge->prober, unit, recipe);
    g_autofree char *text = recipe_format(recipe);
    Hash key = hash_text(key_of(judge, unit), text);
    Score score = NAN;
    if (recall(judge, key, &score) || !judge->workload)
        return score;
    Hash trail[SEQUENCE_CAPACITY + 1];
    if (!walk(judge, unit, recipe, trail))
        return SCORE_FAILED;
    Novelty novelty = {unit, (Recipe *)recipe,
                       hash_number(key_of(judge, unit), trail[recipe->parts[PART_FINISH].length])};
    if (!recall(judge, novelty.key, &score))
        score = score_in_run(judge, &novelty, 1);
    if (score != SCORE_FAILED)
        store_add_score(judge->prober->store, key, score);
    return score;
}

GTree *judge_functions(const Judge *judge, const Unit *unit, const Recipe *recipe) {
    g_auto(Census) census = {};
    g_autoptr(GError) error = NULL;
    return run(judge, &(Novelty){unit, (Recipe *)recipe}, 1, &census, &error)
               ? g_tree_ref(census.functions->pdata[unit->number])
               : NULL;
}

Recipe *judge_spell(const Judge *judge, const Unit *unit, const Sequence *string) {
    Recipe *recipe = string_recipe(string);
    if (judge->prober->is_shipping)
        unit_guard(unit, recipe);
    return recipe;
}

/* The edge that leads to `trail[at]`. */
static Hash key_of_edge(Hash unit, const Sequence *string, const Hash *trail, unsigned at) {
    return at == 0
               ? unit
               : hash_bytes(hash_number(unit, trail[at - 1]), &string->genes[at - 1], sizeof(Gene));
}

static bool follow(const Judge *judge, const Unit *unit, const Sequence *string, Hash *trail) {
    Store *store = judge->prober->store;
    Hash key = prober_key(judge->prober, unit);
    unsigned known = 0;
    while (known <= string->length &&
           store_find_state(store, key_of_edge(key, string, trail, known), &trail[known]))
        known++;
    g_autoptr(Recipe) recipe = known <= string->length ? judge_spell(judge, unit, string) : NULL;
    if (recipe && !walk(judge, unit, recipe, trail))
        return false;
    for (; known <= string->length; known++)
        store_add_state(store, key_of_edge(key, string, trail, known), trail[known]);
    return true;
}

static void novelty_clear(void *novelty) {
    recipe_free(((Novelty *)novelty)->recipe);
}

Score judge_string(const Judge *judge, Unit *const *units, unsigned count, const Sequence *string,
                   Hash *trail) {
    g_autoptr(GArray) novelties = g_array_new(false, false, sizeof(Novelty));
    g_array_set_clear_func(novelties, novelty_clear);
    memset(trail, 0, (string->length + 1) * sizeof *trail);
    Score total = 0;
    for (Unit *const *unit = units; unit < units + count; unit++) {
        Hash own[SEQUENCE_CAPACITY + 1];
        if (!follow(judge, *unit, string, own)) {
            memset(trail, 0, (string->length + 1) * sizeof *trail);
            return SCORE_FAILED;
        }
        for (unsigned at = 0; at <= string->length; at++)
            trail[at] = hash_number(trail[at], own[at]);
        Hash key = hash_number(key_of(judge, *unit), own[string->length]);
        Score score = 0;
        if (!recall(judge, key, &score))
            g_array_append_vals(novelties,
                                &(Novelty){*unit, judge_spell(judge, *unit, string), key}, 1);
        total += score;
    }
    if (novelties->len == 0 || total == SCORE_FAILED)
        return total;
    return total + (judge->workload ? score_in_run : score_apart)(
                       judge, (const Novelty *)novelties->data, novelties->len);
}
