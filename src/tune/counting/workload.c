/* Any program can be counted by having the drivers compile counting code and running the build.
 * That takes a link for each candidate, so a host is used where it gives the same counts. */
#include "tune/counting/workload.h"

#include "objective/counting.h"
#include "tune/counting/hosting.h"

/* Of a run that counts, when its code was made quickly. */
static const double SLOWDOWN = 5;

/* Runs of more operations than this for each byte of a unit's bitcode repay optimised code. */
static const double OPERATIONS_PER_BYTE = 2e4;

/* A program that hashes addresses does a little more or less in a host. More means that the host
 * misses some of it. */
static const double HOST_TOLERANCE = 0.002;

struct Workload {
    Project *project;
    double seconds;
    Counted *supplied; /* For each unit, under the standing recipe, as bitcode. */
    bool *is_stale;    /* For each unit: its object in place is not made from `supplied`. */
    bool is_in_place;
    Census standing;
    GPtrArray *loaded; /* The Units that a run loads. */
    Hash key;

    Hosting *hosting; /* May be NULL. */
    Counted *hosted;  /* For each loaded unit, under the standing recipe, for the loader. */
    bool is_sealed;   /* The program writes no file, so runs may overlap. */
    GMutex turn;      /* For all other runs. */
};

static unsigned unit_count(const Workload *workload) {
    return workload->project->units->len;
}

static Unit *unit_at(const Workload *workload, unsigned number) {
    return workload->project->units->pdata[number];
}

static bool supply(const Workload *workload, unsigned number, const Counted *counted,
                   GError **error) {
    const Unit *unit = unit_at(workload, number);
    g_autofree char *path =
        journal_supply(workload->project->journal, job_key(unit->job), SUPPLY_BITCODE);
    build_forget_source(workload->project->build, unit->source);
    return file_write(path, counted->code, error);
}

static bool count_by_building(Workload *workload, const Counted *const *codes, unsigned units,
                              Census *census, GPtrArray *loaded, GError **error) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&workload->turn);
    bool changed = false;
    for (unsigned number = 0; number < units; number++) {
        bool is_candidate = codes[number] != &workload->supplied[number];
        if (!is_candidate && !workload->is_stale[number])
            continue;
        if (!supply(workload, number, codes[number], error))
            return false;
        workload->is_stale[number] = is_candidate;
        workload->is_in_place = true;
        changed = true;
    }
    g_auto(Tally) tally = {.file = -1};
    if ((changed && !build_run(workload->project->build, PHASE_SUPPLY, error)) ||
        !tally_open(&tally, workload->project, error))
        return false;
    bool done = runner_run(
        workload->project->runner,
        (Occasion){.settings = WORDS(tally.setting), .slowdown = SLOWDOWN, .is_counted = true},
        NULL, error);
    tally_read(&tally, codes, census, loaded);
    return done;
}

static bool count_in_host(Workload *workload, const Counted *const *codes, Census *census,
                          GError **error) {
    g_autoptr(GMutexLocker) locker =
        workload->is_sealed ? NULL : g_mutex_locker_new(&workload->turn);
    g_auto(Tally) tally = {.file = -1};
    if (!tally_open(&tally, workload->project, error))
        return false;
    g_autoptr(GPtrArray) objects = g_ptr_array_new();
    g_autoptr(Words) starts = words_new();
    for (unsigned i = 0; i < workload->loaded->len; i++) {
        unsigned number = ((const Unit *)workload->loaded->pdata[i])->number;
        g_ptr_array_add(objects, codes[number]->code);
        g_ptr_array_add(starts, g_strdup_printf(COUNTING_START, number));
    }

    const Hosting *hosting = workload->hosting;
    Program program = {objects, words_of(starts), hosting->name, tally.setting,
                       workload->is_sealed};
    Host host = {hosting->command, (const char *const *)hosting->environment,
                 runner_patience(workload->project->runner, SLOWDOWN)};
    g_auto(Outcome) outcome = {};
    bool done = prober_run(workload->project->prober, &host, &program, &outcome, error) &&
                runner_accepts(workload->project->runner, &outcome, error);
    tally_read(&tally, codes, census, NULL);
    return done;
}

