/* The neighbours of a schedule. */
#include "loops/plan/starts.h"

static void add_insertion(GArray *near, Sequence schedule, unsigned at, Gene gene) {
    sequence_insert(&schedule, at, gene);
    g_array_append_val(near, schedule);
}

/* Moves that the part which ends here lacks. */
static void add_insertions(GArray *near, const Sequence *schedule, unsigned first, unsigned end) {
    Sequence own = {end - first};
    memcpy(own.genes, schedule->genes + first, own.length * sizeof *own.genes);
    Wishes wishes;
    schedule_interpret(&own, &wishes);
    const Layout *layout = wishes.layouts;
    unsigned stream = layout->order[MOST_DEPTH - 1];
    if (!layout->tiles_ahead && stream != layout->vector)
        add_insertion(near, *schedule, end, move_make(MOVE_PREFETCH, layout->lines_ahead, 1, 0));
    if (!layout->lines_ahead)
        add_insertion(near, *schedule, end, move_make(MOVE_PREFETCH, 8, layout->tiles_ahead, 0));
    if (layout->counts[stream] == 1)
        add_insertion(near, *schedule, end, move_make(MOVE_JAM, stream + 1, 2, 0));
    FOR_EACH_DIM (dim, ~layout->packs & ~DIM(stream))
        if (layout->packs && (layout->counts[dim] > 1 || dim == layout->vector))
            add_insertion(near, *schedule, end, move_make(MOVE_PACK, dim + 1, 0, 0));
    if (!layout->tile_count && stream == layout->vector)
        add_insertion(near, *schedule, end, move_make(MOVE_TILE, stream + 1, 1024, 0));
}

static void add_variations(GArray *near, const Sequence *schedule, unsigned at, int distance) {
    const Gene *gene = &schedule->genes[at];
    for (unsigned i = gene->kind != MOVE_PREFETCH; i < 2; i++) {
        for (int value = gene->values[i] - distance;
             gene->values[i] && value <= gene->values[i] + distance; value += 2 * distance) {
            Sequence other = *schedule;
            other.genes[at].values[i] = (uint8_t)value;
            g_array_append_vals(
                near, &other,
                value >= 1 && value <= (int)parameter_choices(&MOVES[gene->kind].parameters[i]));
        }
    }
}

GArray *schedules_near(const Sequence *schedule) {
    GArray *near = g_array_new(false, false, sizeof(Sequence));
    for (unsigned first = 0, at = 0; at <= schedule->length; at++) {
        if (at < schedule->length && schedule->genes[at].kind != MOVE_PART)
            continue;
        if (at > first && schedule->genes[at - 1].kind > MOVE_PART)
            add_insertions(near, schedule, first, at);
        first = at + 1;
    }
    for (int distance = 1; distance <= 2; distance++) {
        for (unsigned at = schedule->length; at-- > 0;) {
            Move move = schedule->genes[at].kind;
            Sequence shorter = *schedule;
            sequence_remove(&shorter, at, 1);
            if (move == MOVE_TILE || move == MOVE_JAM ||
                (distance == 1 && (move == MOVE_PREFETCH || move == MOVE_VECTOR)))
                add_variations(near, schedule, at, distance);
            if (distance == 1 ? move >= MOVE_PACK : move == MOVE_TILE)
                g_array_append_val(near, shorter);
        }
    }
    return near;
}
