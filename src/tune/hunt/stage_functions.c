/* A search for each function, on its slice. What a probe gains per second depends little on a
 * function's size and much on how long it has gone without a gain. So in each round every function
 * searches until it has stalled for the same number of probes, and that number grows. */
#include "tune/hunt/hunt.h"

#include "recipe/starts.h"
#include "support/process.h"

/* Probes without a gain after which a function sits out the round. */
static const double FIRST_PATIENCE = 10;
static const double PATIENCE_GROWTH = 1.4;

/* The part of the stage that is kept for minimising. */
static const double MINIMISING_SHARE = 0.08;

/* Probes without a gain after which it drops out for good: so many for each of its bytes. */
static const double PATIENCE_PER_BYTE = 0.6;
static const double MOST_PATIENCE = 1000;

typedef struct {
    Unit *unit;
    Space *space;
    GPtrArray *slices;
    long probes;    /* Left for this part of the stage. */
    long reserve;   /* For minimising. */
    long searching; /* Its pieces that are not done. */
} Cut;

typedef struct {
    Cut *cut;
    const Slice *slice;
    Search *search; /* NULL until its first round. */
    Climb *climb;   /* NULL while it is not searching. */
    Score first;    /* Of the steps that it had. */
    long quota;     /* Probes that it has left in the round under way. */
    bool done;
} Piece;

typedef struct {
    Hunt *hunt;
    double deadline;
    double share;
    Cut *cuts;
    GArray *pieces; /* The largest first. */
    double patience;
} Stage;

static void cut_unit(unsigned index, void *data) {
    const Stage *stage = data;
    Unit *unit = stage->hunt->units->pdata[index];
    stage->cuts[index] =
        (Cut){unit, space_of_part(PART_FUNCTIONS, stage->hunt->bounds, &unit->job->target)};
    stage->cuts[index].probes = unit_grant(unit, stage->share * (1 - MINIMISING_SHARE));
    stage->cuts[index].reserve = unit_grant(unit, stage->share) - stage->cuts[index].probes;
    if (unit->best && !unit->is_settled && (!unit->edited || g_hash_table_size(unit->edited)) &&
        !allowance_is_spent(&(Allowance){stage->deadline, unit->purse}))
        stage->cuts[index].slices = prober_cut(stage->hunt->prober, unit, unit->best);
}

static int compare_pieces(const void *a, const void *b) {
    size_t first = g_bytes_get_size(((const Piece *)a)->slice->bitcode);
    size_t second = g_bytes_get_size(((const Piece *)b)->slice->bitcode);
    return (first < second) - (first > second);
}

static void list_pieces(Stage *stage) {
    for (Cut *cut = stage->cuts; cut < stage->cuts + stage->hunt->units->len; cut++)
        for (unsigned i = 0; cut->slices && i < cut->slices->len; i++)
            g_array_append_vals(stage->pieces, &(Piece){cut, cut->slices->pdata[i]},
                                !cut->unit->edited ||
                                    g_hash_table_contains(cut->unit->edited,
                                                          ((Slice *)cut->slices->pdata[i])->name));
    g_array_sort(stage->pieces, compare_pieces);
}

static Score score_steps(const Stage *stage, const Piece *piece, const Sequence *steps) {
    return prober_score_slice(stage->hunt->prober, piece->slice,
                              &piece->cut->unit->best->parts[PART_KNOBS], steps);
}

static void begin_search(const Stage *stage, Piece *piece) {
    const Sequence *steps = recipe_steps(piece->cut->unit->best, piece->slice->name);
    piece->first = score_steps(stage, piece, steps);
    piece->done = piece->first < stage->hunt->least;
    piece->search = search_new(stage->hunt->method, piece->cut->space, steps, piece->first,
                               hash_number(stage->hunt->seed, piece->slice->key));
    piece->climb = climb_new(PART_FUNCTIONS, &piece->search->start);
    const Unit *unit = piece->cut->unit;
    piece->search->adviser =
        hunt_adviser(stage->hunt, unit, PART_FUNCTIONS, &piece->slice->properties);
    if (stage->hunt->rival)
        search_hint(piece->search, recipe_steps(stage->hunt->rival, piece->slice->name));
    /* A function with steps of its own has been through the starts, unless it has changed. */
    if (steps != &unit->best->parts[PART_FUNCTIONS] && !unit->edited)
        return;
    g_autoptr(GPtrArray) starts = hunt_starts(stage->hunt, unit, piece->slice);
    for (unsigned i = 0; i < starts->len; i++)
        search_hint(piece->search, &((Recipe *)starts->pdata[i])->parts[PART_FUNCTIONS]);
}

static bool has_stalled(const Search *search) {
    return search->method != &method_minimise &&
           search->stalled > MIN(PATIENCE_PER_BYTE * search->best_score, MOST_PATIENCE);
}

