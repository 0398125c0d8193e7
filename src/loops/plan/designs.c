/* There are two kinds of register tile. One keeps a block of results in registers while a reduction
 * streams past; its sizes follow Low and others, "Analytical modeling is enough for
 * high-performance BLIS". The other runs vectors along the innermost loop, for several outer
 * iterations at once. */
#include "loops/plan/designs.h"

#include <math.h>

/* Designs of one band, legal or not. */
enum { MOST_EXAMINED = 40 };

/* A reduction loop of no more iterations is unrolled whole; a nest of no longer loops may be. */
static const double SHORT_LOOP = 7, SHORT_NEST = 40;

/* The part of a cache that one block may take. */
static const double CACHE_SHARE = 0.4;
static const double MOST_SHARED_BYTES = 4 << 20;

/* Of a dim, so that an expanded scalar's array stays small; and of a loop that carries a stencil.
 */
static const double SCALAR_TILE = 1024, TIME_TILE = 16;

typedef struct {
    const Model *model;
    const Band *band;
    const Hardware *hardware;
    Caches caches;
    Sequence skews;
    Dims open, written, read, small;
    bool is_tiny, has_scalar;
    double bytes; /* Of an element. */
    double extents[MOST_DEPTH];
    double affinities[MOST_DEPTH]; /* Elements that are accessed with a stride of 1 along each. */
    double footprint;
    GPtrArray *reads; /* The principal's, in the band's dims. */
    GArray *designs;
    unsigned examined;
} Study;

typedef struct {
    unsigned vector, side, stream; /* Dims; the first two may be NO_DIM. */
    unsigned vectors, jam;
    bool packs, packs_side, unrolls;
    bool is_turned; /* The side moves fastest, while the vectors' panel stays in the first cache. */
} Design;

static double volume_of(const Study *study, Dims dims) {
    double volume = 1;
    FOR_EACH_DIM (dim, dims & study->open)
        volume *= study->extents[dim];
    return volume;
}

static void measure_extents(Study *study, const Shape *shape) {
    const Member *principal = &study->band->members[study->band->principal];
    Set domain = set_image(principal->statement->domain, &principal->place,
                           principal->statement->domain.depth),
        fixed = domain;
    for (unsigned symbol = FIRST_SIZE; symbol < FIRST_SIZE + study->model->nest->sizes; symbol++) {
        domain = set_given(domain, symbol, shape->of[symbol - FIRST_SIZE]);
        fixed = shape_gives(&study->model->shape, symbol)
                    ? set_given(fixed, symbol, shape->of[symbol - FIRST_SIZE])
                    : fixed;
    }
    study->is_tiny = true;
    FOR_EACH_DIM (dim, study->open) {
        int64_t least = 0, most = 0;
        set_least(domain, affine_symbol(dim), &least);
        set_least(domain, affine_scale(-1, affine_symbol(dim)), &most);
        study->extents[dim] = (double)(1 - most - least);
        bool is_fixed = set_least(fixed, affine_symbol(dim), &least) &&
                        set_least(fixed, affine_scale(-1, affine_symbol(dim)), &most) &&
                        (double)(1 - most - least) <= SHORT_NEST;
        study->small |= is_fixed && study->extents[dim] <= SHORT_LOOP ? DIM(dim) : 0;
        study->is_tiny &= is_fixed;
    }
}

static void measure_accesses(Study *study) {
    for (const Member *member = study->band->members;
         member < study->band->members + study->band->count; member++) {
        const Statement *statement = member->statement;
        bool is_principal = member == study->band->members + study->band->principal;
        FOR_EACH_ITEM (const Term, original, statement_accesses(statement)) {
            const Term *access =
                term_rewrite(original, (Rewriting){statement->domain, &member->counters});
            bool is_target = original == statement->target;
            study->has_scalar |= !access->array->base;
            FOR_EACH_DIM (dim, access->dims)
                study->affinities[dim] +=
                    term_direction(access, dim)
                        ? volume_of(study, access->dims) * (is_target ? 2.5 : 1)
                        : 0;
            if (!is_principal)
                continue;
            study->footprint += volume_of(study, access->dims) * (double)access->array->bytes;
            study->bytes = MAX(study->bytes, (double)access->array->bytes);
            *(is_target ? &study->written : &study->read) |= access->dims & study->open;
            if (!is_target)
                g_ptr_array_add(study->reads, (void *)access);
        }
    }
}

