/* One more run of the program counts shapes, and only if a hot function has a nest. */
#include "tune/nests/census.h"

#include "loops/survey.h"
#include "recipe/spots.h"
#include "toolchain/stages.h"
#include "tune/nests/ask.h"
#include "tune/program/rehearsal.h"

/* Of the run's heat, for a function's nests to be worth a search. */
static const double LEAST_SHARE = 0.002;

typedef struct {
    const Factors *factors;
    Project *project;
    GPtrArray *by_unit; /* Of the open ones. */
    GPtrArray *records;
} Taking;

/* The user's own flags may ask for no debug information, so the front end runs once more. */
static void find_lines(const Project *project, const Unit *unit, const GPtrArray *records) {
    g_autofree char *path = g_strdup_printf("%s/lines-%u.bc", project->journal, unit->number);
    g_autoptr(GPtrArray) placed =
        stage_front_end_with(unit->job, "-debug-info-kind=line-tables-only", path)
            ? ask_sightings(project->prober, unit, path)
            : g_ptr_array_new();
    FOR_EACH_ITEM (Record, record, records) {
        FOR_EACH_ITEM (Record, other, placed) {
            if (other->name.number == record->name.number &&
                g_str_equal(other->name.function, record->name.function)) {
                g_free(record->file);
                record->file = g_strdup(other->file);
                record->line = other->line;
            }
        }
    }
}

static void survey(unsigned index, void *data) {
    const Taking *taking = data;
    const Unit *unit = taking->factors->open->pdata[index];
    const GArray *spots = taking->factors->spots->pdata[unit->number];
    GPtrArray *records = taking->by_unit->pdata[index] =
        ask_sightings(taking->project->prober, unit, unit->bitcode);
    if (records->len && !((const Record *)records->pdata[0])->line && !unit->job->target.is_whole)
        find_lines(taking->project, unit, records);
    FOR_EACH_ITEM (Record, record, records) {
        g_autofree char *name = word_escape(record->name.function);
        for (const Spot *spot = (const Spot *)spots->data;
             spot < (const Spot *)spots->data + spots->len; spot++)
            record->heat += spot->kind == SPOT_FUNCTION && g_str_equal(spot->name, name)
                                ? spot->heat / taking->factors->heat
                                : 0;
        if (taking->factors->profiles->len == 0)
            record_leave(record, "there is no profile");
        if (record->heat < LEAST_SHARE)
            record_leave(record, record->heat > 0 ? "the run spends next to no time in it"
                                                  : "the run does not enter it");
    }
}

static bool has_same_sizes(const Sample *a, const Sample *b) {
    bool is_same = a->shape.given == b->shape.given;
    for (unsigned i = 0; is_same && i < MOST_SIZES; i++)
        is_same = !shape_gives(&a->shape, FIRST_SIZE + i) || a->shape.of[i] == b->shape.of[i];
    return is_same;
}

static void add_sample(GArray *samples, const Sample *sample) {
    for (Sample *old = (Sample *)samples->data; old && old < (Sample *)samples->data + samples->len;
         old++) {
        if (has_same_sizes(old, sample)) {
            old->calls += sample->calls;
            return;
        }
    }
    g_array_append_vals(samples, sample, 1);
}

static void gauge(unsigned index, void *data) {
    const Taking *taking = data;
    Record *record = taking->records->pdata[index];
    if (record->samples->len == 0) {
        record_leave(record, "the run does not enter it");
        return;
    }
    g_autoptr(GArray) seen = record->samples;
    g_autoptr(Words) reasons = ask_gauges(taking->project->prober, record, seen);
    record->samples = g_array_new(false, false, sizeof(Sample));
    for (unsigned i = 0; reasons && i < seen->len; i++)
        if (!*words_of(reasons)[i])
            add_sample(record->samples, &g_array_index(seen, Sample, i));
    if (record->samples->len == 0)
        record_leave(record, reasons ? words_of(reasons)[0] : "it could not be analysed");
}

static GPtrArray *list_watched(const Taking *taking) {
    GPtrArray *recipes = arena_new_recipes(taking->factors->arena);
    FOR_EACH_ITEM (Record, record, taking->records) {
        Recipe **recipe = (Recipe **)&recipes->pdata[record->unit->number];
        if (*recipe && (*recipe)->nests->len == MOST_WATCHED)
            record_leave(record, "its file has more than 128 hot nests");
        if (record->reason)
            continue;
        *recipe = *recipe ? *recipe : starts_stock();
        variants_add((*recipe)->nests, &record->name);
    }
    return recipes;
}

static bool count_shapes(const Taking *taking, GError **error) {
    g_autoptr(GPtrArray) recipes = list_watched(taking);
    bool has_any = false;
    for (unsigned i = 0; i < recipes->len; i++)
        has_any |= recipes->pdata[i] != NULL;
    g_autoptr(GPtrArray) stretches =
        has_any ? rehearse_shapes(taking->factors->arena->workshop, recipes, error) : NULL;
    g_autofree unsigned *counts = g_new0(unsigned, recipes->len);
    for (unsigned i = 0; stretches && i < taking->records->len; i++) {
        const Record *record = taking->records->pdata[i];
        g_autoptr(GArray) seen = record->reason
                                     ? NULL
                                     : shapes_read(stretches->pdata[record->unit->number],
                                                   counts[record->unit->number]++);
        for (unsigned j = 0; seen && j < seen->len; j++)
            g_array_append_vals(record->samples,
                                &(Sample){g_array_index(seen, Occurrence, j).shape,
                                          .calls = g_array_index(seen, Occurrence, j).calls},
                                1);
    }
    return !has_any || stretches;
}

GPtrArray *census_take(const Factors *factors, GError **error) {
    Project *project = factors->arena->workshop->project;
    g_autoptr(GPtrArray) by_unit = g_ptr_array_new();
    g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func((GDestroyNotify)record_free);
    Taking taking = {factors, project, by_unit, records};
    g_ptr_array_set_size(by_unit, (int)factors->open->len);
    crew_run(project->prober->crew, by_unit->len, survey, &taking);
    FOR_EACH_ITEM (GPtrArray, own, by_unit)
        g_ptr_array_extend_and_steal(records, own);
    if (!count_shapes(&taking, error))
        return NULL;
    crew_run(project->prober->crew, records->len, gauge, &taking);
    return g_steal_pointer(&records);
}
