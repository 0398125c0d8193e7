/* A line is `SCORE MICROSECONDS AT REMOVED GENE...`. The first edits an empty sequence. */
#include "recipe/climb.h"

static const double MICRO = 1e6;
enum { LONGEST_TEXT = 1 << 17 };
enum { WORD_SCORE, WORD_TIME, WORD_AT, WORD_REMOVED, WORD_GENES };

static void follow(Trial *leader, const Trial *trial) {
    if (trial->score < leader->score ||
        (trial->score == leader->score && trial->sequence.length <= leader->sequence.length))
        *leader = *trial;
}

Climb *climb_new(Part part, const Trial *start) {
    Climb *climb = g_new(Climb, 1);
    *climb = (Climb){part, {.score = SCORE_FAILED}, g_string_new(NULL)};
    climb_add(climb, start, 0);
    return climb;
}

void climb_free(Climb *climb) {
    g_string_free(climb->text, true);
    g_free(climb);
}

void climb_add(Climb *climb, const Trial *trial, double seconds) {
    if (trial->score == SCORE_FAILED || climb->text->len > LONGEST_TEXT)
        return;
    Splice splice = sequence_compare(&climb->leader.sequence, &trial->sequence);
    Sequence added = {splice.added};
    memcpy(added.genes, trial->sequence.genes + splice.at, splice.added * sizeof(Gene));
    g_autofree char *genes = part_format(climb->part, &added);
    g_string_append_printf(climb->text, "%.15g %.0f %u %u %s\n", trial->score, seconds * MICRO,
                           splice.at, splice.removed, genes);
    follow(&climb->leader, trial);
}

static bool read_trial(Part part, const Words *line, Trial *trial, GError **error) {
    const char *const *words = words_of(line);
    unsigned length = trial->sequence.length;
    uint64_t at, removed;
    Sequence added;
    if (line->len < WORD_GENES ||
        !g_ascii_string_to_unsigned(words[WORD_AT], 10, 0, length, &at, NULL) ||
        !g_ascii_string_to_unsigned(words[WORD_REMOVED], 10, 0, length - at, &removed, NULL))
        return fail(error, ERROR_LOCK, "a trial is malformed");
    if (!part_read(part, words + WORD_GENES, &added, error))
        return false;
    trial->score = g_ascii_strtod(words[WORD_SCORE], NULL);
    sequence_remove(&trial->sequence, (unsigned)at, (unsigned)removed);
    for (unsigned i = 0; i < added.length; i++)
        sequence_insert(&trial->sequence, (unsigned)at + i, added.genes[i]);
    return true;
}

bool climb_read(Part part, const char *text, TrialVisitor visit, void *data, GError **error) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    Trial leader = {.score = SCORE_FAILED};
    for (char **line = lines; *line && **line; line++) {
        g_autoptr(Words) words = words_split(*line);
        Trial trial = leader;
        if (!read_trial(part, words, &trial, error))
            return false;
        if (line != lines)
            visit(&leader, &trial, g_ascii_strtod(words_of(words)[WORD_TIME], NULL) / MICRO, data);
        follow(&leader, &trial);
    }
    return true;
}
