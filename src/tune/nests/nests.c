/* Time that one quest does not need goes to those after it. */
#include "tune/nests/nests.h"

#include "tune/nests/census.h"
#include "tune/nests/duel.h"
#include "tune/nests/quests.h"

/* Of the allowance, if nests are the whole run; and the least. */
static const double MOST_SHARE = 0.92, LEAST_SHARE = 0.1;

/* What a quest that tries only a few schedules counts for. */
static const double BRIEF_EFFORT = 0.2;

/* To compile one into the program. */
static const double VARIANT_SECONDS = 0.3;

/* Less is not worth the code. */
static const double LEAST_SPEEDUP = 1.05;

static double effort_of(const Quest *quest) {
    return MAX(quest->effort, BRIEF_EFFORT) * sqrt(quest->record->heat);
}

/* The lock's schedule for the same variant, or else the nest's last for any sizes. */
static const Sequence *find_hint(const Quest *quest, const GPtrArray *quests,
                                 const Finish *finishes) {
    const Recipe *locked = quest->record->unit->locked;
    for (unsigned i = 0; locked && i < locked->nests->len; i++) {
        Variant old = g_array_index(locked->nests, Variant, i);
        g_autoptr(GString) ours = g_string_new(NULL), theirs = g_string_new(NULL);
        old.schedule.length = 0;
        variant_write(&old, theirs);
        variant_write(&quest->variant, ours);
        if (g_string_equal(ours, theirs))
            return &g_array_index(locked->nests, Variant, i).schedule;
    }
    for (unsigned i = quests->len; quest->effort == 0 && i-- > 0;) {
        const Quest *other = quests->pdata[i];
        if (other->record == quest->record && other->variant.least_work && finishes[i].speedup > 0)
            return &finishes[i].schedule;
    }
    return NULL;
}

static bool is_inside_chosen(const Record *record) {
    return record->outer && (!record->outer->reason || is_inside_chosen(record->outer));
}

static GPtrArray *plan_all(Prober *prober, const GPtrArray *records, double *heat) {
    GPtrArray *quests = quests_new();
    const Record *last = NULL;
    FOR_EACH_ITEM (Record, record, records) {
        if (is_inside_chosen(record))
            record_leave(record, "it is part of the nest around it");
        if (record->reason)
            continue;
        quests_plan(prober, record, quests);
        *heat += last && last->unit == record->unit &&
                         g_str_equal(last->name.function, record->name.function)
                     ? 0
                     : record->heat;
        last = record;
    }
    return quests;
}

/* The quest that has not run whose effort is greatest. */
static unsigned choose_next(const GPtrArray *quests, const bool *are_done, double *effort_left) {
    unsigned next = quests->len;
    *effort_left = 0;
    for (unsigned i = 0; i < quests->len; i++) {
        if (are_done[i])
            continue;
        *effort_left += effort_of(quests->pdata[i]);
        next = next == quests->len || effort_of(quests->pdata[i]) > effort_of(quests->pdata[next])
                   ? i
                   : next;
    }
    return next;
}

static void run_quests(Arena *arena, const Method *method, const GPtrArray *quests,
                       Finish *finishes, Allowance allowance) {
    g_autofree bool *are_done = g_new0(bool, quests->len + 1);
    long end = arena->progress.probes + allowance.probes;
    double effort_left;
    for (unsigned i; (i = choose_next(quests, are_done, &effort_left)) < quests->len;
         are_done[i] = true) {
        const Quest *quest = quests->pdata[i];
        allowance.probes = end - arena->progress.probes;
        finishes[i] = (Finish){"the budget ran out first"};
        if (clock_now() >= allowance.deadline || arena_must_stop(arena))
            continue;
        bool tries_reassociation =
            !quest->record->unit->reassociates && quest->record->reassociated == 0;
        Finish finish =
            duel_run(arena, method, quest, find_hint(quest, quests, finishes), tries_reassociation,
                     allowance_share(allowance, effort_of(quest) / effort_left));
        bool was_cut_short =
            clock_now() >= arena->workshop->project->prober->deadline || arena_must_stop(arena);
        finishes[i] = was_cut_short && !(finish.speedup > 0) ? finishes[i] : finish;
        quest->record->reassociated = MAX(quest->record->reassociated, finish.reassociated);
    }
}

static void collect(const GPtrArray *quests, const Finish *finishes) {
    for (unsigned i = 0; i < quests->len; i++) {
        const Quest *quest = quests->pdata[i];
        Variant variant = quest->variant;
        variant.schedule = finishes[i].schedule;
        if (finishes[i].failure || finishes[i].speedup < LEAST_SPEEDUP ||
            (isnan(finishes[i].speedup) && quest->effort == 0))
            continue;
        variants_add(quest->record->variants, &variant);
        g_array_append_val(quest->record->speedups, finishes[i].speedup);
    }
    for (unsigned i = 0; i < quests->len; i++) {
        Record *record = ((const Quest *)quests->pdata[i])->record;
        if (record->variants->len == 0)
            record_leave(record, finishes[i].failure ? finishes[i].failure
                                                     : "no schedule was clearly faster");
    }
}

GPtrArray *nests_search(Factors *factors, const Method *method, Allowance allowance, double latest,
                        GError **error) {
    Arena *arena = (Arena *)factors->arena;
    Prober *prober = arena->workshop->project->prober;
    arena->progress.activity = "scheduling loop nests";
    arena->workshop->project->options->watcher(&arena->progress);
    GPtrArray *records = census_take(factors, error);
    if (!records)
        return NULL;
    double heat = 0;
    g_autoptr(GPtrArray) quests = plan_all(prober, records, &heat);
    g_autofree Finish *finishes = g_new0(Finish, quests->len + 1);
    prober->deadline = allowance.deadline =
        (heat > 0.5 ? latest : allowance.deadline) - VARIANT_SECONDS * quests->len;
    run_quests(arena, method, quests, finishes,
               allowance_share(allowance, CLAMP(heat, LEAST_SHARE, MOST_SHARE)));
    prober->deadline = G_MAXDOUBLE;
    collect(quests, finishes);
    if (quests->len)
        worker_stop(crew_worker());
    FOR_EACH_ITEM (const Record, record, records)
        if (!record->reason)
            factors_offer_nest(factors, record->unit, record->variants, record_is_sure(record));
    return records;
}
