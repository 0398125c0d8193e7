/* Small shapes get code of their own. The rest share variants that work for any sizes, one for each
 * value of the flags and each order of magnitude. */
#include "tune/nests/quests.h"

/* Iterations of a small shape's longest loop; and of a loop that may be fixed among large ones. */
enum { SMALL_LOOP = 64, FIXED_LOOP = 16 };

/* Small shapes of one nest, and the part of their time that one must have. A call costs as much as
 * so many iterations. */
enum { MOST_SMALL = 12, CALL_WORK = 500 };
static const double LEAST_SMALL_SHARE = 0.002;

/* Shapes that differ by more than this in work are better served apart. Less work than the last is
 * not worth the tests and the buffer, unless it was timed. */
static const double WIDEST_RANGE = 300;
enum { LEAST_WORK = 1024 };

/* Values that the run did not show are served too, if there are no more flags than this. */
enum { MOST_FREE_FLAGS = 3 };

enum { PAGE_OF_FLOATS = 1024 };

static const double SMALL_EFFORT = 1, LARGE_EFFORT = 5;

static void quest_free(void *data) {
    g_array_unref(((Quest *)data)->samples);
    g_free(data);
}

GPtrArray *quests_new(void) {
    return g_ptr_array_new_with_free_func(quest_free);
}

static GArray *samples_new(void) {
    return g_array_new(false, false, sizeof(Sample));
}

static const Sample *sample_at(const GArray *samples, unsigned index) {
    return &g_array_index(samples, Sample, index);
}

static Quest *add_quest(GPtrArray *quests, Record *record, const Sample *sample, uint32_t given,
                        double effort) {
    Quest quest = {record, record->name, g_array_append_vals(samples_new(), sample, 1), effort};
    quest.variant.shape = sample->shape;
    quest.variant.shape.given = given;
    g_ptr_array_add(quests, g_memdup2(&quest, sizeof quest));
    return quests->pdata[quests->len - 1];
}

static bool is_small(const Sample *sample) {
    return sample->longest <= SMALL_LOOP &&
           sample->work <= (int64_t)SMALL_LOOP * SMALL_LOOP * SMALL_LOOP;
}

static double heat_of(const Sample *sample) {
    return sample->calls * (double)(sample->work + CALL_WORK);
}

static int compare_heats(const void *a, const void *b) {
    return (heat_of(a) < heat_of(b)) - (heat_of(a) > heat_of(b));
}

static int compare_works(const void *a, const void *b) {
    return (((const Sample *)a)->work < ((const Sample *)b)->work) -
           (((const Sample *)a)->work > ((const Sample *)b)->work);
}

/* Those of its sizes that are no greater than this, and not 0. */
static uint32_t sizes_up_to(const Sample *sample, int64_t most) {
    uint32_t sizes = 0;
    for (unsigned i = 0; i < MOST_SIZES; i++)
        sizes |= sample->shape.of[i] > 0 && sample->shape.of[i] <= most ? 1U << i : 0;
    return sizes & sample->shape.given;
}

/* What any variant for it is specific to. */
static uint32_t essentials_of(const Record *record, const Sample *sample) {
    return record->flags | (sample->strides & sizes_up_to(sample, 1));
}

static uint32_t agreement_of(const Sample *a, const Sample *b) {
    uint32_t sizes = 0;
    for (unsigned i = 0; i < MOST_SIZES; i++)
        sizes |= a->shape.of[i] == b->shape.of[i] ? 1U << i : 0;
    return sizes;
}

/* Returns the samples that are left over. */
static GArray *plan_small(Record *record, GPtrArray *quests) {
    double total = 0;
    unsigned count = 0;
    GArray *rest = samples_new();
    for (unsigned i = 0; i < record->samples->len; i++)
        total +=
            is_small(sample_at(record->samples, i)) ? heat_of(sample_at(record->samples, i)) : 0;
    for (unsigned i = 0; i < record->samples->len; i++) {
        const Sample *sample = sample_at(record->samples, i);
        if (is_small(sample) && heat_of(sample) >= LEAST_SMALL_SHARE * total &&
            count++ < MOST_SMALL)
            add_quest(quests, record, sample, sample->shape.given, SMALL_EFFORT);
        else
            g_array_append_vals(rest, sample, 1);
    }
    return rest;
}

static bool add_made_up(Prober *prober, Quest *quest, Sample sample) {
    g_autoptr(GArray) alone = g_array_append_vals(samples_new(), &sample, 1);
    g_autoptr(Words) reasons = ask_gauges(prober, quest->record, alone);
    bool suits = reasons && !*words_of(reasons)[0] && sample_at(alone, 0)->work <= sample.work;
    g_array_append_vals(quest->samples, sample_at(alone, 0), suits);
    return suits;
}

/* Rows a power of two apart compete for the same sets of a cache, and a schedule that is timed on
 * no such shape can run at half its speed there. Strides grow to that, unless the work would too.
 */