static void run_piece(unsigned index, void *data) {
    const Stage *stage = data;
    Piece *piece = &g_array_index(stage->pieces, Piece, index);
    Allowance allowance = {stage->deadline, piece->quota};
    if (!piece->search && hunt_take(stage->hunt, &allowance, 1))
        begin_search(stage, piece);
    while (piece->search && !piece->done && !allowance_is_spent(&allowance) &&
           piece->search->stalled < stage->patience) {
        Search *search = piece->search;
        Sequence steps;
        piece->done = has_stalled(search) || !search_ask(search, &steps);
        if (piece->done || !hunt_take(stage->hunt, &allowance, 1))
            break;
        Score before = search->best_score;
        double start = clock_now();
        Trial trial = {steps, score_steps(stage, piece, &steps)};
        if (piece->climb)
            climb_add(piece->climb, &trial, clock_now() - start);
        search_tell(search, &steps, trial.score, NULL);
        if (before < piece->cut->unit->baseline && search->best_score < before)
            hunt_note_gain(stage->hunt, before - search->best_score);
    }
    piece->quota = allowance.probes;
}

static void charge(Cut *cut, long probes) {
    cut->probes -= probes;
    cut->unit->purse -= probes;
}

/* False if no function was left to search. A unit's probes that are too few to go round go to its
 * largest. */
static bool run_round(Stage *stage) {
    Piece *first = (Piece *)stage->pieces->data, *end = first + stage->pieces->len;
    bool is_searching = false;
    for (const Piece *piece = first; piece != end; piece++)
        piece->cut->searching += !piece->done;
    for (Piece *piece = first; piece != end; piece++) {
        Cut *cut = piece->cut;
        long part = piece->done ? 0 : cut->probes / cut->searching--;
        piece->quota = piece->done ? 0 : MIN(MAX(part, (long)FIRST_PATIENCE), cut->probes);
        charge(cut, piece->quota);
        is_searching |= piece->quota > 0;
    }
    crew_run(stage->hunt->prober->crew, stage->pieces->len, run_piece, stage);
    for (const Piece *piece = first; piece != end; piece++)
        charge(piece->cut, -piece->quota);
    return is_searching;
}

static void run_rounds(Stage *stage, double patience) {
    stage->patience = patience;
    while (!allowance_is_spent(&(Allowance){stage->deadline, 1}) && run_round(stage))
        stage->patience *= PATIENCE_GROWTH;
}

static bool has_gained(const Piece *piece) {
    return piece->search && piece->search->best_score < piece->first;
}

static void turn_to_minimising(const Hunt *hunt, Piece *piece) {
    g_autoptr(Climb) climb = g_steal_pointer(&piece->climb);
    if (climb)
        hunt_remember(hunt, piece->cut->unit, piece->slice->name, &piece->slice->properties, climb);
    piece->done = !has_gained(piece);
    if (piece->done)
        return;
    g_autoptr(Search) search = piece->search;
    piece->search =
        search_new(&method_minimise, search->space, &search->best, search->best_score, 0);
}

/* Functions that were tuned apart can lose together what the outliner shared between them. */
static void assemble(unsigned index, void *data) {
    const Stage *stage = data;
    Unit *unit = stage->cuts[index].unit;
    if (!unit->unscored)
        return;
    Score score = prober_score_unit(stage->hunt->prober, unit, unit->unscored);
    hunt_offer(stage->hunt, unit, unit->unscored, score, false);
    if (score != SCORE_FAILED)
        recipe_replace(&unit->unscored, NULL);
}

static void collect(Piece *piece) {
    Unit *unit = piece->cut->unit;
    if (has_gained(piece)) {
        if (!unit->unscored)
            unit->unscored = recipe_copy(unit->best);
        recipe_set_steps(unit->unscored, piece->slice->name, &piece->search->best);
    }
    g_clear_pointer(&piece->search, search_free);
}

void stage_functions(Hunt *hunt, double deadline, double share) {
    g_autofree Cut *cuts = g_new(Cut, hunt->units->len);
    g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(Piece));
    Stage stage = {hunt, allowance_share((Allowance){deadline}, 1 - MINIMISING_SHARE).deadline,
                   share, cuts, pieces};
    crew_run(hunt->prober->crew, hunt->units->len, cut_unit, &stage);
    list_pieces(&stage);
    run_rounds(&stage, FIRST_PATIENCE);

    stage.deadline = deadline;
    for (unsigned i = 0; i < hunt->units->len; i++)
        cuts[i].probes += cuts[i].reserve;
    for (unsigned i = 0; i < pieces->len; i++)
        turn_to_minimising(hunt, &g_array_index(pieces, Piece, i));
    run_rounds(&stage, MOST_PATIENCE);

    /* An edited unit's start has no score yet, and keeps its place until `assemble` gives it one.
     */
    for (unsigned i = 0; i < hunt->units->len; i++)
        if (cuts[i].slices && cuts[i].unit->score != SCORE_FAILED)
            recipe_replace(&cuts[i].unit->unscored, NULL);
    for (unsigned i = 0; i < pieces->len; i++)
        collect(&g_array_index(pieces, Piece, i));
    crew_run(hunt->prober->crew, hunt->units->len, assemble, &stage);
    for (unsigned i = 0; i < hunt->units->len; i++) {
        space_free(cuts[i].space);

        g_clear_pointer(&cuts[i].slices, g_ptr_array_unref);
    }
}
