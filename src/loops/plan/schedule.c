/* The table of moves. A parameter's listed values are part of the lock format: add, never remove.
 */
#include "loops/plan/schedule.h"

#define NUMBERS "1 2 3 4 5 6 7"
#define LOOP {"loop", NUMBERS}

const MoveRow MOVES[MOVE_COUNT] = {
    [MOVE_KEEP] = {"keep", "Leaves the outermost loops as they are", {{"loops", "1 2 3 4 5 6"}}},
    [MOVE_DISTRIBUTE] = {"distribute",
                         "Gives statements loops of their own wherever they can have them"},
    [MOVE_FUSE] = {"fuse", "Puts all statements in the same loops"},
    [MOVE_PART] = {"part",
                   "Makes the moves after it apply to this group of statements",
                   {{"number", NUMBERS " 8"}}},
    [MOVE_SKEW] = {"skew",
                   "Adds a multiple of an outer counter to a loop's",
                   {LOOP, {"by", NUMBERS}, {"times", "1 2 3 4 6 8"}}},
    [MOVE_INTERCHANGE] = {"interchange", "Makes a loop the innermost", {LOOP}},
    [MOVE_TILE] =
        {"tile",
         "Adds a loop over blocks of iterations, inside any earlier ones",
         {LOOP,
          {"size",
           "1 2 4 8 12 16 24 32 48 64 96 128 192 256 384 512 768 1024 1536 2048 3072 4096 8192"}}},
    [MOVE_JAM] = {"jam",
                  "Unrolls a loop, and jams the copies into the innermost",
                  {LOOP, {"by", NUMBERS " 8 9 10 11 12 14 16"}}},
    [MOVE_VECTOR] = {"vector", "Runs a loop in vectors", {LOOP, {"lanes", "2 4 8 16 32 64"}}},
    [MOVE_PACK] = {"pack", "Copies the operands that vary with a loop into panels", {LOOP}},
    [MOVE_PREFETCH] = {"prefetch",
                       "Fetches operands so many cache lines, and results so many tiles, ahead",
                       {{"lines", "2 4 8 16 32"}, {"tiles", "1 2 4"}}},
    [MOVE_UNROLL] = {"unroll",
                     "Unrolls the loops around register tiles, where their bounds are constant"},
};

Gene move_make(Move move, double first, double second, double third) {
    const double numbers[] = {first, second, third};
    Gene gene = {(uint16_t)move};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        gene.values[i] =
            numbers[i] > 0 ? (uint8_t)parameter_nearest(&MOVES[move].parameters[i], numbers[i]) : 0;
    return gene;
}

unsigned move_number(const Gene *gene, unsigned parameter) {
    return parameter_number(&MOVES[gene->kind].parameters[parameter], gene->values[parameter]);
}

void schedule_write(const Sequence *schedule, GString *text) {
    for (const Gene *gene = schedule->genes; gene < schedule->genes + schedule->length; gene++) {
        g_string_append_printf(text, " %s", MOVES[gene->kind].name);
        parameters_write(MOVES[gene->kind].parameters, gene, true, text);
    }
}

bool schedule_read(const char *const *words, Sequence *schedule, GError **error) {
    for (*schedule = (Sequence){}; *words; words++) {
        Gene gene = {};
        while (gene.kind < MOVE_COUNT && !spelling_names(*words, MOVES[gene.kind].name))
            gene.kind++;
        if (gene.kind == MOVE_COUNT)
            return fail(error, ERROR_LOCK, "unknown move '%s'", *words);
        if (schedule->length == SEQUENCE_CAPACITY)
            return fail(error, ERROR_LOCK, "a line may hold at most %d moves", SEQUENCE_CAPACITY);
        if (!parameters_read(MOVES[gene.kind].parameters, *words, &gene, error))
            return false;
        sequence_append(schedule, gene);
    }
    return true;
}

static void make_innermost(Layout *layout, unsigned dim) {
    unsigned to = 0;
    for (unsigned from = 0; from < MOST_DEPTH; from++)
        if (layout->order[from] != dim)
            layout->order[to++] = layout->order[from];
    layout->order[to] = dim;
}

static void move_loop(Layout *layout, const Gene *gene, unsigned dim, unsigned amount) {
    if (gene->kind == MOVE_INTERCHANGE)
        make_innermost(layout, dim);
    if (gene->kind == MOVE_PACK)
        layout->packs |= DIM(dim);
    if (amount == 0)
        return;
    if (gene->kind == MOVE_SKEW && amount <= dim)
        layout->skews[dim][amount - 1] = MAX(move_number(gene, 2), 1);
    if (gene->kind == MOVE_TILE && layout->tile_count < MOST_TILES)
        layout->tiles[layout->tile_count++] = (Tile){dim, amount};
    if (gene->kind == MOVE_JAM)
        layout->counts[dim] = amount;
    if (gene->kind == MOVE_VECTOR) {
        layout->vector = dim;
        layout->lanes = amount;
    }
}

void schedule_interpret(const Sequence *schedule, Wishes *wishes) {
    *wishes = (Wishes){};
    for (Layout *layout = wishes->layouts; layout < wishes->layouts + MOST_PARTS; layout++) {
        *layout = (Layout){.vector = NO_DIM, .lanes = 1};
        for (unsigned dim = 0; dim < MOST_DEPTH; dim++) {
            layout->order[dim] = dim;
            layout->counts[dim] = 1;
        }
    }
    Layout *layout = wishes->layouts;
    for (const Gene *gene = schedule->genes; gene < schedule->genes + schedule->length; gene++) {
        unsigned first = move_number(gene, 0), second = move_number(gene, 1);
        if (gene->kind == MOVE_KEEP) {
            wishes->kept = first;
        } else if (gene->kind == MOVE_DISTRIBUTE || gene->kind == MOVE_FUSE) {
            wishes->grouping = gene->kind == MOVE_FUSE ? GROUP_TOGETHER : GROUP_APART;
        } else if (gene->kind == MOVE_PART) {
            layout = wishes->layouts + MAX(first, 1) - 1;
        } else if (gene->kind == MOVE_PREFETCH) {
            layout->lines_ahead = first;
            layout->tiles_ahead = second;
        } else if (gene->kind == MOVE_UNROLL) {
            layout->unrolls = true;
        } else if (first) {
            move_loop(layout, gene, first - 1, second);
        }
    }
}
