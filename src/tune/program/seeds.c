/* Both are the searches of hunt.h, under another score. */
#include "tune/program/seeds.h"

/* A string's score is its cost (arena.h) in so many parts, with the baseline at that many. */
static const double PARTS = 1e6;
enum { STRING_ROUNDS = 3 };

/* The part of the run's operations that makes a function worth a search. */
static const double HOT_SHARE = 0.03;

typedef struct {
    Arena *arena;
    GMutex turn;
} Bench;

static Score measure_string(void *data, const Unit *unit, const Recipe *recipe) {
    Bench *bench = data;
    Arena *arena = bench->arena;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&bench->turn);
    g_autoptr(GPtrArray) recipes = arena_new_recipes(arena);
    recipes->pdata[unit->number] = recipe_copy(recipe);
    Candidate *candidate = clock_now() < arena->deadline ? arena_enter(arena, recipes) : NULL;
    if (!candidate)
        return SCORE_FAILED;
    g_autoptr(GPtrArray) pair = g_ptr_array_new();
    g_ptr_array_add(pair, arena->baseline);
    g_ptr_array_add(pair, candidate);
    for (unsigned round = candidate->entrant.laps ? STRING_ROUNDS : 0; round < STRING_ROUNDS;
         round++)
        race_round(&arena->track, pair);
    Values scores = arena_scores(arena, candidate, 0);
    double cost = arena_cost(arena, &scores);
    return isnan(cost) || candidate->entrant.has_failed ? SCORE_FAILED : PARTS * (1 + cost);
}

static long search_strings(Arena *arena, Pursuit *pursuit, Allowance allowance) {
    Project *project = pursuit->project;
    Bench bench = {arena};
    g_mutex_init(&bench.turn);
    project->prober->objective = OBJECTIVES[METER_ESTIMATE];
    /* These scores are relative to this run's baseline, so no other run may take them from the
     * store. */
    pursuit->judge =
        (Judge){project->prober, .run = hash_text(0, project->journal) ^ (Hash)g_get_real_time(),
                .measure = measure_string, .data = &bench};
    for (unsigned i = 0; i < project->units->len; i++)
        ((Unit *)project->units->pdata[i])->baseline =
            PARTS * (1 + arena_cost(arena, &arena->usual));
    arena->deadline = allowance.deadline;
    long probes = pursuit_search(pursuit, allowance).probes;
    g_mutex_clear(&bench.turn);
    return probes;
}

long seeds_search_units(Arena *arena, const Method *method, Allowance allowance, GError **error) {
    Project *project = arena->workshop->project;
    g_autoptr(GArray) milestones = g_array_new(false, false, sizeof(Milestone));
    Pursuit pursuit = {project, method, milestones, arena->progress.deadline};
    if (project->options->bounds.pool.letters)
        return search_strings(arena, &pursuit, allowance);
    long probes = pursuit_open(&pursuit, error) ? pursuit_search(&pursuit, allowance).probes : -1;
    if (project->options->objective->needs_run)
        workshop_forget(arena->workshop);
    judge_clear(&pursuit.judge);
    for (unsigned i = 0; i < project->units->len; i++) {
        Unit *unit = project->units->pdata[i];
        if (unit->unscored)
            recipe_replace(&unit->best, g_steal_pointer(&unit->unscored));
    }
    return probes;
}

static void offer(Factors *factors, const Unit *unit, const Recipe *found) {
    FOR_EACH_NODE (node, found->functions) {
        const FunctionPlan *plan = g_tree_node_value(node);
        if (plan->steps)
            factors_offer_steps(factors, unit, g_tree_node_key(node), plan->steps);
    }
}

/* The hunt works on stand-ins, since the units' own `best` are taken. */
void seeds_search_functions(Factors *factors, const Method *method, Allowance allowance) {
    Project *project = factors->arena->workshop->project;
    Prober *prober = project->prober;
    project_announce(project, "ranking passes for the hot functions");
    g_autoptr(GPtrArray) first = factors_spell(factors, NULL);
    g_autoptr(GPtrArray) units = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < factors->open->len; i++) {
        Unit *unit = g_memdup2(factors->open->pdata[i], sizeof *unit);
        unit->best = g_steal_pointer(&first->pdata[unit->number]);
        unit->unscored = NULL;
        unit->score = SCORE_FAILED;
        g_ptr_array_add(units, unit);
    }
    Bounds bounds = project->options->bounds;
    bounds.is_for_size = false;
    g_autoptr(GArray) milestones = g_array_new(false, false, sizeof(Milestone));
    Hunt hunt = {prober,
                 &(Judge){prober},
                 units,
                 &bounds,
                 method,
                 project->options->seed,
                 project->options->jobs,
                 progress_ignore,
                 project->start,
                 milestones,
                 .least = HOT_SHARE * factors->heat};
    g_mutex_init(&hunt.mutex);
    prober->objective = factors->profiles->len ? &objective_proxy : OBJECTIVES[METER_ESTIMATE];
    prober->deadline = allowance.deadline;
    hunt_fill_purses(units, allowance.probes);
    stage_functions(&hunt, allowance.deadline, 1);
    prober->deadline = G_MAXDOUBLE;
    g_mutex_clear(&hunt.mutex);
    for (unsigned i = 0; i < units->len; i++) {
        Unit *unit = units->pdata[i];
        offer(factors, factors->open->pdata[i], unit->unscored ? unit->unscored : unit->best);
        recipe_replace(&unit->best, NULL);
        recipe_replace(&unit->unscored, NULL);
    }
}
