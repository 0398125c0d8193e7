/* Every model is fitted once for each fold, to be tested, and once more on everything. */
#include "learn/learn.h"

#include "learn/cover.h"
#include "learn/edits.h"
#include "recipe/starts.h"
#include "recipe/strings.h"
#include "support/interrupt.h"

static const Fold EVERYTHING = {FOLDS};

static json_t *share_kept(double loss, double stock) {
    return stock > 0 ? json_real(1 - loss / stock) : json_null();
}

static json_t *describe_shares(const Shortfall *shortfall) {
    return json_pack("{so so so}", "fixed", share_kept(shortfall->fixed, shortfall->stock),
                     "suggested", share_kept(shortfall->suggested, shortfall->stock), "all",
                     share_kept(shortfall->all, shortfall->stock));
}

/* What searches start from without a model. */
static GPtrArray *list_seeds(const Corpus *corpus, Grain grain, const Sequence *common) {
    const Target *target = &((const Unit *)corpus->units->pdata[0])->job->target;
    if (grain == GRAIN_FUNCTION)
        return starts_for_function(target);
    if (corpus->field.is_classic)
        return g_ptr_array_new_with_free_func((GDestroyNotify)recipe_free);
    GPtrArray *seeds = starts_for_unit(POOLS, target, g_str_equal(corpus->field.objective, "size"));
    for (unsigned i = 0, count = seeds->len; common && i < count; i++) {
        Recipe *seed = recipe_copy(seeds->pdata[i]);
        seed->parts[PART_FUNCTIONS] = *common;
        g_ptr_array_add(seeds, seed);
    }
    return seeds;
}

/* A unit takes as long to score as all its functions, so fewer recipes are tried on units. */
static void fit_repertoire(const Lesson *lesson, const Corpus *corpus, Panel *panel, Fold fold,
                           Expert *expert) {
    const GPtrArray *sequences = expert->repertoires[GRAIN_FUNCTION].recipes;
    bool is_unit = panel->grain == GRAIN_UNIT;
    const Sequence *common = is_unit && sequences->len
                                 ? &((const Recipe *)sequences->pdata[0])->parts[PART_FUNCTIONS]
                                 : NULL;
    g_autoptr(GPtrArray) seeds = list_seeds(corpus, panel->grain, common);
    cover_fit(panel, fold,
              &(Brief){seeds, common, is_unit ? (lesson->candidates + 3) / 4 : lesson->candidates,
                       is_unit ? (lesson->candidates + 1) / 2 : lesson->candidates,
                       is_unit ? lesson->count : 2 * lesson->count},
              &expert->repertoires[panel->grain]);
}

static json_t *describe_repertoire(const Panel *panel, const Repertoire *repertoire,
                                   const Shortfall *trained, const Shortfall *held) {
    json_t *recipes = json_array();
    for (unsigned i = 0; i < repertoire->recipes->len; i++) {
        g_autofree char *text = recipe_format(repertoire->recipes->pdata[i]);
        json_array_append_new(recipes, json_text(text));
    }
    return json_pack("{si so so so}", "sample", panel->jurors->len, "recipes", recipes, "kept",
                     describe_shares(trained), "kept_held_out", describe_shares(held));
}

static unsigned count_folds(const Lesson *lesson, const Corpus *corpus) {
    return lesson->skips_folds ? 0 : corpus_folds(corpus);
}

static bool has_grain(const Corpus *corpus, Grain grain) {
    return corpus->units->len && !(grain == GRAIN_FUNCTION && corpus->field.is_classic);
}

