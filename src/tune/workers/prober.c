/* The calling side of protocol.h. A worker is sent a subject only when it does not hold it. */
#include "tune/workers/prober.h"

#include "support/files.h"
#include "support/interrupt.h"
#include "support/process.h"

/* A request that takes this much longer than the unit's plain compile has hung. */
static const double PATIENCE_SECONDS = 10;
static const double PATIENCE_COMPILES = 20;
static const double PATIENCE_PER_VARIANT = 3;

/* A worker may be resident in this much, or in so many times the unit's bitcode if that is more. */
enum { MEMORY_CAP = 1 << 30, MEMORY_PER_BITCODE_BYTE = 256 };

Prober *prober_new(Store *store, const Objective *objective, unsigned jobs) {
    Prober *prober = g_new(Prober, 1);
    *prober = (Prober){.store = store,
                       .objective = objective,
                       .is_shipping = true,
                       .units_held = 1,
                       .deadline = G_MAXDOUBLE,
                       .program = path_of_hone()};
    prober->argv[0] = prober->program;
    prober->argv[1] = WORKER_COMMAND;
    prober->crew = crew_new(jobs, &(Worker){.argv = prober->argv, .memory_cap = MEMORY_CAP});
    return prober;
}

void prober_free(Prober *prober) {
    crew_free(prober->crew);
    g_free(prober->program);
    g_free(prober);
}