/* The arrays whose reads vary with all of some dims and with none of others. */
static unsigned count_reads(const Study *study, Dims with, Dims without) {
    g_autoptr(GHashTable) arrays = g_hash_table_new(NULL, NULL);
    FOR_EACH_ITEM (const Term, read, study->reads)
        if ((read->dims & with) == with && !(read->dims & without))
            g_hash_table_add(arrays, (void *)read->array);
    return g_hash_table_size(arrays);
}

static unsigned lanes_along(const Study *study, unsigned dim) {
    unsigned lanes = (unsigned)(study->hardware->vector_bytes / study->bytes);
    while (lanes > 2 && lanes >= 2 * study->extents[dim])
        lanes /= 2;
    return lanes;
}

/* No more than it takes to cover a short loop in as few tiles. */
static unsigned fit(unsigned count, double needed) {
    return needed > SHORT_NEST ? count : (unsigned)ceil(needed / ceil(needed / count));
}

static void add_move(Sequence *moves, Move move, unsigned dim, double amount) {
    sequence_append(moves, move_make(move, dim + 1, amount, 0));
}

static unsigned slow_dim(const Design *design) {
    return design->is_turned ? design->vector : design->side;
}

static unsigned fast_dim(const Design *design) {
    return design->is_turned ? design->side : design->vector;
}

/* A sum over several loops that must keep its order takes these one iteration at a time. */
static Dims summed_before(const Study *study, unsigned stream) {
    return study->band->forward & DIM(stream) ? 0
                                              : study->read & ~study->written & dims_below(stream);
}

static void add_blocks(const Study *study, const Design *design, Sequence *moves) {
    double operands =
        count_reads(study, DIM(design->vector) | DIM(design->stream), DIM(design->side)) > 1 ? 2
                                                                                             : 1;
    double depth = MIN(CACHE_SHARE * study->caches.first / (design->jam * study->bytes),
                       2 * CACHE_SHARE * study->caches.first / (SHORT_LOOP * sizeof(double)));
    Gene tile = move_make(MOVE_TILE, design->stream + 1, depth, 0);
    double panel = move_number(&tile, 1) * study->bytes * operands;
    add_move(moves, MOVE_TILE, slow_dim(design),
             study->has_scalar ? SCALAR_TILE
                               : MIN(CACHE_SHARE * study->caches.third, MOST_SHARED_BYTES) / panel);
    if (study->has_scalar)
        add_move(moves, MOVE_TILE, fast_dim(design), SCALAR_TILE);
    FOR_EACH_DIM (dim, summed_before(study, design->stream))
        add_move(moves, MOVE_TILE, dim, 1);
    sequence_append(moves, tile);
    add_move(moves, MOVE_TILE, fast_dim(design), CACHE_SHARE * study->caches.second / panel);
    add_move(moves, MOVE_PACK, design->vector, 0);
    if (design->packs_side)
        add_move(moves, MOVE_PACK, design->side, 0);
}

/* A block of a stencil, with what its steps in time add, is to stay in the second cache. */
static void add_time_tiles(const Study *study, Sequence *moves) {
    unsigned time = dims_first(study->open);
    double side = pow(CACHE_SHARE * study->caches.second / (2 * study->bytes),
                      1.0 / (dims_count(study->open) - 1));
    FOR_EACH_DIM (dim, study->open) {
        bool is_last = !(study->open >> (dim + 1));
        add_move(moves, MOVE_TILE, dim,
                 dim == time                    ? TIME_TILE
                 : dims_count(study->open) == 2 ? side / 4
                 : is_last                      ? SHORT_LOOP * side
                                                : side / 4);
    }
}

