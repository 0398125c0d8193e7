/* Candidates come from the model, then from the leader's neighbours, and then from the user's
 * search. A few are compiled at a time, and then race the leader while nothing else runs. */
#include "tune/nests/duel.h"

#include "loops/plan/starts.h"

enum { HEAT = 4 };
static const double MOST_ROUNDS = 7, FEWEST_ROUNDS = 2;

/* Candidates of the user's search that may fail to gain before it ends. */
enum { PATIENCE = 12 };

/* Against the leader's time: what is not worth a second lap, and what is worth a change. */
static const double HOPELESS = 1.2, LEAST_GAIN = 0.006;

/* Of a heat's racing. */
static const double RACE_SECONDS = 0.7;

typedef struct {
    Entrant entrant;
    Sequence schedule;
    GBytes *object;
    double time; /* Over the original loops'. */
} Contender;

typedef struct {
    Arena *arena;
    const Quest *quest;
    Stopwatch stopwatch;
    Track track;
    Allowance allowance;
    GPtrArray *contenders; /* All, owned. */
    Contender *leader;
    bool reassociates;
    double lap_seconds;
} Duel;

static void contender_free(void *data) {
    Contender *contender = data;
    entrant_clear(&contender->entrant);
    g_clear_pointer(&contender->object, g_bytes_unref);
    g_free(contender);
}

static bool run_lap(Entrant *entrant, Values *values, void *data) {
    Duel *duel = data;
    double start = clock_now();
    values->of[0] = stopwatch_lap(&duel->stopwatch, ((Contender *)entrant)->object, false);
    duel->lap_seconds = clock_now() - start;
    entrant->has_failed = isnan(values->of[0]);
    return !entrant->has_failed;
}

static bool has_time(unsigned runs, void *data) {
    const Duel *duel = data;
    return !arena_must_stop(duel->arena) &&
           clock_now() + runs * duel->lap_seconds < duel->stopwatch.prober->deadline;
}

typedef struct {
    const Duel *duel;
    const GPtrArray *heat;
} Compiling;

static void compile(unsigned index, void *data) {
    const Compiling *compiling = data;
    Contender *contender = compiling->heat->pdata[index];
    const Duel *duel = compiling->duel;
    contender->object =
        ask_trial(duel->stopwatch.prober, duel->quest, &contender->schedule, duel->reassociates);
}

static bool is_repeat(const Duel *duel, const Contender *contender) {
    FOR_EACH_ITEM (const Contender, other, duel->contenders)
        if (other != contender && other->object && other->time > 0 &&
            g_bytes_equal(other->object, contender->object))
            return true;
    return false;
}

/* Gives each its first time, and returns those that deserve more. */
static GPtrArray *qualify(Duel *duel, const GPtrArray *heat) {
    crew_run(duel->stopwatch.prober->crew, heat->len, compile, &(Compiling){duel, heat});
    double best = duel->leader ? duel->leader->time : SCORE_FAILED;
    FOR_EACH_ITEM (Contender, contender, heat) {
        double time = contender->object && !is_repeat(duel, contender)
                          ? stopwatch_lap(&duel->stopwatch, contender->object, !duel->reassociates)
                          : (double)NAN;
        contender->time = isnan(time) ? SCORE_FAILED : time;
        best = MIN(best, contender->time);
    }
    GPtrArray *field = g_ptr_array_new();
    FOR_EACH_ITEM (Contender, contender, heat)
        if (contender->time < HOPELESS * best)
            g_ptr_array_add(field, contender);
    duel->arena->progress.probes += heat->len;
    duel->allowance.probes -= heat->len;
    return field;
}

static void race(Duel *duel, const GPtrArray *heat) {
    static const Values TIME = {{1}};
    g_autoptr(GPtrArray) field = qualify(duel, heat);
    Contender *holder = duel->leader ? duel->leader
                        : field->len ? g_ptr_array_steal_index(field, 0)
                                     : NULL;
    duel->leader = holder;
    if (field->len == 0)
        return;
    g_autoptr(GPtrArray) running = g_ptr_array_copy(field, NULL, NULL);
    g_ptr_array_add(running, holder);
    duel->track.since = duel->track.rounds;
    race_round(&duel->track, running);
    race_run(&duel->track, running, &TIME,
             (unsigned)CLAMP(RACE_SECONDS / (duel->lap_seconds * running->len), FEWEST_ROUNDS,
                             MOST_ROUNDS),
             false);
    double usual = race_value(&duel->track, &holder->entrant, 0);
    holder->time = isnan(usual) ? holder->time : usual;
    FOR_EACH_ITEM (Contender, contender, field) {
        Interval gap = race_compare(&duel->track, &contender->entrant, &holder->entrant, &TIME);
        bool wins = !contender->entrant.has_failed && gap.middle + gap.error < -LEAST_GAIN;
        contender->time = holder->time * (wins ? ratio_of_difference(gap.middle)
                                               : 1 + fmax(gap.middle, LEAST_GAIN));
        duel->leader = contender->time < duel->leader->time ? contender : duel->leader;
    }
}

static Contender *enter(Duel *duel, GPtrArray *heat, const Sequence *schedule) {
    Contender *contender = g_memdup2(&(Contender){{{{NAN}}}, *schedule}, sizeof *contender);
    g_ptr_array_add(duel->contenders, contender);
    g_ptr_array_add(heat, contender);
    return contender;
}

