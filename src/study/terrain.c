/* The strings that differ in one position lie on a line, at equal strides in the table. Each pass
 * goes over all the lines of one position, so memory is read in order. */
#include "study/terrain.h"

#include <string.h>

static GArray *counts_new(unsigned size) {
    return g_array_set_size(g_array_new(false, true, sizeof(uint64_t)), size);
}

static void count(GArray *counts, unsigned index) {
    if (index >= counts->len)
        g_array_set_size(counts, index + 1);
    g_array_index(counts, uint64_t, index)++;
}

/* What a string's neighbours are like. */
typedef struct {
    uint32_t *lowest; /* The code of the first lowest, if that is lower; otherwise its own. */
    uint16_t *lower;
    bool *has_equal;
} Surroundings;

static void look_along(const Terrain *terrain, const Surroundings *around, size_t first,
                       size_t stride) {
    const uint32_t *heights = terrain->heights;
    size_t end = first + stride * terrain->letters;
    size_t lowest = first;
    for (size_t at = first; at < end; at += stride)
        lowest = heights[at] < heights[lowest] ? at : lowest;
    for (size_t at = first; at < end; at += stride) {
        unsigned lower = 0, equal = 0;
        for (size_t other = first; other < end; other += stride) {
            lower += heights[other] < heights[at];
            equal += heights[other] == heights[at];
        }
        around->lower[at] += (uint16_t)lower;
        around->has_equal[at] |= equal > 1;
        if (lower && heights[lowest] < heights[around->lowest[at]])
            around->lowest[at] = (uint32_t)lowest;
    }
}

static void look_around(const Terrain *terrain, const Surroundings *around) {
    for (size_t at = 0; at < terrain->size; at++)
        around->lowest[at] = (uint32_t)at;
    size_t stride = terrain->size;
    for (unsigned position = 0; position < terrain->length; position++) {
        stride /= terrain->letters;
        for (size_t block = 0; block < terrain->size; block += stride * terrain->letters)
            for (size_t first = block; first < block + stride; first++)
                look_along(terrain, around, first, stride);
    }
}

/* From the lowest height within some distance of each string, the lowest within one more. */
static void widen(const Terrain *terrain, const uint32_t *near, uint32_t *wider) {
    memcpy(wider, near, terrain->size * sizeof *near);
    size_t stride = 1;
    for (unsigned position = 0; position < terrain->length;
         position++, stride *= terrain->letters) {
        size_t span = stride * terrain->letters;
        for (size_t block = 0; block < terrain->size; block += span) {
            for (size_t first = block; first < block + stride; first++) {
                uint32_t lowest = G_MAXUINT32;
                for (size_t at = first; at < block + span; at += stride)
                    lowest = MIN(lowest, near[at]);
                for (size_t at = first; at < block + span; at += stride)
                    wider[at] = MIN(wider[at], lowest);
            }
        }
    }
}

/* `minima` holds their codes, and is emptied. */
static GArray *measure_depths(const Terrain *terrain, GArray *minima) {
    GArray *depths = counts_new(1);
    uint32_t floor = G_MAXUINT32;
    for (unsigned i = 0; i < minima->len; i++)
        floor = MIN(floor, terrain->heights[g_array_index(minima, uint32_t, i)]);
    g_autofree uint32_t *near = g_memdup2(terrain->heights, terrain->size * sizeof *near);
    g_autofree uint32_t *wider = g_new(uint32_t, terrain->size);
    for (unsigned depth = 0; minima->len; depth++) {
        if (depth > 0) {
            widen(terrain, near, wider);
            memcpy(near, wider, terrain->size * sizeof *near);
        }
        for (unsigned i = minima->len; i-- > 0;) {
            uint32_t at = g_array_index(minima, uint32_t, i);
            if (terrain->heights[at] == floor || near[at] < terrain->heights[at]) {
                count(depths, depth);
                g_array_remove_index_fast(minima, i);
            }
        }
    }
    return depths;
}

Relief terrain_survey(const Terrain *terrain) {
    g_autofree uint32_t *lowest = g_new(uint32_t, terrain->size);
    g_autofree uint16_t *lower = g_new0(uint16_t, terrain->size);
    g_autofree bool *has_equal = g_new0(bool, terrain->size);
    look_around(terrain, &(Surroundings){lowest, lower, has_equal});
    Relief relief = {counts_new(terrain->levels), counts_new(terrain->levels), NULL, counts_new(1),
                     counts_new(1)};
    g_autoptr(GArray) minima = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t at = 0; at < terrain->size; at++) {
        unsigned steps = 0;
        for (uint32_t step = at; lowest[step] != step; step = lowest[step])
            steps++;
        count(relief.steps, steps);
        count(relief.choices, lower[at]);
        if (steps == 0) {
            count(has_equal[at] ? relief.nonstrict : relief.strict, terrain->heights[at]);
            g_array_append_val(minima, at);
        }
    }
    relief.depths = measure_depths(terrain, minima);
    return relief;
}

void relief_clear(Relief *relief) {
    GArray *all[] = {relief->strict, relief->nonstrict, relief->depths, relief->steps,
                     relief->choices};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        g_array_unref(all[i]);
}

double relief_chance_downhill(const Relief *relief, unsigned neighbours, unsigned tried) {
    double strings = 0, found = 0;
    for (unsigned lower = 1; lower < relief->choices->len; lower++) {
        double missed = 1;
        for (unsigned i = 0; i < tried && missed > 0; i++)
            missed *= (double)(neighbours - lower - i) / (neighbours - i);
        strings += (double)g_array_index(relief->choices, uint64_t, lower);
        found += (double)g_array_index(relief->choices, uint64_t, lower) * (1 - missed);
    }
    return strings > 0 ? found / strings : 0;
}