static bool make_counted(const Workload *workload, const Unit *unit, const Recipe *recipe,
                         bool for_host, Counted *counted, GError **error) {
    bool runs_long = for_host && census_of_unit(&workload->standing, unit) >
                                     OPERATIONS_PER_BYTE * (double)unit->bitcode_size;
    return prober_count(workload->project->prober, unit, recipe,
                        !for_host   ? FORM_BITCODE
                        : runs_long ? FORM_FAST
                                    : FORM_QUICK,
                        counted, error);
}

static bool count(Workload *workload, const Recipe *const *recipes, bool in_host, Census *census,
                  GPtrArray *loaded, GError **error) {
    unsigned units = unit_count(workload);
    g_autofree Counted *made = g_new0(Counted, units);
    g_autofree const Counted **codes = g_new(const Counted *, units);
    bool done = true;
    for (unsigned number = 0; done && number < units; number++) {
        const Recipe *recipe = recipes ? recipes[number] : NULL;
        codes[number] =
            recipe ? &made[number] : &(in_host ? workload->hosted : workload->supplied)[number];
        done = !recipe || make_counted(workload, unit_at(workload, number), recipe, in_host,
                                       &made[number], error);
    }
    done = done && (in_host ? count_in_host(workload, codes, census, error)
                            : count_by_building(workload, codes, units, census, loaded, error));
    for (unsigned number = 0; number < units; number++)
        counted_clear(&made[number]);
    return done;
}