static bool is_over(const Duel *duel) {
    return allowance_is_spent(&duel->allowance) || arena_must_stop(duel->arena);
}

static unsigned heat_size(const Duel *duel) {
    return (unsigned)CLAMP(duel->allowance.probes, 1,
                           MAX(HEAT, duel->arena->workshop->project->options->jobs));
}

/* At least one heat runs, whatever the allowance. */
static void race_starts(Duel *duel, const GArray *starts) {
    for (unsigned i = 0; i < starts->len && (i == 0 || !is_over(duel));) {
        g_autoptr(GPtrArray) heat = g_ptr_array_new();
        for (unsigned size = duel->quest->effort > 0 ? heat_size(duel) : HEAT / 2;
             i < starts->len && heat->len < size; i++)
            enter(duel, heat, &g_array_index(starts, Sequence, i));
        race(duel, heat);
        if (duel->quest->effort == 0 && duel->leader)
            return;
    }
}

static Space *space_of_moves(void) {
    Space *space = space_new(USUAL_LENGTH, SEQUENCE_CAPACITY);
    for (Move move = 0; move < MOVE_COUNT; move++) {
        Symbol symbol = {(uint16_t)move, .early = 1, .late = 1};
        for (unsigned i = 0; MOVES[move].parameters[i].name; i++)
            symbol.choices[i] = (uint8_t)parameter_choices(&MOVES[move].parameters[i]);
        space_add_symbol(space, &symbol);
    }
    return space;
}

/* Goes round the leader's neighbours from where it left off. Returns how many were new. */
static unsigned hint_neighbours(const Duel *duel, Search *search, unsigned *cursor) {
    g_autoptr(GArray) near = schedules_near(&duel->leader->schedule);
    for (unsigned i = 0; i < near->len && search->hints->len < heat_size(duel); i++)
        search_hint(search, &g_array_index(near, Sequence, (*cursor)++ % near->len));
    return search->hints->len;
}

static void climb(Duel *duel, const Method *method) {
    g_autoptr(Space) space = space_of_moves();
    g_autoptr(Search) search = search_new(method, space, &duel->leader->schedule, 1,
                                          duel->arena->workshop->project->options->seed);
    Score score = 1;
    for (unsigned cursor = 0, idle = 0; idle < PATIENCE && !is_over(duel);) {
        const Contender *holder = duel->leader;
        unsigned hinted = hint_neighbours(duel, search, &cursor);
        g_autoptr(GPtrArray) heat = g_ptr_array_new();
        for (Sequence schedule; heat->len < heat_size(duel) && search_ask(search, &schedule);)
            enter(duel, heat, &schedule);
        race(duel, heat);
        FOR_EACH_ITEM (const Contender, contender, heat)
            search_tell(search, &contender->schedule, score * contender->time / holder->time, NULL);
        score *= duel->leader->time / holder->time;
        idle = duel->leader != holder
                   ? 0
                   : idle + (heat->len ? heat->len - MIN(hinted, heat->len) : PATIENCE);
        duel->arena->workshop->project->options->watcher(&duel->arena->progress);
    }
}

/* What the model's first schedules would do under flags that the user has not given. */
static double try_reassociation(Duel *duel) {
    g_autoptr(GArray) starts = ask_starts(duel->stopwatch.prober, duel->quest, true);
    g_array_set_size(starts, MIN(starts->len, HEAT / 2));
    g_autoptr(GPtrArray) heat = g_ptr_array_new();
    for (unsigned i = 0; i < starts->len; i++)
        enter(duel, heat, &g_array_index(starts, Sequence, i));
    const Contender *holder = duel->leader;
    duel->reassociates = true;
    race(duel, heat);
    return holder->time / duel->leader->time;
}

Finish duel_run(Arena *arena, const Method *method, const Quest *quest, const Sequence *hint,
                bool tries_reassociation, Allowance allowance) {
    const Project *project = arena->workshop->project;
    g_autoptr(GArray) starts = ask_starts(project->prober, quest, false);
    if (starts->len == 0)
        return (Finish){"its dependences allow no other order"};
    Finish finish = {NULL, g_array_index(starts, Sequence, 0), NAN};
    g_array_insert_vals(starts, 1, hint, hint != NULL);
    g_autoptr(GRand) random = random_new(project->options->seed);
    g_autoptr(GPtrArray) contenders = g_ptr_array_new_with_free_func(contender_free);
    Duel duel = {arena,
                 quest,
                 {project->prober, quest, runner_patience(project->runner, 1)},
                 {run_lap, has_time, &duel, random},
                 allowance,
                 contenders};
    if (!stopwatch_start(&duel.stopwatch))
        return finish;
    race_starts(&duel, starts);
    if (duel.leader && quest->effort > 0)
        climb(&duel, method);
    finish = duel.leader ? (Finish){NULL, duel.leader->schedule, 1 / duel.leader->time}
                         : (Finish){"no schedule gave its results bit for bit"};
    if (duel.leader && tries_reassociation)
        finish.reassociated = try_reassociation(&duel);
    g_array_unref(duel.stopwatch.usual);
    return finish;
}