/* `experts` has one for each fold, and then the one for everything. */
static json_t *learn_recipes(const Lesson *lesson, Prober *prober, const Corpus *corpus,
                             Grain grain, Expert *const *experts) {
    if (!has_grain(corpus, grain))
        return json_null();
    lesson->watcher(&(Progress){grain == GRAIN_UNIT ? "trying winners on other units"
                                                    : "trying winners on other functions"});
    g_autoptr(Panel) panel = panel_new(prober, corpus, grain);
    const Repertoire *whole = &experts[FOLDS]->repertoires[grain];
    Shortfall trained = {}, held = {};
    fit_repertoire(lesson, corpus, panel, EVERYTHING, experts[FOLDS]);
    cover_test(panel, EVERYTHING, whole, &trained);
    for (Fold fold = {}; fold.held < count_folds(lesson, corpus); fold.held++) {
        fit_repertoire(lesson, corpus, panel, fold, experts[fold.held]);
        cover_test(panel, fold, &experts[fold.held]->repertoires[grain], &held);
    }
    return describe_repertoire(panel, whole, &trained, &held);
}

typedef struct {
    Prober *prober;
    const GPtrArray *units;
} Survey;

static void survey(unsigned index, void *data) {
    const Survey *survey = data;
    prober_survey(survey->prober, survey->units->pdata[index], NULL);
}

/* There is no program to run here, so a count of operations gives way to its estimate. */
static const Objective *objective_of(const Corpus *corpus) {
    const Objective *objective = objective_find(corpus->field.objective);
    return objective && (objective->of_object || objective->of_module)
               ? objective
               : objective_find("static-ops");
}

/* Returns an expert for each fold, and then one for everything. */
static Knowledge *begin_field(Prober *prober, const Corpus *corpus) {
    Knowledge *all = knowledge_new();
    for (unsigned i = 0; i <= FOLDS; i++)
        g_ptr_array_add(all, expert_new(corpus->field));
    prober->objective = objective_of(corpus);
    crew_run(prober->crew, corpus->units->len, survey, &(Survey){prober, corpus->units});
    return all;
}

static json_t *learn_field(const Lesson *lesson, Prober *prober, const Corpus *corpus,
                           Knowledge *knowledge) {
    g_autoptr(Knowledge) all = begin_field(prober, corpus);
    Expert *const *experts = (Expert *const *)all->pdata;
    json_t *functions = learn_recipes(lesson, prober, corpus, GRAIN_FUNCTION, experts);
    json_t *units = learn_recipes(lesson, prober, corpus, GRAIN_UNIT, experts);
    lesson->watcher(&(Progress){"learning which edits gain"});
    json_t *edits = edits_learn(prober->crew, corpus, experts);
    g_ptr_array_add(knowledge, g_ptr_array_steal_index(all, FOLDS));
    return json_pack("{ss ss ss si so so so}", "objective", corpus->field.objective, "family",
                     corpus->field.family, "pool", corpus->field.is_classic ? "classic" : "default",
                     "projects", corpus->projects, "units", units, "functions", functions, "edits",
                     edits);
}

/* Neighbours in the list are folds of one field, which share most of their scores. */
static json_t *deal(const Lesson *lesson, const GPtrArray *corpora) {
    json_auto_t *tasks = json_array();
    for (unsigned field = 0; field < corpora->len; field++)
        for (unsigned fold = 0; fold <= FOLDS; fold++)
            if (fold == FOLDS || fold < count_folds(lesson, corpora->pdata[field]))
                json_array_append_new(tasks, json_pack("{si si}", "field", field, "fold", fold));
    size_t count = json_array_size(tasks), jobs = MIN(lesson->cluster.workers, count);
    json_t *errands = json_array();
    for (size_t i = 0; i < count; i++) {
        if (json_array_size(errands) <= i * jobs / count)
            json_array_append_new(errands, json_array());
        json_array_append(json_array_get(errands, i * jobs / count), json_array_get(tasks, i));
    }
    return errands;
}

