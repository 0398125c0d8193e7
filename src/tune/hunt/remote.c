/* A unit's search depends only on the unit, its purse and the seed, so a job needs no more than
 * those to find what one machine would. The units travel in a store. */
#include "tune/hunt/remote.h"

#include "support/process.h"
#include "tune/hunt/budget.h"

#define MODEL "model"

/* Of the time that is left, what jobs do not get, so that their answers arrive. */
static const double RETURN_SHARE = 0.05;
static const double RETURN_SECONDS = 2;

static json_t *json_recipe(const Recipe *recipe) {
    g_autofree char *text = recipe ? recipe_format(recipe) : NULL;
    return json_text(text);
}

static Recipe *recipe_of(const json_t *object, const char *key) {
    const char *text = json_get_text(object, key);
    return text ? recipe_parse(text, key, 1, NULL) : NULL;
}

static json_t *json_name(const char *name) {
    g_autofree char *word = word_escape(name);
    return json_string(word);
}

static json_t *describe_unit(const Unit *unit) {
    json_t *edited = unit->edited ? json_array() : json_null();
    g_autoptr(GList) names = unit->edited ? g_hash_table_get_keys(unit->edited) : NULL;
    for (const GList *name = names; name; name = name->next)
        json_array_append_new(edited, json_name(name->data));
    return json_pack("{so sI sI si sI so so so}", "source", json_name(unit->identity.source),
                     "slot", (json_int_t)identity_slot(&unit->identity), "code",
                     (json_int_t)unit->identity.code, "number", unit->number, "probes",
                     (json_int_t)unit->purse, "locked", json_recipe(unit->locked), "recalled",
                     json_recipe(unit->recalled), "edited", edited);
}

static json_int_t integer_of(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static Unit *restore_unit(const json_t *described, Store *given, const char *folder) {
    Unit *unit = unit_restore(given, (Hash)integer_of(described, "slot"),
                              (Hash)integer_of(described, "code"), "/" LOCK_NAME, folder);
    if (!unit)
        return NULL;
    g_free(unit->identity.source);
    unit->identity.source = word_unescape(json_get_text(described, "source"));
    unit->number = (unsigned)integer_of(described, "number");
    unit->purse = (long)integer_of(described, "probes");
    unit->locked = recipe_of(described, "locked");
    unit->recalled = recipe_of(described, "recalled");
    unit->unscored = recipe_of(described, "recalled");
    const json_t *edited = json_object_get(described, "edited");
    if (json_is_array(edited))
        unit->edited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < json_array_size(edited); i++)
        g_hash_table_add(unit->edited, word_unescape(json_string_value(json_array_get(edited, i))));
    return unit;
}

/* Each unit, the largest first, goes to the job that has least. */
static json_t *deal(const GPtrArray *units, unsigned jobs, Allowance allowance, double compiles) {
    g_autofree double *loads = g_new0(double, jobs);
    json_t *errands = json_array();
    double left = allowance.deadline - clock_now();
    double until =
        (double)g_get_real_time() / G_USEC_PER_SEC + left * (1 - RETURN_SHARE) - RETURN_SECONDS;
    for (unsigned i = 0; i < jobs; i++)
        json_array_append_new(
            errands, json_pack("{sf sf s[]}", "until", until, "compiles", compiles, "units"));
    for (unsigned i = 0; i < units->len; i++) {
        const Unit *unit = units->pdata[i];
        unsigned least = 0;
        for (unsigned job = 1; job < jobs; job++)
            least = loads[job] < loads[least] ? job : least;
        loads[least] += unit->baseline + 1;
        json_array_append_new(json_object_get(json_array_get(errands, least), "units"),
                              describe_unit(unit));
    }
    return errands;
}

static bool give(const Shipment *shipment, const Project *project, GError **error) {
    g_autofree char *lock = shipment_given(shipment, LOCK_NAME);
    g_autofree char *model = shipment_given(shipment, MODEL);
    g_autofree char *knowledge = knowledge_format(project->options->knowledge);
    g_autoptr(Store) given = store_open(lock, error);
    for (unsigned i = 0; given && i < project->units->len; i++)
        if (!unit_save(project->units->pdata[i], given, error))
            return false;
    return given && g_file_set_contents(model, knowledge, -1, error);
}