GVariant *prober_call(Prober *prober, double patience, Request request, GVariant *arguments,
                      GError **error) {
    g_autoptr(GVariant) message = g_variant_ref_sink(g_variant_new("(uv)", request, arguments));
    double left = prober->deadline - clock_now();
    if (interrupt_pending() || left <= 0) {
        fail(error, ERROR_INTERRUPTED, "interrupted");
        return NULL;
    }

    g_autoptr(GError) failure = NULL;
    GVariant *answer = worker_call(crew_worker(), message, MIN(patience, left), &failure);
    if (g_error_matches(failure, HONE_ERROR, ERROR_TIMEOUT) && left < patience)
        failure->code = ERROR_INTERRUPTED;
    if (failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    return answer;
}

double prober_patience(const Unit *unit) {
    if (unit->patience > 0)
        return unit->patience;
    return PATIENCE_SECONDS + PATIENCE_COMPILES * unit->seconds +
           PATIENCE_PER_VARIANT * MAX(unit->variants, unit->locked ? unit->locked->nests->len : 0);
}

GVariant *prober_call_about(Prober *prober, const Unit *unit, Request request, GVariant *arguments,
                            GError **error) {
    Worker *worker = crew_worker();
    worker->memory_cap = MAX(worker->memory_cap, unit->bitcode_size * MEMORY_PER_BITCODE_BYTE);
    return prober_call(prober, prober_patience(unit), request, arguments, error);
}

/* Everything but the code itself that a score depends on. */
static Hash key_of_setting(const Prober *prober, const Unit *unit) {
    Hash key = hash_text(unit->job->setting, HONE_VERSION " " HONE_LLVM_VERSION);
    for (const char *const *name = words_of(unit->imports); *name; name++)
        key = hash_text(key, *name);
    return hash_number(hash_text(key, prober->objective->name), prober->is_shipping);
}

Hash prober_key(const Prober *prober, const Unit *unit) {
    return hash_number(key_of_setting(prober, unit), unit->identity.code);
}

static Hash key_of(const Prober *prober, const Unit *unit, const Slice *slice) {
    return slice ? slice->key : prober_key(prober, unit);
}

static unsigned units_held(const Prober *prober) {
    return MIN(prober->units_held, WORKER_SLOTS - SLOT_UNIT);
}

static unsigned slot_of(const Prober *prober, const Unit *unit, const Slice *slice) {
    return slice ? SLOT_SLICE : SLOT_UNIT + unit->number % units_held(prober);
}

static bool load(Prober *prober, const Unit *unit, const Slice *slice, GError **error) {
    unsigned slot = slot_of(prober, unit, slice);
    Hash key = key_of(prober, unit, slice);
    if (crew_worker()->loaded[slot] == key)
        return true;
    crew_worker()->loaded[slot] = 0;
    g_autoptr(GBytes) bitcode =
        slice ? g_bytes_ref(slice->bitcode) : file_read(unit->bitcode, error);
    if (!bitcode)
        return false;
    g_autoptr(GVariant) answer = prober_call_about(
        prober, unit, REQUEST_LOAD,
        g_variant_new("(uu^aaysb^aay@ay)", slot, units_held(prober), words_of(unit->job->argv),
                      prober->objective->name, prober->is_shipping, words_of(unit->imports),
                      variant_of_bytes(bitcode)),
        error);
    if (answer)
        crew_worker()->loaded[slot] = key;
    return answer != NULL;
}

static Score score(Prober *prober, const Unit *unit, const Slice *slice, const char *recipe) {
    Hash key = hash_text(key_of(prober, unit, slice), recipe);
    Score found;
    if (store_find_score(prober->store, key, &found)) {
        prober->reused++;
        return found;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(GVariant) answer =
        load(prober, unit, slice, &error)
            ? prober_call_about(prober, unit, REQUEST_SCORE,
                                g_variant_new("(u^ay)", slot_of(prober, unit, slice), recipe),
                                &error)
            : NULL;
    if (answer) {
        store_add_score(prober->store, key, g_variant_get_double(answer));
    } else if (!g_error_matches(error, HONE_ERROR, ERROR_INTERRUPTED)) {
        prober->failures++;
        g_debug("%s %s: %s\n%s", unit->identity.source, slice ? slice->name : "", error->message,
                recipe);
    }
    return answer ? g_variant_get_double(answer) : SCORE_FAILED;
}

Score prober_score_unit(Prober *prober, const Unit *unit, const Recipe *recipe) {
    g_autofree char *text = recipe_format(recipe);
    return score(prober, unit, NULL, text);
}

Score prober_score_slice(Prober *prober, const Slice *slice, const Sequence *knobs,
                         const Sequence *steps) {
    g_autoptr(Recipe) recipe = recipe_new();
    recipe->parts[PART_KNOBS] = *knobs;
    recipe->parts[PART_FUNCTIONS] = *steps;
    g_autofree char *text = recipe_format(recipe);
    return score(prober, slice->unit, slice, text);
}

bool prober_walk(Prober *prober, const Unit *unit, const Recipe *recipe, Hash *trail,
                 GError **error) {
    g_autofree char *text = recipe_format(recipe);
    g_autoptr(GVariant) answer =
        load(prober, unit, NULL, error)
            ? prober_call_about(prober, unit, REQUEST_WALK,
                                g_variant_new("(u^ay)", slot_of(prober, unit, NULL), text), error)
            : NULL;
    if (answer)
        g_variant_store(answer, trail);
    return answer != NULL;
}

void counted_clear(Counted *counted) {
    g_clear_pointer(&counted->code, g_bytes_unref);
    g_clear_pointer(&counted->functions, g_strfreev);
}

bool prober_count(Prober *prober, const Unit *unit, const Recipe *recipe, Form form,
                  Counted *counted, GError **error) {
    g_autofree char *text = recipe_format(recipe);
    g_autoptr(GVariant) answer =
        load(prober, unit, NULL, error)
            ? prober_call_about(prober, unit, REQUEST_COUNT,
                                g_variant_new("(u^ayubu)", slot_of(prober, unit, NULL), text,
                                              unit->number, prober->is_threaded, form),
                                error)
            : NULL;
    if (!answer)
        return false;
    g_autoptr(GVariant) code = NULL;
    counted_clear(counted);
    g_variant_get(answer, "(@ay^aay)", &code, &counted->functions);
    counted->code = g_variant_get_data_as_bytes(code);
    return true;
}

static bool start_host(Prober *prober, const Host *host, GError **error) {
    Hash key = hash_text(0, host->command);
    if (crew_worker()->loaded[SLOT_HOST] == key)
        return true;
    g_autoptr(GVariant) answer =
        prober_call(prober, PATIENCE_SECONDS, REQUEST_HOST,
                    g_variant_new("(^ay^aay)", host->command, host->environment), error);
    if (answer)
        crew_worker()->loaded[SLOT_HOST] = key;
    return answer != NULL;
}

bool prober_run(Prober *prober, const Host *host, const Program *program, Outcome *outcome,
                GError **error) {
    if (!start_host(prober, host, error))
        return false;
    GVariantBuilder codes = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aay"));
    for (unsigned i = 0; i < program->objects->len; i++)
        g_variant_builder_add_value(&codes, variant_of_bytes(program->objects->pdata[i]));
    g_autoptr(GVariant) answer =
        prober_call(prober, host->patience, REQUEST_RUN,
                    g_variant_new("(aay^aay^ay^ayb)", &codes, program->starts, program->name,
                                  program->setting, program->is_sealed),
                    error);
    if (!answer)
        return false;
    g_autoptr(GVariant) output = NULL;
    g_variant_get(answer, "(i@ay)", &outcome->status, &output);
    outcome->size = g_variant_get_size(output);
    outcome->output = g_malloc0(outcome->size + 1);
    g_variant_store(output, outcome->output);
    return true;
}

static void slice_free(void *data) {
    Slice *slice = data;
    g_free(slice->name);
    g_strfreev(slice->neighbours);
    g_bytes_unref(slice->bitcode);
    g_free(slice);
}

GPtrArray *prober_cut(Prober *prober, const Unit *unit, const Recipe *recipe) {
    g_autofree char *text = recipe_format(recipe);
    g_autoptr(GVariant) answer =
        load(prober, unit, NULL, NULL)
            ? prober_call_about(prober, unit, REQUEST_CUT,
                                g_variant_new("(u^ay)", slot_of(prober, unit, NULL), text), NULL)
            : NULL;
    if (!answer)
        return NULL;
    Hash setting = key_of_setting(prober, unit);
    GPtrArray *slices = g_ptr_array_new_with_free_func(slice_free);
    for (size_t i = 0; i < g_variant_n_children(answer); i++) {
        Slice *slice = g_new(Slice, 1);
        g_autoptr(GVariant) contents = NULL;
        const char *properties;
        g_variant_get_child(answer, i, "(^ay^aay@ay&s)", &slice->name, &slice->neighbours,
                            &contents, &properties);
        slice->properties = properties_parse(properties);
        slice->unit = unit;
        slice->bitcode = g_variant_get_data_as_bytes(contents);
        slice->key =
            hash_bytes(setting, g_variant_get_data(contents), g_variant_get_size(contents));
        g_ptr_array_add(slices, slice);
    }
    return slices;
}