/* Jobs only fill the store with the scores that learning will ask for. */
static bool send(const Lesson *lesson, const GPtrArray *corpora, Store *store, const char *folder,
                 GError **error) {
    lesson->watcher(&(Progress){cluster_activity(&lesson->cluster)});
    g_autoptr(Shipment) shipment = shipment_new(&lesson->cluster, folder, error);
    g_autoptr(Words) argv = words_split("learn");
    for (unsigned i = 0; shipment && i < lesson->locks->len; i++) {
        g_autofree char *name = g_strdup_printf("%u/" LOCK_NAME, i),
                        *lock = shipment_given(shipment, name);
        g_autoptr(Store) other = i ? store_share(lesson->locks->pdata[i], error) : NULL;
        if ((i && !other) || !store_copy(i ? other : store, lock, error))
            return false;
        g_ptr_array_add(argv, g_strdup_printf(GIVEN "/%u", i));
    }
    g_autofree char *best = g_strdup_printf("--best=%u", lesson->count);
    g_autofree char *candidates = g_strdup_printf("--candidates=%u", lesson->candidates);
    json_auto_t *errands = deal(lesson, corpora);
    json_auto_t *answers = shipment
                               ? shipment_send(shipment, words_of(argv), WORDS(best, candidates),
                                               errands, G_MAXDOUBLE, store, error)
                               : NULL;
    return answers != NULL;
}

static void rehearse(const Lesson *lesson, Prober *prober, const Corpus *corpus, Fold fold) {
    static const Grain grains[] = {GRAIN_FUNCTION, GRAIN_UNIT};
    g_autoptr(Knowledge) experts = begin_field(prober, corpus);
    for (size_t i = 0; i < G_N_ELEMENTS(grains); i++) {
        g_autoptr(Panel) panel =
            has_grain(corpus, grains[i]) ? panel_new(prober, corpus, grains[i]) : NULL;
        if (panel)
            fit_repertoire(lesson, corpus, panel, fold, experts->pdata[0]);
    }
}

bool learn_serve(const Lesson *lesson, GError **error) {
    json_auto_t *tasks = cluster_read_errand(&lesson->cluster, error);
    g_autoptr(Store) store = tasks ? store_open(lesson->lock, error) : NULL;
    g_autoptr(Scratch) folder = store ? store_new_scratch(store, error) : NULL;
    g_autoptr(GPtrArray) corpora = folder ? corpora_read(lesson->locks, folder, error) : NULL;
    g_autoptr(Prober) prober = corpora ? prober_new(store, NULL, lesson->jobs) : NULL;
    for (size_t i = 0; prober && i < json_array_size(tasks); i++) {
        const json_t *task = json_array_get(tasks, i);
        rehearse(lesson, prober, corpora->pdata[(unsigned)json_get_number(task, "field")],
                 (Fold){(unsigned)json_get_number(task, "fold")});
    }
    return prober && cluster_write_answer(&lesson->cluster, json_true(), error);
}

json_t *learn(const Lesson *lesson, Knowledge *knowledge, GError **error) {
    lesson->watcher(&(Progress){"reading the stores"});
    g_autoptr(Scratch) folder = scratch_new(error);
    g_autoptr(GPtrArray) corpora = folder ? corpora_read(lesson->locks, folder, error) : NULL;
    if (corpora && corpora->len == 0)
        fail(error, ERROR_FAILED,
             "there is no search to learn from; run `hone tune` for size, ops or static-ops first");
    g_autoptr(Store) store =
        corpora && corpora->len ? store_open(lesson->locks->pdata[0], error) : NULL;
    if (!store || (lesson->cluster.port && !send(lesson, corpora, store, folder, error)))
        return NULL;
    g_autoptr(Prober) prober = prober_new(store, NULL, lesson->jobs);
    json_auto_t *experts = json_array();
    for (unsigned i = 0; i < corpora->len && !interrupt_pending(); i++)
        json_array_append_new(experts, learn_field(lesson, prober, corpora->pdata[i], knowledge));
    if (!interrupt_pending())
        return json_pack("{sO}", "experts", experts);
    fail(error, ERROR_INTERRUPTED, "interrupted");
    return NULL;
}