static Sequence spell(const Study *study, const Design *design) {
    Sequence moves = study->skews;
    Dims whole = study->small & ~study->written & ~DIM(design->stream) & ~DIM(design->vector) &
                 ~DIM(design->side) & ~summed_before(study, design->stream);
    if (moves.length)
        add_time_tiles(study, &moves);
    else if (design->packs)
        add_blocks(study, design, &moves);
    if (slow_dim(design) != NO_DIM)
        add_move(&moves, MOVE_INTERCHANGE, slow_dim(design), 0);
    if (fast_dim(design) != NO_DIM && fast_dim(design) != design->stream)
        add_move(&moves, MOVE_INTERCHANGE, fast_dim(design), 0);
    add_move(&moves, MOVE_INTERCHANGE, design->stream, 0);
    FOR_EACH_DIM (dim, whole)
        add_move(&moves, MOVE_JAM, dim, study->extents[dim]);
    if (design->side != NO_DIM)
        add_move(&moves, MOVE_JAM, design->side, fit(design->jam, study->extents[design->side]));
    if (design->vector != NO_DIM) {
        unsigned lanes = lanes_along(study, design->vector);
        add_move(&moves, MOVE_VECTOR, design->vector, lanes);
        add_move(&moves, MOVE_JAM, design->vector,
                 study->extents[design->vector] > SHORT_NEST
                     ? design->vectors
                     : fit(design->vectors, ceil(study->extents[design->vector] / lanes)));
    }
    if (design->packs)
        add_move(&moves, MOVE_JAM, design->stream, 4);
    if (design->unrolls)
        sequence_append(&moves, (Gene){MOVE_UNROLL});
    return moves;
}

static bool consider(Study *study, Design design) {
    Sequence moves = spell(study, &design);
    for (unsigned i = 0; i < study->designs->len; i++)
        if (sequence_equal(&g_array_index(study->designs, Sequence, i), &moves))
            return true;
    Wishes wishes;
    schedule_interpret(&moves, &wishes);
    if (study->designs->len == MOST_DESIGNS || study->examined++ >= MOST_EXAMINED ||
        !plan_band(study->model, study->band, wishes.layouts, study->hardware))
        return false;
    g_array_append_val(study->designs, moves);
    return true;
}

/* The dim with the greatest of these numbers, and between equals the innermost. */
static unsigned best_of(Dims dims, const double *numbers) {
    unsigned best = NO_DIM;
    FOR_EACH_DIM (dim, dims)
        best = best == NO_DIM || numbers[dim] >= numbers[best] ? dim : best;
    return best;
}

/* Along which some read of the stream stays the same. */
static unsigned find_side(const Study *study, unsigned vector, unsigned stream) {
    Dims sides = 0;
    FOR_EACH_DIM (dim, study->written & ~DIM(vector))
        sides |= count_reads(study, DIM(vector) | DIM(stream), DIM(dim)) ? DIM(dim) : 0;
    return best_of(sides, study->extents);
}

/* Whether the reads that vary with one side of the tile and the stream are contiguous along a dim.
 */
static bool is_contiguous(const Study *study, unsigned side, unsigned stream, unsigned dim) {
    FOR_EACH_ITEM (const Term, read, study->reads)
        if ((read->dims & DIM(side)) && (read->dims & DIM(stream)) && !term_direction(read, dim))
            return false;
    return true;
}

static void consider_blocks(Study *study, unsigned vector, unsigned stream, unsigned most_shapes) {
    unsigned side = find_side(study, vector, stream), registers = study->hardware->registers;
    if (side == NO_DIM) {
        side = best_of(study->written & ~DIM(vector), study->extents);
        consider(study, (Design){vector, side, stream, side == NO_DIM ? 8 : 4, 2,
                                 .unrolls = study->is_tiny});
        return;
    }
    unsigned operands = count_reads(study, DIM(vector) | DIM(stream), DIM(side)) > 1 ? 2 : 1;
    bool is_large = study->footprint > 2 * study->caches.first;
    for (unsigned shape = 0; shape < most_shapes; shape++) {
        unsigned vectors = (registers > 16 ? 3 : 2) + shape;
        vectors =
            study->is_tiny
                ? MIN(vectors, (unsigned)ceil(study->extents[vector] / lanes_along(study, vector)))
                : vectors;
        Design design = {vector, side, stream, vectors,
                         MAX((registers - operands * (vectors + 1)) / vectors, 1)};
        design.packs = is_large || !is_contiguous(study, vector, stream, vector);
        design.packs_side = is_large && !is_contiguous(study, side, stream, stream);
        design.unrolls = study->is_tiny;
        /* Results are best written along their own rows. */
        design.is_turned = study->affinities[side] > study->affinities[vector];
        if (!consider(study, design))
            return;
        design.packs_side ^= is_large;
        design.packs ^= !is_large;
        if (shape == 0)
            consider(study, design);
    }
}