static void take_answer(const Project *project, const json_t *answer, Progress *progress) {
    const json_t *found = json_object_get(answer, "units");
    progress->probes += (long)integer_of(answer, "probes");
    project->prober->failures += (long)integer_of(answer, "failures");
    for (size_t i = 0; i < json_array_size(found); i++) {
        const json_t *result = json_array_get(found, i);
        Unit *unit =
            project->units->pdata[(size_t)integer_of(result, "number") % project->units->len];
        recipe_replace(&unit->best, recipe_of(result, "best"));
        recipe_replace(&unit->unscored, recipe_of(result, "unscored"));
        unit->score = json_get_number(result, "score");
        progress->best -= MAX(unit->baseline - unit->score, 0);
    }
}

bool remote_search(const Pursuit *pursuit, Allowance allowance, double compiles, Progress *progress,
                   GError **error) {
    const Project *project = pursuit->project;
    const Cluster *cluster = &project->options->cluster;
    g_autoptr(GPtrArray) units = pursuit_list(pursuit, allowance.probes);
    *progress = (Progress){cluster_activity(cluster), .deadline = pursuit->deadline};
    for (unsigned i = 0; i < units->len; i++)
        progress->best = progress->baseline += ((const Unit *)units->pdata[i])->baseline;
    project->options->watcher(progress);
    json_auto_t *errands = deal(units, MIN(cluster->workers, units->len), allowance, compiles);
    g_autoptr(Shipment) shipment = shipment_new(cluster, project->journal, error);
    json_auto_t *answers =
        shipment && give(shipment, project, error)
            ? shipment_send(shipment, project->options->argv, WORDS("--model=" GIVEN "/" MODEL),
                            errands, pursuit->deadline > 0 ? allowance.deadline : G_MAXDOUBLE,
                            project->store, error)
            : NULL;
    for (size_t i = 0; i < json_array_size(answers); i++)
        take_answer(project, json_array_get(answers, i), progress);
    g_array_append_vals(
        pursuit->milestones,
        &(Milestone){clock_now() - project->start, progress->probes, progress->best}, 1);
    return answers != NULL;
}

static GPtrArray *restore_units(const json_t *errand, Prober *prober, const char *folder,
                                GError **error) {
    g_autoptr(Store) given = store_share(GIVEN "/" LOCK_NAME, error);
    g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func((GDestroyNotify)unit_free);
    const json_t *list = json_object_get(errand, "units");
    for (size_t i = 0; given && i < json_array_size(list); i++) {
        Unit *unit = restore_unit(json_array_get(list, i), given, folder);
        if (unit)
            g_ptr_array_add(units, unit);
        if (!(unit ? prober_survey(prober, unit, error)
                   : fail(error, ERROR_FAILED, "a unit did not reach its job")))
            return NULL;
    }
    return given ? g_steal_pointer(&units) : NULL;
}

static double find_deadline(const json_t *errand, const GPtrArray *units, unsigned jobs) {
    double left = json_get_number(errand, "until") - (double)g_get_real_time() / G_USEC_PER_SEC;
    double compile = 0, compiles = json_get_number(errand, "compiles");
    for (unsigned i = 0; i < units->len; i++)
        compile += ((const Unit *)units->pdata[i])->seconds / jobs;
    return clock_now() + (compiles > 0 ? budget_usual(compiles * compile) : left);
}

bool remote_serve(const Options *options, const Method *method, GError **error) {
    json_auto_t *errand = cluster_read_errand(&options->cluster, error);
    g_autoptr(Store) store = errand ? store_open(options->lock_path, error) : NULL;
    g_autoptr(Scratch) folder = store ? store_new_scratch(store, error) : NULL;
    g_autoptr(Prober) prober = folder ? prober_new(store, options->objective, options->jobs) : NULL;
    g_autoptr(GPtrArray) units = prober ? restore_units(errand, prober, folder, error) : NULL;
    if (!units)
        return false;
    g_autoptr(GArray) milestones = g_array_new(false, false, sizeof(Milestone));
    Pursuit pursuit = {&(Project){options, clock_now(), .prober = prober}, method, milestones,
                       .judge = {prober}};
    long probes = pursuit_hunt(&pursuit, units, find_deadline(errand, units, options->jobs)).probes;
    json_auto_t *found = json_array();
    for (unsigned i = 0; i < units->len; i++) {
        const Unit *unit = units->pdata[i];
        json_array_append_new(found, json_pack("{si so so so}", "number", unit->number, "best",
                                               json_recipe(unit->best), "unscored",
                                               json_recipe(unit->unscored), "score",
                                               json_score(unit->score)));
    }
    json_auto_t *answer = json_pack("{sO sI sI}", "units", found, "probes", (json_int_t)probes,
                                    "failures", (json_int_t)prober->failures);
    return cluster_write_answer(&options->cluster, answer, error);
}
