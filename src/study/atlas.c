/* Breadth first, so each state is expanded once, from its shortest sequence. The first levels show
 * how fast the states multiply, which is how a hopeless space is known early. */
#include "study/atlas.h"

#include "study/remote.h"

/* A walk is refused once it must be expected to pass either, unless --budget allows more time. */
static const double MOST_STATES = 4e6;
static const double MOST_SECONDS = 3600;

/* Paths meet more and more: at each level, the growth beyond 1 shrinks by this factor. */
static const double GROWTH_DECAY = 0.88;

/* Neighbours in a level share their prefixes, so a worker takes up to this many in a row. */
enum { LONGEST_RUN = 256, RUNS_PER_JOB = 8 };

/* A level with fewer edges for each of a cluster's workers is not worth sending. */
enum { LEAST_SENT = 50 };

typedef struct {
    Hash state;
    Score score;
} Arrival;

typedef struct {
    Study *study;
    unsigned letters;
    unsigned depth;
    const GArray *codes; /* uint64_t: the level's states, each as its sequence. */
    unsigned run;
    Arrival *arrivals; /* By state of the level and then letter. */
} Level;

uint64_t atlas_count_sequences(unsigned letters, unsigned length) {
    uint64_t count = 1;
    for (unsigned i = 0; i < length; i++)
        if (!g_uint64_checked_mul(&count, count, letters) || count > G_MAXINT64)
            return 0;
    return count;
}

Sequence atlas_decode(const Study *study, uint64_t code, unsigned length) {
    Sequence string = {length};
    for (unsigned at = length; at-- > 0; code /= study->space->letters->len)
        string.genes[at] =
            space_letter(study->space, (unsigned)(code % study->space->letters->len));
    return string;
}

static uint64_t code_of_edge(const Level *level, size_t edge) {
    return g_array_index(level->codes, uint64_t, edge / level->letters) * level->letters +
           edge % level->letters;
}

static void expand_run(unsigned index, void *data) {
    const Level *level = data;
    size_t first = (size_t)index * level->run * level->letters;
    size_t end = (size_t)MIN((index + 1) * level->run, level->codes->len) * level->letters;
    for (size_t edge = first; edge < end && !study_must_stop(level->study); edge++) {
        Sequence string = atlas_decode(level->study, code_of_edge(level, edge), level->depth + 1);
        Hash trail[SEQUENCE_CAPACITY + 1];
        Score score = study_score(level->study, &string, trail);
        level->arrivals[edge] = (Arrival){trail[string.length], score};
    }
}

/* `known` gives each state's hash its number plus 1. */
static uint32_t add_state(const Atlas *atlas, GHashTable *known, Arrival arrival) {
    g_array_append_val(atlas->scores, arrival.score);
    g_hash_table_insert(known, GSIZE_TO_POINTER(arrival.state),
                        GUINT_TO_POINTER(atlas->scores->len));
    return atlas->scores->len - 1;
}

static Level walk_level(Study *study, const GArray *codes, unsigned depth) {
    unsigned letters = study->space->letters->len;
    unsigned run = CLAMP(codes->len / (study->options->jobs * RUNS_PER_JOB), 1, LONGEST_RUN);
    Level level = {study, letters, depth, codes, run, g_new(Arrival, (size_t)codes->len * letters)};
    crew_run(study->project->prober->crew, (codes->len + run - 1) / run, expand_run, &level);
    return level;
}

/* States meet too often for a job to have a subtree of its own, so each level is dealt anew. */
static bool send_level(Study *study, const GArray *codes, unsigned depth, GError **error) {
    size_t workers = study->options->cluster.workers;
    if (!workers || (size_t)codes->len * study->space->letters->len < LEAST_SENT * workers)
        return true;
    json_auto_t *errands = json_array();
    for (size_t job = 0; job < workers; job++) {
        json_t *own = json_array();
        for (size_t i = codes->len * job / workers; i < codes->len * (job + 1) / workers; i++)
            json_array_append_new(own, json_integer((json_int_t)g_array_index(codes, uint64_t, i)));
        json_array_append_new(errands, json_pack("{si so}", "depth", depth, "codes", own));
    }
    return study_send(study, errands, error);
}

void atlas_serve(Study *study, const json_t *errand) {
    const json_t *own = json_object_get(errand, "codes");
    g_autoptr(GArray) codes = g_array_new(false, false, sizeof(uint64_t));
    for (size_t i = 0; i < json_array_size(own); i++)
        g_array_append_vals(codes,
                            &(uint64_t){(uint64_t)json_integer_value(json_array_get(own, i))}, 1);
    g_free(walk_level(study, codes, (unsigned)json_get_number(errand, "depth")).arrivals);
}