static void consider_streams(Study *study, unsigned vector, unsigned most) {
    static const unsigned SHAPES[][2] = {{2, 4}, {1, 8}, {4, 1}, {2, 2}};
    Dims others = study->open & ~DIM(vector) & ~(study->small & ~study->written);
    others &= study->skews.length ? ~DIM(dims_first(study->open)) : others;
    unsigned side = best_of(others, (const double[MOST_DEPTH]){});
    for (size_t i = 0; most && i < G_N_ELEMENTS(SHAPES); i++)
        most -= consider(study, (Design){vector, side, vector, SHAPES[i][0], SHAPES[i][1],
                                         .unrolls = study->is_tiny});
}

/* The longest loop of the sum. In a sum that must keep its order, only short loops may follow it.
 */
static unsigned find_stream(const Study *study) {
    Dims summed = study->read & ~study->written;
    Dims ordered = summed & ~study->band->forward & ~study->small;
    return ordered ? best_of(ordered, (const double[MOST_DEPTH]){})
                   : best_of(summed, study->extents);
}

static void consider_all(Study *study) {
    unsigned stream = find_stream(study), vector = best_of(study->written, study->affinities);
    unsigned along = best_of(study->open, study->affinities);
    bool has_blocks = stream != NO_DIM && vector != NO_DIM,
         has_vectors = study->hardware->vector_bytes >= 2 * study->bytes;
    bool blocks_first =
        has_blocks && (find_side(study, vector, stream) != NO_DIM || study->is_tiny);
    if (has_vectors && blocks_first)
        consider_blocks(study, vector, stream, 2);
    if (has_vectors)
        consider_streams(study, along, study->designs->len && !study->is_tiny ? 1 : 4);
    FOR_EACH_DIM (other, has_vectors && has_blocks ? study->written : 0)
        consider_blocks(study, other, stream, 1);
    FOR_EACH_DIM (other, has_vectors && study->designs->len == 0 ? study->open : 0)
        consider_streams(study, other, 1);
    /* Without vectors, independent chains at least hide each other's latency. */
    bool is_needed = study->designs->len < 2;
    FOR_EACH_DIM (inner, is_needed ? DIM(along) | (study->open & DIM(stream)) : 0)
        consider(study,
                 (Design){NO_DIM, best_of(study->open & ~DIM(inner), study->extents), inner, 0, 4});
    if (is_needed)
        consider(study, (Design){NO_DIM, NO_DIM, study->band->depth - 1});
}

/* The least multiples of the outermost counter that make every dim forward; failing that, none. */
static Sequence find_skews(const Model *model, const Band *band) {
    enum { MOST_TIMES = 4 };
    unsigned skews[MOST_DEPTH][MOST_DEPTH] = {};
    Sequence moves = {};
    for (unsigned dim = band->kept + 1; dim < band->depth; dim++) {
        unsigned *times = &skews[dim][band->kept];
        while (!(band_skew(model->realm, band, skews)->forward & DIM(dim)))
            if (++*times > MOST_TIMES || !(band->forward & DIM(band->kept)))
                return (Sequence){};
        if (*times)
            sequence_append(&moves, move_make(MOVE_SKEW, dim + 1, band->kept + 1, *times));
    }
    return moves;
}

const GArray *designs_find(const Model *model, const Band *band, const Shape *shape,
                           const Hardware *hardware, Caches caches) {
    Study study = {model, band, hardware, caches};
    Realm *realm = model->realm;
    realm_renew(realm);
    study.open = band_open_dims(band);
    study.reads = realm_list(realm);
    study.designs = realm_adopt(realm, g_array_new(false, false, sizeof(Sequence)),
                                (GDestroyNotify)g_array_unref);
    study.skews = find_skews(model, band);
    measure_extents(&study, shape);
    measure_accesses(&study);
    consider_all(&study);
    return study.designs;
}