/* A candidate may need a symbol that only a real link can find. */
bool workload_count(Workload *workload, const Recipe *const *recipes, Census *census,
                    GError **error) {
    g_autoptr(GError) failure = NULL;
    if (workload->hosting && count(workload, recipes, true, census, NULL, &failure))
        return true;
    if (!failure || g_error_matches(failure, HONE_ERROR, ERROR_FAILED))
        return count(workload, recipes, false, census, NULL, error);
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

typedef struct {
    Workload *workload;
    const Recipe *recipe;
    bool for_host;
    GError *error; /* The first. */
} Preparation;

static void prepare_unit(unsigned index, void *data) {
    Preparation *preparation = data;
    Workload *workload = preparation->workload;
    const Unit *unit =
        preparation->for_host ? workload->loaded->pdata[index] : unit_at(workload, index);
    g_autoptr(GError) error = NULL;
    if (make_counted(workload, unit, preparation->recipe, preparation->for_host,
                     &(preparation->for_host ? workload->hosted : workload->supplied)[unit->number],
                     &error))
        return;
    g_prefix_error(&error, "%s: ", unit->identity.source);
    if (g_atomic_pointer_compare_and_exchange(&preparation->error, NULL, error))
        error = NULL;
}

static bool prepare_units(Workload *workload, const Recipe *recipe, bool for_host, GError **error) {
    Preparation preparation = {workload, recipe, for_host};
    crew_run(workload->project->prober->crew,
             for_host ? workload->loaded->len : unit_count(workload), prepare_unit, &preparation);
    if (preparation.error)
        g_propagate_error(error, preparation.error);
    return !preparation.error;
}

static bool count_standing(Workload *workload, const Recipe *recipe, GError **error) {
    project_announce(workload->project, "counting the baseline");
    if (!prepare_units(workload, recipe, false, error))
        return false;
    double start = clock_now();
    if (!count(workload, NULL, false, &workload->standing, workload->loaded, error)) {
        g_prefix_error(
            error,
            "compiled to count its operations, the program does not behave as the "
            "baseline does (undefined behaviour or floating-point contraction can do that): ");
        return false;
    }
    workload->seconds = clock_now() - start;
    return workload->standing.total > 0 ||
           fail(error, ERROR_FAILED,
                "the run executes nothing that the build compiled through hone's drivers");
}

static bool counts_the_same(Workload *workload, const Census *before, bool in_host,
                            GError **error) {
    g_auto(Census) again = {};
    return count(workload, NULL, in_host, &again, NULL, error) &&
           (again.total == before->total ||
            fail(error, ERROR_FAILED,
                 "two runs executed %.0f and %.0f operations; counting needs a run that "
                 "always does the same",
                 before->total, again.total));
}

static bool try_hosting(Workload *workload, const Recipe *recipe, GError **error) {
    const Link *link = hosting_find_link(workload->project, error);
    if (!link || !prepare_units(workload, recipe, true, error) ||
        !(workload->hosting = hosting_new(workload->project, link, workload->hosted, error)))
        return false;
    g_auto(Census) hosted = {};
    workload->is_sealed = true;
    workload->is_sealed = count(workload, NULL, true, &hosted, NULL, NULL);
    if (!workload->is_sealed && !count(workload, NULL, true, &hosted, NULL, error))
        return false;
    if (fabs(hosted.total / workload->standing.total - 1) > HOST_TOLERANCE)
        return fail(error, ERROR_FAILED, "a host counts %.0f operations, not %.0f", hosted.total,
                    workload->standing.total);
    double start = clock_now();
    if (!counts_the_same(workload, &hosted, true, error))
        return false;
    census_clear(&workload->standing);
    workload->standing = (Census){hosted.total, g_steal_pointer(&hosted.functions)};
    workload->seconds = clock_now() - start;
    return true;
}

/* With a host the counting build has served its turn, and should not outlast a run that is killed.
 */
static bool restore_baseline(Workload *workload, GError **error) {
    for (unsigned number = 0; number < unit_count(workload); number++)
        workload->is_stale[number] = true;
    workload->is_in_place = false;
    build_forget_all(workload->project->build);
    return build_run(workload->project->build, PHASE_PLAIN, error);
}

static bool check_units(Workload *workload, GError **error) {
    for (unsigned number = 0; number < unit_count(workload); number++) {
        const Unit *unit = unit_at(workload, number);
        if (!tally_serves(unit))
            return fail(error, ERROR_FAILED,
                        "%s: operations can be counted only on Linux, not %s; try --for static-ops",
                        unit->identity.source, unit->job->target.triple);

        workload->is_stale[number] = true;
        workload->key = hash_number(workload->key, unit->identity.code);
    }
    return true;
}

Workload *workload_new(Project *project, const Recipe *standing, GError **error) {
    unsigned units = project->units->len;
    g_autoptr(Workload) workload = g_new(Workload, 1);
    *workload =
        (Workload){project, .supplied = g_new0(Counted, units), .is_stale = g_new(bool, units),
                   .loaded = g_ptr_array_new(), .hosted = g_new0(Counted, units)};
    g_mutex_init(&workload->turn);
    if (!check_units(workload, error))
        return NULL;
    g_autoptr(GError) obstacle = NULL;
    bool done = count_standing(workload, standing, error);
    if (done && !try_hosting(workload, standing, &obstacle)) {
        g_debug("each candidate needs a build: %s", obstacle->message);
        g_clear_pointer(&workload->hosting, hosting_free);
        done = counts_the_same(workload, &workload->standing, false, error);
    }
    if (!done || (workload->hosting && !restore_baseline(workload, error))) {
        build_discard(project->build);
        return NULL;
    }
    Hash key = hash_number(workload->key, runner_key(project->runner));
    workload->key = hash_number(key, (uint64_t)workload->standing.total);
    return g_steal_pointer(&workload);
}

void workload_free(Workload *workload) {
    for (unsigned number = 0; number < unit_count(workload); number++) {
        counted_clear(&workload->supplied[number]);
        counted_clear(&workload->hosted[number]);
    }
    g_clear_pointer(&workload->hosting, hosting_free);

    census_clear(&workload->standing);
    g_ptr_array_unref(workload->loaded);
    g_mutex_clear(&workload->turn);
    g_free(workload->supplied);
    g_free(workload->hosted);
    g_free(workload->is_stale);
    g_free(workload);
}

Hash workload_key(const Workload *workload) {
    return workload->key;
}

bool workload_is_hosted(const Workload *workload) {
    return workload->hosting != NULL;
}

bool workload_is_in_place(const Workload *workload) {
    return workload->is_in_place;
}

double workload_seconds(const Workload *workload) {
    return workload->seconds;
}

const Census *workload_standing(const Workload *workload) {
    return &workload->standing;
}