/* Returns the next level's codes, or NULL if time is up. */
static GArray *expand(Study *study, const Atlas *atlas, GHashTable *known, const GArray *codes,
                      unsigned depth) {
    size_t edges = (size_t)codes->len * atlas->letters;
    Level level = walk_level(study, codes, depth);
    g_autofree Arrival *arrivals = level.arrivals;
    if (study_must_stop(study))
        return NULL;
    GArray *reached = g_array_new(false, false, sizeof(uint64_t));
    for (size_t edge = 0; edge < edges; edge++) {
        uint32_t state =
            GPOINTER_TO_UINT(g_hash_table_lookup(known, GSIZE_TO_POINTER(arrivals[edge].state))) -
            1;
        if (state == G_MAXUINT32) {
            state = add_state(atlas, known, arrivals[edge]);
            g_array_append_vals(reached, &(uint64_t){code_of_edge(&level, edge)}, 1);
        }
        g_array_append_val(atlas->next, state);
    }
    return reached;
}

static double forecast(double states, double level, double growth, unsigned levels_left) {
    for (; levels_left > 0; levels_left--) {
        growth = growth > 1 ? 1 + (growth - 1) * GROWTH_DECAY : growth;
        states += level *= growth;
    }
    return states;
}

static bool refuse(const Study *study, const char *reason, GError **error) {
    unsigned letters = study->space->letters->len;
    unsigned length = study->space->length;
    uint64_t count = atlas_count_sequences(letters, length);
    g_autofree char *size =
        count ? g_strdup_printf("%" PRIu64, count) : g_strdup_printf("%.3g", pow(letters, length));
    return fail(
        error, ERROR_FAILED,
        "this %u-of-%u space is too large: it has %s sequences, %s.\n"
        "  Use a shorter --length or a smaller --pool (`hone study subspace` chooses one),\n"
        "  or search it with `hone study compare`.",
        length, letters, size, reason);
}

static bool check_forecast(const Study *study, double states, double seconds_each, GError **error) {
    double seconds = states * seconds_each;
    g_autofree char *reason = g_strdup_printf(
        "which would reach about %.2g states in %.2g hours%s", states, seconds / 3600,
        states <= MOST_STATES ? " (a longer --budget allows that)" : "");
    return (states <= MOST_STATES && seconds <= MAX(MOST_SECONDS, study->options->budget)) ||
           refuse(study, reason, error);
}

Atlas *atlas_explore(Study *study, uint64_t most, GError **error) {
    g_autoptr(Atlas) atlas = g_new(Atlas, 1);
    unsigned letters = study->space->letters->len;
    *atlas = (Atlas){
        letters, study->space->length, atlas_count_sequences(letters, study->space->length),
        g_array_new(false, false, sizeof(Score)), g_array_new(false, true, sizeof(uint32_t))};
    if (atlas->sequences == 0 || atlas->sequences > most) {
        g_autofree char *reason =
            g_strdup_printf("and the most here is %" PRIu64, MIN(most, G_MAXINT64));
        refuse(study, reason, error);
        return NULL;
    }
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    Arrival root;
    root.score = study_score(study, &(Sequence){}, &root.state);
    add_state(atlas, known, (Arrival){0, SCORE_FAILED});
    add_state(atlas, known, root);
    g_array_set_size(atlas->next, letters);
    g_autoptr(GArray) codes = g_array_set_size(g_array_new(false, true, sizeof(uint64_t)), 1);
    for (unsigned depth = 0; depth < atlas->length && codes->len; depth++) {
        double start = clock_now();
        if (!send_level(study, codes, depth, error))
            return NULL;
        g_autoptr(GArray) before = codes;
        codes = expand(study, atlas, known, before, depth);
        if (!study_check_time(study, error))
            return NULL;
        /* The first level says little of the growth to come, and a cluster's time
         * includes the wait for its workers. */
        double seconds = study->options->cluster.port ? 0 : clock_now() - start;
        if (depth > 0 && codes->len &&
            !check_forecast(study,
                            forecast(atlas->scores->len, codes->len,
                                     (double)codes->len / before->len, atlas->length - depth - 1),
                            seconds / codes->len, error))
            return NULL;
    }
    return g_steal_pointer(&atlas);
}

void atlas_free(Atlas *atlas) {
    g_array_unref(atlas->scores);
    g_array_unref(atlas->next);
    g_free(atlas);
}
