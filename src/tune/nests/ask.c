/* Variants and shapes travel as the lines of a recipe. */
#include "tune/nests/ask.h"

/* What a worker may hold besides, while it times. */
static const size_t DATA_BYTES = (size_t)3 << 30;

/* Seconds for anything but running. */
static const double PATIENCE = 30;

/* Of a shape that the run did not show. */
static const double MADE_UP_WEIGHT = 0.5;

static GVariant *ask(Prober *prober, const Unit *unit, Request request, const char *text, bool flag,
                     double patience) {
    g_autoptr(GError) error = NULL;
    GVariant *answer = prober_call(
        prober, patience + prober_patience(unit), request,
        g_variant_new("(^aay^ay^ayb)", words_of(unit->job->argv), unit->bitcode, text, flag),
        &error);
    if (error)
        g_debug("%s%s", text, error->message);
    return answer;
}

GPtrArray *ask_sightings(Prober *prober, const Unit *unit, const char *bitcode) {
    Unit other = *unit;
    other.bitcode = (char *)bitcode;
    g_autoptr(GVariant) answer = ask(prober, &other, REQUEST_SIGHTINGS, "", false, PATIENCE);
    GPtrArray *records = g_ptr_array_new_with_free_func((GDestroyNotify)record_free);
    for (size_t i = 0; answer && i < g_variant_n_children(answer); i++) {
        const char *function, *file, *reason;
        Record seen;
        unsigned outer;
        g_variant_get_child(answer, i, "(^&ayuutuu^&ayu&s)", &function, &seen.name.number, &outer,
                            &seen.name.hash, &seen.sizes, &seen.flags, &file, &seen.line, &reason);
        Record *record = record_new(unit, function, seen.name.number, seen.name.hash);
        record->outer = outer && outer < seen.name.number
                            ? records->pdata[i - (seen.name.number - outer)]
                            : NULL;
        record->sizes = seen.sizes;
        record->flags = seen.flags;
        record->file = g_strdup(file);
        record->line = seen.line;
        record_leave(record, *reason ? reason : NULL);
        g_ptr_array_add(records, record);
    }
    return records;
}

static void write_samples(const Record *record, const GArray *samples, GString *text) {
    for (unsigned i = 0; i < samples->len; i++) {
        Variant variant = record->name;
        variant.shape = g_array_index(samples, Sample, i).shape;
        variant.shape.given = record->sizes | record->flags;
        variant_write(&variant, text);
    }
}

Words *ask_gauges(Prober *prober, const Record *record, GArray *samples) {
    g_autoptr(GString) text = g_string_new(NULL);
    write_samples(record, samples, text);
    g_autoptr(GVariant) answer =
        ask(prober, record->unit, REQUEST_GAUGES, text->str, false, PATIENCE);
    Words *reasons = answer && g_variant_n_children(answer) == samples->len ? words_new() : NULL;
    for (unsigned i = 0; reasons && i < samples->len; i++) {
        Sample *sample = &g_array_index(samples, Sample, i);
        const char *reason;
        g_variant_get_child(answer, i, "(&suuxx)", &reason, &sample->shape.given, &sample->strides,
                            &sample->work, &sample->longest);
        sample->shape.given |= record->flags;
        words_add(reasons, reason);
    }
    return reasons;
}

/* The caller frees it. */
static char *write_quest(const Quest *quest) {
    GString *text = g_string_new(NULL);
    variant_write(&quest->variant, text);
    write_samples(quest->record, quest->samples, text);
    return g_string_free(text, false);
}

GArray *ask_starts(Prober *prober, const Quest *quest, bool reassociates) {
    g_autofree char *text = write_quest(quest);
    g_autoptr(GVariant) answer =
        ask(prober, quest->record->unit, REQUEST_STARTS, text, reassociates, PATIENCE);
    GArray *starts = g_array_new(false, false, sizeof(Sequence));
    for (size_t i = 0; answer && i < g_variant_n_children(answer); i++) {
        const char *moves;
        g_variant_get_child(answer, i, "&s", &moves);
        g_autoptr(Words) words = words_split(moves);
        Sequence schedule;
        if (schedule_read(words_of(words), &schedule, NULL))
            g_array_append_val(starts, schedule);
    }
    return starts;
}

GBytes *ask_trial(Prober *prober, const Quest *quest, const Sequence *schedule, bool reassociates) {
    g_autoptr(GString) text = g_string_new(NULL);
    Variant variant = quest->variant;
    variant.schedule = *schedule;
    variant.least_work = 0;
    variant_write(&variant, text);
    g_autoptr(GVariant) answer =
        ask(prober, quest->record->unit, REQUEST_TRIAL, text->str, reassociates, 0);
    return answer ? g_variant_get_data_as_bytes(answer) : NULL;
}

bool stopwatch_start(Stopwatch *stopwatch) {
    const Quest *quest = stopwatch->quest;
    g_autofree char *text = write_quest(quest);
    Worker *worker = crew_worker();
    if (stopwatch->usual && worker->loaded[SLOT_HOST] == hash_text(0, text))
        return true;
    worker->memory_cap = MAX(worker->memory_cap, DATA_BYTES);
    worker->loaded[SLOT_HOST] = 0;
    g_autoptr(GVariant) answer =
        ask(stopwatch->prober, quest->record->unit, REQUEST_RIGS, text, false, stopwatch->patience);
    if (!answer || g_variant_n_children(answer) != quest->samples->len)
        return false;
    worker->loaded[SLOT_HOST] = hash_text(0, text);
    if (!stopwatch->usual)
        stopwatch->usual = g_array_append_vals(g_array_new(false, false, sizeof(double)),
                                               g_variant_get_data(answer), quest->samples->len);
    return true;
}

double stopwatch_lap(Stopwatch *stopwatch, GBytes *object, bool compares) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GVariant) answer =
        stopwatch_start(stopwatch)
            ? prober_call(stopwatch->prober, stopwatch->patience, REQUEST_LAP,
                          g_variant_new("(@ayb)", variant_of_bytes(object), compares), &error)
            : NULL;
    if (error)
        g_debug("%s: %s", stopwatch->quest->variant.function, error->message);
    stopwatch->prober->failures += error && !g_error_matches(error, HONE_ERROR, ERROR_INTERRUPTED);
    double sum = answer ? 0 : (double)NAN, weights = 0;
    for (unsigned i = 0; answer && i < stopwatch->usual->len; i++) {
        double weight =
            g_array_index(stopwatch->quest->samples, Sample, i).calls > 0 ? 1 : MADE_UP_WEIGHT;
        sum += weight * log(((const double *)g_variant_get_data(answer))[i] /
                            g_array_index(stopwatch->usual, double, i));
        weights += weight;
    }
    return exp(sum / weights);
}
