/* Spreads the atlas into a table of heights, which are the ranks of the scores. */
#include "study/landscape.h"

#include "study/terrain.h"

/* The surface has prefixes and suffixes of up to this length, while it has at most so many cells.
 */
enum { SURFACE_HALF = 2, MOST_CELLS = 100000 };

static int compare_scores(const void *a, const void *b) {
    return (*(const Score *)a > *(const Score *)b) - (*(const Score *)a < *(const Score *)b);
}

static GArray *distinct_scores(const Atlas *atlas) {
    GArray *scores = g_array_copy(atlas->scores);
    g_array_sort(scores, compare_scores);
    Score *all = (Score *)scores->data;
    unsigned kept = 0;
    for (unsigned i = 0; i < scores->len; i++)
        if (kept == 0 || all[i] != all[kept - 1])
            all[kept++] = all[i];
    return g_array_set_size(scores, kept);
}

/* The state of each sequence of this length, by code. */
static uint32_t *spread(const Atlas *atlas, unsigned length) {
    uint32_t *states = g_new0(uint32_t, atlas_count_sequences(atlas->letters, length));
    states[0] = STATE_ROOT;
    size_t size = 1;
    for (unsigned depth = 0; depth < length; depth++) {
        size *= atlas->letters;
        for (size_t code = size; code-- > 0;)
            states[code] =
                atlas_step(atlas, states[code / atlas->letters], (unsigned)(code % atlas->letters));
    }
    return states;
}

static json_t *json_counts(const GArray *counts) {
    json_t *list = json_array();
    for (unsigned i = 0; i < counts->len; i++)
        json_array_append_new(list, json_integer((json_int_t)g_array_index(counts, uint64_t, i)));
    return list;
}

static json_t *json_minima(const Relief *relief, const GArray *scores) {
    json_t *by_score = json_array();
    json_int_t totals[2] = {};
    for (unsigned height = 0; height < scores->len; height++) {
        json_int_t strict = (json_int_t)g_array_index(relief->strict, uint64_t, height);
        json_int_t nonstrict = (json_int_t)g_array_index(relief->nonstrict, uint64_t, height);
        totals[0] += strict;
        totals[1] += nonstrict;
        if (strict || nonstrict)
            json_array_append_new(by_score,
                                  json_pack("{so sI sI}", "score",
                                            json_score(g_array_index(scores, Score, height)),
                                            "strict", strict, "nonstrict", nonstrict));
    }
    return json_pack("{sI sI so so}", "strict", totals[0], "nonstrict", totals[1], "by_score",
                     by_score, "by_depth", json_counts(relief->depths));
}

static json_t *json_patience(const Relief *relief, const Atlas *atlas) {
    unsigned neighbours = atlas->length * (atlas->letters - 1);
    json_t *list = json_array();
    for (unsigned tried = 1; tried <= neighbours; tried++)
        json_array_append_new(list, json_pack("{si sf sf}", "neighbours", (int)tried, "percent",
                                              100.0 * tried / neighbours, "probability",
                                              relief_chance_downhill(relief, neighbours, tried)));
    return list;
}

static json_t *json_strings(const Study *study, const Atlas *atlas, unsigned length) {
    json_t *list = json_array();
    for (uint64_t code = 0; code < atlas_count_sequences(atlas->letters, length); code++) {
        Sequence string = atlas_decode(study, code, length);
        json_array_append_new(list, study_spell(study, &string));
    }
    return list;
}

static json_t *json_surface(const Study *study, const Atlas *atlas) {
    unsigned length = MIN(atlas->length, 2 * SURFACE_HALF);
    while (atlas_count_sequences(atlas->letters, length) > MOST_CELLS)
        length--;
    g_autofree uint32_t *states = spread(atlas, length);
    uint64_t columns = atlas_count_sequences(atlas->letters, length / 2);
    json_t *rows = json_array();
    for (uint64_t code = 0; code < atlas_count_sequences(atlas->letters, length); code++) {
        if (code % columns == 0)
            json_array_append_new(rows, json_array());
        json_array_append_new(json_array_get(rows, code / columns),
                              json_score(atlas_score(atlas, states[code])));
    }
    return json_pack("{so so so}", "prefixes", json_strings(study, atlas, length - length / 2),
                     "suffixes", json_strings(study, atlas, length / 2), "scores", rows);
}

json_t *landscape_survey(const Study *study, const Atlas *atlas) {
    g_autoptr(GArray) scores = distinct_scores(atlas);
    g_autofree unsigned *ranks = g_new(unsigned, atlas->scores->len);
    for (uint32_t state = 0; state < atlas->scores->len; state++)
        g_array_binary_search(scores, &(Score){atlas_score(atlas, state)}, compare_scores,
                              &ranks[state]);
    g_autofree uint32_t *heights = spread(atlas, atlas->length);
    for (size_t code = 0; code < atlas->sequences; code++)
        heights[code] = ranks[heights[code]];
    g_auto(Relief) relief = terrain_survey(
        &(Terrain){atlas->letters, atlas->length, atlas->sequences, heights, scores->len});
    return json_pack("{so so so so}", "minima", json_minima(&relief, scores), "downhill_steps",
                     json_counts(relief.steps), "patience", json_patience(&relief, atlas),
                     "surface", json_surface(study, atlas));
}