static void add_round_shape(Prober *prober, Quest *quest) {
    Sample padded = *sample_at(quest->samples, quest->samples->len / 2),
           cropped = *sample_at(quest->samples, 0);
    uint32_t long_strides =
        padded.strides & sizes_up_to(&padded, G_MAXINT64) & ~sizes_up_to(&padded, SMALL_LOOP);
    padded.calls = cropped.calls = 0;
    for (unsigned i = 0; i < MOST_SIZES; i++) {
        if (long_strides >> i & 1)
            padded.shape.of[i] =
                MAX(INT64_C(1) << g_bit_storage((gulong)padded.shape.of[i] - 1), PAGE_OF_FLOATS);
        if (cropped.shape.of[i] > SMALL_LOOP)
            cropped.shape.of[i] = INT64_C(1) << (g_bit_storage((gulong)cropped.shape.of[i]) - 1);
    }
    if (long_strides && !add_made_up(prober, quest, padded))
        add_made_up(prober, quest, cropped);
}

/* For some samples, by falling work: the first, the last and one between. */
static void plan_range(Prober *prober, Record *record, const Sample *first, const Sample *last,
                       int64_t least_work, GPtrArray *quests) {
    uint32_t essentials = essentials_of(record, first), fixed = sizes_up_to(first, FIXED_LOOP);
    for (const Sample *sample = first; sample <= last; sample++)
        fixed &= agreement_of(first, sample);
    Quest *quest = add_quest(quests, record, first, essentials | fixed,
                             !is_small(first) ? LARGE_EFFORT : SMALL_EFFORT);
    g_array_append_vals(quest->samples, first + (last - first) / 2, last - first > 1);
    g_array_append_vals(quest->samples, last, last > first);
    add_round_shape(prober, quest);
    quest->variant.least_work = least_work;
    if (fixed & ~essentials)
        add_quest(quests, record, last, essentials, 0)->variant.least_work = least_work;
}

/* `group` has the samples with the same essentials that have no variant yet. */
static void plan_group(Prober *prober, Record *record, const Sample *any, GArray *group,
                       GPtrArray *quests) {
    if (group->len == 0) {
        add_quest(quests, record, any, essentials_of(record, any), 0)->variant.least_work =
            MIN(any->work, LEAST_WORK);
        return;
    }
    g_array_sort(group, compare_works);
    const Sample *first = sample_at(group, 0), *last = sample_at(group, group->len - 1),
                 *split = first;
    double middle = sqrt((double)first->work * (double)last->work);
    if ((double)first->work > WIDEST_RANGE * (double)last->work) {
        while ((double)split->work > middle)
            split++;
        plan_range(prober, record, first, split - 1,
                   (int64_t)sqrt((double)split[-1].work * (double)split->work), quests);
    }
    plan_range(prober, record, split, last, MIN(last->work, LEAST_WORK), quests);
}

static bool is_in_group(const Record *record, const Sample *sample, const Sample *other) {
    uint32_t essentials = essentials_of(record, sample);
    return essentials == essentials_of(record, other) &&
           !(essentials & ~agreement_of(sample, other));
}

static void plan_other_flags(Prober *prober, Record *record, const Sample *like,
                             GPtrArray *quests) {
    g_autoptr(GArray) others = samples_new();
    uint32_t values = 0;
    do {
        Sample other = *like;
        for (unsigned i = 0; i < MOST_SIZES; i++)
            other.shape.of[i] = record->flags >> i & 1 ? values >> i & 1 : other.shape.of[i];
        bool is_seen = false;
        for (unsigned i = 0; i < record->samples->len; i++)
            is_seen |= !(record->flags & ~agreement_of(&other, sample_at(record->samples, i)));
        g_array_append_vals(others, &other, !is_seen);
    } while ((values = (values - record->flags) & record->flags));
    g_autoptr(Words) reasons = others->len ? ask_gauges(prober, record, others) : NULL;
    for (unsigned i = 0; reasons && i < others->len; i++)
        if (!*words_of(reasons)[i])
            add_quest(quests, record, sample_at(others, i),
                      essentials_of(record, sample_at(others, i)), 0)
                ->variant.least_work = LEAST_WORK;
}

void quests_plan(Prober *prober, Record *record, GPtrArray *quests) {
    g_array_sort(record->samples, compare_heats);
    g_autoptr(GArray) rest = plan_small(record, quests);
    g_array_sort(record->samples, compare_works);
    /* A group with strides of 1 comes before one that would take any. */
    for (int pass = MOST_SIZES; pass >= 0; pass--) {
        for (unsigned i = 0; i < record->samples->len; i++) {
            const Sample *sample = sample_at(record->samples, i);
            bool is_first = __builtin_popcount(essentials_of(record, sample)) == pass;
            for (unsigned j = 0; j < i; j++)
                is_first &= !is_in_group(record, sample, sample_at(record->samples, j));
            g_autoptr(GArray) group = samples_new();
            for (unsigned j = 0; is_first && j < rest->len; j++)
                g_array_append_vals(group, sample_at(rest, j),
                                    is_in_group(record, sample, sample_at(rest, j)));
            if (is_first)
                plan_group(prober, record, sample, group, quests);
        }
    }
    unsigned modest = 0;
    while (modest + 1 < record->samples->len && !is_small(sample_at(record->samples, modest + 1)))
        modest++;
    if (__builtin_popcount(record->flags) <= MOST_FREE_FLAGS)
        plan_other_flags(prober, record, sample_at(record->samples, modest), quests);
}
